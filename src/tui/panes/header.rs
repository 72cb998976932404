//! The header: the founder's name, attention counts and the last sync time.

use ratatui::layout::Rect;

use super::canvas::{Button, Canvas, measure_buttons};
use crate::mail::ProblemKind;
use crate::query::views::ThreadFilter;
use crate::tui::action::Action;
use crate::tui::event::SyncReason;
use crate::tui::format;
use crate::tui::lines::styled_span;
use crate::tui::sidebar_item::SidebarItem;
use crate::tui::state::{Composer, MouseTarget};
use crate::{present, text};

const SPINNER: [&str; 4] = ["·  ", "·· ", "···", "   "];
const SPACING: usize = 3;

/// When the width is insufficient, higher ranks are dropped first. Rank 0 is never dropped.
type RankedButton = (u8, Button);

pub(super) fn draw_header(canvas: &mut Canvas, area: Rect) {
    let (app, theme) = (canvas.app, canvas.theme);
    let status = &app.overview.status;
    let text = |rank, text: String, style, target| (rank, (vec![styled_span(text, style)], target));
    let mut left: Vec<RankedButton> = vec![text(2, " Postbox ".to_owned(), theme.brand, None)];
    let mut right: Vec<RankedButton> = Vec::new();
    match &app.composer {
        Some(composer) => {
            left.push(text(4, format_composer_title(composer), theme.strong, None));
            let saved = composer.saved_at.map(|saved| {
                if area.width >= 110 {
                    format!("Saved on this machine {}", app.now.format_ago(saved))
                } else {
                    "Saved".to_owned()
                }
            });
            right.extend(saved.map(|saved| text(5, saved, theme.muted, None)));
        }
        None => {
            left.push(text(
                4,
                text::truncate_width(&status.fleet, 28),
                theme.strong,
                None,
            ));
            left.push(text(
                5,
                format!("You are {}", format::format_name(&status.founder)),
                theme.muted,
                None,
            ));
            let needs_you = SidebarItem::Threads(ThreadFilter::NeedsYou);
            if let Some(count @ 1..) = app.count_rows(&needs_you) {
                let needs = format!("{count} need{} you", if count == 1 { "s" } else { "" });
                right.push(text(
                    3,
                    needs,
                    theme.key,
                    Some(MouseTarget::SidebarItem(needs_you)),
                ));
            }
            if status.transfers.files > 0 {
                right.push(text(
                    2,
                    present::format_backlog(status.transfers),
                    theme.accent,
                    None,
                ));
            }
            if let count @ 1.. = status.problem_count {
                right.push(text(
                    1,
                    text::format_count(count, "problem"),
                    theme.stale,
                    Some(MouseTarget::SidebarItem(SidebarItem::Problems)),
                ));
            }
        }
    }
    let digest = &app.overview.digest;
    let stale = match digest
        .mailboxes
        .iter()
        .filter(|mailbox| mailbox.stale)
        .count()
    {
        0 => digest
            .machines
            .iter()
            .any(|machine| machine.stale)
            .then(|| "A machine is silent".to_owned()),
        1 => Some("1 inbox is stale".to_owned()),
        count => Some(format!("{count} inboxes are stale")),
    };
    right.extend(stale.map(|stale| {
        text(
            0,
            stale,
            theme.stale.bold(),
            Some(MouseTarget::Action(Action::Digest)),
        )
    }));
    right.push((0, build_sync_button(canvas, area.width >= 100)));

    let area = Rect {
        width: area.width - 1,
        ..area
    };
    let filter_by_rank = |buttons: &[RankedButton], max_rank: u8| -> Vec<Button> {
        buttons
            .iter()
            .filter(|(rank, _)| *rank <= max_rank)
            .map(|(_, button)| button.clone())
            .collect()
    };
    let fits = |max_rank: &u8| {
        measure_buttons(&filter_by_rank(&left, *max_rank), 2)
            + measure_buttons(&filter_by_rank(&right, *max_rank), SPACING)
            + 2
            <= area.width.into()
    };
    let max_rank = (1..=5).rev().find(fits).unwrap_or(0);
    canvas.draw_buttons(area, filter_by_rank(&left, max_rank), 2);
    canvas.draw_buttons_right_aligned(area, filter_by_rank(&right, max_rank), SPACING);
}

fn format_composer_title(composer: &Composer) -> String {
    let to = text::truncate_width(&format::capitalise(&composer.draft.to), 24);
    match composer.held() {
        Some(held) => format!(
            "Held letter from {}",
            format::format_name(&held.letter.from)
        ),
        None if composer.draft.reply_to.is_some() => format!("Reply to {to}"),
        None => "New letter".to_owned(),
    }
}

fn build_sync_button(canvas: &Canvas, is_wide: bool) -> Button {
    let (app, theme) = (canvas.app, canvas.theme);
    let status = &app.overview.status;
    let is_failing = status
        .problems
        .iter()
        .any(|problem| problem.kind == ProblemKind::RemoteUnreachable);
    let label = match (app.visible_sync(), status.last_sync) {
        (Some(sync), _) => {
            let default_label = if sync.reason == SyncReason::AfterSend {
                "Sending"
            } else {
                "Checking for mail"
            };
            let progress = text::truncate_width(
                sync.progress.as_deref().unwrap_or(default_label),
                if is_wide { 36 } else { 22 },
            );
            let frame_index = app
                .now
                .instant
                .duration_since(sync.started)
                .as_millis()
                .unsigned_abs()
                / 250;
            styled_span(
                format!(
                    "{progress}{}",
                    SPINNER[frame_index as usize % SPINNER.len()]
                ),
                theme.accent,
            )
        }
        (None, None) => styled_span("Not checked yet", theme.stale),
        (None, Some(synced_at)) if is_failing => styled_span(
            format!("Last checked {}", app.now.format_ago(synced_at)),
            theme.stale,
        ),
        (None, Some(synced_at)) => styled_span(
            format!(
                "Checked {}{}",
                if is_wide { "for mail " } else { "" },
                app.now.format_ago(synced_at)
            ),
            theme.muted,
        ),
    };
    (vec![label], Some(MouseTarget::Action(Action::Sync)))
}
