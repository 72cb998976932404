//! The tick's jobs besides sync. Each returns what to do as a value, and the front end does it.

mod blocked_agents;
pub(crate) mod fallback_wake;
pub(crate) mod fast_poll;
pub(crate) mod keep_alive;
pub(crate) mod lan;
pub(crate) mod maintenance;
pub(crate) mod notifications;
pub(crate) mod settings;
pub(crate) mod usage;
pub(crate) mod wake;
pub(crate) mod wake_route;
pub(crate) mod worker;
