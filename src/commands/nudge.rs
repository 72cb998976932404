//! Reminds the owners of an open ask.

use super::letter_events::find_letter_for_update;
use super::send::{self, SendOptions, SendResult, reply};
use crate::engine::{Actor, Engine};
use crate::error::AskError;
use crate::mail::{Draft, Id, Name, address};
use crate::{Result, indexer, text};

/// Sends a short reply to whoever still owes the ask `id`.
pub(crate) fn nudge_ask(engine: &Engine, actor: &Actor, id: &Id) -> Result<SendResult> {
    let (roster, letter) = (engine.load_roster()?, find_letter_for_update(engine, id)?);
    let ask = indexer::with_index(engine, |index| index.find_current_ask(letter.clone()))?;
    let (header, id) = (&ask.header, id.clone());
    let mut owners: Vec<&Name> = ask.list_open_copies().map(|copy| &copy.mailbox).collect();
    if owners.is_empty() {
        return Err(AskError::NotOpen { id }.into());
    }
    // Version 0.1.0 would count a recipient's nudge as its answer.
    let is_permitted = header.is_sender_or_asker(&actor.name)
        || (roster.is_founder(&actor.name) && !owners.contains(&&actor.name));
    if !is_permitted {
        return Err(AskError::NudgeForbidden { id }.into());
    }
    let can_receive = |name: &&Name| address::can_receive(&roster, &actor.name, name);
    // If no owner can receive it, the names are kept, so that the send reports why.
    if owners.iter().any(can_receive) {
        owners.retain(can_receive);
    }
    let due = header
        .due
        .map(|day| format!(", due {day}"))
        .unwrap_or_default();
    let draft = Draft {
        to: text::join_with_commas(owners),
        body: format!(
            "{} is still waiting on {} {}{due}.",
            header.get_asker(),
            header.kind,
            header.id.short()
        ),
        is_nudge: true,
        ..reply::build_reply_template(&roster, &ask)
    };
    send::send_letter(engine, actor, &draft, SendOptions::default())
}
