//! Hooks that deliver and confirm letters while one tick takes in a large amount of mail.

use std::path::Path;
use std::time::{Duration, Instant};

use jiff::SignedDuration;
use postbox::internals::commands::check;
use postbox::internals::engine::Engine;
use postbox::internals::mail::Draft;
use postbox::internals::platform::Clock;
use postbox::internals::store::state::Durability;
use postbox::internals::sync::SyncMode;
use serde_json::json;

use crate::fleet::{self, Fleet, FleetSpec};
use crate::timing;

/// Under the sender's rate limit.
const LETTER_INTERVAL: SignedDuration = SignedDuration::from_mins(5);
const TURN_INTERVAL: Duration = Duration::from_millis(10);

pub fn measure_hooks(parent: &Path, letter_count: usize) {
    let fleet = Fleet::generate(
        parent,
        FleetSpec {
            letter_count: 10,
            is_crowded: false,
        },
    );
    push_letters(&fleet, letter_count);

    let (started, mut durations) = (Instant::now(), Vec::new());
    let mut tick = fleet.build_command(&["--tick"]).spawn().unwrap();
    while tick.try_wait().unwrap().is_none() {
        let turn = durations.len().to_string();
        for event in ["UserPromptSubmit", "Stop"] {
            let payload = json!({ "hook_event_name": event, "session_id": "s-bob", "prompt_id": turn, "prompt": "hello", "cwd": "/" });
            let (duration, output) =
                timing::time_command(&mut fleet.build_command(&["--hook"]), &payload.to_string());
            assert!(!output.contains("cannot check for mail"), "{output}");
            durations.push(duration);
        }
        std::thread::sleep(TURN_INTERVAL);
    }
    let seconds = started.elapsed().as_secs_f64();
    assert!(tick.wait().unwrap().success());
    let engine = Engine::new(fleet.directory.join("laptop"), Clock::default());
    let waiting = engine
        .state()
        .unwrap()
        .count_pending(&"a0".parse().unwrap(), usize::MAX);
    assert!(waiting.unwrap() >= letter_count / 2);

    durations.sort();
    let [median, p99, worst] = [50, 99, 100]
        .map(|percent| durations[(durations.len() - 1) * percent / 100].as_secs_f64() * 1e3);
    println!(
        "\n| Letters | Tick | Hooks | Median | 99th percentile | Worst |\n|--:|--:|--:|--:|--:|--:|"
    );
    println!(
        "| {letter_count} | {seconds:.1} s | {} | {median:.1} ms | {p99:.1} ms | {worst:.1} ms |",
        durations.len()
    );
}

/// Half go to bob, whose session runs the hooks, and half to a0 on the same machine.
fn push_letters(fleet: &Fleet, letter_count: usize) {
    let clock = Clock::default();
    clock.advance(-LETTER_INTERVAL * letter_count as i32);
    let (engine, sender) = (
        Engine::new(fleet.directory.join("mini"), clock.clone()),
        "a1".parse().unwrap(),
    );
    let queue_letters = || {
        for number in 0..letter_count {
            clock.advance(LETTER_INTERVAL);
            let draft = Draft {
                to: ["a0", "bob"][number % 2].to_owned(),
                subject: format!("Update {number} on the plan"),
                body: fleet::generate_body(number),
                ..Draft::default()
            };
            fleet::queue_draft(&engine, &sender, draft);
        }
        Ok(())
    };
    engine
        .state()
        .unwrap()
        .write(Durability::Normal, queue_letters)
        .unwrap();
    check::check_for_mail(&engine, SyncMode::Full, &|_| {}).unwrap();
}
