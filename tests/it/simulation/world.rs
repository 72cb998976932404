//! Three machines on the real engine and real git, each with its own clock and its own network.

use std::path::PathBuf;
use std::sync::LazyLock;

use postbox::internals::commands::{check, roster};
use postbox::internals::engine::Engine;
use postbox::internals::mail::Name;
use postbox::internals::platform::{Clock, failpoint};
use postbox::internals::setup::init;
use postbox::internals::sync::SyncMode;

use crate::support::{DirectorySnapshot, Fleet, FleetTemplate, ORIGIN};

pub const MACHINES: [&str; 3] = ["laptop", "mini", "studio"];
pub const AGENTS: [&str; 4] = ["aimee", "blair", "craig", "daisy"];

pub fn parse_name(text: &str) -> Name {
    text.parse().unwrap()
}

pub struct World {
    pub fleet: Fleet,
    pub clocks: [Clock; 3],
    pub is_offline: [bool; 3],
    backups: [Option<DirectorySnapshot>; 3],
}

impl World {
    /// Three enrolled machines in sync, with no mail.
    pub fn new() -> Self {
        static TEMPLATE: LazyLock<FleetTemplate> = LazyLock::new(World::build_template);
        Self::from_template(&TEMPLATE)
    }

    pub fn from_template(template: &FleetTemplate) -> Self {
        Self::from_fleet(Fleet::from_template(template))
    }

    fn from_fleet(fleet: Fleet) -> Self {
        Self {
            fleet,
            clocks: Default::default(),
            is_offline: [false; 3],
            backups: Default::default(),
        }
    }

    fn build_template() -> FleetTemplate {
        let world = Self::from_fleet(Fleet::new());
        for (machine, label) in MACHINES.into_iter().enumerate() {
            let founder = parse_name(&format!("{label}-owner"));
            let mut request = init::Request::new(
                Some(world.fleet.url().to_owned()),
                founder,
                parse_name(label),
                vec![ORIGIN.parse().unwrap()],
            );
            request.git_env.insert(
                "HOME".to_owned(),
                world.fleet.directory().display().to_string(),
            );
            init::run(&world.open_engine(machine), request, &|_| {}).unwrap();
            let agents: Vec<Name> = AGENTS
                .into_iter()
                .skip(machine)
                .step_by(MACHINES.len())
                .map(parse_name)
                .collect();
            roster::add_agents(&world.open_engine(machine), &agents).unwrap();
        }
        (0..MACHINES.len()).for_each(|machine| {
            _ = check::check_for_mail(&world.open_engine(machine), SyncMode::Full, &|_| {}).unwrap()
        });
        world.fleet.into_template()
    }

    pub fn back_up(&mut self, machine: usize) {
        self.backups[machine] = Some(DirectorySnapshot::capture(&self.get_home_path(machine)));
    }

    pub fn restore(&self, machine: usize) {
        let home_path = self.get_home_path(machine);
        std::fs::remove_dir_all(&home_path).unwrap();
        self.backups[machine].as_ref().unwrap().write_to(&home_path);
    }

    fn get_home_path(&self, machine: usize) -> PathBuf {
        self.fleet.directory().join(MACHINES[machine])
    }

    /// Some hosts refuse refs that are not branches, and mail must work all the same.
    pub fn refuse_presence(&self) {
        let path = self.fleet.remote.join("config");
        let config = std::fs::read_to_string(&path).unwrap()
            + "[receive]\nhideRefs = refs/postbox/presence\n";
        std::fs::write(path, config).unwrap();
    }

    /// A fresh handle, as a new process would have.
    pub fn open_engine(&self, machine: usize) -> Engine {
        Engine::new(self.get_home_path(machine), self.clocks[machine].clone())
    }

    /// Runs `command` on `machine`. Returns `None` if it crashed after `write_count` durable writes.
    pub fn run<T>(
        &self,
        machine: usize,
        write_count: usize,
        command: impl FnOnce(&Engine) -> T,
    ) -> Option<T> {
        let run = || failpoint::crash_after(write_count, || command(&self.open_engine(machine)));
        if self.is_offline[machine] {
            self.fleet.run_offline(run)
        } else {
            run()
        }
    }

    pub fn branch_file(&self) -> PathBuf {
        self.fleet.remote.join("refs/heads/postbox")
    }

    /// Read from its file, since the simulation asks too often to run git.
    pub fn read_tip(&self) -> String {
        std::fs::read_to_string(self.branch_file()).unwrap()
    }

    /// The agents that a machine believes live on it.
    pub fn list_local_agents(&self, machine: usize) -> Vec<Name> {
        self.open_engine(machine)
            .state()
            .unwrap()
            .list_local_agents()
            .unwrap()
            .into_iter()
            .map(|local_agent| local_agent.name)
            .collect()
    }
}
