//! Transfers the refs that hold attachments. No fetch of the mail includes them.

use std::collections::BTreeMap;
use std::time::Duration;

use super::Remote;
use crate::error::GitError;
use crate::platform::child::Timeout;
use crate::store::repo::{Commit, Oid};

/// Git reports progress every second, but a proxy or a host may buffer for longer.
const TIMEOUT: Timeout = Timeout::Idle(Duration::from_secs(60));
/// Keeps a command line within every system's limit.
const MAX_DELETIONS_PER_PUSH: usize = 200;

impl Remote<'_> {
    /// The commit of each ref whose name starts with `prefix`.
    pub(crate) fn list_attachment_refs(
        &self,
        prefix: &str,
    ) -> Result<BTreeMap<String, Oid>, GitError> {
        let output = self.run_transfer(self.repo, TIMEOUT, |git| {
            git.arg("ls-remote")
                .args(self.build_server_option("upload-pack"))
                .args(["--refs", "--", &self.config.url, &format!("{prefix}*")])
        })?;
        let parse_line = |line: &str| {
            let (commit, name) = line.split_once('\t')?;
            name.starts_with(prefix)
                .then_some((name.to_owned(), commit.parse().ok()?))
        };
        Ok(output.lines().filter_map(parse_line).collect())
    }

    pub(crate) fn push_attachment(&self, ref_name: &str, commit: Commit) -> Result<(), GitError> {
        let refspec = format!("+{}:{ref_name}", commit.id());
        self.push(&["--", &self.config.url, &refspec], TIMEOUT)
    }

    /// Fetches `ref_name` under the same name.
    pub(crate) fn fetch_attachment(&self, ref_name: &str) -> Result<(), GitError> {
        let refspec = format!("+{ref_name}:{ref_name}");
        self.fetch(self.repo, &["--", &self.config.url, &refspec], TIMEOUT)
    }

    pub(crate) fn delete_attachments(&self, ref_names: &[String]) -> Result<(), GitError> {
        ref_names
            .chunks(MAX_DELETIONS_PER_PUSH)
            .try_for_each(|chunk| {
                let mut args = vec!["--delete", "--", &self.config.url];
                args.extend(chunk.iter().map(String::as_str));
                self.push(&args, TIMEOUT)
            })
    }
}
