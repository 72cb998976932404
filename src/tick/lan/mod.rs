//! The watcher's LAN threads: one receives signals, one pings, and one follows mDNS.

mod discovery;
mod node;
mod socket;

use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use self::discovery::Discovery;
use self::node::{Node, log_failure};
use self::socket::SignalSocket;
use crate::Result;
use crate::automation::lan;
use crate::config::LanSettings;
use crate::engine::Engine;
use crate::store::state::records::LanOperation;
use crate::trust::signal::SignalKind;

const BIND_RETRY_INTERVAL: Duration = Duration::from_secs(30);

/// Dropping it closes the port.
pub(super) struct LanService {
    settings: LanSettings,
    started: Instant,
    /// `None` if the port could not be bound.
    listener: Option<Listener>,
}

struct Listener {
    node: Arc<Node>,
    receiver: Option<JoinHandle<()>>,
    /// Requests a ping. The ping thread ends when all senders are dropped.
    _pings: SyncSender<()>,
    _discovery: Option<Discovery>,
}

impl LanService {
    /// Calls `notify` when a peer has pushed. A network failure is recorded for `lan status`, and
    /// does not stop the watcher.
    pub(super) fn start(
        engine: &Engine,
        settings: LanSettings,
        notify: impl Fn() + Send + 'static,
    ) -> Result<Self> {
        let socket = SignalSocket::bind(settings.port);
        lan::record_port(engine, socket.as_ref().ok().map(SignalSocket::port))?;
        let listener = match socket {
            Ok(socket) => Some(Listener::start(engine, socket, &settings, notify)?),
            Err(error) => {
                let port = settings.port.map_or(LanSettings::DEFAULT_PORT, Into::into);
                let failure = format!("cannot listen on UDP port {port}: {error}");
                lan::record_outcome(engine, LanOperation::Bind, Some(failure))?;
                None
            }
        };
        Ok(Self {
            settings,
            started: Instant::now(),
            listener,
        })
    }

    /// False if it should be started again: `settings` differ, or a failed bind is due for a retry.
    pub(super) fn is_running_with(&self, settings: &LanSettings) -> bool {
        self.settings == *settings
            && (self.listener.is_some() || self.started.elapsed() < BIND_RETRY_INTERVAL)
    }

    pub(super) fn announce_push(&self, engine: &Engine) {
        if let Some(listener) = &self.listener {
            log_failure(engine, listener.node.broadcast(engine, SignalKind::Push));
        }
    }

    /// Whether a peer has pushed since the last call.
    pub(super) fn take_signal(&self) -> bool {
        let listener = self.listener.as_ref();
        listener.is_some_and(|listener| listener.node.take_signal())
    }
}

impl Listener {
    fn start(
        engine: &Engine,
        socket: SignalSocket,
        settings: &LanSettings,
        notify: impl Fn() + Send + 'static,
    ) -> Result<Self> {
        let (fleet, port) = (engine.load_roster()?.fleet.id, socket.port());
        let (node, (pings, ping_requests)) = (Arc::new(Node::new(socket)), mpsc::sync_channel(1));
        // These two threads hold the node weakly, so that a slow DNS query keeps no port open.
        let discovery = Discovery::start(fleet, port, {
            let (node, pings) = (Arc::downgrade(&node), pings.clone());
            move |addresses| {
                if node
                    .upgrade()
                    .is_some_and(|node| node.set_discovered(addresses))
                {
                    let _ = pings.try_send(());
                }
            }
        });
        let failure = discovery.as_ref().err();
        let failure = failure.map(|error| format!("cannot start mDNS: {error}"));
        lan::record_outcome(engine, LanOperation::Discover, failure)?;
        std::thread::spawn({
            let (engine, node, peers) = (
                engine.clone(),
                Arc::downgrade(&node),
                settings.peers.clone(),
            );
            move || node::ping_peers(&engine, &node, &peers, &ping_requests)
        });
        let receiver = std::thread::spawn({
            let (engine, node) = (engine.clone(), Arc::clone(&node));
            move || node.receive_signals(&engine, notify)
        });
        Ok(Self {
            node,
            receiver: Some(receiver),
            _pings: pings,
            _discovery: discovery.ok(),
        })
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.node.stop();
        let _ = self.receiver.take().map(JoinHandle::join);
    }
}
