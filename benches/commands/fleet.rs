//! Fleets with a year of mail, generated through the real engine.

use std::path::{Path, PathBuf};
use std::process::Command;

use jiff::SignedDuration;
use postbox::internals::commands::send::{SendOptions, SendResult};
use postbox::internals::commands::{check, read, roster, send};
use postbox::internals::engine::{Actor, Engine};
use postbox::internals::mail::{Draft, Id, Kind, Name};
use postbox::internals::platform::Clock;
use postbox::internals::setup::init;
use postbox::internals::store::state::Durability;
use postbox::internals::sync::SyncMode;

use crate::timing;

pub const ORIGIN: &str = "northwind";
const YEAR: SignedDuration = SignedDuration::from_hours(365 * 24);
/// One letter in this many holds the word that the benchmark searches for.
pub const RARE_WORD_INTERVAL: usize = 97;
pub const RARE_WORD: &str = "zeppelin";
const WORDS: &str = "the client draft invoice review launch budget figures page report is was ready late sent \
    approved needs another look before after Friday contract renewal design copy plan team call notes summary \
    changes merged branch estimate hours deadline moved campaign numbers match please check and with for from";

#[derive(Clone, Copy)]
pub struct FleetSpec {
    pub letter_count: usize,
    /// 200 mailboxes, threads of hundreds of letters, and a fifth of all mail never collected.
    pub is_crowded: bool,
}

impl FleetSpec {
    pub fn label(self) -> String {
        format!(
            "{}{}",
            self.letter_count,
            if self.is_crowded { " crowded" } else { "" }
        )
    }
}

/// Two machines. Commands run on `laptop`, where `a0` has the history and `bob` the live session.
pub struct Fleet {
    pub spec: FleetSpec,
    pub directory: PathBuf,
}

/// The text of letter `number`, the same for Postbox and for its peer.
pub fn generate_body(number: usize) -> String {
    let (words, mut random): (Vec<&str>, _) = (
        WORDS.split_whitespace().collect(),
        fastrand::Rng::with_seed(number as u64),
    );
    let text: Vec<&str> = (0..random.usize(20..90))
        .map(|_| words[random.usize(..words.len())])
        .collect();
    format!(
        "{} {}.",
        text.join(" "),
        if number.is_multiple_of(RARE_WORD_INTERVAL) {
            RARE_WORD
        } else {
            "today"
        }
    )
}

fn parse_name(text: &str) -> Name {
    text.parse().unwrap()
}

impl Fleet {
    /// Reuses the fleet if an earlier run left it in `parent`.
    pub fn generate(parent: &Path, spec: FleetSpec) -> Self {
        let fleet = Self {
            spec,
            directory: parent.join(spec.label().replace(' ', "-")),
        };
        if !fleet.remote().exists() {
            eprintln!("generating a fleet of {}", spec.label());
            std::fs::create_dir_all(&fleet.directory).unwrap();
            fleet.time_git(&["init", "-q", "--bare", "remote.git"]);
            fleet.write_history();
            // As a host would.
            fleet.time_git(&["--git-dir", "remote.git", "gc", "-q"]);
        }
        for agent in ["a0", "bob"] {
            timing::time_command(
                &mut fleet.build_session_command(agent, &["claim", agent]),
                "",
            );
        }
        timing::time_command(&mut fleet.build_command(&["--tick"]), "");
        fleet
    }

    pub fn remote(&self) -> PathBuf {
        self.directory.join("remote.git")
    }

    pub fn time_git(&self, args: &[&str]) -> std::time::Duration {
        let identity = [
            "-c",
            "user.name=Maya",
            "-c",
            "user.email=maya@example.com",
            "-c",
            "gc.auto=0",
        ];
        timing::time_command(
            timing::build_isolated_command("git", &self.directory)
                .args(identity)
                .args(args),
            "",
        )
        .0
    }

    pub fn build_command(&self, args: &[&str]) -> Command {
        let binary =
            std::env::var_os("BENCH_POSTBOX").unwrap_or(env!("CARGO_BIN_EXE_postbox").into());
        let mut command = timing::build_isolated_command(binary, &self.directory);
        command
            .env("POSTBOX_HOME", self.directory.join("laptop"))
            .args(args);
        command
    }

    /// A command in an agent's client session.
    pub fn build_session_command(&self, agent: &str, args: &[&str]) -> Command {
        let mut command = self.build_command(args);
        command.env("CLAUDE_CODE_SESSION_ID", format!("s-{agent}"));
        command
    }

    /// Stores a letter on the laptop without timing it or pushing it.
    pub fn queue_letter(&self, from: &str, to: &str, kind: Kind) -> Id {
        let draft = Draft {
            to: to.to_owned(),
            kind,
            subject: "Fresh news".to_owned(),
            body: generate_body(1),
            ..Draft::default()
        };
        queue_draft(
            &Engine::new(self.directory.join("laptop"), Clock::default()),
            &parse_name(from),
            draft,
        )
    }

    fn write_history(&self) {
        let FleetSpec {
            letter_count: letters,
            is_crowded,
        } = self.spec;
        let clock = Clock::default();
        clock.advance(-YEAR);
        let agents: Vec<Name> = (0..if is_crowded { 198 } else { 12 })
            .map(|n| parse_name(&format!("a{n}")))
            .collect();
        let engines = ["laptop", "mini"]
            .map(|machine| Engine::new(self.directory.join(machine), clock.clone()));
        for (machine_index, (machine, founder)) in [("laptop", "maya"), ("mini", "noor")]
            .into_iter()
            .enumerate()
        {
            let url = Some(self.remote().to_string_lossy().into_owned());
            init::run(
                &engines[machine_index],
                init::Request::new(
                    url,
                    parse_name(founder),
                    parse_name(machine),
                    vec![ORIGIN.parse().unwrap()],
                ),
                &|_| {},
            )
            .unwrap();
            roster::add_agents(
                &engines[machine_index],
                &Vec::from_iter(agents.iter().skip(machine_index).step_by(2).cloned()),
            )
            .unwrap();
        }
        roster::add_agents(&engines[0], &[parse_name("bob")]).unwrap();
        let sync_both = || {
            [0, 1, 0].into_iter().for_each(|machine_index| {
                check::check_for_mail(&engines[machine_index], SyncMode::Full, &|_| {})
                    .map(drop)
                    .unwrap()
            })
        };
        sync_both();

        let mut random = fastrand::Rng::with_seed(letters as u64);
        // Letters that may be replied to: each with its sender and its recipient.
        let mut repliable: Vec<(Id, usize, usize)> = Vec::new();
        let batch = (letters / 48).max(10);
        for first in (0..letters).step_by(batch) {
            let machine_index = first / batch % 2;
            let (engine, mut written) = (&engines[machine_index], Vec::new());
            repliable.retain(|&(_, _, recipient)| recipient % 2 == machine_index);
            let parents = if is_crowded {
                repliable.len().min(20)
            } else {
                repliable.len()
            };
            let write_batch = || {
                for number in first..letters.min(first + batch) {
                    clock.advance(YEAR / letters as i32);
                    let mut draft = Draft {
                        subject: format!("Update {number} on the plan"),
                        body: generate_body(number),
                        ..Draft::default()
                    };
                    let (from, to) = if parents > 0 && random.usize(..10) < 2 {
                        let (parent, sender, recipient) =
                            repliable[random.usize(..parents)].clone();
                        draft.reply_to = Some(parent);
                        (recipient, sender)
                    } else {
                        draft.kind = [
                            Kind::Question,
                            Kind::HeadsUp,
                            Kind::Fyi,
                            Kind::Fyi,
                            Kind::Fyi,
                        ][random.usize(..5)];
                        let recipient = if machine_index == 1 && random.usize(..5) < 2 {
                            0
                        } else {
                            random.usize(..agents.len() / 2) * 2 + 1 - machine_index
                        };
                        (
                            random.usize(..agents.len() / 2) * 2 + machine_index,
                            recipient,
                        )
                    };
                    draft.to = agents[to].to_string();
                    let is_reply = draft.reply_to.is_some();
                    let id = queue_draft(engine, &agents[from], draft);
                    // In a crowded fleet the replies go first, so that the same few threads grow all year.
                    written.insert(
                        if is_crowded && is_reply {
                            0
                        } else {
                            written.len()
                        },
                        (id, from, to),
                    );
                }
                Ok(())
            };
            // One transaction, or each letter would wait for the disk.
            engine
                .state()
                .unwrap()
                .write(Durability::Normal, write_batch)
                .unwrap();
            repliable = written;
            sync_both();
            for (n, agent) in agents.iter().enumerate().skip(usize::from(is_crowded)) {
                let (engine, reader) = (&engines[n % 2], Actor::new(agent.clone()));
                read::confirm_letters(
                    engine,
                    &reader,
                    &read::list_pending(engine, &reader).unwrap(),
                )
                .unwrap();
            }
        }
        sync_both();
    }
}

pub fn queue_draft(engine: &Engine, from: &Name, draft: Draft) -> Id {
    let draft = Draft {
        origin: ORIGIN.to_owned(),
        ..draft
    };
    match send::send_letter(
        engine,
        &Actor::new(from.clone()),
        &draft,
        SendOptions {
            no_push: true,
            again: true,
            live: false,
        },
    )
    .unwrap()
    {
        SendResult::Sent(sent) => sent.letter.id,
        SendResult::Held(held) => panic!("the wall held a generated letter: {:?}", held.findings),
    }
}
