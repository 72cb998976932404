//! Splits text into the folded terms that search compares. Letters and queries both go through it.

use std::borrow::Cow;
use std::ops::Range;

use unicase::UniCase;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A term that no word folds to. It stands between terms that a phrase must not join.
pub(crate) const BOUNDARY_TERM: &str = ":";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Token<'a> {
    /// Without case or optional accents, and with digraphs: "München" is `muenchen`.
    pub term: Cow<'a, str>,
    /// The spelling without digraphs, if it differs: `munchen`.
    pub variant: Option<String>,
    /// False for a boundary, and for one character of a script that is written without spaces.
    pub is_word: bool,
    /// The token's bytes in the original text.
    pub range: Range<usize>,
}

impl Token<'_> {
    pub(crate) fn list_spellings(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&*self.term).chain(self.variant.as_deref())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum CharacterClass {
    Word,
    Unspaced,
    /// Belongs to the preceding character.
    Modifier,
    Separator,
}

fn classify_character(c: char) -> CharacterClass {
    match c {
        _ if c.is_ascii_alphanumeric() => CharacterClass::Word,
        _ if c.is_ascii() => CharacterClass::Separator,
        // Hangul vowels and finals, and half-width voicing marks.
        '\u{1160}'..='\u{11ff}' | '\u{ff9e}' | '\u{ff9f}' => CharacterClass::Modifier,
        _ if is_combining_mark(c) || is_ignorable(c) => CharacterClass::Modifier,
        _ if !c.is_alphanumeric() => CharacterClass::Separator,
        // Thai, Lao, Myanmar, Khmer, Hangul, kana and Han.
        '\u{e00}'..='\u{eff}'
        | '\u{1000}'..='\u{109f}'
        | '\u{1100}'..='\u{115f}'
        | '\u{1780}'..='\u{17ff}'
        | '\u{3000}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7af}'
        | '\u{f900}'..='\u{faff}'
        | '\u{ff66}'..='\u{ffdc}'
        | '\u{20000}'..='\u{3ffff}' => CharacterClass::Unspaced,
        _ => CharacterClass::Word,
    }
}

/// The soft hyphen, the Arabic tatweel, zero-width characters and variation selectors.
fn is_ignorable(c: char) -> bool {
    matches!(
        c,
        '\u{ad}'
            | '\u{640}'
            | '\u{200b}'..='\u{200d}'
            | '\u{2060}'
            | '\u{fe00}'..='\u{fe0f}'
            | '\u{e0100}'..='\u{e01ef}'
    )
}

/// Whether writers omit `mark` on `base`: accents, and Hebrew and Arabic vowel points. Any other
/// mark, such as a Thai tone or an Indic vowel, distinguishes words.
fn is_optional_mark(base: char, mark: char) -> bool {
    match (base, mark) {
        // й, ў and ї are letters of their own.
        ('и' | 'у', '\u{306}') | ('і', '\u{308}') => false,
        (_, '\u{300}'..='\u{36f}' | '\u{591}'..='\u{5c7}' | '\u{64b}'..='\u{65f}' | '\u{670}') => {
            true
        }
        _ => false,
    }
}

/// Returns the term and the variant of a word that is not ASCII.
fn fold_word(word: &str) -> (String, Option<String>) {
    let caseless = UniCase::unicode(word.nfkd().collect::<String>()).to_folded_case();
    let (mut term, mut plain, mut base) = (String::new(), String::new(), ' ');
    for c in caseless.nfd().filter(|c| !is_ignorable(*c)) {
        let mut buffer = [0; 4];
        let folded = match c {
            _ if is_optional_mark(base, c) => "",
            // Latin letters with no decomposition, such as ł, đ and æ.
            '\u{c0}'..='\u{24f}' => deunicode::deunicode_char(c).unwrap_or_default(),
            _ => c.encode_utf8(&mut buffer),
        };
        let is_kept = |c: &char| c.is_alphanumeric() || is_combining_mark(*c);
        for kept in folded.chars().filter(is_kept) {
            term.push(kept.to_ascii_lowercase());
            plain.push(kept.to_ascii_lowercase());
        }
        match (base, c) {
            ('a' | 'o' | 'u', '\u{308}') | (_, 'ø') => term.push('e'),
            ('a', '\u{30a}') => term.push('a'),
            _ => {}
        }
        base = c;
    }
    let variant = (plain != term).then(|| plain.nfc().collect());
    (term.nfc().collect(), variant)
}

fn build_token(text: &str, range: Range<usize>, is_word: bool) -> Token<'_> {
    let word = &text[range.clone()];
    let (term, variant) = if !word.is_ascii() {
        let (term, variant) = fold_word(word);
        (term.into(), variant)
    } else if word.bytes().any(|byte| byte.is_ascii_uppercase()) {
        (word.to_ascii_lowercase().into(), None)
    } else {
        (word.into(), None)
    };
    Token {
        term,
        variant,
        is_word,
        range,
    }
}

/// Yields a token for each word. A script without spaces yields one for each character, and a
/// boundary wherever a separator stands between two of them.
pub(crate) fn tokenise(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut characters = text
        .char_indices()
        .map(|(offset, c)| (offset, classify_character(c)))
        .peekable();
    let mut unspaced_end = None;
    let tokens = std::iter::from_fn(move || {
        let is_outside_token = |(_, class): &(usize, CharacterClass)| {
            matches!(class, CharacterClass::Separator | CharacterClass::Modifier)
        };
        while characters.next_if(is_outside_token).is_some() {}
        let &(start, class) = characters.peek()?;
        let is_word = class == CharacterClass::Word;
        if let Some(end) = unspaced_end.take().filter(|end| !is_word && *end < start) {
            return Some(Token {
                term: BOUNDARY_TERM.into(),
                variant: None,
                is_word,
                range: end..start,
            });
        }
        characters.next();
        let is_continuation = |(_, next): &(usize, CharacterClass)| {
            *next == CharacterClass::Modifier || (is_word && *next == CharacterClass::Word)
        };
        while characters.next_if(is_continuation).is_some() {}
        let end = characters.peek().map_or(text.len(), |(offset, _)| *offset);
        unspaced_end = (!is_word).then_some(end);
        Some(build_token(text, start..end, is_word))
    });
    tokens.filter(|token| !token.term.is_empty())
}

/// The English stem of an ASCII `term`: `deploy` for both `deployed` and `deploying`.
pub(crate) fn derive_stem(term: &str) -> Option<Cow<'_, str>> {
    term.bytes()
        .all(|byte| byte.is_ascii_lowercase())
        .then(|| rust_stemmers::Stemmer::create(rust_stemmers::Algorithm::English).stem(term))
}
