use std::ffi::OsString;

use super::context::Context;
use crate::engine::identity;
use crate::hook::status_line;
use crate::mail::Name;
use crate::{Result, query};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Another status line's shell command, which gets the same input and is printed first
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["json", "acting_as"])]
    wrap: Option<OsString>,
    #[arg(from_global)]
    acting_as: Option<Name>,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let status = match &args.acting_as {
        Some(name) => {
            identity::require_local_agent(&cx.engine, name)?;
            query::find_agent_status(&cx.engine, name)?
        }
        None if cx.json => status_line::find_status(&status_line::read_input())?,
        None => {
            status_line::run(args.wrap.as_deref());
            return Ok(());
        }
    };
    cx.show(&status, |status| {
        status.iter().map(status_line::format_status).collect()
    })
}
