//! Errors in writing an export.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("an export needs the path of a file or a folder")]
    MissingPath,
    #[error("{} already exists, so nothing was exported", .path.display())]
    OutputExists { path: PathBuf },
    #[error("cannot write {}, so nothing was exported: {source}", .path.display())]
    OutputUnwritable { path: PathBuf, source: io::Error },
}
