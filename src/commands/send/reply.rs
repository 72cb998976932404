//! Replies, filled in from the letter that they answer.

use crate::engine::{Actor, Engine};
use crate::error::DraftError;
use crate::mail::{Draft, Id, Kind, Name, Roster, address, thread};
use crate::store::index::IndexedLetter;
use crate::{Result, indexer, query, text};

/// A reply with all but its body filled in. A reply to one's own letter goes to its recipients.
pub fn build_reply_draft(engine: &Engine, actor: &Actor, id: &Id, to_all: bool) -> Result<Draft> {
    let roster = engine.load_roster()?;
    let parent = indexer::with_index(engine, |index| query::find_letter(engine, index, id))?;
    let sender = Some(parent.header.get_asker()).filter(|sender| **sender != actor.name);
    let others = parent
        .copies
        .iter()
        .map(|copy| &copy.mailbox)
        .filter(|_| to_all || sender.is_none());
    let mut to: Vec<&Name> = sender.into_iter().chain(others).collect();
    let can_receive = |name: &&Name| address::can_receive(&roster, &actor.name, name);
    // If no recipient can receive it, the names are kept, so that the send reports why.
    if to.iter().any(can_receive) {
        to.retain(can_receive);
    }
    Ok(Draft {
        to: text::join_with_commas(to),
        ..build_reply_template(&roster, &parent)
    })
}

pub(crate) fn build_reply_template(roster: &Roster, parent: &IndexedLetter) -> Draft {
    let header = &parent.header;
    let origin = Some(header.origin.clone()).filter(|origin| roster.fleet.origins.contains(origin));
    Draft {
        origin: origin.unwrap_or_else(|| roster.fleet.firm()).to_string(),
        subject: thread::format_reply_subject(&header.subject),
        reply_to: Some(header.id.clone()),
        sealed: header.sealed && roster.fleet.sealed,
        ..Draft::default()
    }
}

/// Makes the reply `draft` choose the option `choice`, whose text becomes its default body.
pub(crate) fn choose_option(engine: &Engine, draft: Draft, choice: usize) -> Result<Draft> {
    let parent = draft.reply_to.as_ref().ok_or(DraftError::NoOptions)?;
    let options = query::get_letter(engine, parent)?.options;
    let mut draft = Draft {
        choice: Some(choice),
        ..draft
    };
    validate_choice(&draft, &options)?;
    if draft.body.is_empty() {
        draft.body.clone_from(&options[choice - 1]);
    }
    Ok(draft)
}

/// Fails if `draft` has a choice that is not among the `options` of its parent.
pub(crate) fn validate_choice(draft: &Draft, options: &[String]) -> Result<(), DraftError> {
    match (draft.choice, options.len()) {
        (None, _) => Ok(()),
        (Some(_), 0) => Err(DraftError::NoOptions),
        (Some(choice), count) if !(1..=count).contains(&choice) => {
            Err(DraftError::ChoiceOutOfRange { choice, count })
        }
        _ if draft.kind == Kind::Question => Err(DraftError::ChoiceInQuestion),
        _ => Ok(()),
    }
}
