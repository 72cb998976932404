use super::*;
use crate::support::wait_until;

fn dump_reachable_objects(fleet: &Fleet) -> String {
    fleet.git(&["gc", "--quiet", "--prune=now"]);
    fleet.dump_objects()
}

#[test]
fn a_purge_erases_files_from_the_remote_and_from_every_machine() {
    let (fleet, laptop, mini) = Fleet::pair();
    let studio = fleet.join("studio", "ravi", &[]);
    let plain = send_file(&laptop, "quokka.txt", "The numbat plan", &[]);
    let sealed = send_file(&laptop, "wombat.txt", "The dingo plan", &["--sealed"]);
    let kept = send_file(&laptop, "kept.txt", "The kept plan", &["--sealed"]);
    finish_transfers(&laptop);
    finish_transfers(&mini);
    assert_eq!(list_file_refs(&fleet).len(), 3);

    // This machine has none of the files, and cannot read the sealed letters.
    for id in [&plain, &sealed] {
        studio.run(&["purge", id, "--yes"]).assert_success();
    }
    assert_eq!(list_file_refs(&fleet).len(), 1);
    assert!(!dump_reachable_objects(&fleet).contains("numbat"));
    for machine in [&laptop, &mini] {
        machine.sync();
        for word in ["quokka", "numbat", "wombat", "dingo"] {
            assert!(
                !is_stored_below(&machine.home, word),
                "{word} on {}",
                machine.name
            );
        }
        assert_eq!(
            read_attachments(machine, &kept),
            [Some("The kept plan".into())]
        );
    }
}

#[test]
fn content_stays_until_its_last_letter_is_purged() {
    let (fleet, laptop, mini) = Fleet::pair();
    let [first, second] =
        ["quokka.txt", "wombat.txt"].map(|name| send_file(&laptop, name, "The numbat plan", &[]));
    finish_transfers(&laptop);
    laptop.run(&["purge", &first, "--yes"]).assert_success();
    assert!(
        !is_stored_below(&laptop.home, "quokka")
            && !dump_reachable_objects(&fleet).contains("quokka")
    );
    finish_transfers(&mini);
    assert_eq!(
        read_attachments(&mini, &second),
        [Some("The numbat plan".into())]
    );

    laptop.run(&["purge", &second, "--yes"]).assert_success();
    assert!(
        !is_stored_below(&laptop.home, "numbat")
            && !dump_reachable_objects(&fleet).contains("numbat")
    );
}

/// As after a purge by version 0.1.0, or one that an upload in progress has outlasted.
#[test]
fn the_sender_deletes_a_ref_that_a_purge_has_left() {
    let (fleet, laptop, mini) = Fleet::pair();
    let id = send_file(&laptop, "plan.txt", "The plan", &[]);
    finish_transfers(&laptop);
    let ref_name = list_file_refs(&fleet).remove(0);
    let commit = fleet.git(&["rev-parse", &ref_name]);
    let other_fleets_ref = "refs/postbox/files/otherfleet/0123";
    fleet.git(&["update-ref", other_fleets_ref, commit.trim()]);
    mini.run(&["purge", &id, "--yes"]).assert_success();
    fleet.git(&["update-ref", &ref_name, commit.trim()]);
    laptop.sync();
    wait_until("the ref is deleted", || {
        list_file_refs(&fleet) == [other_fleets_ref]
    });
}

#[test]
fn a_fleet_without_a_host_keeps_no_object_of_a_purged_file() {
    let scratch = Fleet::new();
    let laptop = scratch.create_machine("laptop");
    laptop
        .run(&[
            "init",
            "--founder",
            "maya",
            "--machine",
            "laptop",
            "--origin",
            "northwind",
        ])
        .assert_success();
    laptop
        .run(&["agent", "add", "aimee", "craig"])
        .assert_success();
    let id = send_file(&laptop, "plan.txt", "The numbat plan", &[]);
    finish_transfers(&laptop);
    let dump_objects = || {
        let args = [
            "--git-dir",
            "postbox/remote.git",
            "cat-file",
            "--batch-all-objects",
            "--batch",
        ];
        laptop.program("git").args(args).run().assert_success()
    };
    assert!(dump_objects().contains("numbat"));
    laptop.run(&["purge", &id, "--yes"]).assert_success();
    assert!(!dump_objects().contains("numbat"));
}
