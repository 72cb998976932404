//! The only module that depends on the fuzzy matcher.

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;

/// A match scores about 20 per character; a lower score means that the characters are far apart.
const MIN_SCORE_PER_CHARACTER: i64 = 14;

/// Returns the `items` that match every word of `query`, best first. An empty `query` matches all
/// of them, in their original order.
pub(super) fn rank_matches<T>(
    query: &str,
    items: impl IntoIterator<Item = T>,
    label: impl Fn(&T) -> &str,
) -> Vec<T> {
    let matcher = SkimMatcherV2::default();
    // The matcher folds ASCII case only.
    let query = query.to_lowercase();
    let score = |item: &T| -> Option<i64> {
        let label = label(item).to_lowercase();
        let score_word = |word: &str| {
            let min_score = MIN_SCORE_PER_CHARACTER * word.chars().count() as i64;
            matcher
                .fuzzy_match(&label, word)
                .filter(|&score| score >= min_score)
        };
        query.split_whitespace().map(score_word).sum()
    };
    let mut scored: Vec<(i64, T)> = items
        .into_iter()
        .filter_map(|item| Some((score(&item)?, item)))
        .collect();
    scored.sort_by_key(|(score, _)| -score);
    scored.into_iter().map(|(_, item)| item).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn abbreviations_match_in_any_case_and_word_order() {
        let search = |query| {
            rank_matches(
                query,
                ["Launch date", "Deck revisions", "ÉTÉ brochure"],
                |label| label,
            )
        };
        assert_eq!(search("rev dck"), ["Deck revisions"]);
        assert_eq!(search("été"), ["ÉTÉ brochure"]);
        assert_eq!(search("").len(), 3);
    }
}
