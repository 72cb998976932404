//! Detects ID numbers whose format is distinctive enough to need no label.

use std::ops::Range;

use crate::wall::Class;
use crate::wall::detectors::heuristics::{is_amount, is_in_link};
use crate::wall::detectors::{Match, checksum};
use crate::wall::preprocess::{KeywordCategory, Number, ScanContext};

type Validator = fn(&str) -> bool;

/// In a pattern, `#` is a digit, `A` is a capital, and a space is optional. The validator receives
/// the ID without separators.
const ALPHANUMERIC_PATTERNS: [(&str, &str, Validator); 15] = [
    ("uk-nino", "AA ## ## ## A", is_nino),
    ("es-dni", "######## A", is_dni),
    ("es-dni", "##.###.### A", is_dni),
    ("es-nie", "A ####### A", is_dni),
    ("in-pan", "AAAAA####A", |id| id.as_bytes()[3] == b'P'),
    ("it-codice-fiscale", "AAA AAA ##A## A###A", |_| true),
    ("mx-curp", "AAAA######AAAAAA##", |_| true),
    ("de-social-insurance", "## ###### A ###", |id| {
        &id[2..4] <= "31" && &id[4..6] <= "12" && !id.contains('E')
    }),
    ("mx-rfc", "AAAA######A##", |id| is_birth_date(&id[4..10])),
    ("fi-hetu", "###### ###A", checksum::is_valid_hetu),
    ("fi-hetu", "######A###A", is_hetu_with_century),
    ("fi-hetu", "######A####", is_hetu_with_century),
    (
        "cn-resident-id",
        "#################A",
        checksum::is_valid_resident_id,
    ),
    ("sg-nric", "A#######A", |id| {
        id.starts_with(['S', 'T', 'F', 'G', 'M'])
    }),
    ("uk-driving-licence", "AAAAA######AA#AA", |_| true),
];

fn is_nino(id: &str) -> bool {
    id.ends_with(['A', 'B', 'C', 'D'])
        && !id[..2].contains(['D', 'F', 'I', 'U', 'V'])
        && !id[1..].starts_with('O')
}

fn is_hetu_with_century(id: &str) -> bool {
    checksum::is_valid_hetu(&[&id[..6], &id[7..]].concat())
}

/// `YYMMDD`
fn is_birth_date(digits: &str) -> bool {
    ("01"..="12").contains(&&digits[2..4]) && ("01"..="31").contains(&&digits[4..6])
}

fn is_dni(id: &str) -> bool {
    let (number, letter) = id.split_at(id.len() - 1);
    let number = number.replace('X', "0").replace('Y', "1").replace('Z', "2");
    checksum::compute_dni_letter(&number) == letter.bytes().next()
}

/// Numbers of digits alone.
pub(crate) fn match_numeric_id(context: &ScanContext, number: &Number) -> Option<Match> {
    let digits = number.digits.as_str();
    let rule = match number.groups[..] {
        [3, 2, 4]
            if number.matches_pattern("###-##-####")
                && !digits.starts_with("000")
                && &digits[3..5] != "00" =>
        {
            "us-ssn"
        }
        [3, 3, 3, 2]
            if number.matches_pattern("###.###.###-##")
                && checksum::is_valid_cpf(digits)
                && !digits.starts_with("000000") =>
        {
            "br-cpf"
        }
        [4, 4, 4]
            if number.is_whole
                && digits >= "2"
                && checksum::is_valid_verhoeff(digits)
                && !context.is_in_numeric_line(&number.span) =>
        {
            "in-aadhaar"
        }
        [1, 2, 2, 2, 3, 3, 2] | [13, 2] | [15]
            if digits.starts_with(['1', '2']) && checksum::is_valid_nir(digits) =>
        {
            "fr-nir"
        }
        [3, 4, 4, 2] if digits.starts_with("756") => "ch-ahv",
        [18] if is_birth_date(&digits[8..14]) && checksum::is_valid_resident_id(digits) => {
            "cn-resident-id"
        }
        [6, 7]
            if number.matches_pattern("######-#######")
                && is_birth_date(digits)
                && ("1".."9").contains(&&digits[6..]) =>
        {
            "kr-rrn"
        }
        [6, 4]
            if number.matches_pattern("######-####")
                && is_birth_date(digits)
                && checksum::is_valid_luhn(digits) =>
        {
            "se-personnummer"
        }
        _ => return None,
    };
    match_unless_business(context, rule, number.span.clone())
}

/// Numbers with letters in them.
pub(super) fn find_alphanumeric_ids(context: &ScanContext) -> Vec<Match> {
    let is_start = |&offset: &usize| {
        let (byte, before) = (context.byte_at(offset), context.byte_before(offset));
        (byte.is_ascii_digit() || byte.is_ascii_uppercase())
            && !before.is_ascii_alphanumeric()
            && !b"-_".contains(&before)
    };
    let id_at = |start: usize| {
        ALPHANUMERIC_PATTERNS
            .iter()
            .find_map(|&(rule, pattern, check)| {
                let span = start..match_pattern(context, start, pattern)?;
                let id = context.text[span.clone()].replace([' ', '-', '.'], "");
                check(&id).then(|| match_unless_business(context, rule, span))?
            })
    };
    (0..context.text.len())
        .filter(is_start)
        .filter_map(id_at)
        .collect()
}

fn match_pattern(context: &ScanContext, mut offset: usize, pattern: &str) -> Option<usize> {
    for expected in pattern.bytes() {
        let byte = context.byte_at(offset);
        offset += match expected {
            b' ' => usize::from(b" -".contains(&byte)),
            b'#' if byte.is_ascii_digit() => 1,
            b'A' if byte.is_ascii_uppercase() => 1,
            b'.' if byte == b'.' => 1,
            _ => return None,
        };
    }
    let is_continued = context.byte_at(offset).is_ascii_alphanumeric()
        || b"-_".contains(&context.byte_at(offset))
            && context.byte_at(offset + 1).is_ascii_alphanumeric();
    (!is_continued).then_some(offset)
}

fn match_unless_business(
    context: &ScanContext,
    rule: &'static str,
    span: Range<usize>,
) -> Option<Match> {
    let label = context.find_label_before(
        span.start,
        20,
        &[
            KeywordCategory::Reference,
            KeywordCategory::Quantity,
            KeywordCategory::Identity,
            KeywordCategory::Card,
        ],
    );
    let is_business = label.is_some_and(|keyword| !keyword.has_category(KeywordCategory::Identity))
        || is_in_link(context, &span)
        || is_amount(context, &span);
    (!is_business).then(|| Match::new(Class::NationalId, rule, span))
}
