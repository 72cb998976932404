//! A column of wrapped text, built in full and then drawn into a scrollable pane.

use std::ops::Range;

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

use crate::text;
use crate::tui::action::Action;
use crate::tui::lines::{self, Spans, styled_span};
use crate::tui::markdown::{self, Highlights, RenderOptions};
use crate::tui::state::{App, MouseTarget};
use crate::tui::theme::Theme;

pub(super) struct Page<'a> {
    pub app: &'a App,
    pub theme: &'a Theme,
    pub width: usize,
    /// The width of the label column of a field.
    pub label_width: usize,
    pub lines: Vec<Line<'static>>,
    pub mouse_targets: Vec<(usize, MouseTarget)>,
}

impl<'a> Page<'a> {
    pub(super) fn new(app: &'a App, area: Rect) -> Self {
        Self {
            app,
            theme: &app.preferences.theme,
            width: area.width.into(),
            label_width: 8,
            lines: Vec::new(),
            mouse_targets: Vec::new(),
        }
    }

    pub(super) fn add_spans(&mut self, spans: Spans) {
        self.add_hanging(Vec::new(), spans);
    }

    /// Adds each line of `text`, wrapped.
    pub(super) fn add_text(&mut self, text: &str, style: Style) {
        for line in text.lines() {
            match line.strip_prefix("• ") {
                Some(item) => self.add_hanging(
                    vec![styled_span("• ", self.theme.accent)],
                    vec![styled_span(item, style)],
                ),
                None => self.add_spans(vec![styled_span(line, style)]),
            }
        }
    }

    pub(super) fn add_hanging(&mut self, first: Spans, rest: Spans) {
        let width = self.width.saturating_sub(lines::measure_width(&first));
        self.lines.extend(lines::indent_hanging(
            first,
            lines::wrap_words(&rest, width),
        ));
    }

    pub(super) fn add_field(&mut self, label: &str, value: Spans) {
        self.add_hanging(
            vec![styled_span(
                format!("{label:0$}", self.label_width),
                self.theme.muted,
            )],
            value,
        );
    }

    /// Adds one line with `right` right-aligned.
    pub(super) fn add_justified(&mut self, left: Spans, right: Spans) {
        self.lines
            .push(lines::justify_spans(left, right, self.width).into());
    }

    /// Adds a field with `right` right-aligned on the same line, or on the next if it does not fit.
    pub(super) fn add_justified_field(&mut self, label: &str, value: Spans, right: Spans) {
        if self.label_width + lines::measure_width(&value) + lines::measure_width(&right) + 2
            > self.width
        {
            self.add_field(label, value);
            return self.add_field("", right);
        }
        let label = styled_span(format!("{label:0$}", self.label_width), self.theme.muted);
        self.add_justified([vec![label], value].concat(), right);
    }

    /// Adds a blank line, unless it would be the first line or follow another blank line.
    pub(super) fn add_blank_line(&mut self) {
        if self.lines.last().is_some_and(|line| !line.spans.is_empty()) {
            self.lines.push(Line::default());
        }
    }

    pub(super) fn add_rule(&mut self) {
        self.lines
            .push(styled_span("─".repeat(self.width), self.theme.border).into());
    }

    pub(super) fn add_heading(&mut self, title: &str) {
        self.add_blank_line();
        self.add_compact_heading(title);
    }

    /// Adds a heading with no blank line above it.
    pub(super) fn add_compact_heading(&mut self, title: &str) {
        self.add_justified(
            vec![styled_span(title.to_uppercase(), self.theme.muted.bold())],
            Vec::new(),
        );
    }

    pub(super) fn add_markdown(&mut self, source: &str, finding_ranges: &[Range<usize>]) {
        let sanitised = text::to_printable(source);
        // The ranges index the unsanitised source, so they are invalid if sanitising changed it.
        let finding_ranges = if sanitised == source {
            finding_ranges
        } else {
            &[]
        };
        let options = RenderOptions {
            theme: self.theme,
            width: self.width,
            highlights: &Highlights::new(),
            finding_ranges,
        };
        let shows_source = self.app.reader.shows_source && self.app.composer.is_none();
        self.lines.extend(match shows_source {
            true => markdown::render_source(&sanitised, &options),
            false => markdown::render_markdown(&sanitised, &options),
        });
    }

    /// Sets the mouse target of the next line to be added.
    pub(super) fn set_next_line_target(&mut self, target: MouseTarget) {
        self.mouse_targets.push((self.lines.len(), target));
    }

    /// Adds a sentence that starts with the key of `action`, such as "c writes a letter."
    pub(super) fn add_key_hint(&mut self, action: Action, description: &str) {
        if let Some(key) = self.app.get_key_label(action) {
            self.set_next_line_target(MouseTarget::Action(action));
            self.add_hanging(
                vec![styled_span(key + " ", self.theme.key)],
                vec![lines::plain_span(description)],
            );
        }
    }
}
