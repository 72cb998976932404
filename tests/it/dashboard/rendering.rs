//! A letter's text on the screen.

use postbox::internals::mail::Kind;
use postbox::internals::tui::Event;

use super::agency::{Agency, PHONE, build_draft, send_draft};
use super::driver::Driver;

fn open_letter(body: &str) -> Driver {
    let agency = Agency::new();
    let draft = build_draft("maya", Kind::Fyi, "Cleanup", body);
    send_draft(&agency.laptop, "aimee", &draft);
    let mut driver = Driver::open(agency);
    driver.assert_contains("Cleanup").press("G enter");
    driver
}

#[test]
fn one_key_switches_between_the_rendered_letter_and_its_source() {
    open_letter("Intro\n\n## Plan\n\nSee **this** [deck](a.md).\n\n- keep `x`")
        .assert_contains("See this deck[1].")
        .press("v")
        .assert_contains("## Plan")
        .assert_contains("See **this** [deck](a.md).")
        .assert_contains("- keep `x`")
        .assert_contains("v formats it again")
        .press("v")
        .assert_contains("• keep x")
        .assert_not_contains("**this**");
}

#[test]
fn a_diff_keeps_its_signs_and_colour_codes_are_removed() {
    open_letter(
        "Result: \x1b[1;31mFAILED\x1b[0m\n@@ -1 +1 @@\n- retries = 3\r\n+\tretries = 30\r\n",
    )
    .assert_contains("Result: FAILED")
    .assert_contains("▏ - retries = 3")
    .assert_contains("▏ +    retries = 30")
    .assert_not_contains("[1;31m");
}

#[test]
fn a_pasted_tab_is_sent_as_a_tab() {
    let mut driver = Driver::open(Agency::new());
    driver
        .press("r")
        .send_event(Event::Paste("Makefile:\n\tcc main.c".into()))
        .press("ctrl+s enter")
        .advance_clock(10);
    let letter = driver.agency.find_on_peer("Makefile").unwrap();
    assert_eq!(letter.body.unwrap(), "Makefile:\n\tcc main.c");
}

#[test]
fn a_finding_after_a_tab_is_marked_at_its_column() {
    let mut driver = Driver::open(Agency::new());
    let paste = Event::Paste(format!("Call\n\tme\ton {PHONE}"));
    let buffer = driver.press("r").send_event(paste).render_frame().buffer;
    let cells = buffer.content.windows(PHONE.len() + 1);
    let mut matches = cells.filter(|cells| {
        cells[1..]
            .iter()
            .map(|cell| cell.symbol())
            .collect::<String>()
            == PHONE
    });
    let cells = matches.next().unwrap();
    assert_ne!(cells[0].style(), cells[1].style());
    assert!(
        cells[1..]
            .iter()
            .all(|cell| cell.style() == cells[1].style())
    );
}
