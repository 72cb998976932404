//! `install`, `doctor` and `uninstall` for each client's file formats.

use serde_json::json;

use crate::setup::computer::Computer;
use crate::support::Runnable;

/// Each client with its hooks file, and a settings file that `install --mcp` edits.
const CLIENTS: [(&str, &str, &str); 3] = [
    ("gemini", ".gemini/settings.json", ".gemini/settings.json"),
    (
        "copilot",
        ".copilot/hooks/postbox.json",
        ".copilot/mcp-config.json",
    ),
    (
        "opencode",
        ".config/opencode/plugins/postbox.js",
        ".config/opencode/opencode.json",
    ),
];
const COMMENTED_SETTINGS: &str = "{\n  // Chosen by Maya.\n  \"theme\": \"dark\"\n}\n";

fn build_install_args(client: &str) -> [&str; 6] {
    [
        "install",
        "--client",
        client,
        "--mcp",
        "--scheduler",
        "none",
    ]
}

#[test]
fn uninstall_restores_every_byte() {
    for (client, hooks_file, settings_file) in CLIENTS {
        let (_fleet, computer) = Computer::with_new_fleet();
        computer.write(settings_file, COMMENTED_SETTINGS);
        let before = computer.snapshot_settings();

        computer.run(&build_install_args(client)).assert_success();
        assert!(
            computer
                .read(hooks_file)
                .contains(&format!("--hook --client={client}"))
        );
        let settings = computer.read(settings_file);
        assert!(settings.contains("// Chosen by Maya.") && settings.contains("\"postbox\""));
        assert_eq!(computer.get_hooks_check()["status"], "ok", "{client}");
        let second = computer.run(&build_install_args(client)).assert_success();
        assert!(second.contains("Nothing to change."), "{second}");

        computer.run(&["uninstall"]).assert_success();
        assert_eq!(computer.snapshot_settings(), before, "{client}");
    }
}

#[test]
fn uninstall_keeps_later_edits() {
    for (client, _, settings_file) in CLIENTS {
        let (_fleet, computer) = Computer::with_new_fleet();
        computer.write(settings_file, COMMENTED_SETTINGS);
        computer.run(&build_install_args(client)).assert_success();
        computer.write(
            settings_file,
            computer.read(settings_file).replace("dark", "light"),
        );

        computer
            .run(&["uninstall", "--client", client])
            .assert_success();
        assert_eq!(
            computer.read(settings_file),
            COMMENTED_SETTINGS.replace("dark", "light")
        );
    }
}

#[test]
fn a_file_that_does_not_parse_changes_nothing() {
    for (client, hooks_file, settings_file) in CLIENTS {
        for path in [hooks_file, settings_file] {
            let (_fleet, computer) = Computer::with_new_fleet();
            computer.write(path, "{\n  \"theme\": 'dark'\n}\n");
            let before = computer.snapshot_settings();
            let error = computer
                .run(&build_install_args(client))
                .assert_failure(1, path);
            let reason = if path.ends_with(".js") {
                "no Postbox hook"
            } else {
                "line 2"
            };
            assert!(error.contains(reason), "{error}");
            assert_eq!(computer.snapshot_settings(), before);
        }
    }
}

#[test]
fn doctor_reports_missing_hooks_and_hooks_of_another_fleet() {
    for (client, hooks_file, _) in CLIENTS {
        let (_fleet, computer) = Computer::with_new_fleet();
        computer.run(&build_install_args(client)).assert_success();
        let (own_home, other_home) = (&computer.machine.home, computer.path("bin"));
        let hooks = computer.read(hooks_file);
        computer.write(
            hooks_file,
            hooks.replace(own_home.to_str().unwrap(), other_home.to_str().unwrap()),
        );
        assert!(
            computer.get_hooks_check()["detail"]
                .to_string()
                .contains("another home")
        );
        computer
            .run(&build_install_args(client))
            .assert_failure(4, "--replace");

        std::fs::remove_file(computer.path(hooks_file)).unwrap();
        let check = computer.get_hooks_check();
        assert_eq!(check["status"], "fail");
        assert_eq!(
            check["fix"],
            format!("Run `postbox install --client {client}`.")
        );
    }
}

#[test]
fn doctor_reports_settings_that_stop_the_hooks() {
    for (client, settings, expected_detail) in [
        (
            "gemini",
            json!({ "hooksConfig": { "enabled": false } }),
            "hooks off",
        ),
        (
            "gemini",
            json!({ "hooksConfig": { "disabled": ["postbox"] } }),
            "hooks off",
        ),
        ("copilot", json!({ "disableAllHooks": true }), "hooks off"),
        (
            "copilot",
            json!({ "sandbox": { "enabled": true } }),
            "in a sandbox",
        ),
    ] {
        let (_fleet, computer) = Computer::with_new_fleet();
        computer.write(&format!(".{client}/settings.json"), settings.to_string());
        computer.run(&build_install_args(client)).assert_success();
        let check = computer.get_hooks_check();
        assert_eq!(check["status"], "fail");
        assert!(
            check["detail"].to_string().contains(expected_detail),
            "{check}"
        );
    }
}

#[test]
fn install_follows_each_clients_profile_variable() {
    for (client, variable, hooks_file) in [
        ("gemini", "GEMINI_CLI_HOME", "moved/.gemini/settings.json"),
        ("copilot", "COPILOT_HOME", "moved/hooks/postbox.json"),
        (
            "opencode",
            "OPENCODE_CONFIG_DIR",
            "moved/plugins/postbox.js",
        ),
        (
            "opencode",
            "XDG_CONFIG_HOME",
            "moved/opencode/plugins/postbox.js",
        ),
    ] {
        let (_fleet, computer) = Computer::with_new_fleet();
        let mut install = computer.program("postbox");
        install
            .args(build_install_args(client))
            .env(variable, computer.path("moved"));
        install.run().assert_success();
        assert!(computer.read(hooks_file).contains("--hook"), "{variable}");
    }
}
