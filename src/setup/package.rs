//! The package manager that installed this binary, as its path shows.

use std::path::{Path, PathBuf};

use crate::Result;
use crate::error::SetupError;

/// The release workflow sets this to its own repository. It is empty in any other build.
pub(super) const REPOSITORY_URL: &str = env!("CARGO_PKG_REPOSITORY");

/// For `PREFIX/Cellar/FORMULA/VERSION/REST`, returns `PREFIX/opt/FORMULA/REST`, which Homebrew
/// links to the current version. An upgrade deletes the versioned directory.
pub(super) fn find_unversioned_path(binary: &Path) -> Option<PathBuf> {
    binary.ancestors().find_map(|keg| {
        let formula = keg.parent()?;
        let cellar = formula.parent().filter(|path| path.ends_with("Cellar"))?;
        let linked = cellar.with_file_name("opt").join(formula.file_name()?);
        Some(linked.join(binary.strip_prefix(keg).ok()?)).filter(|path| path.is_file())
    })
}

/// Fails if `binary` is in uv's cache, as under `uvx`: uv may delete it at any time.
pub(super) fn require_durable(binary: &Path) -> Result<()> {
    let is_cache_bucket = |directory: &Path| {
        let name = directory.file_name().unwrap_or_default().to_string_lossy();
        (name.starts_with("archive-v") || name.starts_with("environments-v"))
            && directory.with_file_name("CACHEDIR.TAG").exists()
    };
    if binary.ancestors().any(is_cache_bucket) {
        let path = binary.to_owned();
        return Err(SetupError::TemporaryBinary { path }.into());
    }
    Ok(())
}

/// How to upgrade `binary`, as a sentence.
pub(super) fn get_upgrade_advice(binary: &Path) -> String {
    let real = binary.canonicalize().unwrap_or_else(|_| binary.to_owned());
    let has_ancestor = |predicate: fn(&Path) -> bool| real.ancestors().any(predicate);
    if has_ancestor(|directory| directory.ends_with("Cellar")) {
        "Run `brew upgrade postbox`.".to_owned()
    } else if has_ancestor(|directory| directory.join("uv-receipt.toml").exists()) {
        "Run `uv tool install` with the address of the latest release's wheel.".to_owned()
    } else if REPOSITORY_URL.is_empty() {
        "Update Postbox's source, and run `cargo install` again.".to_owned()
    } else {
        format!(
            "Run `curl -LsSf {REPOSITORY_URL}/releases/latest/download/postbox-installer.sh | sh`."
        )
    }
}
