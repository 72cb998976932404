//! The rows of the list pane. The selection tracks a row's key, so new mail never moves it.

use std::collections::HashSet;

use strum::{Display, VariantArray};

use super::{App, Scroll, offset_clamped};
use crate::mail::{Id, MailboxKind, Name, Problem};
use crate::query::views::{
    DraftView, HeldView, LetterView, PriorityGroup, ThreadFilter, ThreadRow,
};
use crate::tui::action::Action;
use crate::tui::sidebar_item::SidebarItem;

/// The number of threads loaded at a time.
const PAGE_SIZE: usize = 100;
/// The number of threads loaded for an action on the whole list.
const MAX_BULK_ROWS: usize = 50 * PAGE_SIZE;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, VariantArray, Display)]
pub(crate) enum SettingsPage {
    Agents,
    Spending,
    #[strum(to_string = "The firm and its clients")]
    Origins,
    #[strum(to_string = "Private terms")]
    PrivateTerms,
    Machines,
    #[strum(to_string = "Where the mail is kept")]
    Remote,
    #[strum(to_string = "Theme, mouse and keys")]
    Appearance,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, VariantArray, Display)]
pub(crate) enum ReportPeriod {
    #[strum(to_string = "The last 7 days")]
    Week,
    Today,
    #[strum(to_string = "The last 30 days")]
    Month,
    #[strum(to_string = "The last 90 days")]
    Quarter,
}

impl ReportPeriod {
    /// Its start, as a WHEN.
    pub(crate) fn get_start(self) -> &'static str {
        match self {
            Self::Week => "7d",
            Self::Today => "today",
            Self::Month => "30d",
            Self::Quarter => "90d",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Item {
    Thread(Box<ThreadRow>),
    Held(Box<HeldView>),
    Draft(DraftView),
    Problem(Problem),
    /// An agent's page.
    Agent(Name),
    Settings(SettingsPage),
    Report(ReportPeriod),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum ItemKey {
    Thread(Id),
    /// A held letter, a draft or a search result: one thread can have several of these.
    Letter(Id),
    Problem(String),
    Agent(Name),
    Settings(SettingsPage),
    Report(ReportPeriod),
}

impl Item {
    pub(crate) fn letter(&self) -> Option<&LetterView> {
        match self {
            Self::Thread(row) => Some(&row.letter),
            _ => None,
        }
    }

    /// The row's own letter, followed by the others that it stands for.
    pub(crate) fn list_letters(&self) -> impl Iterator<Item = &LetterView> {
        let related = match self {
            Self::Thread(row) => &row.related[..],
            _ => &[],
        };
        self.letter().into_iter().chain(related)
    }

    pub(crate) fn is_markable(&self) -> bool {
        matches!(
            self,
            Self::Thread(_) | Self::Held(_) | Self::Draft(_) | Self::Problem(_)
        )
    }

    /// The heading that the row has under *Needs you*.
    pub(crate) fn get_priority_group(&self) -> PriorityGroup {
        match self {
            Self::Thread(row) => row.group.unwrap_or(PriorityGroup::Other),
            Self::Agent(_) => PriorityGroup::Urgent,
            _ => PriorityGroup::Asks,
        }
    }

    fn key(&self, sidebar_item: &SidebarItem) -> ItemKey {
        match self {
            Self::Thread(row) if matches!(sidebar_item, SidebarItem::SearchResults(_)) => {
                ItemKey::Letter(row.letter.id.clone())
            }
            Self::Thread(row) => ItemKey::Thread(row.letter.thread.clone()),
            Self::Held(held) => ItemKey::Letter(held.letter.id.clone()),
            Self::Draft(draft) => ItemKey::Letter(draft.id.clone()),
            Self::Problem(problem) => ItemKey::Problem(problem.message.clone()),
            Self::Agent(name) => ItemKey::Agent(name.clone()),
            Self::Settings(setting) => ItemKey::Settings(*setting),
            Self::Report(period) => ItemKey::Report(*period),
        }
    }
}

/// A range from an anchor row to the selected row, which follows the selection.
#[derive(Debug)]
pub(crate) struct MarkedRange {
    pub anchor: ItemKey,
    /// The rows that were marked before the range started.
    pub previous: HashSet<ItemKey>,
}

#[derive(Debug, Default)]
pub(crate) struct List {
    /// The query result for the selected sidebar item; `None` until it is loaded.
    pub rows: Option<Vec<ThreadRow>>,
    /// The number of results beyond `rows`. They are loaded as the selection nears the end.
    pub omitted_count: usize,
    /// There are more results than `omitted_count`.
    pub is_count_capped: bool,
    pub items: Vec<(ItemKey, Item)>,
    pub index: usize,
    /// The row to select once the rows are loaded.
    pub pending_selection: Option<ItemKey>,
    pub marked: HashSet<ItemKey>,
    pub range: Option<MarkedRange>,
    /// An action on the whole list, which waits for the remaining rows.
    pub waiting_action: Option<Action>,
    pub scroll: Scroll,
    extra_row_count: usize,
}

impl List {
    /// The number of rows loaded when looking for `pending_selection`.
    pub(crate) const MAX_SEARCHED_ROWS: usize = 5 * PAGE_SIZE;

    pub(crate) fn with_selection(pending_selection: Option<ItemKey>) -> Self {
        let extra_rows = if pending_selection.is_some() {
            Self::MAX_SEARCHED_ROWS - PAGE_SIZE
        } else {
            0
        };
        Self {
            pending_selection,
            extra_row_count: extra_rows,
            ..Self::default()
        }
    }

    pub(crate) fn row_limit(&self) -> usize {
        PAGE_SIZE + self.extra_row_count
    }

    pub(crate) fn selected(&self) -> Option<&Item> {
        self.items.get(self.index).map(|(_, item)| item)
    }

    pub(crate) fn selected_key(&self) -> Option<&ItemKey> {
        self.items.get(self.index).map(|(key, _)| key)
    }

    /// Returns the marked rows, or the selected row if none is marked.
    pub(crate) fn list_target_items(&self) -> impl Iterator<Item = &Item> {
        let marked = self
            .items
            .iter()
            .filter(|(key, _)| self.marked.contains(key));
        marked
            .map(|(_, item)| item)
            .chain(self.selected().filter(|_| self.marked.is_empty()))
    }

    pub(crate) fn move_selection(&mut self, delta: isize) {
        self.index = offset_clamped(self.index, delta, self.items.len());
        if self.has_more_pages() && self.index + PAGE_SIZE / 4 >= self.items.len() {
            self.extra_row_count += PAGE_SIZE;
        }
    }

    /// Whether the rows that were requested are loaded, and more exist.
    fn has_more_pages(&self) -> bool {
        let row_count = self.rows.as_ref().map_or(0, Vec::len);
        self.omitted_count > 0 && row_count >= self.row_limit()
    }

    /// Requests the remaining rows, up to a limit. Returns whether they are loaded already.
    pub(crate) fn request_all_rows(&mut self) -> bool {
        if self.omitted_count == 0 {
            return true;
        }
        self.extra_row_count = self.extra_row_count.max(MAX_BULK_ROWS - PAGE_SIZE);
        self.has_more_pages()
    }

    fn replace_items(&mut self, items: Vec<(ItemKey, Item)>) {
        let target_key = self
            .pending_selection
            .take()
            .or_else(|| self.selected_key().cloned());
        let found = items
            .iter()
            .position(|(key, _)| Some(key) == target_key.as_ref());
        self.index = found.unwrap_or(offset_clamped(self.index, 0, items.len()));
        let keys = items.iter().map(|(key, _)| key);
        self.marked = keys
            .filter(|key| self.marked.contains(*key))
            .cloned()
            .collect();
        self.items = items;
    }
}

impl App {
    /// Rebuilds the list items from the loaded data.
    pub(in crate::tui) fn rebuild_list(&mut self) {
        let overview = &self.overview;
        let held = || overview.held.iter().cloned().map(Box::new).map(Item::Held);
        let items: Vec<Item> = match (&self.sidebar_item, &self.list.rows) {
            (SidebarItem::Held, _) => held().collect(),
            (SidebarItem::Drafts, _) => overview.drafts.iter().cloned().map(Item::Draft).collect(),
            (SidebarItem::Problems, _) => overview
                .status
                .problems
                .iter()
                .cloned()
                .map(Item::Problem)
                .collect(),
            (SidebarItem::Settings, _) => SettingsPage::VARIANTS
                .iter()
                .copied()
                .map(Item::Settings)
                .collect(),
            (SidebarItem::Report(_), _) => {
                Vec::from_iter(ReportPeriod::VARIANTS.iter().copied().map(Item::Report))
            }
            (_, None) => return,
            (sidebar_item, Some(rows)) => {
                let threads = rows.iter().cloned().map(Box::new).map(Item::Thread);
                match sidebar_item {
                    SidebarItem::Threads(ThreadFilter::NeedsYou) => {
                        let blocked = overview.digest.list_blocked_agents();
                        let blocked = blocked.map(|agent| Item::Agent(agent.name.clone()));
                        let mut items: Vec<Item> = threads.chain(blocked).chain(held()).collect();
                        items.sort_by_key(Item::get_priority_group);
                        items
                    }
                    SidebarItem::Threads(ThreadFilter::Mailbox(name)) => {
                        let agent = self
                            .find_mailbox(name)
                            .filter(|mailbox| mailbox.kind == MailboxKind::Agent);
                        agent
                            .map(|_| Item::Agent(name.clone()))
                            .into_iter()
                            .chain(threads)
                            .collect()
                    }
                    _ => threads.collect(),
                }
            }
        };
        let hidden: HashSet<&ItemKey> = self.list_hidden_rows(&self.sidebar_item).collect();
        let keyed = items
            .into_iter()
            .map(|item| (item.key(&self.sidebar_item), item));
        let visible = keyed.filter(|(key, _)| !hidden.contains(&key)).collect();
        self.list.replace_items(visible);
    }
}
