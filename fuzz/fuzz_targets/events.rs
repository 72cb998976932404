//! A malformed line in an events file never affects another line.
#![no_main]

use postbox::internals::mail::Event;

const VALID_LINE: &[u8] = include_bytes!("../seeds/events/delivered.jsonl");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let events = Event::parse_lines(bytes);
    for event in &events {
        event.letter.short();
    }
    let extended = Event::parse_lines(&[bytes, b"\n", VALID_LINE].concat());
    assert_eq!(extended.len(), events.len() + 1);
});
