//! The search players that work for any game of perfect information.

use bytemuck::NoUninit;

use super::game_kind::GameKind;
use super::player_kind::PlayerKind;
use crate::error::Result;
use crate::game::{Encode, PerfectInformation};
use crate::players::Mcts;
use crate::players::puct::{Evaluator, Puct, Search};
use crate::runner::Factory;
use crate::spec::Settings;

impl<G: PerfectInformation + Encode<Number: NoUninit>> PlayerKind<G> {
    /// A [`batched`](PlayerKind::batched) player that searches with an [`Evaluator`]. `prepare` gives
    /// the settings of the search, and a function that makes an evaluator for each thread.
    ///
    /// ```
    /// use parlour::connect4::Connect4;
    /// use parlour::{PlayerKind, Registry, Search, Simulation};
    ///
    /// // It leaves every logit and every value at 0, so that only proofs guide the search.
    /// let blind = |_: &[i8], _: &mut [f32], _: &mut [f32]| Ok(());
    /// let mut registry = Registry::builtin();
    /// registry.add_player(PlayerKind::<Connect4>::search("blind", "Knows nothing", move |_, _| {
    ///     Ok((Search::new(100), move || blind))
    /// }));
    /// let summary = Simulation::new("connect4", ["blind", "random"]).games(40).seed(1).run(&registry)?;
    /// assert!(summary.players()[0].win_rate.value > 0.8);
    /// # Ok::<(), parlour::Error>(())
    /// ```
    pub fn search<E, Make>(
        name: &str,
        about: &str,
        prepare: impl Fn(&G, &Settings) -> Result<(Search, Make)> + Send + Sync + 'static,
    ) -> PlayerKind<G>
    where
        E: Evaluator<G> + 'static,
        Make: Fn() -> E + Send + Sync + 'static,
    {
        PlayerKind::from_factory(name, about, move |game, settings| {
            let ((search, make), game) = (prepare(game, settings)?, game.clone());
            search.check(&game)?;
            let player = move || Puct::new(game.clone(), search, make());
            Ok(Factory::of_batched(search.games_in_flight(), player))
        })
    }
}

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
