//! Letters that the host cannot read.

use serde_json::json;

use super::*;

const BODY: &str = "The merger closes on Friday.";

fn send_sealed(machine: &Machine, to: &str) -> String {
    machine.send("aimee", to, "Context", BODY, &["--sealed"])
}

fn is_on_tip(fleet: &Fleet, id: &str) -> bool {
    fleet.list_files().iter().any(|path| path.contains(id))
}

#[test]
fn only_its_parties_read_it_and_it_leaves_once_all_have_it() {
    let (fleet, laptop, mini) = Fleet::pair();
    let desktop = fleet.join("desktop", "dan", &[]);
    let id = send_sealed(&laptop, "craig,haiden");
    desktop.sync();
    assert_ne!(desktop.get_letter(&id)["body"], BODY);
    assert_eq!(desktop.run_json(&["search", "merger"]), json!([]));

    mini.sync();
    assert!(mini.bind_session("craig").run_turn("1").contains(BODY));
    mini.sync();
    assert!(is_on_tip(&fleet, &id));
    assert_eq!(
        mini.run_json(&["read", &id, "--as", "haiden"])["body"],
        BODY
    );
    mini.sync();
    assert!(!is_on_tip(&fleet, &id));
    assert!(!fleet.dump_objects().contains("merger"));

    for machine in [&laptop, &mini] {
        machine.sync();
        delete_index(machine);
        let letter = machine.get_letter(&id);
        assert_eq!(
            json!([letter["body"], letter["state"], letter["verified"]]),
            json!([BODY, "delivered", true])
        );
        assert_problems(machine, &[]);
    }
    desktop.sync();
    assert_problems(&desktop, &[]);
}

#[test]
fn a_reply_is_sealed_and_the_wall_comes_first() {
    let (fleet, laptop, mini) = Fleet::pair();
    let id = send_sealed(&laptop, "craig");
    mini.sync();
    mini.run(&[
        "reply",
        &id,
        "--as",
        "craig",
        "--body",
        "The merger is noted.",
    ])
    .assert_success();
    assert!(!fleet.dump_objects().contains("merger"));
    let held = laptop.try_send(
        "aimee",
        "craig",
        "Phone",
        "My mobile is +44 7911 123456.",
        &["--sealed"],
    );
    assert_eq!(held.code, 3);
}

#[test]
fn one_pickup_wins_on_a_founders_two_machines() {
    let (fleet, laptop, mini) = Fleet::pair();
    let desktop = fleet.join("desktop", "noor", &[]);
    mini.sync();
    mini.run(&["machine", "accept", "desktop"]).assert_success();
    laptop.sync();
    let id = send_sealed(&laptop, "noor");
    mini.sync();
    desktop.sync();
    assert_eq!(get_column(&desktop.run_json(&["drain"]), "body"), [BODY]);
    desktop.sync();
    mini.sync();
    assert_eq!(mini.run_json(&["drain"]), json!([]));
    assert!(!is_on_tip(&fleet, &id));
}

#[test]
fn a_fleet_can_forbid_it() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let file = read_from_tip(&fleet, "postbox/fleet.yaml");
    for rules in [file.replace("sealed: true", "sealed: false"), file] {
        push_file(&fleet, "postbox/fleet.yaml", rules);
        laptop.sync();
        laptop
            .try_send("aimee", "craig", "Context", BODY, &["--sealed"])
            .assert_failure(4, "forbids sealed");
    }
    laptop
        .run(&["machine", "accept", "--rules"])
        .assert_success();
    send_sealed(&laptop, "craig");
}

#[test]
fn malformed_ciphertext_is_one_problem_and_blocks_nothing() {
    for is_signed in [false, true] {
        let (fleet, laptop, mini) = Fleet::pair();
        let path = find_path(&fleet, &[&send_sealed(&laptop, "craig")]);
        let broken = read_from_tip(&fleet, &path).replace("FILE-----\nY", "FILE-----\n*");
        let resigned = sign_file(
            &fleet,
            &read_signing_key(&laptop),
            Namespace::Letter,
            strip_signature(&broken),
        );
        push_file(
            &fleet,
            &path,
            if is_signed {
                resigned
            } else {
                broken.into_bytes()
            },
        );
        laptop.send("aimee", "craig", "Next", "Unharmed.", &[]);
        mini.sync();
        assert_problems(&mini, &["unreadable-file"]);
        let offered = mini.bind_session("craig").run_turn("1");
        assert!(
            offered.contains("Unharmed.") && !offered.contains("AGE"),
            "{offered}"
        );
    }
}

#[test]
fn a_malformed_key_is_one_problem_and_blocks_no_other_mail() {
    let (fleet, laptop, mini) = Fleet::pair();
    let path = "postbox/machines/mini.yaml";
    let broken = read_from_tip(&fleet, path)
        .replace("seal_key: age1", "seal_key: oops")
        .replace("revision: 1", "revision: 2");
    push_file(
        &fleet,
        path,
        sign_file(
            &fleet,
            &read_signing_key(&mini),
            Namespace::Machine,
            strip_signature(&broken),
        ),
    );
    laptop.sync();
    assert_problems(&laptop, &["roster-file"]);
    laptop
        .try_send("aimee", "craig", "Context", BODY, &["--sealed"])
        .assert_failure(1, "cannot be sealed");
    send_sealed(&laptop, "daisy");
    let id = laptop.send("aimee", "craig", "Plain", "Unharmed.", &[]);
    mini.sync();
    assert_eq!(get_column(&mini.list_inbox("craig"), "id"), [id]);
}

#[test]
fn it_follows_an_agent_that_moves() {
    let (fleet, laptop, mini) = Fleet::pair();
    let desktop = fleet.join("desktop", "dan", &[]);
    let id = send_sealed(&laptop, "craig");
    mini.sync();
    mini.run(&["agent", "move", "craig", "desktop"])
        .assert_success();
    desktop.sync();
    assert_problems(&desktop, &["unreadable-file"]);
    assert_eq!(desktop.run_json(&["drain", "--as", "craig"]), json!([]));
    assert!(
        !desktop
            .run(&["read", &id, "--as", "craig"])
            .stdout
            .contains(BODY)
    );
    desktop.sync();
    assert!(is_on_tip(&fleet, &id));

    assert!(
        laptop
            .run(&["resend", &id])
            .assert_success()
            .contains("Sealed again")
    );
    desktop.sync();
    assert_eq!(
        get_column(&desktop.run_json(&["drain", "--as", "craig"]), "body"),
        [BODY]
    );
    desktop.sync();
    assert_problems(&desktop, &[]);
    assert!(
        !fleet
            .list_files()
            .iter()
            .any(|path| path.contains("/inbox/"))
    );
}

#[test]
fn a_new_laptop_opens_it_with_the_old_seal_key() {
    let (fleet, laptop, mini) = Fleet::pair();
    send_sealed(&laptop, "craig");
    let new = fleet.create_machine("new");
    std::fs::create_dir(&new.home).unwrap();
    std::fs::copy(mini.home.join("seal.key"), new.home.join("seal.key")).unwrap();
    replace_machine(&fleet, &new, "noor", "new", "mini");
    assert_eq!(
        get_column(&new.run_json(&["drain", "--as", "craig"]), "body"),
        [BODY]
    );
}
