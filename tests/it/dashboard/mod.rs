//! The dashboard: its screens and journeys against the real engine, and the binary in a terminal.

mod agency;
mod asks;
mod attachments;
mod driver;
mod find;
mod journeys;
mod long_lists;
mod managing;
mod rendering;
mod screens;
mod terminal;
mod triage;
