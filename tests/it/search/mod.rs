//! The query language, and the commands that take it.

mod export;
mod filters;
mod report;
mod views;
mod words;

use jiff::SignedDuration;
use postbox::internals::commands::send::{self, SendOptions, SendResult};
use postbox::internals::engine::{Actor, Engine};
use postbox::internals::mail::{Draft, Id};
use postbox::internals::platform::Clock;
use postbox::internals::query;

use crate::support::{Machine, ORIGIN};

fn build_draft(to: &str, subject: &str, body: &str) -> Draft {
    Draft {
        to: to.into(),
        origin: ORIGIN.into(),
        subject: subject.into(),
        body: body.into(),
        ..Draft::default()
    }
}

/// Opens an engine whose clock is `hours` behind.
fn open_in_past(machine: &Machine, hours: i64) -> Engine {
    let engine = machine.open_engine(Clock::default());
    engine.clock().advance(SignedDuration::from_hours(-hours));
    engine
}

/// Stores a letter without pushing it, and returns its id.
fn queue_letter(engine: &Engine, from: &str, draft: &Draft) -> Id {
    let options = SendOptions {
        no_push: true,
        again: true,
        ..SendOptions::default()
    };
    match send::send_letter(engine, &Actor::new(from.parse().unwrap()), draft, options).unwrap() {
        SendResult::Sent(sent) => sent.letter.id,
        SendResult::Held(held) => panic!("{:?}: {:?}", draft.body, held.findings),
    }
}

/// The sorted subjects of the letters that match `input`.
#[track_caller]
fn search_subjects(engine: &Engine, input: &str) -> Vec<String> {
    let letters = query::search_letters(engine, input, usize::MAX).unwrap();
    let mut subjects = Vec::from_iter(letters.items.into_iter().map(|letter| letter.subject));
    subjects.sort();
    subjects
}
