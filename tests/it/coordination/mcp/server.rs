//! `postbox mcp`, with the test as its client.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

pub struct Server {
    child: Child,
    stdout: BufReader<ChildStdout>,
    last_id: u32,
}

impl Server {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap());
        let mut server = Self {
            child,
            stdout: answers,
            last_id: 0,
        };
        let client = json!({ "name": "tests", "version": "1" });
        server.send_request(
            "initialize",
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }),
        );
        server.write(&[json!({ "jsonrpc": "2.0", "method": "notifications/initialized" })]);
        server
    }

    /// A request with the next id, not yet written.
    pub fn build_request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params })
    }

    /// Writes `messages` with a single system call.
    pub fn write(&mut self, messages: &[Value]) {
        let lines: String = messages
            .iter()
            .map(|message| format!("{message}\n"))
            .collect();
        self.child
            .stdin
            .as_ref()
            .unwrap()
            .write_all(lines.as_bytes())
            .unwrap();
    }

    pub fn read(&mut self) -> Value {
        let mut line = String::new();
        self.stdout.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    pub fn send_request(&mut self, method: &str, params: Value) -> Value {
        let message = self.build_request(method, params);
        self.write(&[message]);
        self.read()["result"].take()
    }

    #[track_caller]
    pub fn call_tool(&mut self, tool: &str, arguments: Value) -> String {
        self.get_tool_result(tool, arguments, false)
    }

    #[track_caller]
    pub fn assert_tool_error(
        &mut self,
        tool: &str,
        arguments: Value,
        expected_text: &str,
    ) -> String {
        let text = self.get_tool_result(tool, arguments, true);
        assert!(text.contains(expected_text), "{text}");
        text
    }

    #[track_caller]
    fn get_tool_result(&mut self, tool: &str, arguments: Value, is_error: bool) -> String {
        let result = self.send_request(
            "tools/call",
            json!({ "name": tool, "arguments": arguments }),
        );
        assert_eq!(result["isError"], is_error, "{result}");
        result["content"][0]["text"].as_str().unwrap().to_owned()
    }

    /// Closes stdin and asserts that the server exits successfully.
    pub fn stop(mut self) {
        assert!(self.child.wait().unwrap().success());
    }

    /// Closes the read end of the server's stdout, then calls `tool`.
    pub fn call_with_closed_stdout(mut self, tool: &str) {
        let message = self.build_request("tools/call", json!({ "name": tool }));
        drop(self.stdout);
        writeln!(self.child.stdin.as_ref().unwrap(), "{message}").unwrap();
        self.child.wait().unwrap();
    }
}
