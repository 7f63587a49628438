//! Monte Carlo tree search, for any game that hides nothing.

mod node;

mod tree;

use self::tree::Tree;
use super::Timer;
use crate::dice::Dice;
use crate::game::{GameView, PerfectInformation};
use crate::player::{Player, Start, Stop};
use crate::spec::{Param, Settings};

/// Grows a tree towards the moves whose random games go best, and backs up what it can prove.
#[derive(Clone)]
pub(crate) struct Mcts<G: PerfectInformation> {
    tree: Tree<G>,
    iterations: u32,
    /// How many iterations pass between two looks at the timer.
    stride: u32,
    timer: Timer,
}

impl<G: PerfectInformation> Mcts<G> {
    pub(crate) const REVISION: u32 = 1;

    const MAX_ITERATIONS: u32 = 1_000_000_000;
    const ROLLOUTS_PER_LOOK: u32 = 64;

    /// The options, with the batch of `rollouts` that suits the game as the default.
    pub(crate) fn params(rollouts: u32) -> Vec<Param> {
        let iterations = 1..=Self::MAX_ITERATIONS.into();
        vec![
            Param::integer("iterations", iterations, "Leaves to try per move")
                .default(1000)
                .budget(),
            Timer::param(),
            Param::integer("rollouts", 1..=10_000, "Random games played from each leaf")
                .default(rollouts)
                .budget(),
            Param::number("exploration", 0.0..=4.0, "The exploration constant of UCB")
                .default(0.45),
        ]
    }

    pub(crate) fn new(game: &G, settings: &Settings) -> Mcts<G> {
        let rollouts = settings.integer("rollouts");
        let is_only_timed = settings.is_given("millis") && !settings.is_given("iterations");
        Mcts {
            tree: Tree::new(game.clone(), rollouts, settings.number("exploration") as f32),
            iterations: match is_only_timed {
                true => Self::MAX_ITERATIONS,
                false => settings.integer("iterations"),
            },
            stride: Self::ROLLOUTS_PER_LOOK.div_ceil(rollouts),
            timer: Timer::new(settings),
        }
    }
}

impl<G: PerfectInformation> Player<G> for Mcts<G> {
    fn begin(&mut self, start: &Start<'_, G>) -> Result<(), Stop> {
        self.timer.watch(start.cancel());
        Ok(())
    }

    fn choose(&mut self, view: &G::View<'_>, dice: &mut Dice) -> Result<G::Action, Stop> {
        if let &[only] = view.legal_actions() {
            return Ok(only);
        }
        self.timer.start();
        let mut search = self.tree.search(view, dice)?;
        let mut left = self.iterations;
        while left > 0 && !search.is_decided() {
            let iterations = left.min(self.stride);
            search.run(iterations, dice)?;
            left -= iterations;
            if self.timer.is_up()? {
                break;
            }
        }
        Ok(search.best_action())
    }
}
