//! Views as numbers and actions as indices, for networks.

use super::{Game, GameView, Seat};

/// A game whose views can be written as arrays of numbers from 0 to 1.
///
/// Trained models depend on every number's place, so an encoding never changes once it is released.
///
/// ```
/// use parlour::connect4::Connect4;
/// use parlour::{Encode, Match, Seat};
///
/// let (rules, second) = (Connect4::default(), Seat::from_index(1));
/// let mut game = Match::new(rules.clone(), 1);
/// game.step(rules.actions()[0])?;
/// let mut observation = [0; 6 * 7 * 2];
/// rules.encode(&game.view(second), second, &mut observation);
/// // The bottom left cell holds a disc of the other seat.
/// assert_eq!(observation[5 * 7 * 2..][..2], [0, 1]);
/// # Ok::<(), parlour::IllegalAction>(())
/// ```
pub trait Encode: Game {
    /// The type of an observation's numbers.
    type Number: Copy + Default + Send + Sync;

    /// The version of the encoding.
    const ENCODING: u32;

    /// The dimensions of an observation, outermost first.
    fn shape(&self) -> &[usize];

    /// Every action, legal now or not. An action's index is its place here.
    fn actions(&self) -> &[Self::Action];

    /// The place of `action` in [`actions`](Encode::actions).
    fn index_of(&self, action: Self::Action) -> usize;

    /// Sets every number of `observation` from the `view` of `seat`.
    ///
    /// # Panics
    /// If the length of `observation` is not the product of the [`shape`](Encode::shape).
    fn encode(&self, view: &Self::View<'_>, seat: Seat, observation: &mut [Self::Number]);

    /// Sets each entry of `mask` to whether the action with that index is legal.
    ///
    /// # Panics
    /// If `mask` is shorter than the list of [`actions`](Encode::actions).
    #[inline]
    fn mask(&self, view: &Self::View<'_>, mask: &mut [bool]) {
        mask.fill(false);
        view.legal_actions().iter().for_each(|&action| mask[self.index_of(action)] = true);
    }

    /// If the game is the same in a mirror: where each number of an observation goes in the mirror
    /// image, and where each action goes.
    fn mirror(&self) -> Option<(Vec<usize>, Vec<usize>)> {
        None
    }
}
