//! Extracts the text of an Office Open XML or OpenDocument part, with the runs of each paragraph joined.
//!
//! Every element's text is read unless `schema` lists it as layout, so an unknown element hides nothing.

mod schema;
pub(super) mod values;

use std::collections::HashSet;

use self::schema::Role;
use super::collector::{Collector, Location};
use super::model::Reason;
use super::xml::{self, Element, Node};

pub(super) fn read_markup(
    collector: &mut Collector,
    location: &Location,
    bytes: &[u8],
) -> Result<(), Reason> {
    read_markup_except(collector, location, bytes, None)
}

/// Leaves out each element named `skipped_element`, which the caller reads itself.
pub(super) fn read_markup_except(
    collector: &mut Collector,
    location: &Location,
    bytes: &[u8],
    skipped_element: Option<&str>,
) -> Result<(), Reason> {
    let mut extractor = Extractor {
        collector,
        skipped_element,
        root: Block::new(Role::Value, location.clone()),
        blocks: Vec::new(),
        roles: Vec::new(),
        deletion_depth: 0,
        insertion_depth: 0,
        slide_count: 0,
        column_count: 0,
        is_spreadsheet: false,
        values: Vec::new(),
        seen_values: HashSet::new(),
    };
    let result = xml::visit_nodes(bytes, |node| match node {
        Node::Start(element) => extractor.start_element(&element),
        Node::End(name) => extractor.end_element(name),
        Node::Text(text) => extractor.add_character_data(text),
    });
    extractor.finish();
    result
}

/// An open element that collects its own text.
struct Block {
    role: Role,
    location: Location,
    /// The text with every tracked change accepted.
    text: String,
    /// The text with every tracked change rejected.
    original_text: String,
    has_deletion: bool,
    field_code: String,
    /// In a row, the text of each cell.
    cells: Vec<String>,
    /// In a cell, how many columns it fills.
    span: usize,
}

impl Block {
    fn new(role: Role, location: Location) -> Self {
        Self {
            role,
            location,
            text: String::new(),
            original_text: String::new(),
            has_deletion: false,
            field_code: String::new(),
            cells: Vec::new(),
            span: 1,
        }
    }
}

struct Extractor<'a> {
    collector: &'a mut Collector,
    skipped_element: Option<&'a str>,
    root: Block,
    blocks: Vec<Block>,
    /// The role of each open element.
    roles: Vec<Role>,
    deletion_depth: usize,
    insertion_depth: usize,
    slide_count: usize,
    /// The width of the widest row so far in the current table.
    column_count: usize,
    is_spreadsheet: bool,
    /// Text outside paragraphs. It is added last, so that it splits no table.
    values: Vec<(Location, String)>,
    seen_values: HashSet<String>,
}

impl Extractor<'_> {
    fn get_block(&mut self) -> &mut Block {
        self.blocks.last_mut().unwrap_or(&mut self.root)
    }

    fn start_element(&mut self, element: &Element) {
        if self.roles.last() == Some(&Role::Skipped)
            || self.skipped_element == Some(element.get_name())
        {
            return self.roles.push(Role::Skipped);
        }
        let role = schema::get_role(element, self.get_block().role == Role::Paragraph);
        self.roles.push(role);
        match role {
            Role::Deletion => self.deletion_depth += 1,
            Role::Insertion => self.insertion_depth += 1,
            Role::Character(character) => self.add_text(character.encode_utf8(&mut [0; 4])),
            Role::FieldBoundary => self.get_block().field_code.push(' '),
            _ if role.is_block() => {
                let location = self.locate_element(element);
                let span = if role == Role::Cell {
                    schema::get_cell_span(element)
                } else {
                    1
                };
                self.blocks.push(Block {
                    span,
                    ..Block::new(role, location)
                });
            }
            _ => {}
        }
        if role == Role::Picture {
            let location = self.get_block().location.clone();
            self.collector.add_unreadable(&location, Reason::Picture);
        }
        if let Some(label) = schema::get_label(element) {
            self.get_block().text = format!("{label}: ");
        }
        for (name, value) in element.list_attributes() {
            if let Some(value) = schema::read_attribute(element, name, value) {
                let location = self.get_block().location.clone();
                self.add_value(location, value);
            }
        }
    }

    /// An OpenDocument file has all its sheets, slides and comments in one part.
    fn locate_element(&mut self, element: &Element) -> Location {
        let part = match element.get_qualified_name() {
            "office:spreadsheet" => {
                self.is_spreadsheet = true;
                String::new()
            }
            "table:table" if self.is_spreadsheet => {
                let name = element.get_attribute("table:name").unwrap_or_default();
                format!("sheet {name}")
            }
            "draw:page" => {
                self.slide_count += 1;
                format!("slide {}", self.slide_count)
            }
            name => schema::get_part_name(name).to_owned(),
        };
        let parent = &self.get_block().location;
        if part.is_empty() {
            parent.clone()
        } else {
            parent.join(&part)
        }
    }

    fn add_character_data(&mut self, text: &str) {
        match self.roles.last() {
            Some(Role::Skipped | Role::Layout | Role::Picture) => {}
            Some(Role::FieldCode) => self.get_block().field_code.push_str(text),
            // The indentation of the XML source would split a paragraph between its runs.
            _ if text.contains('\n') && text.trim().is_empty() => {}
            _ => self.add_text(text),
        }
    }

    fn add_text(&mut self, text: &str) {
        let (is_deleted, is_inserted) = (self.deletion_depth > 0, self.insertion_depth > 0);
        let block = self.get_block();
        block.has_deletion |= is_deleted;
        if !is_deleted {
            block.text.push_str(text);
        }
        if is_deleted || !is_inserted {
            block.original_text.push_str(text);
        }
    }

    fn end_element(&mut self, name: &str) {
        match self.roles.pop() {
            Some(Role::Deletion) => self.deletion_depth -= 1,
            Some(Role::Insertion) => self.insertion_depth -= 1,
            Some(role) if role.is_block() => self.close_block(name),
            _ => {}
        }
    }

    fn close_block(&mut self, name: &str) {
        let Some(mut block) = self.blocks.pop() else {
            return;
        };
        if block.has_deletion {
            let location = block.location.join("tracked deletions");
            self.collector.add_value(&location, &block.original_text);
        }
        self.add_value(block.location.clone(), block.field_code);
        if matches!(name, "tbl" | "table") {
            self.column_count = 0;
        }
        let parent = self.get_block();
        match (block.role, parent.role) {
            (Role::Paragraph, Role::Cell) => {
                if !parent.text.is_empty() && !block.text.is_empty() {
                    parent.text.push('\n');
                }
                parent.text.push_str(&block.text);
            }
            (Role::Cell, Role::Row) => parent
                .cells
                .extend(std::iter::repeat_n(block.text, block.span)),
            (Role::Paragraph | Role::Cell, _) => {
                self.collector.add_line(&block.location, &block.text)
            }
            _ => {
                if let Some(last_index) = block.cells.iter().rposition(|cell| !cell.is_empty()) {
                    // The detectors apply headings only to rows of the same width.
                    self.column_count = self.column_count.max(last_index + 1);
                    block.cells.resize(self.column_count, String::new());
                    let row = values::format_row(block.cells.iter().map(String::as_str));
                    self.collector.add_line(&block.location, &row);
                }
                self.add_value(block.location, schema::read_value(name, block.text));
            }
        }
    }

    fn add_value(&mut self, location: Location, value: String) {
        if !values::is_identifier(&value) && self.seen_values.insert(value.clone()) {
            self.values.push((location, value));
        }
    }

    fn finish(mut self) {
        // A part that is cut off leaves elements open.
        while !self.blocks.is_empty() {
            self.close_block("");
        }
        self.collector
            .add_value(&self.root.location, &self.root.text);
        for (location, value) in &self.values {
            self.collector.add_value(location, value);
        }
    }
}
