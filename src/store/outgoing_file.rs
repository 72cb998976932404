//! Files to be pushed. Each constructor that takes text requires it to be [`Checked`].

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::db::word_column;
use crate::mail::{Event, Handoff, Header, Id, Letter, Name, Presence, Roster, RosterFile, layout};
use crate::text::yaml;
use crate::trust::{Namespace, Pins, Signer, seal};
use crate::wall::{AttachmentContent, Checked, Readme};
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutgoingFileKind {
    Letter,
    Handoff,
    Events,
    Roster,
    Readme,
    Presence,
    Attachment,
}
word_column!(OutgoingFileKind {
    Letter = "letter",
    Handoff = "handoff",
    Events = "events",
    Roster = "roster",
    Readme = "readme",
    Presence = "presence",
    Attachment = "attachment",
});

/// Exact outgoing bytes, and each path that they go to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OutgoingFile {
    pub(super) kind: OutgoingFileKind,
    pub(super) paths: Vec<String>,
    pub(super) bytes: Vec<u8>,
}

impl OutgoingFile {
    pub const PRESENCE_FILE: &str = "presence.jsonl";
    /// Constant, so that one content has one commit, and no name is revealed.
    pub const ATTACHMENT_FILE: &str = "content";

    pub fn kind(&self) -> OutgoingFileKind {
        self.kind
    }

    pub fn paths(&self) -> &[String] {
        &self.paths
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn from_letter(letter: &Checked<Letter>, roster: &Roster, signer: &Signer) -> Result<Self> {
        let header = &letter.header;
        let file = if header.sealed {
            let keys = list_seal_keys(header, roster);
            letter.render_file(&seal::encrypt_body(&letter.render_text(), keys)?)
        } else {
            letter.to_file()
        };
        Ok(Self {
            kind: OutgoingFileKind::Letter,
            paths: header
                .to
                .iter()
                .map(|recipient| layout::letter_path(header, recipient))
                .collect(),
            bytes: signer.sign(&roster.fleet.id, Namespace::Letter, &file)?,
        })
    }

    /// An attachment of the letter with `header`, sealed if that letter is.
    pub(crate) fn from_attachment(
        content: &Checked<AttachmentContent>,
        header: &Header,
        roster: &Roster,
    ) -> Result<Self> {
        let bytes = if header.sealed {
            seal::encrypt_file(&content.bytes, list_seal_keys(header, roster))?
        } else {
            content.bytes.clone()
        };
        let path = Self::ATTACHMENT_FILE.to_owned();
        Ok(Self::with_single_path(
            OutgoingFileKind::Attachment,
            path,
            bytes,
        ))
    }

    pub fn from_handoff(handoff: &Checked<Handoff>, fleet: &Id, signer: &Signer) -> Result<Self> {
        let path = layout::handoff_path(&handoff.agent, &handoff.id, handoff.written);
        Ok(Self::with_single_path(
            OutgoingFileKind::Handoff,
            path,
            signer.sign(fleet, Namespace::Handoff, &handoff.to_file())?,
        ))
    }

    pub fn from_events(
        events: &[Event],
        machine: &Name,
        now: Timestamp,
        fleet: &Id,
        signer: &Signer,
    ) -> Result<Self> {
        let lines: Result<String> = events
            .iter()
            .map(|event| Ok(serde_json::to_string(event)? + "\n"))
            .collect();
        let path = layout::events_path(machine, &Id::generate(now), now);
        Ok(Self::with_single_path(
            OutgoingFileKind::Events,
            path,
            signer.sign(fleet, Namespace::Events, &lines?)?,
        ))
    }

    /// A roster file as pinned: text from the remote, changed only by checked edits.
    pub fn from_roster_file(file: &RosterFile, pins: &Pins, signer: &Signer) -> Result<Self> {
        let (namespace, text) = match file {
            RosterFile::Fleet => (Namespace::Fleet, yaml::serialize(&pins.published_fleet)),
            RosterFile::Machine(name) => (
                Namespace::Machine,
                yaml::serialize(pins.roster.get_machine(name)?),
            ),
            RosterFile::Mailbox(name) => (
                Namespace::Mailbox,
                yaml::serialize(pins.roster.get_mailbox(name)?),
            ),
        };
        let text = text.map_err(|error| Error::from(std::io::Error::other(error)))?;
        Ok(Self::with_single_path(
            OutgoingFileKind::Roster,
            file.path(),
            signer.sign(&pins.roster.fleet.id, namespace, &text)?,
        ))
    }

    pub fn from_readme(readme: &Checked<Readme>) -> Self {
        Self::with_single_path(
            OutgoingFileKind::Readme,
            layout::README.to_owned(),
            readme.0.clone().into_bytes(),
        )
    }

    pub fn from_presence(
        presence: &Checked<Presence>,
        fleet: &Id,
        signer: &Signer,
    ) -> Result<Self> {
        let line = serde_json::to_string(&**presence)? + "\n";
        Ok(Self::with_single_path(
            OutgoingFileKind::Presence,
            Self::PRESENCE_FILE.to_owned(),
            signer.sign(fleet, Namespace::Presence, &line)?,
        ))
    }

    fn with_single_path(kind: OutgoingFileKind, path: String, bytes: Vec<u8>) -> Self {
        Self {
            kind,
            paths: vec![path],
            bytes,
        }
    }
}

/// The seal keys of the active machines of a letter's sender and recipients.
fn list_seal_keys<'a>(header: &Header, roster: &'a Roster) -> BTreeSet<&'a str> {
    let parties = header
        .to
        .iter()
        .chain([&header.from])
        .filter_map(|name| roster.mailboxes.get(name));
    let machines = parties
        .flat_map(|mailbox| &mailbox.machines)
        .filter_map(|name| roster.machines.get(name));
    machines
        .filter(|machine| machine.is_active())
        .map(|machine| machine.seal_key.as_str())
        .collect()
}
