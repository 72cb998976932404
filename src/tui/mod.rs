//! The dashboard.
//!
//! [`update`] applies an [`Event`] to the state and returns [`Effect`]s, [`draw_frame`] renders the
//! state as a [`Frame`], and neither performs I/O. [`jobs`] is the only module that calls the
//! engine; [`run`] connects them to a terminal.

mod action;
mod command;
mod event;
mod format;
mod fuzzy;
pub(crate) mod jobs;
mod keys;
mod layout;
mod lines;
mod markdown;
mod panes;
mod preferences;
mod query;
mod runtime;
mod sidebar_item;
mod state;
mod theme;
mod update;

#[cfg(feature = "internals")]
pub use event::Effect;
#[cfg(feature = "internals")]
pub use event::Event;
#[cfg(feature = "internals")]
pub use keys::Key;
#[cfg(feature = "internals")]
pub use keys::render_key_reference;
#[cfg(feature = "internals")]
pub use markdown::highlight_blocks;
#[cfg(feature = "internals")]
pub use panes::Frame;
pub use panes::draw_frame;
#[cfg(feature = "internals")]
pub use runtime::Screen;
pub(crate) use runtime::run;
#[cfg(feature = "internals")]
pub use state::App;
#[cfg(feature = "internals")]
pub use theme::ColorDepth;
pub use update::update;
