//! The composer's actions: moving the focus, fixing wall findings, and review.

use ratatui_textarea::TextArea;
use strum::VariantArray;

use super::completion::complete_recipients;
use super::compose::{check_draft, close_composer, start_new_letter};
use crate::Result;
use crate::tui::action::Action;
use crate::tui::event::Effect;
use crate::tui::layout::LayoutMode;
use crate::tui::state::{App, Composer, Dialog, Field, Input, PreviewTab, offset_wrapped};

pub(super) fn perform_action(app: &mut App, action: Action) {
    let is_narrow = app.layout_mode() < LayoutMode::Columns;
    let completion = complete_recipients(app);
    let Some(composer) = &mut app.composer else {
        return start_new_letter(app);
    };
    match action {
        Action::Back if composer.is_reviewing || composer.is_previewing => {
            (composer.is_reviewing, composer.is_previewing) = (false, false)
        }
        Action::Back => close_composer(app),
        Action::Review => start_review(app),
        Action::Preview => {
            let is_hidden = is_narrow && !composer.is_previewing && !composer.is_reviewing;
            let next =
                (composer.tab as usize + usize::from(!is_hidden)) % PreviewTab::VARIANTS.len();
            composer.tab = PreviewTab::VARIANTS[next];
            composer.is_previewing = is_hidden || (composer.is_previewing && next > 0);
            composer.scroll.scroll_to(0);
        }
        Action::NextField if composer.is_reviewing => perform_action(app, Action::Preview),
        _ if composer.is_reviewing => {}
        Action::Editor => app.effects.push(Effect::Edit(composer.draft.body.clone())),
        Action::NextField => {
            completion.iter().for_each(|to| composer.to.set_text(to));
            move_focus(composer, 1);
        }
        Action::PreviousField => move_focus(composer, -1),
        Action::NextFinding => {
            let is_at_current = is_at_finding(composer);
            go_to_finding(
                composer,
                (composer.finding_index + usize::from(is_at_current))
                    % composer.violations().len().max(1),
            );
        }
        Action::RemoveFinding
            if let Some(violation) = composer.violations().get(composer.finding_index)
                && Field::from(violation.field) == Field::Attachments =>
        {
            composer.remove_attachment(violation.finding.line - 1)
        }
        Action::RemoveFinding => {
            go_to_finding(composer, composer.finding_index);
            let span = composer
                .violations()
                .get(composer.finding_index)
                .map(|violation| composer.get_byte_range(violation));
            match (composer.focused_input(), span) {
                (Some(input), Some(span)) => input.remove_range(span),
                _ => composer.draft.origin.clear(),
            }
        }
        Action::UndoTyping => composer
            .focused_input()
            .into_iter()
            .for_each(|input| input.step_history(TextArea::undo)),
        _ => composer
            .focused_input()
            .into_iter()
            .for_each(|input| input.step_history(TextArea::redo)),
    }
    check_draft(app);
}

fn start_review(app: &mut App) {
    let Some(composer) = app
        .composer
        .as_mut()
        .filter(|composer| composer.check.is_some())
    else {
        // Repeating the queries displays the error that prevents the wall from loading.
        return app.requested_queries.clear();
    };
    if composer.is_attaching {
        app.show_toast("The wall is still reading a file.");
    } else if let Some((field, message)) = composer.find_validation_error() {
        (composer.focused_field, composer.is_previewing) =
            (field.unwrap_or(composer.focused_field), false);
        app.show_toast(message);
    } else if !composer.violations().is_empty() {
        go_to_finding(composer, composer.finding_index);
        app.show_toast("The wall holds this letter. Fix what it found first.");
    } else {
        (composer.is_reviewing, composer.tab) = (true, PreviewTab::Letter);
        composer.scroll.scroll_to(0);
    }
}

pub(super) fn move_focus(composer: &mut Composer, delta: isize) {
    let fields = composer.list_fields();
    let index = fields
        .iter()
        .position(|field| *field == composer.focused_field)
        .unwrap_or(0);
    composer.focused_field = fields[offset_wrapped(index, delta, fields.len())];
    composer.is_previewing = false;
}

fn is_at_finding(composer: &Composer) -> bool {
    composer
        .violations()
        .get(composer.finding_index)
        .is_some_and(|violation| {
            let is_at = |input: &Input| {
                input.area.cursor() == input.locate_offset(composer.get_byte_range(violation).start)
            };
            composer.focused_field == violation.field.into()
                && composer.get_input(composer.focused_field).is_none_or(is_at)
        })
}

pub(super) fn go_to_finding(composer: &mut Composer, index: usize) {
    let Some(violation) = composer.violations().get(index) else {
        return;
    };
    let start = composer.get_byte_range(violation).start;
    (
        composer.focused_field,
        composer.finding_index,
        composer.is_previewing,
    ) = (violation.field.into(), index, false);
    if let Some(input) = composer.focused_input() {
        input.move_cursor(input.locate_offset(start));
    }
}

pub(super) fn handle_editor_result(app: &mut App, text: Result<String>) {
    match (text, &mut app.composer) {
        (Ok(text), Some(composer)) => {
            composer.body.set_text(text.trim_end());
            composer.focused_field = Field::Body;
            check_draft(app);
        }
        (Ok(_), None) => {}
        (Err(error), _) => {
            app.dialog = Some(Dialog::notice(
                "The editor did not work",
                [error.to_report().to_string()],
            ))
        }
    }
}
