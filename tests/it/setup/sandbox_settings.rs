//! What `install` lets each client's sandbox write to.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use postbox::internals::mail::Id;
use serde_json::json;
use toml_edit::DocumentMut;

use super::computer::{Computer, SETTINGS};

const CODEX_CONFIG: &str = ".codex/config.toml";
const CODEX: [&str; 2] = ["--client", "codex"];
const SANDBOX_FILES: [&str; 3] = [SETTINGS, CODEX_CONFIG, "work/settings.json"];

fn get_spool_path(computer: &Computer) -> String {
    computer.machine.home.join("spool").display().to_string()
}

fn parse_codex_config(computer: &Computer) -> DocumentMut {
    computer.read(CODEX_CONFIG).parse().unwrap()
}

/// Installs three profiles as version 0.1.0 did, with the whole home writable.
fn install_legacy_profiles(computer: &Computer) {
    computer.install(&["--scheduler", "launchd"]);
    computer.install(&CODEX);
    computer.install(&["--profile", "work"]);
    computer.run(&["--tick"]).assert_success();
    for file in SANDBOX_FILES {
        let legacy = computer.read(file).replace("/postbox/spool", "/postbox");
        computer.write(file, &legacy);
        computer.edit_json("postbox/installed.json", |manifest| {
            manifest["edits"][computer.path(file).to_str().unwrap()]["written"] =
                json!(Id::derive_from(&[&legacy]));
        });
    }
    fs::remove_dir_all(get_spool_path(computer)).unwrap();
}

#[test]
fn install_creates_the_spool_and_lists_nothing_else_as_writable() {
    let (_fleet, computer) = Computer::with_new_fleet();
    computer.install(&[]);
    computer.install(&CODEX);
    let spool = get_spool_path(&computer);
    assert_eq!(
        computer.read_json(SETTINGS)["sandbox"],
        json!({ "filesystem": { "allowWrite": [spool] } })
    );
    assert_eq!(
        parse_codex_config(&computer)["sandbox_workspace_write"]
            .to_string()
            .trim(),
        format!("writable_roots = [{spool:?}]")
    );
    assert_eq!(
        fs::metadata(spool).unwrap().permissions().mode() & 0o777,
        0o700
    );
}

#[test]
fn doctor_fails_until_one_install_has_narrowed_every_profile() {
    let (_fleet, computer) = Computer::with_new_fleet();
    computer.write(
        SETTINGS,
        r#"{"sandbox": {"filesystem": {"allowWrite": [ "/srv" ]}}}"#,
    );
    computer.write(CODEX_CONFIG, "model = 'o3' # mine");
    let before_install = computer.snapshot_settings();
    install_legacy_profiles(&computer);
    let doctor = computer.run(&["doctor"]);
    assert_eq!(
        doctor.stdout.matches("all of Postbox's home").count(),
        3,
        "{doctor:#?}"
    );
    doctor.assert_failure(1, "broken: hooks");

    computer.install(&[]);
    computer.run(&["doctor"]).assert_success();
    let spool = get_spool_path(&computer);
    for file in SANDBOX_FILES {
        assert_eq!(computer.read(file).matches(&spool).count(), 1, "{file}");
    }
    assert_eq!(
        computer.read_json(SETTINGS)["sandbox"]["filesystem"]["allowWrite"],
        json!(["/srv", spool])
    );

    computer.run(&["uninstall"]).assert_success();
    assert_eq!(computer.snapshot_settings(), before_install);
}

#[test]
fn uninstall_removes_the_legacy_entry_from_edited_files() {
    let (_fleet, computer) = Computer::with_new_fleet();
    install_legacy_profiles(&computer);
    computer.edit_json(SETTINGS, |settings| settings["theme"] = "dark".into());
    computer.write(
        CODEX_CONFIG,
        format!("model = 'o3'\n{}", computer.read(CODEX_CONFIG)),
    );

    computer.run(&["uninstall"]).assert_success();
    assert_eq!(computer.read_json(SETTINGS), json!({ "theme": "dark" }));
    assert_eq!(computer.read(CODEX_CONFIG), "model = 'o3'\n");
}

#[test]
fn install_adds_the_spool_to_the_selected_codex_permission_profile() {
    for (original, expected_profile) in [
        (
            "# Mine.\ndefault_permissions = \":workspace\" # usual\n",
            "postbox",
        ),
        (
            "default_permissions = \"dev\"\n\n[permissions.dev]\nextends = \":workspace\"\n",
            "dev",
        ),
    ] {
        let (_fleet, computer) = Computer::with_new_fleet();
        computer.write(CODEX_CONFIG, original);
        computer.install(&CODEX);
        let config = parse_codex_config(&computer);
        assert_eq!(
            config["default_permissions"].as_str(),
            Some(expected_profile)
        );
        let profile = &config["permissions"][expected_profile];
        assert_eq!(profile["extends"].as_str(), Some(":workspace"));
        assert_eq!(
            profile["filesystem"][get_spool_path(&computer)].as_str(),
            Some("write")
        );
        assert!(!config.contains_key("sandbox_workspace_write"));
        assert!(computer.install(&CODEX).starts_with("Nothing to change."));

        computer.write(CODEX_CONFIG, format!("model = 'o3'\n{config}"));
        computer.run(&["uninstall"]).assert_success();
        assert_eq!(
            computer.read(CODEX_CONFIG),
            format!("model = 'o3'\n{original}")
        );
    }
}
