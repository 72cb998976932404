//! Creates the files of an export, and removes them again unless it completes.

use std::fs::{self, DirBuilder};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::ExportError;
use crate::{Error, Result};

/// Appends bytes to the file that is being written.
pub(super) type AppendBytes<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

#[derive(Default)]
pub(super) struct OutputFiles {
    created_paths: Vec<PathBuf>,
}

fn convert_error(path: &Path) -> impl Fn(io::Error) -> Error {
    move |source| {
        let path = path.to_owned();
        match source.kind() {
            io::ErrorKind::AlreadyExists => ExportError::OutputExists { path },
            _ => ExportError::OutputUnwritable { path, source },
        }
        .into()
    }
}

impl OutputFiles {
    /// Creates `path`, readable only by its owner. It appears only once `fill` has written all of it.
    pub(super) fn write_file(
        &mut self,
        path: &Path,
        fill: impl FnOnce(AppendBytes) -> Result<()>,
    ) -> Result<()> {
        let convert = convert_error(path);
        // `persist_noclobber` decides a race. This check only saves writing a long file first.
        if path.symlink_metadata().is_ok() {
            return Err(convert(io::ErrorKind::AlreadyExists.into()));
        }
        let directory = path.parent().unwrap_or(path);
        let created = DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(directory);
        created.map_err(convert_error(directory))?;
        let mut file = NamedTempFile::new_in(directory).map_err(&convert)?;
        let mut writer = BufWriter::new(file.as_file_mut());
        fill(&mut |bytes| writer.write_all(bytes).map_err(&convert))?;
        writer.flush().map_err(&convert)?;
        drop(writer);
        let persisted = file.persist_noclobber(path);
        persisted.map_err(|error| convert(error.error))?;
        self.created_paths.push(path.to_owned());
        Ok(())
    }

    /// Keeps the files, and returns their number.
    pub(super) fn commit(mut self) -> usize {
        std::mem::take(&mut self.created_paths).len()
    }
}

impl Drop for OutputFiles {
    fn drop(&mut self) {
        for path in &self.created_paths {
            // The error that ended the export is the one to report.
            let _ = fs::remove_file(path);
        }
    }
}
