//! The tree, and the four steps of an iteration: select, expand, simulate and back up.

use std::ops::Range;
use std::sync::LazyLock;

use super::node::{Node, Proof};
use crate::dice::Dice;
use crate::game::{GameView, MAX_SEATS, PerfectInformation, Seat, Status};
use crate::player::Stop;
use crate::players::memory;

/// 128 MB where an action is a byte. A full tree stops growing, and goes on sampling its leaves.
const MAX_NODES: usize = 1 << 22;
/// Capacity beyond this is freed after each move, since a thousand games may each have a tree.
const MOST_KEPT_NODES: usize = 1 << 14;
const ROOT: usize = 0;

/// The rules of the search, and the memory that it keeps from one move to the next.
#[derive(Clone)]
pub(super) struct Tree<G: PerfectInformation> {
    game: G,
    rollouts: u32,
    exploration: f32,
    nodes: Vec<Node<G::Action>>,
    /// The nodes from the root to the leaf of this iteration.
    path: Vec<usize>,
}

/// The search for one move.
pub(super) struct Search<'a, G: PerfectInformation> {
    tree: &'a mut Tree<G>,
    root: G::State,
}

impl<G: PerfectInformation> Search<'_, G> {
    /// Whether no more iterations could change the move.
    pub(super) fn is_decided(&self) -> bool {
        self.tree.nodes[ROOT].proof().is_some()
    }

    pub(super) fn run(&mut self, iterations: u32, dice: &mut Dice) -> Result<(), Stop> {
        let mut state = self.root.clone();
        for _ in 0..iterations {
            let leaf = self.tree.descend(&mut state, dice)?;
            let points = self.tree.simulate(leaf, &state, dice);
            self.tree.back_up(&points);
            state.clone_from(&self.root);
        }
        Ok(())
    }

    pub(super) fn best_action(&self) -> G::Action {
        let best = self.tree.children(ROOT).iter().max_by_key(|node| node.merit());
        best.expect("a seat that is to move has an action").action
    }
}

impl<G: PerfectInformation> Drop for Search<'_, G> {
    fn drop(&mut self) {
        if self.tree.nodes.capacity() > MOST_KEPT_NODES {
            self.tree.nodes = Vec::new();
        }
    }
}

impl<G: PerfectInformation> Tree<G> {
    pub(super) fn new(game: G, rollouts: u32, exploration: f32) -> Tree<G> {
        Tree { game, rollouts, exploration, nodes: Vec::new(), path: Vec::new() }
    }

    /// Forgets the last search, and starts one from `view`.
    pub(super) fn search(
        &mut self,
        view: &G::View<'_>,
        dice: &mut Dice,
    ) -> Result<Search<'_, G>, Stop> {
        let root = self.game.state_from(view);
        self.nodes.clear();
        // Nobody reads the action or the seat of the root.
        self.nodes.push(Node::new(view.legal_actions()[0], Seat::FIRST));
        self.expand(ROOT, &root, dice)?;
        Ok(Search { tree: self, root })
    }

    /// Plays `state` down to a node that is new or proven, and gives that node.
    fn descend(&mut self, state: &mut G::State, dice: &mut Dice) -> Result<usize, Stop> {
        self.path.clear();
        let mut at = ROOT;
        loop {
            self.path.push(at);
            let node = &self.nodes[at];
            // Most leaves are visited only once, so expansion waits for the second visit.
            if node.children.is_empty() && node.visits > 0 && node.proof().is_none() {
                self.expand(at, state, dice)?;
            }
            let node = &self.nodes[at];
            if node.children.is_empty() || node.proof().is_some() {
                return Ok(at);
            }
            at = self.select(at);
            self.apply(state, self.nodes[at].action);
        }
    }

    /// The child with the highest upper confidence bound.
    fn select(&self, parent: usize) -> usize {
        let exploration = self.exploration * root_of_log(self.nodes[parent].visits);
        let (mut best, mut most) = (0, f32::MIN);
        for (index, child) in self.children(parent).iter().enumerate() {
            let bound = child.upper_bound(exploration);
            (best, most) =
                std::hint::select_unpredictable(bound > most, (index, bound), (best, most));
        }
        self.nodes[parent].children.start as usize + best
    }

    /// Gives `leaf` a child for each action in `state`, and proves those that end the game.
    fn expand(&mut self, leaf: usize, state: &G::State, dice: &mut Dice) -> Result<(), Stop> {
        let Status::ToMove(seat) = self.game.status(state) else { return Ok(()) };
        let first = self.nodes.len();
        let actions = self.game.view(state, seat).legal_actions().len();
        if first + actions > MAX_NODES && leaf != ROOT {
            return Ok(());
        }
        if first + actions > self.nodes.capacity() {
            memory::reserve(&mut self.nodes, (first + actions).next_power_of_two(), "mcts's tree")?;
        }
        let mut next = state.clone();
        for &action in self.game.view(state, seat).legal_actions() {
            let mut child = Node::new(action, seat);
            self.apply(&mut next, action);
            if let Status::Over(outcome) = self.game.status(&next) {
                child.prove(Proof::of(outcome));
            }
            self.nodes.push(child);
            next.clone_from(state);
        }
        // Ties go to the earlier child, and so to none in particular.
        dice.shuffle(&mut self.nodes[first..]);
        self.nodes[leaf].children = first as u32..self.nodes.len() as u32;
        self.try_to_prove(leaf);
        Ok(())
    }

    /// The points of each seat from one batch of games after `leaf`.
    fn simulate(&self, leaf: usize, state: &G::State, dice: &mut Dice) -> [u32; MAX_SEATS] {
        match self.nodes[leaf].proof() {
            Some(proof) => {
                std::array::from_fn(|seat| self.rollouts * proof.points(Seat::from_index(seat)))
            }
            None => {
                let mut points = [0; MAX_SEATS];
                self.game.rollouts(state, self.rollouts, dice, &mut points[..self.game.seats()]);
                points
            }
        }
    }

    fn back_up(&mut self, points: &[u32; MAX_SEATS]) {
        let mut child_is_proven = false;
        while let Some(at) = self.path.pop() {
            if child_is_proven {
                self.try_to_prove(at);
            }
            let node = &mut self.nodes[at];
            node.record(points, self.rollouts);
            child_is_proven = node.proof().is_some();
        }
    }

    fn try_to_prove(&mut self, parent: usize) {
        if let Some(proof) = Proof::of_choice(self.children(parent)) {
            self.nodes[parent].prove(proof);
        }
    }

    fn children(&self, parent: usize) -> &[Node<G::Action>] {
        let Range { start, end } = self.nodes[parent].children;
        &self.nodes[start as usize..end as usize]
    }

    fn apply(&self, state: &mut G::State, action: G::Action) {
        self.game.apply(state, action).expect("a game accepts its own legal actions");
    }
}

/// √ln(1 + `visits`). A table holds it for the small counts that nearly all nodes have.
#[inline]
fn root_of_log(visits: u32) -> f32 {
    fn compute(visits: usize) -> f32 {
        libm::sqrtf(libm::logf(1.0 + visits as f32))
    }
    static SMALL: LazyLock<[f32; 4096]> = LazyLock::new(|| std::array::from_fn(compute));
    SMALL.get(visits as usize).copied().unwrap_or_else(|| compute(visits as usize))
}
