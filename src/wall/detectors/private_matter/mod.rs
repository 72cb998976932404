//! Sentences that tell a particular person's health, family, pay, legal or relationship matters.
//!
//! `scripts/private_matter` trains the model, and mirrors the tokenisation and the arithmetic.

mod model;
mod sentences;

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use model::{Model, split_windows};

use super::Match;
use crate::wall::Class;

/// Several times the size of the longest letter.
const MAX_CACHE_BYTES: usize = 1 << 20;

/// The composer scans its whole draft on every key, so only changed sentences are scored again.
#[derive(Default)]
pub(in crate::wall) struct PrivateMatters(Mutex<VerdictCache>);

impl PrivateMatters {
    /// Returns one match for each private sentence of the normalised `text`, in order.
    pub(in crate::wall) fn find_matches(&self, text: &str) -> Vec<Match> {
        let mut cache = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut matches = Vec::new();
        sentences::visit_sentences(text, |span, tokens| {
            if split_windows(tokens).any(|window| cache.is_private(window)) {
                matches.push(Match::new(Class::PrivateMatter, "sentence-model", span));
            }
        });
        matches
    }
}

#[derive(Default)]
struct VerdictCache {
    /// By a window's tokens, joined with spaces, which no token contains.
    verdicts: HashMap<String, bool>,
    key_bytes: usize,
}

impl VerdictCache {
    fn is_private(&mut self, window: &[&str]) -> bool {
        if self.key_bytes > MAX_CACHE_BYTES {
            *self = Self::default();
        }
        let entry = self.verdicts.entry(window.join(" "));
        *entry.or_insert_with_key(|key| {
            self.key_bytes += key.len();
            let logit = Model::get().score_window(window);
            logit.is_some_and(|logit| logit > 0.0)
        })
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;
    use crate::wall::preprocess::NormalisedText;

    #[derive(Deserialize)]
    struct ReferenceScore {
        text: String,
        score: Option<f32>,
    }

    #[test]
    fn scores_agree_with_the_training_script() {
        let references = include_str!("../../../../tests/data/wall/private-matter/scores.jsonl");
        for line in references.lines() {
            let expected: ReferenceScore = serde_json::from_str(line).unwrap();
            let mut scores = Vec::new();
            sentences::visit_sentences(&NormalisedText::new(&expected.text).text, |_, tokens| {
                scores.extend(
                    split_windows(tokens).filter_map(|window| Model::get().score_window(window)),
                );
            });
            let actual = scores.into_iter().reduce(f32::max);
            let is_close = match (actual, expected.score) {
                (Some(actual), Some(expected)) => (actual - expected).abs() < 1e-3,
                (actual, expected) => actual == expected,
            };
            assert!(is_close, "scored {actual:?} for {line}");
        }
    }
}
