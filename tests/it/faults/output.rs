//! What is sent is what is printed: diffs stay intact, and control sequences never reach a reader.

use std::fs;

use serde_json::Value;

use crate::support::{Fleet, Machine, ORIGIN, Runnable, Session};

const SOURCE_LINES: [&str; 18] = [
    "",
    " ",
    "\t",
    "\tcc -o $@ $<",
    "\t\treturn total\t// aligned",
    "    indented",
    "trailing space  ",
    "---",
    "-- comment",
    "++ counter",
    "- item",
    "> quoted",
    "```",
    "...",
    "subject: none",
    "\\ backslash",
    "\u{c}",
    "naïve 日本語 👍",
];

fn generate_file(rng: &mut fastrand::Rng, line_ending: &str) -> String {
    let lines: Vec<&str> = (0..rng.usize(1..14))
        .map(|_| rng.choice(SOURCE_LINES).unwrap())
        .collect();
    let bom = if rng.u8(..6) == 0 { "\u{feff}" } else { "" };
    let last_ending = if rng.u8(..4) == 0 { "" } else { line_ending };
    format!("{bom}{}{last_ending}", lines.join(line_ending))
}

/// Returns the quoted lines of `output`, without their prefix.
fn unquote(output: &str) -> String {
    let lines = output
        .split('\n')
        .filter_map(|line| line.strip_prefix("> "));
    lines.flat_map(|line| [line, "\n"]).collect()
}

/// Sends `body` to aimee, and returns it as the hook, `read` and `thread` print it, unquoted.
fn round_trip(aimee: &Session, turn: &str, body: &str) -> [String; 3] {
    let sender = &aimee.machine;
    let id = sender.send("maya", "aimee", turn, body, &["--no-push"]);
    [
        aimee.run_turn(turn),
        aimee.run(&["read", &id]).assert_success(),
        aimee.run(&["thread", &id]).assert_success(),
    ]
    .map(|output| unquote(&output))
}

fn create_diff(machine: &Machine, old: &str, new: &str) -> String {
    for (directory, content) in [("a", old), ("b", new)] {
        fs::create_dir_all(machine.user_home.join(directory)).unwrap();
        fs::write(machine.user_home.join(directory).join("file"), content).unwrap();
    }
    let options = ["diff", "--no-index", "--no-prefix", "--binary"];
    let mut git = machine.program("git");
    git.args(options).args(["a/file", "b/file"]).run().stdout
}

#[track_caller]
fn assert_diff_applies(aimee: &Session, turn: &str, old: &str, new: &str) {
    let machine = &aimee.machine;
    let diff = create_diff(machine, old, new);
    let file = machine.user_home.join("file");
    for received in round_trip(aimee, turn, &diff) {
        assert_eq!(received, diff, "{turn}");
        fs::write(&file, old).unwrap();
        let mut git = machine.program("git");
        git.arg("apply").run_with_stdin(received).assert_success();
        assert_eq!(fs::read_to_string(&file).unwrap(), new, "{turn}");
    }
}

#[test]
fn diffs_with_significant_whitespace_apply_after_delivery() {
    let (_fleet, laptop) = Fleet::single();
    let aimee = laptop.bind_session("aimee");
    for (turn, old, new) in [
        ("tabs", "all:\n\tcc a.c\n", "all:\n\tcc -O2 a.c\n"),
        ("blank last context line", "a\n\n", "b\n\n"),
        ("trailing spaces", "a\n", "a\nb  \t\n"),
        ("CRLF and BOM", "\u{feff}a\r\nb\r\n", "\u{feff}a\r\nc\r\n"),
        ("binary", "a\0b\n", "a\0c\n"),
        ("form feed", "a\n\u{c}\nb\n", "a\n\u{c}\nc"),
    ] {
        assert_diff_applies(&aimee, turn, old, new);
    }
}

#[test]
fn any_generated_diff_applies_after_delivery() {
    let mut rng = fastrand::Rng::with_seed(27);
    // A fleet for each batch keeps the sender under its rate limit.
    for batch in 0..5 {
        let (_fleet, laptop) = Fleet::single();
        let aimee = laptop.bind_session("aimee");
        for index in 0..8 {
            let line_ending = if rng.u8(..4) == 0 { "\r\n" } else { "\n" };
            let [start, old, new, end] = [(); 4].map(|()| generate_file(&mut rng, line_ending));
            let old = format!("{start}\n{}", old.trim_start_matches('\u{feff}'));
            let new = format!("{start}\nnew\n{}", new.trim_start_matches('\u{feff}'));
            let end = if rng.bool() {
                end.trim_start_matches('\u{feff}')
            } else {
                ""
            };
            let [old, new] =
                [old, new].map(|file| format!("{file}{end}").replace("\u{c}", "\u{c}\n"));
            assert_diff_applies(&aimee, &format!("case {batch}.{index}"), &old, &new);
        }
    }
}

#[test]
fn a_crlf_diff_reaches_another_machine_intact_and_verified() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let diff = create_diff(&laptop, "a\r\n\tb\r\n\r\n", "c\r\n\tb\r\n\r\n");
    for extra_args in [&[][..], &["--sealed"]] {
        let subject = format!("Patch {}", extra_args.len());
        let id = laptop.send("aimee", "craig", &subject, &diff, extra_args);
        mini.sync();
        assert_eq!(mini.get_letter(&id)["verified"], true);
        let output = mini.run(&["read", &id, "--as", "craig"]).assert_success();
        assert_eq!(unquote(&output), diff);
    }
}

#[test]
fn escape_sequences_are_removed_whole_and_the_text_remains() {
    let (_fleet, laptop) = Fleet::single();
    let aimee = laptop.bind_session("aimee");
    for (turn, body, expected) in [
        (
            "colour",
            "Result: \x1b[1;31mFAILED\x1b[0m",
            "Result: FAILED\n",
        ),
        (
            "hyperlink",
            "\x1b[?25l\x1b]8;;https://example.com\x1b\\the log\x1b]8;;\x1b\\\x1b(B",
            "the log\n",
        ),
        ("8-bit", "\u{9b}32mpassed\u{9b}m", "passed\n"),
        (
            "unterminated",
            "\x1b]0;do not\ndeploy",
            "]0;do not\ndeploy\n",
        ),
    ] {
        assert_eq!(round_trip(&aimee, turn, body), [expected; 3]);
    }
    let id = laptop.send("maya", "aimee", "\x1b[31mRed\x1b[0m", "x", &["--no-push"]);
    assert_eq!(laptop.get_letter(&id)["subject"], "Red");
}

#[test]
fn errors_escape_the_control_characters_of_an_argument() {
    let (_fleet, laptop) = Fleet::single();
    for (raw, escaped) in [
        ("\u{9b}", r"\u{9b}"),
        ("\u{202e}", r"\u{202e}"),
        ("\x1b[2J", r"\u{1b}[2J"),
        ("\r", r"\r"),
    ] {
        let (value, option) = (format!("a{raw}b"), format!("--a{raw}b"));
        for args in [
            &[&*value][..],
            &["read", &value],
            &["read", &option],
            &["inbox", "--limit", &value],
            &["wall", "check", &value],
        ] {
            let output = laptop.run(args);
            assert_ne!(output.code, 0, "{args:?}");
            assert!(output.stderr.contains(escaped), "{args:?}: {output:?}");
            assert!(!output.stderr.contains(raw), "{args:?}: {output:?}");
        }
    }
}

#[test]
fn json_escapes_control_characters_and_keeps_the_value() {
    let (_fleet, laptop) = Fleet::single();
    let body = "a\u{9b}b\u{202e}c\x7f";
    let id = laptop.send("maya", "aimee", "Odd", body, &["--no-push"]);
    let json = laptop.run(&["thread", &id, "--json"]).assert_success();
    assert!(json.is_ascii(), "{json}");
    assert_eq!(
        serde_json::from_str::<Value>(&json).unwrap()[0]["body"],
        body
    );
}

#[test]
fn an_invalid_due_date_lists_forms_that_are_accepted() {
    let (_fleet, laptop) = Fleet::single();
    let send = |due: &str| {
        let args = ["--kind", "question", "--no-push", "--due", due];
        laptop.try_send("maya", "aimee", &format!("By {due}"), "Ready?", &args)
    };
    let forms = ["today", "tomorrow", "friday", "8 Jan 2030", "2030-01-08"];
    for invalid in ["friday 3pm", "end of day", "31 Feb 2030"] {
        let message = send(invalid).assert_failure(2, "YYYY-MM-DD");
        assert!(forms.iter().all(|form| message.contains(form)), "{message}");
    }
    for form in forms {
        send(form).assert_success();
    }
}

#[test]
fn part_of_a_name_is_suggested_before_a_similar_name() {
    let fleet = Fleet::new();
    let laptop = fleet.join(
        "laptop",
        "maya-okafor",
        &["mika", "bob", "benedict", "oskar"],
    );
    for (input, expected) in [
        ("maya", "maya-okafor"),
        ("ben", "benedict"),
        ("okafor", "maya-okafor"),
        ("mkia", "mika"),
    ] {
        let args = ["send", "--as", "bob", "--to", input, "--origin", ORIGIN];
        let output = laptop.run(&[&args[..], &["--subject", "Hi", "--body", "Hi"]].concat());
        assert!(
            output.stderr.contains(&format!("mean {expected}?")),
            "{output:?}"
        );
    }
}
