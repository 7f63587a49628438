//! Alpha-beta search to a horizon, where an evaluation takes over.

mod cache;
mod evaluation;
mod search;

use self::cache::SearchCache;
use self::evaluation::Weights;
use self::search::{Cutoff, Search};
use crate::dice::Dice;
use crate::games::connect4::{Board, Column, Connect4, Variant, View};
use crate::player::{Player, Start, Stop};
use crate::players::Timer;
use crate::spec::{Param, Settings};

/// Searches a ply deeper each time, and plays the move of the deepest search that it finished.
#[derive(Clone)]
pub(crate) struct AlphaBeta {
    depth: usize,
    nodes: u64,
    timer: Timer,
    weights: Weights,
}

impl AlphaBeta {
    pub(crate) const REVISION: u32 = 1;

    /// No game is longer than `most_plies`.
    pub(crate) fn params(most_plies: usize) -> Vec<Param> {
        let about_nodes = "Positions per move, in place of the default budget";
        let effort = [
            Param::integer("depth", 1..=most_plies as i64, "Plies to look ahead")
                .default(8)
                .budget(),
            Param::integer("nodes", 1..=1_000_000_000_000, about_nodes).budget(),
            Timer::param(),
        ];
        effort.into_iter().chain(Weights::params()).collect()
    }

    pub(crate) fn new(game: &Connect4<impl Variant>, settings: &Settings) -> AlphaBeta {
        let is_given = |name| settings.is_given(name);
        let has_depth = is_given("depth") || !(is_given("nodes") || is_given("millis"));
        AlphaBeta {
            depth: if has_depth { settings.integer("depth") } else { usize::MAX },
            nodes: if is_given("nodes") { settings.integer("nodes") } else { u64::MAX },
            timer: Timer::new(settings),
            weights: Weights::new(game.geometry(), settings),
        }
    }

    fn search<G: Variant>(
        &self,
        board: &Board<G>,
        cache: &mut SearchCache<G::Bits>,
        dice: &mut Dice,
    ) -> Result<Column, Stop> {
        let mut search =
            Search::new(board.geometry(), &self.weights, cache, &self.timer, self.nodes);
        let mut root = search.root(board, dice);
        for depth in 1..=self.depth.min(board.geometry().cells() - board.plies()) {
            match search.deepen(&mut root, depth) {
                Ok(()) if root.is_decided() => break,
                Ok(()) => {}
                Err(Cutoff::Spent) => break,
                Err(Cutoff::Stopped(stop)) => return Err(stop),
            }
        }
        Ok(board.geometry().column_of(root.best()))
    }
}

impl<G: Variant> Player<Connect4<G>> for AlphaBeta {
    fn begin(&mut self, start: &Start<'_, Connect4<G>>) -> Result<(), Stop> {
        self.timer.watch(start.cancel());
        Ok(())
    }

    fn choose(&mut self, view: &View<'_, G>, dice: &mut Dice) -> Result<Column, Stop> {
        let board = view.board();
        // With a win to take or to block there is nothing to weigh.
        if let Some(urgent) = board.urgent_moves() {
            return Ok(board.geometry().pick(urgent, dice));
        }
        self.timer.start();
        SearchCache::lend(|cache| self.search(board, cache, dice))
    }
}
