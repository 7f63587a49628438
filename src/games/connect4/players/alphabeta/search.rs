//! Negamax over the moves that do not lose at once.

use std::cmp::Reverse;

use super::cache::{Finding, SearchCache};
use super::evaluation::Weights;
use crate::dice::Dice;
use crate::games::connect4::geometry::{Array, Geometry};
use crate::games::connect4::solver::safe_moves;
use crate::games::connect4::{Bits, Board, Variant};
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
struct Position<B> {
    mover: B,
    occupied: B,
    plies: usize,
    /// The free cells that would complete a line for the opponent.
    dangers: B,
    /// How much better the mover's discs are placed. Those on the board at the root count for none.
    placement: i32,
}

impl<B: Bits> Position<B> {
    fn key(&self) -> B {
        self.mover + self.occupied
    }

    #[inline]
    fn after(&self, geometry: impl Geometry<Bits = B>, cell: B, weights: &Weights) -> Position<B> {
        let occupied = self.occupied | cell;
        Position {
            mover: self.mover ^ self.occupied,
            occupied,
            plies: self.plies + 1,
            dangers: geometry.winning_cells(self.mover | cell, occupied),
            placement: -(self.placement + weights.placement(cell)),
        }
    }

    /// The moves after which the opponent cannot win at once.
    #[inline]
    fn safe_moves(&self, geometry: impl Geometry<Bits = B>) -> B {
        safe_moves(geometry, self.occupied, self.dangers)
    }
}

/// Up to a cell for each column, in the order in which to try them.
struct Moves<G: Geometry> {
    cells: G::Lanes<G::Bits>,
    count: usize,
}

impl<G: Geometry> Moves<G> {
    #[inline]
    fn new(cells: G::Bits) -> Moves<G> {
        let mut moves = Moves::<G> { cells: Array::filled(G::Bits::NONE), count: 0 };
        for cell in cells.each() {
            moves.cells[moves.count] = cell;
            moves.count += 1;
        }
        moves
    }

    #[inline]
    fn list(&mut self) -> &mut [G::Bits] {
        &mut self.cells.as_mut()[..self.count]
    }
}

/// The position to move in, with the best move so far first.
pub(super) struct Root<G: Geometry> {
    position: Position<G::Bits>,
    moves: Moves<G>,
    is_decided: bool,
}

impl<G: Geometry> Root<G> {
    pub(super) fn best(&self) -> G::Bits {
        self.moves.cells[0]
    }

    /// Whether a deeper search could not change the move.
    pub(super) fn is_decided(&self) -> bool {
        self.is_decided
    }
}

pub(super) struct Search<'a, G: Variant> {
    geometry: G,
    weights: &'a Weights,
    cache: &'a mut SearchCache<G::Bits>,
    timer: &'a Timer,
    nodes_left: u64,
}

impl<'a, G: Variant> Search<'a, G> {
    pub(super) fn new(
        geometry: G,
        weights: &'a Weights,
        cache: &'a mut SearchCache<G::Bits>,
        timer: &'a Timer,
        nodes: u64,
    ) -> Search<'a, G> {
        Search { geometry, weights, cache, timer, nodes_left: nodes }
    }

    /// The start of a search on `board`, where the mover cannot win at once.
    pub(super) fn root(&self, board: &Board<G>, dice: &mut Dice) -> Root<G> {
        let (mover, occupied, plies) = (board.mover(), board.occupied(), board.plies());
        let dangers = self.geometry.winning_cells(board.opponent(), occupied);
        let position = Position { mover, occupied, plies, dangers, placement: 0 };
        let safe = position.safe_moves(self.geometry);
        let mut moves =
            Moves::new(if safe.any() { safe } else { self.geometry.playable(occupied) });
        // Of equal moves the earlier is kept, so this breaks ties at random.
        dice.shuffle(moves.list());
        Root { position, moves, is_decided: safe.count() <= 1 }
    }

    /// Searches `root` to `depth`. If cut off, it still keeps a move that it has found better.
    pub(super) fn deepen(&mut self, root: &mut Root<G>, depth: usize) -> Result<(), Cutoff> {
        if root.is_decided {
            return Ok(());
        }
        let moves = root.moves.list();
        let mut best = -INFINITY;
        for index in 0..moves.len() {
            let next = root.position.after(self.geometry, moves[index], self.weights);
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
    fn value(
        &mut self,
        at: &Position<G::Bits>,
        depth: u8,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Cutoff> {
        self.spend_a_node()?;
        let geometry = self.geometry;
        let (safe, free) = (at.safe_moves(geometry), geometry.cells() - at.plies);
        if !safe.any() && free >= 2 {
            return Ok(-(WIN + (free - 2) as i32));
        }
        if free <= 2 {
            return Ok(0);
        }
        if depth == 0 {
            let threats = geometry.winning_cells(at.mover, at.occupied);
            return Ok(at.placement + self.weights.threats(geometry, threats, at.dangers, at.plies));
        }

        let known = self.cache.get(at.key());
        match known.filter(|known| known.depth == depth) {
            Some(Finding { lower, upper, .. }) if lower >= beta || lower == upper => {
                return Ok(lower);
            }
            Some(Finding { upper, .. }) if upper <= alpha => return Ok(upper),
            _ => {}
        }
        let favourite = known.map_or(G::Bits::NONE, |known| geometry.cells_of(known.best));
        let mut moves = Moves::<G>::new(safe);
        moves.list().sort_by_key(|&it| Reverse((it & favourite, self.weights.lines_through(it))));

        let (mut value, mut best) = (-INFINITY, G::Bits::NONE);
        for &mut cell in moves.list() {
            let next = at.after(geometry, cell, self.weights);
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
        self.cache.put(at.key(), Finding { depth, lower, upper, best: geometry.column_of(best) });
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
