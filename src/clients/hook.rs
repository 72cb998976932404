//! The hook protocol that Claude Code defined and other clients adopted. An adapter overrides the
//! parts in which its client differs.

use std::path::PathBuf;

use serde::de::{IgnoredAny, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value, json};

const CONTINUATION_MARKER: &str = "[Postbox continued this turn. Your user did not write this.]";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SessionStartSource {
    /// A new conversation, or one that has just been compacted.
    Fresh,
    Cleared,
    /// A resumed or branched conversation, which still has its context.
    Resumed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HookEventKind {
    SessionStart(SessionStartSource),
    Prompt,
    ToolDone,
    /// `was_continued`: an earlier `Stop` hook continued this turn.
    Stop {
        was_continued: bool,
    },
    SessionEnd {
        was_cleared: bool,
    },
    /// It changes only the agent's activity, and gets no answer.
    Activity(ActivityEvent),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ActivityEvent {
    /// The client opens a new permission prompt.
    PermissionRequested,
    /// A permission prompt, or another dialog that stops the turn, is open.
    Blocked,
    /// A subagent's tool has run, so its prompt was answered.
    Unblocked,
    /// The client waits for the next prompt.
    Idle,
}

/// An event that `install` subscribes to.
#[derive(Debug)]
pub struct HookEventSpec {
    pub name: &'static str,
    pub timeout_seconds: u32,
}

impl HookEventSpec {
    pub(super) const fn new(name: &'static str, timeout_seconds: u32) -> Self {
        Self {
            name,
            timeout_seconds,
        }
    }
}

pub(super) const STANDARD_EVENTS: &[HookEventSpec] = &[
    HookEventSpec::new("SessionStart", 10),
    HookEventSpec::new("UserPromptSubmit", 10),
    HookEventSpec::new("PostToolUse", 10),
    HookEventSpec::new("Stop", 10),
    // The longest timeout that Codex accepts for this event.
    HookEventSpec::new("SessionEnd", 3),
    HookEventSpec::new("PermissionRequest", 10),
    HookEventSpec::new("Notification", 10),
];

/// [`STANDARD_EVENTS`] without `Notification`.
pub(super) const EVENTS_WITHOUT_NOTIFICATION: &[HookEventSpec] =
    STANDARD_EVENTS.split_at(STANDARD_EVENTS.len() - 1).0;

/// The fields of any client's payload, so that stdin is parsed once, before the client is known.
/// Other fields, such as a large tool result, are skipped without decoding.
#[derive(Deserialize)]
pub struct HookPayload {
    pub(super) hook_event_name: String,
    #[serde(default)]
    pub session_id: String,
    /// Replaces `session_id` in Copilot's `Notification`. An alias would reject a payload with both.
    #[serde(rename = "sessionId")]
    camel_case_session_id: Option<String>,
    pub transcript_path: Option<PathBuf>,
    pub cwd: Option<PathBuf>,
    pub session_title: Option<RawText>,
    pub prompt: Option<RawText>,
    pub(super) prompt_response: Option<RawText>,
    pub(super) timestamp: Option<IgnoredAny>,
    prompt_id: Option<String>,
    pub(super) turn_id: Option<String>,
    /// Set in a subagent, which shares its parent's session id.
    agent_id: Option<String>,
    source: Option<String>,
    reason: Option<String>,
    pub(super) notification_type: Option<String>,
    pub(super) stop_hook_active: Option<bool>,
}

impl HookPayload {
    pub fn parse(input: &[u8]) -> serde_json::Result<Self> {
        let mut payload: Self = serde_json::from_slice(input)?;
        if payload.session_id.is_empty() {
            payload.session_id = payload.camel_case_session_id.take().unwrap_or_default();
        }
        Ok(payload)
    }

    /// Whether the prompt came from [`format_continuation_prompt`]. The client may have joined it
    /// with the text of other hooks.
    pub(super) fn is_continuation_prompt(&self) -> bool {
        let is_marker = |line: &[u8]| line.ends_with(CONTINUATION_MARKER.as_bytes());
        let prompt = self.prompt.as_ref();
        prompt.is_some_and(|prompt| prompt.0.split(|&byte| byte == b'\n').any(is_marker))
    }

    pub fn turn(&self) -> Option<&str> {
        self.prompt_id.as_deref().or(self.turn_id.as_deref())
    }
}

/// User input. It is read as bytes, since an unpaired surrogate is not valid in a `String`.
pub struct RawText(pub Vec<u8>);

impl<'de> Deserialize<'de> for RawText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct BytesVisitor;

        impl Visitor<'_> for BytesVisitor {
            type Value = RawText;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("text")
            }

            fn visit_bytes<E>(self, text: &[u8]) -> Result<RawText, E> {
                Ok(RawText(text.to_vec()))
            }
        }

        deserializer.deserialize_bytes(BytesVisitor)
    }
}

/// The hook's response, before an adapter formats it.
#[derive(Debug, Clone, Copy)]
pub enum HookAnswer<'a> {
    /// The prompt must start no turn.
    BlockPrompt { reason: &'a str },
    Continue {
        model_context: Option<&'a str>,
        user_message: Option<&'a str>,
    },
}

pub(super) fn parse_standard_event(payload: &HookPayload) -> Option<HookEventKind> {
    if payload.session_id.is_empty() {
        return None;
    }
    Some(match payload.hook_event_name.as_str() {
        "PermissionRequest" => HookEventKind::Activity(ActivityEvent::PermissionRequested),
        "Notification" => HookEventKind::Activity(match payload.notification_type.as_deref() {
            Some("permission_prompt" | "elicitation_dialog") => ActivityEvent::Blocked,
            Some("idle_prompt") => ActivityEvent::Idle,
            _ => return None,
        }),
        "PostToolUse" if payload.agent_id.is_some() => {
            HookEventKind::Activity(ActivityEvent::Unblocked)
        }
        _ if payload.agent_id.is_some() => return None,
        "SessionStart" => HookEventKind::SessionStart(match payload.source.as_deref() {
            Some("clear") => SessionStartSource::Cleared,
            Some("resume" | "fork") => SessionStartSource::Resumed,
            _ => SessionStartSource::Fresh,
        }),
        "UserPromptSubmit" => HookEventKind::Prompt,
        "PostToolUse" => HookEventKind::ToolDone,
        "Stop" => HookEventKind::Stop {
            was_continued: payload.stop_hook_active == Some(true),
        },
        "SessionEnd" => HookEventKind::SessionEnd {
            was_cleared: payload.reason.as_deref() == Some("clear"),
        },
        _ => return None,
    })
}

/// `format_context` returns the fields that carry text to the model.
pub(super) fn format_standard_answer(
    answer: &HookAnswer,
    format_context: impl FnOnce(&str) -> Map<String, Value>,
) -> Map<String, Value> {
    match *answer {
        HookAnswer::BlockPrompt { reason } => format_block_decision(reason),
        HookAnswer::Continue {
            model_context,
            user_message,
        } => {
            let mut fields = model_context.map(format_context).unwrap_or_default();
            fields.extend(user_message.map(|line| ("systemMessage".to_owned(), line.into())));
            fields
        }
    }
}

pub(super) fn format_block_decision(reason: &str) -> Map<String, Value> {
    Map::from_iter([
        ("decision".to_owned(), "block".into()),
        ("reason".to_owned(), reason.into()),
    ])
}

/// For a client that continues a turn by submitting `text` as a prompt. That fires the prompt hook,
/// which must not start a new turn and offer the same letters again.
pub(super) fn format_continuation_prompt(text: &str) -> Map<String, Value> {
    format_block_decision(&format!("{CONTINUATION_MARKER}\n{text}"))
}

pub(super) fn format_top_level_context(text: &str) -> Map<String, Value> {
    Map::from_iter([("additionalContext".to_owned(), text.into())])
}

pub(super) fn format_additional_context(payload: &HookPayload, text: &str) -> Map<String, Value> {
    let output = json!({ "hookEventName": payload.hook_event_name, "additionalContext": text });
    Map::from_iter([("hookSpecificOutput".to_owned(), output)])
}
