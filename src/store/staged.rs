//! What a person's clone is about to commit, read through the system `git`, which
//! knows every ref format.

use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::process::{Command, Stdio};

use crate::Result;
use crate::error::StorageError;

const SUBMODULE: &str = "160000";

/// Hands over the path and the staged bytes of each added or changed file, one file at a time.
///
/// Git's variables are inherited on purpose:
/// `git commit -a` names its own index to a hook through them.
pub(crate) fn for_each_file(mut visit: impl FnMut(&str, &[u8])) -> Result<()> {
    let files = list_staged_files()?;
    let mut request = tempfile::tempfile()?;
    for (blob, _) in &files {
        writeln!(request, "{blob}")?;
    }
    request.rewind()?;
    let mut git = Command::new("git")
        .args(["cat-file", "--batch"])
        .stdin(request)
        .stdout(Stdio::piped())
        .spawn()?;
    let read = git.stdout.take().map(BufReader::new).map(|mut blobs| {
        files
            .iter()
            .try_for_each(|(_, path)| read_next_blob(&mut blobs).map(|bytes| visit(path, &bytes)))
    });
    git.wait()?;
    read.unwrap_or(Err(io::ErrorKind::BrokenPipe.into()))
        .map_err(|source| StorageError::UnreadableStagedFile { source }.into())
}

/// Each file's blob and its path from the top of the repo.
fn list_staged_files() -> Result<Vec<(String, String)>> {
    let output = Command::new("git")
        .args([
            "diff",
            "--cached",
            "--raw",
            "-z",
            "--no-abbrev",
            "--no-renames",
            "--no-relative",
            "-O/dev/null",
            "--diff-filter=AMT",
        ])
        .stdin(Stdio::null())
        .output()
        .map_err(|source| StorageError::GitUnavailable { source })?;
    if !output.status.success() {
        return Err(StorageError::NotInClone.into());
    }
    let listing = String::from_utf8_lossy(&output.stdout);
    let fields: Vec<&str> = listing.split_terminator('\0').collect();
    let files = fields.as_chunks().0.iter().filter_map(|[change, path]| {
        match change.split(' ').collect::<Vec<_>>()[..] {
            [_, mode, _, blob, _] if mode != SUBMODULE => {
                Some((blob.to_owned(), (*path).to_owned()))
            }
            _ => None,
        }
    });
    Ok(files.collect())
}

/// One answer of `cat-file --batch`: a line that ends in the size, the bytes, and a line break.
fn read_next_blob(blobs: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut header = String::new();
    blobs.read_line(&mut header)?;
    let size = header
        .split_whitespace()
        .nth(2)
        .and_then(|size| size.parse::<u64>().ok());
    let mut bytes = Vec::new();
    blobs
        .by_ref()
        .take(size.ok_or(io::ErrorKind::NotFound)?)
        .read_to_end(&mut bytes)?;
    blobs.read_exact(&mut [0])?;
    Ok(bytes)
}
