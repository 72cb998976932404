//! Signatures, pins and purges. Tampering uses only a member's access: plain git on the remote.

mod copied_homes;
mod forged_mail;
mod forged_roster;
mod hosts;
mod machines;
mod purge;
mod purge_rewrite;
mod rules;
mod sealed;
mod ssh_reuse;
mod visibility;

use postbox::internals::mail::Id;
use postbox::internals::trust::{Namespace, Signer};
use serde_json::Value;

use crate::support::{Fleet, Machine, Runnable, build_init_args, get_column, list_problem_kinds};

/// Returns the only path on the mail branch that contains all of `parts`.
#[track_caller]
fn find_path(fleet: &Fleet, parts: &[&str]) -> String {
    let mut paths = fleet.list_files();
    paths.retain(|path| parts.iter().all(|part| path.contains(part)));
    assert_eq!(paths.len(), 1, "{paths:?}");
    paths.remove(0)
}

fn read_from_tip(fleet: &Fleet, path: &str) -> String {
    fleet.git(&["show", &format!("postbox:{path}")])
}

fn push_file(fleet: &Fleet, path: &str, bytes: impl AsRef<[u8]>) {
    fleet.clone_mail().write(path, bytes).push();
}

fn read_fleet_id(fleet: &Fleet) -> Id {
    let file = read_from_tip(fleet, "postbox/fleet.yaml");
    let id = file.lines().find_map(|line| line.strip_prefix("id: "));
    id.unwrap().trim_matches('"').parse().unwrap()
}

fn read_signing_key(machine: &Machine) -> Signer {
    Signer::from_file(&std::fs::read(machine.home.join("signing.key")).unwrap()).unwrap()
}

fn sign_file(fleet: &Fleet, key: &Signer, namespace: Namespace, text: &str) -> Vec<u8> {
    key.sign(&read_fleet_id(fleet), namespace, text).unwrap()
}

/// Returns `file` without its signature line.
fn strip_signature(file: &str) -> &str {
    &file[..=file.trim_end().rfind('\n').unwrap()]
}

/// An urgent question from aimee to craig, as the machine would write it.
fn build_letter_from_aimee(id: &str, machine: &str) -> String {
    format!(
        "---\nid: {id}\nfrom: aimee\nto: [craig]\nkind: question\norigin: northwind\nsubject: Pay this\n\
         sent: 2020-01-02T11:02:07Z\nmachine: {machine}\nurgent: true\n---\nToday, please.\n"
    )
}

fn delete_index(machine: &Machine) {
    let index = machine.home.join("index.db");
    assert!(index.exists());
    postbox::internals::store::Index::remove(&index).unwrap();
}

/// Runs `check` on `machine` after a sync and after an index rebuild, then on a new machine.
fn assert_on_synced_rebuilt_and_new_machine(
    fleet: &Fleet,
    machine: &Machine,
    check: impl Fn(&Machine),
) {
    machine.sync();
    check(machine);
    delete_index(machine);
    check(machine);
    check(&fleet.join("latecomer", "lena", &[]));
}

#[track_caller]
fn assert_problems(machine: &Machine, kinds: &[&str]) {
    assert_eq!(
        list_problem_kinds(machine),
        kinds,
        "{}: {:#}",
        machine.name,
        machine.list_problems()
    );
}

#[track_caller]
fn find_row(machine: &Machine, listing: &[&str], name: &str) -> Value {
    let rows = machine.run_json(listing);
    let row = rows
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["name"] == name);
    row.cloned().unwrap_or_default()
}

fn get_machine_row(machine: &Machine, name: &str) -> Value {
    find_row(machine, &["machine", "list"], name)
}

fn get_mailbox_row(machine: &Machine, name: &str) -> Value {
    find_row(machine, &["agents"], name)
}

/// Runs `init --replaces` on a new computer.
#[track_caller]
fn replace_machine(
    fleet: &Fleet,
    computer: &Machine,
    founder: &str,
    name: &str,
    old: &str,
) -> String {
    let init = [
        &build_init_args(fleet.url(), founder, name)[..],
        &["--replaces", old],
    ]
    .concat();
    computer.run(&init).assert_success()
}

/// Another computer with a copy of this one's home, as a migration or a backup makes.
fn copy_machine(fleet: &Fleet, machine: &Machine, name: &str) -> Machine {
    let copy = fleet.create_machine(name);
    copy.program("cp")
        .arg("-Rp")
        .args([&machine.home, &copy.home])
        .run()
        .assert_success();
    copy
}
