use std::process::Command;

use super::{Machine, wrap_command};

/// Confines `command` as the clients do on Linux: only the spool is writable.
pub fn confine_command(machine: &Machine, command: &Command) -> Command {
    let spool = machine.home.join("spool");
    std::fs::create_dir_all(&spool).unwrap();
    let spool = spool.to_str().unwrap();
    let bwrap = "bwrap --ro-bind / / --dev /dev --unshare-net --unshare-pid --proc /proc --bind";
    wrap_command(
        &Vec::from_iter(bwrap.split(' ').chain([spool, spool])),
        command,
    )
}
