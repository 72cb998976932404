//! The dashboard's state. This module performs no I/O.

mod composer;
mod dialog;
mod input;
mod list;
mod marks;
mod pending;
mod reader;
mod scroll;
mod sidebar;

pub(super) use composer::{Composer, Field, PreviewTab};
use crossterm::event::KeyCode;
pub(super) use dialog::{Confirmation, Dialog, Form, Picker, PickerEntry, Step};
pub(super) use input::Input;
use jiff::{SignedDuration, Timestamp};
pub(super) use list::{Item, ItemKey, List, SettingsPage};
pub(super) use pending::{LetterChange, PendingCommand, PendingStage, UndoState};
use ratatui::layout::{Rect, Size};
pub(super) use reader::Reader;
pub(super) use scroll::{Scroll, offset_clamped, offset_wrapped};
pub(super) use sidebar::DigestEntry;

use super::action::{Action, Scope};
use super::command::Command;
use super::event::{Effect, SyncReason};
use super::format::{self, LocalTime};
use super::layout::{LayoutMode, Pane};
use super::preferences::Preferences;
use super::query::Query;
use super::sidebar_item::SidebarItem;
use crate::engine::letter_builder::LetterBuilder;
use crate::mail::Name;
use crate::query::Report;
use crate::query::views::{
    AgentPage, LetterView, MachineView, MailboxView, Overview, ThreadFilter, ThreadRow,
};

const TOAST_DURATION: SignedDuration = SignedDuration::from_secs(5);

/// The element that a screen area represents, for mouse events.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum MouseTarget {
    Pane(Pane),
    SidebarItem(SidebarItem),
    Row(usize),
    Letter(usize),
    DigestEntry(usize),
    Action(Action),
    Field(Field),
    Finding(usize),
    Original,
    Preview(Option<PreviewTab>),
    /// A row of a picker, or a field of a form.
    Entry(usize),
    /// Any other part of a dialog.
    Dialog,
    /// A button equivalent to Enter or Esc.
    Key(KeyCode),
}

pub(super) struct Toast {
    pub text: String,
    pub expires_at: Timestamp,
}

/// A sync in progress.
pub(super) struct ActiveSync {
    pub reason: SyncReason,
    pub started: Timestamp,
    pub progress: Option<String>,
    /// Another sync was requested after this one started.
    pub needs_rerun: bool,
}

pub struct App {
    pub(super) now: LocalTime,
    pub(super) size: Size,
    pub(super) preferences: Preferences,
    /// When the founder last had the dashboard open.
    pub(super) last_viewed: Timestamp,
    pub(super) overview: Overview,
    pub(super) focus: Pane,
    pub(super) sidebar_item: SidebarItem,
    pub(super) sidebar_scroll: Scroll,
    pub(super) list: List,
    pub(super) reader: Reader,
    pub(super) digest_index: usize,
    pub(super) digest_scroll: Scroll,
    pub(super) agent_page: Option<AgentPage>,
    /// The latest report, with the query that loaded it.
    pub(super) report: Option<(Query, Box<Report>)>,
    pub(super) private_terms: Vec<String>,
    /// The newest threads, for fuzzy matching.
    pub(super) recent_threads: Vec<ThreadRow>,
    pub(super) letter_builder: Option<LetterBuilder>,
    pub(super) composer: Option<Composer>,
    pub(super) dialog: Option<Dialog>,
    pub(super) toast: Option<Toast>,
    pub(super) pending: Vec<PendingCommand>,
    pub(super) previous_action: Option<Action>,
    pub(super) active_sync: Option<ActiveSync>,
    pub(super) last_sync_ended: Option<Timestamp>,
    /// The queries that are loaded or in flight.
    pub(super) requested_queries: Vec<Query>,
    /// From the last frame, in z-order with the topmost last.
    pub(super) mouse_targets: Vec<(Rect, MouseTarget)>,
    pub(super) effects: Vec<Effect>,
}

impl App {
    pub fn new(
        overview: Overview,
        last_viewed: Timestamp,
        preferences: Preferences,
        now: LocalTime,
        size: Size,
    ) -> Self {
        let needs_you = overview.counts.needs_you > 0;
        let mut app = Self {
            now,
            size,
            preferences,
            last_viewed,
            overview,
            focus: Pane::List,
            sidebar_item: SidebarItem::Threads(if needs_you {
                ThreadFilter::NeedsYou
            } else {
                ThreadFilter::All
            }),
            sidebar_scroll: Scroll::default(),
            list: List::default(),
            reader: Reader::default(),
            digest_index: 0,
            digest_scroll: Scroll::default(),
            agent_page: None,
            report: None,
            private_terms: Vec::new(),
            recent_threads: Vec::new(),
            letter_builder: None,
            composer: None,
            dialog: None,
            toast: None,
            pending: Vec::new(),
            previous_action: None,
            active_sync: None,
            last_sync_ended: None,
            requested_queries: vec![Query::Overview(last_viewed)],
            mouse_targets: Vec::new(),
            effects: Vec::new(),
        };
        // A new fleet has no mail, and its first task is to add an agent.
        if app.list_agents().next().is_none() && app.overview.counts.all == 0 {
            app.sidebar_item = SidebarItem::Settings;
        }
        app.rebuild_list();
        if !app.preferences.errors.is_empty() {
            let errors = app.preferences.errors.iter().map(ToString::to_string);
            let text = errors.chain(["The defaults stand in until that is put right.".to_owned()]);
            app.dialog = Some(Dialog::notice(
                "A dashboard setting could not be used",
                text,
            ));
        }
        app
    }

    /// Whether the screen needs redrawing on every tick.
    pub fn is_animating(&self) -> bool {
        self.toast.is_some() || !self.pending.is_empty() || self.visible_sync().is_some()
    }

    /// Whether a sent letter is waiting to be pushed.
    pub(super) fn is_sending(&self) -> bool {
        self.active_sync
            .as_ref()
            .is_some_and(|sync| sync.reason == SyncReason::AfterSend)
    }

    /// A periodic sync is displayed only after it has run for three seconds.
    pub(super) fn visible_sync(&self) -> Option<&ActiveSync> {
        self.active_sync.as_ref().filter(|sync| {
            sync.reason != SyncReason::Periodic
                || self.now.instant.duration_since(sync.started).as_secs() >= 3
        })
    }

    pub(super) fn layout_mode(&self) -> LayoutMode {
        LayoutMode::from_size(self.size)
    }

    pub(super) fn scope(&self) -> Scope {
        if self.composer.is_some() {
            Scope::Write
        } else {
            Scope::Browse
        }
    }

    /// Returns the first key bound to `action` in the current scope.
    pub(super) fn get_key_label(&self, action: Action) -> Option<String> {
        self.preferences
            .keymap
            .list_keys(action, self.scope())
            .next()
            .map(|key| key.to_string())
    }

    pub(super) fn queue_command(&mut self, command: Command) {
        self.effects.push(Effect::Run(Box::new(command)));
    }

    pub(super) fn show_toast(&mut self, text: impl AsRef<str>) {
        self.toast = Some(Toast {
            text: format::capitalise(text),
            expires_at: self.now.instant + TOAST_DURATION,
        });
    }

    pub(super) fn find_mailbox(&self, name: &Name) -> Option<&MailboxView> {
        self.overview
            .digest
            .mailboxes
            .iter()
            .find(|mailbox| mailbox.name == *name)
    }

    pub(super) fn find_machine(&self, name: &Name) -> Option<&MachineView> {
        self.overview
            .digest
            .machines
            .iter()
            .find(|machine| machine.name == *name)
    }

    /// Capitalises `sentence` and the mailbox names in it, except inside commands and paths.
    pub(super) fn capitalise_names(&self, sentence: &str) -> String {
        let mut is_command = false;
        let words = sentence
            .split_inclusive(|c: char| !c.is_alphanumeric() && c != '-')
            .map(|piece| {
                let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
                let is_name = !is_command
                    && !piece.ends_with('/')
                    && word
                        .parse()
                        .is_ok_and(|name| self.find_mailbox(&name).is_some());
                is_command ^= piece.ends_with('`');
                if is_name {
                    format::capitalise(piece)
                } else {
                    piece.to_owned()
                }
            });
        format::capitalise(words.collect::<String>())
    }

    /// Whether a session is bound to `agent`. Returns `None` if its machine's presence is stale.
    pub(super) fn has_session(&self, agent: &MailboxView) -> Option<bool> {
        let is_stale = !agent.local
            && self
                .find_machine_of(&agent.name)
                .is_some_and(|machine| machine.stale);
        (!is_stale).then_some(agent.bound)
    }

    /// Returns the machine that owns the mailbox `name`.
    pub(super) fn find_machine_of(&self, name: &Name) -> Option<&MachineView> {
        self.find_machine(self.find_mailbox(name)?.machines.first()?)
    }

    /// Returns a label such as "Noor's mini", or an empty string if no machine owns the mailbox.
    pub(super) fn format_machine_of(&self, name: &Name) -> String {
        self.find_machine_of(name)
            .map(format::format_machine)
            .unwrap_or_default()
    }

    /// The query for the selected period of the report page.
    pub(super) fn get_report_query(&self) -> Option<Query> {
        match (&self.sidebar_item, self.list.selected()?) {
            (SidebarItem::Report(input), Item::Report(period)) => Some(Query::Report {
                input: input.clone(),
                since: period.get_start(),
            }),
            _ => None,
        }
    }

    /// The letter that actions apply to.
    pub(super) fn current_letter(&self) -> Option<&LetterView> {
        match self.list.selected()? {
            Item::Thread(row) => self.reader.current_letter().or(Some(&row.letter)),
            _ => None,
        }
    }

    /// [`Self::list_target_letters`], and the other letters that their rows stand for.
    pub(super) fn list_targets_with_related(&self) -> Vec<&LetterView> {
        let mut letters = self.list_target_letters();
        let is_whole_row = !self.list.marked.is_empty()
            || self
                .list
                .selected()
                .and_then(Item::letter)
                .map(|letter| &letter.id)
                == self.current_letter().map(|letter| &letter.id);
        if is_whole_row {
            let rows = self.list.list_target_items();
            letters.extend(rows.flat_map(|item| item.list_letters().skip(1)));
        }
        letters
    }

    /// Without a preference, only *Needs you* has one-line rows, and only in a small window.
    pub(super) fn has_one_line_rows(&self) -> bool {
        match self.sidebar_item {
            SidebarItem::Report(_) => true,
            SidebarItem::Settings | SidebarItem::Problems => false,
            _ if let Some(is_compact) = self.preferences.is_compact => is_compact,
            SidebarItem::Threads(ThreadFilter::NeedsYou) => {
                self.layout_mode() < LayoutMode::Columns
            }
            _ => false,
        }
    }

    /// Returns the letters of the marked rows, or the current letter if none is marked.
    pub(super) fn list_target_letters(&self) -> Vec<&LetterView> {
        if self.list.marked.is_empty() {
            return Vec::from_iter(self.current_letter());
        }
        self.list
            .list_target_items()
            .filter_map(Item::letter)
            .collect()
    }
}
