//! Matches addresses in Latin script: a street and its number, then flat, town and postcode.

use std::ops::Range;

use crate::wall::preprocess::{KeywordCategory, KeywordMatch, ScanContext, is_date};

/// Lower-case particles in street and town names.
const PARTICLES: [&str; 24] = [
    "de", "des", "du", "la", "le", "les", "del", "los", "las", "da", "do", "dos", "das", "di",
    "della", "dei", "der", "den", "am", "van", "upon", "sur", "bis", "n°",
];
/// Words that may occur between a label and the address.
const LINKING_WORDS: &[&str] = &[
    "i", "pa", "op", "przy", "adrese", "address", "is", "are", "at", "now", "in", "ist", "lautet",
    "jetzt", "nun", "est", "au", "es", "en", "e", "na", "no", "em",
];
/// Prefixes of German street names such as `Unter den Eichen`.
const PREPOSITIONS: [&str; 8] = [
    "Am ",
    "An der ",
    "Im ",
    "In der ",
    "Unter den ",
    "Auf de",
    "Zum ",
    "Zur ",
];
const MAX_WORDS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum WordKind {
    /// `14`, `4B`, `3/27`, `LS99`, `3rd`
    Number,
    Name,
    Particle,
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-/'#°".contains(c) || matches!(c, '\u{c0}'..='\u{24f}')
}

fn classify_word(context: &ScanContext, span: &Range<usize>) -> Option<WordKind> {
    let (word, lower) = (&context.text[span.clone()], &context.lower[span.clone()]);
    let name = word
        .strip_prefix("d'")
        .or(word.strip_prefix("l'"))
        .unwrap_or(word);
    if word.contains(|c: char| c.is_ascii_digit()) {
        (word.len() <= 10).then_some(WordKind::Number)
    } else if name
        .starts_with(|c: char| c.is_ascii_uppercase() || matches!(c, '\u{c0}'..='\u{24f}'))
    {
        Some(WordKind::Name)
    } else {
        let is_part = || {
            context.keywords_in(span).iter().any(|keyword| {
                keyword.has_any_category(&[
                    KeywordCategory::Flat,
                    KeywordCategory::StreetFirst,
                    KeywordCategory::StreetLast,
                ])
            })
        };
        (PARTICLES.contains(&lower) || lower == "-" || is_part()).then_some(WordKind::Particle)
    }
}

/// A full stop lies within an address only after an abbreviation such as `St.` or `Apt.`.
fn is_separator(gap: &str, word_before: &str) -> bool {
    let gap = if word_before.len() <= 4 && !word_before.contains(|c: char| c.is_ascii_digit())
        || word_before.ends_with("str")
    {
        gap.strip_prefix('.').unwrap_or(gap)
    } else {
        gap
    };
    gap.matches('\n').count() <= 1 && gap.chars().all(|c| " ,\n>".contains(c))
}

type Words = Vec<(Range<usize>, WordKind)>;

fn collect_words_after(context: &ScanContext, mut offset: usize) -> Words {
    let mut words = Words::new();
    while words.len() < MAX_WORDS {
        let lookahead = context.text_after(offset, 48);
        let Some(gap) = lookahead.find(is_in_word) else {
            break;
        };
        let length = lookahead[gap..]
            .find(|c| !is_in_word(c))
            .unwrap_or(lookahead.len() - gap);
        let span = offset + gap..offset + gap + length;
        let previous = context
            .text_before(offset, 24)
            .rsplit(|c| !is_in_word(c))
            .next()
            .unwrap_or_default();
        let Some(kind) =
            classify_word(context, &span).filter(|_| is_separator(&lookahead[..gap], previous))
        else {
            break;
        };
        offset = span.end;
        words.push((span, kind));
    }
    words
}

/// The words before `offset` on its line, the nearest first.
fn collect_words_before(context: &ScanContext, mut offset: usize) -> Words {
    let mut words = Words::new();
    while words.len() < 7 {
        let lookbehind = context.text_before(offset, 48);
        let through_word = lookbehind.trim_end_matches(|c| !is_in_word(c));
        let word = &through_word[through_word.trim_end_matches(is_in_word).len()..];
        let end = offset - (lookbehind.len() - through_word.len());
        let span = end - word.len()..end;
        let Some(kind) = classify_word(context, &span)
            .filter(|_| is_separator(&lookbehind[through_word.len()..], word))
        else {
            break;
        };
        offset = span.start;
        words.push((span, kind));
    }
    words
}

/// The address whose street is named by this keyword: `27 Marrowby Road`, `rue Oberkampf 12`, `Ahornweg 4`.
pub(super) fn match_at_keyword(
    context: &ScanContext,
    keyword: &KeywordMatch,
) -> Option<Range<usize>> {
    if !keyword.has_any_category(&[
        KeywordCategory::StreetLast,
        KeywordCategory::StreetFirst,
        KeywordCategory::StreetEnding,
    ]) {
        return None;
    }
    let before = collect_words_before(context, keyword.span.start);
    let after = collect_words_after(context, keyword.span.end);
    let is_number = |(_, kind): &(Range<usize>, WordKind)| *kind == WordKind::Number;
    let is_name = |(_, kind): &(Range<usize>, WordKind)| *kind == WordKind::Name;
    let number_before = before.iter().take(6).rposition(is_number);
    let is_english = keyword.has_category(KeywordCategory::StreetLast)
        && number_before.is_some_and(|index| index > 0);
    let is_romance = keyword.has_category(KeywordCategory::StreetFirst)
        && (after.iter().take(4).any(is_name) || after.len() > 2)
        && (before.first().is_some_and(is_number) || after.iter().take(7).any(is_number));
    let is_germanic =
        keyword.has_category(KeywordCategory::StreetEnding) && after.first().is_some_and(is_number);
    let start = match number_before {
        Some(index) if is_english || is_romance && index <= 1 => {
            find_start_with_flat(context, &before[index..])
        }
        _ if is_romance => keyword.span.start,
        _ if is_germanic => before
            .first()
            .filter(|word| is_name(word) && keyword.span.len() <= 7)
            .map_or(keyword.span.start, |(span, _)| span.start),
        // A house may have a name instead of a number.
        _ if before.first().is_some_and(is_name) && has_british_postcode(context, &after) => {
            before
                .iter()
                .take_while(|word| is_name(word))
                .last()?
                .0
                .start
        }
        _ => return match_lower_case(context, keyword),
    };
    Some(start..find_address_end(context, &after).unwrap_or(keyword.span.end))
}

/// `LA22 9DX`
fn has_british_postcode(context: &ScanContext, words: &[(Range<usize>, WordKind)]) -> bool {
    words.windows(2).any(|pair| {
        let [area, unit] = [0, 1].map(|index| context.text[pair[index].0.clone()].as_bytes());
        pair[0].1 == WordKind::Number
            && matches!(area, [b'A'..=b'Z', ..])
            && matches!(unit, [b'0'..=b'9', b'A'..=b'Z', b'A'..=b'Z'])
    })
}

/// Matches `14 marrowby road`, which only a directly preceding label distinguishes from prose.
fn match_lower_case(context: &ScanContext, keyword: &KeywordMatch) -> Option<Range<usize>> {
    let label = context
        .find_label_before(keyword.span.start, 32, &[KeywordCategory::Home])
        .filter(|_| keyword.has_category(KeywordCategory::StreetLast))?;
    let prefix =
        context.lower[label.span.end..keyword.span.start].trim_start_matches([' ', ':', ',']);
    let prefix = prefix
        .strip_prefix("is ")
        .or(prefix.strip_prefix("at "))
        .unwrap_or(prefix);
    let words: Vec<&str> = prefix.split_whitespace().collect();
    let is_street = matches!(words[..], [number, name] | [number, name, _] if number.parse::<u16>().is_ok() && name.len() > 2 && !name.starts_with("min") && !name.starts_with("mile"));
    is_street.then(|| keyword.span.start - prefix.len()..keyword.span.end)
}

/// The start of the house number, or of the `Flat` before it.
fn find_start_with_flat(context: &ScanContext, from_number: &[(Range<usize>, WordKind)]) -> usize {
    let is_flat = |span: &Range<usize>| {
        context
            .keywords_in(span)
            .iter()
            .any(|keyword| keyword.has_category(KeywordCategory::Flat))
    };
    let flat = from_number.get(1).filter(|(span, _)| is_flat(span));
    flat.unwrap_or(&from_number[0]).0.start
}

/// An address extends to its last number, and through any names that follow on that line.
fn find_address_end(context: &ScanContext, words: &[(Range<usize>, WordKind)]) -> Option<usize> {
    let last_number = words
        .iter()
        .rposition(|(_, kind)| *kind == WordKind::Number);
    let mut end = last_number.map(|index| words[index].0.end);
    for (span, kind) in &words[last_number.map_or(0, |index| index + 1)..] {
        let gap = context.text_before(span.start, 2);
        if gap.contains(['\n', '.']) {
            break;
        }
        if *kind == WordKind::Name {
            end = Some(span.end);
        }
    }
    end
}

/// Matches an address of any form directly after `label`, by its postcode or house number.
pub(super) fn match_after_label(
    context: &ScanContext,
    label: &KeywordMatch,
) -> Option<Range<usize>> {
    let is_plain = !label.has_category(KeywordCategory::LooseHome);
    match_stated_address(context, label.span.end, is_plain).or_else(|| {
        // "Her home in Tokyo is …", "a casa de Pablo: …"
        let clause = context
            .text_after(label.span.end, 24)
            .split(['\n', '.', ','])
            .next()?;
        let link = clause.find(": ").or(clause.find(" is "))?;
        match_stated_address(context, label.span.end + link, is_plain)
    })
}

/// After an unambiguous home label, a street, its number and one more number suffice.
fn match_stated_address(
    context: &ScanContext,
    label_end: usize,
    is_plain: bool,
) -> Option<Range<usize>> {
    let lookahead = context.text_after(label_end, 40);
    let mut rest =
        lookahead.trim_start_matches([' ', ':', '\n', ',', '"', '`', '(', ')', '-', '|']);
    let mut is_stated = rest.len() + 1 < lookahead.len()
        || [" at", " in"].contains(&context.text_before(label_end, 3));
    while let Some((word, later)) = rest.split_once([' ', '\n'])
        && LINKING_WORDS.contains(&word.trim_end_matches(':'))
    {
        (rest, is_stated) = (later.trim_start_matches([' ', '\n']), true);
    }
    let words = collect_words_after(context, label_end + lookahead.len() - rest.len());
    let text = |(span, _): &(Range<usize>, WordKind)| &context.text[span.clone()];
    let numbers: Vec<&str> = words
        .iter()
        .filter(|(_, kind)| *kind == WordKind::Number)
        .map(text)
        .collect();
    let name_count = words
        .iter()
        .filter(|(_, kind)| *kind == WordKind::Name)
        .count();
    let is_postcode = |number: &&str| {
        let digits = number.bytes().filter(u8::is_ascii_digit).count();
        let is_year = digits == 4
            && number.starts_with("20")
            && !words.iter().any(|word| text(word) == "NSW");
        (4..=9).contains(&digits) && !is_year && number.matches(['-', '/']).count() < 2
            || matches!(
                number.as_bytes(),
                [b'0'..=b'9', b'A'..=b'Z', b'A'..=b'Z' | b'0'..=b'9']
            )
    };
    let span = words.first()?.0.start..find_address_end(context, &words)?;
    let has_parts = context.text[span.clone()].contains([',', '\n']);
    let starts_with_number = words[0].1 == WordKind::Number && !is_date(text(&words[0]));
    let is_address = name_count >= 2
        && is_stated
        && (numbers.len() >= 2 && numbers.iter().any(is_postcode)
            || is_plain && has_parts && numbers.len() >= 2
            || has_parts
                && (starts_with_number && numbers.len() == 1 || numbers.iter().any(is_postcode)));
    let is_german = name_count >= 2
        && !numbers.is_empty()
        && PREPOSITIONS
            .iter()
            .any(|word| context.text[span.clone()].starts_with(word));
    (is_address || is_german).then_some(span)
}
