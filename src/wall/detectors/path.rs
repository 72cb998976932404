//! Detects paths into personal directories. Settings and repos under a home directory pass.

use std::sync::LazyLock;

use super::Match;
use crate::wall::Class;
use crate::wall::preprocess::{ScanContext, parse_section};

const DIRECTORY_LISTS: &str = include_str!("../../../assets/wall/directories.txt");
const MAX_PATH_BYTES: usize = 300;

struct PathNames {
    personal: Vec<&'static str>,
    library: Vec<&'static str>,
    code: Vec<&'static str>,
    documents: Vec<&'static str>,
    source: Vec<&'static str>,
    installers: Vec<&'static str>,
}

static NAMES: LazyLock<PathNames> = LazyLock::new(|| PathNames {
    personal: parse_section(DIRECTORY_LISTS, "personal").collect(),
    library: parse_section(DIRECTORY_LISTS, "library").collect(),
    code: parse_section(DIRECTORY_LISTS, "code").collect(),
    documents: parse_section(DIRECTORY_LISTS, "documents").collect(),
    source: parse_section(DIRECTORY_LISTS, "source").collect(),
    installers: parse_section(DIRECTORY_LISTS, "installers").collect(),
});

const HOME_PREFIXES: [&str; 10] = [
    "~",
    "$home",
    "${home}",
    "$home\"",
    "%userprofile%",
    "%homepath%",
    "$env:userprofile",
    "/root",
    "/sdcard",
    "/storage/emulated/0",
];
/// Everything under these roots is personal.
const CLOUD_DRIVES: [&str; 8] = [
    "icloud drive",
    "iclouddrive",
    "com~apple~clouddocs",
    "%onedrive%",
    "$env:onedrive",
    "my drive",
    "onedrive - personal",
    "onedrive-personal",
];
/// Directories whose children are home directories or mounted volumes.
const MOUNT_PARENTS: [&str; 5] = [
    "users",
    "home",
    "volumes",
    "media",
    "documents and settings",
];

fn is_slash(byte: u8) -> bool {
    matches!(byte, b'/' | b'\\')
}

pub(super) fn find_private_paths(context: &ScanContext) -> Vec<Match> {
    let mut matches: Vec<Match> = Vec::new();
    for (slash, _) in context
        .text
        .bytes()
        .enumerate()
        .filter(|&(_, byte)| is_slash(byte))
    {
        if matches
            .last()
            .is_none_or(|matched| matched.span.end <= slash)
        {
            matches.extend(match_path(context, slash));
        }
    }
    matches
}

/// The private path whose root ends at this slash.
fn match_path(context: &ScanContext, slash: usize) -> Option<Match> {
    let before = context.text_before(slash, 24);
    let root_among = |roots: &[&str]| {
        let root = roots.iter().find(|root| before.ends_with(**root))?;
        Some(slash - root.len())
            .filter(|&start| !context.byte_before(start).is_ascii_alphanumeric())
    };
    let (start, inside, is_drive) = if let Some(start) = root_among(&CLOUD_DRIVES) {
        (start, slash + 1, true)
    } else if let Some(start) =
        root_among(&HOME_PREFIXES).or_else(|| find_named_home_start(context, slash))
    {
        (start, slash + 1, false)
    } else if let Some(start) = find_relative_start(context, slash) {
        let end = find_path_end(context, start, slash + 1);
        let is_document = parse_extension(&context.lower[slash..end])
            .is_some_and(|ending| NAMES.documents.contains(&ending));
        return is_document.then(|| Match::new(Class::PrivatePath, "personal-folder", start..end));
    } else {
        let parent =
            root_among(&MOUNT_PARENTS).filter(|&offset| is_slash(context.byte_before(offset)))?;
        let name = context.text_after(slash + 1, 40);
        let length = name
            .find(['/', '\\', '\n', ','])
            .filter(|&offset| is_slash(name.as_bytes()[offset]))?;
        // `/users/42/documents` is a URL route; macOS capitalises `/Users`.
        let is_route =
            context.text[parent..].starts_with("users") && context.byte_before(parent - 1) != b':';
        if is_route || name[..length].matches(' ').count() > 2 {
            return None;
        }
        // Linux mounts a disk one level further down, under its user's name.
        let mut inside = slash + length + 2;
        if context.lower[parent..].starts_with("media") {
            inside += context.text_after(inside, 40).find('/')? + 1;
        }
        (find_mount_start(context, parent - 1)?, inside, false)
    };
    // Bundlers use `~` for the root of the project.
    if ["from \"", "from '"].contains(&context.text_before(start, 6))
        && context.text_before(start, 60).contains("import ")
    {
        return None;
    }
    let end = find_path_end(context, start, inside);
    let segments: Vec<&str> = context.lower[inside..end]
        .split(['/', '\\'])
        .filter(|s| !s.is_empty())
        .collect();
    // A backup volume contains whole home directories.
    let is_disk = ["/volumes/", "/media/"]
        .iter()
        .any(|root| context.lower[start..].starts_with(root));
    let home = segments
        .iter()
        .position(|directory| is_disk && ["users", "home"].contains(directory));
    let segments = home
        .and_then(|offset| segments.get(offset + 2..))
        .unwrap_or(&segments);
    (is_drive && !segments.is_empty() || is_private(segments))
        .then(|| Match::new(Class::PrivatePath, "personal-folder", start..end))
}

/// The start of `Documents`, where a path is given as the Finder shows it.
fn find_relative_start(context: &ScanContext, slash: usize) -> Option<usize> {
    let directory = ["Documents", "Desktop", "Downloads", "Pictures"]
        .into_iter()
        .find(|directory| context.text[..slash].ends_with(directory))?;
    Some(slash - directory.len()).filter(|&start| b" \n`\"(".contains(&context.byte_before(start)))
}

/// The start of `~mara` or `D:`, if one ends at this slash.
fn find_named_home_start(context: &ScanContext, slash: usize) -> Option<usize> {
    let before = context.text_before(slash, 24);
    let start = match before.as_bytes() {
        [.., letter, b':'] if letter.is_ascii_alphabetic() => slash - 2,
        _ => {
            let stem = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric());
            slash - (before.len() - stem.strip_suffix('~')?.len())
        }
    };
    let edge = context.byte_before(start);
    (!edge.is_ascii_alphanumeric() && edge != b'/').then_some(start)
}

/// The start of the path, given the `slash` before `Users`. `None` for a URL or a relative path.
fn find_mount_start(context: &ScanContext, slash: usize) -> Option<usize> {
    let prefix = context
        .text_before(slash, 60)
        .rsplit([' ', '\n', '"', '\'', '`', '(', '[', '<', '>', '=', ','])
        .next()?;
    let prefix = prefix.rsplit(|c: char| !c.is_ascii()).next()?;
    if let Some(link) = prefix.find("file:") {
        return Some(slash - prefix.len() + link);
    }
    let is_web = prefix.contains("://") && !prefix.contains("://file");
    let is_absolute = prefix.is_empty() || prefix.starts_with(['/', '\\']) || prefix.contains(':');
    (is_absolute && !is_web).then_some(slash - prefix.len())
}

/// A name may hold spaces when the path is quoted, or when a slash or an extension soon follows.
fn find_path_end(context: &ScanContext, start: usize, inside: usize) -> usize {
    let lookahead = context.text_after(inside, MAX_PATH_BYTES);
    let line = &lookahead[..lookahead
        .find(['\n', '`', '"', '<', '>', '|', '、', '。'])
        .unwrap_or(lookahead.len())];
    let opener = context.byte_before(start);
    if b"`\"".contains(&opener) && context.byte_at(inside + line.len()) == opener {
        return inside + line.len();
    }
    let (mut end, mut offset, mut loose_words) = (0, 0, 0);
    for word in line.split(' ') {
        let name = word.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '\'']);
        let has_extension = parse_extension(name).is_some();
        let starts_new_item = name.starts_with(['/', '~', '$', '%']) || name.contains(':');
        if offset > 0 && starts_new_item || loose_words > 4 {
            break;
        }
        if offset == 0 || has_extension || name.contains(['/', '\\']) {
            (end, loose_words) = (offset + name.len(), 0);
        }
        let is_prose = matches!(
            word,
            "and" | "or" | "to" | "is" | "for" | "in" | "with" | "from" | "into" | "then"
        );
        if has_extension
            || is_prose
            || name.is_empty()
            || name.len() < word.len()
            || name.ends_with(['/', '\\'])
        {
            break;
        }
        loose_words += 1;
        offset += word.len() + 1;
    }
    inside + end
}

fn parse_extension(name: &str) -> Option<&str> {
    let (_, extension) = name.rsplit_once('.')?;
    let is_extension = extension.len() <= 8
        && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && extension.bytes().any(|byte| byte.is_ascii_alphabetic());
    is_extension.then_some(extension)
}

/// Classifies the `segments` after a home directory. A bare `~/Downloads` discloses nothing, so it
/// passes.
fn is_private(segments: &[&str]) -> bool {
    let names = &*NAMES;
    let is_document =
        |name| parse_extension(name).is_some_and(|found| names.documents.contains(&found));
    let is_source = |directories: &[&str], file: &str| {
        let ending = file.split(':').next().and_then(parse_extension);
        directories
            .iter()
            .copied()
            .chain(ending)
            .any(|name| names.source.contains(&name))
    };
    let is_personal = |directory: &str| {
        // Cloud directories append an account name: `OneDrive - Personal`, `Dropbox (Mara)`.
        let stem = directory
            .split(" -")
            .next()
            .and_then(|stem| stem.split(" (").next());
        stem.is_some_and(|stem| names.personal.contains(&stem))
    };
    let is_installer =
        |name| parse_extension(name).is_some_and(|found| names.installers.contains(&found));
    match *segments {
        ["downloads", file] if is_installer(file) => false,
        ["library", ref inside @ ..] | ["appdata", _, ref inside @ ..] => {
            inside.len() > 1
                && inside
                    .iter()
                    .take(3)
                    .any(|directory| names.library.contains(directory))
        }
        [_, directory, .., last] if names.code.contains(&directory) && !is_document(last) => false,
        [_, _, ref inside @ .., last] if is_source(inside, last) && !is_document(last) => false,
        [_, directory] if names.code.contains(&directory) => false,
        [directory, _, ..] => is_personal(directory),
        [file] => is_document(file),
        [] => false,
    }
}
