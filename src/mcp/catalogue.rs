//! The tools as a client lists them. A model pays for these bytes on every turn, so the schemas are
//! written out: derived ones spell out every null and default.

use rmcp::model::{self, ToolAnnotations};
use serde_json::{Value, json};
use strum::{EnumIter, EnumString, IntoStaticStr, VariantArray};

use crate::mail::Kind;

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumIter, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Tool {
    SendMessage,
    CheckInbox,
    ListAgents,
    SetWorking,
    CheckSent,
    RecallMessage,
}

impl Tool {
    pub fn to_definition(self) -> model::Tool {
        let tool = model::Tool::new(
            <&str>::from(self),
            self.description(),
            model::object(self.build_schema()),
        );
        match self {
            Self::ListAgents | Self::CheckSent => {
                tool.annotate(ToolAnnotations::new().read_only(true))
            }
            _ => tool,
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::SendMessage => {
                "Send a letter. Needs body, and to, origin and subject or reply_to. choose (from 1) \
                 and action apply to reply_to. attach: file paths."
            }
            Self::CheckInbox => "Get waiting mail, or one letter by id.",
            Self::ListAgents => "List colleagues and their work.",
            Self::SetWorking => "Say what you work on. No arguments clears it.",
            Self::CheckSent => "See how far your letters have got.",
            Self::RecallMessage => "Withdraw an undelivered letter.",
        }
    }

    pub(super) fn build_schema(self) -> Value {
        let (text, flag) = (json!({ "type": "string" }), json!({ "type": "boolean" }));
        let described = |what: &str| json!({ "type": "string", "description": what });
        let list = json!({ "type": "array", "items": text });
        let (properties, required) = match self {
            Self::SendMessage => (
                json!({
                    "to": described("Names or groups, with commas"),
                    "origin": described("The firm or a client"),
                    "subject": text,
                    "body": text,
                    "kind": { "type": "string", "enum": Kind::VARIANTS },
                    "reply_to": described("A letter's id"),
                    "due": described("YYYY-MM-DD"),
                    "refs": list,
                    "attach": list,
                    "options": list,
                    "choose": { "type": "integer" },
                    "any": flag,
                    "action": { "type": "string", "enum": ["take", "close", "nudge", "forward", "reassign"] },
                    "persist": { "type": "string", "enum": ["memory"] },
                    "urgent": flag,
                    "sealed": flag,
                    "live": flag,
                    "again": flag,
                }),
                None,
            ),
            Self::CheckInbox | Self::CheckSent => (json!({ "id": text }), None),
            Self::ListAgents => (json!({}), None),
            Self::SetWorking => (
                json!({ "note": text, "paths": list, "away_until": described("now ends it"), "cover": text }),
                None,
            ),
            Self::RecallMessage => (json!({ "id": text }), Some("id")),
        };
        let mut schema = json!({ "type": "object", "properties": properties });
        if let Some(required) = required {
            schema["required"] = json!([required]);
        }
        schema
    }
}
