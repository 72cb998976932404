//! Resolves a query against the fleet, and lists the letters that match it.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ops::Range;

use jiff::Timestamp;

use super::letter_view::build_letter_view;
use super::snooze;
use super::thread_lists::build_thread_rows;
use super::views::{Excerpt, LetterView, Listing, ThreadRow};
use crate::engine::Engine;
use crate::indexer::with_index;
use crate::mail::query::{Filter, LetterFlag, LetterQuery, QueryContext, QueryError};
use crate::mail::{Header, Name, Origin, ValueError, address, when};
use crate::store::Index;
use crate::store::index::{FlagScope, LetterRowId, SearchPlan};
use crate::{Result, text};

/// The matches beyond the limit are counted up to this many, so that the cost of a search does not
/// grow with the number of matches.
const MAX_COUNTED_MATCHES: usize = 1_000;
/// The same for the dashboard, which searches on every key.
const MAX_COUNTED_ROWS: usize = 100;
const EXCERPT_BYTES_BEFORE: usize = 24;
const EXCERPT_BYTES_AFTER: usize = 72;

/// What one row of a result stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RowGrouping {
    Letter,
    /// Its newest match.
    Thread,
}

struct FleetContext<'a> {
    engine: &'a Engine,
    origins: OnceCell<Vec<Origin>>,
}

impl QueryContext for FleetContext<'_> {
    fn parse_instant(&self, input: &str) -> Result<Timestamp, ValueError> {
        when::parse_past_instant(input, self.engine.now(), &self.engine.clock().zone())
    }

    fn is_fleet_origin(&self, origin: &Origin) -> bool {
        // `check_names` reports a roster that cannot be loaded.
        let load_origins = || {
            let roster = self.engine.load_roster();
            roster.map_or_else(|_| Vec::new(), |roster| roster.fleet.origins.clone())
        };
        self.origins.get_or_init(load_origins).contains(origin)
    }
}

/// Parses `input`, and checks that each name and origin in it is in the roster or on a letter.
pub(crate) fn parse_query(engine: &Engine, input: &str) -> Result<LetterQuery> {
    let context = FleetContext {
        engine,
        origins: OnceCell::new(),
    };
    let query = LetterQuery::parse(input, &context)?;
    if query.senders.len() + query.recipients.len() + query.origins.len() > 0 {
        check_names(engine, &query)?;
    }
    Ok(query)
}

fn check_names(engine: &Engine, query: &LetterQuery) -> Result<()> {
    let roster = engine.load_roster()?;
    let check = |filter, value: &str, known: &[&str]| -> Result<()> {
        if known.contains(&value) || with_index(engine, |index| index.has_tag(filter, value))? {
            return Ok(());
        }
        Err(QueryError::UnknownValue {
            filter,
            value: value.to_owned(),
            nearest: text::find_nearest(value, known.iter().copied()).map(str::to_owned),
        }
        .into())
    };
    let mut names: Vec<&str> = roster.mailboxes.keys().map(Name::as_str).collect();
    for sender in &query.senders {
        check(Filter::From, sender.as_str(), &names)?;
    }
    names.extend(address::list_addresses(&roster));
    names.push(Name::BOARD);
    for recipient in &query.recipients {
        check(Filter::To, recipient.as_str(), &names)?;
    }
    let origins: Vec<&str> = roster.fleet.origins.iter().map(Origin::as_str).collect();
    query
        .origins
        .iter()
        .try_for_each(|origin| check(Filter::Origin, origin.as_str(), &origins))
}

pub(crate) fn plan_search(
    engine: &Engine,
    index: &Index,
    query: &LetterQuery,
) -> Result<SearchPlan> {
    let mut scope = FlagScope::default();
    if !query.flags.is_empty() && !query.recipients.is_empty() {
        // A role or a group stands for all the copies of the letters that were addressed to it.
        let roster = engine.load_roster()?;
        let mut recipients = query.recipients.iter();
        if recipients.all(|name| roster.mailboxes.contains_key(name)) {
            scope.mailboxes.clone_from(&query.recipients);
        }
    }
    if query.flags.contains(&LetterFlag::Overdue) {
        scope.last_ended_day = engine.clock().find_last_ended_day();
    }
    if query.flags.contains(&LetterFlag::Snoozed) {
        scope.snoozed = snooze::list_snoozed(engine, index)?;
    }
    index.plan_search(query, scope)
}

/// The first `limit` rows of `plan`, with up to `max_counted` further letters counted.
fn list_match_page(
    index: &Index,
    plan: &SearchPlan,
    grouping: RowGrouping,
    limit: usize,
    max_counted: usize,
) -> Result<Listing<LetterRowId>> {
    let (mut page, mut threads) = (Listing::from(Vec::new()), HashSet::new());
    index.scan_matches(plan, |row_id| {
        let is_grouped = grouping == RowGrouping::Thread && page.omitted_count == 0;
        if is_grouped && !threads.insert(index.get_thread_id(row_id)?) {
            return Ok(true);
        }
        if page.items.len() < limit {
            page.items.push(row_id);
        } else if page.omitted_count < max_counted {
            page.omitted_count += 1;
        } else {
            page.is_count_capped = true;
        }
        Ok(!page.is_count_capped)
    })?;
    Ok(page)
}

/// The letters that match `input`, newest first. A blank `input` matches none.
pub fn search_letters(engine: &Engine, input: &str, limit: usize) -> Result<Listing<LetterView>> {
    let query = parse_query(engine, input)?;
    with_index(engine, |index| {
        let plan = plan_search(engine, index, &query)?;
        if query == LetterQuery::default() {
            return Ok(Vec::new().into());
        }
        let page = list_match_page(
            index,
            &plan,
            RowGrouping::Letter,
            limit,
            MAX_COUNTED_MATCHES,
        )?;
        let views = page.items.iter().map(|&row_id| {
            let letter = index.get_letter(row_id)?;
            Ok(LetterView {
                excerpt: find_excerpt(index, &plan, row_id, &letter.header)?,
                ..build_letter_view(engine, letter)
            })
        });
        let mut views = views.collect::<Result<Vec<_>>>()?;
        snooze::annotate_snoozes(engine, index, &mut views)?;
        Ok(page.with_items(views))
    })
}

/// The letters that match `input`, as rows for the dashboard.
pub(crate) fn search_threads(
    engine: &Engine,
    input: &str,
    grouping: RowGrouping,
    limit: usize,
) -> Result<Listing<ThreadRow>> {
    let query = parse_query(engine, input)?;
    with_index(engine, |index| {
        let plan = plan_search(engine, index, &query)?;
        let page = list_match_page(index, &plan, grouping, limit, MAX_COUNTED_ROWS)?;
        let entries = page.items.iter().map(|&row_id| (row_id, None));
        let mut rows = build_thread_rows(engine, index, entries)?;
        for (row, &row_id) in rows.iter_mut().zip(&page.items).filter(|_| plan.has_text()) {
            let header = index.get_letter(row_id)?.header;
            row.letter.excerpt = find_excerpt(index, &plan, row_id, &header)?;
        }
        Ok(page.with_items(rows))
    })
}

fn find_excerpt(
    index: &Index,
    plan: &SearchPlan,
    row_id: LetterRowId,
    header: &Header,
) -> Result<Option<Excerpt>> {
    if !plan.has_text() {
        return Ok(None);
    }
    let body = index.get_body(row_id)?.unwrap_or_default();
    let found = plan.find_match(header, &body);
    Ok(found.map(|(field, range)| build_excerpt(field, range)))
}

/// The bytes `range` of `field` with their context, cut at spaces where there are any.
fn build_excerpt(field: &str, range: Range<usize>) -> Excerpt {
    let start = field.floor_char_boundary(range.start.saturating_sub(EXCERPT_BYTES_BEFORE));
    let end = field.floor_char_boundary(range.end + EXCERPT_BYTES_AFTER);
    let (before, after) = (&field[start..range.start], &field[range.end..end]);
    let before = match before.split_once(char::is_whitespace) {
        _ if start == 0 => before.to_owned(),
        split => format!("…{}", split.map_or(before, |(_, rest)| rest)),
    };
    let after = match after.rsplit_once(char::is_whitespace) {
        _ if end == field.len() => after.to_owned(),
        split => format!("{}…", split.map_or(after, |(rest, _)| rest)),
    };
    let matched = collapse_whitespace(&field[range]);
    let text = collapse_whitespace(&format!("{before}{matched}{after}"));
    // The match starts with a letter or a digit, so it keeps the space before it.
    let match_end = collapse_whitespace(&(before + &matched)).len();
    Excerpt {
        range: match_end.saturating_sub(matched.len())..match_end,
        text,
    }
}

fn collapse_whitespace(input: &str) -> String {
    let line = text::to_single_line(input);
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}
