//! Seeded runs in which agents offer, take and reassign jobs and go away, while machines crash and
//! disconnect.

use std::collections::{BTreeMap, BTreeSet};

use jiff::SignedDuration;
use postbox::internals::commands::forward::{self, ForwardRequest};
use postbox::internals::commands::send::{self, SendOptions, SendResult};
use postbox::internals::commands::{away, check, take};
use postbox::internals::engine::{Actor, Engine};
use postbox::internals::mail::{Draft, Id, Kind, Name};
use postbox::internals::sync::SyncMode;
use postbox::internals::{Result, query};

use super::world::{AGENTS, MACHINES, World, parse_name};
use super::{NO_CRASH, StepTrace};
use crate::support::ORIGIN;

const STEP_COUNT: usize = 20;

#[derive(Debug)]
enum Action {
    Offer { to: String },
    Take(Id),
    Reassign { id: Id, to: String },
    GoAway { cover: Name },
}

/// What the commands have reported.
#[derive(Default)]
struct Reports {
    jobs: Vec<Id>,
    /// Jobs and reassignments, with their recipients.
    asks: Vec<(Id, Vec<Name>)>,
    winners: BTreeMap<Id, BTreeSet<Name>>,
}

impl Action {
    fn perform(&self, engine: &Engine, actor: &Actor, reports: &mut Reports) -> Result<()> {
        let result = match self {
            Self::Offer { to } => {
                let draft = Draft {
                    to: to.clone(),
                    kind: Kind::Delegate,
                    any: true,
                    origin: ORIGIN.into(),
                    subject: "Job".into(),
                    body: "A simulated job".into(),
                    ..Draft::default()
                };
                send::send_letter(
                    engine,
                    actor,
                    &draft,
                    SendOptions {
                        again: true,
                        ..SendOptions::default()
                    },
                )?
            }
            Self::Reassign { id, to } => {
                let request = ForwardRequest {
                    letter: id.clone(),
                    to: to.clone(),
                    note: String::new(),
                    is_reassignment: true,
                };
                forward::forward_letter(engine, actor, &request)?
            }
            Self::Take(id) => {
                take::take_ask(engine, actor, id)?;
                reports
                    .winners
                    .entry(id.clone())
                    .or_default()
                    .insert(actor.name.clone());
                return Ok(());
            }
            Self::GoAway { cover } => {
                let absence = away::parse_away(engine, "7d", Some(cover.clone()))?;
                return away::set_away(engine, actor, Some(absence)).map(drop);
            }
        };
        if let SendResult::Sent(sent) = result {
            reports
                .jobs
                .extend(matches!(self, Self::Offer { .. }).then(|| sent.letter.id.clone()));
            reports.asks.push((sent.letter.id, sent.letter.to));
        }
        Ok(())
    }
}

fn choose_action(random: &mut fastrand::Rng, agent: &Name, reports: &Reports) -> Action {
    let others = Vec::from_iter(AGENTS.into_iter().filter(|other| *other != agent.as_str()));
    let count = random.usize(1..=others.len());
    let names = random.choose_multiple(others, count);
    let received = Vec::from_iter(reports.asks.iter().filter(|(_, to)| to.contains(agent)));
    match (random.usize(..10), random.choice(received)) {
        (0..=4, Some((id, _))) => Action::Take(id.clone()),
        (5..=7, Some((id, _))) => Action::Reassign {
            id: id.clone(),
            to: names.join(","),
        },
        (8, _) => Action::GoAway {
            cover: parse_name(names[0]),
        },
        _ => Action::Offer {
            to: names.join(","),
        },
    }
}

fn assert_invariants(world: &World, reports: &Reports) {
    for machine in 0..MACHINES.len() {
        let engine = world.open_engine(machine);
        for (id, winners) in &reports.winners {
            let taker = query::get_letter(&engine, id).unwrap().taken_by;
            assert_eq!(*winners, BTreeSet::from_iter(taker), "{id}");
        }
        // No job is closed, so each must be open under exactly one letter, and one owner if taken.
        for id in &reports.jobs {
            let thread = query::get_thread(&engine, id).unwrap();
            let open = thread.iter().filter_map(|letter| {
                let copies = letter.recipients.iter().map(|copy| copy.progress);
                let owner_count = copies
                    .filter(|copy| !copy.superseded && copy.reassigned.is_none())
                    .count();
                (owner_count > 0).then_some(owner_count == 1 || letter.taken_by.is_none())
            });
            assert_eq!(Vec::from_iter(open), [true], "{thread:#?}");
        }
    }
}

#[test]
fn no_job_has_two_winners_or_is_lost() {
    let mut take_count = 0;
    for seed in super::list_seeds() {
        let (mut world, mut reports) = (World::new(), Reports::default());
        let (mut random, mut trace) = (
            fastrand::Rng::with_seed(seed),
            StepTrace(vec![format!("seed {seed}")]),
        );
        world.refuse_presence();
        for _ in 0..STEP_COUNT {
            let machine = random.usize(..MACHINES.len());
            world.is_offline[machine] = random.usize(..5) == 0;
            world.clocks[machine].advance(SignedDuration::from_secs(random.i64(-300..700)));
            let actor = Actor::new(random.choice(world.list_local_agents(machine)).unwrap());
            let action = choose_action(&mut random, &actor.name, &reports);
            let write_count = if random.usize(..4) == 0 {
                random.usize(..10)
            } else {
                NO_CRASH
            };
            let should_sync = random.usize(..3) > 0;
            let outcome = world.run(machine, write_count, |engine| {
                if should_sync {
                    let _ = check::check_for_mail(engine, SyncMode::Full, &|_| {});
                }
                action.perform(engine, &actor, &mut reports)
            });
            trace
                .0
                .push(format!("{}: {action:?}: {outcome:?}", actor.name));
            assert!(!matches!(outcome, Some(Err(error)) if error.is_corruption()));
        }
        for machine in (0..MACHINES.len()).cycle().take(2 * MACHINES.len()) {
            check::check_for_mail(&world.open_engine(machine), SyncMode::Full, &|_| {}).unwrap();
        }
        assert_invariants(&world, &reports);
        take_count += reports.winners.len();
    }
    println!("{take_count} asks taken");
}
