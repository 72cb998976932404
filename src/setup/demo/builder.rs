//! Runs the demo script on its machines, with a shared clock that can be rewound.

use std::collections::HashMap;
use std::path::Path;

use jiff::{SignedDuration, Timestamp, ToSpan};

use super::script::{self, Script};
use crate::automation::usage;
use crate::clients::{Caller, Session};
use crate::commands::send::{SendOptions, SendResult, reply};
use crate::commands::{
    binding, check, close, handoff, read, roster, send, snooze, triage, views, working,
};
use crate::config::Client;
use crate::engine::{Actor, Engine, FounderProof, identity};
use crate::mail::{AgentActivity, Draft, Id, Name, SnoozeEnd, Triage};
use crate::platform::Clock;
use crate::setup::init;
use crate::store::Remote;
use crate::sync::SyncMode;
use crate::{Result, query};

const REMOTE: &str = "northwind-agents.git";
pub(super) const FOUNDED_HOURS_AGO: i64 = 366 * 24;
pub(super) const NO_PUSH: SendOptions = SendOptions {
    no_push: true,
    again: true,
    live: false,
};

/// The demo fleet is scratch data, so any caller is its founder.
fn prove_founder(engine: &Engine) -> Result<FounderProof> {
    identity::require_founder(engine, &Caller::Founder, "demo")
}

pub(super) struct DemoBuilder<'a> {
    pub script: &'a Script,
    /// One for each of the script's machines, on one shared clock.
    engines: Vec<Engine>,
    clock: Clock,
    started: Timestamp,
}

impl<'a> DemoBuilder<'a> {
    pub(super) fn create_fleet(directory: &Path, script: &'a Script) -> Result<Self> {
        let clock = Clock::default();
        let engines = script
            .machines
            .iter()
            .map(|machine| Engine::new(directory.join(machine.name.as_str()), clock.clone()))
            .collect();
        let builder = Self {
            script,
            engines,
            started: clock.now(),
            clock,
        };
        builder.rewind_clock(SignedDuration::from_hours(FOUNDED_HOURS_AGO));
        let remote = directory.join(REMOTE);
        Remote::create_local(&remote)?;
        for (machine, engine) in script.machines.iter().zip(&builder.engines) {
            let url = Some(remote.to_string_lossy().into_owned());
            init::run(
                engine,
                init::Request::new(
                    url,
                    machine.founder.clone(),
                    machine.name.clone(),
                    script.origins.clone(),
                ),
                &|_| {},
            )?;
            let proof = prove_founder(engine)?;
            roster::add_agents(
                engine,
                &Vec::from_iter(machine.agents.iter().map(|agent| agent.name.clone())),
            )?;
            for agent in &machine.agents {
                roster::describe_agent(
                    engine,
                    proof,
                    &agent.name,
                    Some(&agent.about),
                    Some(vec![agent.role.clone()]),
                    None,
                )?;
                binding::claim_agent(
                    engine,
                    &agent.name,
                    &Session::from_id(format!("demo-{}", agent.name), Client::default()),
                    false,
                )?;
            }
        }
        builder.sync_all().map(|()| builder)
    }

    pub(super) fn rewind_clock(&self, ago: SignedDuration) {
        self.clock
            .advance(self.clock.now().duration_until(self.started - ago));
    }

    pub(super) fn get_engine(&self, name: &Name) -> &Engine {
        let hosts_mailbox = |machine: &script::Machine| {
            machine.founder == *name || machine.agents.iter().any(|agent| agent.name == *name)
        };
        &self.engines[self
            .script
            .machines
            .iter()
            .position(hosts_mailbox)
            .unwrap_or(0)]
    }

    /// The engines of the machines whose `last_awake` time has not passed.
    fn list_online_engines(&self) -> impl Iterator<Item = &Engine> {
        let is_online = |hours| self.clock.now() < self.started - SignedDuration::from_hours(hours);
        let machines = self.script.machines.iter().zip(&self.engines);
        machines
            .filter(move |(machine, _)| machine.last_awake.is_none_or(is_online))
            .map(|(_, engine)| engine)
    }

    /// Syncs the machines in order and then in reverse, so that each has the others' mail.
    pub(super) fn sync_all(&self) -> Result<()> {
        let online: Vec<&Engine> = self.list_online_engines().collect();
        online
            .iter()
            .chain(online.iter().rev().skip(1))
            .try_for_each(|engine| check::check_for_mail(engine, SyncMode::Full, &|_| {}).map(drop))
    }

    pub(super) fn run_script(&self) -> Result<()> {
        for view in &self.script.views {
            let engine = &self.engines[0];
            views::save_view(engine, prove_founder(engine)?, &view.name, &view.query)?;
        }
        for day in &self.script.usage {
            self.rewind_clock(SignedDuration::from_hours(24 * day.days_ago));
            usage::record_usage(&self.engines[0], &day.agent, |usage| *usage = day.usage)?;
        }
        for note in &self.script.handoffs {
            self.rewind_clock(SignedDuration::from_hours(note.hours_ago));
            let engine = self.get_engine(&note.agent);
            handoff::write_handoff(
                engine,
                &Actor::new(note.agent.clone()),
                &note.body,
                engine.directory(),
            )?;
        }
        let mut latest: HashMap<&str, Id> = HashMap::new();
        for letter in &self.script.letters {
            // Not all on the same minute of the hour.
            self.rewind_clock(SignedDuration::from_mins(
                letter.hours_ago * 60 + letter.hours_ago * 17 % 40,
            ));
            self.set_notes()?;
            let thread = letter.re.as_deref().unwrap_or(&letter.subject);
            let Some((id, recipients)) = self.send_letter(letter, latest.get(thread))? else {
                continue;
            };
            self.clock.advance(SignedDuration::from_mins(1));
            self.sync_all()?;
            self.clock.advance(SignedDuration::from_mins(12));
            for name in &recipients {
                self.triage_letter(letter, &id, name)?;
            }
            for name in recipients.into_iter().filter(|_| !letter.unread) {
                if self
                    .list_online_engines()
                    .any(|engine| engine.directory() == self.get_engine(&name).directory())
                {
                    read::acknowledge_letters(
                        self.get_engine(&name),
                        &Actor::new(name),
                        std::slice::from_ref(&id),
                    )?;
                }
            }
            latest.insert(thread, id);
        }
        self.rewind_clock(SignedDuration::ZERO);
        self.set_activities()?;
        self.sync_all()
    }

    fn triage_letter(&self, letter: &script::Letter, id: &Id, recipient: &Name) -> Result<()> {
        let engine = self.get_engine(recipient);
        if letter.task {
            triage::triage_letter(engine, &Actor::new(recipient.clone()), id, Triage::Task)?;
        }
        if let Some(input) = &letter.snooze {
            let until = SnoozeEnd::parse(input, self.started, &self.clock.zone())?;
            let proof = prove_founder(engine)?;
            snooze::snooze_letters(engine, proof, std::slice::from_ref(id), until)?;
        }
        Ok(())
    }

    fn list_agents(&self) -> impl Iterator<Item = &script::Agent> {
        self.script
            .machines
            .iter()
            .flat_map(|machine| &machine.agents)
    }

    fn set_activities(&self) -> Result<()> {
        for agent in self.list_agents() {
            let activity = agent.activity.map(|(state, minutes)| AgentActivity {
                state,
                since: self.started - SignedDuration::from_mins(minutes),
            });
            let state = self.get_engine(&agent.name).state()?;
            state.update_local_agent(&agent.name, |local_agent| local_agent.activity = activity)?;
        }
        Ok(())
    }

    fn set_notes(&self) -> Result<()> {
        for agent in self.list_agents() {
            let engine = self.get_engine(&agent.name);
            let actor = Actor::new(agent.name.clone());
            agent
                .working
                .as_ref()
                .map(|note| working::set_note(engine, &actor, note, &[], engine.directory()))
                .transpose()?;
        }
        Ok(())
    }

    /// Returns the letter's id and recipients, or `None` if it was held.
    fn send_letter(
        &self,
        letter: &script::Letter,
        parent: Option<&Id>,
    ) -> Result<Option<(Id, Vec<Name>)>> {
        let (engine, actor) = (
            self.get_engine(&letter.from),
            Actor::new(letter.from.clone()),
        );
        let addressed = match parent {
            Some(ask) if letter.close => {
                close::close_letter(engine, &actor, ask, Some(&letter.body))?;
                let closing = query::list_sent(engine, &letter.from, 1)?.items.pop();
                return Ok(closing.map(|closing| (closing.id, closing.to)));
            }
            Some(parent) if letter.to.is_empty() => {
                reply::build_reply_draft(engine, &actor, parent, false)?
            }
            Some(parent) => Draft {
                to: letter.to.clone(),
                ..send::build_reply_draft(engine, &actor, parent, false)?
            },
            None => Draft {
                to: letter.to.clone(),
                origin: letter.origin.clone(),
                subject: letter.subject.clone(),
                ..Draft::default()
            },
        };
        let due = letter
            .due_in_days
            .map(|days| Clock::default().today().saturating_add(days.days()));
        Ok(
            match send::send_letter(
                engine,
                &actor,
                &Draft {
                    kind: letter.kind,
                    body: letter.body.clone(),
                    due,
                    urgent: letter.urgent,
                    options: letter.options.clone(),
                    ..addressed
                },
                NO_PUSH,
            )? {
                SendResult::Sent(sent) => Some((sent.letter.id, sent.letter.to)),
                SendResult::Held(_) => None,
            },
        )
    }
}
