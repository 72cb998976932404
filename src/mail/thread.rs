//! Reading order within a thread.

use std::collections::HashMap;

use super::{Id, limits};
use crate::text;

/// Reorders `by_time` so that no reply precedes its parent, regardless of clock skew. `get_ids`
/// returns an item's id and its parent's id.
pub(crate) fn sort_topologically<T>(
    by_time: Vec<T>,
    get_ids: impl Fn(&T) -> (&Id, Option<&Id>),
) -> Vec<T> {
    let position: HashMap<&Id, usize> = by_time
        .iter()
        .enumerate()
        .map(|(i, item)| (get_ids(item).0, i))
        .collect();
    let parents: Vec<Option<usize>> = by_time
        .iter()
        .map(|item| get_ids(item).1.and_then(|id| position.get(id).copied()))
        .collect();

    let mut unvisited: Vec<Option<T>> = by_time.into_iter().map(Some).collect();
    let mut ordered = Vec::with_capacity(unvisited.len());
    for start in 0..unvisited.len() {
        // Removing each item on its first visit also terminates a `reply_to` cycle.
        let ancestors =
            std::iter::successors(Some(start), |&i| parents[i]).map_while(|i| unvisited[i].take());
        let first_new = ordered.len();
        ordered.extend(ancestors);
        ordered[first_new..].reverse();
    }
    ordered
}

/// Prefixes "Re: " unless `subject` already has it.
pub(crate) fn format_reply_subject(subject: &str) -> String {
    let is_reply = subject
        .get(..3)
        .is_some_and(|start| start.eq_ignore_ascii_case("re:"));
    let prefix = if is_reply { "" } else { "Re: " };
    text::truncate_chars(&format!("{prefix}{subject}"), limits::SUBJECT_CHARS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reply_follows_its_parent_despite_clock_skew() {
        let [ask, answer, thanks] =
            ["aaaaaaaa", "bbbbbbbb", "cccccccc"].map(|id| id.parse::<Id>().unwrap());
        let by_time = vec![
            (&answer, Some(&ask)),
            (&ask, None),
            (&thanks, Some(&answer)),
        ];
        let ordered: Vec<_> = sort_topologically(by_time, |&(id, parent)| (id, parent))
            .into_iter()
            .map(|(id, _)| id)
            .collect();
        assert_eq!(ordered, [&ask, &answer, &thanks]);
    }
}
