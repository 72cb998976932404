//! LAN signalling without its sockets: the settings, which signals count, and the status.

use std::net::SocketAddr;

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use super::fast_poll;
use crate::Result;
use crate::config::LanSettings;
use crate::engine::{Engine, FounderProof};
use crate::mail::{Machine, Name, Roster};
use crate::platform::clock::is_within;
use crate::store::state::records::{LanOperation, LanPeer, LanState};
use crate::trust::signal::{Signal, SignalKind, UnverifiedSignal};

pub(crate) const PING_INTERVAL: SignedDuration = SignedDuration::from_mins(1);
/// Two missed pings.
const PEER_TIMEOUT: SignedDuration = SignedDuration::from_secs(150);

#[derive(Debug, Serialize)]
pub(crate) struct LanStatus {
    pub on: bool,
    /// The UDP port, while the watcher listens on it.
    pub port: Option<u16>,
    pub configured_peers: Vec<String>,
    /// The fleet's other active machines.
    pub machines: Vec<LanMachineStatus>,
    pub errors: Vec<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct LanMachineStatus {
    pub name: Name,
    pub reachable: bool,
    pub address: Option<SocketAddr>,
    pub heard: Option<Timestamp>,
}

pub(crate) fn update_settings(
    engine: &Engine,
    _: FounderProof,
    change: impl FnOnce(&mut LanSettings),
) -> Result<()> {
    engine.state()?.update(change)
}

pub(crate) fn get_status(engine: &Engine) -> Result<LanStatus> {
    let (state, roster) = (engine.state()?, engine.load_roster()?);
    let (settings, lan): (LanSettings, LanState) = (state.get()?, state.get()?);
    let is_running = settings.is_on && fast_poll::is_watcher_running(engine);
    let port = lan.port.filter(|_| is_running);
    let own_name = engine.load_enrolment()?.machine;
    let machines = list_peer_machines(&roster, &own_name).map(|machine| {
        let peer = lan.peers.get(&machine.name);
        LanMachineStatus {
            name: machine.name.clone(),
            reachable: port.is_some() && peer.is_some_and(|peer| is_reachable(peer, engine.now())),
            address: peer.map(|peer| peer.address),
            heard: peer.map(|peer| peer.received),
        }
    });
    Ok(LanStatus {
        on: settings.is_on,
        port,
        configured_peers: settings.peers.iter().map(ToString::to_string).collect(),
        machines: machines.collect(),
        errors: lan.failures.into_values().filter(|_| is_running).collect(),
    })
}

fn list_peer_machines<'a>(
    roster: &'a Roster,
    own_name: &'a Name,
) -> impl Iterator<Item = &'a Machine> {
    let machines = roster.machines.values();
    machines.filter(move |machine| machine.is_active() && machine.name != *own_name)
}

fn is_reachable(peer: &LanPeer, now: Timestamp) -> bool {
    is_within(Some(peer.received), PEER_TIMEOUT, now)
}

/// Where signals have come from lately. So only one of two machines needs the other's address.
pub(crate) fn list_peer_addresses(engine: &Engine) -> Result<Vec<SocketAddr>> {
    let peers = engine.state()?.get::<LanState>()?.peers.into_values();
    let reachable = peers.filter(|peer| is_reachable(peer, engine.now()));
    Ok(reachable.map(|peer| peer.address).collect())
}

/// Records that the watcher listens on `port`, or on none, and clears earlier failures.
pub(crate) fn record_port(engine: &Engine, port: Option<u16>) -> Result<()> {
    engine.state()?.update(|lan: &mut LanState| {
        lan.port = port;
        lan.failures.clear();
    })
}

/// Records the `failure` of `operation`, or clears it.
pub(crate) fn record_outcome(
    engine: &Engine,
    operation: LanOperation,
    failure: Option<String>,
) -> Result<()> {
    engine.state()?.update(|lan: &mut LanState| match failure {
        Some(failure) => drop(lan.failures.insert(operation, failure)),
        None => drop(lan.failures.remove(&operation)),
    })
}

/// A signed datagram with this machine's next sequence number.
pub fn create_signal(engine: &Engine, kind: SignalKind) -> Result<Vec<u8>> {
    // The clock keeps the numbers rising after `state.db` is restored. No receiver compares them
    // with its own clock.
    let floor = u64::try_from(engine.now().as_millisecond()).unwrap_or_default();
    let sequence = engine.state()?.update(|lan: &mut LanState| {
        lan.sequence = lan.sequence.saturating_add(1).max(floor);
        lan.sequence
    })?;
    let (fleet, sender) = (
        engine.load_roster()?.fleet.id,
        engine.load_enrolment()?.machine,
    );
    Ok(Signal { kind, sequence }.encode(&fleet, &sender, &engine.load_signer()?)?)
}

/// The kind of `datagram`, if another active machine signed it and none of that machine's later
/// signals has been accepted. Anything else changes nothing. The cheapest checks come first.
pub fn accept_signal(
    engine: &Engine,
    datagram: &[u8],
    source: SocketAddr,
) -> Result<Option<SignalKind>> {
    let Some(unverified) = UnverifiedSignal::parse(datagram) else {
        return Ok(None);
    };
    let (state, roster) = (engine.state()?, engine.load_roster()?);
    let (fleet, own_name) = (&roster.fleet.id, engine.load_enrolment()?.machine);
    let Some(sender) = list_peer_machines(&roster, &own_name)
        .find(|machine| unverified.is_tagged_for(fleet, &machine.name))
    else {
        return Ok(None);
    };
    let Signal { kind, sequence } = unverified.signal;
    let latest = state.get::<LanState>()?.peers.remove(&sender.name);
    if latest.is_some_and(|latest| sequence <= latest.sequence)
        || !unverified.is_signed_by(fleet, sender)
    {
        return Ok(None);
    }
    let peer = LanPeer {
        sequence,
        address: source,
        received: engine.clock().now_in_whole_seconds(),
    };
    state.update(|lan: &mut LanState| lan.peers.insert(sender.name.clone(), peer))?;
    Ok(Some(kind))
}
