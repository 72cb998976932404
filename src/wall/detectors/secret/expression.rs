//! Matches a value that other syntax separates from its label: a type, a constructor, a default, a
//! comparison, or a `value` attribute.

use std::ops::Range;

use super::assignment::find_name_end;
use super::credential::{LabelConfidence, is_credential};
use super::value::{is_literal_password, is_password_like, is_slug};
use super::word::{Word, extend_to_word_end, read_word};
use crate::wall::preprocess::{KeywordCategory, KeywordMatch, ScanContext};

const MAX_TOKENS: usize = 24;
const MAX_DISTANCE: usize = 160;
/// Words that bind a value as `=` does.
const BINDING_WORDS: [&str; 5] = ["value", "default", "defaultvalue", "or", "by"];
/// Functions whose string argument is the value itself. Any other may take a name or a prompt.
const WRAPPERS: [&str; 12] = [
    "secretstr",
    "secretstring",
    "secret",
    "string",
    "str",
    "from",
    "new",
    "some",
    "of",
    "byte",
    "bytes",
    "field",
];
/// Functions whose first argument names a variable, and whose second is its default.
const LOOKUPS: [&str; 9] = [
    "env",
    "getenv",
    "get",
    "fetch",
    "getproperty",
    "config",
    "setdefault",
    "getordefault",
    "var",
];

pub(super) fn match_expression(
    context: &ScanContext,
    keyword: &KeywordMatch,
) -> Option<Range<usize>> {
    if keyword.span.is_empty() {
        return None;
    }
    let name_end = find_name_end(context, keyword)?;
    match_login_arguments(context, keyword, name_end).or_else(|| {
        let (word, confidence) = match_value_attribute(context, name_end)
            .or_else(|| match_directive(context, keyword, name_end))
            .or_else(|| match_bound_string(context, keyword, name_end))?;
        is_credential(context, keyword, &word, confidence)
            .then(|| extend_to_word_end(context, word.span))
    })
}

/// The label is itself a value: `name: DB_PASSWORD`, then `value: …`; `<key>Password</key><string>…`.
fn match_value_attribute(
    context: &ScanContext,
    name_end: usize,
) -> Option<(Word, LabelConfidence)> {
    let lookahead = context.text_after(name_end, MAX_DISTANCE);
    let rest = lookahead.trim_start_matches(['"', '\'', ',', ' ', '\n', '>']);
    let rest = ["</key>", "</name>"]
        .iter()
        .find_map(|tag| rest.strip_prefix(tag))
        .map_or(rest, str::trim_start);
    let rest = match ["<string>", "<value>", "<![cdata["]
        .iter()
        .find_map(|tag| rest.strip_prefix(tag))
    {
        Some(rest) => rest,
        // Terraform declares a variable's default in a block.
        None if rest.starts_with('{') && lookahead.starts_with('"') => {
            let (_, rest) = rest.split('}').next()?.split_once("default")?;
            let end = lookahead.substr_range(rest)?.start;
            lookahead[end..].trim_start().strip_prefix('=')?
        }
        None if lookahead.starts_with(' ') => return None,
        None => rest
            .strip_prefix("value")?
            .trim_start_matches(['"', '\'', ' '])
            .strip_prefix([':', '='])?,
    };
    let mut word = read_word(context, name_end + lookahead.len() - rest.len(), false)?;
    if let Some(end) = context.text[word.span.clone()].find("]]>") {
        word.span.end = word.span.start + end;
    }
    Some((word, LabelConfidence::Literal))
}

/// A space is the operator: `requirepass …`, `ENV DB_PASSWORD …`, `IDENTIFIED BY …`, a `.netrc` entry.
fn match_directive(
    context: &ScanContext,
    keyword: &KeywordMatch,
    name_end: usize,
) -> Option<(Word, LabelConfidence)> {
    const DIRECTIVES: [&str; 6] = [
        "requirepass",
        "masterauth",
        "rootpw",
        "bindpw",
        "storepass",
        "keypass",
    ];
    let word = read_word(context, name_end, false).filter(|_| context.byte_at(name_end) == b' ')?;
    let name = &context.lower[keyword.span.start..name_end];
    let before = context.text_before(keyword.span.start, 100);
    let line = before.rsplit('\n').next()?.trim_start();
    let previous: Vec<&str> = before.split_whitespace().rev().take(4).collect();
    let ends_line = context.byte_at(word.next) == b'\n' && word.next <= word.span.end + 1;
    let is_netrc = context.text[keyword.span.start..name_end] == *"password"
        && match previous[..] {
            [_, "login", _, "machine"] | [_, "login", "default", ..] => true,
            [_, "login" | "user" | "username", ..] => line.is_empty() && ends_line,
            _ => false,
        };
    let is_statement = [
        "create ",
        "alter ",
        "grant ",
        "#define ",
        "env ",
        "setenv ",
        "setx ",
        "config set ",
        "config --global ",
    ]
    .iter()
    .any(|statement| line.starts_with(statement) || word.is_quoted && line.contains(statement));
    let is_upper_case = !context.text[keyword.span.start..name_end].contains(char::is_lowercase);
    let is_directive = DIRECTIVES.contains(&name)
        && (line.is_empty() && ends_line || line.ends_with('-'))
        || is_netrc
        || is_statement
            && (word.is_quoted
                || is_upper_case && ends_line && !context.text[word.span.clone()].contains('='))
        || word.is_quoted
            && context.byte_before(word.span.start) != b'`'
            && (line.is_empty() && ends_line || is_upper_case || line.ends_with('-'));
    is_directive.then_some((word, LabelConfidence::Literal))
}

/// The state of the expression between a label and a string.
#[derive(Default)]
struct Expression<'a> {
    is_bound: bool,
    /// A `,` at depth 0 ends a parameter, unless the label is a string argument.
    depth: usize,
    callee: Option<&'a str>,
    last_word: &'a str,
    /// Words in a row, of which code has few and prose has many.
    word_run: usize,
}

/// The first string bound to the label in its statement, past types, calls and variable names.
fn match_bound_string(
    context: &ScanContext,
    keyword: &KeywordMatch,
    name_end: usize,
) -> Option<(Word, LabelConfidence)> {
    let is_quoted_name = b"\"'".contains(&context.byte_at(name_end));
    let mut offset = name_end + usize::from(is_quoted_name);
    if is_quoted_name && context.byte_at(offset) == b',' {
        return match_lookup_default(context, keyword, offset + 1);
    }
    let mut expression = Expression::default();
    for index in 0..MAX_TOKENS {
        let lookahead = context.text_after(offset, 40);
        let rest = lookahead.trim_start_matches(' ');
        offset += lookahead.len() - rest.len();
        let word_length = rest
            .bytes()
            .take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
            .count();
        if word_length > 0 {
            expression.last_word = &rest[..word_length];
            expression.is_bound |= BINDING_WORDS.contains(&expression.last_word)
                && (index > 0 || is_code_name(context, keyword));
            expression.word_run += 1;
            if expression.word_run > 4
                || expression.word_run > 2
                    && expression.is_bound
                    && !BINDING_WORDS.contains(&expression.last_word)
            {
                return None;
            }
            offset += word_length;
            continue;
        }
        let byte = *rest.as_bytes().first()?;
        match byte {
            b'\'' if rest.starts_with("'static ") => {}
            b'"' | b'\'' if rest.bytes().take(3).eq([byte; 3]) => offset += 1,
            b'"' | b'\'' if expression.is_bound && offset - name_end <= MAX_DISTANCE => {
                let word = read_word(context, offset, false).filter(|word| word.is_quoted)?;
                let is_lookup = expression
                    .callee
                    .is_some_and(|callee| callee == "[" || LOOKUPS.contains(&callee));
                let is_key = context.byte_at(word.next) == b':'
                    && !context.text_before(offset, 2).contains('=');
                if !is_lookup {
                    let value = &context.text[word.span.clone()];
                    let is_verbatim = expression
                        .callee
                        .is_none_or(|callee| WRAPPERS.contains(&callee));
                    let confidence = if is_verbatim {
                        LabelConfidence::Literal
                    } else {
                        LabelConfidence::Stated
                    };
                    return (!is_key && (is_verbatim || !is_slug(value) && !value.contains(' ')))
                        .then_some((word, confidence));
                }
                expression.callee = None;
                offset = word.next - 1;
            }
            // `password: |`, with the value on the next line
            b'\n'
                if index <= 3
                    && expression.last_word.is_empty()
                    && context.text_before(offset, 2).contains(['|', '>', '=']) =>
            {
                let word = read_word(context, offset, true)?;
                return Some((word, LabelConfidence::Stated));
            }
            b'=' => expression.is_bound = true,
            b'|' | b'?' if rest.as_bytes().get(1) == Some(&byte) => expression.is_bound = true,
            b'<' if rest.starts_with("<-") => expression.is_bound = true,
            b':' if index == 0 && !rest[1..].trim_start().starts_with(char::is_alphabetic) => {
                expression.is_bound = true
            }
            // A setter: `setPassword("…")`
            b'(' if offset == name_end => {
                let getter = context
                    .text_before(keyword.span.start, 24)
                    .rsplit(|c: char| !c.is_ascii_alphabetic() && c != '_')
                    .next()?;
                let is_setter = getter.is_empty()
                    || ["set", "with"].iter().any(|verb| getter.starts_with(verb));
                (expression.is_bound, expression.depth) = (true, 1);
                expression.callee = (!is_setter).then_some("");
            }
            b'(' | b'[' | b'<' => {
                expression.depth += 1;
                let is_call = expression.is_bound && byte != b'<';
                expression.callee = is_call.then_some(if byte == b'[' {
                    "["
                } else {
                    expression.last_word
                });
            }
            b')' | b']' | b'>' if expression.depth > 0 => {
                expression.depth -= 1;
                expression.callee = None;
            }
            // `os.environ["DB_PASSWORD"] or "…"`
            b')' | b']' if index == 0 && is_quoted_name => {}
            // A C# property's accessors
            b'{' if rest.starts_with("{ get; set; }") => offset += "{ get; set; }".len() - 1,
            b',' if expression.depth > 0 && !expression.is_bound
                || expression.depth > 0 && expression.callee.is_none() => {}
            b'.' if rest[1..].starts_with(char::is_alphabetic) => {}
            b':' | b'&' | b'*' | b'?' | b'!' | b'|' | b'@' | b'-' | b'>' => {}
            _ => return None,
        }
        expression.word_run = 0;
        offset += 1;
    }
    None
}

/// Whether the label is part of a longer identifier, which prose would not contain.
fn is_code_name(context: &ScanContext, keyword: &KeywordMatch) -> bool {
    b"_.".contains(&context.byte_before(keyword.span.start))
        || context.text[keyword.span.clone()].contains('_')
}

/// `getenv("DB_PASSWORD", "…")`
fn match_lookup_default(
    context: &ScanContext,
    keyword: &KeywordMatch,
    offset: usize,
) -> Option<(Word, LabelConfidence)> {
    let (call, _) = context
        .text_before(keyword.span.start, 64)
        .rsplit_once('(')?;
    let callee = call.rsplit(|c: char| !c.is_ascii_alphabetic()).next()?;
    let lookahead = context.text_after(offset, 16);
    let rest = lookahead.trim_start().trim_start_matches("default=");
    let word = read_word(context, offset + lookahead.len() - rest.len(), false)?;
    let is_default = word.is_quoted
        && (LOOKUPS.contains(&callee)
            || ["define", "put", "set", "setproperty", "setenv"].contains(&callee));
    is_default.then_some((word, LabelConfidence::Literal))
}

/// The second string of `login("kim", "…")`, `auth=("kim", "…")` or `NetworkCredential("kim", "…")`.
fn match_login_arguments(
    context: &ScanContext,
    keyword: &KeywordMatch,
    name_end: usize,
) -> Option<Range<usize>> {
    let name = &context.lower[keyword.span.start..name_end];
    if !keyword.has_category(KeywordCategory::Login)
        && !name.contains("auth")
        && !name.starts_with("credential")
    {
        return None;
    }
    let lookahead = context.text_after(name_end, 8);
    let rest = lookahead.trim_start_matches([' ', '=']).strip_prefix('(')?;
    // A database driver takes its host or connection string first.
    let is_driver = ["connect", "pdo", "mysqli", "entry"]
        .iter()
        .any(|word| name.contains(word));
    let mut offset = name_end + lookahead.len() - rest.len();
    if is_driver {
        offset += context.text_after(offset, MAX_DISTANCE).find(',')? + 1;
    }
    let user = read_word(context, offset, true)
        .filter(|user| user.is_quoted && context.byte_at(user.next) == b',')?;
    let password = read_word(context, user.next + 1, true).filter(|word| word.is_quoted)?;
    let value = &context.text[password.span.clone()];
    let is_password = is_literal_password(value)
        && !value.contains(' ')
        && (is_password_like(value) || value.len() >= 12 && !is_slug(value));
    is_password.then_some(password.span)
}
