//! The action menu at the end of an agent's page or a settings page.

use super::page::Page;
use crate::tui::action::Action;
use crate::tui::lines::styled_span;
use crate::tui::state::MouseTarget;
use crate::tui::update::list_menu_actions;

/// Adds the actions available for the selected row, one clickable line each.
pub(super) fn add_menu(page: &mut Page) {
    let actions = list_menu_actions(page.app);
    if actions.is_empty() {
        return;
    }
    page.add_blank_line();
    page.add_key_hint(Action::More, "or a click chooses one of these:");
    for action in actions {
        page.set_next_line_target(MouseTarget::Action(action));
        page.add_hanging(
            vec![styled_span("  › ", page.theme.muted)],
            vec![styled_span(action.spec().label, page.theme.accent)],
        );
    }
}
