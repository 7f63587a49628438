//! Several threads on one question, by Weill's ABDADA.
//!
//! Each runs the whole search, over one table. It puts off a move that another is searching, and so
//! mostly finds that move's result in the table when it comes back to it. It also gives up any search
//! that another has made needless.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::children::{Children, Queue};
use super::key;
use super::node::Node;
use super::search::{Cancelled, Search};
use super::table::Place;
use crate::games::connect4::{Bits, Geometry};

const SLOTS: usize = 1021;

/// What the threads that work on one question share.
pub(crate) struct Team {
    /// The hashes of positions that are being searched. A clash loses only time.
    claims: Box<[AtomicU64; SLOTS]>,
    pub(super) is_done: AtomicBool,
}

impl Team {
    pub fn new() -> Team {
        let claims = Box::new([const { AtomicU64::new(0) }; SLOTS]);
        Team { claims, is_done: AtomicBool::new(false) }
    }

    /// Cancels every member's search, and says whether this call was the first to do so.
    pub fn finish(&self) -> bool {
        !self.is_done.swap(true, Relaxed)
    }

    /// Marks a position as being searched, and says whether nobody else had.
    fn claim(&self, hash: u64) -> bool {
        self.claims[hash as usize % SLOTS].swap(hash, Relaxed) != hash
    }

    fn release(&self, hash: u64) {
        let _ = self.claims[hash as usize % SLOTS].compare_exchange(hash, 0, Relaxed, Relaxed);
    }
}

/// Whether the move to the position with this `key` reaches `target`.
#[derive(Clone, Copy)]
pub(super) struct Question<B> {
    key: B,
    target: i32,
}

impl<'a, G: Geometry, P: Place<'a>> Search<'a, G, P> {
    /// Stores the root's result in the table too, so that the first thread to finish stops the
    /// rest.
    pub(super) fn test_in_team(
        &mut self,
        node: &Node<G::Bits>,
        target: i32,
    ) -> Result<i32, Cancelled> {
        let question = Question {
            key: key::merged(self.geometry, node.mover, node.occupied),
            target: 1 - target,
        };
        self.settle(node, question).map(|found| -found)
    }

    /// Tries the moves of `queue` in turn. Every member searches the first, which is often enough.
    #[inline(never)]
    pub(super) fn share<const ODD: bool>(
        &mut self,
        team: &Team,
        (children, keys): (&Children<G, ODD>, &[G::Bits]),
        mut queue: Queue<G>,
        target: i32,
        mut best_failure: i32,
    ) -> Result<i32, Cancelled> {
        let columns = std::iter::from_fn(|| queue.pop()).enumerate();
        let mut pending = VecDeque::from_iter(columns.map(|(nth, column)| (column, nth > 0)));
        while let Some((column, may_wait)) = pending.pop_front() {
            let key = keys[column];
            if !team.claim(key.hashed()) && may_wait {
                pending.push_back((column, false));
                continue;
            }
            let found = self.settle(&children.get(column), Question { key, target });
            team.release(key.hashed());
            match found? {
                found if found >= target => return Ok(found),
                found => best_failure = best_failure.max(found),
            }
        }
        Ok(best_failure)
    }

    /// Answers `question` about `child`, unless another thread first answers an enclosing question.
    /// The search then unwinds to that one, as if it were cancelled.
    fn settle(
        &mut self,
        child: &Node<G::Bits>,
        question: Question<G::Bits>,
    ) -> Result<i32, Cancelled> {
        loop {
            if let Some(found) = self.look_up(question) {
                return Ok(found);
            }
            if self.cancel.load(Relaxed) || self.path.iter().any(|&it| self.look_up(it).is_some()) {
                return Err(Cancelled);
            }
            self.path.push(question);
            let found = self.try_move(
                child,
                P::of(self.deep, self.geometry, question.key),
                question.target,
            );
            self.path.pop();
            if found.is_ok() {
                return found;
            }
        }
    }

    fn look_up(&self, Question { key, target }: Question<G::Bits>) -> Option<i32> {
        let known = -P::of(self.deep, self.geometry, key).get();
        let proof = Some(known.lower).filter(|&lower| lower >= target);
        proof.or(Some(known.upper).filter(|&upper| upper < target))
    }
}
