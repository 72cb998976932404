//! One ssh connection serves many transfers, unless the user's own settings decide otherwise.

use super::*;
use crate::support::{ORIGIN, SshHost, build_init_args};

/// The home's path is longer than any socket's may be, and has characters that ssh would expand.
fn join_over_ssh(fleet: &Fleet, host: &SshHost) -> Machine {
    let mut laptop = fleet.create_machine("laptop");
    laptop.home = laptop.user_home.join("Application Support %h ".repeat(5));
    laptop
        .command(&build_init_args(&host.url, "maya", "laptop"))
        .args(["--origin", ORIGIN])
        .env("GIT_SSH_COMMAND", &host.ssh_command)
        .run()
        .assert_success();
    laptop.run(&["agent", "add", "aimee"]).assert_success();
    laptop
}

/// Sends a letter and syncs, which takes two transfers, and counts the new connections.
#[track_caller]
fn count_new_connections(host: &SshHost, laptop: &Machine) -> usize {
    let before = host.count_connections();
    let id = laptop.send("maya", "aimee", "Hello", "Over the wire.", &["--again"]);
    assert_ne!(laptop.get_letter_state(&id), "queued");
    laptop.sync();
    host.count_connections() - before
}

#[test]
#[ignore = "needs sshd"]
fn transfers_share_a_connection_and_open_another_when_it_ends() {
    let fleet = Fleet::new();
    let host = SshHost::serve(&fleet);
    let laptop = join_over_ssh(&fleet, &host);
    assert_eq!(count_new_connections(&host, &laptop), 0);
    assert_eq!(host.close_connections(&laptop.home.join("ssh")), 1);
    assert_eq!(count_new_connections(&host, &laptop), 1);
    assert_eq!(host.close_connections(&laptop.home.join("ssh")), 1);
}

#[test]
#[ignore = "needs sshd"]
fn a_user_who_turns_reuse_off_gets_none() {
    let fleet = Fleet::new();
    let host = SshHost::serve(&fleet);
    host.add_client_option("ControlMaster no");
    let laptop = join_over_ssh(&fleet, &host);
    assert!(count_new_connections(&host, &laptop) >= 2);
    assert!(!laptop.home.join("ssh").exists());
}

#[test]
#[ignore = "needs sshd"]
fn a_users_own_control_socket_is_used() {
    let fleet = Fleet::new();
    let (host, sockets) = (
        SshHost::serve(&fleet),
        tempfile::tempdir_in("/tmp").unwrap(),
    );
    host.add_client_option(&format!(
        "ControlMaster auto\nControlPersist 30\nControlPath {}/own",
        sockets.path().display()
    ));
    let laptop = join_over_ssh(&fleet, &host);
    assert_eq!(count_new_connections(&host, &laptop), 0);
    assert!(!laptop.home.join("ssh").exists());
    assert_eq!(host.close_connections(sockets.path()), 1);
}
