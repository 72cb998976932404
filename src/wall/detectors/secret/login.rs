//! Detects passwords by position: in a URL, or in a line of a credential file.

use std::ops::Range;

use super::value::{is_key_like, is_literal_password};
use crate::wall::Class;
use crate::wall::detectors::Match;
use crate::wall::preprocess::ScanContext;

pub(super) fn find_login_passwords(context: &ScanContext) -> Vec<Match> {
    let match_at_colon = |(offset, _)| {
        let (rule, span) = match context.text[offset..].strip_prefix("://") {
            Some(rest) => ("password-in-link", match_in_url(context, offset + 3, rest)?),
            None => ("password-in-file", match_pgpass_entry(context, offset)?),
        };
        Some(Match::new(Class::Secret, rule, span))
    };
    context
        .text
        .match_indices(':')
        .filter_map(match_at_colon)
        .collect()
}

/// A quote ends a URL, unless the shell quotes its password: `app:"…"@host`.
fn take_url(text: &str) -> &str {
    let word = &text[..text
        .bytes()
        .take(160)
        .take_while(u8::is_ascii_graphic)
        .count()];
    let from = ["\"@", "'@"]
        .iter()
        .find_map(|closing| word.find(closing))
        .filter(|_| word.contains(":\"") || word.contains(":'"))
        .map_or(0, |quote| quote + 1);
    &word[..word[from..]
        .find(['"', '\'', '`'])
        .map_or(word.len(), |end| from + end)]
}

/// `host:port:database:user:password`, given the colon before the port.
fn match_pgpass_entry(context: &ScanContext, colon: usize) -> Option<Range<usize>> {
    let next = context.byte_at(colon + 1);
    if !next.is_ascii_digit() && next != b'*' && next != b':' {
        return None;
    }
    let host = context
        .text_before(colon, 100)
        .rsplit([' ', '\n', '"', '\'', '`'])
        .next()?;
    let entry = context
        .text_after(colon + 1, 160)
        .split([' ', '\n', '"', '\'', '`'])
        .next()?;
    let [port, database, user, password] = entry.splitn(4, ':').collect::<Vec<_>>()[..] else {
        return None;
    };
    // Normalisation removes a `*` wildcard, as emphasis.
    let is_name = |name: &str| {
        name.is_empty()
            || name == "*"
            || name.starts_with(char::is_alphabetic)
                && name
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || b"_-.@".contains(&byte))
    };
    let is_port = ["", "*"].contains(&port)
        && !host.is_empty()
        && (host.contains('.') || host == "localhost")
        || port
            .parse::<u16>()
            .is_ok_and(|port| (5000..7000).contains(&port) || port == 25060);
    let end = colon + 1 + entry.len();
    let span = end - password.len()..end;
    let is_entry = is_port
        && !host.contains([':', '/'])
        && !user.is_empty()
        && is_name(database)
        && is_name(user)
        && !password.contains(':')
        && is_literal_password(&context.text[span.clone()]);
    is_entry.then_some(span)
}

fn match_in_url(context: &ScanContext, start: usize, rest: &str) -> Option<Range<usize>> {
    let link = take_url(rest);
    let link = link.split("://").next()?;
    let first_at = link.find('@')?;
    // A password may hold an `@` of its own; the last one before the path ends it.
    let path = link[first_at..]
        .find(['/', '?'])
        .map_or(link.len(), |offset| first_at + offset);
    let login = &link[..link[..path].rfind('@')?];
    // A token may stand as the user name, with an empty password.
    let login = login.trim_end_matches(':');
    let Some((user, password)) = login.split_once(':') else {
        let is_token = !login.contains('/')
            && is_key_like(login)
            && !context
                .text_after(start + login.len(), 60)
                .contains("sentry");
        return is_token.then(|| start..start + login.len());
    };
    let is_port = password
        .split_once('/')
        .is_some_and(|(port, _)| port.parse::<u16>().is_ok());
    let password = password.trim_matches(['"', '\'']);
    let span = link.substr_range(password)?;
    (!user.contains(['/', '[']) && !is_port && password != user && is_literal_password(password))
        .then(|| start + span.start..start + span.end)
}
