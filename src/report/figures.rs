//! Numbers as people read them.

use crate::stats::{Elo, Rate};

/// The least share that shows. Rounding must not turn "almost" into "always" or "never".
const LEAST: f64 = 0.0001;

pub(crate) fn percent(share: f64) -> String {
    let shown = if share > 0.0 && share < 1.0 { share.clamp(LEAST, 1.0 - LEAST) } else { share };
    format!("{:.2}%", 100.0 * shown)
}

pub(crate) fn interval(rate: Rate) -> String {
    let (low, high) = (rate.low.min(1.0 - LEAST), rate.high.max(LEAST));
    format!("{:.2} to {:.2}%", 100.0 * low, 100.0 * high)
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
