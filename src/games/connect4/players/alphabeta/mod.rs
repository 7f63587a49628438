//! Alpha-beta search to a horizon, where an evaluation takes over.

mod cache;
mod evaluation;
mod search;

use self::cache::SearchCache;
use self::evaluation::Weights;
use self::search::{Cutoff, Search};
use crate::dice::Dice;
use crate::games::connect4::bits::CELLS;
use crate::games::connect4::{Board, Column, Connect4, View};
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

    pub(crate) fn params() -> Vec<Param> {
        let about_nodes = "Positions per move, in place of the default effort";
        let effort = [
            Param::integer("depth", 1..=CELLS as i64, "Plies to look ahead").default(8).budget(),
            Param::integer("nodes", 1..=1_000_000_000_000, about_nodes).budget(),
            Timer::param(),
        ];
        effort.into_iter().chain(Weights::params()).collect()
    }

    pub(crate) fn new(settings: &Settings) -> AlphaBeta {
        let is_given = |name| settings.is_given(name);
        let has_depth = is_given("depth") || !(is_given("nodes") || is_given("millis"));
        AlphaBeta {
            depth: if has_depth { settings.integer("depth") } else { CELLS },
            nodes: if is_given("nodes") { settings.integer("nodes") } else { u64::MAX },
            timer: Timer::new(settings),
            weights: Weights::new(settings),
        }
    }

    fn search(
        &self,
        board: &Board,
        cache: &mut SearchCache,
        dice: &mut Dice,
    ) -> Result<Column, Stop> {
        let mut search = Search::new(&self.weights, cache, &self.timer, self.nodes);
        let mut root = search.root(board, dice);
        for depth in 1..=self.depth.min(CELLS - board.plies()) {
            match search.deepen(&mut root, depth) {
                Ok(()) if root.is_decided() => break,
                Ok(()) => {}
                Err(Cutoff::Spent) => break,
                Err(Cutoff::Stopped(stop)) => return Err(stop),
            }
        }
        Ok(root.best())
    }
}

impl Player<Connect4> for AlphaBeta {
    fn begin(&mut self, start: &Start<'_, Connect4>) -> Result<(), Stop> {
        self.timer.watch(start.cancel());
        Ok(())
    }

    fn choose(&mut self, view: &View<'_>, dice: &mut Dice) -> Result<Column, Stop> {
        let board = view.board();
        // With a win to take or to block there is nothing to weigh.
        if let Some(urgent) = board.urgent_moves() {
            return Ok(Column::pick(urgent, dice));
        }
        self.timer.start();
        SearchCache::lend(|cache| self.search(board, cache, dice))
    }
}
