//! The dialog that marks every row of the list, or those that are like the selected one.

use super::done;
use crate::query::views::{LetterView, ThreadFilter};
use crate::tui::format;
use crate::tui::sidebar_item::SidebarItem;
use crate::tui::state::{App, Item, ItemKey, Picker, PickerEntry, Step};

fn build_entry(app: &App, label: String, matches: impl Fn(&Item) -> bool) -> Option<PickerEntry> {
    let rows = app.list.items.iter();
    let keys: Vec<ItemKey> = rows
        .filter(|(_, item)| item.is_markable() && matches(item))
        .map(|(key, _)| key.clone())
        .collect();
    let count = keys.len();
    let entry = PickerEntry::new(label, Step::MarkRows(keys)).with_annotation(count.to_string());
    (count > 0).then_some(match app.list.omitted_count {
        0 => entry,
        omitted => entry.with_note(format!(
            "The list has {omitted} more, which are not included."
        )),
    })
}

pub(super) fn build_matching_picker(app: &App) -> Step {
    let build_letter_entry = |label, matches: &dyn Fn(&LetterView) -> bool| {
        build_entry(app, label, |item| item.letter().is_some_and(matches))
    };
    let all = format!("Everything in {}", app.sidebar_item.title());
    let mut entries = vec![build_entry(app, all, |_| true)];
    if let Some(group) = app.list.selected().map(Item::get_priority_group)
        && app.sidebar_item == SidebarItem::Threads(ThreadFilter::NeedsYou)
    {
        entries.push(build_entry(app, format!("Under “{group}”"), |item| {
            item.get_priority_group() == group
        }));
    }
    if let Some(selected) = app.list.selected().and_then(Item::letter) {
        let (sender, origin) = (&selected.from, &selected.origin);
        entries.extend([
            build_letter_entry(format!("From {}", format::format_name(sender)), &|letter| {
                letter.from == *sender
            }),
            build_letter_entry(
                format!("About {}", format::format_origin(origin.as_str())),
                &|letter| letter.origin == *origin,
            ),
        ]);
    }
    entries.push(build_letter_entry(
        "FYIs that wait for you".to_owned(),
        &|letter| done::is_routine_fyi(app, letter),
    ));
    Step::show_dialog(Picker::new(
        "Select all that match",
        entries.into_iter().flatten(),
    ))
}
