//! A client session that stays open, driven over its stdin and stdout.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};

use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::{Value, json};

use super::polling::TIMEOUT;

/// Dropping it kills the client, so no `SessionEnd` hook runs.
pub struct LiveSession {
    child: Child,
    lines: Receiver<Value>,
    /// Set for Codex.
    thread: Option<Value>,
}

impl LiveSession {
    pub(super) fn spawn_claude(command: &mut Command) -> Self {
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            let mut values = stdout
                .lines()
                .filter_map(|line| serde_json::from_str(&line.ok()?).ok());
            values.try_for_each(|value| sender.send(value))
        });
        Self {
            child,
            lines,
            thread: None,
        }
    }

    pub(super) fn spawn_codex(command: &mut Command) -> Self {
        let mut session = Self::spawn_claude(command);
        let client = json!({ "clientInfo": { "name": "postbox-tests", "version": "1" } });
        session.call("initialize", client);
        session.write(json!({ "method": "initialized" }));
        let trusting = json!({ "config": { "bypass_hook_trust": true } });
        session.thread = Some(session.call("thread/start", trusting)["thread"]["id"].take());
        session
    }

    /// Submits `prompt` and returns the client's output up to the end of the turn.
    #[track_caller]
    pub fn send_prompt(&mut self, prompt: &str) -> Vec<Value> {
        self.write(match &self.thread {
            None => json!({ "type": "user", "message": { "role": "user", "content": prompt } }),
            Some(thread) => json!({
                "id": "turn", "method": "turn/start",
                "params": { "threadId": thread, "input": [{ "type": "text", "text": prompt }] },
            }),
        });
        self.wait_for_turn_end()
    }

    /// Waits for the end of the next turn, whatever started it.
    #[track_caller]
    pub fn wait_for_turn_end(&mut self) -> Vec<Value> {
        self.read_until(|line| line["type"] == "result" || line["method"] == "turn/completed")
    }

    #[track_caller]
    fn call(&mut self, method: &str, params: Value) -> Value {
        self.write(json!({ "id": method, "method": method, "params": params }));
        let mut answer = self.read_until(|line| line["id"] == method).pop().unwrap();
        assert!(answer["error"].is_null(), "{answer}");
        answer["result"].take()
    }

    fn write(&mut self, line: Value) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    #[track_caller]
    fn read_until(&mut self, is_last: impl Fn(&Value) -> bool) -> Vec<Value> {
        let mut lines = Vec::new();
        while !lines.last().is_some_and(&is_last) {
            match self.lines.recv_timeout(TIMEOUT) {
                Ok(line) => lines.push(line),
                Err(error) => panic!("{error}, after {lines:#?}"),
            }
        }
        lines
    }
}

impl Drop for LiveSession {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
            let _ = self.child.wait();
        }
    }
}
