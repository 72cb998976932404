//! `ping`: sends a real letter, and polls until it is delivered.

use std::time::{Duration, Instant};

use serde::Serialize;

use crate::commands::send::{SendOptions, SendResult};
use crate::commands::{check, send, spool};
use crate::engine::{Actor, Engine};
use crate::error::SetupError;
use crate::mail::{DeliveryStatus, Draft, Id, Name};
use crate::query::views::{MailboxView, RecipientStatus};
use crate::sync::SyncMode;
use crate::{Error, Result, query};

const POLL_INTERVAL: Duration = Duration::from_secs(2);
const MIN_SYNC_TIMEOUT: Duration = Duration::from_secs(5);

/// The delivery status of the test letter.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub(crate) struct Probe {
    pub id: Id,
    pub state: DeliveryStatus,
    /// It has been delivered to an agent's model, or has arrived on a founder's machine.
    pub reached: bool,
    /// What it is waiting for, as a sentence.
    pub next: Option<String>,
    /// The error of the last sync.
    #[serde(rename = "trouble")]
    pub sync_error: Option<String>,
    pub recipient: MailboxView,
}

impl Probe {
    /// Further polling cannot succeed: the recipient is unbound, or the sync has failed.
    fn is_stalled(&self) -> bool {
        let has_arrived = self.recipient.local || self.state >= DeliveryStatus::Arrived;
        if has_arrived {
            !self.recipient.bound
        } else {
            self.sync_error.is_some()
        }
    }
}

/// Calls `report` after each poll, and returns the final status.
pub(crate) fn run(
    mut engine: Engine,
    actor: &Actor,
    name: &Name,
    timeout: Duration,
    report: impl Fn(&Probe),
) -> Result<Probe> {
    let (id, can_fetch) = (send_probe(&engine, actor, name)?, !engine.is_sandboxed());
    // A sandboxed handle is a snapshot, and holds the lock that other agents' commands need.
    engine = engine.clone();
    let started = Instant::now();
    loop {
        let remaining = timeout.saturating_sub(started.elapsed());
        let mode = SyncMode::Poll(remaining.max(MIN_SYNC_TIMEOUT));
        let sync_error = can_fetch
            .then(|| check::check_for_mail(&engine, mode, &|_| {}).err())
            .flatten();
        let probe = get_probe_status(&spool::open_engine(&engine)?, &id, name, sync_error)?;
        if probe.reached || probe.is_stalled() || started.elapsed() >= timeout {
            return Ok(probe);
        }
        report(&probe);
        std::thread::sleep(POLL_INTERVAL.min(remaining));
    }
}

/// Reuses a recent probe that is undelivered. A delivered one says nothing about the present.
fn send_probe(engine: &Engine, actor: &Actor, name: &Name) -> Result<Id> {
    let roster = engine.load_roster()?;
    roster.get_mailbox(name)?;
    let draft = Draft {
        to: name.to_string(),
        origin: roster
            .fleet
            .origins
            .first()
            .map(ToString::to_string)
            .unwrap_or_default(),
        subject: "Delivery test".to_owned(),
        body: "This letter tests delivery. There is nothing to do, and no reply is needed."
            .to_owned(),
        ..Draft::default()
    };
    let send_draft = |again| match send::send_letter(
        engine,
        actor,
        &draft,
        SendOptions {
            again,
            ..SendOptions::default()
        },
    )? {
        SendResult::Sent(sent) => Ok(sent),
        SendResult::Held(_) => Err(Error::from(SetupError::ProbeHeld)),
    };
    let first = send_draft(false)?;
    let was_delivered =
        first.duplicate && get_probe_status(engine, &first.letter.id, name, None)?.reached;
    Ok(if was_delivered {
        send_draft(true)?
    } else {
        first
    }
    .letter
    .id)
}

fn get_probe_status(
    engine: &Engine,
    id: &Id,
    name: &Name,
    sync_error: Option<Error>,
) -> Result<Probe> {
    let status = query::get_thread(engine, id)?
        .into_iter()
        .find(|letter| letter.id == *id)
        .and_then(|letter| letter.recipients.into_iter().next());
    let recipient = query::list_mailboxes(engine, None)?
        .into_iter()
        .find(|mailbox| mailbox.name == *name);
    let (RecipientStatus { state, next, .. }, recipient) = status
        .zip(recipient)
        .ok_or_else(|| SetupError::ProbeMissing { id: id.clone() })?;
    let goal = if engine.load_roster()?.is_agent(name) {
        DeliveryStatus::Delivered
    } else {
        DeliveryStatus::Arrived
    };
    Ok(Probe {
        id: id.clone(),
        state,
        reached: (goal..DeliveryStatus::Recalled).contains(&state),
        next,
        sync_error: sync_error.map(|error| error.to_report().to_string()),
        recipient,
    })
}
