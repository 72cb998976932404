//! Converts stored values to the text that a reader of the document sees.

use std::borrow::Cow;

/// A Markdown table row, in which the detectors apply each heading to the cells below it.
pub(crate) fn format_row<'a>(cells: impl IntoIterator<Item = &'a str>) -> String {
    let mut row = String::from("|");
    for cell in cells {
        row.push(' ');
        for character in cell.chars() {
            match character {
                '|' => row.push('¦'),
                // A space alone would join the figures of two lines into one number.
                '\n' if row.ends_with(|last: char| last.is_ascii_digit()) => row.push_str("; "),
                '\n' | '\r' => row.push(' '),
                _ => row.push(character),
            }
        }
        row.push_str(" |");
    }
    row
}

/// Writes a floating-point `value` without an exponent and with at most two decimals. The 17 digits that are stored
/// would match as card numbers.
pub(crate) fn format_number(value: &str) -> Cow<'_, str> {
    match value.parse::<f64>() {
        Ok(number) if value.contains(['.', 'E', 'e']) && number.abs() < 1e20 => {
            let rounded = format!("{number:.2}");
            rounded.trim_end_matches(".00").to_owned().into()
        }
        _ => value.into(),
    }
}

/// Whether `value` is blank, or is a GUID, a hash or a timestamp that a program generated.
pub(crate) fn is_identifier(value: &str) -> bool {
    let value = value.trim().trim_matches(['{', '}']);
    let digits = value.strip_prefix("0x").unwrap_or(value);
    let is_hexadecimal = digits.len() >= 32
        && digits.contains(|character: char| character.is_ascii_alphabetic())
        && digits
            .bytes()
            .all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let is_timestamp = value.as_bytes().get(10) == Some(&b'T')
        && value
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b"-:.+TZ".contains(&byte));
    value.is_empty() || is_hexadecimal || is_timestamp
}

/// Removes the formatting codes from an Excel header or footer, such as `&L&"Arial"&12`.
pub(super) fn remove_header_codes(header: &str) -> String {
    let mut text = String::new();
    let mut rest = header;
    while let Some((literal, code)) = rest.split_once('&') {
        text.push_str(literal);
        let mut characters = code.chars();
        let letter = characters.next();
        rest = characters.as_str();
        match letter {
            Some('"') => rest = rest.split_once('"').map_or(rest, |(_, tail)| tail),
            Some('K') => rest = rest.get(6..).unwrap_or(rest),
            Some('0'..='9') => {
                rest = rest
                    .strip_prefix(|next: char| next.is_ascii_digit())
                    .unwrap_or(rest);
            }
            Some('&') => text.push('&'),
            Some('B' | 'I' | 'U' | 'E' | 'S' | 'X' | 'Y') => {}
            _ => text.push('\n'),
        }
    }
    text + rest
}
