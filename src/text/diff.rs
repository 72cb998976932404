//! Recognises the hunks of a unified diff, whose whitespace is content.

/// The prefix of each line of a quoted letter.
pub(super) const QUOTE_PREFIX: &str = "> ";

/// Returns each line of `text`, including its `\n`, and whether it is in the body of a hunk.
///
/// A hunk header that ends in CRLF starts no hunk: the whole text was converted, so its carriage
/// returns are line endings and not content. A hunk may be quoted, because output is sanitised
/// again after its letters are quoted.
pub(crate) fn classify_hunk_lines(text: &str) -> impl Iterator<Item = (&str, bool)> {
    // The prefix of the current hunk's lines, or `None` outside a hunk.
    let mut hunk_prefix = None;
    text.split_inclusive('\n').map(move |line| {
        let prefix = if line.starts_with(QUOTE_PREFIX) {
            QUOTE_PREFIX
        } else {
            ""
        };
        let content = &line[prefix.len()..];
        if content.starts_with("@@ -") {
            hunk_prefix = (!content.contains('\r')).then_some(prefix);
            return (line, false);
        }
        // Some tools omit the space of an empty context line.
        if content == "\n" {
            return (line, false);
        }
        let is_in_hunk = hunk_prefix == Some(prefix)
            && content.starts_with([' ', '-', '+', '\\'])
            && !content.trim_end_matches(['\r', '\n']).contains('\r');
        hunk_prefix = is_in_hunk.then_some(prefix);
        (line, is_in_hunk)
    })
}

/// Returns the offset of the end of the last hunk line in `text`, excluding its `\n`.
pub(crate) fn find_last_hunk_end(text: &str) -> Option<usize> {
    let mut offset = 0;
    let line_ends = classify_hunk_lines(text).filter_map(|(line, is_in_hunk)| {
        offset += line.len();
        is_in_hunk.then(|| offset - usize::from(line.ends_with('\n')))
    });
    line_ends.last()
}

/// Whether `text`, which has no trailing newline, ends in a block of `git diff --binary`. Such a block
/// is terminated by an empty line.
pub(crate) fn ends_in_binary_patch(text: &str) -> bool {
    text.rsplit_once("\n\n").is_some_and(|(before, block)| {
        (block.starts_with("literal ") || block.starts_with("delta "))
            && before.contains("\nGIT binary patch\n")
    })
}
