//! Where the marks of a chart go. Places are in per cent and sizes in pixels, so that a chart fills
//! any width while its text keeps one size. The templates draw them.

use std::f64::consts::TAU;

use itertools::Itertools;

use super::axis::{Axis, Place, Tick};

/// A plot's size in pixels under the style sheet: its narrowest and widest widths, and its height.
const WIDTHS: [f64; 2] = [260.0, 870.0];
const HEIGHT: f64 = 230.0;
/// The radii of a number's circle and of a dot, with a little room.
const BADGE: f64 = 10.0;
const DOT: f64 = 4.0;

/// So many pixels to the right, and down.
type Shift = (f64, f64);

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
    /// From the dot to the number.
    pub(super) shift: Option<Shift>,
    pub(super) number: usize,
    pub(super) tip: String,
}

impl Badge {
    fn centre(&self, (right, down): Shift, width: f64) -> (f64, f64) {
        (self.x.0 * width / 100.0 + right, self.y.0 * HEIGHT / 100.0 + down)
    }

    fn is_inside(&self, shift: Shift) -> bool {
        let (x, y) = self.centre(shift, WIDTHS[0]);
        (BADGE..=WIDTHS[0]).contains(&x) && (BADGE..=HEIGHT - BADGE).contains(&y)
    }

    /// Whether two badges come within `distance` at any page width. Their gap varies linearly.
    fn is_near(&self, shift: Shift, other: &Badge, its_shift: Shift, distance: f64) -> bool {
        let [(narrow, down), (wide, _)] = WIDTHS.map(|width| {
            let (ours, theirs) = (self.centre(shift, width), other.centre(its_shift, width));
            (ours.0 - theirs.0, ours.1 - theirs.1)
        });
        let across = if narrow * wide < 0.0 { 0.0 } else { narrow.abs().min(wide.abs()) };
        across.hypot(down) < distance
    }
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

    /// Adds a dot for each point, with its number and tip. Each number goes to the nearest place
    /// that is free on a page of any width, and is left out if there is none.
    pub(super) fn set_badges(&mut self, points: impl Iterator<Item = ((f64, f64), usize, String)>) {
        let dot = |((x, y), number, tip)| Badge {
            x: self.x.place(x),
            y: self.y.place(y),
            shift: None,
            number,
            tip,
        };
        self.badges = points.map(dot).collect();
        let directions =
            [0, 6, 3, 9, 1, 5, 7, 11, 2, 4, 8, 10].map(|hour| f64::from(hour) * TAU / 12.0);
        let shifts = [16.0, 26.0, 38.0, 50.0, 64.0, 80.0].into_iter().cartesian_product(directions);
        let shifts = shifts.map(|(reach, turn): (f64, f64)| {
            ((reach * turn.cos()).round(), (reach * turn.sin()).round())
        });
        for index in 0..self.badges.len() {
            let badge = &self.badges[index];
            let is_free = |&shift: &Shift| {
                badge.is_inside(shift)
                    && self.badges.iter().all(|other| {
                        !badge.is_near(shift, other, (0.0, 0.0), BADGE + DOT)
                            && other
                                .shift
                                .is_none_or(|it| !badge.is_near(shift, other, it, 2.0 * BADGE))
                    })
            };
            self.badges[index].shift = shifts.clone().find(is_free);
        }
    }

    pub(super) fn add_threshold(&mut self, value: f64, name: &'static str) {
        let shift = if value > 0.0 { 15 } else { -7 };
        self.thresholds.push(Threshold { y: self.y.place(value), shift, name });
    }

    pub(super) fn set_path(&mut self, points: &[(f64, f64)]) {
        self.path = points.iter().map(|&(x, y)| (self.x.place(x), self.y.place(y))).collect();
    }
}
