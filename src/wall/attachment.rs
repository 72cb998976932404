//! Scans the text that a reader has extracted from an attachment.

use std::collections::BTreeMap;

use super::document::Document;
use super::finding::FilePosition;
use super::gate::check_classes;
use super::{Checked, Class, Field, Finding, Gate, Release, Violation};
use crate::mail::{AttachmentFinding, AttachmentName, DraftAttachment};
use crate::text;

/// A spreadsheet of contacts would otherwise have thousands.
const MAX_LOCATIONS_PER_CLASS: usize = 5;
const MAX_LOCATION_COLUMNS: usize = 200;

/// The exact bytes of an attachment.
#[derive(Debug)]
pub(crate) struct AttachmentContent {
    pub name: AttachmentName,
    pub bytes: Vec<u8>,
}

/// A class that a later version stored needs a founder's look, like an unreadable part.
fn parse_class(finding: &AttachmentFinding) -> Class {
    finding.class.parse().unwrap_or(Class::Unreadable)
}

impl Gate {
    /// Checks what `read_document` makes of `content`. `None` if `release` does not permit all
    /// that is found.
    pub(crate) fn check_attachment(
        &self,
        content: AttachmentContent,
        read_document: impl FnOnce(&str, &[u8]) -> Document,
        release: Release,
    ) -> Option<Checked<AttachmentContent>> {
        let findings = self.scan_document(&read_document(content.name.as_str(), &content.bytes));
        check_classes(content, findings.iter().map(parse_class), release)
    }

    /// Each class that `document` contains, with its first locations and a count of the rest.
    pub(crate) fn scan_document(&self, document: &Document) -> Vec<AttachmentFinding> {
        let mut locations: BTreeMap<Class, Vec<String>> = BTreeMap::new();
        for section in &document.sections {
            for Finding { class, line, .. } in self.scan(&section.text) {
                let location = match section.location.as_str() {
                    "" => format!("line {line}"),
                    location => location.to_owned(),
                };
                locations.entry(class).or_default().push(location);
            }
        }
        for part in &document.unreadable {
            locations
                .entry(Class::Unreadable)
                .or_default()
                .push(part.to_string());
        }
        let mut findings = Vec::new();
        for (class, mut locations) in locations {
            locations.dedup();
            let omitted_count = locations.len().saturating_sub(MAX_LOCATIONS_PER_CLASS);
            // A location can quote the name of a sheet or of an archive's entry.
            let listed = locations
                .iter()
                .take(MAX_LOCATIONS_PER_CLASS)
                .map(|location| {
                    let location = self.redact(&text::to_single_line(location));
                    text::truncate_width(&location, MAX_LOCATION_COLUMNS)
                });
            let rest =
                (omitted_count > 0).then(|| text::format_count(omitted_count, "more location"));
            findings.extend(listed.chain(rest).map(|location| AttachmentFinding {
                class: class.as_str().to_owned(),
                location,
            }));
        }
        findings
    }

    /// The stored findings of `attachments`. One that has not been scanned counts as unreadable.
    pub(crate) fn list_attachment_violations(
        &self,
        attachments: &[DraftAttachment],
    ) -> Vec<Violation> {
        let unscanned = [AttachmentFinding {
            class: Class::Unreadable.as_str().to_owned(),
            location: "the wall has not read it".to_owned(),
        }];
        let mut violations = Vec::new();
        for (number, attachment) in (1..).zip(attachments) {
            let findings = attachment.findings.as_deref().unwrap_or(&unscanned);
            violations.extend(findings.iter().map(|finding| Violation {
                field: Field::Attachments,
                finding: Finding {
                    class: parse_class(finding),
                    rule: "attachment-content",
                    start: 0,
                    end: 0,
                    line: number,
                },
                position: Some(FilePosition {
                    file: self.redact(attachment.file.name.as_str()),
                    location: finding.location.clone(),
                }),
            }));
        }
        violations
    }
}
