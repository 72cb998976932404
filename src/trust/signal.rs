//! The LAN datagram: one line, `postbox-signal 1 KIND SEQUENCE TAG`, and its signature line.
//!
//! `TAG` hashes the line's fields with the fleet's id and the sender's name. Members find the
//! sender by it, and drop a foreign datagram, without checking a signature. Others learn no name.

use super::{KeyError, Namespace, Signer, verify_signature};
use crate::mail::{Id, Machine, Name};

pub(crate) const MAX_DATAGRAM_BYTES: usize = 512;
const PREFIX: &str = "postbox-signal 1 ";

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::AsRefStr, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum SignalKind {
    /// Tells the receiver the sender's address, and asks for a `Pong`.
    Ping,
    Pong,
    /// The sender has moved the mail branch.
    Push,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Signal {
    pub kind: SignalKind,
    /// Rises with each signal of a machine, so that a replay can be recognised.
    pub sequence: u64,
}

impl Signal {
    pub fn encode(self, fleet: &Id, sender: &Name, signer: &Signer) -> Result<Vec<u8>, KeyError> {
        let (kind, tag) = (self.kind.as_ref(), self.compute_tag(fleet, sender));
        let line = format!("{PREFIX}{kind} {} {tag}\n", self.sequence);
        signer.sign(fleet, Namespace::Signal, &line)
    }

    fn compute_tag(self, fleet: &Id, sender: &Name) -> Id {
        let (kind, sequence) = (self.kind.as_ref(), self.sequence.to_string());
        Id::derive_from(&[
            "lan signal",
            fleet.as_str(),
            sender.as_str(),
            kind,
            &sequence,
        ])
    }
}

/// A well-formed datagram from anyone.
#[derive(Debug)]
pub struct UnverifiedSignal<'a> {
    pub signal: Signal,
    tag: &'a str,
    datagram: &'a [u8],
}

impl<'a> UnverifiedSignal<'a> {
    pub fn parse(datagram: &'a [u8]) -> Option<Self> {
        if datagram.len() > MAX_DATAGRAM_BYTES {
            return None;
        }
        let text = str::from_utf8(datagram).ok()?.strip_prefix(PREFIX)?;
        let mut fields = text.split_once('\n')?.0.splitn(3, ' ');
        let signal = Signal {
            kind: fields.next()?.parse().ok()?,
            sequence: fields.next()?.parse().ok()?,
        };
        Some(Self {
            signal,
            tag: fields.next()?,
            datagram,
        })
    }

    /// Whether it claims to come from `sender`. Any member of `fleet` can make that claim.
    pub fn is_tagged_for(&self, fleet: &Id, sender: &Name) -> bool {
        self.signal.compute_tag(fleet, sender).as_str() == self.tag
    }

    /// The public key that signed it.
    pub fn find_signing_key(&self, fleet: &Id) -> Option<String> {
        verify_signature(fleet, Namespace::Signal, self.datagram)
    }

    pub(crate) fn is_signed_by(&self, fleet: &Id, machine: &Machine) -> bool {
        self.find_signing_key(fleet)
            .is_some_and(|key| machine.has_key(&key))
    }
}

/// An mDNS instance name that only members of `fleet` can recognise. A new `nonce` makes a name
/// that others cannot link to the last.
pub(crate) fn format_instance_name(fleet: &Id, nonce: &str) -> String {
    let tag = Id::derive_from(&["lan instance", fleet.as_str(), nonce]);
    format!("{nonce}-{tag}")
}

pub(crate) fn is_fleet_instance(fleet: &Id, instance_name: &str) -> bool {
    instance_name
        .split_once('-')
        .is_some_and(|(nonce, _)| format_instance_name(fleet, nonce) == instance_name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_its_own_fleet_recognises_an_instance_name() {
        let [fleet, other] = ["fleet-one", "fleet-two"].map(|id| id.parse::<Id>().unwrap());
        let name = format_instance_name(&fleet, "00ff");
        assert!(is_fleet_instance(&fleet, &name) && !name.contains(fleet.as_str()));
        assert!(!is_fleet_instance(&other, &name));
        assert!(!is_fleet_instance(
            &fleet,
            &name.replacen("00ff", "00fe", 1)
        ));
    }
}
