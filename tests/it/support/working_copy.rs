use std::path::PathBuf;
use std::process::Command;

use super::fleet::Fleet;
use super::process::{Runnable, build_isolated_command};

/// A non-bare clone, modified with plain git.
pub struct WorkingCopy {
    pub directory: PathBuf,
    branch: String,
}

impl WorkingCopy {
    /// Checks out the branch, or starts it if the remote has none.
    pub fn new(fleet: &Fleet, branch: &str) -> Self {
        let directory = tempfile::Builder::new()
            .prefix("clone")
            .tempdir_in(fleet.directory())
            .unwrap()
            .keep();
        let clone = Self {
            directory,
            branch: branch.to_owned(),
        };
        if fleet.git(&["branch", "--list", branch]).is_empty() {
            clone.git(&["init", "-q", "--template=", "-b", branch]);
            clone.git(&["remote", "add", "origin", fleet.url()]);
        } else {
            let options = ["clone", "-q", "--template=", "--single-branch"];
            clone.git(&[&options[..], &["-b", branch, fleet.url(), "."]].concat());
        }
        clone
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        self.build_git_command(args).run().assert_success()
    }

    fn build_git_command(&self, args: &[&str]) -> Command {
        let mut git = build_isolated_command("git", &self.directory);
        git.args(["-c", "user.name=Maya", "-c", "user.email=maya@example.com"])
            .args(["-c", "maintenance.auto=false"])
            .args(args);
        git
    }

    /// Commits every change with that committer date, and pushes it.
    #[track_caller]
    pub(crate) fn push_at(&self, timestamp: &str) {
        self.git(&["add", "-A"]);
        self.build_git_command(&["commit", "-qm", "By hand"])
            .env("GIT_COMMITTER_DATE", timestamp)
            .run()
            .assert_success();
        self.git(&["push", "-q", "origin", &self.branch]);
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.directory.join(path)).unwrap()
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Self {
        let path = self.directory.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
        self
    }

    /// Commits every change and pushes it.
    #[track_caller]
    pub fn push(&self) {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-qm", "By hand"]);
        self.git(&["push", "-q", "origin", &self.branch]);
    }
}

impl Fleet {
    /// Clones the mail branch, to simulate manual edits on the host.
    pub fn clone_mail(&self) -> WorkingCopy {
        WorkingCopy::new(self, "postbox")
    }
}
