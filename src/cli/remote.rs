use super::context::Context;
use crate::setup::init;
use crate::{Result, query, sync};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Move the fleet to another repo, or follow it there (founders only)
    Set {
        /// A private repo's URL, or the folder of a clone
        url: String,
        /// Use the repo even if anyone can read it
        #[arg(long)]
        allow_public: bool,
    },
    /// Go on pushing to a repo that anyone can read (founders only)
    AllowPublic,
}

pub(super) fn run(cx: &Context, command: Command) -> Result<()> {
    let proof = cx.require_founder("remote")?;
    let engine = &cx.engine;
    let next = match command {
        Command::Set { url, allow_public } => {
            let warning = sync::set_remote(
                engine,
                proof,
                init::resolve_new_remote(engine, &url)?,
                allow_public,
            )?;
            format!(
                "Run the same command on each other machine. {}",
                warning.unwrap_or_default()
            )
        }
        Command::AllowPublic => {
            sync::allow_public(engine, proof)?;
            "It goes there even if anyone can read it.".to_owned()
        }
    };
    cx.show(&query::get_status(engine)?, |status| {
        format!("Mail is kept at {}. {}", status.remote, next.trim_end())
    })
}
