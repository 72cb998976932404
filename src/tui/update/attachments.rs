//! The composer's file picker, pasted paths, and the menu of a letter's files.

use super::compose::{check_draft, save_draft};
use super::selection::list_attachment_targets;
use crate::commands::attachments::{AttachmentTarget, has_openable_extension};
use crate::mail::{DraftAttachment, Id};
use crate::text;
use crate::tui::command::Command;
use crate::tui::query::PathCompletion;
use crate::tui::state::{App, Dialog, Field, Form, Input, Picker, PickerEntry, Step};

/// How the paths that a terminal pastes for dropped files begin.
const DROPPED_PATH_PREFIXES: [&str; 5] = ["/", "~/", "'/", "\"/", "file://"];

fn list_file_entries(target: &AttachmentTarget) -> Vec<PickerEntry> {
    let name = &target.file.name;
    let open = if has_openable_extension(name) {
        PickerEntry::new(
            format!("Open {name}"),
            Step::Run(Command::OpenAttachment(target.clone())),
        )
        .with_note("In this computer's program for such files, read-only.")
    } else {
        let reason = "This type of file could run a program, so it is never opened from here.";
        PickerEntry::new(format!("Open {name}"), Step::Unavailable(reason.to_owned()))
            .with_note(reason)
    };
    let preview = Step::Run(Command::PreviewAttachment(target.clone()));
    let preview = PickerEntry::new(format!("Preview {name}"), preview)
        .with_annotation(text::format_size(target.file.size))
        .with_note("Shows its text here.");
    vec![preview, open]
}

fn build_save_entry(target: AttachmentTarget) -> PickerEntry {
    let label = format!("Save {}", target.file.name);
    let form = Form::new(&label, "save", move |values| {
        Ok(Command::SaveAttachment {
            target: target.clone(),
            output_directory: values[0].clone(),
        })
    });
    let form = form
        .with_paragraph("No file there is overwritten.")
        .with_field("Save in", "~/Downloads");
    PickerEntry::new(label, Step::show_dialog(form))
}

pub(super) fn open_file_menu(app: &mut App) {
    let entries = list_attachment_targets(app).into_iter().flat_map(|target| {
        list_file_entries(&target)
            .into_iter()
            .chain([build_save_entry(target)])
    });
    app.dialog = Some(Picker::new("Files", entries).into());
}

/// While `input` is empty, the picker also offers to inspect or remove each attached file.
pub(super) fn open_path_picker(app: &mut App, input: &str) {
    let entries = (0..)
        .zip(list_attachment_targets(app))
        .flat_map(|(index, target)| {
            let remove =
                PickerEntry::new(format!("Remove {}", target.file.name), Step::Detach(index));
            list_file_entries(&target).into_iter().chain([remove])
        });
    let mut picker = Picker::new("Attach a file", entries);
    (picker.is_path_picker, picker.query) = (true, Input::single_line(input));
    app.dialog = Some(picker.into());
    show_completions(app, input, Vec::new());
}

/// Ignores `completions` unless `input` is still the picker's, so Enter never attaches a stale one.
pub(super) fn show_completions(app: &mut App, input: &str, completions: Vec<PathCompletion>) {
    let Some(Dialog::Picker(picker)) = &mut app.dialog else {
        return;
    };
    if !picker.is_path_picker || picker.query.text() != input {
        return;
    }
    let mut entries = Vec::from_iter(completions.into_iter().map(
        |PathCompletion { label, path, size }| {
            let label = text::to_single_line(&label);
            match size {
                Some(size) => PickerEntry::new(label, Step::Attach(path))
                    .with_annotation(text::format_size(size)),
                None => PickerEntry::new(label, Step::CompletePath(path)),
            }
        },
    ));
    if input.is_empty() {
        entries.extend(picker.entries.iter().cloned());
    } else if entries.is_empty() {
        entries.push(PickerEntry::new(
            format!("Attach {input}"),
            Step::Attach(input.to_owned()),
        ));
    }
    picker.index = picker.index.min(entries.len().saturating_sub(1));
    picker.visible_entries = entries;
}

/// A path that is pasted into the refs is a ref.
pub(super) fn may_be_dropped_file(app: &App, pasted: &str) -> bool {
    let accepts_files = app
        .composer
        .as_ref()
        .is_some_and(|composer| composer.focused_field != Field::Refs && !composer.is_reviewing);
    accepts_files
        && DROPPED_PATH_PREFIXES
            .iter()
            .any(|prefix| pasted.trim_start().starts_with(prefix))
}

pub(super) fn start_attaching(app: &mut App, input: String, is_paste: bool) {
    let Some(composer) = &mut app.composer else {
        return;
    };
    if std::mem::replace(&mut composer.is_attaching, true) {
        return app.show_toast("The wall is still reading the last file. Try again in a moment.");
    }
    let command = Command::Attach {
        id: composer.source.id().clone(),
        existing: composer.draft.attachments.clone(),
        input,
        is_paste,
    };
    app.queue_command(command);
}

pub(super) fn finish_attaching(app: &mut App, id: &Id, attachments: Vec<DraftAttachment>) {
    let names = text::join_with_commas(attachments.iter().map(|attachment| &attachment.file.name));
    let Some(composer) = app
        .composer
        .as_mut()
        .filter(|composer| composer.source.id() == id)
    else {
        return app.show_toast(format!(
            "The letter was closed first, so {names} is not attached."
        ));
    };
    let message = match &attachments[..] {
        [] => "That file is attached already.".to_owned(),
        all if all.iter().any(|attachment| attachment.was_location_removed) => {
            format!("Attached {names}, with the location data removed.")
        }
        _ => format!("Attached {names}."),
    };
    composer.draft.attachments.extend(attachments);
    check_draft(app);
    save_draft(app);
    app.show_toast(message);
}

pub(super) fn remove_attachment(app: &mut App, index: usize) {
    if let Some(composer) = &mut app.composer {
        composer.remove_attachment(index);
    }
    check_draft(app);
}
