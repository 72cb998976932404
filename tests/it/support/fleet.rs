//! A bare remote and its machines, in a scratch directory.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use tempfile::TempDir;

use super::machine::{Machine, ORIGIN};
use super::process::{Runnable, build_isolated_command};
use super::scratch::{create_scratch_directory, create_scratch_directory_in};
use super::template::FleetTemplate;

static SINGLE_TEMPLATE: LazyLock<FleetTemplate> = LazyLock::new(|| {
    let fleet = Fleet::new();
    fleet.join("laptop", "maya", &["aimee"]);
    fleet.into_template()
});

static PAIR_TEMPLATE: LazyLock<FleetTemplate> = LazyLock::new(|| {
    let fleet = Fleet::new();
    let laptop = fleet.join("laptop", "maya", &["aimee", "daisy"]);
    fleet.join("mini", "noor", &["craig", "haiden"]);
    laptop.sync();
    fleet.into_template()
});

pub struct Fleet {
    scratch: TempDir,
    pub remote: PathBuf,
}

impl Fleet {
    /// Creates an empty bare remote.
    pub fn new() -> Self {
        let fleet = Self::in_directory(create_scratch_directory());
        fleet.git(&["init", "-q", "--bare", "--template=", "-b", "main"]);
        // Otherwise each push starts `git maintenance` in the background.
        fleet.git(&["config", "receive.autogc", "false"]);
        fleet
    }

    pub fn from_template(template: &FleetTemplate) -> Self {
        Self::in_directory(template.instantiate())
    }

    pub fn into_template(self) -> FleetTemplate {
        FleetTemplate::capture(self.directory())
    }

    fn in_directory(scratch: TempDir) -> Self {
        Self {
            remote: scratch.path().join("agents.git"),
            scratch,
        }
    }

    /// Maya's `laptop` with aimee, and no other machine.
    pub fn single() -> (Self, Machine) {
        let fleet = Self::from_template(&SINGLE_TEMPLATE);
        let laptop = fleet.create_machine("laptop");
        (fleet, laptop)
    }

    /// Maya's `laptop` with aimee and daisy, and Noor's `mini` with craig and haiden, in sync.
    pub fn pair() -> (Self, Machine, Machine) {
        Self::write_pair(create_scratch_directory())
    }

    /// Like [`Self::pair`], for tests that use a sandbox. A sandbox replaces `/dev`, which holds
    /// the tmpfs, and Codex's sandbox can write to `/tmp`.
    pub fn pair_for_sandbox() -> (Self, Machine, Machine) {
        Self::write_pair(create_scratch_directory_in(Path::new("/var/tmp")))
    }

    fn write_pair(scratch: TempDir) -> (Self, Machine, Machine) {
        PAIR_TEMPLATE.write_to(scratch.path());
        let fleet = Self::in_directory(scratch);
        let [laptop, mini] = ["laptop", "mini"].map(|name| fleet.create_machine(name));
        (fleet, laptop, mini)
    }

    pub fn directory(&self) -> &Path {
        self.scratch.path()
    }

    pub fn url(&self) -> &str {
        self.remote.to_str().unwrap()
    }

    /// Creates the `HOME` of the machine `name` if it is missing. Does not run `init`.
    pub fn create_machine(&self, name: &str) -> Machine {
        let user_home = self.remote.with_file_name(name);
        std::fs::create_dir_all(&user_home).unwrap();
        Machine {
            name: name.to_owned(),
            home: user_home.join("postbox"),
            user_home,
        }
    }

    pub fn join(&self, name: &str, founder: &str, agents: &[&str]) -> Machine {
        let machine = self.create_machine(name);
        machine
            .run(
                &[
                    &build_init_args(self.url(), founder, name)[..],
                    &["--origin", ORIGIN, "--origin", "harbour-co"],
                ]
                .concat(),
            )
            .assert_success();
        if !agents.is_empty() {
            machine
                .run(&[&["agent", "add"], agents].concat())
                .assert_success();
        }
        machine
    }

    /// Plain git on the bare remote.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        build_isolated_command("git", self.directory())
            .arg("--git-dir")
            .arg(&self.remote)
            .args(args)
            .run()
            .assert_success()
    }

    pub fn get_tip(&self) -> String {
        self.git(&["rev-parse", "postbox"]).trim().to_owned()
    }

    /// The paths on the mail branch.
    pub fn list_files(&self) -> Vec<String> {
        self.git(&["ls-tree", "-r", "--name-only", "postbox"])
            .lines()
            .map(str::to_owned)
            .collect()
    }

    /// Every object that the remote has, reachable or not.
    pub fn dump_objects(&self) -> String {
        self.git(&["cat-file", "--batch-all-objects", "--batch"])
    }

    /// Runs `work` while the remote is unreachable.
    pub fn run_offline<T>(&self, work: impl FnOnce() -> T) -> T {
        let away = self.remote.with_extension("away");
        std::fs::rename(&self.remote, &away).unwrap();
        let result = work();
        std::fs::rename(&away, &self.remote).unwrap();
        result
    }
}

pub fn build_init_args<'a>(remote: &'a str, founder: &'a str, machine: &'a str) -> [&'a str; 6] {
    ["init", remote, "--founder", founder, "--machine", machine]
}
