//! Detects addresses at webmail and residential providers, and any address labelled as personal.

use std::ops::Range;
use std::sync::LazyLock;

use super::{Match, trailer};
use crate::wall::Class;
use crate::wall::preprocess::{KeywordCategory, KeywordMatch, ScanContext, parse_section};

const HOSTS: &str = include_str!("../../../assets/wall/mail-hosts.txt");
const AT_SIGNS: [&str; 8] = [
    "@", " @ ", " [at] ", "[at]", " (at) ", "(at)", " {at} ", " at ",
];
const DOTS: [&str; 6] = [".", " [dot] ", "[dot]", " (dot) ", "(dot)", " dot "];

static DOMAINS: LazyLock<Vec<&str>> = LazyLock::new(|| parse_section(HOSTS, "domains").collect());
static BRANDS: LazyLock<Vec<&str>> = LazyLock::new(|| parse_section(HOSTS, "brands").collect());
static PLACEHOLDER_USERS: LazyLock<Vec<&str>> =
    LazyLock::new(|| parse_section(HOSTS, "placeholder-users").collect());

pub(super) fn find_personal_emails(context: &ScanContext) -> Vec<Match> {
    let bytes = context.lower.as_bytes();
    let signs = (1..bytes.len()).filter(|&offset| {
        b"@ [(".contains(&bytes[offset]) && bytes[offset - 1].is_ascii_alphanumeric()
    });
    signs
        .filter_map(|offset| match_email(context, offset))
        .collect()
}

fn match_email(context: &ScanContext, offset: usize) -> Option<Match> {
    let rest = &context.lower[offset..];
    if !rest
        .bytes()
        .take(3)
        .any(|byte| byte == b'@' || byte == b'a')
    {
        return None;
    }
    let sign = AT_SIGNS.into_iter().find(|sign| rest.starts_with(sign))?;
    let (domain, end) = parse_domain(context, offset + sign.len())?;
    let before = context.text_before(offset, 64);
    let stem = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "._+-".contains(c));
    // The apostrophe of `o'neill` is not a quotation mark.
    let stem = stem
        .strip_suffix("o'")
        .or(stem.strip_suffix("d'"))
        .unwrap_or(stem);
    let user = before[stem.len()..].trim_start_matches(['.', '-', '+']);
    // "We looked at gmail.com" is a sentence.
    let is_spelled_out = context.lower[offset..end].contains("dot")
        || user.contains(|c: char| !c.is_ascii_alphabetic() && c != '-');
    let span = offset - user.len()..end;
    let rule = if sign == " at " && !is_spelled_out {
        return None;
    } else if is_webmail(&domain) {
        "webmail"
    } else if sign == "@" && is_labelled_personal(context, &span) {
        "email-labelled"
    } else {
        return None;
    };
    let name = user.split('+').next()?;
    let mut parts = name.split(['.', '_', '-']);
    let is_placeholder = parts.all(|part| PLACEHOLDER_USERS.contains(&part));
    (!is_placeholder && !trailer::is_in_git_trailer(context, &span))
        .then(|| Match::new(Class::PersonalEmail, rule, span))
}

/// Parses the domain at `offset`. Returns it with plain dots, and its end offset.
fn parse_domain(context: &ScanContext, mut offset: usize) -> Option<(String, usize)> {
    let mut labels = Vec::new();
    let mut end = offset;
    while labels.len() < 5 {
        let lookahead = context.text_after(offset, 64);
        let label = &lookahead[..lookahead
            .bytes()
            .take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'-')
            .count()];
        // A dash after the last label is punctuation.
        let label = label.split("--").next()?.trim_end_matches('-');
        if label.is_empty() {
            break;
        }
        labels.push(label);
        end = offset + label.len();
        match DOTS
            .iter()
            .find(|dot| context.lower[end..].starts_with(**dot))
        {
            Some(dot) => offset = end + dot.len(),
            None => break,
        }
    }
    let last = labels.pop().filter(|_| !labels.is_empty())?;
    let top = last
        .split('-')
        .next()
        .filter(|top| top.bytes().all(|byte| byte.is_ascii_alphabetic()))?;
    Some((
        format!("{}.{top}", labels.join(".")),
        end - last.len() + top.len(),
    ))
}

fn is_webmail(domain: &str) -> bool {
    let is_branded = domain.split_once('.').is_some_and(|(brand, suffix)| {
        // `yahoo.co.jp` is the brand's own, but `live.bbc.com` is a firm's.
        let country = ["co.", "com.", "ne.", "net."]
            .iter()
            .find_map(|kind| suffix.strip_prefix(kind));
        BRANDS.contains(&brand) && country.unwrap_or(suffix).len() <= 3
    });
    // Some providers use regional subdomains.
    let parent = domain
        .split_once('.')
        .map(|(_, parent)| parent)
        .filter(|parent| parent.ends_with(".ne.jp") || *parent == "rr.com");
    is_branded || DOMAINS.contains(&parent.unwrap_or(domain)) || DOMAINS.contains(&domain)
}

fn is_labelled_personal(context: &ScanContext, span: &Range<usize>) -> bool {
    // In "… your personal account, contact help@firm.example", the label names something else.
    const LINKING_WORDS: [&str; 16] = [
        "", "is", "was", "s", "it", "at", "now", "too", "address", "adresse", "ist", "lautet",
        "est", "es", "e", "mailto",
    ];
    let is_linked = |label: &KeywordMatch| {
        context.lower[label.span.end..span.start]
            .split(|c: char| !c.is_ascii_alphabetic())
            .all(|word| LINKING_WORDS.contains(&word))
    };
    context
        .find_label_before(span.start, 12, &[KeywordCategory::PersonalEmail])
        .is_some_and(is_linked)
        || [
            "(personal)",
            "(private)",
            "(privat)",
            "(perso)",
            " privat.",
            " privately",
        ]
        .iter()
        .any(|note| context.text_after(span.end, 12).contains(note))
}
