//! Wakes a session through an `asyncRewake` hook on `FileChanged`.
//!
//! The client watches the file, so no hook process waits: one that did would keep `claude -p` from
//! exiting.

use std::path::Path;

use serde_json::{Value, json};

use crate::clients::wake_hook::{WAKE_FILE, WakeHook};

/// These two replace the client's default wording, which reports a hook error.
const SUMMARY: &str = "Postbox has mail";
const MESSAGE_PREFIX: &str = "Mail notice:";

pub(super) const WAKE_HOOK: WakeHook = WakeHook {
    event: "FileChanged",
    exit_code: 2,
    build_group,
    unwrap_prompt,
};

fn build_group(command: &str, data_directory: &Path) -> Value {
    // The client watches each alternative as a path, then matches the whole against a file name.
    let matcher = format!("{}|{WAKE_FILE}", data_directory.join(WAKE_FILE).display());
    json!({
        "matcher": matcher,
        "hooks": [{
            "type": "command",
            "command": command,
            "timeout": 10,
            "asyncRewake": true,
            "rewakeSummary": SUMMARY,
            "rewakeMessage": MESSAGE_PREFIX,
        }],
    })
}

fn unwrap_prompt(prompt: &[u8]) -> Option<&[u8]> {
    let opening = [
        "<task-notification>",
        "<summary>",
        SUMMARY,
        "</summary>",
        "</task-notification>",
        "<system-reminder>",
        MESSAGE_PREFIX,
    ];
    let rest = opening.iter().try_fold(prompt, |rest, expected| {
        rest.trim_ascii_start().strip_prefix(expected.as_bytes())
    })?;
    let stderr = rest.trim_ascii_end().strip_suffix(b"</system-reminder>")?;
    Some(stderr.trim_ascii())
}
