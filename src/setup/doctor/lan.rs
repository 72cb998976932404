//! Checks LAN signalling. Its faults are warnings, because mail still comes with the usual checks.

use super::check::{Check, CheckKind};
use crate::automation::lan::{self, LanStatus};
use crate::engine::Engine;
use crate::text;

const NETWORK_REMEDY: &str = "Run `postbox lan on` on each machine. On a Mac, allow Postbox in System Settings > Privacy & \
     Security > Local Network, and in the firewall. On a VPN, use `postbox lan on --peer HOST`.";

/// `None` if signalling is off.
pub(super) fn check_lan(engine: &Engine) -> Option<Check> {
    match lan::get_status(engine) {
        Ok(status) => status.on.then(|| check_status(&status)),
        Err(error) => Some(CheckKind::Lan.fail_with_error(error)),
    }
}

fn check_status(status: &LanStatus) -> Check {
    let errors = status.errors.join("; ");
    let reachable = status.machines.iter().filter(|machine| machine.reachable);
    let names = text::join_with_commas(reachable.map(|machine| &machine.name));
    match status.port {
        None if errors.is_empty() => CheckKind::Lan.warn(
            "the watcher is not running, so nothing listens",
            "The next tick starts it. Without a scheduler, run `postbox --tick --stay`.",
        ),
        None => CheckKind::Lan.warn(errors, "Choose another with `postbox lan on --port N`."),
        Some(port) if !names.is_empty() => {
            CheckKind::Lan.ok(format!("UDP port {port}; reachable: {names}"))
        }
        Some(_) if !errors.is_empty() => CheckKind::Lan.warn(errors, NETWORK_REMEDY),
        Some(port) if status.machines.is_empty() => {
            CheckKind::Lan.ok(format!("UDP port {port}; the fleet has no other machine"))
        }
        Some(port) => CheckKind::Lan.warn(
            format!("no other machine is reachable from UDP port {port}"),
            NETWORK_REMEDY,
        ),
    }
}
