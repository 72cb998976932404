//! The row of a letter in the full-text index.

use std::fmt::Display;

use super::vocabulary::VocabularyWriter;
use crate::Result;
use crate::mail::Header;
use crate::mail::query::{ATTACHMENT, Filter, LetterFlag};
use crate::store::index::{Index, LetterRowId};
use crate::text::{self, BOUNDARY_TERM};

/// The term that stands for an immutable property, so that FTS5 intersects filters and words alike.
pub(super) fn format_tag(filter: Filter, value: impl Display) -> String {
    format!(":{filter}:{value}")
}

/// The free text of a letter, in the order in which an excerpt is looked for.
pub(super) fn list_fields<'a>(header: &'a Header, body: &'a str) -> impl Iterator<Item = &'a str> {
    let options = header.workflow.options.iter().map(String::as_str);
    let references = header.refs.iter().map(|reference| reference.as_str());
    let attachments = header.attachments.iter();
    [body]
        .into_iter()
        .chain(options)
        .chain([header.subject.as_str()])
        .chain(references)
        .chain(attachments.map(|attachment| attachment.name.as_str()))
}

impl Index {
    /// FTS5 writes a new segment whenever a rowid falls, so `row_ids` are added in order.
    pub(in crate::store::index) fn add_documents(&self, row_ids: &mut [LetterRowId]) -> Result<()> {
        row_ids.sort_unstable();
        let mut vocabulary = VocabularyWriter::new(self);
        for &mut row_id in row_ids {
            let letter = self.get_letter(row_id)?;
            let (header, body) = (&letter.header, self.get_body(row_id)?.unwrap_or_default());
            let mailboxes = letter.copies.iter().map(|copy| &copy.mailbox);
            let names = [&header.from].into_iter().chain(&header.to);
            let fields = list_fields(header, &body)
                .chain(names.map(|name| name.as_str()))
                .chain([header.origin.as_str()]);
            let mut document = String::with_capacity(body.len() + 256);
            for field in fields {
                for token in text::tokenise(field) {
                    document.extend([&*token.term, " "]);
                    vocabulary.add_token(&token)?;
                }
                document.extend([BOUNDARY_TERM, " "]);
            }
            let mut add_tag = |filter, value: &dyn Display| {
                document.extend([&format_tag(filter, value), " "]);
            };
            add_tag(Filter::From, &header.from);
            for recipient in mailboxes.chain(&header.to).chain(&header.via) {
                add_tag(Filter::To, recipient);
            }
            add_tag(Filter::Origin, &header.origin);
            add_tag(Filter::Kind, &header.kind);
            if header.urgent && letter.is_verified() {
                add_tag(Filter::Is, &LetterFlag::Urgent);
            }
            if !header.attachments.is_empty() {
                add_tag(Filter::Has, &ATTACHMENT);
            }
            self.db.execute(
                "INSERT INTO words (rowid, text) VALUES (?, ?)",
                (row_id.0, document),
            )?;
        }
        Ok(())
    }
}
