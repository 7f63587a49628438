//! From values to places along a chart.

use std::fmt;

/// A place along a chart, in per cent of its length.
#[derive(Clone, Copy)]
pub(super) struct Place(pub(super) f64);

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2}", self.0)
    }
}

pub(super) struct Tick {
    pub(super) place: Place,
    pub(super) name: String,
}

/// A range of values, with round ones to mark.
pub(super) struct Axis {
    start: f64,
    end: f64,
    ticks: Vec<(f64, String)>,
}

impl Axis {
    /// Holds `values` with a little room, in a few round steps of at least `least_step`.
    /// `name` gets each tick, and the decimal places that tell the ticks apart.
    pub(super) fn over(
        values: impl IntoIterator<Item = f64>,
        least_step: f64,
        name: impl Fn(f64, usize) -> String,
    ) -> Axis {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let range = finite.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = range.unwrap_or((0.0, 1.0));
        let wanted = ((high - low) / 6.0).max(least_step);
        let power = 10f64.powf(wanted.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|it| it * power)
            .into_iter()
            .find(|&it| it >= wanted)
            .unwrap_or(10.0 * power);
        let places = (-step.log10().floor()).max(0.0) as usize;
        let room = ((high - low) * 0.04).max(least_step / 2.0);
        let (low, high) = (low - room, high + room);
        let ticks = (0..10)
            .map(|n| ((low / step).ceil() + f64::from(n)) * step + 0.0)
            .take_while(|&tick| tick <= high);
        Axis {
            start: low,
            end: high,
            ticks: ticks.map(|tick| (tick, name(tick, places))).collect(),
        }
    }

    /// The same with its high end first, as a page counts downwards.
    pub(super) fn reversed(self) -> Axis {
        Axis { start: self.end, end: self.start, ..self }
    }

    pub(super) fn place(&self, value: f64) -> Place {
        Place((100.0 * (value - self.start) / (self.end - self.start)).clamp(0.0, 100.0))
    }

    pub(super) fn ticks(&self) -> Vec<Tick> {
        let tick =
            |(value, name): &(f64, String)| Tick { place: self.place(*value), name: name.clone() };
        self.ticks.iter().map(tick).collect()
    }
}

/// A tick as a plain number, shortened where it is large.
pub(super) fn number(value: f64, places: usize) -> String {
    match value.abs() {
        1e9.. => format!("{}G", value / 1e9),
        1e6.. => format!("{}M", value / 1e6),
        1e4.. => format!("{}k", value / 1e3),
        _ => format!("{value:.places$}"),
    }
}

pub(super) fn percentage(value: f64, places: usize) -> String {
    format!("{value:.places$}%")
}
