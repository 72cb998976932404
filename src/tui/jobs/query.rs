//! Executes a query through the engine.

use super::attachments::list_completions;
use crate::commands::send::reply;
use crate::engine::letter_builder::LetterBuilder;
use crate::engine::{Engine, identity, policy};
use crate::query::RowGrouping;
use crate::query::views::ThreadFilter;
use crate::tui::query::{Query, QueryResult};
use crate::tui::sidebar_item::SidebarItem;
use crate::tui::state::List;
use crate::{Result, query};

/// The maximum number of full-text matches in the Find dialog.
const MAX_MATCHES: usize = 20;

pub fn execute_query(engine: &Engine, request: &Query) -> Result<QueryResult> {
    Ok(match request {
        Query::Overview(since) => {
            QueryResult::Overview(query::get_overview(engine, *since)?.into())
        }
        Query::Rows(item, limit) => {
            let rows = match item {
                SidebarItem::Threads(filter) => query::list_threads(engine, filter, *limit)?,
                SidebarItem::SearchResults(terms) => {
                    query::search_threads(engine, terms, RowGrouping::Letter, *limit)?
                }
                SidebarItem::View(_) | SidebarItem::Origin(_) => {
                    let input = item.get_query().unwrap_or_default();
                    query::search_threads(engine, &input, RowGrouping::Thread, *limit)?
                }
                SidebarItem::Held
                | SidebarItem::Drafts
                | SidebarItem::Problems
                | SidebarItem::Report(_)
                | SidebarItem::Settings => Vec::new().into(),
            };
            QueryResult::Rows(item.clone(), rows)
        }
        Query::Thread(id) => QueryResult::Thread(id.clone(), query::get_thread(engine, id)?),
        Query::Agent(name) => QueryResult::Agent(query::get_agent_page(engine, name)?.into()),
        Query::PrivateTerms => QueryResult::PrivateTerms(policy::load_private_terms(engine)?),
        Query::LetterBuilder => QueryResult::LetterBuilder(LetterBuilder::open(engine)?.into()),
        Query::Reply { to, all } => QueryResult::Reply(
            reply::build_reply_draft(engine, &identity::get_founder_actor(engine)?, to, *all)?
                .into(),
        ),
        Query::Paths(input) => QueryResult::Paths(input.clone(), list_completions(input)),
        Query::Recent => QueryResult::Recent(
            query::list_threads(engine, &ThreadFilter::All, List::MAX_SEARCHED_ROWS)?.items,
        ),
        // The dialog shows an invalid query in place, since it is usually still being typed.
        Query::Matches(terms) => QueryResult::Matches(
            query::search_threads(engine, terms, RowGrouping::Letter, MAX_MATCHES)
                .map_err(|error| error.to_report()),
        ),
        Query::Report { input, since } => QueryResult::Report(
            request.clone(),
            query::get_report(engine, input, Some(since))?.into(),
        ),
    })
}
