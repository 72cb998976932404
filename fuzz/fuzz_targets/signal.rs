//! No LAN datagram panics the parser, and none but the seed verifies.
#![no_main]

use postbox::internals::trust::signal::UnverifiedSignal;

const SIGNED: &[u8] = include_bytes!("../seeds/signal/push.txt");

libfuzzer_sys::fuzz_target!(|datagram: &[u8]| {
    let (fleet, sender) = ("fleet-one".parse().unwrap(), "laptop".parse().unwrap());
    let is_valid = UnverifiedSignal::parse(datagram).is_some_and(|unverified| {
        // Both checks run for every datagram that parses.
        unverified.is_tagged_for(&fleet, &sender) & unverified.find_signing_key(&fleet).is_some()
    });
    assert_eq!(is_valid, datagram == SIGNED);
});
