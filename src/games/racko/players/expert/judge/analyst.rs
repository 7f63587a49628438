//! What each action is worth to a seat that sees only its own cards, by rollouts in sampled worlds.

use itertools::Itertools;

use super::Judge;
use super::worlds::Worlds;
use crate::cancel::Cancel;
use crate::dice::Dice;
use crate::error::Result;
use crate::game::{Game, GameView, Seat};
use crate::games::racko::players::expert::{Expert, drags_on};
use crate::games::racko::{Action, Racko, State, View};
use crate::player::{Player, Start, Stop};

/// The orders of the stock that are played out in each world.
const ORDERS: usize = 4;
/// The draws that a rollout plays, before the judge values what they lead to.
const DRAWS: usize = 4;
/// Actions within this share of the round's stake of the expert's best are candidates for rollouts.
const CLOSE: f32 = 0.03;
const MOST_CANDIDATES: usize = 4;
/// The least weight of the expert's own forecast in the blend with rollouts. In the remaining
/// weight, it counts as a prior worth `EXPERT_WORLDS` worlds.
const EXPERT_SHARE: f32 = 0.25;
const EXPERT_WORLDS: f32 = 15.0;

/// The expert, with rollouts to settle its close choices.
#[derive(Clone, Debug)]
pub(crate) struct Analyst {
    expert: Expert,
    judge: Judge,
    worlds: usize,
    cancel: Cancel,
}

impl Analyst {
    pub(crate) const MOST_WORLDS: usize = 1_000_000;

    /// There must be at least one world.
    pub(crate) fn new(game: &Racko, expert: Expert, worlds: usize, cancel: Cancel) -> Analyst {
        Analyst { expert, judge: Judge::new(game), worlds, cancel }
    }

    /// The score that `seat` can expect from `state`, with every card face up.
    pub(crate) fn chance(&mut self, state: &State, seat: Seat) -> f32 {
        self.judge.chance(state, seat)
    }

    /// The expert's best actions, and one that is `also` of interest, with their worths, best first.
    pub(crate) fn weigh(
        &mut self,
        view: &View<'_>,
        also: Option<Action>,
        dice: &mut Dice,
    ) -> Result<Vec<(Action, f32)>> {
        let best_first = |a: &(Action, f32), b: &(Action, f32)| b.1.total_cmp(&a.1);
        let (turn, scratch) = self.expert.turn(view);
        let all = view.legal_actions().iter().map(|&action| (action, turn.worth(action, scratch)));
        let all = all.sorted_by(best_first).collect_vec();
        let bar = all[0].1 - CLOSE * turn.stake();
        let is_close = |rank: usize, worth: f32| rank == 0 || rank < MOST_CANDIDATES && worth > bar;
        let ranked = all.into_iter().enumerate();
        let ranked = ranked.filter(|&(rank, it)| is_close(rank, it.1) || Some(it.0) == also);
        let mut candidates = ranked.map(|(_, candidate)| candidate).collect_vec();
        if candidates.len() > 1 {
            let actions = candidates.iter().map(|&(action, _)| action).collect_vec();
            let worlds = self.worlds as f32;
            let trust = (1.0 - EXPERT_SHARE) * worlds / (worlds + EXPERT_WORLDS);
            for ((_, worth), chance) in
                candidates.iter_mut().zip(self.roll_out(view, &actions, dice)?)
            {
                *worth += trust * (chance - *worth);
            }
            candidates.sort_by(best_first);
        }
        Ok(candidates)
    }

    /// The mean score of the seat to move after each of `actions`, over the same worlds.
    pub(crate) fn roll_out(
        &mut self,
        view: &View<'_>,
        actions: &[Action],
        dice: &mut Dice,
    ) -> Result<Vec<f32>> {
        let mut worlds = Worlds::new(view, &self.judge.open_cards.prices, dice);
        let mut sums = vec![0.0; actions.len()];
        for _ in 0..self.worlds {
            self.cancel.check()?;
            worlds.advance(&self.judge.open_cards.prices, dice);
            for _ in 0..ORDERS {
                let state = worlds.reshuffled(dice);
                for (sum, &action) in sums.iter_mut().zip(actions) {
                    *sum += f64::from(state.trying(|state| self.after(view.game(), state, action)));
                }
            }
        }
        Ok(sums.into_iter().map(|sum| (sum / (self.worlds * ORDERS) as f64) as f32).collect())
    }

    /// The expert finishes the turn that `action` is part of, and the judge plays on from there.
    fn after(&mut self, game: &Racko, state: &mut State, mut action: Action) -> f32 {
        let (seat, round, turns) = (state.mover, state.round, state.turns);
        if action == Action::TakeDiscard && !game.view(state, seat).is_stock_known() {
            // Skip the card that a draw would take, so that both choices see the same later cards
            // (common random numbers).
            state.stock.cards_mut().rotate_right(1);
        }
        loop {
            game.apply(state, action).expect("the action is legal");
            if state.turns > turns {
                return self.judge.after(state, round, DRAWS)[seat.side(game.sides())];
            }
            let choice = self.expert.choose(&game.view(state, seat), &mut Dice::new(0));
            action = choice.expect("the expert always plays");
        }
    }
}

impl Player<Racko> for Analyst {
    fn begin(&mut self, start: &Start<'_, Racko>) -> Result<(), Stop> {
        self.cancel = start.cancel().clone();
        Ok(())
    }

    fn choose(&mut self, view: &View<'_>, dice: &mut Dice) -> Result<Action, Stop> {
        if drags_on(view) {
            return self.expert.choose(view, dice);
        }
        Ok(self.weigh(view, None, dice).map_err(|_| Stop::cancelled())?[0].0)
    }
}
