//! The keywords that classify a nearby value. They are data, in `assets/wall/words.txt`.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use strum::{AsRefStr, VariantArray};

const WORDS: &str = include_str!("../../../assets/wall/words.txt");

/// The category of a keyword. Each is a section of the word list, which documents it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, AsRefStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum KeywordCategory {
    Neutral,
    Phone,
    Contact,
    BusinessLine,
    Reference,
    Quantity,
    Unit,
    Card,
    Bank,
    Account,
    Identity,
    IdentityInitials,
    PersonalEmail,
    Home,
    LooseHome,
    Workplace,
    Person,
    Flat,
    StreetLast,
    StreetFirst,
    StreetEnding,
    District,
    Password,
    Pin,
    AlsoVerb,
    Token,
    Key,
    Login,
    SeedPhrase,
}

const _: () = assert!(
    KeywordCategory::VARIANTS.len() <= u32::BITS as usize,
    "KeywordMatch::categories has one bit per category"
);

impl KeywordCategory {
    fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// An occurrence of a vocabulary phrase in a text.
#[derive(Debug, Clone)]
pub(crate) struct KeywordMatch {
    pub span: Range<usize>,
    categories: u32,
}

impl KeywordMatch {
    pub(crate) fn has_category(&self, category: KeywordCategory) -> bool {
        self.categories & category.bit() != 0
    }

    pub(super) fn copy_to(&self, offset: usize) -> Self {
        Self {
            span: offset..offset,
            categories: self.categories,
        }
    }

    pub(crate) fn has_common_category(&self, other: &Self) -> bool {
        self.categories & other.categories != 0
    }

    pub(crate) fn has_any_category(&self, categories: &[KeywordCategory]) -> bool {
        categories
            .iter()
            .any(|&category| self.has_category(category))
    }
}

/// The comma-separated entries under `[section]` in one of the wall's lists.
pub(crate) fn parse_section(
    list: &'static str,
    section: &str,
) -> impl Iterator<Item = &'static str> {
    list.lines()
        .skip_while(move |line| parse_section_name(line) != Some(section))
        .skip(1)
        .take_while(|line| parse_section_name(line).is_none())
        .flat_map(parse_entries)
}

fn parse_entries(line: &str) -> impl Iterator<Item = &str> {
    let entries = if line.starts_with('#') { "" } else { line };
    entries
        .split(',')
        .map(str::trim_ascii)
        .filter(|entry| !entry.is_empty())
}

fn parse_section_name(line: &str) -> Option<&str> {
    line.strip_prefix('[')?.strip_suffix(']')
}

struct Phrase {
    /// What follows its first word.
    rest: &'static str,
    category: KeywordCategory,
    /// The index of the previous phrase with the same first word.
    previous: Option<usize>,
}

/// Phrases indexed by first word. An automaton would search faster, but building it takes far
/// longer than scanning a letter.
struct Vocabulary {
    by_first_word: HashMap<&'static str, usize>,
    phrases: Vec<Phrase>,
}

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let mut by_first_word = HashMap::with_capacity(WORDS.len() / 12);
    let mut phrases = Vec::with_capacity(WORDS.len() / 9);
    // One pass over the list, since this runs in every process that sends a letter.
    let mut section = None;
    for line in WORDS.lines() {
        if let Some(name) = parse_section_name(line) {
            section = KeywordCategory::VARIANTS
                .iter()
                .find(|category| category.as_ref() == name);
        } else if let Some(&category) = section {
            for entry in parse_entries(line) {
                let (first, rest) = entry.split_at(measure_first_word(entry));
                let previous = by_first_word.insert(first, phrases.len());
                phrases.push(Phrase {
                    rest,
                    category,
                    previous,
                });
            }
        }
    }
    Vocabulary {
        by_first_word,
        phrases,
    }
});

/// A word is a run of ASCII letters or any one other character, so unspaced scripts work too.
fn measure_first_word(text: &str) -> usize {
    match text.bytes().take_while(u8::is_ascii_alphabetic).count() {
        0 => text.ceil_char_boundary(1),
        letters => letters,
    }
}

impl Vocabulary {
    /// The longest phrase that begins with this word, so "mobile build" can overrule "mobile".
    fn match_longest(&self, lower: &str, word: Range<usize>) -> Option<KeywordMatch> {
        let first = *self.by_first_word.get(&lower[word.clone()])?;
        let mut best: Option<KeywordMatch> = None;
        for index in std::iter::successors(Some(first), |&index| self.phrases[index].previous) {
            let phrase = &self.phrases[index];
            let Some(end) = match_phrase_rest(lower.as_bytes(), word.end, phrase.rest) else {
                continue;
            };
            match &mut best {
                Some(keyword) if keyword.span.end > end => {}
                Some(keyword) if keyword.span.end == end => {
                    keyword.categories |= phrase.category.bit()
                }
                _ => {
                    best = Some(KeywordMatch {
                        span: word.start..end,
                        categories: phrase.category.bit(),
                    });
                }
            }
        }
        best
    }

    /// Compounds such as `Ordernummer` and `Festnetznr` take the category of their stem.
    fn match_compound(&self, lower: &str, word: Range<usize>) -> Option<KeywordMatch> {
        let endings = ["snummer", "nummer", "nummeret", "numret", "nr"];
        let stems = endings
            .iter()
            .filter_map(|ending| lower[word.clone()].strip_suffix(ending));
        let mut keywords =
            stems.filter_map(|stem| self.match_longest(lower, word.start..word.start + stem.len()));
        keywords.next().map(|keyword| KeywordMatch {
            span: word,
            ..keyword
        })
    }

    /// Setting names written as one word, such as `jwtsecret` and `secretkey`, take the category
    /// of the credential label that starts or ends them.
    fn match_joined_label(&self, lower: &str, word: Range<usize>) -> Option<KeywordMatch> {
        const SUFFIXES: [&str; 12] = [
            "password",
            "passwd",
            "passphrase",
            "passwort",
            "pwd",
            "secret",
            "token",
            "apikey",
            "credential",
            "credentials",
            "auth",
            "key",
        ];
        let name = &lower[word.clone()];
        let suffix = SUFFIXES.iter().find(|suffix| name.ends_with(**suffix));
        let label = suffix.or(SUFFIXES[..3]
            .iter()
            .find(|prefix| name.starts_with(**prefix)))?;
        let stem = name.strip_suffix("key");
        let qualified = stem.and_then(|stem| {
            let phrase = format!("{stem} key");
            self.match_longest(&phrase, 0..stem.len())
                .filter(|keyword| keyword.span.end == phrase.len())
        });
        let keyword = qualified.or_else(|| self.match_longest(label, 0..label.len()))?;
        let next = lower[word.end..]
            .bytes()
            .take(8)
            .find(|&byte| byte != b' ')?;
        (b"=:\"'_>,".contains(&next) || next.is_ascii_digit()).then_some(KeywordMatch {
            span: word,
            ..keyword
        })
    }

    /// Whether the last word of `keyword` starts a phrase that extends further, as in "her social
    /// media".
    fn is_superseded(&self, lower: &str, keyword: &KeywordMatch) -> bool {
        lower[keyword.span.clone()].rfind(' ').is_some_and(|space| {
            let last_word = keyword.span.start + space + 1..keyword.span.end;
            self.match_longest(lower, last_word)
                // "Identity card number" names no payment card.
                .is_some_and(|next| {
                    next.span.end > keyword.span.end
                        && !(next.has_category(KeywordCategory::Card)
                            && keyword.has_category(KeywordCategory::Identity))
                })
        })
    }
}

/// A space in a phrase matches any word separator: `api key`, `api_key`, `apiKey`.
fn match_phrase_rest(lower: &[u8], mut offset: usize, rest: &str) -> Option<usize> {
    for byte in rest.bytes() {
        if byte == b' ' {
            let joiners = lower[offset..].iter().take(2);
            offset += joiners.take_while(|byte| b" \n-_'.".contains(byte)).count();
        } else if lower.get(offset) == Some(&byte) {
            offset += 1;
        } else {
            return None;
        }
    }
    let is_continued = rest.ends_with(|c: char| c.is_ascii_alphabetic())
        && lower.get(offset).is_some_and(u8::is_ascii_alphabetic);
    (!is_continued).then_some(offset)
}

/// Greek and Cyrillic phrases may take any ending, but must begin a word.
fn is_inside_word(lower: &str, offset: usize) -> bool {
    lower[..offset].ends_with(|c| matches!(c, '\u{370}'..='\u{52f}'))
}

fn starts_with_number(after: &[u8]) -> bool {
    matches!(
        after,
        [b' ' | b'.' | b'\n', b'0'..=b'9', ..] | [b'.', b' ', b'0'..=b'9', ..]
    )
}

/// German and its neighbours write a street as one word, such as `Ahornweg`.
fn is_street_name(word: &str) -> bool {
    static ENDINGS: LazyLock<Vec<&str>> =
        LazyLock::new(|| parse_section(WORDS, KeywordCategory::StreetEnding.as_ref()).collect());
    word.len() > 6 && ENDINGS.iter().any(|ending| word.ends_with(ending))
}

fn is_case_boundary(pair: &[u8]) -> bool {
    pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()
}

/// Every phrase in a normalised text, in order. `lower` is the same text in lower case.
pub(super) fn find_keywords(text: &str, lower: &str) -> Vec<KeywordMatch> {
    let vocabulary = &*VOCABULARY;
    let bytes = text.as_bytes();
    let mut keywords = Vec::new();
    let mut offset = 0;
    while let Some(&byte) = bytes.get(offset) {
        if byte.is_ascii() && !byte.is_ascii_alphabetic() {
            offset += 1;
            continue;
        }
        let end = offset + measure_first_word(&lower[offset..]);
        let mut whole = vocabulary
            .match_longest(lower, offset..end)
            .filter(|keyword| {
                !vocabulary.is_superseded(lower, keyword) && !is_inside_word(lower, offset)
            })
            .or_else(|| vocabulary.match_compound(lower, offset..end));
        let is_camel_case = || bytes[offset..end].windows(2).any(is_case_boundary);
        if whole.is_none() && end - offset > 5 && !is_camel_case() {
            whole = vocabulary.match_joined_label(lower, offset..end);
        }
        if whole.is_none()
            && starts_with_number(&bytes[end..])
            && is_street_name(&lower[offset..end])
        {
            whole = Some(KeywordMatch {
                span: offset..end,
                categories: KeywordCategory::StreetEnding.bit(),
            });
        }
        let first = offset;
        // If the whole word does not match, try each camel-case part, as in `homePhone`.
        while offset < end {
            let part_end = (offset + 1..end)
                .find(|&index| is_case_boundary(&bytes[index - 1..=index]))
                .unwrap_or(end);
            let is_part = offset > first || part_end < end;
            let keyword = whole
                .take()
                .or_else(|| is_part.then(|| vocabulary.match_longest(lower, offset..part_end))?);
            offset = keyword
                .as_ref()
                .map_or(part_end, |keyword| keyword.span.end);
            // Letters after a digit are a unit or part of a hash.
            let follows_digit =
                byte.is_ascii() && bytes[..first].last().is_some_and(u8::is_ascii_digit);
            keywords.extend(keyword.filter(|keyword| {
                !follows_digit
                    || keyword.has_any_category(&[
                        KeywordCategory::Unit,
                        KeywordCategory::Password,
                        KeywordCategory::Token,
                    ])
            }));
        }
    }
    keywords
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wall::preprocess::NormalisedText;

    #[test]
    fn every_entry_is_normalised() {
        for section in KeywordCategory::VARIANTS
            .iter()
            .map(KeywordCategory::as_ref)
        {
            assert!(
                parse_section(WORDS, section).next().is_some(),
                "[{section}]"
            );
            for entry in parse_section(WORDS, section) {
                assert_eq!(NormalisedText::new(entry).text.to_ascii_lowercase(), entry);
            }
        }
    }

    #[test]
    fn matches_the_longest_phrase_with_any_separator() {
        let text = "homePhone mobile_build 電話番号 telling";
        let keywords = find_keywords(text, &text.to_ascii_lowercase());
        let phones = keywords
            .iter()
            .filter(|keyword| keyword.has_category(KeywordCategory::Phone));
        let phones: Vec<_> = phones.map(|keyword| &text[keyword.span.clone()]).collect();
        assert_eq!(phones, ["homePhone", "電話番号"]);
    }
}
