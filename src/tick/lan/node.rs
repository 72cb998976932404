//! Sends and receives signals.

use std::collections::BTreeSet;
use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use super::socket::SignalSocket;
use crate::Result;
use crate::automation::lan;
use crate::config::PeerAddress;
use crate::engine::Engine;
use crate::platform::RateLimiter;
use crate::store::state::records::LanOperation;
use crate::trust::signal::{MAX_DATAGRAM_BYTES, SignalKind};

/// Past this rate, datagrams wait in the kernel's fixed buffer, which drops the excess.
const RECEIVE_BURST: u32 = 500;
const RECEIVE_INTERVAL: Duration = Duration::from_millis(10);
/// Bounds the pings that changing announcements can cause.
const PING_BURST: u32 = 10;
const MIN_PING_INTERVAL: Duration = Duration::from_secs(2);

pub(super) struct Node {
    socket: SignalSocket,
    /// Also held while a signal is numbered and sent, so that signals leave in sequence order.
    addresses: Mutex<Addresses>,
    is_signalled: AtomicBool,
    is_stopped: AtomicBool,
}

#[derive(Default)]
struct Addresses {
    discovered: BTreeSet<SocketAddr>,
    configured: BTreeSet<SocketAddr>,
}

impl Node {
    pub(super) fn new(socket: SignalSocket) -> Self {
        Self {
            socket,
            addresses: Mutex::default(),
            is_signalled: AtomicBool::new(false),
            is_stopped: AtomicBool::new(false),
        }
    }

    fn lock_addresses(&self) -> MutexGuard<'_, Addresses> {
        self.addresses
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns whether any of `discovered` is new.
    pub(super) fn set_discovered(&self, discovered: BTreeSet<SocketAddr>) -> bool {
        let mut addresses = self.lock_addresses();
        let has_new_address = !discovered.is_subset(&addresses.discovered);
        addresses.discovered = discovered;
        has_new_address
    }

    pub(super) fn take_signal(&self) -> bool {
        self.is_signalled.swap(false, Ordering::SeqCst)
    }

    /// Ends [`Self::receive_signals`].
    pub(super) fn stop(&self) {
        self.is_stopped.store(true, Ordering::SeqCst);
        self.socket.interrupt();
    }

    /// Sends one signal to every known address. A machine with several drops the duplicates.
    pub(super) fn broadcast(&self, engine: &Engine, kind: SignalKind) -> Result<()> {
        let addresses = self.lock_addresses();
        let mut recipients = &addresses.discovered | &addresses.configured;
        recipients.extend(lan::list_peer_addresses(engine)?);
        let mut failure = None;
        if !recipients.is_empty() {
            let datagram = lan::create_signal(engine, kind)?;
            for address in recipients {
                if let Err(error) = self.socket.send(&datagram, address) {
                    failure = Some(format!("cannot send to {address}: {error}"));
                }
            }
        }
        lan::record_outcome(engine, LanOperation::Send, failure)
    }

    /// Calls `notify` after each signal that a peer has pushed, until [`Self::stop`].
    pub(super) fn receive_signals(&self, engine: &Engine, notify: impl Fn()) {
        let mut limiter = RateLimiter::new(RECEIVE_BURST, RECEIVE_INTERVAL, Instant::now());
        // One byte more, so that an oversized datagram is not truncated to a valid length.
        let mut buffer = [0; MAX_DATAGRAM_BYTES + 1];
        while !self.is_stopped.load(Ordering::SeqCst) {
            limiter.wait_for_token();
            let Ok((datagram, source)) = self.socket.receive(&mut buffer) else {
                continue;
            };
            // A clone, so that no database stays open between datagrams.
            let engine = &engine.clone();
            match lan::accept_signal(engine, datagram, source) {
                Ok(Some(SignalKind::Push)) => {
                    self.is_signalled.store(true, Ordering::SeqCst);
                    notify();
                }
                Ok(Some(SignalKind::Ping)) => log_failure(engine, self.send_pong(engine, source)),
                outcome => log_failure(engine, outcome.map(drop)),
            }
        }
    }

    fn send_pings(
        &self,
        engine: &Engine,
        configured: BTreeSet<SocketAddr>,
        resolve_failure: Option<String>,
    ) -> Result<()> {
        self.lock_addresses().configured = configured;
        lan::record_outcome(engine, LanOperation::Resolve, resolve_failure)?;
        self.broadcast(engine, SignalKind::Ping)
    }

    fn send_pong(&self, engine: &Engine, address: SocketAddr) -> Result<()> {
        let _order = self.lock_addresses();
        let datagram = lan::create_signal(engine, SignalKind::Pong)?;
        Ok(self.socket.send(&datagram, address)?)
    }
}

/// Pings every known address: at once, on each of `requests`, and periodically. Returns when
/// `requests` is disconnected or `node` is dropped.
pub(super) fn ping_peers(
    engine: &Engine,
    node: &Weak<Node>,
    peers: &[PeerAddress],
    requests: &Receiver<()>,
) {
    let mut limiter = RateLimiter::new(PING_BURST, MIN_PING_INTERVAL, Instant::now());
    loop {
        limiter.wait_for_token();
        let (configured, failure) = resolve_peers(peers);
        let Some(node) = node.upgrade() else {
            return;
        };
        log_failure(
            engine,
            node.send_pings(&engine.clone(), configured, failure),
        );
        drop(node);
        let request = requests.recv_timeout(lan::PING_INTERVAL.unsigned_abs());
        if request == Err(RecvTimeoutError::Disconnected) {
            return;
        }
    }
}

/// The addresses of `peers`, and the last failure to resolve one.
fn resolve_peers(peers: &[PeerAddress]) -> (BTreeSet<SocketAddr>, Option<String>) {
    let (mut addresses, mut failure) = (BTreeSet::new(), None);
    for peer in peers {
        match (peer.host.as_str(), peer.port).to_socket_addrs() {
            Ok(resolved) => addresses.extend(resolved),
            Err(error) => failure = Some(format!("cannot resolve {}: {error}", peer.host)),
        }
    }
    (addresses, failure)
}

pub(super) fn log_failure(engine: &Engine, outcome: Result<()>) {
    outcome.unwrap_or_else(|error| engine.log(error.context("lan")));
}
