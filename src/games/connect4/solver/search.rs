//! The null-window search.

use std::hint::select_unpredictable;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::bounds::Bounds;
use super::children::Children;
use super::cpu::Kernel;
use super::node::Node;
use super::table::{Place, TranspositionTable};
use super::team::{Question, Team};
use crate::error::Error;
use crate::games::connect4::Column;
use crate::games::connect4::bits::{CELLS, WIDTH};
use crate::games::connect4::score::win_at;

/// A search of fewer plies than this costs less than a few trips to main memory, so its result
/// goes to a table that stays in the processor's cache.
const SHALLOW_PLIES: usize = 14;
const SHALLOW_TABLE_BYTES: usize = 512 << 10;

/// The system takes about as long to clear the deep table's pages as a search of this many nodes
/// takes, so a solver that has had only easy questions makes do with the shallow table.
const NODES_BEFORE_DEEP_TABLE: u64 = 1 << 20;

/// Until they reach the deep table, the members of a team all do the same work.
const NODES_BEFORE_SHARING: u64 = 1 << 17;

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

/// What one thread keeps from search to search.
pub(super) struct Engine {
    deep: Arc<TranspositionTable>,
    shallow: TranspositionTable,
    kernel: Kernel,
    nodes: u64,
}

impl Engine {
    pub fn new(deep: Arc<TranspositionTable>) -> Engine {
        let shallow = TranspositionTable::new(SHALLOW_TABLE_BYTES).expect("out of memory");
        Engine { deep, shallow, kernel: Kernel::fastest(), nodes: 0 }
    }

    pub fn fork(&self) -> Engine {
        Engine::new(Arc::clone(&self.deep))
    }

    #[cfg(test)]
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Whether the score of `node`, which must have a safe move, reaches `target`. The answer is
    /// a lower bound that is at least `target`, or else an upper bound that is less.
    pub fn test(
        &mut self,
        node: &Node,
        target: i32,
        cancel: &AtomicBool,
        team: Option<&Team>,
    ) -> Result<i32, Cancelled> {
        let Engine { deep, shallow, kernel, nodes } = self;
        let deep_from = if team.is_some() { NODES_BEFORE_SHARING } else { NODES_BEFORE_DEEP_TABLE };
        let (kernel, path) = (*kernel, Vec::new());
        let mut search =
            Search { deep, shallow, kernel, cancel, team, path, nodes: *nodes, deep_from };
        let found = match team.filter(|_| *nodes >= deep_from) {
            Some(_) => search.test_in_team(node, target),
            None => search.test(node, target),
        };
        *nodes = search.nodes;
        found
    }
}

pub(super) struct Search<'a> {
    pub deep: &'a TranspositionTable,
    shallow: &'a TranspositionTable,
    kernel: Kernel,
    pub cancel: &'a AtomicBool,
    team: Option<&'a Team>,
    /// The questions that this search lies within, and that the rest of the team may settle.
    pub path: Vec<Question>,
    nodes: u64,
    /// The count of nodes from which the deep table is used.
    deep_from: u64,
}

impl Search<'_> {
    #[inline(always)]
    fn test(&mut self, node: &Node, target: i32) -> Result<i32, Cancelled> {
        // After a safe move, the opponent needs two more to win.
        let floor = -win_at(node.plies + 3);
        if floor >= target { Ok(floor) } else { self.kernel.visit(self, node, target) }
    }

    /// The body of `test`, which each kernel compiles for its own instructions. `FIRST` says
    /// whether the first seat is to move.
    #[inline(always)]
    pub fn visit<const FIRST: bool>(&mut self, node: &Node, target: i32) -> Result<i32, Cancelled> {
        if self.cancel.load(Ordering::Relaxed) {
            return Err(Cancelled);
        }
        self.nodes += 1;
        let children = Children::<FIRST>::of(node);
        // `floor` counts a win with the next move but one, so any other comes later.
        let ceiling = children.floor.max(win_at(node.plies + 4));
        if children.floor >= target {
            Ok(children.floor)
        } else if ceiling < target {
            Ok(ceiling)
        } else if node.moves & (node.moves - 1) == 0 {
            let forced = children.get(Column::of_cell(node.moves).index());
            Ok(-self.test(&forced, 1 - target)?)
        } else {
            let plies = if self.nodes < self.deep_from { 0 } else { horizon(node, target) };
            self.choose(&children, target, plies)
        }
    }

    /// Looks for a move that reaches `target`: first in the table, then by a search of so many `plies`.
    #[inline(always)]
    fn choose<const FIRST: bool>(
        &mut self,
        children: &Children<FIRST>,
        target: i32,
        plies: usize,
    ) -> Result<i32, Cancelled> {
        let table = if plies < SHALLOW_PLIES { self.shallow } else { self.deep };
        let keys = children.keys();
        let mut places = [table.place(0); WIDTH];
        for (place, &key) in places.iter_mut().zip(&keys) {
            *place = table.place(key);
            place.prefetch();
        }
        // Ranking the moves fills the wait for memory.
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
            return self.share(team, (children, &keys), queue, target, best_failure);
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

    /// Whether the move to `child` reaches `target`, as a bound, which is kept in its `place`.
    #[inline(always)]
    pub fn try_move(
        &mut self,
        child: &Node,
        place: Place<'_>,
        target: i32,
    ) -> Result<i32, Cancelled> {
        let (mut known, nodes_before) = (place.get(), self.nodes);
        let found = self.test(child, 1 - target)?;
        known.narrow(1 - target, found);
        place.put(known, self.nodes - nodes_before);
        Ok(-found)
    }
}

/// About how many plies lie between `node` and the last at which a win would settle `target`.
#[inline(always)]
fn horizon(node: &Node, target: i32) -> usize {
    let discs_to_spare = (target - 1).max(-target) as usize;
    CELLS.saturating_sub(node.plies + 2 * discs_to_spare)
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;
    use crate::games::connect4::Board;
    use crate::games::connect4::solver::Query;
    use crate::games::connect4::solver::testing::{Minimax, quiet_boards};

    static NEVER: AtomicBool = AtomicBool::new(false);

    /// An engine that uses its deep table from the start.
    fn engine(deep_bytes: usize) -> Engine {
        let deep = Arc::new(TranspositionTable::new(deep_bytes).unwrap());
        Engine { nodes: NODES_BEFORE_DEEP_TABLE, ..Engine::new(deep) }
    }

    fn scores(engine: &mut Engine, boards: &[Board]) -> Vec<i32> {
        let mut query = Query::new(engine, None, &NEVER);
        boards.iter().map(|board| query.solve(board).unwrap().value()).collect()
    }

    #[test]
    fn every_target_gives_a_true_bound() {
        let mut engine = engine(TranspositionTable::MIN_BYTES);
        for board in quiet_boards(28..42, 30).filter(|board| Node::new(board).moves != 0) {
            let score = Minimax::default().score(&board);
            for target in -19..=19 {
                let found = engine.test(&Node::new(&board), target, &NEVER, None).unwrap();
                let truths = if score >= target { target..=score } else { score..=target - 1 };
                assert!(truths.contains(&found), "{board:?} scores {score}: {target} gave {found}");
            }
        }
    }

    #[test]
    fn every_kernel_makes_the_same_search() {
        let boards: Vec<_> = quiet_boards(18..42, 4).collect();
        let outcome = |kernel| {
            let mut engine = Engine { kernel, ..engine(1 << 20) };
            (scores(&mut engine, &boards), engine.nodes)
        };
        let outcomes: Vec<_> = Kernel::all().map(outcome).collect();
        assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]), "{outcomes:?}");
    }

    #[test]
    fn threads_that_fight_over_a_tiny_table_agree() {
        let boards: Vec<_> = quiet_boards(19..24, 6).collect();
        let expected = scores(&mut engine(1 << 20), &boards);
        let shared = engine(TranspositionTable::MIN_BYTES);
        thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| {
                    let mut fork = Engine { nodes: shared.nodes, ..shared.fork() };
                    assert_eq!(scores(&mut fork, &boards), expected);
                });
            }
        });
    }

    #[test]
    fn every_member_of_a_team_finds_the_true_scores() {
        let boards: Vec<_> = quiet_boards(15..20, 3).collect();
        let expected = scores(&mut engine(1 << 20), &boards);
        let (shared, team) = (engine(1 << 20), Team::new());
        thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| {
                    let mut fork = Engine { nodes: shared.nodes, ..shared.fork() };
                    let mut query = Query::new(&mut fork, None, &NEVER).within(&team);
                    let found = boards.iter().map(|board| query.solve(board).unwrap().value());
                    assert_eq!(Vec::from_iter(found), expected);
                });
            }
        });
    }

    #[test]
    fn a_cancelled_search_leaves_the_tables_true() {
        let boards: Vec<_> = quiet_boards(17..20, 3).collect();
        let expected = scores(&mut engine(1 << 20), &boards);
        let (mut engine, cancel) = (engine(1 << 20), AtomicBool::new(false));
        thread::scope(|scope| {
            let searching = scope.spawn(|| {
                let mut query = Query::new(&mut engine, None, &cancel);
                // The empty board outlasts the wait, however fast the others go.
                boards
                    .iter()
                    .chain([&Board::new()])
                    .try_for_each(|board| query.solve(board).map(drop))
            });
            thread::sleep(std::time::Duration::from_millis(5));
            cancel.store(true, Ordering::Relaxed);
            assert_eq!(searching.join().unwrap(), Err(Cancelled));
        });
        assert_eq!(scores(&mut engine, &boards), expected);
    }
}
