//! Navigation between panes, sidebar items, rows and letters.

use strum::VariantArray;

use super::compose;
use crate::query::views::ThreadFilter;
use crate::tui::action::Action;
use crate::tui::command::DraftSource;
use crate::tui::layout::{LayoutMode, Pane};
use crate::tui::query::Query;
use crate::tui::sidebar_item::SidebarItem;
use crate::tui::state::{App, Item, ItemKey, List, offset_clamped, offset_wrapped};

pub(super) fn perform_action(app: &mut App, action: Action) {
    use Action::*;
    let page = match app.focus {
        Pane::Inboxes => app.sidebar_scroll.page_size(),
        Pane::List => app.list.scroll.page_size(),
        Pane::Detail => app.reader.scroll.page_size(),
        Pane::Digest => app.digest_scroll.page_size(),
    };
    match action {
        Up => move_selection(app, app.focus, -1),
        Down => move_selection(app, app.focus, 1),
        PageUp => move_selection(app, app.focus, -page),
        PageDown => move_selection(app, app.focus, page),
        Top => move_selection(app, app.focus, isize::MIN),
        Bottom => move_selection(app, app.focus, isize::MAX),
        Left => {
            app.focus = if app.focus == Pane::Detail {
                Pane::List
            } else {
                Pane::Inboxes
            }
        }
        Right => {
            app.focus = if app.focus == Pane::Inboxes {
                Pane::List
            } else {
                Pane::Detail
            }
        }
        NextPane => cycle_focus(app, 1),
        PreviousPane => cycle_focus(app, -1),
        Inboxes => app.focus = Pane::Inboxes,
        List => app.focus = Pane::List,
        Detail => app.focus = Pane::Detail,
        Digest => {
            app.focus = if app.focus == Pane::Digest {
                Pane::List
            } else {
                Pane::Digest
            }
        }
        Earlier => app.reader.move_selection(-1),
        Later => app.reader.move_selection(1),
        Unfold => {
            app.reader.is_expanded ^= true;
            app.reader.scroll.scroll_to(0);
        }
        Mark => {
            app.list.toggle_mark();
            app.list.move_selection(1);
        }
        MarkRange => {
            app.focus = Pane::List;
            app.list.toggle_range();
            app.list.update_range();
        }
        Open => open_selection(app),
        Back => navigate_back(app),
        _ => {}
    }
}

pub(super) fn move_selection(app: &mut App, pane: Pane, delta: isize) {
    match pane {
        Pane::Inboxes => {
            let mut sidebar_items = app.list_sidebar_items();
            let index = sidebar_items
                .iter()
                .position(|sidebar_item| *sidebar_item == app.sidebar_item)
                .unwrap_or(0);
            let sidebar_item =
                sidebar_items.swap_remove(offset_clamped(index, delta, sidebar_items.len()));
            select_sidebar_item(app, sidebar_item);
        }
        Pane::List => app.list.move_selection(delta),
        Pane::Detail => app.reader.scroll.scroll_by(delta),
        Pane::Digest => {
            app.digest_index =
                offset_clamped(app.digest_index, delta, app.list_digest_entries().len())
        }
    }
}

/// Tab focuses the digest only in the layout where it does not cover the other panes.
fn cycle_focus(app: &mut App, delta: isize) {
    let panes = &Pane::VARIANTS[..if app.layout_mode() == LayoutMode::Wide {
        4
    } else {
        3
    }];
    let index = panes
        .iter()
        .position(|pane| *pane == app.focus)
        .unwrap_or(2);
    app.focus = panes[offset_wrapped(index, delta, panes.len())];
}

pub(super) fn select_sidebar_item(app: &mut App, sidebar_item: SidebarItem) {
    if sidebar_item != app.sidebar_item {
        load_sidebar_item(app, sidebar_item, None);
    }
}

pub(super) fn navigate_to(app: &mut App, sidebar_item: SidebarItem, row: Option<ItemKey>) {
    load_sidebar_item(app, sidebar_item, row);
    app.focus = Pane::List;
}

fn load_sidebar_item(app: &mut App, sidebar_item: SidebarItem, row: Option<ItemKey>) {
    app.sidebar_item = sidebar_item;
    app.list = List::with_selection(row);
    app.requested_queries
        .retain(|query| !matches!(query, Query::Rows(..)));
    app.rebuild_list();
}

fn open_selection(app: &mut App) {
    match (app.focus, app.list.selected().cloned()) {
        (Pane::Inboxes, _) => app.focus = Pane::List,
        (Pane::Digest, _) => {
            let entry = app
                .list_digest_entries()
                .get(app.digest_index)
                .map(|entry| entry.destination());
            if let Some((sidebar_item, row)) = entry {
                navigate_to(app, sidebar_item, row);
            }
        }
        (_, None) => {}
        (_, Some(Item::Draft(saved))) => compose::open_composer(
            app,
            DraftSource::Draft(saved.id),
            saved.draft,
            Some(saved.saved),
        ),
        (_, Some(Item::Held(held))) => {
            compose::open_composer(app, DraftSource::Held(held.clone()), held.draft, None)
        }
        (Pane::List, Some(_)) => app.focus = Pane::Detail,
        (Pane::Detail, Some(_)) => super::perform_action(app, Action::More),
    }
}

fn navigate_back(app: &mut App) {
    match app.focus {
        Pane::Detail | Pane::Digest => app.focus = Pane::List,
        _ if !app.list.marked.is_empty() => app.list.clear_marks(),
        _ if matches!(app.sidebar_item, SidebarItem::SearchResults(_)) => {
            navigate_to(app, SidebarItem::Threads(ThreadFilter::All), None)
        }
        _ => app.focus = Pane::Inboxes,
    }
}
