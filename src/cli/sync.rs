use super::context::Context;
use super::progress::{self, LazyProgressBar};
use crate::commands::check;
use crate::error::CliError;
use crate::sync::{SyncMode, SyncStats};
use crate::{Result, query, text};

pub(super) fn run(cx: &Context) -> Result<()> {
    if cx.engine.is_sandboxed() {
        let report = SyncStats {
            queued: query::get_status(&cx.engine)?.queued,
            ..SyncStats::default()
        };
        return cx.show(&report, |report| {
            format!(
                "This command runs in a sandbox, so the next check for mail does the fetching \
                 and sending; {} queued.",
                text::format_count(report.queued, "letter")
            )
        });
    }
    let bar = LazyProgressBar::default();
    let report =
        check::check_for_mail(&cx.engine, SyncMode::Full, &|step| bar.show_sync_step(step));
    drop(bar);
    // Every sync error exits with 1, even one that would be a refusal in another command.
    let report = report.map_err(|error| CliError::SyncFailed {
        source: error.into(),
    })?;
    let transfers = progress::finish_transfers(&cx.engine, None).unwrap_or_default();
    cx.show(
        &report,
        |&SyncStats {
             arrived,
             pushed,
             queued,
         }| {
            let left = if queued > 0 {
                format!(", {queued} still queued")
            } else {
                String::new()
            };
            format!(
                "{} arrived, {pushed} sent{left}.\n{transfers}",
                text::format_count(arrived, "letter")
            )
        },
    )
}
