//! From nothing to a working fleet: install, doctor, notices, guided set-up and continuity.

pub mod computer;
mod continuity;
mod doctor;
mod git_hook;
mod github;
mod install;
mod manual;
mod notifications;
mod ping;
mod real_clients;
mod real_sandboxes;
mod sandbox_settings;
mod scheduler;
mod upgrade;
mod wizard;
