//! The real clients, configured by `install`, each with its sandbox on.

use std::fs;

use crate::support::{
    Clients, Fleet, HttpHost, LiveSession, Machine, MockModel, ORIGIN, Runnable, SshHost,
    get_column,
};

const WORKSPACE_WRITE: &str = r#"sandbox_mode = "workspace-write""#;

fn install_sandboxed(
    machine: &Machine,
    model: &MockModel,
    client: &str,
    codex_settings: &str,
) -> Clients {
    let clients = Clients::new(machine, model).with_sandboxes(codex_settings);
    clients
        .run_postbox(&["install", "--scheduler", "none", "--client", client])
        .assert_success();
    clients
}

/// Runs `command` through the session's shell tool, and returns what the model received from it.
#[track_caller]
fn run_in_sandbox(session: &mut LiveSession, model: &MockModel, command: &str) -> String {
    let request_count = model.requests().len();
    session.send_prompt(&format!("RUN: {command}"));
    model.requests()[request_count + 1].get_new_text()
}

/// Runs `script` from a file. Inline, Claude Code would ask for approval of its paths, and
/// the sandbox would not be exercised.
#[track_caller]
fn run_script_in_sandbox(
    session: &mut LiveSession,
    model: &MockModel,
    machine: &Machine,
    script: &str,
) -> String {
    fs::write(machine.user_home.join("work/probe.sh"), script).unwrap();
    run_in_sandbox(session, model, "sh probe.sh")
}

#[track_caller]
fn assert_only_spool_is_writable(session: &mut LiveSession, model: &MockModel, machine: &Machine) {
    let (in_home, in_spool) = (
        machine.home.join("probe"),
        machine.home.join("spool/.probe"),
    );
    let script = format!("touch {} {}", in_home.display(), in_spool.display());
    let output = run_script_in_sandbox(session, model, machine, &script);
    assert!(!in_home.exists() && in_spool.exists(), "{output}");
    fs::remove_file(in_spool).unwrap();
}

#[test]
#[ignore = "needs the real clients and their sandboxes"]
fn codex_permission_profiles_can_write_only_to_the_spool() {
    for settings in [
        r#"default_permissions = ":workspace""#,
        r#"default_permissions = ":read-only""#,
        "default_permissions = \"dev\"\npermissions.dev.extends = \":workspace\"",
    ] {
        let (_fleet, laptop, _mini) = Fleet::pair_for_sandbox();
        let model = MockModel::with_default_script();
        let clients = install_sandboxed(&laptop, &model, "codex", settings);
        assert_only_spool_is_writable(&mut clients.start_codex_session(), &model, &laptop);
    }
}

#[test]
#[ignore = "needs the real clients and their sandboxes"]
fn sandboxed_claude_code_and_codex_exchange_a_question_and_its_answer() {
    let (fleet, laptop, mini) = Fleet::pair_for_sandbox();
    let git_host = HttpHost::serve(&fleet);
    let remote_url = git_host.url_with_login();
    for machine in [&laptop, &mini] {
        machine
            .run(&["remote", "set", &remote_url])
            .assert_success();
        machine.sync();
    }
    let (claude_model, codex_model) = (
        MockModel::with_default_script(),
        MockModel::with_default_script(),
    );
    let laptop_clients = install_sandboxed(&laptop, &claude_model, "claude", WORKSPACE_WRITE);
    let mini_clients = install_sandboxed(&mini, &codex_model, "codex", WORKSPACE_WRITE);
    let run_ticks = |order: [&Clients; 2]| {
        for clients in order {
            clients.run_postbox(&["--tick"]).assert_success();
        }
    };

    // Another command's sandbox cannot see the processes of these two sessions. They have no
    // title, which would restore a lost binding.
    mini_clients
        .run_postbox(&["install", "--scheduler", "none"])
        .assert_success();
    let mut daisy = laptop_clients.start_claude_session(&[]);
    daisy.send_prompt("RUN: postbox claim daisy");
    let mut haiden = mini_clients.start_claude_session(&[]);
    haiden.send_prompt("RUN: postbox claim haiden");

    let mut aimee = laptop_clients.start_claude_session(&[]);
    let mut craig = mini_clients.start_codex_session();
    for (session, model, machine, name) in [
        (&mut aimee, &claude_model, &laptop, "aimee"),
        (&mut craig, &codex_model, &mini, "craig"),
    ] {
        assert_only_spool_is_writable(session, model, machine);
        let script = format!("git ls-remote {remote_url} || echo 'remote unreachable'");
        let output = run_script_in_sandbox(session, model, machine, &script);
        assert!(output.contains("remote unreachable"), "{output}");
        let output = run_in_sandbox(session, model, &format!("postbox claim {name}"));
        assert!(output.contains(&format!("now {name}")), "{output}");
    }

    let send = format!(
        "postbox send --to craig --origin {ORIGIN} --kind question --subject Deck --body 'Can it go on Friday?'"
    );
    let output = run_in_sandbox(&mut aimee, &claude_model, &send);
    assert!(output.contains("next check"), "{output}");
    run_in_sandbox(&mut aimee, &claude_model, "postbox sync");
    run_ticks([&laptop_clients, &mini_clients]);
    let question_id = get_column(&mini.list_inbox("craig"), "id").remove(0);
    craig.send_prompt("hello");
    assert!(codex_model.has_received("> Can it go on Friday?"));

    let reply = format!("postbox reply {question_id} --body 'Friday works.'");
    let output = run_in_sandbox(&mut craig, &codex_model, &reply);
    assert!(output.contains("next check"), "{output}");
    run_in_sandbox(&mut craig, &codex_model, "postbox sync");
    run_ticks([&mini_clients, &laptop_clients]);
    aimee.send_prompt("hello");
    assert!(claude_model.has_received("> Friday works."));
    let wait = format!("postbox wait --reply-to {question_id}");
    let output = run_in_sandbox(&mut aimee, &claude_model, &wait);
    assert!(output.contains("Friday works."), "{output}");
    assert_eq!(laptop.get_letter_state(&question_id), "answered");

    for (session, model, machine, sender, name) in [
        (&mut daisy, &claude_model, &laptop, "maya", "daisy"),
        (&mut haiden, &codex_model, &mini, "noor", "haiden"),
    ] {
        machine.send(sender, name, "Check", "Still bound.", &[]);
        session.send_prompt("hello");
        assert!(model.has_received("> Still bound."), "{name}");
    }
    for machine in [&laptop, &mini] {
        assert_eq!(machine.list_problems(), serde_json::json!([]));
    }
}

#[test]
#[ignore = "needs sshd, the real clients and their sandboxes"]
fn no_sandbox_can_use_the_shared_ssh_connection() {
    for client in ["claude", "codex"] {
        let (fleet, laptop, _mini) = Fleet::pair_for_sandbox();
        let (host, model) = (SshHost::serve(&fleet), MockModel::with_default_script());
        let clients = install_sandboxed(&laptop, &model, client, WORKSPACE_WRITE);
        let mut session = match client {
            "claude" => clients.start_claude_session(&[]),
            _ => clients.start_codex_session(),
        };
        let mut set_remote = laptop.command(&["remote", "set", &host.url]);
        set_remote
            .env("GIT_SSH_COMMAND", &host.ssh_command)
            .run()
            .assert_success();
        let sockets = laptop.home.join("ssh");
        let script = format!(
            "cd '{}' && for name in *; do ssh -F /dev/null -S $name -O check 127.0.0.1; echo status $?; done 2>&1",
            sockets.display()
        );
        let outside = laptop
            .program("sh")
            .args(["-c", &script])
            .run()
            .assert_success();
        assert!(outside.contains("status 0"), "{outside}");
        let inside = run_script_in_sandbox(&mut session, &model, &laptop, &script);
        assert!(host.close_connections(&sockets) > 0);
        assert!(
            inside.contains("status 255") && inside.contains("not permitted"),
            "{client}: {inside}"
        );
    }
}
