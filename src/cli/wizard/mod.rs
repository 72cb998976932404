//! The interactive set-up wizard: enrolment, private terms, agents and installation.

mod fleet_step;
mod install_step;
mod lan_step;
mod prompt;
mod remote_step;

use self::prompt::{ask, print_text};
use super::context::Context;
use super::enrolment::{self, InitArgs};
use super::invite::format_invitation;
use super::render;
use crate::automation::settings::{self, AgentSettingsPatch};
use crate::commands::enrol::EnrolmentResult;
use crate::commands::{private_terms, roster};
use crate::config::DeliveryMode;
use crate::engine::{Engine, FounderProof, policy};
use crate::error::CliError;
use crate::mail::Name;
use crate::setup::host::Host;
use crate::setup::{init, invite};
use crate::{Result, query, text};

/// Runs before the dashboard when `postbox` is started without a fleet.
pub(super) fn run_first_time(cx: &Context) -> Result<()> {
    run(cx, InitArgs::default())?;
    ask(
        "\nPress Enter to open the dashboard, which shows each agent as it connects.",
        "",
        |_| Ok(()),
    )
}

pub(super) fn run(cx: &Context, args: InitArgs) -> Result<()> {
    let (engine, host) = (&cx.engine, Host::from_environment(&cx.engine)?);
    let proof = cx.require_founder("init")?;
    init::get_git_version()?;
    print_text(
        "Let's set up Postbox. Enter takes the answer in [brackets], and Ctrl-C stops.\n\
         To look round first, run `postbox demo`.",
    )?;
    let replaced = args.replaces.clone();
    let enrolled = fleet_step::enrol_interactively(cx, args)?;
    print_text(enrolment::format_welcome(
        enrolled,
        &query::get_status(engine)?,
    ))?;
    if let Some(old) = &replaced {
        print_text(enrolment::build_replacement_advice(engine, old)?)?;
    }
    ask_private_terms(engine, proof, replaced.is_some())?;
    let agents = ask_agents(engine)?;
    if !agents.is_empty() {
        ask_delivery(engine, proof, &agents)?;
    }
    install_step::offer_install(engine, &host)?;
    install_step::test_notifications(engine, &host)?;
    lan_step::offer_lan(engine, proof)?;
    print_text("\nSet-up is done. `postbox doctor` checks it at any time.")?;
    if !agents.is_empty() {
        let prompts = render::format_claim_prompts(&agents);
        print_text(format!(
            "\nPaste each line into that agent's chat:\n{prompts}"
        ))?;
    }
    match invite::build_invitation(engine) {
        Ok(invitation) if enrolled == EnrolmentResult::Started => {
            print_text(format!("\n{}", format_invitation(&invitation)))
        }
        _ => Ok(()),
    }
}

pub(super) fn ask_private_terms(
    engine: &Engine,
    proof: FounderProof,
    is_replacement: bool,
) -> Result<()> {
    print_text(
        "\nSome words must never leave this computer: family names, your other businesses. \
         A letter that holds one is stopped. The list itself stays here.",
    )?;
    if is_replacement {
        print_text("That is why the old machine's list did not come along, and is needed again.")?;
    }
    if policy::require_private_terms(engine).is_err() {
        print_text(
            "You had terms on another computer. No mail leaves this one until you add them, \
             or run `postbox wall private confirm`.",
        )?;
    }
    ask(
        "Private terms, with commas between (or leave it blank):",
        "",
        |input| match input.trim() {
            "" => Ok(()),
            terms => private_terms::add_terms(engine, proof, terms),
        },
    )
}

/// Returns all of this machine's agents, including those of a replaced machine.
fn ask_agents(engine: &Engine) -> Result<Vec<Name>> {
    let list_local_names = || -> Result<Vec<Name>> {
        Ok(engine
            .state()?
            .list_local_agents()?
            .into_iter()
            .map(|local_agent| local_agent.name)
            .collect())
    };
    print_text(
        "\nAn agent is a lasting name with a mailbox. Each chat that you keep open takes one.",
    )?;
    if !list_local_names()?.is_empty() {
        print_text(format!(
            "Already here: {}.",
            text::join_with_commas(list_local_names()?)
        ))?;
    }
    ask(
        "Agents on this computer, with commas between (or leave it blank):",
        "",
        |input| {
            let names: Vec<Name> = prompt::split_items(input)
                .map(fleet_step::parse_name)
                .collect::<Result<_>>()?;
            if names.is_empty() {
                Ok(())
            } else {
                roster::add_agents(engine, &names).map(drop)
            }
        },
    )?;
    list_local_names()
}

fn ask_delivery(engine: &Engine, proof: FounderProof, agents: &[Name]) -> Result<()> {
    print_text(format!(
        "\nWhen should they be handed their mail? Checking for it is always free.
  1  prompt    With the next thing you type. Costs only the letter's own tokens.
  2  turn-end  Also when a turn ends. That turn runs on, at your expense.
  3  wake      A question, answer or urgent letter also wakes an idle agent. Each \
               wake is a paid turn: at most {} an hour an agent, under a daily cap.",
        query::MAX_WAKES_PER_HOUR
    ))?;
    let delivery = ask("Delivery:", "1", |input| match input {
        "1" => Ok(DeliveryMode::Prompt),
        "2" => Ok(DeliveryMode::TurnEnd),
        "3" => Ok(DeliveryMode::Wake),
        word => clap::ValueEnum::from_str(word, true).map_err(|_| {
            CliError::InvalidAnswer {
                expected: "1, 2 or 3",
            }
            .into()
        }),
    })?;
    let patch = AgentSettingsPatch {
        delivery: Some(delivery),
        ..AgentSettingsPatch::default()
    };
    for name in agents {
        settings::update_settings(engine, proof, name, &patch)?;
    }
    Ok(())
}
