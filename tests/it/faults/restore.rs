//! A home that is restored from a backup, and so lacks its latest state.

use postbox::internals::commands::held;
use postbox::internals::platform::Clock;
use postbox::internals::query;
use postbox::internals::store::state::SyncState;
use postbox::internals::wall::Release;

use super::{copy_directory, list_inbox_subjects, list_problem_kinds, send_note};
use crate::support::{Fleet, Machine, Runnable, get_column};

/// Returns a closure that restores the backup.
fn create_backup(machine: &Machine) -> impl Fn() {
    let backup = machine.user_home.join("backup");
    copy_directory(&machine.home, &backup);
    move || {
        std::fs::remove_dir_all(&machine.home).unwrap();
        copy_directory(&backup, &machine.home);
    }
}

#[test]
fn a_home_restored_from_backup_loses_nothing_and_marks_repeats() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let craig = mini.bind_session("craig");
    send_note(&laptop, "Old", &[]);
    mini.sync();
    mini.send(
        "craig",
        "aimee",
        "Queued in the backup",
        "Morning.",
        &["--no-push"],
    );
    let restore = create_backup(&mini);
    assert!(!craig.run_turn("1").contains("repeat"));
    mini.send("craig", "aimee", "After the backup", "Morning.", &[]);
    send_note(&laptop, "New", &[]);

    restore();
    let before_any_sync = craig.run_turn("2");
    assert!(
        before_any_sync.contains("may be a repeat: Old"),
        "{before_any_sync}"
    );
    mini.sync();
    let offered = craig.run_turn("3");
    assert!(
        offered.contains("New") && !offered.contains("Old"),
        "{offered}"
    );
    laptop.sync();
    assert_eq!(
        list_inbox_subjects(&laptop, "aimee"),
        ["After the backup", "Queued in the backup"]
    );
    assert_eq!(list_problem_kinds(&mini), [""; 0]);
}

#[test]
fn a_letter_fetched_by_a_send_is_marked_too() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let craig = mini.bind_session("craig");
    // This takes the minute's one push of receipts, so those for the deck never leave.
    mini.run(&["--tick"]).assert_success();
    let restore = create_backup(&mini);
    send_note(&laptop, "Deck", &[]);
    mini.run(&["--tick"]).assert_success();
    assert!(craig.run_turn("1").contains("Deck"));
    restore();
    mini.send("craig", "aimee", "Hello", "Morning.", &[]);
    assert!(craig.run_turn("2").contains("may be a repeat: Deck"));
}

#[test]
fn a_recall_does_not_trust_a_backups_queued_status() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = send_note(&laptop, "Deck", &["--no-push"]);
    let restore = create_backup(&laptop);
    laptop.sync();
    mini.sync();
    mini.bind_session("craig").run_turn("1");
    mini.sync();
    restore();
    let recall = laptop.run_json(&["recall", &id, "--as", "aimee"]);
    assert_eq!(get_column(&recall["recall"], "outcome"), ["too-late"]);
}

#[test]
fn a_letter_sent_since_the_backup_is_still_missed_if_it_goes() {
    let (fleet, laptop, mini) = Fleet::pair();
    mini.sync();
    let restore = create_backup(&laptop);
    let id = send_note(&laptop, "Deck", &[]);
    restore();
    laptop.sync();
    fleet.git(&["branch", "-D", "postbox"]);
    mini.run(&["resend", "--all"]).assert_success();

    laptop.sync();
    assert_eq!(get_column(&laptop.list_problems(), "letter"), [&*id]);
    laptop.run(&["resend", &id]).assert_success();
    mini.sync();
    assert_eq!(get_column(&mini.list_inbox("craig"), "verified"), ["true"]);
}

#[test]
fn a_letter_released_since_the_backup_is_not_held_again() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    laptop
        .try_send("aimee", "craig", "Card", "4111 1111 1111 1111", &[])
        .assert_failure(3, "card");
    let restore = create_backup(&laptop);
    let engine = laptop.open_engine(Clock::default());
    let [letter] = query::list_held(&engine).unwrap().try_into().unwrap();
    held::release_letter(
        &engine,
        crate::support::prove_founder(&engine),
        &letter,
        &letter.draft,
        Release::PersonalData,
    )
    .unwrap();
    drop(engine);
    restore();
    assert_eq!(laptop.run_json(&["status"])["held"], 1);
    laptop.sync();
    assert_eq!(laptop.run_json(&["status"])["held"], 0);
}

#[test]
fn a_backup_without_the_wal_keeps_queued_and_held_letters() {
    for excluded_files in [&["state.db-wal"][..], &["state.db-wal", "state.db-shm"]] {
        let (_fleet, laptop, mini) = Fleet::pair();
        laptop.run(&["--tick"]).assert_success();
        send_note(&laptop, "Queued", &["--no-push"]);
        laptop
            .try_send("aimee", "craig", "Card", "4111 1111 1111 1111", &[])
            .assert_failure(3, "card");
        let restore = create_backup(&laptop);
        restore();
        for file in excluded_files {
            std::fs::remove_file(laptop.home.join(file)).unwrap();
        }
        laptop.sync();
        mini.sync();
        assert_eq!(list_inbox_subjects(&mini, "craig"), ["Queued"]);
        assert_eq!(laptop.run_json(&["status"])["held"], 1);
        let [problem] = get_column(&laptop.list_problems(), "what")
            .try_into()
            .unwrap();
        assert!(problem.starts_with("state.db-wal was deleted"), "{problem}");
    }
}

#[test]
fn a_backup_copied_over_the_same_inodes_marks_repeats_before_any_sync() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let craig = mini.bind_session("craig");
    send_note(&laptop, "Deck", &[]);
    mini.sync();
    copy_directory(&mini.home, &mini.user_home.join("backup"));
    let first_offer = craig.run_turn("1");
    assert!(first_offer.contains("Deck") && !first_offer.contains("repeat"));
    mini.bind_session("haiden");
    mini.sync();

    let arguments = ["-af", "backup/.", "postbox"];
    mini.program("cp").args(arguments).run().assert_success();
    assert!(craig.run_turn("2").contains("may be a repeat: Deck"));
    mini.sync();
    assert_eq!(list_problem_kinds(&mini), [""; 0]);
}

/// Most tests start from a copied fleet, and would be testing recovery if it were detected.
#[test]
fn a_fleet_from_a_template_is_not_detected_as_restored() {
    let (fleet, laptop, mini) = Fleet::pair();
    let engine = mini.open_engine(Clock::default());
    let sync_state: SyncState = engine.state().unwrap().get().unwrap();
    assert!(!sync_state.needs_recovery_sync);

    send_note(&laptop, "Deck", &[]);
    mini.sync();
    let offered = mini.bind_session("craig").run_turn("1");
    assert!(
        offered.contains("Deck") && !offered.contains("repeat"),
        "{offered}"
    );
    assert_eq!(list_problem_kinds(&mini), [""; 0]);
    assert!(
        fleet
            .list_files()
            .iter()
            .any(|path| path.contains("/inbox/"))
    );
}
