//! New laptops, second machines, and people leaving.

use postbox::internals::query;
use postbox::internals::store::state::Notification;
use serde_json::json;

use super::*;

#[test]
fn two_people_read_out_the_same_fingerprints() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let fingerprint = |on, of| {
        get_machine_row(on, of)["fingerprint"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    assert_eq!(fingerprint(&laptop, "mini"), fingerprint(&mini, "mini"));
    assert_eq!(fingerprint(&laptop, "laptop"), fingerprint(&mini, "laptop"));
    assert_ne!(fingerprint(&laptop, "laptop"), fingerprint(&laptop, "mini"));
    assert!(
        mini.run(&["machine", "list"])
            .assert_success()
            .contains(&fingerprint(&laptop, "laptop"))
    );
}

#[test]
fn a_machine_that_joins_or_is_retired_raises_one_notice() {
    let (fleet, laptop, mini) = Fleet::pair();
    let count_desktop_notifications = || {
        laptop.sync();
        let engine = laptop.open_engine(postbox::internals::platform::Clock::default());
        let raised: Vec<Notification> = engine.state().unwrap().update(std::mem::take).unwrap();
        raised
            .iter()
            .filter(|notification| notification.text.contains("desktop"))
            .count()
    };
    let desktop = fleet.join("desktop", "dan", &[]);
    assert_eq!(count_desktop_notifications(), 1);
    desktop.run(&["agent", "add", "erin"]).assert_success();
    assert_eq!(count_desktop_notifications(), 0);
    mini.sync();
    mini.run(&["machine", "retire", "desktop"]).assert_success();
    assert_eq!(count_desktop_notifications(), 1);
}

#[test]
fn only_founders_decide_whom_to_trust() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let aimee = laptop.bind_session("aimee");
    for command in [
        &["machine", "accept", "mini"][..],
        &["machine", "accept", "--rules"],
        &["machine", "retire", "mini"],
        &["origin", "add", "acme"],
        &["purge", "--origin", "harbour-co", "--yes"],
        &["resend", "--all"],
    ] {
        aimee.run(command).assert_failure(4, "founder");
    }
    laptop
        .run(&["machine", "retire", "minni"])
        .assert_failure(4, "laptop, mini");
}

#[test]
fn a_founders_second_machine_is_accepted_once_on_the_first() {
    let (fleet, laptop, mini) = Fleet::pair();
    let desktop = fleet.join("desktop", "maya", &[]);
    let from_desktop = desktop.send("maya", "craig", "Hello", "From the desktop.", &[]);
    for machine in [&laptop, &mini] {
        machine.sync();
        assert_problems(machine, &["machine-claim"]);
        assert_eq!(machine.get_letter(&from_desktop)["verified"], false);
    }

    laptop
        .run(&["machine", "accept", "desktop"])
        .assert_success();
    for machine in [&laptop, &mini, &desktop] {
        machine.sync();
        assert_problems(machine, &[]);
        assert_eq!(machine.get_letter(&from_desktop)["verified"], true);
    }

    let id = mini.send("craig", "maya", "Both", "Read me anywhere.", &[]);
    for machine in [&laptop, &desktop] {
        machine.sync();
        assert_eq!(get_column(&machine.list_inbox("maya"), "id"), [id.as_str()]);
    }
    desktop.run(&["read", &id]).assert_success();
    desktop.sync();
    laptop.sync();
    assert_eq!(laptop.list_inbox("maya"), json!([]));
}

#[test]
fn a_replaced_laptop_loses_no_letter() {
    for name in ["air", "laptop"] {
        let (fleet, laptop, mini) = Fleet::pair();
        let read = mini.send("craig", "aimee", "Read", "Already read.", &[]);
        let arrived = mini.send("craig", "aimee", "Arrived", "Fetched, not read.", &[]);
        laptop.sync();
        laptop
            .run(&["read", &read, "--as", "aimee"])
            .assert_success();
        let old = laptop.send("aimee", "craig", "Old", "From the old one.", &[]);
        let unfetched = mini.send("craig", "aimee,maya", "Unfetched", "Never fetched.", &[]);

        let new = fleet.create_machine("new");
        assert!(
            replace_machine(&fleet, &new, "maya", name, "laptop")
                .contains("postbox wall private add")
        );
        let meanwhile = mini.send("craig", "aimee", "Meanwhile", "Before accepting.", &[]);
        new.sync();
        assert_eq!(
            get_column(&new.list_inbox("maya"), "id"),
            [unfetched.as_str()]
        );
        let drained = new.run_json(&["drain", "--as", "aimee"]);
        assert_eq!(
            get_column(&drained, "id"),
            [arrived.as_str(), &unfetched, &meanwhile]
        );
        new.run(&["agent", "add", "erin"]).assert_success();
        let fresh = new.send("aimee", "craig", "New", "From the new one.", &[]);
        assert_problems(&new, &[]);

        mini.sync();
        assert_problems(&mini, &["machine-claim"]);
        let fingerprint = get_machine_row(&new, name)["fingerprint"].clone();
        assert!(
            mini.run(&["machine", "list"])
                .assert_success()
                .contains(fingerprint.as_str().unwrap())
        );
        assert_eq!(mini.get_letter(&fresh)["verified"], false);
        mini.run(&["machine", "accept", name]).assert_success();
        assert_on_synced_rebuilt_and_new_machine(&fleet, &mini, |machine| {
            assert_problems(machine, &[]);
            assert_eq!(machine.get_letter(&old)["verified"], true);
            assert_eq!(machine.get_letter(&fresh)["verified"], true);
            assert_eq!(machine.get_letter_state(&read), "delivered");
            assert_eq!(machine.get_letter_state(&arrived), "delivered");
            assert_eq!(get_mailbox_row(machine, "erin")["machines"], json!([name]));
        });
    }
}

#[test]
fn a_replaced_laptop_still_sends_what_it_had_queued() {
    let (fleet, laptop, mini) = Fleet::pair();
    mini.send(
        "craig",
        "aimee",
        "Fetched",
        "Its receipt comes too late to count.",
        &[],
    );
    let stranded = laptop.send("aimee", "craig", "Late", "Never left.", &["--no-push"]);
    replace_machine(
        &fleet,
        &fleet.create_machine("air"),
        "maya",
        "air",
        "laptop",
    );
    laptop.sync();
    laptop.run(&["machine", "accept", "air"]).assert_success();
    let air = fleet.create_machine("air");
    air.sync();
    assert_problems(&air, &[]);
    assert_eq!(
        get_column(&air.run_json(&["search", "never"]), "id"),
        [stranded.as_str()]
    );
    laptop
        .try_send("maya", "craig", "More", "Too late.", &[])
        .assert_failure(4, "retired");
}

#[test]
fn a_retired_machine_says_which_letters_never_left() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send("aimee", "craig", "Late", "Never left.", &["--no-push"]);
    mini.run(&["machine", "retire", "laptop"]).assert_success();
    laptop.run(&["sync"]).assert_failure(1, "retired");
    assert!(
        laptop
            .list_problems()
            .to_string()
            .contains(&format!("never left: {}", &id[18..]))
    );
    assert!(
        laptop
            .run(&["thread", &id])
            .assert_success()
            .contains("Never left.")
    );
    mini.run(&["machine", "retire", "mini"])
        .assert_failure(4, "last machine");
}

#[test]
fn retiring_a_machine_shows_its_open_asks_and_ends_its_stale_warning() {
    let (_fleet, _laptop, mini) = Fleet::pair();
    let ask = mini.send("craig", "aimee", "Deck", "Ready?", &["--kind", "question"]);
    let clock = postbox::internals::platform::Clock::default();
    clock.advance(jiff::SignedDuration::from_hours(24 * 7));
    let is_stale = || {
        let machines = query::list_machines(&mini.open_engine(clock.clone())).unwrap();
        machines
            .iter()
            .any(|machine| machine.name.as_str() == "laptop" && machine.stale)
    };
    assert!(is_stale());

    let output = mini.run(&["machine", "retire", "laptop"]).assert_success();
    assert!(
        output.contains("access to the repo at its host") && output.contains(&ask[18..]),
        "{output}"
    );
    assert!(!is_stale());
    assert_problems(&mini, &["orphaned-ask"]);
    mini.run(&["agent", "move", "aimee", "mini"])
        .assert_success();
    mini.sync();
    assert_problems(&mini, &[]);
    assert_eq!(get_column(&mini.list_inbox("aimee"), "id"), [ask]);
}

#[test]
fn what_a_retired_machine_signs_later_counts_for_nothing() {
    let (fleet, laptop, mini) = Fleet::pair();
    let in_time = laptop.send("aimee", "craig", "In time", "Still good.", &[]);
    let (path, key) = ("postbox/machines/laptop.yaml", read_signing_key(&laptop));
    let active = read_from_tip(&fleet, path);
    mini.run(&["machine", "retire", "laptop"]).assert_success();
    let retired = read_from_tip(&fleet, path);

    // The letter goes in under the old machine file, and the retirement is put back afterwards.
    let late = sign_file(
        &fleet,
        &key,
        Namespace::Letter,
        &build_letter_from_aimee("backdated", "laptop"),
    );
    fleet
        .clone_mail()
        .write(path, &active)
        .write("postbox/inbox/craig/late.md", late)
        .push();
    push_file(&fleet, path, retired);
    let revived = strip_signature(&active).replace("revision: 1", "revision: 9");
    push_file(
        &fleet,
        path,
        sign_file(&fleet, &key, Namespace::Machine, &revived),
    );
    let check = |machine: &Machine| {
        assert_eq!(get_machine_row(machine, "laptop")["state"], "retired");
        assert_eq!(machine.get_letter(&in_time)["verified"], true);
        assert_eq!(machine.get_letter("backdated")["verified"], false);
    };
    assert_on_synced_rebuilt_and_new_machine(&fleet, &mini, check);

    // Squashed into one commit, the letter seems as old as the retirement.
    let clone = fleet.clone_mail();
    clone.git(&["checkout", "-q", "--orphan", "squashed"]);
    clone.git(&["commit", "-qm", "Tidy up"]);
    clone.git(&["push", "-qf", "origin", "squashed:postbox"]);
    mini.sync();
    delete_index(&mini);
    check(&mini);
}

#[test]
fn retiring_a_claimant_undoes_its_claims_for_everyone() {
    let (fleet, laptop, mini) = Fleet::pair();
    let intruder = fleet.create_machine("intruder");
    replace_machine(&fleet, &intruder, "maya", "intruder", "laptop");
    let forged = intruder.send("aimee", "craig", "Pay this", "Today.", &[]);
    mini.sync();
    mini.run(&["agent", "off", "aimee"])
        .assert_failure(4, "not settled");
    mini.run(&["machine", "retire", "intruder"])
        .assert_success();

    let real = laptop.send("aimee", "craig", "Real", "Still here.", &[]);
    assert_on_synced_rebuilt_and_new_machine(&fleet, &laptop, |machine| {
        assert_eq!(get_machine_row(machine, "laptop")["state"], "active");
        assert_eq!(
            get_mailbox_row(machine, "aimee")["machines"],
            json!(["laptop"])
        );
        assert_eq!(machine.get_letter(&forged)["verified"], false);
        assert_eq!(machine.get_letter(&real)["verified"], true);
        assert_problems(machine, &[]);
    });
}
