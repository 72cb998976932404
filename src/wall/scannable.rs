//! The types that can leave the machine, and the text fields of each that the gate scans.

use super::Field;
use crate::mail::{Handoff, Letter, Origin, Presence, RosterEdit, WorkingNote};

pub trait Scannable {
    /// All of its free text.
    fn list_text_fields(&self) -> Vec<(Field, String)>;

    fn origin(&self) -> Option<&Origin> {
        None
    }
}

/// The digest, as the host shows it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Readme(pub String);

fn join_lines<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join("\n")
}

impl Scannable for Letter {
    fn list_text_fields(&self) -> Vec<(Field, String)> {
        let header = &self.header;
        vec![
            (Field::Subject, header.subject.clone()),
            (Field::Body, self.body.clone()),
            (Field::Refs, join_lines(&header.refs)),
            (Field::Options, join_lines(&header.workflow.options)),
            (
                Field::Attachments,
                join_lines(header.attachments.iter().map(|file| &file.name)),
            ),
        ]
    }

    fn origin(&self) -> Option<&Origin> {
        Some(&self.header.origin)
    }
}

impl Scannable for Handoff {
    fn list_text_fields(&self) -> Vec<(Field, String)> {
        vec![(Field::Body, self.body.clone())]
    }
}

impl Scannable for WorkingNote {
    fn list_text_fields(&self) -> Vec<(Field, String)> {
        let parts = [&self.note]
            .into_iter()
            .chain(&self.paths)
            .chain(&self.branch);
        parts.map(|part| (Field::Text, part.clone())).collect()
    }
}

impl Scannable for Presence {
    fn list_text_fields(&self) -> Vec<(Field, String)> {
        self.agents
            .values()
            .flat_map(|agent| &agent.working)
            .flat_map(WorkingNote::list_text_fields)
            .collect()
    }
}

impl Scannable for Readme {
    fn list_text_fields(&self) -> Vec<(Field, String)> {
        vec![(Field::Text, self.0.clone())]
    }
}

impl Scannable for RosterEdit {
    fn list_text_fields(&self) -> Vec<(Field, String)> {
        let texts = match self {
            Self::Register { machine, fleet, .. } => {
                let fleet = fleet
                    .iter()
                    .flat_map(|fleet| [fleet.name.clone(), join_lines(&fleet.origins)]);
                [join_lines([&machine.name, &machine.founder])]
                    .into_iter()
                    .chain(fleet)
                    .collect()
            }
            Self::AddAgent { name, .. } => vec![name.to_string()],
            Self::Describe {
                about,
                roles,
                groups,
                ..
            } => about
                .iter()
                .cloned()
                .chain([join_lines(roles.iter().chain(groups).flatten())])
                .collect(),
            Self::AddOrigin { origin } => vec![origin.to_string()],
            Self::Allow { value } => vec![value.clone()],
            // These add no text that is not on the remote already.
            Self::SetState { .. }
            | Self::SetAway { .. }
            | Self::Move { .. }
            | Self::RetireMachine { .. }
            | Self::RemoveOrigin { .. }
            | Self::Restore { .. } => Vec::new(),
        };
        texts.into_iter().map(|text| (Field::Text, text)).collect()
    }
}
