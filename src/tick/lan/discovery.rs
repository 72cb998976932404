//! Finds the fleet's machines by mDNS. An announcement is only an address to ping: it is not signed.

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;

use mdns_sd::{IfKind, ServiceDaemon, ServiceEvent, ServiceInfo};

use crate::mail::Id;
use crate::trust::signal;

const SERVICE_TYPE: &str = "_postbox._udp.local.";
/// These bound the memory and the pings that announcements can cause.
const MAX_INSTANCES: usize = 64;
const MAX_ADDRESSES_PER_INSTANCE: usize = 4;

/// Dropping it withdraws the announcement, and ends its thread.
pub(super) struct Discovery(ServiceDaemon);

impl Discovery {
    /// Announces `port`. Another thread calls `on_change` with the addresses of all other instances
    /// of `fleet` whenever they change.
    pub(super) fn start(
        fleet: Id,
        port: u16,
        mut on_change: impl FnMut(BTreeSet<SocketAddr>) + Send + 'static,
    ) -> mdns_sd::Result<Self> {
        let discovery = Self(ServiceDaemon::new()?);
        discovery.0.disable_interface(IfKind::IPv6)?;
        // The host name is random too: a computer's own usually names its owner.
        let nonce = format!("{:016x}", fastrand::u64(..));
        let (own_name, host_name) = (
            signal::format_instance_name(&fleet, &nonce),
            format!("{nonce}.local."),
        );
        let mut service = ServiceInfo::new(SERVICE_TYPE, &own_name, &host_name, (), port, None)?;
        service.set_requires_probe(false);
        discovery.0.register(service.enable_addr_auto())?;
        let events = discovery.0.browse(SERVICE_TYPE)?;
        std::thread::spawn(move || {
            let is_peer = |full_name: &str| {
                let name = mdns_sd::instance_name_unescaped(full_name);
                name != own_name && signal::is_fleet_instance(&fleet, &name)
            };
            let mut instances = BTreeMap::new();
            for event in events {
                match event {
                    ServiceEvent::ServiceResolved(service)
                        if is_peer(&service.fullname)
                            && (instances.len() < MAX_INSTANCES
                                || instances.contains_key(&service.fullname)) =>
                    {
                        let addresses = service.get_addresses_v4().into_iter();
                        let addresses: Vec<SocketAddr> = addresses
                            .take(MAX_ADDRESSES_PER_INSTANCE)
                            .map(|ip| (ip, service.port).into())
                            .collect();
                        instances.insert(service.fullname, addresses);
                    }
                    ServiceEvent::ServiceRemoved(_, full_name) if is_peer(&full_name) => {
                        instances.remove(&full_name);
                    }
                    ServiceEvent::SearchStopped(_) => return,
                    _ => continue,
                }
                on_change(instances.values().flatten().copied().collect());
            }
        });
        Ok(discovery)
    }
}

impl Drop for Discovery {
    fn drop(&mut self) {
        // Waits for the goodbye records, which the process's exit would cut off.
        if let Ok(status) = self.0.shutdown() {
            let _ = status.recv_timeout(std::time::Duration::from_secs(1));
        }
    }
}
