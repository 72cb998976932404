//! Runs every detector over a text, and converts the matches to findings or redactions.

use super::allowlist::Allowlist;
use super::detectors::{self, Match, PrivateMatters, PrivateTerms};
use super::preprocess::{MaskedText, NormalisedText, ScanContext};
use super::{Class, Finding};

pub(super) struct Scanner {
    terms: PrivateTerms,
    allowlist: Allowlist,
    private_matters: PrivateMatters,
}

impl Scanner {
    pub(super) fn new(private_terms: &[String], allowed: &[String]) -> Self {
        Self {
            terms: PrivateTerms::new(private_terms),
            allowlist: Allowlist::new(allowed),
            private_matters: PrivateMatters::default(),
        }
    }

    pub(super) fn scan(&self, text: &str) -> Vec<Finding> {
        let mut prose = NormalisedText::new(text);
        let mut matches = self.find_matches(text, &prose);
        let masked = MaskedText::new(text);
        if let Some(masked) = &masked {
            // Git stores the raw bytes, in which a token may start with a sequence's last letter.
            // Any other raw match that contains a sequence mistook it for part of a value.
            matches.retain(|matched| {
                !masked.has_sequence_in(matched.span.start + 1..matched.span.end)
            });
            prose = NormalisedText::new(&masked.joined);
            matches.extend(self.find_matches(&masked.joined, &prose));
            let separated = NormalisedText::new(&masked.separated);
            matches.extend(self.find_matches(&masked.separated, &separated));
        }
        let sentences = map_spans_to_source(self.private_matters.find_matches(&prose.text), &prose);
        matches.extend(subtract_matches(text, &sentences, &matches));
        merge_matches(text, matches)
    }

    fn find_matches(&self, text: &str, normalised: &NormalisedText) -> Vec<Match> {
        let context = ScanContext::new(&normalised.text);
        let mut matches = detectors::find_matches(&context);
        matches.retain(|matched| {
            !self
                .allowlist
                .contains(matched.class, &context.lower[matched.span.clone()])
        });
        matches.extend(self.terms.find_matches(context.text));
        let mut matches = map_spans_to_source(matches, normalised);
        // What looks like an escape may be a term's first letters, as in `clients\nova`.
        if !self.terms.is_empty() && text.contains(['\\', '%', '*', '~', '<']) {
            let literal = NormalisedText::from_literal(text);
            matches.extend(map_spans_to_source(
                self.terms.find_matches(&literal.text),
                &literal,
            ));
        }
        matches
    }

    /// Removing a value can join its neighbours into a new match, so this repeats until there are
    /// no findings. Later rounds double a margin, which bounds their number on adversarial input.
    pub(super) fn redact(&self, text: &str) -> String {
        const EXACT_ROUNDS: u32 = 6;
        let mut text = text.to_owned();
        for round in 0_u32.. {
            let findings = self.scan(&text);
            if findings.is_empty() {
                break;
            }
            let margin = round.checked_sub(EXACT_ROUNDS).map_or(0, |late| 16 << late);
            text = self.replace_findings(&text, &findings, margin);
        }
        text
    }

    fn replace_findings(&self, text: &str, findings: &[Finding], margin: usize) -> String {
        let mut notes = std::collections::BTreeMap::new();
        let mut redacted = String::with_capacity(text.len());
        let mut done = 0;
        for finding in findings {
            let start = text.floor_char_boundary(finding.start.saturating_sub(margin));
            redacted.push_str(text.get(done..start).unwrap_or_default());
            if margin == 0 {
                redacted.push_str(
                    notes
                        .entry(finding.class)
                        .or_insert_with(|| self.format_placeholder(finding.class)),
                );
            }
            done = text.ceil_char_boundary(finding.end + margin);
        }
        redacted + &text[done..]
    }

    /// The replacement for a value of `class`, unless that text contains a private term.
    fn format_placeholder(&self, class: Class) -> String {
        let note = format!("[removed {}]", class.as_str());
        if self.terms.find_matches(&note).is_empty() {
            note
        } else {
            "[...]".to_owned()
        }
    }
}

fn map_spans_to_source(mut matches: Vec<Match>, normalised: &NormalisedText) -> Vec<Match> {
    for matched in &mut matches {
        matched.span = normalised.map_to_source(&matched.span);
    }
    matches
}

/// Returns the parts of `sentences` outside `values`. If the two were merged, one class would be
/// lost, and always allowing the value would publish the sentence around it.
fn subtract_matches(text: &str, sentences: &[Match], values: &[Match]) -> Vec<Match> {
    if sentences.is_empty() {
        return Vec::new();
    }
    let mut is_value = vec![false; text.len()];
    for value in values {
        is_value[value.span.clone()].fill(true);
    }
    let mut parts = Vec::new();
    for sentence in sentences {
        let mut start = sentence.span.start;
        for run in is_value[sentence.span.clone()].chunk_by(bool::eq) {
            let span = start..start + run.len();
            start = span.end;
            if !run[0] && text[span.clone()].contains(char::is_alphanumeric) {
                parts.push(Match { span, ..*sentence });
            }
        }
    }
    parts
}

/// Merges overlapping matches into one finding of the most restrictive class.
fn merge_matches(text: &str, mut matches: Vec<Match>) -> Vec<Finding> {
    matches.sort_by_key(|matched| (matched.span.start, matched.class));
    let mut findings: Vec<Finding> = Vec::new();
    for Match { class, rule, span } in matches {
        match findings.last_mut() {
            Some(last) if span.start < last.end => {
                last.end = last.end.max(span.end);
                if class < last.class {
                    (last.class, last.rule) = (class, rule);
                }
            }
            last => {
                let (from, line) = last.map_or((0, 1), |last| (last.start, last.line));
                findings.push(Finding {
                    class,
                    rule,
                    start: span.start,
                    end: span.end,
                    line: line + count_line_breaks(&text[from..span.start]),
                });
            }
        }
    }
    findings
}

/// A bare carriage return ends a line too.
fn count_line_breaks(text: &str) -> usize {
    text.matches(['\n', '\r']).count() - text.matches("\r\n").count()
}
