//! Applies one request through the same functions, and so the same checks, as a direct command.

use jiff::{SignedDuration, Timestamp};

use crate::clients::Session;
use crate::commands::{
    attachments, away, binding, close, handoff, held, read, recall, roster, send, take, triage,
    working,
};
use crate::engine::{self, Actor, Engine, identity, letter_builder, notices};
use crate::error::CommandError;
use crate::mail::{Draft, Id, Name, limits};
use crate::store::spool::{Request, Spool, SpooledRequest};
use crate::store::state::{Durability, PushEvent, UnsentLetter};
use crate::{Result, indexer, text};

/// How much older than its file a letter may claim to be. Backdating would evade the rate limit.
const MAX_BACKDATING: SignedDuration = SignedDuration::from_mins(1);
const MAX_SESSION_ID_BYTES: usize = 200;

pub(crate) fn execute_request(
    engine: &Engine,
    SpooledRequest { request, written }: SpooledRequest,
) -> Result<()> {
    request
        .agent()
        .map_or(Ok(()), |agent| identity::require_local_agent(engine, agent))?;
    let missing = match request.required_letter() {
        Some(id) if !is_indexed(engine, id)? => Some(id.clone()),
        _ => None,
    };
    match request {
        Request::Send {
            agent,
            id,
            sent,
            mut draft,
        } => {
            draft.reply_to.take_if(|_| missing.is_some());
            let sent = sent
                .max(written - MAX_BACKDATING)
                .min(engine.clock().now_in_whole_seconds());
            send_or_hold(engine, agent, id, sent, draft)
        }
        _ if let Some(id) = missing => Err(CommandError::UnknownLetter { id }.into()),
        Request::Claim { session, .. } if session.len() > MAX_SESSION_ID_BYTES => {
            Err(CommandError::SessionIdTooLong {
                limit: MAX_SESSION_ID_BYTES,
            }
            .into())
        }
        // The session's socket, profile and transcript come from its next hook event.
        Request::Claim {
            agent,
            session,
            client,
            pid,
            takeover,
        } => {
            let session = Session {
                pid,
                ..Session::from_id(session, client)
            };
            binding::claim_agent(engine, &agent, &session, takeover)
        }
        Request::RateLimited { agent } => engine
            .state()?
            .enqueue_notification(format!("A loop guard stopped a letter from {agent}.")),
        Request::Offer { agent, letters } => {
            let actor = Actor::new(agent);
            read::offer_letters(engine, &actor, &mut find_items(engine, &actor, &letters)?)
        }
        Request::Confirm { agent, letters } => {
            let actor = Actor::new(agent);
            read::confirm_letters(engine, &actor, &find_items(engine, &actor, &letters)?)
        }
        Request::Close { reply_id, .. } if is_known(engine, &reply_id)? => Ok(()),
        Request::Close {
            agent,
            letter,
            note,
            reply_id,
        } => {
            match close::close_with_reply_id(
                engine,
                &Actor::new(agent),
                &letter,
                note.as_deref(),
                &reply_id,
            ) {
                // The command has reported this already, and the reply is on the held list.
                Err(error) if error.is_held_letter() => Ok(()),
                closed => closed.map(drop),
            }
        }
        Request::Recall { agent, letter } => {
            recall::recall_letter(engine, &Actor::new(agent), &letter).map(drop)
        }
        Request::Resend { agent, letter } => requeue_letter(engine, &agent, &letter),
        Request::Triage {
            agent,
            letter,
            triage,
        } => triage::triage_letter(engine, &Actor::new(agent), &letter, triage).map(drop),
        Request::DiscardHeld { agent, letter } => {
            let is_own = |held: &UnsentLetter| held.id == letter && held.from == agent;
            if engine.state()?.list_held_letters()?.iter().any(is_own) {
                held::discard_held(engine, &letter)?;
            }
            Ok(())
        }
        Request::Take { agent, letter } => {
            match take::take_ask(engine, &Actor::new(agent.clone()), &letter) {
                // Losing a race is an outcome for the agent, not a problem for the founder.
                Err(error) if !error.is_transient() => {
                    notices::enqueue_immediate_notice(engine, &agent, &letter, &format!("{error}."))
                }
                result => result.map(drop),
            }
        }
        Request::SetAway { agent, away } => {
            away::set_away(engine, &Actor::new(agent), away).map(drop)
        }
        Request::SetWorking { agent, note } => working::store_note(engine, &agent, note),
        Request::WriteHandoff {
            agent,
            body,
            directory,
        } => handoff::store_handoff(engine, &Actor::new(agent), &body, &directory, false).map(drop),
        Request::Download { letter } => attachments::request_download(engine, &letter),
        Request::AddAgents { mut names } => {
            let local_agents = engine.state()?.list_local_agents()?;
            names.retain(|name| {
                local_agents
                    .iter()
                    .all(|local_agent| local_agent.name != *name)
            });
            roster::add_agents(engine, &names).map(drop)
        }
        Request::SwitchOff { name } => roster::switch_off(engine, &name).map(drop),
    }
}

fn is_indexed(engine: &Engine, id: &Id) -> Result<bool> {
    indexer::with_index(engine, |index| Ok(index.find_by_id(id)?.is_some()))
}

/// Whether a letter has, or had, this id.
fn is_known(engine: &Engine, id: &Id) -> Result<bool> {
    Ok(is_indexed(engine, id)?
        || engine
            .state()?
            .list_held_letters()?
            .iter()
            .any(|held| held.id == *id)
        || indexer::load_erased_letters(engine)?
            .iter()
            .any(|key| key.letter == *id))
}

/// Leaves out any letter that has been purged since.
fn find_items(engine: &Engine, actor: &Actor, ids: &[Id]) -> Result<Vec<read::DeliveryItem>> {
    indexer::with_index(engine, |index| {
        let letters = ids.iter().filter_map(|id| index.find_by_id(id).transpose());
        letters
            .map(|letter| read::build_item(engine, index, &actor.name, letter?))
            .collect()
    })
}

/// A letter that a rule now refuses is held, since the command reported it as stored.
fn send_or_hold(
    engine: &Engine,
    agent: Name,
    id: Id,
    sent: Timestamp,
    mut draft: Draft,
) -> Result<()> {
    let state = engine.state()?;
    // In a sandbox, asking the index would cost a copy of it for every pending letter.
    let is_duplicate = if engine.is_sandboxed() {
        state.find_sent_letter(&agent, sent, &id)?.is_some()
    } else {
        is_known(engine, &id)?
    };
    if is_duplicate {
        return Ok(());
    }
    letter_builder::validate_body(&draft.body)?;
    if !engine.is_sandboxed() {
        import_attachments(engine, &mut draft)?;
    }
    let refusal = match send::send_spooled(engine, &Actor::new(agent.clone()), &draft, &id, sent) {
        Err(error) if !error.is_transient() => error,
        result => return result.map(drop),
    };
    attachments::scan_draft(engine, &mut draft)?;
    let subject =
        text::truncate_chars(&text::to_single_line(&draft.subject), limits::SUBJECT_CHARS);
    state.write(Durability::Full, || {
        state.enqueue_notification(format!("A letter from {agent} is held: {}.", refusal))?;
        state.save_unsent(&UnsentLetter {
            id,
            from: agent,
            by: None,
            saved: sent,
            is_held: true,
            draft: Draft { subject, ..draft },
            prior_deliveries: Default::default(),
        })
    })
}

/// Stages the spooled bytes of `draft` as a direct command would. Nothing that the request says
/// about them is trusted, and a file that is missing makes the send fail.
fn import_attachments(engine: &Engine, draft: &mut Draft) -> Result<()> {
    if draft.attachments.is_empty() {
        return Ok(());
    }
    letter_builder::validate_attachment_sizes(&Vec::from_iter(
        draft.list_files().map(|file| file.size),
    ))?;
    let spool = Spool::open(&engine.path(Engine::SPOOL))?;
    let is_forward = draft.forwards.is_some();
    for attachment in std::mem::take(&mut draft.attachments) {
        let file = &attachment.file;
        // A forward must keep the original's bytes, which are stored already.
        let bytes = (!is_forward).then(|| {
            spool
                .read_attachment(file)
                .or_else(|| engine::attachments::load_bytes(engine, file).ok())
        });
        match bytes.flatten() {
            Some(bytes) => {
                engine::attachments::stage_attachment(engine, draft, file.name.clone(), &bytes)?
            }
            None => draft.attachments.push(file.into()),
        }
    }
    Ok(())
}

/// Queues the agent's own letter again, if it has gone from the remote.
fn requeue_letter(engine: &Engine, agent: &Name, id: &Id) -> Result<()> {
    let state = engine.state()?;
    let mut missing = state.list_missing_from_remote()?;
    missing.retain(|entry| entry.id.as_ref() == Some(id) && entry.sender.as_ref() == Some(agent));
    state.write(Durability::Full, || {
        missing.iter().try_for_each(|entry| {
            state
                .apply_push_event(entry, PushEvent::ResendRequested)
                .map(drop)
        })
    })
}
