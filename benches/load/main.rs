//! Postbox under load: simultaneous senders, a purge of a year's history, and a large ingest.
//!
//! `cargo bench --bench load [-- contention|purge|ingest]` prints Markdown tables. `BENCH_COMMITS`
//! sets the history's length and `BENCH_LETTERS` the ingest's size. `BENCH_FILTER_REPO` is the path
//! of `git-filter-repo`, if that is not on `PATH`, and `BENCH_POSTBOX` times another build.

mod contention;
#[allow(dead_code, reason = "shared with the commands benchmark")]
#[path = "../commands/fleet.rs"]
mod fleet;
mod ingest;
mod purge;
#[allow(dead_code, reason = "shared with the commands benchmark")]
#[path = "../commands/timing.rs"]
mod timing;

impl fleet::Fleet {
    /// Runs git on the bare remote, and returns its stdout.
    fn run_remote_git(&self, args: &[&str], stdin: &str) -> String {
        let mut git = timing::build_isolated_command("git", &self.remote());
        timing::time_command(git.args(args), stdin).1
    }
}

fn read_size(variable: &str, default: usize) -> usize {
    std::env::var(variable).map_or(default, |size| size.parse().unwrap())
}

fn main() {
    let filter = std::env::args().skip(1).find(|arg| !arg.starts_with('-'));
    let is_selected = |name: &str| filter.as_ref().is_none_or(|filter| name.contains(filter));
    let create_scratch = || tempfile::tempdir().unwrap();
    if is_selected("contention") {
        contention::measure_senders(create_scratch().path());
    }
    if is_selected("purge") {
        purge::measure_purge(create_scratch().path(), read_size("BENCH_COMMITS", 30_000));
    }
    if is_selected("ingest") {
        ingest::measure_hooks(create_scratch().path(), read_size("BENCH_LETTERS", 20_000));
    }
}
