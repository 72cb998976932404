//! Pickers over data that is already loaded: commands, themes, and Find.

use std::collections::HashSet;

use super::query_completion::{list_filter_completions, list_value_completions, split_last_word};
use super::{attachments, availability, get_unavailable_reason, views};
use crate::ErrorReport;
use crate::mail::query::Filter;
use crate::query::views::{Listing, ThreadFilter, ThreadRow};
use crate::tui::action::Action;
use crate::tui::query::Query;
use crate::tui::sidebar_item::SidebarItem;
use crate::tui::state::{App, Dialog, Input, ItemKey, Picker, PickerEntry, Step, offset_clamped};
use crate::tui::{format, fuzzy, markdown};

/// The number of name matches, and of subject matches, listed above the full-text matches. The rest
/// are listed below them.
const MAX_FUZZY_MATCHES: usize = 4;

fn build_action_entry(app: &App, action: Action) -> PickerEntry {
    let entry = match get_unavailable_reason(app, action) {
        None => PickerEntry::new(action.spec().label, Step::Perform(action)),
        Some(reason) => PickerEntry::new(action.spec().label, Step::Unavailable(reason.to_owned()))
            .with_note(reason),
    };
    entry.with_annotation(app.get_key_label(action).unwrap_or_default())
}

pub(super) fn build_action_picker(app: &App, title: &str, actions: Vec<Action>) -> Picker {
    let mut picker = Picker::new(
        title,
        actions
            .into_iter()
            .map(|action| build_action_entry(app, action)),
    );
    picker.visible_entries = picker.list_matches().collect();
    picker
}

pub(super) fn build_theme_picker(app: &App) -> Picker {
    let names = || app.preferences.themes.keys();
    let entries = names()
        .map(|name| PickerEntry::new(format::capitalise(name), Step::SetTheme(name.clone())));
    Picker::new("Theme", entries)
        .with_index(names().position(|name| *name == app.preferences.theme_name))
}

/// Opens Find with `input` already typed.
pub(super) fn open_find(app: &mut App, input: &str) {
    let sidebar_items = app.list_sidebar_items().into_iter().map(|sidebar_item| {
        PickerEntry::new(sidebar_item.title(), Step::Navigate(sidebar_item, None))
            .with_annotation("go to")
    });
    let mut picker = Picker::new("Find", sidebar_items);
    let commands = availability::list_palette_actions(app)
        .into_iter()
        .filter(|action| get_unavailable_reason(app, *action).is_none());
    picker
        .entries
        .extend(commands.map(|action| build_action_entry(app, action).with_annotation("command")));
    picker.search_results = Some(Ok(Vec::new().into()));
    picker.query = Input::single_line(input);
    // A single-line input starts trimmed.
    picker
        .query
        .area
        .insert_str(&input[input.trim_end().len()..]);
    app.dialog = Some(picker.into());
    app.requested_queries
        .retain(|query| !matches!(query, Query::Matches(_)));
    if !input.is_empty() {
        filter_entries(app);
    }
}

/// Returns the query to search for. The last word is omitted while it is still being typed: a
/// filter with part of a value, or one or two letters, which would match only a whole word.
fn get_search_terms(app: &App, input: &str) -> String {
    let (earlier, last) = split_last_word(input);
    let is_short_prefix = last.len() < 3 && last.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_partial = is_short_prefix || !list_value_completions(app, input).is_empty();
    if is_partial { earlier } else { input }.trim().to_owned()
}

/// Returns the queries that an open Find dialog needs.
pub(super) fn list_queries(app: &App) -> Vec<Query> {
    match &app.dialog {
        Some(Dialog::Picker(picker)) if picker.search_results.is_some() => {
            let terms = get_search_terms(app, &picker.query.text());
            let matches = (!terms.is_empty()).then_some(Query::Matches(terms));
            [Query::Recent].into_iter().chain(matches).collect()
        }
        Some(Dialog::Picker(picker)) if picker.is_path_picker => {
            vec![Query::Paths(picker.query.text())]
        }
        _ => Vec::new(),
    }
}

pub(super) fn show_matches(app: &mut App, rows: Result<Listing<ThreadRow>, ErrorReport>) {
    if let Some(Dialog::Picker(picker)) = &mut app.dialog {
        picker.search_results = picker.search_results.take().and(Some(rows));
    }
    filter_entries(app);
}

/// Filters the entries of the open picker by its query.
pub(super) fn filter_entries(app: &mut App) {
    let Some(Dialog::Picker(picker)) = &app.dialog else {
        return;
    };
    let input = picker.query.text();
    if picker.is_path_picker {
        return attachments::show_completions(app, &input, Vec::new());
    }
    let visible = match &picker.search_results {
        Some(results) if !input.trim().is_empty() => {
            let terms = get_search_terms(app, &input);
            let no_results = Ok(Listing::from(Vec::new()));
            let results = if terms.is_empty() {
                &no_results
            } else {
                results
            };
            let find = FindEntries {
                app,
                input: &input,
                terms,
                results,
            };
            if input
                .split_whitespace()
                .any(|word| Filter::split(word).is_some())
            {
                find.list_for_filters()
            } else {
                find.list_for_words(picker.list_matches().collect())
            }
        }
        _ => picker.list_matches().collect::<Vec<_>>(),
    };
    if let Some(Dialog::Picker(picker)) = &mut app.dialog {
        picker.index = offset_clamped(picker.index, 0, visible.len());
        picker.visible_entries = visible;
    }
}

/// Builds the entries of Find for a non-blank `input`.
struct FindEntries<'a> {
    app: &'a App,
    input: &'a str,
    /// The part of `input` that `results` is for.
    terms: String,
    results: &'a Result<Listing<ThreadRow>, ErrorReport>,
}

impl FindEntries<'_> {
    fn list_rows(&self) -> impl Iterator<Item = &ThreadRow> {
        self.results.iter().flat_map(|found| &found.items)
    }

    fn build_letter_entry(&self, row: &ThreadRow, item: SidebarItem, key: ItemKey) -> PickerEntry {
        let letter = &row.letter;
        let (sender, age) = (
            format::format_name(&letter.from),
            self.app.now.format_age(letter.sent),
        );
        let subject = format::format_thread_subject(&letter.subject);
        let mut entry = PickerEntry::new(subject, Step::Navigate(item, Some(key)))
            .with_annotation(format!("{sender} · {age}"))
            .with_note(markdown::extract_excerpt(&row.preview));
        entry.excerpt = letter.find_body_excerpt().cloned();
        entry
    }

    fn build_match_entry(&self, row: &ThreadRow) -> PickerEntry {
        let item = SidebarItem::SearchResults(self.terms.clone());
        self.build_letter_entry(row, item, ItemKey::Letter(row.letter.id.clone()))
    }

    fn build_subject_entry(&self, row: &ThreadRow) -> PickerEntry {
        let key = ItemKey::Thread(row.letter.thread.clone());
        self.build_letter_entry(row, SidebarItem::Threads(ThreadFilter::All), key)
    }

    /// The entry that lists every match, or that says why the query is invalid.
    fn build_summary_entry(&self) -> PickerEntry {
        let query = self.input.trim();
        let annotation = match self.results {
            Err(error) => {
                let step = Step::Unavailable(format::format_error(error));
                return PickerEntry::new(&error.message, step)
                    .with_note(error.hint.clone().unwrap_or_default());
            }
            Ok(_) if self.terms != query => "go to".to_owned(),
            Ok(found) if found.omitted_count > 0 => {
                format!("{} more", found.format_omitted_count())
            }
            Ok(found) if found.items.is_empty() => "none".to_owned(),
            Ok(_) => "go to".to_owned(),
        };
        let step = Step::Navigate(SidebarItem::SearchResults(query.to_owned()), None);
        PickerEntry::new(format!("Every letter with “{query}”"), step).with_annotation(annotation)
    }

    /// A query with a filter names no inbox and no command, and Enter lists its matches.
    fn list_for_filters(&self) -> Vec<PickerEntry> {
        let mut entries = list_value_completions(self.app, self.input);
        if entries.is_empty() {
            entries.push(self.build_summary_entry());
            let actions = views::QUERY_ACTIONS.iter().filter(|_| self.results.is_ok());
            entries.extend(actions.filter_map(|&action| {
                let step = views::build_query_step(self.app, action, self.input.trim().to_owned())?;
                Some(PickerEntry::new(action.spec().label, step).with_annotation("command"))
            }));
        }
        entries.extend(self.list_rows().map(|row| self.build_match_entry(row)));
        entries.extend(list_filter_completions(self.input));
        entries
    }

    /// `entries` are the inboxes and the commands that match.
    fn list_for_words(&self, mut entries: Vec<PickerEntry>) -> Vec<PickerEntry> {
        let words = self.input.trim();
        let subjects =
            fuzzy::rank_matches(words, &self.app.recent_threads, |row| &row.letter.subject);
        let (best_subjects, other_subjects) =
            subjects.split_at(subjects.len().min(MAX_FUZZY_MATCHES));
        let mut threads = HashSet::new();
        let mut is_new_thread = |row: &&ThreadRow| threads.insert(row.letter.thread.clone());

        // Commands are listed last, so that Enter after a search for a letter does not run one.
        let commands: Vec<PickerEntry> = entries
            .extract_if(.., |entry| matches!(entry.step, Step::Perform(_)))
            .collect();
        let other_items = entries.split_off(entries.len().min(MAX_FUZZY_MATCHES));
        let best_subjects = best_subjects.iter().copied().filter(&mut is_new_thread);
        entries.extend(best_subjects.map(|row| self.build_subject_entry(row)));
        let matches = self.list_rows().filter(&mut is_new_thread);
        entries.extend(matches.map(|row| self.build_match_entry(row)));
        if self.list_rows().next().is_some() || self.results.is_err() || self.terms != words {
            entries.push(self.build_summary_entry());
        }
        if !self.input.ends_with(' ') {
            entries.extend(list_filter_completions(self.input));
        }
        entries.extend(other_items);
        let other_subjects = other_subjects.iter().copied().filter(is_new_thread);
        entries.extend(other_subjects.map(|row| self.build_subject_entry(row)));
        entries.extend(commands);
        entries
    }
}

/// The step that Tab takes in `picker`: the selected completion, or else the first one for a word
/// that is being typed.
pub(super) fn find_completion(picker: &Picker) -> Option<Step> {
    let is_typing = !picker.query.text().ends_with(' ');
    let selected = picker.visible_entries.get(picker.index).into_iter();
    let mut entries = selected.chain(picker.visible_entries.iter().filter(|_| is_typing));
    let entry = entries.find(|entry| matches!(entry.step, Step::Complete(_)))?;
    Some(entry.step.clone())
}
