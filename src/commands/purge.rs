//! Erasing letters for good.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::engine::{Engine, FounderProof, attachments};
use crate::error::CommandError;
use crate::mail::{Id, LetterKey, Origin};
use crate::query::views::LetterView;
use crate::store::index::{IndexedLetter, LetterList};
use crate::store::state::Durability;
use crate::sync::PurgeSet;
use crate::{Result, indexer, query, sync};

/// What no purge can reach.
pub(crate) const LIMITATIONS: [&str; 5] = [
    "the transcripts of sessions that were handed the letter, \
     and anything those agents wrote from it",
    "letters and handoffs that quote it or have the same files, unless they are purged too",
    "other clones of the repo, and backups",
    "the host's caches: ask it to drop unreachable commits \
     (in a repo of your own, `git gc --prune=now`)",
    "other machines, until each has synced",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PurgeTarget {
    Letter(Id),
    /// A letter with its replies, theirs, and so on: they repeat its subject.
    WithReplies(Id),
    Origin(Origin),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub(crate) struct PurgePreview {
    pub letters: Vec<LetterView>,
    /// Replies that would stay, and that repeat a subject.
    pub surviving_replies: Vec<Id>,
    pub out_of_reach: [&'static str; 5],
}

/// A purged letter that somebody has pushed again is in no list, and goes by its whole id.
fn list_already_purged(engine: &Engine, target: &PurgeTarget) -> Result<Vec<LetterKey>> {
    let (PurgeTarget::Letter(id) | PurgeTarget::WithReplies(id)) = target else {
        return Ok(Vec::new());
    };
    if indexer::with_index(engine, |index| index.find_by_id(id))?.is_some() {
        return Ok(Vec::new());
    }
    let erased = indexer::load_erased_letters(engine)?.into_iter();
    Ok(erased.filter(|key| key.letter == *id).collect())
}

/// The letters to erase, and the replies to them that stay.
fn select_letters(engine: &Engine, target: &PurgeTarget) -> Result<(Vec<IndexedLetter>, Vec<Id>)> {
    indexer::with_index(engine, |index| {
        let mut purge_set = BTreeSet::from_iter(match target {
            PurgeTarget::Letter(id) | PurgeTarget::WithReplies(id) => {
                index.list_claiming_id(&query::find_letter(engine, index, id)?.key.letter)?
            }
            PurgeTarget::Origin(origin) => index.list_by_origin(origin.as_str())?,
        });
        let (mut unvisited, mut replies) = (Vec::from_iter(purge_set.clone()), BTreeSet::new());
        while let Some(row_id) = unvisited.pop() {
            let id = index.get_letter(row_id)?.header.id;
            let direct = index
                .list(LetterList::Replies(&id), usize::MAX)?
                .into_iter();
            unvisited.extend(
                direct.filter(|reply| !purge_set.contains(reply) && replies.insert(*reply)),
            );
        }
        if matches!(target, PurgeTarget::WithReplies(_)) {
            purge_set.append(&mut replies);
        }
        let replies = index.get_letters(replies)?.into_iter();
        Ok((
            index.get_letters(purge_set)?,
            replies.map(|reply| reply.header.id).collect(),
        ))
    })
}

pub(crate) fn preview_purge(
    engine: &Engine,
    _: FounderProof,
    target: &PurgeTarget,
) -> Result<PurgePreview> {
    sync::prepare_purge(engine)?;
    let (letters, surviving_replies) = if list_already_purged(engine, target)?.is_empty() {
        select_letters(engine, target)?
    } else {
        Default::default()
    };
    Ok(PurgePreview {
        letters: letters
            .into_iter()
            .map(|letter| query::build_letter_view(engine, letter))
            .collect(),
        surviving_replies,
        out_of_reach: LIMITATIONS,
    })
}

/// Returns how many letters were erased, which for an origin includes any that the
/// preview had not seen yet.
pub(crate) fn purge_letters(
    engine: &Engine,
    _: FounderProof,
    target: &PurgeTarget,
) -> Result<usize> {
    let origin = match target {
        PurgeTarget::Origin(origin) => Some(origin.clone()),
        PurgeTarget::Letter(_) | PurgeTarget::WithReplies(_) => None,
    };
    let again = list_already_purged(engine, target)?;
    let letters = if again.is_empty() {
        let listed = select_letters(engine, target)?.0.into_iter();
        listed
            .map(|letter| (letter.key, letter.header.from))
            .collect()
    } else {
        let founder = engine.load_enrolment()?.founder;
        again
            .into_iter()
            .map(|key| (key, founder.clone()))
            .collect()
    };
    let purge_set = PurgeSet { letters, origin };
    let erased = sync::rewrite_history(engine, &purge_set)?;

    let state = engine.state()?;
    let mut unsent: Vec<_> = state
        .list_held_letters()?
        .into_iter()
        .chain(state.list_drafts()?)
        .collect();
    unsent.retain(|unsent| {
        purge_set.origin.is_some() && unsent.draft.origin.parse().ok() == purge_set.origin
    });
    if erased == 0 && unsent.is_empty() {
        return Err(CommandError::NothingToPurge.into());
    }
    state.write(Durability::Full, || {
        unsent
            .iter()
            .try_for_each(|unsent| state.remove_unsent(&unsent.id).map(drop))
    })?;
    state.scrub()?;
    // A send may have given up on the sync lock while the local copies were being erased.
    sync::try_push(engine);
    for unsent in &unsent {
        attachments::unstage_attachments(engine, &unsent.draft)?;
    }
    sync::transfers::erase_attachments(engine).map_err(|error| {
        error.context("the letters are erased, but their files are still on the remote")
    })?;
    Ok(erased + unsent.len())
}
