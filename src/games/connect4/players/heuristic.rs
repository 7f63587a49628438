use crate::cpu;
use crate::dice::Dice;
use crate::games::connect4::geometry::{Array, Geometry};
use crate::games::connect4::{Bits, Board, Column, Connect4, Variant, View};
use crate::player::{Player, Stop};
use crate::spec::{Param, Settings};

/// Wins, blocks, keeps out from under the opponent's winning cells, and otherwise weighs each
/// move by the threats that it makes and by how central it is.
#[derive(Clone, Debug)]
pub(crate) struct Heuristic {
    centre: f64,
    threat: f64,
    parity: f64,
    fork: f64,
    deny: f64,
    patience: f64,
}

impl Heuristic {
    pub(crate) const REVISION: u32 = 1;

    pub(crate) fn params() -> Vec<Param> {
        let weight = |name, most, about| Param::number(name, 0.0..=most, about);
        vec![
            weight("centre", 10.0, "Worth of each step towards the centre column").default(1),
            weight("threat", 20.0, "Worth of a free cell that would complete a line").default(0.3),
            weight("parity", 20.0, "Extra for such a cell on a row that favours it").default(4.8),
            weight("fork", 100.0, "Worth of two threats that cannot both be met").default(50),
            weight("deny", 2.0, "Share of the opponent's gain from a cell, for taking it")
                .default(0.5),
            weight("patience", 20.0, "Cost of letting a threat be blocked at once").default(0.1),
        ]
    }

    pub(crate) fn new(settings: &Settings) -> Heuristic {
        Heuristic {
            centre: settings.number("centre"),
            threat: settings.number("threat"),
            parity: settings.number("parity"),
            fork: settings.number("fork"),
            deny: settings.number("deny"),
            patience: settings.number("patience"),
        }
    }

    /// The moves that share the highest worth, among those that do not lose at once.
    ///
    /// Every column is weighed, with no branch, so that the compiler can weigh several at a time.
    #[inline(always)]
    fn best_moves<G: Variant>(&self, board: &Board<G>) -> G::Bits {
        let (geometry, columns) = (board.geometry(), board.geometry().columns());
        let playable = geometry.playable(board.occupied());
        let middle =
            geometry.cells_of_index(columns / 2) | geometry.cells_of_index((columns - 1) / 2);
        if board.plies() + 5 < 2 * geometry.inarow() && (playable & middle).any() {
            // This move can give neither side enough discs for a threat.
            return if self.centre > 0.0 { playable & middle } else { playable };
        }
        let under_a_loss = geometry.winning_cells(board.opponent(), board.occupied()).down(1);
        let safe = playable & !under_a_loss;
        let moves = if safe.any() { safe } else { playable };
        let own_rows = geometry.odd_rows() ^ G::Bits::all_if(!geometry.has_odd_rows(board.plies()));

        let mut centres = G::Lanes::filled(0.0);
        for lane in 0..G::LANES {
            centres[lane] = self.centre * geometry.steps_from_edge(lane) as f64;
        }
        let mut worths = G::Lanes::filled(f64::NEG_INFINITY);
        for lane in 0..G::LANES {
            let cell = moves & geometry.cells_of_index(lane);
            if !G::IS_VECTORISED && !cell.any() {
                continue;
            }
            let occupied = board.occupied() | cell;
            let own = self.threats_worth(geometry, board.mover() | cell, occupied, own_rows);
            let denied = self.threats_worth(geometry, board.opponent() | cell, occupied, !own_rows);
            let sum = own + self.deny * denied + centres[lane];
            worths[lane] = if cell.any() { sum } else { f64::NEG_INFINITY };
        }
        let best = greatest::<G>(worths);
        let mut best_columns = G::Bits::NONE;
        for lane in 0..G::LANES {
            best_columns |= geometry.cells_of_index(lane) & G::Bits::all_if(worths[lane] >= best);
        }
        moves & best_columns
    }

    /// What the winning cells of `discs` are worth, with the other side to move.
    #[inline(always)]
    fn threats_worth<G: Geometry>(
        &self,
        geometry: G,
        discs: G::Bits,
        occupied: G::Bits,
        good_rows: G::Bits,
    ) -> f64 {
        let threats = geometry.winning_cells(discs, occupied);
        let immediate = threats & geometry.playable(occupied);
        // A fork: two playable threats, or a playable one with another directly above it.
        let forks = immediate.without_lowest() | immediate.up(1) & threats;
        let haste = if immediate.any() { -self.patience } else { 0.0 };
        let urgency = if forks.any() { self.fork } else { haste };
        let well_placed = threats & !immediate & good_rows;
        urgency + self.threat * count(threats) + self.parity * count(well_placed)
    }
}

/// The number of `cells` as a float. AVX2 cannot convert 64-bit integers, so this puts the count in
/// the mantissa of 2⁵², and subtracts 2⁵².
#[inline(always)]
fn count(cells: impl Bits) -> f64 {
    const OFFSET: f64 = (1_u64 << 52) as f64;
    f64::from_bits(OFFSET.to_bits() | cells.count() as u64) - OFFSET
}

/// The maximum of the lanes, by pairwise reduction: three steps for eight lanes.
#[inline(always)]
fn greatest<G: Variant>(mut worths: G::Lanes<f64>) -> f64 {
    for half in (0..G::LANES.ilog2()).rev().map(|power| 1 << power) {
        for lane in 0..half {
            let (a, b) = (worths[lane], worths[lane + half]);
            worths[lane] = if a > b { a } else { b };
        }
    }
    worths[0]
}

impl<G: Variant> Player<Connect4<G>> for Heuristic {
    #[inline]
    fn choose(&mut self, view: &View<'_, G>, dice: &mut Dice) -> Result<Column, Stop> {
        Ok(cpu::with_widest_vectors(
            #[inline(always)]
            || {
                let cells = match view.board().urgent_moves() {
                    Some(urgent) => urgent,
                    None => self.best_moves(view.board()),
                };
                view.board().geometry().pick(cells, dice)
            },
        ))
    }
}
