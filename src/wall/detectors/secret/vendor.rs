//! Tokens in a vendor's published format. The formats are data, in `assets/wall/secrets.txt`.

use std::sync::LazyLock;

use super::value::{has_vendor_shape, is_placeholder, is_random, is_scrambled};
use crate::wall::Class;
use crate::wall::detectors::Match;
use crate::wall::preprocess::ScanContext;

const FORMATS: &str = include_str!("../../../../assets/wall/secrets.txt");
/// No token is shorter, so most letters never load the formats.
const MIN_TOKEN_LENGTH: usize = 20;
/// The length of the token prefix that is inspected.
const MAX_INSPECTED_BYTES: usize = 128;

struct TokenFormat {
    rule: &'static str,
    prefix: &'static str,
    alphabet: Alphabet,
    min_length: usize,
    is_exact: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Alphabet {
    Hex,
    Upper,
    /// Letters, digits and these.
    AlphanumericWith(&'static [u8]),
}

impl Alphabet {
    fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "hex" => Self::Hex,
            "upper" => Self::Upper,
            "alnum" => Self::AlphanumericWith(b""),
            "dashed" => Self::AlphanumericWith(b"-_="),
            "dotted" => Self::AlphanumericWith(b"-_."),
            "base64" => Self::AlphanumericWith(b"+/=-_"),
            "crypt" => Self::AlphanumericWith(b"./$=,+"),
            "path" => Self::AlphanumericWith(b"-_/@"),
            _ => return None,
        })
    }

    fn contains(self, byte: u8) -> bool {
        match self {
            Self::Hex => byte.is_ascii_hexdigit(),
            Self::Upper => byte.is_ascii_uppercase() || byte.is_ascii_digit(),
            Self::AlphanumericWith(marks) => byte.is_ascii_alphanumeric() || marks.contains(&byte),
        }
    }
}

fn parse_rows() -> impl Iterator<Item = Vec<&'static str>> {
    let lines = FORMATS.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split_ascii_whitespace().collect())
}

static FORMATS_BY_PREFIX: LazyLock<Vec<TokenFormat>> = LazyLock::new(|| {
    let mut formats = Vec::new();
    for row in parse_rows() {
        if let [rule, prefixes, alphabet, length, _sample] = row[..]
            && let (Some(alphabet), Ok(min_length)) = (
                Alphabet::from_name(alphabet),
                length.trim_start_matches('=').parse(),
            )
        {
            formats.extend(prefixes.split(',').map(|prefix| TokenFormat {
                rule,
                prefix,
                alphabet,
                min_length,
                is_exact: length.starts_with('='),
            }));
        }
    }
    formats.sort_unstable_by_key(|format| format.prefix);
    formats
});

pub(super) fn find_vendor_tokens(context: &ScanContext) -> Vec<Match> {
    let mut matches = Vec::new();
    let mut offset = 0;
    while offset < context.text.len() {
        let word_end = context.skip_while(offset, |byte| byte.is_ascii_graphic());
        while offset + MIN_TOKEN_LENGTH <= word_end {
            let matched = match_prefixed_token(context, offset)
                .or_else(|| match_unprefixed_token(context, offset));
            offset = match &matched {
                Some(matched) => matched.span.end,
                None => context.skip_while(offset, |byte| byte.is_ascii_alphanumeric()) + 1,
            };
            matches.extend(matched);
        }
        offset = word_end + 1;
    }
    matches
}

fn match_prefixed_token(context: &ScanContext, start: usize) -> Option<Match> {
    let rest = &context.text[start..];
    let opening = &rest.as_bytes()[..2];
    let first =
        FORMATS_BY_PREFIX.partition_point(|format| &format.prefix.as_bytes()[..2] < opening);
    let format = FORMATS_BY_PREFIX[first..]
        .iter()
        .take_while(|format| format.prefix.as_bytes().starts_with(opening))
        .filter(|format| format.matches_at(context, start))
        .max_by_key(|format| format.prefix.len())?;
    let end = context.skip_while(start + format.prefix.len(), |byte| {
        format.alphabet.contains(byte)
    });
    let token = context.text[start..end].trim_end_matches('.');
    Some(Match::new(
        Class::Secret,
        format.rule,
        start..start + token.len(),
    ))
}

impl TokenFormat {
    fn matches_at(&self, context: &ScanContext, start: usize) -> bool {
        let Some(rest) = context.text[start..].strip_prefix(self.prefix) else {
            return false;
        };
        let length = rest
            .bytes()
            .take(MAX_INSPECTED_BYTES)
            .take_while(|&byte| self.alphabet.contains(byte))
            .count();
        let (body, after) = rest.split_at(length);
        // An alphanumeric prefix also occurs by chance inside encoded data.
        let is_bare = self.prefix.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let is_inside_data =
            is_bare && self.prefix.len() < 4 && b"+/".contains(&context.byte_before(start));
        let stops = length == MAX_INSPECTED_BYTES
            || !after.starts_with(|c: char| c.is_ascii_alphanumeric());
        length >= self.min_length
            && stops
            && (!self.is_exact
                || length == self.min_length && !b"-_/.".contains(&context.byte_before(start)))
            && !is_inside_data
            && !is_placeholder(body)
            && match self.rule {
                // These prefixes are too common to match without the rest of their format.
                "json-web-token" => body.contains('.'),
                "airtable" => body.find(['.', '-', '_']) == Some(14) && body[14..].starts_with('.'),
                "slack" if body.starts_with(|c: char| c.is_ascii_digit()) => true,
                "twitch" => body.starts_with(|c: char| c.is_ascii_digit()) && is_random(body),
                "meta" => {
                    !body.contains("AAAA") && !body.bytes().all(|byte| byte.is_ascii_hexdigit())
                }
                _ if self.alphabet == Alphabet::Upper => length == self.min_length,
                _ if self.prefix.len() > 5
                    || self.alphabet == Alphabet::AlphanumericWith(b"") && !is_bare =>
                {
                    body.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
                        && body.contains(char::is_lowercase)
                        || is_random(body)
                }
                _ => is_random(body) || is_scrambled(body),
            }
    }
}

/// Formats that a suffix, an infix or their shape identifies, rather than a prefix.
fn match_unprefixed_token(context: &ScanContext, start: usize) -> Option<Match> {
    let rest = &context.text[start..];
    let length = rest
        .bytes()
        .take(MAX_INSPECTED_BYTES)
        .take_while(|&b| b.is_ascii_alphanumeric() || b"-_.:~|!".contains(&b))
        .count();
    let token = rest[..length].trim_end_matches(['.', ':', '!', '|']);
    if token.len() < 36 {
        return None;
    }
    // In a path or an encoded string, the shape of an unlisted vendor's token occurs by chance.
    let starts_word = !b"/+-_.".contains(&context.byte_before(start));
    let rule = classify_unprefixed_token(token)
        .or_else(|| (starts_word && has_vendor_shape(token)).then_some("prefixed-token"))?;
    let is_generated = rule == "1password" || is_random(token) || is_scrambled(token);
    (is_generated && !is_placeholder(token))
        .then(|| Match::new(Class::Secret, rule, start..start + token.len()))
}

/// `token` is ASCII, and at least 36 bytes long.
fn classify_unprefixed_token(token: &str) -> Option<&'static str> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_alphanumeric = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let measure_parts = |separator| token.split(separator).map(str::len).collect::<Vec<_>>();
    let has_at = |offset: usize, infix: &str| {
        token
            .get(offset..)
            .is_some_and(|rest| rest.starts_with(infix))
    };
    Some(match token.len() {
        _ if let Some((bot, key)) = token.split_once(":AA") => {
            (is_digits(bot.trim_start_matches("bot")) && key.len() >= 30).then_some("telegram")?
        }
        _ if is_alphanumeric(&token[..32])
            && token[32..].strip_prefix("-us").is_some_and(is_digits) =>
        {
            "mailchimp"
        }
        37..=40 if is_digits(&token[3..4]) && has_at(4, "Q~") => "azure-client-secret",
        84 if has_at(76, "AZDO") || has_at(75, "AZDO") => "azure-devops",
        40 if token.ends_with("NRAL") => "new-relic",
        40 if has_at(6, "_") && token.ends_with("_mmk") => "maxmind",
        40 | 41
            if token.starts_with("A3-")
                && matches!(measure_parts('-')[..], [2, 6, .., 5, 5, 5]) =>
        {
            "1password"
        }
        43..=57 if is_digits(&token[..15]) && (has_at(15, "|") || has_at(16, "|")) => "meta",
        80.. if has_at(14, ".atlasv1.") => "terraform",
        100.. if token.starts_with("00") && has_at(15, "!") => "salesforce",
        _ if token.starts_with(['M', 'N', 'O'])
            && matches!(measure_parts('.')[..], [23..=28, 5..=7, 26..=64]) =>
        {
            "discord"
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_matches_its_sample_and_ignores_a_placeholder() {
        for row in parse_rows() {
            let [rule, prefixes, _, _, sample] = row[..] else {
                panic!("{row:?} needs five columns");
            };
            for prefix in prefixes.split(',') {
                let text = format!("Use {prefix}{sample}.");
                let matches = find_vendor_tokens(&ScanContext::new(&text));
                let found: Vec<_> = matches
                    .into_iter()
                    .map(|matched| (matched.rule, matched.span))
                    .collect();
                assert_eq!(found, [(rule, 4..text.len() - 1)], "{prefix}");

                let masked = format!("Use {prefix}{}.", "X".repeat(sample.len()));
                assert!(
                    find_vendor_tokens(&ScanContext::new(&masked)).is_empty(),
                    "{prefix}"
                );
            }
        }
    }
}
