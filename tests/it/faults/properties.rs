//! What must hold for any letter at all.

use jiff::Timestamp;
use postbox::internals::mail::context::{self, ContextBuilder};
use postbox::internals::mail::layout::{self, PathKind};
use postbox::internals::mail::parser::{self, SIGNATURE_PREFIX};
use postbox::internals::mail::{
    AuthorKind, ContentHash, Envelope, Handoff, Header, Id, Kind, Letter, LetterKey, Name, Persist,
    Provenance,
};
use postbox::internals::text;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use serde_yaml::Value;

/// Parses `pattern` once. As a strategy, a `&str` is parsed again for each value.
fn compile_regex(pattern: &str) -> impl Strategy<Value = String> + use<> {
    proptest::string::string_regex(pattern).unwrap().boxed()
}

/// Any characters, and plenty that mean something to YAML, a terminal or the frame.
fn arbitrary_text(pieces: usize) -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        compile_regex(
            "[-:#,;\\[\\]{}&*!|>'\"%@`~\\\\ \t\r\n\u{1b}\u{85}\u{2028}\u{feff}\u{202e}“”]"
        ),
        compile_regex(
            "null|yes|No|1e5|0x1f|1_000|\\.inf|---|\n---\n|: | #|word|<!-- postbox-sig v1 |\nPostbox mail for "
        ),
        compile_regex("[^\u{0}]"),
    ];
    vec(piece, 0..pieces).prop_map(|pieces| pieces.concat())
}

fn arbitrary_name() -> impl Strategy<Value = Name> {
    compile_regex("null|no|on|true|e5|nan|[a-z][a-z0-9-]{0,31}")
        .prop_filter_map("a name", |name| name.parse().ok())
}

fn arbitrary_id() -> impl Strategy<Value = Id> {
    compile_regex("[0-9]{26}|[0-9]{9}e[0-9]{16}|[0-9a-hjkmnp-tv-z]{26}")
        .prop_map(|id| id.parse().unwrap())
}

fn arbitrary_timestamp() -> impl Strategy<Value = Timestamp> {
    (0..4_000_000_000_i64).prop_map(|second| Timestamp::from_second(second).unwrap())
}

prop_compose! {
    fn letter(body_pieces: usize)(
        (id, reply_to, thread) in (arbitrary_id(), option::of(arbitrary_id()), option::of(arbitrary_id())),
        (from, origin, to, via) in (arbitrary_name(), arbitrary_name(), vec(arbitrary_name(), 1..4), vec(arbitrary_name(), 0..3)),
        (machine, released_by) in (option::of(arbitrary_name()), option::of(arbitrary_name())),
        kind in proptest::sample::select(&[Kind::Fyi, Kind::HeadsUp, Kind::Question, Kind::Delegate][..]),
        (sent, due) in (arbitrary_timestamp(), option::of(arbitrary_timestamp())),
        (urgent, is_memory, is_script, sealed) in any::<(bool, bool, bool, bool)>(),
        subject in arbitrary_text(9).prop_map(|raw| text::to_single_line(&raw)).prop_filter("not blank", |line| !line.is_empty()),
        refs in vec(arbitrary_text(8), 0..3),
        body in arbitrary_text(body_pieces),
    ) -> Letter {
        let header = Header {
            id, from, to, kind, subject, sent, machine, via, reply_to, thread, urgent, released_by, sealed,
            origin: origin.as_str().parse().unwrap_or_else(|_| "northwind".parse().unwrap()),
            due: due.map(|due| jiff::tz::Offset::UTC.to_datetime(due).date()),
            refs: refs.iter().filter_map(|raw| raw.parse().ok()).collect(),
            persist: is_memory.then_some(Persist::Memory),
            by: is_script.then_some(AuthorKind::Script),
            workflow: Default::default(),
            attachments: Vec::new(),
        };
        Letter { header, body: Letter::normalise_body(&body) }
    }
}

fn append_signature(file: &str) -> Vec<u8> {
    format!("{file}{SIGNATURE_PREFIX}AAAA -->\n").into()
}

fn build_envelope(letter: Letter) -> Envelope {
    let key = LetterKey {
        letter: letter.header.id.clone(),
        version: ContentHash::from_bytes(b""),
    };
    Envelope {
        key,
        letter,
        provenance: Provenance::Unverified,
        is_answer: false,
        may_repeat: true,
        annotations: Default::default(),
    }
}

proptest! {
    #[test]
    fn a_letter_reads_back_as_it_was_written(letter in letter(40)) {
        let path = layout::letter_path(&letter.header, &letter.header.to[0]);
        let PathKind::Letter(path) = layout::classify_path(&path) else { panic!("{path} is not in an inbox") };
        prop_assert_eq!(parser::parse_letter(&append_signature(&letter.to_file()), &path, || Timestamp::UNIX_EPOCH), Ok(parser::ParsedLetter { letter, invalid_fields: Vec::new(), defects: Vec::new(), names_inbox: true, attachment_count: 0 }));
    }

    #[test]
    fn a_yaml_parser_reads_the_same_header(letter in letter(1)) {
        let parsed: Value = serde_yaml::from_str(letter.render_front_matter().strip_suffix("---\n").unwrap()).unwrap();
        let Value::Mapping(expected) = serde_yaml::to_value(&letter.header).unwrap() else { panic!("not a map") };
        for (key, value) in expected {
            let is_left_out = value.is_null() || value == false || value.as_sequence().is_some_and(Vec::is_empty);
            if key == "sealed" {
                prop_assert_eq!(parsed["requires"][0] == "sealed", value == true);
            } else {
                prop_assert_eq!(parsed.get(&key), (!is_left_out).then_some(&value));
            }
        }
    }

    #[test]
    fn a_handoff_reads_back_as_it_was_written(
        (id, agent, machine, written) in (arbitrary_id(), arbitrary_name(), arbitrary_name(), arbitrary_timestamp()),
        (fleet_commit, work_commit) in (option::of("[0-9]{40}"), option::of("[0-9a-f]{40}")),
        body in arbitrary_text(40),
    ) {
        let handoff = Handoff { id, agent, machine, written, fleet_commit, work_commit, body: Letter::normalise_body(&body) };
        prop_assert_eq!(Handoff::parse(&append_signature(&handoff.to_file())), Some(handoff));
    }

    #[test]
    fn no_letter_escapes_its_quoting_or_overfills_the_frame(
        letters in vec((letter(60), 1..200_usize), 1..4),
        reader in arbitrary_name(),
    ) {
        let mut frame = ContextBuilder::new(&reader, Timestamp::UNIX_EPOCH);
        let mut headings = Vec::new();
        for (letter, repeats) in letters {
            let start = format!("[{}] ", letter.header.id.short());
            if frame.try_add(&build_envelope(Letter { body: letter.body.repeat(repeats), ..letter }), true) {
                headings.push(start);
            }
        }
        let text = frame.finish(0);
        prop_assert!(serde_json::to_string(&text).unwrap().len() < context::MAX_BYTES);
        let is_hazard = |c: char| (c.is_control() && !matches!(c, '\n' | '\t')) || "\u{2028}\u{2029}\u{202e}".contains(c);
        prop_assert!(!text.contains(is_hazard));
        let unquoted: Vec<&str> = text.lines().skip(1).filter(|line| !line.starts_with('>') && !line.starts_with("(cut here;")).collect();
        prop_assert_eq!(unquoted.len(), headings.len(), "{}", text);
        prop_assert!(unquoted.iter().zip(&headings).all(|(line, start)| line.starts_with(start)));
        prop_assert!(text.matches("\n(cut here;").count() <= headings.len());
    }
}
