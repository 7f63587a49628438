//! One of the games that a learner steps.

use crate::game::{Encode, ForfeitReason, Game, Outcome, Seat};
use crate::game_match::Match;

/// A deal's number has the game count in this many low bits, and the environment's index above.
const GAME_BITS: u32 = 40;

/// One of the [`Environments`](super::Environments): a series of games.
#[repr(C, align(64))] // What every step reads is then in two cache lines.
pub struct Environment<G: Game> {
    pub(super) actor: Seat,
    /// The learner's side, if it has an opponent.
    pub(super) side: Option<usize>,
    pub(super) game: Match<G>,
    /// The number of the next deal.
    next_deal: u64,
}

impl<G: Encode> Environment<G> {
    pub(super) const MOST: usize = 1 << 20;

    pub(super) fn new(game: G, index: usize) -> Environment<G> {
        let next_deal = (index as u64) << GAME_BITS;
        Environment { game: Match::new(game, 0), next_deal, side: None, actor: Seat::FIRST }
    }

    /// The game in play, or the one that has just ended.
    #[inline]
    pub fn current(&self) -> &Match<G> {
        &self.game
    }

    /// The learner's seat that is to move. After the game it is the one that acted last, or without
    /// an opponent, the one after that.
    #[inline]
    pub fn seat(&self) -> Seat {
        self.game.to_move().unwrap_or_else(|| match self.side {
            Some(_) => self.actor,
            None => self.actor.next(self.game.game().seats()),
        })
    }

    /// The seat for which the last step acted.
    #[inline]
    pub fn actor(&self) -> Seat {
        self.actor
    }

    /// Writes what `seat` may know, and which actions it may take: none, unless it is to move.
    ///
    /// # Panics
    /// As [`Encode::encode`] and [`Encode::mask`].
    #[inline(always)]
    pub fn observe(&self, seat: Seat, observation: &mut [G::Number], mask: &mut [bool]) {
        let (rules, view) = (self.game.game(), self.game.view(seat));
        rules.encode(&view, seat, observation);
        if self.game.to_move() == Some(seat) { rules.mask(&view, mask) } else { mask.fill(false) }
    }

    /// It is 1 if `seat` has won, −1 if it has lost, and otherwise 0.
    #[inline]
    pub fn reward(&self, seat: Seat) -> f32 {
        self.game.outcome().map_or(0, |outcome| outcome.result(seat).reward()).into()
    }

    /// Whether the game has ended, in whatever way.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.game.to_move().is_none()
    }

    /// Whether a limit has stopped the game before it was decided.
    #[inline]
    pub fn is_truncated(&self) -> bool {
        self.game.outcome() == Some(Outcome::UNFINISHED)
    }

    /// Whether the learner has lost the game by an illegal action.
    #[inline]
    pub fn was_illegal(&self) -> bool {
        self.forfeiter().is_some_and(|seat| self.is_learners(seat))
    }

    /// Whether the opponent has lost the game by its own fault.
    #[inline]
    pub fn has_opponent_forfeited(&self) -> bool {
        self.forfeiter().is_some_and(|seat| !self.is_learners(seat))
    }

    #[inline]
    fn forfeiter(&self) -> Option<Seat> {
        self.game.outcome()?.forfeit().map(|(seat, _)| seat)
    }

    #[inline]
    pub(super) fn is_learners(&self, seat: Seat) -> bool {
        self.side.is_none_or(|side| seat.index() % self.game.game().sides() == side)
    }

    /// The opponent's seat that is to move, if any is.
    #[inline]
    pub(super) fn opponent_to_move(&self) -> Option<Seat> {
        self.game.to_move().filter(|&seat| !self.is_learners(seat))
    }

    /// The environment's index plus its game count, by which the learner's seat rotates.
    pub(super) fn rotation(&self) -> u64 {
        (self.next_deal >> GAME_BITS) + self.next_deal % (1 << GAME_BITS)
    }

    /// Makes the next game the first.
    pub(super) fn rewind(&mut self) {
        self.next_deal -= self.next_deal % (1 << GAME_BITS);
    }

    #[inline]
    pub(super) fn deal(&mut self, seed: u64) {
        self.game.redeal(seed, self.next_deal);
        self.next_deal += 1;
    }

    #[inline]
    pub(super) fn act(&mut self, index: usize) {
        self.actor = self.seat();
        if self.game.step(self.game.game().actions()[index]).is_err() {
            self.game.forfeit(self.actor, ForfeitReason::Illegal, "chose an illegal action");
        }
    }
}
