//! Tokenises digit groups separated by spaces, dashes, brackets or one line break.

use std::ops::Range;

use super::ScanContext;

const DIGIT_COUNTS: std::ops::RangeInclusive<usize> = 5..=19;
const MAX_CHUNKS: usize = 12;

/// A candidate interpretation of adjacent digit groups as a single value.
pub(crate) struct Number<'a> {
    pub span: Range<usize>,
    pub text: &'a str,
    pub digits: String,
    /// How many digits each group has.
    pub groups: Vec<usize>,
    /// No digits were left out at either end, other than those of a plainly separate value.
    pub is_whole: bool,
}

impl<'a> Number<'a> {
    fn new(text: &'a str, start: usize, is_whole: bool) -> Self {
        let groups = text
            .split(|c: char| !c.is_ascii_digit())
            .filter(|group| !group.is_empty());
        Self {
            span: start..start + text.len(),
            text,
            digits: groups.clone().collect(),
            groups: groups.map(str::len).collect(),
            is_whole,
        }
    }

    /// The candidate without the part after its last space.
    pub(crate) fn without_last_chunk(&self) -> Option<Self> {
        let (text, _) = self.text.rsplit_once([' ', '\n'])?;
        Some(Self::new(text, self.span.start, true)).filter(|number| !number.is_short())
    }

    /// Whether the text matches `pattern`, in which `#` is any digit.
    pub(crate) fn matches_pattern(&self, pattern: &str) -> bool {
        let fits = |(byte, expected): (u8, u8)| match expected {
            b'#' => byte.is_ascii_digit(),
            _ => byte == expected,
        };
        self.text.len() == pattern.len() && self.text.bytes().zip(pattern.bytes()).all(fits)
    }

    /// Fewer digits than any account or ID. Only small countries' phone numbers are as short.
    pub(crate) fn is_short(&self) -> bool {
        self.digits.len() < 7
    }

    pub(crate) fn is_single_group(&self) -> bool {
        self.groups.len() == 1
    }

    /// `4 996 902`, as amounts are written.
    pub(crate) fn has_thousands_separators(&self) -> bool {
        matches!(&self.groups[..], [1..=3, rest @ ..] if !rest.is_empty() && rest.iter().all(|&n| n == 3))
            && !self.text.contains(['-', '('])
            && !self.digits.starts_with('0')
    }

    /// Whether the text contains a date, a decimal, a version or an IP address.
    pub(crate) fn is_notation(&self) -> bool {
        let is_dotted = |chunk: &str| {
            let parts: Vec<&str> = chunk.split('.').collect();
            match parts[..] {
                [_, _] => true,
                [_, _, _, _] if parts.iter().all(|part| part.parse::<u8>().is_ok()) => true,
                _ => parts.iter().skip(1).any(|part| part.len() == 1),
            }
        };
        is_date(self.text)
            || self.groups == [2, 2, 4] && is_date(&self.text.replace(' ', "-"))
            || self.text.contains('.')
                && !self.text.contains(['-', '('])
                && self.text.split([' ', '\n', '/']).any(is_dotted)
    }
}

/// Whether the text contains a day with its year, in any order, or a range of years.
pub(crate) fn is_date(text: &str) -> bool {
    let is_year =
        |part: &str| part.len() == 4 && (part.starts_with("19") || part.starts_with("20"));
    let is_day = |part: &str| part.len() <= 2 && part.parse().is_ok_and(|day: u8| day <= 31);
    text.split([' ', '\n']).any(|chunk| {
        let mut parts = chunk
            .trim_matches(['+', '(', ')'])
            .split(['-', '.', '/', 'T']);
        match [parts.next(), parts.next(), parts.next()] {
            [Some(a), Some(b), Some(c)] => {
                is_day(b) && (is_year(a) && is_day(c) || is_day(a) && is_year(c))
            }
            [Some(a), Some(b), None] => is_year(a) && is_year(b),
            _ => false,
        }
    })
}

/// Digits with no space among them, such as `(415)` or `555-0132`.
struct Chunk {
    span: Range<usize>,
    digit_count: usize,
    is_punctuated: bool,
    starts_line: bool,
}

/// Passes each candidate to `matcher`, longest first, and returns its results.
pub(crate) fn find_numbers<T>(
    context: &ScanContext,
    matcher: impl Fn(&Number) -> Option<T>,
) -> Vec<T> {
    let mut found = Vec::new();
    let mut run = Vec::new();
    let mut offset = 0;
    while offset < context.text.len() {
        offset = context.skip_while(offset, |byte| {
            !byte.is_ascii_digit() && !b"+(".contains(&byte)
        });
        let Some(first) = read_chunk(context, offset, false) else {
            offset += 1;
            continue;
        };
        offset = first.span.end;
        run.clear();
        run.push(first);
        while let Some(next) = read_next_chunk(context, offset) {
            offset = next.span.end;
            run.push(next);
        }
        // Digits adjacent to a word are part of that word.
        let skip_first = usize::from(is_word_suffix(context, run[0].span.start));
        let keep = run.len() - usize::from(is_word_prefix(context, offset));
        match_run(
            context,
            run.get(skip_first..keep).unwrap_or_default(),
            &matcher,
            &mut found,
        );
    }
    found
}

fn match_run<T>(
    context: &ScanContext,
    run: &[Chunk],
    matcher: impl Fn(&Number) -> Option<T>,
    found: &mut Vec<T>,
) {
    let is_edge = |i: usize| {
        i == 0
            || i == run.len()
            || run[i].starts_line
            || run[i].is_punctuated
            || run[i - 1].is_punctuated
    };
    let mut first = 0;
    let mut resumed = 0;
    while first < run.len() {
        let ends = first + 1..=run.len().min(first + MAX_CHUNKS);
        // The second chunk may follow an unrelated number, such as a list index.
        let may_start = is_edge(first) || first == resumed || first == 1;
        let accepted = ends.rev().filter(|_| may_start).find_map(|end| {
            let is_whole = (is_edge(first) || first == resumed) && is_edge(end);
            Some((
                end,
                matcher(&join_chunks(context, &run[first..end], is_whole)?)?,
            ))
        });
        match accepted {
            Some((end, value)) => {
                found.push(value);
                (first, resumed) = (end, end);
            }
            None => first += 1,
        }
    }
}

fn join_chunks<'a>(
    context: &ScanContext<'a>,
    chunks: &[Chunk],
    is_whole: bool,
) -> Option<Number<'a>> {
    let wraps = chunks[1..].iter().filter(|chunk| chunk.starts_line).count();
    if wraps > 1 || !DIGIT_COUNTS.contains(&chunks.iter().map(|chunk| chunk.digit_count).sum()) {
        return None;
    }
    let span = chunks.first()?.span.start..chunks.last()?.span.end;
    Some(Number::new(
        &context.text[span.clone()],
        span.start,
        is_whole,
    ))
}

fn read_chunk(context: &ScanContext, start: usize, starts_line: bool) -> Option<Chunk> {
    let mut offset = start + usize::from(context.byte_at(start) == b'+');
    let (mut end, mut digits, mut is_punctuated) = (start, 0, false);
    loop {
        let is_bracketed = context.byte_at(offset) == b'(';
        let from = offset + usize::from(is_bracketed);
        // Brazilians write `0xx` where the carrier's code goes.
        let opening = ["+", "0xx"]
            .into_iter()
            .find(|opening| is_bracketed && context.text_after(from, 3).starts_with(opening));
        let from = from + opening.map_or(0, str::len);
        if !context.byte_at(from).is_ascii_digit() {
            break;
        }
        let to = context.skip_while(from, |byte| byte.is_ascii_digit());
        if is_bracketed && (context.byte_at(to) != b')' || to - from > 5) {
            break;
        }
        is_punctuated |= digits > 0;
        digits += to - from;
        end = to + usize::from(is_bracketed);
        // After a complete number, a slash introduces an alternative one.
        let joiners: &[u8] = if digits < 10 { b"-./" } else { b"-." };
        offset = end + usize::from(joiners.contains(&context.byte_at(end)));
    }
    (digits > 0).then_some(Chunk {
        span: start..end,
        digit_count: digits,
        is_punctuated,
        starts_line,
    })
}

/// The chunk after a space, a spaced dash or slash, or a line break with its indent and quote marks.
fn read_next_chunk(context: &ScanContext, end: usize) -> Option<Chunk> {
    let lookahead = context.text_after(end, 12);
    let gap = &lookahead[..lookahead.find(|c| !" \n>-/·・".contains(c))?];
    let (is_gap, starts_line) = match gap.split_once('\n') {
        Some((tail, indent)) => (
            matches!(tail.trim(), "" | "-") && indent.chars().all(|c| " >".contains(c)),
            true,
        ),
        None => (
            matches!(gap, " " | "  " | " - " | " / " | "- " | "/ " | "·" | "・"),
            false,
        ),
    };
    let start = end + gap.len();
    (is_gap && context.byte_at(start) != b'+').then(|| read_chunk(context, start, starts_line))?
}

fn is_word_suffix(context: &ScanContext, start: usize) -> bool {
    let earlier = context.byte_before(start.saturating_sub(1));
    let is_marked = !context.byte_at(start).is_ascii_digit();
    let follows_label = || {
        let before = context.text_before(start, 5).trim_end_matches(['.', '-']);
        ["tel", "fax", "mob", "ph", "no", "nr"]
            .iter()
            .any(|label| before.ends_with(label))
    };
    match context.byte_before(start) {
        b'-' | b'.' => !is_marked && earlier.is_ascii_alphanumeric() && !follows_label(),
        b':' => !is_marked && earlier.is_ascii_digit(),
        b'_' | b'$' => true,
        byte => byte.is_ascii_alphanumeric() && !follows_label(),
    }
}

fn is_word_prefix(context: &ScanContext, end: usize) -> bool {
    let next = context.byte_at(end + 1);
    match context.byte_at(end) {
        b'x' => {
            !next.is_ascii_digit()
                || context
                    .byte_at(context.skip_while(end + 1, |b| b.is_ascii_digit()))
                    .is_ascii_alphabetic()
        }
        b'-' => {
            let suffix = context
                .text_after(end + 1, 8)
                .split(|c: char| !c.is_ascii_alphanumeric())
                .next();
            let is_label = matches!(
                suffix,
                Some("fax" | "office" | "mobile" | "cell" | "home" | "work")
            );
            next.is_ascii_alphanumeric() && !is_label
        }
        b':' => next.is_ascii_digit(),
        byte => byte.is_ascii_alphanumeric() || b"_%".contains(&byte),
    }
}
