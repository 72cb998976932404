//! Traffic, response times, open asks and cost, by mailbox and by origin.

use std::collections::BTreeMap;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use super::{search, usage};
use crate::Result;
use crate::engine::Engine;
use crate::indexer::with_index;
use crate::mail::query::{LetterFlag, LetterQuery, QueryError};
use crate::mail::{DeliveryProgress, Name, Roster, when};
use crate::store::Index;
use crate::store::index::LetterSummary;
use crate::store::state::records::Usage;

const DEFAULT_PERIOD: SignedDuration = SignedDuration::from_hours(7 * 24);
const MAX_BUCKETS: usize = 31;
/// The usual rule of thumb for English text.
const BYTES_PER_TOKEN: u64 = 4;
/// An allowance for the line that introduces a letter in a model's context.
const HEADER_BYTES: u64 = 200;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Report {
    pub since: Timestamp,
    pub until: Timestamp,
    /// The days that each entry of an `activity` array covers.
    pub bucket_days: usize,
    pub total: ReportRow,
    /// Busiest first.
    pub mailboxes: Vec<ReportRow>,
    pub origins: Vec<ReportRow>,
    /// This machine's agents on the days of the period. A query does not narrow it.
    pub usage: Vec<AgentUsage>,
}

/// A mailbox's asks and times are those of its own copies. An origin counts each ask once.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct ReportRow {
    pub name: String,
    pub sent: usize,
    /// Copies that were not recalled.
    pub received: usize,
    pub answered: usize,
    /// Includes the asks from before the period.
    pub open: usize,
    pub overdue: usize,
    pub median_pickup_seconds: Option<i64>,
    pub median_answer_seconds: Option<i64>,
    /// For the letters that agents picked up, from their sizes.
    pub estimated_reading_tokens: u64,
    /// Letters in each bucket, oldest first.
    pub activity: Vec<u64>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct AgentUsage {
    pub name: Name,
    #[serde(flatten)]
    pub total: Usage,
    /// Only the days with any usage.
    pub days: BTreeMap<Date, Usage>,
    /// Wakes and worker runs in each bucket, oldest first.
    pub activity: Vec<u64>,
}

/// Divides the local days of a period into equal buckets.
struct Buckets {
    zone: TimeZone,
    first_day: Date,
    last_day: Date,
    days_each: usize,
}

impl Buckets {
    fn new(zone: TimeZone, since: Timestamp, until: Timestamp) -> Self {
        // `until` is exclusive.
        let last_instant = until.checked_sub(SignedDuration::from_nanos(1));
        let mut buckets = Self {
            first_day: zone.to_datetime(since).date(),
            last_day: zone.to_datetime(last_instant.unwrap_or(until)).date(),
            zone,
            days_each: 1,
        };
        buckets.days_each = buckets.count().div_ceil(MAX_BUCKETS);
        buckets
    }

    /// A day outside the period, from a skewed clock, goes to the nearest bucket.
    fn get_index(&self, day: Date) -> usize {
        let elapsed = day.min(self.last_day).duration_since(self.first_day);
        usize::try_from(elapsed.as_hours() / 24).unwrap_or(0) / self.days_each
    }

    fn count(&self) -> usize {
        self.get_index(self.last_day) + 1
    }
}

#[derive(Default)]
struct Accumulator {
    row: ReportRow,
    pickup_seconds: Vec<i64>,
    answer_seconds: Vec<i64>,
}

impl Accumulator {
    fn add_activity(&mut self, bucket: usize) {
        let activity = &mut self.row.activity;
        activity.resize(activity.len().max(bucket + 1), 0);
        activity[bucket] += 1;
    }

    fn add_copy(&mut self, sent: Timestamp, progress: &DeliveryProgress, token_count: u64) {
        self.row.received += 1;
        if let Some(delivered) = progress.delivered {
            self.pickup_seconds.push(measure_seconds(sent, delivered));
            self.row.estimated_reading_tokens += token_count;
        }
    }

    fn add_answer(&mut self, sent: Timestamp, answered: Option<Timestamp>) {
        self.answer_seconds
            .extend(answered.map(|answered| measure_seconds(sent, answered)));
    }

    fn add_open_ask(&mut self, is_overdue: bool) {
        self.row.open += 1;
        self.row.overdue += usize::from(is_overdue);
    }

    fn finish(mut self, name: String, buckets: &Buckets) -> ReportRow {
        self.row.activity.resize(buckets.count(), 0);
        ReportRow {
            name,
            answered: self.answer_seconds.len(),
            median_pickup_seconds: compute_median(&mut self.pickup_seconds),
            median_answer_seconds: compute_median(&mut self.answer_seconds),
            ..self.row
        }
    }
}

/// The two times come from different machines, so the difference can be negative.
fn measure_seconds(start: Timestamp, end: Timestamp) -> i64 {
    (end.as_second() - start.as_second()).max(0)
}

fn compute_median(values: &mut [i64]) -> Option<i64> {
    values.sort_unstable();
    let upper = *values.get(values.len() / 2)?;
    Some(upper.midpoint(values[(values.len() - 1) / 2]))
}

#[derive(Default)]
struct AccumulatorMap(BTreeMap<String, Accumulator>);

impl AccumulatorMap {
    fn get_mut(&mut self, name: &str) -> &mut Accumulator {
        self.0.entry(name.to_owned()).or_default()
    }

    fn finish(self, buckets: &Buckets) -> Vec<ReportRow> {
        let rows = self.0.into_iter();
        let mut rows = Vec::from_iter(rows.map(|(name, row)| row.finish(name, buckets)));
        rows.sort_by_key(|row| std::cmp::Reverse(row.sent + row.received));
        rows
    }
}

#[derive(Default)]
struct Accumulators {
    total: Accumulator,
    mailboxes: AccumulatorMap,
    origins: AccumulatorMap,
}

impl Accumulators {
    fn add_letter(
        &mut self,
        roster: &Roster,
        letter: &LetterSummary,
        sent: Timestamp,
        bucket: usize,
    ) {
        let copies = || {
            let copies = letter.copies.iter();
            copies.filter(|(_, progress)| !progress.is_recalled())
        };
        let estimate_tokens = |reader: &Name| match roster.is_agent(reader) {
            true => (HEADER_BYTES + u64::from(letter.body_bytes)).div_ceil(BYTES_PER_TOKEN),
            false => 0,
        };
        let first_answer = copies().filter_map(|(_, progress)| progress.answered).min();
        for group in [&mut self.total, self.origins.get_mut(&letter.origin)] {
            group.row.sent += 1;
            group.add_activity(bucket);
            group.add_answer(sent, first_answer);
            for (mailbox, progress) in copies() {
                group.add_copy(sent, progress, estimate_tokens(mailbox));
            }
        }
        let sender = self.mailboxes.get_mut(letter.sender.as_str());
        sender.row.sent += 1;
        sender.add_activity(bucket);
        for (mailbox, progress) in copies() {
            let recipient = self.mailboxes.get_mut(mailbox.as_str());
            recipient.add_activity(bucket);
            recipient.add_copy(sent, progress, estimate_tokens(mailbox));
            recipient.add_answer(sent, progress.answered);
        }
    }

    fn add_open_asks(&mut self, engine: &Engine, index: &Index, query: &LetterQuery) -> Result<()> {
        let mut open_query = query.clone();
        open_query.flags.push(LetterFlag::Open);
        let plan = search::plan_search(engine, index, &open_query)?;
        let mut matches = index.list_matches(&plan)?;
        matches.reverse();
        let mut copies = index.list_open_copies(engine.clock().find_last_ended_day())?;
        copies.retain(|copy| matches.binary_search(&copy.row_id).is_ok());
        for ask in copies.chunk_by(|a, b| a.row_id == b.row_id) {
            let (origin, is_overdue) = (&ask[0].origin, ask[0].is_overdue);
            self.total.add_open_ask(is_overdue);
            self.origins.get_mut(origin).add_open_ask(is_overdue);
            for copy in ask {
                self.mailboxes
                    .get_mut(&copy.mailbox)
                    .add_open_ask(is_overdue);
            }
        }
        Ok(())
    }
}

/// Reports on the letters that match `input` and were sent at or after `since`, which is a WHEN.
/// If neither gives a time, the period is the last seven days.
pub(crate) fn get_report(engine: &Engine, input: &str, since: Option<&str>) -> Result<Report> {
    let (now, zone) = (engine.now(), engine.clock().zone());
    let query = search::parse_query(engine, input)?;
    let parse_since = |since: &str| {
        when::parse_past_instant(since, now, &zone).map_err(|source| QueryError::InvalidTime {
            part: format!("--since {since}"),
            source,
        })
    };
    let after = match since.map(parse_since).transpose()?.max(query.after) {
        None if query.before.is_none() => Some(now - DEFAULT_PERIOD),
        after => after,
    };
    let period_query = LetterQuery {
        after,
        ..query.clone()
    };
    let until = query.before.map_or(now, |before| before.min(now));
    let roster = engine.load_roster()?;
    with_index(engine, |index| {
        let plan = search::plan_search(engine, index, &period_query)?;
        let row_ids = index.list_matches(&plan)?;
        let oldest = row_ids.last().map(|row_id| row_id.sent());
        let since = after.or(oldest).unwrap_or(until);
        let buckets = Buckets::new(zone.clone(), since, until);
        let mut accumulators = Accumulators::default();
        if query == LetterQuery::default() {
            // A mailbox or a client with no mail is a finding too.
            for mailbox in roster
                .mailboxes
                .values()
                .filter(|mailbox| roster.is_active(mailbox))
            {
                accumulators.mailboxes.get_mut(mailbox.name.as_str());
            }
            for origin in &roster.fleet.origins {
                accumulators.origins.get_mut(origin.as_str());
            }
        }
        for row_id in row_ids {
            if let Some(letter) = index.find_letter_summary(row_id)? {
                let bucket = buckets.get_index(buckets.zone.to_datetime(row_id.sent()).date());
                accumulators.add_letter(&roster, &letter, row_id.sent(), bucket);
            }
        }
        if since <= now {
            accumulators.add_open_asks(engine, index, &query)?;
        }
        Ok(Report {
            since,
            until,
            bucket_days: buckets.days_each,
            total: accumulators.total.finish("all".to_owned(), &buckets),
            mailboxes: accumulators.mailboxes.finish(&buckets),
            origins: accumulators.origins.finish(&buckets),
            usage: list_agent_usage(engine, &buckets)?,
        })
    })
}

fn list_agent_usage(engine: &Engine, buckets: &Buckets) -> Result<Vec<AgentUsage>> {
    let mut agents: BTreeMap<Name, AgentUsage> = BTreeMap::new();
    let days = usage::load_usage_history(engine)?.0.into_iter();
    let period = buckets.first_day..=buckets.last_day;
    for (day, usage_by_agent) in days.filter(|(day, _)| period.contains(day)) {
        for (name, usage) in usage_by_agent {
            let agent = agents.entry(name.clone()).or_insert_with(|| AgentUsage {
                name,
                total: Usage::default(),
                days: BTreeMap::new(),
                activity: vec![0; buckets.count()],
            });
            agent.total += usage;
            agent.days.insert(day, usage);
            agent.activity[buckets.get_index(day)] +=
                u64::from(usage.wakes) + u64::from(usage.worker_runs);
        }
    }
    Ok(agents.into_values().collect())
}
