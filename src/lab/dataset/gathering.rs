//! The rows of one game after another, less repeats and with mirror images if they are asked for.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::{ControlFlow, RangeInclusive};

use bytemuck::NoUninit;

use super::arrays::Dataset;
use super::source::Played;
use crate::error::{Error, Result};
use crate::game::{Distinct, Encode, Status};
use crate::runner::MOST_FORFEITS_IN_A_ROW;
use crate::text::{counted, grouped};

/// After so many games in a row that add no position, players are taken to have no more.
const MOST_IDLE_GAMES: u64 = 10_000;

/// The positions of one game, each with something that was `Kept` of its state.
pub(super) struct GameRows<Number, Kept> {
    rows: Dataset<Number>,
    kept: Vec<Kept>,
    /// A hash of the moves, or for a forfeit, what went wrong.
    ending: Result<u64, String>,
}

impl<Number: Copy + Default, Kept> GameRows<Number, Kept> {
    pub(super) fn new<G: Encode<Number = Number>>(
        game: &G,
        Played { fixture, record, transcript }: Played<'_>,
        plies: &RangeInclusive<u32>,
        keep: impl Fn(&G::State) -> Kept,
    ) -> Result<Self> {
        let (mut rows, mut kept) = (Dataset::new(game), Vec::new());
        if let Some((seat, _)) = record.outcome.forfeit() {
            let ending = Err(format!("in game {}, seat {seat} {}", fixture.game, record.fault()));
            return Ok(GameRows { rows, kept, ending });
        }
        let (mut state, given, chosen) = transcript.read(game).map_err(Error::failed)?;
        for (action, ply) in chosen.into_iter().zip(given..=*plies.end() as usize) {
            if let Status::ToMove(seat) = game.status(&state)
                && ply >= *plies.start() as usize
            {
                rows.push((game, &state), (fixture.game, ply), (seat, action));
                rows.players.push(fixture.lineup.player(seat) as u32);
                kept.push(keep(&state));
            }
            game.apply(&mut state, action).map_err(Error::failed)?;
        }
        rows.finish_game(record.outcome);
        let mut hasher = DefaultHasher::new();
        transcript.moves.hash(&mut hasher);
        Ok(GameRows { rows, kept, ending: Ok(hasher.finish()) })
    }
}

/// Where a row came from: what was kept of its state, and whether it is that state's mirror image.
pub(crate) type Origin<Kept> = (Kept, bool);

pub(super) struct Gathering<Number, Kept> {
    pub(super) data: Dataset<Number>,
    pub(super) origins: Vec<Origin<Kept>>,
    most_rows: usize,
    /// Only where repeats are dropped.
    distinct: Option<Distinct>,
    /// Only where images are added: what [`Encode::mirror`] gives.
    mirror: Option<(Vec<usize>, Vec<usize>)>,
    pub(super) games: u64,
    /// The hashes of the first games that were not forfeited, and how many of those were repeats.
    first_games: (HashSet<u64>, u64),
    forfeits: Vec<String>,
    /// The latest games that were all forfeited, and those that all added nothing.
    streaks: (u32, u64),
}

impl<Number: NoUninit + Default, Kept: Copy> Gathering<Number, Kept> {
    const SAMPLED_GAMES: u64 = 100_000;

    pub(super) fn new(
        game: &impl Encode,
        most_rows: usize,
        is_unique: bool,
        mirror: Option<(Vec<usize>, Vec<usize>)>,
    ) -> Self {
        let (data, distinct) = (Dataset::new(game), is_unique.then(Distinct::default));
        let (origins, games, first_games, forfeits, streaks) = Default::default();
        Gathering {
            data,
            origins,
            most_rows,
            distinct,
            mirror,
            games,
            first_games,
            forfeits,
            streaks,
        }
    }

    /// Breaks once there are enough rows.
    pub(super) fn add(&mut self, game: GameRows<Number, Kept>) -> ControlFlow<()> {
        let (before, mut image) = (self.data.len(), Vec::new());
        self.count(game.ending);
        let observations = game.rows.observations.chunks_exact(self.data.size());
        for (row, (observation, kept)) in observations.zip(game.kept).enumerate() {
            self.add_row(observation, (&game.rows, row), (kept, false))?;
            if let Some((numbers, _)) = &self.mirror {
                image.clear();
                image.extend(numbers.iter().map(|&from| observation[from]));
                self.add_row(&image, (&game.rows, row), (kept, true))?;
            }
        }
        self.streaks.1 = if self.data.len() == before { self.streaks.1 + 1 } else { 0 };
        ControlFlow::Continue(())
    }

    fn count(&mut self, ending: Result<u64, String>) {
        self.games += 1;
        self.streaks.0 = if ending.is_err() { self.streaks.0 + 1 } else { 0 };
        let (hashes, repeats) = &mut self.first_games;
        match ending {
            Ok(hash) if self.games <= Self::SAMPLED_GAMES => {
                *repeats += u64::from(!hashes.insert(hash));
            }
            Ok(_) => {}
            Err(fault) => self.forfeits.push(fault),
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

    /// Fails if more games of these players would be played in vain.
    pub(super) fn check_is_growing(&self, is_endless: bool) -> Result<()> {
        if let Some(last) =
            self.forfeits.last().filter(|_| self.streaks.0 >= MOST_FORFEITS_IN_A_ROW)
        {
            return Err(Error::failed(format!(
                "{MOST_FORFEITS_IN_A_ROW} games in a row were forfeited; {last}"
            )));
        }
        if is_endless && self.streaks.1 >= MOST_IDLE_GAMES {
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
        let forfeits = self.forfeits.first().map(|first| {
            let (count, all) = (grouped(self.forfeits.len() as u64), counted(self.games, "game"));
            format!("{count} of {all} ended in a forfeit, and are left out; {first}")
        });
        let (different, repeats) = (self.first_games.0.len() as u64, self.first_games.1);
        let repeats = (self.distinct.is_none() && 3 * repeats > different).then(|| {
            let remedy = varied_spec.map(|spec| format!(", or vary the deals, as with {spec}"));
            format!(
                "{} of the first {} repeat an earlier one; keep only unique positions{}",
                grouped(repeats),
                counted(different + repeats, "game"),
                remedy.unwrap_or_default()
            )
        });
        forfeits.into_iter().chain(repeats)
    }
}
