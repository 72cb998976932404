//! The dialog that snoozes the selected or marked rows.

use std::rc::Rc;

use jiff::SignedDuration;

use crate::Error;
use crate::mail::{Id, SnoozeEnd};
use crate::query::views::ThreadFilter;
use crate::tui::command::Command;
use crate::tui::format::{self, LocalTime};
use crate::tui::sidebar_item::SidebarItem;
use crate::tui::state::{App, LetterChange, Picker, PickerEntry, Step};

const LATER_TODAY_DELAY: SignedDuration = SignedDuration::from_hours(3);

struct SnoozeTargets {
    letters: Vec<Id>,
    /// For example, "3 letters".
    names: String,
    sidebar_item: SidebarItem,
    now: LocalTime,
}

impl SnoozeTargets {
    /// With `until` as `None`, the entry ends the snoozes.
    fn build_entry(&self, title: &str, until: Option<SnoozeEnd>) -> PickerEntry {
        let end = until.map(|until| self.now.format_snooze_end(until));
        let (label, tag, source) = match &end {
            Some(end) => (
                format!("Snoozed {} until {end}", self.names),
                "snoozed",
                ThreadFilter::NeedsYou,
            ),
            None => (
                format!("Brought back {}", self.names),
                "back",
                ThreadFilter::Snoozed,
            ),
        };
        let change = LetterChange {
            command: Command::Snooze(self.letters.clone(), until),
            label,
            tag,
            letters: self.letters.iter().cloned().collect(),
            hides_rows: self.sidebar_item == SidebarItem::Threads(source),
        };
        let entry = PickerEntry::new(title, Step::Defer(Box::new(change)));
        match until {
            Some(SnoozeEnd::At(_)) => entry
                .with_annotation(end.unwrap_or_default())
                .with_note("A reply brings it back sooner. Nobody is told, and an ask stays open."),
            _ => entry,
        }
    }

    fn parse_entry(&self, title: &str, input: &str) -> PickerEntry {
        match SnoozeEnd::parse(input, self.now.instant, &self.now.zone) {
            Ok(until) => self.build_entry(title, Some(until)),
            Err(error) => {
                let report = Error::from(error).to_report();
                let message = format::capitalise(&report.message);
                PickerEntry::new(&message, Step::Unavailable(message.clone()))
                    .with_note(report.hint.unwrap_or_default())
            }
        }
    }
}

pub(super) fn build_snooze_picker(app: &App) -> Step {
    let letters = app.list_targets_with_related();
    let targets = SnoozeTargets {
        letters: letters.iter().map(|letter| letter.id.clone()).collect(),
        names: format::format_letter_names(&app.list_target_letters()),
        sidebar_item: app.sidebar_item.clone(),
        now: app.now.clone(),
    };
    let is_snoozed = letters.iter().any(|letter| letter.snoozed_until.is_some());
    let clear = is_snoozed.then(|| targets.build_entry("Now: end the snooze", None));
    let later = SnoozeEnd::At(app.now.instant + LATER_TODAY_DELAY);
    let presets = [
        targets.parse_entry("Tomorrow morning", "tomorrow 9am"),
        targets.parse_entry("Next week", "next week 9am"),
        targets.build_entry("Someone replies", Some(SnoozeEnd::Reply)),
        targets.build_entry("In three hours", Some(later)),
    ];
    let picker = Picker::new(
        "Snooze until… Choose, or type a time such as thursday 3pm",
        clear.into_iter().chain(presets),
    );
    let parse_query = move |input: &str| targets.parse_entry(&format::capitalise(input), input);
    Step::show_dialog(Picker {
        parse_query: Some(Rc::new(parse_query)),
        ..picker
    })
}
