//! `install` and `uninstall` on the clients' settings.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};

use super::computer::{Computer, SETTINGS};
use crate::support::{Runnable, Session};

const OWN_SETTINGS: &str = "{\n\t\"model\":   \"opus\",\n\t\"hooks\": {\"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"say done\"}]}]},\n\t\"permissions\": {\"allow\": [\"Bash(ls *)\", \"Bash(postbox send *)\"]}\n}";
const CODEX: [&str; 2] = ["--client", "codex"];

fn list_hook_commands(settings: &Value, event: &str) -> Vec<String> {
    let groups = settings["hooks"][event].as_array().unwrap();
    groups
        .iter()
        .map(|group| group["hooks"][0]["command"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn uninstall_gives_back_every_byte_however_the_file_was_saved() {
    let utf16: Vec<u8> = format!("\u{feff}{OWN_SETTINGS}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let crlf = format!("\u{feff}{}\r\n", OWN_SETTINGS.replace('\n', "\r\n"));
    let (_fleet, computer) = Computer::with_new_fleet();
    computer.write(
        ".codex/config.toml",
        "model = 'o3' # mine\n[sandbox_workspace_write]\nwritable_roots = [ '/srv' ]",
    );
    for saved in [
        OWN_SETTINGS.as_bytes(),
        crlf.as_bytes(),
        &utf16,
        b"",
        b"{}",
        br#"{"hooks":{"Stop":[]}}"#,
    ] {
        computer.write(SETTINGS, saved);
        let before = computer.snapshot_settings();
        computer.install(&[]);
        computer.install(&["--mcp", "--one-roster"]);
        computer.install(&["--client", "codex", "--mcp"]);
        assert_eq!(
            list_hook_commands(&computer.read_json(SETTINGS), "UserPromptSubmit").len(),
            1
        );

        computer.run(&["uninstall"]).assert_success();
        assert_eq!(computer.snapshot_settings(), before);
    }
}

#[test]
fn a_dry_run_and_a_second_run_change_nothing() {
    let (_fleet, computer) = Computer::with_new_fleet();
    assert!(
        computer
            .install(&["--dry-run"])
            .contains("create  ~/.claude/settings.json: hooks")
    );
    assert!(computer.snapshot_settings().is_empty());

    for flags in [&["--mcp"][..], &["--mcp", "--client", "codex"]] {
        computer.install(flags);
        let installed = computer.snapshot_settings();
        assert!(computer.install(flags).starts_with("Nothing to change."));
        computer.run(&["uninstall", "--dry-run"]).assert_success();
        assert_eq!(computer.snapshot_settings(), installed);
    }
}

#[test]
fn a_linked_file_keeps_its_link_mode_and_formatting_and_is_backed_up() {
    let (_fleet, computer) = Computer::with_new_fleet();
    computer.write("dotfiles/claude.json", OWN_SETTINGS);
    let (real, link) = (
        computer.path("dotfiles/claude.json"),
        computer.path(SETTINGS),
    );
    fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    fs::create_dir(computer.path(".claude")).unwrap();
    symlink(&real, &link).unwrap();
    let is_intact =
        || link.is_symlink() && real.metadata().unwrap().permissions().mode() & 0o777 == 0o640;

    computer.install(&[]);
    assert!(
        is_intact()
            && computer
                .read(SETTINGS)
                .starts_with("{\n\t\"model\":   \"opus\",\n")
    );
    assert_eq!(
        list_hook_commands(&computer.read_json(SETTINGS), "Stop")[0],
        "say done"
    );
    let backups = fs::read_dir(computer.machine.home.join("backups")).unwrap();
    let backups: Vec<_> = backups
        .map(|file| fs::read_to_string(file.unwrap().path()).unwrap())
        .collect();
    assert_eq!(backups, [OWN_SETTINGS]);

    computer.run(&["uninstall"]).assert_success();
    assert!(is_intact() && computer.read(SETTINGS) == OWN_SETTINGS);
}

#[test]
fn edits_made_after_install_survive_uninstall() {
    let (_fleet, computer) = Computer::with_new_fleet();
    computer.write(
        SETTINGS,
        r#"{"permissions": {"allow": ["Bash(postbox send *)"]}}"#,
    );
    computer.install(&[]);
    computer.install(&CODEX);
    computer.edit_json(SETTINGS, |settings| {
        settings["theme"] = "dark".into();
        settings["permissions"]["allow"]
            .as_array_mut()
            .unwrap()
            .push("Read".into());
    });
    computer.write(
        ".codex/config.toml",
        format!(
            "model = 'o3' # mine\n{}",
            computer.read(".codex/config.toml")
        ),
    );
    computer.install(&["--mcp"]);
    computer.install(&["--mcp", "--client", "codex"]);

    computer.run(&["uninstall"]).assert_success();
    assert_eq!(
        computer.read_json(SETTINGS),
        json!({ "theme": "dark", "permissions": { "allow": ["Bash(postbox send *)", "Read"] } })
    );
    assert_eq!(computer.read(".codex/config.toml"), "model = 'o3' # mine\n");
}

#[test]
fn a_file_that_does_not_parse_is_left_alone_and_so_is_everything_else() {
    let (_fleet, computer) = Computer::with_new_fleet();
    for (file, broken, client, expected_text) in [
        (
            SETTINGS,
            "{\n  \"model\": \"opus\"\n  \"theme\": 1\n}",
            "claude",
            "line 3",
        ),
        (SETTINGS, "{\"model\": \"opus\",\n}", "claude", "line 2"),
        (SETTINGS, "[]", "claude", "line 1"),
        (
            SETTINGS,
            r#"{"hooks": []}"#,
            "claude",
            "`hooks` is not an object",
        ),
        (
            SETTINGS,
            r#"{"permissions": {"allow": "all"}}"#,
            "claude",
            "`permissions.allow` is not a list",
        ),
        (
            ".codex/config.toml",
            "a = 1\nmodel = o3\n",
            "codex",
            "line 2",
        ),
    ] {
        computer.write(file, broken);
        let before = computer.snapshot_settings();
        assert!(
            computer
                .run(&["install", "--client", client])
                .assert_failure(1, expected_text)
                .contains(file)
        );
        assert_eq!(computer.snapshot_settings(), before);
    }
}

#[test]
fn no_allow_rule_covers_a_command_that_a_session_is_refused_as_founders_only() {
    let (_fleet, computer) = Computer::with_new_fleet();
    computer.install(&[]);
    let settings = computer.read_json(SETTINGS);
    let rules = settings["permissions"]["allow"].as_array().unwrap().iter();
    let prefixes: Vec<&str> = rules
        .map(|rule| {
            rule.as_str()
                .unwrap()
                .strip_prefix("Bash(postbox ")
                .unwrap()
                .strip_suffix("*)")
                .unwrap()
        })
        .collect();
    let session = Session::new(&computer.machine, "one");
    for command in [
        "wall release 0000aaaa",
        "wall private list",
        "agent on aimee",
        "agent set aimee --about x",
        "agent move aimee",
        "agent retire aimee",
        "origin add x",
        "origin remove x",
        "machine accept x",
        "machine retire x",
        "remote set x",
        "purge 0000aaaa",
        "resend --all",
    ] {
        session
            .run(&command.split(' ').collect::<Vec<_>>())
            .assert_failure(4, "founder");
        assert!(
            !prefixes.iter().any(|prefix| command.starts_with(prefix)),
            "{command}"
        );
    }
    for prefix in prefixes {
        session
            .command(&[])
            .args(prefix.split_whitespace())
            .arg("--help")
            .run()
            .assert_success();
    }
}

#[test]
fn codex_hooks_keep_their_indexes_and_uninstall_reports_a_shift() {
    let (_fleet, computer) = Computer::with_new_fleet();
    let group = |command| json!({ "hooks": [{ "type": "command", "command": command }] });
    let hooks = ".codex/hooks.json";
    computer.write(
        hooks,
        json!({ "hooks": { "Stop": [group("before")] } }).to_string(),
    );
    assert!(computer.install(&CODEX).contains("until you trust it"));
    computer.edit_json(hooks, |file| {
        file["hooks"]["Stop"]
            .as_array_mut()
            .unwrap()
            .push(group("after"))
    });
    let edited = computer.read(hooks);
    assert!(!computer.install(&CODEX).contains("until you trust it"));
    assert_eq!(computer.read(hooks), edited);

    computer.write(hooks, edited.replace("/bin/postbox", "/old/postbox"));
    computer.install(&CODEX);
    let stop = list_hook_commands(&computer.read_json(hooks), "Stop");
    assert!(
        stop.len() == 3 && stop[1].ends_with("/bin/postbox --hook") && stop[2] == "after",
        "{stop:?}"
    );

    assert!(
        computer
            .run(&["uninstall"])
            .assert_success()
            .contains("hooks on Stop have moved")
    );
    assert_eq!(
        computer.read_json(hooks),
        json!({ "hooks": { "Stop": [group("before"), group("after")] } })
    );
}

#[test]
fn the_scheduler_goes_with_the_last_profile() {
    let (_fleet, computer) = Computer::with_new_fleet();
    computer.install(&["--scheduler", "launchd"]);
    computer.install(&["--profile", "work-profile/"]);
    assert!(
        computer
            .path("work-profile/skills/postbox/SKILL.md")
            .exists()
    );

    computer
        .run(&["uninstall", "--profile", "work-profile"])
        .assert_success();
    assert!(!computer.path("work-profile").exists() && computer.path("launchctl.loaded").exists());
    computer
        .run(&["uninstall", "--client", "claude"])
        .assert_success();
    assert!(!computer.path("launchctl.loaded").exists() && computer.snapshot_settings().is_empty());
}

#[test]
fn uninstall_leaves_a_profile_that_another_fleet_has_taken_over() {
    let (_fleet, computer) = Computer::with_new_fleet();
    computer.install(&["--scheduler", "none"]);
    let mut second = computer.program("postbox");
    second.env("POSTBOX_HOME", computer.path("second")).args([
        "install",
        "--scheduler",
        "none",
        "--replace",
    ]);
    assert!(
        second
            .run()
            .assert_success()
            .contains("A profile serves one fleet")
    );

    let before = computer.snapshot_settings();
    assert!(
        computer
            .run(&["uninstall"])
            .assert_success()
            .contains("was left alone")
    );
    assert_eq!(computer.snapshot_settings(), before);
}

#[test]
fn install_for_a_second_fleet_is_refused_without_replace() {
    for client in ["claude", "codex"] {
        let (_fleet, computer) = Computer::with_new_fleet();
        let arguments = ["install", "--scheduler", "none", "--client", client];
        computer
            .run(&[&arguments[..], &["--mcp"]].concat())
            .assert_success();
        // The second fleet is in the default location, so it sets no POSTBOX_HOME of its own.
        let install_second = |flags: &[&str]| {
            let mut command = computer.program("postbox");
            command
                .env_remove("POSTBOX_HOME")
                .args(arguments)
                .args(flags)
                .run()
        };
        let first_home = computer.machine.home.to_str().unwrap();

        let before = computer.snapshot_settings();
        assert!(
            install_second(&[])
                .assert_failure(4, "--replace")
                .contains(first_home)
        );
        assert_eq!(computer.snapshot_settings(), before);

        install_second(&["--replace"]).assert_success();
        for (path, bytes) in computer.snapshot_settings() {
            let text = String::from_utf8_lossy(&bytes);
            assert!(!text.contains(first_home), "{}: {text}", path.display());
        }
        assert!(
            install_second(&[])
                .assert_success()
                .starts_with("Nothing to change.")
        );
    }
}

#[test]
fn a_path_that_no_shell_expanded_creates_no_directory() {
    let (_fleet, computer) = Computer::with_new_fleet();
    for (name, value, client) in [
        ("CLAUDE_CONFIG_DIR", "~/x", "claude"),
        ("CLAUDE_CONFIG_DIR", "$HOME/x", "claude"),
        ("CODEX_HOME", "~/x", "codex"),
        ("POSTBOX_HOME", "$HOME/x", "claude"),
    ] {
        let run = |args: &[&str]| {
            computer
                .program("postbox")
                .env(name, value)
                .args(args)
                .run()
        };
        let remedy = format!("{name}=\"$HOME/x\"");
        run(&["install", "--client", client]).assert_failure(2, &remedy);
        let doctor = run(&["doctor"]);
        assert!((doctor.stdout + &doctor.stderr).contains(&remedy));
    }
    computer.install(&["--profile=~/work"]);
    assert!(computer.path("work/settings.json").exists());
    assert!(!computer.path("~").exists() && !computer.path("$HOME").exists());
}
