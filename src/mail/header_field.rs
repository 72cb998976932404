//! One `key: value` field of a header, with its continuation lines.

/// The known header keys. Any other line may be a sentence that contains a colon.
const KEYS: [&str; 20] = [
    "id",
    "from",
    "to",
    "kind",
    "origin",
    "subject",
    "sent",
    "date",
    "machine",
    "via",
    "reply_to",
    "thread",
    "due",
    "urgent",
    "refs",
    "persist",
    "by",
    "requires",
    "released_by",
    "attachment_count",
];

const EMAIL_KEYS: [&str; 4] = ["cc", "bcc", "priority", "importance"];

/// Unknown keys whose value is the text of the letter.
const CONTENT_KEYS: [&str; 6] = ["message", "body", "text", "content", "note", "notes"];
const MIN_SENTENCE_WORDS: usize = 3;
/// A shorter key is one edit away from too many ordinary words.
const MIN_SPELLCHECKED_KEY_BYTES: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    /// With its line terminator.
    pub text: &'a str,
    /// The byte offset in the file at which the line ends.
    pub end: usize,
}

pub(super) struct Field<'a> {
    key: &'a str,
    /// From the key to the end of the last continuation line.
    pub lines: &'a str,
    pub line_number: usize,
    /// The byte offset in the file at which `lines` ends.
    pub end: usize,
}

impl<'a> Field<'a> {
    /// `line` must start with `key` and a colon.
    pub(super) fn new(key: &'a str, line: Line<'a>) -> Self {
        Self {
            key,
            lines: line.text,
            line_number: line.number,
            end: line.end,
        }
    }

    /// `None` for a URL, and for an indented line unless its key is known.
    pub(super) fn parse(line: Line<'a>) -> Option<Self> {
        let text = line.text.trim_start();
        let field = Self::new(parse_key(text)?, Line { text, ..line });
        let is_plain = text.len() == line.text.len() && !field.value().starts_with("//");
        (is_plain || field.is_known()).then_some(field)
    }

    pub(super) fn extend_to(&mut self, file: &'a str, line: Line) {
        (self.lines, self.end) = (&file[self.end - self.lines.len()..line.end], line.end);
    }

    pub(super) fn value(&self) -> &'a str {
        self.lines[self.key.len() + 1..].trim()
    }

    fn fold_key(&self) -> impl Iterator<Item = u8> {
        self.key.trim_end().bytes().map(|byte| match byte {
            b'-' | b' ' => b'_',
            byte => byte.to_ascii_lowercase(),
        })
    }

    pub(super) fn has_key(&self, key: &str) -> bool {
        self.fold_key().eq(key.bytes())
    }

    /// The key in its canonical spelling, if the format defines it.
    pub(super) fn find_format_key(&self) -> Option<&'static str> {
        KEYS.into_iter().find(|key| self.has_key(key))
    }

    pub(super) fn is_known(&self) -> bool {
        KEYS.iter().chain(&EMAIL_KEYS).any(|key| self.has_key(key))
    }

    /// The format's key that is one edit away from this unknown one.
    pub(super) fn find_misspelled_key(&self) -> Option<&'static str> {
        let input: String = self.fold_key().map(char::from).collect();
        KEYS.into_iter().find(|key| {
            key.len().max(input.len()) >= MIN_SPELLCHECKED_KEY_BYTES
                && strsim::damerau_levenshtein(&input, key) == 1
        })
    }

    fn has_sentence_value(&self) -> bool {
        let value = self.value();
        !value.starts_with(['[', '{', '-'])
            && value.split_whitespace().count() >= MIN_SENTENCE_WORDS
    }

    fn has_natural_language_key(&self) -> bool {
        self.key.contains(|c: char| c == ' ' || c.is_uppercase())
    }

    /// Whether it is text for the reader, such as `Update: the deck is late`.
    pub(super) fn is_prose(&self) -> bool {
        !self.is_known()
            && (CONTENT_KEYS.iter().any(|key| self.has_key(key))
                || (self.has_natural_language_key() && self.has_sentence_value()))
    }

    /// Whether, after a blank line, it is more likely the first line of the body than a field.
    pub(super) fn could_open_paragraph(&self) -> bool {
        self.find_format_key().is_none()
            && (self.has_sentence_value() || (self.has_natural_language_key() && !self.is_known()))
    }

    pub(super) fn is_continued_by(&self, line: Line<'a>, follows_blank: bool) -> bool {
        let is_indented = line.text.starts_with([' ', '\t']);
        let first_line = self.lines[self.key.len() + 1..].lines().next();
        let inline_value = first_line.unwrap_or_default().trim();
        if inline_value.is_empty() || inline_value.starts_with(['-', '#']) {
            return is_indented || line.text.starts_with('-');
        }
        if matches!(inline_value.trim_end_matches(['-', '+']), "|" | ">") {
            return is_indented;
        }
        if follows_blank || Self::parse(line).is_some_and(|field| field.is_known()) {
            return false;
        }
        let value = self.value();
        let is_open_list = value.starts_with('[') && !value.contains(']');
        let can_wrap =
            value.ends_with(',') || self.find_format_key().is_none_or(|key| key == "subject");
        is_open_list || (is_indented && can_wrap)
    }
}

pub(super) fn parse_key(line: &str) -> Option<&str> {
    let (key, _) = line.split_once(':')?;
    let is_key = key.starts_with(|c: char| c.is_ascii_alphabetic())
        && key
            .bytes()
            .all(|b| b.is_ascii_alphanumeric() || b"_- ".contains(&b));
    is_key.then_some(key)
}
