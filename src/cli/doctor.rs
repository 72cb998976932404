use serde::Serialize;
use serde_json::json;

use super::context::Context;
use crate::Result;
use crate::error::SetupError;
use crate::setup::doctor::{self, Check, CheckDetail, CheckKind, CheckStatus};
use crate::setup::host::Host;

#[derive(Serialize)]
pub(super) struct CheckView {
    #[serde(rename = "link")]
    kind: CheckKind,
    status: CheckStatus,
    detail: String,
    #[serde(rename = "fix")]
    remedy: Option<String>,
}

impl From<&Check> for CheckView {
    fn from(check: &Check) -> Self {
        let (detail, hint) = match &check.detail {
            CheckDetail::Message(message) => (message.clone(), None),
            CheckDetail::Error(error) => {
                let report = error.to_report();
                let fallback = || get_fallback_remedy(check.kind).to_owned();
                (report.message, Some(report.hint.unwrap_or_else(fallback)))
            }
        };
        Self {
            kind: check.kind,
            status: check.status,
            detail,
            remedy: check.remedy.clone().or(hint),
        }
    }
}

/// The remedy for an error that has no hint.
fn get_fallback_remedy(kind: CheckKind) -> &'static str {
    match kind {
        CheckKind::Databases => "Run `postbox sync` to rebuild it from the remote.",
        _ => "Check that Postbox's home can be read and written, then run `postbox sync`.",
    }
}

pub(super) fn run(cx: &Context) -> Result<()> {
    let checks = doctor::run(&cx.engine, &Host::from_environment(&cx.engine)?);
    let mut failed: Vec<_> = checks
        .iter()
        .filter(|check| check.status == CheckStatus::Fail)
        .map(|check| check.kind)
        .collect();
    failed.dedup();
    cx.show(
        &json!({ "ok": failed.is_empty(), "checks": Vec::from_iter(checks.iter().map(CheckView::from)) }),
        |_| {
            let next = if failed.is_empty() {
                "\nNothing is broken. `postbox ping NAME` tests delivery with a real letter."
            } else {
                ""
            };
            format_checks(&checks) + next
        },
    )?;
    if failed.is_empty() {
        return Ok(());
    }
    Err(SetupError::ChecksFailed {
        checks: failed.iter().map(ToString::to_string).collect(),
    }
    .into())
}

pub(super) fn format_checks(checks: &[Check]) -> String {
    let format_line = |check| {
        let CheckView {
            kind,
            status,
            detail,
            remedy,
        } = CheckView::from(check);
        let status = match status {
            CheckStatus::Ok => "ok",
            CheckStatus::Warn => "warn",
            CheckStatus::Fail => "FAIL",
        };
        let remedy = remedy
            .as_ref()
            .map(|remedy| format!("{:17}Fix: {remedy}\n", ""))
            .unwrap_or_default();
        format!("{status:<6}{kind:<11}{detail}\n{remedy}")
    };
    checks.iter().map(format_line).collect()
}
