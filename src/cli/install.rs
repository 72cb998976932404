use std::path::{Path, PathBuf};

use serde_json::json;

use super::context::Context;
use super::doctor::{CheckView, format_checks};
use crate::Result;
use crate::config::Client;
use crate::platform::scheduler::Scheduler;
use crate::setup::doctor;
use crate::setup::host::Host;
use crate::setup::install::{self, Plan, Request, Scheduling};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The client's profile folder [default: the one that the client uses, such as ~/.claude]
    #[arg(long, value_name = "DIR")]
    profile: Option<PathBuf>,
    /// Whose profile it is [default: claude]
    #[arg(long)]
    client: Option<Client>,
    /// What runs the tick [default: launchd on a Mac, systemd elsewhere]
    #[arg(long)]
    scheduler: Option<SchedulerChoice>,
    /// Include a pre-commit hook that runs the wall on this repo's commits
    #[arg(long)]
    git_hook: bool,
    /// Include `postbox mcp` as an MCP server
    #[arg(long)]
    mcp: bool,
    /// Include a rule against Claude Code's own ListAgents tool, so that agents see one roster
    #[arg(long)]
    one_roster: bool,
    /// Include `postbox statusline` in Claude Code's status line, after what is there
    #[arg(long)]
    statusline: bool,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(clap::Args)]
pub(super) struct InstallArgs {
    #[command(flatten)]
    common: Args,
    /// Disconnect another fleet that the profile already serves
    #[arg(long)]
    replace: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SchedulerChoice {
    Launchd,
    Systemd,
    /// Leave the scheduler as it is
    None,
}

impl Args {
    fn to_request(&self) -> Request {
        Request {
            client: self.client,
            profile: self.profile.clone(),
            scheduling: match self.scheduler {
                None => Scheduling::Auto,
                Some(SchedulerChoice::Launchd) => Scheduling::With(Scheduler::Launchd),
                Some(SchedulerChoice::Systemd) => Scheduling::With(Scheduler::Systemd),
                Some(SchedulerChoice::None) => Scheduling::Skip,
            },
            git_hook: self.git_hook,
            mcp: self.mcp,
            one_roster: self.one_roster,
            status_line: self.statusline,
            replace: false,
        }
    }
}

pub(super) fn run(cx: &Context, args: InstallArgs) -> Result<()> {
    let host = Host::from_environment(&cx.engine)?;
    let request = Request {
        replace: args.replace,
        ..args.common.to_request()
    };
    let plan = install::plan_install(&cx.engine, &host, &request)?;
    apply_and_show(
        cx,
        &host,
        &plan,
        args.common.dry_run,
        "Installed. `postbox doctor` checks it, and `postbox uninstall` takes it out.",
    )
}

pub(super) fn run_uninstall(cx: &Context, args: Args) -> Result<()> {
    let host = Host::from_environment(&cx.engine)?;
    let plan = install::plan_uninstall(&cx.engine, &host, &args.to_request())?;
    apply_and_show(
        cx,
        &host,
        &plan,
        args.dry_run,
        &format!(
            "Uninstalled. Your mail and keys are still in {}.",
            host.data_directory
        ),
    )
}

fn apply_and_show(cx: &Context, host: &Host, plan: &Plan, dry_run: bool, done: &str) -> Result<()> {
    let mut first_tick = None;
    if !dry_run {
        plan.apply(&cx.engine)?;
        first_tick = doctor::check_first_tick(&cx.engine, plan);
    }
    let outcome = match (plan.is_empty(), dry_run) {
        (true, _) => "Nothing to change.",
        (false, true) => "That was a dry run: nothing was changed.",
        (false, false) => done,
    };
    let tick_view = first_tick.as_ref().map(CheckView::from);
    let view = json!({ "dry_run": dry_run, "plan": plan, "first_tick": tick_view });
    cx.show(&view, |_| {
        format!(
            "{}{outcome}\n{}{}",
            format_steps(host, plan),
            format_checks(first_tick.as_slice()),
            plan.notes.join("\n")
        )
    })
}

/// One line for each step of `plan`.
pub(super) fn format_steps(host: &Host, plan: &Plan) -> String {
    let short = |path: &Path| {
        path.strip_prefix(&host.user_home)
            .map_or_else(|_| path.to_owned(), |rest| Path::new("~").join(rest))
    };
    let stop = plan
        .stop
        .iter()
        .map(|job| ("stop", format!("the {}", job.title())));
    let changes = plan.changes.iter().map(|change| {
        (
            change.verb(),
            format!("{}: {}", short(&change.path).display(), change.description),
        )
    });
    let start = plan
        .start
        .iter()
        .map(|job| ("start", format!("the {}", job.title())));
    stop.chain(changes)
        .chain(start)
        .map(|(verb, description)| format!("  {verb:<6}  {description}\n"))
        .collect()
}
