//! Table tests of the transitions of [`Pins`], on signed roster files built in memory.

mod bootstrap;
mod claims;
mod fixture;
mod fleet_rules;
mod signed_files;
