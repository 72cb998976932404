//! Mail actions in the dashboard, verified on the other machine.

use postbox::internals::commands::{private_terms, roster};
use postbox::internals::mail::{DeliveryStatus, Kind};
use postbox::internals::query;
use postbox::internals::tui::{Effect, Event};

use super::agency::{Agency, PHONE, build_draft, parse_name, run_full_sync, send_draft};
use super::driver::Driver;

fn open_dashboard() -> Driver {
    Driver::open(Agency::new())
}

fn get_local_state(driver: &Driver, words: &str) -> DeliveryStatus {
    query::search_letters(&driver.agency.laptop, words, 1)
        .unwrap()
        .items[0]
        .state
}

#[test]
fn the_digest_leads_to_the_stale_inbox_and_looking_delivers_nothing() {
    let driver = &mut open_dashboard();
    driver
        .resize(80, 24)
        .assert_contains("4 digest")
        .press("4")
        .assert_contains("GOING STALE")
        .click("Craig has")
        .assert_contains("2 Craig");
    driver
        .press("down enter")
        .assert_contains("second reminder")
        .assert_contains("waiting for Craig");
    driver.find("quarterly").press("enter").advance_clock(60);
    assert_eq!(
        get_local_state(driver, "quarterly"),
        DeliveryStatus::Arrived
    );
}

#[test]
fn a_reply_goes_only_after_review_and_the_hold() {
    let driver = &mut open_dashboard();
    driver
        .press("r")
        .assert_contains("Craig wrote")
        .type_text("Approved for Friday.")
        .press("ctrl+s enter")
        .assert_contains("Press z to stop");
    driver
        .advance_clock(2)
        .press("z")
        .assert_contains("Nothing was sent")
        .assert_contains("Approved for Friday.")
        .advance_clock(5);
    assert_eq!(driver.agency.find_on_peer("Approved"), None);

    driver
        .press("ctrl+s enter")
        .advance_clock(3)
        .assert_contains("On its way to Craig")
        .assert_not_contains("Drafts");
    let reply = driver.agency.find_on_peer("Approved").unwrap();
    assert_eq!(
        (reply.from, reply.verified, reply.by),
        (parse_name("maya"), true, None)
    );
    assert_eq!(
        driver.agency.find_on_peer("quarterly").unwrap().state,
        DeliveryStatus::Answered
    );
}

#[test]
fn a_new_letter_carries_every_field() {
    let driver = &mut open_dashboard();
    driver
        .press("c")
        .type_text("cr\nBudget\n")
        .press("right right ctrl+s")
        .assert_contains("Choose its origin");
    driver
        .press("right right tab")
        .type_text("someday")
        .press("tab tab")
        .type_text("Is the budget final?")
        .assert_contains("YYYY-MM-DD");
    driver
        .press("ctrl+s ctrl+u")
        .type_text("fri")
        .assert_contains("Friday 8 January")
        .press("tab tab tab")
        .type_text("pr:112");
    driver
        .press("tab space tab space ctrl+s ctrl+p")
        .assert_contains("> Is the budget final?")
        .press("ctrl+p")
        .assert_contains("kind: question");
    driver.press("enter").advance_clock(3);

    let letter = driver.agency.find_on_peer("Budget").unwrap();
    assert_eq!(
        (letter.to, letter.kind, letter.origin.as_str()),
        (vec![parse_name("craig")], Kind::Question, "harbour-co")
    );
    assert_eq!(letter.due, Some(jiff::civil::date(2027, 1, 8)));
    assert_eq!(
        (letter.urgent, letter.sealed, letter.refs[0].as_str()),
        (true, true, "pr:112")
    );
    assert_eq!(letter.body.unwrap().trim(), "Is the budget final?");
}

#[test]
fn the_wall_marks_the_exact_text_and_stops_the_send() {
    let driver = &mut open_dashboard();
    driver
        .press("r")
        .type_text(&format!("日本 é ring {PHONE} now"))
        .assert_contains("HELD, 1 thing to fix");
    let buffer = driver.render_frame().buffer;
    let marked = buffer.content.iter().filter(|cell| {
        cell.modifier
            .contains(ratatui::style::Modifier::UNDERLINED | ratatui::style::Modifier::BOLD)
    });
    // Once in the editor, and once in the preview.
    assert_eq!(
        marked.map(|cell| cell.symbol()).collect::<String>(),
        PHONE.repeat(2)
    );
    driver
        .press("ctrl+s")
        .assert_not_contains("Review:")
        .press("ctrl+r")
        .assert_contains("nothing found")
        .assert_not_contains(PHONE);
    driver.press("ctrl+z").assert_contains("HELD");
}

#[test]
fn a_paste_is_text_and_never_commands() {
    let driver = &mut open_dashboard();
    driver
        .send_event(Event::Paste("eq".into()))
        .assert_contains("Needs you (3)");
    driver
        .press("r")
        .send_event(Event::Paste("one\r\ntwo\x13\r\x1b[2J".into()))
        .assert_contains("2 two")
        .assert_not_contains("Review:");
    assert_eq!(driver.terminal_effects, []);
}

#[test]
fn a_draft_saves_itself_and_opens_again() {
    let mut driver = open_dashboard();
    driver
        .press("r")
        .type_text("Half a thought")
        .advance_clock(1);
    let driver = &mut Driver::open(driver.agency);
    driver
        .find("drafts")
        .press("enter")
        .type_text(", finished")
        .assert_contains("Half a thought, finished");
    driver.press("esc d enter");
    assert_eq!(query::list_drafts(&driver.agency.laptop).unwrap(), []);
}

#[test]
fn a_send_that_fails_keeps_the_text() {
    let driver = &mut open_dashboard();
    driver
        .press("r")
        .type_text("Still here")
        .press("ctrl+s enter");
    roster::switch_off(&driver.agency.laptop, &parse_name("craig")).unwrap();
    driver
        .advance_clock(3)
        .assert_contains("The letter was not sent")
        .press("esc")
        .assert_contains("Still here");
    assert_eq!(query::list_drafts(&driver.agency.laptop).unwrap().len(), 1);
}

#[test]
fn with_no_network_a_letter_waits_under_not_sent_yet() {
    let driver = &mut open_dashboard();
    let remote = driver.agency.laptop.load_enrolment().unwrap().remote.url;
    std::fs::rename(&remote, format!("{remote}.away")).unwrap();
    driver
        .press("r")
        .type_text("Written on a train")
        .press("ctrl+s enter")
        .advance_clock(3)
        .assert_contains("safe on this machine");
    driver
        .press("s")
        .assert_contains("Could not check for mail")
        .press("esc")
        .assert_contains("Last checked")
        .find("not sent")
        .assert_contains("Written on a train");
    std::fs::rename(format!("{remote}.away"), &remote).unwrap();
    driver
        .press("s")
        .assert_contains("Everything has been sent");
    assert!(driver.agency.find_on_peer("train").is_some());
}

#[test]
fn a_letter_is_found_by_its_words_and_its_thread_unfolds() {
    let driver = &mut open_dashboard();
    driver
        .find("ready for rev")
        .assert_contains("Found")
        .assert_contains("letter 1 of 2")
        .assert_not_contains("Pricing moves");
    driver
        .press("n")
        .assert_contains("letter 2 of 2")
        .assert_contains("Pricing moves")
        .press("p a")
        .assert_contains("Pricing moves")
        .assert_contains("Mon 07:50");
    driver.press("esc").assert_contains("2 All mail");
}

#[test]
fn done_can_be_undone_for_ten_seconds() {
    let driver = &mut open_dashboard();
    driver
        .press("e")
        .assert_contains("Needs you (2)")
        .advance_clock(9)
        .press("z")
        .assert_contains("Needs you (3)")
        .advance_clock(5);
    assert_eq!(
        get_local_state(driver, "quarterly"),
        DeliveryStatus::Arrived
    );
    driver
        .press("e")
        .advance_clock(10)
        .press("z")
        .assert_contains("nothing to undo")
        .assert_contains("Needs you (2)");
    assert_eq!(
        driver.agency.find_on_peer("quarterly").unwrap().state,
        DeliveryStatus::Closed
    );
}

#[test]
fn several_rows_are_done_at_once_and_closing_does_not_cancel_it() {
    let driver = &mut open_dashboard();
    driver
        .press("space space e down enter enter")
        .assert_contains("Closed 2 letters")
        .send_event(Event::Shutdown);
    assert_eq!(driver.terminal_effects, [Effect::Quit]);
    assert_eq!(
        [
            get_local_state(driver, "quarterly"),
            get_local_state(driver, "reminder")
        ],
        [DeliveryStatus::Closed; 2]
    );
    assert_eq!(
        driver
            .agency
            .find_on_peer("behalf")
            .unwrap()
            .body
            .unwrap()
            .trim(),
        "Closed by maya, on behalf of aimee."
    );
}

#[test]
fn a_held_letter_is_edited_and_sent_under_its_writers_name() {
    let driver = &mut open_dashboard();
    driver
        .press("G enter")
        .assert_contains("Held letter from Daisy")
        .press("ctrl+r")
        .type_text("the office")
        .press("esc");
    assert_eq!(driver.agency.find_on_peer("Call notes"), None);
    driver
        .press("enter")
        .assert_contains("ring the office today")
        .press("ctrl+s enter")
        .advance_clock(3)
        .assert_not_contains("Held by the wall");
    let letter = driver.agency.find_on_peer("Call notes").unwrap();
    assert_eq!(
        (letter.from, letter.released_by),
        (parse_name("daisy"), None)
    );
    assert!(letter.body.unwrap().contains("ring the office today"));
}

#[test]
fn a_held_letter_is_redacted_released_or_discarded() {
    let outcome = |keys| {
        let driver = &mut open_dashboard();
        driver
            .press("G enter")
            .press(keys)
            .assert_contains("Inboxes");
        assert_eq!(query::list_held(&driver.agency.laptop).unwrap(), []);
        let allowed = driver
            .agency
            .laptop
            .load_roster()
            .unwrap()
            .fleet
            .allowed
            .len();
        driver.agency.find_on_peer("Call notes").map(|letter| {
            (
                letter.body.unwrap().contains(PHONE),
                letter.released_by,
                allowed,
            )
        })
    };
    assert_eq!(outcome("ctrl+t enter"), Some((false, None, 0)));
    assert_eq!(
        outcome("ctrl+l enter"),
        Some((true, Some(parse_name("maya")), 0))
    );
    assert!(matches!(outcome("ctrl+l down enter"), Some((true, _, 1))));
    assert_eq!(outcome("ctrl+d enter"), None);
}

#[test]
fn a_secret_is_asked_about_twice_and_a_private_term_is_never_released() {
    let agency = Agency::new();
    private_terms::add_terms(
        &agency.laptop,
        crate::support::prove_founder(&agency.laptop),
        "Bluebell",
    )
    .unwrap();
    send_draft(
        &agency.laptop,
        "daisy",
        &build_draft("craig", Kind::Fyi, "Side matter", "About Bluebell."),
    );
    agency.set_minutes_ago(-1);
    send_draft(
        &agency.laptop,
        "daisy",
        &build_draft(
            "craig",
            Kind::Fyi,
            "Staging",
            "Use postgres://app:Xk29fQ81zLw7@db.internal/app",
        ),
    );
    let driver = &mut Driver::open(agency);
    driver
        .find("held by")
        .press("ctrl+l")
        .assert_not_contains("always allow")
        .press("enter")
        .assert_contains("Really send a password");
    driver
        .press("esc down ctrl+l")
        .assert_contains("cannot be released");
    assert_eq!(query::list_held(&driver.agency.laptop).unwrap().len(), 3);
}

#[test]
fn new_mail_appears_and_the_selection_stays_on_its_thread() {
    let driver = &mut open_dashboard();
    driver.press("down").assert_contains("3 Invoice 114");
    send_draft(
        &driver.agency.mini,
        "craig",
        &build_draft("maya", Kind::Fyi, "Fresh news", "Just in."),
    );
    run_full_sync(&driver.agency.laptop);
    driver
        .send_event(Event::DataChanged)
        .assert_contains("Fresh news")
        .assert_contains("3 Invoice 114");
}

#[test]
fn triage_makes_a_task_and_done_ends_it() {
    let driver = &mut open_dashboard();
    driver
        .find("launch")
        .press("t enter")
        .advance_clock(10)
        .find("tasks")
        .assert_contains("Tasks (1)")
        .press("e")
        .advance_clock(10)
        .assert_contains("No open tasks");
    assert_eq!(
        query::list_tasks(&driver.agency.laptop, None, 9)
            .unwrap()
            .items,
        []
    );
}

#[test]
fn a_letter_is_recalled_and_a_disabled_action_says_why() {
    let driver = &mut open_dashboard();
    driver
        .run_command("recall")
        .assert_contains("Only a letter from this machine")
        .press("esc down");
    driver
        .run_command("recall")
        .press("enter")
        .assert_contains("Recalled");
    assert_eq!(
        driver.agency.find_on_peer("reminder").unwrap().state,
        DeliveryStatus::Recalled
    );
}

#[test]
fn the_mouse_reaches_rows_and_footer_keys_and_one_click_never_sends() {
    let driver = &mut open_dashboard();
    driver
        .click("Shall we send")
        .assert_contains("3 Invoice 114")
        .click("r reply")
        .type_text("Clicked");
    driver
        .click("Ctrl+S")
        .assert_contains("Review:")
        .advance_clock(5);
    assert_eq!(driver.agency.find_on_peer("Clicked"), None);
    driver.click("Enter: send").advance_clock(3);
    assert!(driver.agency.find_on_peer("Clicked").is_some());
}

#[test]
fn text_and_paths_are_copied() {
    let driver = &mut open_dashboard();
    driver.press("o enter down y");
    let copied = [
        "docs/harbour/deck-v3.md",
        "Shall we send the second reminder?",
    ];
    assert_eq!(
        driver.terminal_effects,
        copied.map(|text| Effect::Copy(text.into()))
    );
}
