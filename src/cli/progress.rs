//! A progress bar on stderr. It draws only on a terminal.

use std::borrow::Cow;
use std::io::IsTerminal;
use std::sync::OnceLock;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::commands::attachments::DownloadOptions;
use crate::engine::Engine;
use crate::indexer::SyncPhase;
use crate::mail::Id;
use crate::sync::transfers::{self, TransferProgress};
use crate::{indexer, present};

/// Fewer files are indexed too quickly for a progress bar to be read.
const MIN_FILES_FOR_BAR: usize = 500;
/// How long `send` or `sync` waits for attachments where nobody sees the progress.
const UNATTENDED_TRANSFER_TIMEOUT: Duration = Duration::from_secs(20);

/// Brings the index up to date behind a bar, so that a rebuild does not look like a hang.
pub(super) fn update_index(engine: &Engine) {
    if !std::io::stderr().is_terminal() || !engine.has_fleet() {
        return;
    }
    let bar = LazyProgressBar::default();
    let report = |step| {
        if matches!(step, SyncPhase::Indexing { total, .. } if total >= MIN_FILES_FOR_BAR) {
            bar.show_sync_step(step);
        }
    };
    // Any failure recurs in the command itself, which reports it.
    let _ = indexer::with_index_reporting(engine, &report, |_| Ok(()));
}

/// Runs `work` with a bar for its transfers. On a terminal they have no timeout.
pub(super) fn with_transfer_bar<T>(work: impl FnOnce(DownloadOptions) -> T) -> T {
    let bar = LazyProgressBar::default();
    let report = |remaining: TransferProgress, total: TransferProgress| {
        let count = Some((total.files - remaining.files, total.files));
        bar.show(present::format_backlog(remaining), count);
    };
    let is_watched = std::io::stderr().is_terminal();
    work(DownloadOptions {
        timeout: if is_watched {
            Duration::MAX
        } else {
            DownloadOptions::SILENT.timeout
        },
        report: &report,
    })
}

/// Waits for the attachments of the letter `id`, or of every letter. Returns a sentence about any
/// that remain. The mail has been exchanged by now, so a failure is only logged.
pub(super) fn finish_transfers(engine: &Engine, id: Option<&Id>) -> Option<String> {
    let waited = with_transfer_bar(
        |DownloadOptions {
             mut timeout,
             report,
         }| {
            if !std::io::stderr().is_terminal() {
                timeout = UNATTENDED_TRANSFER_TIMEOUT;
            }
            transfers::wait_for_transfers(engine, id, timeout, report)
        },
    );
    let backlog = waited.and_then(|()| transfers::get_backlog(engine, id));
    let backlog = backlog.inspect_err(|error| engine.log(error)).ok()?;
    (backlog.files > 0).then(|| {
        format!(
            "{}; that continues by itself.",
            present::format_backlog(backlog)
        )
    })
}

#[derive(Default)]
pub(super) struct LazyProgressBar(OnceLock<ProgressBar>);

impl LazyProgressBar {
    pub(super) fn show_sync_step(&self, step: SyncPhase) {
        match step {
            SyncPhase::Fetching => self.show("Checking for mail", None),
            SyncPhase::Indexing { done, total } => self.show("Indexing", Some((done, total))),
            SyncPhase::Pushing => self.show("Sending", None),
        }
    }

    pub(super) fn show(
        &self,
        message: impl Into<Cow<'static, str>>,
        count: Option<(usize, usize)>,
    ) {
        if !std::io::stderr().is_terminal() {
            return;
        }
        let bar = self.0.get_or_init(|| {
            let bar = ProgressBar::new_spinner();
            bar.enable_steady_tick(Duration::from_millis(120));
            bar
        });
        let template = if count.is_some() {
            "{spinner} {msg} {bar:30} {human_pos} of {human_len}"
        } else {
            "{spinner} {msg}"
        };
        bar.set_style(
            ProgressStyle::with_template(template)
                .unwrap_or_else(|_| ProgressStyle::default_spinner()),
        );
        bar.set_message(message);
        if let Some((done, total)) = count {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        }
    }
}

impl Drop for LazyProgressBar {
    fn drop(&mut self) {
        self.0
            .get()
            .into_iter()
            .for_each(ProgressBar::finish_and_clear);
    }
}
