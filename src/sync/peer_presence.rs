//! Reads and verifies other machines' presence.

use super::session::SyncSession;
use crate::Result;
use crate::mail::{Name, Presence, Roster};
use crate::store::state::records::{PrivateTermsHistory, PublishedPresence};
use crate::store::{Oid, OutgoingFile, repo};
use crate::trust::{Namespace, verify_signature};

/// Records which of the founder's machines report private terms. Call it after each fetch.
///
/// Retired machines and earlier keys count, since a replacement has to learn from its predecessor.
pub(super) fn record_private_terms_reports(session: &SyncSession) -> Result<()> {
    let Some(roster) = session.state.find::<Roster>()? else {
        return Ok(());
    };
    let (refs, published) = (
        session.repo.list_presence_refs()?,
        session.state.get::<PublishedPresence>()?,
    );
    let machines = roster.machines.values();
    for machine in machines.filter(|machine| machine.founder == session.enrolment.founder) {
        let name = &machine.name;
        let Some(presence) = refs
            .get(&repo::format_presence_ref(name))
            .filter(|commit| !published.commits.contains(&commit.to_string()))
            .and_then(|&commit| {
                read_signed_presence(session, &roster, name, commit, &machine.keys)
            })
        else {
            continue;
        };
        session.state.update(|history: &mut PrivateTermsHistory| {
            if presence.has_private_terms {
                history.reported_by.entry(name.clone()).or_insert(false);
            } else if history.reported_by.get(name) == Some(&true) {
                // A later list on that machine needs a new confirmation.
                history.reported_by.remove(name);
            }
        })?;
    }
    Ok(())
}

/// Reads a presence that is signed by the machine's newest key.
pub(super) fn read_presence(
    session: &SyncSession,
    roster: &Roster,
    machine: &Name,
    commit: Oid,
) -> Result<Option<Presence>> {
    let newest_key = roster
        .machines
        .get(machine)
        .and_then(|machine| machine.keys.last());
    Ok(newest_key.and_then(|key| {
        read_signed_presence(session, roster, machine, commit, std::slice::from_ref(key))
    }))
}

/// Reads a presence that is signed by one of `keys`.
fn read_signed_presence(
    session: &SyncSession,
    roster: &Roster,
    machine: &Name,
    commit: Oid,
    keys: &[String],
) -> Option<Presence> {
    let bytes = session
        .repo
        .read_file(commit, OutgoingFile::PRESENCE_FILE)
        .ok()??;
    let is_signed = verify_signature(&roster.fleet.id, Namespace::Presence, &bytes)
        .is_some_and(|key| keys.contains(&key));
    let presence = bytes
        .split(|&byte| byte == b'\n')
        .next()
        .and_then(|line| serde_json::from_slice::<Presence>(line).ok());
    presence
        .filter(|presence| is_signed && presence.machine == *machine)
        .map(Presence::into_sanitised)
}
