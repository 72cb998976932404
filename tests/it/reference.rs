//! The manual's generated parts: the CLI reference, man pages and completions.

use std::fmt::Write;
use std::path::Path;

use clap::{Arg, Command, CommandFactory};
use postbox::internals::cli::Cli;

use crate::support::Fleet;

const INTRODUCTION: &str = "# Command reference

<!-- Generated from the code: UPDATE_DOCS=1 cargo test reference -->

`POSTBOX_HOME` names the folder that holds all settings and mail. Without it, that is
`~/Library/Application Support/postbox` on a Mac and `~/.local/share/postbox` on Linux.

Every command takes `--json` and `--as NAME`. Errors go to stderr. Exit codes: 0 done, 1 failed,
2 usage, 3 held by the wall, 4 refused by a rule of the fleet.
";

fn describe_argument(arg: &Arg) -> Option<String> {
    let value = arg
        .get_value_names()
        .map(|names| names[0].to_string())
        .filter(|_| arg.get_action().takes_values());
    let name = arg
        .get_long()
        .map(|long| format!("--{long}"))
        .into_iter()
        .chain(value)
        .collect::<Vec<_>>()
        .join(" ");
    let mut help: Vec<String> = arg.get_help().iter().map(ToString::to_string).collect();
    if arg.get_action().takes_values() {
        let choices: Vec<String> = arg
            .get_possible_values()
            .iter()
            .map(|choice| format!("`{}`", choice.get_name()))
            .collect();
        help.extend((!choices.is_empty()).then(|| format!("One of {}", choices.join(", "))));
        let default = arg
            .get_default_values()
            .first()
            .filter(|_| !arg.is_hide_default_value_set());
        help.extend(default.map(|default| format!("Default: `{}`", default.display())));
    }
    // An id or a name needs no words beyond the usage line.
    (!help.is_empty()).then(|| format!("| `{name}` | {} |\n", help.join(". ").replace('|', "\\|")))
}

fn document_command(command: &mut Command, page: &mut String) {
    let is_root = command.get_name() == "postbox";
    if is_root || !command.has_subcommands() {
        let usage = command.render_usage().to_string().replace("Usage: ", "");
        let shown = command.get_arguments().filter(|arg| {
            !arg.is_hide_set() && arg.get_id() != "help" && (is_root || !arg.is_global_set())
        });
        let rows: String = shown.filter_map(describe_argument).collect();
        let table = if rows.is_empty() {
            rows
        } else {
            format!("\n| Argument | Meaning |\n|---|---|\n{rows}")
        };
        let (name, about) = (
            command.get_bin_name().unwrap_or("postbox"),
            command.get_about().unwrap(),
        );
        write!(
            page,
            "\n## {name}\n\n{about}.\n\n```text\n{usage}\n```\n{table}"
        )
        .unwrap();
    }
    for verb in command
        .get_subcommands_mut()
        .filter(|verb| verb.get_name() != "help")
    {
        document_command(verb, page);
    }
}

#[test]
fn the_cli_reference_matches_the_code() {
    let (mut command, mut page) = (Cli::command(), INTRODUCTION.to_owned());
    command.build();
    document_command(&mut command, &mut page);
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/cli.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == page,
        "docs/cli.md is out of date: UPDATE_DOCS=1 cargo test reference"
    );
}

#[test]
fn man_pages_and_completions_know_every_option() {
    let fleet = Fleet::new();
    let computer = fleet.create_machine("new");
    computer.run(&["man", "pages"]).assert_success();
    let page =
        |name: &str| std::fs::read_to_string(computer.user_home.join("pages").join(name)).unwrap();
    assert!(page("postbox-send.1").contains(r"\-\-reply\-to"));
    assert!(page("postbox-agent-retire.1").contains(r"\-\-successor"));
    for shell in ["bash", "zsh", "fish"] {
        assert!(
            computer
                .run(&["completions", shell])
                .assert_success()
                .contains("reply-to"),
            "{shell}"
        );
    }
}
