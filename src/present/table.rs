//! Formats tables and the end of a truncated list.

use unicode_width::UnicodeWidthStr;

use crate::query::views::Listing;

/// The line that ends a truncated list, or nothing if `omitted_count` is 0.
/// `command` lists every entry.
pub(crate) fn describe_omitted(omitted_count: usize, command: &str) -> String {
    let listing = Listing::<()> {
        omitted_count,
        ..Vec::new().into()
    };
    describe_truncation(&listing, command)
}

/// [`describe_omitted`] for a listing, whose count may be capped.
pub(crate) fn describe_truncation<T>(listing: &Listing<T>, command: &str) -> String {
    if listing.omitted_count == 0 {
        return String::new();
    }
    let count = listing.format_omitted_count();
    format!("And {count} more: `{command}` lists all.\n")
}

/// Lines up the columns. The last is free text, and is not padded.
pub(crate) fn format_table<const N: usize>(rows: &[[String; N]]) -> String {
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter()
            .map(|row| row[column].width())
            .max()
            .unwrap_or(0)
    });
    let mut lines = String::new();
    for row in rows {
        for (cell, width) in row.iter().zip(widths).filter(|(_, width)| *width > 0) {
            lines.push_str(cell);
            lines.extend(std::iter::repeat_n(' ', width - cell.width() + 2));
        }
        lines.truncate(lines.trim_end_matches(' ').len());
        lines.push('\n');
    }
    lines
}
