use super::context::Context;
use crate::clients::Caller;
use crate::commands::read;
use crate::commands::read::DeliveryItem;
use crate::engine::Actor;
use crate::mail::context;
use crate::{Result, text};

pub(super) fn run(cx: &Context) -> Result<()> {
    let actor = cx.resolve_actor()?;
    print_and_confirm(cx, &actor, read::list_pending(&cx.engine, &actor)?)
}

/// Prints letters, and counts as delivered only those that were written out in full.
pub(super) fn print_and_confirm(
    cx: &Context,
    actor: &Actor,
    mut letters: Vec<DeliveryItem>,
) -> Result<()> {
    read::offer_letters(&cx.engine, actor, &mut letters)?;
    let letters = &letters[..];
    let Some(first) = letters.first().filter(|_| !cx.json) else {
        let is_complete = cx.try_show(letters, |_| "Nothing is waiting.".to_owned())?;
        return read::confirm_letters(&cx.engine, actor, if is_complete { letters } else { &[] });
    };
    // A pipe to `head` truncates silently, so the recovery instructions come first.
    let mut printed = cx.print_text(&format!(
        "{} for {}. To see them again: `postbox inbox --all`, then `postbox read ID`.\n{}",
        text::format_count(letters.len(), "letter"),
        actor.name,
        build_preamble(cx, actor, first)
    ));
    let mut written = 0;
    while matches!(printed, Ok(true)) && written < letters.len() {
        printed = cx.print_text(&letters[written].format_entry(cx.engine.now()));
        written += usize::from(matches!(printed, Ok(true)));
    }
    read::confirm_letters(&cx.engine, actor, &letters[..written]).and(printed.map(drop))
}

/// The notice that letters are untrusted; empty if the reader is a founder.
pub(super) fn build_preamble(cx: &Context, actor: &Actor, first: &DeliveryItem) -> String {
    let is_for_a_model = cx.caller != Caller::Founder
        || cx
            .engine
            .load_enrolment()
            .is_ok_and(|machine| machine.founder != actor.name);
    if is_for_a_model {
        context::render_preamble(&actor.name, &first.view.from)
    } else {
        String::new()
    }
}
