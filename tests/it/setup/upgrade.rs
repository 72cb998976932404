//! Upgrades through package managers, and fleets of mixed versions.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use postbox::internals::mail::Id;
use serde_json::{Value, json};

use super::computer::Computer;
use crate::support::{Fleet, Runnable};

/// Copies the binary to `directory`/bin, and returns its path.
fn copy_binary(computer: &Computer, directory: &str) -> PathBuf {
    let directory = computer.path(directory).join("bin");
    fs::create_dir_all(&directory).unwrap();
    let mut copy = computer.program("cp");
    copy.arg(env!("CARGO_BIN_EXE_postbox")).arg(&directory);
    copy.run().assert_success();
    directory.join("postbox")
}

fn replace_link(computer: &Computer, link: &str, target: &str) {
    let link = computer.path(link);
    fs::create_dir_all(link.parent().unwrap()).unwrap();
    let _ = fs::remove_file(&link);
    symlink(computer.path(target), link).unwrap();
}

/// Lays out `version` as Homebrew does, with the user's home as its prefix.
fn install_keg(computer: &Computer, version: &str) {
    let keg = format!("Cellar/postbox/{version}");
    copy_binary(computer, &keg);
    replace_link(computer, "opt/postbox", &keg);
    replace_link(computer, "bin/postbox", &format!("{keg}/bin/postbox"));
}

#[test]
fn the_hook_and_the_job_survive_a_homebrew_upgrade() {
    for invoked_path in ["bin/postbox", "Cellar/postbox/1/bin/postbox"] {
        let (_fleet, computer) = Computer::with_new_fleet();
        install_keg(&computer, "1");
        let mut install = computer.program(computer.path(invoked_path).to_str().unwrap());
        install.args(["install", "--mcp", "--scheduler", "launchd"]);
        install.run().assert_success();
        install_keg(&computer, "2");
        fs::remove_dir_all(computer.path("Cellar/postbox/1")).unwrap();
        computer.run(&["doctor"]).assert_success();

        fs::remove_dir_all(computer.path("Cellar")).unwrap();
        let mut doctor = computer.machine.command(&["doctor"]);
        doctor.env("PATH", computer.search_path());
        doctor.run().assert_failure(1, "broken: scheduler, hooks.");
    }
}

#[test]
fn a_tick_replaces_an_earlier_versions_skill_but_not_an_edited_one() {
    const SKILL_FILE: &str = ".claude/skills/postbox/SKILL.md";
    let (_fleet, computer) = Computer::with_new_fleet();
    computer.install(&["--scheduler", "none"]);
    let current = computer.read(SKILL_FILE);
    let run_tick_with = |skill: &str| {
        computer.write(SKILL_FILE, skill);
        computer.run(&["--tick"]).assert_success();
        computer.read(SKILL_FILE)
    };
    assert_eq!(run_tick_with("Edited."), "Edited.");

    computer.edit_json("postbox/installed.json", |manifest| {
        let path = computer.path(SKILL_FILE);
        manifest["edits"][path.to_str().unwrap()]["written"] =
            json!(Id::derive_from(&["Earlier."]));
    });
    assert_eq!(run_tick_with("Earlier."), current);
    computer.run(&["uninstall"]).assert_success();
    assert!(computer.snapshot_settings().is_empty());
}

#[test]
fn a_binary_in_uvs_cache_is_not_installed() {
    let (_fleet, computer) = Computer::with_new_fleet();
    let binary = copy_binary(&computer, ".cache/uv/archive-v0/Zx81abQ0");
    computer.write(".cache/uv/CACHEDIR.TAG", "");
    let mut install = computer.program(binary.to_str().unwrap());
    install
        .arg("install")
        .run()
        .assert_failure(4, "uv tool install");
    assert!(computer.snapshot_settings().is_empty());
}

#[test]
fn doctor_reports_a_machine_with_another_version() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let computer = Computer::new(&laptop);
    install_keg(&computer, "1");
    mini.sync();
    laptop.sync();
    let list_fleet_warnings = || {
        let report: Value =
            serde_json::from_str(&computer.run(&["doctor", "--json"]).stdout).unwrap();
        let mut checks = report["checks"].as_array().unwrap().clone();
        checks.retain(|check| check["link"] == "fleet" && check["status"] != "ok");
        Value::from(checks).to_string()
    };
    assert_eq!(list_fleet_warnings(), "[]");

    // Only another build could sign another version, so this edits the verified copy.
    let database = rusqlite::Connection::open(laptop.home.join("state.db")).unwrap();
    for (version, expected_texts) in [
        ("[0,0,9]", ["mini runs 0.0.9", "Upgrade Postbox there"]),
        ("[10,2,0]", ["mini runs 10.2.0", "brew upgrade postbox"]),
    ] {
        let sql = "UPDATE records SET value = json_replace(value, '$.mini[1].version', json(?1)) \
                   WHERE key = 'heard'";
        assert_eq!(database.execute(sql, [version]), Ok(1));
        let warnings = list_fleet_warnings();
        assert!(
            expected_texts.iter().all(|text| warnings.contains(text)),
            "{warnings}"
        );
    }
}
