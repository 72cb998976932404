//! The command line: each command parses its arguments, calls the engine, and prints one value as
//! text or JSON.

mod ack;
mod agent;
mod agent_set;
mod agents;
mod attachment;
mod attachment_review;
mod away;
mod claim;
mod close;
mod completions;
mod context;
mod demo;
mod digest;
mod doctor;
mod drain;
mod enrolment;
mod export;
mod forward;
mod handoff;
mod inbox;
mod init;
mod input;
mod install;
mod invite;
mod lan;
mod machine;
mod man;
mod mcp;
mod nudge;
mod option_values;
mod origin;
mod ping;
mod progress;
mod purge;
mod read;
mod recall;
mod remote;
mod render;
mod reply;
mod report;
mod resend;
mod search;
mod send;
mod sent;
mod snooze;
mod status;
mod statusline;
mod sync;
mod take;
mod tasks;
mod terminal;
mod thread;
mod triage;
mod view;
mod wait;
mod wall;
mod wizard;
mod working;

use std::mem::ManuallyDrop;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::context::Context;
use crate::clients::Caller;
use crate::commands::spool;
use crate::engine::identity;
use crate::error::CliError;
use crate::mail::Name;
use crate::sync::{SyncMode, transfers};
use crate::{Result, hook, tick, tui};

/// A mailroom for fleets of AI agents. With no command, it opens the dashboard.
#[derive(Parser)]
#[command(name = "postbox", version, after_help = EXIT_CODES)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    /// Act as one of this machine's agents (founders only)
    #[arg(long = "as", global = true, value_name = "NAME")]
    acting_as: Option<Name>,
    /// Handle one client hook event from stdin
    #[arg(long)]
    hook: bool,
    /// Sync and do upkeep, as the scheduler does every minute
    #[arg(long)]
    tick: bool,
    /// With --tick: keep checking for mail every few seconds, for as long as anything is in use
    #[arg(long, requires = "tick")]
    stay: bool,
    /// Run only the watcher, as a daemon; a hook, a send, the dashboard or the tick starts this
    #[arg(long, hide = true, requires = "stay")]
    detached: bool,
    /// Run the workers' waiting turns; the tick starts this
    #[arg(long, hide = true, requires = "tick", conflicts_with = "stay")]
    work: bool,
    /// Apply what sandboxed commands have left; the hook starts this
    #[arg(long, hide = true, requires = "tick", conflicts_with_all = ["stay", "work"])]
    import: bool,
    /// Upload and download the queued attachments; a sync starts this
    #[arg(long, hide = true, requires = "tick", conflicts_with_all = ["stay", "work", "import"])]
    transfer: bool,
}

const EXIT_CODES: &str =
    "Exit codes: 0 done, 1 failed, 2 usage, 3 held by the wall, 4 refused by a rule of the fleet.";

// Deferred, so that clap builds the arguments of only the selected command.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Open a sample fleet of two machines, in a scratch folder
    Demo(demo::Args),
    /// Start a fleet, or join one
    Init(enrolment::InitArgs),
    /// Wire Postbox into a client profile and the scheduler
    Install(install::InstallArgs),
    /// Take out what `install` added
    Uninstall(install::Args),
    /// Print what a co-founder needs in order to join
    Invite,
    /// Check each link from the remote to the model, with a fix for each failure
    Doctor,
    /// Send a test letter, and show how far it gets
    Ping(ping::Args),
    /// Send a letter
    Send(send::Args),
    /// Reply to a letter
    Reply(reply::Args),
    /// List your undelivered letters and the open asks addressed to you
    Inbox(inbox::Args),
    /// List your sent letters, with how far each has got
    Sent(sent::Args),
    /// Find letters anywhere in the fleet, newest first
    Search(search::Args),
    /// Show letters, response times, open asks and cost, by mailbox and by origin
    Report(report::Args),
    /// Write letters to Markdown files or to an mbox; all of them if there is no query
    Export(export::Args),
    /// Keep queries under a name, for the dashboard and for `--view`
    #[command(subcommand)]
    View(view::Command),
    /// Print a letter's whole thread as Markdown, with each letter's trail
    Thread(thread::Args),
    /// Print one letter; if it is yours, that delivers it
    Read(read::Args),
    /// Save a letter's files
    #[command(subcommand)]
    Attachment(attachment::Command),
    /// Print all of your waiting letters, which delivers them
    Drain,
    /// Mark letters as delivered without printing them
    Ack(ack::Args),
    /// End an ask or a task
    Close(close::Args),
    /// Become the one owner of an ask that went to several
    Take(take::Args),
    /// Remind whoever owes you an open ask
    Nudge(nudge::Args),
    /// Send a letter on, or move an open ask to a new owner
    Forward(forward::Args),
    /// Tell senders that you are away, and name a cover
    Away(away::Args),
    /// Withdraw a letter that has not been delivered
    Recall(recall::Args),
    /// Send again what has gone from the remote
    Resend(resend::Args),
    /// Sync until mail comes, then print it
    Wait(wait::Args),
    /// Turn a letter into a task, ignore it, or leave it for a person
    Triage(triage::Args),
    /// Hide a letter from your inbox until a time, or until someone replies (founders only)
    Snooze(snooze::Args),
    /// List open tasks
    Tasks(tasks::Args),
    /// List the roster
    Agents,
    /// Bind this client session to an agent's name
    Claim(claim::Args),
    /// Say what you are working on, or show it
    Working(working::Args),
    /// Write or read the note for an agent's next session
    #[command(subcommand)]
    Handoff(handoff::Command),
    /// Show the fleet on one page
    Digest,
    /// Show this machine's state and its problems
    Status,
    /// Print the agent's name, waiting letters and open asks, for a client's status line
    Statusline(statusline::Args),
    /// Fetch and push now
    Sync,
    /// Check text, review held letters and keep the private list
    #[command(subcommand)]
    Wall(wall::Command),
    /// Add or change agents
    #[command(subcommand)]
    Agent(agent::Command),
    /// List or change whose business may cross the wall
    #[command(subcommand)]
    Origin(origin::Command),
    /// List, accept or retire machines
    #[command(subcommand)]
    Machine(machine::Command),
    /// Change where the fleet's mail is kept
    #[command(subcommand)]
    Remote(remote::Command),
    /// Let machines on one network tell each other at once that there is mail
    #[command(subcommand)]
    Lan(lan::Command),
    /// Erase letters from the remote's history and from every machine (founders only)
    Purge(purge::Args),
    /// Serve the mail tools to a client, by MCP on stdin and stdout
    Mcp(mcp::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
    /// Write man pages
    Man(man::Args),
}

impl Command {
    fn needs_index(&self) -> bool {
        use Command::{Agents, Digest, Inbox, Read, Search, Sent, Status, Tasks, Thread};
        matches!(
            self,
            Inbox(_)
                | Sent(_)
                | Search(_)
                | Self::Report(_)
                | Self::Export(_)
                | Thread(_)
                | Read(_)
                | Tasks(_)
                | Agents
                | Digest
                | Status
        )
    }
}

pub fn run() -> ExitCode {
    if let Some(exit_code) = crate::engine::document_reader::run_if_child() {
        return exit_code;
    }
    // `Cli::parse` would spend time freeing the description of every command.
    let mut command = ManuallyDrop::new(Cli::command());
    let parsed = command
        .try_get_matches_from_mut(std::env::args_os())
        .and_then(|mut matches| Cli::from_arg_matches_mut(&mut matches));
    let outcome = option_values::check_option_values(&command, std::env::args_os().skip(1))
        .and_then(|()| {
            dispatch(parsed.unwrap_or_else(|error| terminal::exit_with_usage_error(error)))
        });
    crate::platform::stop_watchdog();
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let report = error.to_report();
            terminal::print_error(&report);
            ExitCode::from(report.kind.exit_code())
        }
    }
}

fn dispatch(cli: Cli) -> Result<()> {
    if (cli.hook || cli.tick) && cli.command.is_some() {
        return Err(CliError::UnexpectedCommand.into());
    }
    if cli.hook {
        std::process::exit(hook::run().into());
    }
    // Process exit releases the database handles faster than closing them.
    let cx = &mut *ManuallyDrop::new(Context::new(cli.json, cli.acting_as)?);
    if cli.detached {
        return tick::run_detached_watcher(&cx.engine);
    }
    if cli.import {
        spool::import_requests(&cx.engine)?;
        transfers::start_transfers(&cx.engine, SyncMode::Push)
            .unwrap_or_else(|error| cx.engine.log(error));
        return crate::commands::take::push_pending_claims(&cx.engine);
    }
    if cli.transfer {
        return transfers::run_transfers(&cx.engine).inspect_err(|error| cx.engine.log(error));
    }
    // The server outlives any snapshot, and takes one for each call.
    if !matches!(cli.command, Some(Command::Mcp(_))) {
        cx.engine = spool::open_engine(&cx.engine)?;
        if let Some(session) = identity::find_ancestor_session(&cx.engine, &cx.caller) {
            cx.caller = Caller::Session(session);
        }
    }
    let Some(command) = cli.command else {
        if cli.tick {
            cx.require_unsandboxed("--tick")?;
        }
        return if cli.work {
            tick::run_workers(&cx.engine)
        } else if cli.tick {
            tick::run(cx.take_engine(), cli.stay)
        } else {
            run_dashboard(cx)
        };
    };
    if command.needs_index() {
        progress::update_index(&cx.engine);
    }
    let outcome = run_command(cx, command);
    tick::notify_watcher(&cx.engine);
    outcome
}

fn run_command(cx: &mut Context, command: Command) -> Result<()> {
    match command {
        Command::Demo(args) => demo::run(cx, args),
        Command::Init(args) => init::run(cx, args),
        Command::Install(args) => install::run(cx, args),
        Command::Uninstall(args) => install::run_uninstall(cx, args),
        Command::Invite => invite::run(cx),
        Command::Doctor => doctor::run(cx),
        Command::Ping(args) => ping::run(cx, args),
        Command::Send(args) => send::run(cx, args),
        Command::Reply(args) => reply::run(cx, args),
        Command::Inbox(args) => inbox::run(cx, args),
        Command::Sent(args) => sent::run(cx, args),
        Command::Search(args) => search::run(cx, args),
        Command::Report(args) => report::run(cx, args),
        Command::Export(args) => export::run(cx, args),
        Command::View(command) => view::run(cx, command),
        Command::Thread(args) => thread::run(cx, args),
        Command::Read(args) => read::run(cx, args),
        Command::Attachment(command) => attachment::run(cx, command),
        Command::Drain => drain::run(cx),
        Command::Ack(args) => ack::run(cx, args),
        Command::Close(args) => close::run(cx, args),
        Command::Take(args) => take::run(cx, args),
        Command::Nudge(args) => nudge::run(cx, args),
        Command::Forward(args) => forward::run(cx, args),
        Command::Away(args) => away::run(cx, args),
        Command::Recall(args) => recall::run(cx, args),
        Command::Resend(args) => resend::run(cx, args),
        Command::Wait(args) => wait::run(cx, args),
        Command::Triage(args) => triage::run(cx, args),
        Command::Snooze(args) => snooze::run(cx, args),
        Command::Tasks(args) => tasks::run(cx, args),
        Command::Agents => agents::run(cx),
        Command::Claim(args) => claim::run(cx, args),
        Command::Working(args) => working::run(cx, args),
        Command::Handoff(command) => handoff::run(cx, command),
        Command::Digest => digest::run(cx),
        Command::Status => status::run(cx),
        Command::Statusline(args) => statusline::run(cx, args),
        Command::Sync => sync::run(cx),
        Command::Wall(command) => wall::run(cx, command),
        Command::Agent(command) => agent::run(cx, command),
        Command::Origin(command) => origin::run(cx, command),
        Command::Machine(command) => machine::run(cx, command),
        Command::Remote(command) => remote::run(cx, command),
        Command::Lan(command) => lan::run(cx, command),
        Command::Purge(args) => purge::run(cx, args),
        Command::Mcp(args) => mcp::run(cx, args),
        Command::Completions(args) => completions::run(cx, args),
        Command::Man(args) => man::run(cx, args),
    }
}

/// Without a terminal, prints the digest instead.
fn run_dashboard(cx: &Context) -> Result<()> {
    if !cx.is_interactive() {
        return digest::run(cx);
    }
    let proof = cx.require_founder("postbox")?;
    if !cx.engine.has_fleet() {
        wizard::run_first_time(cx)?;
    }
    progress::update_index(&cx.engine);
    tui::run(cx.engine.clone(), proof)
}
