use std::fmt::Display;

/// "1 letter", "3 letters".
pub(crate) fn format_count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// "512 bytes", "38 KB", "1.2 MB", in the decimal units that the Finder shows.
pub(crate) fn format_size(byte_count: usize) -> String {
    match byte_count {
        ..1_000 => format_count(byte_count, "byte"),
        1_000..999_500 => format!("{} KB", (byte_count + 500) / 1_000),
        _ => format!("{:.1} MB", byte_count as f64 / 1e6),
    }
}

/// "aimee, craig".
pub fn join_with_commas<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}

/// Returns the candidate that `input` most likely means: one that starts with it, then one that
/// is one edit away or shares a dash-separated word, then the one at the smallest edit distance.
pub(crate) fn find_nearest<'a>(
    input: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    candidates.into_iter().min_by_key(|candidate| {
        let shares_word = || {
            candidate.split('-').any(|word| word == input)
                || input.split('-').any(|word| word == *candidate)
        };
        let distance = strsim::damerau_levenshtein(input, candidate);
        (
            !candidate.starts_with(input),
            distance > 1 && !shares_word(),
            distance,
        )
    })
}
