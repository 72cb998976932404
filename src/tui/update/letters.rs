//! The dialogs that precede an action on a letter.

use std::collections::BTreeSet;

use super::selection::{get_held_letter, get_text_to_copy, list_violations};
use crate::commands::purge;
use crate::mail::{Id, Name, RemedyAction, Triage};
use crate::platform::desktop;
use crate::query::views::{LetterAction, LetterView, ThreadFilter};
use crate::text;
use crate::tui::action::Action;
use crate::tui::command::{Command, DraftSource};
use crate::tui::sidebar_item::SidebarItem;
use crate::tui::state::{App, Confirmation, Form, Item, LetterChange, Picker, PickerEntry, Step};
use crate::tui::{format, markdown};
use crate::wall::{Class, Release, Violation};

pub(super) fn build_step(app: &App, action: Action) -> Option<Step> {
    let list_targets = |action| -> Vec<(Name, Id)> {
        app.list_target_letters()
            .into_iter()
            .filter_map(|letter| Some((letter.find_actor(action)?.clone(), letter.id.clone())))
            .collect()
    };
    Some(match action {
        Action::Copy => Step::Copy(get_text_to_copy(app)?),
        Action::OpenLink => build_link_picker(app.current_letter()?),
        Action::Triage => build_triage_picker(app, &list_targets(LetterAction::Triage)),
        Action::Recall => {
            let ids = list_targets(LetterAction::Recall);
            Confirmation::new_step(
                format!("Recall {}?", text::format_count(ids.len(), "letter")),
                "Whoever has not picked it up will never be handed it. Once sent, a letter \
                 stays in the history.",
                "recall",
                Step::Run(Command::Recall(ids)),
            )
        }
        Action::Resend => {
            let missing = app.list.list_target_items().filter_map(|item| match item {
                Item::Problem(problem) => match problem.action()? {
                    RemedyAction::Resend(id) => Some(id),
                    _ => None,
                },
                _ => None,
            });
            match missing.collect::<Vec<_>>() {
                ids if ids.is_empty() => Confirmation::new_step(
                    "Put everything back?",
                    "This machine sends all that has gone missing from the repo again. Do that \
                     only if it went by mistake.",
                    "put it back",
                    Step::Run(Command::ResendAll),
                ),
                ids => Step::Run(Command::Resend(ids)),
            }
        }
        Action::Redact => Confirmation::new_step(
            "Redact and send?",
            "Each thing that the wall found is replaced by a note of what it was, each file \
             that it stopped is left out, and the letter is sent.",
            "redact and send",
            Step::Run(Command::Redact(get_held_letter(app)?.letter.id.clone())),
        ),
        Action::Release => {
            build_release_picker(&get_held_letter(app)?.letter.id, list_violations(app))
        }
        Action::Return => {
            let id = get_held_letter(app)?.letter.id.clone();
            let form = Form::new("Return it to its agent", "return it", move |values| {
                Ok(Command::ReturnHeld {
                    id: id.clone(),
                    note: values[0].clone(),
                })
            });
            Step::show_dialog(
                form.with_paragraph(
                    "The agent gets your note at its next turn. Nothing leaves this machine.",
                )
                .with_field("Note", ""),
            )
        }
        Action::Discard => confirm_discard(app),
        Action::PurgeLetter => build_purge_step(app, &app.current_letter()?.id),
        _ => return None,
    })
}

/// Opens a picker even for one link, so that the URL is displayed before it is opened.
fn build_link_picker(letter: &LetterView) -> Step {
    let mut targets = markdown::extract_links(letter.body.as_deref().unwrap_or_default());
    targets.extend(letter.refs.iter().map(ToString::to_string));
    if targets.is_empty() {
        return Step::Unavailable("This letter has no links.".to_owned());
    }
    let entries = (1..).zip(targets).map(|(number, target)| {
        let (verb, step) = match desktop::is_web_url(&target) {
            true => ("open", Step::Run(Command::OpenLink(target.clone()))),
            false => ("copy", Step::Copy(target.clone())),
        };
        PickerEntry::new(format!("[{number}] {target}"), step)
            .with_annotation(verb)
            .with_note(target)
    });
    Step::show_dialog(Picker::new("Links", entries))
}

fn build_triage_picker(app: &App, targets: &[(Name, Id)]) -> Step {
    let letters = app.list_target_letters();
    let names = format::format_letter_names(&letters);
    let build_step = |decision, label, tag| {
        let leaves_needs_you = |letter: &&LetterView| match decision {
            Triage::Task => !letter.overdue,
            Triage::Ignore => !letter.open,
            Triage::Clarify => false,
        } && letter.to.contains(&app.overview.status.founder);
        Step::Defer(Box::new(LetterChange {
            command: Command::Triage(targets.to_vec(), decision),
            label: format!("{label}: {names}"),
            tag,
            letters: targets.iter().map(|(_, id)| id.clone()).collect(),
            hides_rows: app.sidebar_item == SidebarItem::Threads(ThreadFilter::NeedsYou)
                && letters.iter().all(leaves_needs_you),
        }))
    };
    let mut entries = vec![
        PickerEntry::new(
            "Make it a task",
            build_step(Triage::Task, "Made a task", "task"),
        )
        .with_note("It stays under Tasks until it is marked as done."),
    ];
    // The other verdicts are a recipient's.
    let is_recipient =
        |(letter, (actor, _)): (&&LetterView, &(Name, Id))| letter.to.contains(actor);
    if letters.iter().zip(targets).all(is_recipient) {
        entries.extend([
            PickerEntry::new(
                "Ignore it",
                build_step(Triage::Ignore, "Ignored", "ignored"),
            )
            .with_note("Nothing needs doing. An ask stays open."),
            PickerEntry::new(
                "Leave it for a person",
                build_step(Triage::Clarify, "Left for a person", "left for you"),
            )
            .with_note("It stays under Needs you until it is marked as done."),
        ]);
    }
    Step::show_dialog(Picker::new("Triage", entries))
}

fn build_release_picker(id: &Id, findings: &[Violation]) -> Step {
    let classes: BTreeSet<Class> = findings
        .iter()
        .map(|violation| violation.finding.class)
        .collect();
    let run = |release, always| {
        Step::Run(Command::ReleaseHeld {
            id: id.clone(),
            release,
            always,
        })
    };
    let found = text::join_with_commas(classes.iter().map(|class| class.label().to_lowercase()));
    let warning = format!(
        "It holds: {found}. Everyone with access to the repo can read it, and it stays in the \
         history."
    );
    let once = match classes.contains(&Class::Secret) {
        false => run(Release::PersonalData, false),
        true => Confirmation::new_step(
            "Really send a password or key?",
            "Anyone who ever gets access to the repo can use it. It is safer to redact it, and \
             say where it is kept.",
            "send the secret",
            run(Release::PersonalDataAndSecrets, false),
        ),
    };
    let mut entries =
        vec![PickerEntry::new("Send it as it is, this once", once).with_note(warning)];
    if findings.iter().all(Violation::is_allowable) {
        let always = PickerEntry::new(
            "Send it, and always allow these values",
            run(Release::PersonalData, true),
        );
        entries.push(always.with_note(
            "For things like the office phone. The values are added to the fleet's shared \
             settings.",
        ));
    }
    Step::show_dialog(Picker::new("Release it through the wall?", entries))
}

fn build_purge_step(app: &App, id: &Id) -> Step {
    let preview = |target| Step::Run(Command::PreviewPurge(target));
    let single_letter = preview(purge::PurgeTarget::Letter(id.clone()));
    if app
        .reader
        .letters
        .iter()
        .all(|letter| letter.reply_to.as_ref() != Some(id))
    {
        return single_letter;
    }
    let entries = [
        PickerEntry::new(
            "This letter and its replies",
            preview(purge::PurgeTarget::WithReplies(id.clone())),
        ),
        PickerEntry::new("Only this letter", single_letter)
            .with_note("Its replies repeat its subject, and may quote it."),
    ];
    Step::show_dialog(Picker::new("Erase what?", entries))
}

fn confirm_discard(app: &App) -> Step {
    let (mut drafts, mut held, mut subject) = (Vec::new(), Vec::new(), "");
    if let Some(composer) = &app.composer {
        let ids = if matches!(composer.source, DraftSource::Draft(_)) {
            &mut drafts
        } else {
            &mut held
        };
        ids.push(composer.source.id().clone());
        subject = &composer.draft.subject;
    }
    for item in app
        .list
        .list_target_items()
        .filter(|_| app.composer.is_none())
    {
        let (ids, id, draft) = match item {
            Item::Draft(saved) => (&mut drafts, &saved.id, &saved.draft),
            Item::Held(view) => (&mut held, &view.letter.id, &view.draft),
            _ => continue,
        };
        ids.push(id.clone());
        subject = &draft.subject;
    }
    let description = match drafts.len() + held.len() {
        1 => format!("“{}”", format::format_subject(subject)),
        count => text::format_count(count, "letter"),
    };
    let warning = format!(
        "{description} will be deleted from this machine and never sent. This cannot be undone."
    );
    Confirmation::new_step(
        "Discard?",
        warning,
        "discard",
        Step::Run(Command::Discard { drafts, held }),
    )
}
