//! Guided set-up and progress bars, on a real terminal.

use std::fs;

use postbox::internals::config::DeliveryMode;
use postbox::internals::platform::Clock;

use super::computer::{Computer, SETTINGS};
use crate::support::pty::{self, Pty};
use crate::support::{Fleet, Runnable, build_init_args, get_column};

pub(super) fn spawn_terminal(computer: &Computer, args: &[&str]) -> Pty {
    spawn_terminal_with_width(computer, args, 200)
}

fn spawn_terminal_with_width(computer: &Computer, args: &[&str], columns: u16) -> Pty {
    let mut command = pty::build_command(computer.path("bin/postbox"), &computer.machine.user_home);
    command.env("PATH", computer.search_path());
    command.env("POSTBOX_HOME", &computer.machine.home);
    command.cwd(&computer.machine.user_home);
    command.args(args);
    Pty::spawn(command, pty::create_size(columns, 120))
}

/// Answers each question once it appears on the cursor's row.
#[track_caller]
pub(super) fn answer_prompts(terminal: &mut Pty, answers: &[(&str, &str)]) {
    for (question, answer) in answers {
        terminal.wait_until(question, |screen| {
            screen
                .rows(0, 200)
                .nth(screen.cursor_position().0.into())
                .is_some_and(|row| row.contains(question))
        });
        let row = terminal.emulator.screen().cursor_position().0;
        terminal
            .type_text(&format!("{answer}\n"))
            .wait_until("the echo", |screen| {
                screen.cursor_position().0 != row || screen.alternate_screen()
            });
    }
}

#[test]
fn the_first_run_leads_from_nothing_to_the_dashboard() {
    let fleet = Fleet::new();
    let laptop = Computer::new(&fleet.create_machine("laptop"));
    let mut terminal = spawn_terminal(&laptop, &[]);
    answer_prompts(
        &mut terminal,
        &[
            ("address:", "/no/such/repo"),
            ("address:", &format!(" '{}' ", fleet.url())),
            ("first name:", ""),
            ("first name:", "Maya"),
            ("this computer:", "Maya’s MacBook"),
            ("firm's name:", "Northwind Ltd"),
            ("clients", "Harbour Co, Acme,"),
            ("Private terms", "Bluebell Farm, Tilly"),
            ("Agents on", "maya"),
            ("Agents on", "Aimee, daisy"),
            ("Delivery:", "7"),
            ("Delivery:", "2"),
            ("one roster?", "y"),
            ("Install for Claude Code?", ""),
            ("see the banner?", "no"),
            ("dialog instead?", "yes"),
            ("LAN signals?", ""),
        ],
    );
    terminal
        .wait_for_text("Run `postbox claim daisy` now.")
        .wait_for_text(&format!("postbox init {}", fleet.url()));
    answer_prompts(&mut terminal, &[("open the dashboard", "")]);
    terminal.wait_until("the dashboard", |screen| {
        screen.alternate_screen() && screen.contents().contains("Aimee")
    });

    let status = laptop.machine.run_json(&["status"]);
    assert_eq!(status["machine"], "mayas-macbook");
    assert_eq!(
        status["origins"],
        serde_json::json!(["northwind-ltd", "harbour-co", "acme"])
    );
    laptop
        .program("postbox")
        .args(["wall", "check"])
        .run_with_stdin("ask tilly")
        .assert_failure(3, "1 finding");
    let local_agents = laptop
        .machine
        .open_engine(Clock::default())
        .state()
        .unwrap()
        .list_local_agents()
        .unwrap();
    assert_eq!(
        local_agents
            .iter()
            .map(|local_agent| local_agent.settings.delivery)
            .collect::<Vec<_>>(),
        [DeliveryMode::TurnEnd; 2]
    );
    assert_eq!(
        laptop.read_json(SETTINGS)["permissions"]["deny"][0],
        "ListAgents"
    );
    assert_eq!(laptop.take_calls("osascript").len(), 1);
    assert!(
        laptop
            .read("postbox/settings.yaml")
            .contains("\nnotices: dialog\n")
    );
    laptop.run(&["doctor"]).assert_success();
}

#[test]
fn a_co_founder_joins_with_the_invitation_and_may_decline_the_install() {
    let (fleet, laptop) = Computer::with_new_fleet();
    let join = shlex::split(
        laptop.machine.run_json(&["invite"])["join"]
            .as_str()
            .unwrap(),
    )
    .unwrap();
    let mini = Computer::new(&fleet.create_machine("mini"));
    let join: Vec<&str> = join.iter().skip(1).map(String::as_str).collect();
    let mut terminal = fleet.run_offline(|| {
        let mut terminal = spawn_terminal(&mini, &join);
        terminal.wait_for_text("try again");
        terminal
    });
    answer_prompts(
        &mut terminal,
        &[
            ("try again", ""),
            ("first name:", "noor"),
            ("this computer:", "laptop"),
            ("other names?", ""),
            ("first name:", ""),
            ("this computer:", ""),
            ("Private terms", ""),
            ("Agents on", ""),
            ("one roster?", ""),
            ("Install for Claude Code?", "n"),
            ("see the banner?", ""),
        ],
    );
    assert!(
        terminal
            .wait_for_text("Set-up is done")
            .child
            .0
            .wait()
            .unwrap()
            .success()
    );
    assert!(mini.snapshot_settings().is_empty());
    laptop.machine.sync();
    assert_eq!(
        get_column(&laptop.machine.run_json(&["machine", "list"]), "name"),
        ["laptop", "noor-laptop"]
    );
}

#[test]
fn a_replacement_is_asked_for_the_private_terms_again() {
    let (fleet, _laptop) = Computer::with_new_fleet();
    let new = Computer::new(&fleet.create_machine("new"));
    let mut terminal = spawn_terminal(
        &new,
        &[
            &build_init_args(fleet.url(), "maya", "air")[..],
            &["--replaces", "laptop"],
        ]
        .concat(),
    );
    answer_prompts(&mut terminal, &[("Private terms", "Tilly")]);
    terminal.wait_for_text("postbox machine accept air");
    assert_eq!(new.read("postbox/private-terms.txt"), "Tilly\n");
}

#[test]
fn the_end_of_input_stops_it_and_with_no_terminal_it_asks_nothing() {
    let fleet = Fleet::new();
    let laptop = Computer::new(&fleet.create_machine("laptop"));
    let mut terminal = spawn_terminal(&laptop, &["init"]);
    terminal
        .wait_for_text("address:")
        .type_text("\x04")
        .wait_for_text("set-up was stopped");
    assert_eq!(terminal.child.0.wait().unwrap().exit_code(), 1);

    laptop.run(&["init"]).assert_failure(2, "--founder");
    laptop
        .run(&["init", "--founder", "maya", "--machine", "laptop"])
        .assert_success();
    assert!(laptop.snapshot_settings().is_empty());
    laptop
        .run(&["invite"])
        .assert_failure(1, "postbox remote set");
}

#[test]
fn a_first_clone_and_a_rebuilt_index_show_a_bar() {
    let (fleet, _laptop) = Computer::with_new_fleet();
    let clone = fleet.clone_mail();
    for n in 0..600 {
        clone.write(
            &format!("postbox/inbox/aimee/{n}.md"),
            "---\nfrom: maya\n---\nHello\n",
        );
    }
    clone.push();
    let mini = Computer::new(&fleet.create_machine("mini"));
    let printed = |args: &[&str]| {
        String::from_utf8_lossy(
            &spawn_terminal(&mini, args)
                .output
                .iter()
                .flatten()
                .collect::<Vec<_>>(),
        )
        .into_owned()
    };
    assert!(printed(&build_init_args(fleet.url(), "noor", "mini")).contains("Indexing"));
    assert!(!printed(&["agents"]).contains("Indexing"));
    for file in ["index.db", "index.db-wal", "index.db-shm"] {
        let _ = fs::remove_file(mini.machine.home.join(file));
    }
    assert!(printed(&["agents"]).contains("Indexing"));
}

#[test]
fn guided_setup_asks_before_it_disconnects_another_fleet() {
    for should_replace in [false, true] {
        let (fleet, _laptop) = Computer::with_new_fleet();
        let mini = Computer::new(&fleet.create_machine("mini"));
        let mut first_install = mini.program("postbox");
        first_install.env("POSTBOX_HOME", mini.path("first-fleet"));
        first_install
            .args(["install", "--scheduler", "none"])
            .run()
            .assert_success();

        let mut terminal = spawn_terminal(&mini, &["init", fleet.url()]);
        answer_prompts(
            &mut terminal,
            &[
                ("first name:", "noor"),
                ("this computer:", "mini"),
                ("Private terms", ""),
                ("Agents on", ""),
                ("one roster?", ""),
            ],
        );
        let answers: &[_] = if should_replace {
            &[
                ("Disconnect that fleet?", "y"),
                ("Install for Claude Code?", ""),
            ]
        } else {
            &[("Disconnect that fleet?", "")]
        };
        answer_prompts(&mut terminal, answers);
        terminal.wait_for_text("see the banner?");
        assert_eq!(mini.read(SETTINGS).contains("first-fleet"), !should_replace);
    }
}

#[test]
fn a_full_name_is_shortened_and_text_wraps_at_words() {
    for (full_name, founder, columns) in [
        ("Maya Okafor", "maya", 80),
        ("Dr. Zoë van der Berg", "zoe", 72),
        ("Jean-Luc Martin", "jean-luc", 100),
    ] {
        let fleet = Fleet::new();
        let laptop = Computer::new(&fleet.create_machine("laptop"));
        let mut terminal = spawn_terminal_with_width(&laptop, &["init"], columns);
        answer_prompts(
            &mut terminal,
            &[
                ("address:", ""),
                ("first name:", full_name),
                (&format!("[{founder}-laptop]"), ""),
                ("firm's name:", "Northwind"),
                ("clients", ""),
                ("Private terms", ""),
                ("Agents on", "mika"),
                ("Delivery:", ""),
                ("roster?", ""),
                ("Install for Claude Code?", ""),
                ("see the banner?", ""),
                ("LAN signals?", ""),
            ],
        );
        let screen = terminal.wait_for_text("Set-up is done").emulator.screen();
        for (index, row) in (0..).zip(screen.rows(0, columns)) {
            // Only a path that is wider than the terminal may be broken.
            let is_broken = screen.row_wrapped(index) && row.trim().contains(' ');
            assert!(!is_broken, "{}", screen.contents());
        }
        assert_eq!(laptop.machine.run_json(&["status"])["founder"], founder);
    }
}

#[test]
fn the_sidebar_shows_long_machine_names_whole() {
    for (founder, machine, expected) in [
        ("maya-okafor", "mayas-macbook", "│ MAYAS-MACBOOK "),
        ("maya-okafor", "studio-imac", "│ STUDIO-IMAC "),
        ("christopher", "office-mac-mini", "│ OFFICE-MAC-MINI "),
    ] {
        let fleet = Fleet::new();
        let computer = Computer::new(&fleet.join(machine, founder, &["mika"]));
        spawn_terminal_with_width(&computer, &[], 80).wait_for_text(expected);
    }
}

#[test]
fn the_wizard_offers_each_client_that_has_a_profile_or_a_program() {
    let (fleet, _laptop) = Fleet::single();
    let computer = Computer::new(&fleet.create_machine("mini"));
    computer.write(".gemini/settings.json", "{}");
    computer.add_fake_program("opencode");
    let mut terminal = spawn_terminal(&computer, &["init", fleet.url()]);
    answer_prompts(
        &mut terminal,
        &[
            ("first name:", "noor"),
            ("this computer:", "mini"),
            ("Private terms", ""),
            ("Agents on", ""),
            ("Install for Gemini CLI?", "y"),
            ("Install for OpenCode?", "n"),
            ("see the banner?", "y"),
        ],
    );
    assert!(
        computer
            .read(".gemini/settings.json")
            .contains("BeforeAgent")
    );
    assert!(!computer.path(".config/opencode").exists() && !computer.path(".claude").exists());
}
