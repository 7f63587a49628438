//! The rows of one game after another, less repeats and with mirror images if they are asked for.

use std::ops::{ControlFlow, RangeInclusive};

use bytemuck::NoUninit;

use super::arrays::Dataset;
use super::repeats::RepeatedGames;
use super::source::Played;
use crate::error::{Error, Result};
use crate::game::{Distinct, Encode, Seat, Status};
use crate::runner::{MOST_FORFEITS_IN_A_ROW, Takeover};
use crate::text::{counted, grouped};

/// After so many games in a row that add no position, players are taken to have no more.
const MOST_IDLE_GAMES: u64 = 10_000;

/// The positions of one game, each with something that was `Kept` of its state.
pub(super) struct GameRows<Number, Kept> {
    rows: Dataset<Number>,
    kept: Vec<Kept>,
    /// The start and the moves, or for a forfeit, what went wrong.
    moves: Result<String, String>,
}

impl<Number: Copy + Default, Kept> GameRows<Number, Kept> {
    pub(super) fn new<G: Encode<Number = Number>>(
        game: &G,
        Played { fixture, record, transcript }: Played<'_>,
        plies: &RangeInclusive<u32>,
        keep: impl Fn(&G::State) -> Kept,
    ) -> Result<Self> {
        let (mut rows, mut kept) = (Dataset::new(game), Vec::new());
        if record.is_forfeit() {
            // A run folder keeps only the kind of fault.
            let told = [record.describe(), record.fault().to_owned()];
            let fault =
                format!("game {} was {}", fixture.game, told.join(": ").trim_end_matches(": "));
            return Ok(GameRows { rows, kept, moves: Err(fault) });
        }
        let Takeover { mut state, given, chosen } = transcript.read(game).map_err(Error::failed)?;
        // With other cards, the same moves are another game.
        let start =
            serde_json::to_string(&game.view(&state, Seat::FIRST)).map_err(Error::failed)?;
        for (action, ply) in chosen.into_iter().zip(given..=*plies.end() as usize) {
            if let Status::ToMove(seat) = game.status(&state)
                && ply >= *plies.start() as usize
            {
                rows.push((game, &state), (fixture.game, ply), (seat, action));
                rows.deals.push(fixture.deal);
                rows.players.push(fixture.lineup.player(seat) as u32);
                kept.push(keep(&state));
            }
            game.apply(&mut state, action).map_err(Error::failed)?;
        }
        rows.finish_game(record.outcome);
        Ok(GameRows { rows, kept, moves: Ok(start + transcript.moves) })
    }
}

/// Where a row came from: what was kept of its state, and whether it is that state's mirror image.
pub(crate) type Origin<Kept> = (Kept, bool);

pub(super) struct Gathering<Number, Kept> {
    pub(super) data: Dataset<Number>,
    pub(super) origins: Vec<Origin<Kept>>,
    most_rows: usize,
    /// The observations seen so far, if duplicates are being dropped.
    distinct: Option<Distinct>,
    /// The result of [`Encode::mirror`], if mirror images are being added.
    mirror: Option<(Vec<usize>, Vec<usize>)>,
    pub(super) games: u64,
    repeats: RepeatedGames,
    forfeits: u64,
    last_fault: String,
    forfeits_in_a_row: u32,
    /// How many games have come since one added a row.
    idle_games: u64,
}

impl<Number: NoUninit + Default, Kept: Copy> Gathering<Number, Kept> {
    pub(super) fn new(
        game: &impl Encode,
        most_rows: usize,
        is_unique: bool,
        mirror: Option<(Vec<usize>, Vec<usize>)>,
    ) -> Self {
        Gathering {
            data: Dataset::new(game),
            origins: Vec::new(),
            most_rows,
            distinct: is_unique.then(Distinct::default),
            mirror,
            games: 0,
            repeats: RepeatedGames::default(),
            forfeits: 0,
            last_fault: String::new(),
            forfeits_in_a_row: 0,
            idle_games: 0,
        }
    }

    /// Breaks once there are enough rows.
    pub(super) fn add(&mut self, game: GameRows<Number, Kept>) -> ControlFlow<()> {
        let (before, mut image) = (self.data.len(), Vec::new());
        self.count(game.moves);
        let observations = game.rows.observations.chunks_exact(self.data.size());
        for (row, (observation, kept)) in observations.zip(game.kept).enumerate() {
            self.add_row(observation, (&game.rows, row), (kept, false))?;
            if let Some((numbers, _)) = &self.mirror {
                image.clear();
                image.extend(numbers.iter().map(|&from| observation[from]));
                self.add_row(&image, (&game.rows, row), (kept, true))?;
            }
        }
        self.idle_games = if self.data.len() == before { self.idle_games + 1 } else { 0 };
        ControlFlow::Continue(())
    }

    fn count(&mut self, moves: Result<String, String>) {
        self.games += 1;
        self.forfeits_in_a_row = if moves.is_err() { self.forfeits_in_a_row + 1 } else { 0 };
        match moves {
            Ok(moves) => self.repeats.add(moves),
            Err(fault) => (self.forfeits, self.last_fault) = (self.forfeits + 1, fault),
        }
    }

    fn add_row(
        &mut self,
        observation: &[Number],
        (game, row): (&Dataset<Number>, usize),
        origin @ (_, is_image): Origin<Kept>,
    ) -> ControlFlow<()> {
        let (data, new) = (&mut self.data, self.origins.len());
        if let Some(distinct) = &mut self.distinct {
            if distinct.insert(&mut data.observations, observation) < new {
                return ControlFlow::Continue(());
            }
        } else {
            data.observations.extend_from_slice(observation);
        }
        data.copy_rest_of_row(game, row);
        if let Some((_, actions)) = self.mirror.as_ref().filter(|_| is_image) {
            let (mask, width) = (&game.masks[row * actions.len()..], actions.len());
            let image = data.masks[new * width..].iter_mut().zip(actions);
            image.for_each(|(is_legal, &from)| *is_legal = mask[from]);
            data.actions[new] = actions[data.actions[new] as usize] as u32;
        }
        self.origins.push(origin);
        if data.len() < self.most_rows { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    /// Fails if the players keep forfeiting, or if they have stopped producing new positions.
    pub(super) fn check_is_growing(&self, is_endless: bool) -> Result<()> {
        if self.forfeits_in_a_row >= MOST_FORFEITS_IN_A_ROW {
            let (count, fault) = (MOST_FORFEITS_IN_A_ROW, &self.last_fault);
            return Err(Error::failed(format!("{count} games in a row were forfeited; {fault}")));
        }
        if is_endless && self.idle_games >= MOST_IDLE_GAMES {
            let (found, idle) =
                (counted(self.data.len() as u64, "position"), grouped(MOST_IDLE_GAMES));
            return Err(Error::usage(format!(
                "the players gave only {found}, and the last {idle} games added none"
            ))
            .suggest("ask for fewer, allow more plies, or vary the deals"));
        }
        Ok(())
    }

    /// What a user should know of the games. `varied_spec` is a spec whose deals would differ.
    pub(super) fn warnings(&self, varied_spec: Option<&str>) -> impl Iterator<Item = String> {
        let forfeits = (self.forfeits > 0).then(|| {
            let (count, all) = (grouped(self.forfeits), counted(self.games, "game"));
            format!("{count} of {all} ended in a forfeit, and are left out; {}", self.last_fault)
        });
        let or_vary = varied_spec.map(|spec| format!(", or vary the deals, as with {spec}"));
        let remedy = format!("keep only unique positions{}", or_vary.unwrap_or_default());
        forfeits
            .into_iter()
            .chain(self.repeats.warning(&remedy).filter(|_| self.distinct.is_none()))
    }
}
