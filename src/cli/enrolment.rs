//! The arguments, enrolment step and output that `init` and the wizard share.

use super::context::Context;
use super::progress::LazyProgressBar;
use crate::commands::enrol::EnrolmentResult;
use crate::config::environment;
use crate::engine::Engine;
use crate::mail::{Name, Origin};
use crate::query::views::Status;
use crate::setup::init::{self, Request};
use crate::setup::install;
use crate::{Result, query, text};

#[derive(Default, clap::Args)]
pub(super) struct InitArgs {
    /// A private repo's URL, or the folder of a clone. With none, the fleet stays on this machine
    pub remote: Option<String>,
    /// Your own name
    #[arg(long, value_name = "NAME")]
    pub founder: Option<Name>,
    /// A name for this computer
    #[arg(long, value_name = "NAME")]
    pub machine: Option<Name>,
    /// The firm, then each client
    #[arg(long = "origin", value_name = "NAME", value_parser = Origin::parse_list_item)]
    pub origins: Vec<Origin>,
    /// The branch that holds the mail [default: postbox]
    #[arg(long)]
    pub branch: Option<String>,
    /// Retire that machine and take over its agents
    #[arg(long, value_name = "MACHINE")]
    pub replaces: Option<Name>,
    /// Use the repo even if anyone can read it (founders only)
    #[arg(long)]
    pub allow_public: bool,
}

pub(super) fn enrol_machine(
    cx: &Context,
    args: &InitArgs,
    founder: Name,
    machine: Name,
) -> Result<EnrolmentResult> {
    let request = Request {
        branch: args.branch.clone(),
        replaces: args.replaces.clone(),
        allow_public: args.allow_public,
        git_env: environment::read_git_variables(),
        ..Request::new(args.remote.clone(), founder, machine, args.origins.clone())
    };
    let bar = LazyProgressBar::default();
    let enrolled = init::run(&cx.engine, request, &|step| bar.show_sync_step(step))?;
    install::record_schedule(&cx.engine).map(|()| enrolled)
}

pub(super) fn format_welcome(enrolled: EnrolmentResult, status: &Status) -> String {
    let verb = if enrolled == EnrolmentResult::Started {
        "Started"
    } else {
        "Joined"
    };
    format!(
        "{verb} the fleet {} as {} on {}. Origins: {}.",
        status.fleet,
        status.founder,
        status.machine,
        text::join_with_commas(&status.origins)
    )
}

/// Other machines trust a replacement only after their founders accept it.
pub(super) fn build_replacement_advice(engine: &Engine, old: &Name) -> Result<String> {
    let machines = query::list_machines(engine)?;
    let advice = machines
        .iter()
        .filter(|machine| machine.this_machine)
        .map(|this| {
            let accept = format!(
                "On each other machine, a founder must check the fingerprint {} with you and \
                 run `postbox machine accept {}`.",
                this.fingerprint, this.name
            );
            if this.name == *old {
                format!(
                    "{accept}\nUnder the same name the old key stays valid. If that computer \
                     was lost or stolen, replace it again under a new name."
                )
            } else {
                accept
            }
        });
    Ok(advice.collect())
}
