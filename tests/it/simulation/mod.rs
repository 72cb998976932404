//! Seeded runs in which machines with skewed clocks send, read, move agents, disconnect and crash.
//!
//! `POSTBOX_SIM_SEEDS=0..10000` sets the range of seeds.

mod actions;
mod asks;
mod faults;
mod oracle;
mod world;

use jiff::SignedDuration;
use postbox::internals::commands::{check, resend, roster};
use postbox::internals::engine::Engine;
use postbox::internals::mail::{Kind, ProblemKind};
use postbox::internals::query;
use postbox::internals::sync::SyncMode;
use strum::VariantArray;

use self::actions::Action;
use self::faults::Fault;
use self::oracle::Oracle;
use self::world::{AGENTS, MACHINES, World, parse_name};

const STEP_COUNT: usize = 14;
const NO_CRASH: usize = usize::MAX;

/// Prints the steps of a run that fails.
struct StepTrace(Vec<String>);

impl Drop for StepTrace {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.0.join("\n"));
        }
    }
}

fn list_seeds() -> std::ops::Range<u64> {
    let seeds = std::env::var("POSTBOX_SIM_SEEDS").unwrap_or_else(|_| "0..12".to_owned());
    let (first, end) = seeds
        .split_once("..")
        .expect("POSTBOX_SIM_SEEDS is a range, such as 0..10000");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn no_seed_loses_doubles_or_leaks_a_letter() {
    let seeds = list_seeds();
    let (mut letters, mut crashes) = (0, 0);
    for seed in seeds.clone() {
        let (accepted, crashed) = simulate_seed(&mut World::new(), seed);
        (letters, crashes) = (letters + accepted, crashes + crashed);
    }
    println!("seeds {seeds:?}: {letters} letters accepted, {crashes} crashes");
}

/// Returns the counts of accepted letters and of crashes.
fn simulate_seed(world: &mut World, seed: u64) -> (usize, usize) {
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut oracle, mut trace, mut crashes) = (
        Oracle::default(),
        StepTrace(vec![format!("seed {seed}")]),
        0,
    );
    // Presence carries no mail and doubles the time of a run, so few runs have it.
    if !seed.is_multiple_of(8) {
        world.refuse_presence();
    }
    let has_faults = seed.is_multiple_of(3);
    oracle.expects_problems = has_faults;
    if has_faults {
        (0..MACHINES.len()).for_each(|machine| world.back_up(machine));
    }
    let faults = Fault::SETS[(seed % 2) as usize];
    for clock in &world.clocks {
        clock.advance(SignedDuration::from_mins(random.i64(-3_000..3_000)));
    }
    for _ in 0..STEP_COUNT {
        let machine = random.usize(..MACHINES.len());
        world.is_offline[machine] = random.usize(..5) == 0;
        world.clocks[machine].advance(SignedDuration::from_secs(random.i64(-30..70)));
        if has_faults && random.usize(..4) == 0 {
            let fault = *random.choice(faults).unwrap();
            trace.0.push(format!("{}: {fault:?}", MACHINES[machine]));
            fault.inject(world, machine, &mut oracle);
        }
        let (agent, action) = match random.choice(world.list_local_agents(machine)) {
            Some(agent) if has_faults && random.usize(..12) == 0 => (
                agent,
                Action::Take(parse_name(random.choice(AGENTS).unwrap())),
            ),
            Some(agent) => (agent.clone(), choose_action(&mut random, &agent, &oracle)),
            None => (parse_name("nobody"), Action::Sync(SyncMode::Tick)),
        };
        let write_count = if random.usize(..5) < 2 {
            random.usize(..10)
        } else {
            NO_CRASH
        };
        let offline = if world.is_offline[machine] {
            ", offline"
        } else {
            ""
        };
        trace.0.push(format!(
            "{agent} on {}{offline}: {action:?}",
            MACHINES[machine]
        ));
        if world
            .run(machine, write_count, |engine| {
                action.perform(engine, &agent, &mut oracle)
            })
            .is_none()
        {
            trace.0.push(format!("  killed after write {write_count}"));
            crashes += 1;
        }
    }
    quiesce(world, &mut oracle);
    oracle.assert_invariants(world);
    (oracle.accepted.len(), crashes)
}

fn choose_action(
    random: &mut fastrand::Rng,
    agent: &postbox::internals::mail::Name,
    oracle: &Oracle,
) -> Action {
    let received: Vec<_> = oracle
        .accepted
        .iter()
        .filter(|(id, _, to)| to.contains(agent) && oracle.was_shown(agent, id))
        .collect();
    let sent: Vec<_> = oracle
        .accepted
        .iter()
        .filter(|(_, from, _)| from == agent)
        .collect();
    match (
        random.usize(..20),
        random.choice(received),
        random.choice(sent),
    ) {
        (0..=3, Some((id, ..)), _) => Action::Reply(id.clone()),
        (3..=5, _, Some((id, ..))) => Action::Recall(id.clone()),
        (6..=9, ..) => Action::Sync(if random.bool() {
            SyncMode::Full
        } else {
            SyncMode::Tick
        }),
        (10..=12, ..) => Action::Turn {
            is_finished: random.usize(..3) > 0,
        },
        (13, ..) => Action::Drain,
        (14..=15, ..) => Action::MoveTo(parse_name(MACHINES[random.usize(..MACHINES.len())])),
        _ => {
            let others: Vec<&str> = AGENTS
                .into_iter()
                .filter(|other| *other != agent.as_str())
                .collect();
            let count = random.usize(1..=others.len());
            let to = random.choose_multiple(others, count).join(",");
            Action::Send {
                to,
                kind: Kind::VARIANTS[random.usize(..4)],
                is_private: random.usize(..8) == 0,
                no_push: random.bool(),
                file_number: (random.usize(..3) == 0).then(|| random.usize(..3)),
            }
        }
    }
}

/// With the network restored, drains every inbox and syncs until nothing changes.
fn quiesce(world: &World, oracle: &mut Oracle) {
    if oracle.was_branch_deleted {
        resend::resend_all(
            &world.open_engine(0),
            crate::support::prove_founder(&world.open_engine(0)),
        )
        .unwrap();
    }
    let mut quiet_syncs = 0;
    for machine in (0..MACHINES.len()).cycle().take(30) {
        let engine = world.open_engine(machine);
        let before = world.read_tip();
        check::check_for_mail(&engine, SyncMode::Full, &|_| {}).unwrap();
        let had_problems = oracle.expects_problems && apply_remedies(&engine);
        world
            .list_local_agents(machine)
            .iter()
            .for_each(|agent| Action::Drain.perform(&engine, agent, oracle));
        let is_quiet = !had_problems
            && world.read_tip() == before
            && engine.state().unwrap().list_outbox().unwrap().is_empty();
        quiet_syncs = if is_quiet { quiet_syncs + 1 } else { 0 };
        if quiet_syncs == MACHINES.len() {
            return;
        }
    }
    let problems = [0, 1, 2].map(|machine| query::list_problems(&world.open_engine(machine)));
    panic!("the fleet never went quiet: {problems:#?}");
}

/// Applies the remedy of each problem. Returns whether it applied any.
fn apply_remedies(engine: &Engine) -> bool {
    let mut has_acted = false;
    let mut problems = query::list_problems(engine).unwrap();
    // `resend --all` asks for that first, if it would write over a claim.
    problems.sort_by_key(|problem| problem.kind != ProblemKind::MachineClaim);
    for problem in problems {
        match (problem.kind, problem.machine) {
            (ProblemKind::MachineClaim, Some(machine)) => {
                _ = roster::accept_machine(engine, crate::support::prove_founder(engine), &machine)
                    .unwrap()
            }
            _ if problem.remedy.contains("postbox resend") => {
                _ = resend::resend_all(engine, crate::support::prove_founder(engine)).unwrap()
            }
            _ => continue,
        }
        has_acted = true;
    }
    has_acted
}

/// One exchange, as each step's machine, agent and action.
fn list_exchange_steps() -> [(usize, &'static str, Action); 4] {
    let ask = Action::Send {
        to: "blair,daisy".to_owned(),
        kind: Kind::Question,
        is_private: false,
        no_push: false,
        file_number: Some(0),
    };
    [
        (0, "aimee", ask),
        (1, "blair", Action::Sync(SyncMode::Tick)),
        (1, "blair", Action::Turn { is_finished: true }),
        (1, "blair", Action::MoveTo(parse_name("studio"))),
    ]
}

/// Runs the exchange once for each durable write of the step `crash_index`, crashing after it.
fn assert_each_crash_is_safe(crash_index: usize) {
    let steps = list_exchange_steps();
    let run_step = |world: &World, oracle: &mut Oracle, index: usize, write_count| {
        let (machine, agent, action) = &steps[index];
        world.run(*machine, write_count, |engine| {
            action.perform(engine, &parse_name(agent), oracle)
        })
    };

    // The earlier steps are the same for each crash point, so they run once.
    let (initial_world, mut initial_oracle) = (World::new(), Oracle::default());
    for index in 0..crash_index {
        run_step(&initial_world, &mut initial_oracle, index, NO_CRASH).unwrap();
    }
    let template = initial_world.fleet.into_template();

    for write_count in 0.. {
        let _trace = StepTrace(vec![format!("crashed after write {write_count}")]);
        let (world, mut oracle) = (World::from_template(&template), initial_oracle.clone());
        if run_step(&world, &mut oracle, crash_index, write_count).is_some() {
            assert!(write_count > 0, "step {crash_index} has no crash points");
            break;
        }
        for index in crash_index + 1..steps.len() {
            run_step(&world, &mut oracle, index, NO_CRASH).unwrap();
        }
        quiesce(&world, &mut oracle);
        oracle.assert_invariants(&world);
    }
}

#[test]
fn a_crash_after_any_write_of_a_send_loses_nothing() {
    assert_each_crash_is_safe(0);
}

#[test]
fn a_crash_after_any_write_of_a_sync_loses_nothing() {
    assert_each_crash_is_safe(1);
}

#[test]
fn a_crash_after_any_write_of_a_turn_loses_nothing() {
    assert_each_crash_is_safe(2);
}

#[test]
fn a_crash_after_any_write_of_a_move_loses_nothing() {
    assert_each_crash_is_safe(3);
}
