//! Findings are ordered spans of the text, and redacting leaves none.
#![no_main]

use std::sync::LazyLock;

use postbox::internals::wall::{Gate, Policy};

static GATE: LazyLock<Gate> = LazyLock::new(|| {
    Gate::new(Policy {
        private_terms: vec!["Blue Heron".to_owned()],
        ..Policy::default()
    })
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut end = 0;
    for finding in GATE.scan(text) {
        assert!(finding.start >= end && text.get(finding.start..finding.end).is_some());
        end = finding.end;
    }
    assert_eq!(GATE.scan(&GATE.redact(text)), []);
});
