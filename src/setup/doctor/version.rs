//! Compares this machine's version of Postbox with the rest of the fleet's.

use std::cmp::Ordering;

use super::check::{Check, CheckKind};
use crate::engine::Engine;
use crate::mail::Version;
use crate::setup::host::Host;
use crate::{Result, sync, text};

/// `None` if every active machine that publishes presence runs this version. Mail is delivered
/// either way, but an older version ignores the header keys and events that it does not know.
pub(super) fn check_versions(engine: &Engine, host: &Host) -> Result<Option<Check>> {
    let (roster, mut peers) = (engine.load_roster()?, sync::load_peer_presence(engine)?);
    peers.retain(|name, _| {
        roster
            .machines
            .get(name)
            .is_some_and(|machine| machine.is_active())
    });
    let describe_peers = |ordering| {
        let matching: Vec<String> = peers
            .values()
            .filter(|peer| peer.version.cmp(&Version::CURRENT) == ordering)
            .map(|peer| format!("{} runs {}", peer.machine, peer.version))
            .collect();
        (!matching.is_empty()).then(|| text::join_with_commas(matching))
    };
    let own = Version::CURRENT;
    Ok(if let Some(newer) = describe_peers(Ordering::Greater) {
        Some(CheckKind::Fleet.warn(
            format!("this machine needs a newer Postbox: it runs {own}, and {newer}"),
            host.get_upgrade_advice(),
        ))
    } else {
        describe_peers(Ordering::Less).map(|older| {
            CheckKind::Fleet.warn(
                format!("this machine runs Postbox {own}, but {older}"),
                "Upgrade Postbox there. Until then it gets mail, but ignores newer features.",
            )
        })
    })
}
