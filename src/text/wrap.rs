//! Wraps plain text for a terminal.

use unicode_width::UnicodeWidthStr;

/// Wraps each line of `text` to `columns` at spaces.
///
/// A continuation is aligned with the line's last column, which starts after a run of spaces. Text
/// that a user may copy is never split: a word, a `code span`, or a line that is a command.
pub(crate) fn wrap_text(text: &str, columns: usize) -> String {
    let lines = text.split('\n').map(|line| wrap_line(line, columns));
    lines.collect::<Vec<_>>().join("\n")
}

fn wrap_line(line: &str, columns: usize) -> String {
    if line.width() <= columns || line.starts_with("  postbox ") {
        return line.to_owned();
    }
    let last_column = line.rfind("  ").map(|index| line[..index + 2].width());
    let indent = last_column
        .filter(|&indent| indent <= columns / 2)
        .unwrap_or(0);
    let mut is_in_code = false;
    let words = line.split_inclusive(|c| {
        is_in_code ^= c == '`';
        c == ' ' && !is_in_code
    });
    let (mut wrapped, mut width) = (String::new(), 0);
    for word in words {
        if width > indent && width + word.trim_end().width() > columns {
            wrapped.truncate(wrapped.trim_end_matches(' ').len());
            wrapped.push('\n');
            wrapped.push_str(&" ".repeat(indent));
            width = indent;
        }
        wrapped.push_str(word);
        width += word.width();
    }
    wrapped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wraps_at_spaces_and_keeps_copyable_text_whole() {
        for (input, expected) in [
            (
                "one two three four five\n\nsix",
                "one two three four\nfive\n\nsix",
            ),
            (
                "  1  one two three four five",
                "  1  one two three\n     four five",
            ),
            (
                "Then run `postbox doctor` again",
                "Then run\n`postbox doctor`\nagain",
            ),
            (
                "See /a/path/longer/than/the/line",
                "See\n/a/path/longer/than/the/line",
            ),
            (
                "  postbox init /srv/agents.git",
                "  postbox init /srv/agents.git",
            ),
        ] {
            assert_eq!(wrap_text(input, 20), expected);
        }
    }
}
