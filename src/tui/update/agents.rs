//! The dialogs that describe, switch, move or retire an agent.

use super::prompts::{build_picker, parse_list};
use crate::mail::MailboxState;
use crate::query::views::{MailboxView, ThreadFilter};
use crate::text;
use crate::tui::command::Command;
use crate::tui::format;
use crate::tui::sidebar_item::SidebarItem;
use crate::tui::state::{App, Confirmation, Form, Picker, PickerEntry, Step};

/// Applies `step` to the agent selected in the sidebar, or else opens an agent picker.
pub(super) fn select_agent(app: &App, step: impl Fn(&MailboxView) -> Option<Step>) -> Step {
    let selected = app.list_agents().find(
        |agent| matches!(&app.sidebar_item, SidebarItem::Threads(ThreadFilter::Mailbox(name)) if *name == agent.name),
    );
    selected.and_then(&step).unwrap_or_else(|| {
        let entries = app.list_agents().filter_map(|agent| {
            let machine = app.format_machine_of(&agent.name);
            Some(
                PickerEntry::new(format::format_name(&agent.name), step(agent)?)
                    .with_annotation(machine),
            )
        });
        build_picker("Which agent?", entries, "Add an agent first.")
    })
}

pub(super) fn build_describe_form(agent: &MailboxView) -> Step {
    let name = agent.name.clone();
    let form = Form::new(
        format!("About {}", format::format_name(&name)),
        "save",
        move |values| {
            Ok(Command::DescribeAgent {
                name: name.clone(),
                about: values[0].clone(),
                roles: parse_list(&values[1])?,
                groups: parse_list(&values[2])?,
            })
        },
    );
    Step::show_dialog(
        form.with_paragraph(
            "A letter to a role goes to whoever holds it now. A letter to a group goes to all \
             of its members.",
        )
        .with_field("About", &agent.about)
        .with_field("Roles", &text::join_with_commas(&agent.roles))
        .with_field("Groups", &text::join_with_commas(&agent.groups)),
    )
}

pub(super) fn confirm_switch(agent: &MailboxView) -> Step {
    let on = agent.state != MailboxState::On;
    let (verb, effect) = match on {
        true => (
            "switch on",
            "It can send and receive again, and is handed the mail that has been waiting.",
        ),
        false => (
            "switch off",
            "It can neither send nor receive until a founder switches it on. Mail already on \
             its way waits.",
        ),
    };
    let title = format!(
        "{} {}'s mailbox?",
        format::capitalise(verb),
        format::format_name(&agent.name)
    );
    Confirmation::new_step(
        title,
        effect,
        verb,
        Step::Run(Command::SwitchMailbox {
            name: agent.name.clone(),
            on,
        }),
    )
}

pub(super) fn build_move_picker(app: &App, agent: &MailboxView) -> Step {
    let entries = app
        .list_active_machines()
        .filter(|machine| !agent.machines.contains(&machine.name))
        .map(|machine| {
            let command = Command::MoveAgent {
                name: agent.name.clone(),
                machine: machine.name.clone(),
            };
            PickerEntry::new(format::format_machine(machine), Step::Run(command))
                .with_note("Its waiting mail goes with it. A chat there has to claim the name.")
        });
    build_picker(
        format!(
            "Move {} to which machine?",
            format::format_name(&agent.name)
        ),
        entries,
        "The fleet has no other machine.",
    )
}

pub(super) fn build_successor_picker(app: &App, agent: &MailboxView) -> Step {
    let name = format::format_name(&agent.name);
    let candidates = app
        .list_agents()
        .filter(|other| other.name != agent.name)
        .map(|other| Some(other.name.clone()));
    let entries = [None].into_iter().chain(candidates).map(|successor| {
        let label = successor
            .as_ref()
            .map_or("Nobody".to_owned(), format::format_name);
        let effect = format!(
            "Letters to {name} will be refused from now on, and its old mail stays. {label} \
             takes over."
        );
        let command = Command::RetireAgent {
            name: agent.name.clone(),
            successor,
        };
        PickerEntry::new(
            label,
            Confirmation::new_step(
                format!("Retire {name}?"),
                effect,
                "retire",
                Step::Run(command),
            ),
        )
    });
    Step::show_dialog(Picker::new(format!("Who takes over from {name}?"), entries))
}
