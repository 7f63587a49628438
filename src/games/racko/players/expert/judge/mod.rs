//! Each side's chance of winning with every card face up, and what is built on it: rollouts for a
//! seat that sees only its own cards, and the measure of luck. `docs/methods/judge.md` describes them.

mod analyst;
mod luck;
mod open_cards;
mod worlds;

#[cfg(test)]
mod tests;

use std::sync::LazyLock;

pub(crate) use self::analyst::Analyst;
pub(crate) use self::luck::Luck;
pub(super) use self::open_cards::OpenCards;
use super::GUIDE;
use super::features::JUDGE_ROWS;
use super::network::{ASCENT, Forecast, Network, OUT, RUNS};
use super::stakes::{FULL_ASCENT, GOING_OUT, chances_in_match};
use super::weights::Weights;
use crate::dice::Dice;
use crate::game::{Game, MAX_SEATS, Seat, Status};
use crate::games::racko::players::Heuristic;
use crate::games::racko::players::prices::{BONUS_RUNS, Style};
use crate::games::racko::scoring::bonus;
use crate::games::racko::state::Phase;
use crate::games::racko::{Action, Racko, State};
use crate::player::Player;

/// The heuristic that plays for the judge. Stored runs depend on these values, so they do not follow
/// the heuristic's defaults.
pub(super) const STYLE: Style = Style {
    scarcity: 6.5,
    steepness: 0.83,
    crowding: 1.66,
    slack: 0.42,
    horizon: 8.0,
    reluctance: 0.2,
    wait: 31.0,
    greed: 7.0,
    ..GUIDE
};

/// Seats that only take each other's discards are stopped after so many turns.
const MOST_TURNS: u32 = 40;

/// The score that each side can expect: 1 for a win, and a half if nobody wins.
type Chances = [f32; MAX_SEATS];

/// Sees every rack, but not the order of a shuffled stock. It expects good play from every seat.
#[derive(Clone, Debug)]
struct Judge {
    game: Racko,
    network: &'static Network,
    open_cards: OpenCards,
    /// Each plays a seat from that seat's view alone.
    players: Vec<Heuristic>,
}

impl Judge {
    fn new(game: &Racko) -> Judge {
        Judge {
            game: game.clone(),
            network: network_for(game),
            open_cards: OpenCards::new(game),
            players: vec![Heuristic::in_style(game, &STYLE); game.seats()],
        }
    }

    /// The score that `seat` can expect from `state`.
    fn chance(&mut self, state: &State, seat: Seat) -> f32 {
        self.after(&mut state.clone(), state.round, 0)[seat.side(self.game.sides())]
    }

    /// The chances once so many more `draws` of `round` have been played.
    fn after(&mut self, state: &mut State, round: u32, draws: usize) -> Chances {
        self.play(state, round, draws).unwrap_or_else(|| self.forecast(state))
    }

    /// Plays so many `draws`, and then on until a seat is about to draw from the stock, which is
    /// the only kind of position that the network knows. If `round` ends first, it gives the chances.
    fn play(&mut self, state: &mut State, round: u32, mut draws: usize) -> Option<Chances> {
        let first_turn = state.turns;
        loop {
            if let Status::Over(outcome) = self.game.status(state) {
                let score = |side| outcome.result(Seat::from_index(side)).half_points() as f32;
                return Some(std::array::from_fn(|side| score(side) / 2.0));
            } else if state.round > round {
                return Some(self.in_match(state, [0.0; _]));
            } else if state.phase == Phase::Draw && state.turns - first_turn >= MOST_TURNS {
                return None;
            }
            let action = self.choose(state);
            if action == Action::DrawStock {
                draws = draws.checked_sub(1)?;
            }
            self.game.apply(state, action).expect("the heuristic's moves are legal");
        }
    }

    /// The heuristic's action for the seat that is to move.
    fn choose(&mut self, state: &State) -> Action {
        let (player, view) =
            (&mut self.players[state.mover.index()], self.game.view(state, state.mover));
        player.choose(&view, &mut Dice::new(0)).expect("the heuristic always plays")
    }

    fn forecast(&mut self, state: &State) -> Chances {
        let forecasts = self.open_cards.forecast(self.network, &self.game, state);
        let anyone: f32 = forecasts.iter().map(|forecast| forecast[OUT]).sum();
        let going_out = forecasts.map(|forecast| forecast[OUT] / anyone);
        if self.game.target().is_none() {
            return going_out;
        }
        let mut chances = [0.0; MAX_SEATS];
        for winner in 0..self.game.seats() {
            let mut points = forecasts.map(|forecast| FULL_ASCENT * forecast[ASCENT]);
            for (bonus, chance) in bonuses(&self.game, &forecasts[winner]) {
                points[winner] = GOING_OUT + bonus;
                for (sum, then) in chances.iter_mut().zip(self.in_match(state, points)) {
                    *sum += going_out[winner] * chance * then;
                }
            }
        }
        chances
    }

    /// The chances between two rounds of a match, once each seat has scored so many more `points`.
    fn in_match(&self, state: &State, points: [f32; MAX_SEATS]) -> Chances {
        let (game, mut totals) = (&self.game, [0.0; MAX_SEATS]);
        for seat in 0..game.seats() {
            totals[seat % game.sides()] += state.totals[seat] as f32 + points[seat];
        }
        chances_in_match(game, &totals[..game.sides()], game.target().unwrap_or(0) as f32)
    }
}

/// Each bonus that a seat may go out with, and its chance.
fn bonuses(game: &Racko, forecast: &Forecast) -> impl Iterator<Item = (f32, f32)> {
    let runs = BONUS_RUNS.zip(RUNS).filter(|_| game.has_bonus());
    let at_least = runs.map(|(run, head)| (f32::from(bonus(run)), forecast[head]));
    let mut lesser = (0.0, 1.0);
    at_least.chain([(0.0, 0.0)]).map(move |(bonus, chance)| {
        let (earned, at_least) = lesser;
        lesser = (bonus, chance.min(at_least));
        (earned, at_least - lesser.1)
    })
}

/// Runs that are adjusted for luck depend on these weights, which therefore must not change.
fn network_for(game: &Racko) -> &'static Network {
    fn read(bytes: &[u8]) -> Network {
        Weights::from_bytes(bytes, JUDGE_ROWS).expect("the built-in weights are sound").network
    }
    static PAIR: LazyLock<Network> = LazyLock::new(|| read(include_bytes!("trained/pair.weights")));
    static CROWD: LazyLock<Network> =
        LazyLock::new(|| read(include_bytes!("trained/crowd.weights")));
    static RUNS: LazyLock<Network> = LazyLock::new(|| read(include_bytes!("trained/runs.weights")));
    match game.seats() {
        _ if game.run() > 0 || game.has_bonus() => &RUNS,
        2 => &PAIR,
        _ => &CROWD,
    }
}
