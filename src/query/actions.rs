//! Determines the actions that the founder can take on a letter, and the mailbox that performs each.

use std::collections::BTreeSet;

use strum::VariantArray;

use super::views::{LetterAction, LetterView, PermittedAction};
use crate::Result;
use crate::engine::Engine;
use crate::mail::{DeliveryStatus, Id, Kind, Name};
use crate::store::state::records::PrivateTasks;

pub(super) struct ActionResolver {
    founder: Name,
    /// The mailboxes that this machine hosts.
    local_mailboxes: Vec<Name>,
    private_tasks: BTreeSet<Id>,
}

impl ActionResolver {
    pub(super) fn load(engine: &Engine) -> Result<Self> {
        let enrolment = engine.load_enrolment()?;
        let mailboxes = engine.load_roster()?.mailboxes.into_values();
        let local = mailboxes.filter(|mailbox| mailbox.is_hosted_on(&enrolment.machine));
        Ok(Self {
            local_mailboxes: local.map(|mailbox| mailbox.name).collect(),
            founder: enrolment.founder,
            private_tasks: engine.state()?.get::<PrivateTasks>()?.0,
        })
    }

    pub(super) fn annotate_letter(&self, letter: &mut LetterView) {
        letter.is_private_task = self.private_tasks.contains(&letter.id);
        letter.actions = self.list_actions(letter);
    }

    fn list_actions(&self, letter: &LetterView) -> Vec<PermittedAction> {
        LetterAction::VARIANTS
            .iter()
            .filter_map(|&action| {
                let actor = self.find_actor(letter, action)?.clone();
                Some(PermittedAction { action, actor })
            })
            .collect()
    }

    fn find_actor<'a>(&'a self, letter: &'a LetterView, action: LetterAction) -> Option<&'a Name> {
        let recipients = letter.recipients.iter();
        match action {
            LetterAction::ReplyAll => (letter.to.len() > 1).then_some(&self.founder),
            // Only the founder's own copy: viewing a letter is not a delivery to an agent.
            LetterAction::Acknowledge => recipients
                .filter(|recipient| recipient.progress.is_pending())
                .map(|recipient| &recipient.mailbox)
                .find(|name| **name == self.founder),
            LetterAction::Close => {
                let assignees = recipients.filter(|recipient| {
                    recipient.progress.is_open_ask(letter.kind)
                        || recipient.progress.pending_triage().is_some()
                });
                let sender = letter.open.then_some(&letter.from);
                self.select_local(
                    sender
                        .into_iter()
                        .chain(assignees.map(|assignee| &assignee.mailbox)),
                )
            }
            // Triage counts as a delivery, so an agent must have received the letter already.
            LetterAction::Triage if letter.kind == Kind::HeadsUp => {
                let eligible = recipients.filter(|recipient| {
                    recipient.mailbox == self.founder
                        || recipient.state == DeliveryStatus::Delivered
                });
                self.select_local(eligible.rev().map(|recipient| &recipient.mailbox))
                    .or(Some(&self.founder))
            }
            LetterAction::Triage => Some(&self.founder),
            LetterAction::Recall if letter.state < DeliveryStatus::Delivered => {
                self.select_local([&letter.from])
            }
            LetterAction::Take => letter.candidates.iter().find(|name| **name == self.founder),
            LetterAction::Reassign => letter.open.then_some(&self.founder),
            LetterAction::Nudge => {
                let mut owners =
                    recipients.filter(|recipient| recipient.progress.is_open_ask(letter.kind));
                (letter.open && owners.all(|owner| owner.mailbox != self.founder))
                    .then_some(&self.founder)
            }
            LetterAction::Choose => recipients
                .filter(|recipient| {
                    !letter.options.is_empty() && recipient.progress.is_open_ask(letter.kind)
                })
                .map(|recipient| &recipient.mailbox)
                .find(|name| **name == self.founder),
            LetterAction::Recall => None,
        }
    }

    /// Returns the founder if `candidates` includes them, and otherwise the first local mailbox.
    fn select_local<'a>(&self, candidates: impl IntoIterator<Item = &'a Name>) -> Option<&'a Name> {
        candidates
            .into_iter()
            .filter(|name| self.local_mailboxes.contains(name))
            .min_by_key(|name| **name != self.founder)
    }
}

impl LetterView {
    /// Returns the local mailbox that would perform `action`, or `None` if it is not permitted.
    pub fn find_actor(&self, action: LetterAction) -> Option<&Name> {
        let permitted = self
            .actions
            .iter()
            .find(|permitted| permitted.action == action)?;
        Some(&permitted.actor)
    }

    pub fn permits(&self, action: LetterAction) -> bool {
        self.find_actor(action).is_some()
    }

    /// Whether the letter is an open ask or task, regardless of which machine can close it.
    pub fn is_closable(&self) -> bool {
        self.open
            || self
                .recipients
                .iter()
                .any(|recipient| recipient.progress.pending_triage().is_some())
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;
    use crate::mail::DeliveryProgress;
    use crate::query::views::RecipientStatus;

    fn parse_name(name: &str) -> Name {
        name.parse().unwrap()
    }

    fn build_letter(from: &str, to: &[&str], kind: Kind, is_delivered: bool) -> LetterView {
        let sent = Timestamp::UNIX_EPOCH;
        let progress = DeliveryProgress {
            delivered: is_delivered.then_some(sent),
            ..DeliveryProgress::default()
        };
        let state = progress.status(true);
        let to: Vec<Name> = to.iter().copied().map(parse_name).collect();
        let recipients = to.iter().map(|name| RecipientStatus {
            mailbox: name.clone(),
            state,
            progress,
            next: None,
        });
        LetterView {
            id: Id::generate(sent),
            from: parse_name(from),
            recipients: recipients.collect(),
            to,
            via: Vec::new(),
            excerpt: None,
            attachments: Vec::new(),
            kind,
            origin: "northwind".parse().unwrap(),
            subject: String::new(),
            sent,
            thread: Id::generate(sent),
            reply_to: None,
            state,
            verified: true,
            changed: false,
            open: progress.is_open_ask(kind),
            stale: false,
            due: None,
            overdue: false,
            urgent: false,
            refs: Vec::new(),
            persist: None,
            by: None,
            released_by: None,
            sealed: false,
            options: Vec::new(),
            choice: None,
            in_person: false,
            any: false,
            taken_by: None,
            forwards: None,
            asker: None,
            snoozed_until: None,
            has_returned: false,
            is_private_task: false,
            candidates: Vec::new(),
            body: None,
            actions: Vec::new(),
        }
    }

    #[test]
    fn only_local_mailboxes_act_and_the_founder_is_preferred() {
        use Kind::*;
        use LetterAction::*;
        let resolver = ActionResolver {
            founder: parse_name("maya"),
            local_mailboxes: ["aimee", "maya"].map(parse_name).into(),
            private_tasks: BTreeSet::new(),
        };
        let cases: [(_, &[(LetterAction, &str)]); _] = [
            (
                build_letter("craig", &["maya"], Fyi, false),
                &[(Acknowledge, "maya")],
            ),
            (build_letter("craig", &["maya"], Fyi, true), &[]),
            (build_letter("craig", &["aimee"], Fyi, false), &[]),
            (build_letter("craig", &["noor"], Question, false), &[]),
            (
                build_letter("craig", &["aimee"], Question, true),
                &[(Close, "aimee")],
            ),
            (
                build_letter("aimee", &["craig"], Question, false),
                &[(Close, "aimee"), (Recall, "aimee")],
            ),
            (
                build_letter("aimee", &["maya"], Delegate, true),
                &[(Close, "maya")],
            ),
            (
                build_letter("craig", &["aimee"], HeadsUp, false),
                &[(Triage, "maya")],
            ),
            (
                build_letter("craig", &["aimee"], HeadsUp, true),
                &[(Triage, "aimee")],
            ),
            (
                build_letter("craig", &["maya", "aimee"], HeadsUp, true),
                &[(ReplyAll, "maya"), (Triage, "maya")],
            ),
        ];
        for (letter, expected) in cases {
            let actions = resolver.list_actions(&letter);
            let actual: Vec<_> = actions
                .iter()
                .filter(|permitted| !matches!(permitted.action, Nudge | Reassign))
                .filter(|permitted| permitted.action != Triage || letter.kind == HeadsUp)
                .map(|permitted| (permitted.action, permitted.actor.as_str()))
                .collect();
            assert_eq!(actual, expected, "{letter:?}");
        }
    }
}
