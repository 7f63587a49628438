//! Random games side by side.
//!
//! Every lane takes the same steps, with masks in place of branches, so that the compiler can
//! turn the loop over the lanes into vector instructions.

use std::array::from_fn;

use crate::dice::Dice;
use crate::games::connect4::bits::Bits;
use crate::games::connect4::geometry::Geometry;

/// One AVX2 vector. With more lanes, more would sit idle at the end of a batch.
const LANES: usize = 4;

/// The discs dropped between checks for finished games. Fewer means more checks, and more means
/// more drops wasted after a game's end.
const DROPS_PER_STEP: usize = 4;

struct Lanes<B> {
    random: [u64; LANES],
    mover: [B; LANES],
    occupied: [B; LANES],
    /// 1 while the seat that began is to move, and otherwise −1.
    sign: [i64; LANES],
    /// Each lane has its own quota, since a shared one would favour short games.
    games_left: [u64; LANES],
    lead: [i64; LANES],
}

/// As [`rollouts::lead`](super::lead), with the games shared among the lanes.
#[inline(always)]
pub(super) fn lead<G: Geometry>(
    geometry: G,
    start: [G::Bits; 2],
    games: u32,
    dice: &mut Dice,
) -> i64 {
    let mut lanes = Lanes {
        random: from_fn(|_| seed(dice)),
        mover: [start[0]; LANES],
        occupied: [start[1]; LANES],
        sign: [1; LANES],
        games_left: from_fn(|lane| (u64::from(games) + lane as u64) / LANES as u64),
        lead: [0; LANES],
    };
    while lanes.step(geometry, start) {}
    lanes.lead.iter().sum()
}

impl<B: Bits> Lanes<B> {
    /// Plays a little in each lane, starts again in those whose game has ended, and says whether
    /// any has games left.
    #[inline(always)]
    fn step(&mut self, geometry: impl Geometry<Bits = B>, start: [B; 2]) -> bool {
        let mut games_left = 0;
        for lane in 0..LANES {
            let (mut mover, mut occupied) = (self.mover[lane], self.occupied[lane]);
            let (mut sign, mut result, mut undecided) = (self.sign[lane], 0, u64::MAX);
            for _ in 0..DROPS_PER_STEP {
                // Picking a full column is a no-op that keeps the turn, so legal moves stay
                // uniform.
                let cell = (occupied + geometry.bottom_row())
                    & random_column(geometry, &mut self.random[lane]);
                let (moved, won) = (mask(cell.any()), mask(geometry.has_line(mover | cell)));
                result |= sign & (won & undecided) as i64;
                undecided &= !won;
                mover = mover ^ (occupied & B::all_if(cell.any()));
                occupied |= cell;
                sign = (sign ^ moved as i64) | 1;
            }
            let over = !undecided | mask(occupied == geometry.all_cells());
            let counts = mask(self.games_left[lane] != 0);
            self.lead[lane] += result & counts as i64;
            self.games_left[lane] -= over & counts & 1;
            self.mover[lane] = blend(over, start[0], mover);
            self.occupied[lane] = blend(over, start[1], occupied);
            self.sign[lane] = blend(over, 1, sign as u64) as i64;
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
fn random_column<G: Geometry>(geometry: G, state: &mut u64) -> G::Bits {
    const MULTIPLIER: u64 = 4_294_883_355;
    const LOW_HALF: u64 = u32::MAX as u64;
    *state = (*state & LOW_HALF) * MULTIPLIER + (*state >> 32);
    let column = ((*state & LOW_HALF) * geometry.columns() as u64) >> 32;
    geometry.cells_of_index(0).up(column as usize * geometry.stride())
}

/// All ones, or all zeros.
#[inline(always)]
fn mask(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}

#[inline(always)]
fn blend<B: Bits>(mask: u64, if_set: B, if_clear: B) -> B {
    let mask = B::truncated(i128::from(mask as i64) as u128);
    if_set & mask | if_clear & !mask
}
