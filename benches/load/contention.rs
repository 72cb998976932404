//! Many machines send at the same moment, through an ssh substitute that delays each connection.

use std::path::Path;
use std::time::Instant;

use crate::fleet::{Fleet, FleetSpec, ORIGIN};
use crate::timing;

const CONNECTION_SECONDS: f64 = 0.3;

pub fn measure_senders(parent: &Path) {
    println!(
        "\n| Senders | Pushes a letter | Connections a letter | Last send ends | Letters on the remote |"
    );
    println!("|--:|--:|--:|--:|--:|");
    for sender_count in [10, 30] {
        let fleet = Fleet {
            spec: FleetSpec {
                letter_count: sender_count,
                is_crowded: false,
            },
            directory: parent.join(sender_count.to_string()),
        };
        measure_fleet(&fleet, sender_count);
    }
}

fn measure_fleet(fleet: &Fleet, sender_count: usize) {
    std::fs::create_dir(&fleet.directory).unwrap();
    fleet.time_git(&["init", "-q", "--bare", "remote.git"]);
    let (script, log) = (
        fleet.directory.join("ssh.sh"),
        fleet.directory.join("connections"),
    );
    let set_script =
        |prefix: &str| std::fs::write(&script, format!("{prefix}exec sh -c \"$2\"\n")).unwrap();
    let run = |machine: &str, args: &[&str]| {
        let mut command = fleet.build_command(args);
        command
            .env("POSTBOX_HOME", fleet.directory.join(machine))
            .env("GIT_SSH_COMMAND", format!("sh '{}'", script.display()))
            .env("GIT_SSH_VARIANT", "simple");
        timing::time_command(&mut command, "");
    };

    set_script("");
    let url = format!("fake-host:{}", fleet.remote().display());
    let machines = Vec::from_iter((0..sender_count).map(|index| format!("m{index}")));
    for machine in &machines {
        let founder = format!("founder-{machine}");
        run(
            machine,
            &[
                "init",
                &url,
                "--founder",
                &founder,
                "--machine",
                machine,
                "--origin",
                ORIGIN,
            ],
        );
    }
    run("m0", &["agent", "add", "bob"]);
    machines.iter().for_each(|machine| run(machine, &["sync"]));

    set_script(&format!(
        "echo \"$2\" >> '{}'; sleep {CONNECTION_SECONDS}; ",
        log.display()
    ));
    let send = [
        "send",
        "--to",
        "bob",
        "--origin",
        ORIGIN,
        "--subject",
        "News",
        "--body",
        "Hello.",
    ];
    let started = Instant::now();
    std::thread::scope(|scope| {
        for machine in &machines {
            scope.spawn(|| run(machine, &send));
        }
    });
    let seconds = started.elapsed().as_secs_f64();

    let log = std::fs::read_to_string(log).unwrap();
    let average = |service| log.matches(service).count() as f64 / sender_count as f64;
    let letters = fleet.run_remote_git(&["ls-tree", "-r", "postbox", "postbox/inbox"], "");
    println!(
        "| {sender_count} | {:.1} | {:.1} | {seconds:.1} s | {} |",
        average("git-receive-pack"),
        average("\n"),
        letters.lines().count()
    );
}
