//! Clearing *Needs you*: its order, bulk actions, snoozes and blocked agents.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ToSpan};
use postbox::internals::clients::Session;
use postbox::internals::clients::hook::{ActivityEvent, HookEventKind};
use postbox::internals::commands::delivery::{self, HookEvent};
use postbox::internals::commands::{binding, roster};
use postbox::internals::config::Client;
use postbox::internals::mail::{Draft, Kind};
use postbox::internals::query;
use postbox::internals::query::views::ThreadFilter;

use super::agency::{Agency, WEDNESDAY, build_draft, parse_name, queue_draft, run_full_sync};
use super::driver::Driver;
use crate::support::pty::{self, Pty};

/// A weekend's `letter_count` letters to Maya. The three questions are among the oldest, and every
/// tenth letter is a heads-up.
fn build_backlog(now: Timestamp, letter_count: usize) -> Agency {
    let agency = Agency::empty(now);
    let (engine, agents) = (&agency.laptop, ["aimee", "daisy", "blair"]);
    roster::add_agents(engine, &agents.map(parse_name)).unwrap();
    for name in agents {
        let session = Session::from_id(format!("chat-{name}"), Client::Claude);
        binding::claim_agent(engine, &parse_name(name), &session, false).unwrap();
    }
    for number in 0..letter_count {
        // Stays under the rate limit.
        engine.clock().advance(SignedDuration::from_mins(5));
        let build = |kind, subject: &str| build_draft("maya", kind, subject, "The details.");
        let draft = match number {
            1 => Draft {
                urgent: true,
                ..build(Kind::Question, "Server down")
            },
            3 => Draft {
                due: Some(
                    TimeZone::UTC
                        .to_datetime(now)
                        .date()
                        .saturating_add(1.day()),
                ),
                options: vec!["Friday".into(), "Monday".into()],
                ..build(Kind::Question, "Launch day")
            },
            5 => build(Kind::Question, "Logo colour"),
            7 => build(Kind::Delegate, "Sign the lease"),
            _ if number % 10 == 0 => build(Kind::HeadsUp, &format!("Change {number}")),
            _ => build(Kind::Fyi, &format!("Report {number}")),
        };
        queue_draft(engine, agents[number % 3], &draft);
    }
    agency.set_minutes_ago(0);
    run_full_sync(engine);
    agency
}

fn open_backlog() -> Driver {
    let mut driver = Driver::open(build_backlog(WEDNESDAY, 12));
    driver.resize(80, 24);
    driver
}

fn list_subjects(agency: &Agency, filter: ThreadFilter) -> Vec<String> {
    let rows = query::list_threads(&agency.laptop, &filter, 500)
        .unwrap()
        .items;
    rows.into_iter().map(|row| row.letter.subject).collect()
}

#[test]
fn a_weekend_of_150_letters_is_cleared_in_at_most_25_keys() {
    const REPLY_TEXT: &str = "Restart it.";
    let agency = build_backlog(Timestamp::now(), 150);
    let command = pty::build_command(env!("CARGO_BIN_EXE_postbox"), agency.laptop.directory());
    let terminal = &mut Pty::spawn(command, pty::create_size(80, 24));
    terminal
        .wait_for_text("Needs you (150)")
        .wait_for_text("The details.");
    let screen = terminal.emulator.screen().contents();
    let first_rows: Vec<&str> = screen.lines().skip(2).take(2).collect();
    assert!(
        first_rows[0].contains("URGENT") && first_rows[1].contains("Server down"),
        "{screen}"
    );

    let steps = [
        ("r", "nothing found"),
        (REPLY_TEXT, REPLY_TEXT),
        ("\x13", "Review:"),
        ("\r", "Needs you (149)"),
        ("\r", "Monday"),
        ("2", "Needs you (148)"),
        ("t\r", "Needs you (147)"),
        ("b\r", "Needs you (146)"),
        ("E", "Done with 131 FYIs?"),
        ("\r", "Needs you (15)"),
        ("*\r", "15 selected"),
        ("e", "This ends 15 heads-ups."),
        ("\r", "Nothing needs you."),
    ];
    for (keys, expected) in steps {
        terminal.type_text(keys).wait_for_text(expected);
    }
    let key_count = steps.iter().map(|(keys, _)| keys.len()).sum::<usize>() - REPLY_TEXT.len();
    assert!(key_count <= 25, "{key_count}");
    terminal.type_text("q");
    assert!(terminal.child.0.wait().unwrap().success());

    assert_eq!(list_subjects(&agency, ThreadFilter::NeedsYou), [""; 0]);
    assert_eq!(
        list_subjects(&agency, ThreadFilter::Tasks),
        ["Sign the lease"]
    );
    assert_eq!(
        list_subjects(&agency, ThreadFilter::Snoozed),
        ["Logo colour"]
    );
    assert_eq!(
        list_subjects(&agency, ThreadFilter::Awaiting),
        ["Sign the lease", "Logo colour"]
    );
}

#[test]
fn a_bulk_action_says_what_it_ends_leaves_asks_open_and_can_be_undone() {
    let driver = &mut open_backlog();
    let screen = driver.render_text();
    let headings = [
        "URGENT",
        "OVERDUE OR DUE SOON",
        "ASKS AND HELD LETTERS",
        "THE REST",
    ];
    assert!(
        headings
            .map(|text| screen.find(text).expect(text))
            .is_sorted(),
        "{screen}"
    );
    driver
        .press("* enter e")
        .assert_contains("This ends 6 FYIs, 2 heads-ups.")
        .assert_contains("It leaves 4 asks open.")
        .press("enter")
        .assert_contains("Needs you (4)")
        .press("z")
        .advance_clock(10)
        .assert_contains("Needs you (12)");
    driver
        .press("E enter")
        .assert_contains("Needs you (6)")
        .press("z E enter")
        .advance_clock(10);
    assert_eq!(
        list_subjects(&driver.agency, ThreadFilter::NeedsYou).len(),
        6
    );

    // Two heads-ups, and then the selection is on an ask.
    driver
        .press("G e e e")
        .assert_contains("Close “Logo colour”?")
        .press("enter");
    driver
        .press("V g")
        .assert_contains("4 selected")
        .press("e enter e enter")
        .advance_clock(10);
    assert_eq!(
        list_subjects(&driver.agency, ThreadFilter::Awaiting).len(),
        4
    );
    driver
        .press("e down enter")
        .assert_contains("Daisy to Maya: Server down");
    driver
        .press("enter")
        .advance_clock(10)
        .assert_contains("Nothing needs you.");
}

#[test]
fn a_range_follows_the_selection_and_reaches_rows_that_were_not_loaded() {
    let driver = &mut Driver::open(build_backlog(WEDNESDAY, 104));
    driver
        .press("down V down down")
        .assert_contains("3 selected");
    driver.press("up").assert_contains("2 selected");
    driver.press("V down down").assert_contains("2 selected");
    driver.press("V G").assert_contains("102 selected");
    driver.press("esc down up").assert_not_contains("selected");
}

#[test]
fn a_row_stands_for_every_waiting_letter_of_its_thread() {
    let agency = build_backlog(WEDNESDAY, 0);
    let question = build_draft("maya", Kind::Question, "Budget", "How much?");
    let reply_to = Some(queue_draft(&agency.laptop, "aimee", &question));
    let note = build_draft("maya", Kind::Fyi, "Re: Budget", "No hurry.");
    queue_draft(&agency.laptop, "aimee", &Draft { reply_to, ..note });
    let driver = &mut Driver::open(agency);
    driver
        .assert_contains("ASKS AND HELD LETTERS")
        .press("b enter")
        .advance_clock(10);
    driver
        .assert_contains("Nothing needs you.")
        .find("snoozed")
        .assert_contains("Snoozed (1)");
    driver
        .press("b enter")
        .advance_clock(10)
        .find("needs you")
        .press("e")
        .advance_clock(10);
    driver.assert_contains("Nothing needs you.");
}

#[test]
fn a_snooze_takes_a_typed_time_can_be_undone_and_returns() {
    let driver = &mut open_backlog();
    driver
        .press("G b")
        .type_text("someday\n")
        .assert_contains("not a day or a time");
    driver
        .press("esc b")
        .type_text("thursday 3pm")
        .assert_contains("tomorrow 15:00");
    driver
        .press("enter")
        .assert_contains("Needs you (11)")
        .press("z")
        .assert_contains("Needs you (12)");
    driver
        .press("b")
        .type_text("thursday 3pm\n")
        .advance_clock(10);
    assert_eq!(
        list_subjects(&driver.agency, ThreadFilter::Snoozed),
        ["Change 0"]
    );
    driver
        .advance_clock(28 * 3_600)
        .assert_contains("Needs you (12)")
        .assert_contains("was snoozed");
    driver
        .press("* enter e enter")
        .advance_clock(10)
        .assert_contains("Needs you (4)");
}

#[test]
fn a_blocked_agent_is_under_needs_you_until_its_prompt_is_answered() {
    let driver = &mut Driver::open(Agency::new());
    let send_hook_event = |driver: &mut Driver, kind| {
        let event = HookEvent {
            kind,
            session: Session::from_id("chat-daisy".into(), Client::Claude),
            title: None,
            turn: None,
            working_directory: None,
            is_wake_prompt: false,
        };
        delivery::handle_event(&driver.agency.laptop, &event).unwrap();
        driver.advance_clock(12 * 60 + 5);
    };
    send_hook_event(driver, HookEventKind::Activity(ActivityEvent::Blocked));
    driver
        .press("g")
        .assert_contains("Needs you (4)")
        .assert_contains("Blocked 12m: it waits");
    send_hook_event(driver, HookEventKind::ToolDone);
    driver
        .assert_contains("Needs you (3)")
        .assert_contains("working 12m");
}

#[test]
fn the_choice_of_one_line_rows_is_saved() {
    let mut driver = Driver::open(Agency::new());
    driver.assert_contains("Daisy to Craig").press("L");
    Driver::open(driver.agency)
        .assert_not_contains("Daisy to Craig")
        .assert_contains("Call notes");
}
