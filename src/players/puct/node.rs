//! What the search has learnt about one action.

use std::hint::select_unpredictable;
use std::num::NonZeroI8;
use std::ops::Range;

/// A result that perfect play is sure to give. A quicker win is greater, and so is a slower loss.
///
/// Losses are below 0 and a draw is 1, which leaves 0 for `None` and makes a loss quick to spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Proof(NonZeroI8);

impl Proof {
    const DRAW: Proof = Proof(NonZeroI8::new(1).unwrap());

    /// For an action that ends the game with this `reward`.
    pub(super) fn of(reward: i8) -> Proof {
        NonZeroI8::new(reward * i8::MAX).map_or(Proof::DRAW, Proof)
    }

    fn reward(self) -> i8 {
        self.cmp(&Proof::DRAW) as i8
    }

    /// The same result one action earlier, where `sign` turns it to the side that acts then.
    fn earlier(self, sign: i8) -> Proof {
        let haste = (self.0.get().abs() - 1).max(2);
        NonZeroI8::new(sign * self.reward() * haste).map_or(Proof::DRAW, Proof)
    }
}

/// An action. Its values and its proof are for the side that takes it.
#[derive(Clone, Debug)]
pub(super) struct Node<A> {
    pub(super) action: A,
    /// 1 if the same side acts next, and -1 if the other does.
    sign: i8,
    proof: Option<Proof>,
    pub(super) prior: f32,
    /// What the evaluator said.
    estimate: f32,
    /// The mean of the estimates from here down, leaving out the actions that are proven to lose.
    pub(super) value: f32,
    pub(super) visits: u32,
    /// Where the actions that follow are in the tree. Empty for a leaf.
    pub(super) children: Range<u32>,
    /// The place among them of the one to try next.
    pub(super) next: u32,
}

impl<A> Node<A> {
    pub(super) fn new(action: A, keeps_side: bool) -> Node<A> {
        let sign = if keeps_side { 1 } else { -1 };
        let (proof, prior, estimate, value, visits, children, next) = Default::default();
        Node { action, sign, proof, prior, estimate, value, visits, children, next }
    }

    #[inline]
    pub(super) fn range(&self) -> Range<usize> {
        self.children.start as usize..self.children.end as usize
    }

    #[inline]
    pub(super) fn proof(&self) -> Option<Proof> {
        self.proof
    }

    #[inline]
    pub(super) fn is_lost(&self) -> bool {
        self.proof.map_or(0, |proof| proof.0.get()) < 0
    }

    /// The value for the side that acts next.
    #[inline]
    pub(super) fn value_after(&self) -> f32 {
        f32::from(self.sign) * self.value
    }

    /// The evaluator's value for the side that acts next.
    pub(super) fn estimate_after(&self) -> f32 {
        f32::from(self.sign) * self.estimate
    }

    /// Takes the evaluator's `value`, which is for the side that acts next.
    pub(super) fn set_estimate(&mut self, value: f32) {
        self.estimate = f32::from(self.sign) * value;
        self.value = self.estimate;
    }

    pub(super) fn prove(&mut self, proof: Proof) {
        (self.proof, self.value) = (Some(proof), proof.reward().into());
    }

    /// Proves this node, if one of its `children` is a win or all of them are proven.
    #[inline]
    pub(super) fn try_to_prove(&mut self, children: &[Node<A>]) {
        if let Some(best) = children.iter().filter_map(Node::proof).max()
            && (best > Proof::DRAW || children.iter().all(|child| child.proof.is_some()))
        {
            self.prove(best.earlier(self.sign));
        }
    }

    /// Recomputes the value from the children. A running mean would keep the old estimates of
    /// actions that have since been proven to lose.
    #[inline]
    pub(super) fn revalue(&mut self, children: &[Node<A>]) {
        let (mut sum, mut visits) = (0.0, 1.0);
        for child in children {
            let weight = select_unpredictable(child.is_lost(), 0, child.visits) as f32;
            (sum, visits) = (sum + weight * child.value, visits + weight);
        }
        self.value = (self.estimate + f32::from(self.sign) * sum) / visits;
    }

    /// Chooses the child to try next, where one that is untried has this node's value.
    ///
    /// Only a visit changes the choice, so it is made on the way back up, while the children are in
    /// the cache. The way down then reads one node at each level.
    #[inline]
    pub(super) fn select(&mut self, children: &[Node<A>], exploration: f32) {
        let (pull, untried) = (exploration * libm::sqrtf(self.visits as f32), self.value_after());
        // Positive floats sort like their bit patterns, and an integer maximum is quicker.
        let rank = |(child, place): (&Node<A>, u32)| {
            let value = select_unpredictable(child.visits == 0, untried, child.value);
            let bound = 2.0 + value + pull * child.prior / (child.visits + 1) as f32;
            let bits = select_unpredictable(child.is_lost(), 0, bound.to_bits());
            u64::from(bits) << 32 | u64::from(!place)
        };
        self.next = !(children.iter().zip(0..).map(rank).fold(0, u64::max) as u32);
    }
}
