use serde_json::json;

use super::agent_set::SetArgs;
use super::context::Context;
use super::render;
use crate::commands::{binding, roster};
use crate::mail::Name;
use crate::{Result, query, text};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Add agents that live on this machine
    Add {
        #[arg(value_name = "NAME", required = true)]
        names: Vec<Name>,
    },
    /// Change what an agent is for, and how it gets its mail (founders only)
    Set(Box<SetArgs>),
    /// Refuse all mail to and from an agent
    Off { name: Name },
    /// Switch a mailbox on again (founders only)
    On { name: Name },
    /// Move an agent to another machine (founders only)
    Move {
        name: Name,
        /// The machine to move it to [default: this one]
        machine: Option<Name>,
        #[arg(long, hide = true, conflicts_with = "machine", alias = "machine")]
        to: Option<Name>,
    },
    /// Retire an agent (founders only)
    Retire {
        name: Name,
        /// Who takes over its roles, and is named to anyone who writes to it
        #[arg(long, value_name = "NAME")]
        successor: Option<Name>,
    },
}

pub(super) fn run(cx: &Context, command: Command) -> Result<()> {
    let engine = &cx.engine;
    let mut next = None;
    let (name, applied, outcome) = match command {
        Command::Add { names } => return add_agents(cx, &names),
        Command::Off { name } => (
            name.clone(),
            roster::switch_off(engine, &name)?,
            "is off: no mail goes to or from it until a founder switches it on".to_owned(),
        ),
        Command::Set(set) => {
            let proof = cx.require_founder("agent set")?;
            let name = set.name.clone();
            let (applied, outcome) = set.apply(cx, proof)?;
            (name, applied, outcome)
        }
        Command::On { name } => {
            let proof = cx.require_founder("agent on")?;
            (
                name.clone(),
                roster::switch_on(engine, proof, &name)?,
                "is on".to_owned(),
            )
        }
        Command::Move { name, machine, to } => {
            let proof = cx.require_founder("agent move")?;
            let machine = machine.or(to).map_or_else(
                || engine.load_enrolment().map(|enrolment| enrolment.machine),
                Ok,
            )?;
            let applied = roster::move_agent(engine, proof, &name, &machine)?;
            next = roster::describe_pending_move(engine, &name)?;
            (
                name,
                applied,
                format!("lives on {machine} now, where a session has to claim it"),
            )
        }
        Command::Retire { name, successor } => {
            let proof = cx.require_founder("agent retire")?;
            (
                name.clone(),
                roster::retire_agent(engine, proof, &name, successor.as_ref())?,
                "is retired".to_owned(),
            )
        }
    };
    let mailbox = query::list_mailboxes(engine, None)?
        .into_iter()
        .find(|mailbox| mailbox.name == name);
    cx.show(&mailbox, |_| {
        let lines = [format!("{name} {outcome}.")].into_iter().chain(next);
        render::format_roster_edit(&Vec::from_iter(lines).join("\n"), applied)
    })
}

fn add_agents(cx: &Context, names: &[Name]) -> Result<()> {
    let applied = roster::add_agents(&cx.engine, names)?;
    let prompt = binding::format_claim_prompt;
    let added: Vec<_> = names
        .iter()
        .map(|name| json!({ "name": name, "prompt": prompt(name), "applied": applied }))
        .collect();
    cx.show(&added, |_| {
        let prompts = render::format_claim_prompts(names);
        render::format_roster_edit(
            &format!(
                "Added {}. Paste each line into that agent's chat:\n{prompts}\n",
                text::join_with_commas(names)
            ),
            applied,
        )
    })
}
