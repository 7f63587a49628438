//! Text on its way to and from people.

mod input;

use std::fmt::Display;

use itertools::Itertools;

pub(crate) use input::{decode, read_file};

/// Whether a character would steer a terminal, or reorder the text around it.
pub(crate) fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// `text` with its unprintable characters, other than line breaks, spelt out as escapes.
pub(crate) fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if character != '\n' && is_unprintable(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// The same for JSON, whose own rules escape only the controls below U+0020.
pub(crate) fn printable_json(json: &str) -> String {
    let spell = |character: char| match character {
        '\u{7f}'.. if is_unprintable(character) => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    };
    json.chars().map(spell).collect()
}

/// Someone's words for use inside a message: in quotes, on one line, and cut short if long.
pub(crate) fn quoted(text: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    let shown: String = text.chars().take(MOST_CHARACTERS).collect();
    let ellipsis = if shown.len() < text.len() { "…" } else { "" };
    format!("'{}{ellipsis}'", printable(&shown).replace('\n', "\\n"))
}

/// `word` as a shell reads it back: one word, with nothing in it run.
pub(crate) fn shell_word(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-+./:,=@%".contains(c);
    match !word.is_empty() && word.chars().all(is_plain) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

/// A count with its thousands set apart: `1,234,567`.
pub(crate) fn grouped(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// A count and its noun: `1 game`, `2,000 games`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// Alternatives as a sentence has them: `2, 3 or 5`.
pub(crate) fn either(choices: impl IntoIterator<Item: Display>) -> String {
    match Vec::from_iter(choices).as_slice() {
        [first @ .., last] if !first.is_empty() => format!("{} or {last}", first.iter().join(", ")),
        few => few.iter().join(""),
    }
}

/// Ascending numbers with their runs shortened: `1-3,7`.
pub(crate) fn ranges(numbers: &[u64]) -> String {
    let range = |run: &[u64]| match run {
        [first, .., last] => format!("{first}-{last}"),
        single => single.iter().join(""),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).join(",")
}
