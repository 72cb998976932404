//! Answers a [`LetterQuery`] from indexes, newest first.
//!
//! Words and immutable properties are one FTS5 expression, built only from quoted terms. Each
//! delivery status is a partial index, and a time is a range of row numbers.

mod document;
mod pattern;
mod source;
mod vocabulary;

use std::fmt::Display;
use std::ops::Range;

use jiff::civil::Date;
use strum::VariantArray;

use self::pattern::TextPattern;
use self::source::{RowSource, SourceCursor};
use self::vocabulary::TermPattern;
use super::{Index, LetterRowId};
use crate::Result;
use crate::mail::query::{ATTACHMENT, Filter, LetterFlag, LetterQuery};
use crate::mail::{Header, Kind, Name};

/// Reopening a source at a later row costs about as much as reading this many rows.
const MAX_SKIPPED_ROWS: usize = 512;

/// What the flags of a query depend on, besides the index.
#[derive(Default)]
pub(crate) struct FlagScope {
    /// The mailboxes whose copies the flags describe. Empty for all.
    pub mailboxes: Vec<Name>,
    pub last_ended_day: Option<Date>,
    pub snoozed: Vec<LetterRowId>,
}

pub(crate) struct SearchPlan {
    patterns: Vec<TextPattern>,
    /// The matches are their intersection. Empty if nothing can match.
    sources: Vec<RowSource>,
    /// Inclusive.
    range: (LetterRowId, LetterRowId),
}

fn list_tags(filter: Filter, values: impl IntoIterator<Item = impl Display>) -> Vec<String> {
    let tags = values
        .into_iter()
        .map(|value| TermPattern::Exact(document::format_tag(filter, value)).to_fts());
    tags.collect()
}

/// `None` if `query` has neither words nor immutable properties.
fn build_expression(query: &LetterQuery, patterns: &[TextPattern]) -> Option<String> {
    let urgent = query.flags.iter().find(|flag| **flag == LetterFlag::Urgent);
    let tags = [
        list_tags(Filter::From, &query.senders),
        list_tags(Filter::To, &query.recipients),
        list_tags(Filter::Origin, &query.origins),
        list_tags(Filter::Kind, &query.kinds),
        list_tags(Filter::Is, urgent),
        list_tags(Filter::Has, query.has_attachment.then_some(ATTACHMENT)),
    ];
    let clauses = patterns
        .iter()
        .flat_map(TextPattern::to_clauses)
        .chain(tags);
    let clauses: Vec<String> = clauses
        .filter(|alternatives| !alternatives.is_empty())
        .map(|alternatives| format!("({})", alternatives.join(" OR ")))
        .collect();
    (!clauses.is_empty()).then(|| clauses.join(" AND "))
}

/// Only an ask is open. Without this check, both lists would be read to their ends.
fn has_contradiction(query: &LetterQuery) -> bool {
    let needs_ask = |flag: &LetterFlag| matches!(flag, LetterFlag::Open | LetterFlag::Overdue);
    let mut ask_kinds = Kind::VARIANTS.iter().filter(|kind| kind.is_ask());
    query.flags.iter().any(needs_ask)
        && !ask_kinds.any(|kind| query.kinds.is_empty() || query.kinds.contains(kind))
}

impl SearchPlan {
    /// The first field of a letter that has a word or a phrase of the query, and the match in it.
    pub(crate) fn find_match<'a>(
        &self,
        header: &'a Header,
        body: &'a str,
    ) -> Option<(&'a str, Range<usize>)> {
        document::list_fields(header, body)
            .find_map(|field| Some((field, pattern::find_first_match(&self.patterns, field)?)))
    }

    pub(crate) fn has_text(&self) -> bool {
        !self.patterns.is_empty()
    }
}

impl Index {
    pub(crate) fn plan_search(
        &self,
        query: &LetterQuery,
        mut scope: FlagScope,
    ) -> Result<SearchPlan> {
        let patterns = query
            .texts
            .iter()
            .filter_map(|text| TextPattern::resolve(self, text).transpose())
            .collect::<Result<Vec<_>>>()?;
        let mut sources =
            Vec::from_iter(build_expression(query, &patterns).map(RowSource::FullText));
        scope.snoozed.sort_unstable_by(|a, b| b.cmp(a));
        scope.snoozed.dedup();
        sources.extend(query.flags.iter().filter_map(|flag| {
            let mailboxes = scope.mailboxes.clone();
            Some(match (flag, scope.last_ended_day) {
                (LetterFlag::Open, _) => RowSource::Open(mailboxes),
                (LetterFlag::Unread, _) => RowSource::Unread(mailboxes),
                (LetterFlag::Overdue, Some(day)) => RowSource::DueBy(day, mailboxes),
                (LetterFlag::Overdue, None) => RowSource::Listed(Vec::new()),
                (LetterFlag::Snoozed, _) => RowSource::Listed(scope.snoozed.clone()),
                (LetterFlag::Urgent, _) => return None,
            })
        }));
        let has_only_symbols = !query.texts.is_empty() && patterns.is_empty();
        if has_only_symbols
            || has_contradiction(query)
            || !patterns.iter().all(TextPattern::is_satisfiable)
        {
            sources.clear();
        } else if sources.is_empty() {
            sources.push(RowSource::All);
        }
        let first = query.after.map(LetterRowId::first_at);
        let end = query.before.map(LetterRowId::first_at);
        Ok(SearchPlan {
            patterns,
            sources,
            range: (
                first.unwrap_or(LetterRowId(i64::MIN)),
                LetterRowId(end.map_or(i64::MAX, |end| end.0 - 1)),
            ),
        })
    }

    /// Every match, newest first.
    pub(crate) fn list_matches(&self, plan: &SearchPlan) -> Result<Vec<LetterRowId>> {
        let mut matches = Vec::new();
        self.scan_matches(plan, |row_id| {
            matches.push(row_id);
            Ok(true)
        })?;
        Ok(matches)
    }

    /// Calls `visit` for each match, newest first, until it returns false. The first source drives
    /// a leapfrog join: it is reopened past any long run of rows that another source lacks.
    pub(crate) fn scan_matches(
        &self,
        plan: &SearchPlan,
        mut visit: impl FnMut(LetterRowId) -> Result<bool>,
    ) -> Result<()> {
        let Some((driver, others)) = plan.sources.split_first() else {
            return Ok(());
        };
        let mut cursors: Vec<SourceCursor> = others.iter().map(SourceCursor::new).collect();
        let (first, last) = plan.range;
        let mut resume_at = Some(last);
        while let Some(last) = resume_at.take() {
            let mut skipped_count = 0;
            driver.scan(self, (first, last), |row_id| {
                let mut candidate = row_id;
                for cursor in &mut cursors {
                    match cursor.seek(self, (first, candidate))? {
                        Some(next) => candidate = next,
                        None => return Ok(false),
                    }
                }
                if candidate == row_id {
                    skipped_count = 0;
                    return visit(row_id);
                }
                skipped_count += 1;
                resume_at = (skipped_count > MAX_SKIPPED_ROWS).then_some(candidate);
                Ok(resume_at.is_none())
            })?;
        }
        Ok(())
    }

    /// Whether any letter has `value` as its sender, recipient or origin, according to `filter`.
    pub(crate) fn has_tag(&self, filter: Filter, value: &str) -> Result<bool> {
        let sql = "SELECT 1 FROM words WHERE words MATCH ?";
        Ok(self
            .db
            .query_count(sql, [list_tags(filter, [value]).concat()])?
            > 0)
    }
}
