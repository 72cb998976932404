//! The settings of `postbox lan`.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU16;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const MAX_HOST_NAME_LENGTH: usize = 253;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct LanSettings {
    pub is_on: bool,
    /// `None`: [`Self::DEFAULT_PORT`], or any port if that one is in use.
    pub port: Option<NonZeroU16>,
    /// Machines that mDNS cannot reach, such as those on a VPN.
    pub peers: Vec<PeerAddress>,
}

impl LanSettings {
    pub(crate) const DEFAULT_PORT: u16 = 27183;
}

/// `HOST` or `HOST:PORT`, where `HOST` is an IP address or a DNS name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PeerAddress {
    pub host: String,
    pub port: u16,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "expected a host name or an IP address, with an optional port from 1 to 65535, such as \
     mini.example.net or 100.64.0.7:27183"
)]
pub(crate) struct InvalidPeerAddress;

impl FromStr for PeerAddress {
    type Err = InvalidPeerAddress;

    fn from_str(input: &str) -> Result<Self, Self::Err> {
        let input = input.trim();
        let (host, port) = match input.rsplit_once(':') {
            Some((host, port)) if !host.contains(':') || host.ends_with(']') => {
                let port: NonZeroU16 = port.parse().map_err(|_| InvalidPeerAddress)?;
                (host, port.get())
            }
            _ => (input, LanSettings::DEFAULT_PORT),
        };
        let unbracketed = host
            .strip_prefix('[')
            .and_then(|host| host.strip_suffix(']'));
        let host = match unbracketed.unwrap_or(host).parse::<IpAddr>() {
            Ok(address) if !address.is_unspecified() && !address.is_multicast() => {
                address.to_string()
            }
            Err(_) if is_host_name(host) => host.to_ascii_lowercase(),
            _ => return Err(InvalidPeerAddress),
        };
        Ok(Self { host, port })
    }
}

fn is_host_name(text: &str) -> bool {
    let is_label = |label: &str| {
        !label.is_empty()
            && label
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'))
    };
    // Without a letter, it is a mistyped IP address.
    text.len() <= MAX_HOST_NAME_LENGTH
        && text.bytes().any(|byte| byte.is_ascii_alphabetic())
        && text
            .strip_suffix('.')
            .unwrap_or(text)
            .split('.')
            .all(is_label)
}

impl fmt::Display for PeerAddress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.host.parse() {
            Ok(address) => SocketAddr::new(address, self.port).fmt(f),
            Err(_) => write!(f, "{}:{}", self.host, self.port),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn peer_addresses_are_normalised() {
        for (input, expected) in [
            (" Mini.Example.NET ", "mini.example.net:27183"),
            ("mini.local.:9", "mini.local.:9"),
            ("192.0.2.7", "192.0.2.7:27183"),
            ("2001:DB8::7", "[2001:db8::7]:27183"),
            ("[2001:db8::7]", "[2001:db8::7]:27183"),
            ("[2001:db8::7]:9", "[2001:db8::7]:9"),
        ] {
            assert_eq!(input.parse::<PeerAddress>().unwrap().to_string(), expected);
        }
    }

    #[test]
    fn invalid_peer_addresses_are_rejected() {
        for input in [
            "",
            ":9",
            "mini:",
            "mini:0",
            "mini:65536",
            "192.0.2",
            "192.0.2.256",
            "0.0.0.0",
            "224.0.0.251",
            "http://mini",
            "noor@mini",
            "mini..local",
            "[mini]",
            "my mini",
        ] {
            assert_eq!(
                input.parse::<PeerAddress>(),
                Err(InvalidPeerAddress),
                "{input}"
            );
        }
    }
}
