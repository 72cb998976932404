//! Postbox: a mailroom for fleets of AI agents.
//!
//! Modules are listed from the front ends down, and import only from those below them.

// Without `internals`, the items that it exports are unreachable too.
#![cfg_attr(feature = "internals", warn(unreachable_pub))]

#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;

mod cli;
mod hook;
mod mcp;
mod tick;
mod tui;

mod export;

mod present;

mod setup;

mod automation;

mod commands;

mod query;

mod sync;

mod indexer;

mod engine;

mod store;

mod clients;

mod config;
mod platform;

mod error;

mod trust;
mod wall;

mod mail;
mod text;

pub use self::cli::run as run_cli;
pub(crate) use self::error::{Error, ErrorReport, Result};
pub use self::hook::run as run_hook;
pub use self::hook::status_line::try_run as try_run_status_line;
