//! The arrays, and how rows are added to them.

use crate::game::{Encode, Outcome, Seat};

/// Training data, with a row for each position, in the order of the games and of their moves.
///
/// Each array has its rows end to end. One that does not apply to the data is empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Dataset<Number> {
    /// The dimensions of one observation, as [`Encode::shape`] gives them.
    pub shape: Vec<usize>,
    /// The number of actions that the game has, which is the length of a row of `masks`, `scores`
    /// and `policies`.
    pub action_count: usize,
    /// What the seat to move saw.
    pub observations: Vec<Number>,
    /// Whether each action was legal.
    pub masks: Vec<bool>,
    /// The index of the action that was taken.
    pub actions: Vec<u32>,
    /// How the game ended for the seat to move: 1 for a win, -1 for a loss, and otherwise 0.
    pub outcomes: Vec<i8>,
    /// The number of the game, from 0.
    pub games: Vec<u64>,
    /// The number of the game's deal, which other games may share. Self-play has none.
    pub deals: Vec<u64>,
    /// The number of actions before this one in its game, counting any opening.
    pub plies: Vec<u32>,
    /// The seat to move.
    pub seats: Vec<Seat>,
    /// The place of the seat's player among those of the run, from 0. Self-play has none.
    pub players: Vec<u32>,
    /// The solver's score for each action, or -99 for one that is not legal.
    pub scores: Vec<i8>,
    /// From self-play: each action's share of the visits, or under Gumbel selection the improved policy.
    pub policies: Vec<f32>,
    /// From self-play: the search's value for the seat to move.
    pub values: Vec<f32>,
    /// Whatever a user should know before training on it.
    pub warnings: Vec<String>,
}

impl<Number: Copy + Default> Dataset<Number> {
    pub(super) fn new(game: &impl Encode) -> Dataset<Number> {
        let (shape, action_count) = (game.shape().to_vec(), game.actions().len());
        Dataset { shape, action_count, ..Dataset::default() }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.actions.len()
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.actions.is_empty()
    }

    /// The count of numbers in one observation.
    pub(super) fn size(&self) -> usize {
        self.shape.iter().product()
    }

    /// Adds a row, whose outcome [`finish_game`](Dataset::finish_game) fills in.
    pub(super) fn push<G: Encode<Number = Number>>(
        &mut self,
        (game, state): (&G, &G::State),
        (number, ply): (u64, usize),
        (seat, action): (Seat, G::Action),
    ) {
        let (view, size) = (game.view(state, seat), self.size());
        game.encode(&view, seat, new_row(&mut self.observations, size));
        game.mask(&view, new_row(&mut self.masks, self.action_count));
        self.actions.push(game.index_of(action) as u32);
        self.games.push(number);
        self.plies.push(ply as u32);
        self.seats.push(seat);
    }

    pub(super) fn finish_game(&mut self, outcome: Outcome) {
        let seats = &self.seats[self.outcomes.len()..];
        self.outcomes.extend(seats.iter().map(|&seat| outcome.result(seat).reward()));
    }

    /// Copies a row of `other`, all but its observation.
    pub(super) fn copy_rest_of_row(&mut self, other: &Dataset<Number>, row: usize) {
        fn copy<T: Copy>(to: &mut Vec<T>, from: &[T], row: usize, width: usize) {
            to.extend(from.chunks_exact(width).nth(row).unwrap_or_default());
        }
        copy(&mut self.masks, &other.masks, row, other.action_count);
        copy(&mut self.actions, &other.actions, row, 1);
        copy(&mut self.outcomes, &other.outcomes, row, 1);
        copy(&mut self.games, &other.games, row, 1);
        copy(&mut self.deals, &other.deals, row, 1);
        copy(&mut self.plies, &other.plies, row, 1);
        copy(&mut self.seats, &other.seats, row, 1);
        copy(&mut self.players, &other.players, row, 1);
        copy(&mut self.policies, &other.policies, row, other.action_count);
        copy(&mut self.values, &other.values, row, 1);
    }
}

/// Lengthens `array` by `width` numbers, and gives those.
pub(super) fn new_row<T: Copy + Default>(array: &mut Vec<T>, width: usize) -> &mut [T] {
    let start = array.len();
    array.resize(start + width, T::default());
    &mut array[start..]
}
