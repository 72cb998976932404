//! Filters, the report and the size of the index.

use std::ffi::OsStr;

use crate::fleet::Fleet;
use crate::timing::{self, time_checked};
use crate::{Bench, ROUNDS};

const BASELINE_VARIABLE: &str = "BENCH_BASELINE";

pub fn measure_queries(bench: &Bench) {
    bench.print_header("Queries, ms", &[]);
    for (query, expected) in [
        ("inv", " to "),
        ("voice", " to "),
        ("\"the client\"", " to "),
        ("from:a0", "a0 to "),
        ("to:a0 invoice", "to a0"),
        ("origin:northwind kind:question", "question"),
        ("before:180d invoice", " to "),
        ("is:open invoice", "question"),
        // These match few letters or none, so no limit ends them early.
        ("is:unread is:open from:a1", "\n"),
        ("from:a0 to:a2 kind:question", "\n"),
        ("is:overdue invoice", "No letter"),
        ("is:urgent invoice", "No letter"),
        ("has:attachment invoice", "No letter"),
    ] {
        bench.measure_row(&format!("query: {query}"), ROUNDS, |fleet, _| {
            let mut command = fleet.build_command(&["search", query, "--limit", "20"]);
            time_checked(&mut command, "", expected)
        });
    }
    bench.measure_row("query: a week's report", ROUNDS, |fleet, _| {
        time_checked(&mut fleet.build_command(&["report"]), "", "northwind")
    });
}

/// Joins `fleet` as a new machine with `binary`, and returns the megabytes of its index.
fn measure_new_index(fleet: &Fleet, binary: &OsStr, prefix: &str) -> f64 {
    let data_directory = tempfile::tempdir().unwrap();
    let name = format!("{prefix}{}", jiff::Timestamp::now().as_second());
    let mut join = timing::build_isolated_command(binary, &fleet.directory);
    join.env("POSTBOX_HOME", data_directory.path())
        .arg("init")
        .arg(fleet.remote())
        .args(["--founder", &name, "--machine", &name]);
    timing::time_command(&mut join, "");
    let byte_counts = ["index.db", "index.db-wal"].map(|name| {
        data_directory
            .path()
            .join(name)
            .metadata()
            .map_or(0, |file| file.len())
    });
    byte_counts.iter().sum::<u64>() as f64 / 1e6
}

/// With `BENCH_BASELINE` set to another build, also prints its size and the ratio.
pub fn measure_index_size(bench: &Bench) {
    if !"query: index size".contains(&bench.filter) {
        return;
    }
    bench.print_header("Index size, MB", &[]);
    let measure = |get_binary: &dyn Fn(&Fleet) -> std::ffi::OsString, prefix| {
        let fleets = bench.fleets.iter();
        Vec::from_iter(fleets.map(|fleet| measure_new_index(fleet, &get_binary(fleet), prefix)))
    };
    let sizes = measure(&|fleet| fleet.build_command(&[]).get_program().into(), "s");
    Bench::print_row("this build", &sizes, &[]);
    if let Some(baseline) = std::env::var_os(BASELINE_VARIABLE) {
        let baseline_sizes = measure(&|_| baseline.clone(), "b");
        Bench::print_row("the baseline", &baseline_sizes, &[]);
        let ratios = sizes
            .iter()
            .zip(baseline_sizes)
            .map(|(size, baseline)| size / baseline);
        Bench::print_row("ratio", &Vec::from_iter(ratios), &[]);
    }
}
