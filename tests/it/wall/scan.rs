//! What the gate finds in a text, and what redaction leaves of it.

#[path = "../../data/wall/case.rs"]
mod case;

pub use case::Case;
use postbox::internals::wall::{Class, Gate, Policy};
use proptest::prelude::*;
use proptest::string::string_regex;
use proptest::test_runner::RngSeed;

const CASE_FILES: [&str; 10] = [
    include_str!("../../data/wall/policy.jsonl"),
    include_str!("../../data/wall/letters-1.jsonl"),
    include_str!("../../data/wall/letters-2.jsonl"),
    include_str!("../../data/wall/letters-3.jsonl"),
    include_str!("../../data/wall/letters-4.jsonl"),
    include_str!("../../data/wall/letters-5.jsonl"),
    include_str!("../../data/wall/letters-6.jsonl"),
    include_str!("../../data/wall/letters-7.jsonl"),
    include_str!("../../data/wall/letters-8.jsonl"),
    include_str!("../../data/wall/letters-9.jsonl"),
];

fn parse_cases() -> impl Iterator<Item = Case> {
    let lines = CASE_FILES.iter().flat_map(|set| set.lines());
    lines.map(|line| serde_json::from_str(line).unwrap())
}

pub fn create_gate(private_terms: &[&str], allowed: &[&str]) -> Gate {
    let owned = |items: &[&str]| items.iter().map(ToString::to_string).collect();
    Gate::new(Policy {
        origins: Vec::new(),
        private_terms: owned(private_terms),
        allowed: owned(allowed),
    })
}

pub fn list_findings<'a>(gate: &Gate, text: &'a str) -> Vec<(Class, &'a str)> {
    let findings = gate.scan(text).into_iter();
    findings
        .map(|found| (found.class, &text[found.start..found.end]))
        .collect()
}

#[track_caller]
pub fn assert_all_pass(texts: &[&str]) {
    let gate = create_gate(&[], &[]);
    let findings = texts.iter().map(|text| (text, list_findings(&gate, text)));
    let held: Vec<_> = findings.filter(|(_, found)| !found.is_empty()).collect();
    assert!(held.is_empty(), "{held:?}");
}

pub fn build_token() -> String {
    ["gh", "p_", "q7Lm2Xc9Vb4Nk8Rt", "1Zs6Wd3Hf5Jy0PgA2eUo"].concat()
}

#[test]
fn every_labelled_case_but_the_known_limits_gets_its_verdict() {
    let gate = create_gate(&[], &[]);
    let wrong: Vec<String> = parse_cases()
        .filter(|case| case.is_met_by(&gate.scan(&case.text())) == case.known_limit)
        .map(|case| format!("refuse={} {:?}", case.must_be_refused(), case.text()))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn spans_and_lines_are_those_of_the_original_text() {
    let token = build_token();
    let text = format!(
        "é\r\n{{\"log\":\"ok\\n{token}\\n\"}}\nhttps://x.example/?to=mara%2Bq%40gmail.com&a=1\r**＋１ ４１５**-555-0132."
    );
    let gate = create_gate(&[], &[]);
    assert_eq!(
        list_findings(&gate, &text),
        [
            (Class::Secret, token.as_str()),
            (Class::PersonalEmail, "mara%2Bq%40gmail.com"),
            (Class::Phone, "＋１ ４１５**-555-0132"),
        ]
    );
    let lines: Vec<usize> = gate.scan(&text).iter().map(|found| found.line).collect();
    assert_eq!(lines, [2, 3, 4]);
}

#[test]
fn redaction_takes_the_whole_value_and_nothing_else() {
    let gate = create_gate(&[], &[]);
    for (before, value, after, class) in [
        (
            "She lives at ",
            "9 Tansy Ct, Apt 4B, Portland, OR 97205",
            ". Send it.",
            "home-address",
        ),
        (
            "Her flat:\n",
            "Flat 3\n61 Fenn Gardens\nLondon\nN99 2ZZ",
            "\nThanks",
            "home-address",
        ),
        (
            "Privatadresse: ",
            "Karl-Marx-Str. 112, 12043 Berlin",
            ".",
            "home-address",
        ),
        (
            "ご自宅は",
            "東京都世田谷区桜新町2-14-7",
            "です。",
            "home-address",
        ),
        (
            "See ",
            "~/Desktop/Screenshot 2026-09-25 at 10.41.07.png",
            " for it.",
            "private-path",
        ),
        (
            "Her cell is ",
            "+44 (0)20 7946\n0377",
            " 24 hours a day.",
            "phone",
        ),
        (
            "Her NI number is ",
            "QQ 12 34 56 C",
            ". I checked.",
            "national-id",
        ),
        ("The password is ", "Tr0ub4dor&3", ", for now.", "secret"),
        (
            "postgres://app:",
            "p%40ss7Kq2",
            "@db.internal/main",
            "secret",
        ),
    ] {
        assert_eq!(
            gate.redact(&format!("{before}{value}{after}")),
            format!("{before}[removed {class}]{after}")
        );
    }
}

#[test]
fn a_private_key_cut_off_at_either_end_is_removed_whole() {
    let body = format!("{0}\n{0}\nQx7", "Zm9vYmFyQmF6UXV4".repeat(4));
    let armour = |word| format!("-----{word} RSA {} KEY-----", "PRIVATE");
    for key in [
        format!("{}\n{body}", armour("BEGIN")),
        format!("{body}\n{}", armour("END")),
    ] {
        let redacted = create_gate(&[], &[]).redact(&format!("Here:\n{key}\n\nThanks"));
        assert_eq!(redacted, "Here:\n[removed secret]\n\nThanks");
    }
}

#[test]
fn a_token_wrapped_across_lines_is_removed_whole() {
    let gate = create_gate(&[], &[]);
    let token = build_token();
    for gap in ["\n", "\r\n", "\n> ", " \\\n    "] {
        for (lead, value) in [("Use ", token.as_str()), ("API_TOKEN=", &token[4..])] {
            // Its last two letters could be a signature.
            for column in 4..value.len() - 2 {
                let (head, tail) = value.split_at(column);
                let text = format!("{lead}{head}{gap}{tail}\nThanks");
                assert_eq!(
                    gate.redact(&text),
                    format!("{lead}[removed secret]\nThanks"),
                    "{text}"
                );
            }
        }
    }
    let narrow = format!(
        "{}\n{}\n{} works",
        &token[..14],
        &token[14..28],
        &token[28..]
    );
    assert_eq!(gate.redact(&narrow), "[removed secret] works");
}

#[test]
fn the_line_after_a_whole_token_is_left_alone() {
    let gate = create_gate(&[], &[]);
    let token = build_token();
    for next in [
        "Thanks",
        "is the one",
        "DB_HOST=db1",
        "- item",
        "2. Deploy",
        "port2: 80",
        "2027-01-04",
        "src/main.rs",
        "PS it expires",
    ] {
        assert_eq!(
            gate.redact(&format!("{token}\n{next}")),
            format!("[removed secret]\n{next}")
        );
    }
    assert_eq!(list_findings(&gate, &format!("{token}\n{token}")).len(), 2);
}

#[test]
fn an_address_passes_only_in_a_line_that_is_exactly_a_git_trailer() {
    let open = create_gate(&[], &[]);
    let address = "jo.hart77@gmail.com";
    for line in [
        "Signed-off-by: Jo Hart <@>",
        "Co-Authored-By: Jo Ñúñez-Hart Jr. <@>\r",
        "    Reported-and-tested-by: Jo <@> ",
    ] {
        let text = format!("Fix it\n\n{}\n", line.replace('@', address));
        assert_eq!(list_findings(&open, &text), [], "{text}");
        let again = format!("{text}Write to {address}.");
        assert_eq!(
            list_findings(&open, &again),
            [(Class::PersonalEmail, address)]
        );
        assert_eq!(
            list_findings(&create_gate(&[address], &[]), &text),
            [(Class::PrivateTerm, address)]
        );
    }
    for line in [
        "Signed-off-by: Jo Hart <@> at home",
        "See Signed-off-by: Jo Hart <@>",
        "Signed-off-by: @",
        "Signed-off-by: <@>",
        "Signed-off-by: Jo <jo(at)firm.example> <@>",
        "Referred-by: Jo Hart <@>",
        "Cc: Jo Hart <@>",
    ] {
        let text = line.replace('@', address);
        assert_eq!(
            list_findings(&open, &text),
            [(Class::PersonalEmail, address)],
            "{text}"
        );
    }
}

#[test]
fn a_private_term_is_found_in_any_case_script_or_joining() {
    let gate = create_gate(
        &[
            "Blue Heron",
            "Søren Müller",
            "Ромашка",
            "青鷺",
            "nova",
            "C++ Guild",
        ],
        &[],
    );
    for (text, term) in [
        ("the BLUE\nHERON deal", "BLUE\nHERON"),
        ("2027-blue-heron-deck.md", "blue-heron"),
        ("myBlueHeronApp", "BlueHeron"),
        ("Blue **Her**on's", "Blue **Her**on"),
        ("x.example/blue%20heron", "blue%20heron"),
        ("agent s-ren-muller", "s-ren-muller"),
        ("Soren Mueller", "Soren Mueller"),
        ("ООО «РОМАШКА»", "РОМАШКА"),
        ("これは青鷺の件", "青鷺"),
        (r"clients\nova", "nova"),
        ("c-guild", "c-guild"),
    ] {
        assert_eq!(
            list_findings(&gate, text),
            [(Class::PrivateTerm, term)],
            "{text}"
        );
    }
    assert_eq!(
        list_findings(&gate, "An innovation: no VA, a blue heroine."),
        []
    );
}

#[test]
fn an_allowed_value_passes_however_it_is_written_and_covers_nothing_else() {
    let token = build_token();
    let allowed = [
        "+44 (0)20 7946 0377",
        "Studio.HI@gmail.com",
        "heron.hq@gmail.com",
        &token,
    ];
    let gate = create_gate(&["heron"], &allowed);
    assert_eq!(
        list_findings(
            &gate,
            "Ring 020 7946 0377, ＋４４２０７９４６０３７７ or **studio.hi@gmail.com**."
        ),
        []
    );
    for (text, class) in [
        ("Ring 020 7946 0378.", Class::Phone),
        ("Ring +49 20 7946 0377.", Class::Phone),
        ("my.studio.hi@gmail.com", Class::PersonalEmail),
        ("heron.hq@gmail.com", Class::PrivateTerm),
        (&token, Class::Secret),
    ] {
        assert_eq!(
            list_findings(&gate, text).first().map(|found| found.0),
            Some(class),
            "{text}"
        );
    }
}

#[test]
fn postbox_ids_pass_beside_any_label() {
    let gate = create_gate(&[], &[]);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let id = ulid::Ulid::from_parts(1_799_000_000_000, random.u128(..))
            .to_string()
            .to_lowercase();
        for id in [&id, &id[18..]] {
            let text = format!(
                "Call me about {id}. The token thread is {id}.\n\nRe: password {id}\n\n\
                 Passport: see {id}\n\nThe key is {id}.\n\n- New password for staging: `postbox read {id}`"
            );
            assert_eq!(list_findings(&gate, &text), [], "{text}");
        }
    }
}

/// Labelled cases, whole or cut anywhere, among the characters that the gate treats specially.
fn arbitrary_text() -> impl Strategy<Value = String> {
    let texts: Vec<String> = parse_cases().map(|case| case.text()).collect();
    let cut = (
        prop::sample::select(texts.clone()),
        0..90_usize,
        0..60_usize,
    )
        .prop_map(|(text, skip, take)| text.chars().skip(skip).take(take).collect::<String>());
    let piece = prop_oneof![
        prop::sample::select(texts),
        cut,
        string_regex("[ \n*_~`'\"\\\\%&#<>|,.:/@()+=0-9é\u{301}\u{200b}ｶﾞ区ー-]{0,6}").unwrap(),
        string_regex("\\PC{0,4}").unwrap(),
    ];
    prop::collection::vec(piece, 0..8).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::with_cases(2000)
    })]

    #[test]
    fn findings_are_ordered_spans_and_redacted_text_passes(
        text in arbitrary_text(),
        terms in prop::sample::subsequence(vec!["phone", "removed", "Mara Quill", "the", "区"], 0..3),
    ) {
        let gate = create_gate(&terms, &[]);
        let mut done = 0;
        for finding in gate.scan(&text) {
            prop_assert!(done <= finding.start && finding.start < finding.end);
            prop_assert!(text.get(finding.start..finding.end).is_some());
            done = finding.end;
        }
        let redacted = gate.redact(&text);
        prop_assert_eq!(gate.scan(&redacted), []);
        prop_assert_eq!(done == 0, redacted == text);
    }
}
