//! What one thread keeps from search to search, and which compiled search suits its board.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::cpu::{Instructions, Kernel};
use super::long_place::LongPlace;
use super::node::Node;
use super::search::{Cancelled, Search};
use super::table::{Place, ShortPlace, TranspositionTable};
use super::team::Team;
use crate::games::connect4::shape::Shape;
use crate::games::connect4::{Classic, Geometry};

const SHALLOW_TABLE_BYTES: usize = 512 << 10;

/// Only the shallow table is used for this many nodes, which take about as long as the system takes
/// to zero the deep table's pages. Easy positions then never pay for that.
const NODES_BEFORE_DEEP_TABLE: u64 = 1 << 20;

/// The lower threshold for a team, whose threads share work only through the deep table.
const NODES_BEFORE_SHARING: u64 = 1 << 17;

pub(super) struct Engine {
    pub shape: Shape,
    deep: Arc<TranspositionTable>,
    shallow: TranspositionTable,
    instructions: Instructions,
    nodes: u64,
}

/// A null-window search: does the score of `node` reach `target`? `cancel` or `team` may stop it.
#[derive(Clone, Copy)]
pub(super) struct Test<'a> {
    /// It must have a safe move.
    pub node: Node<u128>,
    pub target: i32,
    pub cancel: &'a AtomicBool,
    pub team: Option<&'a Team>,
}

impl Engine {
    pub fn new(shape: Shape, deep: Arc<TranspositionTable>) -> Engine {
        let shallow = TranspositionTable::new(SHALLOW_TABLE_BYTES).expect("out of memory");
        Engine { shape, deep, shallow, instructions: Instructions::Avx512, nodes: 0 }
    }

    pub fn fork(&self) -> Engine {
        Engine::new(self.shape, Arc::clone(&self.deep))
    }

    #[cfg(test)]
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The answer is a lower bound that is at least the target, or else an upper bound that is less.
    pub fn run(&mut self, test: Test<'_>) -> Result<i32, Cancelled> {
        let shape = self.shape;
        let is_short = self.shallow.suits_short_keys(shape) && self.deep.suits_short_keys(shape);
        if is_short && shape == Shape::CLASSIC {
            self.search::<_, ShortPlace>(Classic, test)
        } else if is_short && let Some(fours) = shape.narrow::<8, true>() {
            self.search::<_, ShortPlace>(fours, test)
        } else if is_short && let Some(fours) = shape.narrow::<12, true>() {
            self.search::<_, ShortPlace>(fours, test)
        } else if let Some(fours) = shape.narrow::<12, true>() {
            self.search::<_, LongPlace>(fours, test)
        } else if let Some(narrow) = shape.narrow::<16, false>() {
            self.search::<_, LongPlace>(narrow, test)
        } else {
            self.search::<_, LongPlace>(shape.wide(), test)
        }
    }

    fn search<'a, G: Geometry, P: Place<'a>>(
        &'a mut self,
        geometry: G,
        Test { node, target, cancel, team }: Test<'a>,
    ) -> Result<i32, Cancelled> {
        let Engine { deep, shallow, instructions, nodes, .. } = self;
        let deep_from = if team.is_some() { NODES_BEFORE_SHARING } else { NODES_BEFORE_DEEP_TABLE };
        let (kernel, path) = (Kernel::<G, P>::new(*instructions), Vec::new());
        let mut search = Search {
            geometry,
            deep,
            shallow,
            kernel,
            cancel,
            team,
            path,
            nodes: *nodes,
            deep_from,
        };
        let found = match team.filter(|_| *nodes >= deep_from) {
            Some(_) => search.test_in_team(&node.cast(), target),
            None => search.test(&node.cast(), target),
        };
        *nodes = search.nodes;
        found
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering;
    use std::thread;

    use super::*;
    use crate::games::connect4::solver::Query;
    use crate::games::connect4::solver::testing::{
        Minimax, quiet_boards, quiet_endings, quiet_games, shapes,
    };
    use crate::games::connect4::{Board, Variant};

    static NEVER: AtomicBool = AtomicBool::new(false);
    /// The least that holds short keys of Connect 4.
    const TINY: usize = 2 << 10;

    /// An engine that uses its deep table from the start.
    fn engine_for(shape: Shape, deep_bytes: usize) -> Engine {
        let deep = Arc::new(TranspositionTable::new(deep_bytes).unwrap());
        Engine { nodes: NODES_BEFORE_DEEP_TABLE, ..Engine::new(shape, deep) }
    }

    fn engine(deep_bytes: usize) -> Engine {
        engine_for(Shape::CLASSIC, deep_bytes)
    }

    fn scores(engine: &mut Engine, boards: &[Board<impl Variant>]) -> Vec<i32> {
        let mut query = Query::new(engine, None, &NEVER);
        boards.iter().map(|board| query.solve(board).unwrap().value()).collect()
    }

    #[test]
    fn every_shape_agrees_with_minimax() {
        for shape in shapes() {
            let boards = Vec::from_iter(quiet_endings(shape, 12, 4));
            let expected = Vec::from_iter(boards.iter().map(|it| Minimax::default().score(it)));
            // With a tiny table, most shapes need long entries.
            for bytes in [64, 1 << 20] {
                assert_eq!(scores(&mut engine_for(shape, bytes), &boards), expected, "{shape:?}");
            }
        }
    }

    #[test]
    fn every_position_of_a_small_board_agrees_with_minimax() {
        let sizes = [
            (4, 4, 3),
            (4, 4, 4),
            (3, 5, 3),
            (5, 3, 3),
            (5, 3, 4),
            (3, 5, 5),
            (6, 2, 3),
            (3, 3, 2),
        ];
        for (columns, rows, inarow) in sizes {
            let (shape, mut minimax) =
                (Shape::new(columns, rows, inarow).unwrap(), Minimax::default());
            minimax.score(&Board::empty(shape));
            let (boards, expected): (Vec<_>, Vec<_>) = minimax.into_scores().unzip();
            assert!(scores(&mut engine_for(shape, 1 << 20), &boards) == expected, "{shape:?}");
        }
    }

    #[test]
    fn what_a_team_learns_of_the_empty_board_is_not_taken_for_an_idle_lane_s() {
        // The second seat wins here.
        let (shape, team) = (Shape::new(6, 4, 4).unwrap(), Team::new());
        let (mut engine, empty) = (engine_for(shape, 1 << 20), Board::empty(shape));
        let score = Query::new(&mut engine, None, &NEVER).within(&team).solve(&empty);
        assert_eq!(score.unwrap().value(), -1);
        let boards = Vec::from_iter(quiet_games(shape, 6, 1).take(40).map(|(_, board)| board));
        assert_eq!(scores(&mut engine, &boards), scores(&mut engine_for(shape, 1 << 20), &boards));
    }

    #[test]
    fn every_target_gives_a_true_bound() {
        let mut engine = engine(TINY);
        for board in quiet_boards(28..42, 30).filter(|board| Node::new(board).moves != 0) {
            let score = Minimax::default().score(&board);
            for target in -19..=19 {
                let node = Node::new(&board).cast();
                let found = engine.run(Test { node, target, cancel: &NEVER, team: None }).unwrap();
                let truths = if score >= target { target..=score } else { score..=target - 1 };
                assert!(truths.contains(&found), "{board:?} scores {score}: {target} gave {found}");
            }
        }
    }

    #[test]
    fn every_kernel_makes_the_same_search() {
        let boards: Vec<_> = quiet_boards(18..42, 4).collect();
        let outcome = |instructions| {
            let mut engine = Engine { instructions, ..engine(1 << 20) };
            (scores(&mut engine, &boards), engine.nodes)
        };
        let outcomes =
            [Instructions::Avx512, Instructions::Avx2, Instructions::Portable].map(outcome);
        assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]), "{outcomes:?}");
    }

    #[test]
    fn threads_that_fight_over_a_tiny_table_agree() {
        let boards: Vec<_> = quiet_boards(19..24, 6).collect();
        let expected = scores(&mut engine(1 << 20), &boards);
        // The smaller has one bucket of long entries.
        for shared in [TINY, 64].map(engine) {
            thread::scope(|scope| {
                for _ in 0..3 {
                    scope.spawn(|| {
                        let mut fork = Engine { nodes: shared.nodes, ..shared.fork() };
                        assert_eq!(scores(&mut fork, &boards), expected);
                    });
                }
            });
        }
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
