//! A word or a phrase of a query, as a sequence of term patterns.

use std::ops::Range;

use super::vocabulary::{MatchMode, TermPattern};
use crate::Result;
use crate::mail::query::QueryText;
use crate::store::index::Index;
use crate::text::{self, Token};

/// An FTS5 phrase has one term at each position, so alternatives multiply. Beyond this many
/// phrases, the remaining positions form a phrase of their own.
const MAX_PHRASES: usize = 256;

/// For each position, the alternatives that match there. It has at least one position.
pub(super) struct TextPattern(Vec<Vec<TermPattern>>);

impl TextPattern {
    /// `None` if `text` has only symbols.
    pub(super) fn resolve(index: &Index, text: &QueryText) -> Result<Option<Self>> {
        let (QueryText::Word(input) | QueryText::Phrase(input)) = text;
        let tokens: Vec<Token> = text::tokenise(input).collect();
        let positions = tokens.iter().enumerate().map(|(position, token)| {
            let mode = match text {
                QueryText::Word(_) if tokens.len() == 1 => MatchMode::Infix,
                QueryText::Word(_) if position + 1 == tokens.len() => MatchMode::Prefix,
                _ => MatchMode::Exact,
            };
            index.expand_token(token, mode)
        });
        let positions = positions.collect::<Result<Vec<_>>>()?;
        Ok((!positions.is_empty()).then_some(Self(positions)))
    }

    pub(super) fn is_satisfiable(&self) -> bool {
        self.0.iter().all(|alternatives| !alternatives.is_empty())
    }

    /// FTS5 phrases in conjunctive normal form.
    pub(super) fn to_clauses(&self) -> Vec<Vec<String>> {
        let mut clauses: Vec<Vec<String>> = Vec::new();
        for alternatives in &self.0 {
            let terms = || alternatives.iter().map(TermPattern::to_fts);
            match clauses.last_mut() {
                Some(phrases) if phrases.len() * alternatives.len() <= MAX_PHRASES => {
                    *phrases = phrases
                        .iter()
                        .flat_map(|phrase| terms().map(move |term| format!("{phrase} + {term}")))
                        .collect();
                }
                _ => clauses.push(terms().collect()),
            }
        }
        clauses
    }
}

/// The bytes of the first match of any of `patterns` in `text`.
pub(super) fn find_first_match(patterns: &[TextPattern], text: &str) -> Option<Range<usize>> {
    // Each partial match is its remaining positions and its start offset.
    let mut partial_matches: Vec<(&[Vec<TermPattern>], usize)> = Vec::new();
    for token in text::tokenise(text) {
        let starts = patterns.iter().map(|pattern| &pattern.0[..]);
        partial_matches.extend(starts.map(|positions| (positions, token.range.start)));
        partial_matches.retain_mut(|(positions, _)| {
            let alternatives = positions.split_off_first().into_iter();
            alternatives
                .flatten()
                .any(|alternative| alternative.matches(&token.term))
        });
        if let Some((_, start)) = partial_matches.iter().find(|(rest, _)| rest.is_empty()) {
            return Some(*start..token.range.end);
        }
    }
    None
}
