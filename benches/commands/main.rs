//! Whole-process timings of each command at several sizes, beside hcom where it is installed.
//!
//! `cargo bench --bench commands [-- WORD]` prints Markdown tables, of the rows that contain WORD.
//! `BENCH_LETTERS` sets the largest size, `BENCH_DIR` keeps the generated fleets for another run,
//! and `BENCH_POSTBOX` times another build. `BENCH_BASELINE` is a build to compare the index with.

mod attachments;
mod documents;
mod fleet;
mod hcom;
mod mcp;
mod rows;
mod search;
mod status_line;
mod timing;

use std::path::PathBuf;
use std::time::Duration;

use self::fleet::{Fleet, FleetSpec};
use self::hcom::Hcom;
use self::timing::Trial;

const ROUNDS: usize = 41;
const PEER_SIZES: [usize; 2] = [100, 10_000];

pub struct Bench {
    fleets: Vec<Fleet>,
    peers: Vec<Hcom>,
    filter: String,
}

impl Bench {
    fn print_header(&self, title: &str, more: &[&str]) {
        let columns: Vec<String> = self
            .fleets
            .iter()
            .map(|fleet| fleet.spec.label())
            .chain(more.iter().map(|column| (*column).to_owned()))
            .collect();
        println!(
            "\n| {title} | {} |\n|---|{}",
            columns.join(" | "),
            "--:|".repeat(columns.len())
        );
    }

    fn measure_medians<'a>(
        &'a self,
        rounds: usize,
        ours: &'a impl Fn(&Fleet, usize) -> Duration,
        others: Vec<Trial<'a>>,
    ) -> Vec<f64> {
        let ours = self
            .fleets
            .iter()
            .map(|fleet| Box::new(move |round| ours(fleet, round)) as Trial);
        timing::measure_medians(&mut ours.chain(others).collect::<Vec<_>>(), rounds)
    }

    fn print_row(name: &str, milliseconds: &[f64], ratios: &[f64]) {
        let cells = milliseconds
            .iter()
            .map(|ms| format!("{ms:.2}"))
            .chain(ratios.iter().map(|ratio| format!("{ratio:.1}x")));
        println!("| {name} | {} |", cells.collect::<Vec<_>>().join(" | "));
    }

    fn measure_row(&self, name: &str, rounds: usize, ours: impl Fn(&Fleet, usize) -> Duration) {
        if name.contains(&self.filter) {
            Self::print_row(name, &self.measure_medians(rounds, &ours, Vec::new()), &[]);
        }
    }

    /// A row that ends with hcom's times, and how many times faster Postbox is at those two sizes.
    fn compare_with_hcom(
        &self,
        name: &str,
        ours: impl Fn(&Fleet, usize) -> Duration,
        theirs: impl Fn(&Hcom, usize) -> Duration,
    ) {
        if name.contains(&self.filter) {
            let theirs = &theirs;
            let times = self.measure_medians(
                ROUNDS,
                &ours,
                self.peers
                    .iter()
                    .map(|peer| Box::new(move |round| theirs(peer, round)) as Trial)
                    .collect(),
            );
            let ratios: Vec<f64> = times[self.fleets.len()..]
                .iter()
                .zip(&times)
                .map(|(theirs, ours)| theirs / ours)
                .collect();
            Self::print_row(name, &times, &ratios);
        }
    }
}

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let parent =
        std::env::var_os("BENCH_DIR").map_or_else(|| scratch.path().to_owned(), PathBuf::from);
    let largest =
        std::env::var("BENCH_LETTERS").map_or(100_000, |letters| letters.parse().unwrap());
    let plain = PEER_SIZES
        .into_iter()
        .filter(|&letters| letters < largest)
        .chain([largest]);
    let specs = plain
        .map(|letters| FleetSpec {
            letter_count: letters,
            is_crowded: false,
        })
        .chain([FleetSpec {
            letter_count: largest,
            is_crowded: true,
        }]);
    let bench = Bench {
        fleets: specs.map(|spec| Fleet::generate(&parent, spec)).collect(),
        peers: PEER_SIZES
            .into_iter()
            .filter(|&messages| messages <= largest)
            .filter_map(|messages| Hcom::find(&parent, messages))
            .collect(),
        filter: std::env::args()
            .skip(1)
            .find(|arg| !arg.starts_with('-'))
            .unwrap_or_default(),
    };
    rows::measure_against_hcom(&bench);
    status_line::measure_against_hook(&bench);
    rows::measure_local_commands(&bench);
    search::measure_queries(&bench);
    rows::measure_git_commands(&bench);
    mcp::measure_tools(&bench);
    search::measure_index_size(&bench);
    attachments::measure_idle_cost(&bench, &parent);
    documents::measure_deck(&bench);
    rows::measure_footprint(&bench);
}
