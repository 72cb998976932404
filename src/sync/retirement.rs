//! What a retired machine signed in time.
//! Its dates prove nothing, so the commit that retired it decides.

use std::collections::HashSet;

use crate::Result;
use crate::indexer::is_mail_directory;
use crate::mail::layout::PathKind;
use crate::mail::{Machine, Name, Roster, layout};
use crate::store::state::SyncState;
use crate::store::{Oid, Repo};
use crate::text::yaml;
use crate::trust::{Namespace, verify_signature};

/// Local refs to substitutes for retirement commits that a rewrite removed.
const SUBSTITUTE_REFS: &str = "refs/postbox/retired/";

/// Records, for each retired machine, the commit that contains all that it signed before
/// retirement.
pub(super) fn locate_retirements(
    repo: &Repo,
    roster: &Roster,
    sync_state: &mut SyncState,
    is_rewrite: bool,
) -> Result<()> {
    let Some(tip) = repo.find_commit(sync_state.tip.as_deref()) else {
        return Ok(());
    };
    for machine in roster
        .machines
        .values()
        .filter(|machine| !machine.is_active())
    {
        let name = &machine.name;
        let commit = match repo.find_commit(sync_state.retirements.get(name).map(String::as_str)) {
            Some(_) if !is_rewrite => continue,
            Some(earlier) => relocate_retirement(
                repo,
                name,
                earlier,
                find_retiring_commit(repo, roster, name, tip)?,
                tip,
            )?,
            None => find_retiring_commit(repo, roster, name, tip)?,
        };
        sync_state
            .retirements
            .insert(name.clone(), commit.to_string());
    }
    Ok(())
}

/// The first commit with a signed retirement of this machine, or else the tip.
fn find_retiring_commit(repo: &Repo, roster: &Roster, name: &Name, tip: Oid) -> Result<Oid> {
    let (path, mut previous) = (layout::machine_path(name), None);
    for commit in repo.list_first_parent_history(None, tip)? {
        let blob = repo.find_blob(commit, &path)?;
        if std::mem::replace(&mut previous, blob) == blob {
            continue;
        }
        let bytes = repo.read_file(commit, &path)?.unwrap_or_default();
        let says_retired = yaml::parse::<Machine>(&bytes)
            .is_ok_and(|machine| machine.name == *name && !machine.is_active());
        let is_signed =
            verify_signature(&roster.fleet.id, Namespace::Machine, &bytes).is_some_and(|key| {
                roster
                    .machines
                    .values()
                    .any(|machine| machine.has_key(&key))
            });
        if says_retired && is_signed {
            return Ok(commit);
        }
    }
    Ok(tip)
}

/// A rewrite may remove files from those signed before retirement, as a purge does, but never add
/// any.
fn relocate_retirement(
    repo: &Repo,
    name: &Name,
    earlier: Oid,
    found: Oid,
    tip: Oid,
) -> Result<Oid> {
    let placeholder = format!("{SUBSTITUTE_REFS}{name}");
    if list_mail_blobs(repo, found)?.is_subset(&list_mail_blobs(repo, earlier)?) {
        return repo.remove_ref(&placeholder).map(|()| found);
    }
    let surviving = list_mail_blobs(repo, tip)?;
    let excerpt = repo.create_filtered_commit(earlier, &surviving)?;
    repo.set_ref(&placeholder, excerpt).map(|()| excerpt)
}

fn list_mail_blobs(repo: &Repo, commit: Oid) -> Result<HashSet<Oid>> {
    let files = repo
        .list_changes(None, commit, &is_mail_directory)?
        .into_iter();
    let mail = files.filter(|file| {
        matches!(
            layout::classify_path(&file.path),
            PathKind::Letter(_) | PathKind::Events(_) | PathKind::Handoff(_)
        )
    });
    Ok(mail.filter_map(|file| file.new).collect())
}
