//! A script that replaces ssh and opens no connection.

use std::fmt::Debug;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::str::FromStr;

use super::{Fleet, Machine, Runnable};

/// Runs the remote command locally.
pub const SERVE_SCRIPT: &str = r#"exec sh -c "$2""#;

pub struct FakeSsh {
    directory: PathBuf,
}

impl FakeSsh {
    /// Configures `machine` to reach the remote of `fleet` through the script.
    pub fn install(machine: &Machine, fleet: &Fleet) -> Self {
        let fake_ssh = Self {
            directory: machine.user_home.clone(),
        };
        fake_ssh.set_script(SERVE_SCRIPT);
        let script = fake_ssh.directory.join("ssh.sh");
        machine
            .command(&["remote", "set", &format!("fake-host:{}", fleet.url())])
            .env("GIT_SSH_COMMAND", format!("sh '{}'", script.display()))
            .env("GIT_SSH_VARIANT", "simple")
            .run()
            .assert_success();
        fake_ssh
    }

    /// Sets the script, in which `$2` is the remote command, and clears the call log.
    pub fn set_script(&self, script: &str) {
        let calls = self.directory.join("calls");
        std::fs::write(&calls, "").unwrap();
        let script = format!("echo $$ ${{2%% *}} >> '{}'\n{script}\n", calls.display());
        std::fs::write(self.directory.join("ssh.sh"), script).unwrap();
    }

    /// The pid of each call.
    pub fn list_call_pids(&self) -> Vec<i32> {
        self.read_call_log(0)
    }

    /// The remote program of each call, such as `git-upload-pack`.
    pub fn list_services(&self) -> Vec<String> {
        self.read_call_log(1)
    }

    fn read_call_log<T: FromStr<Err: Debug>>(&self, column: usize) -> Vec<T> {
        let calls = std::fs::read_to_string(self.directory.join("calls")).unwrap();
        let parse_field = |line: &str| line.split(' ').nth(column).unwrap().parse().unwrap();
        calls.lines().map(parse_field).collect()
    }
}

/// Installs `script` as the remote's pre-receive hook, which reads "old new ref" from stdin.
pub fn set_pre_receive_hook(fleet: &Fleet, script: &str) {
    let hook = fleet.remote.join("hooks/pre-receive");
    std::fs::create_dir_all(hook.parent().unwrap()).unwrap();
    std::fs::write(&hook, format!("#!/bin/sh\n{script}\n")).unwrap();
    std::fs::set_permissions(&hook, PermissionsExt::from_mode(0o755)).unwrap();
}

pub fn is_running(pid: i32) -> bool {
    postbox::internals::platform::Process::find(pid.unsigned_abs()).is_visible()
}
