//! Resolving claims and forced transfers.

use jiff::Timestamp;

use super::fixture::*;
use crate::mail::{AgentPresence, Presence, ProblemKind, RosterEdit};
use crate::trust::entry::RosterEntry;
use crate::trust::{Pins, PinsError};

fn build_move_edit(is_forced: bool) -> RosterEdit {
    RosterEdit::Move {
        name: parse_name("aimee"),
        machine: STUDIO.name.clone(),
        is_forced,
    }
}

fn build_retire_edit(peer: &Peer) -> RosterEdit {
    RosterEdit::RetireMachine {
        name: peer.name.clone(),
    }
}

fn build_pins_with_transfer_claim() -> Pins {
    build_pins(&[LAPTOP.commit_entry(&transfer_mailbox(&LAPTOP))])
}

#[test]
fn accepting_a_machine_pins_its_claims() {
    for (label, signer, entry, expects_conflict) in [
        ("new key", &*REKEYED_MINI, append_key(), false),
        ("forced transfer", &LAPTOP, transfer_mailbox(&LAPTOP), true),
    ] {
        let mut pins = build_pins(&[signer.commit_entry(&entry)]);
        let problems = pins.list_problems().into_iter();
        let claimants: Vec<_> = problems
            .filter(|problem| problem.kind == ProblemKind::MachineClaim)
            .map(|problem| problem.machine)
            .collect();
        assert_eq!(claimants, [Some(signer.name.clone())], "{label}");
        assert!(!pins.accept_machine(&STUDIO.name), "{label}");
        assert!(!pins.is_consistent_with_tip(), "{label}");

        assert!(pins.accept_machine(&signer.name), "{label}");
        assert_eq!(pins.get_entry(&entry.file()), Some(entry), "{label}");
        assert!(pins.is_consistent_with_tip(), "{label}");
        assert_eq!(has_ownership_conflict(&pins), expects_conflict, "{label}");
    }
}

#[test]
fn retiring_the_claimant_republishes_the_pinned_version_above_the_claim() {
    let mut pins = build_pins_with_transfer_claim();
    let files = pins.apply(&build_retire_edit(&LAPTOP)).unwrap();

    let expected = RosterEntry::Mailbox(build_mailbox()).with_revision(3);
    assert_eq!(files, [LAPTOP.to_retired_entry().file(), expected.file()]);
    assert_eq!(pins.get_entry(&expected.file()), Some(expected));
    assert!(pins.is_consistent_with_tip() && !has_ownership_conflict(&pins));
}

#[test]
fn pinning_an_equal_revision_supersedes_a_claim() {
    let mut pins = build_pins_with_transfer_claim();
    assert!(has_ownership_conflict(&pins));
    pins.observe(&MINI.commit_entry(&edit_mailbox(|_| {})), &STUDIO.name);
    assert!(pins.is_consistent_with_tip() && !has_ownership_conflict(&pins));
}

#[test]
fn editing_a_claimed_file_fails_without_side_effects() {
    let mut pins = build_pins_with_transfer_claim();
    let expected = PinsError::PendingClaim {
        claimant: LAPTOP.name.clone(),
        file: transfer_mailbox(&LAPTOP).file(),
    };
    assert_eq!(pins.apply(&build_move_edit(true)), Err(expected));
    assert_eq!(pins, build_pins_with_transfer_claim());
}

#[test]
fn last_active_machine_cannot_be_retired() {
    let mut pins = build_pins(&[]);
    pins.apply(&build_retire_edit(&MINI)).unwrap();
    pins.apply(&build_retire_edit(&LAPTOP)).unwrap();
    assert_eq!(
        pins.apply(&build_retire_edit(&STUDIO)),
        Err(PinsError::LastMachine(STUDIO.name.clone()))
    );
    assert!(pins.roster.machines[&STUDIO.name].is_active());
}

#[test]
fn only_a_forced_transfer_causes_an_ownership_conflict() {
    for is_forced in [false, true] {
        let mut pins = build_pins(&[]);
        pins.apply(&build_move_edit(is_forced)).unwrap();
        assert_eq!(has_ownership_conflict(&pins), is_forced);
    }
    for (signer, expected) in [(&MINI, false), (&STUDIO, true)] {
        let pins = build_pins(&[signer.commit_entry(&transfer_mailbox(&STUDIO))]);
        assert_eq!(has_ownership_conflict(&pins), expected, "{}", signer.name);
    }
}

#[test]
fn ownership_conflict_ends_when_the_former_host_signs_or_retires() {
    let transfer = transfer_mailbox(&STUDIO);
    let stale = RosterEntry::Mailbox(build_mailbox());
    #[rustfmt::skip]
    let cases = [
        ("former host signs the transfer", MINI.commit_entry(&transfer), false),
        ("former host is retired", LAPTOP.commit_entry(&MINI.to_retired_entry()), false),
        ("former host signs a stale revision", MINI.commit_entry(&stale), true),
        ("another machine signs the transfer", LAPTOP.commit_entry(&transfer), true),
    ];
    for (label, commit, expected) in cases {
        let pins = build_pins(&[STUDIO.commit_entry(&transfer), commit]);
        assert_eq!(has_ownership_conflict(&pins), expected, "{label}");
    }
}

#[test]
fn ownership_conflict_ends_when_the_former_hosts_presence_omits_the_agent() {
    for (peer, agent, is_resolved) in [
        (&MINI, "craig", true),
        (&MINI, "aimee", false),
        (&LAPTOP, "craig", false),
    ] {
        let mut pins = build_pins(&[STUDIO.commit_entry(&transfer_mailbox(&STUDIO))]);
        let presence = Presence {
            machine: peer.name.clone(),
            at: Timestamp::UNIX_EPOCH,
            version: Default::default(),
            agents: [(parse_name(agent), AgentPresence::default())].into(),
            has_private_terms: false,
            held: None,
        };
        assert_eq!(
            pins.observe_presence(&presence),
            is_resolved,
            "{presence:?}"
        );
        assert_eq!(has_ownership_conflict(&pins), !is_resolved, "{presence:?}");
    }
}
