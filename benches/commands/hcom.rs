//! hcom, the fastest other mail tool for agents: Rust and SQLite, with no gate and no signatures.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::{fleet, timing};

pub struct Hcom {
    program: PathBuf,
    home: PathBuf,
}

impl Hcom {
    /// Sets up the binary that `HCOM` names, or the one on `PATH`, with that many stored messages.
    pub fn find(parent: &Path, messages: usize) -> Option<Self> {
        let on_path = || {
            std::env::split_paths(&std::env::var_os("PATH")?)
                .map(|directory| directory.join("hcom"))
                .find(|path| path.exists())
        };
        let hcom = Self {
            program: std::env::var_os("HCOM")
                .map(PathBuf::from)
                .or_else(on_path)?,
            home: parent.join(format!("hcom-{messages}")),
        };
        let _ = std::fs::remove_dir_all(&hcom.home);
        // This flag stops it from looking for updates on the network.
        let flags = hcom.home.join(".hcom/.tmp/flags");
        std::fs::create_dir_all(&flags).unwrap();
        std::fs::write(flags.join("update_check"), "").unwrap();

        hcom.start_agent("carol");
        let mut db = rusqlite::Connection::open(hcom.home.join(".hcom/hcom.db")).unwrap();
        let history = db.transaction().unwrap();
        for number in 0..messages {
            let data = serde_json::json!({
                "delivered_to": ["carol"], "mentions": ["carol"], "from": "alice", "intent": "inform",
                "scope": "mentions", "sender_kind": "instance", "text": fleet::generate_body(number),
            });
            let sql = "INSERT INTO events (timestamp, type, instance, data) VALUES (?, 'message', 'alice', ?)";
            history
                .execute(sql, (jiff::Timestamp::now().to_string(), data.to_string()))
                .unwrap();
        }
        history.commit().unwrap();
        drop(db);
        hcom.start_agent("alice");
        hcom.start_agent("bob");
        Some(hcom)
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = timing::build_isolated_command(&self.program, &self.home);
        command.env("HCOM_RELAY_ENABLED", "0").args(args);
        command
    }

    fn build_agent_command(&self, name: &str, args: &[&str]) -> Command {
        let mut command = self.command(args);
        command
            .env("CLAUDECODE", "1")
            .env("HCOM_PROCESS_ID", format!("p-{name}"));
        command
    }

    fn start_agent(&self, name: &str) {
        timing::time_command(
            self.build_agent_command(name, &["start", "--as", name])
                .env("CLAUDE_CODE_SESSION_ID", format!("s-{name}")),
            "",
        );
    }

    pub fn time_send(&self, to: &str) -> Duration {
        timing::time_checked(
            &mut self.command(&[
                "send",
                to,
                "--name",
                "alice",
                "--intent",
                "inform",
                "--quiet",
                "--",
                &fleet::generate_body(1),
            ]),
            "",
            "",
        )
    }

    pub fn time_prompt_hook(&self, payload: &str, expected: &str) -> Duration {
        timing::time_checked(
            self.build_agent_command("bob", &["userpromptsubmit"])
                .env("HCOM_LAUNCHED", "1")
                .env("HCOM_PTY_MODE", "1"),
            payload,
            expected,
        )
    }

    pub fn time_list(&self, filter: [&str; 2], expected: &str) -> Duration {
        timing::time_checked(
            self.command(&["events", "--type", "message", "--last", "20"])
                .args(filter),
            "",
            expected,
        )
    }
}
