//! Attachments, from `--attach` to the recipient's disk.

mod documents;
mod erasure;
mod holding;
mod receiving;
mod sending;
mod transport;

use std::path::Path;

use postbox::internals::mail::FileHash;
use serde_json::Value;

use crate::support::{CommandOutput, Fleet, Machine, Runnable, list_paths};

pub const PHONE: &str = "+44 7911 123456";
/// In no format that the wall reads.
pub const BINARY: &[u8] = b"\x00\x9f\x92\x96\xffopaque-content\x00\x01";

/// Writes `name` into the user's Downloads directory, and returns its path.
pub fn write_download(machine: &Machine, name: &str, bytes: impl AsRef<[u8]>) -> String {
    let path = machine.user_home.join("Downloads").join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, bytes).unwrap();
    path.to_str().unwrap().to_owned()
}

/// Sends `paths` from aimee to craig.
fn try_send_files(laptop: &Machine, paths: &[&str], extra_args: &[&str]) -> CommandOutput {
    let mut args = Vec::from_iter(paths.iter().flat_map(|path| ["--attach", path]));
    args.extend(extra_args);
    laptop.try_send("aimee", "craig", "Files", "See the files.", &args)
}

/// Sends one file from aimee to craig, and returns the letter's id.
#[track_caller]
fn send_file(laptop: &Machine, name: &str, content: &str, extra_args: &[&str]) -> String {
    let sent = try_send_files(
        laptop,
        &[&write_download(laptop, name, content)],
        extra_args,
    );
    sent.parse_json()["id"].as_str().unwrap().to_owned()
}

/// The content of each attachment of the letter `id`; `None` for one that is not on `machine`.
pub fn read_attachments(machine: &Machine, id: &str) -> Vec<Option<Vec<u8>>> {
    let read = |attachment: &Value| Some(std::fs::read(attachment["path"].as_str()?).unwrap());
    machine.get_letter(id)["attachments"]
        .as_array()
        .unwrap()
        .iter()
        .map(read)
        .collect()
}

/// Syncs until `machine` has no transfer left.
pub fn finish_transfers(machine: &Machine) {
    crate::support::wait_until("the transfers finish", || {
        machine.sync();
        machine.run_json(&["status"])["transfers"]["files"] == 0
    });
}

fn list_file_refs(fleet: &Fleet) -> Vec<String> {
    let refs = fleet.git(&["for-each-ref", "--format=%(refname)", "refs/postbox/files"]);
    refs.lines().map(str::to_owned).collect()
}

fn compute_hash(content: &str) -> String {
    FileHash::from_bytes(content.as_bytes()).to_string()
}

/// Every object in the machine's copy of the mail branch.
fn dump_local_objects(machine: &Machine) -> String {
    let args = [
        "--git-dir",
        "postbox/mail.git",
        "cat-file",
        "--batch-all-objects",
        "--batch",
    ];
    machine.program("git").args(args).run().assert_success()
}

/// Whether the name or the bytes of any file below `directory` contain `needle`.
pub fn is_stored_below(directory: &Path, needle: &str) -> bool {
    list_paths(directory).iter().any(|path| {
        path.to_string_lossy().contains(needle)
            || std::fs::read(path)
                .is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(needle))
    })
}
