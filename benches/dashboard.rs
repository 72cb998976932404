//! Benchmarks the dashboard through a pseudo-terminal, on the demo fleet at two sizes: first frame,
//! each kind of key, memory and idle output. A key is timed from writing its byte to the end of the
//! frame that shows its effect.

#[path = "../tests/it/support/environment.rs"]
mod environment;
#[path = "../tests/it/support/pty.rs"]
mod pty;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use pty::Pty;

const LETTER_COUNTS: [usize; 2] = [100, 100_000];
const START_COUNT: usize = 15;
/// Every frame ends with this.
const FRAME_END: &[u8] = b"\x1b[?2026l";
/// A key is fully processed once no frame has arrived for this long.
const QUIESCENCE_TIMEOUT: Duration = Duration::from_millis(60);
const IDLE_DURATION: Duration = Duration::from_secs(15);

/// Each filter alone, and then with common words.
const FIND_QUERIES: [(&str, &str); 13] = [
    ("find, a phrase", "\"about the\" update"),
    ("find, from:", "from:aimee update"),
    ("find, to:", "to:craig update"),
    ("find, origin:", "origin:harbour-co update"),
    ("find, kind:", "kind:heads-up update"),
    ("find, after:", "after:30d update"),
    ("find, before:", "before:180d update"),
    ("find, is:open", "is:open the client"),
    ("find, is:overdue", "is:overdue the client"),
    ("find, is:unread", "is:unread the client"),
    ("find, is:urgent", "is:urgent the client"),
    ("find, is:snoozed", "is:snoozed the client"),
    ("find, has:attachment", "has:attachment the client"),
];

type Timings = Vec<(&'static str, Vec<Duration>)>;

fn main() {
    let cache_directory = std::env::var_os("BENCH_DIR").map(PathBuf::from);
    let scratch = tempfile::tempdir().unwrap();
    let [small, large] = LETTER_COUNTS.map(|letter_count| {
        measure_dashboard(&build_demo(
            &cache_directory
                .as_deref()
                .unwrap_or(scratch.path())
                .join(format!("demo-{letter_count}")),
            letter_count,
        ))
    });

    println!(
        "{:30} {:>17} {:>17}  ratio",
        "median and worst, in ms", "100 letters", "100,000 letters"
    );
    for ((label, small_times), (_, large_times)) in small.0.into_iter().zip(large.0) {
        let [small_times, large_times] = [small_times, large_times].map(|mut times| {
            times.sort();
            [times[times.len() / 2], times[times.len() - 1]].map(|time| time.as_secs_f64() * 1e3)
        });
        println!(
            "{label:30} {:8.1} {:8.1} {:8.1} {:8.1} {:6.2}",
            small_times[0],
            small_times[1],
            large_times[0],
            large_times[1],
            large_times[0] / small_times[0]
        );
    }
    println!(
        "{:30} {:17} {:17}",
        "resident at the end, MB", small.1, large.1
    );
    println!(
        "{:30} {:17} {:17}",
        format!("bytes drawn in {IDLE_DURATION:?} idle"),
        small.2,
        large.2
    );
}

/// `BENCH_POSTBOX` times another build.
fn get_binary() -> String {
    std::env::var("BENCH_POSTBOX").unwrap_or(env!("CARGO_BIN_EXE_postbox").to_owned())
}

/// Builds the demo in `directory` unless it exists, and returns the dashboard's data directory.
fn build_demo(directory: &Path, letter_count: usize) -> PathBuf {
    if !directory.exists() {
        let mut command = Command::new(get_binary());
        command
            .env_clear()
            .envs(environment::build_isolated_environment(directory));
        command
            .args(["demo", "--letters", &letter_count.to_string(), "--dir"])
            .arg(directory);
        assert!(
            command
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .status()
                .unwrap()
                .success()
        );
    }
    directory.join("laptop")
}

fn open_dashboard(data_directory: &Path) -> (Pty, Duration) {
    let started = Instant::now();
    let mut pty = Pty::spawn(
        pty::build_command(get_binary(), data_directory),
        pty::create_size(200, 60),
    );
    pty.wait_for_text("Status ").wait_for_text("q quit");
    (pty, started.elapsed())
}

/// Reads frames until the output stops, and returns the end time of each, relative to `start`.
fn drain_frames(pty: &mut Pty, start: Instant) -> Vec<Duration> {
    let (mut bytes, mut end_times) = (Vec::new(), Vec::new());
    while let Ok(chunk) = pty.output.recv_timeout(QUIESCENCE_TIMEOUT) {
        bytes.extend(chunk);
        end_times.extend(bytes.ends_with(FRAME_END).then(|| start.elapsed()));
    }
    pty.emulator.process(&bytes);
    end_times
}

fn record_frames(pty: &mut Pty, keys: &str) -> impl Iterator<Item = Vec<Duration>> {
    keys.chars().map(|key| {
        let pressed = Instant::now();
        drain_frames(pty.type_text(&key.to_string()), pressed)
    })
}

/// Times each key to its last frame, which includes the results of its queries.
fn time_last_frames(pty: &mut Pty, keys: &str) -> Vec<Duration> {
    record_frames(pty, keys)
        .filter_map(|frames| frames.last().copied())
        .collect()
}

/// Times each key to its first frame, which includes the wall check. A later frame only reports the
/// autosave.
fn time_first_frames(pty: &mut Pty, keys: &str) -> Vec<Duration> {
    record_frames(pty, keys)
        .filter_map(|frames| frames.first().copied())
        .collect()
}

/// Returns the timings, the resident memory in megabytes, and the bytes written while idle.
fn measure_dashboard(data_directory: &Path) -> (Timings, usize, usize) {
    let mut timings = vec![(
        "first full frame",
        (0..START_COUNT)
            .map(|_| open_dashboard(data_directory).1)
            .collect(),
    )];
    let pty = &mut open_dashboard(data_directory).0;
    pty.wait_for_text("just now");
    std::thread::sleep(Duration::from_secs(3));
    drain_frames(pty, Instant::now());
    let idle_deadline = Instant::now() + IDLE_DURATION;
    let idle_output: Vec<Vec<u8>> = std::iter::from_fn(|| {
        pty.output
            .recv_timeout(idle_deadline.checked_duration_since(Instant::now())?)
            .ok()
    })
    .collect();
    idle_output
        .iter()
        .for_each(|bytes| pty.emulator.process(bytes));

    let resizes = (190..=200).filter_map(|columns| {
        let resized = Instant::now();
        drain_frames(pty.resize(columns, 60), resized).pop()
    });
    timings.push(("resize the window", resizes.collect()));
    time_last_frames(pty, "1");
    timings.push((
        "next inbox",
        time_last_frames(pty, &("j".repeat(12) + &"k".repeat(12))),
    ));
    time_last_frames(pty, "gj2");
    // The newest threads include those with code, which is coloured in a later frame.
    timings.push((
        "next thread, until highlighted",
        time_last_frames(pty, &"j".repeat(12)),
    ));
    timings.push(("next thread", time_last_frames(pty, &"j".repeat(80))));
    timings.push((
        "find, as you type",
        time_last_frames(pty, "/the client invoice"),
    ));
    time_last_frames(pty, "\x1b");
    for (label, query) in FIND_QUERIES {
        time_last_frames(pty, "/");
        timings.push((label, time_last_frames(pty, query)));
        time_last_frames(pty, "\x1b");
    }
    timings.push(("open a reply", time_last_frames(pty, "r")));
    let sentence = "If the client has questions, ring +1 202 555 0143 or open ~/Desktop/deck.key";
    timings.push((
        "write, with the wall's preview",
        time_first_frames(pty, sentence),
    ));
    pty.wait_for_text("HELD");
    let long_body = "A paragraph of **ordinary** prose about the work, as long as such things tend to be in a letter.\r\r".repeat(600);
    pty.type_text(&format!("\x1b[200~\r{long_body}\x1b[201~"))
        .wait_for_text("1200");
    drain_frames(pty, Instant::now());
    timings.push((
        "the same, in a 60 KB letter",
        time_first_frames(pty, sentence),
    ));

    let pid = pty.child.0.process_id().unwrap().to_string();
    let resident = Command::new("ps")
        .args(["-o", "rss=", "-p", &pid])
        .output()
        .unwrap()
        .stdout;
    let kilobytes: usize = String::from_utf8(resident).unwrap().trim().parse().unwrap();
    pty.type_text("\x04\r").wait_for_text("Discarded");
    (timings, kilobytes / 1024, idle_output.concat().len())
}
