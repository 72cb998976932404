//! A host that refuses pushes, and people who delete or rewrite the mail branch.

use super::{list_inbox_subjects, list_problem_kinds, send_note};
use crate::support::Fleet;
use crate::support::fake_ssh::set_pre_receive_hook;

const REFUSE_EMBARGOED: &str = r#"read -r _ new ref
echo "$ref" >> pushes
if git grep -qi embargoed "$new"; then echo "GH013: rule violation" >&2; exit 1; fi"#;

fn list_pushed_refs(fleet: &Fleet) -> Vec<String> {
    let log = std::fs::read_to_string(fleet.remote.join("pushes")).unwrap_or_default();
    log.lines().map(str::to_owned).collect()
}

#[test]
fn one_letter_that_the_host_refuses_blocks_nothing() {
    let (fleet, laptop, mini) = Fleet::pair();
    let incoming = mini.send("craig", "aimee", "Hello", "Morning.", &[]);
    laptop.sync();
    set_pre_receive_hook(&fleet, REFUSE_EMBARGOED);
    let refused = send_note(&laptop, "Embargoed", &["--no-push"]);
    send_note(&laptop, "Second", &["--no-push"]);
    send_note(&laptop, "Third", &["--no-push"]);
    let aimee = laptop.bind_session("aimee");
    aimee.run_turn("1");

    laptop.run(&["sync"]).assert_failure(1, "GH013");
    mini.sync();
    assert_eq!(list_inbox_subjects(&mini, "craig"), ["Second", "Third"]);
    assert_eq!(mini.get_letter_state(&incoming), "delivered");
    assert!(list_pushed_refs(&fleet).contains(&"refs/postbox/presence/laptop".to_owned()));
    assert_eq!(laptop.get_letter_state(&refused), "queued");
    let problems = laptop.list_problems();
    assert_eq!(list_problem_kinds(&laptop), ["push-refused"]);
    assert!(
        problems[0]["what"].as_str().unwrap().contains("GH013") && problems[0]["letter"] == refused
    );

    send_note(&laptop, "Fourth", &[]);
    let before = list_pushed_refs(&fleet).len();
    (0..3).for_each(|_| drop(laptop.run(&["--tick"]).assert_success()));
    assert!(
        list_pushed_refs(&fleet).len() <= before + 1,
        "ticks must not hammer the host"
    );

    aimee.run(&["recall", &refused]).assert_success();
    set_pre_receive_hook(&fleet, "true");
    laptop.sync();
    mini.sync();
    assert_eq!(
        list_inbox_subjects(&mini, "craig"),
        ["Fourth", "Second", "Third"]
    );
    assert_eq!(list_problem_kinds(&laptop), [""; 0]);
    assert!(!fleet.dump_objects().to_lowercase().contains("embargoed"));
}

#[test]
fn mail_goes_once_a_host_stops_refusing_everything() {
    let (fleet, laptop, mini) = Fleet::pair();
    set_pre_receive_hook(&fleet, "echo 'the repository is archived' >&2; exit 1");
    for number in 0..7 {
        send_note(&laptop, &format!("Note {number}"), &["--no-push"]);
    }
    laptop.run(&["sync"]).assert_failure(1, "archived");
    set_pre_receive_hook(&fleet, "true");
    laptop.sync();
    mini.sync();
    assert_eq!(
        (
            list_inbox_subjects(&mini, "craig").len(),
            list_problem_kinds(&laptop)
        ),
        (7, vec![])
    );
}

#[test]
fn a_deleted_branch_is_not_an_empty_fleet() {
    let (fleet, laptop, mini) = Fleet::pair();
    send_note(&laptop, "Before", &[]);
    mini.sync();
    fleet.git(&["branch", "-D", "postbox"]);
    send_note(&laptop, "After", &[]);
    for machine in [&laptop, &mini] {
        machine.run(&["--tick"]).assert_success();
        machine.run(&["sync"]);
        assert_eq!(list_problem_kinds(machine), ["branch-missing"]);
    }
    assert_eq!(fleet.git(&["branch", "--list"]), "");
    assert_eq!(list_inbox_subjects(&mini, "craig"), ["Before"]);
    assert!(
        laptop.list_problems()[0]["fix"]
            .as_str()
            .unwrap()
            .contains("resend --all")
    );

    laptop.run(&["resend", "--all"]).assert_success();
    // Its receipts had left after the laptop's last fetch.
    mini.run(&["resend", "--all"]).assert_success();
    assert_eq!(list_inbox_subjects(&mini, "craig"), ["After", "Before"]);
    assert_eq!(
        [list_problem_kinds(&laptop), list_problem_kinds(&mini)].concat(),
        [""; 0]
    );
}

#[test]
fn what_a_rewritten_history_lost_goes_again_only_when_a_person_says() {
    let (fleet, laptop, mini) = Fleet::pair();
    let earlier = fleet.get_tip();
    let lost = send_note(&laptop, "Lost", &[]);
    let craig = mini.bind_session("craig");
    mini.sync();
    assert!(craig.run_turn("1").contains("Lost"));
    fleet.git(&["update-ref", "refs/heads/postbox", &earlier]);

    send_note(&laptop, "Later", &[]);
    laptop.sync();
    assert!(!fleet.list_files().iter().any(|path| path.contains(&lost)));
    assert_eq!(list_problem_kinds(&laptop), ["missing-from-remote"]);
    laptop.run(&["resend", &lost]).assert_success();
    assert!(fleet.list_files().iter().any(|path| path.contains(&lost)));
    mini.sync();
    let offered = craig.run_turn("2");
    assert!(
        offered.contains("Later") && !offered.contains("Lost"),
        "{offered}"
    );
}

#[test]
fn a_lock_left_in_a_remote_on_this_disk_is_cleared() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let lock = std::fs::File::create(fleet.remote.join("refs/heads/postbox.lock")).unwrap();
    lock.set_modified(std::time::UNIX_EPOCH).unwrap();
    let id = send_note(&laptop, "Deck", &[]);
    assert_eq!(laptop.get_letter_state(&id), "pushed");
}

#[test]
fn recalling_what_has_gone_clears_the_problem_and_promises_nothing() {
    let (fleet, laptop, mini) = Fleet::pair();
    let earlier = fleet.get_tip();
    let read = send_note(&laptop, "Read", &[]);
    mini.sync();
    mini.bind_session("craig").run_turn("1");
    let fetched = send_note(&laptop, "Fetched", &[]);
    mini.sync();
    laptop.sync();
    fleet.git(&["update-ref", "refs/heads/postbox", &earlier]);
    laptop.sync();

    for (id, outcome) in [(read, "too-late"), (fetched, "requested")] {
        let recall = laptop.run_json(&["recall", &id, "--as", "aimee"]);
        assert_eq!(recall["recall"][0]["outcome"], outcome);
        assert_eq!(recall["in_history"], true);
    }
    laptop.sync();
    assert_eq!(list_problem_kinds(&laptop), [""; 0]);
    assert!(
        !fleet
            .list_files()
            .iter()
            .any(|path| path.contains("/inbox/"))
    );
}

#[test]
fn what_went_to_the_old_remote_is_listed_and_can_follow_the_fleet() {
    let ((_old, laptop, mini), new) = (Fleet::pair(), Fleet::new());
    mini.run(&["remote", "set", new.url()]).assert_success();
    send_note(&laptop, "Late", &[]);
    let output = laptop.run(&["remote", "set", new.url()]).assert_success();
    assert!(
        output.contains("1 letter") && output.contains("resend --all"),
        "{output}"
    );
    laptop.run(&["resend", "--all"]).assert_success();
    mini.sync();
    assert_eq!(
        (
            list_inbox_subjects(&mini, "craig"),
            list_problem_kinds(&laptop)
        ),
        (vec!["Late".to_owned()], vec![])
    );
}
