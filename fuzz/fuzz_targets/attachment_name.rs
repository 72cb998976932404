//! Every sanitised attachment name is one visible path component, and is a fixed point.
#![no_main]

use std::path::{Component, Path};

use postbox::internals::mail::AttachmentName;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let name = AttachmentName::sanitise(input);
    for name in [name.with_number(input.len()), name] {
        let text = name.as_str();
        let components = Vec::from_iter(Path::new(text).components());
        assert_eq!(components, [Component::Normal(text.as_ref())]);
        assert!(text.len() <= AttachmentName::MAX_BYTES);
        assert!(!text.starts_with('.') && !text.contains(char::is_control));
        assert_eq!(AttachmentName::sanitise(text), name);
    }
});
