//! Parses QUERY, the one language of `search`, `report`, `export` and the dashboard's Find.

use jiff::Timestamp;
use strum::{Display, EnumString, VariantArray};

use super::{Kind, Name, Origin, ValueError};

/// macOS replaces straight quotes as they are typed.
const QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];
/// The most words in a value without quotes, as in `after:Fri 8 Jan 2027 at 3 pm`.
const MAX_VALUE_WORDS: usize = 7;
pub(crate) const ATTACHMENT: &str = "attachment";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Filter {
    From,
    To,
    Origin,
    Kind,
    Is,
    Has,
    After,
    Before,
}

impl Filter {
    /// The filter that `word` starts with, and the text after its colon.
    pub(crate) fn split(word: &str) -> Option<(Self, &str)> {
        let (name, value) = word.split_once(':')?;
        Some((name.parse().ok()?, value))
    }
}

/// A value of `is:`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum LetterFlag {
    Open,
    Overdue,
    Unread,
    Urgent,
    Snoozed,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum QueryText {
    /// Also matches longer words and other inflections.
    Word(String),
    Phrase(String),
}

/// A letter matches if it satisfies every field. A list of names, origins or kinds is satisfied by
/// any one of its entries, or by being empty.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LetterQuery {
    pub texts: Vec<QueryText>,
    pub senders: Vec<Name>,
    pub recipients: Vec<Name>,
    pub origins: Vec<Origin>,
    pub kinds: Vec<Kind>,
    pub flags: Vec<LetterFlag>,
    pub has_attachment: bool,
    /// Inclusive.
    pub after: Option<Timestamp>,
    /// Exclusive.
    pub before: Option<Timestamp>,
}

/// What the meaning of a value depends on. It is consulted only for the filters that need it.
pub trait QueryContext {
    fn parse_instant(&self, input: &str) -> Result<Timestamp, ValueError>;
    fn is_fleet_origin(&self, origin: &Origin) -> bool;
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum QueryError {
    #[error("`{filter}:` has no value")]
    MissingValue { filter: Filter },
    #[error("`{filter}:{value}` is not a filter that Postbox can read")]
    InvalidValue { filter: Filter, value: String },
    #[error("`{part}`: {}", .source.summary())]
    InvalidTime { part: String, source: ValueError },
    #[error("`{filter}:{value}` names nothing in this fleet")]
    UnknownValue {
        filter: Filter,
        value: String,
        nearest: Option<String>,
    },
    #[error("a view needs a name and a query")]
    BlankView,
    #[error("no view is named {name}")]
    UnknownView { name: String },
}

impl LetterQuery {
    /// Any part of `input` that is not a known filter is text.
    pub fn parse(input: &str, context: &impl QueryContext) -> Result<Self, QueryError> {
        let (mut query, mut rest) = (Self::default(), input.trim_start());
        while !rest.is_empty() {
            let (word, after_word) = split_word(rest);
            rest = if let Some((phrase, after_phrase)) = split_quoted(rest) {
                query.texts.push(QueryText::Phrase(phrase.to_owned()));
                after_phrase
            } else if let Some((filter, value_start)) = Filter::split(word) {
                let after_colon = &rest[word.len() - value_start.len()..];
                let (value, after_value) = split_value(filter, after_colon, context);
                query.add_filter(filter, value.trim(), context)?;
                after_value
            } else {
                query.texts.push(QueryText::Word(word.to_owned()));
                after_word
            }
            .trim_start();
        }
        Ok(query)
    }

    fn add_filter(
        &mut self,
        filter: Filter,
        value: &str,
        context: &impl QueryContext,
    ) -> Result<(), QueryError> {
        let items = || {
            let items = value.split(',').map(str::trim);
            items.filter(|item| !item.is_empty())
        };
        if items().next().is_none() {
            return Err(QueryError::MissingValue { filter });
        }
        let parse_instant = || {
            let result = context.parse_instant(value);
            result.map_err(|source| QueryError::InvalidTime {
                part: format!("{filter}:{value}"),
                source,
            })
        };
        match filter {
            Filter::From => add_items(&mut self.senders, items(), Name::from_display_name),
            Filter::To => add_items(&mut self.recipients, items(), Name::from_display_name),
            Filter::Origin => add_items(&mut self.origins, items(), |item| item.parse().ok()),
            Filter::Kind => add_items(&mut self.kinds, items(), |item| item.parse().ok()),
            // Flags are conjunctive, so a list of them would not mean what the other lists mean.
            Filter::Is => add_items(&mut self.flags, [value], |item| item.parse().ok()),
            Filter::Has => {
                self.has_attachment = true;
                let singular = value.trim_end_matches(['s', 'S']);
                singular.eq_ignore_ascii_case(ATTACHMENT).ok_or(value)
            }
            Filter::After => {
                self.after = self.after.max(Some(parse_instant()?));
                Ok(())
            }
            Filter::Before => {
                self.before = self.before.into_iter().chain([parse_instant()?]).min();
                Ok(())
            }
        }
        .map_err(|value| QueryError::InvalidValue {
            filter,
            value: value.to_owned(),
        })
    }
}

/// Appends each new item to `values`. The error is the first item that `parse` rejects.
fn add_items<'a, T: PartialEq>(
    values: &mut Vec<T>,
    items: impl IntoIterator<Item = &'a str>,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<(), &'a str> {
    for item in items {
        let value = parse(item).ok_or(item)?;
        if !values.contains(&value) {
            values.push(value);
        }
    }
    Ok(())
}

fn split_word(input: &str) -> (&str, &str) {
    input.split_at(input.find(char::is_whitespace).unwrap_or(input.len()))
}

/// `None` unless `input` starts with a quote that is closed.
fn split_quoted(input: &str) -> Option<(&str, &str)> {
    input.strip_prefix(QUOTES)?.split_once(QUOTES)
}

/// A shell removes the quotes of `origin:"Harbour Co"`, so a value without quotes extends over the
/// following words if they complete a time or an origin.
fn split_value<'a>(
    filter: Filter,
    input: &'a str,
    context: &impl QueryContext,
) -> (&'a str, &'a str) {
    if let Some(quoted) = split_quoted(input) {
        return quoted;
    }
    let is_complete = |value: &str| match filter {
        Filter::After | Filter::Before => context.parse_instant(value).is_ok(),
        Filter::Origin => value
            .parse()
            .is_ok_and(|origin| context.is_fleet_origin(&origin)),
        _ => false,
    };
    let (first, after_first) = split_word(input);
    let remainders = std::iter::successors(Some(after_first), |rest| {
        let next = rest.trim_start();
        (!next.is_empty()).then(|| split_word(next).1)
    });
    let longest = remainders
        .take(MAX_VALUE_WORDS)
        .skip(1)
        .map(|rest| input.split_at(input.len() - rest.len()))
        .filter(|(value, _)| !first.is_empty() && is_complete(value))
        .last();
    longest.unwrap_or((first.trim_start_matches(QUOTES), after_first))
}
