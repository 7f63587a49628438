//! The null-window search.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicBool, Ordering};

use super::bounds::Bounds;
use super::children::Children;
use super::cpu::Kernel;
use super::node::Node;
use super::table::{Place, TranspositionTable};
use super::team::{Question, Team};
use crate::error::Error;
use crate::games::connect4::geometry::Array;
use crate::games::connect4::score::win_at;
use crate::games::connect4::{Bits, Geometry};

/// A search of fewer plies than this costs less than a few trips to main memory, so its result
/// goes to a table that stays in the processor's cache.
const SHALLOW_PLIES: usize = 14;

/// A team shares out only searches of at least so many plies, since each claim costs a cache miss.
const SHARED_PLIES: usize = 20;

/// A search was given up because its flag was set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the search was cancelled")]
pub(crate) struct Cancelled;

impl From<Cancelled> for Error {
    fn from(Cancelled: Cancelled) -> Error {
        Error::interrupted("interrupted")
    }
}

pub(super) struct Search<'a, G: Geometry, P> {
    pub geometry: G,
    pub deep: &'a TranspositionTable,
    pub shallow: &'a TranspositionTable,
    pub kernel: Kernel<'a, G, P>,
    pub cancel: &'a AtomicBool,
    pub team: Option<&'a Team>,
    /// The null-window searches that enclose this one, which another thread may finish first.
    pub path: Vec<Question<G::Bits>>,
    pub nodes: u64,
    /// The count of nodes from which the deep table is used.
    pub deep_from: u64,
}

impl<'a, G: Geometry, P: Place<'a>> Search<'a, G, P> {
    #[inline(always)]
    pub fn test(&mut self, node: &Node<G::Bits>, target: i32) -> Result<i32, Cancelled> {
        // After a safe move, the opponent cannot win before its second move.
        let floor = -win_at(self.geometry, node.plies + 3);
        if floor >= target { Ok(floor) } else { self.kernel.visit(self, node, target) }
    }

    /// The body of `test`, which each kernel compiles for its own instructions. `ODD` says
    /// whether the odd rows fall to the mover.
    #[inline(always)]
    pub fn visit<const ODD: bool>(
        &mut self,
        node: &Node<G::Bits>,
        target: i32,
    ) -> Result<i32, Cancelled> {
        if self.cancel.load(Ordering::Relaxed) {
            return Err(Cancelled);
        }
        self.nodes += 1;
        let geometry = self.geometry;
        let children = Children::<G, ODD>::of(geometry, node);
        // `floor` already covers a win on the mover's second move, so any other win is slower.
        let ceiling = children.floor.max(win_at(geometry, node.plies + 4));
        if children.floor >= target {
            Ok(children.floor)
        } else if ceiling < target {
            Ok(ceiling)
        } else if !node.moves.without_lowest().any() {
            let forced = children.get(geometry.column_of(node.moves).index());
            Ok(-self.test(&forced, 1 - target)?)
        } else {
            let plies =
                if self.nodes < self.deep_from { 0 } else { horizon(geometry, node.plies, target) };
            self.choose(&children, target, plies)
        }
    }

    /// Looks for a move that reaches `target`: first in the table, then by a search of so many `plies`.
    #[inline(always)]
    fn choose<const ODD: bool>(
        &mut self,
        children: &Children<G, ODD>,
        target: i32,
        plies: usize,
    ) -> Result<i32, Cancelled> {
        let table = if plies < SHALLOW_PLIES { self.shallow } else { self.deep };
        let (geometry, keys) = (self.geometry, children.keys());
        let mut places = G::Lanes::filled(P::of(table, geometry, G::Bits::NONE));
        let places = &mut places.as_mut()[..geometry.columns()];
        for (place, &key) in places.iter_mut().zip(keys.as_ref()) {
            *place = P::of(table, geometry, key);
            place.prefetch();
        }
        // Order the moves while the prefetches are in flight.
        let mut queue = children.ranked();

        let nothing = Bounds::UNKNOWN.lower;
        let (mut proven, mut best_failure) = (nothing, nothing);
        for (column, place) in places.iter().enumerate() {
            let known = -place.get();
            let fails = known.upper < target;
            proven = proven.max(known.lower);
            best_failure = best_failure.max(select_unpredictable(fails, known.upper, nothing));
            queue.drop_if(fails, column);
        }
        if proven >= target {
            return Ok(proven);
        }

        if let Some(team) = self.team.filter(|_| plies >= SHARED_PLIES) {
            return self.share(team, (children, keys.as_ref()), queue, target, best_failure);
        }

        while let Some(column) = queue.pop() {
            let found = self.try_move(&children.get(column), places[column], target)?;
            if found >= target {
                return Ok(found);
            }
            best_failure = best_failure.max(found);
        }
        Ok(best_failure)
    }

    /// Searches the move to `child` against `target`, and stores the resulting bound at `place`.
    #[inline(always)]
    pub fn try_move(
        &mut self,
        child: &Node<G::Bits>,
        place: P,
        target: i32,
    ) -> Result<i32, Cancelled> {
        let (mut known, nodes_before) = (place.get(), self.nodes);
        let found = self.test(child, 1 - target)?;
        known.narrow(1 - target, found);
        place.put(known, self.nodes - nodes_before);
        Ok(-found)
    }
}

/// Estimates the search's depth: from ply `plies` to the last at which a win would settle `target`.
#[inline(always)]
fn horizon(geometry: impl Geometry, plies: usize, target: i32) -> usize {
    let discs_to_spare = (target - 1).max(-target) as usize;
    geometry.cells().saturating_sub(plies + 2 * discs_to_spare)
}
