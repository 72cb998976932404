use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
    strum::EnumString,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Class {
    Origin,
    PrivateTerm,
    Secret,
    Phone,
    Card,
    Iban,
    NationalId,
    PersonalEmail,
    HomeAddress,
    PrivatePath,
    PrivateMatter,
    /// A part of an attachment that the wall cannot check, such as a picture's pixels.
    Unreadable,
}

impl Class {
    /// The class's display name and its remedy.
    fn get_label_and_remedy(self) -> (&'static str, &'static str) {
        match self {
            Self::Origin => (
                "Origin",
                "Only the firm's and its clients' business crosses; `postbox origin list` names them.",
            ),
            Self::PrivateTerm => (
                "Private term",
                "It is on this machine's private list; leave that matter out.",
            ),
            Self::Secret => ("Password or key", "Say where it is kept instead."),
            Self::Phone => (
                "Phone number",
                "It may be someone's own number; leave it out.",
            ),
            Self::Card => ("Card number", "Payment details do not cross; leave it out."),
            Self::Iban => (
                "Bank account",
                "Payment details do not cross; leave it out.",
            ),
            Self::NationalId => (
                "ID number",
                "Personal ID numbers do not cross; leave it out.",
            ),
            Self::PersonalEmail => ("Personal email", "Use a work address, or leave it out."),
            Self::HomeAddress => (
                "Home address",
                "Where people live does not cross; leave it out.",
            ),
            Self::PrivatePath => (
                "Private path",
                "Nobody else can open it; use a path in the repo.",
            ),
            Self::PrivateMatter => (
                "Private matter",
                "Someone's health, family, pay, legal or personal life does not cross; say only \
                 what the work needs, such as who is away and until when.",
            ),
            Self::Unreadable => (
                "Unread content",
                "A founder has to look at it before it is sent.",
            ),
        }
    }

    pub fn as_str(self) -> &'static str {
        self.into()
    }

    pub fn label(self) -> &'static str {
        self.get_label_and_remedy().0
    }

    pub fn remedy(self) -> &'static str {
        self.get_label_and_remedy().1
    }

    /// Whether a founder may release it; otherwise the text must change.
    pub fn is_releasable(self) -> bool {
        !matches!(self, Self::Origin | Self::PrivateTerm)
    }

    /// "Always allow this value" can cover it.
    pub fn is_allowable(self) -> bool {
        // Allowed values are published in `fleet.yaml`.
        self.is_releasable()
            && !matches!(self, Self::Secret | Self::PrivateMatter | Self::Unreadable)
    }
}

/// The location of a refused value. It never contains the value.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub class: Class,
    pub rule: &'static str,
    /// Byte offsets in the original text.
    pub start: usize,
    pub end: usize,
    /// Counted from 1.
    pub line: usize,
}

/// The field of a scanned value that contains a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Field {
    Origin,
    Subject,
    Body,
    /// A letter's refs, one to a line.
    Refs,
    /// A question's options, one to a line.
    Options,
    /// A letter's attachments. A finding's line is the attachment's number.
    Attachments,
    /// Roster text, a working note or the README.
    Text,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Violation {
    pub field: Field,
    #[serde(flatten)]
    pub finding: Finding,
    /// Set for a finding inside an attachment, as opposed to one in its name.
    #[serde(flatten)]
    pub position: Option<FilePosition>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct FilePosition {
    /// The attachment's name, redacted.
    pub file: String,
    pub location: String,
}

impl fmt::Display for FilePosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.file, self.location)
    }
}

impl Violation {
    /// "Always allow this value" can cover it. A value inside an attachment is not kept.
    pub fn is_allowable(&self) -> bool {
        self.finding.class.is_allowable() && self.field != Field::Attachments
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Finding { class, line, .. } = self.finding;
        let location = match self.field {
            Field::Origin => {
                return write!(f, "an origin that is not the fleet's. {}", class.remedy());
            }
            Field::Subject => "the subject".to_owned(),
            Field::Refs => format!("ref {line}"),
            Field::Options => format!("option {line}"),
            Field::Attachments => match &self.position {
                Some(position) if class == Class::Unreadable => {
                    return write!(f, "unreadable content in {position}. {}", class.remedy());
                }
                Some(position) => position.to_string(),
                None => format!("the name of attachment {line}"),
            },
            Field::Body | Field::Text => format!("line {line}"),
        };
        write!(f, "{} in {location}. {}", class.as_str(), class.remedy())
    }
}
