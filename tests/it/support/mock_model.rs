//! A mock model server on loopback.
//! It implements every client's API, responds from a script and records each request.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

/// The mock model's response to one request.
#[derive(Debug, Clone)]
pub enum ModelResponse {
    Text(String),
    /// Calls the client's shell tool.
    Shell(String),
    Tool(String, Value),
    /// An API error, which clients do not retry.
    ApiError,
}

impl ModelResponse {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }
}

/// One request for a completion.
#[derive(Debug, Clone)]
pub struct ModelRequest {
    pub body: Value,
}

impl ModelRequest {
    /// Every string in the conversation, the system prompt and the tool list aside.
    pub fn text(&self) -> String {
        collect_strings(self.messages())
    }

    /// Returns the text after the last assistant message: a prompt, hook context or tool result.
    pub fn get_new_text(&self) -> String {
        let is_own = |item: &Value| {
            item["role"] == "assistant"
                || item["role"] == "model"
                || item["type"] == "function_call"
        };
        let messages = self.messages();
        let start = messages.iter().rposition(is_own).map_or(0, |own| own + 1);
        collect_strings(&messages[start..])
    }

    fn messages(&self) -> &[Value] {
        let keys = ["messages", "input", "contents"];
        let messages = keys.iter().find_map(|key| self.body.get(key));
        messages
            .and_then(Value::as_array)
            .map_or(&[], Vec::as_slice)
    }
}

fn collect_strings(values: &[Value]) -> String {
    fn collect_value_strings(value: &Value) -> String {
        match value {
            Value::String(text) => format!("{text}\n"),
            Value::Array(items) => collect_strings(items),
            Value::Object(fields) => fields.values().map(collect_value_strings).collect(),
            _ => String::new(),
        }
    }
    values.iter().map(collect_value_strings).collect()
}

pub struct MockModel {
    server: Arc<Server>,
    requests: Arc<Mutex<Vec<ModelRequest>>>,
    /// The input token count that each response reports.
    pub input_tokens: Arc<AtomicU64>,
}

impl MockModel {
    /// The input and output token counts that each response reports.
    pub const USAGE: (u64, u64) = (100, 10);

    /// Runs the command in a prompt such as `RUN: postbox inbox`; otherwise responds "Done."
    pub fn with_default_script() -> Self {
        Self::with_script(Self::run_default_script)
    }

    pub fn run_default_script(request: &ModelRequest) -> ModelResponse {
        let new_text = request.get_new_text();
        let command = new_text.lines().find_map(|line| line.strip_prefix("RUN: "));
        command.map_or(ModelResponse::text("Done."), |command| {
            ModelResponse::Shell(command.to_owned())
        })
    }

    pub fn with_script(
        script: impl Fn(&ModelRequest) -> ModelResponse + Send + Sync + 'static,
    ) -> Self {
        let model = Self {
            server: Arc::new(Server::http("127.0.0.1:0").unwrap()),
            requests: Arc::default(),
            input_tokens: Arc::new(Self::USAGE.0.into()),
        };
        let (server, requests) = (model.server.clone(), model.requests.clone());
        let (script, input_tokens) = (Arc::new(script), model.input_tokens.clone());
        std::thread::spawn(move || {
            for call in server.incoming_requests() {
                let (script, requests) = (script.clone(), requests.clone());
                let input_tokens = input_tokens.load(Ordering::Relaxed);
                // A script may block, to simulate a slow model.
                std::thread::spawn(move || handle_request(call, &*script, &requests, input_tokens));
            }
        });
        model
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    pub fn requests(&self) -> Vec<ModelRequest> {
        self.requests.lock().unwrap().clone()
    }

    /// Whether any request contained `expected_text`.
    pub fn has_received(&self, expected_text: &str) -> bool {
        let requests = self.requests.lock().unwrap();
        requests
            .iter()
            .any(|request| request.text().contains(expected_text))
    }
}

impl Drop for MockModel {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Api {
    Anthropic,
    Responses,
    ChatCompletions,
    Gemini,
}

fn handle_request(
    mut call: tiny_http::Request,
    script: &dyn Fn(&ModelRequest) -> ModelResponse,
    requests: &Mutex<Vec<ModelRequest>>,
    input_tokens: u64,
) {
    let api = match call.url().split('?').next() {
        Some("/v1/messages") => Api::Anthropic,
        Some("/v1/responses") => Api::Responses,
        Some("/v1/chat/completions") => Api::ChatCompletions,
        Some(path) if path.ends_with(":streamGenerateContent") => Api::Gemini,
        _ => return drop(call.respond(Response::empty(404))),
    };
    let Ok(body) = serde_json::from_reader(call.as_reader()) else {
        return;
    };
    let request = ModelRequest { body };
    // OpenCode also asks for a session title, which is no part of the conversation.
    if api == Api::ChatCompletions && request.body.get("tools").is_none() {
        return drop(call.respond(Response::empty(400)));
    }
    let id = {
        let mut requests = requests.lock().unwrap();
        requests.push(request.clone());
        format!("call_{}", requests.len())
    };
    let answer = script(&request);
    let events = match api {
        Api::Anthropic => build_anthropic_events(answer, &id, input_tokens),
        Api::Responses => build_openai_events(answer, &id, input_tokens),
        Api::ChatCompletions => build_chat_events(answer, &id, &request),
        Api::Gemini => build_gemini_events(answer),
    };
    let (status, kind, body) = match events {
        Some(events) => {
            let frame = |event: &Value| match event["type"].as_str() {
                Some(name) => format!("event: {name}\ndata: {event}\n\n"),
                None => format!("data: {event}\n\n"),
            };
            (200, "text/event-stream", events.iter().map(frame).collect())
        }
        None => {
            let error = json!({ "type": "invalid_request_error", "message": "scripted failure" });
            let body = json!({ "type": "error", "error": error });
            (400, "application/json", body.to_string())
        }
    };
    let response = Response::from_string(body)
        .with_status_code(status)
        .with_header(Header::from_bytes("content-type", kind).unwrap());
    let _ = call.respond(response);
}

fn build_anthropic_events(
    answer: ModelResponse,
    id: &str,
    input_tokens: u64,
) -> Option<Vec<Value>> {
    let (block, delta, stop_reason) = match answer {
        ModelResponse::ApiError => return None,
        ModelResponse::Shell(command) => {
            return build_anthropic_events(
                ModelResponse::Tool("Bash".into(), json!({ "command": command })),
                id,
                input_tokens,
            );
        }
        ModelResponse::Text(text) => (
            json!({ "type": "text", "text": "" }),
            json!({ "type": "text_delta", "text": text }),
            "end_turn",
        ),
        ModelResponse::Tool(name, input) => (
            json!({ "type": "tool_use", "id": id, "name": name, "input": {} }),
            json!({ "type": "input_json_delta", "partial_json": input.to_string() }),
            "tool_use",
        ),
    };
    let usage = json!({ "input_tokens": input_tokens, "output_tokens": MockModel::USAGE.1 });
    let message = json!({
        "id": format!("msg_{id}"), "type": "message", "role": "assistant", "model": "mock",
        "content": [], "usage": usage,
    });
    Some(vec![
        json!({ "type": "message_start", "message": message }),
        json!({ "type": "content_block_start", "index": 0, "content_block": block }),
        json!({ "type": "content_block_delta", "index": 0, "delta": delta }),
        json!({ "type": "content_block_stop", "index": 0 }),
        json!({ "type": "message_delta", "delta": { "stop_reason": stop_reason }, "usage": usage }),
        json!({ "type": "message_stop" }),
    ])
}

fn build_openai_events(answer: ModelResponse, id: &str, input_tokens: u64) -> Option<Vec<Value>> {
    let item = match answer {
        ModelResponse::ApiError => return None,
        ModelResponse::Shell(command) => {
            let input = json!({ "cmd": command, "login": false });
            return build_openai_events(
                ModelResponse::Tool("exec_command".into(), input),
                id,
                input_tokens,
            );
        }
        ModelResponse::Text(text) => json!({
            "type": "message", "role": "assistant", "id": format!("msg_{id}"),
            "content": [{ "type": "output_text", "text": text }],
        }),
        ModelResponse::Tool(name, input) => {
            let mut call = json!({
                "type": "function_call", "call_id": id, "name": name,
                "arguments": input.to_string(),
            });
            // Codex knows `mcp__SERVER__TOOL` as a tool in a namespace.
            if let Some((server, tool)) = name.rsplit_once("__") {
                (call["namespace"], call["name"]) = (server.into(), tool.into());
            }
            call
        }
    };
    let (read, written) = (input_tokens, MockModel::USAGE.1);
    let usage =
        json!({ "input_tokens": read, "output_tokens": written, "total_tokens": read + written });
    Some(vec![
        json!({ "type": "response.created", "response": { "id": id } }),
        json!({ "type": "response.output_item.done", "item": item }),
        json!({ "type": "response.completed", "response": { "id": id, "usage": usage } }),
    ])
}

fn build_chat_events(
    answer: ModelResponse,
    id: &str,
    request: &ModelRequest,
) -> Option<Vec<Value>> {
    let (delta, finish_reason) = match answer {
        ModelResponse::ApiError => return None,
        ModelResponse::Shell(command) => {
            let mut tools = request.body["tools"].as_array()?.iter();
            let has_bash = tools.any(|tool| tool["function"]["name"] == "bash");
            let name = if has_bash { "bash" } else { "shell" };
            let input = json!({ "command": command, "description": "Run a command" });
            return build_chat_events(ModelResponse::Tool(name.into(), input), id, request);
        }
        ModelResponse::Text(text) => (json!({ "role": "assistant", "content": text }), "stop"),
        ModelResponse::Tool(name, input) => {
            let function = json!({ "name": name, "arguments": input.to_string() });
            let call = json!({ "index": 0, "id": id, "type": "function", "function": function });
            (
                json!({ "role": "assistant", "tool_calls": [call] }),
                "tool_calls",
            )
        }
    };
    let choice = json!({ "index": 0, "delta": delta, "finish_reason": finish_reason });
    Some(vec![
        json!({ "id": id, "object": "chat.completion.chunk", "choices": [choice] }),
    ])
}

fn build_gemini_events(answer: ModelResponse) -> Option<Vec<Value>> {
    let part = match answer {
        ModelResponse::ApiError => return None,
        ModelResponse::Shell(command) => {
            let input = json!({ "command": command });
            return build_gemini_events(ModelResponse::Tool("run_shell_command".into(), input));
        }
        ModelResponse::Text(text) => json!({ "text": text }),
        ModelResponse::Tool(name, input) => {
            json!({ "functionCall": { "name": name, "args": input } })
        }
    };
    let content = json!({ "role": "model", "parts": [part] });
    Some(vec![
        json!({ "candidates": [{ "content": content, "finishReason": "STOP" }] }),
    ])
}
