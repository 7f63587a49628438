//! The charts of a run. One that does not apply is `None`.

use itertools::Itertools;

use super::axis::{Axis, number, percentage};
use super::layout::{Estimate, Intervals, Plot};
use crate::report::figures::{duration, percent};
use crate::report::tables;
use crate::stats::Rate;
use crate::store::{PlayerSummary, Summary};

const MOST_BARS: u64 = 60;

pub(super) fn win_rates(summary: &Summary) -> Intervals {
    rates_from(None, summary.players().iter().map(|player| (player.label.clone(), player.win_rate)))
}

pub(super) fn seats(summary: &Summary) -> Intervals {
    let seats = summary.seats().iter().take(summary.manifest.plan.game.sides);
    rates_from(
        None,
        seats.map(|row| (format!("Seat {}", tables::seat_name(summary, row.seat)), row.win_rate)),
    )
}

/// The line down the chart is at `level`, or else at the mean.
pub(super) fn rates_from(
    level: Option<f64>,
    rates: impl IntoIterator<Item = (String, Rate)>,
) -> Intervals {
    let estimate = |(label, rate): (String, Rate)| Estimate {
        label,
        value: 100.0 * rate.value,
        low: Some(100.0 * rate.low),
        high: Some(100.0 * rate.high),
    };
    let estimates = rates.into_iter().map(estimate).collect_vec();
    let mean = estimates.iter().map(|it| it.value).sum::<f64>() / estimates.len() as f64;
    let level = level.unwrap_or(mean);
    let axis =
        Axis::over(estimates.iter().flat_map(Estimate::values).chain([level]), 0.01, percentage);
    Intervals::new(estimates, &axis, level)
}

pub(super) fn ratings(summary: &Summary) -> Intervals {
    let estimate = |PlayerSummary { label, elo, .. }: &PlayerSummary| {
        Some(Estimate { label: label.clone(), value: elo.value?, low: elo.low, high: elo.high })
    };
    let estimates = summary
        .ranking()
        .into_iter()
        .filter_map(|index| estimate(&summary.players()[index]))
        .collect_vec();
    let axis = Axis::over(estimates.iter().flat_map(Estimate::values).chain([0.0]), 0.1, number);
    Intervals::new(estimates, &axis, 0.0)
}

pub(super) fn lengths(summary: &Summary) -> Option<Plot> {
    let lengths = &summary.manifest.tally.lengths;
    let (shortest, longest) = lengths.iter().map(|(turns, _)| turns).minmax().into_option()?;
    let width = (longest - shortest) / MOST_BARS + 1;
    let bins = lengths.iter().chunk_by(|(turns, _)| shortest + (turns - shortest) / width * width);
    let share = |games: u64| games as f64 / summary.games() as f64;
    let bins = bins
        .into_iter()
        .map(|(first, bin)| (first, share(bin.map(|(_, games)| games).sum())))
        .collect_vec();
    let x = Axis::over([shortest as f64 - 0.5, (longest + width) as f64 - 0.5], 1.0, number);
    let y = Axis::over(bins.iter().map(|(_, share)| 100.0 * share).chain([0.0]), 0.1, percentage);
    let mut plot = Plot::new(("Turns", x), ("Share of games", y));
    for (first, share) in bins {
        let turns = if width == 1 {
            first.to_string()
        } else {
            format!("{first} to {}", first + width - 1)
        };
        let edges = (first as f64 - 0.5, first as f64 - 0.5 + 0.88 * width as f64);
        plot.add_bar(edges, 100.0 * share, format!("{turns} turns: {}", percent(share)));
    }
    Some(plot)
}

/// Players are numbered by rank, since labels would pile up where players are alike.
pub(super) fn strength_by_time(summary: &Summary) -> Option<Plot> {
    let is_rated = summary.ratings.is_some();
    let point = |(rank, index): (usize, usize)| {
        let player: &PlayerSummary = &summary.players()[index];
        let strength = if is_rated { player.elo.value? } else { 100.0 * player.score_rate };
        Some((rank, player, player.seconds_per_turn.filter(|&seconds| seconds > 0.0)?, strength))
    };
    let points = (1..).zip(summary.ranking()).filter_map(point).collect_vec();
    if points.is_empty() {
        return None;
    }
    let decades = points
        .iter()
        .flat_map(|&(_, _, seconds, _)| [seconds.log10().floor(), seconds.log10().ceil()]);
    let x = Axis::over(decades, 1.0, |decade, _| {
        duration(10f64.powf(decade) * 1.000_001).replace(".0 ", " ")
    });
    let y = Axis::over(
        points.iter().map(|point| point.3),
        1.0,
        if is_rated { number } else { percentage },
    );
    let mut plot = Plot::new(("Time a turn", x), (if is_rated { "Elo" } else { "Score" }, y));
    plot.set_badges(points.into_iter().map(|(rank, player, seconds, strength)| {
        ((seconds.log10(), strength), rank, format!("{}, {}", player.label, duration(seconds)))
    }));
    Some(plot)
}

pub(super) fn test_path(summary: &Summary) -> Option<Plot> {
    let manifest = &summary.manifest;
    let (test, last) = manifest.plan.test().zip(manifest.llr(&manifest.tally))?;
    let per_deal = manifest.plan.schedule().games_per_deal() as f64;
    let traced = manifest.llr_path.iter().map(|&(deals, llr)| (deals as f64 * per_deal, llr));
    let points = [(0.0, 0.0)]
        .into_iter()
        .chain(traced)
        .chain([(summary.games() as f64, last)])
        .collect_vec();
    let (lower, upper) = test.bounds();
    let x = Axis::over(points.iter().map(|point| point.0), 1.0, number);
    let y = Axis::over(points.iter().map(|point| point.1).chain([lower, upper]), 0.1, number);
    let mut plot = Plot::new(("Games", x), ("Log-likelihood ratio", y));
    plot.add_threshold(upper, "Stronger");
    plot.add_threshold(lower, "Not stronger");
    plot.set_path(&points);
    Some(plot)
}
