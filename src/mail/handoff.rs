use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::front_matter::FrontMatter;
use super::letter::FrontMatterWriter;
use super::{Id, Letter, Name, parser};
use crate::text;

/// A note from an agent to its own next session.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Handoff {
    pub id: Id,
    pub agent: Name,
    pub machine: Name,
    pub written: Timestamp,
    /// The tip of the fleet repo's default branch at the time.
    pub fleet_commit: Option<String>,
    /// `HEAD` of the repo that the agent worked in.
    pub work_commit: Option<String>,
    pub body: String,
}

impl Handoff {
    /// The file, up to its signature line.
    pub fn to_file(&self) -> String {
        let mut fields = FrontMatterWriter::default();
        fields.write_string("id", Some(&self.id));
        fields.write_string("agent", Some(&self.agent));
        fields.write_string("machine", Some(&self.machine));
        fields.write_raw("written", Some(self.written));
        fields.write_string("fleet_commit", self.fleet_commit.as_ref());
        fields.write_string("work_commit", self.work_commit.as_ref());
        format!("{}{}\n", fields.finish(), self.body)
    }

    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let decoded = text::decode(bytes).ok()?;
        let front_matter = FrontMatter::parse(parser::strip_signature(&decoded)).ok()?;
        // A commit id reaches git's command line, so nothing but hex may pass.
        let commit = |key| {
            front_matter
                .get_scalar(key)
                .filter(|id| id.bytes().all(|b| b.is_ascii_hexdigit()))
        };
        Some(Self {
            id: front_matter.get_scalar("id")?.parse().ok()?,
            agent: front_matter.get_scalar("agent")?.parse().ok()?,
            machine: front_matter.get_scalar("machine")?.parse().ok()?,
            written: front_matter.get_scalar("written")?.parse().ok()?,
            fleet_commit: commit("fleet_commit"),
            work_commit: commit("work_commit"),
            body: Letter::normalise_body(front_matter.body),
        })
    }
}
