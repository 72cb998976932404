//! Asks a founder who attaches a file in person about the parts that the wall cannot read.

use super::context::Context;
use crate::Result;
use crate::commands::attachments;
use crate::engine::{Actor, FounderProof};
use crate::mail::Draft;
use crate::wall::Class;

/// Returns a proof if the founder confirms. If the wall finds anything else, it does not ask.
pub(super) fn confirm_unreadable(
    cx: &Context,
    actor: &Actor,
    draft: &mut Draft,
) -> Result<Option<FounderProof>> {
    if draft.attachments.is_empty() || !actor.is_in_person || !cx.is_interactive() {
        return Ok(None);
    }
    let violations = attachments::scan_draft(&cx.engine, draft)?;
    if violations.is_empty()
        || violations
            .iter()
            .any(|violation| violation.finding.class != Class::Unreadable)
    {
        return Ok(None);
    }
    let positions = violations
        .iter()
        .filter_map(|violation| violation.position.as_ref());
    let lines: String = positions
        .map(|position| format!("\n  {position}"))
        .collect();
    cx.print_text(&format!("The wall could not check:{lines}"))?;
    let is_confirmed =
        cx.confirm("Have you looked at it, and is it free of secrets and personal details?")?;
    is_confirmed
        .then(|| cx.require_founder("--attach"))
        .transpose()
}
