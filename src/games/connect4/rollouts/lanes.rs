//! Random games side by side.
//!
//! Every lane takes the same steps, with masks in place of branches, so that the compiler can
//! turn the loop over the lanes into vector instructions.

use std::array::from_fn;

use crate::dice::Dice;
use crate::games::connect4::bits::{self, ALL_CELLS, BOTTOM_ROW, STRIDE, WIDTH};
use crate::games::connect4::board::Board;

struct Lanes<const N: usize> {
    random: [u64; N],
    mover: [u64; N],
    occupied: [u64; N],
    /// 1 while the seat that began is to move, and otherwise −1.
    sign: [i64; N],
    /// Each lane has its own quota, since a shared one would favour short games.
    games_left: [u64; N],
    lead: [i64; N],
}

/// As [`rollouts::lead`](super::lead), in `N` lanes.
#[inline(always)]
pub(super) fn lead<const N: usize>(start: &Board, games: u32, dice: &mut Dice) -> i64 {
    let mut lanes = Lanes::<N> {
        random: from_fn(|_| seed(dice)),
        mover: [start.mover(); N],
        occupied: [start.occupied(); N],
        sign: [1; N],
        games_left: from_fn(|lane| (u64::from(games) + lane as u64) / N as u64),
        lead: [0; N],
    };
    while lanes.step(start) {}
    lanes.lead.iter().sum()
}

impl<const N: usize> Lanes<N> {
    /// Tries a random column in each lane, and says whether any has games left. A lane that hits
    /// a full column waits for the next step, which keeps the open columns equally likely.
    #[inline(always)]
    fn step(&mut self, start: &Board) -> bool {
        let mut games_left = 0;
        for lane in 0..N {
            let (mover, occupied, sign) = (self.mover[lane], self.occupied[lane], self.sign[lane]);
            let column = random_column(&mut self.random[lane]);
            let cell = (occupied + BOTTOM_ROW) & column & mask(self.games_left[lane] != 0);
            let moved = mask(cell != 0);
            let won = mask(bits::has_four(mover | cell));
            let over = won | mask(occupied | cell == ALL_CELLS);

            self.lead[lane] += sign & won as i64;
            self.games_left[lane] -= over & 1;
            self.mover[lane] = blend(over, start.mover(), mover ^ (occupied & moved));
            self.occupied[lane] = blend(over, start.occupied(), occupied | cell);
            self.sign[lane] = ((sign ^ moved as i64) & !over as i64) | 1;
            games_left |= self.games_left[lane];
        }
        games_left != 0
    }
}

/// Never one of the generator's two fixed points: 0, and a state with its top bit set.
#[inline(always)]
fn seed(dice: &mut Dice) -> u64 {
    dice.bits() >> 1 | 1
}

/// The cells of a random column. The generator is Marsaglia's multiply-with-carry, which needs
/// only the 32-bit multiplication that vectors have.
#[inline(always)]
fn random_column(state: &mut u64) -> u64 {
    const MULTIPLIER: u64 = 4_294_883_355;
    const LOW_HALF: u64 = u32::MAX as u64;
    *state = (*state & LOW_HALF) * MULTIPLIER + (*state >> 32);
    let column = ((*state & LOW_HALF) * WIDTH as u64) >> 32;
    bits::column_cells(0) << (column * STRIDE as u64)
}

/// All ones, or all zeros.
#[inline(always)]
fn mask(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}

#[inline(always)]
fn blend(mask: u64, if_set: u64, if_clear: u64) -> u64 {
    if_set & mask | if_clear & !mask
}
