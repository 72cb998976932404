//! Modal dialogs. Each produces a [`Step`], which may open another dialog.

use std::rc::Rc;

use super::{Input, ItemKey, LetterChange, Scroll};
use crate::query::views::{Excerpt, Listing, ThreadRow};
use crate::tui::action::Action;
use crate::tui::command::Command;
use crate::tui::fuzzy;
use crate::tui::sidebar_item::SidebarItem;
use crate::{ErrorReport, Result};

#[derive(Clone)]
pub(crate) enum Step {
    Perform(Action),
    Navigate(SidebarItem, Option<ItemKey>),
    Run(Command),
    /// Runs a command after an undo window.
    Defer(Box<LetterChange>),
    MarkRows(Vec<ItemKey>),
    ShowDialog(Box<Dialog>),
    SetTheme(String),
    Copy(String),
    /// Replaces the input of Find.
    Complete(String),
    /// Opens the path picker with this input.
    CompletePath(String),
    /// Attaches the files that this input names.
    Attach(String),
    /// Removes the composer's attachment at this index.
    Detach(usize),
    /// Shows the reason why the action is unavailable.
    Unavailable(String),
}

impl Step {
    pub(crate) fn show_dialog(dialog: impl Into<Dialog>) -> Self {
        Self::ShowDialog(Box::new(dialog.into()))
    }
}

#[derive(Clone)]
pub(crate) enum Dialog {
    Picker(Box<Picker>),
    Form(Box<Form>),
    Confirm(Box<Confirmation>),
    Help(Scroll),
}

impl Dialog {
    pub(crate) fn notice(title: impl Into<String>, text: impl IntoIterator<Item = String>) -> Self {
        Self::from(Confirmation {
            title: title.into(),
            paragraphs: text.into_iter().collect(),
            on_confirm: None,
            scroll: Scroll::default(),
        })
    }
}

#[derive(Clone)]
pub(crate) struct PickerEntry {
    pub label: String,
    /// Shown beside the label.
    pub annotation: String,
    /// Shown below the list while the entry is selected.
    pub note: String,
    /// Shown after the label.
    pub excerpt: Option<Excerpt>,
    pub step: Step,
}

impl PickerEntry {
    pub(crate) fn new(label: impl Into<String>, step: Step) -> Self {
        Self {
            label: label.into(),
            annotation: String::new(),
            note: String::new(),
            excerpt: None,
            step,
        }
    }

    #[must_use]
    pub(crate) fn with_annotation(self, annotation: impl Into<String>) -> Self {
        Self {
            annotation: annotation.into(),
            ..self
        }
    }

    #[must_use]
    pub(crate) fn with_note(self, note: impl Into<String>) -> Self {
        Self {
            note: note.into(),
            ..self
        }
    }
}

/// Builds the entry for text that the user has typed.
type QueryParser = Rc<dyn Fn(&str) -> PickerEntry>;

#[derive(Clone)]
pub(crate) struct Picker {
    pub title: String,
    pub query: Input,
    pub entries: Vec<PickerEntry>,
    pub parse_query: Option<QueryParser>,
    /// The entries that match the query, best first.
    pub visible_entries: Vec<PickerEntry>,
    pub index: usize,
    pub scroll: Scroll,
    /// Set only for the Find dialog, which also lists the matches of a query, or its error.
    pub search_results: Option<Result<Listing<ThreadRow>, ErrorReport>>,
    /// The query is a path, and the visible entries complete it.
    pub is_path_picker: bool,
}

impl Picker {
    pub(crate) fn new(
        title: impl Into<String>,
        entries: impl IntoIterator<Item = PickerEntry>,
    ) -> Self {
        let entries: Vec<PickerEntry> = entries.into_iter().collect();
        let (query, scroll) = (Input::single_line(""), Scroll::default());
        Self {
            title: title.into(),
            query,
            visible_entries: entries.clone(),
            entries,
            parse_query: None,
            index: 0,
            scroll,
            search_results: None,
            is_path_picker: false,
        }
    }

    #[must_use]
    pub(crate) fn with_index(self, index: Option<usize>) -> Self {
        Self {
            index: index.unwrap_or(0),
            ..self
        }
    }

    pub(crate) fn list_matches(&self) -> impl Iterator<Item = PickerEntry> {
        let query = self.query.text();
        let parser = self
            .parse_query
            .as_ref()
            .filter(|_| !query.trim().is_empty());
        let matches = fuzzy::rank_matches(&query, &self.entries, |entry| &entry.label);
        let parsed = parser.map(|parse| parse(&query)).into_iter();
        let mut ranked: Vec<PickerEntry> = parsed.chain(matches.into_iter().cloned()).collect();
        ranked.sort_by_key(|entry| matches!(entry.step, Step::Unavailable(_)));
        ranked.into_iter()
    }
}

type SubmitHandler = Rc<dyn Fn(&[String]) -> Result<Command>>;

#[derive(Clone)]
pub(crate) struct Form {
    pub title: String,
    pub paragraphs: Vec<String>,
    pub fields: Vec<(&'static str, Input)>,
    pub index: usize,
    pub button: &'static str,
    pub submit: SubmitHandler,
    /// The form stays open until this command succeeds, so that an error loses no input.
    pub running_command: Option<Command>,
    pub error: Option<ErrorReport>,
    pub scroll: Scroll,
}

impl Form {
    pub(crate) fn new(
        title: impl Into<String>,
        button: &'static str,
        submit: impl Fn(&[String]) -> Result<Command> + 'static,
    ) -> Self {
        Self {
            title: title.into(),
            paragraphs: Vec::new(),
            fields: Vec::new(),
            index: 0,
            button,
            submit: Rc::new(submit),
            running_command: None,
            error: None,
            scroll: Scroll::default(),
        }
    }

    #[must_use]
    pub(crate) fn with_paragraph(mut self, paragraph: impl Into<String>) -> Self {
        self.paragraphs.push(paragraph.into());
        self
    }

    #[must_use]
    pub(crate) fn with_field(mut self, label: &'static str, value: &str) -> Self {
        self.fields.push((label, Input::single_line(value)));
        self
    }
}

/// A confirmation prompt, or a plain notice if `on_confirm` is `None`.
#[derive(Clone)]
pub(crate) struct Confirmation {
    pub title: String,
    pub paragraphs: Vec<String>,
    pub on_confirm: Option<(&'static str, Step)>,
    pub scroll: Scroll,
}

impl Confirmation {
    pub(crate) fn new_step(
        title: impl Into<String>,
        text: impl Into<String>,
        confirm_label: &'static str,
        step: Step,
    ) -> Step {
        Step::show_dialog(Self {
            title: title.into(),
            paragraphs: vec![text.into()],
            on_confirm: Some((confirm_label, step)),
            scroll: Scroll::default(),
        })
    }
}

impl From<Picker> for Dialog {
    fn from(picker: Picker) -> Self {
        Self::Picker(Box::new(picker))
    }
}

impl From<Form> for Dialog {
    fn from(form: Form) -> Self {
        Self::Form(Box::new(form))
    }
}

impl From<Confirmation> for Dialog {
    fn from(confirmation: Confirmation) -> Self {
        Self::Confirm(Box::new(confirmation))
    }
}
