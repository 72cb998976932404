//! The only module that names the YAML library.

mod bounds;

pub(crate) use bounds::check_nesting_depth;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_yaml::Value;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct YamlError(String);

impl From<serde_yaml::Error> for YamlError {
    fn from(error: serde_yaml::Error) -> Self {
        Self(super::truncate_width(
            &super::to_single_line(&error.to_string()),
            200,
        ))
    }
}

/// Parses YAML, accepting any BOM, keys in any case, and an empty file as an empty map.
pub(crate) fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, YamlError> {
    parse_with(bytes, |text| text)
}

/// Like [`parse`], but also strips the curly quotes that macOS substitutes around a value.
pub(crate) fn parse_hand_edited<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, YamlError> {
    parse_with(bytes, |text| {
        let inner = text
            .strip_prefix(['“', '‘'])
            .and_then(|text| text.strip_suffix(['”', '’']));
        inner.unwrap_or(text)
    })
}

fn parse_with<T: DeserializeOwned>(
    bytes: &[u8],
    normalise_string: fn(&str) -> &str,
) -> Result<T, YamlError> {
    let text = super::decode(bytes).map_err(|error| YamlError(error.to_string()))?;
    check_nesting_depth(&text)?;
    bounds::check_alias_expansion(&text)?;
    let value = match serde_yaml::from_str(&text)
        .map_err(|error| diagnose_paste_error(&text).unwrap_or_else(|| error.into()))?
    {
        Value::Null => Value::Mapping(serde_yaml::Mapping::new()),
        Value::String(_) => {
            let expected = "each line needs a name, a colon, a space and a value";
            return Err(
                diagnose_paste_error(&text).unwrap_or_else(|| YamlError(expected.to_owned()))
            );
        }
        value => normalise_value(value, normalise_string)?,
    };
    // Reserialising lets a number deserialise as a string, and puts the key in error messages.
    let text = serde_yaml::to_string(&value)?;
    // A null value is kept blank, so that it parses as an empty list or string, not as "null".
    serde_yaml::from_str(&text.replace(": null\n", ":\n")).map_err(|error| {
        let message = YamlError::from(error).0;
        YamlError(
            message
                .rsplit_once(" at line ")
                .map_or(&*message, |(cause, _)| cause)
                .to_owned(),
        )
    })
}

/// Detects the common errors in pasted YAML that the parser does not identify.
fn diagnose_paste_error(text: &str) -> Option<YamlError> {
    text.lines().zip(1..).find_map(|(line, number)| {
        let diagnosis = match line.trim_start_matches(' ') {
            line if line.starts_with("```") => "is a Markdown code fence; delete it",
            line if line.starts_with('\t') => "is indented with a tab; use spaces",
            line if line.starts_with('\u{a0}') || line.contains(":\u{a0}") => {
                "has a no-break space; type an ordinary one"
            }
            _ => return None,
        };
        Some(YamlError(format!("line {number} {diagnosis}")))
    })
}

/// Parses `true`, `yes`, `y`, `on` or `1`, or their opposites, in any case.
pub(crate) fn parse_flag(word: &str) -> Option<bool> {
    match &*word.trim().to_lowercase() {
        "true" | "yes" | "y" | "on" | "1" => Some(true),
        "false" | "no" | "n" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// Deserialises a boolean in any spelling that [`parse_flag`] accepts.
pub(crate) fn deserialize_flag<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<bool, D::Error> {
    // Only an error from inside a visitor gets its key named.
    struct FlagVisitor;

    impl serde::de::Visitor<'_> for FlagVisitor {
        type Value = bool;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("true or false")
        }

        fn visit_str<E: serde::de::Error>(self, word: &str) -> Result<bool, E> {
            parse_flag(word).ok_or_else(|| E::custom("expected true or false"))
        }

        fn visit_bool<E>(self, flag: bool) -> Result<bool, E> {
            Ok(flag)
        }

        fn visit_u64<E: serde::de::Error>(self, number: u64) -> Result<bool, E> {
            self.visit_str(&number.to_string())
        }

        fn visit_unit<E: serde::de::Error>(self) -> Result<bool, E> {
            self.visit_str("")
        }
    }

    deserializer.deserialize_any(FlagVisitor)
}

/// Parses one quoted or block scalar.
pub(crate) fn parse_scalar(text: &str) -> Result<String, YamlError> {
    Ok(serde_yaml::from_str(text)?)
}

/// Writes a map so that YAML 1.1 and 1.2 parsers read back the same values.
pub(crate) fn serialize(value: &impl Serialize) -> Result<String, YamlError> {
    let mut out = String::new();
    if let Value::Mapping(map) = serde_yaml::to_value(value)? {
        write_map(&map, "", &mut out);
    }
    Ok(out)
}

fn write_map(map: &serde_yaml::Mapping, indent: &str, out: &mut String) {
    for (key, value) in map {
        out.push_str(&format!("{indent}{}:", format_inline(key)));
        match value {
            Value::Mapping(inner) if !inner.is_empty() => {
                out.push('\n');
                write_map(inner, &format!("{indent}  "), out);
            }
            value => out.push_str(&format!(" {}\n", format_inline(value))),
        }
    }
}

fn format_inline(value: &Value) -> String {
    match value {
        Value::Null => "null".to_owned(),
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => format_scalar(text),
        Value::Sequence(items) => {
            format!(
                "[{}]",
                super::join_with_commas(items.iter().map(format_inline))
            )
        }
        Value::Mapping(map) => {
            let pairs = map
                .iter()
                .map(|(key, value)| format!("{}: {}", format_inline(key), format_inline(value)));
            format!("{{{}}}", super::join_with_commas(pairs))
        }
        Value::Tagged(tagged) => format_inline(&tagged.value),
    }
}

/// A string, quoted unless every parser would read it bare as that same string.
pub(crate) fn format_scalar(text: &str) -> String {
    const KEYWORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let could_be_a_number = !text.starts_with(|c: char| c.is_ascii_alphabetic())
        && !text.contains(|c: char| "ghjkmnpqrsvwy".contains(c));
    let is_bare = text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && !text.ends_with(' ')
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || " -_./()".contains(c))
        && !could_be_a_number
        && !KEYWORDS
            .iter()
            .any(|keyword| keyword.eq_ignore_ascii_case(text));
    if is_bare {
        return text.to_owned();
    }
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            c if c.is_control()
                || matches!(
                    c,
                    '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
                ) =>
            {
                quoted.push_str(&format!("\\u{:04x}", u32::from(c)));
            }
            c => quoted.push(c),
        }
    }
    quoted + "\""
}

/// Converts keys to lower case and removes null items from lists.
fn normalise_value(value: Value, normalise_string: fn(&str) -> &str) -> Result<Value, YamlError> {
    Ok(match value {
        Value::String(text) => normalise_string(&text).into(),
        Value::Sequence(items) => {
            let items = items.into_iter().filter(|item| !item.is_null());
            Value::Sequence(
                items
                    .map(|item| normalise_value(item, normalise_string))
                    .collect::<Result<_, _>>()?,
            )
        }
        Value::Mapping(input) => {
            let mut map = serde_yaml::Mapping::new();
            for (key, value) in input {
                let key = key
                    .as_str()
                    .map(|key| key.to_lowercase().into())
                    .unwrap_or(key);
                if map.contains_key(&key) {
                    return Err(YamlError(format!(
                        "`{}` is given twice",
                        super::truncate_width(&format_inline(&key), 40)
                    )));
                }
                map.insert(key, normalise_value(value, normalise_string)?);
            }
            Value::Mapping(map)
        }
        value => value,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn diagnoses_common_paste_errors() {
        for (input, expected) in [
            ("```yaml\na: b\n```", "line 1 is a Markdown code fence"),
            ("a:\n\tb: c", "line 2 is indented with a tab"),
            ("a:\u{a0}b\nc: d", "line 1 has a no-break space"),
            ("a:b", "each line needs a name, a colon, a space"),
            ("a: b\nA: c", "`a` is given twice"),
        ] {
            let error = parse::<Value>(input.as_bytes()).unwrap_err();
            assert!(error.0.starts_with(expected), "{error}");
        }
    }

    #[test]
    fn parses_blank_values_and_small_aliases() {
        let lists: std::collections::BTreeMap<String, Vec<String>> =
            parse(b"a:\nb: &both [x]\nc: *both").unwrap();
        assert_eq!(
            Vec::from_iter(lists.into_values()),
            [vec![], vec!["x"], vec!["x"]]
        );
    }

    #[test]
    fn quotes_ambiguous_scalars() {
        for text in [
            "no",
            "On",
            "1e5",
            "0x1f",
            "2027-01-02",
            "Re: deck #2",
            "a, b",
            "- x",
            "",
        ] {
            assert!(format_scalar(text).starts_with('"'), "{text}");
            assert_eq!(parse_scalar(&format_scalar(text)).unwrap(), text);
        }
        assert_eq!(format_scalar("Deck revisions"), "Deck revisions");
    }
}
