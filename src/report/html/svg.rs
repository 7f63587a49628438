//! Charts in SVG. Places are in per cent and sizes in pixels, so that a chart fills any width
//! while its text keeps one size, and the style sheet gives it colours for light, dark and print.

use itertools::Itertools;

use super::axis::Axis;
use super::markup::Text;

/// A value with its interval, of which an end may be open.
pub(super) struct Estimate {
    pub(super) label: String,
    pub(super) value: f64,
    pub(super) low: Option<f64>,
    pub(super) high: Option<f64>,
}

impl Estimate {
    pub(super) fn values(&self) -> impl Iterator<Item = f64> {
        [Some(self.value), self.low, self.high].into_iter().flatten()
    }
}

/// A row for each estimate, and a line down them all at `level`.
pub(super) fn intervals(estimates: &[Estimate], axis: &Axis, level: f64) -> String {
    let upright = |class: &str, value: f64| {
        format!(
            "<line class=\"{class}\" x1=\"{0:.2}%\" x2=\"{0:.2}%\" y2=\"100%\"/>",
            axis.place(value)
        )
    };
    let backdrop = axis.ticks.iter().map(|(tick, _)| upright("grid", *tick)).join("")
        + &upright("level", level);
    let span = |class: &str, from: f64, to: f64| {
        format!("<line class=\"{class}\" x1=\"{from:.2}%\" x2=\"{to:.2}%\" y1=\"50%\" y2=\"50%\"/>")
    };
    let row = |estimate: &Estimate| {
        let at = axis.place(estimate.value);
        let arm = |end: Option<f64>, edge| {
            end.map_or_else(|| span("open", at, edge), |end| span("span", at, axis.place(end)))
        };
        format!(
            "<span>{}</span><div><svg aria-hidden=\"true\">{backdrop}{}{}<circle cx=\"{at:.2}%\" cy=\"50%\" r=\"4\"/></svg></div>\n",
            Text(&estimate.label),
            arm(estimate.low, 0.0),
            arm(estimate.high, 100.0)
        )
    };
    let names = axis.ticks.iter().map(|(tick, name)| {
        format!("<text x=\"{:.2}%\" y=\"16\">{name}</text>", axis.place(*tick))
    });
    format!(
        "<figure class=\"intervals\">\n{}<span></span><div><svg aria-hidden=\"true\">{}</svg></div></figure>\n",
        estimates.iter().map(row).join(""),
        names.format("")
    )
}

/// A chart with two axes.
pub(super) struct Plot {
    x: Axis,
    y: Axis,
    marks: String,
    /// Where each badge's dot is, and how far out its number.
    badges: Vec<(f64, f64, i32)>,
}

impl Plot {
    pub(super) fn new(x: Axis, y: Axis) -> Plot {
        Plot { x, y, marks: String::new(), badges: Vec::new() }
    }

    fn down(&self, value: f64) -> f64 {
        100.0 - self.y.place(value)
    }

    pub(super) fn bar(&mut self, (from, to): (f64, f64), height: f64, tip: &str) {
        let (left, top) = (self.x.place(from), self.down(height));
        let (width, height) = (self.x.place(to) - left, self.down(0.0) - top);
        self.marks += &format!(
            "<rect x=\"{left:.2}%\" y=\"{top:.2}%\" width=\"{width:.2}%\" height=\"{height:.2}%\"><title>{}</title></rect>\n",
            Text(tip)
        );
    }

    /// A dot with a number beside it. The numbers of close dots are set out in a row.
    pub(super) fn badge(&mut self, (x, y): (f64, f64), number: usize, tip: &str) {
        let (x, y) = (self.x.place(x), self.down(y));
        let near =
            self.badges.iter().filter(|it| (it.0 - x).abs() < 10.0 && (it.1 - y).abs() < 8.0);
        let taken = near.map(|it| it.2).collect_vec();
        let place = (1..).find(|place| !taken.contains(place)).unwrap_or(1);
        self.badges.push((x, y, place));
        let shift = 22 * place * if x > 60.0 { -1 } else { 1 };
        let badge = format!(
            "<svg class=\"badge\" x=\"{x:.2}%\" y=\"{y:.2}%\"><title>{}</title><line x2=\"{shift}\"/>\
             <circle r=\"3.5\"/><circle cx=\"{shift}\" r=\"9\"/>\
             <text x=\"{shift}\" y=\"4\">{number}</text></svg>\n",
            Text(tip)
        );
        // Later badges lie further out, so their lines must pass under the earlier ones.
        self.marks.insert_str(0, &badge);
    }

    /// A named line across the chart.
    pub(super) fn threshold(&mut self, value: f64, name: &str) {
        let (y, shift) = (self.down(value), if value > 0.0 { 15 } else { -7 });
        self.marks += &format!(
            "<line class=\"level\" x2=\"100%\" y1=\"{y:.2}%\" y2=\"{y:.2}%\"/>\
             <text class=\"note\" x=\"6\" y=\"{y:.2}%\" dy=\"{shift}\">{}</text>\n",
            Text(name)
        );
    }

    pub(super) fn path(&mut self, points: &[(f64, f64)]) {
        let points = points
            .iter()
            .map(|&(x, y)| format!("{:.2},{:.2}", self.x.place(x), self.down(y)))
            .join(" ");
        self.marks += &format!(
            "<svg viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\"><polyline points=\"{points}\"/></svg>\n"
        );
    }

    pub(super) fn render(&self, x_name: &str, y_name: &str) -> String {
        let across = self.y.ticks.iter().map(|(tick, name)| {
            format!(
                "<line class=\"grid\" x2=\"100%\" y1=\"{0:.2}%\" y2=\"{0:.2}%\"/><text class=\"side\" x=\"-6\" y=\"{0:.2}%\" dy=\"4\">{name}</text>",
                self.down(*tick)
            )
        });
        let under = self.x.ticks.iter().map(|(tick, name)| {
            format!("<text x=\"{:.2}%\" y=\"100%\" dy=\"18\">{name}</text>", self.x.place(*tick))
        });
        format!(
            "<figure class=\"plot\"><svg role=\"img\" aria-label=\"{y_name} by {x_name}\">\n{}{}\n{}\
             <text class=\"note\" x=\"-44\" y=\"-12\">{y_name}</text><text x=\"50%\" y=\"100%\" dy=\"38\">{x_name}</text></svg></figure>\n",
            across.format(""),
            under.format(""),
            self.marks
        )
    }
}
