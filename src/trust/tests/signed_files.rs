//! Whether one version of a machine or mailbox file is pinned, held as a claim or rejected.

use super::fixture::*;
use crate::mail::{MailboxKind, RosterFile};
use crate::text::yaml;
use crate::trust::RosterChanges;
use crate::trust::entry::{Claim, RosterEntry};
use crate::trust::rejection::Rejection;

enum Expected {
    Pinned,
    /// Pending as a claim of the signer.
    Claimed,
    Rejected(Rejection),
}
use Expected::{Claimed, Pinned, Rejected};

/// A label, the signer, the version that it signs, and the expected result.
type Case<'a> = (&'a str, &'a Peer, RosterEntry, Expected);

/// Runs each case on the pins that `history` produces, and compares the whole resulting state.
fn assert_transitions<'a>(history: &[RosterChanges], cases: impl IntoIterator<Item = Case<'a>>) {
    let initial = build_pins(history);
    for (label, signer, entry, expected) in cases {
        let mut actual = initial.clone();
        actual.observe(&signer.commit_entry(&entry), &STUDIO.name);

        let (mut roster, mut claims) = (initial.roster.clone(), initial.claims.clone());
        let mut ignored = Vec::new();
        match (expected, entry) {
            (Pinned, RosterEntry::Machine(machine)) => {
                roster.machines.insert(machine.name.clone(), machine);
            }
            (Pinned, RosterEntry::Mailbox(mailbox)) => {
                roster.mailboxes.insert(mailbox.name.clone(), mailbox);
            }
            (Claimed, entry) => claims.push(Claim {
                claimant: signer.name.clone(),
                entry,
            }),
            (Rejected(reason), entry) => ignored.push((entry.file(), reason.to_string())),
        }
        assert_eq!(actual.ignored, ignored, "{label}");
        assert_eq!(actual.claims, claims, "{label}");
        assert_eq!(actual.roster, roster, "{label}");
    }
}

fn describe_mailbox() -> RosterEntry {
    edit_mailbox(|mailbox| mailbox.about = "Design".to_owned())
}

#[test]
fn new_machine_needs_its_own_or_a_pinned_signature() {
    let entry = || RosterEntry::Machine(OUTSIDER.to_machine());
    let with_pinned_key = OUTSIDER.edit_machine(|machine| machine.keys.push(MINI.key.clone()));
    #[rustfmt::skip]
    assert_transitions(&[], [
        ("self-signed", &*OUTSIDER, entry(), Pinned),
        ("signed by a member", &MINI, entry(), Pinned),
        ("signed by an unknown key", &REKEYED_MINI, entry(), Rejected(Rejection::UnknownSigner)),
        ("lists a pinned key", &OUTSIDER, with_pinned_key, Rejected(Rejection::DuplicateKey)),
    ]);
}

#[test]
fn new_key_is_pinned_only_when_the_old_key_signs_it() {
    let replace_key = MINI.edit_machine(|machine| machine.keys = vec![REKEYED_MINI.key.clone()]);
    let replace_seal_key = || MINI.edit_machine(|machine| machine.seal_key = "age1new".to_owned());
    #[rustfmt::skip]
    assert_transitions(&[], [
        ("appended by the old key", &*MINI, append_key(), Pinned),
        ("appended by the new key", &REKEYED_MINI, append_key(), Claimed),
        ("appended by another machine", &LAPTOP, append_key(), Rejected(Rejection::ForeignEdit)),
        ("old key removed", &REKEYED_MINI, replace_key, Rejected(Rejection::KeyRemoved)),
        ("own seal key", &MINI, replace_seal_key(), Pinned),
        ("another machine's seal key", &LAPTOP, replace_seal_key(), Rejected(Rejection::ForeignEdit)),
    ]);
}

#[test]
fn transfer_is_pinned_only_when_the_host_or_the_local_machine_signs_it() {
    let change_kind = edit_mailbox(|mailbox| mailbox.kind = MailboxKind::Founder);
    let add_signer = edit_mailbox(|mailbox| mailbox.former.push(LAPTOP.name.clone()));
    #[rustfmt::skip]
    assert_transitions(&[], [
        ("signed by the host", &*MINI, transfer_mailbox(&LAPTOP), Pinned),
        ("forced locally", &STUDIO, transfer_mailbox(&STUDIO), Pinned),
        ("forced by a peer", &LAPTOP, transfer_mailbox(&LAPTOP), Claimed),
        ("forced by an unknown key", &OUTSIDER, transfer_mailbox(&OUTSIDER), Rejected(Rejection::UnknownSigner)),
        ("peer lists itself as a former host", &LAPTOP, add_signer, Claimed),
        ("peer changes the kind", &LAPTOP, change_kind, Claimed),
        ("peer edits the description", &LAPTOP, describe_mailbox(), Pinned),
    ]);
}

#[test]
fn revision_must_increase_within_the_maximum_step() {
    let at_revision = |revision| describe_mailbox().with_revision(revision);
    #[rustfmt::skip]
    assert_transitions(&[MINI.commit_entry(&transfer_mailbox(&LAPTOP))], [
        ("rollback", &*MINI, RosterEntry::Mailbox(build_mailbox()), Rejected(Rejection::StaleRevision)),
        ("same revision, other content", &LAPTOP, at_revision(2), Rejected(Rejection::StaleRevision)),
        ("replay of the pinned version", &MINI, transfer_mailbox(&LAPTOP), Pinned),
        ("former host takes it back", &MINI, at_revision(3), Claimed),
        ("maximum step", &LAPTOP, at_revision(1_000_002), Pinned),
        ("above the maximum step", &LAPTOP, at_revision(1_000_003), Rejected(Rejection::RevisionOutOfRange)),
    ]);
}

#[test]
fn established_machine_can_retire_another() {
    let with_new_key = MINI.edit_machine(|machine| {
        machine.state = crate::mail::MachineState::Retired;
        machine.keys.push(REKEYED_MINI.key.clone());
    });
    #[rustfmt::skip]
    assert_transitions(&[], [
        ("by itself", &*MINI, MINI.to_retired_entry(), Pinned),
        ("by a peer", &LAPTOP, MINI.to_retired_entry(), Pinned),
        ("by a peer that also adds a key", &LAPTOP, with_new_key, Claimed),
        ("by an unknown key", &OUTSIDER, MINI.to_retired_entry(), Rejected(Rejection::UnknownSigner)),
    ]);
}

#[test]
fn retired_machine_cannot_sign_or_be_reactivated() {
    let reactivate = || MINI.edit_machine(|machine| machine.revision = 3);
    #[rustfmt::skip]
    assert_transitions(&[LAPTOP.commit_entry(&MINI.to_retired_entry())], [
        ("reactivated by itself", &*MINI, reactivate(), Rejected(Rejection::MachineRetired)),
        ("reactivated by a peer", &LAPTOP, reactivate(), Rejected(Rejection::MachineRetired)),
        ("edits its mailbox", &MINI, describe_mailbox(), Rejected(Rejection::SignerRetired)),
        ("retires a peer", &MINI, LAPTOP.to_retired_entry(), Rejected(Rejection::SignerRetired)),
    ]);
}

#[test]
fn pending_claim_suspends_the_claimants_authority() {
    #[rustfmt::skip]
    assert_transitions(&[REKEYED_MINI.commit_entry(&append_key())], [
        ("claimed key edits its mailbox", &*REKEYED_MINI, describe_mailbox(), Claimed),
        ("pinned key edits its mailbox", &MINI, describe_mailbox(), Pinned),
        ("pinned key retires a peer", &MINI, LAPTOP.to_retired_entry(), Claimed),
    ]);
}

#[test]
fn signature_is_valid_in_the_commit_that_retires_the_signer() {
    let entries = [MINI.to_retired_entry(), transfer_mailbox(&LAPTOP)];
    let commit = squash_commits(entries.iter().map(|entry| MINI.commit_entry(entry)));
    let pins = build_pins(&[commit]);
    for entry in entries {
        assert_eq!(pins.get_entry(&entry.file()), Some(entry));
    }
}

#[test]
fn machine_cannot_retire_another_in_the_commit_that_registers_it() {
    let pins = build_pins(&[squash_commits([
        OUTSIDER.commit_registration(),
        OUTSIDER.commit_entry(&MINI.to_retired_entry()),
    ])]);
    assert!(pins.roster.machines.contains_key(&OUTSIDER.name));
    assert!(pins.roster.machines[&MINI.name].is_active());
    let expected = Claim {
        claimant: OUTSIDER.name.clone(),
        entry: MINI.to_retired_entry(),
    };
    assert_eq!(pins.claims, [expected]);
}

#[test]
fn forged_and_deleted_files_leave_the_roster_unchanged_until_restored() {
    let entry = RosterEntry::Mailbox(build_mailbox());
    let file = entry.file();
    let valid_commit = MINI.commit_entry(&entry);
    let signed = String::from_utf8(valid_commit[&file].clone().unwrap()).unwrap();
    let unsigned = yaml::serialize(&build_mailbox()).unwrap();
    let malformed = "name: aimee";
    let parse_error = yaml::parse::<crate::mail::Mailbox>(malformed.as_bytes()).unwrap_err();
    #[rustfmt::skip]
    let cases = [
        ("deleted", None, Rejection::Deleted),
        ("unsigned", Some(unsigned), Rejection::InvalidSignature),
        ("edited after signing", Some(signed.replace("[mini]", "[laptop]")), Rejection::InvalidSignature),
        ("another mailbox's content", Some(signed.replace("aimee", "craig")), Rejection::PathMismatch),
        ("malformed", Some(malformed.to_owned()), Rejection::Yaml(parse_error)),
    ];
    let initial = build_pins(&[]);
    for (label, content, reason) in cases {
        let mut pins = build_pins(&[[(file.clone(), content.map(String::into_bytes))].into()]);
        assert_eq!(pins.roster, initial.roster, "{label}");
        assert_eq!(
            pins.ignored,
            [(file.clone(), reason.to_string())],
            "{label}"
        );
        assert_eq!(pins.list_invalid_files(), [entry.file()], "{label}");

        pins.observe(&valid_commit, &STUDIO.name);
        assert_eq!(pins, initial, "{label}");
    }
}

#[test]
fn deleting_an_unpinned_file_clears_its_rejection() {
    let file = RosterFile::Machine(OUTSIDER.name.clone());
    let mut pins = build_pins(&[commit_file(file.clone(), "name: outsider")]);
    assert!(!pins.is_consistent_with_tip());
    assert_eq!(pins.list_invalid_files(), []);

    pins.observe(&[(file, None)].into(), &STUDIO.name);
    assert_eq!(pins, build_pins(&[]));
}
