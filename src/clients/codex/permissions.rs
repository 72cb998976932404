//! Grants write access to the spool in `config.toml`, which has two sandbox mechanisms: writable
//! roots and permission profiles.

use serde_json::json;

use crate::clients::install::SandboxPaths;
use crate::clients::settings::{Document, Key};
use crate::error::DocumentError;

pub(super) const WRITABLE_ROOTS: Key = &["sandbox_workspace_write", "writable_roots"];
const DEFAULT_PERMISSIONS: Key = &["default_permissions"];
/// Built-in permission profiles cannot be edited, so this one extends the selected one.
const DERIVED_PROFILE: &str = "postbox";
const DERIVED_PROFILE_PARENT: Key = &["permissions", DERIVED_PROFILE, "extends"];

pub(super) fn grant_spool(
    config: &mut dyn Document,
    paths: &SandboxPaths,
) -> Result<(), DocumentError> {
    let Some(selected) = get_string(config, DEFAULT_PERMISSIONS) else {
        return config.add_item(WRITABLE_ROOTS, &paths.spool);
    };
    // Which of the two settings takes precedence depends on the version of Codex.
    if config.get(&["sandbox_mode"]).is_some() {
        config.add_item(WRITABLE_ROOTS, &paths.spool)?;
    }
    let profile = match selected.as_str() {
        ":danger-full-access" => return Ok(()),
        built_in if built_in.starts_with(':') => {
            config.set(DERIVED_PROFILE_PARENT, &json!(built_in))?;
            config.set(DEFAULT_PERMISSIONS, &json!(DERIVED_PROFILE))?;
            DERIVED_PROFILE
        }
        custom => custom,
    };
    // A permission profile can also restrict reads.
    config.set(
        &build_rule_key(profile, &paths.data_directory),
        &json!("read"),
    )?;
    config.set(&build_rule_key(profile, &paths.spool), &json!("write"))
}

/// Also removes the derived profile if it is then unused.
pub(super) fn revoke_spool(
    config: &mut dyn Document,
    paths: &SandboxPaths,
) -> Result<(), DocumentError> {
    config.remove_item(WRITABLE_ROOTS, &paths.spool);
    let profiles = config.get(&["permissions"]).unwrap_or_default();
    for profile in profiles.as_object().into_iter().flat_map(|map| map.keys()) {
        let spool_rule = build_rule_key(profile, &paths.spool);
        if config.get(&spool_rule).is_some() {
            config.unset(&spool_rule);
            config.unset(&build_rule_key(profile, &paths.data_directory));
        }
    }
    remove_unused_derived_profile(config)
}

fn build_rule_key<'a>(profile: &'a str, path: &'a str) -> [&'a str; 4] {
    ["permissions", profile, "filesystem", path]
}

fn get_string(config: &dyn Document, key: Key) -> Option<String> {
    config.get(key)?.as_str().map(str::to_owned)
}

/// A derived profile to which the user has added rules stays, and stays selected.
fn remove_unused_derived_profile(config: &mut dyn Document) -> Result<(), DocumentError> {
    let Some(parent) = get_string(config, DERIVED_PROFILE_PARENT) else {
        return Ok(());
    };
    if config.get(&["permissions", DERIVED_PROFILE]) != Some(json!({ "extends": parent })) {
        return Ok(());
    }
    config.unset(DERIVED_PROFILE_PARENT);
    if get_string(config, DEFAULT_PERMISSIONS).as_deref() == Some(DERIVED_PROFILE) {
        config.set(DEFAULT_PERMISSIONS, &json!(parent))?;
    }
    Ok(())
}
