use super::{Advice, Advise};
use crate::error::IdentityError;

impl Advise for IdentityError {
    fn advise(&self) -> Advice {
        match self {
            Self::Unclaimed { markers } => refuse_caller(
                "Run `postbox claim NAME`; `postbox agents` lists the names.",
                markers,
            ),
            Self::RemoteAgent { .. } => Advice::refused("`postbox agents` shows who lives where."),
            Self::NotAnAgent { .. } => Advice::refused("`postbox agents` shows who lives where."),
            Self::NoSession => Advice::usage(
                "Have the agent run the command in its own chat, or add `--session ID`.",
            ),
            Self::BlankSessionId => {
                Advice::usage("Leave out `--session` to bind the session that this runs in.")
            }
            Self::MissingSessionId { markers, .. } => refuse_caller(
                "An agent needs a client that sets both, and then `postbox claim NAME`.",
                markers,
            ),
            Self::UnsupportedClient { name, variable } => refuse_caller(
                &format!(
                    "Use Postbox's MCP tools. Your user adds them to {name} as the server \
                     `postbox mcp --agent NAME`."
                ),
                &[variable],
            ),
            Self::UnknownSession {
                client_name,
                program,
                markers,
            } => refuse_caller(
                &format!(
                    "Ask your user to run `postbox install --client {program}`, and to restart \
                     {client_name} with no sandbox."
                ),
                markers,
            ),
            Self::NestedClients { names, variables } => Advice::refused(format!(
                "Unset the outer client's: `env -u {} postbox ...` in {}, `env -u {} postbox \
                 ...` in {}.",
                variables[0], names[1], variables[1], names[0]
            )),
            Self::FoundersOnly { markers, .. } => refuse_caller(
                "Ask a founder to do it, in the dashboard or in their own terminal.",
                markers,
            ),
            Self::NotHeldSender { .. } => Advice::refused("Leave it for its sender or a founder."),
        }
    }
}

fn refuse_caller(hint: &str, markers: &[&str]) -> Advice {
    if markers.is_empty() {
        return Advice::refused(hint);
    }
    Advice::refused(format!(
        "{hint} (A founder whose own shell has this left over can run `unset {}`.)",
        markers.join(" ")
    ))
}
