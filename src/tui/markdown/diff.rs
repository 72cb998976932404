//! Finds diffs that are not in a code fence, which Markdown would parse as lists and headings.

use std::ops::Range;

/// The lines of a diff other than those of a hunk's body.
const HEADER_PREFIXES: [&str; 15] = [
    "@@",
    "diff -",
    "index ",
    "Index: ",
    "====",
    "old mode ",
    "new mode ",
    "new file mode ",
    "deleted file mode ",
    "similarity index ",
    "dissimilarity index ",
    "rename ",
    "copy from ",
    "copy to ",
    "Binary files ",
];

/// Returns the byte range of each diff in `source`: two or more whole lines, without the last `\n`.
pub(super) fn find_diffs(source: &str) -> Vec<Range<usize>> {
    let lines: Vec<&str> = source.split('\n').collect();
    let measure = |lines: &[&str]| lines.iter().map(|line| line.len() + 1).sum::<usize>();
    let (mut diffs, mut rest, mut offset) = (Vec::new(), &lines[..], 0);
    while !rest.is_empty() {
        let has_header = starts_with_header(rest);
        let line_count = match has_header {
            true => count_diff_lines(rest),
            false => rest.iter().take_while(|line| is_hunk_line(line)).count(),
        };
        let candidate;
        (candidate, rest) = rest.split_at(line_count.max(1));
        let end = offset + measure(candidate);
        if line_count > 1 && (has_header || has_changes(candidate)) {
            diffs.push(offset..end - 1);
        }
        offset = end;
    }
    diffs
}

fn starts_with_header(lines: &[&str]) -> bool {
    match lines {
        [old, new, ..] if old.starts_with("--- ") && new.starts_with("+++ ") => true,
        [first, ..] => ["@@", "diff -", "Index: "]
            .iter()
            .any(|prefix| first.starts_with(prefix)),
        [] => false,
    }
}

fn is_hunk_line(line: &str) -> bool {
    line.starts_with([' ', '-', '+', '\\'])
}

/// Whether `lines`, which have no header, are a diff and not a list.
fn has_changes(lines: &[&str]) -> bool {
    let has_prefix = |prefix| lines.iter().any(|line| line.starts_with(prefix));
    let is_unspaced_addition = |line: &&str| line.starts_with('+') && !line.starts_with("+ ");
    (has_prefix('+') && has_prefix('-')) || lines.iter().any(is_unspaced_addition)
}

/// Counts the lines of the diff that starts `lines`. Models often miscount a hunk's length, so it
/// only decides whether an empty line is context or the end of the diff.
fn count_diff_lines(lines: &[&str]) -> usize {
    let (mut line_count, mut remaining_old_lines) = (0, 0_usize);
    for (index, line) in lines.iter().enumerate() {
        let is_header = HEADER_PREFIXES
            .iter()
            .any(|prefix| line.starts_with(prefix));
        if is_header || is_hunk_line(line) {
            line_count = index + 1;
        } else if !line.is_empty() || remaining_old_lines == 0 {
            break;
        }
        if is_header {
            remaining_old_lines = parse_old_line_count(line).unwrap_or(0);
        } else if !line.starts_with(['+', '\\']) {
            remaining_old_lines = remaining_old_lines.saturating_sub(1);
        }
    }
    line_count
}

/// Returns 7 for `@@ -3,7 +3,8 @@`.
fn parse_old_line_count(header: &str) -> Option<usize> {
    let (old_range, _) = header.strip_prefix("@@ -")?.split_once(' ')?;
    old_range.split_once(',')?.1.parse().ok()
}
