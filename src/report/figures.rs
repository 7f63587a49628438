//! Numbers as people read them.

use crate::stats::{Elo, Rate};

pub(crate) fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}

pub(crate) fn interval(rate: Rate) -> String {
    format!("{:.2} to {}", 100.0 * rate.low, percent(rate.high))
}

/// A rating with its sign, or a dash where it has no finite value.
pub(crate) fn elo(value: Option<f64>) -> String {
    value.map_or_else(
        || "-".to_owned(),
        |value| format!("{:+.1}", (value * 10.0).round() / 10.0 + 0.0),
    )
}

pub(crate) fn elo_interval(rating: Elo) -> String {
    match (rating.low, rating.high) {
        (low, high) if low == high => "-".to_owned(),
        (low, None) => format!("above {}", elo(low)),
        (None, high) => format!("below {}", elo(high)),
        (low, high) => format!("{} to {}", elo(low), elo(high)),
    }
}

/// A time to about three digits, in the unit that suits it.
pub(crate) fn duration(seconds: f64) -> String {
    const UNITS: [(f64, &str); 5] =
        [(3600.0, "h"), (60.0, "min"), (1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = UNITS.into_iter().find(|&(size, _)| seconds >= size).unwrap_or((1e-9, "ns"));
    let places = usize::from(seconds / size < 9.95);
    format!("{:.places$} {unit}", seconds / size)
}
