//! Building pins from the history of the mail branch.

use super::fixture::*;
use crate::mail::RosterFile;
use crate::trust::entry::RosterEntry;
use crate::trust::rules::FleetFileError;
use crate::trust::{Pins, PinsError, RosterChanges};

/// `mini` creates the fleet and `aimee`, `laptop` joins, and `commits` follow.
fn build_history(commits: impl IntoIterator<Item = RosterChanges>) -> Vec<RosterChanges> {
    let root = squash_commits([
        MINI.commit_fleet(&build_fleet()),
        MINI.commit_registration(),
        MINI.commit_entry(&RosterEntry::Mailbox(build_mailbox())),
    ]);
    let initial = [root, LAPTOP.commit_registration()];
    initial.into_iter().chain(commits).collect()
}

fn bootstrap_pins(history: Vec<RosterChanges>) -> Result<Option<Pins>, PinsError> {
    Pins::from_history(history, &STUDIO.name, Some(&STUDIO.key))
}

#[test]
fn pins_the_roster_but_not_the_allowed_values() {
    let pins = bootstrap_pins(build_history([STUDIO.commit_registration()]));
    let mut expected = build_pins(&[]);
    expected.roster.fleet.allowed.clear();
    assert_eq!(pins, Ok(Some(expected)));
}

#[test]
fn forced_transfer_is_a_claim_only_after_the_local_registration() {
    let transfer = || LAPTOP.commit_entry(&transfer_mailbox(&LAPTOP));
    let forgery = OUTSIDER.commit_entry(&transfer_mailbox(&OUTSIDER));
    let register = || STUDIO.commit_registration();
    #[rustfmt::skip]
    let cases = [
        ("before joining", [transfer(), register()], Some(&STUDIO), &LAPTOP, 0),
        ("after joining", [register(), transfer()], Some(&STUDIO), &MINI, 1),
        ("after joining, local key lost", [register(), transfer()], None, &MINI, 1),
        ("after another key used the name", [register(), transfer()], Some(&OUTSIDER), &LAPTOP, 0),
        ("forged before joining", [forgery, register()], Some(&STUDIO), &MINI, 0),
    ];
    for (label, commits, local_peer, expected_host, claim_count) in cases {
        let key = local_peer.map(|peer| peer.key.as_str());
        let pins = Pins::from_history(build_history(commits), &STUDIO.name, key);
        let pins = pins.unwrap().unwrap();
        let mailbox = &pins.roster.mailboxes[&parse_name("aimee")];
        assert_eq!(
            mailbox.machines,
            std::slice::from_ref(&expected_host.name),
            "{label}"
        );
        assert_eq!(pins.claims.len(), claim_count, "{label}");
    }
}

#[test]
fn added_origin_applies_only_with_a_trusted_signature() {
    let origin = parse_origin("initech");
    let fleet = edit_fleet(|fleet| fleet.origins.push(origin.clone()));
    let add = |peer: &Peer| peer.commit_fleet(&fleet);
    let remove = MINI.commit_fleet(&build_fleet());
    let register = || STUDIO.commit_registration();
    #[rustfmt::skip]
    let cases = [
        ("peer, before joining", vec![add(&MINI), register()], true),
        ("local machine, after joining", vec![register(), add(&STUDIO)], true),
        ("peer, after joining", vec![register(), add(&MINI)], false),
        ("unsigned", vec![commit_unsigned_fleet(&fleet), register()], false),
        ("unknown key", vec![add(&OUTSIDER), register()], false),
        ("replayed after removal", vec![add(&MINI), remove, add(&MINI), register()], false),
    ];
    for (label, commits, expected) in cases {
        let pins = bootstrap_pins(build_history(commits)).unwrap().unwrap();
        assert_eq!(
            pins.roster.fleet.origins.contains(&origin),
            expected,
            "{label}"
        );
    }
}

#[test]
fn history_without_a_usable_fleet_file_yields_no_pins() {
    let commit_text = |text: &str| vec![commit_file(RosterFile::Fleet, text)];
    let delete_all = build_pins(&[])
        .list_files()
        .map(|file| (file, None))
        .collect();
    let without_origins = commit_unsigned_fleet(&edit_fleet(|fleet| fleet.origins.clear()));
    #[rustfmt::skip]
    let cases = [
        ("empty branch", Vec::new(), Ok(None)),
        ("every file deleted", build_history([delete_all]), Ok(None)),
        ("newer format", commit_text("format: 2"), Err(PinsError::NewerFormat)),
        ("invalid file", vec![without_origins], Err(PinsError::InvalidFleetFile(FleetFileError::NoOrigins))),
    ];
    for (label, history, expected) in cases {
        assert_eq!(bootstrap_pins(history), expected, "{label}");
    }
}
