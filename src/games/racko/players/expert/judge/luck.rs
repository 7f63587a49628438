//! The luck of a game: at each deal and each draw, the value of what came less the mean value of
//! all that might have come.
//!
//! Each term has a mean of 0 whoever plays and however wrong the values are, as long as no value
//! depends on what really came. Better values only make the rest of the result less noisy.

use super::Judge;
use crate::cancel::Cancel;
use crate::dice::Dice;
use crate::game::{Game, LuckMeter, MAX_SEATS, Status};
use crate::games::racko::players::expert::{Expert, drags_on};
use crate::games::racko::sets::Cards;
use crate::games::racko::{Action, Card, Racko, State};
use crate::player::Player;

/// A sum of chances for each side.
type Sums = [f64; MAX_SEATS];

/// Which built-in player is used to predict where a seat puts a card.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SeatModel {
    /// Either, until its own moves have shown which.
    Unknown,
    Expert,
    Heuristic,
}

pub(crate) struct Luck {
    judge: Judge,
    expert: Expert,
}

impl LuckMeter<Racko> for Luck {
    fn luck(&mut self, mut state: State, actions: &[Action], cancel: &Cancel) -> Option<Sums> {
        let (mut luck, mut models) = (self.of_deal(&mut state), [SeatModel::Unknown; MAX_SEATS]);
        for &action in actions {
            cancel.check().ok()?;
            let (round, model) = (state.round, &mut models[state.mover.index()]);
            match action {
                Action::DrawStock => add(&mut luck, self.of_draw(&mut state, *model), 1.0),
                Action::Place(_) | Action::Discard if *model == SeatModel::Unknown => {
                    *model = self.shown_by(&state, action);
                }
                _ => {}
            }
            self.judge.game.apply(&mut state, action).expect("these moves have been played");
            if state.round > round && matches!(self.judge.game.status(&state), Status::ToMove(_)) {
                add(&mut luck, self.of_deal(&mut state), 1.0);
            }
        }
        Some(luck)
    }
}

impl Luck {
    pub(crate) fn new(game: &Racko) -> Luck {
        let expert = Expert::built_in(game).expect("the built-in weights are sound");
        Luck { judge: Judge::new(game), expert }
    }

    fn shown_by(&mut self, state: &State, action: Action) -> SeatModel {
        let expert =
            self.expert.choose(&self.judge.game.view(state, state.mover), &mut Dice::new(0));
        match (expert == Ok(action), self.judge.choose(state) == action) {
            (true, false) => SeatModel::Expert,
            (false, true) => SeatModel::Heuristic,
            _ => SeatModel::Unknown,
        }
    }

    /// The luck of the deal: its value less the mean over all rotations of the racks among the
    /// seats. The first discard matters too little to count.
    pub(super) fn of_deal(&mut self, state: &mut State) -> Sums {
        let (seats, mut luck) = (self.judge.game.seats(), [0.0; MAX_SEATS]);
        for rotation in 0..seats {
            let chances = state.trying(|state| {
                state.racks[..seats].rotate_left(rotation);
                self.judge.after(state, state.round, 0)
            });
            add(&mut luck, chances.map(f64::from), f64::from(rotation == 0) - 1.0 / seats as f64);
        }
        luck
    }

    pub(super) fn of_draw(&mut self, state: &mut State, model: SeatModel) -> Sums {
        let mut luck = [0.0; MAX_SEATS];
        // A last card involves no luck, and drawing it would reveal the next shuffle.
        if state.stock.cards().len() == 1
            || self.judge.game.view(state, state.mover).is_stock_known()
        {
            return luck;
        }
        let (came, cards) = (state.stock.top(), state.stock.cards().len());
        let (round, racks) = (state.round, state.racks);
        // Draws that change no rack have nearly the same value, so one forecast serves them all.
        let mut unwanted = None;
        for (card, action, share) in self.placements(state, model) {
            let judge = &mut self.judge;
            let chances = state.trying(|state| {
                draw(&judge.game, state, card);
                judge.game.apply(state, action).expect("a card from the stock may go anywhere");
                judge.play(state, round, 0).unwrap_or_else(|| match state.racks == racks {
                    true => *unwanted.get_or_insert_with(|| judge.forecast(state)),
                    false => judge.forecast(state),
                })
            });
            let weight = share * (f64::from(card == came) - 1.0 / cards as f64);
            add(&mut luck, chances.map(f64::from), weight);
        }
        luck
    }

    /// What the mover would do with each card of the stock, and how likely that is.
    fn placements(&mut self, state: &mut State, model: SeatModel) -> Vec<(Card, Action, f64)> {
        let (game, cards) =
            (self.judge.game.clone(), state.stock.cards().iter().collect::<Cards>());
        let (view, mut placements) = (game.view(state, state.mover), Vec::new());
        let model = if drags_on(&view) { SeatModel::Heuristic } else { model };
        let share = if model == SeatModel::Unknown { 0.5 } else { 1.0 };
        if model != SeatModel::Heuristic {
            let (turn, scratch) = self.expert.turn(&view);
            let best = |card| (card, turn.best_move(card, true, scratch).0.action(), share);
            placements.extend(cards.iter().map(best));
        }
        for (index, card) in cards.iter().enumerate().filter(|_| model != SeatModel::Expert) {
            let action = state.trying(|state| {
                draw(&game, state, card);
                self.judge.choose(state)
            });
            match placements.get_mut(index) {
                Some(same) if (same.0, same.1) == (card, action) => same.2 = 1.0,
                _ => placements.push((card, action, share)),
            }
        }
        placements
    }
}

fn draw(game: &Racko, state: &mut State, card: Card) {
    state.stock.bring_to_top(card);
    game.apply(state, Action::DrawStock).expect("the seat is about to draw");
}

fn add(sum: &mut Sums, terms: Sums, weight: f64) {
    sum.iter_mut().zip(terms).for_each(|(sum, term)| *sum += weight * term);
}
