//! The ssh command that git runs, and the reuse of its connection.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use super::{GitUrl, Remote};
use crate::config::{RemoteConfig, environment};
use crate::error::GitError;
use crate::mail::Id;
use crate::platform::child::{self, ProcessOutput, Timeout};
use crate::platform::files;
use crate::store::git;

const QUERY_TIMEOUT: Timeout = Timeout::Total(Duration::from_secs(10));
const CLOSE_TIMEOUT: Timeout = Timeout::Total(Duration::from_secs(1));
/// Longer than the interval between ticks.
const IDLE_SECONDS: u32 = 75;
/// ssh drops the connection after three unanswered probes, as after a change of network.
const KEEPALIVE_SECONDS: u32 = 5;
/// The socket's name changes this often, so that the host checks the key again.
const MAX_CONNECTION_AGE: Duration = Duration::from_hours(1);
/// Reading the settings starts three processes, which a poll every few seconds should not.
const CACHE_LIFETIME: Duration = Duration::from_mins(1);

static CACHE: Mutex<Option<CacheEntry>> = Mutex::new(None);

struct CacheEntry {
    config: RemoteConfig,
    directory: PathBuf,
    created: Instant,
    connection: Option<SharedConnection>,
}

/// An OpenSSH control socket, with the command that uses it.
#[derive(Clone)]
pub(super) struct SharedConnection {
    command: String,
    directory: PathBuf,
    /// Relative to `directory`: a socket's path has at most 103 bytes on macOS.
    socket_name: String,
}

impl SharedConnection {
    pub(super) fn configure(&self, git: &mut Command) {
        git.env("GIT_SSH_COMMAND", &self.command)
            .current_dir(&self.directory);
    }

    /// Ends the master process, so that the next transfer connects again.
    pub(super) fn close(&self) {
        run_ssh(
            &self.command,
            &["-O", "exit", "host"],
            &self.directory,
            CLOSE_TIMEOUT,
        );
        let _ = fs::remove_file(self.directory.join(&self.socket_name));
    }

    /// Whether ssh failed on the socket itself, as on a file system that has none.
    pub(super) fn is_cause_of(&self, failure: &GitError) -> bool {
        failure.reason.contains(&format!("{}.", self.socket_name))
    }

    /// Stops the use of shared connections until the cache expires.
    pub(super) fn disable() {
        if let Some(entry) = &mut *CACHE.lock().unwrap_or_else(PoisonError::into_inner) {
            entry.connection = None;
        }
    }
}

impl Remote<'_> {
    fn read_variable(&self, name: &str) -> Option<String> {
        let stored = self.config.git_env.get(name).cloned();
        stored.or_else(|| environment::read_variable(name))
    }

    /// The shell command that git uses for ssh. `None` if that does not take OpenSSH's options.
    fn get_ssh_command(&self) -> Option<String> {
        let variant = self.read_variable("GIT_SSH_VARIANT");
        if variant.is_some_and(|variant| variant != "ssh") {
            return None;
        }
        let read_git_config = || {
            let mut git = self.build_git_command(self.repo);
            git::try_run(git.args(["config", "core.sshCommand"]), QUERY_TIMEOUT).ok()
        };
        let quote_program = || {
            Some(
                shlex::try_quote(&self.read_variable("GIT_SSH")?)
                    .ok()?
                    .into(),
            )
        };
        let command = self
            .read_variable("GIT_SSH_COMMAND")
            .or_else(read_git_config)
            .or_else(quote_program);
        Some(command.as_deref().map_or("ssh", str::trim_end).to_owned())
    }

    /// The host behind an alias such as `github-work`, from ssh's config. It opens no connection.
    pub(super) fn resolve_ssh_host(&self, alias: &str) -> Option<String> {
        let settings = SshSettings::query(&self.get_ssh_command()?, alias)?;
        settings.get("hostname").map(str::to_owned)
    }

    /// `None` if the remote is not reached through OpenSSH, or the user configures reuse.
    pub(super) fn find_shared_connection(&self) -> Option<SharedConnection> {
        let directory = self
            .socket_directory
            .as_ref()
            .filter(|_| !GitUrl::parse(&self.config.url).is_local())?;
        let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        cache.take_if(|entry| {
            (&entry.config, &entry.directory) != (self.config, directory)
                || entry.created.elapsed() > CACHE_LIFETIME
        });
        let entry = cache.get_or_insert_with(|| CacheEntry {
            config: self.config.clone(),
            directory: directory.clone(),
            created: Instant::now(),
            connection: self.build_shared_connection(directory),
        });
        entry.connection.clone().filter(|_| directory.is_dir())
    }

    fn build_shared_connection(&self, directory: &Path) -> Option<SharedConnection> {
        let command = self
            .get_ssh_command()
            .filter(|command| is_openssh(command))?;
        // A push URL with another alias may authenticate with another key.
        let [fetch_url, push_url] = self.get_effective_urls().ok()?;
        let url = GitUrl::parse(&fetch_url);
        if !url.is_ssh() || fetch_url != push_url {
            return None;
        }
        let settings = SshSettings::query(&command, url.get_host_name())?;
        if settings.configures_reuse() {
            return None;
        }
        files::create_private_directory(directory).ok()?;
        remove_expired_sockets(directory);
        let period =
            SystemTime::UNIX_EPOCH.elapsed().ok()?.as_secs() / MAX_CONNECTION_AGE.as_secs();
        let socket_name =
            Id::derive_from(&[&command, &fetch_url, &settings.values, &period.to_string()]);
        // ssh keeps the first value of each option, so those in the user's command win.
        let mut command = format!(
            "{command} -o ControlMaster=auto -o ControlPath={socket_name} \
             -o ControlPersist={IDLE_SECONDS}"
        );
        if settings.get("serveraliveinterval") == Some("0") {
            command += &format!(" -o ServerAliveInterval={KEEPALIVE_SECONDS}");
        }
        Some(SharedConnection {
            command,
            directory: directory.to_owned(),
            socket_name: socket_name.to_string(),
        })
    }
}

/// The output of `ssh -v -G`.
struct SshSettings {
    /// One lowercase keyword and its value on each line.
    values: String,
    config_files: Vec<PathBuf>,
}

impl SshSettings {
    fn query(command: &str, host: &str) -> Option<Self> {
        let directory = Path::new(git::NEUTRAL_DIRECTORY);
        let output = run_ssh(command, &["-v", "-G", "--", host], directory, QUERY_TIMEOUT)?;
        let config_files = output
            .stderr
            .lines()
            .filter_map(|line| line.strip_prefix("debug1: Reading configuration data "));
        Some(Self {
            values: String::from_utf8_lossy(&output.stdout).into_owned(),
            config_files: config_files.map(PathBuf::from).collect(),
        })
    }

    fn get(&self, keyword: &str) -> Option<&str> {
        let mut lines = self.values.lines();
        lines.find_map(|line| line.strip_prefix(keyword)?.strip_prefix(' '))
    }

    /// `ssh -G` prints an explicit `ControlMaster no` like the default, so the files are read too.
    fn configures_reuse(&self) -> bool {
        let has_control_option = |path: &PathBuf| {
            let bytes = fs::read(path).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes).to_lowercase();
            text.lines()
                .any(|line| line.trim_start().starts_with("control"))
        };
        self.get("controlmaster") != Some("false")
            || self.get("controlpath").is_some()
            || self.config_files.iter().any(has_control_option)
    }
}

/// Decided from the program's name, as git does. A wrapper script may have options of its own.
fn is_openssh(command: &str) -> bool {
    let program = shlex::Shlex::new(command).next();
    program.is_some_and(|program| Path::new(&program).ends_with("ssh"))
}

fn run_ssh(
    command: &str,
    arguments: &[&str],
    directory: &Path,
    timeout: Timeout,
) -> Option<ProcessOutput> {
    let mut shell = Command::new("/bin/sh");
    shell
        .current_dir(directory)
        .args(["-c", &format!(r#"{command} "$@""#), "sh"])
        .args(arguments);
    child::run(&mut shell, timeout).ok()
}

/// A master process that is killed leaves its socket behind.
fn remove_expired_sockets(directory: &Path) {
    for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
        let modified = entry.metadata().and_then(|socket| socket.modified());
        if modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > 2 * MAX_CONNECTION_AGE)) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
