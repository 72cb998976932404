//! Text that several commands print.

use crate::commands::binding::format_claim_prompt;
use crate::commands::roster::EditStatus;
use crate::mail::Name;

/// `summary`, with a note if the edit has not been pushed yet.
pub(super) fn format_roster_edit(summary: &str, applied: EditStatus) -> String {
    match applied {
        EditStatus::Pushed => summary.to_owned(),
        EditStatus::Queued => format!(
            "{summary}\nThe change is queued: it is in force here, and reaches the remote with the \
             next sync."
        ),
    }
}

/// The line to paste into each agent's chat.
pub(super) fn format_claim_prompts(agents: &[Name]) -> String {
    agents
        .iter()
        .map(|name| format!("\n  {}", format_claim_prompt(name)))
        .collect()
}
