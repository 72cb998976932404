//! A machine with fake scheduler and desktop programs, so that no test runs the real ones.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::support::{CommandOutput, Fleet, Machine, Runnable, get_search_path, list_paths};

pub const SETTINGS: &str = ".claude/settings.json";
const FAKE_PROGRAM_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/fake-program.sh");

pub struct Computer {
    pub machine: Machine,
}

impl Computer {
    pub fn new(machine: &Machine) -> Self {
        let computer = Self {
            machine: machine.clone(),
        };
        fs::create_dir_all(computer.path("bin")).unwrap();
        symlink(env!("CARGO_BIN_EXE_postbox"), computer.path("bin/postbox")).unwrap();
        for name in ["launchctl", "systemctl", "osascript", "notify-send"] {
            computer.add_fake_program(name);
        }
        computer
    }

    /// Maya's laptop with aimee, alone in a new fleet.
    pub fn with_new_fleet() -> (Fleet, Self) {
        let (fleet, laptop) = Fleet::single();
        (fleet, Self::new(&laptop))
    }

    pub fn add_fake_program(&self, name: &str) {
        symlink(FAKE_PROGRAM_PATH, self.path("bin").join(name)).unwrap();
    }

    /// Replaces the program `name` with a shell script.
    pub fn add_script(&self, name: &str, script: &str) {
        let path = self.path("bin").join(name);
        let _ = fs::remove_file(&path);
        // Written by another process: a descriptor that a concurrent fork inherited from this one
        // would make the script fail with ETXTBSY.
        let mut shell = self.program("sh");
        shell
            .args(["-c", r#"cat >"$0" && chmod +x "$0""#])
            .arg(path);
        shell
            .run_with_stdin(format!("#!/bin/sh\n{script}\n"))
            .assert_success();
    }

    pub fn path(&self, relative_path: &str) -> PathBuf {
        self.machine.user_home.join(relative_path)
    }

    /// Omits the directories that hold a developer's own clients, which guided set-up would find.
    pub fn search_path(&self) -> String {
        let inherited = get_search_path();
        let has_client = |directory: &str| {
            let programs = ["claude", "codex", "gemini", "copilot", "opencode"];
            programs
                .iter()
                .any(|program| Path::new(directory).join(program).exists())
        };
        let directories = Vec::from_iter(
            inherited
                .split(':')
                .filter(|directory| !has_client(directory)),
        );
        format!("{}:{}", self.path("bin").display(), directories.join(":"))
    }

    pub fn program(&self, name: &str) -> Command {
        let mut command = self.machine.program(name);
        command.env("PATH", self.search_path());
        command
    }

    pub fn run(&self, args: &[&str]) -> CommandOutput {
        self.program("postbox").args(args).run()
    }

    #[track_caller]
    pub fn install(&self, extra_args: &[&str]) -> String {
        self.run(&[&["install"], extra_args].concat())
            .assert_success()
    }

    pub fn write(&self, relative_path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(relative_path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    #[track_caller]
    pub fn read(&self, relative_path: &str) -> String {
        fs::read_to_string(self.path(relative_path)).unwrap()
    }

    #[track_caller]
    pub fn read_json(&self, relative_path: &str) -> Value {
        serde_json::from_str(&self.read(relative_path)).unwrap()
    }

    #[track_caller]
    pub fn edit_json(&self, relative_path: &str, change: impl FnOnce(&mut Value)) {
        let mut value = self.read_json(relative_path);
        change(&mut value);
        self.write(relative_path, format!("{value:#}"));
    }

    /// Returns the first `hooks` check of `doctor --json`.
    #[track_caller]
    pub fn get_hooks_check(&self) -> Value {
        let report: Value = serde_json::from_str(&self.run(&["doctor", "--json"]).stdout).unwrap();
        let mut checks = report["checks"].as_array().unwrap().iter();
        checks
            .find(|check| check["link"] == "hooks")
            .unwrap()
            .clone()
    }

    /// Returns the arguments of each call to the fake program `name`, and clears its log.
    pub fn take_calls(&self, name: &str) -> Vec<Vec<String>> {
        let log = self.path(&format!("{name}.calls"));
        let calls = fs::read_to_string(&log).unwrap_or_default();
        let _ = fs::remove_file(log);
        let arguments = |call: &str| call.split_terminator('\x1f').map(str::to_owned).collect();
        calls.split_terminator('\x1e').map(arguments).collect()
    }

    /// Every file and directory where clients and schedulers keep their settings.
    pub fn snapshot_settings(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        [
            ".claude",
            ".claude.json",
            ".codex",
            ".gemini",
            ".copilot",
            ".config",
            "Library",
        ]
        .into_iter()
        .flat_map(|top| list_paths(&self.path(top)))
        .map(|path| (path.clone(), fs::read(path).unwrap_or_default()))
        .collect()
    }
}
