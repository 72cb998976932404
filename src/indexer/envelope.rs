//! Converts an indexed letter into the envelope that is delivered.

use crate::Result;
use crate::mail::{Annotations, Envelope, Letter, Name, Roster};
use crate::store::Index;
use crate::store::index::IndexedLetter;

/// `None` for a sealed letter that this machine cannot open.
pub(crate) fn load_envelope(
    index: &Index,
    roster: &Roster,
    reader: &Name,
    letter: &IndexedLetter,
) -> Result<Option<Envelope>> {
    let parent = index.find_parent(&letter.header)?;
    let parent = parent.as_ref().map(IndexedLetter::get_checked_header);
    let is_answer = parent.is_some_and(|parent| parent.header.kind.is_ask());
    Ok(index.get_body(letter.row_id)?.map(|body| Envelope {
        annotations: Annotations::new(roster, reader, letter.get_checked_header(), parent),
        ..build_envelope(letter, body, is_answer)
    }))
}

pub(crate) fn build_envelope(indexed: &IndexedLetter, body: String, is_answer: bool) -> Envelope {
    let letter = Letter {
        header: indexed.header.clone(),
        body,
    };
    Envelope {
        key: indexed.key.clone(),
        letter,
        provenance: indexed.provenance,
        is_answer,
        may_repeat: false,
        annotations: Annotations::default(),
    }
}
