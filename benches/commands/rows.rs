//! What is timed. Each trial checks its output, so that a fast wrong answer cannot count.

use std::time::Duration;

use postbox::internals::mail::Kind;
use serde_json::{Value, json};

use crate::fleet::{self, Fleet, RARE_WORD};
use crate::timing::{self, time_checked};
use crate::{Bench, ROUNDS};

/// For the rows that run git, or that an agent's loop guard would stop.
const FEW_ROUNDS: usize = 9;
const SEND: [&str; 8] = [
    "send",
    "--to",
    "a1",
    "--origin",
    "northwind",
    "--subject",
    "Fresh news",
    "--again",
];

fn build_hook_payload(event: &str, agent: &str, turn: &str) -> String {
    let session = format!("s-{agent}");
    json!({ "hook_event_name": event, "session_id": session, "prompt_id": turn, "prompt": "hello", "cwd": "/", "transcript_path": "/none.jsonl" }).to_string()
}

pub fn time_hook(fleet: &Fleet, event: &str, turn: &str, expected: &str) -> Duration {
    time_checked(
        &mut fleet.build_command(&["--hook"]),
        &build_hook_payload(event, "bob", turn),
        expected,
    )
}

/// Queues three letters for bob, and returns a unique turn id.
fn queue_three_letters(fleet: &Fleet) -> String {
    let [.., last] = [(); 3].map(|()| fleet.queue_letter("maya", "bob", Kind::Fyi));
    last.to_string()
}

/// Offers bob three letters, then confirms them. Returns the duration of each hook.
fn time_three_letter_turn(fleet: &Fleet) -> (Duration, Duration) {
    let turn = queue_three_letters(fleet);
    (
        time_hook(fleet, "UserPromptSubmit", &turn, "3 letters"),
        time_hook(fleet, "Stop", &turn, ""),
    )
}

fn run_json(fleet: &Fleet, args: &[&str]) -> Value {
    serde_json::from_str(&timing::time_command(fleet.build_command(args).arg("--json"), "").1)
        .unwrap()
}

pub fn measure_against_hcom(bench: &Bench) {
    bench.print_header(
        "Beside hcom, ms",
        if bench.peers.is_empty() {
            &[]
        } else {
            &["hcom 100", "hcom 10000", "faster at 100", "faster at 10000"]
        },
    );
    bench.compare_with_hcom(
        "hook, idle",
        |fleet, round| time_hook(fleet, "UserPromptSubmit", &format!("idle-{round}"), ""),
        |hcom, round| {
            hcom.time_prompt_hook(
                &build_hook_payload("UserPromptSubmit", "bob", &round.to_string()),
                "",
            )
        },
    );
    bench.compare_with_hcom(
        "hook, three letters",
        |fleet, _| time_three_letter_turn(fleet).0,
        |hcom, round| {
            (0..3).for_each(|_| _ = hcom.time_send("@bob"));
            hcom.time_prompt_hook(
                &build_hook_payload("UserPromptSubmit", "bob", &round.to_string()),
                "3 new",
            )
        },
    );
    bench.compare_with_hcom(
        "list 20",
        |fleet, _| {
            time_checked(
                &mut fleet.build_session_command("a0", &["inbox", "--all", "--limit", "20"]),
                "",
                "to a0",
            )
        },
        |hcom, _| hcom.time_list(["--mention", "carol"], "carol"),
    );
    for (name, word) in [
        ("search, a rare word", RARE_WORD),
        ("search, a common word", "invoice"),
    ] {
        bench.compare_with_hcom(
            name,
            |fleet, _| {
                time_checked(
                    &mut fleet.build_command(&["search", word, "--limit", "20"]),
                    "",
                    " to ",
                )
            },
            |hcom, _| hcom.time_list(["--sql", &format!("msg_text LIKE '%{word}%'")], word),
        );
    }
    bench.compare_with_hcom(
        "search, no match",
        |fleet, _| {
            time_checked(
                &mut fleet.build_command(&["search", "walrus", "--limit", "20"]),
                "",
                "No letter",
            )
        },
        |hcom, _| hcom.time_list(["--sql", "msg_text LIKE '%walrus%'"], ""),
    );
    bench.compare_with_hcom(
        "send --no-push",
        |fleet, _| {
            time_checked(
                fleet
                    .build_command(&SEND)
                    .args(["--no-push", "--body", &fleet::generate_body(1)]),
                "",
                "queued",
            )
        },
        |hcom, _| hcom.time_send("@carol"),
    );
}

pub fn measure_local_commands(bench: &Bench) {
    bench
        .fleets
        .iter()
        .for_each(|fleet| _ = timing::time_command(&mut fleet.build_command(&["sync"]), ""));
    bench.print_header("Without the network, ms", &[]);
    let plain = |name: &str, agent: &str, args: &[&str], expected: &str| {
        bench.measure_row(name, ROUNDS, |fleet, _| {
            time_checked(&mut fleet.build_session_command(agent, args), "", expected)
        });
    };
    plain(
        "process start (--version)",
        "bob",
        &["--version"],
        "postbox",
    );
    bench.measure_row("hook, a tool event", ROUNDS, |fleet, _| {
        time_hook(fleet, "PostToolUse", "any", "")
    });
    bench.measure_row("hook, session start", ROUNDS, |fleet, _| {
        time_hook(fleet, "SessionStart", "", "the agent bob")
    });
    bench.measure_row("hook, Stop confirming three", ROUNDS, |fleet, _| {
        time_three_letter_turn(fleet).1
    });
    bench.measure_row("hook, with a backlog", ROUNDS, |fleet, round| {
        timing::time_command(
            &mut fleet.build_command(&["--hook"]),
            &build_hook_payload("UserPromptSubmit", "a0", &round.to_string()),
        )
        .0
    });
    plain("inbox", "a0", &["inbox"], "\n");
    plain("sent", "a0", &["sent"], "\n");
    plain("agents", "bob", &["agents"], "bob (you)");
    plain("status", "bob", &["status"], "Fleet");
    plain("digest", "bob", &["digest"], "Open asks");
    plain("tasks", "bob", &["tasks"], "\n");
    plain("machine list", "bob", &["machine", "list"], "laptop");
    plain("origin list", "bob", &["origin", "list"], "northwind");
    plain("wall held", "bob", &["wall", "held"], "holding nothing");
    bench.measure_row("agent set --delivery", ROUNDS, |fleet, _| {
        time_checked(
            &mut fleet.build_command(&["agent", "set", "a2", "--delivery", "prompt"]),
            "",
            "a2",
        )
    });
    plain("claim", "bob", &["claim", "bob"], "now bob");
    plain(
        "working",
        "bob",
        &["working", "The plan", "--path", "docs"],
        "The plan",
    );
    bench.measure_row("thread", FEW_ROUNDS, |fleet, _| {
        let letters = run_json(fleet, &["search", "update", "--limit", "100"]);
        let reply = letters
            .as_array()
            .unwrap()
            .iter()
            .find(|letter| letter["reply_to"].is_string())
            .unwrap();
        time_checked(
            &mut fleet.build_command(&["thread", reply["id"].as_str().unwrap()]),
            "",
            "Update",
        )
    });
    let on_a_letter = |name: &str, args: &[&str], expected: &str| {
        bench.measure_row(name, FEW_ROUNDS, |fleet, _| {
            let id = fleet.queue_letter("maya", "bob", Kind::HeadsUp);
            time_checked(
                fleet
                    .build_session_command("bob", &args[..1])
                    .arg(id.as_str())
                    .args(&args[1..]),
                "",
                expected,
            )
        });
    };
    on_a_letter("read", &["read"], "Fresh news");
    on_a_letter("ack", &["ack"], "delivered");
    on_a_letter("triage", &["triage", "task"], "task");
    on_a_letter(
        "reply --no-push",
        &["reply", "--no-push", "--body", "Yes."],
        "queued",
    );
    for verb in ["drain", "wait"] {
        bench.measure_row(&format!("{verb}, one letter"), FEW_ROUNDS, |fleet, _| {
            fleet.queue_letter("maya", "bob", Kind::Fyi);
            time_checked(
                &mut fleet.build_session_command("bob", &[verb]),
                "",
                "Fresh news",
            )
        });
    }
    bench.measure_row("recall, not yet pushed", FEW_ROUNDS, |fleet, _| {
        time_checked(
            &mut fleet.build_command(&[
                "recall",
                fleet.queue_letter("maya", "a1", Kind::Fyi).as_str(),
            ]),
            "",
            "in time",
        )
    });
    for (name, bytes) in [("wall check, 2 KB", 2_000), ("wall check, 64 KiB", 65_536)] {
        let prose = include_str!("../../docs/architecture.md").lines();
        let text: String = prose
            .cycle()
            .flat_map(|line| line.chars().chain(['\n']))
            .take(bytes)
            .collect();
        bench.measure_row(name, ROUNDS, |fleet, _| {
            time_checked(
                &mut fleet.build_command(&["wall", "check"]),
                &text,
                "Nothing found",
            )
        });
    }
}

pub fn measure_git_commands(bench: &Bench) {
    bench.print_header("With a local remote, ms", &[]);
    bench.measure_row("sync, idle", FEW_ROUNDS, |fleet, _| {
        time_checked(&mut fleet.build_command(&["sync"]), "", "0 letters")
    });
    bench.measure_row("--tick, idle", FEW_ROUNDS, |fleet, _| {
        time_checked(&mut fleet.build_command(&["--tick"]), "", "")
    });
    bench.measure_row("close", FEW_ROUNDS, |fleet, _| {
        time_checked(
            &mut fleet.build_command(&[
                "close",
                fleet.queue_letter("maya", "a1", Kind::Question).as_str(),
            ]),
            "",
            "Closed",
        )
    });
    bench.measure_row("handoff write", FEW_ROUNDS, |fleet, _| {
        time_checked(
            &mut fleet.build_session_command("bob", &["handoff", "write"]),
            "All done.",
            "stored",
        )
    });
    bench.measure_row("handoff show", FEW_ROUNDS, |fleet, _| {
        time_checked(
            &mut fleet.build_command(&["handoff", "show", "bob"]),
            "",
            "All done.",
        )
    });
    bench.measure_row("resend --all, nothing missing", FEW_ROUNDS, |fleet, _| {
        time_checked(
            &mut fleet.build_command(&["resend", "--all"]),
            "",
            "0 letters",
        )
    });
    measure_roster_edits(bench);
    if !"send, with a push".contains(&bench.filter) {
        return;
    }
    let clones = bench.fleets.iter().map(|fleet| {
        let _ = std::fs::remove_dir_all(fleet.directory.join("clone"));
        fleet.time_git(&["clone", "-q", "-b", "postbox", "remote.git", "clone"]);
        let branch = format!(
            "HEAD:refs/heads/plain-{}",
            jiff::Timestamp::now().as_second()
        );
        Box::new(move |round| {
            let path = format!("postbox/inbox/a1/plain-{round}.md");
            std::fs::write(
                fleet.directory.join("clone").join(&path),
                fleet::generate_body(round),
            )
            .unwrap();
            let steps = [
                &["add", &path][..],
                &["commit", "-qm", "Mail"],
                &["push", "-q", "origin", &branch],
            ];
            steps
                .iter()
                .map(|step| fleet.time_git(&[&["-C", "clone"], *step].concat()))
                .sum()
        }) as timing::Trial
    });
    let send = |fleet: &Fleet, round| {
        time_checked(
            fleet
                .build_command(&SEND)
                .args(["--body", &fleet::generate_body(round)]),
            "",
            "pushed",
        )
    };
    let times = bench.measure_medians(FEW_ROUNDS, &send, clones.collect());
    let (ours, plain) = times.split_at(bench.fleets.len());
    Bench::print_row("send, with a push", ours, &[]);
    Bench::print_row("git add, commit and push", plain, &[]);
    Bench::print_row(
        "send is faster by",
        &[],
        &Vec::from_iter(plain.iter().zip(ours).map(|(plain, ours)| plain / ours)),
    );
}

fn measure_roster_edits(bench: &Bench) {
    let agent = |fleet: &Fleet, args: &[&str], expected| {
        time_checked(fleet.build_command(&["agent"]).args(args), "", expected)
    };
    bench.measure_row("agent set --about", FEW_ROUNDS, |fleet, round| {
        agent(
            fleet,
            &["set", "a2", "--about", &format!("Job {round}")],
            "a2",
        )
    });
    bench.measure_row("agent off, on", FEW_ROUNDS, |fleet, round| {
        agent(fleet, &[["off", "on"][round % 2], "a2"], "a2 is")
    });
    bench.measure_row("agent move", FEW_ROUNDS, |fleet, round| {
        agent(
            fleet,
            &["move", "a2", ["mini", "laptop"][round % 2]],
            "lives on",
        )
    });
    bench.measure_row("agent retire", FEW_ROUNDS, |fleet, _| {
        let elapsed = agent(fleet, &["retire", "a2"], "retired");
        agent(fleet, &["on", "a2"], "a2 is on");
        elapsed
    });
    bench.measure_row("send --to all", FEW_ROUNDS, |fleet, _| {
        let post = [
            "send",
            "--to",
            "all",
            "--origin",
            "northwind",
            "--subject",
            "News",
            "--body",
            "Done.",
            "--again",
        ];
        let elapsed = time_checked(&mut fleet.build_command(&post), "", "Letter");
        // The hook's rows need bob's inbox empty.
        timing::time_command(&mut fleet.build_session_command("bob", &["drain"]), "");
        elapsed
    });
}

pub fn measure_footprint(bench: &Bench) {
    if !"memory, joining, purging".contains(&bench.filter) {
        return;
    }
    bench.print_header("One run each", &[]);
    let show = |name: &str, measure: &dyn Fn(&Fleet) -> Option<String>| {
        let cells: Option<Vec<String>> = bench.fleets.iter().map(measure).collect();
        println!(
            "| {name} | {} |",
            cells.map_or_else(|| "needs GNU time".to_owned(), |cells| cells.join(" | "))
        );
    };
    show("hook with three letters", &|fleet| {
        let turn = queue_three_letters(fleet);
        let (_, megabytes) = timing::measure_peak_memory(
            &fleet.build_command(&["--hook"]),
            &build_hook_payload("UserPromptSubmit", "bob", &turn),
        )?;
        time_hook(fleet, "Stop", &turn, "");
        Some(format!("{megabytes:.1} MB"))
    });
    show("joining", &|fleet| {
        let (home, name) = (
            tempfile::tempdir().ok()?,
            format!("j{}", jiff::Timestamp::now().as_second()),
        );
        let mut join = fleet.build_command(&[
            "init",
            fleet.remote().to_str()?,
            "--founder",
            &name,
            "--machine",
            &name,
        ]);
        let (elapsed, megabytes) =
            timing::measure_peak_memory(join.env("POSTBOX_HOME", home.path()), "")?;
        Some(format!("{:.1} s, {megabytes:.0} MB", elapsed.as_secs_f64()))
    });
    show("purging one letter", &|fleet| {
        let id = fleet.queue_letter("maya", "a1", Kind::Fyi);
        timing::time_command(&mut fleet.build_command(&["sync"]), "");
        let (elapsed, megabytes) = timing::measure_peak_memory(
            &fleet.build_command(&["purge", id.as_str(), "--yes"]),
            "",
        )?;
        Some(format!("{:.1} s, {megabytes:.0} MB", elapsed.as_secs_f64()))
    });
}
