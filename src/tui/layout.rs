//! Computes the area of each pane from the terminal size.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect, Size};
use strum::VariantArray;

pub(super) const MIN_SIZE: Size = Size::new(50, 12);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum LayoutMode {
    TooSmall,
    SinglePane,
    /// The list above the letter.
    Stacked,
    Columns,
    /// Columns, and the digest as a pane below them.
    Wide,
}

impl LayoutMode {
    pub(super) fn from_size(size: Size) -> Self {
        match (size.width, size.height) {
            (width, height) if width < MIN_SIZE.width || height < MIN_SIZE.height => Self::TooSmall,
            (..80, _) | (_, ..24) => Self::SinglePane,
            (..100, _) => Self::Stacked,
            (..130, _) => Self::Columns,
            _ => Self::Wide,
        }
    }
}

/// The focusable panes, in tab order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, VariantArray)]
pub(super) enum Pane {
    Inboxes,
    List,
    Detail,
    Digest,
}

/// A hidden pane has an empty area.
#[derive(Debug, Default)]
pub(super) struct PaneAreas {
    pub inboxes: Rect,
    pub list: Rect,
    pub detail: Rect,
    pub digest: Rect,
    /// A summary of one or two rows, shown when the digest pane does not fit.
    pub summary: Rect,
}

impl PaneAreas {
    /// `digest_rows` is the height of the digest's tallest column.
    /// `has_long_list` gives the list more height where it is above the letter.
    pub(super) fn compute(
        body: Rect,
        mode: LayoutMode,
        focus: Pane,
        digest_rows: u16,
        has_long_list: bool,
    ) -> Self {
        let mut panes = Self::default();
        if focus == Pane::Digest && mode != LayoutMode::Wide {
            panes.digest = body;
            return panes;
        }
        let bottom_height = match mode {
            LayoutMode::Wide if focus == Pane::Digest => (digest_rows + 2).min(body.height / 2),
            LayoutMode::Wide => (digest_rows + 2).min(body.height / 4 + 1),
            LayoutMode::Columns => 2,
            _ => 1,
        };
        let [top, bottom] = body.layout(&Layout::vertical([Fill(1), Length(bottom_height)]));
        *(if mode == LayoutMode::Wide {
            &mut panes.digest
        } else {
            &mut panes.summary
        }) = bottom;
        match (mode, focus) {
            (LayoutMode::Wide | LayoutMode::Columns, _) => {
                let inboxes = (top.width / 5 + 4).min(32);
                let list = (top.width * 3 / 10 + 3).min(62);
                [panes.inboxes, panes.list, panes.detail] = top.layout(&Layout::horizontal([
                    Length(inboxes),
                    Length(list),
                    Fill(1),
                ]));
            }
            (LayoutMode::Stacked, _) => {
                let [inboxes, right] = top.layout(&Layout::horizontal([Length(25), Fill(1)]));
                // The list shrinks while the detail pane has the focus.
                let list = if focus == Pane::Detail {
                    4
                } else if has_long_list {
                    top.height / 5 * 3
                } else {
                    (top.height / 5 * 2) & !1
                };
                panes.inboxes = inboxes;
                [panes.list, panes.detail] =
                    right.layout(&Layout::vertical([Length(list), Fill(1)]));
            }
            (_, Pane::Inboxes) => panes.inboxes = top,
            (_, Pane::List) => panes.list = top,
            (_, Pane::Detail | Pane::Digest) => panes.detail = top,
        }
        panes
    }
}
