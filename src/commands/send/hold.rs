//! Holds a letter that the wall stops, replacing any earlier version of it.

use std::collections::BTreeMap;

use jiff::SignedDuration;

use crate::Result;
use crate::engine::letter_builder::LetterBuilder;
use crate::engine::unsent::save_held_letter;
use crate::engine::{Engine, unsent};
use crate::mail::{Draft, Header, Id, Name};
use crate::query::views::HeldView;
use crate::query::{build_held_view, resolve_held_recipients};
use crate::store::state::{Durability, PriorDelivery, UnsentLetter};
use crate::wall::Violation;

/// After this, a letter with the same subject and other words is the next day's report,
/// not a rewrite.
const REWRITE_WINDOW: SignedDuration = SignedDuration::from_hours(1);

pub(crate) fn hold_letter(
    engine: &Engine,
    builder: &LetterBuilder,
    header: &Header,
    draft: &Draft,
    violations: Vec<Violation>,
) -> Result<HeldView> {
    let state = engine.state()?;
    let draft = Draft {
        subject: header.subject.clone(),
        reply_to: header.reply_to.clone(),
        ..draft.clone()
    };
    // A release that the wall stops again must keep the prior deliveries.
    let unsent = UnsentLetter::new_held(header, draft, get_prior_deliveries(engine, &header.id)?);
    state.write(Durability::Full, || {
        remove_corrected_letters(engine, builder, header, &unsent.draft.body)?;
        save_held_letter(engine, &unsent)
    })?;
    let view = build_held_view(engine, builder, unsent);
    Ok(if view.findings.is_empty() {
        HeldView {
            findings: violations,
            ..view
        }
    } else {
        view
    })
}

/// Removes the held letter that this one is, or corrects.
pub(crate) fn remove_corrected_letters(
    engine: &Engine,
    builder: &LetterBuilder,
    header: &Header,
    body: &str,
) -> Result<()> {
    let state = engine.state()?;
    for held in state.list_held_letters()? {
        if held.id == header.id || is_corrected_by(builder, &held, header, body) {
            state.remove_unsent(&held.id)?;
        }
    }
    Ok(())
}

/// Biased towards false: an extra held letter costs a key press, but a removed one is lost.
fn is_corrected_by(
    builder: &LetterBuilder,
    held: &UnsentLetter,
    header: &Header,
    body: &str,
) -> bool {
    let old = &held.draft;
    let has_other_file = !old.attachments.is_empty()
        && (header.attachments.iter()).any(|new| {
            old.list_files()
                .all(|file| file.name != new.name && file.sha256 != new.sha256)
        });
    if held.from != header.from
        || old.reply_to != header.reply_to
        || resolve_held_recipients(builder, held) != header.to
        || has_other_file
    {
        return false;
    }
    let has_like_body = || strsim::sorensen_dice(&old.body, body) > 0.6;
    if old.subject == header.subject {
        header.sent.duration_since(held.saved) < REWRITE_WINDOW || has_like_body()
    } else {
        !builder.gate.scan(&old.subject).is_empty() && has_like_body()
    }
}

pub(crate) fn get_prior_deliveries(
    engine: &Engine,
    id: &Id,
) -> Result<BTreeMap<Name, PriorDelivery>> {
    let held = unsent::load_held_letter(engine, id)?;
    Ok(held.map(|held| held.prior_deliveries).unwrap_or_default())
}
