//! Decisions and assignments in the dashboard, verified on the other machine.

use postbox::internals::mail::{Draft, Kind};

use super::agency::{Agency, build_draft, run_full_sync, send_draft};
use super::driver::Driver;

#[test]
fn a_digit_answers_the_open_question_in_person_after_the_undo_window() {
    let agency = Agency::new();
    let draft = Draft {
        options: vec!["Teal".into(), "Ochre".into()],
        ..build_draft("maya", Kind::Question, "Palette", "Which colour?")
    };
    send_draft(&agency.mini, "craig", &draft);
    run_full_sync(&agency.laptop);
    let driver = &mut Driver::open(agency);
    driver
        .find("Which colour")
        .press("3")
        .assert_contains("Press 1 to 2 to answer");
    driver
        .press("1 z 2")
        .assert_contains("Chose “Ochre”")
        .advance_clock(3);
    let answer = driver.agency.find_on_peer("Re Palette").unwrap();
    assert_eq!((answer.choice, answer.in_person), (Some(2), true));
}

#[test]
fn a_held_letter_is_returned_with_a_note() {
    let driver = &mut Driver::open(Agency::new());
    driver
        .find("Held by the wall")
        .run_command("Return the held")
        .type_text("Use the CRM.\n")
        .assert_contains("Returned to");
    let local_agents = driver
        .agency
        .laptop
        .state()
        .unwrap()
        .list_local_agents()
        .unwrap();
    let mut notices = local_agents
        .iter()
        .flat_map(|local_agent| &local_agent.notices);
    assert!(notices.any(|notice| notice.text.contains("> Use the CRM.")));
}

#[test]
fn a_shared_ask_is_taken_reassigned_and_nudged() {
    let agency = Agency::new();
    let draft = Draft {
        any: true,
        ..build_draft("founders", Kind::Delegate, "Palette", "Which colour?")
    };
    send_draft(&agency.mini, "craig", &draft);
    run_full_sync(&agency.laptop);
    let driver = &mut Driver::open(agency);
    driver
        .find("Which colour")
        .press("T")
        .assert_contains("Taken by Maya");
    driver
        .press("F ctrl+u")
        .type_text("noor\n")
        .assert_contains("Sent to Noor")
        .press("N");
    assert!(
        driver
            .agency
            .find_on_peer("Fwd Palette Forwarded")
            .unwrap()
            .open
    );
    assert_eq!(
        driver
            .agency
            .find_on_peer("craig still waiting delegate")
            .unwrap()
            .to[0]
            .as_str(),
        "noor"
    );
    driver
        .run_command("Go away")
        .type_text("friday")
        .press("tab")
        .type_text("noor\n")
        .assert_contains("covered by noor");
}
