//! Reading a TOML file that is mostly one array. Parsing it whole takes over sixty times its size in memory.

use std::ops::Range;

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// About how many bytes of the array are parsed at once.
const RUN: usize = 16 << 10;

/// The text with the top-level array `key` emptied and every line still in its place, and the runs of whole elements
/// that were in it. If the brackets do not match, the text stays whole, for the parser to find the fault.
pub(super) fn split(text: &str, key: &str) -> (String, Vec<Range<usize>>) {
    let (mut depth, mut last_word, mut starts) = (0, "", Vec::new());
    for token in Source::new(text).lex() {
        let (start, end) = (token.span().start(), token.span().end());
        match token.kind() {
            TokenKind::Atom if depth == 0 => last_word = &text[start..end],
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                let is_the_array = depth == 0 && last_word == key && token.kind() == TokenKind::LeftSquareBracket;
                starts.extend(is_the_array.then_some(end));
                depth += 1;
            }
            TokenKind::RightSquareBracket if depth == 1 && !starts.is_empty() => {
                let lines = "\n".repeat(text[starts[0]..start].matches('\n').count());
                let head = [&text[..starts[0]], &lines, &text[start..]].concat();
                let ends = starts[1..].iter().chain([&start]);
                return (head, starts.iter().zip(ends).map(|(&from, &to)| from..to).collect());
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => depth -= 1,
            TokenKind::Comma if depth == 1 && starts.last().is_some_and(|&from| end - from > RUN) => starts.push(end),
            _ => {}
        }
    }
    (text.into(), Vec::new())
}
