//! The built binary under `kill -9`. `POSTBOX_KILLS` sets the number of kills.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use serde_json::json;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::list_problem_kinds;
use crate::support::{CommandOutput, Fleet, Machine, ORIGIN, Session, get_column};

const KILLS_PER_FLEET: usize = 50;
const PRIVATE_TERM: &str = "Blue Heron";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum CommandKind {
    Send,
    Sync,
    Tick,
    Hook,
}

struct Peer {
    machine: Machine,
    session: Session,
    agent: &'static str,
}

#[derive(Default)]
struct KillStats {
    /// A running estimate of each command's duration.
    durations: BTreeMap<CommandKind, Duration>,
    kill_counts: BTreeMap<CommandKind, usize>,
    git_kill_count: usize,
    letter_count: usize,
    repeat_count: usize,
}

/// The expected state of one fleet, by subject.
#[derive(Default)]
struct Oracle {
    accepted: Vec<String>,
    /// For each time that it was shown, whether it was marked as a repeat.
    shown: BTreeMap<String, Vec<bool>>,
}

impl Oracle {
    fn record_offers(&mut self, output: &str) {
        let answer: serde_json::Value = serde_json::from_str(output).unwrap_or_default();
        self.record_headings(
            answer["hookSpecificOutput"]["additionalContext"]
                .as_str()
                .unwrap_or_default(),
        );
    }

    fn record_headings(&mut self, text: &str) {
        for (details, subject) in text
            .lines()
            .filter(|line| line.starts_with('['))
            .filter_map(|line| line.rsplit_once(": "))
        {
            self.shown
                .entry(subject.to_owned())
                .or_default()
                .push(details.contains("repeat"));
        }
    }
}

/// Stops `parent`, then kills each child's process group. Returns whether one was git.
fn kill_children(parent: u32) -> bool {
    let pid = |raw: u32| Pid::from_raw(raw as i32).unwrap();
    let _ = kill_process(pid(parent), Signal::STOP);
    let mut system = System::new().unwrap();
    system.refresh_processes_specifics(
        ProcessesToUpdate::All,
        true,
        ProcessRefreshKind::nothing().without_tasks(),
    );
    let children = system
        .processes()
        .values()
        .filter(|process| process.parent() == Some(sysinfo::Pid::from_u32(parent)));
    let killed = children
        .filter(|child| kill_process_group(pid(child.pid().as_u32()), Signal::KILL).is_ok());
    killed.filter(|child| child.name() == "git").count() > 0
}

/// Runs `command`, and kills it after a random fraction of its estimated duration.
fn run_and_kill(
    command_kind: CommandKind,
    mut command: Command,
    input: &str,
    stats: &mut KillStats,
) -> CommandOutput {
    let duration = stats
        .durations
        .entry(command_kind)
        .or_insert(Duration::from_millis(100));
    let kill_delay = duration.mul_f64(fastrand::f64() * 1.3);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let started = Instant::now();
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    while child.try_wait().unwrap().is_none() {
        if started.elapsed() > kill_delay {
            stats.git_kill_count += usize::from(
                command_kind != CommandKind::Hook && fastrand::bool() && kill_children(child.id()),
            );
            child.kill().unwrap();
            break;
        }
        std::thread::sleep(Duration::from_micros(200));
    }
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    let run = CommandOutput {
        code: output.status.code().unwrap_or(-1),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    };
    if run.code == -1 {
        *stats.kill_counts.entry(command_kind).or_default() += 1;
        *duration = duration.mul_f64(1.05);
    } else {
        *duration = (*duration + started.elapsed()) / 2;
    }
    run
}

fn run_step(number: usize, peer: &Peer, other: &Peer, oracle: &mut Oracle, stats: &mut KillStats) {
    let command_kind = fastrand::choice([
        CommandKind::Send,
        CommandKind::Send,
        CommandKind::Sync,
        CommandKind::Tick,
        CommandKind::Hook,
    ])
    .unwrap();
    match command_kind {
        CommandKind::Send => {
            let (subject, is_private) = (format!("Note {number}"), fastrand::usize(..8) == 0);
            let to = if fastrand::usize(..4) == 0 {
                peer.agent
            } else {
                other.agent
            };
            let body = if is_private {
                PRIVATE_TERM
            } else {
                "The deck is ready."
            };
            let send = peer.machine.command(&[
                "send",
                "--to",
                to,
                "--origin",
                ORIGIN,
                "--subject",
                &subject,
                "--body",
                body,
            ]);
            let run = run_and_kill(command_kind, send, "", stats);
            assert!(
                [-1, if is_private { 3 } else { 0 }].contains(&run.code),
                "{run:#?}"
            );
            oracle.accepted.extend((run.code == 0).then_some(subject));
        }
        CommandKind::Sync | CommandKind::Tick => {
            let command = peer
                .machine
                .command(&[if command_kind == CommandKind::Sync {
                    "sync"
                } else {
                    "--tick"
                }]);
            let run = run_and_kill(command_kind, command, "", stats);
            assert!(run.code <= 0, "{run:#?}");
        }
        CommandKind::Hook => {
            for event in ["UserPromptSubmit", "Stop"] {
                let input = json!({ "hook_event_name": event, "session_id": peer.session.id, "prompt_id": number.to_string() });
                let run = run_and_kill(
                    command_kind,
                    peer.session.command(&["--hook"]),
                    &input.to_string(),
                    stats,
                );
                assert!(run.code <= 0, "{run:#?}");
                // Claude Code accepts complete output from a hook that is then killed.
                oracle.record_offers(&run.stdout);
            }
        }
    }
}

fn run_fleet(kills: usize, stats: &mut KillStats) {
    let (fleet, laptop, mini) = Fleet::pair();
    let peers = [(laptop, "aimee"), (mini, "craig")].map(|(machine, agent)| {
        machine
            .run(&["wall", "private", "add", PRIVATE_TERM])
            .assert_success();
        Peer {
            session: machine.bind_session(agent),
            machine,
            agent,
        }
    });
    let mut oracle = Oracle::default();
    for number in 0.. {
        if stats.kill_counts.values().sum::<usize>() >= kills {
            break;
        }
        let index = fastrand::usize(..2);
        run_step(number, &peers[index], &peers[1 - index], &mut oracle, stats);
    }

    for _ in 0..3 {
        for peer in &peers {
            peer.machine.sync();
            oracle.record_headings(&peer.session.run(&["drain"]).assert_success());
        }
    }
    let views = peers.each_ref().map(|peer| {
        peer.machine
            .run_json(&["search", "deck", "--limit", "10000"])
    });
    let stored = get_column(&views[0], "subject");
    for view in &views {
        assert_eq!(get_column(view, "subject"), stored);
        assert_eq!(get_column(view, "state"), vec!["delivered"; stored.len()]);
    }
    assert!(
        oracle
            .accepted
            .iter()
            .all(|subject| stored.contains(subject)),
        "an accepted letter was lost"
    );
    for subject in &stored {
        let marks = oracle
            .shown
            .get(subject)
            .unwrap_or_else(|| panic!("{subject} counts as delivered, and was never shown"));
        assert!(
            marks[1..].iter().all(|&is_marked| is_marked),
            "{subject} came twice unmarked"
        );
        stats.repeat_count += marks.len() - 1;
    }
    assert_eq!(
        fleet
            .list_files()
            .iter()
            .filter(|path| path.contains("/inbox/"))
            .count(),
        stored.len()
    );
    assert!(!fleet.dump_objects().contains(PRIVATE_TERM));
    for peer in &peers {
        assert_eq!(
            list_problem_kinds(&peer.machine),
            [""; 0],
            "{}",
            peer.machine.list_problems()
        );
    }
    stats.letter_count += stored.len();
}

#[test]
fn no_kill_loses_doubles_or_leaks_a_letter() {
    let target_kill_count = std::env::var("POSTBOX_KILLS").map_or(30, |kills| {
        kills.parse().expect("POSTBOX_KILLS is a number")
    });
    let mut stats = KillStats::default();
    for done in (0..target_kill_count).step_by(KILLS_PER_FLEET) {
        run_fleet(target_kill_count.min(done + KILLS_PER_FLEET), &mut stats);
    }
    let KillStats {
        kill_counts: kills,
        git_kill_count: with_git,
        letter_count: letters,
        repeat_count: repeats,
        ..
    } = stats;
    println!(
        "kills {kills:?}, {with_git} of them with a running git; {letters} letters, {repeats} marked repeats"
    );
}
