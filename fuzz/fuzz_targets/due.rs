//! Every accepted date round-trips through its `Display` form.
#![no_main]

use postbox::internals::mail::due;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let today = jiff::civil::date(2027, 1, 4);
    if let Ok(day) = due::parse(input, today) {
        assert_eq!(due::parse(&day.to_string(), today), Ok(day));
    }
});
