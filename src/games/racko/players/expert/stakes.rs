//! What each way of ending a round is worth to a seat, given the totals.

use super::Blind;
use super::network::{ASCENT, Forecast, HEADS, OUT, PARTNER_OUT, RIVAL_BONUS, RUNS};
use crate::game::{Game, MAX_SEATS, Seat};
use crate::games::racko::players::prices::BONUS_RUNS;
use crate::games::racko::scoring::bonus;
use crate::games::racko::{Rack, Racko, View};

/// The points for going out, for a rack that ascends throughout, and for a usual losing rack.
pub(super) const GOING_OUT: f32 = 75.0;
pub(super) const FULL_ASCENT: f32 = 50.0;
const USUAL_ASCENT: f32 = 30.0;

/// The worth of going out and of failing to, and what each unit of a [`Forecast`] adds to them.
#[derive(Clone, Debug)]
pub(super) struct Stakes {
    out: f32,
    beaten: f32,
    slopes: [f32; HEADS],
}

impl Stakes {
    /// In a match, worth is the chance of winning it.
    pub(super) fn new(view: &View<'_>, blind: Blind) -> Stakes {
        let (game, seat) = (view.game(), view.seat());
        let mut slopes = [0.0; HEADS];
        let Some(target) = game.target().filter(|_| blind != Blind::Points) else {
            slopes[PARTNER_OUT] = f32::from(game.has_partners());
            return Stakes { out: 1.0, beaten: 0.0, slopes };
        };
        let worth = |own: f32, winner: Seat, won: f32| {
            let mut totals = [0.0; MAX_SEATS];
            for (other, &total) in Seat::all(game.seats()).zip(view.totals()) {
                let points = if other == seat { own } else { USUAL_ASCENT };
                let total = if blind == Blind::Totals { 0.0 } else { total as f32 };
                totals[other.side(game.sides())] +=
                    total + if other == winner { won } else { points };
            }
            let (totals, side) = (&totals[..game.sides()], seat.side(game.sides()));
            // A small term for the points margin keeps play sensible once the match is decided.
            let margin = totals[side] - totals.iter().sum::<f32>() / totals.len() as f32;
            chances_in_match(game, totals, target as f32)[side] + 1e-4 * margin
        };
        let out_with = |run| worth(0.0, seat, GOING_OUT + f32::from(bonus(run)));
        let beaten = |own, won| {
            let is_rival = |other: &Seat| other.side(game.sides()) != seat.side(game.sides());
            let rivals = Seat::all(game.seats()).filter(is_rival);
            rivals.clone().map(|rival| worth(own, rival, won)).sum::<f32>() / rivals.count() as f32
        };
        let usual = beaten(USUAL_ASCENT, GOING_OUT);
        slopes[ASCENT] = beaten(FULL_ASCENT, GOING_OUT) - beaten(0.0, GOING_OUT);
        if game.has_partners() {
            slopes[PARTNER_OUT] = out_with(0) - usual;
        }
        if game.has_bonus() {
            for (head, run) in RUNS.zip(BONUS_RUNS) {
                slopes[head] = out_with(run) - out_with(run - 1);
            }
            // Most bonuses are small, so the slope is taken over a small one.
            let (small, greatest) = (f32::from(bonus(4)), f32::from(bonus(*BONUS_RUNS.end())));
            slopes[RIVAL_BONUS] =
                (beaten(USUAL_ASCENT, GOING_OUT + small) - usual) * greatest / small;
        }
        let beaten = usual - slopes[ASCENT] * USUAL_ASCENT / FULL_ASCENT;
        Stakes { out: out_with(0), beaten, slopes }
    }

    /// The value of going out, less that of being beaten to it.
    pub(super) fn of_round(&self) -> f32 {
        self.out - self.beaten
    }

    pub(super) fn worth(&self, forecast: &Forecast) -> f32 {
        let gain = |head: usize| self.slopes[head] * forecast[head];
        let out = self.out + RUNS.map(gain).sum::<f32>();
        let beaten = self.beaten + gain(ASCENT) + gain(PARTNER_OUT) + gain(RIVAL_BONUS);
        beaten + forecast[OUT] * (out - beaten)
    }
}

/// The certain forecast of going out with `rack`.
pub(super) fn going_out(rack: &Rack) -> Forecast {
    let mut forecast = [0.0; HEADS];
    forecast[OUT] = 1.0;
    let longest = rack.longest_run();
    for (head, run) in RUNS.zip(BONUS_RUNS) {
        forecast[head] = f32::from(longest >= run);
    }
    forecast
}

/// A rough chance that each side wins from these `totals`: a lead counts for more as the rounds
/// that are left grow fewer.
pub(super) fn chances_in_match(game: &Racko, totals: &[f32], target: f32) -> [f32; MAX_SEATS] {
    // A seat's points in a round, and the spread of a lead over one round on the logistic scale.
    let (pace, spread) = if game.has_bonus() { (80.0, 70.0) } else { (52.0, 30.0) };
    let pace = if game.has_partners() { pace + 2.0 * USUAL_ASCENT } else { pace };
    let lead = totals.iter().copied().fold(0.0, f32::max);
    let rounds_left = if lead >= target { 0.0 } else { (target - lead) / pace + 0.5 };
    let scale = spread * rounds_left.sqrt() + 8.0;
    let odds = |total: &f32| libm::expf((total - lead) / scale);
    let odds: [f32; MAX_SEATS] = std::array::from_fn(|side| totals.get(side).map_or(0.0, odds));
    let sum: f32 = odds.iter().sum();
    odds.map(|odds| odds / sum)
}
