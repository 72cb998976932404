//! `ping` stops where the letter does.

use super::computer::Computer;
use crate::support::{Fleet, Machine, wait_until};

/// The stage at which the probe stopped, and the line that explains it.
#[track_caller]
fn get_stop_stage(machine: &Machine, name: &str) -> String {
    let run = machine.run(&["ping", name, "--timeout", "0"]);
    let stopped = run
        .stdout
        .split_once("STOP  ")
        .map(|(_, rest)| rest.to_owned());
    run.assert_failure(1, "has not reached");
    stopped.unwrap()
}

#[test]
fn it_names_each_stage_where_a_letter_can_stop() {
    let (fleet, laptop, mini) = Fleet::pair();
    let offline = fleet.run_offline(|| get_stop_stage(&laptop, "craig"));
    assert!(
        offline.starts_with("pushed") && offline.contains("cannot reach"),
        "{offline}"
    );
    assert!(get_stop_stage(&laptop, "craig").starts_with("arrived on mini"));
    mini.sync();
    let unbound = get_stop_stage(&laptop, "craig");
    assert!(
        unbound.starts_with("delivered") && unbound.contains("No session holds craig"),
        "{unbound}"
    );
    assert_eq!(
        mini.list_inbox("craig").as_array().unwrap().len(),
        1,
        "one probe is followed throughout"
    );
    laptop.run(&["ping", "crag"]).assert_failure(4, "craig");
}

#[test]
fn it_succeeds_only_when_the_reader_has_been_handed_this_probe() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let craig = mini.bind_session("craig");
    mini.sync();
    std::thread::scope(|scope| {
        let ping = scope.spawn(|| laptop.run(&["ping", "craig", "--timeout", "80"]));
        let mut turns = 0..;
        wait_until("craig is handed the probe", || {
            mini.sync();
            craig
                .run_turn(&format!("{:?}", turns.next()))
                .contains("Delivery test")
        });
        mini.sync();
        assert!(
            ping.join()
                .unwrap()
                .assert_success()
                .ends_with("ok    delivered to craig\n")
        );
    });
    assert!(get_stop_stage(&laptop, "craig").starts_with("arrived on mini"));
}

#[test]
fn on_this_machine_it_names_a_missing_hook() {
    let (_fleet, computer) = Computer::with_new_fleet();
    computer.machine.bind_session("aimee");
    assert!(get_stop_stage(&computer.machine, "aimee").contains("has no Postbox hook"));
}
