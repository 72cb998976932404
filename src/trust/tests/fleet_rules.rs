//! Changes to `fleet.yaml` made on other machines or on the host.

use super::fixture::*;
use crate::mail::{FORMAT, Fleet, RateLimits, RosterError, RosterFile};
use crate::text::yaml;
use crate::trust::PolicyRelaxation;
use crate::trust::rules::FleetFileError;

#[test]
fn tightened_rules_apply_immediately_and_reverting_them_needs_approval() {
    type Mutation = fn(&mut Fleet);
    #[rustfmt::skip]
    let cases: [(Mutation, PolicyRelaxation); 5] = [
        (|fleet| fleet.origins.truncate(2), PolicyRelaxation::Origin(parse_origin("globex"))),
        (|fleet| fleet.allowed.clear(), PolicyRelaxation::AllowedValue("020 7946 0000".to_owned())),
        (|fleet| fleet.limits.letters_per_10_minutes = 1, PolicyRelaxation::Limits(RateLimits::default())),
        (|fleet| fleet.limits.thread_letters_per_hour = 1, PolicyRelaxation::Limits(RateLimits::default())),
        (|fleet| fleet.sealed = false, PolicyRelaxation::Sealing),
    ];
    for (tighten, relaxation) in cases {
        let (strict, relaxed) = (edit_fleet(tighten), build_fleet());
        // A peer's signature gives it no authority over this machine's rules.
        for revert in [commit_unsigned_fleet(&relaxed), MINI.commit_fleet(&relaxed)] {
            let mut pins = build_pins(&[commit_unsigned_fleet(&strict)]);
            assert_eq!(pins.roster.fleet, strict, "{relaxation}");
            assert_eq!(pins.list_relaxations(), [], "{relaxation}");

            pins.observe(&revert, &STUDIO.name);
            assert_eq!(pins.roster.fleet, strict, "{relaxation}");
            assert_eq!(pins.list_relaxations(), std::slice::from_ref(&relaxation));

            pins.accept_rules();
            assert_eq!(pins.roster.fleet, relaxed, "{relaxation}");
            assert_eq!(pins.list_relaxations(), [], "{relaxation}");
        }
    }
}

#[test]
fn mixed_change_applies_only_its_stricter_part() {
    let proposed = edit_fleet(|fleet| fleet.origins = ["acme", "initech"].map(parse_origin).into());
    let pins = build_pins(&[commit_unsigned_fleet(&proposed)]);
    // The firm's own origin cannot be removed.
    assert_eq!(
        pins.roster.fleet.origins,
        ["firm", "acme"].map(parse_origin)
    );
    assert_eq!(
        pins.list_relaxations(),
        [PolicyRelaxation::Origin(parse_origin("initech"))]
    );
}

#[test]
fn invalid_fleet_file_leaves_the_rules_unchanged() {
    let valid = yaml::serialize(&build_fleet()).unwrap();
    #[rustfmt::skip]
    let cases = [
        ("test-fleet", "other-fleet", FleetFileError::IdMismatch),
        ("[firm, acme, globex]", "[]", FleetFileError::NoOrigins),
        ("acme, globex", "acme globex", FleetFileError::MergedOrigins(parse_origin("acme"), parse_origin("globex"))),
        ("sealed:", "seeled:", FleetFileError::MisspelledKey { key: "seeled".to_owned(), expected: "sealed" }),
        ("  thread_letters", "thread_letters", FleetFileError::UnindentedLimit("thread_letters_per_hour")),
    ];
    let initial = build_pins(&[]);
    for (old, new, error) in cases {
        let pins = build_pins(&[commit_file(RosterFile::Fleet, valid.replace(old, new))]);
        assert_eq!(pins.ignored, [(RosterFile::Fleet, error.to_string())]);
        assert_eq!(pins.roster, initial.roster, "{error}");
        assert_eq!(pins.published_fleet, initial.published_fleet, "{error}");
    }
}

#[test]
fn newer_format_blocks_writes_and_keeps_the_rules() {
    let format = FORMAT + 1;
    let mut pins = build_pins(&[commit_file(RosterFile::Fleet, format!("format: {format}"))]);
    pins.accept_rules();
    assert_eq!(pins.roster.fleet, edit_fleet(|fleet| fleet.format = format));
    assert_eq!(
        pins.roster.require_known_format(),
        Err(RosterError::UnsupportedFormat(format))
    );
}
