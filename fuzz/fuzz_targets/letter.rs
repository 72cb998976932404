//! Every letter that parses round-trips through `to_file`.
#![no_main]

use jiff::Timestamp;
use postbox::internals::mail::ParseError;
use postbox::internals::mail::layout::{self, PathKind};
use postbox::internals::mail::parser::{self, SIGNATURE_PREFIX};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let PathKind::Letter(path) = layout::classify_path("postbox/inbox/craig/note.md") else {
        unreachable!("the path is in an inbox")
    };
    let parse = |bytes: &[u8]| {
        parser::parse_letter(bytes, &path, || Timestamp::UNIX_EPOCH).map(|parsed| parsed.letter)
    };
    let Ok(letter) = parse(bytes) else { return };
    layout::letter_path(&letter.header, &path.mailbox);
    match parse(format!("{}{SIGNATURE_PREFIX}-->\n", letter.to_file()).as_bytes()) {
        // Escaping can grow the front matter past its limit.
        Err(ParseError::HeaderTooLarge) => {}
        reparsed => {
            let reparsed = reparsed.expect("`to_file` writes valid front matter");
            assert_eq!(reparsed.body, letter.body);
            assert_eq!(reparsed.header.id, letter.header.id);
            assert_eq!(reparsed.header.to, letter.header.to);
            assert_eq!(reparsed.header.sent, letter.header.sent);
        }
    }
});
