//! Git trailers. An address in a commit trailer is already public as authorship.

use std::ops::Range;

use crate::wall::preprocess::{ScanContext, parse_section};

const TRAILERS: &str = include_str!("../../../assets/wall/trailers.txt");
const MAX_PREFIX_BYTES: usize = 120;
const MAX_NAME_WORDS: usize = 6;

/// Whether the address's line is `Signed-off-by: Name <address>` or the like, and nothing more.
/// It may be indented, as `git log` prints it.
pub(super) fn is_in_git_trailer(context: &ScanContext, address: &Range<usize>) -> bool {
    let rest = context.skip_while(address.end, |byte| byte == b'>');
    if rest != address.end + 1
        || context.byte_at(context.skip_while(rest, |byte| byte == b' ')) != b'\n'
    {
        return false;
    }
    let lookbehind = context.text_before(address.start, MAX_PREFIX_BYTES);
    let prefix = lookbehind.rsplit('\n').next().unwrap_or_default();
    let starts_line = context.byte_before(address.start - prefix.len()) == b'\n';
    let parts = prefix
        .strip_suffix('<')
        .and_then(|prefix| prefix.split_once(':'));
    parts.is_some_and(|(key, name)| starts_line && is_key(key.trim_start()) && is_name(name))
}

/// `Reviewed-by`, or several roles at once, as in `Reported-and-tested-by`.
fn is_key(key: &str) -> bool {
    let is_role = |role: &str| parse_section(TRAILERS, "roles").any(|known| known == role);
    key.strip_suffix("-by")
        .is_some_and(|roles| roles.split("-and-").all(is_role))
}

fn is_name(name: &str) -> bool {
    (1..=MAX_NAME_WORDS).contains(&name.split_whitespace().count())
        && !name.contains(['<', '>', '@', ':'])
}
