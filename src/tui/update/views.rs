//! The actions on the query of the selected sidebar item: save, remove, report and export.

use crate::export::{ExportFormat, ExportRequest, ExportSelection};
use crate::tui::action::Action;
use crate::tui::command::Command;
use crate::tui::sidebar_item::SidebarItem;
use crate::tui::state::{App, Confirmation, Form, Picker, PickerEntry, Step};

/// The actions that take a query.
pub(super) const QUERY_ACTIONS: [Action; 3] = [Action::SaveView, Action::Report, Action::Export];

pub(super) fn build_step(app: &App, action: Action) -> Option<Step> {
    match (action, &app.sidebar_item) {
        (Action::SaveView, SidebarItem::View(view)) => {
            Some(build_save_form(&view.name, &view.query))
        }
        (Action::RemoveView, SidebarItem::View(view)) => Some(Confirmation::new_step(
            format!("Remove the view “{}”?", view.name),
            "Its letters stay.",
            "remove",
            Step::Run(Command::RemoveView(view.name.clone())),
        )),
        (_, item) => build_query_step(app, action, item.get_query().unwrap_or_default()),
    }
}

/// `None` unless `action` is one of [`QUERY_ACTIONS`].
pub(super) fn build_query_step(app: &App, action: Action, query: String) -> Option<Step> {
    Some(match action {
        Action::SaveView => build_save_form("", &query),
        Action::Report => Step::Navigate(SidebarItem::Report(query), None),
        Action::Export => build_export_picker(app, &ExportSelection::Query(query)),
        _ => return None,
    })
}

fn build_save_form(name: &str, query: &str) -> Step {
    let form = Form::new("Save as a view", "save", |values| {
        Ok(Command::SaveView {
            name: values[0].clone(),
            query: values[1].clone(),
        })
    });
    Step::show_dialog(
        form.with_paragraph("A view keeps a search under Inboxes, on this machine only.")
            .with_field("Name", name)
            .with_field("Query", query),
    )
}

pub(super) fn build_export_picker(app: &App, selection: &ExportSelection) -> Step {
    let title = match selection {
        ExportSelection::Query(query) if query.is_empty() => "Export all mail".to_owned(),
        ExportSelection::Query(query) => format!("Export “{query}”"),
        ExportSelection::Letters(_) => "Export before erasing".to_owned(),
    };
    let formats = [
        (
            ExportFormat::Markdown,
            "Markdown",
            "",
            "A folder with one file for each thread.",
        ),
        (
            ExportFormat::Mbox,
            "mbox",
            ".mbox",
            "One file, which Apple Mail and Thunderbird import.",
        ),
    ];
    let entries = formats.map(|(format, label, extension, description)| {
        let selection = selection.clone();
        let form = Form::new(&title, "export", move |values| {
            Ok(Command::Export(ExportRequest {
                selection: selection.clone(),
                format,
                output_path: values[0].clone().into(),
            }))
        });
        let default_path = format!("~/Downloads/postbox-{}{extension}", app.now.today());
        let form = form
            .with_paragraph(description)
            .with_field("Save as", &default_path);
        PickerEntry::new(label, Step::show_dialog(form)).with_note(description)
    });
    Step::show_dialog(Picker::new(title, entries))
}
