//! The toast above the footer.

use ratatui::layout::{Margin, Rect};

use super::canvas::{Canvas, to_cell_count};
use crate::tui::action::Action;
use crate::tui::lines::{self, plain_span};
use crate::tui::state::{App, MouseTarget, UndoState};

/// Draws the current toast, or else the undo countdown, over the border at row `y`.
pub(super) fn draw_toast(canvas: &mut Canvas, body: Rect, y: u16) {
    let Some(message) = canvas
        .app
        .toast
        .as_ref()
        .map(|toast| toast.text.clone())
        .or_else(|| format_countdown(canvas.app))
    else {
        return;
    };
    let wrapped = lines::wrap_words(&[plain_span(message)], usize::from(body.width) - 8);
    let width = to_cell_count(
        wrapped
            .iter()
            .map(|line| lines::measure_width(line))
            .max()
            .unwrap_or(0)
            + 4,
    );
    let height = to_cell_count(wrapped.len()).min(y + 1 - body.y);
    let area = Rect {
        x: body.x + (body.width - width.min(body.width)) / 2,
        y: y + 1 - height,
        width,
        height,
    };
    canvas.clear_area(area);
    canvas.set_style(area, canvas.theme.brand);
    canvas.draw_lines(
        area.inner(Margin::new(2, 0)),
        &wrapped.into_iter().map(Into::into).collect::<Vec<_>>(),
    );
    if canvas.app.toast.is_none() {
        canvas.add_mouse_target(area, MouseTarget::Action(Action::Undo));
    }
}

fn format_countdown(app: &App) -> Option<String> {
    let (index, deadline) = app.find_undoable().filter(|_| app.composer.is_none())?;
    let pending = &app.pending[index];
    let seconds = deadline
        .duration_since(app.now.instant)
        .as_millis()
        .unsigned_abs()
        .div_ceil(1_000);
    let verb = if matches!(pending.undo_state, UndoState::Send(_)) {
        "stop"
    } else {
        "undo"
    };
    let instruction = app
        .get_key_label(Action::Undo)
        .map_or("Click".to_owned(), |key| format!("Press {key}"));
    Some(format!(
        "{}. {instruction} to {verb} ({seconds}s)",
        pending.label
    ))
}
