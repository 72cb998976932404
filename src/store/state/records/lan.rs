//! Records of LAN signalling.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Record;
use crate::config::LanSettings;
use crate::mail::Name;

/// Losing it switches signalling off, which is safe.
impl Record for LanSettings {
    const KEY: &'static str = "lan-settings";
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct LanState {
    /// The port that the watcher bound last; `None` if it could not bind one.
    pub port: Option<u16>,
    /// The latest failure of each operation that has not succeeded since.
    pub failures: BTreeMap<LanOperation, String>,
    /// The sequence number of this machine's latest signal.
    pub sequence: u64,
    pub peers: BTreeMap<Name, LanPeer>,
}

impl Record for LanState {
    const KEY: &'static str = "lan";
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LanOperation {
    Bind,
    Discover,
    Resolve,
    Send,
}

/// The latest signal that was accepted from a machine.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct LanPeer {
    pub sequence: u64,
    pub address: SocketAddr,
    pub received: Timestamp,
}
