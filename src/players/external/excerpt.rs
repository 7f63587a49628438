//! A bot's own text, made fit to show.

use itertools::Itertools;

use crate::text::printable;

/// A line as text, without its line break.
pub(super) fn text_of(line: &[u8]) -> String {
    String::from_utf8_lossy(line).trim_end_matches(['\r', '\n']).to_owned()
}

/// The start of `text`, as one printable line.
pub(super) fn excerpt(text: &str, most_characters: usize) -> String {
    let shown: String = text.chars().take(most_characters).collect();
    let ellipsis = if shown.len() < text.len() { "…" } else { "" };
    printable(&shown.replace('\t', "    ")).replace('\n', "\\n") + ellipsis
}

/// The line of a program's standard `errors` that best says why it ended. Java and Node.js follow
/// an exception with its stack.
pub(super) fn last_words(errors: &str) -> Option<String> {
    let mut lines = errors.trim().lines().rev().peekable();
    let last = *lines.peek()?;
    let is_stack = |line: &&str| line.starts_with(char::is_whitespace) || line.len() < 2;
    let has_stack = last.starts_with("Node.js v") || last.starts_with('\t');
    let exception = lines.skip(1).find(|line| has_stack && !is_stack(line));
    Some(excerpt(exception.unwrap_or(last), 200))
}

/// The last lines of `text`, printable and indented.
pub(super) fn last_lines(text: &str) -> String {
    const MOST_LINES: usize = 20;
    let lines = text.trim_end().lines().tail(MOST_LINES);
    lines.map(|line| format!("  {}", excerpt(line, 300))).join("\n")
}
