//! The expected state, recorded outside Postbox, and the invariants that it checks.

use std::collections::{BTreeMap, BTreeSet};

use postbox::internals::commands::attachments::{self, DownloadOptions};
use postbox::internals::mail::{DeliveryStatus, Id, Name, ProblemKind};
use postbox::internals::query;

use super::world::{MACHINES, World};

/// In every letter that the wall must refuse.
pub const PRIVATE_NUMBER: &str = "202-555-0143";

#[derive(Default, Clone)]
pub struct Oracle {
    /// Letters that `send` said were stored, with their senders and recipients.
    pub accepted: Vec<(Id, Name, Vec<Name>)>,
    /// Letters that were recalled, or were unpushed in a home that a backup replaced.
    pub possibly_lost: BTreeSet<Id>,
    /// This run injects a fault that needs a founder's action.
    pub expects_problems: bool,
    pub may_find_damage: bool,
    pub was_branch_deleted: bool,
    /// A backup has replaced a home that had files to transfer.
    pub may_lose_files: bool,
    /// Copies whose sender was told that the recall was in time.
    pub recalled_in_time: Vec<(Id, Name)>,
    /// Two machines may have held one name, unknown to each other.
    pub was_move_forced: bool,
    /// The letters that each agent was shown, by short id, and whether it was ever without a mark.
    shown: BTreeMap<(Name, String), bool>,
}

impl Oracle {
    /// Records `text` as shown to `agent`. Asserts that each repeated letter in it is marked.
    pub fn record_output(&mut self, agent: &Name, text: &str) {
        for heading in text.lines().filter(|line| line.starts_with('[')) {
            let (letter, is_marked) = (
                (agent.clone(), heading[1..=Id::SHORT_LENGTH].to_owned()),
                heading.contains("repeat"),
            );
            let earlier = self.shown.get(&letter).copied();
            // The old machine learns of a forced move only when it syncs; the new one always knows.
            let is_first = earlier.is_none_or(|was_unmarked| self.was_move_forced && !was_unmarked);
            assert!(
                is_marked || is_first,
                "{agent} got a letter twice, unmarked: {heading}"
            );
            *self.shown.entry(letter).or_default() |= !is_marked;
        }
    }

    pub fn was_shown(&self, agent: &Name, id: &Id) -> bool {
        self.shown
            .contains_key(&(agent.clone(), id.short().to_owned()))
    }

    /// No transfer is left, and the machine can save every file with the right content.
    fn assert_files_arrive(&self, world: &World, machine: usize) {
        let engine = world.open_engine(machine);
        let letters = query::search_letters(&engine, "simulated", usize::MAX)
            .unwrap()
            .items;
        if self.possibly_lost.is_empty() {
            assert_eq!(query::get_status(&engine).unwrap().transfers.files, 0);
        }
        let output_directory = world.fleet.directory().join("saved");
        for letter in letters
            .iter()
            .filter(|letter| !self.possibly_lost.contains(&letter.id))
        {
            for view in &letter.attachments {
                let saved = attachments::save_attachments(
                    &engine,
                    &letter.id,
                    None,
                    &output_directory,
                    DownloadOptions::SILENT,
                )
                .unwrap();
                assert!(
                    view.attachment
                        .matches(&std::fs::read(saved[0].path.as_ref().unwrap()).unwrap())
                );
            }
        }
    }

    /// Call it once every machine has synced and every agent has read its mail.
    pub fn assert_invariants(&self, world: &World) {
        let objects = world.fleet.dump_objects();
        assert!(
            !objects.contains(PRIVATE_NUMBER),
            "a refused value reached the remote"
        );
        for (id, agent) in &self.recalled_in_time {
            assert!(
                !self.was_shown(agent, id) || self.was_move_forced,
                "{agent} was shown {id}, which was recalled in time"
            );
        }

        if !self.may_lose_files {
            (0..MACHINES.len()).for_each(|machine| self.assert_files_arrive(world, machine));
        }

        // It was recalled before it left, or after it went with the branch.
        let is_partially_replicated = |id: &Id| {
            self.possibly_lost.contains(id)
                && (self.was_branch_deleted || !objects.contains(&format!("{id}.md")))
        };
        let views = (0..MACHINES.len()).map(|machine| {
            let engine = world.open_engine(machine);
            let mut problems = query::list_problems(&engine).unwrap();
            // Of two moves of one agent, one has to lose.
            problems.retain(|problem| {
                !(self.expects_problems && problem.kind == ProblemKind::EditDropped)
            });
            assert_eq!(problems, [], "on {}", MACHINES[machine]);
            let copies = query::search_letters(&engine, "simulated", usize::MAX)
                .unwrap()
                .items
                .into_iter()
                .flat_map(|letter| {
                    // A machine whose move lost the race never spoke for that agent.
                    assert!(
                        letter.verified || self.was_move_forced,
                        "{} is unverified on {}",
                        letter.id,
                        MACHINES[machine]
                    );
                    letter
                        .recipients
                        .into_iter()
                        .map(move |trail| ((letter.id.clone(), trail.mailbox), trail.state))
                });
            copies
                .filter(|((id, _), state)| {
                    *state != DeliveryStatus::Recalled && !is_partially_replicated(id)
                })
                .collect::<BTreeMap<_, _>>()
        });
        let views: Vec<_> = views.collect();
        assert!(
            views.iter().all(|view| *view == views[0]),
            "the machines disagree: {views:#?}"
        );

        for ((id, agent), state) in &views[0] {
            assert!(
                *state >= DeliveryStatus::Delivered && self.was_shown(agent, id),
                "{id} is {state} for {agent}, who never saw it"
            );
        }
        for (id, _, recipients) in self
            .accepted
            .iter()
            .filter(|(id, ..)| !self.possibly_lost.contains(id))
        {
            for agent in recipients {
                assert!(
                    views[0].contains_key(&(id.clone(), agent.clone())),
                    "{id} was accepted, and lost on its way to {agent}"
                );
            }
        }
    }
}
