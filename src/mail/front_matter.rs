//! The values in a header, which may be written manually. Only quoted values are parsed as YAML.

use super::ParseError;
use super::header_field::Field;
use super::header_scanner::{self, Entry};
use super::line_defect::LineDefect;
use crate::text::yaml;

/// Keys without which a letter cannot be delivered safely. If one is repeated, its first value holds.
const ESSENTIAL_KEYS: [&str; 2] = ["from", "requires"];

pub(super) struct FrontMatter<'a> {
    entries: Vec<Entry<'a>>,
    is_fenced: bool,
    pub body: &'a str,
}

impl<'a> FrontMatter<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, ParseError> {
        let scanned = header_scanner::scan_file(text)?;
        let front_matter = Self {
            entries: scanned.entries,
            is_fenced: scanned.is_fenced,
            body: scanned.body,
        };
        if front_matter.list_fields().any(is_too_complex) {
            return Err(ParseError::HeaderTooComplex);
        }
        Ok(front_matter)
    }

    pub(super) fn from_fields(fields: impl IntoIterator<Item = Field<'a>>) -> Self {
        Self {
            entries: fields.into_iter().map(Entry::Field).collect(),
            is_fenced: true,
            body: "",
        }
    }

    fn list_fields(&self) -> impl Iterator<Item = &Field<'a>> {
        self.entries.iter().filter_map(Entry::as_field)
    }

    /// Concatenates the lines of the header that are meant for the reader. If the body is blank,
    /// those include every unknown field. Unless `is_manual`, such a field may be a later version's.
    pub(super) fn collect_body_lines(&self, is_manual: bool) -> String {
        let is_body_blank = self.body.trim().is_empty();
        let lines = self.entries.iter().filter_map(|entry| match entry {
            Entry::Text(line) => Some(line.text),
            Entry::Field(field)
                if (is_manual && field.is_prose()) || (is_body_blank && !field.is_known()) =>
            {
                Some(field.lines)
            }
            _ => None,
        });
        lines.collect()
    }

    pub(super) fn list_defects(&self) -> Vec<LineDefect> {
        let find_defect = |entry: &Entry| match entry {
            Entry::ConflictMarker(line) => Some(LineDefect::ConflictMarker { line: line.number }),
            Entry::Text(line) => self
                .is_fenced
                .then_some(LineDefect::NotAField { line: line.number }),
            Entry::Field(field) => {
                let line = field.line_number;
                let Some(key) = field.find_format_key() else {
                    let key = field.find_misspelled_key()?;
                    return Some(LineDefect::MisspelledKey { line, key });
                };
                let first = self.list_values(key).next()?;
                (![first, ""].contains(&field.value()))
                    .then_some(LineDefect::RepeatedKey { line, key })
            }
        };
        self.entries.iter().filter_map(find_defect).collect()
    }

    fn list_values(&self, key: &str) -> impl Iterator<Item = &'a str> {
        self.list_fields()
            .filter(move |field| field.has_key(key))
            .map(Field::value)
            .filter(|value| !value.is_empty())
    }

    /// `None` if `key` is absent, or has two different values.
    fn get_raw(&self, key: &str) -> Option<&'a str> {
        let mut values = self.list_values(key);
        let first = values.next()?;
        (ESSENTIAL_KEYS.contains(&key) || values.all(|value| value == first)).then_some(first)
    }

    /// Free text, in which `#` starts no comment.
    pub(super) fn get_text(&self, key: &str) -> Option<String> {
        self.get_raw(key)
            .map(unquote)
            .filter(|value| !value.trim().is_empty())
    }

    /// A single scalar, without its trailing comment.
    pub(super) fn get_scalar(&self, key: &str) -> Option<String> {
        let input = Some(strip_comment(self.get_raw(key)?))
            .filter(|input| !matches!(*input, "~" | "null"))?;
        Some(unquote(input)).filter(|value| !value.is_empty())
    }

    /// `[a, b]`, `a, b` or a block of `- a` lines.
    pub(super) fn get_list(&self, key: &str) -> Vec<String> {
        let Some(raw) = self.get_raw(key) else {
            return Vec::new();
        };
        let items: Vec<&str> = if raw.starts_with("- ") {
            raw.lines()
                .map(|line| strip_comment(line.trim().trim_start_matches("- ")))
                .collect()
        } else {
            let raw = if raw.ends_with(']') {
                raw
            } else {
                strip_comment(raw)
            };
            split_outside_quotes(
                raw.strip_prefix('[')
                    .and_then(|rest| rest.strip_suffix(']'))
                    .unwrap_or(raw),
            )
        };
        items
            .into_iter()
            .map(|item| unquote(item.trim()))
            .filter(|item| !item.is_empty())
            .collect()
    }
}

/// Detects anchors and deep nesting, which no letter needs and which can exhaust a YAML parser.
fn is_too_complex(field: &Field) -> bool {
    let (value, is_free_text) = (
        field.value(),
        field.has_key("subject") || field.has_key("refs"),
    );
    !is_free_text && (value.starts_with('&') || yaml::check_nesting_depth(value).is_err())
}

fn strip_comment(value: &str) -> &str {
    if value.starts_with('#') {
        ""
    } else {
        value
            .split_once(" #")
            .map_or(value, |(value, _)| value.trim_end())
    }
}

fn unquote(raw: &str) -> String {
    if let Some(curly) = raw
        .strip_prefix('“')
        .and_then(|rest| rest.strip_suffix('”'))
    {
        return curly.to_owned();
    }
    let is_block = raw.starts_with(['|', '>']) && raw.contains('\n');
    let parsed = (is_block || raw.starts_with(['"', '\''])).then(|| {
        // Strings that Postbox quotes are valid JSON, which parses many times faster.
        serde_json::from_str(raw).ok().or_else(|| {
            yaml::check_nesting_depth(raw)
                .and_then(|()| yaml::parse_scalar(raw))
                .ok()
        })
    });
    parsed
        .flatten()
        .unwrap_or_else(|| raw.lines().map(str::trim).collect::<Vec<_>>().join(" "))
}

fn split_outside_quotes(list: &str) -> Vec<&str> {
    let (mut quoted, mut escaped) = (false, false);
    let is_separator = move |c: char| {
        quoted ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        !quoted && (c == ',' || c == ';')
    };
    list.split(is_separator).collect()
}
