//! Writes letters to files that need no Postbox to be read.

mod markdown;
mod mbox;
mod output;

use std::path::PathBuf;

use serde::Serialize;

use crate::commands::attachments::prefetch_attachments;
use crate::engine::Engine;
use crate::error::ExportError;
use crate::indexer::with_index;
use crate::mail::Id;
use crate::platform::files;
use crate::query::views::{AttachmentView, LetterView};
use crate::store::Index;
use crate::store::index::LetterRowId;
use crate::{Result, query, text};

/// Progress is reported once for this many letters.
const PROGRESS_INTERVAL: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum ExportFormat {
    Markdown,
    Mbox,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ExportSelection {
    /// A blank query selects every letter.
    Query(String),
    Letters(Vec<Id>),
}

impl ExportSelection {
    pub(crate) fn from_letters(letters: &[LetterView]) -> Self {
        Self::Letters(letters.iter().map(|letter| letter.id.clone()).collect())
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ExportRequest {
    pub selection: ExportSelection,
    pub format: ExportFormat,
    pub output_path: PathBuf,
}

#[derive(Debug, Serialize)]
pub(crate) struct ExportSummary {
    pub path: PathBuf,
    pub letters: usize,
    pub files: usize,
    /// Sealed letters whose text was written unencrypted.
    pub unsealed: usize,
    /// Sealed letters whose text this machine cannot read.
    pub unreadable: usize,
    /// Attachments that are not on this machine.
    pub missing_attachments: usize,
}

impl ExportSummary {
    pub(crate) fn describe(&self) -> String {
        if self.letters == 0 {
            return "No letter matches, so nothing was written.".to_owned();
        }
        let mut sentences = format!(
            "Exported {} to {}, in {}.",
            text::format_count(self.letters, "letter"),
            self.path.display(),
            text::format_count(self.files, "file")
        );
        for (count, remark) in [
            (self.unsealed, "as plain text"),
            (
                self.unreadable,
                "without the text, which only other machines can read",
            ),
        ] {
            if count > 0 {
                let sealed = text::format_count(count, "sealed letter");
                sentences += &format!(" That includes {sealed} {remark}.");
            }
        }
        if self.missing_attachments > 0 {
            sentences += &format!(
                " It lacks {}, which this machine does not have.",
                text::format_count(self.missing_attachments, "attachment")
            );
        }
        sentences
    }
}

/// Loads the letters of an export one at a time, and counts them.
struct LetterLoader<'a> {
    engine: &'a Engine,
    index: &'a Index,
    total_count: usize,
    report_progress: &'a dyn Fn(usize, usize),
    summary: ExportSummary,
}

impl LetterLoader<'_> {
    fn load_letter(&mut self, row_id: LetterRowId) -> Result<LetterView> {
        let summary = &mut self.summary;
        if summary.letters.is_multiple_of(PROGRESS_INTERVAL) {
            (self.report_progress)(summary.letters, self.total_count);
        }
        let (letter, body) = (self.index.get_letter(row_id)?, self.index.get_body(row_id)?);
        summary.letters += 1;
        summary.unsealed += usize::from(letter.header.sealed && body.is_some());
        summary.unreadable += usize::from(body.is_none());
        Ok(LetterView {
            body: Some(body.unwrap_or_else(|| query::SEALED_BODY.to_owned())),
            ..query::build_letter_view(self.engine, letter)
        })
    }

    /// The name and the bytes of each attachment of `letter` that is on this machine.
    fn load_attachments<'a>(&mut self, letter: &'a LetterView) -> Result<Vec<(&'a str, Vec<u8>)>> {
        let mut loaded = Vec::new();
        for AttachmentView { attachment, path } in &letter.attachments {
            let bytes = path.as_deref().map(files::read_if_present).transpose()?;
            match bytes.flatten().filter(|bytes| attachment.matches(bytes)) {
                Some(bytes) => loaded.push((attachment.name.as_str(), bytes)),
                None => self.summary.missing_attachments += 1,
            }
        }
        Ok(loaded)
    }
}

/// The selected letters, oldest first.
fn select_letters(
    engine: &Engine,
    index: &Index,
    selection: &ExportSelection,
) -> Result<Vec<LetterRowId>> {
    let mut row_ids = match selection {
        ExportSelection::Query(input) => {
            let plan = query::plan_search(engine, index, &query::parse_query(engine, input)?)?;
            index.list_matches(&plan)?
        }
        ExportSelection::Letters(ids) => {
            let find_row = |id| Ok(query::find_letter(engine, index, id)?.row_id);
            ids.iter().map(find_row).collect::<Result<_>>()?
        }
    };
    row_ids.sort_unstable();
    Ok(row_ids)
}

/// Downloads the attachments of the selected letters. Those that fail are counted as missing.
fn download_attachments(engine: &Engine, selection: &ExportSelection) -> Result<()> {
    let letters = with_index(engine, |index| {
        let mut letters = index.list_letters_with_attachments()?;
        if !letters.is_empty() {
            let row_ids = select_letters(engine, index, selection)?;
            letters.retain(|letter| row_ids.binary_search(&letter.row_id).is_ok());
        }
        Ok(letters)
    })?;
    prefetch_attachments(engine, &letters)
}

/// Writes every selected letter or none, and never replaces a file. `report_progress` receives the
/// number of letters written so far, and the total.
pub(crate) fn export_letters(
    engine: &Engine,
    request: &ExportRequest,
    report_progress: &dyn Fn(usize, usize),
) -> Result<ExportSummary> {
    if ["", "-"].map(PathBuf::from).contains(&request.output_path) {
        return Err(ExportError::MissingPath.into());
    }
    let path = std::path::absolute(files::expand_home(&request.output_path))?;
    download_attachments(engine, &request.selection)?;
    with_index(engine, |index| {
        let row_ids = select_letters(engine, index, &request.selection)?;
        let mut loader = LetterLoader {
            engine,
            index,
            total_count: row_ids.len(),
            report_progress,
            summary: ExportSummary {
                path: path.clone(),
                letters: 0,
                files: 0,
                unsealed: 0,
                unreadable: 0,
                missing_attachments: 0,
            },
        };
        let mut output = output::OutputFiles::default();
        match request.format {
            _ if row_ids.is_empty() => {}
            ExportFormat::Markdown => {
                markdown::write_threads(&mut loader, &row_ids, &path, &mut output)?;
            }
            ExportFormat::Mbox => mbox::write_mbox(&mut loader, &row_ids, &path, &mut output)?,
        }
        Ok(ExportSummary {
            files: output.commit(),
            ..loader.summary
        })
    })
}
