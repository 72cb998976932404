//! Completes the last word of a query in Find.

use strum::VariantArray;

use crate::mail::query::{ATTACHMENT, Filter, LetterFlag};
use crate::mail::{Kind, Name};
use crate::tui::state::{App, PickerEntry, Step};

const TIME_EXAMPLES: [&str; 6] = ["today", "yesterday", "monday", "7d", "30d", "365d"];

fn describe_filter(filter: Filter) -> &'static str {
    match filter {
        Filter::From => "Letters that one name sent.",
        Filter::To => "Letters to one name, role or group.",
        Filter::Origin => "Letters about the firm or one client.",
        Filter::Kind => "Letters of one kind.",
        Filter::Is => "Letters that are open, overdue, unread, urgent or snoozed.",
        Filter::Has => "Letters with an attachment.",
        Filter::After => "Letters sent on or after a day, such as monday, 7d or 2027-01-08.",
        Filter::Before => "Letters sent before a day, such as monday, 7d or 2027-01-08.",
    }
}

fn list_values(app: &App, filter: Filter) -> Vec<String> {
    fn to_strings(values: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
        values.into_iter().map(|value| value.to_string()).collect()
    }
    let mailboxes = &app.overview.digest.mailboxes;
    let names = mailboxes.iter().map(|mailbox| mailbox.name.as_str());
    match filter {
        Filter::From => to_strings(names),
        Filter::To => {
            let labels = mailboxes
                .iter()
                .flat_map(|mailbox| mailbox.roles.iter().chain(&mailbox.groups));
            let labels = std::collections::BTreeSet::from_iter(labels.map(Name::as_str));
            to_strings(names.chain(labels).chain([Name::FOUNDERS, Name::BOARD]))
        }
        Filter::Origin => to_strings(&app.overview.status.origins),
        Filter::Kind => to_strings(Kind::VARIANTS),
        Filter::Is => to_strings(LetterFlag::VARIANTS),
        Filter::Has => to_strings([ATTACHMENT]),
        Filter::After | Filter::Before => to_strings(TIME_EXAMPLES),
    }
}

/// Splits `input` before its last word, which is empty after a trailing space.
pub(super) fn split_last_word(input: &str) -> (&str, &str) {
    input.split_at(input.rfind(' ').map_or(0, |index| index + 1))
}

fn build_entry(filter: Filter, label: String, completed_input: String) -> PickerEntry {
    PickerEntry::new(label, Step::Complete(completed_input))
        .with_annotation("Tab")
        .with_note(describe_filter(filter))
}

/// The values that complete the filter at the end of `input`. Empty once it is complete.
pub(super) fn list_value_completions(app: &App, input: &str) -> Vec<PickerEntry> {
    let Some((filter, value)) = Filter::split(split_last_word(input).1) else {
        return Vec::new();
    };
    let partial = value.rsplit(',').next().unwrap_or(value);
    let (kept, partial) = (
        &input[..input.len() - partial.len()],
        partial.to_lowercase(),
    );
    let mut values = list_values(app, filter);
    if values.contains(&partial) {
        return Vec::new();
    }
    values.retain(|value| value.starts_with(&partial));
    let entries = values.iter().map(|value| {
        build_entry(
            filter,
            format!("{filter}:{value}"),
            format!("{kept}{value} "),
        )
    });
    entries.collect()
}

/// The filters whose names start with the last word of `input`.
pub(super) fn list_filter_completions(input: &str) -> Vec<PickerEntry> {
    let (kept, partial) = split_last_word(input);
    let partial = partial.to_lowercase();
    let filters = Filter::VARIANTS.iter();
    filters
        .filter(|filter| filter.to_string().starts_with(&partial))
        .map(|&filter| build_entry(filter, format!("{filter}:"), format!("{kept}{filter}:")))
        .collect()
}
