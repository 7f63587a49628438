//! Where the marks of a chart go. Places are in per cent and sizes in pixels, so that a chart fills
//! any width while its text keeps one size. The templates draw them.

use itertools::Itertools;

use super::axis::{Axis, Place, Tick};

/// A value with its interval, of which an end may be open.
pub(super) struct Estimate {
    pub(super) label: String,
    pub(super) value: f64,
    pub(super) low: Option<f64>,
    pub(super) high: Option<f64>,
}

impl Estimate {
    pub(super) fn values(&self) -> impl Iterator<Item = f64> + use<> {
        [Some(self.value), self.low, self.high].into_iter().flatten()
    }
}

/// A row for each estimate, and a line down them all at `level`.
pub(crate) struct Intervals {
    pub(super) rows: Vec<Interval>,
    pub(super) ticks: Vec<Tick>,
    pub(super) level: Place,
}

pub(super) struct Interval {
    pub(super) label: String,
    pub(super) place: Place,
    pub(super) arms: [Arm; 2],
}

/// One side of an interval. An open one runs to the edge of the chart.
pub(super) struct Arm {
    pub(super) end: Place,
    pub(super) is_open: bool,
}

impl Intervals {
    pub(super) fn new(estimates: Vec<Estimate>, axis: &Axis, level: f64) -> Intervals {
        let arm = |end: Option<f64>, edge| Arm {
            end: end.map_or(Place(edge), |end| axis.place(end)),
            is_open: end.is_none(),
        };
        let row = |Estimate { label, value, low, high }| Interval {
            label,
            place: axis.place(value),
            arms: [arm(low, 0.0), arm(high, 100.0)],
        };
        let rows = estimates.into_iter().map(row).collect();
        Intervals { rows, ticks: axis.ticks(), level: axis.place(level) }
    }
}

/// A chart with two axes.
pub(crate) struct Plot {
    pub(super) x: Axis,
    pub(super) y: Axis,
    pub(super) x_name: &'static str,
    pub(super) y_name: &'static str,
    pub(super) bars: Vec<Bar>,
    pub(super) badges: Vec<Badge>,
    pub(super) thresholds: Vec<Threshold>,
    pub(super) path: Vec<(Place, Place)>,
}

pub(super) struct Bar {
    pub(super) left: Place,
    pub(super) top: Place,
    pub(super) width: Place,
    pub(super) height: Place,
    pub(super) tip: String,
}

/// A dot with a number beside it.
pub(super) struct Badge {
    pub(super) x: Place,
    pub(super) y: Place,
    /// How far to the right of the dot the number is.
    pub(super) shift: i32,
    pub(super) number: usize,
    pub(super) tip: String,
}

/// A named line across the chart.
pub(super) struct Threshold {
    pub(super) y: Place,
    /// How far below the line its name is.
    pub(super) shift: i32,
    pub(super) name: &'static str,
}

impl Plot {
    pub(super) fn new(
        (x_name, x): (&'static str, Axis),
        (y_name, y): (&'static str, Axis),
    ) -> Plot {
        Plot {
            x,
            y: y.reversed(),
            x_name,
            y_name,
            bars: Vec::new(),
            badges: Vec::new(),
            thresholds: Vec::new(),
            path: Vec::new(),
        }
    }

    pub(super) fn add_bar(&mut self, (from, to): (f64, f64), height: f64, tip: String) {
        let (left, top) = (self.x.place(from), self.y.place(height));
        let (width, height) = (self.x.place(to).0 - left.0, self.y.place(0.0).0 - top.0);
        self.bars.push(Bar { left, top, width: Place(width), height: Place(height), tip });
    }

    /// The numbers of close dots are set out in a row.
    pub(super) fn add_badge(&mut self, (x, y): (f64, f64), number: usize, tip: String) {
        const SPACING: usize = 22;
        let (x, y) = (self.x.place(x), self.y.place(y));
        let is_near = |it: &&Badge| (it.x.0 - x.0).abs() < 10.0 && (it.y.0 - y.0).abs() < 8.0;
        let taken = self.badges.iter().filter(is_near).map(|it| it.shift.abs()).collect_vec();
        let free = (0..).step_by(SPACING).skip(1).find(|distance| !taken.contains(distance));
        let shift = free.unwrap_or_default() * if x.0 > 60.0 { -1 } else { 1 };
        self.badges.push(Badge { x, y, shift, number, tip });
    }

    pub(super) fn add_threshold(&mut self, value: f64, name: &'static str) {
        let shift = if value > 0.0 { 15 } else { -7 };
        self.thresholds.push(Threshold { y: self.y.place(value), shift, name });
    }

    pub(super) fn set_path(&mut self, points: &[(f64, f64)]) {
        self.path = points.iter().map(|&(x, y)| (self.x.place(x), self.y.place(y))).collect();
    }
}
