//! `wall check`: scans a file, stdin, or the files staged in git.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::cli::context::Context;
use crate::cli::input::Input;
use crate::engine::document_reader::read_document;
use crate::engine::{Engine, policy};
use crate::error::{CliError, UncheckedFiles};
use crate::store::staged;
use crate::wall::document::{self, Document};
use crate::wall::{Class, Finding, Gate, Policy};
use crate::{Result, text};

const MAX_BYTES: usize = 16 * 1024 * 1024;
/// Pictures, sound, video and fonts. Refusing these would make every design commit skip the check.
const MEDIA_EXTENSIONS: [&str; 22] = [
    "png", "jpg", "jpeg", "gif", "webp", "avif", "heic", "ico", "icns", "bmp", "tif", "tiff",
    "mp3", "m4a", "wav", "mp4", "mov", "webm", "woff", "woff2", "ttf", "otf",
];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// With none, stdin
    file: Option<PathBuf>,
    /// Check the files staged in this git clone, and their names
    #[arg(long, conflicts_with = "file")]
    staged: bool,
}

#[derive(Default, Serialize)]
struct Report {
    findings: Vec<LocatedFinding>,
    /// Staged media files, which hold no text to check.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    skipped: Vec<String>,
    /// The other staged files, or the parts of one document, that could not be checked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unreadable: Vec<String>,
    /// The name of that document.
    #[serde(skip)]
    document_name: Option<String>,
}

#[derive(Serialize)]
struct LocatedFinding {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    /// The part of a document, such as `page 3`, to whose text the span refers.
    #[serde(skip_serializing_if = "String::is_empty")]
    location: String,
    /// The span is in the file's path, not its content.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    in_name: bool,
    #[serde(flatten)]
    finding: Finding,
}

pub(super) fn run(cx: &Context, args: Args) -> Result<()> {
    let gate = build_gate(&cx.engine)?;
    let mut report = Report::default();
    if args.staged {
        staged::for_each_file(|path, bytes| report.add_staged_file(&gate, path, bytes))?;
    } else {
        report.add_input(&gate, args.file.as_deref())?;
    }
    // An empty list of findings would read as a pass.
    if !report.findings.is_empty() || report.unreadable.is_empty() {
        cx.show(&report, Report::describe)?;
    }
    report.into_result()
}

/// The check also runs before `init`, with this machine's private list alone.
fn build_gate(engine: &Engine) -> Result<Gate> {
    if engine.has_fleet() {
        policy::require_private_terms(engine)?;
        return engine.build_gate(&engine.load_roster()?);
    }
    Ok(Gate::new(Policy {
        private_terms: policy::load_private_terms(engine)?,
        ..Policy::default()
    }))
}

fn read_input(file: Option<&Path>) -> Result<Input> {
    if file.is_none() && io::stdin().is_terminal() {
        eprintln!("Paste the text to check, then press Ctrl+D on a line of its own.");
    }
    Input::read(file, MAX_BYTES)?.ok_or_else(|| CliError::CheckInputTooLarge.into())
}

/// A media extension is not enough: binary media has a NUL byte in its first 8,000 bytes.
fn is_media(path: &str, bytes: &[u8]) -> bool {
    let extension = path
        .rsplit('.')
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    MEDIA_EXTENSIONS.contains(&extension.as_str()) && bytes.iter().take(8000).any(|&byte| byte == 0)
}

impl Report {
    fn add_findings(&mut self, findings: Vec<Finding>, file: Option<&str>, in_name: bool) {
        let locate = |finding| LocatedFinding {
            file: file.map(str::to_owned),
            location: String::new(),
            in_name,
            finding,
        };
        self.findings.extend(findings.into_iter().map(locate));
    }

    fn add_document(&mut self, gate: &Gate, document: &Document, file: Option<&str>) {
        for section in &document.sections {
            let first_index = self.findings.len();
            self.add_findings(gate.scan(&section.text), file, false);
            if let added @ [_, ..] = &mut self.findings[first_index..] {
                let location = gate.redact(&section.location);
                added
                    .iter_mut()
                    .for_each(|finding| finding.location.clone_from(&location));
            }
        }
    }

    /// Checks text on stdin as a letter's body, and anything else as an attachment.
    fn add_input(&mut self, gate: &Gate, file: Option<&Path>) -> Result<()> {
        let input = read_input(file)?;
        if file.is_none() && document::is_plain_text(&input.bytes) {
            self.add_findings(gate.scan(&input.into_text()?), None, false);
            return Ok(());
        }
        let file_name = input.name.rsplit('/').next().unwrap_or_default();
        let document = read_document(file_name, &input.bytes);
        self.add_document(gate, &document, None);
        let parts = document.unreadable.iter();
        self.unreadable = parts.map(|part| gate.redact(&part.to_string())).collect();
        self.document_name = Some(input.name);
        Ok(())
    }

    fn add_staged_file(&mut self, gate: &Gate, path: &str, bytes: &[u8]) {
        // A `Documents` directory inside a repo is not a private path.
        let mut in_name = gate.scan(path);
        in_name.retain(|finding| finding.class != Class::PrivatePath);
        let name = if in_name.is_empty() {
            text::to_single_line(path)
        } else {
            text::to_single_line(&gate.redact(path))
        };
        self.add_findings(in_name, Some(&name), true);
        match text::decode(bytes) {
            Ok(content) if bytes.len() <= MAX_BYTES => {
                self.add_findings(gate.scan(&content), Some(&name), false)
            }
            _ if is_media(path, bytes) => self.skipped.push(name),
            _ if bytes.len() > MAX_BYTES => self.unreadable.push(name),
            _ => {
                let document = read_document("", bytes);
                self.add_document(gate, &document, Some(&name));
                self.unreadable
                    .extend((!document.unreadable.is_empty()).then_some(name));
            }
        }
    }

    fn describe(&self) -> String {
        let mut lines: Vec<String> = self.findings.iter().map(LocatedFinding::describe).collect();
        if self.document_name.is_some() {
            lines.extend(
                self.unreadable
                    .iter()
                    .map(|part| format!("Not read: {part}.")),
            );
        }
        if !self.skipped.is_empty() {
            lines.push(format!(
                "Not checked, since the wall reads only text: {}.",
                text::join_with_commas(&self.skipped)
            ));
        } else if lines.is_empty() {
            lines.push("Nothing found.".to_owned());
        }
        lines.join("\n")
    }

    fn into_result(self) -> Result<()> {
        let unchecked = match self.document_name {
            _ if self.unreadable.is_empty() => None,
            Some(name) if self.findings.is_empty() => {
                let parts = self.unreadable;
                return Err(CliError::CheckUnreadable { name, parts }.into());
            }
            // The report has listed the parts.
            Some(_) => None,
            None => Some(UncheckedFiles(self.unreadable)),
        };
        match (self.findings.len(), unchecked) {
            (0, None) => Ok(()),
            (0, Some(unchecked)) => Err(CliError::CheckIncomplete { unchecked }.into()),
            (finding_count, unchecked) => Err(CliError::CheckFindings {
                finding_count,
                unchecked,
            }
            .into()),
        }
    }
}

impl LocatedFinding {
    fn describe(&self) -> String {
        let Finding { class, line, .. } = self.finding;
        let file = self
            .file
            .as_ref()
            .map(|file| format!("{file}, "))
            .unwrap_or_default();
        let position = match self.location.as_str() {
            _ if self.in_name => "in its name".to_owned(),
            "" => format!("line {line}"),
            location => format!("{location}, line {line}"),
        };
        format!("{file}{position}: {}. {}", class.as_str(), class.remedy())
    }
}
