//! Negamax over the moves that do not lose at once.

use std::cmp::Reverse;

use super::cache::{Finding, SearchCache};
use super::evaluation::{Weights, fours_through};
use crate::dice::Dice;
use crate::games::connect4::bits::{self, CELLS, WIDTH};
use crate::games::connect4::{Board, Column};
use crate::player::Stop;
use crate::players::Timer;

/// More than any evaluation. A win is worth this, and one more for each cell left free.
const WIN: i32 = 10_000_000;
const INFINITY: i32 = 2 * WIN;
const NODES_PER_LOOK: u64 = 256;

/// Why a search did not reach its depth.
pub(super) enum Cutoff {
    /// The nodes or the time ran out.
    Spent,
    Stopped(Stop),
}

/// A position in which the mover cannot win at once.
#[derive(Clone, Copy)]
struct Position {
    mover: u64,
    occupied: u64,
    plies: usize,
    /// The free cells that would complete a four for the opponent.
    dangers: u64,
    /// How much better the mover's discs are placed. Those on the board at the root count for none.
    placement: i32,
}

impl Position {
    fn key(&self) -> u64 {
        self.mover + self.occupied
    }

    #[inline]
    fn after(&self, cell: u64, weights: &Weights) -> Position {
        let occupied = self.occupied | cell;
        Position {
            mover: self.mover ^ self.occupied,
            occupied,
            plies: self.plies + 1,
            dangers: bits::winning_cells(self.mover | cell, occupied),
            placement: -(self.placement + weights.placement(cell)),
        }
    }

    /// The moves after which the opponent cannot win at once.
    #[inline]
    fn safe_moves(&self) -> u64 {
        let playable = bits::playable(self.occupied);
        let candidates = match playable & self.dangers {
            0 => playable,
            block if block.is_power_of_two() => block,
            _ => 0,
        };
        candidates & !(self.dangers >> 1)
    }
}

/// Up to seven cells, in the order in which to try them.
struct Moves {
    cells: [u64; WIDTH],
    count: usize,
}

impl Moves {
    #[inline]
    fn new(cells: u64) -> Moves {
        let mut moves = Moves { cells: [0; WIDTH], count: 0 };
        for cell in bits::each(cells) {
            moves.cells[moves.count] = cell;
            moves.count += 1;
        }
        moves
    }

    #[inline]
    fn list(&mut self) -> &mut [u64] {
        &mut self.cells[..self.count]
    }
}

/// The position to move in, with the best move so far first.
pub(super) struct Root {
    position: Position,
    moves: Moves,
    is_decided: bool,
}

impl Root {
    pub(super) fn best(&self) -> Column {
        Column::of_cell(self.moves.cells[0])
    }

    /// Whether a deeper search could not change the move.
    pub(super) fn is_decided(&self) -> bool {
        self.is_decided
    }
}

pub(super) struct Search<'a> {
    weights: &'a Weights,
    cache: &'a mut SearchCache,
    timer: &'a Timer,
    nodes_left: u64,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        weights: &'a Weights,
        cache: &'a mut SearchCache,
        timer: &'a Timer,
        nodes: u64,
    ) -> Search<'a> {
        Search { weights, cache, timer, nodes_left: nodes }
    }

    /// The start of a search on `board`, where the mover cannot win at once.
    pub(super) fn root(&self, board: &Board, dice: &mut Dice) -> Root {
        let (mover, occupied, plies) = (board.mover(), board.occupied(), board.plies());
        let dangers = bits::winning_cells(board.opponent(), occupied);
        let position = Position { mover, occupied, plies, dangers, placement: 0 };
        let safe = position.safe_moves();
        let mut moves = Moves::new(if safe == 0 { bits::playable(occupied) } else { safe });
        // Of equal moves the earlier is kept, so this breaks ties at random.
        dice.shuffle(moves.list());
        Root { position, moves, is_decided: safe.count_ones() <= 1 }
    }

    /// Searches `root` to `depth`. If cut off, it still keeps a move that it has found better.
    pub(super) fn deepen(&mut self, root: &mut Root, depth: usize) -> Result<(), Cutoff> {
        if root.is_decided {
            return Ok(());
        }
        let moves = root.moves.list();
        let mut best = -INFINITY;
        for index in 0..moves.len() {
            let next = root.position.after(moves[index], self.weights);
            let value = -self.value(&next, depth as u8 - 1, -INFINITY, -best)?;
            if value > best {
                best = value;
                moves[..=index].rotate_right(1);
            }
        }
        root.is_decided = best.abs() >= WIN;
        Ok(())
    }

    /// The value for the mover if it lies between `alpha` and `beta`, and otherwise a bound on it.
    fn value(&mut self, at: &Position, depth: u8, alpha: i32, beta: i32) -> Result<i32, Cutoff> {
        self.spend_a_node()?;
        let safe = at.safe_moves();
        if safe == 0 && at.plies < CELLS - 1 {
            return Ok(-(WIN + (CELLS - at.plies - 2) as i32));
        }
        if at.plies >= CELLS - 2 {
            return Ok(0);
        }
        if depth == 0 {
            let threats = bits::winning_cells(at.mover, at.occupied);
            return Ok(at.placement + self.weights.threats(threats, at.dangers, at.plies));
        }

        let known = self.cache.get(at.key());
        match known.filter(|known| known.depth == depth) {
            Some(Finding { lower, upper, .. }) if lower >= beta || lower == upper => {
                return Ok(lower);
            }
            Some(Finding { upper, .. }) if upper <= alpha => return Ok(upper),
            _ => {}
        }
        let favourite = known.map_or(0, |known| known.best.cells());
        let mut moves = Moves::new(safe);
        moves.list().sort_by_key(|&cell| Reverse((cell & favourite, fours_through(cell))));

        let (mut value, mut best) = (-INFINITY, 0);
        for &mut cell in moves.list() {
            let next = at.after(cell, self.weights);
            let found = -self.value(&next, depth - 1, -beta, -alpha.max(value))?;
            if found > value {
                (value, best) = (found, cell);
            }
            if value >= beta {
                break;
            }
        }
        let lower = if value > alpha { value } else { -INFINITY };
        let upper = if value < beta { value } else { INFINITY };
        self.cache.put(at.key(), Finding { depth, lower, upper, best: Column::of_cell(best) });
        Ok(value)
    }

    #[inline]
    fn spend_a_node(&mut self) -> Result<(), Cutoff> {
        self.nodes_left = self.nodes_left.checked_sub(1).ok_or(Cutoff::Spent)?;
        let is_late = self.nodes_left.is_multiple_of(NODES_PER_LOOK)
            && self.timer.is_up().map_err(Cutoff::Stopped)?;
        if is_late { Err(Cutoff::Spent) } else { Ok(()) }
    }
}
