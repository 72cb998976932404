//! Shows the pending notifications.

use crate::Result;
use crate::automation::notifications;
use crate::automation::notifications::NotificationTrigger;
use crate::config::settings::{NotificationMethod, Settings};
use crate::engine::Engine;
use crate::platform::notification::{self, Notifier};

/// A failure is logged, and does not stop the tick.
pub(super) fn show_notifications(engine: &Engine, trigger: NotificationTrigger) {
    if let Err(error) = try_show_notifications(engine, trigger) {
        engine.log(error.context("notice"));
    }
}

fn try_show_notifications(engine: &Engine, trigger: NotificationTrigger) -> Result<()> {
    let settings = Settings::read(engine.directory());
    let Some(text) = notifications::take_notification(
        engine,
        trigger,
        settings.as_ref().is_ok_and(|settings| settings.all_mail),
    )?
    else {
        return Ok(());
    };
    let find_notifier = || Notifier::find(&std::env::var("PATH").unwrap_or_default());
    match settings.map(|settings| settings.notification_method) {
        Ok(NotificationMethod::Banner) => find_notifier()?.show_banner(&text),
        Ok(NotificationMethod::Dialog) => find_notifier()?.show_dialog(&text),
        Ok(NotificationMethod::Command(words)) => notification::run_command(&words, &text),
        Ok(NotificationMethod::Off) => Ok(()),
        Err(_) => find_notifier()?.show_banner(&format!(
            "{text}\nsettings.yaml has a mistake: `postbox doctor` names it."
        )),
    }
}
