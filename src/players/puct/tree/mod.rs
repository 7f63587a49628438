//! One game's tree, which grows until it needs an evaluation and then waits for the batch.

mod choice;

use bytemuck::NoUninit;

use super::batch::{Batch, Leaf};
use super::halving::Halving;
use super::node::{Node, Proof};
use super::noise::{dirichlet, softmax};
use super::search::Search;
use crate::cpu;
use crate::dice::Dice;
use crate::game::{Encode, GameView, PerfectInformation, Seat, Status};
use crate::player::Stop;
use crate::players::memory;

const ROOT: usize = 0;
/// How many trees to [`absorb`](Tree::absorb) and advance together: their paths fit in the cache, and
/// are worth waking another thread for.
pub(crate) const TREES_IN_A_GROUP: usize = 64;

pub(crate) struct Tree<G: Encode> {
    game: G,
    search: Search,
    /// The position at the root, which is not over.
    state: G::State,
    /// A node's children lie together, somewhere after it.
    nodes: Vec<Node<G::Action>>,
    /// Where the subtree goes that is kept for the next move.
    spare: Vec<Node<G::Action>>,
    /// The nodes from the root to the leaf of this simulation.
    path: Vec<usize>,
    /// The simulations to come, counted from when the root has its priors and their noise.
    left: Option<u32>,
    halving: Halving,
    /// A number for each child of some node.
    shares: Vec<f32>,
    pub(crate) leaf: Leaf<G::Number>,
}

impl<G: PerfectInformation + Encode<Number: NoUninit>> Tree<G> {
    pub(crate) fn new(game: G, search: Search, state: G::State) -> Tree<G> {
        let observation = vec![G::Number::default(); game.shape().iter().product()];
        let (nodes, spare, path, left, halving, shares) = Default::default();
        let leaf = Leaf { observation, row: None };
        Tree { game, search, state, nodes, spare, path, left, halving, shares, leaf }
    }

    /// Forgets everything but its memory, to search `state` next.
    pub(crate) fn restart(&mut self, state: G::State) {
        self.nodes.clear();
        (self.state, self.left, self.leaf.row) = (state, None, None);
    }

    /// Backs up the evaluation of each tree's leaf, or says what is wrong with one.
    ///
    /// A tree has left the cache since its last simulation, so the time goes on waiting for memory.
    /// Each pass here reads a little of every tree, and those waits overlap.
    pub(crate) fn absorb<'a>(
        trees: impl Iterator<Item = &'a mut Tree<G>>,
        batch: &Batch<G>,
    ) -> Result<(), &'static str> {
        let mut trees = Vec::from_iter(trees.filter(|tree| tree.leaf.row.is_some()));
        for tree in &mut trees {
            let on_path = tree.path.iter().map(|&at| tree.children(at));
            on_path.for_each(|children| children.iter().step_by(2).for_each(cpu::prefetch));
            tree.nodes.spare_capacity_mut().iter().step_by(2).take(4).for_each(cpu::prefetch);
        }
        for tree in &mut trees {
            let row = tree.leaf.row.take().expect("the others were left out");
            tree.take_evaluation(batch.answer(row))?;
            tree.back_up();
        }
        // Prefetch the path of each tree's next simulation, one level of every tree at a time.
        let mut scouts = Vec::from_iter(trees.iter().map(|tree| (&tree.nodes, &tree.nodes[ROOT])));
        while !scouts.is_empty() {
            scouts.retain_mut(|(nodes, node)| {
                let Some(next) = nodes[node.range()].get(node.next as usize) else { return false };
                cpu::prefetch(next);
                *node = next;
                true
            });
        }
        Ok(())
    }

    /// Searches on, and says whether a leaf now waits for [`absorb`](Tree::absorb). If none does, the
    /// search is over.
    pub(crate) fn advance(&mut self, dice: &mut Dice) -> Result<bool, Stop> {
        if self.nodes.is_empty() {
            // Nobody reads the root's action.
            self.nodes.push(Node::new(self.game.actions()[0], true));
        }
        loop {
            if self.nodes[ROOT].visits > 0 {
                let left = self.left.unwrap_or_else(|| self.prepare_root(dice));
                if left == 0 || self.is_decided() {
                    return Ok(false);
                }
                self.left = Some(left - 1);
            }
            if self.descend()? {
                return Ok(true);
            }
            self.back_up();
        }
    }

    fn is_decided(&self) -> bool {
        self.nodes[ROOT].proof().is_some()
            || self.children(ROOT).iter().filter(|child| !child.is_lost()).nth(1).is_none()
    }

    /// Draws the root's noise, and gives the simulations to make.
    fn prepare_root(&mut self, dice: &mut Dice) -> u32 {
        let (search, temperature) = (self.search, self.temperature());
        let (root, children) = family(&mut self.nodes, ROOT);
        if search.noise > 0.0 {
            self.shares.resize(children.len(), 0.0);
            dirichlet(&mut self.shares, search.noise_alpha, dice);
            for (child, share) in children.iter_mut().zip(&self.shares) {
                child.prior += search.noise * (share - child.prior);
            }
            root.select(children, search.exploration);
        }
        if search.gumbel {
            self.halving.start(children.len(), search.simulations, temperature, dice);
        }
        search.simulations
    }

    /// Goes down to a node that is new or proven, and says whether it needs an evaluation.
    fn descend(&mut self) -> Result<bool, Stop> {
        let (mut at, mut state) = (ROOT, self.state.clone());
        self.path.clear();
        loop {
            self.path.push(at);
            let node = &self.nodes[at];
            if node.proof().is_some() {
                return Ok(false);
            } else if node.children.is_empty() {
                return self.expand(at, &state);
            }
            at = node.range().start
                + match at == ROOT && self.search.gumbel {
                    true => self.halving.select(node, &self.nodes[node.range()]),
                    false => node.next as usize,
                };
            apply(&self.game, &mut state, self.nodes[at].action);
        }
    }

    /// Gives `leaf` a child for each action, and proves those that end the game. Unless that settles
    /// the leaf too, it is encoded for the evaluator, and the answer is true.
    fn expand(&mut self, leaf: usize, state: &G::State) -> Result<bool, Stop> {
        let Tree { game, nodes, .. } = self;
        let Status::ToMove(seat) = game.status(state) else {
            unreachable!("a node that ends the game is proven when it is made");
        };
        let (view, first) = (game.view(state, seat), nodes.len());
        let end = first + view.legal_actions().len();
        if end > nodes.capacity() {
            memory::reserve(nodes, end.next_power_of_two().max(1 << 8), "a search's tree")?;
        }
        let side = |seat: Seat| seat.index() % 2;
        nodes.extend(view.legal_actions().iter().map(|&action| {
            let mut next = state.clone();
            apply(game, &mut next, action);
            match game.status(&next) {
                Status::ToMove(mover) => Node::new(action, side(mover) == side(seat)),
                Status::Over(outcome) => {
                    let mut child = Node::new(action, true);
                    child.prove(Proof::of(outcome.result(seat).reward()));
                    child
                }
            }
        }));
        nodes[leaf].children = first as u32..end as u32;
        let (node, children) = family(nodes, leaf);
        node.try_to_prove(children);
        if node.proof().is_none() {
            game.encode(&view, seat, &mut self.leaf.observation);
        }
        Ok(node.proof().is_none())
    }

    fn take_evaluation(&mut self, (logits, value): (&[f32], f32)) -> Result<(), &'static str> {
        let (node, children) = family(&mut self.nodes, self.path[self.path.len() - 1]);
        node.set_estimate(value);
        self.shares.clear();
        self.shares.extend(children.iter().map(|child| logits[self.game.index_of(child.action)]));
        softmax(&mut self.shares);
        if self.shares[0].is_nan() {
            return Err("gave the logit -inf for every legal action, but one must be finite");
        }
        children.iter_mut().zip(&self.shares).for_each(|(child, &prior)| child.prior = prior);
        Ok(())
    }

    fn back_up(&mut self) {
        let mut child_is_proven = false;
        for &at in self.path.iter().rev() {
            self.nodes[at].visits += 1;
            if self.nodes[at].proof().is_none() {
                let (node, children) = family(&mut self.nodes, at);
                node.revalue(children);
                node.select(children, self.search.exploration);
                if child_is_proven {
                    node.try_to_prove(children);
                }
            }
            child_is_proven = self.nodes[at].proof().is_some();
        }
    }

    fn children(&self, parent: usize) -> &[Node<G::Action>] {
        &self.nodes[self.nodes[parent].range()]
    }

    fn temperature(&self) -> f32 {
        self.search.temperature_after(self.game.turns(&self.state))
    }

    pub(crate) fn state(&self) -> &G::State {
        &self.state
    }

    /// Plays one of the root's actions, and keeps what is known of the position that follows.
    pub(crate) fn play(&mut self, action: G::Action) -> Result<(), Stop> {
        let Tree { nodes, spare, .. } = self;
        if spare.capacity() < nodes.len() {
            memory::reserve(spare, nodes.capacity(), "a search's tree")?;
        }
        let chosen = nodes[nodes[ROOT].range()].iter().find(|child| child.action == action);
        spare.clear();
        spare.push(chosen.expect("the action is legal").clone());
        let mut at = ROOT;
        while at < spare.len() {
            let (children, first) = (spare[at].range(), spare.len() as u32);
            spare.extend_from_slice(&nodes[children]);
            spare[at].children = first..spare.len() as u32;
            at += 1;
        }
        std::mem::swap(nodes, spare);
        apply(&self.game, &mut self.state, action);
        self.left = None;
        Ok(())
    }
}

/// A node that has children, and those.
#[inline]
fn family<A>(nodes: &mut [Node<A>], parent: usize) -> (&mut Node<A>, &mut [Node<A>]) {
    let children = nodes[parent].range();
    let (earlier, later) = nodes[..children.end].split_at_mut(children.start);
    (&mut earlier[parent], later)
}

#[inline(always)]
fn apply<G: Encode>(game: &G, state: &mut G::State, action: G::Action) {
    game.apply(state, action).expect("a game accepts its own legal actions");
}
