//! Creates, installs and checks a fleet.

pub(crate) mod demo;
pub(crate) mod doctor;
pub(crate) mod github;
pub(crate) mod host;
pub(crate) mod init;
pub(crate) mod install;
pub(crate) mod invite;
mod package;
pub(crate) mod ping;
