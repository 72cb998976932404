//! Two readers, or two machines, that could both deliver one letter.

use std::io::Write;
use std::process::Stdio;

use postbox::internals::commands::read;
use postbox::internals::engine::Actor;
use postbox::internals::platform::Clock;
use serde_json::json;

use super::list_problem_kinds;
use crate::support::fake_ssh::{FakeSsh, SERVE_SCRIPT};
use crate::support::{Fleet, Session, build_init_args};

#[test]
fn of_two_readers_at_once_the_second_is_told_of_the_first() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    laptop.send("daisy", "aimee", "Deck", "Morning.", &[]);
    let (engine, aimee) = (
        laptop.open_engine(Clock::default()),
        Actor::new("aimee".parse().unwrap()),
    );
    let mut readers = [(); 3].map(|()| read::list_pending(&engine, &aimee).unwrap());
    let mut is_marked = |reader: usize, confirms: bool| {
        read::offer_letters(&engine, &aimee, &mut readers[reader]).unwrap();
        if confirms {
            read::confirm_letters(&engine, &aimee, &readers[reader]).unwrap();
        }
        readers[reader][0]
            .format_entry(engine.now())
            .contains("repeat")
    };
    assert_eq!(
        [is_marked(0, false), is_marked(1, true), is_marked(2, true)],
        [false, true, true]
    );
}

#[test]
fn after_a_forced_move_both_machines_mark_her_mail_until_the_old_one_agrees() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let old = laptop.bind_session("aimee");
    laptop.send("daisy", "aimee", "Before", "Morning.", &["--no-push"]);
    let output = mini.run(&["agent", "move", "aimee"]).assert_success();
    assert!(output.contains("postbox machine accept mini"), "{output}");
    let new = mini.bind_session("aimee");
    let sync_both = || [&laptop, &mini, &laptop].map(|machine| machine.sync());
    let marks = |session: &Session, turn| {
        let offered = session.run_turn(turn);
        (
            offered.matches("\n[").count(),
            offered.matches("may be a repeat").count(),
        )
    };

    sync_both();
    mini.send("craig", "aimee", "Far", "Morning.", &[]);
    laptop.send("daisy", "aimee", "Near", "Morning.", &[]);
    sync_both();
    assert_eq!([marks(&old, "1"), marks(&new, "1")], [(3, 3); 2]);

    laptop.run(&["machine", "accept", "mini"]).assert_success();
    sync_both();
    laptop.send("daisy", "aimee", "After", "Morning.", &[]);
    sync_both();
    assert_eq!([marks(&old, "2"), marks(&new, "2")], [(0, 0), (1, 0)]);
}

#[test]
fn what_the_old_machine_showed_is_marked_even_if_it_comes_with_the_agreement() {
    let (fleet, laptop, mini) = Fleet::pair();
    mini.run(&["agent", "move", "aimee"]).assert_success();
    mini.sync();
    fleet.run_offline(|| laptop.send("daisy", "aimee", "Deck", "Morning.", &[]));
    assert!(
        laptop
            .bind_session("aimee")
            .start_turn("1")
            .contains("Deck")
    );
    laptop.sync();
    laptop.run(&["machine", "accept", "mini"]).assert_success();
    mini.sync();
    assert!(
        mini.bind_session("aimee")
            .run_turn("1")
            .contains("may be a repeat: Deck")
    );
}

#[test]
fn an_unconfirmed_push_of_an_edit_does_not_undo_a_later_edit() {
    let (fleet, laptop, mini) = Fleet::pair();
    let ssh = FakeSsh::install(&laptop, &fleet);
    // The push succeeds but reports a failure, and every fetch fails.
    ssh.set_script(r#"case "$2" in *receive-pack*) sh -c "$2";; esac; exit 1"#);
    laptop.run(&["agent", "off", "daisy"]).assert_success();
    mini.sync();
    mini.try_send("craig", "daisy", "Deck", "Morning.", &[])
        .assert_failure(4, "off");
    mini.run(&["agent", "on", "daisy"]).assert_success();

    ssh.set_script(SERVE_SCRIPT);
    laptop.sync();
    mini.sync();
    mini.send("craig", "daisy", "Deck", "Morning.", &[]);
    assert_eq!(
        [list_problem_kinds(&laptop), list_problem_kinds(&mini)].concat(),
        [""; 0]
    );
}

#[test]
fn a_turn_confirms_nothing_that_its_hook_failed_to_print() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let aimee = laptop.bind_session("aimee");
    let id = laptop.send("daisy", "aimee", "Deck", "Morning.", &[]);
    let prompt =
        json!({ "hook_event_name": "UserPromptSubmit", "session_id": aimee.id, "prompt_id": "1" });
    let mut hook = aimee
        .command(&["--hook"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    drop(hook.stdout.take());
    write!(hook.stdin.take().unwrap(), "{prompt}").unwrap();
    assert!(hook.wait().unwrap().success());

    aimee.stop_turn("1");
    assert_eq!(laptop.get_letter_state(&id), "arrived");
    assert!(aimee.run_turn("2").contains("repeat: Deck"));
}

#[test]
fn the_marks_of_a_forced_move_end_when_the_old_machine_is_replaced() {
    let (fleet, _laptop, mini) = Fleet::pair();
    mini.run(&["agent", "move", "aimee"]).assert_success();
    let init = [
        &build_init_args(fleet.url(), "maya", "laptop")[..],
        &["--replaces", "laptop"],
    ]
    .concat();
    let new = fleet.create_machine("new");
    new.run(&init).assert_success();
    mini.sync();
    mini.run(&["machine", "accept", "laptop"]).assert_success();
    new.run(&["agent", "add", "iris"]).assert_success();
    new.sync();
    mini.sync();
    mini.send("craig", "aimee", "Deck", "Morning.", &[]);
    let offered = mini.bind_session("aimee").run_turn("1");
    assert!(
        offered.contains("Deck") && !offered.contains("repeat"),
        "{offered}"
    );
}
