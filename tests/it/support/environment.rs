//! The environment of every process that a test starts.

use std::ffi::OsString;
use std::path::Path;

/// This process's `PATH`, after programs that replace the desktop, the scheduler and `gh`, and fail.
pub fn get_search_path() -> String {
    let disabled = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/disabled-programs");
    format!("{disabled}:{}", std::env::var("PATH").unwrap_or_default())
}

/// The whole environment of a test's process: it has no client session, socket or keychain.
pub fn build_isolated_environment(user_home: &Path) -> [(&'static str, OsString); 4] {
    [
        ("PATH", get_search_path().into()),
        ("HOME", user_home.into()),
        ("TZ", "UTC".into()),
        // On a Mac, git's system config makes the keychain its credential helper.
        ("GIT_CONFIG_NOSYSTEM", "1".into()),
    ]
}
