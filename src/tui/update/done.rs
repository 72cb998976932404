//! Marks one letter, the marked rows or all FYIs as done. Only an explicit choice ends an ask.

use std::collections::BTreeMap;

use crate::mail::{Kind, Name};
use crate::query::views::{LetterAction, LetterView, ThreadFilter};
use crate::text;
use crate::tui::action::Action;
use crate::tui::command::Command;
use crate::tui::format;
use crate::tui::sidebar_item::SidebarItem;
use crate::tui::state::{App, Confirmation, LetterChange, Picker, PickerEntry, Step};

pub(super) const NO_FYIS: &str = "No FYI in this list is waiting for you.";

/// What marking a letter as done does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DoneEffect<'a> {
    Acknowledge,
    /// Ends only the founder's snooze or private task.
    Dismiss,
    /// In this variant and the next, the local mailbox that closes it.
    CloseTask(&'a Name),
    CloseAsk(&'a Name),
}

type Target<'a> = (&'a LetterView, DoneEffect<'a>);

fn has_private_state(letter: &LetterView) -> bool {
    letter.is_private_task || letter.has_returned || letter.snoozed_until.is_some()
}

pub(super) fn get_done_effect<'a>(app: &App, letter: &'a LetterView) -> Option<DoneEffect<'a>> {
    let is_owed = letter.recipients.iter().any(|recipient| {
        recipient.mailbox == app.overview.status.founder
            && recipient.progress.is_open_ask(letter.kind)
    });
    let can_acknowledge = letter.permits(LetterAction::Acknowledge);
    match letter.find_actor(LetterAction::Close) {
        _ if app.has_pending_command(&letter.id) => None,
        _ if can_acknowledge && !is_owed => Some(DoneEffect::Acknowledge),
        _ if has_private_state(letter) && !is_owed => Some(DoneEffect::Dismiss),
        Some(actor) if letter.open => Some(DoneEffect::CloseAsk(actor)),
        Some(actor) => Some(DoneEffect::CloseTask(actor)),
        None => None,
    }
}

/// Splits the letters that can be marked as done into asks and others.
fn partition_targets<'a>(
    app: &App,
    letters: impl IntoIterator<Item = &'a LetterView>,
) -> (Vec<Target<'a>>, Vec<Target<'a>>) {
    letters
        .into_iter()
        .filter_map(|letter| Some((letter, get_done_effect(app, letter)?)))
        .partition(|(_, effect)| matches!(effect, DoneEffect::CloseAsk(_)))
}

/// `is_repeat`: the previous action was the same, so the user has not chosen the selected row.
pub(super) fn build_done_step(app: &App, is_repeat: bool) -> Option<Step> {
    let (mut asks, others) = partition_targets(app, app.list_targets_with_related());
    if !app.list.marked.is_empty() {
        return Some(match others.is_empty() {
            true => build_ask_picker(app, &asks),
            false => confirm_bulk_done(app, &others, asks.len()),
        });
    }
    let current = app.current_letter()?;
    asks.retain(|(ask, _)| ask.id == current.id);
    if is_repeat && !asks.is_empty() {
        return Some(build_ask_picker(app, &asks));
    }
    let verb = match get_done_effect(app, current)? {
        DoneEffect::CloseAsk(_) | DoneEffect::CloseTask(_) => "Closed",
        DoneEffect::Acknowledge | DoneEffect::Dismiss => "Done with",
    };
    let label = format!("{verb} {}", format::format_letter_names(&[current]));
    Some(build_change(app, &[asks, others].concat(), label))
}

/// Whether `letter` is an FYI that waits for the founder, and is neither a reply nor urgent.
pub(super) fn is_routine_fyi(app: &App, letter: &LetterView) -> bool {
    letter.kind == Kind::Fyi
        && letter.reply_to.is_none()
        && !letter.urgent
        && !has_private_state(letter)
        && get_done_effect(app, letter) == Some(DoneEffect::Acknowledge)
}

pub(super) fn build_fyi_step(app: &App) -> Step {
    let letters = app
        .list
        .items
        .iter()
        .flat_map(|(_, item)| item.list_letters());
    let (_, fyis) = partition_targets(app, letters.filter(|letter| is_routine_fyi(app, letter)));
    if fyis.is_empty() {
        return Step::Unavailable(NO_FYIS.to_owned());
    }
    let label = format!("Done with {}", text::format_count(fyis.len(), "FYI"));
    let mut senders: BTreeMap<&Name, usize> = BTreeMap::new();
    for (letter, _) in &fyis {
        *senders.entry(&letter.from).or_default() += 1;
    }
    let senders = senders
        .into_iter()
        .map(|(name, count)| format!("{count} from {}", format::format_name(name)));
    let description = format!(
        "{}. They stay under All mail.\nQuestions, delegations, heads-ups, replies and urgent \
         letters are left as they are.{}",
        text::join_with_commas(senders),
        describe_unloaded_rows(app)
    );
    let title = format!("{label}?");
    Confirmation::new_step(title, description, "done", build_change(app, &fyis, label))
}

fn describe_unloaded_rows(app: &App) -> String {
    match app.list.omitted_count {
        0 => String::new(),
        count => format!("\nThe list has {count} more, which this does not include."),
    }
}

fn confirm_bulk_done(app: &App, targets: &[Target], ask_count: usize) -> Step {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for (letter, effect) in targets {
        let noun = match (effect, letter.kind) {
            (DoneEffect::CloseTask(_), _) => "task",
            _ if letter.is_private_task => "task",
            (DoneEffect::Dismiss, _) => "snoozed letter",
            _ if letter.urgent => "urgent letter",
            (_, Kind::HeadsUp) => "heads-up",
            _ if letter.reply_to.is_some() => "answer",
            _ => "FYI",
        };
        *counts.entry(noun).or_default() += 1;
    }
    let counts = counts
        .into_iter()
        .map(|(noun, count)| text::format_count(count, noun));
    let mut description = format!("This ends {}.", text::join_with_commas(counts));
    if ask_count > 0 {
        description += &format!(
            "\nIt leaves {} open. To close asks, select only asks.",
            text::format_count(ask_count, "ask")
        );
    }
    description += &describe_unloaded_rows(app);
    let label = format!("Done with {}", text::format_count(targets.len(), "letter"));
    let title = format!("{label}?");
    Confirmation::new_step(
        title,
        description,
        "done",
        build_change(app, targets, label),
    )
}

/// The first entry changes nothing, so that a repeated Enter cannot close an ask.
fn build_ask_picker(app: &App, asks: &[Target]) -> Step {
    let letters: Vec<&LetterView> = asks.iter().map(|(ask, _)| *ask).collect();
    let names = format::format_letter_names(&letters);
    let mut close = build_change(app, asks, format!("Closed {names}"));
    if asks.len() > 1 {
        let lines = letters.iter().map(|ask| {
            let (sender, recipients) = (
                format::format_name(&ask.from),
                format::format_recipients(ask),
            );
            format!("• {sender} to {recipients}: {}\n", ask.subject)
        });
        let title = format!("Close {}?", text::format_count(asks.len(), "ask"));
        close = Confirmation::new_step(title, lines.collect::<String>(), "close", close);
    }
    let entries = [
        PickerEntry::new("Leave open", Step::Perform(Action::List))
            .with_note("Somebody is waiting for an answer."),
        PickerEntry::new("Close without an answer", close)
            .with_note("The other side is told that you closed it."),
    ];
    Step::show_dialog(Picker::new(format!("Close {names}?"), entries))
}

fn build_change(app: &App, targets: &[Target], label: String) -> Step {
    use ThreadFilter::{Awaiting, NeedsYou, Snoozed, Tasks};
    let (mut ack, mut close, mut dismiss) = (Vec::new(), Vec::new(), Vec::new());
    for (letter, effect) in targets {
        let id = letter.id.clone();
        dismiss.extend(has_private_state(letter).then(|| id.clone()));
        match *effect {
            DoneEffect::Acknowledge => ack.push(id),
            DoneEffect::CloseTask(actor) | DoneEffect::CloseAsk(actor) => {
                close.push((actor.clone(), id))
            }
            DoneEffect::Dismiss => {}
        }
    }
    let hides_rows = match app.sidebar_item {
        SidebarItem::Threads(NeedsYou | Snoozed | Tasks) => true,
        SidebarItem::Threads(Awaiting) => close.len() == targets.len(),
        _ => false,
    };
    Step::Defer(Box::new(LetterChange {
        command: Command::MarkDone {
            ack,
            close,
            dismiss,
        },
        label,
        tag: "done",
        letters: targets
            .iter()
            .map(|(letter, _)| letter.id.clone())
            .collect(),
        hides_rows,
    }))
}
