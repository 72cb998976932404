//! One integration binary, with a module for each topic.

mod support;

mod asks;
mod attachments;
mod automation;
mod clients;
mod coordination;
mod dashboard;
mod delivery;
mod faults;
mod layering;
mod mail_loop;
mod real_clients;
mod reference;
#[cfg(target_os = "linux")]
mod sandbox;
mod search;
mod setup;
mod simulation;
mod triage;
mod trust;
mod wall;
