//! Showing users' text safely, and finding a place in it.

use std::borrow::Cow;

/// `text` with every character that could move a terminal's cursor, or reorder a line, spelled out
/// as an escape. Readouts and errors pass names through this.
///
/// ```
/// assert_eq!(pixelprobe::printable("壁\x1b[2J"), r"壁\u{1b}[2J");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_active = |character: char| {
        character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_active) {
        return text.into();
    }
    text.chars()
        .map(|character| if is_active(character) { character.escape_default().to_string() } else { character.into() })
        .collect()
}

/// How many lines end before byte `offset`.
pub(crate) fn lines_before(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
