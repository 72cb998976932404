//! The paths of files on the mail branch.

use jiff::Timestamp;

use super::{FileHash, Header, Id, Name};
use crate::text;

pub(crate) const ROOT: &str = "postbox";
pub(crate) const README: &str = "postbox/README.md";
pub(crate) const FLEET: &str = "postbox/fleet.yaml";
pub(crate) const MACHINES: &str = "postbox/machines";
pub(crate) const MAILBOXES: &str = "postbox/mailboxes";
pub(crate) const INBOX: &str = "postbox/inbox";
pub(crate) const HANDOFFS: &str = "postbox/handoffs";
pub(crate) const EVENTS: &str = "postbox/events";
/// The files and directories that make up the roster.
pub(crate) const ROSTER: [&str; 3] = [FLEET, MACHINES, MAILBOXES];

pub(crate) fn machine_path(name: &Name) -> String {
    format!("{MACHINES}/{name}.yaml")
}

pub(crate) fn mailbox_path(name: &Name) -> String {
    format!("{MAILBOXES}/{name}.yaml")
}

pub fn letter_path(header: &Header, recipient: &Name) -> String {
    let slug = Some(text::slugify(&header.subject, 40)).filter(|slug| !slug.is_empty());
    let day = header.sent.strftime("%Y-%m/%Y-%m-%d");
    format!(
        "{INBOX}/{recipient}/{day}-{}-{}.md",
        slug.as_deref().unwrap_or("letter"),
        header.id
    )
}

pub(crate) fn handoff_path(agent: &Name, id: &Id, written: Timestamp) -> String {
    format!("{HANDOFFS}/{agent}/{}/{id}.md", written.strftime("%Y-%m"))
}

pub(crate) fn events_path(machine: &Name, id: &Id, written: Timestamp) -> String {
    format!(
        "{EVENTS}/{machine}/{}/{id}.jsonl",
        written.strftime("%Y-%m")
    )
}

/// The names of the refs that hold one fleet's attachments. Several fleets may share a repo.
pub(crate) struct AttachmentRefs {
    pub prefix: String,
}

impl AttachmentRefs {
    const SEALED: &str = "sealed/";

    pub(crate) fn new(fleet: &Id) -> Self {
        Self {
            prefix: format!("refs/postbox/files/{}/", fleet.short()),
        }
    }

    pub(crate) fn format_plain(&self, hash: &FileHash) -> String {
        format!("{}{}", self.prefix, hash.storage_key())
    }

    /// It reveals neither the name nor the hash of the attachment `number` of `letter`.
    pub(crate) fn format_sealed(&self, letter: &Id, number: usize) -> String {
        format!("{}{}{letter}/{number}", self.prefix, Self::SEALED)
    }

    /// The letter of a sealed attachment's ref. `None` for any other ref.
    pub(crate) fn parse_sealed(&self, ref_name: &str) -> Option<Id> {
        let rest = ref_name
            .strip_prefix(&self.prefix)?
            .strip_prefix(Self::SEALED)?;
        rest.split_once('/')?.0.parse().ok()
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InboxPath<'a> {
    pub path: &'a str,
    pub mailbox: Name,
    /// The file's name without `.md`.
    pub stem: &'a str,
}

/// The classification of a path on the mail branch.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PathKind<'a> {
    Fleet,
    Machine(Name),
    Mailbox(Name),
    Letter(InboxPath<'a>),
    Handoff(Name),
    Events(Name),
    /// Possibly intended as a letter, but not a Markdown file in an inbox directory.
    Misplaced,
    Other,
}

/// Editors keep their settings, trash and copies of files in hidden directories, so a path in one
/// is [`PathKind::Other`].
pub fn classify_path(path: &str) -> PathKind<'_> {
    if path.contains("/.") {
        return PathKind::Other;
    }
    classify_path_including_hidden(path)
}

/// For removing what a hidden directory holds: a purged letter's copy, or what version 0.1.0
/// indexed there.
pub(crate) fn classify_path_including_hidden(path: &str) -> PathKind<'_> {
    let parts: Vec<&str> = path.split('/').collect();
    let file = parts[parts.len() - 1];
    let stem_of = |extension: &str| {
        file.rsplit_once('.')
            .filter(|(_, found)| found.eq_ignore_ascii_case(extension))
            .map(|(stem, _)| stem)
    };
    let markdown = stem_of("md").or_else(|| stem_of("markdown"));
    let has_segment = |index: usize, word: &str| {
        parts
            .get(index)
            .is_some_and(|part| part.eq_ignore_ascii_case(word))
    };
    let exact_name = |text: &str| {
        text.parse::<Name>()
            .ok()
            .filter(|name| name.as_str() == text)
    };

    if file.starts_with('.') || path == README {
        return PathKind::Other;
    }
    if !has_segment(0, ROOT) {
        return if has_segment(0, "inbox") && markdown.is_some() {
            PathKind::Misplaced
        } else {
            PathKind::Other
        };
    }
    let kind = match parts[1..] {
        _ if path == FLEET => Some(PathKind::Fleet),
        ["machines", _] => stem_of("yaml").and_then(exact_name).map(PathKind::Machine),
        ["mailboxes", _] => stem_of("yaml").and_then(exact_name).map(PathKind::Mailbox),
        ["handoffs", agent, _, ..] => exact_name(agent).map(PathKind::Handoff),
        ["events", machine, _, ..] => exact_name(machine).map(PathKind::Events),
        [_, directory, _, ..] if has_segment(1, "inbox") => {
            markdown.zip(directory.parse().ok()).map(|(stem, mailbox)| {
                PathKind::Letter(InboxPath {
                    path,
                    mailbox,
                    stem,
                })
            })
        }
        _ => None,
    };
    kind.unwrap_or(if has_segment(1, "inbox") || markdown.is_some() {
        PathKind::Misplaced
    } else {
        PathKind::Other
    })
}
