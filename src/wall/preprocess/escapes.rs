//! Decodes the character escapes of Markdown, JSON, HTML and URLs.

/// A decoded character, and the byte length of its escape sequence.
type DecodedChar = (char, usize);

/// `\_`, `\n` or `\u00e9` at the start of `rest`.
pub(super) fn decode_backslash(rest: &str, in_windows_path: bool) -> Option<DecodedChar> {
    match *rest.as_bytes().get(1)? {
        b'\\' => Some(('\\', 2)),
        _ if in_windows_path => None,
        b'n' => Some(('\n', 2)),
        b'r' | b't' => Some((' ', 2)),
        b'u' => Some((char::from_u32(parse_hex(rest.get(2..6)?)?)?, 6)),
        byte if byte.is_ascii_punctuation() || byte == b' ' => Some((byte.into(), 2)),
        _ => None,
    }
}

/// `%40`, or the several bytes of one UTF-8 character.
pub(super) fn decode_percent(rest: &str) -> Option<DecodedChar> {
    let mut bytes = [0; 4];
    for index in 0..bytes.len() {
        let digits = rest.get(index * 3..index * 3 + 3)?.strip_prefix('%')?;
        bytes[index] = u8::try_from(parse_hex(digits)?).ok()?;
        if let Ok(decoded) = std::str::from_utf8(&bytes[..=index]) {
            let c = decoded.chars().next()?;
            // `%02d` is a format string.
            return (!c.is_control() || c == '\n').then_some((c, index * 3 + 3));
        }
    }
    None
}

/// `&nbsp;`, `&#64;` or `&#x40;`.
pub(super) fn decode_entity(rest: &str) -> Option<DecodedChar> {
    let end = rest.bytes().take(10).position(|byte| byte == b';')?;
    let c = match &rest[1..end] {
        "nbsp" | "thinsp" | "ensp" | "emsp" => ' ',
        "ndash" | "mdash" | "hyphen" | "minus" => '-',
        "shy" | "zwj" | "zwnj" => '\u{ad}',
        "amp" => '&',
        "commat" => '@',
        "period" => '.',
        "plus" => '+',
        "quot" => '"',
        "apos" => '\'',
        "lt" => '<',
        "gt" => '>',
        name => {
            let number = name.strip_prefix('#')?;
            char::from_u32(match number.strip_prefix(['x', 'X']) {
                Some(digits) => parse_hex(digits)?,
                None => number.parse().ok()?,
            })?
        }
    };
    Some((c, end + 1))
}

/// The length of a tag such as `<b>` or `</em>`, which styles text without breaking it.
pub(super) fn match_styling_tag(rest: &str) -> Option<usize> {
    let end = rest.bytes().take(10).position(|byte| byte == b'>')?;
    let name = rest[1..end].trim_matches('/');
    matches!(name, "b" | "i" | "u" | "em" | "strong" | "mark" | "wbr").then_some(end + 1)
}

fn parse_hex(digits: &str) -> Option<u32> {
    u32::from_str_radix(digits, 16)
        .ok()
        .filter(|_| !digits.starts_with('+'))
}
