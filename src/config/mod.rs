//! What a founder has chosen for this machine. None of it ever comes from the remote.

mod agent;
mod enrolment;
pub(crate) mod environment;
mod lan;
pub(crate) mod private_terms;
pub(crate) mod settings;

pub(crate) use agent::{AgentSettings, WorkerSettings};
pub use agent::{Client, DeliveryMode};
pub(crate) use enrolment::strip_credentials;
pub use enrolment::{Enrolment, RemoteConfig};
pub(crate) use lan::{LanSettings, PeerAddress};
