//! Every line of a manually written letter is header, body, or named in a Problem.

use serde_json::Value;

use crate::support::{Fleet, Machine, get_column, list_problem_kinds};

/// Pushes each file as `postbox/inbox/craig/INDEX.md`, and syncs craig's machine.
fn push_letters(files: &[&str]) -> (Fleet, Machine) {
    let (fleet, _laptop, mini) = Fleet::pair();
    let clone = fleet.clone_mail();
    for (index, file) in files.iter().enumerate() {
        clone.write(&format!("postbox/inbox/craig/{index}.md"), file);
    }
    clone.push();
    mini.sync();
    (fleet, mini)
}

fn list_letters(machine: &Machine) -> Value {
    let ids = get_column(&machine.list_inbox("craig"), "id");
    ids.iter().map(|id| machine.get_letter(id)).collect()
}

#[test]
fn a_rule_in_the_body_hides_no_paragraph() {
    let body = "Note: pay nobody yet.\n\n---\n\nMore soon.";
    let files = [
        "---\nfrom: maya\nsubject: Deck\n...\n",
        "---\nfrom: maya\nsubject: Deck\n\n",
        "---\nsubject: Deck\nfrom: maya\n…\n\n",
        "from: maya\nsubject: Deck\n...\n",
    ]
    .map(|header| format!("{header}{body}"));
    let (_fleet, mini) = push_letters(&files.each_ref().map(String::as_str));
    let letters = list_letters(&mini);
    for (key, expected) in [("body", body), ("subject", "Deck"), ("from", "maya")] {
        assert_eq!(get_column(&letters, key), [expected; 4]);
    }
    assert_eq!(list_problem_kinds(&mini), [""; 0]);
}

#[test]
fn a_problem_names_each_line_that_cannot_be_read() {
    let cases = [
        (
            "---\nfrom: maya\n<<<<<<< HEAD\nsubject: A\n=======\nsubject: B\n>>>>>>> x\n---\nText",
            "line 3 is a merge conflict marker; line 6 gives `subject:` a second value",
        ),
        (
            "from: maya\n\nText\n<<<<<<< HEAD\nYes\n=======\nNo\n>>>>>>> x",
            "line 4 is a merge conflict marker",
        ),
        (
            "<<<<<<< HEAD\n---\nfrom: maya\n---\nText\n=======\n>>>>>>> x",
            "cannot be read: line 1 is a merge conflict marker",
        ),
        (
            "\n---\nfrom: maya\ndue: 2047-01-08\nDue: 2047-02-09\n---\nText",
            "line 5 gives `due:` a second value",
        ),
        ("from: maya\nfrom: noor\n\nText", "line 2 gives `from:`"),
        (
            "from: maya\nknid: question\nto: craig\n\nText",
            "resembles `kind:`",
        ),
        (
            "---\nsubject: Text\nkind question\nfrom: maya\n---\nText",
            "line 3 is not",
        ),
        (
            "from: maya\nurgent: very\nby: Friday\n\nText",
            "`urgent:`; `by:`",
        ),
    ];
    let (_fleet, mini) = push_letters(&cases.map(|(file, _)| file));
    let problems = get_column(&mini.list_problems(), "what");
    assert_eq!(problems.len(), cases.len(), "{problems:#?}");
    for (index, (_, expected)) in cases.iter().enumerate() {
        let names_line =
            |what: &String| what.contains(&format!("craig/{index}.md")) && what.contains(expected);
        assert!(problems.iter().any(names_line), "{expected}: {problems:#?}");
    }
    let letters = mini.list_inbox("craig");
    assert_eq!(get_column(&letters, "subject"), ["Text"; 7]);
    assert_eq!(get_column(&letters, "due"), ["null"; 7]);
}

#[test]
fn a_quoted_conflict_is_no_problem() {
    let conflict = "<<<<<<< HEAD\nYes\n=======\nNo\n>>>>>>> x";
    let (_fleet, mini) = push_letters(&[&format!("from: maya\n\n```\n{conflict}\n```")]);
    mini.send("noor", "craig", "Which one?", conflict, &[]);
    assert_eq!(get_column(&mini.list_inbox("craig"), "id").len(), 2);
    assert_eq!(list_problem_kinds(&mini), [""; 0]);
}

#[test]
fn hidden_directories_are_skipped_but_purged() {
    let letter = "from: maya\norigin: harbour-co\n\nThe quokka signs.";
    let (fleet, mini) = push_letters(&[letter]);
    let clone = fleet.clone_mail();
    for path in [
        "postbox/inbox/craig/.history/0_20270108.md",
        "postbox/inbox/craig/2027/.trash/old.md",
        "postbox/inbox/craig/.stversions/0.md",
    ] {
        clone.write(path, letter);
    }
    clone.write("postbox/inbox/.obsidian/app.json", "{}").push();
    mini.sync();
    assert_eq!(get_column(&mini.list_inbox("craig"), "id").len(), 1);
    assert_eq!(list_problem_kinds(&mini), [""; 0]);

    mini.run(&["purge", "--origin", "harbour-co", "--yes"])
        .assert_success();
    assert_eq!(fleet.git(&["log", "--oneline", "-Squokka", "postbox"]), "");
}

#[test]
fn a_date_far_from_the_commit_is_replaced_by_it() {
    const COMMITTED: &str = "2027-01-05T12:00:00Z";
    let (fleet, _laptop, mini) = Fleet::pair();
    let clone = fleet.clone_mail();
    let signature = "<!-- postbox-sig v1 AAAA -->";
    for (name, header, trailer) in [
        ("future", "date: 2072-01-05", ""),
        ("march", "sent: 2026-03-07T10:00:00Z", ""),
        ("local-time", "sent: 2027-01-05 21:00", ""),
        ("2026-01-05-year-typo", "to: craig", ""),
        ("2072-01-05-file-name", "to: craig", ""),
        ("edited-copy", "sent: 2026-03-07T10:00:00Z", signature),
    ] {
        let file = format!("from: maya\n{header}\n\n{name}\n{trailer}");
        clone.write(&format!("postbox/inbox/craig/{name}.md"), file);
    }
    let near = "from: maya\ndate: 2027-01-04\n\nYesterday";
    clone.write("postbox/inbox/haiden/near.md", near);
    clone.push_at(COMMITTED);
    mini.sync();
    assert_eq!(
        get_column(&mini.list_inbox("craig"), "sent"),
        [COMMITTED; 6]
    );
    assert_eq!(mini.list_inbox("haiden")[0]["sent"], "2027-01-04T00:00:00Z");
}

/// The expected keys are those in the receipts that version 0.1.0 writes for these files.
#[test]
fn receipts_have_the_keys_that_the_first_release_derives() {
    let (fleet, mini) = push_letters(&[
        "---\nfrom: maya\nto: craig\n...\nOne\n\n---\nTwo",
        "---\nfrom: maya\nid: deck-review\n\nOne\n\n---\nTwo",
        "---\nfrom: maya\n...\nID: invoice-2231\nTo: the client\n---\nTwo",
        "from: maya\nto: haiden\nto: craig\nid: first-id\nid: second-id\n\nOne",
    ]);
    mini.sync();
    let objects = fleet.dump_objects();
    for (id, version) in [
        ("0kqzy57jz7z71mhdpy87axvs04", "f03da943f1ca7789"),
        ("1k1bmcs7yhqdc76f5n39fnfgbe", "9c9731297160a2bf"),
        ("first-id", "6f5becc6e025ad32"),
        ("invoice-2231", "b1d8c788c096e539"),
    ] {
        let key = format!(r#""letter":"{id}","version":"{version}""#);
        assert!(objects.contains(&key), "{key}");
    }
}
