//! A game in progress, with the actions that have led to it.

use crate::dice::Dealer;
use crate::error::{Error, Result};
use crate::game::{Game, IllegalAction, Seat, Status};
use crate::text::quoted;

pub(super) struct History<G: Game> {
    game: G,
    /// The number of the deal, which with the seed fixes the cards or the opening.
    pub(super) deal: u64,
    pub(super) dealt: G::State,
    steps: Vec<(Seat, G::Action)>,
    state: G::State,
}

impl<G: Game> History<G> {
    pub(super) fn new(game: &G, seed: u64, deal: u64) -> History<G> {
        let dealt = game.deal(Dealer::new(seed, deal));
        History { game: game.clone(), deal, state: dealt.clone(), dealt, steps: Vec::new() }
    }

    pub(super) fn state(&self) -> &G::State {
        &self.state
    }

    /// The actions since the deal, each with the seat that chose it.
    pub(super) fn steps(&self) -> &[(Seat, G::Action)] {
        &self.steps
    }

    pub(super) fn actions(&self) -> impl Iterator<Item = G::Action> {
        self.steps.iter().map(|&(_, action)| action)
    }

    pub(super) fn push(&mut self, action: G::Action) -> Result<(), IllegalAction> {
        let Status::ToMove(seat) = self.game.status(&self.state) else { return Err(IllegalAction) };
        self.game.apply(&mut self.state, action)?;
        self.steps.push((seat, action));
        Ok(())
    }

    /// Takes back all but the first `kept` actions.
    pub(super) fn truncate(&mut self, kept: usize) {
        self.steps.truncate(kept);
        self.state = self.dealt.clone();
        for &(_, action) in &self.steps {
            self.game.apply(&mut self.state, action).expect("these actions have been played once");
        }
    }

    /// Plays the `words` of `--moves`, which must leave the game unfinished. The `implied` action is
    /// left out of them, and is played wherever the next word needs it.
    pub(super) fn follow<'a>(
        &mut self,
        words: impl Iterator<Item = &'a str>,
        read: impl Fn(&str) -> Option<G::Action>,
        implied: Option<G::Action>,
    ) -> Result<()> {
        let mut play = |action| {
            self.push(action).or_else(|illegal| {
                self.push(implied.ok_or(illegal)?)?;
                self.push(action)
            })
        };
        for (word, number) in words.zip(1..) {
            read(word).and_then(|action| play(action).ok()).ok_or_else(|| {
                Error::usage(format!("--moves: move {number}, {}, cannot be played", quoted(word)))
                    .suggest("give the whole command that was printed when the game was left")
            })?;
        }
        match self.game.status(&self.state) {
            Status::ToMove(_) => Ok(()),
            Status::Over(_) => Err(Error::usage("--moves: that game is already over")),
        }
    }
}
