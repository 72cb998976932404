//! Interprets content streams. Text is read whether or not it is visible, covered or on the page.

use std::rc::Rc;

use hayro_syntax::content::UntypedIter;
use hayro_syntax::object::{Array, Dict, Object, Stream};
use hayro_syntax::page::Resources;

use super::font::{Font, get_name};
use super::layout::{Matrix, TextLayout};
use super::session::Session;
use crate::wall::document::collector::Location;
use crate::wall::document::model::Reason;
use crate::wall::document::picture;
use crate::wall::document::plain_text::decode_lossy;

const MAX_FORM_DEPTH: usize = 32;
/// Character spacing beyond this many ems counts as a gap.
const MAX_TRACKING: f64 = 0.5;
/// A circle or a rounded rectangle has no more curves than this; the outlines of many characters do.
const MAX_SIMPLE_SHAPE_CURVES: usize = 8;
/// This many filled shapes with more curves may be a word or a number.
const MIN_OUTLINE_COUNT: usize = 3;

pub(super) fn read_page<'a>(
    session: &mut Session<'a>,
    location: &Location,
    page: &Dict<'a>,
    resources: &Resources<'a>,
) {
    session.visit_object(page);
    // A preview that was rendered from the page.
    if let Some(thumbnail) = page.get::<Stream>("Thumb") {
        session.visit_object(thumbnail.dict());
    }
    let streams = match page.get::<Object>("Contents") {
        Some(Object::Array(streams)) => streams.filter_iter().collect(),
        Some(stream) => vec![stream],
        None if page.get_ref("Contents").is_some() => {
            return session
                .collector
                .add_unreadable(location, Reason::Malformed);
        }
        None => Vec::new(),
    };
    let mut content = Vec::new();
    for stream in streams {
        match stream.into_stream() {
            Some(stream) => {
                session.visit_object(stream.dict());
                content.extend(session.decode_stream(location, &stream).iter().chain(b" "));
            }
            None => session
                .collector
                .add_unreadable(location, Reason::Malformed),
        }
    }
    let mut interpreter = Interpreter::new(session, location);
    interpreter.run(&content, resources, 0);
    interpreter.finish();
}

/// Reads a form, an annotation's appearance or a pattern that no page draws.
pub(super) fn read_form<'a>(session: &mut Session<'a>, location: &Location, form: &Stream<'a>) {
    // A form field's appearance may use the fonts of the interactive form.
    let catalog = session.pdf.xref().get::<Dict>(session.pdf.xref().root_id());
    let defaults = catalog.and_then(|catalog| catalog.get::<Dict>("AcroForm")?.get("DR"));
    let mut interpreter = Interpreter::new(session, location);
    interpreter.draw_form(form, &Resources::new(defaults.unwrap_or_default()), 0);
    interpreter.finish();
}

pub(super) fn read_image<'a>(session: &mut Session<'a>, location: &Location, image: &Stream<'a>) {
    for mask in ["SMask", "Mask"]
        .iter()
        .filter_map(|key| image.dict().get::<Stream>(key))
    {
        session.visit_object(mask.dict());
    }
    // A JPEG is embedded as it is, with its metadata.
    let bytes = image.raw_data();
    if session.should_report(&bytes) {
        let reason = picture::read_metadata(session.collector, location, &bytes);
        session.collector.add_unreadable(location, reason);
    }
}

#[derive(Clone)]
struct GraphicsState {
    transform: Matrix,
    font: Rc<Font>,
    font_size: f64,
    character_spacing: f64,
    word_spacing: f64,
    horizontal_scale: f64,
    leading: f64,
}

struct Interpreter<'s, 'a> {
    session: &'s mut Session<'a>,
    location: &'s Location,
    layout: TextLayout,
    state: GraphicsState,
    text_matrix: Matrix,
    line_matrix: Matrix,
    /// The number of curves in each subpath of the current path.
    curve_counts: Vec<usize>,
    outline_count: usize,
    /// The strings of marked content, such as alternative text.
    descriptions: Vec<String>,
}

impl<'s, 'a> Interpreter<'s, 'a> {
    fn new(session: &'s mut Session<'a>, location: &'s Location) -> Self {
        Self {
            session,
            location,
            layout: TextLayout::default(),
            state: GraphicsState {
                transform: Matrix::IDENTITY,
                font: Rc::default(),
                font_size: 1.0,
                character_spacing: 0.0,
                word_spacing: 0.0,
                horizontal_scale: 1.0,
                leading: 0.0,
            },
            text_matrix: Matrix::IDENTITY,
            line_matrix: Matrix::IDENTITY,
            curve_counts: Vec::new(),
            outline_count: 0,
            descriptions: Vec::new(),
        }
    }

    fn report(&mut self, reason: Reason) {
        self.session.collector.add_unreadable(self.location, reason);
    }

    fn run(&mut self, content: &[u8], resources: &Resources<'a>, depth: usize) {
        let mut saved_states = Vec::new();
        // The iterator stops silently at a syntax error, so only reaching a final operator shows that all was read.
        const FINAL_OPERATOR: &[u8] = b"EndOfContent";
        let content = [content, b"\n", FINAL_OPERATOR].concat();
        let mut instructions = UntypedIter::new(&content);
        let mut is_complete = false;
        while let Some(instruction) = instructions.next() {
            let operands = Vec::from_iter(instruction.operands());
            let numbers = Vec::from_iter(operands.iter().filter_map(|operand| match operand {
                Object::Number(number) => Some(number.as_f64()),
                _ => None,
            }));
            let operator: &[u8] = instruction.operator;
            is_complete = operator == FINAL_OPERATOR;
            match (operator, operands.as_slice()) {
                (b"q", _) => saved_states.push(self.state.clone()),
                (b"Q", _) => self.state = saved_states.pop().unwrap_or_else(|| self.state.clone()),
                (b"Tf", [Object::Name(name), Object::Number(size)]) => {
                    self.state.font = self
                        .session
                        .load_font(&resources.get_font(name).unwrap_or_default());
                    self.state.font_size = size.as_f64();
                }
                (b"Do", [Object::Name(name)]) => match resources.get_x_object(name) {
                    Some(image) if get_name(image.dict(), "Subtype") == "Image" => {
                        self.session.visit_object(image.dict());
                        read_image(self.session, self.location, &image);
                    }
                    Some(form) => self.draw_form(&form, resources, depth),
                    None => self.report(Reason::Malformed),
                },
                (b"BI", _) => self.report(Reason::Picture),
                (b"BDC" | b"DP", [_, Object::Dict(properties)]) => {
                    let strings = ["ActualText", "Alt", "E"]
                        .iter()
                        .filter_map(|key| properties.get::<Object>(key)?.into_string());
                    self.descriptions
                        .extend(strings.map(|string| decode_lossy(string.as_bytes())));
                }
                (b"Tj" | b"TJ" | b"'" | b"\"", _) => {
                    self.update_state(operator, &numbers);
                    operands.iter().for_each(|operand| self.show_text(operand));
                }
                _ => self.update_state(operator, &numbers),
            }
        }
        if !is_complete {
            self.report(Reason::Malformed);
        }
    }

    fn update_state(&mut self, operator: &[u8], numbers: &[f64]) {
        let state = &mut self.state;
        match (operator, numbers) {
            (b"cm", &[a, b, c, d, e, f]) => {
                state.transform = Matrix([a, b, c, d, e, f]).multiply(state.transform)
            }
            (b"Tc", &[spacing]) => state.character_spacing = spacing,
            (b"Tw", &[spacing]) => state.word_spacing = spacing,
            (b"Tz", &[percent]) => state.horizontal_scale = percent / 100.0,
            (b"TL", &[leading]) => state.leading = leading,
            (b"BT", _) => self.start_line(Matrix::IDENTITY),
            (b"Tm", &[a, b, c, d, e, f]) => self.start_line(Matrix([a, b, c, d, e, f])),
            (b"Td" | b"TD", &[x, y]) => {
                if operator == b"TD" {
                    state.leading = -y;
                }
                self.start_line(self.line_matrix.translate(x, y));
            }
            (b"T*" | b"'" | b"\"", _) => {
                if let &[word_spacing, character_spacing] = numbers {
                    (state.word_spacing, state.character_spacing) =
                        (word_spacing, character_spacing);
                }
                self.start_line(self.line_matrix.translate(0.0, -self.state.leading));
            }
            (b"m", _) => self.curve_counts.push(0),
            (b"c" | b"v" | b"y", _) => {
                if let Some(curve_count) = self.curve_counts.last_mut() {
                    *curve_count += 1;
                }
            }
            (b"f" | b"F" | b"f*" | b"B" | b"B*" | b"b" | b"b*", _) => {
                let outlines = self
                    .curve_counts
                    .drain(..)
                    .filter(|&count| count > MAX_SIMPLE_SHAPE_CURVES);
                self.outline_count += outlines.count();
            }
            (b"S" | b"s" | b"n", _) => self.curve_counts.clear(),
            _ => {}
        }
    }

    fn start_line(&mut self, matrix: Matrix) {
        (self.text_matrix, self.line_matrix) = (matrix, matrix);
        self.layout.reset_position();
    }

    fn show_text(&mut self, operand: &Object) {
        match operand {
            Object::String(string) => self.show_string(string.as_bytes()),
            Object::Array(items) => self.show_array(items),
            _ => {}
        }
    }

    fn show_array(&mut self, items: &Array) {
        for item in items.filter_iter::<Object>() {
            match item {
                Object::String(string) => self.show_string(string.as_bytes()),
                Object::Number(adjustment) => {
                    let em_width = self.state.font_size * self.state.horizontal_scale;
                    self.text_matrix = self
                        .text_matrix
                        .translate(-adjustment.as_f64() / 1000.0 * em_width, 0.0);
                }
                _ => {}
            }
        }
    }

    fn show_string(&mut self, bytes: &[u8]) {
        let state = &self.state;
        let em_width = state.font_size * state.horizontal_scale;
        let scale = Matrix([em_width, 0.0, 0.0, state.font_size, 0.0, 0.0]);
        for glyph in state.font.decode(bytes) {
            let square = scale.multiply(self.text_matrix).multiply(state.transform);
            let spacing = state.character_spacing
                + if glyph.is_space {
                    state.word_spacing
                } else {
                    0.0
                };
            // Some programs position table cells by character spacing alone.
            let tracking = (spacing / state.font_size).min(MAX_TRACKING);
            self.layout.add_glyph(
                glyph.text.as_deref(),
                square,
                glyph.width + tracking,
                state.font.has_exact_widths(),
            );
            self.text_matrix = self.text_matrix.translate(
                glyph.width * em_width + spacing * state.horizontal_scale,
                0.0,
            );
        }
    }

    fn draw_form(&mut self, form: &Stream<'a>, parent_resources: &Resources<'a>, depth: usize) {
        if depth >= MAX_FORM_DEPTH {
            return self.report(Reason::Malformed);
        }
        self.session.visit_object(form.dict());
        let content = self.session.decode_stream(self.location, form);
        let resources = form.dict().get("Resources").map(Resources::new);
        let saved_state = self.state.clone();
        if let Some(matrix) = form.dict().get("Matrix") {
            self.state.transform = Matrix(matrix).multiply(self.state.transform);
        }
        self.run(
            &content,
            resources.as_ref().unwrap_or(parent_resources),
            depth + 1,
        );
        self.state = saved_state;
    }

    fn finish(mut self) {
        if self.session.should_report(self.layout.text.as_bytes()) {
            self.session
                .collector
                .add_value(self.location, &self.layout.text);
            if self.layout.has_unmapped_text() {
                self.report(Reason::UnmappedFont);
            }
        }
        if self.outline_count >= MIN_OUTLINE_COUNT {
            self.report(Reason::Drawing);
        }
        for description in &self.descriptions {
            self.session.add_value(self.location, description);
        }
    }
}
