//! The header fields that determine a letter's [`LetterKey`](super::LetterKey).
//!
//! Receipts store that key, and all versions in a fleet must derive the same one, or a letter is
//! delivered twice. These fields are therefore split by the rules of version 0.1.0, which must not
//! change, whatever the header scanner makes of the same lines.

use super::front_matter::FrontMatter;
use super::header_field::{Field, parse_key};
use super::header_scanner::{is_fence, skip_opening_fence};

const KEY_FIELDS: [&str; 2] = ["id", "to"];

/// `None` if version 0.1.0 rejects the header as unclosed, and so has derived no key from it.
pub(super) fn parse_key_fields(file: &str) -> Option<FrontMatter<'_>> {
    let (lines, is_fenced) = skip_opening_fence(file);
    let (mut fields, mut is_closed) = (Vec::<Field>::new(), !is_fenced);
    for line in lines {
        if is_fence(line.text) {
            is_closed = true;
            break;
        }
        let is_continuation = |field: &Field| {
            let is_list = field.value().is_empty() || field.value().starts_with('-');
            line.text.starts_with([' ', '\t']) || (line.text.starts_with('-') && is_list)
        };
        match (parse_key(line.text), fields.last_mut()) {
            (Some(key), _) => fields.push(Field::new(key, line)),
            (None, _) if !is_fenced && line.text.trim().is_empty() => break,
            (None, _) if line.text.starts_with('#') => {}
            (None, Some(field)) if is_fenced || is_continuation(field) => {
                field.extend_to(file, line);
            }
            (None, None) if is_fenced => {}
            (None, _) => break,
        }
    }
    let first_of_each = KEY_FIELDS.into_iter().filter_map(|key| {
        let index = fields.iter().position(|field| field.has_key(key))?;
        Some(fields.remove(index))
    });
    is_closed.then(|| FrontMatter::from_fields(first_of_each))
}
