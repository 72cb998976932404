//! Converts parser events to wrapped lines.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::events::parse_events;
use super::table::Table;
use super::{CodeBlock, RenderOptions, assign_link_number, get_item_marker, parse_language};
use crate::tui::lines::{self, Spans, blank_span, styled_span};

/// A source line of at least this length is assumed to be hard-wrapped, so its line break is
/// dropped.
const MIN_HARD_WRAPPED_LINE_BYTES: usize = 60;
/// Nested blocks are not indented further once the text would be narrower than this.
const MIN_TEXT_WIDTH: usize = 12;
const BULLET: &str = "• ";

/// `source` must be [`crate::text::to_printable`] text, so that its line breaks are all `\n`.
pub(crate) fn render_markdown(source: &str, options: &RenderOptions) -> Vec<Line<'static>> {
    let events = parse_events(source);
    let mut renderer = Renderer::new(source, options);
    renderer.has_signed_items = events.iter().any(|(event, range)| {
        *event == Event::Start(Tag::Item) && get_item_marker(&source[range.clone()]) == "+"
    });
    for (event, range) in events {
        renderer.handle_event(event, range);
    }
    renderer.finish()
}

/// Wraps `source` without interpreting any markup.
pub(crate) fn render_source(source: &str, options: &RenderOptions) -> Vec<Line<'static>> {
    let mut renderer = Renderer::new(source, options);
    for (line, range) in split_lines(source, 0..source.len()) {
        renderer.write_text(line.trim_end_matches('\n'), range, Style::new());
        renderer.flush_inline();
    }
    renderer.finish()
}

/// Returns each line of `text`, including its `\n`, with its part of `range`.
fn split_lines(text: &str, range: Range<usize>) -> impl Iterator<Item = (&str, Range<usize>)> {
    text.split_inclusive('\n')
        .scan(range.start, move |offset, line| {
            let start = std::mem::replace(offset, (*offset + line.len()).min(range.end));
            Some((line, start..*offset))
        })
}

/// The line prefix of a block quote or list item.
struct Indent {
    next: Span<'static>,
    rest: Span<'static>,
}

struct Renderer<'a> {
    options: &'a RenderOptions<'a>,
    source: &'a str,
    lines: Vec<Line<'static>>,
    inline: Spans,
    styles: Vec<Style>,
    indents: Vec<Indent>,
    list_depth: usize,
    /// Whether a list item starts with `+`, in which case `+` and `-` are signs and not bullets.
    has_signed_items: bool,
    link_targets: Vec<String>,
    open_links: Vec<usize>,
    code: Option<CodeBlock>,
    /// The completed lines of `code`, without syntax highlighting.
    code_lines: Vec<Spans>,
    table: Option<Table>,
    needs_blank_line: bool,
}

impl<'a> Renderer<'a> {
    fn new(source: &'a str, options: &'a RenderOptions<'a>) -> Self {
        Self {
            options,
            source,
            lines: Vec::new(),
            inline: Vec::new(),
            styles: Vec::new(),
            indents: Vec::new(),
            list_depth: 0,
            has_signed_items: false,
            link_targets: Vec::new(),
            open_links: Vec::new(),
            code: None,
            code_lines: Vec::new(),
            table: None,
            needs_blank_line: false,
        }
    }

    fn handle_event(&mut self, event: Event, range: Range<usize>) {
        let theme = self.options.theme;
        match event {
            Event::Start(tag) => self.start_tag(tag, &self.source[range]),
            Event::End(tag) => self.end_tag(tag),
            Event::Text(text) if self.code.is_some() => self.write_code(&text, range),
            Event::Text(text) => self.write_text(&text, range, Style::new()),
            Event::Code(text) => self.write_text(&text, range, theme.code),
            Event::InlineHtml(text) => self.write_text(&text, range, theme.muted),
            Event::Html(text) => {
                for (line, range) in split_lines(&text, range) {
                    self.write_text(line, range, theme.muted);
                    self.flush_inline();
                }
            }
            Event::SoftBreak => self.write_soft_break(range),
            Event::HardBreak => self.flush_inline(),
            Event::Rule => {
                self.flush_inline();
                self.emit_line(vec![styled_span(
                    "─".repeat(self.available_width()),
                    theme.border,
                )]);
                self.needs_blank_line = true;
            }
            Event::TaskListMarker(done) => {
                let (mark, style) = if done {
                    ("[x] ", theme.ok)
                } else {
                    ("[ ] ", theme.muted)
                };
                match self.indents.last_mut() {
                    Some(indent) if indent.next.content == BULLET => {
                        *indent = Indent {
                            next: styled_span(mark, style),
                            rest: blank_span(mark.len()),
                        };
                    }
                    _ => self.inline.push(styled_span(mark, style)),
                }
            }
            Event::InlineMath(_) | Event::DisplayMath(_) | Event::FootnoteReference(_) => {}
        }
    }

    fn start_tag(&mut self, tag: Tag, tag_source: &str) {
        let theme = self.options.theme;
        match tag {
            Tag::Heading { level, .. } => {
                self.flush_inline();
                self.push_style(if level as u8 <= 2 {
                    theme.heading
                } else {
                    theme.strong
                });
            }
            Tag::BlockQuote(_) => {
                self.push_indent(
                    styled_span("│ ", theme.muted),
                    styled_span("│ ", theme.muted),
                );
                self.push_style(Style::new().italic());
            }
            Tag::List(_) => {
                self.flush_inline();
                self.list_depth += 1;
            }
            Tag::Item => {
                let marker = match get_item_marker(tag_source) {
                    "-" | "*" if !self.has_signed_items => BULLET.to_owned(),
                    marker => format!("{marker} "),
                };
                let marker = styled_span(marker, theme.accent);
                if !self.push_indent(marker.clone(), blank_span(marker.width())) {
                    self.inline.push(marker);
                }
            }
            Tag::CodeBlock(kind) => {
                self.flush_inline();
                let first_line = tag_source.lines().next().unwrap_or_default();
                let info = first_line.trim_start_matches(['`', '~']);
                if kind.is_fenced() && info != first_line && !info.trim().is_empty() {
                    let label = format!("── {}", info.trim());
                    self.inline.push(styled_span(label, theme.muted));
                    self.flush_inline();
                }
                self.code = Some(CodeBlock::new(parse_language(&kind)));
            }
            Tag::Table(alignments) => {
                self.flush_inline();
                self.table = Some(Table::new(alignments));
            }
            Tag::TableHead => self.push_style(theme.strong),
            Tag::Emphasis => self.push_style(Style::new().italic()),
            Tag::Strong => self.push_style(theme.strong),
            Tag::Strikethrough => self.push_style(Style::new().crossed_out()),
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                self.open_links
                    .push(assign_link_number(&mut self.link_targets, &dest_url));
                self.push_style(theme.link);
            }
            _ => {}
        }
    }

    fn end_tag(&mut self, tag: TagEnd) {
        use TagEnd::*;
        let theme = self.options.theme;
        if matches!(
            tag,
            Heading(_)
                | BlockQuote(_)
                | TableHead
                | Emphasis
                | Strong
                | Strikethrough
                | Link
                | Image
        ) {
            self.styles.pop();
        }
        match tag {
            Link | Image => {
                let number = self.open_links.pop().unwrap_or_default();
                self.inline
                    .push(styled_span(format!("[{number}]"), theme.muted));
            }
            Item | BlockQuote(_) => {
                self.flush_inline();
                // An item with no content, such as the answer "42.", still shows its marker.
                if self
                    .indents
                    .last()
                    .is_some_and(|indent| indent.next != indent.rest)
                {
                    self.emit_line(Vec::new());
                }
                self.indents.pop();
            }
            List(_) => {
                self.list_depth -= 1;
                self.needs_blank_line |= self.list_depth == 0;
            }
            TableCell => self
                .table
                .iter_mut()
                .for_each(|table| table.add_cell(std::mem::take(&mut self.inline))),
            Paragraph | Heading(_) | HtmlBlock | CodeBlock | Table => {
                if self.code.is_some() && !self.inline.is_empty() {
                    self.code_lines.push(std::mem::take(&mut self.inline));
                }
                self.flush_inline();
                let width = self.available_width();
                let code_lines = std::mem::take(&mut self.code_lines);
                let code = self
                    .code
                    .take()
                    .map(|block| block.render_lines(code_lines, self.options, width));
                let table = self
                    .table
                    .take()
                    .map(|table| table.render_lines(theme, width));
                code.or(table)
                    .into_iter()
                    .flatten()
                    .for_each(|line| self.emit_line(line));
                self.needs_blank_line = true;
            }
            _ => {}
        }
    }

    fn push_style(&mut self, style: Style) {
        self.styles.push(self.current_style().patch(style));
    }

    fn current_style(&self) -> Style {
        self.styles.last().copied().unwrap_or_default()
    }

    fn write_code(&mut self, text: &str, range: Range<usize>) {
        let Some(mut block) = self.code.take() else {
            return;
        };
        block.code.push_str(text);
        for (line, range) in split_lines(text, range) {
            let style = block.get_line_style(line, self.options.theme);
            self.write_text(line.trim_end_matches('\n'), range, style);
            if line.ends_with('\n') {
                self.code_lines.push(std::mem::take(&mut self.inline));
            }
        }
        self.code = Some(block);
    }

    /// Joins the lines of hard-wrapped prose. Other lines keep their break and their indentation.
    fn write_soft_break(&mut self, range: Range<usize>) {
        let previous_line = self.source[..range.start].rsplit('\n').next();
        let rest = &self.source[range.end..];
        let content = rest.trim_start_matches([' ', '\t']);
        // In a list or a block quote, the indentation belongs to the container.
        let indentation = match self.indents.is_empty() {
            true => &rest[..rest.len() - content.len()],
            false => "",
        };
        if previous_line.is_some_and(|line| line.len() >= MIN_HARD_WRAPPED_LINE_BYTES)
            && indentation.is_empty()
            && !content.starts_with(['+', '-', '$', '/', '|'])
        {
            return self.inline.push(blank_span(1));
        }
        self.flush_inline();
        if !indentation.is_empty() {
            self.inline.push(styled_span(indentation, Style::new()));
        }
    }

    /// Appends inline text, styling the byte ranges of wall findings.
    fn write_text(&mut self, text: &str, range: Range<usize>, style: Style) {
        let style = self.current_style().patch(style);
        let marked = style.patch(self.options.theme.finding);
        let first = self
            .options
            .finding_ranges
            .partition_point(|mark| mark.end <= range.start);
        let mut marks = self.options.finding_ranges[first..]
            .iter()
            .take_while(|mark| mark.start < range.end);
        let Some(start) = self
            .source
            .get(range.clone())
            .and_then(|source| source.find(text))
            .map(|offset| range.start + offset)
        else {
            return self.inline.push(styled_span(
                text,
                if marks.next().is_some() {
                    marked
                } else {
                    style
                },
            ));
        };
        let to_text_offset = |offset: usize| text.floor_char_boundary(offset.saturating_sub(start));
        let mut written = 0;
        for mark in marks {
            let (from, to) = (
                to_text_offset(mark.start).max(written),
                to_text_offset(mark.end).max(written),
            );
            self.inline.extend([
                styled_span(&text[written..from], style),
                styled_span(&text[from..to], marked),
            ]);
            written = to;
        }
        self.inline.push(styled_span(&text[written..], style));
    }

    fn available_width(&self) -> usize {
        let indent_width: usize = self.indents.iter().map(|indent| indent.rest.width()).sum();
        self.options.width.saturating_sub(indent_width)
    }

    /// Returns whether the indent fits. One that does not is empty.
    fn push_indent(&mut self, next: Span<'static>, rest: Span<'static>) -> bool {
        self.flush_inline();
        self.emit_pending_blank_line();
        let fits = self.available_width() >= MIN_TEXT_WIDTH + rest.width();
        self.indents.push(if fits {
            Indent { next, rest }
        } else {
            Indent {
                next: blank_span(0),
                rest: blank_span(0),
            }
        });
        fits
    }

    fn flush_inline(&mut self) {
        let inline = std::mem::take(&mut self.inline);
        if !inline.is_empty() {
            lines::wrap_words(&inline, self.available_width())
                .into_iter()
                .for_each(|line| self.emit_line(line));
        }
    }

    fn emit_pending_blank_line(&mut self) {
        if std::mem::take(&mut self.needs_blank_line) {
            self.lines.push(
                self.indents
                    .iter()
                    .map(|indent| indent.rest.clone())
                    .collect(),
            );
        }
    }

    fn emit_line(&mut self, line: Spans) {
        self.emit_pending_blank_line();
        let indents = self.indents.iter_mut();
        let prefix = indents.map(|indent| std::mem::replace(&mut indent.next, indent.rest.clone()));
        self.lines.push(prefix.chain(line).collect());
    }

    fn finish(mut self) -> Vec<Line<'static>> {
        self.flush_inline();
        let theme = self.options.theme;
        self.lines
            .extend(self.link_targets.first().map(|_| Line::default()));
        for (number, target) in (1..).zip(&self.link_targets) {
            let label = styled_span(format!("[{number}] "), theme.muted);
            let width = self.options.width.saturating_sub(label.width());
            self.lines.extend(lines::indent_hanging(
                vec![label],
                lines::wrap_graphemes(&[styled_span(target, theme.accent)], width),
            ));
        }
        self.lines
    }
}
