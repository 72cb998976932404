//! Applies the number formats that show a cell's digits as a phone or ID number, such as `(000) 000-0000`.

/// A format with fewer placeholders and no `+` is for quantities.
const MIN_PLACEHOLDER_COUNT: usize = 7;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Token {
    /// `0`, which pads with zeros.
    Digit,
    /// `#`.
    OptionalDigit,
    Literal(char),
}

#[derive(Debug, Clone)]
pub(super) struct DigitFormat(Vec<Token>);

impl DigitFormat {
    /// `None` for a format of amounts, dates or text.
    pub(super) fn parse(code: &str) -> Option<Self> {
        // Excel's phone format has a first section for short numbers: `[<=9999999]###-####;(###) ###-####`.
        let section = code.split(';').find(|section| !section.starts_with("[<"))?;
        let mut tokens = Vec::new();
        let mut characters = section.chars();
        while let Some(character) = characters.next() {
            match character {
                '0' => tokens.push(Token::Digit),
                '#' => tokens.push(Token::OptionalDigit),
                '\\' => tokens.extend(characters.next().map(Token::Literal)),
                '"' => tokens.extend(
                    characters
                        .by_ref()
                        .take_while(|&next| next != '"')
                        .map(Token::Literal),
                ),
                '[' => drop(characters.find(|&next| next == ']')),
                ' ' | '(' | ')' | '-' | '+' => tokens.push(Token::Literal(character)),
                _ => return None,
            }
        }
        let placeholders = tokens
            .iter()
            .filter(|token| !matches!(token, Token::Literal(_)));
        let placeholder_count = placeholders.count();
        let has_plus = placeholder_count > 0 && tokens.first() == Some(&Token::Literal('+'));
        (placeholder_count >= MIN_PLACEHOLDER_COUNT || has_plus).then_some(Self(tokens))
    }

    /// Fills the placeholders from the right. The first takes every digit that is left.
    pub(super) fn apply(&self, digits: &str) -> String {
        let first_placeholder = self
            .0
            .iter()
            .position(|token| !matches!(token, Token::Literal(_)));
        let mut digits = digits.chars().rev();
        let mut reversed = Vec::new();
        for (index, token) in self.0.iter().enumerate().rev() {
            reversed.extend(match token {
                Token::Digit => digits.next().or(Some('0')),
                Token::OptionalDigit => digits.next(),
                Token::Literal(character) => Some(*character),
            });
            if Some(index) == first_placeholder {
                reversed.extend(digits.by_ref());
            }
        }
        reversed.into_iter().rev().collect()
    }
}
