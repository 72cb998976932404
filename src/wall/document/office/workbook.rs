//! Reads the cells of Excel's sheets as tables.

use std::collections::{BTreeSet, HashMap};
use std::mem::take;

use super::number_format::DigitFormat;
use crate::wall::document::collector::{Collector, Location};
use crate::wall::document::markup::values::{format_number, format_row};
use crate::wall::document::model::Reason;
use crate::wall::document::xml::{self, Element, Node};

/// The rows of a wider sheet are not padded to its width, which could exceed the limit on text.
const MAX_ALIGNED_COLUMNS: usize = 100;

#[derive(Default)]
pub(super) struct Workbook {
    strings: Vec<SharedString>,
    /// By style index.
    formats: Vec<Option<DigitFormat>>,
}

struct SharedString {
    text: String,
    is_used: bool,
}

#[derive(Default)]
struct Cell {
    column: usize,
    /// The `t` attribute, which is empty for a number.
    value_type: String,
    style_index: usize,
    text: String,
}

impl Workbook {
    pub(super) fn load_strings(&mut self, bytes: &[u8]) -> Result<(), Reason> {
        let (mut text, mut is_in_text) = (String::new(), false);
        xml::visit_nodes(bytes, |node| match node {
            Node::Start(element) => match element.get_name() {
                "t" => is_in_text = true,
                // A phonetic guide follows the text.
                "rPh" => text.push(' '),
                _ => {}
            },
            Node::Text(run) if is_in_text => text.push_str(run),
            Node::End("si") => self.strings.push(SharedString {
                text: take(&mut text).replace("_x000D_", ""),
                is_used: false,
            }),
            Node::End(_) => is_in_text = false,
            Node::Text(_) => {}
        })
    }

    pub(super) fn load_styles(&mut self, bytes: &[u8]) -> Result<(), Reason> {
        let mut formats_by_id = HashMap::new();
        let mut is_in_cell_styles = false;
        xml::visit_nodes(bytes, |node| match node {
            Node::Start(element) => {
                let get_id = || {
                    element
                        .get_attribute("numFmtId")
                        .unwrap_or_default()
                        .into_owned()
                };
                match element.get_name() {
                    "numFmt" => {
                        let code = element.get_attribute("formatCode").unwrap_or_default();
                        formats_by_id
                            .extend(DigitFormat::parse(&code).map(|format| (get_id(), format)));
                    }
                    "cellXfs" => is_in_cell_styles = true,
                    "xf" if is_in_cell_styles => {
                        self.formats.push(formats_by_id.get(&get_id()).cloned())
                    }
                    _ => {}
                }
            }
            Node::End("cellXfs") => is_in_cell_styles = false,
            _ => {}
        })
    }

    pub(super) fn read_cells(
        &mut self,
        collector: &mut Collector,
        location: &Location,
        bytes: &[u8],
    ) -> Result<(), Reason> {
        let (mut rows, mut row) = (Vec::new(), Vec::new());
        let (mut cell, mut next_column) = (Cell::default(), 0);
        let (mut text, mut formulas) = (String::new(), Vec::new());
        let result = xml::visit_nodes(bytes, |node| match node {
            Node::Start(element) => match element.get_name() {
                "c" => cell = Cell::new(&element, next_column),
                _ => text.clear(),
            },
            Node::Text(run) => text.push_str(run),
            Node::End("v" | "t") => cell.text.push_str(&text),
            // A formula's result is in its cell, but its strings, such as a link's target, may not be.
            Node::End("f") if text.contains('"') => formulas.push(take(&mut text)),
            Node::End("c") => {
                next_column = cell.column.saturating_add(1);
                let column = cell.column;
                let text = self.format_cell(take(&mut cell));
                row.extend((!text.trim().is_empty()).then_some((column, text)));
            }
            Node::End("row") => {
                next_column = 0;
                rows.extend((!row.is_empty()).then(|| take(&mut row)));
            }
            Node::End(_) => {}
        });
        add_table(collector, location, &rows);
        for formula in formulas {
            collector.add_value(location, &formula);
        }
        result
    }

    fn format_cell(&mut self, cell: Cell) -> String {
        match cell.value_type.as_str() {
            "s" => {
                let index = cell.text.trim().parse::<usize>().ok();
                let Some(string) = index.and_then(|index| self.strings.get_mut(index)) else {
                    return cell.text;
                };
                string.is_used = true;
                string.text.clone()
            }
            "" | "n" => {
                let number = format_number(&cell.text);
                let is_integer =
                    !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit());
                match self.formats.get(cell.style_index) {
                    Some(Some(format)) if is_integer => format.apply(&number),
                    _ => number.into(),
                }
            }
            _ => cell.text,
        }
    }

    /// Some programs keep the text of a cell after it is deleted.
    pub(super) fn read_unused_strings(&self, collector: &mut Collector, location: &Location) {
        for string in self.strings.iter().filter(|string| !string.is_used) {
            collector.add_value(location, &string.text);
        }
    }
}

impl Cell {
    fn new(element: &Element, next_column: usize) -> Self {
        let mut cell = Self {
            column: next_column,
            ..Self::default()
        };
        for (name, value) in element.list_attributes() {
            match name {
                "r" => {
                    let letters = value.bytes().take_while(u8::is_ascii_uppercase).take(3);
                    let number = letters.fold(0, |number, letter| {
                        number * 26 + usize::from(letter - b'A') + 1
                    });
                    cell.column = number.saturating_sub(1);
                }
                "t" => cell.value_type = value.into(),
                "s" => cell.style_index = value.parse().unwrap_or_default(),
                _ => {}
            }
        }
        cell
    }
}

/// Adds `rows`, each a list of columns and texts, so that every cell is below its heading.
fn add_table(collector: &mut Collector, location: &Location, rows: &[Vec<(usize, String)>]) {
    let columns: BTreeSet<usize> = rows.iter().flatten().map(|(column, _)| *column).collect();
    // A title of the table's width would be taken for its headings.
    let title_count = rows.iter().position(|row| row.len() > 1).unwrap_or(0);
    for (index, row) in rows.iter().enumerate() {
        let is_aligned = index >= title_count
            && columns.len() <= MAX_ALIGNED_COLUMNS
            && row.is_sorted_by(|left, right| left.0 < right.0);
        let line = if is_aligned {
            let mut cells = row.iter().peekable();
            format_row(columns.iter().map(|column| {
                let cell = cells.next_if(|(cell_column, _)| cell_column == column);
                cell.map_or("", |(_, text)| text)
            }))
        } else {
            format_row(row.iter().map(|(_, text)| text.as_str()))
        };
        collector.add_line(location, &line);
    }
}
