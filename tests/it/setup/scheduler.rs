//! The launchd and systemd jobs, and reaching Postbox from an environment that holds nothing.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use postbox::internals::platform::Clock;
use postbox::internals::store::state::TickState;
use serde_json::json;

use super::computer::{Computer, SETTINGS};
use crate::support::{Fleet, HttpHost, Runnable, build_init_args, get_column};

const SPECIAL_CHARACTER_PATH: &str = "R&D tools/100% <Maya's> $HOME";

/// Both the program and the home are in a directory whose name needs escaping everywhere.
fn create_special_character_computer(fleet: &Fleet) -> Computer {
    Computer::new(&fleet.create_machine(SPECIAL_CHARACTER_PATH))
}

fn find_job_file(computer: &Computer, extension: &str) -> PathBuf {
    let mut paths = computer.snapshot_settings().into_keys();
    paths
        .find(|path| path.extension().is_some_and(|found| found == extension))
        .unwrap()
}

fn get_string(value: &serde_json::Value) -> String {
    value.as_str().unwrap().to_owned()
}

#[track_caller]
fn run_launchd_job(computer: &Computer) {
    let job: serde_json::Value = plist::from_file(find_job_file(computer, "plist")).unwrap();
    let variables = job["EnvironmentVariables"].as_object().unwrap();
    Command::new(get_string(&job["ProgramArguments"][0]))
        .arg(get_string(&job["ProgramArguments"][1]))
        .env_clear()
        .env("HOME", &computer.machine.user_home)
        .env("PATH", "/usr/bin:/bin:/usr/sbin:/sbin")
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .envs(
            variables
                .iter()
                .map(|(name, value)| (name, get_string(value))),
        )
        .run()
        .assert_success();
}

fn read_ticks(computer: &Computer) -> TickState {
    computer
        .machine
        .open_engine(Clock::default())
        .state()
        .unwrap()
        .get()
        .unwrap()
}

#[test]
fn the_plist_and_the_hook_reach_the_home_from_a_bare_environment() {
    let fleet = Fleet::new();
    let computer = create_special_character_computer(&fleet);
    computer
        .run(&build_init_args(fleet.url(), "maya", "laptop"))
        .assert_success();
    computer.run(&["agent", "add", "aimee"]).assert_success();
    computer.install(&["--scheduler", "launchd"]);
    let plist = find_job_file(&computer, "plist");
    let calls = computer.take_calls("launchctl");
    assert_eq!(
        calls.iter().map(|call| &*call[0]).collect::<Vec<_>>(),
        ["bootout", "enable", "bootstrap", "kickstart"]
    );
    assert_eq!(Path::new(&calls[2][2]), plist);

    let job: serde_json::Value = plist::from_file(&plist).unwrap();
    assert_eq!(
        [
            &job["StartInterval"],
            &job["RunAtLoad"],
            &job["AbandonProcessGroup"]
        ],
        [&json!(60), &json!(true), &json!(true)]
    );

    assert_eq!(job["ProcessType"], "Interactive");

    run_launchd_job(&computer);
    assert!(read_ticks(&computer).last.is_some() && read_ticks(&computer).scheduled.is_some());

    let hook = get_string(
        &computer.read_json(SETTINGS)["hooks"]["SessionStart"][0]["hooks"][0]["command"],
    );
    let event =
        json!({ "hook_event_name": "SessionStart", "session_id": "one", "session_title": "aimee" });
    let answer = Command::new("/bin/sh")
        .env_clear()
        .args(["-c", &hook])
        .run_with_stdin(event.to_string())
        .assert_success();
    assert!(answer.contains("the agent aimee"), "{answer}");

    computer.run(&["uninstall"]).assert_success();
    assert!(!plist.exists() && read_ticks(&computer).scheduled.is_none());
}

#[test]
fn the_job_finds_a_credential_helper_that_is_only_on_the_shells_path() {
    let fleet = Fleet::new();
    let (host, computer) = (
        HttpHost::serve(&fleet),
        create_special_character_computer(&fleet),
    );
    let mini = fleet.join("mini", "noor", &["craig"]);
    let helper = "bin/git-credential-vault";
    computer.write(
        helper,
        format!(
            "#!/bin/sh\necho username=maya; echo password={}\n",
            HttpHost::PASSWORD
        ),
    );
    fs::set_permissions(computer.path(helper), PermissionsExt::from_mode(0o755)).unwrap();
    computer.write(".gitconfig", "[credential]\nhelper = vault\n");
    computer
        .run(&build_init_args(&host.url(), "maya", "laptop"))
        .assert_success();
    computer.install(&["--scheduler", "launchd"]);
    let id = computer
        .machine
        .send("maya", "craig", "Deck", "Ready.", &["--no-push"]);

    computer
        .machine
        .run(&["sync"])
        .assert_failure(1, "cannot reach");
    run_launchd_job(&computer);
    mini.sync();
    assert_eq!(get_column(&mini.list_inbox("craig"), "id"), [id]);
}

#[test]
#[ignore = "needs systemd-analyze"]
fn systemd_accepts_the_units() {
    let fleet = Fleet::new();
    for computer in [
        create_special_character_computer(&fleet),
        Computer::new(&fleet.create_machine("R&D 100%")),
    ] {
        computer.install(&["--scheduler", "systemd"]);
        let units = [
            find_job_file(&computer, "service"),
            find_job_file(&computer, "timer"),
        ];
        let mut verify = computer.program("systemd-analyze");
        verify
            .env("XDG_RUNTIME_DIR", fleet.directory())
            .env("SYSTEMD_LOG_LEVEL", "debug");
        let verified = verify
            .args(["--user", "--man=no", "verify"])
            .args(&units)
            .run();
        let complaints = units.iter().map(|unit| format!("{}:", unit.display()));
        assert!(
            !complaints
                .into_iter()
                .any(|start| verified.stderr.contains(&start)),
            "{verified:#?}"
        );
        let dump = verified.assert_success();
        assert!(
            dump.contains(&format!(
                "Environment: POSTBOX_HOME={}\n",
                computer.machine.home.display()
            )),
            "{dump}"
        );
        assert!(dump.contains("KillMode: process"), "{dump}");
    }
}

#[test]
fn a_scheduler_that_refuses_leaves_everything_as_it_was() {
    let (_fleet, computer) = Computer::with_new_fleet();
    computer.write(SETTINGS, r#"{"model":"opus"}"#);
    let before = computer.snapshot_settings();
    for (scheduler, program) in [("launchd", "launchctl"), ("systemd", "systemctl")] {
        computer.write(&format!("{program}.refuses"), "");
        let error = computer
            .run(&["install", "--mcp", "--scheduler", scheduler])
            .assert_failure(1, "no login session");
        assert!(error.contains("--scheduler none"));
        assert_eq!(computer.snapshot_settings(), before);
        assert_eq!(read_ticks(&computer).scheduled, None);
    }
}

#[test]
fn a_job_that_was_unloaded_is_started_again_and_one_that_runs_is_left_alone() {
    let (_fleet, computer) = Computer::with_new_fleet();
    computer.install(&["--scheduler", "systemd"]);
    computer.take_calls("systemctl");
    computer.install(&[]);
    assert_eq!(
        computer
            .take_calls("systemctl")
            .iter()
            .map(|call| &*call[1])
            .collect::<Vec<_>>(),
        ["is-active"]
    );

    fs::remove_file(computer.path("systemctl.loaded")).unwrap();
    assert!(computer.install(&[]).contains("start   the systemd timer"));
    assert!(computer.path("systemctl.loaded").exists());
}

#[test]
fn a_home_that_a_mac_hides_from_background_jobs_is_pointed_out() {
    let (_fleet, computer) = Computer::with_new_fleet();
    for (home, is_hidden) in [("Documents/postbox", true), ("postbox", false)] {
        let mut install = computer.program("postbox");
        install.env("POSTBOX_HOME", computer.path(home)).args([
            "install",
            "--scheduler",
            "launchd",
            "--dry-run",
        ]);
        assert_eq!(
            install
                .run()
                .assert_success()
                .contains("macOS may not let the tick reach"),
            is_hidden
        );
    }
}

#[test]
fn a_job_that_launchd_has_disabled_is_enabled() {
    let (_fleet, computer) = Computer::with_new_fleet();
    computer.write("launchctl.disabled", "");
    computer.install(&["--scheduler", "launchd"]);
    assert!(computer.path("launchctl.loaded").exists());
}

#[test]
fn only_an_ssh_agent_socket_that_survives_a_reboot_is_stored() {
    let (_fleet, computer) = Computer::with_new_fleet();
    for (socket, is_stored) in [
        (
            "Library/Group Containers/2BUA8C4S2C.com.1password/t/agent.sock",
            true,
        ),
        (".bitwarden-ssh-agent.sock", true),
        (".gnupg/S.gpg-agent.ssh", true),
        ("/opt/homebrew/var/run/yubikey-agent.sock", true),
        ("/run/user/1000/ssh-agent.socket", true),
        ("/private/tmp/com.apple.launchd.Zx81abQ0/Listeners", false),
        ("/var/run/com.apple.launchd.Zx81abQ0/Listeners", false),
        ("/var/folders/xy/abc/T/ssh-Zx81abQ0/agent.412", false),
        ("/run/user/1000/vscode-ssh-auth-sock-81234", false),
        (".ssh/agent/s.Zx81abQ0.agent.9dKw3", false),
    ] {
        let socket = computer.path(socket);
        // `install` only stores the path: the fake scheduler runs no tick.
        let mut install = computer.program("postbox");
        install
            .env("SSH_AUTH_SOCK", &socket)
            .args(["install", "--scheduler", "launchd"]);
        install.run().assert_success();
        let job: serde_json::Value = plist::from_file(find_job_file(&computer, "plist")).unwrap();
        let expected = json!(is_stored.then_some(&socket));
        assert_eq!(
            job["EnvironmentVariables"]["SSH_AUTH_SOCK"], expected,
            "{socket:?}"
        );
    }
}

#[test]
fn install_reports_the_result_of_the_first_tick() {
    for scheduler in ["launchd", "systemd"] {
        let (fleet, computer) = Computer::with_new_fleet();
        let reinstall = || {
            computer.run(&["uninstall"]).assert_success();
            let args = ["install", "--json", "--scheduler", scheduler];
            computer.run(&args).parse_json()["first_tick"].clone()
        };
        assert_eq!(reinstall()["detail"], "the first tick has not finished");

        computer.write("job.sh", "exec postbox --tick");
        let failed = fleet.run_offline(reinstall);
        assert_eq!(failed["status"], "fail", "{failed}");
        assert!(
            get_string(&failed["detail"]).contains("cannot reach"),
            "{failed}"
        );
        assert_eq!(reinstall()["status"], "ok");

        computer.run(&["uninstall"]).assert_success();
        let output = computer.install(&["--scheduler", scheduler]);
        assert!(
            output.contains("the first tick checked for mail"),
            "{output}"
        );
    }
}
