//! Reads the size of the context from a Claude Code transcript.

use std::path::Path;

use serde::Deserialize;

use crate::clients::transcript::{ContextUsage, find_last_record};

/// The transcript does not record the window, so the smallest that holds the context is assumed.
const STANDARD_WINDOW: u64 = 200_000;
const EXTENDED_WINDOW: u64 = 1_000_000;

#[derive(Deserialize)]
struct Line<'a> {
    subtype: Option<&'a str>,
    message: Option<Message>,
}

#[derive(Deserialize)]
struct Message {
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Usage {
    input_tokens: Option<u32>,
    cache_creation_input_tokens: Option<u32>,
    cache_read_input_tokens: Option<u32>,
}

pub(super) fn read_context_usage(transcript: &Path) -> Option<ContextUsage> {
    let token_count = find_last_record(transcript, |line| {
        let line: Line = serde_json::from_slice(line).ok()?;
        if line.subtype == Some("compact_boundary") {
            return Some(0);
        }
        let usage = line.message?.usage?;
        let counts = [
            usage.input_tokens,
            usage.cache_creation_input_tokens,
            usage.cache_read_input_tokens,
        ];
        Some(counts.into_iter().flatten().map(u64::from).sum())
    })?;
    Some(ContextUsage {
        token_count,
        window_size: if token_count <= STANDARD_WINDOW {
            STANDARD_WINDOW
        } else {
            EXTENDED_WINDOW
        },
    })
}
