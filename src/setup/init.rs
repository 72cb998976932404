//! Resolves a founder's input to a remote configuration, and enrols this machine.

use std::collections::BTreeMap;
use std::process::Command;
use std::time::Duration;

use crate::Result;
use crate::commands::enrol;
use crate::commands::enrol::{EnrolmentRequest, EnrolmentResult};
use crate::config::{Enrolment, RemoteConfig, environment};
use crate::engine::Engine;
use crate::error::SetupError;
use crate::indexer::ProgressCallback;
use crate::mail::{Name, Origin};
use crate::platform::child::Timeout;
use crate::platform::{files, program};
use crate::store::remote::{GitUrl, Visibility};
use crate::store::{Remote, checkout};

/// Mail has a branch of its own: each letter on `main` would get a founder's next push rejected.
pub(crate) const DEFAULT_BRANCH: &str = "postbox";

const GIT_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Request {
    /// A URL, a bare repo or a clone's directory. `None`: a fleet on this machine only.
    pub remote: Option<String>,
    pub founder: Name,
    pub machine: Name,
    pub origins: Vec<Origin>,
    pub branch: Option<String>,
    pub replaces: Option<Name>,
    pub allow_public: bool,
    pub git_env: BTreeMap<String, String>,
}

impl Request {
    pub fn new(remote: Option<String>, founder: Name, machine: Name, origins: Vec<Origin>) -> Self {
        Self {
            remote,
            founder,
            machine,
            origins,
            branch: None,
            replaces: None,
            allow_public: false,
            git_env: BTreeMap::new(),
        }
    }
}

pub fn run(
    engine: &Engine,
    request: Request,
    progress: ProgressCallback,
) -> Result<EnrolmentResult> {
    let Request {
        founder,
        machine,
        origins,
        replaces,
        allow_public,
        git_env,
        ..
    } = request;
    let branch = request.branch.as_deref().unwrap_or(DEFAULT_BRANCH);
    let remote = match &request.remote {
        Some(input) => resolve_remote(input, branch, git_env)?,
        None => build_remote_config(
            engine
                .path(Engine::LOCAL_REMOTE)
                .to_string_lossy()
                .into_owned(),
            branch,
            Vec::new(),
            git_env,
        )?,
    };
    let enrolment = Enrolment {
        machine,
        founder,
        remote,
    };
    enrol::enrol_machine(
        engine,
        &EnrolmentRequest {
            enrolment,
            origins,
            replaces,
            chose_branch: request.branch.is_some(),
            allow_public,
        },
        progress,
    )
}

/// An early check, so that the wizard fails before its first prompt.
pub(crate) fn require_no_fleet(engine: &Engine) -> Result<()> {
    if !engine.has_fleet() {
        return Ok(());
    }
    Err(SetupError::FleetExists.into())
}

pub(crate) fn get_git_version() -> Result<String> {
    program::capture_stdout(Command::new("git").arg("--version"), GIT_TIMEOUT).map_err(|error| {
        SetupError::GitMissing {
            source: error.into(),
        }
        .into()
    })
}

/// Queries the remote from a temporary repo, so that the data directory may be missing or damaged.
fn query_remote<T>(config: &RemoteConfig, query: impl FnOnce(&Remote) -> Result<T>) -> Result<T> {
    let scratch = tempfile::tempdir()?;
    Remote::create_local(scratch.path())?;
    query(&Remote::new(config, scratch.path()))
}

/// Fails if git cannot read the repo non-interactively.
pub(crate) fn has_mail_branch(config: &RemoteConfig) -> Result<bool> {
    query_remote(config, |remote| {
        let listing = remote
            .list_refs(Timeout::Total(GIT_TIMEOUT))
            .map_err(|failure| SetupError::RemoteUnreachable {
                url: config.redacted_url(),
                https_url: GitUrl::parse(&config.url).to_https_alternative(),
                source: Box::new(failure.into()),
            })?;
        Ok(listing.tip.is_some())
    })
}

/// An early check for the wizard. Enrolment also refuses a remote of unknown visibility.
pub(crate) fn require_private(config: &RemoteConfig, allow_public: bool) -> Result<()> {
    if allow_public
        || query_remote(config, |remote| remote.probe_visibility())? != Visibility::Public
    {
        return Ok(());
    }
    Err(SetupError::PublicRemote {
        url: config.redacted_url(),
    }
    .into())
}

/// A clone resolves to its remote, with its ssh and credential settings. A path is made absolute.
pub(crate) fn resolve_remote(
    input: &str,
    branch: &str,
    git_env: BTreeMap<String, String>,
) -> Result<RemoteConfig> {
    let input = input.trim();
    let named = files::expand_home(input.strip_prefix("file://").unwrap_or(input));
    let clone = match named.parent() {
        Some(root) if named.ends_with(".git") => root.join("."),
        _ => named.clone(),
    };
    let is_clone = clone.join(".git").exists();
    let (url, git_config) = if is_clone {
        checkout::read_clone_remote(&clone)?
    } else {
        (input.to_owned(), Vec::new())
    };
    if !GitUrl::parse(&url).is_local() || url.starts_with("file://") {
        return build_remote_config(url, branch, git_config, git_env);
    }
    let path = if is_clone {
        clone.join(files::expand_home(url))
    } else {
        named
    };
    let found = [path.clone(), path.with_added_extension("git")]
        .into_iter()
        .filter(|path| path.join("objects").is_dir() || path.join(".git").exists())
        .find_map(|path| path.canonicalize().ok());
    let path = found.ok_or_else(|| SetupError::NoRepo { path })?;
    build_remote_config(
        path.to_string_lossy().into_owned(),
        branch,
        git_config,
        git_env,
    )
}

/// Like [`resolve_remote`], for a fleet that is moving and keeps its branch.
pub(crate) fn resolve_new_remote(engine: &Engine, input: &str) -> Result<RemoteConfig> {
    let branch = engine.load_enrolment()?.remote.branch;
    resolve_remote(input, &branch, environment::read_git_variables())
}

fn build_remote_config(
    url: String,
    branch: &str,
    git_config: Vec<(String, String)>,
    git_env: BTreeMap<String, String>,
) -> Result<RemoteConfig> {
    if !Remote::is_valid_branch(branch) {
        return Err(SetupError::InvalidBranch {
            branch: branch.to_owned(),
        }
        .into());
    }
    Ok(RemoteConfig {
        url,
        branch: branch.to_owned(),
        git_config,
        git_env,
    })
}
