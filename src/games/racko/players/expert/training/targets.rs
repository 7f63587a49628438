//! The positions of a round, and the TD(λ) targets that its end gives them.

use super::learner::Example;
use crate::game::{Game, MAX_SEATS, Seat};
use crate::games::racko::card::SLOTS;
use crate::games::racko::players::expert::features::Features;
use crate::games::racko::players::expert::network::{
    ASCENT, Forecast, HEADS, OUT, PARTNER_OUT, RIVAL_BONUS, RUNS,
};
use crate::games::racko::players::expert::stakes::going_out;
use crate::games::racko::players::prices::BONUS_RUNS;
use crate::games::racko::scoring::bonus;
use crate::games::racko::{Event, Rack, Racko};

/// How much of a position's target comes from beyond the next position: the λ of TD(λ).
const LAMBDA: f32 = 0.5;

/// A position that a seat was in.
pub(super) struct Step {
    pub(super) features: Features,
    pub(super) prior: f32,
    /// The forecast after the best move, which is the move made unless the seat explored.
    pub(super) best: Forecast,
    pub(super) explored: bool,
}

pub(super) struct Targets<'a> {
    game: &'a Racko,
    /// Each seat's steps in the round so far.
    steps: [Vec<Step>; MAX_SEATS],
    pub(super) examples: Vec<Example>,
}

impl<'a> Targets<'a> {
    pub(super) fn new(game: &'a Racko) -> Targets<'a> {
        Targets { game, steps: Default::default(), examples: Vec::new() }
    }

    pub(super) fn note(&mut self, seat: Seat, step: Step) {
        self.steps[seat.index()].push(step);
    }

    /// If `events` end a round, turns its steps into examples and says so.
    pub(super) fn review(&mut self, events: &[Event]) -> bool {
        let end = events.iter().find_map(|event| match *event {
            Event::RoundEnd { out } => Some(out),
            _ => None,
        });
        let Some(out) = end else { return false };
        let racks = events.iter().filter_map(|event| match event {
            Event::Score { rack, .. } => Some(rack),
            _ => None,
        });
        let racks: Vec<&Rack> = racks.collect();
        for seat in Seat::all(self.game.seats()) {
            self.teach(seat, self.ending(seat, out, &racks));
        }
        true
    }

    /// The forecast that would have been exactly right for `seat`.
    fn ending(&self, seat: Seat, out: Option<Seat>, racks: &[&Rack]) -> Forecast {
        if out == Some(seat) {
            return going_out(racks[seat.index()]);
        }
        let mut ending = [0.0; HEADS];
        ending[ASCENT] = racks[seat.index()].ascent() as f32 / SLOTS as f32;
        match out {
            Some(other) if other.index().abs_diff(seat.index()) == self.game.sides() => {
                ending[PARTNER_OUT] = 1.0;
            }
            Some(rival) => {
                let won = bonus(racks[rival.index()].longest_run());
                ending[RIVAL_BONUS] = f32::from(won) / f32::from(bonus(*BONUS_RUNS.end()));
            }
            None => {}
        }
        ending
    }

    /// Passes the `ending` back through the seat's steps, mixing in each one's forecast.
    fn teach(&mut self, seat: Seat, ending: Forecast) {
        let mut matters = [0.0; HEADS];
        matters[OUT] = 1.0;
        matters[ASCENT] = f32::from(self.game.target().is_some());
        matters[PARTNER_OUT] = f32::from(self.game.has_partners());
        matters[RIVAL_BONUS] = f32::from(self.game.has_bonus());
        matters[RUNS].fill(f32::from(self.game.has_bonus()));

        let mut target = ending;
        for Step { features, prior, best, explored } in self.steps[seat.index()].drain(..).rev() {
            let relevance = std::array::from_fn(|head| matters[head] * condition(&target, head));
            self.examples.push(Example { features, prior, target, relevance });
            // What followed a random move says nothing of the position before it.
            target = if explored { best } else { mix(&best, &target, LAMBDA) };
        }
    }
}

/// The chance of the event that `head` is conditional on: going out, not going out, or 1 for none.
fn condition(forecast: &Forecast, head: usize) -> f32 {
    match head {
        OUT => 1.0,
        _ if RUNS.contains(&head) => forecast[OUT],
        _ => 1.0 - forecast[OUT],
    }
}

/// The forecast of a round that goes as `second` says with this `chance`, and otherwise as `first`.
fn mix(first: &Forecast, second: &Forecast, chance: f32) -> Forecast {
    std::array::from_fn(|head| {
        let (a, b) = ((1.0 - chance) * condition(first, head), chance * condition(second, head));
        (a * first[head] + b * second[head]) / (a + b).max(f32::MIN_POSITIVE)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mixture_weighs_each_output_by_the_chance_of_its_case() {
        let forecast = |out, run, ascent| {
            let mut forecast = [0.0; HEADS];
            (forecast[OUT], forecast[RUNS.start], forecast[ASCENT]) = (out, run, ascent);
            forecast
        };
        // Of eight rounds, four go out and three of those with a run; one of the rest ascends.
        let mixed = mix(&forecast(0.75, 1.0, 1.0), &forecast(0.25, 0.0, 0.0), 0.5);
        assert_eq!(mixed, forecast(0.5, 0.75, 0.25));
    }
}
