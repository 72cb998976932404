//! One Markdown file for each thread.

use std::collections::BTreeMap;
use std::path::Path;

use super::LetterLoader;
use super::output::OutputFiles;
use crate::mail::thread;
use crate::query::views::LetterView;
use crate::store::index::LetterRowId;
use crate::{Result, present, text};

const MAX_SLUG_BYTES: usize = 60;

/// A file has only the selected letters of its thread, so that an export for one client contains
/// no letter about another.
pub(super) fn write_threads(
    loader: &mut LetterLoader,
    row_ids: &[LetterRowId],
    directory: &Path,
    output: &mut OutputFiles,
) -> Result<()> {
    let mut threads: BTreeMap<_, Vec<LetterRowId>> = BTreeMap::new();
    for &row_id in row_ids {
        let thread = loader.index.get_thread_id(row_id)?;
        threads.entry(thread).or_default().push(row_id);
    }
    for row_ids in threads.into_values() {
        let letters = row_ids.into_iter().map(|row_id| loader.load_letter(row_id));
        let letters = thread::sort_topologically(letters.collect::<Result<Vec<_>>>()?, |letter| {
            (&letter.id, letter.reply_to.as_ref())
        });
        if let Some(first) = letters.first() {
            let document = text::to_printable(&present::format_thread(&letters, None));
            let path = directory.join(format_file_name(first));
            output.write_file(&path, |append| append(document.as_bytes()))?;
        }
        for letter in &letters {
            let attachment_directory = directory.join("attachments").join(letter.id.as_str());
            for (name, bytes) in loader.load_attachments(letter)? {
                output.write_file(&attachment_directory.join(name), |append| append(&bytes))?;
            }
        }
    }
    Ok(())
}

/// Sorts by date, and is unique through the id. The subject contributes only letters and digits.
fn format_file_name(first: &LetterView) -> String {
    let subject = first.subject.to_lowercase();
    let words = subject.split(|c: char| !c.is_alphanumeric());
    let slug = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    let slug = text::truncate_bytes(&slug, MAX_SLUG_BYTES).trim_end_matches('-');
    format!("{}-{slug}-{}.md", first.sent.strftime("%Y-%m-%d"), first.id)
}
