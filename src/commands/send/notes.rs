//! What a sender should know about the reading side.

use crate::engine::Engine;
use crate::engine::letter_builder::LetterBuilder;
use crate::mail::address::Recipients;
use crate::mail::{Kind, Name};
use crate::query::UnboundAgent;
use crate::text::age;
use crate::{Error, sync, text};

/// A post to the board would otherwise cost its sender a line for every agent.
const MAX_NAMED_RECIPIENTS: usize = 8;

pub(crate) fn describe_queued(failure: Option<Error>) -> String {
    let why = failure
        .map(|error| format!(" ({})", error))
        .unwrap_or_default();
    format!(
        "The letter is queued{why}. It is safe, and goes with the next check for mail: \
         do not send it again."
    )
}

pub(crate) fn describe_recipients(
    engine: &Engine,
    builder: &LetterBuilder,
    recipients: &Recipients,
) -> Vec<String> {
    let collected = sync::load_last_delivery_times(engine).unwrap_or_default();
    let last_collected = |name: &Name| {
        let here = if builder.roster.is_hosted_on(name, &builder.machine) {
            " is on this machine and"
        } else {
            ""
        };
        match collected.get(name) {
            Some(&at) => format!(
                "{name}{here} last collected mail {}.",
                age::format_ago(at, engine.now())
            ),
            None => format!("{name}{here} has never collected mail."),
        }
    };
    let mut notes: Vec<String> = recipients
        .to
        .iter()
        .take(MAX_NAMED_RECIPIENTS)
        .map(last_collected)
        .collect();
    if let count @ 1.. = recipients.to.len().saturating_sub(MAX_NAMED_RECIPIENTS) {
        notes.push(format!(
            "And {}.",
            text::format_count(count, "more recipient")
        ));
    }

    if !recipients.excluded.is_empty() {
        notes.push(format!(
            "Not sent to {}: mailbox off. That is final.",
            text::join_with_commas(&recipients.excluded)
        ));
    }
    notes
}

pub(crate) fn describe_unbound_agents(
    agents: &[UnboundAgent],
    kind: Kind,
) -> impl Iterator<Item = String> {
    let names = |goes_to_worker: bool| {
        let alike = agents
            .iter()
            .filter(|agent| (agent.has_worker && kind.is_ask()) == goes_to_worker);
        Some(text::join_with_commas(alike.map(|agent| &agent.name)))
            .filter(|names| !names.is_empty())
    };
    let waits = names(false).map(|names| {
        format!(
            "Warning: nobody holds the name {names}, as last heard, \
             so the letter waits until a session claims it."
        )
    });
    let is_taken =
        names(true).map(|names| format!("No session holds {names}, so a worker takes it."));
    waits.into_iter().chain(is_taken)
}
