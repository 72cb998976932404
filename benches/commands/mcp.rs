//! MCP tools, timed from request to response on a server that is already running.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use postbox::internals::mail::Kind;
use serde_json::{Value, json};

use crate::Bench;
use crate::fleet::Fleet;

/// An agent's loop guard allows no more than 30 letters in ten minutes.
const ROUNDS: usize = 7;

struct Server {
    process: Child,
    stdout: BufReader<ChildStdout>,
}

impl Server {
    fn start(fleet: &Fleet) -> Self {
        let mut process = fleet
            .build_session_command("a0", &["mcp"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut server = Self {
            stdout: BufReader::new(process.stdout.take().unwrap()),
            process,
        };
        let client = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "bench", "version": "1" } });
        server.time_request("initialize", client);
        server.write(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        server
    }

    fn write(&mut self, message: &Value) {
        self.process
            .stdin
            .as_mut()
            .unwrap()
            .write_all(format!("{message}\n").as_bytes())
            .unwrap();
    }

    fn time_request(&mut self, method: &str, params: Value) -> (Duration, String) {
        let (started, mut answer) = (Instant::now(), String::new());
        self.write(&json!({ "jsonrpc": "2.0", "id": fastrand::u32(..), "method": method, "params": params }));
        self.stdout.read_line(&mut answer).unwrap();
        (started.elapsed(), answer)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        let _ = self.process.wait();
    }
}

pub fn measure_tools(bench: &Bench) {
    bench.print_header("MCP tools, ms", &[]);
    let servers: Vec<_> = bench
        .fleets
        .iter()
        .map(|fleet| (&fleet.directory, RefCell::new(Server::start(fleet))))
        .collect();
    let row = |tool: &str, expected: &str, arguments: &dyn Fn(&Fleet) -> Value| {
        bench.measure_row(&format!("mcp {tool}"), ROUNDS, |fleet, _| {
            let (_, server) = servers
                .iter()
                .find(|(directory, _)| **directory == fleet.directory)
                .unwrap();
            let (elapsed, answer) = server.borrow_mut().time_request(
                "tools/call",
                json!({ "name": tool, "arguments": arguments(fleet) }),
            );
            assert!(
                answer.contains(expected) && !answer.contains(r#""isError":true"#),
                "{tool} answered {answer}"
            );
            elapsed
        });
    };
    row("list_agents", "a0 (you)", &|_| json!({}));
    row("check_inbox", "Postbox mail", &|fleet| {
        fleet.queue_letter("maya", "a0", Kind::Question);
        json!({})
    });
    row(
        "set_working",
        "The plan",
        &|_| json!({ "note": "The plan", "paths": ["docs"] }),
    );
    row(
        "recall_message",
        "in time",
        &|fleet| json!({ "id": fleet.queue_letter("a0", "a1", Kind::Fyi) }),
    );
    row("check_sent", "Fresh news", &|_| json!({}));
    row(
        "send_message",
        "pushed",
        &|_| json!({ "to": "a1", "origin": "northwind", "subject": "News", "body": "Done.", "again": true }),
    );
}
