//! The worst-case size of the hook context.

use jiff::{SignedDuration, Timestamp};
use postbox::internals::mail::context::ContextBuilder;
use postbox::internals::mail::{
    AuthorKind, ContentHash, Envelope, Header, Id, Kind, Letter, LetterKey, Name, Provenance,
};

/// A question with every mark that a heading can have.
fn build_marked_envelope(
    from: &Name,
    origin: &str,
    provenance: Provenance,
    is_board: bool,
) -> Envelope {
    let sent = Timestamp::UNIX_EPOCH;
    let header = Header {
        id: Id::generate(sent),
        from: from.clone(),
        to: vec![from.clone()],
        kind: Kind::Question,
        origin: origin.parse().unwrap(),
        subject: String::new(),
        sent,
        machine: None,
        via: Vec::from_iter(is_board.then(|| Name::BOARD.parse().unwrap())),
        reply_to: None,
        thread: None,
        due: Some(jiff::civil::date(2027, 1, 8)),
        urgent: true,
        refs: Vec::new(),
        persist: None,
        by: Some(AuthorKind::Script),
        released_by: Some(from.clone()),
        sealed: false,
        workflow: Default::default(),
        attachments: Vec::new(),
    };
    Envelope {
        key: LetterKey {
            letter: header.id.clone(),
            version: ContentHash::from_bytes(b""),
        },
        letter: Letter {
            header,
            body: String::new(),
        },
        provenance,
        is_answer: false,
        may_repeat: true,
        annotations: Default::default(),
    }
}

#[test]
fn three_headings_fit_in_584_bytes_and_keep_their_warnings_whatever_the_names() {
    let now = Timestamp::UNIX_EPOCH + SignedDuration::from_hours(24 * 400);
    let cases = [
        (Provenance::Verified, "urgent"),
        (Provenance::Unverified, "unverified"),
        (Provenance::Changed, "unverified"),
    ];
    for length in 1..=Name::MAX_LENGTH {
        let name: Name = "n".repeat(length).parse().unwrap();
        for (provenance, warning) in cases {
            for (origin, is_board) in [("o".to_owned(), true), ("語".repeat(48), false)] {
                let envelope = build_marked_envelope(&name, &origin, provenance, is_board);
                let mut frame = ContextBuilder::new(&name, now);
                assert!((0..3).all(|_| frame.try_add(&envelope, false)));
                let text = frame.finish(0);
                assert!(text.len() <= 584, "{} bytes:\n{text}", text.len());
                assert_eq!(text.matches(warning).count(), 3, "{text}");
                assert_eq!(text.matches("may be a repeat").count(), 3, "{text}");
            }
        }
    }
}
