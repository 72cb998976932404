//! Recognises the positions in a sentence that a phone number takes when no keyword names it.

use crate::wall::detectors::heuristics::is_nationality;
use crate::wall::preprocess::{Number, ScanContext};

const PREPOSITIONS: [&str; 8] = [
    " on ", " at ", " au ", " al ", " no ", " sur le ", " en el ", " pelo ",
];
/// Words that follow a phone number, whereas a noun follows a count.
const FUNCTION_WORDS: [&str; 38] = [
    "if",
    "when",
    "after",
    "before",
    "until",
    "from",
    "for",
    "or",
    "and",
    "but",
    "to",
    "in",
    "at",
    "about",
    "as",
    "with",
    "instead",
    "now",
    "today",
    "tomorrow",
    "yesterday",
    "tonight",
    "this",
    "any",
    "all",
    "please",
    "again",
    "while",
    "these",
    "twice",
    "once",
    "first",
    "later",
    "earlier",
    "last",
    "next",
    "so",
    "during",
];

pub(super) fn follows_preposition(context: &ScanContext, start: usize) -> bool {
    let lead_in = context.text_before(start, 8);
    PREPOSITIONS.iter().any(|word| lead_in.ends_with(word))
}

/// Whether no noun, unit or further number follows `number`.
pub(super) fn ends_phrase(context: &ScanContext, number: &Number) -> bool {
    let after = context.text_after(number.span.end, 14);
    match after.as_bytes() {
        [] | [b'\n' | b')' | b'?' | b'!' | b'.' | b',' | b';'] => true,
        [b'\n' | b')', ..] => true,
        [b'?' | b'!' | b'.' | b',' | b';', b' ' | b'\n', rest @ ..] => {
            !rest.first().is_some_and(u8::is_ascii_digit)
        }
        [b' ', ..] => after[1..]
            .split(|c: char| !c.is_ascii_alphabetic())
            .next()
            .is_some_and(|word| FUNCTION_WORDS.contains(&word)),
        _ => false,
    }
}

/// "Ana Ruiz, 2245 6789" and "Jonas (5123 4567)".
pub(super) fn follows_name(context: &ScanContext, start: usize) -> bool {
    let before = &context.text[start - context.text_before(start, 40).len()..start];
    let is_name = |word: &str| {
        word.len() > 1
            && word.starts_with(|c: char| c.is_ascii_uppercase())
            && word[1..].bytes().all(|byte| byte.is_ascii_lowercase())
    };
    let count_names = |text: &str| {
        text.rsplit([' ', '\n'])
            .take_while(|word| is_name(word))
            .count()
    };
    before
        .strip_suffix(" (")
        .is_some_and(|text| count_names(text) >= 1)
        || [", ", ": ", " - "]
            .iter()
            .filter_map(|separator| before.strip_suffix(separator))
            .any(|text| count_names(text) >= 2)
        // A signature: "Ana Ruiz | Producer | 2245 6789".
        || before.ends_with(" | ") && before.rsplit('\n').next().is_some_and(|line| {
            !line.starts_with('|') && line.split(" | ").any(|field| count_names(field) >= 2)
        })
}

/// "Priya's number: …", "my Israeli number is …".
pub(super) fn follows_owned_number(context: &ScanContext, start: usize) -> bool {
    let before = context.text_before(start, 40).trim_end_matches([' ', ':']);
    let before = before.strip_suffix(" is").unwrap_or(before);
    before.strip_suffix(" number").is_some_and(is_owned)
}

/// Whether the words before "number" make it a person's.
fn is_owned(qualifiers: &str) -> bool {
    let is_owner =
        |word: &str| ["my", "her", "his", "their", "your"].contains(&word) || word.ends_with("'s");
    let is_adjective = |word: &&str| {
        ["new", "old", "other", "work", "direct", "local", "us"].contains(word)
            || is_nationality(word)
    };
    qualifiers
        .rsplit([' ', '\n'])
        .find(|word| !is_adjective(word))
        .is_some_and(is_owner)
}

/// The columns after a log line's clock time are process ids and counters.
pub(super) fn is_log_field(context: &ScanContext, number: &Number) -> bool {
    let before = context
        .text_before(number.span.start, 20)
        .trim_end_matches(' ');
    let previous = before.rsplit([' ', '\n']).next().unwrap_or_default();
    previous.matches(':').count() == 2
        && previous
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b":.,".contains(&byte))
        || context.byte_before(number.span.start) == b'['
            && context.byte_at(number.span.end) == b':'
}

/// Whether a word of a sentence precedes `start`, and not a field's name or a table's delimiter.
pub(super) fn follows_word(context: &ScanContext, start: usize) -> bool {
    let before = context.text_before(start, 4).strip_suffix(' ');
    before.is_some_and(|text| text.ends_with(|c: char| c.is_alphabetic() || c == ','))
}

/// "Use … to get through to Sofia", "save … as her new number".
pub(super) fn precedes_purpose_of_calling(context: &ScanContext, end: usize) -> bool {
    let verbs = [
        "get through",
        "get hold",
        "reach",
        "contact",
        "speak",
        "talk",
        "call",
        "ring",
        "text",
    ];
    let purpose = context.text_after(end, 16).strip_prefix(" to ");
    let after = context.text_after(end, 40);
    let role = [" as ", " is ", " still "]
        .iter()
        .find_map(|link| after.strip_prefix(link));
    purpose.is_some_and(|purpose| verbs.iter().any(|verb| purpose.starts_with(verb)))
        || role
            .and_then(|role| role.split_once(" number"))
            .is_some_and(|(qualifiers, _)| is_owned(qualifiers))
}

pub(super) fn follows_word_or_colon(context: &ScanContext, start: usize) -> bool {
    follows_word(context, start) || context.text_before(start, 2) == ": "
}
