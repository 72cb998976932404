//! `postbox agent set`: an agent's roster entry, and its settings on this machine.

use std::path::PathBuf;

use clap::builder::BoolishValueParser;

use super::context::Context;
use crate::automation::settings::{self, AgentSettingsPatch};
use crate::automation::usage;
use crate::commands::roster;
use crate::commands::roster::EditStatus;
use crate::config::{AgentSettings, Client, DeliveryMode};
use crate::engine::FounderProof;
use crate::error::CliError;
use crate::mail::Name;
use crate::store::state::records::Caps;
use crate::{Result, query, text};

#[derive(clap::Args)]
pub(super) struct SetArgs {
    pub name: Name,
    /// What it does, in up to 200 characters
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    about: Option<String>,
    /// Its roles, separated by commas; "" for none
    #[arg(
        long = "role",
        alias = "roles",
        value_name = "ROLES",
        value_delimiter = ','
    )]
    roles: Option<Vec<String>>,
    /// Its groups, separated by commas; "" for none
    #[arg(
        long = "group",
        alias = "groups",
        value_name = "GROUPS",
        value_delimiter = ','
    )]
    groups: Option<Vec<String>>,
    #[command(flatten)]
    local: LocalArgs,
    #[command(flatten)]
    daily: DailyCapArgs,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "On this machine only")]
struct LocalArgs {
    /// When it is handed its mail
    #[arg(long, value_name = "MODE")]
    delivery: Option<DeliveryMode>,
    /// Answer its asks with a paid headless turn while no session holds the name
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new())]
    #[arg(hide_possible_values = true)]
    worker: Option<bool>,
    /// The worker's client [default: that of the agent's last session]
    #[arg(long, value_name = "CLIENT")]
    worker_client: Option<Client>,
    /// The worker's model; "" for the client's own choice
    #[arg(long, value_name = "MODEL")]
    worker_model: Option<String>,
    /// Claude Code tools on top of Read, Grep and Glob, such as "Edit,Bash(git log *)"; "" for none
    #[arg(long, value_name = "RULES", value_delimiter = ',')]
    worker_tools: Option<Vec<String>>,
    /// The agents whose workers it may answer, separated by commas; "" for none
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    worker_allow: Option<Vec<String>>,
    /// How long one worker turn may take [default: 300]
    #[arg(long = "worker-deadline", value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..=3600))]
    worker_timeout_seconds: Option<u32>,
    /// A shell command that starts its session again when it has gone; "off" for none
    #[arg(long, value_name = "COMMAND")]
    keep_alive: Option<String>,
    /// Where the worker and the keep-alive command run
    #[arg(long = "folder", value_name = "DIR")]
    working_directory: Option<PathBuf>,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Daily caps, shared by all of this machine's agents")]
struct DailyCapArgs {
    /// Wakes a day [default: 50]
    #[arg(long, value_name = "N")]
    daily_wakes: Option<u32>,
    /// Worker turns a day [default: 30]
    #[arg(long, value_name = "N")]
    daily_worker_runs: Option<u32>,
    /// Worker tokens a day [default: 1000000]
    #[arg(long, value_name = "N")]
    daily_worker_tokens: Option<u64>,
}

fn iter_words(input: &[String]) -> impl Iterator<Item = &str> {
    input
        .iter()
        .map(|word| word.trim())
        .filter(|word| !word.is_empty())
}

fn parse_names(input: Option<&[String]>) -> Result<Option<Vec<Name>>> {
    input
        .map(|input| iter_words(input).map(|word| Ok(word.parse()?)).collect())
        .transpose()
}

impl SetArgs {
    /// Also returns the predicate of a sentence whose subject is the agent's name.
    pub(super) fn apply(self, cx: &Context, proof: FounderProof) -> Result<(EditStatus, String)> {
        let (roles, groups) = (
            parse_names(self.roles.as_deref())?,
            parse_names(self.groups.as_deref())?,
        );
        let is_described = self.about.is_some() || roles.is_some() || groups.is_some();
        let is_local = self.local != LocalArgs::default() || self.daily != DailyCapArgs::default();
        if !is_described && !is_local {
            return Err(CliError::NothingToSet.into());
        }
        let mut outcome = vec!["is updated".to_owned()];
        if is_local {
            let settings = settings::update_settings(
                &cx.engine,
                proof,
                &self.name,
                &self.local.into_patch()?,
            )?;
            outcome.extend(describe_costs(
                &settings,
                usage::set_caps(&cx.engine, proof, |caps| self.daily.apply(caps))?,
            ));
        }
        let applied = if is_described {
            roster::describe_agent(
                &cx.engine,
                proof,
                &self.name,
                self.about.as_deref(),
                roles,
                groups,
            )?
        } else {
            EditStatus::Pushed
        };
        Ok((applied, outcome.join(".\n")))
    }
}

impl LocalArgs {
    fn into_patch(self) -> Result<AgentSettingsPatch> {
        Ok(AgentSettingsPatch {
            delivery: self.delivery,
            is_worker_on: self.worker,
            worker_client: self.worker_client,
            worker_model: self.worker_model,
            worker_tools: self.worker_tools,
            worker_allow: parse_names(self.worker_allow.as_deref())?,
            worker_timeout_seconds: self.worker_timeout_seconds,
            keep_alive: self.keep_alive,
            working_directory: self.working_directory,
            fallback_directory: std::env::current_dir().ok(),
        })
    }
}

impl DailyCapArgs {
    fn apply(&self, caps: &mut Caps) {
        caps.wakes = self.daily_wakes.unwrap_or(caps.wakes);
        caps.worker_runs = self.daily_worker_runs.unwrap_or(caps.worker_runs);
        caps.worker_tokens = self.daily_worker_tokens.unwrap_or(caps.worker_tokens);
    }
}

/// A sentence for each setting that can spend tokens.
fn describe_costs(settings: &AgentSettings, caps: Caps) -> impl Iterator<Item = String> {
    let delivery = match settings.delivery {
        DeliveryMode::Prompt => None,
        DeliveryMode::TurnEnd => {
            Some("Waiting mail makes its turn go on, which costs tokens".to_owned())
        }
        DeliveryMode::Wake => Some(format!(
            "An ask, an answer or an urgent letter starts a paid turn: at most {} an hour, and \
             {} a day on this machine",
            query::MAX_WAKES_PER_HOUR,
            caps.wakes
        )),
    };
    let worker = settings.worker.is_on.then(|| {
        let location = settings.working_directory.as_ref().map_or_else(
            || "an empty folder, until `--folder DIR` names its own".to_owned(),
            |directory| directory.display().to_string(),
        );
        format!(
            "While no session holds it, a paid worker answers its asks: at most {} and {} \
             tokens a day on this machine.\nThe worker can read {location}",
            text::format_count(caps.worker_runs as usize, "turn"),
            caps.worker_tokens
        )
    });
    let keep_alive = settings.keep_alive.as_ref().map(|_| {
        "The tick starts its session whenever there is none, even after you quit it; \
         `--keep-alive off` stops that"
            .to_owned()
    });
    [delivery, worker, keep_alive].into_iter().flatten()
}
