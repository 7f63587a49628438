//! The network's inputs. Each is a row of weights, chosen from a block by a few small counts.
//!
//! Weights files depend on this layout, so a change here needs a new format version.

/// One row of the network, and how strongly it applies.
#[derive(Clone, Copy, Debug)]
pub(super) struct Feature {
    pub(super) row: usize,
    pub(super) strength: f32,
}

/// Consecutive rows, indexed like an array of `N` dimensions. Indices are clamped to the shape.
#[derive(Clone, Copy)]
pub(super) struct Block<const N: usize> {
    start: usize,
    shape: [usize; N],
}

impl<const N: usize> Block<N> {
    const fn end(self) -> usize {
        let (mut rows, mut axis) = (1, 0);
        while axis < N {
            rows *= self.shape[axis];
            axis += 1;
        }
        self.start + rows
    }

    const fn then<const M: usize>(self, shape: [usize; M]) -> Block<M> {
        Block { start: self.end(), shape }
    }

    #[inline]
    fn row(self, counts: [usize; N]) -> usize {
        let axes = self.shape.into_iter().zip(counts);
        self.start + axes.fold(0, |row, (size, count)| row * size + count.min(size - 1))
    }
}

// Each block's comment lists its axes, separated by semicolons. An axis marked ~ is continuous, and
// is interpolated between two rows. First come the rules, the piles and the other seats.

/// Seats less two; simple, official or partners.
pub(super) const RULES: Block<2> = Block { start: 0, shape: [3, 3] };
/// The run that going out needs.
pub(super) const REQUIRED_RUN: Block<1> = RULES.then([7]);
/// ~Cards available.
pub(super) const POOL: Block<1> = REQUIRED_RUN.then([11]);
/// Whether its order is known; ~cards left in the stock.
pub(super) const STOCK: Block<2> = POOL.then([2, 14]);
/// Rival or partner; its turns; slots that it has filled.
pub(super) const PROGRESS: Block<3> = STOCK.then([2, 14, 9]);
/// Rival or partner; slots that it has filled; turns since the last.
pub(super) const IDLENESS: Block<3> = PROGRESS.then([2, 9, 5]);
/// Rival or partner; discards taken; slots filled again.
pub(super) const APPETITE: Block<3> = IDLENESS.then([2, 7, 5]);
/// Rival or partner; pairs of its known cards that could share a run; those out of order.
pub(super) const SHOWN: Block<3> = APPETITE.then([2, 5, 3]);

// The discard, as the next seat may see it.

/// Slots as dealt, and slots filled unseen, between the known cards on either side of it.
pub(super) const OPENING: Block<2> = SHOWN.then([7, 5]);
/// What is known of its likeliest slot, and of the next likeliest; how near it is to the first.
pub(super) const HOME: Block<3> = OPENING.then([3, 3, 3]);
/// How far below and above it the nearest declined discards are.
pub(super) const NEAR_DECLINED: Block<2> = HOME.then([6, 6]);
/// How far below and above it the nearest rejected draws are.
pub(super) const NEAR_REJECTED: Block<2> = NEAR_DECLINED.then([6, 6]);
/// How many slots from a known card it would continue a run; what is known of that slot.
pub(super) const RUN_MATE: Block<2> = NEAR_REJECTED.then([2, 3]);
/// ~Its place in the deck.
pub(super) const DISCARD: Block<1> = RUN_MATE.then([11]);

// The rack.

/// ~The cost of its plan.
pub(super) const COST: Block<1> = DISCARD.then([20]);
/// Slots to fill; gaps among them.
pub(super) const WORK: Block<2> = COST.then([10, 5]);
/// Cards that ascend from the first slot; slots before the plan's first to fill.
pub(super) const ASCENT: Block<2> = WORK.then([10, 11]);
/// A gap's slots; ~the share of the available cards that fit it.
pub(super) const GAP: Block<2> = ASCENT.then([8, 17]);
/// A gap's slots; available cards that fit it; buried cards that fit it.
pub(super) const GAP_CARDS: Block<3> = GAP.then([3, 8, 4]);
/// A gap's first slot; its slots.
pub(super) const GAP_PLACE: Block<2> = GAP_CARDS.then([10, 4]);
/// A gap's slots; how tight it is; ~the share of cards that moving a neighbour would add.
pub(super) const GAP_RELIEF: Block<3> = GAP_PLACE.then([3, 4, 8]);
/// ~How much dearer the cheapest chain is that keeps a card which the plan does not.
pub(super) const SPARE: Block<1> = GAP_RELIEF.then([8]);
/// Seats less two; for a gap of one slot, a wider gap, or a run; draws before a card comes.
pub(super) const ARRIVAL: Block<3> = SPARE.then([3, 3, ARRIVALS]);
/// Cards that the planned run lacks; where one of them is.
pub(super) const LACK: Block<2> = ARRIVAL.then([4, 4]);
/// Required, or which bonus; cards lacking; those not available; ~what it adds to the gaps' cost.
pub(super) const RUN: Block<4> = LACK.then([5, 4, 3, 9]);

pub(super) const ROWS: usize = RUN.end();

// What only the judge can know, which sees every rack.

/// Seats less two; the turns before the seat's own.
pub(super) const TURN_ORDER: Block<2> = RUN.then([3, 4]);
/// A gap's slots; cards in the stock that fit it and that the seat before would pass on; or keep.
pub(super) const CONTEST: Block<3> = TURN_ORDER.then([3, 7, 4]);
/// A gap's slots; cards in the stock that fit it; spare cards of the seat before that do.
pub(super) const CAST_OFFS: Block<3> = CONTEST.then([3, 4, 4]);

/// The judge has each row twice: for a seat's own rack, and then for a rival's.
pub(super) const RIVAL_ROWS: usize = CAST_OFFS.end();
pub(super) const JUDGE_ROWS: usize = 2 * RIVAL_ROWS;

/// How many draws ahead a known card matters.
pub(super) const ARRIVALS: usize = 14;

/// The features of one position.
#[derive(Clone, Debug, Default)]
pub(super) struct Features(pub(super) Vec<Feature>);

impl Features {
    #[inline]
    pub(super) fn add<const N: usize>(&mut self, block: Block<N>, counts: [usize; N]) {
        self.0.push(Feature { row: block.row(counts), strength: 1.0 });
    }

    /// Adds the two rows on either side of `mark` on the block's last axis, by linear
    /// interpolation.
    #[inline]
    pub(super) fn blend<const N: usize, const M: usize>(
        &mut self,
        block: Block<N>,
        counts: [usize; M],
        mark: f32,
    ) {
        const { assert!(M + 1 == N) };
        let mark = mark.clamp(0.0, (block.shape[M] - 1) as f32);
        let below = (mark as u8).min(block.shape[M] as u8 - 2);
        let row = block.row(std::array::from_fn(|axis| *counts.get(axis).unwrap_or(&below.into())));
        let excess = mark - f32::from(below);
        self.0.extend([
            Feature { row, strength: 1.0 - excess },
            Feature { row: row + 1, strength: excess },
        ]);
    }
}
