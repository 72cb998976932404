//! The state of the thread in the detail pane.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use ratatui::text::Line;

use super::{ItemKey, Scroll, offset_clamped};
use crate::mail::Id;
use crate::query::views::LetterView;
use crate::text;
use crate::tui::markdown::{self, CodeBlock, Highlights, RenderOptions};
use crate::tui::theme::Theme;

type RenderedLines = Rc<[Line<'static>]>;

#[derive(Default)]
pub(crate) struct Reader {
    /// The key of the displayed list row.
    pub row_key: Option<ItemKey>,
    /// Oldest first.
    pub letters: Vec<LetterView>,
    pub current_id: Option<Id>,
    pub is_expanded: bool,
    pub scroll: Scroll,
    /// Whether bodies are displayed without interpreting their Markdown.
    pub(crate) shows_source: bool,
    highlights: Highlights,
    /// Each body's rendered lines, with the width that they were wrapped to.
    render_cache: RefCell<HashMap<Id, (usize, RenderedLines)>>,
}

impl Reader {
    pub(crate) fn new(row: Option<ItemKey>, current: Option<Id>) -> Self {
        Self {
            row_key: row,
            current_id: current,
            ..Self::default()
        }
    }

    pub(crate) fn current_index(&self) -> Option<usize> {
        self.letters
            .iter()
            .position(|letter| Some(&letter.id) == self.current_id.as_ref())
    }

    pub(crate) fn current_letter(&self) -> Option<&LetterView> {
        self.letters.get(self.current_index()?)
    }

    pub(crate) fn select_letter(&mut self, index: usize) {
        self.current_id = self.letters.get(index).map(|letter| letter.id.clone());
        self.is_expanded = false;
        self.scroll.scroll_to(0);
    }

    pub(crate) fn move_selection(&mut self, delta: isize) {
        self.select_letter(offset_clamped(
            self.current_index().unwrap_or(0),
            delta,
            self.letters.len(),
        ));
    }

    pub(crate) fn toggle_source(&mut self) {
        self.shows_source ^= true;
        self.clear_render_cache();
    }

    /// Replaces the thread, and returns the code blocks that still need highlighting.
    pub(crate) fn replace_letters(&mut self, mut letters: Vec<LetterView>) -> Vec<CodeBlock> {
        let mut blocks = Vec::new();
        for (index, letter) in letters.iter_mut().enumerate() {
            letter.body = letter.body.as_deref().map(text::to_printable);
            if self.letters.get(index).map(|cached| &cached.body) != Some(&letter.body) {
                self.render_cache.get_mut().remove(&letter.id);
                let fenced = letter
                    .body
                    .iter()
                    .filter(|body| body.contains("```") || body.contains("~~~"));
                blocks.extend(fenced.flat_map(|body| markdown::extract_code_blocks(body)));
            }
        }
        self.letters = letters;
        if self.current_index().is_none() {
            self.current_id = self.letters.last().map(|letter| letter.id.clone());
        }
        blocks.retain(|block| !self.highlights.contains_key(block));
        blocks
    }

    pub(crate) fn add_highlights(&mut self, highlights: Highlights) {
        self.highlights.extend(highlights);
        self.clear_render_cache();
    }

    pub(crate) fn clear_render_cache(&mut self) {
        self.render_cache.get_mut().clear();
    }

    pub(crate) fn render_body(
        &self,
        letter: &LetterView,
        theme: &Theme,
        columns: usize,
    ) -> RenderedLines {
        let mut rendered = self.render_cache.borrow_mut();
        if let Some((_, lines)) = rendered
            .get(&letter.id)
            .filter(|(width, _)| *width == columns)
        {
            return lines.clone();
        }
        let options = RenderOptions {
            theme,
            width: columns,
            highlights: &self.highlights,
            finding_ranges: &[],
        };
        let body = letter.body.as_deref().unwrap_or_default();
        let lines: RenderedLines = match self.shows_source {
            true => markdown::render_source(body, &options).into(),
            false => markdown::render_markdown(body, &options).into(),
        };
        rendered.insert(letter.id.clone(), (columns, lines.clone()));
        lines
    }
}
