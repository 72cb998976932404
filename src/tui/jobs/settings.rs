//! Formats the result of a change to an agent's settings.

use crate::automation::settings::AgentSettingsPatch;
use crate::config::AgentSettings;
use crate::mail::Name;
use crate::tui::format;

/// Describes the value in `settings` of the setting that `patch` changed.
pub(super) fn describe_change(
    agent: &Name,
    patch: &AgentSettingsPatch,
    settings: &AgentSettings,
) -> String {
    let name = format::format_name(agent);
    if patch.keep_alive.is_some() {
        return match settings.keep_alive {
            Some(_) => format!("{name}'s chat is kept running."),
            None => format!("{name}'s chat is not kept running."),
        };
    }
    match (patch.is_worker_on, &settings.working_directory) {
        (Some(true), Some(directory)) => {
            format!(
                "{name}'s auto-reply is on. It can read {}.",
                directory.display()
            )
        }
        (Some(true), None) => format!("{name}'s auto-reply is on. It can read no folder yet."),
        (Some(false), _) => format!("{name}'s auto-reply is off."),
        (None, _) => {
            let (timing, _) = format::describe_delivery(settings.delivery);
            format!("{name} gets mail {}.", timing.to_lowercase())
        }
    }
}
