//! Offers `install`, and selects a notification method that the user confirms seeing.

use super::prompt::{confirm, print_error, print_text};
use crate::Result;
use crate::cli::doctor::format_checks;
use crate::cli::install::format_steps;
use crate::config::Client;
use crate::config::settings::{self, NotificationMethod, Settings};
use crate::engine::Engine;
use crate::platform::notification::Notifier;
use crate::setup::doctor;
use crate::setup::host::Host;
use crate::setup::install::{self, Request, Scheduling};

const TEST_NOTIFICATION: &str = "This is how Postbox tells you that mail is waiting.";

pub(super) fn offer_install(engine: &Engine, host: &Host) -> Result<()> {
    print_text("\nAgents see their mail only once Postbox is installed in their client.")?;
    let mut clients = host.list_present_clients();
    if clients.is_empty() {
        clients.push(Client::default());
    }
    for client in clients {
        let name = client.descriptor().display_name;
        let mut request = Request {
            client: Some(client),
            ..Request::default()
        };
        if let Some(tool) = client.descriptor().roster_tool {
            print_text(format!(
                "{name} has its own list of sessions ({tool}), which agents can mistake for the \
                 fleet."
            ))?;
            request.one_roster = confirm("Hide it from them, so that they see one roster?", false)?;
        }
        offer_client_install(engine, host, name, request)?;
    }
    Ok(())
}

/// A failure here leaves a working fleet, so the wizard continues.
fn offer_client_install(
    engine: &Engine,
    host: &Host,
    client: &str,
    mut request: Request,
) -> Result<()> {
    match install::find_conflicting_fleet(engine, host, &request) {
        Err(error) => return print_error(&error),
        Ok(None) => {}
        Ok(Some(other)) => {
            print_text(format!(
                "\n{client} already serves the fleet in {}, and a client profile serves only one.",
                other.display()
            ))?;
            request.replace = confirm("Disconnect that fleet?", false)?;
            if !request.replace {
                return print_text(
                    "  Skipped. `postbox install --profile DIR` gives this fleet its own profile.",
                );
            }
        }
    }
    let mut question = format!("Install for {client}?");
    loop {
        let plan = match install::plan_install(engine, host, &request) {
            Ok(plan) => plan,
            Err(error) => return print_error(&error),
        };
        print_text(format!(
            "\nFor {client}, with a backup of each file first:\n{}",
            format_steps(host, &plan).trim_end()
        ))?;
        if !confirm(&question, true)? {
            let option = request.client.filter(|&client| client != Client::default());
            let option = option.map(|client| format!(" --client {}", client.descriptor().program));
            return print_text(format!(
                "  Skipped. `postbox install{}` does it later; until then, no agent is handed mail \
                 in {client}.",
                option.unwrap_or_default()
            ));
        }
        match plan.apply(engine) {
            Ok(()) => {
                print_text(format!("  Installed. {}", plan.notes.join("\n  ")))?;
                return doctor::check_first_tick(engine, &plan).map_or(Ok(()), |check| {
                    print_text(format_checks(&[check]).trim_end())
                });
            }
            Err(error) if plan.start.is_none() => return print_error(&error),
            Err(error) => print_error(&error)?,
        }
        request.scheduling = Scheduling::Skip;
        question = "Install without the scheduler?".to_owned();
    }
}

/// macOS reports success even when it hides the banner, so the user must confirm it.
pub(super) fn test_notifications(engine: &Engine, host: &Host) -> Result<()> {
    if engine.path(settings::FILE_NAME).exists() {
        return Ok(());
    }
    let mut settings = Settings::default();
    print_text(
        "\nPostbox shows a banner when a question or an answer is waiting. Here is a test.",
    )?;
    match Notifier::find(&host.search_path)
        .and_then(|notifier| notifier.show_banner(TEST_NOTIFICATION).map(|()| notifier))
    {
        Err(error) => print_error(&error)?,
        Ok(_) if confirm("Did you see the banner?", true)? => {}
        Ok(notifier) => {
            if notifier == Notifier::Mac {
                print_text(
                    "  To allow them: System Settings > Notifications > Script Editor. A Focus \
                     hides them too.",
                )?;
            }
            if confirm(
                "Use a dialog instead? It comes up in front of your work.",
                false,
            )? {
                settings.notification_method = NotificationMethod::Dialog;
            }
        }
    }
    settings.write(engine.directory())?;
    print_text(format!(
        "  You can change this in {}",
        engine.path(settings::FILE_NAME).display()
    ))
}
