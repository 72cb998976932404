//! The commands that must not pay for attachments, in a fleet with them and in one without.
//!
//! `BENCH_ATTACHMENT_MB` sets their total size.

use std::path::Path;
use std::time::Duration;

use postbox::internals::clients::Caller;
use postbox::internals::commands::send::{self, SendOptions, SendResult};
use postbox::internals::commands::{check, held};
use postbox::internals::engine::attachments::stage_attachment;
use postbox::internals::engine::{Actor, Engine, identity};
use postbox::internals::mail::{AttachmentName, Draft};
use postbox::internals::platform::Clock;
use postbox::internals::query;
use postbox::internals::sync::SyncMode;
use postbox::internals::wall::Release;

use crate::fleet::{Fleet, FleetSpec};
use crate::timing::{self, Trial, time_checked};
use crate::{Bench, ROUNDS, rows};

const TITLE: &str = "attachments";
const FILE_MEGABYTES: usize = 5;

/// Sends `letter_count` letters to a0, each with one incompressible file if `has_files`.
fn generate_fleet(parent: &Path, letter_count: usize, has_files: bool) -> Fleet {
    let parent = parent.join(format!("{TITLE}-{letter_count}-{has_files}"));
    let is_new = !parent.exists();
    let fleet = Fleet::generate(
        &parent,
        FleetSpec {
            letter_count: 100,
            is_crowded: false,
        },
    );
    let [laptop, mini] = ["laptop", "mini"]
        .map(|machine| Engine::new(fleet.directory.join(machine), Clock::default()));
    let proof = identity::require_founder(&mini, &Caller::Founder, "bench").unwrap();
    for number in (0..letter_count).filter(|_| is_new) {
        let mut draft = Draft {
            to: "a0".to_owned(),
            origin: "northwind".to_owned(),
            subject: format!("Recording {number}"),
            body: "It is ready.".to_owned(),
            ..Draft::default()
        };
        if has_files {
            let mut bytes = vec![0; FILE_MEGABYTES * 1_000_000];
            fastrand::Rng::with_seed(number as u64).fill(&mut bytes);
            stage_attachment(
                &mini,
                &mut draft,
                AttachmentName::sanitise("recording.bin"),
                &bytes,
            )
            .unwrap();
        }
        let founder = Actor::new("noor".parse().unwrap());
        if let SendResult::Held(letter) =
            send::send_letter(&mini, &founder, &draft, SendOptions::default()).unwrap()
        {
            held::release_letter(&mini, proof, &letter, &letter.draft, Release::PersonalData)
                .unwrap();
        }
    }
    for engine in [&mini, &laptop, &laptop] {
        check::check_for_mail(engine, SyncMode::Full, &|_| {}).unwrap();
    }
    let letters = query::search_letters(&laptop, "Recording", usize::MAX)
        .unwrap()
        .items;
    let downloaded = letters
        .iter()
        .flat_map(|letter| &letter.attachments)
        .filter(|view| view.path.is_some());
    assert_eq!(downloaded.count(), if has_files { letter_count } else { 0 });
    fleet
}

pub fn measure_idle_cost(bench: &Bench, parent: &Path) {
    if !TITLE.contains(&bench.filter) {
        return;
    }
    let megabytes: usize =
        std::env::var("BENCH_ATTACHMENT_MB").map_or(500, |size| size.parse().unwrap());
    let fleets = [false, true]
        .map(|has_files| generate_fleet(parent, megabytes / FILE_MEGABYTES, has_files));
    println!("\n| With {TITLE}, ms | none | {megabytes} MB | ratio |\n|---|--:|--:|--:|");
    let measure_row = |name: &str, time_command: &dyn Fn(&Fleet, usize) -> Duration| {
        let mut trials = fleets
            .each_ref()
            .map(|fleet| Box::new(move |round| time_command(fleet, round)) as Trial);
        let medians = timing::measure_medians(&mut trials, ROUNDS);
        Bench::print_row(name, &medians, &[medians[1] / medians[0]]);
    };
    measure_row("hook, idle", &|fleet, round| {
        rows::time_hook(fleet, "UserPromptSubmit", &format!("idle-{round}"), "")
    });
    measure_row("list 20", &|fleet, _| {
        let args = ["inbox", "--all", "--limit", "20"];
        time_checked(
            &mut fleet.build_session_command("a0", &args),
            "",
            "Recording",
        )
    });
    measure_row("--tick, idle", &|fleet, _| {
        time_checked(&mut fleet.build_command(&["--tick"]), "", "")
    });
}
