//! Joins positioned glyphs into lines, whichever font or operator drew them.

/// A gap of at least this many ems separates words.
const WORD_GAP: f64 = 0.17;
/// A gap of at least this many ems separates table cells, whose figures must not be read as one number.
const CELL_GAP: f64 = 1.0;
/// The same after a space, which justified text stretches.
const CELL_GAP_AFTER_SPACE: f64 = 2.0;
/// A shift of the baseline by more than this many ems starts a line.
const LINE_SHIFT: f64 = 0.6;
/// The error that is allowed in an estimated width, as a fraction of it.
const WIDTH_TOLERANCE: f64 = 0.08;
/// Fewer unmapped glyphs in a row are a bullet, an icon or a ligature.
const MIN_UNMAPPED_RUN: usize = 3;

/// An affine transformation, as PDF writes it: `[a b c d e f]`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Matrix(pub [f64; 6]);

impl Matrix {
    pub(super) const IDENTITY: Self = Self([1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);

    /// Applies `self`, then `outer`.
    pub(super) fn multiply(self, outer: Self) -> Self {
        let ([a, b, c, d, e, f], [g, h, i, j, k, l]) = (self.0, outer.0);
        Self([
            a * g + b * i,
            a * h + b * j,
            c * g + d * i,
            c * h + d * j,
            e * g + f * i + k,
            e * h + f * j + l,
        ])
    }

    pub(super) fn translate(self, x: f64, y: f64) -> Self {
        Self([1.0, 0.0, 0.0, 1.0, x, y]).multiply(self)
    }

    /// The origin of `other`, in the coordinates of `self`.
    fn locate_origin(self, other: Self) -> (f64, f64) {
        let [a, b, c, d, e, f] = self.0;
        let (x, y, determinant) = (other.0[4] - e, other.0[5] - f, a * d - b * c);
        ((x * d - y * c) / determinant, (y * a - x * b) / determinant)
    }
}

#[derive(Default)]
pub(super) struct TextLayout {
    pub text: String,
    /// The em square at the end of the last glyph.
    cursor: Option<Matrix>,
    /// How many ems the cursor may be off, because widths were estimated.
    drift: f64,
    /// The drift that applies to the next glyph, if it is positioned independently of the last.
    tolerance: f64,
    glyph_count: usize,
    unmapped_count: usize,
    unmapped_run: usize,
    has_unmapped_run: bool,
}

impl TextLayout {
    /// Notes that the next glyph's position does not depend on the widths of those before it.
    pub(super) fn reset_position(&mut self) {
        self.tolerance += std::mem::take(&mut self.drift);
    }

    /// Adds a glyph that is drawn in the em square `square`, and is `advance` ems wide.
    pub(super) fn add_glyph(
        &mut self,
        text: Option<&str>,
        square: Matrix,
        advance: f64,
        is_width_exact: bool,
    ) {
        if let Some((gap, shift)) = self.cursor.map(|cursor| cursor.locate_origin(square)) {
            let cell_gap = if self.text.ends_with(' ') {
                CELL_GAP_AFTER_SPACE
            } else {
                CELL_GAP
            };
            if shift.abs() > LINE_SHIFT {
                self.text.push('\n');
                self.unmapped_run = 0;
            } else if gap.abs() >= cell_gap + self.tolerance {
                self.text.push_str(" | ");
            } else if gap >= WORD_GAP + self.tolerance && !self.text.ends_with(' ') {
                self.text.push(' ');
            }
        }
        self.tolerance = 0.0;
        self.cursor = Some(square.translate(advance, 0.0));
        if !is_width_exact {
            self.drift += advance.abs() * WIDTH_TOLERANCE;
        }
        match text {
            Some(text) if text.trim().is_empty() => return self.text.push(' '),
            Some(text) => {
                self.text.push_str(text);
                self.unmapped_run = 0;
            }
            None => {
                self.text.push(char::REPLACEMENT_CHARACTER);
                self.unmapped_count += 1;
                self.unmapped_run += 1;
                self.has_unmapped_run |= self.unmapped_run >= MIN_UNMAPPED_RUN;
            }
        }
        self.glyph_count += 1;
    }

    pub(super) fn has_unmapped_text(&self) -> bool {
        self.has_unmapped_run || self.unmapped_count >= MIN_UNMAPPED_RUN.max(self.glyph_count / 2)
    }
}
