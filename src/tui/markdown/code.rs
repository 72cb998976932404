//! Code blocks. syntect only classifies tokens; the theme supplies the colours.

use std::collections::HashMap;

use ratatui::style::Style;
use syntect::easy::ScopeRegionIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use super::RenderOptions;
use crate::tui::lines::{self, Spans, styled_span};
use crate::tui::theme::Theme;

/// Longer lines, such as minified code, can take seconds to parse.
const MAX_HIGHLIGHTED_LINE_BYTES: usize = 500;

type StyleSelector = fn(&Theme) -> Style;

const SCOPE_STYLES: [(&str, StyleSelector); 7] = [
    ("comment", |theme| theme.comment),
    ("string", |theme| theme.string),
    ("constant", |theme| theme.number),
    ("keyword", |theme| theme.keyword),
    ("storage", |theme| theme.keyword),
    ("entity.name", |theme| theme.function),
    ("support", |theme| theme.function),
];

type Tokens = Vec<(Option<StyleSelector>, String)>;

/// Each block's tokens, line by line.
pub(crate) type Highlights = HashMap<CodeBlock, Vec<Tokens>>;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct CodeBlock {
    pub(super) language: String,
    pub(super) code: String,
}

impl CodeBlock {
    pub(super) fn new(language: String) -> Self {
        Self {
            language,
            code: String::new(),
        }
    }

    pub(super) fn is_diff(&self) -> bool {
        matches!(&*self.language, "diff" | "patch")
    }

    /// The style of `line` when the block has no highlights. A diff needs no grammar.
    pub(super) fn get_line_style(&self, line: &str, theme: &Theme) -> Style {
        match line.chars().next().filter(|_| self.is_diff()) {
            None | Some(' ') => Style::new(),
            Some('+') => theme.ok,
            Some('-') => theme.stale,
            Some(_) => theme.muted,
        }
    }

    /// Uses `fallback_lines` until the block's highlights are loaded.
    pub(super) fn render_lines(
        &self,
        fallback_lines: Vec<Spans>,
        options: &RenderOptions,
        width: usize,
    ) -> Vec<Spans> {
        let theme = options.theme;
        let styled = |(role, text): &(Option<StyleSelector>, String)| {
            styled_span(text, role.map_or(Style::new(), |role| role(theme)))
        };
        let source: Vec<Spans> = match options.highlights.get(self) {
            Some(lines) => lines
                .iter()
                .map(|tokens| tokens.iter().map(styled).collect())
                .collect(),
            None => fallback_lines,
        };
        let wrapped = source
            .iter()
            .flat_map(|line| lines::wrap_graphemes(line, width.saturating_sub(2)));
        wrapped
            .map(|line| [vec![styled_span("▏ ", theme.border)], line].concat())
            .collect()
    }

    fn tokenize(
        &self,
        syntaxes: &SyntaxSet,
        roles: &[(Scope, StyleSelector)],
    ) -> Option<Vec<Tokens>> {
        let mut parser = ParseState::new(syntaxes.find_syntax_by_token(&self.language)?);
        let mut stack = ScopeStack::new();
        let tokens_of = |line: &str| {
            if line.len() > MAX_HIGHLIGHTED_LINE_BYTES {
                return Some(vec![(None, line.to_owned())]);
            }
            let line = format!("{line}\n");
            let changes = parser.parse_line(&line, syntaxes).ok()?;
            let regions = ScopeRegionIterator::new(&changes, &line).map(|(text, change)| {
                stack.apply(change).ok()?;
                let role = stack.as_slice().iter().rev().find_map(|scope| {
                    roles
                        .iter()
                        .find(|(prefix, _)| prefix.is_prefix_of(*scope))
                        .map(|(_, role)| *role)
                });
                Some((role, text.trim_end_matches('\n').to_owned()))
            });
            regions.collect()
        };
        self.code.lines().map(tokens_of).collect()
    }
}

/// Slow: do not call it on the UI thread. The compiled grammars are large, so they are dropped on
/// return.
pub fn highlight_blocks(blocks: Vec<CodeBlock>) -> Highlights {
    if blocks.is_empty() {
        return Highlights::new();
    }
    let syntaxes = two_face::syntax::extra_newlines();
    let scoped = SCOPE_STYLES
        .iter()
        .filter_map(|(name, role)| Some((Scope::new(name).ok()?, *role)));
    let roles: Vec<(Scope, StyleSelector)> = scoped.collect();
    let highlighted = blocks.into_iter().filter_map(|block| {
        let tokens = block.tokenize(&syntaxes, &roles)?;
        Some((block, tokens))
    });
    highlighted.collect()
}
