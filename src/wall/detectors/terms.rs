//! The founder's private words and phrases, in any case and however their words are joined.

use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::Match;
use super::inflection::InflectedTerms;
use crate::text;
use crate::wall::Class;
use crate::wall::preprocess::NormalisedText;

const MIN_PHRASE_BYTES: usize = 8;

pub(crate) struct PrivateTerms {
    terms: Vec<String>,
    matcher: OnceLock<Option<Matcher>>,
}

struct Matcher {
    automaton: AhoCorasick,
    spellings: Vec<CompactText>,
    inflected: InflectedTerms,
}

/// A text's letters and digits in lower case, without what lay between them.
struct CompactText {
    text: String,
    /// For each byte, its offset in the normalised text.
    offsets: Vec<usize>,
}

impl CompactText {
    fn new(normalised: &str) -> Self {
        let mut letters = Self {
            text: String::with_capacity(normalised.len()),
            offsets: Vec::with_capacity(normalised.len()),
        };
        for (offset, c) in normalised.char_indices().filter(|&(_, c)| is_letter(c)) {
            letters.text.push(c.to_ascii_lowercase());
            letters.offsets.extend(offset..offset + c.len_utf8());
        }
        letters
    }

    fn has_gap_before(&self, index: usize) -> bool {
        self.offsets[index] != self.offsets[index - 1] + 1
    }
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c >= '\u{1f000}'
}

/// Scripts that put no spaces between words, or that attach particles to names.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{6ff}' | '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..)
}

fn is_word_boundary(text: &str, offset: usize) -> bool {
    let (Some(left), Some(right)) = (
        text[..offset].chars().next_back(),
        text[offset..].chars().next(),
    ) else {
        return true;
    };
    [left, right]
        .iter()
        .any(|&c| !is_letter(c) || is_unspaced(c))
        || left.is_numeric() != right.is_numeric()
        || left.is_ascii_lowercase() && right.is_ascii_uppercase()
}

/// The term and its transliterations, as used in names and file names.
fn list_spellings(term: &str) -> Vec<CompactText> {
    let lower = term.to_lowercase();
    let transcribed = [
        ('ä', "ae"),
        ('ö', "oe"),
        ('ü', "ue"),
        ('ø', "o"),
        ('æ', "ae"),
        ('œ', "oe"),
        ('ł', "l"),
        ('&', " and "),
    ]
    .iter()
    .fold(lower, |text, (letter, plain)| text.replace(*letter, plain));
    // A space at each camel-case boundary lets `BlueHeron` match `blue-heron`.
    let spaced = |text: &str| {
        let text = NormalisedText::from_literal(text).text;
        let parts = text.char_indices().flat_map(|(offset, c)| {
            is_word_boundary(&text, offset)
                .then_some(' ')
                .into_iter()
                .chain([c])
        });
        CompactText::new(&parts.collect::<String>())
    };
    let mut spellings = vec![
        spaced(term),
        spaced(&transcribed),
        CompactText::new(&text::slugify(term, usize::MAX)),
    ];
    // The slug of a term in another script is a short fragment, which would cause false positives.
    let length = spellings[0].text.chars().count();
    spellings.retain(|spelling| {
        !spelling.text.is_empty() && spelling.text.chars().count() * 3 >= length * 2
    });
    spellings
}

impl PrivateTerms {
    pub(crate) fn new(terms: &[String]) -> Self {
        Self {
            terms: terms.to_vec(),
            matcher: OnceLock::new(),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    pub(crate) fn find_matches(&self, text: &str) -> Vec<Match> {
        if self.is_empty() {
            return Vec::new();
        }
        let to_match = |span| Match::new(Class::PrivateTerm, "private-term", span);
        let Some(matcher) = self.matcher.get_or_init(|| self.build_matcher()) else {
            // Only gigabytes of terms overflow the automaton; unchecked text must not pass.
            return Vec::from_iter((!text.is_empty()).then(|| to_match(0..text.len())));
        };
        let letters = CompactText::new(text);
        let matches = matcher.automaton.find_overlapping_iter(&letters.text);
        let spans = matches.filter_map(|found| {
            let term = &matcher.spellings[found.pattern()];
            let start = letters.offsets[found.start()];
            let end = letters.offsets[found.end() - 1] + 1;
            let is_plural = found.len() > 4
                && text[end..].starts_with(['s', 'S'])
                && is_word_boundary(text, end + 1);
            let is_word =
                is_word_boundary(text, start) && (is_word_boundary(text, end) || is_plural);
            // "Notable" is not in "not able", but a phrase is distinctive however it is divided.
            let has_same_word_breaks = || {
                let is_phrase = found.len() >= MIN_PHRASE_BYTES
                    && (1..found.len()).any(|index| term.has_gap_before(index));
                (1..found.len()).all(|index| {
                    let offset = found.start() + index;
                    let gap = || &text[letters.offsets[offset - 1] + 1..letters.offsets[offset]];
                    !letters.has_gap_before(offset)
                        || term.has_gap_before(index)
                        || matches!(gap(), "-" | "_" | "-\n")
                        || is_phrase && matches!(gap(), " " | "\n" | ".")
                })
            };
            (is_word && has_same_word_breaks()).then_some(start..end)
        });
        let inflected = matcher.inflected.find_spans(text);
        spans.chain(inflected).map(to_match).collect()
    }

    fn build_matcher(&self) -> Option<Matcher> {
        let spellings: Vec<CompactText> = self
            .terms
            .iter()
            .flat_map(|term| list_spellings(term))
            .collect();
        let automaton = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .prefilter(false)
            .build(spellings.iter().map(|spelling| &spelling.text))
            .ok()?;
        Some(Matcher {
            automaton,
            spellings,
            inflected: InflectedTerms::new(&self.terms),
        })
    }
}
