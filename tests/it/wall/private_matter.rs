//! Private matters told in plain words.

use postbox::internals::wall::{Class, Gate, Policy};

use super::held::{list_held_ids, run_release, send_held_letter};
use super::scan::{Case, list_findings};
use crate::support::Fleet;

const SENTENCE: &str = "Maya was diagnosed with breast cancer and starts chemo on Monday.";

fn build_body() -> String {
    format!("The deck is ready. {SENTENCE} Send edits by noon.")
}

#[test]
fn the_evaluation_sets_meet_the_documented_floor() {
    let gate = Gate::new(Policy::default());
    for set in [
        include_str!("../../data/wall/private-matter/test-1.jsonl"),
        include_str!("../../data/wall/private-matter/test-2.jsonl"),
    ] {
        let cases = set.lines().map(|line| serde_json::from_str(line).unwrap());
        let (private, ordinary): (Vec<Case>, Vec<Case>) = cases.partition(Case::must_be_refused);
        let get_accuracy = |cases: &[Case]| {
            let is_correct = |case: &&Case| case.is_met_by(&gate.scan(&case.text()));
            100 * cases.iter().filter(is_correct).count() / cases.len()
        };
        let accuracies = (get_accuracy(&private), get_accuracy(&ordinary));
        assert!(accuracies.0 >= 80 && accuracies.1 >= 95, "{accuracies:?}");
    }
}

#[test]
fn a_finding_spans_its_sentence_through_markup_and_wrapping() {
    let gate = Gate::new(Policy::default());
    let sentence = "Zoë won’t be at the workshop next week because she is having\n**surgery** for a brain tumour.";
    let text = format!("# Plan\n\n- The deck is ready.\n- {sentence} Send edits by noon.");
    assert_eq!(
        list_findings(&gate, &text),
        [(Class::PrivateMatter, sentence)]
    );
}

#[test]
fn a_private_matter_is_found_at_any_offset_of_unpunctuated_text() {
    let gate = Gate::new(Policy::default());
    for word_count in [0, 45, 60, 500] {
        let text = "and ".repeat(word_count) + SENTENCE;
        assert_eq!(
            list_findings(&gate, &text),
            [(Class::PrivateMatter, &*text)]
        );
    }
}

#[test]
fn business_on_the_same_topics_is_sent() {
    let (_fleet, laptop, _mini) = Fleet::pair();
    let body = "The dental client's implant campaign is live. The build is unhealthy. \
                Our runway is nine months. Maya is out on Thursday.\n\n\
                Persona: Sarah, 42. She has diabetes and is going through a divorce.";
    laptop.send("aimee", "craig", "Status", body, &[]);
    assert!(list_held_ids(&laptop).is_empty());
}

#[test]
fn a_private_matter_is_held_by_default_and_redaction_removes_only_its_sentence() {
    let (fleet, laptop, _mini) = Fleet::pair();
    laptop
        .try_send("aimee", "craig", "Deck", &build_body(), &[])
        .assert_failure(3, "private-matter in line 1");
    let id = list_held_ids(&laptop).remove(0);
    laptop.run(&["wall", "redact", &id]).assert_success();
    let remote = fleet.dump_objects();
    assert!(remote.contains("The deck is ready. [removed private-matter] Send edits by noon."));
    assert!(!remote.contains("chemo"));
}

#[test]
fn a_founder_releases_it_with_one_confirmation() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let id = send_held_letter(&laptop, "Deck", &build_body());
    let (code, screen) = run_release(&laptop, &id, "y\n");
    assert!(code == 0 && !screen.contains("always allow"), "{screen}");
    assert!(fleet.dump_objects().contains(SENTENCE));
}

#[test]
fn allowing_a_phone_number_does_not_publish_the_sentence_around_it() {
    let (fleet, laptop, _mini) = Fleet::pair();
    let body = "Maya was diagnosed with breast cancer and starts chemo, so ring 020 7946 0377.";
    let id = send_held_letter(&laptop, "Cover", body);
    assert_eq!(run_release(&laptop, &id, "a\n").0, 0);
    let roster = fleet.git(&["show", "postbox:postbox/fleet.yaml"]);
    assert!(roster.contains("020 7946 0377") && !roster.contains("chemo"));
    laptop
        .try_send("aimee", "craig", "Cover", body, &[])
        .assert_failure(3, "private-matter");
}
