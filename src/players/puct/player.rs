//! The search as a player.

use bytemuck::NoUninit;

use super::batch::{Batch, Evaluator};
use super::search::Search;
use super::tree::{TREES_IN_A_GROUP, Tree};
use crate::dice::Dice;
use crate::game::{Encode, PerfectInformation};
use crate::player::{BatchPlayer, Stop, Turn};

/// Trees are not reused between moves, so a position gets the same move in a game as when graded.
pub(crate) struct Puct<G: Encode, E> {
    game: G,
    search: Search,
    evaluator: E,
    batch: Batch<G>,
    /// Finished trees, kept to reuse their allocations.
    idle: Vec<Tree<G>>,
}

struct InFlight<G: Encode> {
    tree: Tree<G>,
    dice: Dice,
    is_over: bool,
}

impl<G: PerfectInformation + Encode<Number: NoUninit>, E: Evaluator<G>> Puct<G, E> {
    pub(crate) fn new(game: G, search: Search, evaluator: E) -> Puct<G, E> {
        Puct { batch: Batch::new(&game), game, search, evaluator, idle: Vec::new() }
    }

    /// The dice are left as they were if it fails.
    fn search_all(&mut self, turns: &mut [Turn<'_, '_, G>]) -> Result<Vec<G::Action>, Stop> {
        let mut searches = Vec::from_iter(turns.iter().map(|turn| self.start(turn)));
        let mut waiting = Vec::from_iter(&mut searches);
        loop {
            for group in waiting.chunks_mut(TREES_IN_A_GROUP) {
                Tree::absorb(group.iter_mut().map(|search| &mut search.tree), &self.batch)
                    .map_err(|fault| self.evaluator.reject(fault))?;
                for search in group {
                    search.is_over = !search.tree.advance(&mut search.dice)?;
                }
            }
            waiting.retain(|search| !search.is_over);
            if waiting.is_empty() {
                break;
            } else if turns[0].cancel.is_cancelled() {
                return Err(Stop::cancelled());
            }
            let leaves = waiting.iter_mut().map(|search| &mut search.tree.leaf);
            self.batch.evaluate(&mut self.evaluator, leaves)?;
        }
        let choose = |(search, turn): (InFlight<G>, &mut Turn<'_, '_, G>)| {
            let InFlight { mut tree, dice, .. } = search;
            *turn.dice = dice;
            let action = tree.choose(turn.dice);
            self.idle.push(tree);
            action
        };
        Ok(searches.into_iter().zip(turns).map(choose).collect())
    }

    fn start(&mut self, turn: &Turn<'_, '_, G>) -> InFlight<G> {
        let state = self.game.state_from(turn.view);
        let new = || Tree::new(self.game.clone(), self.search, state.clone());
        let mut tree = self.idle.pop().unwrap_or_else(new);
        tree.restart(state);
        InFlight { tree, dice: turn.dice.clone(), is_over: false }
    }
}

impl<G: PerfectInformation + Encode<Number: NoUninit>, E: Evaluator<G>> BatchPlayer<G>
    for Puct<G, E>
{
    fn choose(&mut self, turns: &mut [Turn<'_, '_, G>]) -> Vec<Result<G::Action, Stop>> {
        match self.search_all(turns) {
            Ok(actions) => actions.into_iter().map(Ok).collect(),
            // Retry one game at a time, so that the batch size cannot change which are forfeited.
            Err(stop) if stop.is_forfeit() && turns.len() > 1 => {
                turns.chunks_mut(1).flat_map(|turn| self.choose(turn)).collect()
            }
            Err(stop) => vec![Err(stop); turns.len()],
        }
    }
}
