//! Renders Markdown as terminal lines. HTML, comments and link targets are all displayed.

mod code;
mod diff;
mod events;
mod renderer;
mod table;

use std::ops::Range;

pub use code::highlight_blocks;
pub(super) use code::{CodeBlock, Highlights};
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};
pub(super) use renderer::{render_markdown, render_source};

use self::events::parse_events;
use super::theme::Theme;
use crate::platform::desktop::is_web_url;
use crate::text;

pub(super) struct RenderOptions<'a> {
    pub theme: &'a Theme,
    pub width: usize,
    pub highlights: &'a Highlights,
    /// Sorted byte ranges of the source to style as wall findings.
    pub finding_ranges: &'a [Range<usize>],
}

fn parse_language(kind: &CodeBlockKind) -> String {
    match kind {
        CodeBlockKind::Fenced(info) => info
            .split([' ', ','])
            .next()
            .unwrap_or_default()
            .to_lowercase(),
        CodeBlockKind::Indented => String::new(),
    }
}

/// Returns the bullet or number that starts the source of a list `item`, such as `-` or `7)`.
fn get_item_marker(item: &str) -> &str {
    let item = item.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
    let digit_count = item.bytes().take_while(u8::is_ascii_digit).count();
    text::truncate_bytes(item, digit_count + 1)
}

/// Returns the start of `source` as one line, without markup.
pub(super) fn extract_excerpt(source: &str) -> String {
    const MAX_BYTES: usize = 300;
    let start = text::to_printable(text::truncate_bytes(source.trim_start(), MAX_BYTES));
    let pieces = parse_events(&start)
        .into_iter()
        .map(|(event, range)| match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                text.into_string()
            }
            Event::Start(Tag::Item) => format!("{} ", get_item_marker(&start[range])),
            Event::End(
                TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link,
            )
            | Event::Start(_) => String::new(),
            _ => " ".to_owned(),
        });
    text::to_single_line(&pieces.collect::<String>())
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

/// Returns the code blocks that need syntax highlighting.
pub(super) fn extract_code_blocks(source: &str) -> Vec<CodeBlock> {
    let (mut blocks, mut current_block) = (Vec::new(), None);
    for (event, _) in parse_events(source) {
        match (event, &mut current_block) {
            (Event::Start(Tag::CodeBlock(kind)), _) => {
                current_block = Some(CodeBlock::new(parse_language(&kind)))
            }
            (Event::Text(text), Some(block)) => block.code.push_str(&text),
            (Event::End(TagEnd::CodeBlock), _) => blocks.extend(current_block.take()),
            _ => {}
        }
    }
    blocks.retain(|block| !block.language.is_empty() && !block.is_diff());
    blocks
}

/// Returns the link targets in the order in which [`render_markdown`] numbers them, then the bare
/// URLs.
pub(super) fn extract_links(source: &str) -> Vec<String> {
    let (mut targets, mut words) = (Vec::new(), String::new());
    for (event, _) in parse_events(source) {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                assign_link_number(&mut targets, &dest_url);
            }
            Event::Text(text) => words.push_str(&text),
            _ => words.push(' '),
        }
    }
    for word in words.split_whitespace() {
        let word = word
            .trim_start_matches(['(', '"'])
            .trim_end_matches(['.', ',', ';', ':', ')', '"', '!', '?']);
        if is_web_url(word) {
            assign_link_number(&mut targets, word);
        }
    }
    targets
}

fn assign_link_number(targets: &mut Vec<String>, target: &str) -> usize {
    let target = text::to_single_line(target);
    let known = targets.iter().position(|known| *known == target);
    known.unwrap_or_else(|| {
        targets.push(target);
        targets.len() - 1
    }) + 1
}

#[cfg(test)]
mod tests;
