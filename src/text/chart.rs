//! Bars and sparklines in block characters. Any value above zero is visibly more than zero.

const LEVELS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

/// One character for each of `values`, scaled to the largest.
pub(crate) fn list_sparkline_cells(values: &[u64]) -> impl Iterator<Item = char> {
    let max_value = values.iter().copied().max().unwrap_or(0).max(1);
    values
        .iter()
        .map(move |value| LEVELS[(value * 7).div_ceil(max_value) as usize])
}

/// A bar for `value`, which is `columns` wide if it equals `max_value`.
pub(crate) fn format_bar(value: u64, max_value: u64, columns: usize) -> String {
    let eighths = (value * 8 * columns as u64).div_ceil(max_value.max(1)) as usize;
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}
