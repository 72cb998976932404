//! Locates the memory directory of a Claude Code project.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::platform::files;
use crate::text;

/// A transcript records its `cwd` with the first prompt, after a few lines of metadata.
const MAX_LINES_SEARCHED: usize = 50;

const PROJECT_SETTINGS_FILES: [&str; 2] = [".claude/settings.local.json", ".claude/settings.json"];

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct MemorySettings {
    auto_memory_enabled: Option<bool>,
    auto_memory_directory: Option<PathBuf>,
}

/// `None` if the client's memory is off, or a project's settings move it. An agent can edit those,
/// and must not choose where a process outside its sandbox writes.
pub(super) fn find_memory_directory(transcript: &Path) -> Option<PathBuf> {
    let project = transcript.parent().filter(|project| project.is_dir())?;
    let initial_directory = read_initial_directory(transcript);
    let user_settings = read_settings(&project.parent()?.with_file_name("settings.json"));
    let project_settings = initial_directory.iter().flat_map(|directory| {
        PROJECT_SETTINGS_FILES.map(|file| read_settings(&directory.join(file)))
    });
    let mut is_enabled = None;
    for settings in project_settings {
        if settings.auto_memory_directory.is_some() {
            return None;
        }
        is_enabled = is_enabled.or(settings.auto_memory_enabled);
    }
    if is_enabled.or(user_settings.auto_memory_enabled) == Some(false) {
        return None;
    }
    let configured = user_settings.auto_memory_directory.map(files::expand_home);
    let configured = configured.filter(|directory| directory.is_absolute());
    Some(configured.unwrap_or_else(|| derive_default_directory(project, initial_directory)))
}

fn read_settings(path: &Path) -> MemorySettings {
    let parse = |bytes: Vec<u8>| serde_json::from_str(&text::decode(&bytes).ok()?).ok();
    fs::read(path).ok().and_then(parse).unwrap_or_default()
}

/// Transcripts are stored by initial working directory, but memory by repository: subdirectories
/// and worktrees use the main checkout's. The client creates that directory itself, so its
/// existence confirms the derived path.
fn derive_default_directory(project: &Path, initial_directory: Option<PathBuf>) -> PathBuf {
    let repository_memory = initial_directory
        .and_then(|directory| find_main_checkout(&directory))
        .map(|checkout| project.with_file_name(encode_project_name(&checkout)))
        .map(|project| project.join("memory"))
        .filter(|memory| memory.is_dir());
    repository_memory.unwrap_or_else(|| project.join("memory"))
}

fn read_initial_directory(transcript: &Path) -> Option<PathBuf> {
    #[derive(Deserialize)]
    struct Line {
        cwd: PathBuf,
    }

    let lines = BufReader::new(File::open(transcript).ok()?).lines();
    let mut first_lines = lines.map_while(Result::ok).take(MAX_LINES_SEARCHED);
    first_lines.find_map(|line| Some(serde_json::from_str::<Line>(&line).ok()?.cwd))
}

/// Reads git's files directly, since this runs in the hook.
fn find_main_checkout(directory: &Path) -> Option<PathBuf> {
    let root = files::find_checkout_root(directory)?;
    let resolve_worktree = || {
        let link = fs::read_to_string(root.join(".git")).ok()?;
        let git_directory = root.join(link.strip_prefix("gitdir:")?.trim());
        let common = fs::read_to_string(git_directory.join("commondir")).ok()?;
        let common = git_directory.join(common.trim()).canonicalize().ok()?;
        Some(common.parent()?.to_owned())
    };
    Some(resolve_worktree().unwrap_or_else(|| root.to_owned()))
}

fn encode_project_name(directory: &Path) -> String {
    directory
        .to_string_lossy()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "-")
}
