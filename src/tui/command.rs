//! The engine operations that the dashboard can request, and their results.

use super::action::Action;
use crate::automation::settings::AgentSettingsPatch;
use crate::commands::attachments::AttachmentTarget;
use crate::commands::forward::ForwardRequest;
use crate::commands::purge;
use crate::config::AgentSettings;
use crate::export::{ExportRequest, ExportSelection};
use crate::mail::{Draft, DraftAttachment, Id, Name, Origin, SnoozeEnd, Triage};
use crate::query::views::HeldView;
use crate::store::state::records::{Caps, SavedView};
use crate::wall::Release;

/// The stored draft or held letter that the composer edits.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DraftSource {
    Draft(Id),
    Held(Box<HeldView>),
}

impl DraftSource {
    pub fn id(&self) -> &Id {
        match self {
            Self::Draft(id) => id,
            Self::Held(held) => &held.letter.id,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Command {
    SaveDraft {
        source: DraftSource,
        draft: Draft,
    },
    Send {
        source: DraftSource,
        draft: Draft,
    },
    Discard {
        drafts: Vec<Id>,
        held: Vec<Id>,
    },
    Redact(Id),
    ReturnHeld {
        id: Id,
        note: String,
    },
    /// Answers a question with the option of this number, counted from 1.
    Choose(Id, usize),
    Take(Id),
    Nudge(Id),
    Forward(ForwardRequest),
    /// An empty `until` ends the absence.
    SetAway {
        until: String,
        cover: Option<Name>,
    },
    ReleaseHeld {
        id: Id,
        release: Release,
        always: bool,
    },
    /// In this variant and the next two, each letter is paired with the local mailbox that acts on
    /// it.
    MarkDone {
        ack: Vec<Id>,
        close: Vec<(Name, Id)>,
        /// Letters whose snooze or private task ends.
        dismiss: Vec<Id>,
    },
    Triage(Vec<(Name, Id)>, Triage),
    Recall(Vec<(Name, Id)>),
    /// `None` ends the snoozes.
    Snooze(Vec<Id>, Option<SnoozeEnd>),
    Resend(Vec<Id>),
    ResendAll,
    AddAgents(Vec<Name>),
    DescribeAgent {
        name: Name,
        about: String,
        roles: Vec<Name>,
        groups: Vec<Name>,
    },
    /// Reads an agent's settings, for the action that will change them.
    ReadSettings(Name, Action),
    ConfigureAgent(Name, AgentSettingsPatch),
    SetCaps(Caps),
    SwitchMailbox {
        name: Name,
        on: bool,
    },
    MoveAgent {
        name: Name,
        machine: Name,
    },
    RetireAgent {
        name: Name,
        successor: Option<Name>,
    },
    AddOrigin(Origin),
    RemoveOrigin(Origin),
    AddTerm(String),
    ListTerms,
    RemoveTerm(String),
    AcceptMachine(Name),
    AcceptRules,
    AllowPublic,
    RetireMachine(Name),
    SetRemote(String),
    PreviewPurge(purge::PurgeTarget),
    Purge(purge::PurgeTarget),
    /// Selects the letters that a purge would erase, for an export.
    SelectForExport(purge::PurgeTarget),
    Export(ExportRequest),
    SaveView {
        name: String,
        query: String,
    },
    RemoveView(String),
    OpenLink(String),
    /// Stores and scans the files that `input` names, for the composer's letter `id`.
    Attach {
        id: Id,
        existing: Vec<DraftAttachment>,
        input: String,
        /// `input` was pasted, so it is ordinary text unless it names files.
        is_paste: bool,
    },
    PreviewAttachment(AttachmentTarget),
    OpenAttachment(AttachmentTarget),
    SaveAttachment {
        target: AttachmentTarget,
        output_directory: String,
    },
    SavePreference {
        key: &'static str,
        value: String,
    },
    MarkViewed,
}

pub enum CommandResult {
    NoOutput,
    /// A transient message.
    Toast(String),
    /// A modal dialog.
    Report {
        title: String,
        text: Vec<String>,
    },
    Terms(Vec<String>),
    ExportSelection(ExportSelection),
    ViewSaved(SavedView),
    ViewRemoved,
    /// The new attachments of the composer's letter.
    Attached(Id, Vec<DraftAttachment>),
    /// A paste that names no file.
    PastedText(String),
    Settings(Name, Action, Box<AgentSettings>),
    PurgePreview(purge::PurgeTarget, Vec<String>),
}

impl Command {
    /// Whether the command may block on the network, so that no other command should queue behind
    /// it.
    pub fn may_be_slow(&self) -> bool {
        use Command::*;
        !matches!(
            self,
            SaveDraft { .. }
                | Send {
                    source: DraftSource::Draft(_),
                    ..
                }
                | Discard { .. }
                | Snooze(..)
                | ReadSettings(..)
                | ConfigureAgent(..)
                | SetCaps(_)
                | AddTerm(_)
                | ListTerms
                | RemoveTerm(_)
                | SaveView { .. }
                | RemoveView(_)
                | SavePreference { .. }
        )
    }

    /// Whether the command adds an outbox entry for a later sync to push.
    pub fn needs_push(&self) -> bool {
        matches!(
            self,
            Self::Send {
                source: DraftSource::Draft(_),
                ..
            } | Self::MarkDone { .. }
                | Self::Triage(..)
        )
    }

    /// Whether the command sends or deletes the draft or held letter with the id `letter`.
    pub fn removes_letter(&self, letter: &Id) -> bool {
        match self {
            Self::Discard { drafts, held } => drafts.contains(letter) || held.contains(letter),
            Self::Redact(id) | Self::ReleaseHeld { id, .. } | Self::ReturnHeld { id, .. } => {
                id == letter
            }
            _ => false,
        }
    }
}
