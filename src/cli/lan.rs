use std::num::NonZeroU16;

use super::context::Context;
use crate::automation::fast_poll;
use crate::automation::lan::{self, LanMachineStatus, LanStatus};
use crate::config::{LanSettings, PeerAddress};
use crate::engine::{Engine, FounderProof, Marker};
use crate::text::{self, age};
use crate::{Result, present, tick};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Open a UDP port, find the fleet's machines and signal each push to them (founders only)
    On {
        /// Also signal this machine, which is on a VPN or another subnet; repeat it for each
        #[arg(long = "peer", value_name = "HOST[:PORT]")]
        peers: Vec<PeerAddress>,
        /// Listen on this port instead of 27183
        #[arg(long)]
        port: Option<NonZeroU16>,
    },
    /// Close the port, and forget the options of `lan on` (founders only)
    Off,
    /// Show which machines this one hears
    Status,
}

pub(super) fn run(cx: &Context, command: Command) -> Result<()> {
    let engine = &cx.engine;
    let is_starting = matches!(command, Command::On { .. });
    match command {
        Command::On { peers, port } => {
            enable_lan(engine, cx.require_founder("lan on")?, peers, port)?
        }
        Command::Off => lan::update_settings(engine, cx.require_founder("lan off")?, |settings| {
            *settings = LanSettings::default();
        })?,
        Command::Status => {}
    }
    let will_listen = fast_poll::is_scheduled(engine)? || fast_poll::is_watcher_running(engine);
    cx.show(&lan::get_status(engine)?, |status| {
        if !status.on {
            "LAN signals are off. Mail comes with the usual checks.".to_owned()
        } else if !will_listen {
            "LAN signals are on, but nothing listens, because no scheduler is installed. Run \
             `postbox install`, or keep `postbox --tick --stay` running."
                .to_owned()
        } else if is_starting {
            "LAN signals are on. Run `postbox lan on` on the other machines too; `postbox lan \
             status` then lists them. If macOS asks to find devices on local networks, allow it."
                .to_owned()
        } else {
            format_status(engine, status)
        }
    })
}

/// Adds `peers` and `port` to the earlier options, and starts the watcher.
pub(super) fn enable_lan(
    engine: &Engine,
    proof: FounderProof,
    peers: Vec<PeerAddress>,
    port: Option<NonZeroU16>,
) -> Result<()> {
    lan::update_settings(engine, proof, |settings| {
        (settings.is_on, settings.port) = (true, port.or(settings.port));
        for peer in peers {
            if !settings.peers.contains(&peer) {
                settings.peers.push(peer);
            }
        }
    })?;
    tick::activate_watcher(engine, Marker::Change);
    Ok(())
}

fn format_status(engine: &Engine, status: &LanStatus) -> String {
    let mut lines = vec![match status.port {
        Some(port) => format!("LAN signals are on, at UDP port {port}."),
        None => "LAN signals are on, but nothing listens. `postbox doctor` has the fix.".to_owned(),
    }];
    if !status.configured_peers.is_empty() {
        let peers = text::join_with_commas(&status.configured_peers);
        lines.push(format!("Configured peers: {peers}"));
    }
    lines.extend(status.errors.iter().map(|error| format!("Error: {error}")));
    if !status.machines.is_empty() {
        let heading = ["MACHINE", "REACHABLE", "ADDRESS", "LAST SIGNAL"].map(String::from);
        let rows = status
            .machines
            .iter()
            .map(|machine| build_row(engine, machine));
        let table = present::format_table(&Vec::from_iter([heading].into_iter().chain(rows)));
        lines.push(format!("\n{table}"));
    }
    lines.join("\n")
}

fn build_row(engine: &Engine, machine: &LanMachineStatus) -> [String; 4] {
    [
        machine.name.to_string(),
        if machine.reachable { "yes" } else { "no" }.to_owned(),
        machine
            .address
            .map_or_else(|| "-".to_owned(), |address| address.to_string()),
        age::format_ago_or_never(machine.heard, engine.now()),
    ]
}
