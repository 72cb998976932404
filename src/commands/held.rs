//! A founder's decisions about held letters: redact, release, return or discard.

use super::attachments::describe_removed_locations;
use super::send::SendResult;
use super::{roster, send};
use crate::clients::Caller;
use crate::engine::letter_builder::LetterBuilder;
use crate::engine::{Actor, Engine, FounderProof, attachments, identity, notices};
use crate::error::{CommandError, IdentityError};
use crate::mail::{Draft, DraftAttachment, Id, context, limits};
use crate::query::find_held;
use crate::query::views::HeldView;
use crate::store::spool::Request;
use crate::store::state::Durability;
use crate::wall::Release;
use crate::{Error, Result, text};

const RETURNED_EXCERPT_BYTES: usize = 1_500;

/// The error that its sender gets: class, line and fix, and never the value.
pub(crate) fn build_held_error(held: &HeldView) -> Error {
    let (id, violations) = (held.letter.id.clone(), held.findings.clone());
    let notes = describe_removed_locations(&held.draft).collect();
    CommandError::Held {
        id,
        violations,
        notes,
    }
    .into()
}

/// The draft with every finding in its text taken out, and without the attachments that have one.
/// Pure, so a composer can show it first.
pub(crate) fn redact_draft(builder: &LetterBuilder, draft: &Draft) -> Draft {
    let is_clean = |attachment: &&DraftAttachment| {
        attachment.findings.as_ref().is_some_and(Vec::is_empty)
            && builder.gate.scan(attachment.file.name.as_str()).is_empty()
    };
    Draft {
        subject: text::truncate_chars(&builder.gate.redact(&draft.subject), limits::SUBJECT_CHARS),
        body: builder.gate.redact(&draft.body),
        options: draft
            .options
            .iter()
            .map(|option| text::truncate_chars(&builder.gate.redact(option), limits::OPTION_CHARS))
            .collect(),
        refs: draft
            .refs
            .iter()
            .filter(|reference| builder.gate.scan(reference).is_empty())
            .cloned()
            .collect(),
        attachments: Vec::from_iter(draft.attachments.iter().filter(is_clean).cloned()),
        ..draft.clone()
    }
}

/// Sends a held letter as `draft` now has it, under its own id and sender.
/// It stays held if the wall still objects.
pub fn release_letter(
    engine: &Engine,
    _: FounderProof,
    held: &HeldView,
    draft: &Draft,
    release: Release,
) -> Result<SendResult> {
    let actor = Actor {
        name: held.letter.from.clone(),
        by: held.letter.by,
        is_in_person: false,
    };
    // Two windows may show the same held letter; only one may send it.
    find_held(engine, &held.letter.id)?;
    let result = send::send_released(engine, &actor, draft, &held.letter.id, release)?;
    if matches!(result, SendResult::Sent(_)) {
        let outcome = match release {
            Release::Nothing if *draft != held.draft => "was edited and sent",
            Release::Nothing => "was reviewed, possibly edited, and sent",
            Release::Unreadable | Release::PersonalData | Release::PersonalDataAndSecrets => {
                "was released and sent"
            }
        };
        let advice = format!(
            "`postbox read {}` shows what went; it needs no resending.",
            held.letter.id.short()
        );
        // The letter is stored, so a failure here must not fail the release.
        notify_sender(engine, held, outcome, &advice).unwrap_or_else(|error| engine.log(error));
        attachments::unstage_attachments(engine, &held.draft)
            .unwrap_or_else(|error| engine.log(error));
    }
    Ok(result)
}

/// Removes a held letter, and gives its agent the founder's `note` with the redacted text.
pub(crate) fn return_letter(
    engine: &Engine,
    _: FounderProof,
    id: &Id,
    note: &str,
) -> Result<HeldView> {
    let (state, held) = (engine.state()?, find_held(engine, id)?);
    let (sender, note) = (&held.letter.from, text::to_single_line(note));
    if state.find_local_agent(sender)?.is_none() {
        return Err(CommandError::ReturnNeedsAgent {
            sender: sender.clone(),
        }
        .into());
    }
    if text::is_blank(&note) || note.len() > limits::RETURN_NOTE_BYTES {
        return Err(CommandError::InvalidReturnNote.into());
    }
    let body = context::quote_lines(&LetterBuilder::open(engine)?.gate.redact(&held.draft.body));
    let excerpt = text::truncate_bytes(&body, RETURNED_EXCERPT_BYTES);
    let ending = if excerpt.len() < body.len() {
        "\n(cut here)"
    } else {
        ""
    };
    let detail =
        format!("Nothing was sent. The note:\n> {note}\nThe letter, redacted:\n{excerpt}{ending}");
    remove_held(engine, &held, || {
        notify_sender(engine, &held, "was returned", &detail)
    })?;
    Ok(held)
}

/// Deletes a held letter, and tells its agent.
pub(crate) fn discard_as_founder(engine: &Engine, _: FounderProof, id: &Id) -> Result<()> {
    let held = find_held(engine, id)?;
    remove_held(engine, &held, || {
        notify_sender(engine, &held, "was discarded", "It was never sent.")
    })
}

/// Runs `notify` in the transaction that removes `held`.
fn remove_held(
    engine: &Engine,
    held: &HeldView,
    notify: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let state = engine.state()?;
    state.write(Durability::Full, || {
        if state.remove_unsent(&held.letter.id)? {
            notify()
        } else {
            Ok(())
        }
    })?;
    state.truncate_wal();
    attachments::unstage_attachments(engine, &held.draft)
}

fn notify_sender(engine: &Engine, held: &HeldView, outcome: &str, detail: &str) -> Result<()> {
    let (letter, founder) = (&held.letter, engine.load_enrolment()?.founder);
    let text = format!(
        "your held letter {} to {} ({:?}) {outcome} by the founder {founder}. {detail}",
        letter.id.short(),
        text::truncate_width(&text::join_with_commas(&letter.to), 60),
        text::truncate_width(&letter.subject, 60),
    );
    notices::enqueue_notice(engine, &letter.from, &letter.id, &text)
}

/// Adds the draft's personal values to `fleet.yaml`, so that the wall lets them
/// through from now on.
pub(crate) fn allow_draft_values(engine: &Engine, _: FounderProof, draft: &Draft) -> Result<()> {
    let builder = LetterBuilder::open(engine)?;
    for text in [&draft.subject, &draft.body]
        .into_iter()
        .chain(&draft.refs)
        .chain(&draft.options)
    {
        for finding in builder
            .gate
            .scan(text)
            .iter()
            .filter(|finding| finding.class.is_allowable())
        {
            roster::allow_value(
                engine,
                &text::to_single_line(&text[finding.start..finding.end]),
            )?;
        }
    }
    Ok(())
}

/// Discards the held letter `id` and returns its full id. An agent may discard only its own.
pub(crate) fn discard_held_as(engine: &Engine, caller: &Caller, id: &Id) -> Result<Id> {
    let letter = find_held(engine, id)?.letter;
    if *caller != Caller::Founder
        && identity::resolve_actor(engine, caller, None, false)?.name != letter.from
    {
        return Err(IdentityError::NotHeldSender {
            sender: letter.from,
        }
        .into());
    }
    match identity::require_founder(engine, caller, "wall discard") {
        Ok(proof) => discard_as_founder(engine, proof, &letter.id)?,
        Err(_) => discard_held(engine, &letter.id)?,
    }
    Ok(letter.id)
}

pub(crate) fn discard_held(engine: &Engine, id: &Id) -> Result<()> {
    let held = find_held(engine, id)?;
    remove_held(engine, &held, || Ok(()))?;
    engine.spool_request(|| Request::DiscardHeld {
        agent: held.letter.from,
        letter: held.letter.id,
    })
}
