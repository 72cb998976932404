//! The parser never panics, text is copied from the input, and quoted input is never a filter.
#![no_main]

use jiff::Timestamp;
use jiff::tz::TimeZone;
use postbox::internals::mail::query::{LetterQuery, QueryContext, QueryText};
use postbox::internals::mail::{Origin, ValueError, when};

struct FixedContext;

impl QueryContext for FixedContext {
    fn parse_instant(&self, input: &str) -> Result<Timestamp, ValueError> {
        let now = Timestamp::from_second(1_799_400_000).unwrap();
        when::parse_past_instant(input, now, &TimeZone::UTC)
    }

    fn is_fleet_origin(&self, origin: &Origin) -> bool {
        origin.as_str() == "harbour-co"
    }
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    if let Ok(query) = LetterQuery::parse(input, &FixedContext) {
        for QueryText::Word(text) | QueryText::Phrase(text) in &query.texts {
            assert!(input.contains(text));
        }
    }
    let phrase = input.replace(['"', '“', '”', '„', '«', '»'], "");
    let parsed = LetterQuery::parse(&format!("\"{phrase}\""), &FixedContext);
    let expected = LetterQuery {
        texts: vec![QueryText::Phrase(phrase)],
        ..LetterQuery::default()
    };
    assert_eq!(parsed, Ok(expected));
});
