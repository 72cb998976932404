//! Finds a letter by its id, and builds its view.

use super::snooze;
use super::views::{AttachmentView, LetterView, RecipientStatus};
use crate::engine::Engine;
use crate::error::CommandError;
use crate::mail::{
    Attachment, DeliveryProgress, DeliveryStatus, Header, Id, Name, Provenance, staleness,
};
use crate::store::Index;
use crate::store::index::{IndexedLetter, LetterList, LetterRowId};
use crate::{Error, Result, indexer};

/// The letters of a letter's thread, newest first.
pub(crate) fn load_thread_of(engine: &Engine, id: &Id) -> Result<Vec<IndexedLetter>> {
    indexer::with_index(engine, |index| {
        let thread = find_letter(engine, index, id)?.thread;
        index.get_letters(index.list(LetterList::Thread(&thread), usize::MAX)?)
    })
}

/// The placeholder for a body that was sealed to other machines.
pub(crate) const SEALED_BODY: &str =
    "(Sealed: only its sender's and recipients' machines can read this letter.)";

/// The letter that a whole or short id stands for.
pub(crate) fn find_letter(engine: &Engine, index: &Index, id: &Id) -> Result<IndexedLetter> {
    match &index.list_matching_ids(id)?[..] {
        [(row_id, _)] => index.get_letter(*row_id),
        [] if is_held(engine, id)? => Err(CommandError::NeverSent { id: id.clone() }.into()),
        [] => Err(CommandError::UnknownLetter { id: id.clone() }.into()),
        several => Err(build_ambiguous_id_error(several.iter().map(|(_, id)| id))),
    }
}

pub(super) fn build_ambiguous_id_error<'a>(ids: impl Iterator<Item = &'a Id>) -> Error {
    Error::from(CommandError::AmbiguousId {
        candidates: ids.cloned().collect(),
    })
}

pub(crate) fn build_letter_view(engine: &Engine, letter: IndexedLetter) -> LetterView {
    let taken_by = letter.find_taker().cloned();
    let is_candidate = |name: &Name| {
        !letter.header.list_candidates(name).is_empty() && letter.find_owner(name).is_none()
    };
    let candidates = letter
        .list_open_copies()
        .map(|copy| copy.mailbox.clone())
        .filter(is_candidate)
        .collect();
    let mut copies = letter.copies;
    copies.sort_by_key(|copy| {
        letter
            .header
            .to
            .iter()
            .position(|name| *name == copy.mailbox)
    });
    let recipient = copies.into_iter().map(|copy| RecipientStatus {
        state: copy.progress.status(copy.file_count > 0),
        mailbox: copy.mailbox,
        progress: copy.progress,
        next: None,
    });
    LetterView {
        taken_by,
        candidates,
        ..assemble_view(
            engine,
            letter.header,
            letter.thread,
            letter.provenance,
            recipient.collect(),
        )
    }
}

/// A letter of this machine's own that nothing has happened to yet.
pub(crate) fn build_unindexed_view(
    engine: &Engine,
    header: Header,
    state: DeliveryStatus,
) -> LetterView {
    let recipient = header
        .to
        .iter()
        .map(|mailbox| RecipientStatus {
            mailbox: mailbox.clone(),
            state,
            progress: DeliveryProgress::default(),
            next: None,
        })
        .collect();
    let thread = header.thread.clone().unwrap_or_else(|| header.id.clone());
    LetterView {
        state,
        ..assemble_view(engine, header, thread, Provenance::Verified, recipient)
    }
}

fn assemble_view(
    engine: &Engine,
    header: Header,
    thread: Id,
    provenance: Provenance,
    recipient: Vec<RecipientStatus>,
) -> LetterView {
    let verified = provenance == Provenance::Verified;
    let open = recipient
        .iter()
        .any(|recipient| recipient.progress.is_unresolved(header.kind));
    LetterView {
        to: recipient
            .iter()
            .map(|recipient| recipient.mailbox.clone())
            .collect(),
        state: recipient
            .iter()
            .map(|recipient| recipient.state)
            .min()
            .unwrap_or(DeliveryStatus::Queued),
        verified,
        changed: provenance == Provenance::Changed,
        open,
        stale: recipient
            .iter()
            .any(|recipient| recipient.progress.is_pending())
            && staleness::is_letter_stale(header.sent, engine.now()),
        overdue: open && header.due.is_some_and(|day| engine.clock().has_ended(day)),
        urgent: header.urgent && verified,
        id: header.id,
        from: header.from,
        via: header.via,
        kind: header.kind,
        origin: header.origin,
        subject: header.subject,
        sent: header.sent,
        thread,
        reply_to: header.reply_to,
        due: header.due,
        refs: header.refs,
        persist: header.persist,
        by: header.by,
        released_by: header.released_by,
        sealed: header.sealed,
        options: header.workflow.options,
        attachments: Vec::from_iter(
            header
                .attachments
                .into_iter()
                .map(|attachment| build_attachment_view(engine, attachment)),
        ),
        choice: header.workflow.choice,
        in_person: header.workflow.in_person,
        any: header.workflow.any,
        taken_by: None,
        forwards: header.workflow.forwards,
        asker: header.workflow.asker,
        snoozed_until: None,
        has_returned: false,
        is_private_task: false,
        candidates: Vec::new(),
        recipients: recipient,
        body: None,
        excerpt: None,
        actions: Vec::new(),
    }
}

fn build_attachment_view(engine: &Engine, attachment: Attachment) -> AttachmentView {
    let location = engine.open_attachment_store().locate(&attachment);
    AttachmentView {
        attachment,
        path: location.is_present.then_some(location.path),
    }
}

pub(super) fn build_letter_views(
    engine: &Engine,
    index: &Index,
    row_ids: Vec<LetterRowId>,
) -> Result<Vec<LetterView>> {
    let mut views = row_ids
        .into_iter()
        .map(|row_id| Ok(build_letter_view(engine, index.get_letter(row_id)?)))
        .collect::<Result<Vec<_>>>()?;
    snooze::annotate_snoozes(engine, index, &mut views).map(|()| views)
}

fn is_held(engine: &Engine, id: &Id) -> Result<bool> {
    let held = engine.state()?.list_held_letters()?;
    Ok(held
        .iter()
        .any(|held| held.id.as_str().ends_with(id.as_str())))
}
