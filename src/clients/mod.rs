//! Everything that is particular to an agent client, behind one [`Adapter`] for each.
//!
//! To support another client, add its variant to [`Client`](crate::config::Client), implement
//! [`Adapter`] in a new file, and name that adapter in `registry.rs`.

mod adapter;
mod caller;
mod claude;
mod codex;
mod copilot;
mod gemini;
pub(crate) mod hook;
pub(crate) mod install;
mod opencode;
mod registry;
mod session;
pub(crate) mod settings;
mod transcript;
pub(crate) mod wake_hook;
pub(crate) mod worker;

pub(crate) use adapter::WakeAction;
pub use caller::Caller;
pub(crate) use caller::build_sessionless_command;
pub(crate) use claude::PLUGIN_ID;
pub use session::Session;
pub(crate) use session::SessionSocket;
