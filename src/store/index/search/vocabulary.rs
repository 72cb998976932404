//! Expands a word of a query to the indexed terms that it matches.
//!
//! The vocabulary grows with the number of distinct words, not of letters, so matching inside words
//! costs far less space than a trigram index, and a match needs no check against the letter.

use std::collections::{BTreeSet, HashSet};

use crate::Result;
use crate::store::db::to_sql_limit;
use crate::store::index::Index;
use crate::text::{self, Token};

/// Shorter words match only whole words. It is also the length of the FTS5 prefix index.
const MIN_PREFIX_CHARS: usize = 3;
/// With [`MIN_PREFIX_CHARS`], four Latin letters, or three of Arabic, Cyrillic or Hebrew.
const MIN_INFIX_BYTES: usize = 4;
/// A longer term is data, and its suffixes would take quadratic space.
const MAX_COMPOUND_CHARS: usize = 64;
/// FTS5 opens one iterator for each term. Beyond this, merging their lists up front is faster.
const MAX_PREFIX_TERMS: usize = 16;

/// How a key of the vocabulary relates to its term. The numbers are stored.
#[derive(Clone, Copy)]
enum KeyKind {
    Term = 0,
    Variant = 1,
    Suffix = 2,
    Stem = 3,
}

/// Ordered by inclusion.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MatchMode {
    Exact,
    /// Also longer words with the same start, and words with the same stem.
    Prefix,
    /// Also inside a longer word.
    Infix,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TermPattern {
    Exact(String),
    Prefix(String),
}

impl TermPattern {
    pub(super) fn matches(&self, term: &str) -> bool {
        match self {
            Self::Exact(expected) => term == expected,
            Self::Prefix(prefix) => term.starts_with(prefix),
        }
    }

    /// An FTS5 string, inside which no character is syntax.
    pub(super) fn to_fts(&self) -> String {
        let (text, operator) = match self {
            Self::Exact(term) => (term, ""),
            Self::Prefix(prefix) => (prefix, "*"),
        };
        format!("\"{}\"{operator}", text.replace('"', "\"\""))
    }
}

/// Whether `text` starts with enough letters to be looked for inside a word.
fn is_infix_key(text: &str) -> bool {
    let letters = text.split(char::is_numeric).next().unwrap_or_default();
    letters.len() >= MIN_INFIX_BYTES && letters.chars().count() >= MIN_PREFIX_CHARS
}

pub(super) struct VocabularyWriter<'a> {
    index: &'a Index,
    /// The terms and the variants that this writer has already looked up, by [`KeyKind`].
    seen: [HashSet<String>; 2],
}

impl<'a> VocabularyWriter<'a> {
    pub(super) fn new(index: &'a Index) -> Self {
        Self {
            index,
            seen: Default::default(),
        }
    }

    pub(super) fn add_token(&mut self, token: &Token) -> Result<()> {
        if !token.is_word {
            return Ok(());
        }
        let [terms, variants] = &mut self.seen;
        let term = &*token.term;
        let is_new_term = !terms.contains(term) && terms.insert(term.to_owned());
        let new_variant = token
            .variant
            .as_deref()
            .filter(|variant| variants.insert(format!("{variant} {term}")));
        if is_new_term {
            self.add_spelling(KeyKind::Term, term, term)?;
        }
        new_variant.map_or(Ok(()), |variant| {
            self.add_spelling(KeyKind::Variant, variant, term)
        })
    }

    fn add_spelling(&self, kind: KeyKind, spelling: &str, term: &str) -> Result<()> {
        let insert = |kind: KeyKind, key: &str| {
            let sql = "INSERT OR IGNORE INTO vocabulary VALUES (?, ?, ?)";
            self.index.db.execute(sql, (kind as i64, key, term))
        };
        if insert(kind, spelling)? == 0 || spelling.chars().count() > MAX_COMPOUND_CHARS {
            return Ok(());
        }
        if let Some(stem) = text::derive_stem(spelling) {
            insert(KeyKind::Stem, &stem)?;
        }
        let offsets = spelling.char_indices().skip(1);
        let suffixes = offsets.map(|(offset, _)| &spelling[offset..]);
        suffixes
            .filter(|suffix| is_infix_key(suffix))
            .try_for_each(|suffix| insert(KeyKind::Suffix, suffix).map(drop))
    }
}

impl Index {
    /// The terms of the keys that match `key`.
    fn list_terms(&self, kind: KeyKind, key: &TermPattern, limit: usize) -> Result<Vec<String>> {
        let (first, last) = match key {
            TermPattern::Exact(key) => (key, key.clone()),
            TermPattern::Prefix(prefix) => (prefix, format!("{prefix}{}", char::MAX)),
        };
        // A bound LIMIT would make SQLite compile the statement again for each call.
        let sql = "SELECT term FROM vocabulary WHERE kind = ? AND key BETWEEN ? AND ? LIMIT ? + 0";
        let parameters = (kind as i64, first, last, to_sql_limit(limit));
        self.db.query_rows(sql, parameters, |row| row.get(0))
    }

    /// The patterns of the terms that `token` matches. Empty if no letter can match.
    pub(super) fn expand_token(&self, token: &Token, mode: MatchMode) -> Result<Vec<TermPattern>> {
        if !token.is_word {
            return Ok(vec![TermPattern::Exact(token.term.to_string())]);
        }
        let (mut prefixes, mut terms) = (Vec::new(), BTreeSet::new());
        for spelling in token.list_spellings() {
            let char_count = spelling.chars().count();
            let is_exact = mode == MatchMode::Exact || char_count < MIN_PREFIX_CHARS;
            let key = if is_exact {
                TermPattern::Exact(spelling.to_owned())
            } else {
                TermPattern::Prefix(spelling.to_owned())
            };
            let found = self.list_terms(KeyKind::Term, &key, MAX_PREFIX_TERMS + 1)?;
            let has_prefix_index = char_count == MIN_PREFIX_CHARS && found.len() > 1;
            if has_prefix_index || found.len() > MAX_PREFIX_TERMS {
                prefixes.push(key.clone());
            } else {
                terms.extend(found);
            }
            terms.extend(self.list_terms(KeyKind::Variant, &key, usize::MAX)?);
            if let Some(stem) = text::derive_stem(spelling).filter(|_| !is_exact) {
                let stem = TermPattern::Exact(stem.into_owned());
                terms.extend(self.list_terms(KeyKind::Stem, &stem, usize::MAX)?);
            }
            if mode == MatchMode::Infix && is_infix_key(spelling) {
                terms.extend(self.list_terms(KeyKind::Suffix, &key, usize::MAX)?);
            }
        }
        terms.retain(|term| !prefixes.iter().any(|prefix| prefix.matches(term)));
        prefixes.extend(terms.into_iter().map(TermPattern::Exact));
        Ok(prefixes)
    }
}
