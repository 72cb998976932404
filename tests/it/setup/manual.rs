//! Runs the commands of docs/getting-started.md as they are printed.

use super::computer::Computer;
use crate::support::{Fleet, Runnable, get_column};

const PAGE: &str = include_str!("../../../docs/getting-started.md");
const REPO: &str = "https://github.com/northwind/agent-mail";

/// Returns each shell block with its first line, which names the terminal that runs it.
fn list_shell_blocks() -> impl Iterator<Item = (&'static str, &'static str)> {
    let block = |rest: &'static str| rest.split_once("```").unwrap().0.split_once('\n').unwrap();
    PAGE.split("```sh\n").skip(1).map(block)
}

#[test]
fn two_founders_get_from_an_empty_repo_to_an_answered_letter() {
    let fleet = Fleet::new();
    let [laptop, mini] = ["laptop", "mini"].map(|name| Computer::new(&fleet.create_machine(name)));
    let mut printed = String::new();
    let mut question = None;
    for (terminal_name, commands) in list_shell_blocks() {
        let (computer, agent) = match terminal_name {
            "# Maya's terminal" => (&laptop, None),
            "# aimee's chat" => (&laptop, Some("aimee")),
            "# Noor's terminal" => (&mini, None),
            "# craig's chat" => (&mini, Some("craig")),
            other => panic!("nobody types at {other}"),
        };
        // The minute's wait for each scheduler.
        for computer in [&laptop, &mini]
            .into_iter()
            .filter(|computer| computer.path(".claude").exists())
        {
            computer.run(&["--tick"]).assert_success();
        }
        if commands.contains("LETTER") && question.is_none() {
            question = get_column(&mini.machine.list_inbox("craig"), "id").pop();
        }
        let script = commands
            .replace(REPO, fleet.url())
            .replace("LETTER", question.as_deref().unwrap_or_default());
        let mut shell = computer.program("sh");
        shell.envs(agent.map(|agent| ("CLAUDE_CODE_SESSION_ID", agent)));
        printed += &shell.args(["-ec", &script]).run().assert_success();
    }
    // This stops the fast polling that the question started.
    for computer in [&laptop, &mini] {
        computer.run(&["uninstall"]).assert_success();
    }
    assert_eq!(
        laptop.machine.get_letter_state(&question.unwrap()),
        "answered"
    );
    assert!(
        printed.contains("Nothing is broken.") && printed.contains("Yes, Friday works."),
        "{printed}"
    );
}
