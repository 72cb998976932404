//! Ends an ask or a task.

use super::letter_events::{build_event, find_letter_for_update, journal_events};
use super::send::{SendResult, reply};
use super::{held, read, send, take, triage};
use crate::engine::{Actor, Engine};
use crate::error::CommandError;
use crate::mail::{Draft, Event, EventKind, Id, Intent, Kind, Name, address, limits};
use crate::query::views::LetterView;
use crate::store::index::IndexedLetter;
use crate::store::spool::Request;
use crate::{Result, indexer, query, sync, text};

/// Ends an ask or a task, from either side, and tells the other side in a short reply.
/// Closing twice does nothing.
pub(crate) fn close_letter(
    engine: &Engine,
    actor: &Actor,
    id: &Id,
    note: Option<&str>,
) -> Result<LetterView> {
    close_with_reply_id(engine, actor, id, note, &Id::generate(engine.now()))
}

/// Closes a letter of the local agent `agent` for the founder `founder`, without answering it.
pub(crate) fn close_on_behalf(
    engine: &Engine,
    founder: &Name,
    agent: &Actor,
    id: &Id,
) -> Result<LetterView> {
    close_copies(
        engine,
        agent,
        id,
        None,
        &Id::generate(engine.now()),
        Some(founder),
    )
}

pub(crate) fn close_with_reply_id(
    engine: &Engine,
    actor: &Actor,
    id: &Id,
    note: Option<&str>,
    reply_id: &Id,
) -> Result<LetterView> {
    close_copies(engine, actor, id, note, reply_id, None)
}

fn close_copies(
    engine: &Engine,
    actor: &Actor,
    id: &Id,
    note: Option<&str>,
    reply_id: &Id,
    founder: Option<&Name>,
) -> Result<LetterView> {
    let mut letter = find_letter_for_update(engine, id)?;
    let is_own_ask =
        letter.header.is_sender_or_asker(&actor.name) && letter.list_open_copies().next().is_some();
    if triage::remove_private_task(engine, actor, &letter.header.id)? && !is_own_ask {
        return query::get_letter(engine, &letter.header.id);
    }
    if *letter.header.get_asker() == actor.name {
        letter = indexer::with_index(engine, |index| index.find_current_ask(letter.clone()))?;
    }
    read::require_mailbox_on(engine, &actor.name)?;
    let open = list_open_copies(&letter, actor)?;
    if open.is_empty() && note.is_some() {
        return Err(CommandError::AlreadyClosed { id: id.clone() }.into());
    }
    if !open.is_empty() {
        let events: Vec<Event> = open
            .iter()
            .map(|mailbox| build_event(engine, EventKind::Closed, &letter, mailbox))
            .collect();
        let (intent, body) = match note {
            Some(note) => (Intent::Close, note.to_owned()),
            None => (
                Intent::Dismiss,
                format_default_note(&letter, actor, founder),
            ),
        };
        let result = match build_closing_reply(engine, actor, &letter, open, body)? {
            Some(reply) => Some(send::send_closing(
                engine, actor, &reply, reply_id, &events, intent,
            )?),
            None => {
                journal_events(engine, actor, &letter, &events)?;
                sync::try_push(engine);
                None
            }
        };
        engine.spool_request(|| Request::Close {
            agent: actor.name.clone(),
            letter: letter.header.id.clone(),
            note: note.map(str::to_owned),
            reply_id: reply_id.clone(),
        })?;
        if let Some(SendResult::Held(held)) = result {
            return Err(held::build_held_error(&held).context("the ask stays open"));
        }
    }
    query::get_letter(engine, &letter.header.id)
}

/// The copies that `actor` would close: all for the sender, and only its own for a recipient.
fn list_open_copies<'a>(letter: &'a IndexedLetter, actor: &Actor) -> Result<Vec<&'a Name>> {
    let header = &letter.header;
    let mut copies = Vec::from_iter(&letter.copies);
    let is_sender = header.is_sender_or_asker(&actor.name);
    if !is_sender {
        read::require_recipient(letter, actor)?;
        take::require_not_transferred(letter, &actor.name)?;
        copies.retain(|copy| copy.mailbox == actor.name);
    }
    let id = header.id.clone();
    copies.retain(|copy| !copy.progress.is_recalled());
    if copies.is_empty() {
        return Err(CommandError::CloseRecalled { id }.into());
    }
    copies.retain(|copy| header.kind.is_ask() || copy.progress.triage.is_some());
    if copies.is_empty() {
        return Err(CommandError::NotClosable { id }.into());
    }
    copies.retain(|copy| copy.progress.closed.is_none() && !copy.progress.is_transferred());
    Ok(copies.into_iter().map(|copy| &copy.mailbox).collect())
}

fn format_default_note(letter: &IndexedLetter, actor: &Actor, founder: Option<&Name>) -> String {
    let note = match founder {
        Some(founder) => format!("Closed by {founder}, on behalf of {}.", actor.name),
        None => format!("Closed by {}.", actor.name),
    };
    let is_unanswered = letter.header.kind == Kind::Question
        && letter
            .find_copy(&actor.name)
            .is_some_and(|copy| copy.progress.answered.is_none());
    if is_unanswered {
        note + " No answer was given."
    } else {
        note
    }
}

/// `None` if nobody on the other side can receive it.
fn build_closing_reply<'a>(
    engine: &Engine,
    actor: &Actor,
    letter: &'a IndexedLetter,
    open: Vec<&'a Name>,
    body: String,
) -> Result<Option<Draft>> {
    let (roster, mut others) = (engine.load_roster()?, open);
    others.push(letter.header.get_asker());
    others.retain(|name| **name != actor.name);
    others.retain(|name| address::can_receive(&roster, &actor.name, name));
    if others.is_empty() {
        return Ok(None);
    }
    let reply = reply::build_reply_template(&roster, letter);
    // The subject was written on another machine, and this machine's wall may be stricter.
    let subject = engine.build_gate(&roster)?.redact(&reply.subject);
    Ok(Some(Draft {
        to: text::join_with_commas(others),
        subject: text::truncate_chars(&subject, limits::SUBJECT_CHARS),
        body,
        ..reply
    }))
}
