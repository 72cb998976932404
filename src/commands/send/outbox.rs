//! Stores a checked letter exactly once.

use jiff::Timestamp;

use super::hold::get_prior_deliveries;
use super::{hold, rate_limit};
use crate::Result;
use crate::commands::read;
use crate::engine::letter_builder::LetterBuilder;
use crate::engine::{Engine, attachments};
use crate::mail::layout::{self, PathKind};
use crate::mail::{Annotations, CheckedHeader, ContentHash, Envelope, Header, Id, Letter, Name};
use crate::store::OutgoingFile;
use crate::store::state::PriorDelivery;
use crate::sync::attachments::enqueue_uploads;
use crate::wall::Checked;

/// A hash of the body and of every option that the sender chose.
fn compute_fingerprint(letter: &Letter) -> Result<ContentHash> {
    let mut header = Header {
        id: Id::derive_from(&[]),
        sent: Timestamp::UNIX_EPOCH,
        via: Vec::new(),
        by: None,
        released_by: None,
        ..letter.header.clone()
    };
    header.to.sort();
    let bytes = serde_json::to_vec(&(header, &letter.body))?;
    Ok(ContentHash::from_bytes(&bytes))
}

/// The id of the letter that this one is a retry of: the sender's latest to any of these
/// recipients, if it is the same and went in the last ten minutes.
pub(crate) fn find_duplicate(engine: &Engine, letter: &Letter) -> Result<Option<Id>> {
    let header = &letter.header;
    let is_in_recipient_inbox = |path: &String| {
        let kind = layout::classify_path(path);
        matches!(kind, PathKind::Letter(inbox) if header.to.contains(&inbox.mailbox))
    };
    let since = header.sent - rate_limit::RATE_LIMIT_WINDOW;
    let recent = engine.state()?.list_sent_since(&header.from, since)?;
    let fingerprint = Some(compute_fingerprint(letter)?);
    Ok(recent
        .into_iter()
        .find(|sent| sent.paths.iter().any(is_in_recipient_inbox))
        .filter(|latest| latest.fingerprint == fingerprint)
        .map(|latest| latest.id))
}

/// Call it in a transaction of full durability.
pub(crate) fn journal_letter(
    engine: &Engine,
    builder: &LetterBuilder,
    letter: &Checked<Letter>,
    parent: Option<CheckedHeader>,
) -> Result<()> {
    let (state, header) = (engine.state()?, &letter.header);
    let file = OutgoingFile::from_letter(letter, &builder.roster, &engine.load_signer()?)?;
    state.journal_letter(&file, header, &compute_fingerprint(letter)?)?;
    engine.last_checked_letter.replace(Some((
        ContentHash::from_bytes(file.bytes()),
        builder.gate.policy().clone(),
    )));
    let is_answer = parent.is_some_and(|parent| parent.header.kind.is_ask());
    let checked = CheckedHeader {
        header,
        is_verified: true,
    };
    // A letter to this machine is deliverable at once, network or not.
    let mut envelope = Envelope::from_local_letter(Letter::clone(letter), file.bytes(), is_answer);
    attachments::commit_attachments(engine, &header.attachments)?;
    enqueue_uploads(engine, &envelope.key, header, Some(builder.gate.policy()))?;
    for mailbox in header
        .to
        .iter()
        .filter(|name| builder.roster.is_hosted_on(name, &builder.machine))
    {
        envelope.may_repeat = state.is_shared(mailbox)?;
        envelope.annotations = Annotations::new(&builder.roster, mailbox, checked, parent);
        offer_unless_delivered(engine, mailbox, &envelope)?;
    }
    hold::remove_corrected_letters(engine, builder, header, &letter.body)
}

/// Queues a letter for a local mailbox, or records a receipt if that mailbox received it before it
/// was held. Call it before the held letter is removed.
pub(crate) fn offer_unless_delivered(
    engine: &Engine,
    mailbox: &Name,
    envelope: &Envelope,
) -> Result<()> {
    let state = engine.state()?;
    match get_prior_deliveries(engine, &envelope.key.letter)?.get(mailbox) {
        Some(PriorDelivery::Confirmed) => read::record_delivery(engine, mailbox, envelope),
        Some(PriorDelivery::Unconfirmed) => {
            state.enqueue_delivery(mailbox, envelope)?;
            state.mark_possible_repeat(mailbox, &envelope.key)
        }
        None => state.enqueue_delivery(mailbox, envelope).map(drop),
    }
}
