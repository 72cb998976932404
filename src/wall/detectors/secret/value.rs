//! Distinguishes credentials from placeholders and references.

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};

use crate::wall::preprocess::parse_section;

pub(super) const PLACEHOLDER_LISTS: &str = include_str!("../../../../assets/wall/placeholders.txt");

static FRAGMENTS: LazyLock<Vec<&str>> =
    LazyLock::new(|| parse_section(PLACEHOLDER_LISTS, "fragments").collect());
static WORDS: LazyLock<Vec<&str>> =
    LazyLock::new(|| parse_section(PLACEHOLDER_LISTS, "words").collect());
static JARGON: LazyLock<Vec<&str>> =
    LazyLock::new(|| parse_section(PLACEHOLDER_LISTS, "jargon").collect());

pub(super) static PUBLIC_PREFIXES: LazyLock<Vec<&str>> =
    LazyLock::new(|| parse_section(PLACEHOLDER_LISTS, "public-prefixes").collect());

/// Whether `token` has the shape that most vendors now use: a short prefix, an underscore, and a
/// longer random string than object ids have.
pub(super) fn has_vendor_shape(token: &str) -> bool {
    const MIN_BODY_LENGTH: usize = 32;
    let is_prefix = |part: &&str| {
        (1..=12).contains(&part.len())
            && part.starts_with(|c: char| c.is_ascii_alphabetic())
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && !(has_byte(part, u8::is_ascii_lowercase) && has_byte(part, u8::is_ascii_uppercase))
    };
    let prefixes: Vec<&str> = token.split('_').take(3).take_while(is_prefix).collect();
    let prefix_length: usize = prefixes.iter().map(|prefix| prefix.len() + 1).sum();
    let body = token.get(prefix_length..).unwrap_or_default();
    // File and object names often end in a hexadecimal hash, so that needs a telling prefix.
    let is_hex = body.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_named = prefixes
        .iter()
        .any(|prefix| ["live", "secret", "key", "auth", "token", "sk", "pat"].contains(prefix));
    let is_generated = is_scrambled(body)
        || is_random(body)
            && body.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && (is_named || !is_hex && body.len() >= 40);
    prefixes.first().is_some_and(|first| first.len() > 1)
        && !prefixes
            .iter()
            .any(|prefix| PUBLIC_PREFIXES.contains(&prefix.to_ascii_lowercase().as_str()))
        && body.len() >= MIN_BODY_LENGTH
        && !body.contains(['.', ':'])
        && is_generated
}

/// Whether an alphanumeric run of `value` alternates between digits and cases, or lacks vowels.
pub(super) fn is_random(value: &str) -> bool {
    let runs = value.as_bytes().split(|byte| !byte.is_ascii_alphanumeric());
    runs.filter(|run| run.len() >= 8).any(|run| {
        let pairs =
            |test: fn(u8, u8) -> bool| run.windows(2).filter(|pair| test(pair[0], pair[1])).count();
        let percent =
            |test: fn(&u8) -> bool| run.iter().filter(|byte| test(byte)).count() * 100 / run.len();
        let digit_edges = pairs(|a, b| a.is_ascii_digit() != b.is_ascii_digit());
        let switches = digit_edges + pairs(|a, b| a.is_ascii_lowercase() && b.is_ascii_uppercase());
        let is_pronounceable = percent(|byte| b"aeiouAEIOU".contains(byte)) >= 28;
        if !is_pronounceable && run.len() >= 12 {
            switches >= 2
        } else if percent(u8::is_ascii_lowercase) >= 70 || is_pronounceable && digit_edges == 0 {
            switches >= 3 && switches * 7 >= run.len() * 2 || digit_edges >= 4
        } else {
            switches >= 3
        }
    })
}

/// Whether `value` is random although separators divide it into short runs, as in base64url.
pub(super) fn is_scrambled(value: &str) -> bool {
    let compact = value.replace(['-', '_', '.', '/', '+', '='], "");
    let classes = [
        u8::is_ascii_digit,
        u8::is_ascii_lowercase,
        u8::is_ascii_uppercase,
    ];
    let get_class = |byte: &u8| classes.iter().position(|class| class(byte));
    let pairs = compact.as_bytes().windows(2);
    let change_count = pairs
        .filter(|pair| get_class(&pair[0]) != get_class(&pair[1]))
        .count();
    compact.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && classes.into_iter().all(|class| has_byte(&compact, class))
        && change_count * 2 >= compact.len()
}

/// `changeme`, `your-key-here`, `xxxx` and the like.
pub(super) fn is_placeholder(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let mut words = lower
        .split(['-', '_', ' ', '.'])
        .filter(|word| !word.is_empty());
    lower
        .bytes()
        .all(|byte| lower.as_bytes().first() == Some(&byte))
        || words.all(|word| WORDS.contains(&word))
        || FRAGMENTS.iter().any(|fragment| lower.contains(fragment))
}

/// Whether `value` is a variable, an expression, a path or a URL that refers to the credential.
pub(super) fn is_reference(value: &str) -> bool {
    let is_name = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && part
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
            && !is_random(part)
    };
    let is_constant = value.contains('_') && !value.contains(|c: char| c.is_ascii_lowercase());
    let is_variable = value
        .strip_prefix(['$', '%', '@', '&', ':', '!'])
        .is_some_and(|name| {
            name.trim_end_matches(['%', '@', '!'])
                .split(['.', ':'])
                .all(is_name)
                && (name.contains('_') || !name.contains(|c: char| c.is_ascii_digit()))
        });
    let is_call = value
        .split_once(['(', '[', '<', '{'])
        .is_some_and(|(callee, arguments)| {
            callee
                .trim_start_matches(['&', '$', '#', '%', '@'])
                .trim_end_matches('!')
                .split(['.', ':'])
                .all(|part| part.is_empty() || is_name(part))
                && (!callee.contains(|c: char| c.is_ascii_digit())
                    || arguments.is_empty()
                    || callee.contains(['_', '.']))
                && !is_random(arguments)
        });
    let last = value.rsplit('.').next().unwrap_or(value);
    let is_dotted_name = value.contains(['.', '/'])
        && value
            .split(['.', '/', '@'])
            .all(|part| part.is_empty() || is_name(part))
        && !last.ends_with(|c: char| c.is_ascii_digit())
        // `user/password`
        && !last.rsplit('/').next().is_some_and(is_strong_password);
    let is_path = value.starts_with('/')
        && value
            .split(['/', '.', '-', '_'])
            .all(|part| part.bytes().all(|byte| byte.is_ascii_alphanumeric()) && !is_random(part))
        && (value[1..].contains('/') || !value.contains(char::is_uppercase));
    let is_windows_path = value.get(1..3) == Some(":\\");
    // Java prints an object as `android.os.BinderProxy@2bd79ce`.
    let is_object = value.split_once('@').is_some_and(|(class, hash)| {
        class.contains('.')
            && class.split(['.', '$']).all(is_name)
            && hash.bytes().all(|byte| byte.is_ascii_hexdigit())
    });
    let is_setting = value.split_once('=').is_some_and(|(name, _)| {
        name.contains('_') && is_name(name) && !name.contains(char::is_lowercase)
    });
    let is_format_string = value.matches("%s").count() + value.matches("%d").count() >= 2;
    is_format_string
        || is_path
        || is_windows_path
        || is_object
        || is_setting
        || value.starts_with(['<', '{', '[', '(', '\\'])
        || ["~/", "./", "--", "&'"]
            .iter()
            .any(|start| value.starts_with(start))
        || [
            "://", "::", "->", "${", "$(", "{{", "#{", "%{", "$env:", "vault:", "arn:",
        ]
        .iter()
        .any(|mark| value.contains(mark))
        || is_constant && is_name(value)
        || is_variable
        || is_call
        || value.ends_with('(') && value.contains(['.', '_'])
        || is_dotted_name
}

/// Technical terms that mix letters and digits: `sha256`, `12-character`, `v2.1`, `#4585`,
/// `HI-5025`.
fn is_jargon(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let is_number = |part: &str| {
        part.trim_start_matches(['v', '#'])
            .bytes()
            .all(|byte| byte.is_ascii_digit())
    };
    let is_ticket = value.split_once('-').is_some_and(|(project, number)| {
        project.bytes().all(|byte| byte.is_ascii_uppercase()) && number.split('-').all(is_number)
    });
    let unit = lower.trim_start_matches(|c: char| c.is_ascii_digit() || "-+.".contains(c));
    let is_measure = unit.len() < lower.len()
        && unit
            .split(['-', '\''])
            .take(1)
            .any(|unit| JARGON.contains(&unit));
    is_ticket
        || is_measure
        || is_machine_word(value)
        || lower
            .split(['.', '-', ':', '/', 'x', 't', 'z'])
            .all(is_number)
        || lower.split(['-', '_', '/']).any(|part| {
            JARGON.contains(&part.trim_end_matches(|c: char| c.is_ascii_digit())) && part.len() < 12
        })
}

fn has_byte(value: &str, test: fn(&u8) -> bool) -> bool {
    value.as_bytes().iter().any(test)
}

fn has_symbol(value: &str) -> bool {
    value.contains(['!', '@', '#', '$', '%', '^', '&', '*', '+', '?', '~'])
}

/// Whether `value` mixes letters with digits or symbols, or concatenates several words.
pub(super) fn is_password_like(value: &str) -> bool {
    let is_mixed =
        has_byte(value, u8::is_ascii_digit) || has_symbol(value.trim_end_matches(['!', '?']));
    let is_hyphenated = value.len() >= 16
        && value.split('-').count() >= 3
        && value.split('-').all(|word| word.len() >= 3);
    // In prose, `!` follows an ordinary word, never a camel-case one.
    let is_camel_case = value
        .as_bytes()
        .windows(2)
        .any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    value.len() >= 6
        && has_byte(value, u8::is_ascii_alphabetic)
        && (is_mixed || is_camel_case && value.ends_with('!') || is_hyphenated || is_random(value))
        && !is_jargon(value)
}

/// Whether `value` mixes enough character classes to need no adjacent label.
pub(super) fn is_strong_password(value: &str) -> bool {
    value.len() >= 8
        && has_byte(value, u8::is_ascii_uppercase)
        && has_byte(value, u8::is_ascii_lowercase)
        && has_byte(value, u8::is_ascii_digit)
        && has_symbol(value)
        && !value.contains(['=', '/', '(', '`'])
        && (!value.contains('.') || has_symbol(value.trim_end_matches('!')))
        && !is_jargon(value)
}

pub(super) fn is_key_like(value: &str) -> bool {
    value.len() >= 16
        && value.is_ascii()
        && !is_machine_word(value)
        && (is_random(value) || is_scrambled(value))
        && !value.contains("/[")
        || is_product_key(value)
}

/// A 64-bit number in hexadecimal, as logs print handles and addresses.
fn is_machine_word(value: &str) -> bool {
    value
        .strip_prefix("0x")
        .is_some_and(|digits| u64::from_str_radix(digits, 16).is_ok())
}

/// `7KQ2M-X9VB4-NK8RT-1ZS6W`
fn is_product_key(value: &str) -> bool {
    let is_group = |group: &str| {
        (4..=6).contains(&group.len())
            && group
                .bytes()
                .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
    };
    let groups = || value.split('-');
    groups().count() >= 4
        && groups().all(is_group)
        && has_byte(value, u8::is_ascii_uppercase)
        && (has_byte(value, u8::is_ascii_digit) || groups().all(|group| group.len() == 5))
}

/// Words and numbers joined by separators, as resources are named: `prod-db-2`.
pub(super) fn is_slug(value: &str) -> bool {
    let is_part = |part: &str| {
        let number = part.trim_start_matches('v');
        part.bytes().all(|byte| byte.is_ascii_alphabetic())
            || number.bytes().all(|byte| byte.is_ascii_digit())
    };
    value.contains(['-', '_', '/', ':', '.']) && value.split(['-', '_', '/', ':', '.']).all(is_part)
}

/// Whether `value` is `user:password` in base64, as in HTTP's Basic scheme and Docker's config.
pub(super) fn is_encoded_login(value: &str) -> bool {
    let decoded = BASE64_STANDARD_NO_PAD
        .decode(value.trim_end_matches('='))
        .unwrap_or_default();
    let login = str::from_utf8(&decoded)
        .ok()
        .and_then(|login| login.split_once(':'));
    login.is_some_and(|(user, password)| {
        user.bytes().all(|byte| byte.is_ascii_graphic())
            && user.len() > 1
            && password.is_ascii()
            && is_literal_password(password)
    })
}

/// Whether `value`, at a position that only a password takes, is a real one.
pub(super) fn is_literal_password(value: &str) -> bool {
    value.len() >= 4 && !is_reference(value) && !is_placeholder(value)
}
