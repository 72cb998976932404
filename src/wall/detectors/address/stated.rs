//! Matches an address in any script or order by its position beside a home label.

use std::ops::Range;

use crate::wall::detectors::heuristics::is_numbered_noun;
use crate::wall::preprocess::{KeywordCategory, KeywordMatch, ScanContext, is_date};

const MAX_ADDRESS_BYTES: usize = 240;
/// From a label that is not adjacent.
const MAX_ADDRESS_DISTANCE: usize = 48;
/// Words between a label and its address.
const LINKING_WORDS: [&str; 23] = [
    "house", "home", "place", "to", "is", "was", "at", "in", "on", "now", "address", "will", "be",
    "ist", "lautet", "jetzt", "est", "au", "es", "en", "e", "na", "em",
];
/// Lower-case words that resume the sentence, whereas `rue`, `ulica` or `od` continue an address.
const PROSE_WORDS: [&str; 44] = [
    "a", "an", "the", "and", "or", "but", "so", "if", "as", "is", "are", "was", "to", "for",
    "from", "with", "in", "on", "at", "by", "now", "since", "until", "before", "after", "when",
    "which", "where", "while", "please", "this", "that", "last", "next", "not", "it", "we", "she",
    "he", "they", "und", "et", "y", "minutes",
];

#[derive(Default)]
struct AddressParts {
    span: Range<usize>,
    name_count: usize,
    number_count: usize,
    has_postcode: bool,
    /// A comma or a line break lies inside it.
    has_parts: bool,
}

/// "Staying with his mum at …", "I'm at …, that's my home address". The label is not adjacent, so
/// it must be unambiguous, and the address must have a town.
pub(super) fn match_in_sentence(
    context: &ScanContext,
    label: &KeywordMatch,
) -> Option<Range<usize>> {
    if label.has_category(KeywordCategory::LooseHome)
        && context.lower[label.span.clone()] != *"s home"
    {
        return None;
    }
    let before = context.text_before(label.span.start, MAX_ADDRESS_DISTANCE + 64);
    let from = label.span.start - before.rsplit("\n\n").next()?.len();
    let to = label.span.end
        + context
            .text_after(label.span.end, MAX_ADDRESS_DISTANCE)
            .split('\n')
            .next()?
            .len();
    let links = [
        " at ", ": ", ", ", " to ", " is ", " by ", " from ", "put ", "use ",
    ];
    let mut starts: Vec<usize> = links
        .into_iter()
        .flat_map(|link| {
            let offsets = context.lower[from..to].match_indices(link);
            offsets.map(move |(offset, _)| from + offset + link.len())
        })
        .chain((from == 0).then_some(0))
        .filter(|&start| !context.byte_at(start).is_ascii_lowercase())
        .collect();
    starts.sort_unstable();
    let mut candidates = starts
        .into_iter()
        .filter_map(|start| read_parts(context, start));
    let address = candidates.find(|parts| {
        let gap = if parts.span.start < label.span.start {
            parts.span.end..label.span.start
        } else {
            label.span.end..parts.span.start
        };
        !gap.is_empty()
            && gap.len() <= MAX_ADDRESS_DISTANCE
            && !context.text[gap].contains('\n')
            && parts.name_count >= 2
            && parts.number_count > 0
            && (parts.has_parts || parts.name_count >= 3)
    })?;
    Some(address.span)
}

pub(super) fn match_after_label(
    context: &ScanContext,
    label: &KeywordMatch,
) -> Option<Range<usize>> {
    let start = find_value_start(context, label);
    let name = &context.lower[label.span.clone()];
    let lead_in = &context.lower[label.span.start..start];
    let parts = read_parts(context, start)?;
    let word_count = parts.name_count + parts.number_count;
    let is_address = if !name.is_ascii() {
        // Without capitals, only punctuation and numbers distinguish an address from a sentence.
        parts.has_parts && parts.number_count >= 2
    } else if !label.has_category(KeywordCategory::LooseHome) {
        let is_explicit = name.contains("ad") || lead_in.contains(" at ");
        is_explicit || parts.has_parts && word_count >= 3 || word_count >= 4
    } else if name.contains("mov") && name != "moved into" && !has_pronoun_subject(context, label) {
        // Meetings, files and servers move too.
        let is_indoors = ["room", "floor", "level", "hall"]
            .iter()
            .any(|word| context.lower[start..].starts_with(word));
        word_count >= 4
            && (parts.has_postcode || parts.has_parts && parts.number_count >= 2 && !is_indoors)
    } else {
        let is_habitation = name.contains("liv")
            || name.contains("resid")
            || name == "s home"
            || name.contains("mov")
            || context.text_before(label.span.end, 8) == " at home";
        word_count >= 3
            && (parts.has_parts || parts.has_postcode)
            && (is_habitation || parts.number_count >= 2 || parts.name_count >= 3)
            || is_habitation && lead_in.contains(" at ") && has_pronoun_subject(context, label)
    };
    (is_address && parts.name_count > 0 && parts.number_count > 0).then_some(parts.span)
}

fn has_pronoun_subject(context: &ScanContext, label: &KeywordMatch) -> bool {
    context
        .text_before(label.span.start, 20)
        .rsplit([' ', '\n', '\''])
        .take(4)
        .any(|word| ["i", "she", "he"].contains(&word))
}

/// The offset after the label's inflectional suffix, its punctuation and any linking words.
fn find_value_start(context: &ScanContext, label: &KeywordMatch) -> usize {
    let lookahead = context.text_after(label.span.end, 48);
    let mut rest = lookahead
        .trim_start_matches(|c| matches!(c, '\u{370}'..='\u{e7f}' | '\u{ac00}'..='\u{d7a3}'));
    loop {
        rest = rest.trim_start_matches([' ', ':', '\n', ',', '"', '`', '(', '-', '|', '>']);
        let linked = rest
            .split_once([' ', '\n', ':'])
            .filter(|(word, _)| LINKING_WORDS.contains(word));
        match linked
            .map(|(_, later)| later)
            .or(rest.strip_prefix("the corner of "))
        {
            Some(later) => rest = later,
            None => return label.span.end + lookahead.len() - rest.len(),
        }
    }
}

/// Reads names and numbers from `start` until the sentence resumes or ends.
fn read_parts(context: &ScanContext, start: usize) -> Option<AddressParts> {
    let text = &context.text[start..start + context.text_after(start, MAX_ADDRESS_BYTES).len()];
    let text = text.split("\n\n").next()?;
    let mut parts = AddressParts {
        span: start..start,
        ..AddressParts::default()
    };
    let (mut offset, mut lower_case_run) = (start, 0);
    for chunk in text.split_inclusive([' ', '\n', ',', '،']) {
        let chunk_start = offset;
        offset += chunk.len();
        let token = chunk.trim_end_matches([' ', '\n', ',', '،']);
        let word = token.trim_end_matches(['.', '!', '?', ';', ')', '"', '`', '。']);
        let lower = &context.lower[chunk_start..chunk_start + word.len()];
        let digit_count = word.bytes().filter(u8::is_ascii_digit).count();
        let is_name = word
            .trim_start_matches('(')
            .starts_with(|c: char| c.is_ascii_uppercase())
            || word.contains(|c: char| !c.is_ascii() && c.is_alphabetic());
        if is_numbered_noun(lower) && !token.ends_with('.') || !is_address_token(word, digit_count)
        {
            break;
        }
        if digit_count == 0 && !is_name && word.contains(char::is_alphabetic) {
            lower_case_run += 1;
            if PROSE_WORDS.contains(&lower) || lower_case_run > 3 {
                break;
            }
        } else if digit_count > 0 || is_name {
            // "3 days" and "2 bedrooms" are quantities.
            if !is_name && is_quantity(context, offset, chunk) {
                break;
            }
            lower_case_run = 0;
            let is_year = digit_count == 4 && word.len() == 4 && ("1950".."2050").contains(&word);
            parts.has_parts |= context.text[parts.span.end..chunk_start].contains([',', '\n', '،']);
            parts.name_count += usize::from(is_name && (digit_count == 0 || !word.is_ascii()));
            // Chinese and Japanese write the province, town and street as one word.
            parts.name_count += word
                .matches(['省', '市', '县', '縣', '区', '路', '街'])
                .count();
            parts.number_count += usize::from(digit_count > 0 && !is_year);
            parts.has_postcode |= digit_count >= 4 && !is_year;
            parts.span.end = chunk_start + word.len();
        }
        let precedes_number = is_name && context.byte_at(offset).is_ascii_digit();
        let is_abbreviation = (word.chars().count() <= 4 || precedes_number)
            && digit_count == 0
            && token.ends_with('.');
        let ends_sentence = word.len() < token.len() && !token.ends_with(')') && !is_abbreviation;
        // The number comes early, or this is a list of names.
        if ends_sentence || parts.number_count == 0 && parts.name_count > 7 {
            break;
        }
    }
    (!parts.span.is_empty()).then_some(parts)
}

/// Excludes links, paths, identifiers, dates, times, versions and amounts.
fn is_address_token(word: &str, digit_count: usize) -> bool {
    let has_symbol = word.contains([
        '@', ':', '_', '=', '$', '€', '£', '%', '+', '`', '[', '<', '|', '\\', '~',
    ]);
    let letter_count = word.bytes().filter(u8::is_ascii_alphabetic).count();
    let is_code = word.is_ascii()
        && (digit_count > 0 && letter_count > 3 && !word.contains('-')
            || digit_count > 0 && word.contains('.') && !word.starts_with(char::is_uppercase)
            || word.contains(['/', '.'])
                && letter_count > 6
                && word.starts_with(char::is_lowercase));
    !has_symbol && !is_code && !is_date(word) && (digit_count <= 9 || !word.is_ascii())
}

fn is_quantity(context: &ScanContext, next_offset: usize, chunk: &str) -> bool {
    let next = context
        .text_after(next_offset, 16)
        .split(|c: char| !c.is_ascii_alphabetic())
        .next();
    chunk.ends_with(' ')
        && next.is_some_and(|word| {
            is_numbered_noun(word)
                || context.byte_at(next_offset).is_ascii_lowercase()
                    && (word.len() > 3 && word.ends_with('s')
                        || ["km", "min", "am"].contains(&word))
        })
}
