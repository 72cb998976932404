//! A fleet as the first release stored it, which every later version must open without loss.
//! Never edit `tests/data/format-1`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use postbox::internals::platform::Clock;
use postbox::internals::query;
use postbox::internals::setup::install::InstallManifest;

use super::{list_files_below, list_problem_kinds};
use crate::support::{Fleet, Machine, Runnable, Session, get_column};

fn get_fixture_path() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1")
}

fn unpack_home(fleet: &Fleet, name: &str) -> Machine {
    let (machine, stored) = (fleet.create_machine(name), get_fixture_path().join(name));
    let root = fleet.remote.parent().unwrap().to_str().unwrap();
    for file in list_files_below(&stored) {
        let text = std::fs::read_to_string(&file)
            .unwrap()
            .replace("@ROOT@", root);
        let path = machine.home.join(file.strip_prefix(&stored).unwrap());
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("sql") => rusqlite::Connection::open(path.with_extension("db"))
                .unwrap()
                .execute_batch(&text)
                .unwrap(),
            // Hosts' secret scanners would refuse even a sample key.
            Some("reversed") => std::fs::write(
                path.with_extension(""),
                text.chars().rev().collect::<String>(),
            )
            .unwrap(),
            _ => std::fs::write(path, text).unwrap(),
        }
    }
    let git = |args: &[&str]| {
        machine
            .program("git")
            .args(["--git-dir", "postbox/mail.git"])
            .args(args)
            .run()
            .assert_success()
    };
    git(&["init", "-q", "--bare"]);
    git(&[
        "fetch",
        "-q",
        fleet.url(),
        "postbox:refs/postbox/tip",
        "refs/postbox/presence/*:refs/postbox/presence/*",
    ]);
    machine
}

fn unpack_fleet() -> (Fleet, Machine, Machine) {
    let fleet = Fleet::new();
    let history = std::fs::read(get_fixture_path().join("remote.fast-export")).unwrap();
    let mut import = fleet.create_machine("host").program("git");
    import
        .args(["--git-dir", fleet.url(), "fast-import", "--quiet"])
        .run_with_stdin(history)
        .assert_success();
    let (laptop, mini) = (unpack_home(&fleet, "laptop"), unpack_home(&fleet, "mini"));
    (fleet, laptop, mini)
}

/// Each letter by its subject, with one of its fields.
fn map_letters_by_subject(machine: &Machine, field: &str) -> BTreeMap<String, String> {
    let origins =
        ["northwind", "harbour-co", "unknown"].map(|origin| machine.run_json(&["search", origin]));
    origins
        .iter()
        .flat_map(|found| {
            get_column(found, "subject")
                .into_iter()
                .zip(get_column(found, field))
        })
        .collect()
}

#[track_caller]
fn assert_contains_all(output: String, phrases: &[&str]) {
    for phrase in phrases {
        assert!(output.contains(phrase), "no {phrase:?} in:\n{output}");
    }
}

#[test]
fn format_1_opens_whole() {
    let (fleet, laptop, mini) = unpack_fleet();
    let states = [
        ("Allowed", "arrived"),
        ("Answered", "answered"),
        ("Board", "arrived"),
        ("Closed", "closed"),
        ("Deleted", "queued"),
        ("Never left", "recalled"),
        ("Open", "arrived"),
        ("Queued", "queued"),
        ("Re: Answered", "arrived"),
        ("Re: Closed", "arrived"),
        ("Recalled", "recalled"),
        ("Released", "arrived"),
        ("Remembered", "delivered"),
        ("Rung", "arrived"),
        ("Sealed and read", "delivered"),
        ("Sealed and waiting", "arrived"),
        ("Triaged", "delivered"),
        ("Typed", "arrived"),
        ("Waking", "arrived"),
    ];
    let states =
        BTreeMap::from(states.map(|(subject, state)| (subject.to_owned(), state.to_owned())));
    assert_eq!(
        fleet.run_offline(|| map_letters_by_subject(&laptop, "state")),
        states
    );

    for machine in [&laptop, &mini, &laptop] {
        machine.sync();
        machine.run(&["--tick"]).assert_success();
        machine.run(&["digest"]).assert_success();
    }
    assert_eq!(
        list_problem_kinds(&laptop),
        [
            "missing-from-remote",
            "machine-claim",
            "looser-rules",
            "unreadable-file"
        ]
    );
    assert_contains_all(mini.list_problems().to_string(), &["+44 20 7946 0958"]);
    laptop.run(&["resend", "--all"]).assert_success();
    laptop.run(&["machine", "accept", "mini"]).assert_success();
    for machine in [&laptop, &mini] {
        machine.sync();
        machine
            .run(&["machine", "accept", "--rules"])
            .assert_success();
    }
    for machine in [&laptop, &mini] {
        let mut unverified = map_letters_by_subject(machine, "verified");
        unverified.retain(|_, is_verified| is_verified == "false");
        assert_eq!(Vec::from_iter(unverified.keys()), ["Typed"]);
        let mut problems = list_problem_kinds(machine);
        // These two depend on how long ago the fleet was stored.
        problems.retain(|kind| kind != "worker" && kind != "doorbell");
        assert_eq!(problems, ["unreadable-file"], "{}", machine.list_problems());
        assert_contains_all(
            machine.run(&["origin", "list"]).assert_success(),
            &["harbour-co", "lakeside"],
        );
        assert_contains_all(
            machine.run(&["machine", "list"]).assert_success(),
            &["studio", "retired"],
        );
        assert_contains_all(
            machine.run(&["agents"]).assert_success(),
            &["Builds the decks", "studio-team", "retired", "off"],
        );
        let ids = map_letters_by_subject(machine, "id");
        assert_eq!(
            machine.get_letter(&ids["Sealed and read"])["body"],
            "The sealed deck price is agreed."
        );
        assert_eq!(machine.get_letter(&ids["Answered"])["due"], "2027-01-08");
        assert_eq!(machine.get_letter(&ids["Released"])["released_by"], "maya");
        assert_eq!(machine.get_letter(&ids["Deleted"])["verified"], true);
    }

    let (aimee, craig) = (
        Session::new(&laptop, "session-aimee"),
        Session::new(&mini, "session-craig"),
    );
    assert_contains_all(
        aimee.run_turn("2"),
        &["Yes, the deck goes on Friday.", "repeat"],
    );
    assert_contains_all(
        aimee.run(&["handoff", "show"]).assert_success(),
        &["The deck is half done."],
    );
    assert_contains_all(
        craig.run_turn("2"),
        &["The sealed deck is waiting.", "Queued", "Typed"],
    );
    assert_contains_all(craig.run(&["tasks"]).assert_success(), &["Triaged"]);
    assert_eq!(mini.list_inbox("rover"), serde_json::json!([]));
    assert_contains_all(laptop.run(&["wall", "held"]).assert_success(), &["Held"]);
    assert_contains_all(
        laptop.run(&["wall", "private", "list"]).assert_success(),
        &["Blue Heron"],
    );
    assert_eq!(laptop.run_json(&["status"])["spend"]["caps"]["wakes"], 7);
    let engine = laptop.open_engine(Clock::default());
    assert_eq!(
        query::list_drafts(&engine).unwrap()[0].draft.subject,
        "Half written"
    );
    assert!(
        query::get_last_viewed(&engine)
            .unwrap()
            .to_string()
            .starts_with("2027-01-04T13")
    );
    let installed = InstallManifest::read(&engine).unwrap();
    assert_eq!(installed.profiles[0].directory, laptop.home.join("profile"));
    assert!(installed.scheduled.unwrap().binary.ends_with("bin/postbox"));

    let new = mini.send(
        "craig",
        "aimee",
        "New",
        "The old keys still sign.",
        &["--sealed"],
    );
    laptop.sync();
    assert_eq!(laptop.get_letter(&new)["verified"], true);
    assert!(!fleet.dump_objects().contains("Sent in error"));
    for machine in [&laptop, &mini] {
        assert!(
            !postbox::internals::store::StateDatabase::is_marked_damaged(
                &machine.home.join("state.db")
            )
        );
    }
}
