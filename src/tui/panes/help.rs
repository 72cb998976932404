//! The help dialog: every key binding, and a legend of markers and terms.

use ratatui::layout::Rect;
use strum::VariantArray;

use super::page::Page;
use crate::text;
use crate::tui::action::{ACTION_SPECS, Action, Group, Scope};
use crate::tui::lines::{self, blank_span, plain_span, styled_span};
use crate::tui::state::App;

const COLUMN_WIDTH: u16 = 60;

/// Returns the width of two columns if they fit in `screen_width`, and otherwise of one.
pub(super) fn compute_width(screen_width: u16) -> u16 {
    if screen_width >= 2 * COLUMN_WIDTH + 8 {
        2 * COLUMN_WIDTH + 4
    } else {
        COLUMN_WIDTH + 12
    }
}

pub(super) fn build_page(app: &App, area: Rect) -> Page<'_> {
    let theme = &app.preferences.theme;
    let has_two_columns = area.width >= 2 * COLUMN_WIDTH;
    let column = Rect {
        width: if has_two_columns {
            COLUMN_WIDTH - 2
        } else {
            area.width
        },
        ..area
    };
    let (mut left, mut right) = (Page::new(app, column), Page::new(app, column));
    left.add_key_hint(
        Action::Palette,
        "lists every command, with those that have no key.",
    );

    let mut groups = Group::VARIANTS.to_vec();
    if app.composer.is_some() {
        groups.sort_by_key(|group| !matches!(group, Group::Write | Group::Held));
    }
    for (index, group) in groups.into_iter().enumerate() {
        let page = if has_two_columns && index >= 4 {
            &mut right
        } else {
            &mut left
        };
        page.add_heading(&group.to_string());
        for spec in ACTION_SPECS.iter().filter(|spec| spec.group == group) {
            let keys =
                text::join_with_commas(app.preferences.keymap.list_keys(spec.action, Scope::Both));
            if !keys.is_empty() {
                page.add_hanging(
                    vec![styled_span(format!("{keys:13} "), theme.key)],
                    vec![plain_span(spec.label)],
                );
            }
        }
    }

    let page = if has_two_columns {
        &mut right
    } else {
        &mut left
    };
    page.add_heading("What things mean");
    let legend = [
        ("●", theme.accent, "Not picked up yet, or waiting for you"),
        (
            "!",
            theme.stale,
            "Stale or overdue: someone is missing mail",
        ),
        ("■", theme.held, "Held by the wall, on this machine"),
        (
            "The wall",
            theme.strong,
            "The check that keeps private things from leaving",
        ),
        ("Ask", theme.strong, "A question, or delegated work"),
        ("Origin", theme.strong, "Whose business a letter is"),
        (
            "No chat",
            theme.strong,
            "No open chat has claimed that agent's name",
        ),
    ];
    for (term, style, definition) in legend {
        page.add_hanging(
            vec![styled_span(format!("{term:13} "), style)],
            vec![plain_span(definition)],
        );
    }

    left.lines
        .resize(left.lines.len().max(right.lines.len()), Default::default());
    for (line, right_line) in left.lines.iter_mut().zip(right.lines) {
        line.spans.push(blank_span(
            usize::from(COLUMN_WIDTH).saturating_sub(lines::measure_width(&line.spans)),
        ));
        line.spans.extend(right_line.spans);
    }
    left.mouse_targets.clear();
    left
}
