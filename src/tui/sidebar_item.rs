//! An item of the sidebar, which selects the rows of the list pane.

use super::format;
use crate::mail::query::Filter;
use crate::mail::{Name, Origin};
use crate::query::views::ThreadFilter;
use crate::store::state::records::SavedView;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SidebarItem {
    Threads(ThreadFilter),
    Held,
    Drafts,
    Problems,
    Settings,
    /// The letters that match this query.
    SearchResults(String),
    View(SavedView),
    /// The threads about the firm or one client.
    Origin(Origin),
    /// The report on the letters that match this query, which is empty for all mail.
    Report(String),
}

impl SidebarItem {
    pub fn mailbox(name: &Name) -> Self {
        Self::Threads(ThreadFilter::Mailbox(name.clone()))
    }

    /// The query that selects this item's letters, if there is one.
    pub fn get_query(&self) -> Option<String> {
        Some(match self {
            Self::Threads(ThreadFilter::All) => String::new(),
            Self::Threads(ThreadFilter::Awaiting) => "is:open".to_owned(),
            Self::Threads(ThreadFilter::Board) => format!("{}:{}", Filter::To, Name::BOARD),
            Self::Threads(ThreadFilter::Mailbox(name)) => format!("{}:{name}", Filter::To),
            Self::Origin(origin) => format!("{}:{origin}", Filter::Origin),
            Self::SearchResults(query)
            | Self::Report(query)
            | Self::View(SavedView { query, .. }) => query.clone(),
            _ => return None,
        })
    }

    /// Whether its rows come from [`Query::Rows`](super::query::Query::Rows).
    pub fn has_letter_rows(&self) -> bool {
        matches!(
            self,
            Self::Threads(_) | Self::SearchResults(_) | Self::View(_) | Self::Origin(_)
        )
    }

    pub fn title(&self) -> String {
        let title = match self {
            Self::Threads(ThreadFilter::NeedsYou) => "Needs you",
            Self::Threads(ThreadFilter::All) => "All mail",
            Self::Threads(ThreadFilter::Awaiting) => "Awaiting a reply",
            Self::Threads(ThreadFilter::NotSent) => "Not sent yet",
            Self::Threads(ThreadFilter::Board) => "Board",
            Self::Threads(ThreadFilter::Tasks) => "Tasks",
            Self::Threads(ThreadFilter::Snoozed) => "Snoozed",
            Self::Threads(ThreadFilter::Mailbox(name)) => return format::format_name(name),
            Self::Held => "Held by the wall",
            Self::Drafts => "Drafts",
            Self::Problems => "Problems",
            Self::Settings => "Settings",
            Self::View(view) => &view.name,
            Self::Origin(origin) => return format::format_origin(origin.as_str()),
            Self::Report(query) if query.is_empty() => "Report",
            Self::Report(query) => return format!("Report on “{query}”"),
            Self::SearchResults(words) => return format!("Found “{words}”"),
        };
        title.to_owned()
    }
}
