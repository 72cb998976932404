use std::cell::Cell;
use std::ops::Range;

/// A pane's scroll offset. The content height is known only during rendering, which clamps the
/// offset.
#[derive(Debug, Clone, Default)]
pub(crate) struct Scroll {
    top: Cell<usize>,
    height: Cell<usize>,
}

impl Scroll {
    pub(crate) fn scroll_by(&self, rows: isize) {
        self.top.set(self.top.get().saturating_add_signed(rows));
    }

    pub(crate) fn scroll_to(&self, row: usize) {
        self.top.set(row);
    }

    /// The number of rows that Page Up or Page Down scrolls.
    pub(crate) fn page_size(&self) -> isize {
        self.height.get().saturating_sub(1).max(1).cast_signed()
    }

    /// Returns the visible row range, scrolled by the minimum needed to include `required_rows`.
    pub(crate) fn compute_window(
        &self,
        rows: usize,
        height: usize,
        required_rows: Option<Range<usize>>,
    ) -> Range<usize> {
        let mut top = self.top.get();
        if let Some(required_rows) = required_rows {
            top = top
                .max(required_rows.end.saturating_sub(height))
                .min(required_rows.start);
        }
        top = top.min(rows.saturating_sub(height));
        self.top.set(top);
        self.height.set(height);
        top..rows.min(top + height)
    }
}

/// Adds `delta` to `index`, clamped to `0..len`.
pub(crate) fn offset_clamped(index: usize, delta: isize, len: usize) -> usize {
    index
        .saturating_add_signed(delta)
        .min(len.saturating_sub(1))
}

/// Adds `delta` to `index`, modulo `len`. `len` must not be zero.
pub(crate) fn offset_wrapped(index: usize, delta: isize, len: usize) -> usize {
    (index + len).saturating_add_signed(delta) % len
}
