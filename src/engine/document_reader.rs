//! Runs the wall's document parsers in a child process, which bounds their time, memory and stack.
//!
//! The child is this executable. It reads the file from stdin and writes the [`Document`] to stdout as JSON. Both are
//! pipes, since a sandbox may have no writable temporary directory.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Command, ExitCode, Output, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::platform::Process;
use crate::wall::document::{self, Document, Reason, limits};

/// The child's first argument. The second is the file's name.
const CHILD_FLAG: &str = "--read-document";
const TIMEOUT_EXIT_CODE: i32 = 70;
const MEMORY_EXIT_CODE: i32 = 71;
const MONITOR_INTERVAL: Duration = Duration::from_millis(10);

/// False where the library is linked into another program, such as a test, which does not handle [`CHILD_FLAG`].
static CAN_SPAWN_CHILD: AtomicBool = AtomicBool::new(false);

/// The text of the file `name`, and its unreadable parts. A parser that fails or exceeds a limit makes it unreadable.
pub fn read_document(name: &str, bytes: &[u8]) -> Document {
    let result = if CAN_SPAWN_CHILD.load(Ordering::Relaxed) && !document::is_plain_text(bytes) {
        run_child(name, bytes).map_or(Err(Reason::ReaderFailed), |output| parse_output(&output))
    } else {
        std::panic::catch_unwind(|| document::parse_document(name, bytes))
            .map_err(|_| Reason::ReaderFailed)
    };
    result.unwrap_or_else(Document::from)
}

/// The executable calls this first. In a child it does the child's work, and returns the exit code.
pub(crate) fn run_if_child() -> Option<ExitCode> {
    let mut args = std::env::args_os().skip(1);
    if args.next().is_none_or(|flag| flag != CHILD_FLAG) {
        CAN_SPAWN_CHILD.store(true, Ordering::Relaxed);
        return None;
    }
    let name = args.next().unwrap_or_default();
    Some(parse_stdin(&name.to_string_lossy()).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
}

/// An upgrade deletes the executable of a running dashboard or MCP server. Its successor is at the path of the invocation.
fn find_child_executable() -> Option<PathBuf> {
    let current = std::env::current_exe().ok().filter(|path| path.exists());
    current.or_else(|| which::which(std::env::args_os().next()?).ok())
}

fn run_child(name: &str, bytes: &[u8]) -> io::Result<Output> {
    let mut child = Command::new(find_child_executable().ok_or(io::ErrorKind::NotFound)?)
        .args([CHILD_FLAG, name])
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    // The child writes nothing before the end of its input. If it exits early, its status says why.
    if let Some(mut stdin) = child.stdin.take() {
        let _ = stdin.write_all(bytes);
    }
    child.wait_with_output()
}

fn parse_output(output: &Output) -> Result<Document, Reason> {
    match output.status.code() {
        Some(0) => serde_json::from_slice(&output.stdout).map_err(|_| Reason::ReaderFailed),
        Some(TIMEOUT_EXIT_CODE) => Err(Reason::Timeout),
        Some(MEMORY_EXIT_CODE) => Err(Reason::MemoryLimit),
        // The standard library prints this and aborts when an allocation fails.
        _ if output.stderr.starts_with(b"memory allocation of") => Err(Reason::MemoryLimit),
        _ => Err(Reason::ReaderFailed),
    }
}

fn parse_stdin(name: &str) -> io::Result<()> {
    // A core file would contain the document.
    lower_limit(Resource::Core, 0);
    // Linux enforces this between two samples of the monitor. It counts reserved memory too, so it has a margin.
    lower_limit(Resource::Data, 2 * limits::MEMORY_BYTES as u64);
    // The child enforces its own limits, so it also ends if its parent has been killed.
    std::thread::Builder::new().spawn(|| {
        std::process::exit(wait_for_limit(limits::TIMEOUT, limits::MEMORY_BYTES as u64))
    })?;

    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let json = serde_json::to_vec(&document::parse_document(name, &bytes))?;
    let mut stdout = io::stdout();
    stdout.write_all(&json)?;
    stdout.flush()
}

fn lower_limit(resource: Resource, value: u64) {
    let limit = getrlimit(resource);
    let current = Some(limit.current.map_or(value, |current| current.min(value)));
    // macOS refuses a data limit below the address space that every process reserves.
    let _ = setrlimit(resource, Rlimit { current, ..limit });
}

/// Blocks until this process has run for `timeout` or occupies more than `memory_bytes`. Returns the exit code.
fn wait_for_limit(timeout: Duration, memory_bytes: u64) -> i32 {
    let started = Instant::now();
    while started.elapsed() < timeout {
        std::thread::sleep(MONITOR_INTERVAL);
        if Process::get_own_resident_bytes().is_some_and(|resident| resident > memory_bytes) {
            return MEMORY_EXIT_CODE;
        }
    }
    TIMEOUT_EXIT_CODE
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::ExitStatusExt;
    use std::process::ExitStatus;

    use super::*;

    #[test]
    fn a_child_that_does_not_finish_is_never_clean() {
        const SIGABRT: i32 = 6;
        let clean = serde_json::to_string(&Document::default()).unwrap();
        let parse = |wait_status, stdout: &str, stderr: &str| {
            parse_output(&Output {
                status: ExitStatus::from_raw(wait_status),
                stdout: stdout.into(),
                stderr: stderr.into(),
            })
        };
        assert_eq!(parse(0, &clean, ""), Ok(Document::default()));
        assert_eq!(parse(0, "", ""), Err(Reason::ReaderFailed));
        assert_eq!(
            parse(101 << 8, &clean, "panicked"),
            Err(Reason::ReaderFailed)
        );
        assert_eq!(
            parse(SIGABRT, "", "stack overflow"),
            Err(Reason::ReaderFailed)
        );
        assert_eq!(
            parse(SIGABRT, "", "memory allocation of 8 bytes failed"),
            Err(Reason::MemoryLimit)
        );
        let timeout_status = wait_for_limit(Duration::ZERO, u64::MAX) << 8;
        assert_eq!(parse(timeout_status, &clean, ""), Err(Reason::Timeout));
        let memory_status = wait_for_limit(limits::TIMEOUT, 1) << 8;
        assert_eq!(parse(memory_status, &clean, ""), Err(Reason::MemoryLimit));
    }
}
