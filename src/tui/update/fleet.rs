//! The dialogs for the founders' fleet commands.

use super::agents::{
    build_describe_form, build_move_picker, build_successor_picker, confirm_switch, select_agent,
};
use super::prompts::{build_picker, parse_list};
use super::selection::get_remedy_action;
use super::settings;
use crate::Result;
use crate::commands::purge;
use crate::error::DashboardError;
use crate::mail::{Name, Origin, RemedyAction};
use crate::tui::action::Action;
use crate::tui::command::Command;
use crate::tui::format;
use crate::tui::state::{App, Confirmation, Form, Picker, PickerEntry, Step};

pub(super) fn build_step(app: &App, action: Action) -> Option<Step> {
    let origins = &app.overview.status.origins;
    Some(match action {
        Action::Accept => match get_remedy_action(app)? {
            RemedyAction::AcceptMachine(machine) => Step::Run(Command::AcceptMachine(machine)),
            RemedyAction::AcceptRules => Step::Run(Command::AcceptRules),
            RemedyAction::AllowPublic => Confirmation::new_step(
                "Send mail to a public repo?",
                "Anyone on the internet will be able to read every letter. Making the repo \
                 private is almost always what you want.",
                "send it in public",
                Step::Run(Command::AllowPublic),
            ),
            RemedyAction::Resend(_) | RemedyAction::ResendAll | RemedyAction::RetrySync => {
                return None;
            }
        },
        Action::AddAgent => Step::show_dialog(
            Form::new("Add agents on this machine", "add", |values| {
                Ok(Command::AddAgents(require_names(parse_list(&values[0])?)?))
            })
            .with_paragraph(
                "An agent is a lasting name with a mailbox. Give one name or several, such as: \
                 aimee, craig",
            )
            .with_field("Names", ""),
        ),
        Action::Describe => select_agent(app, |agent| Some(build_describe_form(agent))),
        Action::Delivery | Action::Worker | Action::KeepAlive => select_agent(app, |agent| {
            agent
                .local
                .then(|| Step::Run(Command::ReadSettings(agent.name.clone(), action)))
        }),
        Action::Limits => settings::build_limits_form(app.overview.status.usage.caps),
        Action::Switch => select_agent(app, |agent| Some(confirm_switch(agent))),
        Action::MoveAgent => select_agent(app, |agent| Some(build_move_picker(app, agent))),
        Action::RetireAgent => select_agent(app, |agent| Some(build_successor_picker(app, agent))),
        Action::AddOrigin => Step::show_dialog(
            Form::new("Add a client", "add", |values| {
                Ok(Command::AddOrigin(values[0].parse()?))
            })
            .with_paragraph(
                "Letters about this client may then cross the wall. The other founders are \
                 asked to accept it.",
            )
            .with_field("Client", ""),
        ),
        Action::RemoveOrigin => {
            build_origin_picker("Remove which origin?", origins.get(1..)?, |origin| {
                let title = format!("Remove {}?", format::format_origin(origin.as_str()));
                let effect = "New letters about it will be held by the wall. Its old letters stay.";
                Confirmation::new_step(
                    title,
                    effect,
                    "remove",
                    Step::Run(Command::RemoveOrigin(origin.clone())),
                )
            })
        }
        Action::PurgeOrigin => {
            build_origin_picker("Erase all the mail of which origin?", origins, |origin| {
                Step::Run(Command::PreviewPurge(purge::PurgeTarget::Origin(
                    origin.clone(),
                )))
            })
        }
        Action::AddTerm => Step::show_dialog(
            Form::new("Add a private term", "add", |values| {
                Ok(Command::AddTerm(values[0].clone()))
            })
            .with_paragraph(
                "A word or phrase that must never leave this machine, such as the name of \
                 another business of yours.",
            )
            .with_field("Term", ""),
        ),
        Action::RemoveTerm => Step::Run(Command::ListTerms),
        Action::RetireMachine => build_retire_machine_picker(app),
        Action::SetRemote => Step::show_dialog(
            Form::new(
                "Move the mail to another repo",
                "move",
                |values| match values[0].as_str() {
                    "" => Err(DashboardError::MissingRemoteUrl.into()),
                    url => Ok(Command::SetRemote(url.to_owned())),
                },
            )
            .with_paragraph(
                "Give the address of a private git repo, such as \
                 https://github.com/your-firm/agent-mail",
            )
            .with_paragraph("Every other machine has to be given the same address.")
            .with_field("Address", ""),
        ),
        _ => return None,
    })
}

pub(super) fn build_term_picker(terms: Vec<String>) -> Step {
    let entries = terms.into_iter().map(|term| {
        let effect = format!("Letters that hold “{term}” will no longer be stopped.");
        PickerEntry::new(
            &term,
            Confirmation::new_step(
                "Remove this private term?",
                effect,
                "remove",
                Step::Run(Command::RemoveTerm(term.clone())),
            ),
        )
    });
    build_picker(
        "Remove which private term?",
        entries,
        "There are no private terms on this machine.",
    )
}

pub(super) fn confirm_purge(target: purge::PurgeTarget, preview: Vec<String>) -> Step {
    const CONFIRMATION_WORD: &str = "erase";
    let form = Form::new(
        "Erase for good?",
        "erase for good",
        move |values| match values[0].eq_ignore_ascii_case(CONFIRMATION_WORD) {
            true => Ok(Command::Purge(target.clone())),
            false if values[0].eq_ignore_ascii_case("export") => {
                Ok(Command::SelectForExport(target.clone()))
            }
            false => Err(DashboardError::PurgeNotConfirmed {
                expected: CONFIRMATION_WORD,
            }
            .into()),
        },
    );
    Step::show_dialog(
        preview
            .into_iter()
            .fold(form, Form::with_paragraph)
            .with_field("Type “erase”", ""),
    )
}

fn require_names(names: Vec<Name>) -> Result<Vec<Name>> {
    if names.is_empty() {
        Err(DashboardError::MissingAgentName.into())
    } else {
        Ok(names)
    }
}

fn build_retire_machine_picker(app: &App) -> Step {
    let entries = app
        .list_active_machines()
        .filter(|machine| !machine.this_machine)
        .map(|machine| {
            let name = format::format_machine(machine);
            let effect = "Nothing that it signs from now on will count. Remove its access to \
                          the repo at your git host too.";
            let retire = Step::Run(Command::RetireMachine(machine.name.clone()));
            PickerEntry::new(
                &name,
                Confirmation::new_step(format!("Retire {name}?"), effect, "retire", retire),
            )
            .with_annotation(&machine.fingerprint)
        });
    build_picker(
        "Retire which machine?",
        entries,
        "The fleet has no other machine.",
    )
}

fn build_origin_picker(title: &str, origins: &[Origin], step: impl Fn(&Origin) -> Step) -> Step {
    Step::show_dialog(Picker::new(
        title,
        origins
            .iter()
            .map(|origin| PickerEntry::new(format::format_origin(origin.as_str()), step(origin))),
    ))
}
