//! What the search has learnt about one action.

use std::ops::Range;

use crate::game::{MAX_SEATS, Outcome, Seat};

const WIN: u32 = 2;
const LOSS: u32 = 0;

/// The points that each seat is sure of if every seat does its best: two bits to a seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Proof(u8);

impl Proof {
    fn from_fn(points: impl Fn(Seat) -> u32) -> Proof {
        let shifted = |seat: Seat| (points(seat) as u8) << (2 * seat.index());
        Proof(Seat::all(MAX_SEATS).map(shifted).sum())
    }

    pub(super) fn of(outcome: Outcome) -> Proof {
        Proof::from_fn(|seat| outcome.result(seat).half_points())
    }

    /// The proof for a seat with these `choices`, if one is a proven win or all of them are proven.
    pub(super) fn of_choice<A>(choices: &[Node<A>]) -> Option<Proof> {
        if let Some(winning) = choices.iter().find(|node| node.sure_points() == Some(WIN)) {
            return winning.proof;
        }
        let most =
            choices.iter().try_fold(LOSS, |most, node| Some(most.max(node.sure_points()?)))?;
        // The seat may pick any of its equal best moves, so each rival is sure only of its worst.
        let best = choices.iter().filter(|node| node.sure_points() == Some(most));
        best.filter_map(|node| node.proof).reduce(Proof::least)
    }

    fn least(self, other: Proof) -> Proof {
        Proof::from_fn(|seat| self.points(seat).min(other.points(seat)))
    }

    pub(super) fn points(self, seat: Seat) -> u32 {
        u32::from(self.0 >> (2 * seat.index()) & 0b11)
    }
}

/// An action, judged for the seat that takes it.
#[derive(Clone, Debug)]
pub(super) struct Node<A> {
    pub(super) action: A,
    pub(super) seat: Seat,
    /// Where the actions that follow are in the tree. Empty for a leaf.
    pub(super) children: Range<u32>,
    pub(super) visits: u32,
    proof: Option<Proof>,
    points: u64,
    /// The share of the points on offer that the seat got.
    mean: f32,
    /// One over the root of `visits`. It is read far more often than it changes.
    uncertainty: f32,
}

impl<A> Node<A> {
    pub(super) fn new(action: A, seat: Seat) -> Node<A> {
        // An action that was never tried comes before all that were.
        let (mean, uncertainty) = (f32::MAX, 0.0);
        Node { action, seat, children: 0..0, visits: 0, proof: None, points: 0, mean, uncertainty }
    }

    pub(super) fn proof(&self) -> Option<Proof> {
        self.proof
    }

    fn sure_points(&self) -> Option<u32> {
        self.proof.map(|proof| proof.points(self.seat))
    }

    pub(super) fn prove(&mut self, proof: Proof) {
        self.proof = Some(proof);
        self.uncertainty = 0.0;
        self.mean = match proof.points(self.seat) {
            LOSS => -1.0,
            points => points as f32 / WIN as f32,
        };
    }

    /// Counts a visit in which `games` games gave each seat its `points`.
    #[inline]
    pub(super) fn record(&mut self, points: &[u32; MAX_SEATS], games: u32) {
        self.visits += 1;
        self.points += u64::from(points[self.seat.index()]);
        if self.proof.is_none() {
            let visits = self.visits as f32;
            self.mean = self.points as f32 / (visits * (WIN * games) as f32);
            self.uncertainty = 1.0 / libm::sqrtf(visits);
        }
    }

    /// The upper confidence bound, by which the search picks its way down.
    #[inline]
    pub(super) fn upper_bound(&self, exploration: f32) -> f32 {
        self.mean + exploration * self.uncertainty
    }

    /// Orders the actions as moves to play: sure wins, then the most tried, and sure losses last.
    pub(super) fn merit(&self) -> impl Ord + use<A> {
        let points = self.sure_points();
        (points == Some(WIN), points != Some(LOSS), self.visits, self.points)
    }
}
