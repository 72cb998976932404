//! Each client's events, in the order and shape in which its real binary sends them. The test's
//! process stands for the client's.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Fleet, Machine, Runnable, get_column};

struct SimulatedClient {
    machine: Machine,
    program: &'static str,
    session_id: &'static str,
}

impl SimulatedClient {
    /// Starts a session that claims aimee, whose mail also comes at the end of a turn.
    fn bind(machine: &Machine, program: &'static str) -> Self {
        let set_mode = ["agent", "set", "aimee", "--delivery", "turn-end"];
        machine.run(&set_mode).assert_success();
        let client = Self {
            machine: machine.clone(),
            program,
            session_id: "first",
        };
        client.run_hook("SessionStart", json!({ "source": "startup" }));
        client
            .build_shell_command(&["claim", "aimee"])
            .run()
            .assert_success();
        client
    }

    fn build_shell_command(&self, args: &[&str]) -> Command {
        let mut command = self.machine.command(args);
        match self.program {
            "gemini" => command.env("GEMINI_CLI", "1"),
            _ => command.env("COPILOT_AGENT_SESSION_ID", self.session_id),
        };
        command
    }

    fn run_hook(&self, event: &str, mut fields: Value) -> Value {
        let id_key = match (self.program, event) {
            ("copilot", "Notification") => "sessionId",
            _ => "session_id",
        };
        (fields["hook_event_name"], fields[id_key]) = (event.into(), self.session_id.into());
        let client_option = format!("--client={}", self.program);
        let mut hook = self.machine.command(&["--hook", &client_option]);
        let answer = hook.run_with_stdin(fields.to_string()).assert_success();
        serde_json::from_str(&answer).unwrap_or_default()
    }
}

#[test]
fn a_continuation_prompt_does_not_repeat_its_letter() {
    for (program, prompt_event, stop_event, stop_hook_active) in [
        ("gemini", "BeforeAgent", "AfterAgent", false),
        ("copilot", "UserPromptSubmit", "Stop", true),
    ] {
        let (_fleet, laptop, _mini) = Fleet::pair();
        let client = SimulatedClient::bind(&laptop, program);
        let id = laptop.send("daisy", "aimee", "Deck", "The deck is ready.", &[]);

        let answer = client.run_hook(stop_event, json!({ "stop_hook_active": false }));
        assert_eq!(answer["decision"], "block");
        let prompt = format!(
            "Another hook's reason.\n{}",
            answer["reason"].as_str().unwrap()
        );
        assert!(prompt.contains("> The deck is ready."));
        assert_eq!(
            client.run_hook(prompt_event, json!({ "prompt": prompt })),
            Value::Null
        );
        assert_ne!(laptop.get_letter_state(&id), "delivered");

        let fields = json!({ "stop_hook_active": stop_hook_active });
        assert_eq!(client.run_hook(stop_event, fields), Value::Null);
        assert_eq!(laptop.get_letter_state(&id), "delivered", "{program}");
    }
}

#[test]
fn a_gemini_turn_with_no_response_confirms_nothing() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let gemini = SimulatedClient::bind(&laptop, "gemini");
    let id = laptop.send("daisy", "aimee", "Deck", "The deck is ready.", &[]);
    let answer = gemini.run_hook("BeforeAgent", json!({ "prompt": "hello" }));
    assert!(
        answer["hookSpecificOutput"]
            .to_string()
            .contains("The deck is ready.")
    );

    gemini.run_hook(
        "AfterAgent",
        json!({ "prompt_response": "[no response text]" }),
    );
    assert_ne!(laptop.get_letter_state(&id), "delivered");
    gemini.run_hook("AfterAgent", json!({ "prompt_response": "Done." }));
    assert_eq!(laptop.get_letter_state(&id), "delivered");
}

#[test]
fn a_gemini_continuation_confirms_its_letter_only_after_a_response() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let gemini = SimulatedClient::bind(&laptop, "gemini");
    let id = laptop.send("daisy", "aimee", "Deck", "The deck is ready.", &[]);
    gemini.run_hook("AfterAgent", json!({ "prompt_response": "Done." }));

    let transcript = laptop.user_home.join("session.jsonl");
    for (last_record, is_delivered) in [
        (json!({ "type": "user" }), false),
        (json!({ "$rewindTo": "1" }), false),
        (json!({ "type": "gemini" }), true),
    ] {
        let records = [
            json!({ "type": "gemini" }),
            last_record,
            json!({ "$set": {} }),
        ];
        std::fs::write(
            &transcript,
            records.map(|record| format!("{record}\n")).concat(),
        )
        .unwrap();
        let fields = json!({
            "prompt_response": "Done.", "stop_hook_active": true, "transcript_path": transcript,
        });
        gemini.run_hook("AfterAgent", fields);
        assert_eq!(laptop.get_letter_state(&id) == "delivered", is_delivered);
    }
}

#[test]
fn gemini_gets_no_letter_between_tools_where_a_subagent_could_take_it() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let gemini = SimulatedClient::bind(&laptop, "gemini");
    let offered = laptop.send("daisy", "aimee", "Deck", "The deck is ready.", &[]);
    gemini.run_hook("BeforeAgent", json!({ "prompt": "hello" }));
    laptop.send("daisy", "aimee", "Now", "A pressing note.", &["--urgent"]);

    assert_eq!(gemini.run_hook("AfterTool", json!({})), Value::Null);
    assert_eq!(laptop.get_letter_state(&offered), "delivered");
    let answer = gemini.run_hook("AfterAgent", json!({}));
    assert!(answer["reason"].to_string().contains("A pressing note."));
}

#[test]
fn a_gemini_shell_follows_its_process_across_clear_but_not_into_another_conversation() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let mut gemini = SimulatedClient::bind(&laptop, "gemini");
    laptop.send("daisy", "aimee", "Deck", "The deck is ready.", &[]);

    gemini.run_hook("SessionEnd", json!({ "reason": "clear" }));
    gemini.session_id = "cleared";
    gemini.run_hook("SessionStart", json!({ "source": "clear" }));
    assert!(
        gemini
            .build_shell_command(&["inbox"])
            .run()
            .assert_success()
            .contains("Deck")
    );

    gemini.session_id = "other";
    assert_eq!(
        gemini.run_hook("BeforeAgent", json!({ "prompt": "hello" })),
        Value::Null
    );
    gemini
        .build_shell_command(&["inbox"])
        .run()
        .assert_failure(4, "postbox claim NAME");
}

#[test]
fn a_claude_code_hook_that_copilot_runs_answers_in_copilots_format() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    SimulatedClient::bind(&laptop, "copilot");
    laptop.send("daisy", "aimee", "Deck", "The deck is ready.", &[]);
    let payload = json!({
        "hook_event_name": "UserPromptSubmit", "session_id": "first",
        "timestamp": "2027-01-08T14:24:54.069Z",
    });
    let mut hook = laptop.command(&["--hook"]);
    let answer = hook
        .env("COPILOT_CLI", "1")
        .run_with_stdin(payload.to_string())
        .parse_json();
    assert!(
        answer["additionalContext"]
            .to_string()
            .contains("The deck is ready.")
    );
}

#[test]
fn a_permission_prompt_blocks_the_agent() {
    for (program, notification_type) in [
        ("gemini", "ToolPermission"),
        ("copilot", "permission_prompt"),
    ] {
        let (_fleet, laptop) = Fleet::single();
        let client = SimulatedClient::bind(&laptop, program);
        client.run_hook(
            "Notification",
            json!({ "notification_type": notification_type }),
        );
        let activities = get_column(&laptop.run_json(&["agents"]), "activity");
        assert!(activities.contains(&"blocked".to_owned()), "{activities:?}");
    }
}

#[test]
fn an_agents_shell_is_neither_a_founder_nor_the_outer_agent() {
    let (_fleet, laptop) = Fleet::single();
    let outer = laptop.bind_session("aimee");
    for (variable, remedy, is_nested) in [
        ("GEMINI_CLI", "postbox install --client gemini", true),
        (
            "GEMINI_CLI_IN_SHELL",
            "postbox install --client gemini",
            false,
        ),
        ("OPENCODE", "postbox install --client opencode", true),
        ("OPENCODE_SESSION_ID", "postbox claim NAME", false),
        ("COPILOT_AGENT_SESSION_ID", "postbox claim NAME", true),
        ("COPILOT_CLI", "postbox claim NAME", false),
    ] {
        let run = |arguments| laptop.command(arguments).env(variable, "1").run();
        run(&["wall", "private", "list"]).assert_failure(4, "founders only");
        run(&["inbox", "--as", "aimee"]).assert_failure(4, "founders only");
        assert!(run(&["inbox"]).assert_failure(4, remedy).contains(variable));
        if is_nested {
            let mut inner = outer.command(&["inbox"]);
            inner
                .env(variable, "1")
                .run()
                .assert_failure(4, "one client is inside another");
        }
    }
}

#[test]
fn a_client_that_cannot_be_confined_is_refused_as_a_worker() {
    let (_fleet, laptop) = Fleet::single();
    laptop
        .run(&[
            "agent",
            "set",
            "aimee",
            "--worker",
            "on",
            "--worker-client",
            "gemini",
        ])
        .assert_failure(2, "Gemini CLI cannot run a worker");
}
