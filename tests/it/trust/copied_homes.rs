//! A home that was copied to another computer, or restored from a backup.

use super::*;

#[test]
fn two_computers_under_one_name_both_report_it_and_overwrite_nothing() {
    let (fleet, laptop, mini) = Fleet::pair();
    let twin = copy_machine(&fleet, &laptop, "twin");
    let mut ids = [&laptop, &twin].map(|from| from.send("aimee", "craig", "Same", &from.name, &[]));
    for machine in [&twin, &laptop, &twin, &mini] {
        machine.sync();
    }
    for machine in [&laptop, &twin] {
        assert_problems(machine, &["two-computers"]);
        assert!(
            machine.list_problems()[0]["fix"]
                .as_str()
                .unwrap()
                .contains("--replaces laptop")
        );
    }
    ids.reverse();
    assert_eq!(get_column(&mini.list_inbox("craig"), "id"), ids);
    assert_problems(&mini, &[]);
}

#[test]
fn a_restored_home_catches_up_and_repeats_nothing_unannounced() {
    let (fleet, laptop, mini) = Fleet::pair();
    let read = mini.send("craig", "aimee", "Read", "Read after the backup.", &[]);
    mini.send("craig", "aimee", "Doubtful", "Perhaps read.", &[]);
    laptop.sync();
    let queued = laptop.send(
        "aimee",
        "craig",
        "Queued",
        "In the backup's outbox.",
        &["--no-push"],
    );
    let backup = copy_machine(&fleet, &laptop, "backup");
    laptop
        .run(&["read", &read, "--as", "aimee"])
        .assert_success();
    let later = laptop.send("aimee", "craig", "Later", "After the backup.", &[]);
    laptop.sync();

    std::fs::remove_dir_all(&laptop.home).unwrap();
    std::fs::rename(&backup.home, &laptop.home).unwrap();
    laptop.sync();
    laptop.sync();
    assert_problems(&laptop, &[]);
    let offered = laptop.bind_session("aimee").run_turn("1");
    assert!(
        offered.contains("Perhaps read.") && offered.contains("repeat"),
        "{offered}"
    );
    assert!(!offered.contains("Read after the backup."));
    mini.sync();
    assert_eq!(get_column(&mini.list_inbox("craig"), "id"), [later, queued]);
}

#[test]
fn a_replayed_or_forged_presence_changes_nothing() {
    let (fleet, laptop, mini) = Fleet::pair();
    let heard = get_machine_row(&mini, "laptop")["heard"].clone();
    let presence = |at| format!("{{\"machine\":\"laptop\",\"at\":\"{at}\",\"agents\":{{}}}}\n");
    for (key, at) in [
        (&mini, "2099-01-01T00:00:00Z"),
        (&laptop, "2020-01-01T00:00:00Z"),
    ] {
        let clone = crate::support::WorkingCopy::new(&fleet, "scratch");
        clone.write(
            "presence.jsonl",
            sign_file(
                &fleet,
                &read_signing_key(key),
                Namespace::Presence,
                &presence(at),
            ),
        );
        clone.git(&["add", "-A"]);
        clone.git(&["commit", "-qm", "Presence"]);
        clone.git(&["push", "-qf", "origin", "HEAD:refs/postbox/presence/laptop"]);
        mini.sync();
        assert_eq!(get_machine_row(&mini, "laptop")["heard"], heard);
        laptop.sync();
        assert_problems(&laptop, &[]);
    }
}
