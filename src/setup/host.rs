//! The shell environment that a hook or a scheduled job would not inherit.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use strum::IntoEnumIterator;

use super::package;
use crate::Result;
use crate::clients::install::ProfileEnvironment;
use crate::config::{Client, environment};
use crate::engine::Engine;
use crate::error::{ConfigError, SetupError};
use crate::mail::Id;
use crate::platform::scheduler::{Scheduler, SchedulerJob};
use crate::platform::{files, program};

pub(crate) const SSH_AGENT_VARIABLE: &str = "SSH_AUTH_SOCK";

#[derive(Debug, Clone)]
pub struct Host {
    /// A path to this program that survives an upgrade: the one that it was invoked by, with no
    /// symlink resolved and no version in it.
    pub binary: String,
    /// Postbox's data directory.
    pub data_directory: String,
    /// `data_directory` is the one that is used when `POSTBOX_HOME` is unset.
    pub is_default_data_directory: bool,
    /// The absolute entries of `PATH`.
    pub search_path: String,
    pub user_home: PathBuf,
    pub working_directory: PathBuf,
    /// The value of each client's profile variable that is set.
    profile_overrides: Vec<(Client, PathBuf)>,
    config_directory: Option<PathBuf>,
    /// The value of `SSH_AUTH_SOCK`.
    ssh_agent_socket: Option<String>,
}

impl Host {
    pub fn from_environment(engine: &Engine) -> Result<Self> {
        let read_path =
            |name| std::env::var_os(name).and_then(|directory| std::path::absolute(directory).ok());
        let search_path = std::env::var("PATH").unwrap_or_default();
        let directories: Vec<&str> = search_path
            .split(':')
            .filter(|directory| directory.starts_with('/'))
            .collect();
        let default_directory = environment::get_default_data_directory();
        Ok(Self {
            binary: path_to_string(&find_own_executable(&search_path)?)?,
            data_directory: path_to_string(engine.directory())?,
            is_default_data_directory: default_directory
                .is_some_and(|default| default == engine.directory()),
            search_path: directories.join(":"),
            user_home: std::env::home_dir().ok_or(ConfigError::NoUserHome { variable: "HOME" })?,
            working_directory: files::get_working_directory(),
            profile_overrides: Client::iter()
                .filter_map(|client| {
                    read_path(client.descriptor().profile_variable).map(|path| (client, path))
                })
                .collect(),
            // The XDG specification says to ignore a relative path.
            config_directory: std::env::var_os("XDG_CONFIG_HOME")
                .map(PathBuf::from)
                .filter(|directory| directory.is_absolute()),
            ssh_agent_socket: environment::read_variable(SSH_AGENT_VARIABLE),
        })
    }

    /// The profile that the client would use if it were started from this shell.
    pub fn get_profile_directory(&self, client: Client) -> PathBuf {
        client.adapter().locate_profile(&ProfileEnvironment {
            variable: self.get_profile_override(client),
            user_home: &self.user_home,
            xdg_config_home: self.config_directory.as_deref(),
        })
    }

    /// The clients that have a profile directory, or a program on the `PATH`.
    pub fn list_present_clients(&self) -> Vec<Client> {
        let is_present = |&client: &Client| {
            self.get_profile_directory(client).exists()
                || program::find_executable(client.descriptor().program, &self.search_path)
                    .is_some()
        };
        Client::iter().filter(is_present).collect()
    }

    pub fn get_profile_override(&self, client: Client) -> Option<&Path> {
        let mut overrides = self.profile_overrides.iter();
        overrides.find_map(|(owner, path)| (*owner == client).then_some(path.as_path()))
    }

    /// Each data directory has its own job, so that two fleets can share a computer.
    pub fn build_job(&self, scheduler: Scheduler) -> SchedulerJob {
        let directory = match scheduler {
            Scheduler::Launchd => self.user_home.join("Library/LaunchAgents"),
            Scheduler::Systemd => self
                .config_directory
                .clone()
                .unwrap_or_else(|| self.user_home.join(".config"))
                .join("systemd/user"),
        };
        let name = if self.is_default_data_directory {
            "postbox".to_owned()
        } else {
            format!(
                "postbox-{}",
                Id::derive_from(&[&self.data_directory]).short()
            )
        };
        SchedulerJob {
            scheduler,
            name,
            directory,
        }
    }

    /// The variables that a scheduled job needs from this shell.
    pub fn build_job_environment(&self) -> BTreeMap<&str, &str> {
        // git's credential helper, and the clients that workers run, are often only on the shell's
        // PATH.
        let mut variables = BTreeMap::from([
            ("PATH", self.search_path.as_str()),
            ("POSTBOX_HOME", self.data_directory.as_str()),
        ]);
        let socket = self.ssh_agent_socket.as_deref();
        variables.extend(
            socket
                .filter(|socket| is_stable_socket(Path::new(socket), &self.user_home))
                .map(|socket| (SSH_AGENT_VARIABLE, socket)),
        );
        variables
    }

    /// A shell command that runs this binary on this data directory, in any environment.
    pub fn build_shell_command(&self, args: &str) -> String {
        format!(
            "POSTBOX_HOME={} {} {args}",
            quote_shell_word(&self.data_directory),
            quote_shell_word(&self.binary)
        )
    }

    /// How to upgrade this binary, as a sentence.
    pub fn get_upgrade_advice(&self) -> String {
        package::get_upgrade_advice(Path::new(&self.binary))
    }

    /// The remedy if `postbox` is not on the `PATH`. The allow rules match only the bare command
    /// name.
    pub fn get_path_advice(&self) -> Option<String> {
        let directory = Path::new(&self.binary).parent()?.display();
        program::find_executable("postbox", &self.search_path)
            .is_none()
            .then(|| format!("Agents type `postbox`, so add {directory} to your PATH."))
    }
}

/// Fails if the client's profile variable starts with `~` or `$`, which the client takes literally.
pub(crate) fn check_profile_variable(client: Client) -> Result<()> {
    let name = client.descriptor().profile_variable;
    let value = std::env::var_os(name).unwrap_or_default();
    environment::require_expanded(name, Path::new(&value))
}

/// Quotes `word` for a POSIX shell.
pub(crate) fn quote_shell_word(word: &str) -> String {
    shlex::try_quote(&word.replace('\0', ""))
        .unwrap_or_default()
        .into_owned()
}

fn find_own_executable(search_path: &str) -> Result<PathBuf> {
    let real = std::env::current_exe()?.canonicalize()?;
    let input = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    let reached = if input.components().count() > 1 {
        Some(input)
    } else {
        program::find_executable(input, search_path)
    };
    let link = reached.filter(|path| path.canonicalize().is_ok_and(|target| target == real));
    let path = std::path::absolute(link.unwrap_or(real))?;
    Ok(package::find_unversioned_path(&path).unwrap_or(path))
}

/// Whether an ssh agent's `socket` keeps its path after a reboot, as 1Password's, Secretive's and
/// gpg-agent's do. A stored path that does not would hide the agent that the scheduler provides.
fn is_stable_socket(socket: &Path, user_home: &Path) -> bool {
    /// What launchd, `ssh-agent`, `sshd` and VS Code put before a random suffix.
    const RANDOM_NAME_PREFIXES: [&str; 3] = ["com.apple.launchd.", "ssh-", "vscode-ssh-"];
    /// Where agents other than those listen, apart from `user_home`.
    const STABLE_DIRECTORIES: [&str; 3] = ["/run/user", "/opt/homebrew/var", "/usr/local/var"];

    let is_random = |name: &str| {
        !name.starts_with("ssh-agent")
            && RANDOM_NAME_PREFIXES
                .iter()
                .any(|prefix| name.starts_with(prefix))
    };
    let mut directories = STABLE_DIRECTORIES
        .map(Path::new)
        .into_iter()
        .chain([user_home]);
    directories
        .find_map(|directory| socket.strip_prefix(directory).ok())
        // OpenSSH 10.1 and later create their random sockets in `~/.ssh/agent`.
        .filter(|relative| !relative.starts_with(".ssh/agent"))
        .is_some_and(|relative| {
            !relative
                .iter()
                .any(|name| is_random(&name.to_string_lossy()))
        })
}

fn path_to_string(path: &Path) -> Result<String> {
    path.to_str().map(str::to_owned).ok_or_else(|| {
        SetupError::NonUtf8Path {
            path: path.to_owned(),
        }
        .into()
    })
}
