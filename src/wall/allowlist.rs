//! Founder-approved values, matched regardless of formatting.

use super::Class;
use super::preprocess::NormalisedText;

pub(super) struct Allowlist(Vec<String>);

impl Allowlist {
    pub(super) fn new(values: &[String]) -> Self {
        let plain = |value: &String| NormalisedText::new(value.trim()).text.to_ascii_lowercase();
        Self(values.iter().map(plain).collect())
    }

    /// `found` is normalised and in lower case.
    pub(super) fn contains(&self, class: Class, found: &str) -> bool {
        class.is_allowable()
            && self.0.iter().any(|allowed| match class {
                Class::Phone => is_same_phone(allowed, found),
                Class::PersonalEmail | Class::PrivatePath => allowed == found,
                _ => filter_alphanumeric(allowed).eq(filter_alphanumeric(found)),
            })
    }
}

fn filter_alphanumeric(value: &str) -> impl Iterator<Item = char> {
    value.chars().filter(|c| c.is_alphanumeric())
}

/// The local and the international form of a number are the same number.
fn is_same_phone(a: &str, b: &str) -> bool {
    let dialled = |number: &str| {
        let digits: String = filter_alphanumeric(&number.replace("(0)", "")).collect();
        digits.trim_start_matches('0').to_owned()
    };
    let adds_country_code = |long: &str, short: &str| {
        let is_international = |number: &str| number.contains('+') || number.starts_with("00");
        let (whole, national) = (dialled(long), dialled(short));
        let code = whole.strip_suffix(&national);
        !is_international(short)
            && national.len() >= 8
            && code.is_some_and(|code| code == "1" || code.len() <= 3 && is_international(long))
    };
    dialled(a) == dialled(b) || adds_country_code(a, b) || adds_country_code(b, a)
}
