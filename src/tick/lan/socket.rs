//! The UDP socket for signals, on both IP versions where the system has both.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::num::NonZeroU16;
use std::time::Duration;

use crate::config::LanSettings;

/// Ends a receive even if a firewall drops the datagram of [`SignalSocket::interrupt`].
const RECEIVE_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) struct SignalSocket {
    socket: UdpSocket,
    local_address: SocketAddr,
}

impl SignalSocket {
    /// Without a `port`, a second data directory on the same host gets any free one.
    pub(super) fn bind(port: Option<NonZeroU16>) -> io::Result<Self> {
        let socket = match port {
            Some(port) => bind_port(port.get()),
            None => bind_port(LanSettings::DEFAULT_PORT).or_else(|_| bind_port(0)),
        }?;
        socket.set_read_timeout(Some(RECEIVE_TIMEOUT))?;
        Ok(Self {
            local_address: socket.local_addr()?,
            socket,
        })
    }

    pub(super) fn port(&self) -> u16 {
        self.local_address.port()
    }

    pub(super) fn send(&self, datagram: &[u8], mut address: SocketAddr) -> io::Result<()> {
        if let IpAddr::V4(ip) = address.ip()
            && self.local_address.is_ipv6()
        {
            address.set_ip(ip.to_ipv6_mapped().into());
        }
        self.socket.send_to(datagram, address).map(drop)
    }

    pub(super) fn receive<'a>(&self, buffer: &'a mut [u8]) -> io::Result<(&'a [u8], SocketAddr)> {
        let (length, mut source) = self.socket.recv_from(buffer)?;
        source.set_ip(source.ip().to_canonical());
        Ok((&buffer[..length], source))
    }

    /// Makes a blocked [`Self::receive`] return.
    pub(super) fn interrupt(&self) {
        let _ = self.send(&[], (Ipv4Addr::LOCALHOST, self.port()).into());
    }
}

fn bind_port(port: u16) -> io::Result<UdpSocket> {
    match UdpSocket::bind((Ipv6Addr::UNSPECIFIED, port)) {
        Err(error) if error.kind() != io::ErrorKind::AddrInUse => {
            UdpSocket::bind((Ipv4Addr::UNSPECIFIED, port))
        }
        bound => bound,
    }
}
