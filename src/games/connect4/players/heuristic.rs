use crate::cpu;
use crate::dice::Dice;
use crate::game::Seat;
use crate::games::connect4::bits::{self, ALL_CELLS, COLUMNS, ODD_ROWS};
use crate::games::connect4::{Board, Column, Connect4, View};
use crate::player::{Player, Stop};
use crate::spec::{Param, Settings};

/// The columns, and an empty one that fills up a vector.
const LANES: usize = COLUMNS.len();
const STEPS_FROM_EDGE: [f64; LANES] = [0.0, 1.0, 2.0, 3.0, 2.0, 1.0, 0.0, 0.0];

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
            weight("threat", 20.0, "Worth of a free cell that would complete a four").default(0.3),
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
    fn best_moves(&self, board: &Board) -> u64 {
        let playable = bits::playable(board.occupied());
        if board.occupied().count_ones() < 3 {
            // A threat takes three discs, which this move can give neither side.
            return playable & if self.centre > 0.0 { COLUMNS[3] } else { ALL_CELLS };
        }
        let under_a_loss = bits::winning_cells(board.opponent(), board.occupied()) >> 1;
        let safe = playable & !under_a_loss;
        let moves = if safe == 0 { playable } else { safe };
        let own_rows = if board.to_move() == Seat::FIRST { ODD_ROWS } else { ALL_CELLS ^ ODD_ROWS };

        let mut worths = [0.0; LANES];
        for (lane, worth) in worths.iter_mut().enumerate() {
            let cell = moves & COLUMNS[lane];
            let occupied = board.occupied() | cell;
            let own = self.threats_worth(board.mover() | cell, occupied, own_rows);
            let denied = self.threats_worth(board.opponent() | cell, occupied, !own_rows);
            let sum = own + self.deny * denied + self.centre * STEPS_FROM_EDGE[lane];
            *worth = if cell == 0 { f64::NEG_INFINITY } else { sum };
        }
        let best = greatest(worths);
        let mut best_columns = 0;
        for (worth, column) in worths.into_iter().zip(COLUMNS) {
            best_columns |= column & u64::from(worth >= best).wrapping_neg();
        }
        moves & best_columns
    }

    /// What the winning cells of `discs` are worth, with the other side to move.
    #[inline(always)]
    fn threats_worth(&self, discs: u64, occupied: u64, good_rows: u64) -> f64 {
        let threats = bits::winning_cells(discs, occupied);
        let immediate = threats & bits::playable(occupied);
        // Two cells to block at once, or one with another on top of it.
        let forks = immediate & immediate.wrapping_sub(1) | (immediate << 1) & threats;
        let haste = if immediate == 0 { 0.0 } else { -self.patience };
        let urgency = if forks == 0 { haste } else { self.fork };
        let well_placed = threats & !immediate & good_rows;
        urgency + self.threat * count(threats) + self.parity * count(well_placed)
    }
}

/// The number of `cells`. AVX2 cannot convert 64-bit integers, so it goes in the low bits of a float
/// whose last bit is worth 1.
#[inline(always)]
fn count(cells: u64) -> f64 {
    const OFFSET: f64 = (1_u64 << 52) as f64;
    f64::from_bits(OFFSET.to_bits() | u64::from(cells.count_ones())) - OFFSET
}

/// By halves, which takes three steps in place of seven.
#[inline(always)]
fn greatest(worths: [f64; LANES]) -> f64 {
    let greater = |a: f64, b: f64| if a > b { a } else { b };
    let [a, b, c, d] = std::array::from_fn(|lane| greater(worths[lane], worths[lane + 4]));
    greater(greater(a, c), greater(b, d))
}

impl Player<Connect4> for Heuristic {
    #[inline]
    fn choose(&mut self, view: &View<'_>, dice: &mut Dice) -> Result<Column, Stop> {
        Ok(cpu::with_widest_vectors(
            #[inline(always)]
            || {
                let cells = match view.board().urgent_moves() {
                    Some(urgent) => urgent,
                    None => self.best_moves(view.board()),
                };
                Column::pick(cells, dice)
            },
        ))
    }
}
