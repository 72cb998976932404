use serde_json::json;

use super::context::Context;
use crate::Result;
use crate::commands::binding;
use crate::engine::identity;
use crate::mail::Name;

#[derive(clap::Args)]
pub(super) struct Args {
    name: Name,
    /// The session to bind, if it is not the one that this runs in
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Take the name from a live session that holds it
    #[arg(long)]
    takeover: bool,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let session = identity::resolve_claim_session(&cx.caller, args.session)?;
    let name = &args.name;
    binding::claim_agent(&cx.engine, name, &session, args.takeover)?;
    if let Ok(directory) = std::env::current_dir() {
        binding::record_working_directory(&cx.engine, name, directory)?;
    }
    cx.show(&json!({ "name": name, "session": session.id }), |_| {
        format!(
            "This session is now {name}. Mail comes with each prompt; `postbox inbox` lists it \
             and `postbox agents` lists colleagues."
        )
    })
}
