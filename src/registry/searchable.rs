//! The players that a game earns by hiding nothing.

use super::game_kind::GameKind;
use super::player_kind::PlayerKind;
use crate::game::PerfectInformation;
use crate::players::Mcts;

impl<G: PerfectInformation> GameKind<G> {
    /// Adds the players that serve any game with nothing hidden: `mcts`.
    #[must_use]
    pub fn perfect_information(self) -> GameKind<G> {
        self.with_mcts(1)
    }

    /// Adds `mcts`, which by default plays `rollouts` games from each leaf.
    pub(crate) fn with_mcts(mut self, rollouts: u32) -> GameKind<G> {
        let about = "Monte Carlo tree search that backs up proven wins and losses";
        let mcts = PlayerKind::cloned("mcts", about, Mcts::new);
        self.add_player(mcts.params(Mcts::<G>::params(rollouts)).revision(Mcts::<G>::REVISION));
        self
    }
}
