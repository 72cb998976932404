//! Detects credentials in an SQL `INSERT`, where a column list labels the values by position.

use std::ops::Range;

use super::assignment::find_name_end;
use super::credential::{LabelConfidence, is_credential};
use super::word::read_word;
use crate::wall::Class;
use crate::wall::detectors::Match;
use crate::wall::preprocess::{KeywordCategory, KeywordMatch, ScanContext};

const MAX_COLUMN_LIST_BYTES: usize = 400;

pub(super) fn find_inserted_secrets(context: &ScanContext) -> Vec<Match> {
    let starts: Vec<usize> = context
        .lower
        .match_indices("insert into ")
        .map(|(offset, _)| offset)
        .collect();
    let ends = starts.iter().copied().skip(1).chain([context.text.len()]);
    let statements = starts
        .iter()
        .zip(ends)
        .filter_map(|(&start, end)| match_statement(context, start..end));
    statements
        .flatten()
        .map(|span| Match::new(Class::Secret, "secret-assigned", span))
        .collect()
}

fn match_statement(context: &ScanContext, statement: Range<usize>) -> Option<Vec<Range<usize>>> {
    let head = context.text_after(statement.start, MAX_COLUMN_LIST_BYTES.min(statement.len()));
    let columns = statement.start + head.find('(')?..statement.start + head.find(')')?;
    let is_label = |keyword: &&KeywordMatch| {
        keyword.has_any_category(&[KeywordCategory::Password, KeywordCategory::Token])
            && find_name_end(context, keyword).is_some()
    };
    let labels: Vec<(usize, &KeywordMatch)> = context
        .keywords_in(&(columns.start..columns.end.max(columns.start)))
        .iter()
        .filter(is_label)
        .map(|label| {
            (
                context.text[columns.start..label.span.start]
                    .matches(',')
                    .count(),
                label,
            )
        })
        .collect();
    let mut spans = Vec::new();
    let (mut offset, mut depth, mut column_index) = (columns.end + 1, 0_usize, 0);
    while offset < statement.end && !labels.is_empty() {
        match context.byte_at(offset) {
            b';' => break,
            b'(' if depth == 0 => (depth, column_index) = (1, 0),
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            b',' if depth == 1 => column_index += 1,
            quote @ (b'\'' | b'"') if depth > 0 => {
                if let Some((_, label)) = labels.iter().find(|(index, _)| *index == column_index)
                    && let Some(word) = read_word(context, offset, false)
                    && is_credential(context, label, &word, LabelConfidence::Literal)
                {
                    spans.push(word.span);
                }
                offset = context.skip_while(offset + 1, |byte| byte != quote);
            }
            _ => {}
        }
        offset += 1;
    }
    Some(spans)
}
