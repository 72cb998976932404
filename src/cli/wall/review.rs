//! The commands that list, release, redact and discard held letters.

use serde_json::json;

use crate::cli::context::Context;
use crate::cli::send;
use crate::commands::attachments::describe_removed_locations;
use crate::commands::held;
use crate::engine::FounderProof;
use crate::engine::letter_builder::LetterBuilder;
use crate::error::CliError;
use crate::mail::{Draft, Id};
use crate::query::views::HeldView;
use crate::wall::{Class, Release, Violation};
use crate::{Error, Result, present, query};

pub(super) fn list_held(cx: &Context) -> Result<()> {
    cx.show(&query::list_held(&cx.engine)?, |held| {
        if held.is_empty() {
            return "The wall is holding nothing.".to_owned();
        }
        let letters: String = held.iter().map(|held| format_held(cx, held)).collect();
        letters
            + "\nA founder can run `postbox wall release ID`, `redact ID`, `return ID --body TEXT` or \
               `discard ID`, or edit it in the dashboard."
    })
}

pub(super) fn release_held(cx: &Context, id: &Id) -> Result<()> {
    let proof = cx.require_founder("wall release")?;
    if !cx.is_interactive() {
        return Err(CliError::ReleaseNeedsTerminal.into());
    }
    let held = query::find_held(&cx.engine, id)?;
    let has_class = |test: fn(Class) -> bool| {
        held.findings
            .iter()
            .any(|violation| test(violation.finding.class))
    };
    if has_class(|class| !class.is_releasable()) {
        return Err(build_unreleasable_error(&held));
    }
    cx.print_text(&format!(
        "{}\n{}",
        format_held(cx, &held),
        format_draft(&held.draft)
    ))?;
    let can_allow = held.findings.iter().any(Violation::is_allowable);
    let always = if can_allow {
        " a = yes, and always allow these personal details (every machine will see them);"
    } else {
        ""
    };
    let answer = cx.prompt(&format!(
        "\nSend it as it is? y = yes;{always} r = redact it first; n = keep it held [n]:"
    ))?;
    let should_allow = match answer.to_lowercase().as_str() {
        "y" | "yes" => false,
        "a" | "always" if can_allow => true,
        "r" | "redact" => return send_redacted(cx, proof, &held),
        _ => return Err(CliError::StillHeld.into()),
    };
    let release = if has_class(|class| class == Class::Secret) {
        require_confirmation(
            cx,
            "It holds a password or key, and git never forgets. Really send it?",
        )?;
        Release::PersonalDataAndSecrets
    } else {
        Release::PersonalData
    };
    if should_allow {
        held::allow_draft_values(&cx.engine, proof, &held.draft)?;
    }
    send::report_send_result(
        cx,
        held::release_letter(&cx.engine, proof, &held, &held.draft, release)?,
    )
}

pub(super) fn redact_held(cx: &Context, id: &Id) -> Result<()> {
    let proof = cx.require_founder("wall redact")?;
    send_redacted(cx, proof, &query::find_held(&cx.engine, id)?)
}

pub(super) fn discard_held(cx: &Context, id: &Id) -> Result<()> {
    let id = held::discard_held_as(&cx.engine, &cx.caller, id)?;
    cx.show(&json!({ "discarded": id }), |_| {
        format!("Discarded {}. It never left this machine.", id.short())
    })
}

pub(super) fn return_held(cx: &Context, id: &Id, note: &str) -> Result<()> {
    let letter =
        held::return_letter(&cx.engine, cx.require_founder("wall return")?, id, note)?.letter;
    cx.show(&json!({ "returned": letter.id, "to": letter.from }), |_| {
        format!(
            "Returned {} to {}, who gets the note with its next prompt. Nothing left this machine.",
            letter.id.short(),
            letter.from
        )
    })
}

/// Redacted text passes the gate like any other, so a script needs no confirmation.
fn send_redacted(cx: &Context, proof: FounderProof, held: &HeldView) -> Result<()> {
    if held
        .findings
        .iter()
        .any(|violation| violation.finding.class == Class::Origin)
    {
        return Err(build_unreleasable_error(held));
    }
    let draft = held::redact_draft(&LetterBuilder::open(&cx.engine)?, &held.draft);
    if cx.is_interactive() {
        cx.print_text(&format_draft(&draft))?;
        require_confirmation(cx, "\nSend this?")?;
    }
    send::report_send_result(
        cx,
        held::release_letter(&cx.engine, proof, held, &draft, Release::Nothing)?,
    )
}

fn require_confirmation(cx: &Context, question: &str) -> Result<()> {
    cx.confirm(question)?
        .then_some(())
        .ok_or_else(|| CliError::StillHeld.into())
}

fn build_unreleasable_error(held: &HeldView) -> Error {
    let mut violations = held.findings.clone();
    violations.retain(|violation| !violation.finding.class.is_releasable());
    let id = held.letter.id.clone();
    CliError::Unreleasable { id, violations }.into()
}

fn format_held(cx: &Context, held: &HeldView) -> String {
    let mut lines =
        present::format_letters(std::slice::from_ref(&held.letter), cx.engine.now(), "");
    lines.extend(
        held.findings
            .iter()
            .map(|violation| format!("  {violation}\n")),
    );
    let attachments = held.letter.attachments.iter();
    lines.extend(attachments.map(|file| format!("  File {}\n", present::format_attachment(file))));
    lines.extend(describe_removed_locations(&held.draft).map(|note| format!("  {note}\n")));
    if held.findings.is_empty() {
        lines.push_str("  Nothing found now; it waits to be released.\n");
    }
    lines
}

/// Every scanned field, with the body's lines numbered as findings count them.
fn format_draft(draft: &Draft) -> String {
    let mut lines = vec![format!("Subject: {}", draft.subject)];
    lines.extend(
        draft
            .refs
            .iter()
            .map(|reference| format!("Ref: {reference}")),
    );
    lines.extend(
        (1..)
            .zip(&draft.options)
            .map(|(number, option)| format!("Option {number}: {option}")),
    );
    lines.extend(draft.list_files().map(|file| format!("File: {file}")));
    lines.extend(
        draft
            .body
            .lines()
            .zip(1..)
            .map(|(line, number)| format!("{number:>4} | {line}")),
    );
    lines.join("\n")
}
