//! Matches private terms in other grammatical cases, such as `Иванову` for `Иванов`.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::wall::preprocess::{NormalisedText, parse_section};

const ENDINGS: &str = include_str!("../../../assets/wall/endings.txt");
const MAX_ENDING_CHARS: usize = 4;

pub(super) struct InflectedTerms {
    endings: HashSet<&'static str>,
    /// For each term, the possible stems of each of its words.
    terms: Vec<Vec<Vec<String>>>,
    term_indices_by_first_stem: HashMap<String, Vec<usize>>,
}

impl InflectedTerms {
    pub(super) fn new(terms: &[String]) -> Self {
        let endings: HashSet<&str> = parse_section(ENDINGS, "cyrillic-greek")
            .chain(parse_section(ENDINGS, "latin"))
            .collect();
        let mut term_endings = endings.clone();
        term_endings.extend(parse_section(ENDINGS, "latin-nominative"));
        let list_term_stems = |term: &String| -> Vec<Vec<String>> {
            let text = NormalisedText::from_literal(term).text.to_ascii_lowercase();
            let stems = |word| list_stems(&text[word], &term_endings).map(str::to_owned);
            split_words(&text)
                .map(|word| stems(word).collect())
                .collect()
        };
        let terms: Vec<_> = terms.iter().map(list_term_stems).collect();
        let mut term_indices_by_first_stem: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, term) in terms.iter().enumerate() {
            for stem in term.first().into_iter().flatten() {
                term_indices_by_first_stem
                    .entry(stem.clone())
                    .or_default()
                    .push(index);
            }
        }
        Self {
            endings,
            terms,
            term_indices_by_first_stem,
        }
    }

    /// `text` is normalised.
    pub(super) fn find_spans(&self, text: &str) -> Vec<Range<usize>> {
        let lower = text.to_ascii_lowercase();
        let words: Vec<Range<usize>> = split_words(&lower).collect();
        // A bare Latin stem is another word: "Tesl" is no form of "Tesla", nor "Bell" of "Bella".
        let is_form_of = |word: &Range<usize>, stems: &Vec<String>| {
            let word = &lower[word.clone()];
            list_stems(word, &self.endings).any(|stem| {
                let position = stems.iter().position(|known| known == stem);
                position.is_some_and(|index| index == 0 || stem != word || !word.is_ascii())
            })
        };
        let mut spans = Vec::new();
        for (index, first) in words.iter().enumerate() {
            let candidates = list_stems(&lower[first.clone()], &self.endings)
                .filter_map(|stem| self.term_indices_by_first_stem.get(stem));
            for term in candidates
                .flatten()
                .map(|&term_index| &self.terms[term_index])
            {
                if let Some(phrase) = words.get(index..index + term.len())
                    && phrase
                        .iter()
                        .zip(term)
                        .all(|(word, stems)| is_form_of(word, stems))
                {
                    spans.extend(phrase.last().map(|last| first.start..last.end));
                }
            }
        }
        spans
    }
}

fn split_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .filter_map(|word| text.substr_range(word))
        .map(Range::from)
}

/// `word` itself, then `word` without each of the `endings` that it has.
fn list_stems<'a>(word: &'a str, endings: &HashSet<&str>) -> impl Iterator<Item = &'a str> {
    // Shorter stems are shared by unrelated words: five Latin letters, or three Cyrillic ones.
    const MIN_STEM_BYTES: usize = 5;
    let splits = word.char_indices().rev().take(MAX_ENDING_CHARS);
    let stems = splits
        .map(|(offset, _)| word.split_at(offset))
        .filter(|(stem, ending)| stem.len() >= MIN_STEM_BYTES && endings.contains(ending));
    std::iter::once(word).chain(stems.map(|(stem, _)| stem))
}
