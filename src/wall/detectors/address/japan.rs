//! Matches Japanese and Chinese addresses: a district followed by a block number.

use std::ops::Range;

use crate::wall::preprocess::{KeywordCategory, KeywordMatch, ScanContext};

/// Hiragana marks grammatical particles, so it terminates an address.
fn is_in_address(c: char) -> bool {
    matches!(c, '\u{4e00}'..='\u{9fff}' | '\u{30a1}'..='\u{30fc}' | '々' | '〒' | '-')
        || c.is_ascii_digit()
}

/// The address around a keyword such as `区` or `市`.
pub(super) fn match_at_keyword(
    context: &ScanContext,
    keyword: &KeywordMatch,
) -> Option<Range<usize>> {
    if !keyword.has_category(KeywordCategory::District) {
        return None;
    }
    let lookahead = context.text_after(keyword.span.end, 120);
    // The hiragana that commonly occur in toponyms.
    let rest = lookahead.trim_start_matches(|c| {
        is_in_address(c) || " のがつしみなとらいあざさきひばり".contains(c)
    });
    let locality = &lookahead[..lookahead.len() - rest.len()];
    let numbered = locality
        .rfind(|c: char| c.is_ascii_digit())
        .or(locality.rfind("丁目"))?;
    let has_block =
        locality.contains(['-', '丁', '番', '号']) && !locality.contains(['年', '月', '円', '時']);
    if !has_block {
        return None;
    }
    let end = keyword.span.end + locality.len()
        - locality[numbered..].trim_start_matches(is_in_address).len();
    let lookbehind = context.text_before(keyword.span.start, 60);
    let prefix = lookbehind.trim_end_matches(is_in_address);
    let postcode = prefix
        .trim_end()
        .trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
    let prefix = postcode.strip_suffix('〒').unwrap_or(prefix);
    let start = keyword.span.start - (lookbehind.len() - prefix.len());
    // A label such as `自宅` may touch the address.
    let prefix = context.keywords_in(&(start..keyword.span.start));
    let label = prefix.iter().rfind(|keyword| {
        keyword.has_any_category(&[KeywordCategory::Home, KeywordCategory::Workplace])
    });
    Some(label.map_or(start, |label| label.span.end)..end)
}
