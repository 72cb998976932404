use postbox::internals::query;
use proptest::prelude::*;

use super::{build_draft, open_in_past, queue_letter, search_subjects};
use crate::support::{Fleet, get_column};

/// Stores each body once, and checks whether each query finds the body beside it.
#[track_caller]
fn assert_matching(cases: &[(&str, &str)], is_match_expected: bool) {
    let (_fleet, laptop) = Fleet::single();
    let engine = open_in_past(&laptop, 0);
    for (index, (_, body)) in cases.iter().enumerate() {
        let draft = build_draft("aimee", &format!("Case {index}"), body);
        queue_letter(&engine, "maya", &draft);
    }
    let failures = cases.iter().enumerate().filter(|(index, (input, body))| {
        let subject = format!("Case {index}");
        assert!(search_subjects(&engine, &format!("\"{body}\"")).contains(&subject));
        search_subjects(&engine, input).contains(&subject) != is_match_expected
    });
    assert_eq!(Vec::from_iter(failures), []);
}

#[test]
fn a_word_matches_prefixes_inflections_and_compounds() {
    assert_matching(
        &[
            ("deploy", "the deployment"),
            ("deploym", "the deployment"),
            ("deploy", "we redeployed"),
            ("deploying", "it is deployed"),
            ("inv", "inv"),
            ("inv", "an invoice"),
            ("invoices", "an invoice"),
            ("follow-ups", "a follow-up"),
            ("prüfung", "die Angebotsprüfung"),
            ("prufung", "Angebotsprüfungsbericht"),
            ("отчет", "фотоотчёт"),
            ("ספר", "הספר"),
            ("3135bc", "commit 3135bc3"),
            ("pr:112", "see pr:112"),
            ("https://example.com/a", "at https://example.com/a/b"),
        ],
        true,
    );
}

#[test]
fn case_accents_and_spelling_variants_are_folded() {
    assert_matching(
        &[
            ("strasse", "Straße"),
            ("STRAẞE", "Strasse"),
            ("muenchen", "München"),
            ("munchen", "Mu\u{308}nchen"),
            ("mun", "MÜNCHEN"),
            ("München", "Muenchen"),
            ("München", "Munchen"),
            ("\"nach munchen fur uns\"", "nach München für uns"),
            ("lodz", "Łódź"),
            ("kobenhavn", "København"),
            ("aarhus", "Århus"),
            ("oeuvre", "Œuvre"),
            ("isik istanbul", "Işık İstanbul"),
            ("da nang", "Đà Nẵng"),
            ("οδοσ", "ΟΔΌΣ"),
            ("ежик", "Ёжик"),
            ("كتاب", "كِتَاب"),
            ("final", "ﬁnal"),
            ("api", "ＡＰＩ設計"),
            ("ガイド", "ｶﾞｲﾄﾞです"),
            ("東京", "東京都に"),
            ("ข้าว", "กินข้าวแล้ว"),
            ("회의", "\u{1112}\u{116c}\u{110b}\u{1174}는"),
            ("budget", "bud\u{ad}get"),
        ],
        true,
    );
}

#[test]
fn meaningful_marks_punctuation_and_word_order_count() {
    assert_matching(
        &[
            ("ข้าว", "ข่าว"),
            ("東京", "東。京都"),
            ("회의", "사회 의견"),
            ("かき", "がき"),
            ("काम", "कम"),
            ("мой", "мои"),
            ("schoen", "schon"),
            ("art", "the start"),
            ("in", "an invoice"),
            ("\"final draft\"", "the draft is final"),
            ("“final draft”", "final and draft"),
            ("\"deploy\"", "the deployment"),
            ("\"done case\"", "it is done"),
        ],
        false,
    );
}

#[test]
fn a_prefix_of_many_words_matches_all_of_them() {
    let (_fleet, laptop) = Fleet::single();
    let engine = open_in_past(&laptop, 0);
    for letter in 'a'..='t' {
        let draft = build_draft("aimee", "Word", &format!("proto{letter}x"));
        queue_letter(&engine, "maya", &draft);
    }
    for input in ["pro", "proto", "roto", "word proto"] {
        assert_eq!(search_subjects(&engine, input).len(), 20, "{input}");
    }
}

#[test]
fn each_result_shows_its_match() {
    let (_fleet, laptop) = Fleet::single();
    let filler = "Nothing of note here. ".repeat(20);
    let body = format!("{filler}The\nAngebotsprüfung   is late. {filler}");
    laptop.send("maya", "aimee", "Status", &body, &["--no-push"]);
    let expected = "…of note here. The Angebotsprüfung is late. Nothing of note here. Nothing of \
                    note here. Nothing of note…";
    let found = laptop.run_json(&["search", "prufung"]);
    assert_eq!(get_column(&found, "excerpt"), [expected]);
    let text = laptop.run(&["search", "prufung"]).assert_success();
    assert!(
        text.ends_with(&format!("Status\n    {expected}\n")),
        "{text}"
    );
    let text = laptop.run(&["search", "status"]).assert_success();
    assert_eq!(text.lines().count(), 1, "{text}");
}

#[test]
fn no_input_reaches_sqlite_as_syntax() {
    let (_fleet, laptop) = Fleet::single();
    let engine = open_in_past(&laptop, 0);
    let draft = build_draft("aimee", "NEAR", "a AND b OR NOT text 東京 für");
    queue_letter(&engine, "maya", &draft);
    let part = r#"(AND|OR|NOT|NEAR|text|a|b|東|für|from|aimee|[-"'*^+:(){};%\x00 ]|\PC)"#;
    let inputs = proptest::string::string_regex(&format!("{part}{{0,12}}")).unwrap();
    proptest!(|(input in inputs)| {
        if let Err(error) = query::search_letters(&engine, &input, 5) {
            prop_assert!(matches!(error, postbox::internals::Error::Query(_)), "{error}");
        }
    });
    assert_eq!(search_subjects(&engine, "\":from:maya\""), [""; 0]);
}
