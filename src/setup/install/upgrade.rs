//! Updates what an earlier version of Postbox installed.

use super::change::Change;
use super::manifest::InstallManifest;
use super::profile::SKILL;
use crate::Result;
use crate::engine::Engine;
use crate::platform::files;

/// Replaces each skill that is still as another version wrote it. One that the user has edited or
/// removed stays that way. Settings files are left to `install`, since they grant permissions.
pub(crate) fn refresh_skills(engine: &Engine) -> Result<()> {
    let mut manifest = InstallManifest::read(engine)?;
    for profile in manifest.profiles.clone() {
        let path = profile.skill_file();
        let change = files::read_if_present(&path)?
            .filter(|current| current != SKILL.as_bytes() && manifest.is_unchanged(&path, current))
            .and_then(|current| {
                Change::write(&path, "the skill", Some(current), Some(SKILL.into()))
            });
        if let Some(change) = change {
            manifest.record_change(engine, &change)?;
            change.apply()?;
            manifest.write(engine)?;
        }
    }
    Ok(())
}
