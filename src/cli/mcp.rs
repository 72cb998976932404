use super::context::Context;
use crate::error::CliError;
use crate::mail::Name;
use crate::{Result, mcp};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Hold this agent's name while the server runs, for a client that `install` does not support
    #[arg(long, value_name = "NAME")]
    agent: Option<Name>,
    #[arg(from_global)]
    acting_as: Option<Name>,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    if args.acting_as.is_some() {
        return Err(CliError::McpActingAs.into());
    }
    mcp::serve(
        cx.engine.clone().in_session(true),
        cx.caller.clone(),
        args.agent,
    )
}
