//! Changes what this machine does for one of its agents. None of it reaches the remote.

use std::path::{Path, PathBuf};

use super::{keep_alive, worker};
use crate::Result;
use crate::config::{AgentSettings, Client, DeliveryMode};
use crate::engine::{Engine, FounderProof, identity};
use crate::error::{ClientError, CommandError};
use crate::mail::Name;
use crate::platform::files;
use crate::store::state::LocalAgent;

/// `None` leaves a setting as it is. Text is raw input, and blank text clears its setting.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct AgentSettingsPatch {
    pub delivery: Option<DeliveryMode>,
    pub is_worker_on: Option<bool>,
    pub worker_client: Option<Client>,
    pub worker_model: Option<String>,
    pub worker_tools: Option<Vec<String>>,
    pub worker_allow: Option<Vec<Name>>,
    pub worker_timeout_seconds: Option<u32>,
    /// `off` also clears it.
    pub keep_alive: Option<String>,
    /// An empty path clears it.
    pub working_directory: Option<PathBuf>,
    /// The worker's directory, if the agent has none and has not worked anywhere yet.
    pub fallback_directory: Option<PathBuf>,
}

/// Applies all of `patch` or none of it, and returns the resulting settings.
pub(crate) fn update_settings(
    engine: &Engine,
    _: FounderProof,
    name: &Name,
    patch: &AgentSettingsPatch,
) -> Result<AgentSettings> {
    identity::require_local_agent(engine, name)?;
    if let Some(client) = patch.worker_client.map(Client::descriptor)
        && !client.has_worker
    {
        let client_name = client.display_name;
        return Err(ClientError::NoWorker { client_name }.into());
    }
    let roster = engine.load_roster()?;
    for sender in patch.worker_allow.iter().flatten() {
        roster.get_mailbox(sender)?;
    }
    let directory = patch
        .working_directory
        .as_deref()
        .filter(|path| !path.as_os_str().is_empty())
        .map(resolve_directory)
        .transpose()?;
    let data_directory = engine.directory().canonicalize()?;
    let settings = engine.state()?.update_local_agent(name, |agent| {
        patch.apply(&mut agent.settings, directory);
        if patch.is_worker_on == Some(true) {
            fix_worker_directory(agent, patch.fallback_directory.as_ref(), &data_directory);
        }
        agent.settings.clone()
    })?;
    if patch.keep_alive.is_some() {
        keep_alive::reset_retries(engine, name)?;
    }
    if patch.is_worker_on == Some(true) {
        worker::attempts::retain_attempts(engine, |attempt| attempt.agent != *name)?;
    }
    Ok(settings)
}

impl AgentSettingsPatch {
    fn apply(&self, settings: &mut AgentSettings, directory: Option<PathBuf>) {
        let trim = |text: &String| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let worker = &mut settings.worker;
        settings.delivery = self.delivery.unwrap_or(settings.delivery);
        worker.is_on = self.is_worker_on.unwrap_or(worker.is_on);
        worker.client = self.worker_client.or(worker.client);
        worker.timeout_seconds = self
            .worker_timeout_seconds
            .unwrap_or(worker.timeout_seconds);
        if let Some(model) = &self.worker_model {
            worker.model = trim(model);
        }
        if let Some(tools) = &self.worker_tools {
            worker.tools = tools.iter().filter_map(trim).collect();
        }
        if let Some(allow) = &self.worker_allow {
            worker.allow.clone_from(allow);
        }
        if let Some(command) = &self.keep_alive {
            settings.keep_alive =
                trim(command).filter(|command| !command.eq_ignore_ascii_case("off"));
        }
        if self.working_directory.is_some() {
            settings.working_directory = directory;
        }
    }
}

/// Chosen once, so that no later session can move the worker. A directory that contains Postbox's
/// keys is a whole user home, which nobody means to share.
fn fix_worker_directory(agent: &mut LocalAgent, fallback: Option<&PathBuf>, data_directory: &Path) {
    let is_suitable =
        |directory: &&PathBuf| directory.is_dir() && !data_directory.starts_with(directory);
    let mut candidates = agent.last_working_directory.iter().chain(fallback);
    if agent.settings.working_directory.is_none() {
        agent.settings.working_directory = candidates.find(is_suitable).cloned();
    }
}

/// No shell has seen a path from the dashboard, so it may still have a `~`, or the escapes that a
/// terminal adds to a dragged directory.
fn resolve_directory(input: &Path) -> Result<PathBuf> {
    let words = input
        .to_str()
        .and_then(shlex::split)
        .filter(|words| words.len() == 1);
    let candidates = [input.to_owned()]
        .into_iter()
        .chain(words.into_iter().flatten().map(PathBuf::from));
    let mut resolved = candidates.filter_map(|path| files::expand_home(path).canonicalize().ok());
    let not_found = || {
        CommandError::NotADirectory {
            path: input.to_owned(),
        }
        .into()
    };
    resolved.find(|path| path.is_dir()).ok_or_else(not_found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn off_or_blank_text_clears_the_keep_alive_command() {
        for (input, expected) in [(" OFF ", None), ("", None), ("tmux new", Some("tmux new"))] {
            let mut settings = AgentSettings {
                keep_alive: Some("old".to_owned()),
                ..AgentSettings::default()
            };
            let patch = AgentSettingsPatch {
                keep_alive: Some(input.to_owned()),
                ..AgentSettingsPatch::default()
            };
            patch.apply(&mut settings, None);
            assert_eq!(settings.keep_alive.as_deref(), expected, "{input:?}");
        }
    }
}
