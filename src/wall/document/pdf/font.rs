//! Maps a font's character codes to text and widths.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use hayro_cmap::{BfString, CMap};
use hayro_syntax::object::{Array, Dict, Name, Object, Stream};
use memchr::memmem;

/// The glyph names of the characters from U+0020 to U+007E.
const ASCII_NAMES: &str = "space exclam quotedbl numbersign dollar percent ampersand quotesingle parenleft parenright \
    asterisk plus comma hyphen period slash zero one two three four five six seven eight nine colon semicolon less equal \
    greater question at A B C D E F G H I J K L M N O P Q R S T U V W X Y Z bracketleft backslash bracketright \
    asciicircum underscore grave a b c d e f g h i j k l m n o p q r s t u v w x y z braceleft bar braceright asciitilde";
const OTHER_NAMES: &str = "ff=ff fi=fi fl=fl ffi=ffi ffl=ffl quoteleft=‘ quoteright=’ quotedblleft=“ quotedblright=” \
    endash=– emdash=— minus=- bullet=• periodcentered=· ellipsis=… sterling=£ Euro=€ yen=¥ copyright=© registered=® \
    trademark=™ degree=° section=§ germandbls=ß ae=æ AE=Æ oe=œ OE=Œ dotlessi=i";
/// The detectors ignore accents, so `eacute` can be read as `e`.
const ACCENT_NAMES: &str = "acute grave circumflex dieresis tilde ring cedilla caron slash ogonek macron breve \
    dotaccent hungarumlaut commaaccent";
const SYMBOLIC_FLAG: u32 = 1 << 2;
const PRIVATE_USE_AREA: RangeInclusive<char> = '\u{e000}'..='\u{f8ff}';

pub(super) struct Glyph {
    /// `None` if the font does not say which character it is.
    pub text: Option<String>,
    /// In ems.
    pub width: f64,
    /// Whether word spacing applies to it.
    pub is_space: bool,
}

#[derive(Default)]
pub(super) struct Font {
    has_two_byte_codes: bool,
    to_unicode: Option<CMap>,
    /// Whether a two-byte code is its character's UTF-16 value.
    has_unicode_codes: bool,
    /// The text of each one-byte code.
    encoding: Vec<Option<String>>,
    widths: HashMap<u32, f64>,
    /// `None` for a standard font, which declares no widths.
    default_width: Option<f64>,
}

impl Font {
    pub(super) fn new(font: &Dict) -> Self {
        let to_unicode = font.get::<Stream>("ToUnicode");
        let to_unicode =
            to_unicode.and_then(|stream| CMap::parse(&stream.decoded_data().ok()?, |_| None));
        let descendants = font.get::<Array>("DescendantFonts");
        if let Some(descendant) = descendants.and_then(|fonts| fonts.filter_iter::<Dict>().next()) {
            let encoding = get_name(font, "Encoding");
            return Self {
                has_two_byte_codes: true,
                to_unicode,
                has_unicode_codes: encoding.contains("-UCS2-") || encoding.contains("-UTF16-"),
                encoding: Vec::new(),
                widths: parse_composite_widths(&descendant),
                default_width: Some(descendant.get("DW").unwrap_or(1000.0) / 1000.0),
            };
        }
        let matrix = font.get::<Array>("FontMatrix");
        let scale = matrix
            .and_then(|matrix| matrix.filter_iter::<f64>().next())
            .unwrap_or(0.001);
        let widths = font.get::<Array>("Widths");
        let codes = font.get::<u32>("FirstChar").unwrap_or(0)..=255;
        Self {
            to_unicode,
            encoding: parse_encoding(font),
            default_width: match widths {
                Some(_) => Some(0.0),
                None => get_name(font, "BaseFont")
                    .starts_with("Courier")
                    .then_some(0.6),
            },
            widths: codes
                .zip(
                    widths
                        .iter()
                        .flat_map(Array::filter_iter::<f64>)
                        .map(|width| width * scale),
                )
                .collect(),
            ..Self::default()
        }
    }

    pub(super) fn has_exact_widths(&self) -> bool {
        self.default_width.is_some()
    }

    pub(super) fn decode(&self, bytes: &[u8]) -> impl Iterator<Item = Glyph> {
        bytes
            .chunks(if self.has_two_byte_codes { 2 } else { 1 })
            .map(|unit| {
                let code = unit
                    .iter()
                    .fold(0, |code, &byte| code << 8 | u32::from(byte));
                let width = self.widths.get(&code).copied().or(self.default_width);
                Glyph {
                    text: self.get_text(code),
                    width: width.unwrap_or_else(|| estimate_width(unit[0])),
                    is_space: unit == b" ",
                }
            })
    }

    fn get_text(&self, code: u32) -> Option<String> {
        let mapped = self
            .to_unicode
            .as_ref()
            .and_then(|map| map.lookup_bf_string(code));
        let mapped = mapped.map(|text| match text {
            BfString::Char(character) => character.to_string(),
            BfString::String(text) => text,
        });
        let unicode = || {
            char::from_u32(code)
                .filter(|_| self.has_unicode_codes)
                .map(String::from)
        };
        let encoded = || self.encoding.get(code as usize)?.clone();
        mapped.filter(|text| is_meaningful(text)).or_else(|| {
            unicode()
                .or_else(encoded)
                .filter(|text| is_meaningful(text))
        })
    }
}

fn is_meaningful(text: &str) -> bool {
    !text.contains(|character: char| {
        character.is_control() && !character.is_whitespace()
            || character == char::REPLACEMENT_CHARACTER
            || PRIVATE_USE_AREA.contains(&character)
    })
}

/// The approximate width of a character in Helvetica and Times.
fn estimate_width(code: u8) -> f64 {
    match code {
        b' ' | b'.' | b',' | b':' | b';' | b'!' | b'/' | b'\'' | b'i' | b'j' | b'l' | b'I' => 0.26,
        b'(' | b')' | b'-' | b'f' | b'r' | b't' => 0.32,
        b'm' | b'w' | b'M' | b'W' | b'@' => 0.82,
        b'A'..=b'Z' => 0.68,
        _ => 0.53,
    }
}

/// Empty if `key` has no name.
pub(super) fn get_name(dictionary: &Dict, key: &str) -> String {
    let name = dictionary.get::<Name>(key);
    name.map(|name| name.as_str().to_owned())
        .unwrap_or_default()
}

/// `W` has entries of two forms: `first [width ...]` and `first last width`.
fn parse_composite_widths(font: &Dict) -> HashMap<u32, f64> {
    let (mut widths, mut numbers) = (HashMap::new(), Vec::new());
    for item in font
        .get::<Array>("W")
        .iter()
        .flat_map(Array::filter_iter::<Object>)
    {
        match (item, numbers.as_slice()) {
            (Object::Array(list), &[first]) => {
                widths.extend(
                    (first as u32..=0xffff)
                        .zip(list.filter_iter::<f64>().map(|width| width / 1000.0)),
                );
            }
            (Object::Number(width), &[first, last]) => {
                widths.extend(
                    (first as u32..=(last as u32).min(0xffff))
                        .map(|code| (code, width.as_f64() / 1000.0)),
                );
            }
            (Object::Number(number), _) => {
                numbers.push(number.as_f64());
                continue;
            }
            _ => {}
        }
        numbers.clear();
    }
    widths
}

fn parse_encoding(font: &Dict) -> Vec<Option<String>> {
    let dictionary = font.get::<Dict>("Encoding").unwrap_or_default();
    let descriptor = font.get::<Dict>("FontDescriptor").unwrap_or_default();
    let base_name = get_name(font, "Encoding") + &get_name(&dictionary, "BaseEncoding");
    // The codes of an embedded symbolic font are arbitrary, and may look like letters.
    let has_builtin_encoding = base_name.is_empty()
        && (get_name(font, "Subtype") == "Type3"
            || descriptor.get::<u32>("Flags").unwrap_or(0) & SYMBOLIC_FLAG != 0);
    let base = if base_name == "MacRomanEncoding" {
        encoding_rs::MACINTOSH
    } else {
        encoding_rs::WINDOWS_1252
    };
    let decode = |code| {
        (!has_builtin_encoding).then(|| base.decode_without_bom_handling(&[code]).0.into_owned())
    };
    let mut encoding = Vec::from_iter((0..=255).map(decode));
    let mut assign = |code: usize, name: &str| {
        if let Some(text) = encoding.get_mut(code) {
            *text = decode_glyph_name(name);
        }
    };

    // A Type 1 program lists its encoding in clear text, as `dup 48 /zero put`.
    if has_builtin_encoding
        && let Some(program) = descriptor
            .get::<Stream>("FontFile")
            .and_then(|stream| stream.decoded_data().ok())
    {
        let clear_text =
            String::from_utf8_lossy(&program[..memmem::find(&program, b"eexec").unwrap_or(0)]);
        for (code, tail) in clear_text
            .split("dup ")
            .filter_map(|entry| entry.split_once('/'))
        {
            if let (Ok(code), Some(name)) = (code.trim().parse(), tail.split_whitespace().next()) {
                assign(code, name);
            }
        }
    }
    let mut code = 0_usize;
    for item in dictionary
        .get::<Array>("Differences")
        .iter()
        .flat_map(Array::filter_iter::<Object>)
    {
        match item {
            Object::Number(number) => code = number.as_i64() as usize,
            Object::Name(name) => {
                assign(code, name.as_str());
                code = code.saturating_add(1);
            }
            _ => {}
        }
    }
    encoding
}

/// Decodes the names of Latin glyphs, with a suffix (`one.sc`) or as a ligature (`f_i`), and `uniXXXX`.
fn decode_glyph_name(name: &str) -> Option<String> {
    let decode_component = |name: &str| {
        if let Some((_, character)) = ASCII_NAMES
            .split(' ')
            .zip(' '..)
            .find(|(known, _)| *known == name)
        {
            return Some(character.to_string());
        }
        if let Some(digits) = name.strip_prefix("uni").filter(|digits| digits.len() == 4) {
            return char::from_u32(u32::from_str_radix(digits, 16).ok()?).map(String::from);
        }
        let mut others = OTHER_NAMES
            .split(' ')
            .filter_map(|entry| entry.split_once('='));
        let other = others.find_map(|(known, text)| (known == name).then_some(text));
        let accented = || {
            let (letter, accent) = name.split_at_checked(1)?;
            ACCENT_NAMES
                .split(' ')
                .any(|known| known == accent)
                .then_some(letter)
        };
        other.or_else(accented).map(str::to_owned)
    };
    name.split('.')
        .next()?
        .split('_')
        .map(decode_component)
        .collect()
}
