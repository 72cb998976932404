//! Header fields of a manually written letter that are ignored because they do not parse.

use std::str::FromStr;

use super::Name;
use super::front_matter::FrontMatter;

/// A header field whose value is invalid or ambiguous.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum InvalidField {
    Sent,
    Due,
    Kind,
    Origin,
    ReplyTo,
    Refs,
    Id,
    Thread,
    From,
    To,
    Via,
    Machine,
    ReleasedBy,
    Subject,
    Urgent,
    Persist,
    By,
}

impl InvalidField {
    pub fn key(self) -> &'static str {
        self.into()
    }

    /// Describes a valid value.
    pub fn expected_format(self) -> &'static str {
        match self {
            Self::Sent | Self::Due => "YYYY-MM-DD",
            Self::Kind => "fyi, heads-up, question or delegate",
            Self::Origin => "the name of your firm or of a client",
            Self::ReplyTo => "the id of a letter",
            Self::Refs => "a list such as [pr:112, docs/plan.md]",
            Self::Id => "8 to 64 letters, digits and dashes",
            Self::Thread => "the id of the thread's first letter",
            Self::From | Self::Machine | Self::ReleasedBy => "one name",
            Self::To | Self::Via => "names with commas between them",
            Self::Subject => "one line of up to 200 characters",
            Self::Urgent => "true or false",
            Self::Persist => "memory",
            Self::By => "script or worker",
        }
    }
}

/// Parses an optional `input`, and records `field` in `invalid_fields` if that fails.
pub(super) fn parse_or_record<T, V>(
    field: InvalidField,
    input: Option<T>,
    invalid_fields: &mut Vec<InvalidField>,
    parse: impl FnOnce(T) -> Option<V>,
) -> Option<V> {
    let value = parse(input?);
    if value.is_none() && !invalid_fields.contains(&field) {
        invalid_fields.push(field);
    }
    value
}

pub(super) fn parse_field<T: FromStr>(
    field: InvalidField,
    front_matter: &FrontMatter,
    invalid_fields: &mut Vec<InvalidField>,
) -> Option<T> {
    parse_or_record(
        field,
        front_matter.get_scalar(field.key()),
        invalid_fields,
        |input| input.parse().ok(),
    )
}

/// Parses the items of a list, and records `field` if `parse` rejects any.
pub(super) fn parse_list_field<T>(
    field: InvalidField,
    front_matter: &FrontMatter,
    invalid_fields: &mut Vec<InvalidField>,
    parse: impl Fn(&str) -> Option<T>,
) -> Vec<T> {
    let items = front_matter.get_list(field.key());
    let parse_item = |item: &String| parse_or_record(field, Some(&**item), invalid_fields, &parse);
    items.iter().filter_map(parse_item).collect()
}

/// Returns the first name, and records `field` if there are more.
pub(super) fn parse_name_field(
    field: InvalidField,
    front_matter: &FrontMatter,
    invalid_fields: &mut Vec<InvalidField>,
) -> Option<Name> {
    let names = parse_list_field(field, front_matter, invalid_fields, Name::from_display_name);
    parse_or_record(field, names.get(1), invalid_fields, |_| None::<Name>);
    names.into_iter().next()
}
