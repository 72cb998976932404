use std::time::Duration;

use super::context::Context;
use super::doctor::format_checks;
use super::progress::LazyProgressBar;
use crate::error::SetupError;
use crate::mail::{DeliveryStatus, MailboxKind, Name};
use crate::setup::doctor::{self, CheckStatus};
use crate::setup::host::Host;
use crate::setup::ping::{self, Probe};
use crate::{Result, text};

#[derive(clap::Args)]
pub(super) struct Args {
    name: Name,
    /// Stop following the letter after this many seconds [default: 180 on a terminal, else 10]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u64>,
}

pub(super) fn run(cx: &mut Context, Args { name, timeout }: Args) -> Result<()> {
    let timeout =
        Duration::from_secs(timeout.unwrap_or(if cx.is_interactive() { 180 } else { 10 }));
    let bar = LazyProgressBar::default();
    let actor = cx.resolve_actor()?;
    let probe = ping::run(cx.take_engine(), &actor, &name, timeout, |probe| {
        bar.show(probe.next.clone().unwrap_or_default(), None)
    });
    drop(bar);
    let probe = probe?;
    let mut failed_checks = Vec::new();
    if !probe.reached && probe.recipient.local {
        failed_checks = doctor::check_hooks(&cx.engine, &Host::from_environment(&cx.engine)?)?;
        failed_checks.retain(|check| check.status == CheckStatus::Fail);
    }
    cx.show(&probe, |probe| {
        format_stages(probe) + &format_checks(&failed_checks)
    })?;
    if probe.reached {
        return Ok(());
    }
    let remote_machines = if probe.recipient.local {
        Vec::new()
    } else {
        probe.recipient.machines
    };
    Err(SetupError::ProbeUndelivered {
        id: probe.id,
        recipient: name,
        remote_machines,
    }
    .into())
}

fn format_stages(probe: &Probe) -> String {
    let Probe {
        recipient, state, ..
    } = probe;
    let mut stages = vec![(DeliveryStatus::Queued, "stored on this machine".to_owned())];
    if !recipient.local {
        stages.push((
            DeliveryStatus::Pushed,
            "pushed to the fleet's repo".to_owned(),
        ));
        stages.push((
            DeliveryStatus::Arrived,
            format!("arrived on {}", text::join_with_commas(&recipient.machines)),
        ));
    }
    if recipient.kind == MailboxKind::Agent {
        stages.push((
            DeliveryStatus::Delivered,
            format!("delivered to {}", recipient.name),
        ));
    }
    let stop = stages.iter().position(|(stage, _)| stage > state);
    let line = |(index, (stage, label)): (usize, &(DeliveryStatus, String))| match stop {
        Some(stop) if index == stop => {
            let sync_error = probe
                .sync_error
                .as_ref()
                .filter(|_| !recipient.local && *stage <= DeliveryStatus::Arrived);
            format!(
                "STOP  {label}\n      {}\n",
                sync_error
                    .or(probe.next.as_ref())
                    .map_or("", String::as_str)
            )
        }
        Some(stop) if index > stop => format!("-     {label}\n"),
        _ => format!("ok    {label}\n"),
    };
    stages.iter().enumerate().map(line).collect()
}
