//! Purges one letter from a history with a commit for each letter and each receipt, beside
//! git-filter-repo on a copy of the same remote.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use postbox::internals::engine::Engine;
use postbox::internals::mail::Event;
use postbox::internals::platform::Clock;
use postbox::internals::trust::Namespace;
use serde_json::Value;

use crate::fleet::{Fleet, FleetSpec};
use crate::timing;

const README: &str = "postbox/README.md";

/// One commit's addition: a `git fast-import` command, with the path that it writes.
struct Addition {
    time: jiff::Timestamp,
    path: String,
    command: String,
}

pub fn measure_purge(parent: &Path, commit_count: usize) {
    let fleet = Fleet::generate(
        parent,
        FleetSpec {
            letter_count: commit_count / 2,
            is_crowded: false,
        },
    );
    let path = split_history(&fleet);
    timing::time_command(&mut fleet.build_command(&["sync"]), "");
    let commit_count = fleet.run_remote_git(&["rev-list", "--count", "postbox"], "");

    let peer = time_filter_repo(&fleet, &path);
    let id = parse_id(&path);
    let ours = timing::time_checked(
        &mut fleet.build_command(&["purge", id, "--yes"]),
        "",
        "Erased 1 letter",
    );
    assert!(
        !fleet
            .run_remote_git(&["rev-list", "--objects", "--all"], "")
            .contains(id)
    );

    let peer = peer.map_or("not installed |".to_owned(), |peer| {
        format!(
            "{:.1} s | {:.1}x",
            peer.as_secs_f64(),
            peer.div_duration_f64(ours)
        )
    });
    println!("\n| Commits | purge | git-filter-repo | Ratio |\n|--:|--:|--:|--:|");
    println!(
        "| {} | {:.1} s | {peer} |",
        commit_count.trim(),
        ours.as_secs_f64()
    );
}

fn time_filter_repo(fleet: &Fleet, path: &str) -> Option<Duration> {
    let program = std::env::var_os("BENCH_FILTER_REPO").map(PathBuf::from);
    let program = program.or_else(|| which::which("git-filter-repo").ok())?;
    fleet.time_git(&[
        "clone",
        "-q",
        "--bare",
        "--no-hardlinks",
        "remote.git",
        "peer.git",
    ]);
    let mut command = timing::build_isolated_command(program, &fleet.directory.join("peer.git"));
    command.args(["--force", "--quiet", "--invert-paths", "--path", path]);
    Some(timing::time_command(&mut command, "").0)
}

fn parse_id(letter_path: &str) -> &str {
    letter_path
        .trim_end_matches(".md")
        .rsplit('-')
        .next()
        .unwrap()
}

/// Replaces the generated history, which has a commit for each batch, and returns the path of an
/// early letter. The last commit restores the original files, so that no machine misses one.
fn split_history(fleet: &Fleet) -> String {
    let listing = fleet.run_remote_git(&["ls-tree", "-r", "postbox"], "");
    let (mut additions, mut roster, mut bundles) = (Vec::new(), String::new(), String::new());
    for line in listing.lines() {
        let (blob, path) = line
            .strip_prefix("100644 blob ")
            .unwrap()
            .split_once('\t')
            .unwrap();
        let (command, path) = (format!("M 100644 {blob} {path}\n"), path.to_owned());
        if path.starts_with("postbox/inbox/") {
            let id: ulid::Ulid = parse_id(&path).parse().unwrap();
            additions.push(Addition {
                time: id.datetime().try_into().unwrap(),
                path,
                command,
            });
        } else if path.starts_with("postbox/events/") {
            bundles += &command;
            additions.extend(split_receipts(fleet, &path, blob));
        } else {
            roster += &command;
        }
    }
    additions.sort_by_key(|addition| addition.time);

    let readme = fleet.run_remote_git(&["show", &format!("postbox:{README}")], "");
    let mut stream = String::new();
    let mut add_commit = |time: jiff::Timestamp, commands: &str| {
        let (seconds, readme) = (
            time.as_second(),
            format_inline(README, &format!("{readme}{time}\n")),
        );
        let header = format!(
            "committer laptop <laptop@postbox.invalid> {seconds} +0000\ndata <<END\nPostbox mail [skip ci]\nEND"
        );
        write!(
            stream,
            "commit refs/heads/split\n{header}\n{commands}{readme}"
        )
        .unwrap();
    };
    add_commit(additions[0].time, &roster);
    additions
        .iter()
        .for_each(|addition| add_commit(addition.time, &addition.command));
    add_commit(jiff::Timestamp::now(), &bundles);
    fleet.run_remote_git(&["fast-import", "--quiet"], &stream);
    fleet.run_remote_git(&["branch", "-M", "split", "postbox"], "");
    fleet.run_remote_git(&["gc", "-q", "--prune=now"], "");

    let mut paths = additions.into_iter().map(|addition| addition.path);
    paths.find(|path| path.ends_with(".md")).unwrap()
}

/// One signed file for each `delivered` event in the file at `path`.
fn split_receipts(fleet: &Fleet, path: &str, blob: &str) -> Vec<Addition> {
    let machine = path.split('/').nth(2).unwrap();
    let engine = Engine::new(fleet.directory.join(machine), Clock::default());
    let (signer, fleet_id) = (
        engine.load_signer().unwrap(),
        engine.load_roster().unwrap().fleet.id,
    );
    let bundle = fleet.run_remote_git(&["cat-file", "blob", blob], "");
    let is_receipt = |line: &&str| {
        serde_json::from_str::<Value>(line).is_ok_and(|event| event["type"] == "delivered")
    };
    let build_addition = |line: &str| {
        let event: Event = serde_json::from_str(line).unwrap();
        let path = format!(
            "postbox/events/{machine}/{}/{}.jsonl",
            event.at.strftime("%Y-%m"),
            event.id
        );
        let signed = signer
            .sign(&fleet_id, Namespace::Events, &format!("{line}\n"))
            .unwrap();
        let command = format_inline(&path, str::from_utf8(&signed).unwrap());
        Addition {
            time: event.at,
            path,
            command,
        }
    };
    bundle
        .lines()
        .filter(is_receipt)
        .map(build_addition)
        .collect()
}

fn format_inline(path: &str, text: &str) -> String {
    format!("M 100644 inline {path}\ndata {}\n{text}\n", text.len())
}
