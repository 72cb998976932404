//! The contents of the sidebar, and the digest entries that link to them.

use super::{App, ItemKey, SettingsPage};
use crate::mail::{MachineState, MailboxKind, MailboxState};
use crate::query::views::{
    LetterView, MachineView, MailboxView, PriorityGroup, ThreadFilter, Warning,
};
use crate::tui::sidebar_item::SidebarItem;

#[derive(Clone, Copy)]
pub(crate) enum DigestEntry<'a> {
    Warning(&'a Warning),
    Blocked(&'a MailboxView),
    Letter(PriorityGroup, &'a LetterView),
}

impl DigestEntry<'_> {
    /// Returns the sidebar item and the row that opening this entry selects.
    pub(crate) fn destination(self) -> (SidebarItem, Option<ItemKey>) {
        match self {
            Self::Warning(warning) => (
                warning
                    .mailbox
                    .as_ref()
                    .map_or(SidebarItem::Settings, SidebarItem::mailbox),
                warning
                    .mailbox
                    .is_none()
                    .then_some(ItemKey::Settings(SettingsPage::Machines)),
            ),
            Self::Blocked(agent) => (
                SidebarItem::mailbox(&agent.name),
                Some(ItemKey::Agent(agent.name.clone())),
            ),
            Self::Letter(_, letter) => (
                SidebarItem::Threads(match letter.open {
                    true => ThreadFilter::Awaiting,
                    false => ThreadFilter::NeedsYou,
                }),
                Some(ItemKey::Thread(letter.thread.clone())),
            ),
        }
    }
}

impl App {
    pub(in crate::tui) fn count_rows(&self, sidebar_item: &SidebarItem) -> Option<usize> {
        let (overview, counts) = (&self.overview, &self.overview.counts);
        let count = match sidebar_item {
            SidebarItem::Threads(ThreadFilter::NeedsYou) => counts.needs_you,
            SidebarItem::Threads(ThreadFilter::All) => counts.all,
            SidebarItem::Threads(ThreadFilter::Awaiting) => counts.awaiting,
            SidebarItem::Threads(ThreadFilter::NotSent) => counts.not_sent,
            SidebarItem::Threads(ThreadFilter::Board) => counts.board,
            SidebarItem::Threads(ThreadFilter::Tasks) => counts.tasks,
            SidebarItem::Threads(ThreadFilter::Snoozed) => counts.snoozed,
            SidebarItem::Held => overview.held.len(),
            SidebarItem::Drafts => overview.drafts.len(),
            SidebarItem::Problems => overview.status.problem_count,
            SidebarItem::Threads(ThreadFilter::Mailbox(_))
            | SidebarItem::Settings
            | SidebarItem::View(_)
            | SidebarItem::Origin(_)
            | SidebarItem::Report(_)
            | SidebarItem::SearchResults(_) => return None,
        };
        Some(count.saturating_sub(self.list_hidden_rows(sidebar_item).count()))
    }

    /// Returns the items above the machines. Most are listed only while they are non-empty or
    /// selected.
    pub(in crate::tui) fn list_views(&self) -> Vec<SidebarItem> {
        let permanent = [
            ThreadFilter::NeedsYou,
            ThreadFilter::All,
            ThreadFilter::Awaiting,
        ]
        .map(SidebarItem::Threads);
        let [not_sent, board, tasks] = [
            ThreadFilter::NotSent,
            ThreadFilter::Board,
            ThreadFilter::Tasks,
        ]
        .map(SidebarItem::Threads);
        let conditional = [
            SidebarItem::Held,
            SidebarItem::Drafts,
            not_sent,
            board,
            tasks,
            SidebarItem::Threads(ThreadFilter::Snoozed),
            SidebarItem::Problems,
        ];
        let conditional = conditional.into_iter().filter(|sidebar_item| {
            *sidebar_item == self.sidebar_item || self.count_rows(sidebar_item) > Some(0)
        });
        let found = matches!(self.sidebar_item, SidebarItem::SearchResults(_))
            .then(|| self.sidebar_item.clone());
        permanent
            .into_iter()
            .chain(conditional)
            .chain(
                self.overview
                    .saved_views
                    .iter()
                    .cloned()
                    .map(SidebarItem::View),
            )
            .chain(found)
            .collect()
    }

    /// Returns each machine with its mailboxes, the local machine first. A founder with two
    /// machines is listed once.
    pub(in crate::tui) fn list_machines(&self) -> Vec<(&MachineView, Vec<&MailboxView>)> {
        let digest = &self.overview.digest;
        let mut machines: Vec<&MachineView> = digest.machines.iter().collect();
        machines.sort_by_key(|machine| {
            (
                !machine.this_machine,
                machine.state == MachineState::Retired,
            )
        });
        let mut unlisted: Vec<&MailboxView> = digest.mailboxes.iter().collect();
        unlisted.retain(|mailbox| {
            mailbox.state != MailboxState::Retired
                || mailbox.waiting > 0
                || self.sidebar_item == SidebarItem::mailbox(&mailbox.name)
        });
        unlisted.sort_by_key(|mailbox| mailbox.kind == MailboxKind::Agent);
        let with_mailboxes = machines.into_iter().map(|machine| {
            let hosted =
                unlisted.extract_if(.., |mailbox| mailbox.machines.contains(&machine.name));
            (machine, hosted.collect::<Vec<_>>())
        });
        with_mailboxes
            .filter(|(machine, hosted)| machine.state == MachineState::Active || !hosted.is_empty())
            .collect()
    }

    /// Returns every sidebar item, in display order.
    pub(in crate::tui) fn list_sidebar_items(&self) -> Vec<SidebarItem> {
        let mailboxes = self
            .list_machines()
            .into_iter()
            .flat_map(|(_, mailboxes)| mailboxes);
        let mailboxes = mailboxes.map(|mailbox| SidebarItem::mailbox(&mailbox.name));
        self.list_views()
            .into_iter()
            .chain(mailboxes)
            .chain(self.list_origin_items())
            .chain(self.list_page_items())
            .collect()
    }

    pub(in crate::tui) fn list_origin_items(&self) -> impl Iterator<Item = SidebarItem> {
        let origins = self.overview.status.origins.iter();
        origins.cloned().map(SidebarItem::Origin)
    }

    /// Returns the last items. The report keeps its query for as long as it is selected.
    pub(in crate::tui) fn list_page_items(&self) -> [SidebarItem; 2] {
        let report = match &self.sidebar_item {
            selected @ SidebarItem::Report(_) => selected.clone(),
            _ => SidebarItem::Report(String::new()),
        };
        [report, SidebarItem::Settings]
    }

    pub(in crate::tui) fn list_active_machines(&self) -> impl Iterator<Item = &MachineView> {
        let machines = self.overview.digest.machines.iter();
        machines.filter(|machine| machine.state == MachineState::Active)
    }

    pub(in crate::tui) fn list_agents(&self) -> impl Iterator<Item = &MailboxView> {
        let mailboxes = self.overview.digest.mailboxes.iter();
        mailboxes.filter(|mailbox| {
            mailbox.kind == MailboxKind::Agent && mailbox.state != MailboxState::Retired
        })
    }

    pub(in crate::tui) fn list_digest_entries(&self) -> Vec<DigestEntry<'_>> {
        let digest = &self.overview.digest;
        let groups = [
            PriorityGroup::Urgent,
            PriorityGroup::Due,
            PriorityGroup::Asks,
        ];
        let letters = groups.into_iter().flat_map(|group| {
            let letters = digest.list_letters_in(group);
            letters.map(move |letter| DigestEntry::Letter(group, letter))
        });
        let blocked = digest.list_blocked_agents().map(DigestEntry::Blocked);
        let stale = digest.stale.iter().map(DigestEntry::Warning);
        blocked.chain(letters).chain(stale).collect()
    }
}
