//! The state of the composer, which edits a draft or a held letter.

use std::ops::Range;

use jiff::Timestamp;
use jiff::civil::Date;
use strum::{Display, VariantArray};

use super::{Input, ItemKey, Scroll};
use crate::engine::letter_builder::Preview;
use crate::mail::{Draft, Kind, Name, Persist, due};
use crate::query::views::{HeldView, Overview, ThreadFilter};
use crate::tui::command::DraftSource;
use crate::tui::sidebar_item::SidebarItem;
use crate::wall::{self, Violation};
use crate::{Error, ErrorReport};

/// The fields of the composer, in tab order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, VariantArray)]
pub(crate) enum Field {
    To,
    Subject,
    Kind,
    Origin,
    Due,
    Options,
    Attachments,
    Body,
    Refs,
    Urgent,
    Sealed,
    Memory,
    Any,
}

impl From<wall::Field> for Field {
    fn from(field: wall::Field) -> Self {
        match field {
            wall::Field::Origin => Self::Origin,
            wall::Field::Subject => Self::Subject,
            wall::Field::Refs => Self::Refs,
            wall::Field::Options => Self::Options,
            wall::Field::Attachments => Self::Attachments,
            wall::Field::Body | wall::Field::Text => Self::Body,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, VariantArray, Display)]
pub(crate) enum PreviewTab {
    Letter,
    #[strum(to_string = "Agent's view")]
    AgentView,
    #[strum(to_string = "Exact file")]
    File,
}

pub(crate) struct Composer {
    pub source: DraftSource,
    pub key: ItemKey,
    /// The current contents of the fields.
    pub draft: Draft,
    /// The draft when it was opened or last saved.
    pub saved_draft: Draft,
    pub saved_at: Option<Timestamp>,
    pub to: Input,
    pub subject: Input,
    pub due: Input,
    pub options: Input,
    pub refs: Input,
    pub body: Input,
    pub due_error: Option<ErrorReport>,
    pub focused_field: Field,
    pub suggestion_index: usize,
    pub check: Option<Preview>,
    pub finding_index: usize,
    pub tab: PreviewTab,
    /// On a narrow screen, the preview replaces the editor.
    pub is_previewing: bool,
    pub is_reviewing: bool,
    /// A file is being stored and scanned, and is not in `draft` yet.
    pub is_attaching: bool,
    /// The parts of a founder's own attachments that the wall cannot read. The review confirms them.
    pub unreadable_parts: Vec<Violation>,
    pub scroll: Scroll,
    pub original_scroll: Scroll,
}

impl Composer {
    pub(crate) fn new(
        source: DraftSource,
        draft: Draft,
        saved: Option<Timestamp>,
        today: Date,
    ) -> Self {
        let required = [(&draft.to, Field::To), (&draft.subject, Field::Subject)];
        let mut composer = Self {
            key: ItemKey::Letter(source.id().clone()),
            focused_field: required
                .iter()
                .find(|(text, _)| text.is_empty())
                .map_or(Field::Body, |(_, field)| *field),
            to: Input::single_line(&draft.to),
            subject: Input::single_line(&draft.subject),
            due: Input::single_line(&draft.due.map(|due| due.to_string()).unwrap_or_default()),
            refs: Input::single_line(&draft.refs.join(REF_SEPARATOR)),
            options: Input::single_line(&draft.options.join(OPTION_SEPARATOR)),
            body: Input::multi_line(&draft.body),
            source,
            draft,
            saved_draft: Draft::default(),
            saved_at: saved,
            due_error: None,
            suggestion_index: 0,
            check: None,
            finding_index: 0,
            tab: PreviewTab::Letter,
            is_previewing: false,
            is_reviewing: false,
            is_attaching: false,
            unreadable_parts: Vec::new(),
            scroll: Scroll::default(),
            original_scroll: Scroll::default(),
        };
        composer.body.move_cursor((usize::MAX, usize::MAX));
        composer.read_fields(today);
        composer.saved_draft = composer.draft.clone();
        composer
    }

    /// Updates `draft` from the text fields.
    pub(crate) fn read_fields(&mut self, today: Date) {
        let input = Some(self.due.text()).filter(|due| !due.trim().is_empty());
        let due = input.map(|input| due::parse(&input, today)).transpose();
        (self.draft.due, self.due_error) = match due {
            Ok(date) => (date, None),
            Err(error) => (None, Some(Error::from(error).to_report())),
        };
        self.draft.to = self.to.text().trim_end_matches([',', ' ']).to_owned();
        self.draft.subject = self.subject.text();
        self.draft.body = self.body.text();
        // An agent's option may contain the separator, so unedited options are not split again.
        let options = self.options.text();
        if options != self.draft.options.join(OPTION_SEPARATOR) {
            let parts = options.split(OPTION_SEPARATOR.trim()).map(str::trim);
            self.draft.options = parts
                .filter(|option| !option.is_empty())
                .map(str::to_owned)
                .collect();
        }
        let refs = self.refs.text();
        self.draft.refs = refs
            .split(REF_SEPARATOR)
            .map(str::trim)
            .filter(|text| !text.is_empty())
            .map(str::to_owned)
            .collect();
    }

    pub(crate) fn held(&self) -> Option<&HeldView> {
        match &self.source {
            DraftSource::Held(held) => Some(held),
            DraftSource::Draft(_) => None,
        }
    }

    pub(crate) fn is_listed_in(&self, sidebar_item: &SidebarItem, overview: &Overview) -> bool {
        match (&self.source, sidebar_item) {
            (DraftSource::Draft(id), SidebarItem::Drafts) => {
                overview.drafts.iter().any(|draft| draft.id == *id)
            }
            (
                DraftSource::Held(matching),
                SidebarItem::Held | SidebarItem::Threads(ThreadFilter::NeedsYou),
            ) => overview
                .held
                .iter()
                .any(|held| held.letter.id == matching.letter.id),
            _ => false,
        }
    }

    pub(crate) fn sender<'a>(&'a self, founder: &'a Name) -> &'a Name {
        self.held().map_or(founder, |held| &held.letter.from)
    }

    pub(crate) fn has_any_toggle(&self) -> bool {
        self.draft.kind.is_ask() || self.draft.any || self.focused_field == Field::Any
    }

    /// Returns the visible fields in tab order.
    pub(crate) fn list_fields(&self) -> Vec<Field> {
        let has_due = self.draft.kind.is_ask()
            || !self.due.area.is_empty()
            || self.focused_field == Field::Due;
        let has_options = self.draft.kind == Kind::Question
            || !self.options.area.is_empty()
            || self.focused_field == Field::Options;
        Field::VARIANTS
            .iter()
            .copied()
            .filter(|field| *field != Field::Due || has_due)
            .filter(|field| *field != Field::Options || has_options)
            .filter(|field| *field != Field::Attachments || !self.draft.attachments.is_empty())
            .filter(|field| *field != Field::Any || self.has_any_toggle())
            .collect()
    }

    pub(crate) fn get_input(&self, field: Field) -> Option<&Input> {
        match field {
            Field::To => Some(&self.to),
            Field::Subject => Some(&self.subject),
            Field::Due => Some(&self.due),
            Field::Options => Some(&self.options),
            Field::Refs => Some(&self.refs),
            Field::Body => Some(&self.body),
            _ => None,
        }
    }

    pub(crate) fn focused_input(&mut self) -> Option<&mut Input> {
        match self.focused_field {
            Field::To => Some(&mut self.to),
            Field::Subject => Some(&mut self.subject),
            Field::Due => Some(&mut self.due),
            Field::Options => Some(&mut self.options),
            Field::Refs => Some(&mut self.refs),
            Field::Body => Some(&mut self.body),
            _ => None,
        }
    }

    pub(crate) fn get_toggle(&self, field: Field) -> Option<bool> {
        match field {
            Field::Urgent => Some(self.draft.urgent),
            Field::Sealed => Some(self.draft.sealed),
            Field::Any => Some(self.draft.any),
            Field::Memory => Some(self.draft.persist == Some(Persist::Memory)),
            _ => None,
        }
    }

    pub(crate) fn remove_attachment(&mut self, index: usize) {
        if index < self.draft.attachments.len() {
            self.draft.attachments.remove(index);
        }
        if self.draft.attachments.is_empty() && self.focused_field == Field::Attachments {
            self.focused_field = Field::Body;
        }
    }

    pub(crate) fn violations(&self) -> &[Violation] {
        self.check.as_ref().map_or(&[], |check| &check.violations)
    }

    /// Returns the byte range of `violation` in the text of its field.
    pub(crate) fn get_byte_range(&self, violation: &Violation) -> Range<usize> {
        let (start, end) = (violation.finding.start, violation.finding.end);
        match violation.field {
            // The wall scans one ref per line. The range covers the whole ref, since a partial ref
            // is useless.
            wall::Field::Refs => {
                let input = self.refs.text();
                let reference = self
                    .draft
                    .refs
                    .get(violation.finding.line.saturating_sub(1));
                reference
                    .and_then(|text| input.find(text).map(|offset| offset..offset + text.len()))
                    .unwrap_or(0..0)
            }
            wall::Field::Options => {
                let option = self
                    .draft
                    .options
                    .get(violation.finding.line.saturating_sub(1));
                let input = self.options.text();
                option
                    .and_then(|text| input.find(text).map(|offset| offset..offset + text.len()))
                    .unwrap_or(0..0)
            }
            _ => start..end,
        }
    }

    pub(crate) fn list_finding_ranges(&self, field: Field) -> Vec<Range<usize>> {
        let matching = self
            .violations()
            .iter()
            .filter(|violation| Field::from(violation.field) == field);
        matching
            .map(|violation| self.get_byte_range(violation))
            .collect()
    }

    /// Returns the first missing or invalid field with its message, excluding wall violations.
    pub(crate) fn find_validation_error(&self) -> Option<(Option<Field>, String)> {
        let blanks = [
            (&self.draft.to, Field::To, "Say who it is for."),
            (&self.draft.subject, Field::Subject, "Give it a subject."),
            (
                &self.draft.origin,
                Field::Origin,
                "Choose its origin: whose business it is.",
            ),
            (&self.draft.body, Field::Body, "Write the letter."),
        ];
        let blank = blanks.iter().find(|(text, ..)| text.trim().is_empty());
        let get_draft_error = || self.check.as_ref()?.letter.as_ref().err();
        blank
            .map(|(_, field, message)| (Some(*field), (*message).to_owned()))
            .or_else(|| {
                self.due_error
                    .as_ref()
                    .map(|error| (Some(Field::Due), error.to_string()))
            })
            .or_else(|| get_draft_error().map(|error| (None, error.to_string())))
    }
}

/// Includes the space, because a comma alone can be part of a URL.
const REF_SEPARATOR: &str = ", ";
const OPTION_SEPARATOR: &str = " | ";
