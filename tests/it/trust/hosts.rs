//! Remotes reached over HTTP and ssh, on servers that each test starts on loopback.

use jiff::SignedDuration;
use postbox::internals::commands::check;
use postbox::internals::error::SyncError;
use postbox::internals::platform::Clock;
use postbox::internals::sync::SyncMode;

use super::*;
use crate::support::{CommandOutput, HttpHost, ORIGIN, SshHost, build_init_args};

fn build_init_command(machine: &Machine, url: &str, founder: &str) -> std::process::Command {
    machine.command(
        &[
            &build_init_args(url, founder, &machine.name)[..],
            &["--origin", ORIGIN],
        ]
        .concat(),
    )
}

fn send_greeting(from: &Machine, extra_args: &[&str]) -> CommandOutput {
    from.try_send("maya", "noor", "Hello", "Over the wire.", extra_args)
}

#[test]
fn a_repo_that_anyone_can_read_is_refused_until_a_founder_overrides() {
    let fleet = Fleet::new();
    let (host, laptop) = (HttpHost::serve(&fleet), fleet.create_machine("laptop"));
    host.set_public(true);
    for url in [host.url(), host.url_with_login()] {
        let output = build_init_command(&laptop, &url, "maya")
            .run()
            .assert_failure(4, "is public");
        assert!(!output.contains(HttpHost::PASSWORD));
    }
    assert_eq!(fleet.git(&["for-each-ref"]), "");
    build_init_command(&laptop, &host.url_with_login(), "maya")
        .arg("--allow-public")
        .run()
        .assert_success();
    laptop.sync();
    assert_problems(&laptop, &[]);
}

#[test]
fn no_stored_credential_makes_a_private_repo_look_public() {
    let fleet = Fleet::new();
    let host = HttpHost::serve(&fleet);
    let [laptop, mini, desktop] =
        ["laptop", "mini", "desktop"].map(|name| fleet.create_machine(name));
    build_init_command(&desktop, &host.url(), "dan")
        .run()
        .assert_failure(1, "cannot reach");

    let store = |machine: &Machine, file, text: String| {
        std::fs::write(machine.user_home.join(file), text).unwrap()
    };
    store(
        &mini,
        ".gitconfig",
        "[credential]\nhelper = store\n".to_owned(),
    );
    store(&mini, ".git-credentials", host.url_with_login() + "\n");
    store(
        &desktop,
        ".netrc",
        format!(
            "machine 127.0.0.1 login maya password {}\n",
            HttpHost::PASSWORD
        ),
    );
    build_init_command(&laptop, &host.url_with_login(), "maya")
        .run()
        .assert_success();
    build_init_command(&mini, &host.url(), "noor")
        .run()
        .assert_success();
    build_init_command(&desktop, &host.url(), "dan")
        .run()
        .assert_success();
    laptop.sync();
    assert_eq!(send_greeting(&laptop, &[]).parse_json()["state"], "pushed");
    mini.sync();
    assert_eq!(get_column(&mini.list_inbox("noor"), "verified"), ["true"]);
    assert!(
        !laptop
            .run(&["status", "--json"])
            .assert_success()
            .contains(HttpHost::PASSWORD)
    );
}

#[test]
fn the_daily_check_stops_pushes_while_the_repo_is_public() {
    let fleet = Fleet::new();
    let (host, laptop) = (HttpHost::serve(&fleet), fleet.create_machine("laptop"));
    build_init_command(&laptop, &host.url_with_login(), "maya")
        .run()
        .assert_success();
    laptop.run(&["agent", "add", "noor"]).assert_success();
    let clock = Clock::default();
    let found_public_a_day_later = || {
        host.set_public(true);
        clock.advance(SignedDuration::from_hours(25));
        let refusal =
            check::check_for_mail(&laptop.open_engine(clock.clone()), SyncMode::Tick, &|_| {})
                .unwrap_err();
        assert!(
            matches!(refusal.as_sync(), Some(SyncError::PublicRemote { .. })),
            "{refusal}"
        );
        assert_problems(&laptop, &["public-repo"]);
        let (tip, letter) = (
            fleet.get_tip(),
            send_greeting(&laptop, &["--again"]).parse_json(),
        );
        laptop.run(&["sync"]).assert_failure(1, "is public");
        assert_eq!(
            (fleet.get_tip(), letter["state"].as_str()),
            (tip, Some("queued"))
        );
        letter["id"].as_str().unwrap().to_owned()
    };
    let assert_goes = |id: &str| {
        laptop.sync();
        assert_problems(&laptop, &[]);
        find_path(&fleet, &[id]);
    };

    let id = found_public_a_day_later();
    host.set_public(false);
    laptop
        .run(&["sync"])
        .assert_failure(1, "run `postbox sync` again");
    assert_goes(&id);
    let id = found_public_a_day_later();
    laptop.run(&["remote", "allow-public"]).assert_success();
    assert_goes(&id);
}

#[test]
fn a_fleet_moves_only_to_a_private_repo() {
    let ((_old, laptop, mini), new) = (Fleet::pair(), Fleet::new());
    let host = HttpHost::serve(&new);
    let id = send_greeting(&laptop, &[]).parse_json()["id"]
        .as_str()
        .unwrap()
        .to_owned();
    host.set_public(true);
    laptop
        .run(&["remote", "set", &host.url_with_login()])
        .assert_failure(4, "is public");
    assert_eq!(new.git(&["for-each-ref"]), "");
    host.set_public(false);
    for machine in [&laptop, &mini] {
        machine
            .run(&["remote", "set", &host.url_with_login()])
            .assert_success();
        assert_problems(machine, &[]);
    }
    assert_eq!(get_column(&mini.list_inbox("noor"), "id"), [id]);
}

#[test]
#[ignore = "needs sshd"]
fn mail_crosses_over_ssh_and_queues_when_the_key_is_revoked() {
    let fleet = Fleet::new();
    let host = SshHost::serve(&fleet);
    let [laptop, mini] = ["laptop", "mini"].map(|name| fleet.create_machine(name));
    // Only `init` is told how to connect: a scheduled tick has no such variable.
    for (machine, founder) in [(&laptop, "maya"), (&mini, "noor")] {
        build_init_command(machine, &host.url, founder)
            .env("GIT_SSH_COMMAND", &host.ssh_command)
            .run()
            .assert_success();
    }
    laptop.run(&["--tick"]).assert_success();
    assert_eq!(send_greeting(&laptop, &[]).parse_json()["state"], "pushed");
    mini.run(&["--tick"]).assert_success();
    assert_eq!(get_column(&mini.list_inbox("noor"), "verified"), ["true"]);

    host.revoke_key();
    for machine in [&laptop, &mini] {
        host.close_connections(&machine.home.join("ssh"));
    }
    assert_eq!(
        send_greeting(&laptop, &["--again"]).parse_json()["state"],
        "queued"
    );
    laptop.run(&["sync"]).assert_failure(1, "Permission denied");
    assert_problems(&laptop, &["remote-unreachable"]);
}
