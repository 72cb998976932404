//! Views of held letters and drafts.

use super::letter_view;
use super::views::{AttachmentView, DraftView, HeldView, LetterView};
use crate::engine::letter_builder::LetterBuilder;
use crate::engine::unsent::load_held_letter;
use crate::engine::{Engine, attachments};
use crate::error::CommandError;
use crate::mail::{Attachment, AttachmentName, DeliveryStatus, Header, Id, Name, Origin};
use crate::store::state::UnsentLetter;
use crate::{Error, Result};

pub(crate) fn resolve_held_recipients(builder: &LetterBuilder, held: &UnsentLetter) -> Vec<Name> {
    builder
        .resolve_recipients(&held.from, &held.draft, held.saved)
        .map(|(recipients, _)| recipients.to)
        .unwrap_or_default()
}

pub(crate) fn build_held_view(
    engine: &Engine,
    builder: &LetterBuilder,
    held: UnsentLetter,
) -> HeldView {
    let draft = &held.draft;
    let header = Header {
        id: held.id.clone(),
        from: held.from.clone(),
        to: resolve_held_recipients(builder, &held),
        kind: draft.kind,
        origin: draft
            .origin
            .parse()
            .ok()
            .filter(|origin| builder.roster.fleet.origins.contains(origin))
            .unwrap_or_else(Origin::unknown),
        subject: builder.gate.redact(&draft.subject),
        sent: held.saved,
        machine: None,
        via: Vec::new(),
        reply_to: draft.reply_to.clone(),
        thread: None,
        due: draft.due,
        urgent: draft.urgent,
        refs: Vec::new(),
        persist: draft.persist,
        by: held.by,
        released_by: None,
        sealed: draft.sealed,
        workflow: Default::default(),
        attachments: Vec::new(),
    };
    let letter = LetterView {
        verified: false,
        open: false,
        stale: false,
        overdue: false,
        attachments: Vec::from_iter(
            draft
                .list_files()
                .map(|file| build_held_attachment(engine, builder, file)),
        ),
        ..letter_view::build_unindexed_view(engine, header, DeliveryStatus::Held)
    };
    HeldView {
        letter,
        findings: builder.find_violations(draft),
        draft: held.draft,
    }
}

/// The path contains the name, so it is omitted if the name has to be redacted.
fn build_held_attachment(
    engine: &Engine,
    builder: &LetterBuilder,
    file: &Attachment,
) -> AttachmentView {
    let name = AttachmentName::sanitise(&builder.gate.redact(file.name.as_str()));
    let location = attachments::locate_unsent(engine, file);
    AttachmentView {
        path: (location.is_present && name == file.name).then_some(location.path),
        attachment: Attachment {
            name,
            ..file.clone()
        },
    }
}

/// Newest first.
pub fn list_held(engine: &Engine) -> Result<Vec<HeldView>> {
    let held = engine.state()?.list_held_letters()?;
    if held.is_empty() {
        return Ok(Vec::new());
    }
    let builder = LetterBuilder::open(engine)?;
    Ok(held
        .into_iter()
        .map(|held| build_held_view(engine, &builder, held))
        .collect())
}

pub(crate) fn find_held(engine: &Engine, id: &Id) -> Result<HeldView> {
    let mut found = list_held(engine)?;
    found.retain(|held| held.letter.id.as_str().ends_with(id.as_str()));
    if found.len() > 1 {
        return Err(letter_view::build_ambiguous_id_error(
            found.iter().map(|held| &held.letter.id),
        ));
    }
    found
        .pop()
        .ok_or_else(|| Error::from(CommandError::UnknownHeldLetter { id: id.clone() }))
}

/// Looks up a whole id, and builds the gate only if that letter is held.
pub(crate) fn find_held_exact(engine: &Engine, id: &Id) -> Result<Option<HeldView>> {
    load_held_letter(engine, id)?
        .map(|held| Ok(build_held_view(engine, &LetterBuilder::open(engine)?, held)))
        .transpose()
}

/// Newest first.
pub fn list_drafts(engine: &Engine) -> Result<Vec<DraftView>> {
    let drafts = engine.state()?.list_drafts()?.into_iter();
    Ok(drafts
        .map(
            |UnsentLetter {
                 id, saved, draft, ..
             }| DraftView { id, saved, draft },
        )
        .collect())
}
