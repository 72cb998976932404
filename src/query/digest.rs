//! The whole fleet on one page.

use std::collections::HashSet;

use jiff::{SignedDuration, Timestamp};

use super::views::{
    Activity, Digest, FilterCounts, MachineView, MailboxView, Overview, Status, Warning,
};
use super::{
    attention, fleet, letter_view, letters, problems, snooze, thread_lists, unsent, usage,
};
use crate::engine::Engine;
use crate::indexer::with_index;
use crate::mail::{MailboxState, Name, staleness};
use crate::store::Index;
use crate::store::index::LetterList;
use crate::store::state::TickState;
use crate::store::state::records::LastViewed;
use crate::text::age;
use crate::{Result, sync, text};

const MAX_DIGEST_ASKS: usize = 15;

/// When the founder last had the dashboard open; a day ago if never.
pub fn get_last_viewed(engine: &Engine) -> Result<Timestamp> {
    Ok(engine.state()?.find()?.map_or_else(
        || engine.now() - SignedDuration::from_hours(24),
        |LastViewed(at)| at,
    ))
}

pub(crate) fn mark_viewed(engine: &Engine) -> Result<()> {
    engine.state()?.set(&LastViewed(engine.now()))
}

pub fn get_status(engine: &Engine) -> Result<Status> {
    with_index(engine, |index| {
        read_status(engine, index, problems::collect_problems(engine, index)?)
    })
}

/// `since` is where its account of recent activity starts.
pub(crate) fn get_digest(engine: &Engine, you: Option<&Name>, since: Timestamp) -> Result<Digest> {
    with_index(engine, |index| {
        read_digest(
            engine,
            index,
            you,
            since,
            problems::collect_problems(engine, index)?.total_count,
        )
    })
}

pub(crate) fn get_overview(engine: &Engine, since: Timestamp) -> Result<Overview> {
    with_index(engine, |index| {
        let status = read_status(engine, index, problems::collect_problems(engine, index)?)?;
        let (counts, held) = (
            thread_lists::count_threads(engine, index)?,
            unsent::list_held(engine)?,
        );
        let digest = read_digest(
            engine,
            index,
            Some(&status.founder),
            since,
            status.problem_count,
        )?;
        Ok(Overview {
            counts: FilterCounts {
                needs_you: counts.needs_you + held.len() + digest.list_blocked_agents().count(),
                ..counts
            },
            digest,
            saved_views: super::saved_views::list_saved_views(engine)?,
            drafts: unsent::list_drafts(engine)?,
            status,
            held,
        })
    })
}

fn read_status(engine: &Engine, index: &Index, problems: problems::Summary) -> Result<Status> {
    let (state, roster, enrolment) = (
        engine.state()?,
        engine.load_roster()?,
        engine.load_enrolment()?,
    );
    let mailbox_counts = index.get_mailbox_counts()?;
    Ok(Status {
        fleet: text::to_single_line(&roster.fleet.name),
        remote: enrolment.remote.redacted_url(),
        last_sync: sync::get_last_sync(engine)?,
        last_tick: state.get::<TickState>()?.last,
        waiting: roster
            .list_mailboxes_on(&enrolment.machine)
            .filter_map(|mailbox| mailbox_counts.get(&mailbox.name))
            .map(|counts| counts.waiting)
            .sum(),
        queued: state.list_queued_letters()?.len(),
        held: state.list_held_letters()?.len(),
        transfers: sync::transfers::get_backlog(engine, None)?,
        usage: usage::get_machine_usage(engine)?,
        origins: roster.fleet.origins,
        founder: enrolment.founder,
        machine: enrolment.machine,
        branch: enrolment.remote.branch,
        problems: problems.listed,
        problem_count: problems.total_count,
    })
}

fn read_digest(
    engine: &Engine,
    index: &Index,
    you: Option<&Name>,
    since: Timestamp,
    problems: usize,
) -> Result<Digest> {
    let due_soon_until = attention::get_due_soon_limit(engine);
    let mut others = index.list(LetterList::DueBy(due_soon_until), MAX_DIGEST_ASKS)?;
    others.extend(index.list(LetterList::OpenAsks, MAX_DIGEST_ASKS)?);
    let urgent = index.list(LetterList::UrgentAsks, usize::MAX)?;
    let mut excluded: HashSet<_> = snooze::list_snoozed(engine, index)?.into_iter().collect();
    excluded.extend(&urgent);
    let urgent_letters = you.map_or(Ok(Vec::new()), |name| {
        index.list_excluding(LetterList::UrgentInbox(name), &excluded)
    })?;
    let asks = letters::prioritise_urgent(urgent, others, MAX_DIGEST_ASKS);
    let (machines, mailboxes) = (
        fleet::list_machines(engine)?,
        fleet::build_mailbox_views(engine, index, you)?,
    );
    let [letters, picked_up, asks_ended] = index.count_activity_since(since)?;
    Ok(Digest {
        fleet: text::to_single_line(&engine.load_roster()?.fleet.name),
        open_ask_count: index.count(LetterList::OpenAsks)?,
        open_asks: letter_view::build_letter_views(engine, index, asks)?,
        urgent_letters: letter_view::build_letter_views(engine, index, urgent_letters)?,
        due_soon_until,
        stale: list_warnings(engine, index, &machines, &mailboxes)?,
        activity: Activity {
            since,
            letters,
            picked_up,
            asks_ended,
        },
        held: engine.state()?.list_held_letters()?.len(),
        machines,
        mailboxes,
        problems,
    })
}

fn list_warnings(
    engine: &Engine,
    index: &Index,
    machines: &[MachineView],
    mailboxes: &[MailboxView],
) -> Result<Vec<Warning>> {
    let now = engine.now();
    let mut active: Vec<&MailboxView> = mailboxes
        .iter()
        .filter(|mailbox| mailbox.state != MailboxState::Retired)
        .collect();
    active.sort_by_key(|mailbox| mailbox.oldest_waiting);
    let inboxes = active
        .iter()
        .filter(|mailbox| mailbox.stale)
        .filter_map(|mailbox| {
            let text = format!(
                "{} has {} waiting, oldest {}",
                mailbox.name,
                text::format_count(mailbox.waiting, "letter"),
                age::format_short(mailbox.oldest_waiting?, now)
            );
            Some(Warning {
                text,
                mailbox: Some(mailbox.name.clone()),
                severe: true,
            })
        });
    let silent = machines
        .iter()
        .filter(|machine| machine.stale)
        .filter_map(|machine| {
            let what = if machine.this_machine {
                "No check for mail on"
            } else {
                "Nothing from"
            };
            Some(Warning {
                text: format!(
                    "{what} {}'s {} for {}",
                    machine.founder,
                    machine.name,
                    age::format_short(machine.heard?, now)
                ),
                mailbox: None,
                severe: true,
            })
        });
    let others = machines.iter().filter(|machine| !machine.this_machine);
    let held = others.filter_map(|machine| {
        let held = machine.held?;
        Some(Warning {
            text: format!(
                "{}'s {} has {}, oldest {}",
                machine.founder,
                machine.name,
                text::format_count(held.count, "held letter"),
                age::format_short(held.oldest, now)
            ),
            mailbox: None,
            severe: staleness::is_letter_stale(held.oldest, now),
        })
    });
    let mut warnings: Vec<Warning> = inboxes.chain(silent).chain(held).collect();
    warnings.sort_by_key(|warning| !warning.severe);
    for MailboxView { name, .. } in active {
        let Some(handoff) = index
            .get_handoff(name)?
            .filter(|handoff| staleness::is_handoff_stale(handoff.written, now))
        else {
            continue;
        };
        let changed = engine
            .state()?
            .find_local_agent(name)?
            .map(|local_agent| local_agent.summary.changed_files)
            .filter(|&files| files > 0);
        let changed = changed
            .map(|files| format!(", {} changed", text::format_count(files, "file")))
            .unwrap_or_default();
        warnings.push(Warning {
            text: format!(
                "{name}'s handoff is {} old{changed}",
                age::format_short(handoff.written, now)
            ),
            mailbox: Some(name.clone()),
            severe: false,
        });
    }
    Ok(warnings)
}
