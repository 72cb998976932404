use super::context::Context;
use crate::Result;
use crate::setup::invite::{self, Invitation};

pub(super) fn run(cx: &Context) -> Result<()> {
    cx.show(&invite::build_invitation(&cx.engine)?, |invitation| {
        format!(
            "{}\n\n\
             Optional: to have Claude Code offer Postbox's plugin to everyone who opens one of\n\
             your repos, run these in that repo, and commit .claude/settings.json:\n\n  {}",
            format_invitation(invitation),
            invitation.plugin.join("\n  ")
        )
    })
}

pub(super) fn format_invitation(
    Invitation {
        access,
        sign_in,
        join,
        ..
    }: &Invitation,
) -> String {
    let sign_in = sign_in.map_or_else(String::new, |command| format!(", sign in with `{command}`"));
    format!(
        "To bring in a co-founder:\n\
         1. {access}\n\
         2. They install Postbox{sign_in} and run this in a terminal, which asks for the rest:\n\
         \n  {join}"
    )
}
