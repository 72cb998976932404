//! Validates a draft and builds its letter. It is pure, so a preview can run on every key.

use jiff::Timestamp;
use unicode_width::UnicodeWidthChar;

use super::handles::Engine;
use super::identity::Actor;
use super::roster_store;
use crate::error::{AskError, AttachmentError, DraftError};
use crate::mail::address::Recipients;
use crate::mail::context::ContextBuilder;
use crate::mail::{
    Cover, Draft, Envelope, Header, Id, Intent, Kind, Letter, Name, Origin, Roster, Workflow,
    address, limits,
};
use crate::wall::{Field, Gate, Scannable, Violation};
use crate::{Error, ErrorReport, Result, text};

/// The roster and the wall, as they stood when it was opened.
pub struct LetterBuilder {
    pub roster: Roster,
    pub gate: Gate,
    pub machine: Name,
}

/// What `send` would do with a draft.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Preview {
    /// With spans in the draft's own text.
    pub violations: Vec<Violation>,
    /// The letter, or why a rule refuses it before the wall is reached.
    pub letter: Result<RenderedLetter, ErrorReport>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RenderedLetter {
    pub recipients: Recipients,
    /// What the first recipient's model would be handed.
    pub agent_view: String,
    /// The file up to its signature line, before any sealing.
    pub file: String,
}

impl RenderedLetter {
    fn new(letter: Letter, recipients: Recipients, now: Timestamp) -> Self {
        let file = letter.to_file();
        let envelope = Envelope::from_local_letter(letter, file.as_bytes(), false);
        let mut frame = ContextBuilder::new(&recipients.to[0], now);
        frame.try_add(&envelope, false);
        Self {
            agent_view: frame.finish(0),
            file,
            recipients,
        }
    }
}

/// A draft's text before any normalisation.
struct RawDraft<'a>(&'a Draft, Option<Origin>);

impl Scannable for RawDraft<'_> {
    fn list_text_fields(&self) -> Vec<(Field, String)> {
        let Draft {
            subject,
            body,
            refs,
            options,
            ..
        } = self.0;
        let names = Vec::from_iter(self.0.list_files().map(|file| file.name.as_str()));
        vec![
            (Field::Subject, subject.clone()),
            (Field::Body, body.clone()),
            (Field::Refs, refs.join("\n")),
            (Field::Options, options.join("\n")),
            (Field::Attachments, names.join("\n")),
        ]
    }

    fn origin(&self) -> Option<&Origin> {
        self.1.as_ref()
    }
}

impl LetterBuilder {
    pub fn open(engine: &Engine) -> Result<Self> {
        let roster = engine.load_roster()?;
        Ok(Self {
            gate: engine.build_gate(&roster)?,
            roster,
            machine: engine.load_enrolment()?.machine,
        })
    }

    /// The wall's violations, with spans in the draft's own text, and those of the last scan of its
    /// attachments.
    pub fn find_violations(&self, draft: &Draft) -> Vec<Violation> {
        let mut violations = self
            .gate
            .find_violations(&RawDraft(draft, draft.origin.parse().ok()));
        violations.extend(self.gate.list_attachment_violations(&draft.attachments));
        violations
    }

    pub fn build_preview(&self, actor: &Actor, draft: &Draft, now: Timestamp) -> Preview {
        let composed = self.build_letter(actor, draft, Id::generate(now), now);
        Preview {
            violations: self.find_violations(draft),
            letter: composed
                .map(|(letter, recipients)| RenderedLetter::new(letter, recipients, now))
                .map_err(|error| error.to_report()),
        }
    }

    /// Applies every rule but the wall and the loop guards.
    pub fn build_letter(
        &self,
        actor: &Actor,
        draft: &Draft,
        id: Id,
        sent: Timestamp,
    ) -> Result<(Letter, Recipients)> {
        roster_store::require_writable(&self.roster, &self.machine)?;
        self.roster.get_mailbox(&actor.name)?.require_enabled()?;
        let body = validate_body(&draft.body)?;
        let subject = validate_subject(&draft.subject)?;
        self.check_options(draft)?;
        validate_attachment_sizes(&Vec::from_iter(draft.list_files().map(|file| file.size)))?;
        let (recipients, covers) = self.resolve_recipients(&actor.name, draft, sent)?;
        // A reassigned ask has one owner, however many it is offered to.
        let is_contested = draft.is_reassignment && recipients.to.len() - covers.len() > 1;
        let header = Header {
            id,
            from: actor.name.clone(),
            to: recipients.to.clone(),
            kind: draft.kind,
            origin: draft.origin.parse()?,
            subject,
            sent,
            machine: Some(self.machine.clone()),
            via: recipients.via.clone(),
            reply_to: draft.reply_to.clone(),
            thread: None,
            due: draft.due,
            urgent: draft.urgent,
            refs: draft
                .refs
                .iter()
                .map(|reference| reference.parse())
                .collect::<Result<_, _>>()?,
            persist: draft.persist,
            by: actor.by,
            released_by: None,
            sealed: draft.sealed,
            workflow: Workflow {
                options: validate_options(draft)?,
                choice: draft.choice,
                in_person: actor.is_in_person && draft.reply_to.is_some(),
                intent: (draft.is_nudge && draft.reply_to.is_some()).then_some(Intent::Nudge),
                any: draft.any || is_contested,
                covers,
                ..Workflow::default()
            },
            attachments: draft.list_files().cloned().collect(),
        };
        let letter = Letter { header, body };
        if letter.render_text().len() > limits::BODY_BYTES {
            return Err(build_body_size_error());
        }
        // The margin is for `thread`, `released_by` and `forwards`, which are added later.
        if letter.render_front_matter().len() > limits::FRONT_MATTER_BYTES - 384 {
            return Err(DraftError::FrontMatterTooLarge.into());
        }
        Ok((letter, recipients))
    }

    /// The recipients of `draft`, including the covers of those who are away at `now`. A sealed
    /// letter reaches only those whom its sender chose.
    pub(crate) fn resolve_recipients(
        &self,
        sender: &Name,
        draft: &Draft,
        now: Timestamp,
    ) -> Result<(Recipients, Vec<Cover>)> {
        let mut recipients = address::resolve_recipients(&self.roster, sender, &draft.to)?;
        let covers = if draft.kind.is_ask() && !draft.sealed {
            address::add_covers(&self.roster, sender, &mut recipients.to, now)
        } else {
            Vec::new()
        };
        Ok((recipients, covers))
    }

    fn check_options(&self, draft: &Draft) -> Result<()> {
        if draft.origin.trim().is_empty() {
            return Err(build_no_origin_error(&self.roster));
        }
        if draft.persist.is_some() && draft.kind != Kind::Fyi {
            return Err(DraftError::PersistNeedsFyi.into());
        }
        if draft.any && !draft.kind.is_ask() {
            return Err(AskError::AnyNeedsAsk.into());
        }
        if draft.sealed && !self.roster.fleet.sealed {
            return Err(DraftError::SealingForbidden.into());
        }
        Ok(())
    }
}

pub(crate) fn build_no_origin_error(roster: &Roster) -> Error {
    Error::from(DraftError::NoOrigin {
        known: roster.fleet.origins.clone(),
    })
}

pub(crate) fn validate_body(input: &str) -> Result<String> {
    let body = Letter::normalise_body(input);
    if body.len() > limits::BODY_BYTES {
        return Err(build_body_size_error());
    }
    if body.contains('\0') || !text::to_printable(&body).chars().any(is_visible) {
        return Err(DraftError::BlankBody.into());
    }
    Ok(body)
}

/// Checks the number and the sum of `sizes`, which are in bytes.
pub(crate) fn validate_attachment_sizes(sizes: &[usize]) -> Result<(), AttachmentError> {
    let total_bytes = sizes.iter().copied().fold(0, usize::saturating_add);
    match sizes.len() {
        count if count > limits::ATTACHMENT_COUNT => Err(AttachmentError::TooManyFiles { count }),
        _ if total_bytes > limits::TOTAL_ATTACHMENT_BYTES => Err(AttachmentError::TotalTooLarge),
        _ => Ok(()),
    }
}

fn is_visible(c: char) -> bool {
    !c.is_whitespace() && c.width() != Some(0)
}

pub(crate) fn build_body_size_error() -> Error {
    Error::from(DraftError::BodyTooLarge)
}

fn validate_options(draft: &Draft) -> Result<Vec<String>> {
    let options = Vec::from_iter(
        draft
            .options
            .iter()
            .map(|option| text::to_single_line(option)),
    );
    let is_invalid =
        |option: &String| text::is_blank(option) || option.chars().count() > limits::OPTION_CHARS;
    let error = match options.len() {
        0 => return Ok(options),
        _ if draft.kind != Kind::Question => DraftError::OptionsNeedQuestion,
        count if !limits::OPTION_COUNT.contains(&count) => DraftError::InvalidOptionCount { count },
        _ if let Some(index) = options.iter().position(is_invalid) => {
            DraftError::InvalidOption { number: index + 1 }
        }
        count
            if let Some(index) =
                (1..count).find(|&index| options[..index].contains(&options[index])) =>
        {
            DraftError::DuplicateOption { number: index + 1 }
        }
        _ => return Ok(options),
    };
    Err(error.into())
}

fn validate_subject(input: &str) -> Result<String> {
    let subject = text::to_single_line(input);
    match subject.chars().count() {
        _ if text::is_blank(&subject) => Err(DraftError::BlankSubject.into()),
        ..=limits::SUBJECT_CHARS => Ok(subject),
        _ => Err(DraftError::SubjectTooLong.into()),
    }
}
