//! Splits normalised text into sentences of tokens.

use std::ops::Range;

/// A line at least this long is hard-wrapped if the next starts with a letter.
const MIN_WRAPPED_LINE_BYTES: usize = 50;
const MAX_LABEL_TOKENS: usize = 8;
/// A full stop after one of these does not end a sentence. The letters are those of "e.g.".
const ABBREVIATIONS: [&str; 9] = ["Mr", "Mrs", "Ms", "Dr", "Prof", "St", "vs", "e", "g"];
/// Redaction removes a sentence's full stop with it, so its placeholder is a boundary too.
const PLACEHOLDER: &str = "[removed private-matter]";

struct Sentence<'a> {
    /// Without the list, quote or heading markers before it.
    span: Range<usize>,
    tokens: Vec<&'a str>,
}

/// Calls `visit` with each sentence's span and tokens.
///
/// The tokens start with those of the labels that the sentence is under: a short heading above its
/// paragraph, and a `Label:` at the start of its line. That is how the model can tell a persona's
/// second sentence from a colleague's.
pub(super) fn visit_sentences(text: &str, mut visit: impl FnMut(Range<usize>, &[&str])) {
    let mut section_label = Vec::new();
    let mut has_section_body = false;
    for line in join_wrapped_lines(text) {
        let sentences = split_line(text, line);
        let Some(first) = sentences.first() else {
            if has_section_body {
                section_label.clear();
            }
            continue;
        };
        let is_short = sentences.len() == 1 && first.tokens.len() <= MAX_LABEL_TOKENS;
        if is_short && matches!(first.tokens[..], ["#", ..] | [.., ":"]) {
            visit(first.span.clone(), &first.tokens);
            section_label.clone_from(&first.tokens);
            section_label.retain(|&token| token != "#" && token != ":");
            section_label.push(":");
            has_section_body = false;
            continue;
        }
        has_section_body = true;
        let mut head = first.tokens.iter().take(MAX_LABEL_TOKENS);
        let label_length = head.position(|&token| token == ":").map_or(0, |at| at + 1);
        for (index, sentence) in sentences.iter().enumerate() {
            let line_label = &first.tokens[..if index == 0 { 0 } else { label_length }];
            let tokens = [&section_label[..], line_label, &sentence.tokens[..]].concat();
            visit(sentence.span.clone(), &tokens);
        }
    }
}

/// Returns the span of each line, with hard-wrapped lines joined.
fn join_wrapped_lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut lines = text.split('\n').peekable();
    let mut offset = 0;
    std::iter::from_fn(move || {
        let start = offset;
        let mut line = lines.next()?;
        offset += line.len() + 1;
        while line.len() >= MIN_WRAPPED_LINE_BYTES
            && let Some(next) = lines.next_if(|next| {
                next.trim_start_matches(' ')
                    .starts_with(|c: char| c.is_ascii_alphabetic())
            })
        {
            line = next;
            offset += line.len() + 1;
        }
        Some(start..offset - 1)
    })
}

fn split_line(text: &str, line: Range<usize>) -> Vec<Sentence<'_>> {
    let text = &text[..line.end];
    let mut sentences: Vec<Sentence> = Vec::new();
    let (mut is_open, mut has_terminator) = (false, false);
    let mut offset = line.start;
    loop {
        let rest = text[offset..].trim_start_matches([' ', '\n']);
        let start = text.len() - rest.len();
        if rest.is_empty() {
            return sentences;
        }
        if rest.starts_with(PLACEHOLDER) {
            (offset, is_open, has_terminator) = (start + PLACEHOLDER.len(), false, false);
            continue;
        }
        offset = find_token_end(text, start);
        let token = &text[start..offset];
        let mut sentence = sentences.pop_if(|_| is_open).unwrap_or(Sentence {
            span: start..start,
            tokens: Vec::new(),
        });
        has_terminator = match token {
            "!" | "?" => true,
            "." => !ABBREVIATIONS.contains(sentence.tokens.last().unwrap_or(&"")),
            "\"" | "'" | ")" => has_terminator,
            _ => false,
        };
        if matches!(&text[sentence.span.clone()], "-" | "*" | "#" | ">") {
            sentence.span.start = start;
        }
        sentence.span.end = offset;
        sentence.tokens.push(token);
        sentences.push(sentence);
        is_open = !(has_terminator && text[offset..].starts_with([' ', '\n']));
        has_terminator &= is_open;
    }
}

/// A token is a word, a clitic such as `'s`, a number with its separators, or one other character.
fn find_token_end(text: &str, start: usize) -> usize {
    let bytes = text.as_bytes();
    let is_letter = |index: usize| bytes.get(index).is_some_and(u8::is_ascii_alphabetic);
    let is_digit = |index: usize| bytes.get(index).is_some_and(u8::is_ascii_digit);
    let is_clitic =
        bytes[start] == b'\'' && start > 0 && is_letter(start - 1) && is_letter(start + 1);
    let mut end = text.ceil_char_boundary(start + 1);
    if is_letter(start) || is_clitic {
        while is_letter(end) {
            end += 1;
        }
    } else if is_digit(start) {
        while is_digit(end) || matches!(bytes.get(end), Some(b',' | b'.')) && is_digit(end + 1) {
            end += 1;
        }
    }
    end
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list_sentences(text: &str) -> Vec<(&str, String)> {
        let mut sentences = Vec::new();
        visit_sentences(text, |span, tokens| {
            sentences.push((&text[span], tokens.join(" ")));
        });
        sentences
    }

    #[test]
    fn splits_at_terminators_but_not_at_abbreviations_or_decimals() {
        assert_eq!(
            list_sentences("- Dr. Wu's fee is £1,200.50. \"Really?\" Yes"),
            [
                (
                    "Dr. Wu's fee is £1,200.50.",
                    "- Dr . Wu 's fee is £ 1,200.50 .".to_owned()
                ),
                ("\"Really?\"", "\" Really ? \"".to_owned()),
                ("Yes", "Yes".to_owned()),
            ]
        );
    }

    #[test]
    fn joins_only_hard_wrapped_lines() {
        let wrapped = "The workshop moves to the second week of March since\nthe room is taken";
        let text = format!("Hi\n{wrapped}\nBye");
        let spans: Vec<&str> = list_sentences(&text).iter().map(|pair| pair.0).collect();
        assert_eq!(spans, ["Hi", wrapped, "Bye"]);
    }

    #[test]
    fn labels_reach_to_the_end_of_their_line_or_paragraph() {
        let sentences = list_sentences("## Cast\n\nAna: one. Two\nThree\n\nFour");
        let tokens: Vec<&str> = sentences.iter().map(|pair| pair.1.as_str()).collect();
        assert_eq!(
            tokens,
            [
                "# # Cast",
                "Cast : Ana : one .",
                "Cast : Ana : Two",
                "Cast : Three",
                "Four"
            ]
        );
    }
}
