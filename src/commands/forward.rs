//! Forwards a letter, or moves an open ask to a new owner.

use super::attachments::{DownloadOptions, download_files};
use super::letter_events::find_letter_for_update;
use super::send::original::Original;
use super::send::{self, SendOptions, SendResult};
use crate::engine::{Actor, Engine};
use crate::mail::{Id, Letter};
use crate::{Result, indexer};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ForwardRequest {
    pub letter: Id,
    /// Names, roles or groups, separated by commas.
    pub to: String,
    /// The text that precedes the original. It may be empty.
    pub note: String,
    pub is_reassignment: bool,
}

pub fn forward_letter(
    engine: &Engine,
    actor: &Actor,
    request: &ForwardRequest,
) -> Result<SendResult> {
    let mut letter = find_letter_for_update(engine, &request.letter)?;
    if request.is_reassignment {
        letter = indexer::with_index(engine, |index| index.find_current_ask(letter.clone()))?;
    }
    let original = Original::load(engine, &actor.name, &letter.header.id)?;
    let files = &original.letter.header.attachments;
    download_files(engine, &original.letter, files, DownloadOptions::SILENT)?;
    let mut draft = original.build_draft(&engine.load_roster()?, request.is_reassignment);
    draft.to.clone_from(&request.to);
    draft.body = Letter::normalise_body(&format!("{}\n\n{}", request.note.trim_end(), draft.body));
    send::send_letter(engine, actor, &draft, SendOptions::default())
}
