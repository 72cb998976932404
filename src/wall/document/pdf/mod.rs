//! PDFs: the pages, then every other object, then the earlier revisions that an incremental save leaves in the file.

mod content;
mod font;
mod layout;
mod objects;
mod session;

use std::collections::HashSet;

use hayro_syntax::object::Array;
use hayro_syntax::{LoadPdfError, Pdf};
use memchr::memmem;

use self::session::Session;
use super::collector::{Collector, Location};
use super::model::Reason;

const END_MARKER: &[u8] = b"%%EOF";

pub(super) fn read_pdf(
    collector: &mut Collector,
    location: &Location,
    bytes: &[u8],
) -> Result<(), Reason> {
    let mut seen = HashSet::new();
    let pdf = Pdf::new(bytes.to_vec()).map_err(|error| match error {
        LoadPdfError::Decryption(_) => Reason::Encrypted,
        LoadPdfError::Invalid => Reason::Malformed,
    })?;
    read_revision(
        &mut Session::new(collector, &pdf, &mut seen, false),
        location,
    );

    let mut ends =
        Vec::from_iter(memmem::find_iter(bytes, END_MARKER).map(|start| start + END_MARKER.len()));
    // The parser recovers what it can from a file that is cut off, and ignores what is appended to one.
    let trailer = &bytes[ends.pop().ok_or(Reason::Malformed)?..];
    let earlier = location.join("earlier revision");
    for end in ends.into_iter().rev() {
        // A linearised file has a marker after its first cross-reference table, where no revision ends.
        if let Ok(pdf) = Pdf::new(bytes[..end].to_vec()) {
            read_revision(
                &mut Session::new(collector, &pdf, &mut seen, true),
                &earlier,
            );
        }
    }
    let is_padding = |byte: &u8| *byte == 0 || byte.is_ascii_whitespace();
    if pdf.pages().is_empty() || !trailer.iter().all(is_padding) {
        return Err(Reason::Malformed);
    }
    Ok(())
}

fn read_revision(session: &mut Session, location: &Location) {
    let pages = session.pdf.pages();
    for (index, page) in pages.iter().enumerate() {
        let location = location.join(&format!("page {}", index + 1));
        content::read_page(session, &location, page.raw(), page.resources());
        if let Some(annotations) = page.raw().get::<Array>("Annots") {
            for annotation in annotations.filter_iter() {
                objects::read_annotation(session, &location.join("annotations"), &annotation);
            }
        }
    }
    objects::read_remaining_objects(session, location);
}
