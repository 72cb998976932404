//! Rendering, with one module per screen region.

mod agent;
mod canvas;
mod composer;
mod detail;
mod dialog;
mod digest;
mod excerpt;
mod footer;
mod header;
mod help;
mod input;
mod letter;
mod list;
mod menu;
mod original;
mod page;
mod preview;
mod recipient_status;
mod report;
mod settings;
mod sidebar;
mod toast;
mod wall_check;

use canvas::Canvas;
use page::Page;
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Position, Rect};

use super::layout::{LayoutMode, MIN_SIZE, PaneAreas};
use super::lines::plain_span;
use super::state::App;

/// A rendered screen.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Frame {
    pub buffer: Buffer,
    pub cursor: Option<Position>,
}

/// Renders the screen, and stores its mouse targets in `app`.
pub fn draw_frame(app: &mut App) -> Frame {
    let screen = Rect::from((Position::ORIGIN, app.size));
    let mut canvas = Canvas::new(app, screen);
    if app.layout_mode() == LayoutMode::TooSmall {
        let mut page = Page::new(app, screen);
        let min_size = format!("{} by {}", MIN_SIZE.width, MIN_SIZE.height);
        page.add_spans(vec![plain_span(format!(
            "Please make this window larger. Postbox needs {min_size}, and has kept your place."
        ))]);
        canvas.draw_lines(screen, &page.lines);
    } else {
        let [top, body, bottom] = screen.layout(&Layout::vertical([Length(1), Fill(1), Length(1)]));
        header::draw_header(&mut canvas, top);
        let bottom_border_row = match &app.composer {
            Some(composer) => composer::draw_composer(&mut canvas, body, composer),
            None => draw_main_screen(&mut canvas, body),
        };
        toast::draw_toast(&mut canvas, body, bottom_border_row);
        if let Some(active_dialog) = &app.dialog {
            dialog::draw_dialog(&mut canvas, body, active_dialog);
        }
        footer::draw_footer(&mut canvas, bottom);
    }
    let Canvas {
        frame,
        mouse_targets: targets,
        ..
    } = canvas;
    app.mouse_targets = targets;
    frame
}

/// Returns the row of the bottom border, which a toast may cover.
fn draw_main_screen(canvas: &mut Canvas, body: Rect) -> u16 {
    let app = canvas.app;
    let has_long_list = app.has_one_line_rows() && app.list.items.len() > 3;
    let panes = PaneAreas::compute(
        body,
        app.layout_mode(),
        app.focus,
        digest::count_rows(app),
        has_long_list,
    );
    let parts = [
        (
            panes.inboxes,
            sidebar::draw_sidebar as fn(&mut Canvas, Rect),
        ),
        (panes.list, list::draw_list),
        (panes.detail, detail::draw_detail),
        (panes.digest, digest::draw_digest),
        (panes.summary, digest::draw_summary),
    ];
    for (area, draw) in parts.into_iter().filter(|(area, _)| !area.is_empty()) {
        draw(canvas, area);
    }
    body.bottom() - panes.summary.height - 1
}
