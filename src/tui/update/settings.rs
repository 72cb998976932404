//! The dialogs for the settings that consume tokens. Each states its cost before it is enabled.

use strum::VariantArray;

use super::prompts::parse_integer;
use crate::automation::settings::AgentSettingsPatch;
use crate::config::{AgentSettings, DeliveryMode};
use crate::mail::Name;
use crate::query;
use crate::store::state::records::Caps;
use crate::tui::action::Action;
use crate::tui::command::Command;
use crate::tui::format;
use crate::tui::state::{App, Form, Picker, PickerEntry, Step};

/// Builds the dialog for `action` from the agent's current `settings`.
pub(super) fn build_step(
    app: &App,
    action: Action,
    agent: &Name,
    settings: &AgentSettings,
) -> Step {
    let caps = app.overview.status.usage.caps;
    match action {
        Action::Worker => build_worker_step(agent, settings, caps),
        Action::KeepAlive => build_keep_alive_form(agent, settings),
        _ => build_delivery_picker(agent, settings.delivery, caps),
    }
}

fn format_working_directory(settings: &AgentSettings) -> String {
    settings
        .working_directory
        .iter()
        .map(|directory| directory.display().to_string())
        .collect()
}

fn build_delivery_picker(agent: &Name, current: DeliveryMode, caps: Caps) -> Step {
    let modes = DeliveryMode::VARIANTS;
    let entries = modes.iter().map(|&mode| {
        let (timing, cost) = format::describe_delivery(mode);
        let limit = match mode {
            DeliveryMode::Wake => format!(
                " At most {} an hour, and {} a day on this machine.",
                query::MAX_WAKES_PER_HOUR,
                caps.wakes
            ),
            DeliveryMode::Prompt | DeliveryMode::TurnEnd => String::new(),
        };
        let patch = AgentSettingsPatch {
            delivery: Some(mode),
            ..AgentSettingsPatch::default()
        };
        PickerEntry::new(
            timing,
            Step::Run(Command::ConfigureAgent(agent.clone(), patch)),
        )
        .with_note(format!("{cost}{limit}"))
        .with_annotation(if mode == current { "now" } else { "" })
    });
    let picker = Picker::new(
        format!("When is {} handed mail?", format::format_name(agent)),
        entries,
    );
    Step::show_dialog(picker.with_index(modes.iter().position(|mode| *mode == current)))
}

fn build_worker_step(agent: &Name, settings: &AgentSettings, caps: Caps) -> Step {
    let (title, name) = (
        format!("Auto-reply for {}", format::format_name(agent)),
        agent.clone(),
    );
    let cost = format!(
        "While it has no open chat, each question to it starts a paid turn that answers by \
         itself: at most {} turns and {} tokens a day on this machine.",
        caps.worker_runs,
        format::format_number(caps.worker_tokens),
    );
    let form = Form::new(&title, "switch on", move |values| {
        let patch = AgentSettingsPatch {
            is_worker_on: Some(true),
            working_directory: Some(values[0].clone().into()),
            worker_model: Some(values[1].clone()),
            ..AgentSettingsPatch::default()
        };
        Ok(Command::ConfigureAgent(name.clone(), patch))
    });
    let form = form
        .with_paragraph(cost)
        .with_paragraph(
            "It can read the folder below. Left empty, these are the folder of its last chat \
             and the usual model.",
        )
        .with_field("Folder", &format_working_directory(settings))
        .with_field(
            "Model",
            settings.worker.model.as_deref().unwrap_or_default(),
        );
    if !settings.worker.is_on {
        return Step::show_dialog(form);
    }
    let patch = AgentSettingsPatch {
        is_worker_on: Some(false),
        ..AgentSettingsPatch::default()
    };
    let off = PickerEntry::new(
        "Switch it off",
        Step::Run(Command::ConfigureAgent(agent.clone(), patch)),
    );
    Step::show_dialog(Picker::new(
        title,
        [
            off,
            PickerEntry::new("Change its folder or model", Step::show_dialog(form)),
        ],
    ))
}

fn build_keep_alive_form(agent: &Name, settings: &AgentSettings) -> Step {
    let name = agent.clone();
    let form = Form::new(
        format!("Keep {}'s chat running", format::format_name(agent)),
        "save",
        move |values| {
            let patch = AgentSettingsPatch {
                keep_alive: Some(values[0].clone()),
                // The worker shares this directory, so an empty field must not clear it.
                working_directory: (!values[1].is_empty()).then(|| values[1].clone().into()),
                ..AgentSettingsPatch::default()
            };
            Ok(Command::ConfigureAgent(name.clone(), patch))
        },
    );
    Step::show_dialog(
        form.with_paragraph(
            "Whenever it has no open chat, even after you quit one, this shell command is run \
             to start one. Empty the command to stop that.",
        )
        .with_field(
            "Command",
            settings.keep_alive.as_deref().unwrap_or_default(),
        )
        .with_field("Folder", &format_working_directory(settings)),
    )
}

pub(super) fn build_limits_form(caps: Caps) -> Step {
    let form = Form::new("Daily limits on this machine", "save", |values| {
        Ok(Command::SetCaps(Caps {
            wakes: parse_integer(&values[0])?,
            worker_runs: parse_integer(&values[1])?,
            worker_tokens: parse_integer(&values[2])?,
        }))
    });
    Step::show_dialog(
        form.with_paragraph(
            "For all of this machine's agents together. At a limit, mail waits for the next \
             prompt instead.",
        )
        .with_field("Wakes", &caps.wakes.to_string())
        .with_field("Auto-replies", &caps.worker_runs.to_string())
        .with_field("Their tokens", &format::format_number(caps.worker_tokens)),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::clients::Caller;
    use crate::commands::enrol::{EnrolmentRequest, enrol_machine};
    use crate::commands::roster::add_agents;
    use crate::config::{Enrolment, RemoteConfig};
    use crate::engine::{Engine, identity};
    use crate::platform::Clock;
    use crate::tui::command::CommandResult;
    use crate::tui::jobs::execute_command;
    use crate::tui::state::Dialog;

    /// A fleet of one machine that hosts one agent.
    struct Fixture {
        directory: tempfile::TempDir,
        engine: Engine,
        agent: Name,
    }

    impl Fixture {
        fn new() -> Self {
            let directory = tempfile::tempdir().unwrap();
            let remote_path = directory.path().join("remote.git");
            git2::Repository::init_bare(&remote_path).unwrap();
            let clock = Clock::in_zone(jiff::tz::TimeZone::UTC);
            let engine = Engine::new(directory.path().join("data"), clock);
            let request = EnrolmentRequest {
                enrolment: Enrolment {
                    machine: "laptop".parse().unwrap(),
                    founder: "maya".parse().unwrap(),
                    remote: RemoteConfig {
                        url: remote_path.display().to_string(),
                        branch: "postbox".into(),
                        git_config: Vec::new(),
                        git_env: Default::default(),
                    },
                },
                origins: vec!["northwind".parse().unwrap()],
                replaces: None,
                chose_branch: false,
                allow_public: false,
            };
            enrol_machine(&engine, &request, &|_| {}).unwrap();
            let agent: Name = "aimee".parse().unwrap();
            add_agents(&engine, std::slice::from_ref(&agent)).unwrap();
            Self {
                directory,
                engine,
                agent,
            }
        }

        /// Submits the form of `step` with `values`, and returns the toast and the stored settings.
        fn submit_form(&self, step: &Step, values: [&str; 2]) -> (String, AgentSettings) {
            let Step::ShowDialog(dialog) = step else {
                panic!("expected a dialog")
            };
            let Dialog::Form(form) = &**dialog else {
                panic!("expected a form")
            };
            let command = (form.submit)(&values.map(str::to_owned)).unwrap();
            let proof = identity::require_founder(&self.engine, &Caller::Founder, "test").unwrap();
            let result = execute_command(&self.engine, proof, &command).unwrap();
            let CommandResult::Toast(toast) = result else {
                panic!("expected a toast")
            };
            let page = query::get_agent_page(&self.engine, &self.agent).unwrap();
            (toast, page.settings.unwrap())
        }
    }

    #[test]
    fn keep_alive_off_clears_the_command() {
        let fixture = Fixture::new();
        let form = build_keep_alive_form(&fixture.agent, &AgentSettings::default());
        for input in ["off", "OFF", ""] {
            let (toast, settings) = fixture.submit_form(&form, ["tmux new", ""]);
            assert_eq!(toast, "Aimee's chat is kept running.");
            assert_eq!(settings.keep_alive.as_deref(), Some("tmux new"));

            let (toast, settings) = fixture.submit_form(&form, [input, ""]);
            assert_eq!(toast, "Aimee's chat is not kept running.", "{input:?}");
            assert_eq!(settings.keep_alive, None, "{input:?}");
        }
    }

    #[test]
    fn only_the_worker_form_clears_the_working_directory() {
        let fixture = Fixture::new();
        let defaults = AgentSettings::default();
        let worker_form = build_worker_step(&fixture.agent, &defaults, Caps::default());
        let keep_alive_form = build_keep_alive_form(&fixture.agent, &defaults);
        let directory = fixture.directory.path().canonicalize().unwrap();
        fixture.submit_form(&worker_form, [directory.to_str().unwrap(), ""]);

        let (_, settings) = fixture.submit_form(&keep_alive_form, ["tmux new", ""]);
        assert_eq!(settings.working_directory, Some(directory));
        let (_, settings) = fixture.submit_form(&worker_form, ["", ""]);
        assert_eq!(settings.working_directory, None);
    }
}
