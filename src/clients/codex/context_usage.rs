//! Reads the size of the context from a Codex rollout file.

use std::path::Path;

use serde::Deserialize;

use crate::clients::transcript::{ContextUsage, find_last_record};

#[derive(Deserialize)]
struct Line<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    payload: Payload,
}

#[derive(Deserialize)]
struct Payload {
    info: Option<TokenInfo>,
}

#[derive(Deserialize)]
struct TokenInfo {
    last_token_usage: TokenUsage,
    model_context_window: u64,
}

#[derive(Deserialize)]
struct TokenUsage {
    total_tokens: u64,
}

/// `None` also between a compaction and the next response.
pub(super) fn read_context_usage(transcript: &Path) -> Option<ContextUsage> {
    find_last_record(transcript, |line| {
        let line: Line = serde_json::from_slice(line).ok()?;
        if line.kind == "compacted" {
            return Some(None);
        }
        let info = line.payload.info?;
        Some(Some(ContextUsage {
            token_count: info.last_token_usage.total_tokens,
            window_size: info.model_context_window,
        }))
    })?
}
