//! Converts a tool call's arguments to the types in the tool's schema, where they have one meaning.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::Result;
use crate::error::CliError;
use crate::text::{self, yaml};

/// String arguments that hold a comma-separated list, and so also accept an array.
const COMMA_SEPARATED_ARGUMENTS: [&str; 1] = ["to"];

/// Removes blank optional arguments, and coerces the others. A value that cannot be coerced is left
/// for [`parse_arguments`] to reject.
pub(super) fn normalise_arguments(schema: &Value, arguments: Value) -> Value {
    let Value::Object(arguments) = arguments else {
        return arguments;
    };
    let mut normalised = Map::new();
    for (input_name, value) in &arguments {
        // A second spelling of one argument keeps its name, and is rejected as unknown.
        let name = find_property_name(schema, input_name)
            .filter(|name| !arguments.contains_key(*name) && !normalised.contains_key(*name))
            .unwrap_or(input_name);
        let is_required = schema["required"]
            .as_array()
            .is_some_and(|required| required.contains(&name.into()));
        let coerced = coerce_value(&schema["properties"][name], name, value);
        let value = coerced.unwrap_or_else(|| value.clone());
        if is_required || !is_blank(&value) {
            normalised.insert(name.to_owned(), value);
        }
    }
    normalised.into()
}

/// The error names the argument that is invalid.
pub(super) fn parse_arguments<T: DeserializeOwned>(arguments: Value) -> Result<T> {
    serde_path_to_error::deserialize(arguments)
        .map_err(|source| CliError::McpArguments { source }.into())
}

/// Matches `replyTo` and `reply-to` to `reply_to`.
fn find_property_name<'a>(schema: &'a Value, input_name: &str) -> Option<&'a str> {
    let fold = |name: &str| name.replace(['_', '-'], "").to_lowercase();
    let mut names = schema["properties"].as_object()?.keys();
    let name = names.find(|name| fold(name) == fold(input_name))?;
    Some(name)
}

fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

/// `None` if `value` is to be left as it is.
fn coerce_value(schema: &Value, name: &str, value: &Value) -> Option<Value> {
    match (schema["type"].as_str()?, value) {
        ("boolean", _) => yaml::parse_flag(&format_scalar(value)?).map(Value::from),
        ("integer", _) => {
            let digits = format_scalar(value)?;
            let number = digits.trim().trim_end_matches(".0").parse::<i64>();
            number.ok().map(Value::from)
        }
        ("string", Value::Array(items))
            if items.len() == 1 || COMMA_SEPARATED_ARGUMENTS.contains(&name) =>
        {
            let items: Option<Vec<String>> = items.iter().map(format_scalar).collect();
            Some(text::join_with_commas(items?).into())
        }
        ("string", _) => {
            let input = format_scalar(value)?;
            let mut variants = schema["enum"].as_array().into_iter().flatten();
            let variant = variants.find(|variant| **variant == input.trim().to_lowercase());
            Some(variant.cloned().unwrap_or(input.into()))
        }
        ("array", _) => {
            let items = match value {
                Value::Array(items) => items.clone(),
                // Some clients encode an array as JSON a second time.
                Value::String(json) if let Ok(items) = serde_json::from_str(json) => items,
                item => vec![item.clone()],
            };
            let items = items.into_iter().filter(|item| !is_blank(item));
            let coerce_item = |item| coerce_value(&schema["items"], name, &item).unwrap_or(item);
            Some(items.map(coerce_item).collect())
        }
        _ => None,
    }
}

fn format_scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn coerces_only_values_with_one_meaning() {
        let schema = json!({ "properties": {
            "count": { "type": "integer" },
            "flag": { "type": "boolean" },
            "text": { "type": "string" },
            "list": { "type": "array", "items": { "type": "string" } },
        }});
        for (name, input, expected) in [
            ("count", json!(" 2"), json!(2)),
            ("count", json!(2.0), json!(2)),
            ("count", json!("2.5"), json!("2.5")),
            ("flag", json!("False"), json!(false)),
            ("flag", json!(1), json!(true)),
            ("flag", json!(2), json!(2)),
            ("text", json!(2027), json!("2027")),
            ("text", json!(["a"]), json!("a")),
            ("text", json!(["a", "b"]), json!(["a", "b"])),
            ("text", json!(" [1] "), json!(" [1] ")),
            ("list", json!("Yes, go"), json!(["Yes, go"])),
            ("list", json!("[\"a\", 2]"), json!(["a", "2"])),
            ("list", json!(["", null]), Value::Null),
        ] {
            let normalised = normalise_arguments(&schema, json!({ name: input }));
            assert_eq!(normalised[name], expected, "{name}: {input}");
        }
    }
}
