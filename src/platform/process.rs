use std::os::unix::fs::MetadataExt;

use rustix::io::Errno;
use serde::{Deserialize, Serialize};
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

/// A pid with its start time, since pids are reused.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Process {
    pub pid: u32,
    /// Unknown where a sandbox hides other processes.
    started: Option<u64>,
    /// The pid namespace in which it was seen, on a system that has them.
    namespace: Option<u64>,
}

impl Process {
    /// Linux derives start times from the boot time, which moves a little when the clock is set.
    const START_TOLERANCE_SECONDS: u64 = 2;

    pub fn find(pid: u32) -> Self {
        let started = inspect_process(pid, sysinfo::Process::start_time);
        Self {
            pid,
            started,
            namespace: started.and_then(|_| get_pid_namespace()),
        }
    }

    /// `known`, unless it is another process or was recorded where it could not be seen.
    pub fn refresh(known: Option<Self>, pid: u32) -> Self {
        let known = known.filter(|known| known.pid == pid);
        let has_namespace =
            |known: &Self| known.namespace.is_some() || get_pid_namespace().is_none();
        known
            .filter(|known| known.started.is_some() && has_namespace(known))
            .unwrap_or_else(|| Self::find(pid))
    }

    /// False only if it has certainly ended: one that a sandbox may be hiding counts as running.
    pub fn is_running(&self) -> bool {
        self.is_visible() || self.may_be_hidden()
    }

    pub fn is_visible(&self) -> bool {
        inspect_process(self.pid, sysinfo::Process::start_time).is_some_and(|actual| {
            self.started
                .is_none_or(|recorded| recorded.abs_diff(actual) <= Self::START_TOLERANCE_SECONDS)
        })
    }

    /// Linux hides processes with a pid namespace, and macOS by denying access to them.
    fn may_be_hidden(&self) -> bool {
        let pid = i32::try_from(self.pid)
            .ok()
            .and_then(rustix::process::Pid::from_raw);
        self.namespace != get_pid_namespace()
            || pid.is_some_and(|pid| rustix::process::test_kill_process(pid) == Err(Errno::PERM))
    }

    /// The nearest process above this one that runs a program of that name.
    pub fn find_ancestor(program: &str) -> Option<Self> {
        Self::list_ancestors()
            .find(|&pid| inspect_process(pid, |process| process.name() == program) == Some(true))
            .map(Self::find)
    }

    pub(crate) fn get_own_resident_bytes() -> Option<u64> {
        let details = ProcessRefreshKind::nothing().with_memory();
        inspect_details(std::process::id(), details, sysinfo::Process::memory)
    }

    /// The pid of the program that ran this process, directly or through shells.
    pub fn find_non_shell_ancestor() -> Option<u32> {
        let is_shell = |process: &sysinfo::Process| {
            ["sh", "bash", "dash", "zsh"]
                .iter()
                .any(|shell| process.name() == *shell)
        };
        Self::list_ancestors().find(|&pid| inspect_process(pid, is_shell) == Some(false))
    }

    /// The pids above this process, nearest first.
    pub fn list_ancestors() -> impl Iterator<Item = u32> {
        let parent = |&pid: &u32| {
            inspect_process(pid, sysinfo::Process::parent)
                .flatten()
                .map(Pid::as_u32)
        };
        std::iter::successors(Some(std::os::unix::process::parent_id()), parent)
            .take_while(|&pid| pid > 1)
    }
}

fn get_pid_namespace() -> Option<u64> {
    let namespace = std::fs::metadata("/proc/self/ns/pid");
    namespace.ok().map(|namespace| namespace.ino())
}

fn inspect_process<T>(pid: u32, read: impl FnOnce(&sysinfo::Process) -> T) -> Option<T> {
    inspect_details(pid, ProcessRefreshKind::nothing(), read)
}

fn inspect_details<T>(
    pid: u32,
    details: ProcessRefreshKind,
    read: impl FnOnce(&sysinfo::Process) -> T,
) -> Option<T> {
    let pid = Pid::from_u32(pid);
    let mut system = System::new().ok()?;
    let _ = system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, details);
    system
        .process(pid)
        .filter(|process| process.status() != ProcessStatus::Zombie)
        .map(read)
}
