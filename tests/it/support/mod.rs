//! Fleets of scratch homes on a local bare remote, driven through the built binary in a cleared
//! environment.

mod clients;
mod environment;
pub mod fake_ssh;
mod fleet;
mod live_session;
mod machine;
mod mock_model;
mod network;
mod polling;
mod process;
pub mod pty;
mod sandbox;
mod scratch;
mod servers;
mod session;
mod template;
mod watcher;
mod working_copy;

use postbox::internals::clients::Caller;
use postbox::internals::engine::{Engine, FounderProof, identity};

pub use self::clients::Clients;
pub use self::environment::get_search_path;
pub use self::fleet::{Fleet, build_init_args};
pub use self::live_session::LiveSession;
pub use self::machine::{Machine, ORIGIN};
pub use self::mock_model::{MockModel, ModelRequest, ModelResponse};
pub use self::network::NetworkHost;
pub use self::polling::wait_until;
pub use self::process::{CommandOutput, Runnable, ScopedChild, wrap_command};
pub use self::sandbox::confine_command;
pub use self::scratch::{create_scratch_directory, list_paths};
pub use self::servers::{HttpHost, SshHost};
pub use self::session::Session;
pub use self::template::{DirectorySnapshot, FleetTemplate};
pub use self::working_copy::WorkingCopy;

/// Returns the value of `key` in each object of `rows`, as text.
pub fn get_column(rows: &serde_json::Value, key: &str) -> Vec<String> {
    let cell = |row: &serde_json::Value| {
        row[key]
            .as_str()
            .map_or_else(|| row[key].to_string(), str::to_owned)
    };
    rows.as_array()
        .expect("a JSON array")
        .iter()
        .map(cell)
        .collect()
}

/// Returns each problem's kind, most severe first.
pub fn list_problem_kinds(machine: &Machine) -> Vec<String> {
    get_column(&machine.list_problems(), "kind")
}

pub fn prove_founder(engine: &Engine) -> FounderProof {
    identity::require_founder(engine, &Caller::Founder, "test").unwrap()
}
