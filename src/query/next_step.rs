//! What happens next to a letter, in words.

use std::collections::BTreeMap;

use super::views::{LetterView, RecipientStatus};
use super::{fleet, wake_status, worker_queue};
use crate::config::DeliveryMode;
use crate::engine::Engine;
use crate::mail::{AgentPresence, DeliveryStatus, Id, Kind, MailboxState, Name, Roster, Triage};
use crate::store::state::LocalAgent;
use crate::{Result, text};

pub(super) struct NextStepResolver {
    roster: Roster,
    agents: BTreeMap<Name, AgentPresence>,
    local_agents: Vec<LocalAgent>,
    stuck: Vec<(Name, Id)>,
    missing: Vec<Id>,
    /// What a wake or a worker will do about each local pending letter.
    automation_steps: BTreeMap<(Name, Id), String>,
}

impl NextStepResolver {
    /// `thread` holds the letters that will be explained.
    pub(super) fn load(engine: &Engine, thread: &[&Id]) -> Result<Self> {
        let (state, roster) = (engine.state()?, engine.load_roster()?);
        let missing = state
            .list_missing_from_remote()?
            .into_iter()
            .filter_map(|entry| entry.id)
            .collect();
        let (local_agents, mut unattended) = (state.list_local_agents()?, BTreeMap::new());
        for local_agent in &local_agents {
            let sentences = wake_status::describe_wake_steps(engine, local_agent, thread)?
                .into_iter()
                .chain(worker_queue::describe_worker_steps(
                    engine,
                    local_agent,
                    thread,
                )?);
            unattended.extend(sentences.map(|(id, next)| ((local_agent.name.clone(), id), next)));
        }
        Ok(Self {
            agents: fleet::get_agent_presence(engine, &roster)?,
            local_agents,
            automation_steps: unattended,
            stuck: state.list_stuck()?,
            missing,
            roster,
        })
    }

    pub(super) fn annotate_letter(&self, letter: &mut LetterView) {
        let sentences: Vec<_> = letter
            .recipients
            .iter()
            .map(|recipient| self.describe_next_step(letter, recipient))
            .collect();
        letter
            .recipients
            .iter_mut()
            .zip(sentences)
            .for_each(|(recipient, next)| recipient.next = next);
    }

    fn describe_next_step(
        &self,
        letter: &LetterView,
        recipient: &RecipientStatus,
    ) -> Option<String> {
        let name = &recipient.mailbox;
        if let Some(sentence) = self.describe_ownership(letter, recipient) {
            return Some(sentence);
        }
        match (
            recipient.state,
            recipient.progress.pending_triage(),
            letter.kind,
        ) {
            (DeliveryStatus::Answered | DeliveryStatus::Closed | DeliveryStatus::Recalled, ..) => {
                None
            }
            (DeliveryStatus::Delivered, Some(Triage::Clarify), _) => {
                Some(format!("{name} left it for a person to look at."))
            }
            (DeliveryStatus::Delivered, Some(_), _) => {
                Some(format!("It is one of {name}'s tasks until it is closed."))
            }
            (DeliveryStatus::Delivered, _, Kind::Question) => {
                Some(format!("{name} has it and owes a reply."))
            }
            (DeliveryStatus::Delivered, _, Kind::Delegate) => Some(format!(
                "{name} owns it now, and closes it when it is done."
            )),
            (DeliveryStatus::Delivered, ..) => None,
            _ => Some(self.describe_undelivered(letter, recipient)),
        }
    }

    fn describe_ownership(
        &self,
        letter: &LetterView,
        recipient: &RecipientStatus,
    ) -> Option<String> {
        let (name, progress) = (&recipient.mailbox, &recipient.progress);
        let agent = self.agents.get(name).cloned().unwrap_or_default();
        let is_abandoned = progress.taken.is_some()
            && progress.is_open_ask(letter.kind)
            && self.roster.is_agent(name)
            && !agent.bound
            && !agent.worker;
        match &letter.taken_by {
            Some(owner) if progress.superseded => Some(format!("{owner} took it.")),
            _ if progress.is_transferred() => {
                Some("It was reassigned; the thread shows to whom.".to_owned())
            }
            _ if is_abandoned => Some(format!(
                "{name} took it, and no session holds that name now. A founder can offer it again: \
                 `postbox forward {} --to NAMES --reassign`.",
                letter.id.short()
            )),
            _ if letter.candidates.contains(name) && progress.delivered.is_some() => {
                Some(format!("{name} has read it, and nobody has taken it yet."))
            }
            _ => None,
        }
    }

    fn describe_undelivered(&self, letter: &LetterView, recipient: &RecipientStatus) -> String {
        let name = &recipient.mailbox;
        let Some(mailbox) = self.roster.mailboxes.get(name) else {
            return format!("Nobody in the fleet is called {name}.");
        };
        let local_agent = self
            .local_agents
            .iter()
            .find(|local_agent| local_agent.name == *name);
        let agent = self.agents.get(name).cloned().unwrap_or_default();
        let founder = mailbox
            .machines
            .first()
            .and_then(|machine| self.roster.machines.get(machine))
            .map_or(name, |machine| &machine.founder);
        match local_agent.map(|local_agent| local_agent.settings.delivery) {
            _ if self.missing.contains(&letter.id) => format!(
                "It has gone from the remote; `postbox resend {}` sends it again.",
                letter.id.short()
            ),
            None if recipient.state == DeliveryStatus::Queued => {
                "It is safe on this machine, and goes at the next check for mail.".to_owned()
            }
            _ if mailbox.state == MailboxState::Off => {
                format!("It waits until a founder switches {name}'s mailbox on.")
            }
            _ if !self.roster.is_active(mailbox) => {
                format!("{name} can no longer read it; send it to someone else.")
            }
            None if recipient.state == DeliveryStatus::Pushed => format!(
                "It arrives when {} next checks for mail.",
                text::join_with_commas(&mailbox.machines)
            ),
            _ if !mailbox.is_agent() => format!("It waits for {name} to read it."),
            _ if self.stuck.contains(&(name.clone(), letter.id.clone())) => {
                format!(
                    "It was offered three times and never confirmed; \
                     {name} has to run `postbox read {}`.",
                    letter.id.short()
                )
            }
            _ if let Some(next) = self
                .automation_steps
                .get(&(name.clone(), letter.id.clone())) =>
            {
                next.clone()
            }
            None if !agent.bound && agent.worker && letter.kind.is_ask() && letter.verified => {
                format!(
                    "No session holds {name}, so its worker takes it, within that machine's limits."
                )
            }
            _ if !agent.bound => {
                format!("No session holds {name}; it waits until one claims the name.")
            }
            Some(DeliveryMode::TurnEnd | DeliveryMode::Wake) => format!(
                "{name} gets it when its turn ends, or the next time {founder} types to it."
            ),
            _ => format!("{name} gets it the next time {founder} types to it."),
        }
    }
}
