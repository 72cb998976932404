//! Why this machine's configuration cannot be read.

use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("cannot tell where your home folder is")]
    NoUserHome { variable: &'static str },
    #[error("{name} is `{}`, whose start no shell has expanded", .path.display())]
    UnexpandedPath { name: &'static str, path: PathBuf },
    #[error("{} is damaged at line {line}", .path.display())]
    InvalidEnrolment { path: PathBuf, line: usize },
    #[error("cannot read {}: {reason}", .path.display())]
    UndecodablePrivateTerms { path: PathBuf, reason: String },
    #[error("cannot read {}: it is Rich Text", .path.display())]
    RichTextPrivateTerms { path: PathBuf },
    #[error("cannot use {}: {reason}", .path.display())]
    InvalidSettings { path: PathBuf, reason: String },
}
