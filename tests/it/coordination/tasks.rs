//! Refs, triage and tasks.

use postbox::internals::platform::Clock;
use postbox::internals::query;
use postbox::internals::query::views::{AttentionReason, ThreadFilter};
use serde_json::json;

use super::{sync_and_list_subjects, sync_in_order};
use crate::support::{Fleet, get_column};

#[test]
fn a_task_carries_its_letter_until_it_is_closed() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let refs = [
        "--kind",
        "heads-up",
        "--ref",
        "PR:#112",
        "--ref",
        "gate:legal",
        "--ref",
        "docs/deck.md",
    ];
    let id = laptop.send("aimee", "craig", "New deck", "x", &refs);
    mini.sync();
    let craig = mini.bind_session("craig");
    craig
        .run(&["close", &id])
        .assert_failure(4, "not an ask or a task");
    mini.run(&["triage", &id, "task", "--as", "haiden"])
        .assert_failure(4, "not addressed to haiden");
    craig.run(&["triage", &id, "task"]).assert_success();

    let task = &craig.run(&["tasks", "--json"]).parse_json()[0];
    assert_eq!(
        [&task["id"], &task["thread"], &task["from"]],
        [&id, &id, "aimee"]
    );
    assert_eq!(
        task["refs"],
        json!(["pr:112", "gate:legal", "docs/deck.md"])
    );
    assert!(
        craig
            .run(&["tasks"])
            .assert_success()
            .contains("New deck [pr:112, gate:legal, docs/deck.md]")
    );
    assert_eq!(mini.run_json(&["tasks", "--as", "haiden"]), json!([]));
    sync_in_order(&mini, &laptop);
    assert_eq!(
        get_column(&laptop.run_json(&["tasks"]), "id"),
        [id.as_str()]
    );
    assert!(
        laptop
            .run(&["thread", &id])
            .assert_success()
            .contains("made a task")
    );

    craig
        .run(&["close", &id, "--body", "Merged."])
        .assert_success();
    craig.run(&["close", &id]).assert_success();
    craig
        .run(&["close", &id, "--body", "Also this."])
        .assert_failure(4, "closed already");
    craig
        .run(&["triage", &id, "task"])
        .assert_failure(4, "closed already");
    assert_eq!(sync_and_list_subjects(&laptop, "aimee"), ["Re: New deck"]);
    assert_eq!(laptop.run_json(&["tasks"]), json!([]));
}

#[test]
fn a_task_outlasts_the_answer_to_its_question() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send("aimee", "craig", "Can you?", "x", &["--kind", "question"]);
    mini.sync();
    let craig = mini.bind_session("craig");
    craig.run(&["triage", &id, "task"]).assert_success();
    craig
        .run(&["reply", &id, "--body", "On it."])
        .assert_success();
    assert_eq!(
        get_column(&craig.run(&["tasks", "--json"]).parse_json(), "state"),
        ["answered"]
    );
}

#[test]
fn clarify_leaves_a_letter_for_a_person_until_another_verdict() {
    let (_fleet, laptop, mini) = Fleet::pair();
    let id = laptop.send("aimee", "craig", "Unclear", "x", &["--kind", "heads-up"]);
    mini.sync();
    let needs = || {
        let rows = query::list_threads(
            &mini.open_engine(Clock::default()),
            &ThreadFilter::NeedsYou,
            10,
        )
        .unwrap();
        Vec::from_iter(rows.items.into_iter().flat_map(|row| row.need))
    };
    mini.run(&["triage", &id, "clarify", "--as", "craig"])
        .assert_success();
    assert_eq!(needs(), [AttentionReason::Clarify]);
    mini.run(&["triage", &id, "ignore", "--as", "craig"])
        .assert_success();
    assert_eq!(needs(), []);
}

#[test]
fn a_malformed_ref_sends_nothing() {
    let (_fleet, laptop, mini) = Fleet::pair();
    for reference in ["pr:soon", "node:", " "] {
        laptop
            .try_send("aimee", "craig", "S", "x", &["--ref", reference])
            .assert_failure(2, "A ref is pr:112");
    }
    assert!(sync_and_list_subjects(&mini, "craig").is_empty());
}
