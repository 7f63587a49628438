//! Matching the names that people type.

use crate::text::quoted;

/// Whether two names are the same, apart from case, hyphens and underscores.
pub(crate) fn same(a: &str, b: &str) -> bool {
    fold(a) == fold(b)
}

fn fold(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '-' | '_' | ' ')).flat_map(char::to_lowercase).collect()
}

/// Says that `typed` is no known `what`, and offers the nearest of the `known` names.
pub(crate) fn unknown<'a>(
    what: &str,
    typed: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let heading = format!("unknown {what} {}", quoted(typed));
    match nearest(typed, &known) {
        _ if known.is_empty() => format!("{heading}; there are none to set"),
        Some(near) => {
            format!("{heading}; did you mean '{near}'? Choose from: {}", known.join(", "))
        }
        None => format!("{heading}; choose from: {}", known.join(", ")),
    }
}

fn nearest<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    const LEAST_LIKENESS: f64 = 0.6;
    let typed: String = fold(typed).chars().take(64).collect();
    let scored = known.iter().map(|name| (strsim::jaro_winkler(&typed, &fold(name)), *name));
    let (model, name) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (model >= LEAST_LIKENESS).then_some(name)
}
