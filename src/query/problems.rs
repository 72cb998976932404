//! Everything that needs a person, each with its fix.

use std::collections::HashSet;

use crate::engine::{Engine, policy, roster_store};
use crate::indexer::with_index;
use crate::mail::{Id, Machine, MailboxState, Name, Problem, ProblemKind, Roster};
use crate::store::index::{LetterList, ManualAddressing};
use crate::store::state::{Incidents, SyncState};
use crate::store::{Index, StateDatabase};
use crate::sync::attachments;
use crate::{Result, text};

/// Of one kind; the rest are counted in one more.
const MAX_LISTED: usize = 50;

pub(super) struct Summary {
    /// At most `MAX_LISTED` of each kind, then one entry that counts the rest of that kind.
    pub listed: Vec<Problem>,
    pub total_count: usize,
}

/// Worst first.
pub fn list_problems(engine: &Engine) -> Result<Vec<Problem>> {
    with_index(engine, |index| Ok(collect_problems(engine, index)?.listed))
}

pub(super) fn collect_problems(engine: &Engine, index: &Index) -> Result<Summary> {
    let state = engine.state()?;
    let pins = roster_store::load_effective_pins(state)?;
    let incidents = state
        .get::<Incidents>()?
        .into_values()
        .filter(|incident| incident.until.is_none_or(|until| until > engine.now()));
    let mut problems: Vec<Problem> = incidents.map(|incident| incident.problem).collect();
    problems.extend(pins.list_problems());
    for problem in index.list_problems()? {
        // What a machine has signed counts once its claim is accepted, so the claim
        // is the one problem.
        let is_reported = |notified: &Problem| {
            *notified == problem
                || (notified.kind == ProblemKind::MachineClaim
                    && notified.machine == problem.machine)
        };
        if problem.kind == ProblemKind::UnclearLine && !is_letter_pending(index, &problem)? {
            continue;
        }
        if problem.machine.is_none() || !problems.iter().any(is_reported) {
            problems.push(problem);
        }
    }
    problems.extend(policy::find_private_terms_problem(engine)?);
    problems.extend(list_outbox_problems(state)?);
    problems.extend(attachments::list_transfer_problems(engine)?);
    problems.extend(find_retirement_problem(engine, &pins.roster)?);
    let (undeliverable, unread_orphan_count) = list_undeliverable_problems(index, &pins.roster)?;
    problems.extend(undeliverable);
    problems.extend(list_skipped_recipient_problems(index, &pins.roster)?);
    problems.extend(state.list_stuck()?.into_iter().map(|(mailbox, id)| {
        let what = format!(
            "Letter {} was offered to {mailbox} three times and never confirmed.",
            id.short()
        );
        Problem::new(
            ProblemKind::StuckLetter,
            what,
            format!(
                "Have {mailbox} run `postbox read {}`; `postbox doctor` checks the hooks.",
                id.short()
            ),
        )
        .with_letter(&id)
    }));
    problems.sort_by_key(|problem| problem.kind);
    let of_each_kind = problems.chunk_by(|a, b| a.kind == b.kind).flat_map(|same| {
        let rest = same.get(MAX_LISTED).map(|next| {
            let mut omitted_count = same.len() - MAX_LISTED;
            if next.kind == ProblemKind::OrphanedAsk {
                omitted_count += unread_orphan_count;
            }
            Problem::new(
                next.kind,
                format!("And {omitted_count} more like that."),
                "They are listed as these are dealt with.",
            )
        });
        same.iter().take(MAX_LISTED).cloned().chain(rest)
    });
    Ok(Summary {
        listed: of_each_kind.collect(),
        total_count: problems.len() + unread_orphan_count,
    })
}

fn is_letter_pending(index: &Index, problem: &Problem) -> Result<bool> {
    let letter = problem
        .letter
        .as_ref()
        .map(|id| index.find_by_id(id))
        .transpose()?
        .flatten();
    Ok(letter.is_some_and(|letter| letter.is_pending()))
}

fn list_outbox_problems(state: &StateDatabase) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    if state.get::<SyncState>()?.branch_is_missing {
        let remedy = "All mail is safe on this machine. \
                   If the branch was deleted by mistake, `postbox resend --all` puts it back.";
        problems.push(Problem::new(
            ProblemKind::BranchMissing,
            "The mail branch has gone from the remote, so nothing is pushed.",
            remedy,
        ));
    }
    let (letters, others): (Vec<_>, Vec<_>) = state
        .list_missing_from_remote()?
        .into_iter()
        .partition(|entry| entry.is_letter());
    problems.extend(letters.into_iter().filter_map(|entry| entry.id).map(|id| {
        let what = format!(
            "Letter {id} was sent from here and has gone from the remote: \
             it was deleted, the history was rewritten, or the fleet has moved."
        );
        let remedy = format!(
            "If that was a mistake, run `postbox resend {0}`. \
             If not, its sender can run `postbox recall {0}`.",
            id.short()
        );
        Problem::new(ProblemKind::MissingFromRemote, what, remedy).with_letter(&id)
    }));
    if !others.is_empty() {
        let what = format!(
            "{} of receipts or handoffs went when the history was rewritten.",
            text::format_count(others.len(), "file")
        );
        problems.push(Problem::new(
            ProblemKind::MissingFromRemote,
            what,
            "`postbox resend --all` sends them again, with any letters listed here.",
        ));
    }
    problems.extend(state.list_refused()?.into_iter().map(|entry| {
        let reason = entry.refusal.as_deref().unwrap_or_default();
        match entry.id.as_ref().filter(|_| entry.is_letter()) {
            Some(id) => {
                let remedy = format!(
                    "It stays queued and is tried at each sync; \
                     its sender can drop it with `postbox recall {}`.",
                    id.short()
                );
                Problem::new(
                    ProblemKind::PushRefused,
                    format!("The host refuses letter {id}: {reason}"),
                    remedy,
                )
                .with_letter(id)
            }
            None => Problem::new(
                ProblemKind::PushRefused,
                format!("The host refuses a push: {reason}"),
                "Check that this machine may write to the mail branch. It is tried at each sync.",
            ),
        }
    }));
    problems.dedup();
    Ok(problems)
}

fn find_retirement_problem(engine: &Engine, roster: &Roster) -> Result<Option<Problem>> {
    let name = engine.load_enrolment()?.machine;
    if roster.machines.get(&name).is_none_or(Machine::is_active) {
        return Ok(None);
    }
    let mut what = format!("This machine, {name}, is retired, so nothing leaves it.");
    let mut remedy = "Run `postbox uninstall` here.".to_owned();
    if let queued @ [_, ..] = &engine.state()?.list_queued_letters()?[..] {
        let ids = text::join_with_commas(queued.iter().map(Id::short));
        what += &format!(
            " {} never left: {ids}.",
            text::format_count(queued.len(), "letter")
        );
        remedy.insert_str(
            0,
            "`postbox thread ID` prints each, to be sent from another machine. ",
        );
    }
    Ok(Some(Problem::new(ProblemKind::PushRefused, what, remedy)))
}

/// A file reaches only the inbox that contains it, whatever its `to:` field lists.
fn list_skipped_recipient_problems(index: &Index, roster: &Roster) -> Result<Vec<Problem>> {
    let letters = index.list_addressing()?;
    let copies: HashSet<_> = letters
        .iter()
        .map(|(_, letter)| (&letter.text, &letter.inbox))
        .collect();
    let problem = |(path, letter): &(String, ManualAddressing)| {
        let has_no_copy = |name: &&Name| {
            roster.mailboxes.contains_key(name) && !copies.contains(&(&letter.text, name))
        };
        let missed = text::join_with_commas(letter.to.iter().filter(has_no_copy));
        (!missed.is_empty()).then(|| {
            Problem::new(
                ProblemKind::MisplacedFile,
                format!(
                    "{path} is addressed to {missed}, but reaches only {}, whose inbox it is in.",
                    letter.inbox
                ),
                "Put a copy in the inbox of each name after `to:`. Or delete the file, once its \
                 letter has been read.",
            )
        })
    };
    Ok(letters.iter().filter_map(problem).collect())
}

/// Mail for names that nobody will ever read, and the number of further `OrphanedAsk` problems,
/// whose letters are counted without being loaded.
fn list_undeliverable_problems(index: &Index, roster: &Roster) -> Result<(Vec<Problem>, usize)> {
    let (mut problems, mut unread_orphan_count) = (Vec::new(), 0);
    for (name, _) in index
        .get_mailbox_counts()?
        .iter()
        .filter(|(_, counts)| counts.waiting + counts.open_asks > 0)
    {
        let mailbox = roster.mailboxes.get(name);
        if mailbox.is_some_and(|mailbox| roster.is_active(mailbox)) {
            continue;
        }
        // Only some letters to an unknown name are problems, so each must be loaded.
        let limit = mailbox.map_or(usize::MAX, |_| MAX_LISTED + 1);
        let (row_ids, omitted_count) = index.list_page(LetterList::Inbox(name), limit)?;
        unread_orphan_count += omitted_count;
        for letter in index.get_letters(row_ids)? {
            let (id, from) = (&letter.header.id, &letter.header.from);
            let problem = match mailbox {
                None if letter
                    .find_copy(name)
                    .is_some_and(|copy| copy.file_count == 0) =>
                {
                    continue;
                }
                None => {
                    let nearest = text::find_nearest(
                        name.as_str(),
                        roster.mailboxes.keys().map(|name| name.as_str()),
                    )
                    .unwrap_or("NAME");
                    let what = format!(
                        "Letter {} is in postbox/inbox/{name}/, \
                         but nobody in the fleet is called {name}.",
                        id.short()
                    );
                    Problem::new(
                        ProblemKind::UnknownMailbox,
                        what,
                        format!(
                            "Move the file to the right inbox \
                             (postbox/inbox/{nearest}/?), or delete it."
                        ),
                    )
                }
                Some(mailbox) => {
                    let what = format!(
                        "The {} {} from {from} waits on {name}, \
                         who is retired or on a retired machine.",
                        letter.header.kind,
                        id.short()
                    );
                    let successor = mailbox
                        .successor
                        .as_ref()
                        .map_or("someone else", |successor| successor.as_str());
                    let move_advice =
                        if mailbox.state == MailboxState::Retired || !mailbox.is_agent() {
                            String::new()
                        } else {
                            format!("Give {name} a new machine with `postbox agent move`. Or: ")
                        };
                    Problem::new(
                        ProblemKind::OrphanedAsk,
                        what,
                        format!(
                            "{move_advice}{from} can reassign it to {successor}, \
                             then close or recall this one."
                        ),
                    )
                }
            };
            problems.push(problem.with_letter(id));
        }
    }
    Ok((problems, unread_orphan_count))
}
