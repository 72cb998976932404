//! Field parsers and picker construction, shared by the dialogs.

use std::str::FromStr;

use crate::error::DashboardError;
use crate::tui::state::{Picker, PickerEntry, Step};
use crate::{Error, Result};

/// Parses the items of `input`, which commas, semicolons or spaces separate.
pub(super) fn parse_list<T: FromStr<Err: Into<Error>>>(input: &str) -> Result<Vec<T>> {
    let words = input.split([',', ';', ' ']).filter(|word| !word.is_empty());
    words
        .map(|word| T::from_str(word).map_err(|error| error.into().context(word)))
        .collect()
}

/// A comma or space is accepted only as a thousands separator before three digits.
pub(super) fn parse_integer<T: FromStr>(input: &str) -> Result<T> {
    let groups: Vec<&str> = input.split([',', ' ']).collect();
    let is_grouped = groups[1..].iter().all(|group| group.len() == 3);
    let number = groups.concat().parse().ok().filter(|_| is_grouped);
    number.ok_or_else(|| {
        DashboardError::InvalidInteger {
            input: input.to_owned(),
        }
        .into()
    })
}

/// Opens a picker, or shows `empty_message` if there are no `entries`.
pub(super) fn build_picker(
    title: impl Into<String>,
    entries: impl IntoIterator<Item = PickerEntry>,
    empty_message: &str,
) -> Step {
    let picker = Picker::new(title, entries);
    if picker.entries.is_empty() {
        Step::Unavailable(empty_message.to_owned())
    } else {
        Step::show_dialog(picker)
    }
}
