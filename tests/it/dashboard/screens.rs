//! Each screen at three sizes, and what must hold at every size.

use postbox::internals::commands::roster;
use postbox::internals::mail::Kind;
use postbox::internals::tui::{self, Event};

use super::agency::{Agency, WEDNESDAY, build_draft, run_full_sync, send_draft};
use super::driver::Driver;

pub(super) fn assert_screen_snapshot(driver: &mut Driver, name: &str) {
    let screens = [(80, 24), (110, 30), (200, 60)]
        .map(|(width, height)| driver.resize(width, height).render_text());
    insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!(name, screens.join("\n"));
    });
}

#[test]
fn browsing_screens_match_their_snapshots() {
    let driver = &mut Driver::open(Agency::new());
    assert_screen_snapshot(driver, "main");
    assert_screen_snapshot(driver.press("enter"), "reading");
    assert_screen_snapshot(driver.press("4"), "digest");
    assert_screen_snapshot(driver.press("esc G"), "held");
    assert_screen_snapshot(driver.press("/").type_text("remind"), "find");
    assert_screen_snapshot(driver.press("esc ctrl+k"), "commands");
    assert_screen_snapshot(driver.press("esc ?"), "help");
    assert_screen_snapshot(driver.press("esc").find("aimee").press("enter"), "agent");
    assert_screen_snapshot(driver.find("settings").press("enter"), "settings");
    assert_screen_snapshot(
        driver.run_command("add agents").type_text("9lives\n"),
        "form",
    );

    roster::add_origins(
        &driver.agency.mini,
        crate::support::prove_founder(&driver.agency.mini),
        &["lantern".parse().unwrap()],
    )
    .unwrap();
    assert_screen_snapshot(driver.press("esc s").find("problems"), "problem");
}

#[test]
fn writing_screens_match_their_snapshots() {
    let driver = &mut Driver::open(Agency::new());
    assert_screen_snapshot(driver.press("c"), "new_letter");
    assert_screen_snapshot(driver.press("esc r").type_text("Yes to **both**."), "reply");
    assert_screen_snapshot(driver.press("ctrl+s"), "review");
    assert_screen_snapshot(driver.press("esc esc G enter"), "held_review");
}

#[test]
fn a_new_fleet_says_what_to_do_first() {
    let agency = Agency::empty(WEDNESDAY);
    agency.set_minutes_ago(0);
    [&agency.mini, &agency.laptop]
        .into_iter()
        .for_each(run_full_sync);
    assert_screen_snapshot(&mut Driver::open(agency), "first_run");
}

#[test]
fn no_size_loses_the_essentials_or_the_state() {
    let driver = &mut Driver::open(Agency::new());
    let sizes = [
        (50, 12),
        (60, 16),
        (79, 40),
        (80, 23),
        (99, 24),
        (100, 24),
        (129, 25),
        (130, 24),
        (300, 90),
    ];
    for (width, height) in sizes {
        driver
            .resize(width, height)
            .assert_contains("Checked")
            .assert_contains("stale")
            .assert_contains("? help");
    }
    driver.press("G enter").type_text(" Bye");
    for (width, height) in sizes {
        driver
            .resize(width, height)
            .assert_contains("HELD")
            .assert_contains("stale")
            .assert_contains("Ctrl+K");
    }
    driver
        .resize(49, 11)
        .assert_contains("make this window larger")
        .press("esc")
        .resize(0, 0)
        .resize(1, 1);
    driver.resize(140, 36).assert_contains("today. Bye");
}

#[test]
fn no_letter_puts_a_control_code_on_screen_or_breaks_a_border() {
    let agency = Agency::new();
    let body = "\u{301}a\tb\rc \x1b[2J\x1b]0;title\x07 &#27;[31m \u{202e}👨‍👩‍👧 👍🏽日本語日本語\n\n\
                ```sh\n\techo \x1b[0m\n```\n\n|\u{9b}a|👍|\n|-|-|\n|日本|é|";
    send_draft(
        &agency.laptop,
        "aimee",
        &build_draft("maya", Kind::Fyi, "\u{301}Odd 👍日本語 \x1b[1m", body),
    );
    let driver = &mut Driver::open(agency);
    driver
        .find("Odd")
        .press("enter")
        .assert_contains("a    b")
        .assert_not_contains("[2J");
    for width in 50..=140 {
        let buffer = driver.resize(width, 30).render_frame().buffer;
        assert!(buffer.content.iter().all(|cell| {
            !cell
                .symbol()
                .contains(|c: char| c.is_control() || c == '\u{202e}')
        }));
        for row in 1..24 {
            let edge = buffer[(width - 1, row)].symbol();
            assert!(
                "┃█┓┛╮╯│".contains(edge),
                "{edge:?} ends row {row} at width {width}"
            );
        }
    }
    driver
        .press("esc")
        .find("needs you")
        .assert_contains("quarterly")
        .assert_not_contains("▏");
}

#[test]
fn no_run_of_keys_at_any_size_can_crash_it() {
    let keys: Vec<&str> = "up down left right tab shift+tab enter enter esc esc space backspace \
                           pagedown end 1 2 3 4 c r R e E b V * L z m t / ? a n p o y 日 ctrl+k ctrl+s \
                           ctrl+p ctrl+n ctrl+r ctrl+y ctrl+l ctrl+t ctrl+d ctrl+w"
        .split_whitespace()
        .collect();
    let (driver, mut random) = (
        &mut Driver::open(Agency::new()),
        fastrand::Rng::with_seed(4),
    );
    for _ in 0..1_500 {
        match random.u8(..20) {
            0 => driver.resize(random.u16(45..140), random.u16(10..40)),
            1 => driver.send_event(Event::Paste("one\r\n\t👍 ~/Desktop/notes.txt".into())),
            _ => driver.press(random.choice(&keys).unwrap()),
        };
    }
    driver
        .resize(80, 24)
        .press("esc esc esc")
        .assert_contains("? help");
}

#[test]
fn the_guide_has_the_current_key_reference() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/dashboard.md");
    let guide = std::fs::read_to_string(path).unwrap();
    let start = guide.find("key_reference -->").unwrap() + "key_reference -->".len();
    let end = guide.find("<!-- end of keys -->").unwrap();
    let current = format!(
        "{}\n\n{}\n{}",
        &guide[..start],
        tui::render_key_reference(),
        &guide[end..]
    );
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, current).unwrap();
    }
    assert!(
        guide == current,
        "run `UPDATE_DOCS=1 cargo test key_reference`"
    );
}
