//! Commands that are deferred for an undo window before they are sent to the engine.

use std::collections::HashSet;

use jiff::Timestamp;

use super::{App, Composer, ItemKey};
use crate::mail::Id;
use crate::tui::command::Command;
use crate::tui::sidebar_item::SidebarItem;

/// A command on existing letters, before it is deferred.
#[derive(Clone)]
pub(crate) struct LetterChange {
    pub command: Command,
    /// For example, "Done with 3 letters".
    pub label: String,
    /// The tag of a row while its letter's command is pending.
    pub tag: &'static str,
    pub letters: HashSet<Id>,
    /// Whether the command removes those letters from the current list.
    pub hides_rows: bool,
}

pub(crate) enum UndoState {
    Letters {
        letters: HashSet<Id>,
        tag: &'static str,
    },
    /// The composer, which is restored on undo or failure.
    Send(Box<Composer>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PendingStage {
    UndoableUntil(Timestamp),
    Running,
    /// Its rows stay hidden until the data is reloaded.
    Finished,
}

pub(crate) struct PendingCommand {
    pub undo_state: UndoState,
    pub command: Command,
    /// For example, "Sending to Craig".
    pub label: String,
    pub stage: PendingStage,
    /// The rows hidden from `sidebar_item` while the command is pending.
    pub hidden_rows: Vec<ItemKey>,
    pub sidebar_item: SidebarItem,
}

impl App {
    pub(in crate::tui) fn list_hidden_rows(
        &self,
        item: &SidebarItem,
    ) -> impl Iterator<Item = &ItemKey> {
        self.pending.iter().flat_map(move |pending| {
            // A letter being sent is no longer listed as a draft or as held.
            let source = match &pending.undo_state {
                UndoState::Send(composer) if composer.is_listed_in(item, &self.overview) => {
                    Some(&composer.key)
                }
                _ => None,
            };
            let rows = (pending.sidebar_item == *item).then_some(&pending.hidden_rows);
            rows.into_iter().flatten().chain(source)
        })
    }

    /// Returns the tag of the pending command on `letter`.
    pub(in crate::tui) fn find_pending_tag(&self, letter: &Id) -> Option<&'static str> {
        self.pending
            .iter()
            .find_map(|pending| match &pending.undo_state {
                UndoState::Letters { letters, tag } if letters.contains(letter) => Some(*tag),
                _ => None,
            })
    }

    pub(in crate::tui) fn has_pending_command(&self, letter: &Id) -> bool {
        self.find_pending_tag(letter).is_some()
    }

    /// Returns the index in `pending` and the deadline of the newest undoable command.
    pub(in crate::tui) fn find_undoable(&self) -> Option<(usize, Timestamp)> {
        self.pending
            .iter()
            .enumerate()
            .rev()
            .find_map(|(index, pending)| match pending.stage {
                PendingStage::UndoableUntil(deadline) => Some((index, deadline)),
                PendingStage::Running | PendingStage::Finished => None,
            })
    }
}
