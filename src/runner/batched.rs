//! How a player that chooses for many games at once is held and asked.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use crate::cancel::Cancel;
use crate::dice::Dice;
use crate::game::{Game, Seat};
use crate::game_match::Match;
use crate::player::{BatchPlayer, Player, Start, Stop, Turn};

/// An instance of a [`BatchPlayer`]. One that panics forfeits those games, and is built anew.
pub(crate) struct Batched<G> {
    /// The most turns that it is given at once.
    pub(crate) size: usize,
    make: Arc<dyn Fn() -> Box<dyn BatchPlayer<G>> + Send + Sync>,
    player: Option<Box<dyn BatchPlayer<G>>>,
    /// Saved by `begin`, for when this is used as an ordinary [`Player`].
    seat: Seat,
    cancel: Cancel,
}

impl<G: Game> Batched<G> {
    pub(crate) fn new<P: BatchPlayer<G> + 'static>(
        size: usize,
        make: Arc<impl Fn() -> P + Send + Sync + 'static>,
    ) -> Batched<G> {
        let make = Arc::new(move || Box::new(make()) as Box<dyn BatchPlayer<G>>);
        Batched { size, make, player: None, seat: Seat::FIRST, cancel: Cancel::default() }
    }

    /// Its choice in each of `games`, none of which may be over.
    pub(crate) fn choose_in<'g>(
        &mut self,
        games: impl Iterator<Item = &'g mut Match<G>>,
    ) -> Vec<Result<G::Action, Stop>> {
        let mut decisions = Vec::from_iter(games.filter_map(Match::decision));
        let turns = decisions.iter_mut().map(|(seat, view, dice, cancel)| Turn {
            seat: *seat,
            view,
            dice,
            cancel,
        });
        self.guard(&mut Vec::from_iter(turns))
    }

    fn guard(&mut self, turns: &mut [Turn<'_, '_, G>]) -> Vec<Result<G::Action, Stop>> {
        let attempt = || self.player.get_or_insert_with(|| (self.make)()).choose(turns);
        let stop = match catch_unwind(AssertUnwindSafe(attempt)) {
            Ok(choices) if choices.len() == turns.len() => return choices,
            Ok(choices) => {
                Stop::abort(format!("it gave {} choices for {} turns", choices.len(), turns.len()))
            }
            Err(panic) => Stop::panicked(&*panic),
        };
        self.player = None;
        vec![Err(stop); turns.len()]
    }
}

/// Where games must be played one at a time, it acts as an ordinary player with batches of one.
impl<G: Game> Player<G> for Batched<G> {
    fn begin(&mut self, start: &Start<'_, G>) -> Result<(), Stop> {
        (self.seat, self.cancel) = (start.seat(), start.cancel().clone());
        Ok(())
    }

    fn choose(&mut self, view: &G::View<'_>, dice: &mut Dice) -> Result<G::Action, Stop> {
        let cancel = &self.cancel.clone();
        self.guard(&mut [Turn { seat: self.seat, view, dice, cancel }]).swap_remove(0)
    }
}
