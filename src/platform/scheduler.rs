//! launchd and systemd: the files that describe the tick, and the commands that start and stop it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::{Process, program};
use crate::Result;
use crate::error::PlatformError;

const COMMAND_TIMEOUT: Duration = Duration::from_secs(30);
const UNLOAD_TIMEOUT: Duration = Duration::from_secs(3);
const POLL_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scheduler {
    Launchd,
    Systemd,
}

impl Scheduler {
    pub fn native() -> Self {
        if std::env::consts::OS == "macos" {
            Self::Launchd
        } else {
            Self::Systemd
        }
    }
}

/// The scheduled tick of one data directory.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SchedulerJob {
    pub scheduler: Scheduler,
    pub name: String,
    /// Where the scheduler looks for a user's jobs.
    #[serde(rename = "folder")]
    pub directory: PathBuf,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct LaunchAgent<'a> {
    label: &'a str,
    program_arguments: [&'a str; 2],
    environment_variables: &'a BTreeMap<&'a str, &'a str>,
    start_interval: u32,
    run_at_load: bool,
    /// Otherwise launchd kills the workers that a tick has started.
    abandon_process_group: bool,
    /// Every type but `Interactive` is throttled. A tick holds database locks that hooks need, and
    /// the sessions that it restarts inherit its limits.
    process_type: &'a str,
}

impl SchedulerJob {
    /// "launchd job postbox".
    pub fn title(&self) -> String {
        match self.scheduler {
            Scheduler::Launchd => format!("launchd job {}", self.name),
            Scheduler::Systemd => format!("systemd timer {}", self.name),
        }
    }

    fn path(&self, extension: &str) -> PathBuf {
        self.directory.join(format!("{}.{extension}", self.name))
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        match self.scheduler {
            Scheduler::Launchd => vec![self.path("plist")],
            Scheduler::Systemd => vec![self.path("service"), self.path("timer")],
        }
    }

    /// Each of [`Self::paths`], with what it must hold.
    pub fn render_files(
        &self,
        binary: &str,
        environment: &BTreeMap<&str, &str>,
    ) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let contents = match self.scheduler {
            Scheduler::Launchd => {
                let agent = LaunchAgent {
                    label: &self.name,
                    program_arguments: [binary, "--tick"],
                    environment_variables: environment,
                    start_interval: 60,
                    run_at_load: true,
                    abandon_process_group: true,
                    process_type: "Interactive",
                };
                let mut xml = Vec::new();
                plist::to_writer_xml(&mut xml, &agent)
                    .map_err(|source| PlatformError::Plist { source })?;
                vec![xml]
            }
            Scheduler::Systemd => {
                let assignments: Vec<String> = environment
                    .iter()
                    .map(|(name, value)| quote_unit_word(&format!("{name}={value}")))
                    .collect();
                let service = include_str!("../../assets/units/tick.service")
                    .replace("{environment}", &assignments.join(" "))
                    .replacen("{binary}", &quote_unit_program(binary), 1);
                vec![
                    service.into(),
                    include_str!("../../assets/units/tick.timer").into(),
                ]
            }
        };
        Ok(self.paths().into_iter().zip(contents).collect())
    }

    pub fn is_loaded(&self) -> bool {
        match self.scheduler {
            Scheduler::Launchd => run_launchctl(&["print", &self.launchd_target()]),
            Scheduler::Systemd => run_systemctl(&["is-active", "--quiet", &self.timer_name()]),
        }
        .is_ok()
    }

    /// Reloads the job's files. The scheduler then starts the first tick.
    pub fn start(&self) -> Result<()> {
        match self.scheduler {
            Scheduler::Launchd => {
                // This fails if the job is not loaded, and returns before a running tick has gone.
                if run_launchctl(&["bootout", &self.launchd_target()]).is_ok() {
                    wait_while(UNLOAD_TIMEOUT, || self.is_loaded());
                }
                // `bootstrap` refuses a disabled label, and that state outlives the plist.
                run_launchctl(&["enable", &self.launchd_target()])?;
                run_launchctl(&[
                    "bootstrap",
                    &get_launchd_domain(),
                    &self.path("plist").to_string_lossy(),
                ])
            }
            Scheduler::Systemd => {
                run_systemctl(&["daemon-reload"])?;
                run_systemctl(&["enable", "--now", &self.timer_name()])
            }
        }
    }

    /// Succeeds if the job is no longer loaded, regardless of the scheduler's exit status.
    pub fn stop(&self) -> Result<()> {
        let stopped = match self.scheduler {
            Scheduler::Launchd => run_launchctl(&["bootout", &self.launchd_target()]),
            Scheduler::Systemd => run_systemctl(&["disable", "--now", &self.timer_name()]),
        };
        stopped.or_else(|error| if self.is_loaded() { Err(error) } else { Ok(()) })
    }

    /// Has the scheduler run a tick, unless one is running, and waits up to [`COMMAND_TIMEOUT`] for
    /// it to exit.
    pub fn run_once(&self) -> Result<()> {
        match self.scheduler {
            Scheduler::Launchd => {
                let output = capture_launchctl(&["kickstart", "-p", &self.launchd_target()])?;
                let pid = output.split_whitespace().find_map(|word| word.parse().ok());
                if let Some(tick) = pid.map(Process::find) {
                    wait_while(COMMAND_TIMEOUT, || tick.is_visible());
                }
                Ok(())
            }
            // This blocks until a oneshot service has exited.
            Scheduler::Systemd => run_systemctl(&["start", &format!("{}.service", self.name)]),
        }
    }

    fn timer_name(&self) -> String {
        format!("{}.timer", self.name)
    }

    fn launchd_target(&self) -> String {
        format!("{}/{}", get_launchd_domain(), self.name)
    }
}

fn get_launchd_domain() -> String {
    format!("gui/{}", rustix::process::getuid().as_raw())
}

fn wait_while(timeout: Duration, condition: impl Fn() -> bool) {
    let started = Instant::now();
    while condition() && started.elapsed() < timeout {
        std::thread::sleep(POLL_INTERVAL);
    }
}

fn capture_launchctl(args: &[&str]) -> Result<String> {
    program::capture_stdout(Command::new("launchctl").args(args), COMMAND_TIMEOUT)
}

fn run_launchctl(args: &[&str]) -> Result<()> {
    capture_launchctl(args).map(drop)
}

fn run_systemctl(args: &[&str]) -> Result<()> {
    program::capture_stdout(
        Command::new("systemctl").arg("--user").args(args),
        COMMAND_TIMEOUT,
    )
    .map(drop)
}

/// One quoted word of a unit file, in which `%` would start a specifier.
fn quote_unit_word(word: &str) -> String {
    let escaped = word
        .replace('\\', r"\\")
        .replace('"', "\\\"")
        .replace('\n', r"\n")
        .replace('%', "%%");
    format!("\"{escaped}\"")
}

/// systemd refuses a program whose path holds a quote or a backslash, but takes it as an argument.
fn quote_unit_program(binary: &str) -> String {
    if binary.contains(['\'', '"', '\\', '$']) {
        format!(
            "/usr/bin/env {}",
            quote_unit_word(&binary.replace('$', "$$"))
        )
    } else {
        quote_unit_word(binary)
    }
}
