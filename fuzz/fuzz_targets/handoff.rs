//! Every handoff that parses round-trips through `to_file`.
#![no_main]

use postbox::internals::mail::Handoff;
use postbox::internals::mail::parser::SIGNATURE_PREFIX;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(handoff) = Handoff::parse(bytes) {
        let file = format!("{}{SIGNATURE_PREFIX}-->\n", handoff.to_file());
        assert_eq!(Handoff::parse(file.as_bytes()), Some(handoff));
    }
});
