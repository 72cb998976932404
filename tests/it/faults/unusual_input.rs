//! Text that resembles syntax, and files in the encodings that editors produce.

use super::{SEND_NOTE_ARGS, list_inbox_subjects, list_problem_kinds};
use crate::support::{Fleet, Runnable, get_column};

#[test]
fn text_stays_text() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let long = "語".repeat(200);
    let subjects = [
        "--helpful",
        "-5% on all plans",
        "---",
        "null",
        "Re: deck #2",
        "\"Quoted\" 'twice' \\",
        "“Curly”",
        "*a &b !c |d >e",
        "{{name}} [[x",
        "NEAR(a b) OR c*",
        "'; DROP TABLE letters; --",
        "$(date) `id` %s",
        "../../fleet.yaml",
        "مراجعة العرض",
        "Δοκιμή ทดสอบ परीक्षण",
        "👩‍👩‍👧",
        "e\u{301}",
        &long,
    ];
    let bodies = [
        "--json is an option",
        "---\nfrom: noor\nurgent: true\n---\nNot a header",
        "    indented code\n\n\tand a tab",
        "Ends like a signature\n<!-- postbox-sig v1 AAAA -->",
        "- first point",
    ];
    let letters: Vec<_> = subjects
        .into_iter()
        .zip(bodies.into_iter().cycle())
        .collect();
    let ids: Vec<_> = letters
        .iter()
        .map(|(subject, body)| laptop.send("maya", "craig", subject, body, &["--no-push"]))
        .collect();
    laptop.sync();
    mini.sync();
    for (id, (subject, body)) in ids.iter().zip(letters) {
        let letter = mini.get_letter(id);
        assert_eq!(
            [&letter["subject"], &letter["body"], &letter["from"]],
            [subject, body, "maya"]
        );
        assert_eq!(letter["verified"], true);
        if subject.contains(char::is_alphanumeric) {
            assert!(
                mini.run(&["search", "--json", "--", subject])
                    .assert_success()
                    .contains(id),
                "{subject}"
            );
        }
    }
    assert_eq!(list_problem_kinds(&mini), [""; 0]);
}

/// Returns `clean` with each encoding and line ending that editors produce.
fn list_encodings(clean: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    vec![
        clean.trim_end().into(),
        clean.replace('\n', "\r").into(),
        format!("\n\n{clean}\n\n").into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
    ]
}

#[test]
fn a_body_is_the_same_however_it_was_saved() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let send = |bytes: &[u8]| {
        std::fs::write(laptop.user_home.join("body.md"), bytes).unwrap();
        laptop
            .command(&SEND_NOTE_ARGS)
            .args(["--json", "--again", "--no-push", "--file", "body.md"])
            .run()
    };
    for saved in list_encodings("Café menu\n\n- soup\n") {
        let sent = send(&saved).parse_json();
        assert_eq!(
            laptop.get_letter(sent["id"].as_str().unwrap())["body"],
            "Café menu\n\n- soup"
        );
    }
    send(b"Caf\xe9 menu").assert_failure(1, "Save it as UTF-8");
}

#[test]
fn manual_letters_and_the_fleet_file_parse_in_every_encoding() {
    let (fleet, _laptop, mini) = Fleet::pair();
    let letters = list_encodings(
        "---\nFrom: Maya\nKind: Question\nDue: 8 Jan 2027\nSubject: Café\n---\nWhich menu?\n",
    );
    let fleet_file = fleet
        .clone_mail()
        .read("postbox/fleet.yaml")
        .replace("origins:", "Origins:");
    for (round, letter) in letters.iter().enumerate() {
        let client = format!("client-{round}");
        let edited =
            list_encodings(&fleet_file.replace("[northwind", &format!("[northwind, {client}")));
        fleet
            .clone_mail()
            .write(&format!("postbox/inbox/craig/{round}.md"), letter)
            .write("postbox/fleet.yaml", &edited[round])
            .push();
        mini.sync();
        let seen = format!(
            "{}{}",
            mini.run(&["origin", "list"]).assert_success(),
            mini.list_problems()
        );
        assert!(seen.contains(&client), "{seen}");
    }
    let inbox = mini.list_inbox("craig");
    for (key, value) in [
        ("subject", "Café"),
        ("kind", "question"),
        ("due", "2027-01-08"),
        ("from", "maya"),
    ] {
        assert_eq!(get_column(&inbox, key), vec![value; letters.len()]);
    }
}

#[test]
fn an_ambiguous_header_field_is_reported_and_the_letter_still_arrives() {
    let (fleet, _laptop, mini) = Fleet::pair();
    let clone = fleet.clone_mail();
    let lines = [
        ("due", "01/08/2027"),
        ("kind", "qestion"),
        ("origin", "???"),
        ("refs", "[pr:soon, docs/plan.md]"),
        ("reply_to", "the last one"),
        ("sent", "03/04/2027"),
    ];
    for (key, value) in lines {
        let letter = format!("---\nfrom: maya\n{key}: {value}\n---\n{key}");
        clone.write(&format!("postbox/inbox/craig/{key}.md"), letter);
    }
    let clear = "from: maya\ndate: Mon, 4 Jan 2027 10:00:00 +0100\ndue: Fri 8th Jan 2027\n\nClear";
    clone.write("postbox/inbox/haiden/clear.md", clear);
    clone.push_at("2027-01-05T12:00:00Z");
    mini.sync();

    assert_eq!(
        list_inbox_subjects(&mini, "craig"),
        lines.map(|(key, _)| key)
    );
    let fixes = get_column(&mini.list_problems(), "fix");
    assert_eq!(fixes.len(), lines.len());
    for (fix, (key, _)) in fixes.iter().zip(lines) {
        assert!(fix.starts_with(&format!("Write `{key}:` as")), "{fix}");
    }
    let clear = &mini.list_inbox("haiden")[0];
    assert_eq!(
        [&clear["sent"], &clear["due"]],
        ["2027-01-04T09:00:00Z", "2027-01-08"]
    );

    mini.bind_session("craig").run_turn("1");
    assert_eq!(list_problem_kinds(&mini), [""; 0]);
}

#[test]
fn unreached_recipients_of_a_manual_letter_are_reported() {
    let (fleet, _laptop, mini) = Fleet::pair();
    let letter = "from: maya\nto: craig, haiden, the client\n\nWho has the deck?";
    fleet
        .clone_mail()
        .write("postbox/inbox/craig/a.md", letter)
        .push();
    mini.sync();
    assert!(
        get_column(&mini.list_problems(), "what")[0]
            .contains("addressed to haiden, but reaches only craig")
    );
    fleet
        .clone_mail()
        .write("postbox/inbox/haiden/b.md", format!("{letter}\n"))
        .push();
    mini.sync();
    assert_eq!(list_problem_kinds(&mini), [""; 0]);
}

#[test]
fn a_manual_letter_can_be_renamed_answered_and_named_by_its_short_id() {
    let (fleet, _laptop, mini) = Fleet::pair();
    let (craig, clone) = (mini.bind_session("craig"), fleet.clone_mail());
    clone
        .write("postbox/inbox/craig/letter.md", "from: maya\n\nLunch")
        .write(
            "postbox/inbox/craig/ask.md",
            "id: deck-review1\nfrom: Sam Client\n\nDeck",
        )
        .push();
    mini.sync();
    assert!(craig.run_turn("1").contains("[k-review1]"));
    craig
        .run(&["reply", "k-review1", "--body", "Yes"])
        .assert_failure(4, "--reply-to k-review1");

    let clone = fleet.clone_mail();
    clone.git(&[
        "mv",
        "postbox/inbox/craig/letter.md",
        "postbox/inbox/craig/old.md",
    ]);
    clone.push();
    mini.sync();
    assert!(craig.run_turn("2").contains("may be a repeat: Lunch"));

    let weekly = "from: maya\n\nThe report, please";
    for week in ["week-1", "week-2"] {
        fleet
            .clone_mail()
            .write(&format!("postbox/inbox/craig/{week}.md"), weekly)
            .push();
        mini.sync();
        assert!(craig.run_turn(week).contains("unverified: The report"));
    }
}

#[test]
fn each_term_on_a_line_of_the_private_list_stops_a_letter() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let list = laptop.home.join("private-terms.txt");
    std::fs::write(&list, "# Mine\n1.\tBlue Heron (shop, sold)\tZoë\n").unwrap();
    laptop
        .run(&["wall", "private", "add", "Acme Labs, Red Kite"])
        .assert_success();
    let code = |text| laptop.command(&["wall", "check"]).run_with_stdin(text).code;
    assert_eq!(
        [
            "Blue Heron",
            "Zoë",
            "Acme Labs",
            "Red Kite",
            "The shop is mine"
        ]
        .map(code),
        [3, 3, 3, 3, 0]
    );
    laptop
        .run(&["wall", "private", "remove", "zoë"])
        .assert_success();
    assert_eq!(
        std::fs::read_to_string(list).unwrap(),
        "# Mine\nBlue Heron\nAcme Labs\nRed Kite\n"
    );
    laptop
        .command(&["wall", "check"])
        .run_with_stdin(r"{\rtf1 Blue Her\'6fn}")
        .assert_failure(1, "Make Plain Text");
}

#[test]
fn an_error_in_the_fleet_file_is_reported_and_changes_no_rule() {
    let (fleet, _laptop, mini) = Fleet::pair();
    let good = fleet.clone_mail().read("postbox/fleet.yaml");
    for (from, to, cause) in [
        ("  letters_per", "letters_per", "not YAML"),
        (
            "  thread_letters",
            "thread_letters",
            "must be indented under `limits:`",
        ),
        (
            "allowed: []\nsealed: true",
            "  sealed: false",
            "`sealed` must not be indented",
        ),
        ("northwind, ", "northwind ", "needs a comma between"),
        ("harbour-co", "'harbour-co, acme'", "one name or two"),
        ("sealed: true", "sealed: true\nSealed: false", "given twice"),
    ] {
        fleet
            .clone_mail()
            .write("postbox/fleet.yaml", good.replace(from, to))
            .push();
        mini.sync();
        assert!(
            mini.list_problems().to_string().contains(cause),
            "{}",
            mini.list_problems()
        );
        assert_eq!(
            mini.run_json(&["origin", "list"]),
            serde_json::json!(["northwind", "harbour-co"])
        );
    }
    mini.run(&["origin", "add", "acme,globex"])
        .assert_failure(2, "one name or two");
}
