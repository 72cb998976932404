//! Parses Markdown into events that preserve the text of the source.
//!
//! Letters are full of paths, globs and diffs that CommonMark takes for markup, and its parser
//! discards surplus table cells, link definitions and backslashes. This module restores them.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::diff::find_diffs;

/// An event and its byte range in the source.
pub(super) type SourceEvent<'a> = (Event<'a>, Range<usize>);

pub(super) fn parse_events(source: &str) -> Vec<SourceEvent<'_>> {
    let diffs = find_diffs(source);
    let masked = mask_source(source, &diffs);
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | Options::ENABLE_STRIKETHROUGH;
    let mut builder = EventBuilder {
        source,
        masked: &masked,
        diffs: &diffs,
        events: Vec::new(),
        consumed_offset: 0,
        skipped_depth: 0,
        link_titles: Vec::new(),
        is_in_table: false,
    };
    for (event, range) in Parser::new_ext(&masked, options).into_offset_iter() {
        builder.handle_event(event, range);
    }
    builder.restore_definitions(source.len());
    builder.events
}

/// Returns the parser's input, which has the same byte offsets as `source`. Each diff becomes a
/// thematic break, and a `>` that is an operator or a prompt (`>= 3.2`, `>>> x`) becomes a letter.
fn mask_source(source: &str, diffs: &[Range<usize>]) -> String {
    let mut masked = String::with_capacity(source.len());
    for line in source.split_inclusive('\n') {
        let prefix_length = line.len() - line.trim_start_matches(is_container_prefix).len();
        let operator = line[..prefix_length]
            .match_indices('>')
            .find(|&(index, _)| {
                let rest = &line[index + 1..];
                rest.starts_with(">>") || rest.starts_with(|c: char| c != '>' && !c.is_whitespace())
            });
        match operator {
            Some((index, _)) => masked.extend([&line[..index], "x", &line[index + 1..]]),
            None => masked.push_str(line),
        }
    }
    for diff in diffs {
        masked.replace_range(diff.clone(), &"*".repeat(diff.len()));
    }
    masked
}

/// Whether `c` can be part of the block quote and list markers at the start of a line.
fn is_container_prefix(c: char) -> bool {
    matches!(
        c,
        ' ' | '\t' | '>' | '-' | '+' | '*' | '.' | ')' | '0'..='9'
    )
}

struct EventBuilder<'a, 'b> {
    source: &'a str,
    masked: &'b str,
    diffs: &'b [Range<usize>],
    events: Vec<SourceEvent<'a>>,
    /// The end of the source that `events` accounts for.
    consumed_offset: usize,
    /// The number of open tags in an element that was emitted as literal text.
    skipped_depth: usize,
    link_titles: Vec<String>,
    is_in_table: bool,
}

impl<'a> EventBuilder<'a, '_> {
    fn handle_event(&mut self, event: Event, range: Range<usize>) {
        match event {
            Event::Start(_) if self.skipped_depth > 0 => self.skipped_depth += 1,
            Event::End(_) if self.skipped_depth > 0 => self.skipped_depth -= 1,
            _ if self.skipped_depth > 0 => {}
            Event::Start(tag) => {
                self.restore_definitions(range.start);
                self.start_tag(tag.into_static(), range);
            }
            Event::End(tag) => {
                self.end_tag(tag, range.clone());
                self.consume(range.end);
            }
            leaf => {
                let is_escaped = self.get_gap(range.start).ends_with('\\');
                self.restore_definitions(range.start);
                self.add_leaf(leaf.into_static(), range.clone(), is_escaped);
                self.consume(range.end);
            }
        }
    }

    fn start_tag(&mut self, tag: Tag<'a>, range: Range<usize>) {
        let text = &self.source[range.clone()];
        match &tag {
            Tag::Emphasis | Tag::Strong | Tag::Strikethrough => {
                let delimiter = Delimiter::classify(self.source, &range, tag.to_end());
                if delimiter.is_styled {
                    self.events.push((Event::Start(tag), range.clone()));
                }
                return self.add_text(range.start..range.start + delimiter.visible_length);
            }
            Tag::Link {
                link_type,
                dest_url,
                title,
                ..
            }
            | Tag::Image {
                link_type,
                dest_url,
                title,
                ..
            } => {
                let is_inline = *link_type == LinkType::Inline;
                // As in `handlers[name](event)`.
                let is_subscript = text.starts_with('[')
                    && self.source[..range.start]
                        .ends_with(|c: char| c.is_ascii_alphanumeric() || "_])".contains(c));
                let is_decoded = !(text.contains(&**dest_url) && text.contains(&**title));
                if is_subscript || (is_inline && is_decoded) {
                    self.skipped_depth = 1;
                    return self.add_text(range);
                }
                self.link_titles.push(match is_inline && !title.is_empty() {
                    true => format!(" \"{title}\""),
                    false => String::new(),
                });
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(_)) => {
                self.consume(range.start + text.find('\n').unwrap_or(text.len()));
            }
            Tag::Table(_) => self.is_in_table = true,
            _ => {}
        }
        self.events.push((Event::Start(tag), range));
    }

    fn end_tag(&mut self, tag: TagEnd, range: Range<usize>) {
        let end = range.end..range.end;
        match tag {
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough => {
                let delimiter = Delimiter::classify(self.source, &range, tag);
                self.add_text(range.end - delimiter.visible_length..range.end);
                if !delimiter.is_styled {
                    return;
                }
            }
            TagEnd::Link | TagEnd::Image => {
                let title = self.link_titles.pop().filter(|title| !title.is_empty());
                self.events
                    .extend(title.map(|title| (Event::Text(title.into()), end)));
            }
            // The underline of a setext heading may be a conflict marker or a separator.
            TagEnd::Heading(_) => {
                if let Some((_, underline)) =
                    self.source[range.clone()].trim_end().rsplit_once('\n')
                {
                    let underline = underline.trim_start_matches([' ', '\t', '>']);
                    self.events.push((Event::HardBreak, end.clone()));
                    self.events.push((Event::Text(underline.into()), end));
                }
            }
            TagEnd::TableRow => self.restore_surplus_cells(range.end),
            TagEnd::Table => self.is_in_table = false,
            TagEnd::Item | TagEnd::List(_) | TagEnd::BlockQuote(_) => {
                self.restore_definitions(range.end);
            }
            _ => {}
        }
        self.events.push((Event::End(tag), range));
    }

    /// Takes all text from `source`, so that entities are not decoded and masks are undone.
    fn add_leaf(&mut self, event: Event<'a>, range: Range<usize>, is_escaped: bool) {
        let text = &self.source[range.clone()];
        let is_masked = *text != self.masked[range.clone()];
        let event = match event {
            Event::Text(_) if is_escaped && !(self.is_in_table && text.starts_with('|')) => {
                return self.add_text(range.start - 1..range.end);
            }
            Event::Text(_) if !text.is_empty() => Event::Text(text.into()),
            Event::Html(_) if is_masked => Event::Html(text.into()),
            Event::InlineHtml(_) if is_masked => Event::InlineHtml(text.into()),
            Event::Code(_) if is_masked => Event::Code(text.trim_matches('`').into()),
            // A shell command's line continuation.
            Event::HardBreak if text.starts_with('\\') => {
                self.add_text(range.start..range.start + 1);
                Event::HardBreak
            }
            Event::Rule => match self
                .diffs
                .binary_search_by_key(&range.start, |diff| diff.start)
            {
                Ok(index) => return self.add_diff(self.diffs[index].clone()),
                Err(_) => Event::Rule,
            },
            other => other,
        };
        self.events.push((event, range));
    }

    fn add_text(&mut self, range: Range<usize>) {
        self.consume(range.end);
        if !range.is_empty() {
            self.events
                .push((Event::Text(self.source[range.clone()].into()), range));
        }
    }

    fn add_diff(&mut self, range: Range<usize>) {
        let tag = Tag::CodeBlock(CodeBlockKind::Fenced("diff".into()));
        self.events.push((Event::Start(tag), range.clone()));
        self.add_text(range.clone());
        self.events.push((Event::End(TagEnd::CodeBlock), range));
    }

    /// Appends the cells beyond the header's column count to the row's last cell.
    fn restore_surplus_cells(&mut self, row_end: usize) {
        let surplus = self
            .get_gap(row_end)
            .trim_matches(|c: char| c == '|' || c.is_whitespace());
        if !surplus.is_empty() {
            let text = Event::Text(format!(" | {surplus}").into());
            let last_cell_end = self.events.len().saturating_sub(1);
            self.events
                .insert(last_cell_end, (text, self.consumed_offset..row_end));
        }
    }

    /// Emits the link definitions before `end`, for which the parser has no event. A line such as
    /// `[TODO]: refund` is one.
    fn restore_definitions(&mut self, end: usize) {
        let gap = self.get_gap(end);
        if gap.contains("]:")
            && let Some(index) = gap.find('[')
        {
            let mut offset = self.consumed_offset + index;
            self.events
                .push((Event::Start(Tag::Paragraph), offset..end));
            for line in gap[index..].split_inclusive('\n') {
                let content = line.trim_start_matches([' ', '\t', '>']);
                let start = offset + line.len() - content.len();
                offset += line.len();
                self.add_text(start..start + content.trim_end().len());
                self.events.push((Event::HardBreak, offset..offset));
            }
            self.events.push((Event::End(TagEnd::Paragraph), end..end));
        }
        self.consume(end);
    }

    /// Returns the source before `end` that no event accounts for.
    fn get_gap(&self, end: usize) -> &'a str {
        self.source
            .get(self.consumed_offset..end)
            .unwrap_or_default()
    }

    fn consume(&mut self, end: usize) {
        self.consumed_offset = self.consumed_offset.max(end);
    }
}

/// How to display a pair of emphasis or strikethrough delimiters.
struct Delimiter {
    is_styled: bool,
    /// The number of bytes to display at each end.
    visible_length: usize,
}

impl Delimiter {
    /// Only `**` around whole words is hidden. `*cache*` and `_id_` may be a glob and a name, and
    /// some terminals have no strikethrough, which would reverse the meaning of the text.
    fn classify(source: &str, range: &Range<usize>, tag: TagEnd) -> Self {
        let text = &source[range.clone()];
        let length = if tag == TagEnd::Strong || text.starts_with("~~") {
            2
        } else {
            1
        };
        let is_word_char = |c: char| c.is_ascii_alphanumeric() || "/\\".contains(c);
        let content = text.trim_matches(['*', '_', '~']);
        let is_prose = !source[..range.start].ends_with(|c| is_word_char(c) || ".=)]".contains(c))
            && !source[range.end..]
                .trim_start_matches('.')
                .starts_with(is_word_char)
            && !content.starts_with(['/', '.'])
            && !content.ends_with('/');
        let delimiter = &text[..length];
        Self {
            is_styled: is_prose && !matches!(delimiter, "__" | "~"),
            visible_length: if is_prose && delimiter == "**" {
                0
            } else {
                length
            },
        }
    }
}
