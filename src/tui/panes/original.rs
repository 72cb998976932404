//! The original letter, shown under the preview of a reply.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::canvas::{Canvas, to_cell_count};
use crate::tui::format;
use crate::tui::lines::styled_span;
use crate::tui::state::{Composer, MouseTarget};

/// The preview keeps at least this many rows.
const MIN_PREVIEW_HEIGHT: u16 = 9;

/// Draws at the bottom of `area`, and returns the remaining area.
pub(super) fn draw_original(canvas: &mut Canvas, area: Rect, composer: &Composer) -> Rect {
    let (app, theme) = (canvas.app, canvas.theme);
    let original = app
        .reader
        .letters
        .iter()
        .find(|letter| Some(&letter.id) == composer.draft.reply_to.as_ref());
    let max_height = area
        .height
        .saturating_sub(MIN_PREVIEW_HEIGHT)
        .min(area.height / 2);
    let Some(letter) = original.filter(|_| max_height >= 4) else {
        return area;
    };
    let body = app
        .reader
        .render_body(letter, theme, usize::from(area.width) - 4);
    let [remaining, original_area] = area.layout(&Layout::vertical([
        Fill(1),
        Length(to_cell_count(body.len() + 2).min(max_height)),
    ]));
    let timestamp = styled_span(
        format!(" {}", app.now.format_timestamp(letter.sent)),
        theme.muted,
    );
    let inner = canvas.draw_border(
        original_area,
        vec![
            styled_span(
                format!("{} wrote", format::format_name(&letter.from)),
                theme.strong,
            ),
            timestamp,
        ],
        false,
    );
    canvas.add_mouse_target(original_area, MouseTarget::Original);
    let window = composer
        .original_scroll
        .compute_window(body.len(), inner.height.into(), None);
    canvas.draw_lines(inner, &body[window.clone()]);
    canvas.draw_scroll_bar(inner, &window, body.len());
    remaining
}
