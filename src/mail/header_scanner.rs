//! Splits a file into its header and its body, and classifies every line of the header.
//!
//! A YAML parser rejects `subject: Re: deck #2` and `to: @Ben`, so the header is split by line.

use super::header_field::{Field, Line, parse_key};
use super::{ParseError, limits};

/// A non-blank part of the header, other than a comment.
pub(super) enum Entry<'a> {
    Field(Field<'a>),
    /// A line that is neither a field nor the continuation of one.
    Text(Line<'a>),
    ConflictMarker(Line<'a>),
}

pub(super) struct ScannedFile<'a> {
    pub entries: Vec<Entry<'a>>,
    pub is_fenced: bool,
    pub body: &'a str,
}

/// Returns the lines after the opening fence, and whether there is such a fence.
pub(super) fn skip_opening_fence(file: &str) -> (impl Iterator<Item = Line<'_>>, bool) {
    let mut end = file.len() - file.trim_start().len();
    let first_number = file[..end].matches('\n').count() + 1;
    let lines = file[end..].split_inclusive('\n').zip(first_number..);
    let mut lines = lines
        .map(move |(text, number)| {
            end += text.len();
            Line { number, text, end }
        })
        .peekable();
    let is_fenced = lines.next_if(|line| is_fence(line.text)).is_some();
    (lines, is_fenced)
}

/// macOS autocorrects two hyphens to a dash.
pub(super) fn is_fence(line: &str) -> bool {
    let dashes = line.trim_end();
    dashes.len() >= 3 && dashes.chars().all(|c| matches!(c, '-' | '–' | '—'))
}

/// `...` ends a YAML document, and macOS autocorrects it to an ellipsis.
fn is_closing_fence(line: &str) -> bool {
    is_fence(line) || matches!(line.trim_end(), "..." | "…")
}

/// Whether `line` is a merge conflict marker made of one of `symbols`.
pub(super) fn is_conflict_marker(line: &str, symbols: &[u8]) -> bool {
    let first_word = line.split(char::is_whitespace).next().unwrap_or_default();
    symbols
        .iter()
        .any(|&symbol| first_word.as_bytes() == [symbol; 7])
}

pub(super) fn scan_file(file: &str) -> Result<ScannedFile<'_>, ParseError> {
    let (mut lines, is_fenced) = skip_opening_fence(file);
    let mut scanner = Scanner {
        file,
        is_fenced,
        entries: Vec::new(),
        follows_blank: false,
        tail: Tail::default(),
    };
    let (mut fence, mut header_bytes) = (None, 0);
    for line in lines.by_ref() {
        if is_closing_fence(line.text) {
            fence = Some(line);
            break;
        }
        if !scanner.push_line(line) {
            break;
        }
        header_bytes += line.text.len();
        if header_bytes > limits::FRONT_MATTER_BYTES {
            return Err(ParseError::HeaderTooLarge);
        }
    }
    if is_fenced && fence.is_none() && !lines.any(|line| is_fence(line.text)) {
        return Err(ParseError::UnclosedHeader);
    }
    let body_start = match fence {
        Some(fence) if scanner.is_closed_by_fence() => fence.end,
        _ => scanner.truncate_after_last_known_field(),
    };
    Ok(ScannedFile {
        entries: scanner.entries,
        is_fenced,
        body: &file[body_start..],
    })
}

struct Scanner<'a> {
    file: &'a str,
    is_fenced: bool,
    entries: Vec<Entry<'a>>,
    follows_blank: bool,
    tail: Tail,
}

/// What has been seen since the last known field.
#[derive(Default)]
struct Tail {
    has_text: bool,
    /// A blank line, then a non-blank one.
    has_paragraph: bool,
    /// The last non-blank line is a field, or a field that is commented out.
    ends_in_field: bool,
}

impl<'a> Scanner<'a> {
    /// Returns false if the header cannot extend past `line`.
    fn push_line(&mut self, line: Line<'a>) -> bool {
        let content = line.text.trim();
        if content.is_empty() {
            self.follows_blank = true;
            // As in an email, a blank line ends a header that has no fences.
            return self.is_fenced && !(self.tail.has_text && self.has_sender());
        }
        let starts_paragraph = std::mem::take(&mut self.follows_blank);
        self.tail.has_paragraph |= starts_paragraph;
        self.tail.ends_in_field = false;

        if is_conflict_marker(line.text, b"<=|>") {
            self.entries.push(Entry::ConflictMarker(line));
        } else if let Some(Entry::Field(field)) = self.entries.last_mut()
            && field.is_continued_by(line, starts_paragraph)
        {
            field.extend_to(self.file, line);
            self.tail = self.tail.after_field(field);
        } else if let Some(comment) = content.strip_prefix('#') {
            self.tail.ends_in_field = parse_key(comment.trim_start()).is_some_and(is_lowercase);
            // Before an unfenced header, it is the letter's title.
            if !self.is_fenced && self.entries.is_empty() {
                self.entries.push(Entry::Text(line));
            }
        } else if let Some(field) = Field::parse(line)
            && !(starts_paragraph && field.could_open_paragraph())
        {
            self.tail = self.tail.after_field(&field);
            self.entries.push(Entry::Field(field));
        } else {
            self.tail.has_text = true;
            self.entries.push(Entry::Text(line));
            return self.is_fenced && !(self.tail.has_paragraph && self.has_sender());
        }
        true
    }

    fn list_fields(&self) -> impl Iterator<Item = &Field<'a>> {
        self.entries.iter().filter_map(Entry::as_field)
    }

    fn has_sender(&self) -> bool {
        self.list_fields().any(|field| field.has_key("from"))
    }

    /// Whether the fence that follows closes the header. If not, it is a rule in the body.
    fn is_closed_by_fence(&self) -> bool {
        if self.is_fenced {
            !self.tail.has_paragraph || (self.tail.ends_in_field && !self.follows_blank)
        } else {
            self.list_fields().all(Field::is_known)
        }
    }

    /// Returns the offset at which the body then starts.
    fn truncate_after_last_known_field(&mut self) -> usize {
        while let Some(entry) = self.entries.last() {
            match entry.as_field().filter(|field| field.is_known()) {
                Some(field) => return field.end,
                None => self.entries.pop(),
            };
        }
        0
    }
}

impl Tail {
    fn after_field(&self, field: &Field) -> Self {
        let is_unknown = !field.is_known();
        Self {
            has_text: self.has_text && is_unknown,
            has_paragraph: self.has_paragraph && is_unknown,
            ends_in_field: true,
        }
    }
}

impl<'a> Entry<'a> {
    pub(super) fn as_field(&self) -> Option<&Field<'a>> {
        match self {
            Self::Field(field) => Some(field),
            _ => None,
        }
    }
}

fn is_lowercase(key: &str) -> bool {
    !key.contains(char::is_uppercase)
}
