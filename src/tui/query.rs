//! The data that the dashboard can request from the engine, and the results.

use jiff::Timestamp;

use super::sidebar_item::SidebarItem;
use crate::ErrorReport;
use crate::engine::letter_builder::LetterBuilder;
use crate::mail::{Draft, Id, Name};
use crate::query::Report;
use crate::query::views::{AgentPage, LetterView, Listing, Overview, ThreadRow};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Query {
    Overview(Timestamp),
    Rows(SidebarItem, usize),
    /// The thread that contains this letter.
    Thread(Id),
    Agent(Name),
    PrivateTerms,
    LetterBuilder,
    Reply {
        to: Id,
        all: bool,
    },
    Recent,
    Matches(String),
    Report {
        input: String,
        since: &'static str,
    },
    /// The files and directories that complete this input.
    Paths(String),
}

pub enum QueryResult {
    Overview(Box<Overview>),
    Rows(SidebarItem, Listing<ThreadRow>),
    Thread(Id, Vec<LetterView>),
    Agent(Box<AgentPage>),
    PrivateTerms(Vec<String>),
    LetterBuilder(Box<LetterBuilder>),
    Reply(Box<Draft>),
    Recent(Vec<ThreadRow>),
    Matches(Result<Listing<ThreadRow>, ErrorReport>),
    Report(Query, Box<Report>),
    Paths(String, Vec<PathCompletion>),
}

pub struct PathCompletion {
    pub label: String,
    /// The input that selects it. A directory's ends with a slash.
    pub path: String,
    /// `None` for a directory.
    pub size: Option<usize>,
}
