//! A column's heading labels every cell below it, in Markdown tables and pasted CSV alike.

use super::KeywordMatch;

/// Inserts a zero-width copy of each heading's last keyword at the start of each cell below it.
pub(super) fn propagate_column_headings(text: &str, keywords: &mut Vec<KeywordMatch>) {
    let mut copies = Vec::new();
    let mut table: Option<(char, Vec<Option<&KeywordMatch>>)> = None;
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        match &table {
            Some((delimiter, headings))
                if line.matches(*delimiter).count() + 1 == headings.len() =>
            {
                let mut offset = start;
                for (cell, heading) in line.split(*delimiter).zip(headings) {
                    copies.extend(heading.map(|keyword| keyword.copy_to(offset)));
                    offset += cell.len() + 1;
                }
            }
            _ => table = parse_headings(line, start, keywords),
        }
        start += line.len();
    }
    if !copies.is_empty() {
        keywords.append(&mut copies);
        keywords.sort_by_key(|keyword| (keyword.span.start, keyword.span.end));
        // A keyword that spans a cell boundary would break the sort order.
        keywords.dedup_by(|later, earlier| later.span.start < earlier.span.end);
    }
}

fn parse_headings<'a>(
    line: &str,
    mut offset: usize,
    keywords: &'a [KeywordMatch],
) -> Option<(char, Vec<Option<&'a KeywordMatch>>)> {
    let delimiter = ['|', ',', ';']
        .into_iter()
        .find(|&delimiter| line.contains(delimiter))?;
    let is_prose = delimiter != '|'
        && (line.contains(", ") || line.contains("; ") || line.trim_end().ends_with(delimiter));
    if is_prose || line.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let cells = line.split(delimiter).map(|cell| {
        let (start, end) = (offset, offset + cell.len());
        offset = end + 1;
        keywords[..keywords.partition_point(|keyword| keyword.span.end <= end)]
            .last()
            .filter(|keyword| keyword.span.start >= start)
    });
    Some((delimiter, cells.collect()))
}
