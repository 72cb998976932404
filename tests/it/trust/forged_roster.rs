//! Forged, altered, copied and replayed files of machines and mailboxes.

use serde_json::json;

use super::*;

const AIMEE: &str = "postbox/mailboxes/aimee.yaml";
const LAPTOP: &str = "postbox/machines/laptop.yaml";

#[test]
fn a_key_or_a_mailbox_changed_by_hand_is_ignored_until_it_is_put_back() {
    let (fleet, laptop, mini) = Fleet::pair();
    let unknown_party = Signer::generate().unwrap();
    let (own_key, other_key) = (
        read_signing_key(&laptop).public_key().unwrap(),
        unknown_party.public_key().unwrap(),
    );
    let newer = |path| read_from_tip(&fleet, path).replace("revision: 1", "revision: 2");
    let swapped = newer(LAPTOP).replace(&own_key, &other_key);
    let moved = newer(AIMEE).replace("[laptop]", "[mini]");
    let daisy = newer("postbox/mailboxes/daisy.yaml").replace("[laptop]", "[mini]");
    let clone = fleet.clone_mail();
    clone.git(&["rm", "-q", "postbox/mailboxes/maya.yaml"]);
    clone
        .write(
            LAPTOP,
            sign_file(
                &fleet,
                &unknown_party,
                Namespace::Machine,
                strip_signature(&swapped),
            ),
        )
        .write(AIMEE, moved)
        .write(
            "postbox/mailboxes/daisy.yaml",
            sign_file(
                &fleet,
                &unknown_party,
                Namespace::Mailbox,
                strip_signature(&daisy),
            ),
        )
        .write(
            "postbox/inbox/craig/a.md",
            sign_file(
                &fleet,
                &unknown_party,
                Namespace::Letter,
                &build_letter_from_aimee("swapped-key", "laptop"),
            ),
        )
        .push();
    let real = laptop.send("aimee", "craig", "Real", "Unharmed.", &[]);

    assert_on_synced_rebuilt_and_new_machine(&fleet, &mini, |machine| {
        assert_problems(machine, &["roster-file"; 4]);
        assert_eq!(machine.get_letter("swapped-key")["verified"], false);
        assert_eq!(machine.get_letter(&real)["verified"], true);
        for name in ["aimee", "daisy", "maya"] {
            assert_eq!(
                get_mailbox_row(machine, name)["machines"],
                json!(["laptop"])
            );
        }
    });
    mini.run(&["resend", "--all"]).assert_success();
    for machine in [
        laptop,
        mini,
        fleet.create_machine("latecomer"),
        fleet.join("later", "lou", &[]),
    ] {
        machine.sync();
        assert_problems(&machine, &[]);
    }
}

#[test]
fn a_copied_or_invented_mailbox_is_nobody() {
    let (fleet, _laptop, mini) = Fleet::pair();
    let aimee = read_from_tip(&fleet, AIMEE);
    let invented = strip_signature(&aimee).replace("aimee", "boss");
    fleet
        .clone_mail()
        .write("postbox/mailboxes/copy.yaml", &aimee)
        .write("postbox/machines/copy.yaml", read_from_tip(&fleet, LAPTOP))
        .write(
            "postbox/mailboxes/boss.yaml",
            sign_file(
                &fleet,
                &Signer::generate().unwrap(),
                Namespace::Mailbox,
                &invented,
            ),
        )
        .push();
    assert_on_synced_rebuilt_and_new_machine(&fleet, &mini, |machine| {
        assert_problems(machine, &["roster-file"; 3]);
        let rows = [
            get_mailbox_row(machine, "copy"),
            get_mailbox_row(machine, "boss"),
            get_machine_row(machine, "copy"),
        ];
        assert!(rows.iter().all(Value::is_null), "{rows:?}");
    });
}

#[test]
fn a_replayed_file_switches_nothing_back_on() {
    let (fleet, laptop, mini) = Fleet::pair();
    let before = [AIMEE, LAPTOP].map(|path| read_from_tip(&fleet, path));
    laptop.run(&["agent", "off", "aimee"]).assert_success();
    mini.run(&["machine", "retire", "laptop"]).assert_success();
    fleet
        .clone_mail()
        .write(AIMEE, &before[0])
        .write(LAPTOP, &before[1])
        .push();
    assert_on_synced_rebuilt_and_new_machine(&fleet, &mini, |machine| {
        assert_eq!(get_mailbox_row(machine, "aimee")["state"], "off");
        assert_eq!(get_machine_row(machine, "laptop")["state"], "retired");
        assert_problems(machine, &["roster-file"; 2]);
    });
}

#[test]
fn a_machine_cannot_silence_another_by_listing_its_key() {
    let (fleet, laptop, mini) = Fleet::pair();
    let unknown_party = Signer::generate().unwrap();
    let keys = format!("keys: [\"{}\", ", unknown_party.public_key().unwrap());
    let file = strip_signature(&read_from_tip(&fleet, LAPTOP))
        .replace("name: laptop", "name: echo")
        .replace("keys: [", &keys);
    push_file(
        &fleet,
        "postbox/machines/echo.yaml",
        sign_file(&fleet, &unknown_party, Namespace::Machine, &file),
    );
    laptop.run(&["agent", "add", "erin"]).assert_success();
    assert_on_synced_rebuilt_and_new_machine(&fleet, &mini, |machine| {
        assert_eq!(get_machine_row(machine, "echo"), Value::Null);
        assert_eq!(
            get_mailbox_row(machine, "erin")["machines"],
            json!(["laptop"])
        );
    });
}

#[test]
fn a_member_cannot_take_or_freeze_anothers_mailbox() {
    let (fleet, laptop, mini) = Fleet::pair();
    let file = read_from_tip(&fleet, AIMEE);
    let revised = |revision: u64| {
        strip_signature(&file).replace("revision: 1", &format!("revision: {revision}"))
    };
    push_file(
        &fleet,
        AIMEE,
        sign_file(
            &fleet,
            &read_signing_key(&mini),
            Namespace::Mailbox,
            &revised(u64::MAX),
        ),
    );
    laptop.sync();
    assert_problems(&laptop, &["roster-file"]);

    push_file(
        &fleet,
        AIMEE,
        sign_file(
            &fleet,
            &read_signing_key(&mini),
            Namespace::Mailbox,
            &revised(2).replace("[laptop]", "[mini]"),
        ),
    );
    // Putting the old file back hides the claim from nobody.
    push_file(&fleet, AIMEE, &file);
    laptop.sync();
    assert_problems(&laptop, &["machine-claim"]);
    assert_eq!(
        get_mailbox_row(&laptop, "aimee")["machines"],
        json!(["laptop"])
    );
}

#[test]
fn a_persons_merge_rolls_nothing_back() {
    let (fleet, laptop, mini) = Fleet::pair();
    let clone = fleet.clone_mail();
    laptop.run(&["origin", "add", "acme"]).assert_success();
    mini.run(&["agent", "add", "erin"]).assert_success();
    laptop.sync();
    clone.write("postbox/inbox/craig/note.md", "from: maya\n\nHello.");
    clone.git(&["add", "-A"]);
    clone.git(&["commit", "-qm", "A note"]);
    clone.git(&[
        "pull",
        "-q",
        "--no-rebase",
        "--no-edit",
        "origin",
        "postbox",
    ]);
    clone.git(&["push", "-q", "origin", "postbox"]);
    assert_on_synced_rebuilt_and_new_machine(&fleet, &laptop, |machine| {
        assert_problems(machine, &[]);
        assert_eq!(
            machine.run_json(&["origin", "list"]),
            json!(["northwind", "harbour-co", "acme"])
        );
        assert_eq!(
            get_mailbox_row(machine, "erin")["machines"],
            json!(["mini"])
        );
    });
}
