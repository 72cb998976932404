//! Determines which actions are available in the current state. The engine validates each again.

use super::done;
use super::selection::{self, get_held_letter};
use crate::mail::{MailboxState, RemedyAction};
use crate::query::views::LetterAction;
use crate::tui::action::{ACTION_SPECS, Action, Group};
use crate::tui::layout::{LayoutMode, Pane};
use crate::tui::sidebar_item::SidebarItem;
use crate::tui::state::{App, Item, SettingsPage};

/// Row actions are unavailable while the list is hidden.
fn is_list_hidden(app: &App) -> bool {
    let is_covered = match app.focus {
        Pane::Digest => app.layout_mode() < LayoutMode::Wide,
        Pane::Inboxes => app.layout_mode() == LayoutMode::SinglePane,
        Pane::List | Pane::Detail => false,
    };
    is_covered && app.composer.is_none()
}

/// Returns the dashboard action that applies `remedy`.
pub(crate) fn get_remedy_binding(remedy: &RemedyAction) -> Action {
    match remedy {
        RemedyAction::AcceptMachine(_) | RemedyAction::AcceptRules | RemedyAction::AllowPublic => {
            Action::Accept
        }
        RemedyAction::Resend(_) | RemedyAction::ResendAll => Action::Resend,
        RemedyAction::RetrySync => Action::Sync,
    }
}

/// Returns a user-facing reason if `action` is unavailable.
pub(crate) fn get_unavailable_reason(app: &App, action: Action) -> Option<&'static str> {
    use Action::*;
    let unless = |is_available: bool, reason| (!is_available).then_some(reason);
    let is_permitted = |action| {
        app.list_target_letters()
            .iter()
            .any(|letter| letter.permits(action))
    };
    let current_permits = |action| {
        app.current_letter()
            .is_some_and(|letter| letter.permits(action))
    };
    let is_remedy = || {
        selection::get_remedy_action(app)
            .is_some_and(|remedy| get_remedy_binding(&remedy) == action)
    };
    let composer = app.composer.as_ref();
    let violations = composer.map_or(&[][..], |composer| composer.violations());
    match action {
        _ if !action.spec().scope.overlaps(app.scope()) && composer.is_some() => {
            Some("Finish this letter first, or press Esc to keep it.")
        }
        _ if !action.spec().scope.overlaps(app.scope()) => {
            Some("That works while you write a letter.")
        }
        Reply | ReplyAll | Done | Triage | Recall | PurgeLetter | Accept | Resend | Redact
        | Release | Return | Discard | Mark | More | Take | Nudge | Forward | Reassign | Snooze
        | DoneWithFyis | MarkRange | MarkMatching
            if is_list_hidden(app) =>
        {
            Some("Go back to the list first.")
        }
        Reply | ReplyAll | PurgeLetter | Triage | Recall | Done | Snooze
            if app.list_target_letters().is_empty() =>
        {
            Some("Choose a letter first.")
        }
        ReplyAll => unless(
            app.current_letter()
                .is_some_and(|letter| letter.permits(LetterAction::ReplyAll)),
            "This letter has only one recipient.",
        ),
        Done => {
            let letters = app.list_target_letters();
            let reason = match letters.iter().any(|letter| letter.is_closable()) {
                true => "Only the machine of its sender or its recipient can close this ask.",
                false => {
                    "Nothing here is waiting for you. Your reading never counts as an agent's."
                }
            };
            unless(
                letters
                    .iter()
                    .any(|letter| done::get_done_effect(app, letter).is_some()),
                reason,
            )
        }
        Forward => unless(app.current_letter().is_some(), "Choose a letter first."),
        Take => unless(
            current_permits(LetterAction::Take),
            "Only an ask that you share with others, and that nobody has, can be taken.",
        ),
        Nudge => unless(
            current_permits(LetterAction::Nudge),
            "Choose an ask that somebody else owes.",
        ),
        Reassign => unless(
            current_permits(LetterAction::Reassign),
            "Choose an open ask first.",
        ),
        Undo => unless(app.find_undoable().is_some(), "There is nothing to undo."),
        Recall => unless(
            is_permitted(LetterAction::Recall),
            "Only a letter from this machine that nobody has picked up can be recalled.",
        ),
        Resend => unless(is_remedy(), "Choose a lost letter under Problems first."),
        Accept => unless(
            is_remedy(),
            "Choose a claim or a change of rules under Problems first.",
        ),
        DoneWithFyis => unless(
            app.list.omitted_count > 0
                || (app.list.items.iter())
                    .flat_map(|(_, item)| item.list_letters())
                    .any(|letter| done::is_routine_fyi(app, letter)),
            done::NO_FYIS,
        ),
        MarkMatching => unless(
            app.list.items.iter().any(|(_, item)| item.is_markable()),
            "There is nothing to select here.",
        ),
        OneLineRows => unless(
            !matches!(
                app.sidebar_item,
                SidebarItem::Settings | SidebarItem::Problems | SidebarItem::Report(_)
            ),
            "Open a list of letters first.",
        ),
        MarkRange if app.list.range.is_some() => None,
        Mark | MarkRange => unless(
            app.list.selected().is_some_and(Item::is_markable),
            "Only letters and problems can be selected.",
        ),
        More => unless(
            !list_menu_actions(app).is_empty(),
            "There is nothing more to do with this row.",
        ),
        Earlier => unless(
            app.reader.current_index() > Some(0),
            "There is no earlier letter.",
        ),
        Later => unless(
            app.reader
                .current_index()
                .is_some_and(|index| index + 1 < app.reader.letters.len()),
            "There is no later letter.",
        ),
        Unfold => unless(
            app.reader.letters.len() > 1,
            "There are no other letters in this thread.",
        ),
        Source => unless(
            matches!(
                app.list.selected(),
                Some(Item::Thread(_) | Item::Held(_) | Item::Draft(_))
            ),
            "Choose a letter first.",
        ),
        Copy => unless(
            selection::get_text_to_copy(app).is_some(),
            "There is nothing to copy here.",
        ),
        OpenLink => unless(selection::may_have_links(app), "This letter has no links."),
        Files => unless(
            !selection::list_attachment_targets(app).is_empty(),
            "This letter has no files.",
        ),
        Attach => unless(
            composer.is_some_and(|composer| !composer.is_reviewing),
            "Go back to writing first.",
        ),
        NextFinding | RemoveFinding => {
            unless(!violations.is_empty(), "The wall has found nothing to fix.")
        }
        Return => unless(
            get_held_letter(app)
                .is_some_and(|held| held.letter.from != app.overview.status.founder),
            "Choose an agent's held letter first.",
        ),
        Redact | Release if get_held_letter(app).is_none() => Some("Choose a held letter first."),
        Redact | Release if selection::list_violations(app).is_empty() => {
            Some("The wall finds nothing now, so it can be sent as usual.")
        }
        Release => unless(
            selection::list_violations(app)
                .iter()
                .all(|violation| violation.finding.class.is_releasable()),
            "A private term or an unknown origin cannot be released. Edit the letter instead.",
        ),
        Discard => unless(
            composer.is_some()
                || app
                    .list
                    .list_target_items()
                    .any(|item| matches!(item, Item::Held(_) | Item::Draft(_))),
            "Only a draft or a held letter can be discarded.",
        ),
        Describe | Switch | MoveAgent | RetireAgent => {
            unless(app.list_agents().next().is_some(), "Add an agent first.")
        }
        Delivery | Worker | KeepAlive => unless(
            app.list_agents().any(|agent| agent.local),
            "Add an agent on this machine first.",
        ),
        RemoveView => unless(
            matches!(app.sidebar_item, SidebarItem::View(_)),
            "Choose a saved view first.",
        ),
        Export => unless(
            app.sidebar_item.get_query().is_some(),
            "Choose All mail, a mailbox, a client, a view or a search first.",
        ),
        RemoveOrigin => unless(
            app.overview.status.origins.len() > 1,
            "Only the firm is left, and it has to stay.",
        ),
        _ => None,
    }
}

/// Returns the available actions for the selected row.
pub(crate) fn list_menu_actions(app: &App) -> Vec<Action> {
    use Action::*;
    let actions: &[Action] = match app.list.selected() {
        None => &[],
        Some(Item::Thread(_)) => &[
            Reply,
            ReplyAll,
            Done,
            Snooze,
            Take,
            Nudge,
            Forward,
            Reassign,
            Triage,
            Recall,
            Copy,
            OpenLink,
            Files,
            Source,
            Unfold,
            Mark,
            MarkMatching,
            PurgeLetter,
        ],
        Some(Item::Report(_)) => &[Copy, Export],
        Some(Item::Held(_)) => &[Files, Redact, Release, Return, Discard, Copy, Source],
        Some(Item::Draft(_)) => &[Files, Discard, Copy, Source],
        Some(Item::Problem(problem)) => match problem.action() {
            Some(remedy) => &[get_remedy_binding(&remedy), Copy],
            None => &[Copy],
        },
        Some(Item::Agent(name)) => match app.find_mailbox(name) {
            Some(agent) if agent.state == MailboxState::Retired => &[],
            Some(agent) if agent.local => &[
                Write,
                Delivery,
                Worker,
                KeepAlive,
                Switch,
                Describe,
                MoveAgent,
                RetireAgent,
            ],
            _ => &[Write, Switch, Describe, MoveAgent, RetireAgent],
        },
        Some(Item::Settings(SettingsPage::Agents)) => {
            &[AddAgent, Switch, Describe, MoveAgent, RetireAgent]
        }
        Some(Item::Settings(SettingsPage::Spending)) => &[Delivery, Worker, KeepAlive, Limits],
        Some(Item::Settings(SettingsPage::Origins)) => &[AddOrigin, RemoveOrigin, PurgeOrigin],
        Some(Item::Settings(SettingsPage::PrivateTerms)) => &[AddTerm, RemoveTerm],
        Some(Item::Settings(SettingsPage::Machines)) => &[RetireMachine],
        Some(Item::Settings(SettingsPage::Remote)) => &[Sync, SetRemote],
        Some(Item::Settings(SettingsPage::Appearance)) => &[Theme, Mouse, Help],
    };
    actions
        .iter()
        .copied()
        .filter(|action| get_unavailable_reason(app, *action).is_none())
        .collect()
}

/// Returns the actions of the current scope, excluding navigation.
pub(super) fn list_palette_actions(app: &App) -> Vec<Action> {
    let listed = ACTION_SPECS
        .iter()
        .filter(|spec| spec.scope.overlaps(app.scope()) && spec.group != Group::Navigation);
    listed
        .map(|spec| spec.action)
        .filter(|action| *action != Action::Palette)
        .collect()
}
