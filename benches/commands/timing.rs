//! Times whole processes in turns, so that every figure in a row shares the same noise.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// One timed run, given its number. Whatever it prepares first is not counted.
pub type Trial<'a> = Box<dyn FnMut(usize) -> Duration + 'a>;

/// A command that inherits nothing but `PATH`.
pub fn build_isolated_command(program: impl AsRef<std::ffi::OsStr>, home: &Path) -> Command {
    let mut command = Command::new(program);
    command
        .env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap_or_default());
    command
        .env("HOME", home)
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .current_dir(home);
    command
}

/// Runs a command that must succeed and print `expected`; "" means that it must print nothing.
pub fn time_checked(command: &mut Command, stdin: &str, expected: &str) -> Duration {
    let (elapsed, printed) = time_command(command, stdin);
    let is_right = if expected.is_empty() {
        printed.is_empty()
    } else {
        printed.contains(expected)
    };
    assert!(
        is_right,
        "{command:?} printed {printed:?}, not {expected:?}"
    );
    elapsed
}

pub fn time_command(command: &mut Command, stdin: &str) -> (Duration, String) {
    let started = Instant::now();
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(stdin.as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    let elapsed = started.elapsed();
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    (
        elapsed,
        String::from_utf8_lossy(&output.stdout).into_owned(),
    )
}

/// The median of each trial in milliseconds, after one round to warm up.
pub fn measure_medians(trials: &mut [Trial], rounds: usize) -> Vec<f64> {
    let mut samples = vec![Vec::new(); trials.len()];
    for round in 0..=rounds {
        for (trial, samples) in trials.iter_mut().zip(&mut samples) {
            let elapsed = trial(round);
            samples.extend((round > 0).then_some(elapsed));
        }
    }
    let median = |mut samples: Vec<Duration>| {
        samples.sort();
        samples[samples.len() / 2].as_secs_f64() * 1e3
    };
    samples.into_iter().map(median).collect()
}

/// Runs `command` under GNU time. Returns its duration and its largest process's peak RSS in MB.
pub fn measure_peak_memory(command: &Command, stdin: &str) -> Option<(Duration, f64)> {
    let gnu_time = Path::new("/usr/bin/time");
    let (directory, report) = (
        command.get_current_dir()?,
        tempfile::NamedTempFile::new().ok()?,
    );
    if !cfg!(target_os = "linux") || !gnu_time.exists() {
        return None;
    }
    let mut wrapped = build_isolated_command(gnu_time, directory);
    wrapped.envs(
        command
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    wrapped
        .args(["-f", "%M", "-o"])
        .arg(report.path())
        .arg(command.get_program())
        .args(command.get_args());
    let (elapsed, _) = time_command(&mut wrapped, stdin);
    let kilobytes: f64 = std::fs::read_to_string(report.path())
        .ok()?
        .trim()
        .parse()
        .ok()?;
    Some((elapsed, kilobytes / 1024.0))
}
