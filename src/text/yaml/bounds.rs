//! Rejects small documents that would cost a YAML parser minutes or gigabytes.

use std::cell::Cell;

use serde::de::{self, DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};

use super::YamlError;

const MAX_DEPTH: usize = 16;
/// A closing bracket may be in quotes and close nothing, so the opening ones are limited too.
const MAX_BRACKETS: usize = 1_000;
const MAX_EXPANDED_BYTES: usize = 4 << 20;
/// The memory of one parsed value, excluding its text.
const VALUE_BYTES: usize = 80;

/// The parser's time grows with the square of the bracket depth, so depth is checked first.
pub(crate) fn check_nesting_depth(text: &str) -> Result<(), YamlError> {
    let (mut depth, mut opened) = (0usize, 0);
    for byte in text.bytes() {
        match byte {
            b'[' | b'{' => (depth, opened) = (depth + 1, opened + 1),
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_DEPTH || opened > MAX_BRACKETS {
            return Err(YamlError(format!(
                "it has over {MAX_BRACKETS} brackets, or nests them over {MAX_DEPTH} deep"
            )));
        }
    }
    Ok(())
}

/// The parser limits the number of aliases that it expands, but not their total size.
pub(super) fn check_alias_expansion(text: &str) -> Result<(), YamlError> {
    if !(text.contains('&') && text.contains('*')) {
        return Ok(());
    }
    let used = Cell::new(0);
    // Any other error is reported by the subsequent parse.
    let _ = SizeCounter(&used).deserialize(serde_yaml::Deserializer::from_str(text));
    if used.get() > MAX_EXPANDED_BYTES {
        return Err(YamlError("its aliases expand to over 4 MiB".to_owned()));
    }
    Ok(())
}

/// Sums the expanded size of a document without building it.
#[derive(Clone, Copy)]
struct SizeCounter<'a>(&'a Cell<usize>);

impl<'de> DeserializeSeed<'de> for SizeCounter<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, value: D) -> Result<(), D::Error> {
        self.0.update(|used| used + VALUE_BYTES);
        if self.0.get() > MAX_EXPANDED_BYTES {
            return Err(de::Error::custom("too large"));
        }
        value.deserialize_any(self)
    }
}

macro_rules! fixed_size {
    ($($visit:ident($($type:ty)?)),*) => {$(
        fn $visit<E>(self $(, _: $type)?) -> Result<(), E> {
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for SizeCounter<'_> {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("any value")
    }

    fixed_size!(
        visit_unit(),
        visit_none(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64)
    );

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.0.update(|used| used + text.len());
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut pairs: A) -> Result<(), A::Error> {
        while pairs.next_entry_seed(self, self)?.is_some() {}
        Ok(())
    }

    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<(), A::Error> {
        tagged.variant_seed(self)?.1.newtype_variant_seed(self)
    }
}
