//! `fleet.yaml`: what tightens applies at once, and what loosens waits for each machine's founder.

use postbox::internals::mail::Fleet as Rules;
use postbox::internals::platform::Clock;
use serde_json::json;

use super::*;

const FLEET_FILE: &str = "postbox/fleet.yaml";
const PHONE: &str = "+44 7911 123456";

fn get_effective_rules(machine: &Machine) -> Rules {
    machine
        .open_engine(Clock::default())
        .load_roster()
        .unwrap()
        .fleet
}

#[test]
fn looser_rules_wait_for_the_founder() {
    let (fleet, laptop, mini) = Fleet::pair();
    let (before, file) = (
        get_effective_rules(&mini),
        read_from_tip(&fleet, FLEET_FILE),
    );
    let looser = file
        .replace("harbour-co]", "harbour-co, side-job]")
        .replace("allowed: []", &format!("allowed: [\"{PHONE}\"]"))
        .replace("minutes: 30", "minutes: 3000");
    push_file(&fleet, FLEET_FILE, looser);
    // A founder's next edit signs the file, but vouches only for what that founder added.
    laptop
        .run(&["origin", "remove", "harbour-co"])
        .assert_success();
    laptop
        .run(&["origin", "add", "harbour-co"])
        .assert_success();
    mini.sync();
    mini.run(&["origin", "add", "harbour-co"]).assert_success();
    assert_on_synced_rebuilt_and_new_machine(&fleet, &mini, |machine| {
        assert_eq!(get_effective_rules(machine), before);
        assert_problems(machine, &["looser-rules"; 3]);
    });
    let send = || {
        mini.try_send(
            "craig",
            "aimee",
            "Phone",
            &format!("Call my mobile on {PHONE}."),
            &[],
        )
    };
    assert_eq!(send().code, 3);

    assert!(
        mini.run(&["machine", "accept", "--rules"])
            .assert_success()
            .contains("side-job")
    );
    assert_problems(&mini, &[]);
    send().assert_success();
    assert_eq!(get_effective_rules(&laptop), before);
}

#[test]
fn a_new_client_is_one_step_for_each_founder() {
    let (fleet, laptop, mini) = Fleet::pair();
    let with_acme = json!(["northwind", "harbour-co", "acme-ltd"]);
    assert_eq!(laptop.run_json(&["origin", "add", "Acme Ltd."]), with_acme);
    assert_eq!(
        fleet
            .join("desktop", "dan", &[])
            .run_json(&["origin", "list"]),
        with_acme
    );
    mini.sync();
    assert_problems(&mini, &["looser-rules"]);
    let tip = fleet.get_tip();
    assert_eq!(mini.run_json(&["origin", "add", "acme-ltd"]), with_acme);
    assert_problems(&mini, &[]);
    assert_eq!(fleet.get_tip(), tip);
}

#[test]
fn a_replayed_file_brings_no_client_back() {
    let (fleet, laptop, mini) = Fleet::pair();
    laptop.run(&["origin", "add", "acme"]).assert_success();
    let with_acme = read_from_tip(&fleet, FLEET_FILE);
    laptop.run(&["origin", "remove", "acme"]).assert_success();
    push_file(&fleet, FLEET_FILE, with_acme);
    assert_on_synced_rebuilt_and_new_machine(&fleet, &mini, |machine| {
        assert_eq!(
            machine.run_json(&["origin", "list"]),
            json!(["northwind", "harbour-co"])
        );
        assert_problems(machine, &["looser-rules"]);
    });
}

#[test]
fn it_is_read_as_people_save_it() {
    let (fleet, _laptop, mini) = Fleet::pair();
    let id = read_fleet_id(&fleet);
    let raw = format!(
        "# Our rules\nFormat: 1\nID: {id}\nname: 2027\norigins:\n  - Northwind\n  - Harbour Co.  # since May\n\
         allowed:\nlimits:\n  letters_per_10_minutes: LIMIT\nsealed: No\nnotes: ask Maya\n"
    );
    let windows = |text: String| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |text: String| {
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    let with_limit = |limit: usize| raw.replace("LIMIT", &limit.to_string());
    for (limit, bytes) in [
        (10, raw.replace("LIMIT", "\"10\"").into_bytes()),
        (9, with_limit(9).into_bytes()),
        (8, windows(with_limit(8)).into_bytes()),
        (7, utf16(windows(with_limit(7)))),
    ] {
        push_file(&fleet, FLEET_FILE, bytes);
        mini.sync();
        assert_problems(&mini, &[]);
        let rules = get_effective_rules(&mini);
        assert_eq!(
            (
                rules.limits.letters_per_10_minutes,
                rules.sealed,
                rules.origins.len()
            ),
            (limit, false, 2)
        );
    }
}

#[test]
fn a_broken_file_names_its_fault_and_leaves_the_last_good_one_in_force() {
    let (fleet, laptop, mini) = Fleet::pair();
    let (before, file) = (
        get_effective_rules(&mini),
        read_from_tip(&fleet, FLEET_FILE),
    );
    for (broken, fault) in [
        (
            file.replace("sealed: true", "seal: false"),
            "write `sealed`",
        ),
        (
            file.replace("letters_per_10_minutes", "letters-per-10-minutes"),
            "write `letters_per_10_minutes`",
        ),
        (
            file.replace("sealed: true", "sealed: never"),
            "true or false",
        ),
        (
            file.replace("[northwind, harbour-co]", "northwind, harbour-co"),
            "origins",
        ),
        (
            file.replace("[northwind, harbour-co]", "[]"),
            "must name the firm",
        ),
        (file.replace("  letters", "\tletters"), "a tab"),
        (
            file.replace("minutes: 30", "minutes: lots"),
            "not a whole number",
        ),
        (
            file.replace(read_fleet_id(&fleet).as_str(), "another-fleet"),
            "not this fleet's",
        ),
    ] {
        push_file(&fleet, FLEET_FILE, broken);
        mini.sync();
        assert_problems(&mini, &["roster-file"]);
        assert!(
            mini.list_problems()[0]["what"]
                .as_str()
                .unwrap()
                .contains(fault),
            "{}",
            mini.list_problems()
        );
    }
    let clone = fleet.clone_mail();
    clone.git(&["rm", "-q", FLEET_FILE]);
    clone.push();
    let id = laptop.send("aimee", "craig", "Still", "Mail flows.", &[]);
    assert_on_synced_rebuilt_and_new_machine(&fleet, &mini, |machine| {
        assert_eq!(get_effective_rules(machine), before);
        assert_eq!(machine.get_letter(&id)["verified"], true);
    });
    mini.run(&["resend", "--all"]).assert_success();
    assert_problems(&mini, &[]);
}

#[test]
fn a_newer_format_gets_no_writes() {
    let (fleet, laptop, _mini) = Fleet::pair();
    push_file(&fleet, FLEET_FILE, "format: 2\nsomething: else\n");
    let tip = fleet.get_tip();
    laptop.sync();
    assert_problems(&laptop, &["needs-upgrade"]);
    laptop
        .try_send("aimee", "craig", "Hello", "Anyone?", &[])
        .assert_failure(1, "upgrade Postbox");
    let init = build_init_args(fleet.url(), "dan", "desktop");
    fleet
        .create_machine("desktop")
        .run(&init)
        .assert_failure(1, "upgrade Postbox");
    assert_eq!(fleet.get_tip(), tip);
}
