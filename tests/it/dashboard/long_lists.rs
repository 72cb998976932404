//! Lists that are longer than one page.

use jiff::SignedDuration;
use postbox::internals::commands::roster;
use postbox::internals::mail::{Draft, Kind};

use super::agency::{Agency, WEDNESDAY, build_draft, queue_draft, run_full_sync};
use super::driver::Driver;

#[test]
fn long_lists_have_true_counts_and_show_the_urgent_question() {
    let agency = Agency::empty(WEDNESDAY);
    let engine = &agency.laptop;
    roster::add_agents(engine, &["aimee".parse().unwrap()]).unwrap();
    let question = build_draft("maya", Kind::Question, "Server down", "Restart it?");
    queue_draft(
        engine,
        "aimee",
        &Draft {
            urgent: true,
            ..question
        },
    );
    for number in 0..104 {
        // Stays under the rate limit.
        engine.clock().advance(SignedDuration::from_mins(2));
        let subject = format!("Report {number}");
        queue_draft(
            engine,
            "aimee",
            &build_draft("maya", Kind::Fyi, &subject, "Weekly figures."),
        );
    }
    run_full_sync(engine);

    let driver = &mut Driver::open(agency);
    driver
        .assert_contains("Needs you (105)")
        .assert_contains("Server down")
        .assert_contains("5 more as you scroll");
    for _ in 0..80 {
        driver.press("down");
    }
    driver.assert_not_contains("as you scroll");
    driver
        .find("All mail")
        .assert_contains("5 more letters as you scroll");
    driver.press("/").type_text("figures");
    for _ in 0..20 {
        driver.press("down");
    }
    driver
        .assert_contains("84 more")
        .press("enter")
        .assert_contains("4 more letters as you scroll");
}
