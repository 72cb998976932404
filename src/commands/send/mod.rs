//! Sending: gate, journal, publish.

pub(crate) mod hold;
pub(crate) mod notes;
pub(crate) mod original;
pub(crate) mod outbox;
pub(crate) mod rate_limit;
mod references;
pub(crate) mod reply;

use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::Serialize;

use self::original::Original;
pub use self::reply::build_reply_draft;
use super::read;
use super::read::DeliveryItem;
use crate::commands::attachments::describe_removed_locations;
use crate::commands::{check, take};
use crate::engine::letter_builder::LetterBuilder;
use crate::engine::{Actor, Engine, FounderProof, attachments, notices};
use crate::error::CommandError;
use crate::mail::address::Recipients;
use crate::mail::{
    CheckedHeader, DeliveryStatus, Draft, Event, Header, Id, Intent, Kind, Letter, Name, due,
};
use crate::query::UnboundAgent;
use crate::query::views::{HeldView, LetterView};
use crate::store::spool::Request;
use crate::store::state::Durability;
use crate::sync::SyncMode;
use crate::wall::{Checked, Release, Violation};
use crate::{Error, Result, indexer, query, sync};

/// How long `live` may spend asking who is there now.
const LIVE_CHECK_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct SendOptions {
    /// Refuse a recipient that no live session holds.
    pub live: bool,
    /// Send it even if the same letter has just been sent.
    pub again: bool,
    /// Leave it in the outbox for the next sync.
    pub no_push: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SendResult {
    Sent(Box<SentLetter>),
    Held(Box<HeldView>),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct SentLetter {
    #[serde(flatten)]
    pub letter: LetterView,
    /// The same letter was sent in the last ten minutes, and this is that one.
    pub duplicate: bool,
    /// What the sender should know, in sentences.
    pub notes: Vec<String>,
}

/// Why a letter is being sent. Only an agent's or founder's own send counts towards a rate limit.
enum SendReason<'a> {
    Ordinary,
    /// A founder lets a held letter through, under the id that it was held with.
    Release(&'a Id, Release),
    /// Under this id, it tells of these events, which are journalled with it or not at all.
    Closing(&'a Id, &'a [Event], Intent),
    /// A sandboxed command has sent it under this id at this time, and has ruled out a repeat.
    Spooled(&'a Id, Timestamp),
}

/// Stores the letter durably, then tries to push it.
/// Once it returns `Sent`, the letter cannot be lost.
pub fn send_letter(
    engine: &Engine,
    actor: &Actor,
    draft: &Draft,
    options: SendOptions,
) -> Result<SendResult> {
    send_ordinary(engine, actor, draft, options, false)
}

/// Like [`send_letter`], for a founder who has seen the findings that are stored in `draft`, and
/// has confirmed the parts of its attachments that the wall cannot read.
pub(crate) fn send_confirmed(
    engine: &Engine,
    _: FounderProof,
    actor: &Actor,
    draft: &Draft,
    options: SendOptions,
) -> Result<SendResult> {
    send_ordinary(engine, actor, draft, options, actor.is_in_person)
}

fn send_ordinary(
    engine: &Engine,
    actor: &Actor,
    draft: &Draft,
    options: SendOptions,
    is_confirmed: bool,
) -> Result<SendResult> {
    if options.live && !options.no_push {
        // If the remote does not answer, the last known presence is used.
        let _ = check::check_for_mail(engine, SyncMode::Poll(LIVE_CHECK_TIMEOUT), &|_| {});
    }
    let operation = SendOperation::open(engine, actor, options, SendReason::Ordinary)?;
    SendOperation {
        is_confirmed,
        ..operation
    }
    .run(draft)
}

pub(crate) fn send_released(
    engine: &Engine,
    actor: &Actor,
    draft: &Draft,
    id: &Id,
    release: Release,
) -> Result<SendResult> {
    SendOperation::open(
        engine,
        actor,
        SendOptions::default(),
        SendReason::Release(id, release),
    )?
    .run(draft)
}

pub(crate) fn send_closing(
    engine: &Engine,
    actor: &Actor,
    draft: &Draft,
    id: &Id,
    events: &[Event],
    intent: Intent,
) -> Result<SendResult> {
    SendOperation::open(
        engine,
        actor,
        SendOptions::default(),
        SendReason::Closing(id, events, intent),
    )?
    .run(draft)
}

pub(crate) fn send_spooled(
    engine: &Engine,
    actor: &Actor,
    draft: &Draft,
    id: &Id,
    sent: Timestamp,
) -> Result<SendResult> {
    SendOperation::open(
        engine,
        actor,
        SendOptions::default(),
        SendReason::Spooled(id, sent),
    )?
    .run(draft)
}

/// Parses a due date. Loading the time zone is slow, so only a relative date such as "friday" does.
pub(crate) fn parse_due_date(engine: &Engine, input: &str) -> Result<Date> {
    Ok(due::parse_date(input).or_else(|_| due::parse(input, engine.clock().today()))?)
}

/// One letter's way from a draft to the outbox.
struct SendOperation<'a> {
    engine: &'a Engine,
    builder: LetterBuilder,
    actor: &'a Actor,
    options: SendOptions,
    reason: SendReason<'a>,
    /// See [`send_confirmed`].
    is_confirmed: bool,
}

impl<'a> SendOperation<'a> {
    fn open(
        engine: &'a Engine,
        actor: &'a Actor,
        options: SendOptions,
        reason: SendReason<'a>,
    ) -> Result<Self> {
        let builder = LetterBuilder::open(engine).map_err(mark_not_stored)?;
        Ok(Self {
            engine,
            builder,
            actor,
            options,
            reason,
            is_confirmed: false,
        })
    }

    fn run(self, draft: &Draft) -> Result<SendResult> {
        let (engine, builder) = (self.engine, &self.builder);
        let now = engine.clock().now_in_whole_seconds();
        let (id, sent, mut release) = match self.reason {
            SendReason::Ordinary => (Id::generate(engine.now()), now, Release::Nothing),
            SendReason::Release(id, release) => (id.clone(), now, release),
            SendReason::Closing(id, ..) => (id.clone(), now, Release::Nothing),
            SendReason::Spooled(id, sent) => (id.clone(), sent, Release::Nothing),
        };
        let (mut letter, mut recipients) = builder.build_letter(self.actor, draft, id, sent)?;
        let parent = self.join_thread(&mut letter.header)?;
        reply::validate_choice(
            draft,
            parent.as_ref().map_or(&[], |parent| &parent.view.options),
        )?;
        if let SendReason::Closing(.., intent) = self.reason {
            letter.header.workflow.intent = Some(intent);
        }
        self.link_original(&mut letter.header, draft)?;
        recipients.to.clone_from(&letter.header.to);
        let unbound = self.list_unbound_recipients(&recipients)?;

        let scanned = self.scan_attachments(draft)?;
        // A confirmation covers only the findings that the founder was shown.
        if self.is_confirmed && scanned.attachments == draft.attachments {
            release = Release::Unreadable;
        }
        let draft = &scanned;
        let in_attachments = builder.gate.list_attachment_violations(&draft.attachments);
        if (release != Release::Nothing && !in_attachments.is_empty())
            || (matches!(self.reason, SendReason::Release(..))
                && !builder.gate.find_violations(&letter).is_empty())
        {
            letter.header.released_by = Some(engine.load_enrolment()?.founder);
        }

        let header = letter.header.clone();
        match self.check_letter(letter, in_attachments, release) {
            Ok(letter) => {
                let shared_parent = self.take_shared_parent(&header, parent.as_ref())?;
                let earlier = self
                    .store_letter(&letter, parent)
                    .map_err(mark_not_stored)?;
                if earlier.is_none() {
                    self.spool_request(&header, draft)?;
                }
                if let Some(id) = shared_parent
                    .as_ref()
                    .or(header.workflow.get_reassigned_id())
                {
                    take::withdraw_transferred_copies(engine, id)
                        .unwrap_or_else(|error| engine.log(error));
                }
                let mut sent = self.push_letter(header, earlier, &recipients, &unbound);
                sent.notes.extend(describe_removed_locations(draft));
                if !self.options.no_push && engine.can_reach_remote() {
                    sync::require_not_returned(engine, &sent.letter.id)?;
                }
                // The push may have fetched stricter rules, and held the letter.
                Ok(match query::find_held_exact(engine, &sent.letter.id) {
                    Ok(Some(held)) => SendResult::Held(held.into()),
                    _ => SendResult::Sent(sent.into()),
                })
            }
            Err(violations) => {
                let held = hold::hold_letter(engine, builder, &header, draft, violations)
                    .map_err(mark_not_stored)?;
                self.spool_request(&header, draft)?;
                Ok(SendResult::Held(held.into()))
            }
        }
    }

    /// Returns `draft` with what the wall finds in its attachments now.
    fn scan_attachments(&self, draft: &Draft) -> Result<Draft> {
        let mut scanned = draft.clone();
        attachments::scan_attachments(self.engine, &self.builder.gate, &mut scanned.attachments);
        attachments::require_scanned(&scanned.attachments)?;
        Ok(scanned)
    }

    fn check_letter(
        &self,
        letter: Letter,
        mut in_attachments: Vec<Violation>,
        release: Release,
    ) -> Result<Checked<Letter>, Vec<Violation>> {
        in_attachments.retain(|violation| !release.permits(violation.finding.class));
        match self.builder.gate.check(letter, release) {
            Ok(letter) if in_attachments.is_empty() => Ok(letter),
            checked => Err([checked.err().unwrap_or_default(), in_attachments].concat()),
        }
    }

    fn spool_request(&self, header: &Header, draft: &Draft) -> Result<()> {
        if !matches!(self.reason, SendReason::Ordinary) {
            return Ok(());
        }
        let request = || Request::Send {
            agent: header.from.clone(),
            id: header.id.clone(),
            sent: header.sent,
            draft: Draft {
                reply_to: header.reply_to.clone(),
                ..draft.clone()
            },
        };
        self.engine.spool_request(request).map_err(mark_not_stored)
    }

    fn link_original(&self, header: &mut Header, draft: &Draft) -> Result<()> {
        let Some(id) = &draft.forwards else {
            return Ok(());
        };
        let (roster, original) = (
            &self.builder.roster,
            Original::load(self.engine, &header.from, id)?,
        );
        // A founder may have redacted a held letter.
        if !matches!(self.reason, SendReason::Release(..)) {
            original.require_unchanged(roster, draft)?;
        }
        header.sealed |= original.letter.header.sealed;
        original.link_header(roster, header, draft.is_reassignment)
    }

    /// Takes `parent` if it is a shared ask that this reply answers or closes, and returns its id.
    fn take_shared_parent(
        &self,
        header: &Header,
        parent: Option<&DeliveryItem>,
    ) -> Result<Option<Id>> {
        let is_claim =
            header.kind != Kind::Question && header.workflow.intent != Some(Intent::Nudge);
        let parent = parent.map(|parent| &parent.envelope.letter.header);
        let Some(ask) = parent.filter(|ask| is_claim && ask.workflow.is_shared()) else {
            return Ok(None);
        };
        take::take_for_reply(self.engine, &header.from, &ask.id, !self.options.no_push)?;
        Ok(Some(ask.id.clone()))
    }

    /// A sentence for each of `recipients` who is away.
    fn describe_absences(&self, recipients: &[Name]) -> Vec<String> {
        let describe = |name: &Name| {
            let away = self
                .builder
                .roster
                .mailboxes
                .get(name)?
                .get_away(self.engine.now())?;
            let suffix = match &away.cover {
                Some(cover) if recipients.contains(cover) => ", who gets this too",
                Some(_) => ", who does not get this",
                None => "",
            };
            Some(format!("{name} is {away}{suffix}."))
        };
        recipients.iter().filter_map(describe).collect()
    }

    /// Sets a reply's full parent id and thread, and returns the parent.
    fn join_thread(&self, header: &mut Header) -> Result<Option<DeliveryItem>> {
        let (engine, Some(id)) = (self.engine, &header.reply_to) else {
            return Ok(None);
        };
        let parent = indexer::with_index(engine, |index| {
            read::build_item(
                engine,
                index,
                &self.actor.name,
                query::find_letter(engine, index, id)?,
            )
        })?;
        header.reply_to = Some(parent.view.id.clone());
        header.thread = Some(parent.view.thread.clone());
        Ok(Some(parent))
    }

    /// The recipients that no live session holds. A letter that must not wait may have none.
    fn list_unbound_recipients(&self, recipients: &Recipients) -> Result<Vec<UnboundAgent>> {
        let unbound =
            query::list_unbound_agents(self.engine, &self.builder.roster, &recipients.to)?;
        if self.options.live && !unbound.is_empty() {
            return Err(CommandError::NoLiveSession {
                names: unbound.iter().map(|agent| agent.name.clone()).collect(),
            }
            .into());
        }
        Ok(unbound)
    }

    /// Journals the letter, unless it repeats an earlier one, whose id is then returned.
    fn store_letter(
        &self,
        letter: &Checked<Letter>,
        parent: Option<DeliveryItem>,
    ) -> Result<Option<Id>> {
        let (engine, state) = (self.engine, self.engine.state()?);
        let is_ordinary = matches!(self.reason, SendReason::Ordinary);
        let earlier = || {
            if is_ordinary && !self.options.again {
                outbox::find_duplicate(engine, letter)
            } else {
                Ok(None)
            }
        };
        let is_rate_limited = is_ordinary || matches!(self.reason, SendReason::Spooled(..));
        if is_rate_limited && earlier()?.is_none() {
            rate_limit::check_rate_limits(engine, &self.builder.roster, &letter.header)?;
        }
        state.write(Durability::Full, || {
            // Asked again under the lock, since a retrying agent may run two at once.
            if let Some(id) = earlier()? {
                return Ok(Some(id));
            }
            let parent_header = parent.as_ref().map(|parent| CheckedHeader {
                header: &parent.envelope.letter.header,
                is_verified: parent.view.verified,
            });
            outbox::journal_letter(engine, &self.builder, letter, parent_header)?;
            read::record_deliveries(engine, self.actor, parent.as_slice())?;
            if let Some(parent) = &parent {
                notices::remove_notice(engine, &self.actor.name, &parent.view.id)?;
            }
            if let SendReason::Closing(_, events, _) = self.reason {
                events
                    .iter()
                    .try_for_each(|event| state.journal_event(event))?;
            }
            Ok(None)
        })
    }

    /// Attempts the push. The letter is stored by now, so nothing here may fail the send.
    fn push_letter(
        &self,
        header: Header,
        earlier: Option<Id>,
        recipients: &Recipients,
        unbound: &[UnboundAgent],
    ) -> SentLetter {
        let (engine, pushes) = (
            self.engine,
            !self.options.no_push && self.engine.can_reach_remote(),
        );
        engine.record_send();
        let failure = pushes
            .then(|| sync::run_sync(engine, SyncMode::Push, &|_| {}).err())
            .flatten();
        // A sandboxed command has had these already, from its own working directory.
        let ref_warnings = match self.reason {
            SendReason::Ordinary => references::describe_unreachable_refs(engine, &header.refs),
            _ => Vec::new(),
        };
        let letter = earlier
            .as_ref()
            .or(pushes.then_some(&header.id))
            .and_then(|id| query::get_letter(engine, id).ok())
            .unwrap_or_else(|| query::build_unindexed_view(engine, header, DeliveryStatus::Queued));
        let mut notes = Vec::from_iter(
            (letter.state == DeliveryStatus::Queued).then(|| notes::describe_queued(failure)),
        );
        notes.extend(notes::describe_recipients(
            engine,
            &self.builder,
            recipients,
        ));
        notes.extend(notes::describe_unbound_agents(unbound, letter.kind));
        notes.extend(ref_warnings);
        notes.extend(self.describe_absences(&recipients.to));
        SentLetter {
            letter,
            duplicate: earlier.is_some(),
            notes,
        }
    }
}

/// Marks a failure before the journal write, after which the letter has to be sent again.
pub(crate) fn mark_not_stored(error: Error) -> Error {
    if error.is_transient() {
        error.context("the letter was not stored")
    } else {
        error
    }
}
