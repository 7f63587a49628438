//! Which games a dataset is made from, and which of their positions.

use std::cell::Cell;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;
use std::time::Duration;

use bytemuck::NoUninit;
use itertools::Itertools;

use super::arrays::Dataset;
use super::gathering::{GameRows, Gathering, Origin};
use super::source::Source;
use crate::error::{Error, Result};
use crate::game::Encode;
use crate::lab::context::Context;
use crate::lab::request::RunRequest;
use crate::registry::{GameInfo, Registry};
use crate::runner::Seats;
use crate::spec::Spec;
use crate::store::Manifest;
use crate::text::{counted, grouped};

/// Makes a [`Dataset`] from the games of any players, or of a run folder.
///
/// Games that ended in a forfeit are left out, since their results say nothing of their positions.
///
/// ```
/// use parlour::racko::Racko;
/// use parlour::{Context, DatasetBuilder, Registry};
///
/// let builder = DatasetBuilder::new("racko", ["heuristic", "slots"]).positions(500).seed(1);
/// let data = builder.build::<Racko>(&Context::new(&Registry::builtin()))?;
/// assert_eq!(data.masks.len(), 500 * data.action_count);
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct DatasetBuilder {
    game: Option<String>,
    players: Vec<String>,
    run: Option<PathBuf>,
    positions: Option<u64>,
    games: Option<u64>,
    plies: RangeInclusive<u32>,
    unique: bool,
    mirror: bool,
    seed: Option<u64>,
    move_time: Option<Duration>,
}

impl DatasetBuilder {
    /// The most that the observations may take. The other arrays add up to as much again.
    const MAX_BYTES: usize = 4 << 30;
    const MAX_GAMES: u64 = 120_000_000_000;

    /// The positions of 10,000 games, from the specs of a game and its players. They are the games of
    /// a [`Simulation`](crate::Simulation), except that where every seat has the same spec, each game
    /// gets a new deal.
    pub fn new(
        game: impl Into<String>,
        players: impl IntoIterator<Item = impl Into<String>>,
    ) -> DatasetBuilder {
        let players = players.into_iter().map(Into::into).collect();
        DatasetBuilder { game: Some(game.into()), players, run: None, ..DatasetBuilder::of_run("") }
    }

    /// The positions of the games in a run folder, each of which is checked against the rules.
    pub fn of_run(folder: impl Into<PathBuf>) -> DatasetBuilder {
        let (game, players, positions, games, unique, mirror, seed, move_time) = Default::default();
        let (run, plies) = (Some(folder.into()), 0..=u32::MAX);
        DatasetBuilder {
            game,
            players,
            run,
            positions,
            games,
            plies,
            unique,
            mirror,
            seed,
            move_time,
        }
    }

    /// Sets the spec of the game. A run folder is refused unless it is of that game.
    pub fn game(self, spec: impl Into<String>) -> DatasetBuilder {
        DatasetBuilder { game: Some(spec.into()), ..self }
    }

    /// Sets the number of rows. Players play as many games as that takes, unless
    /// [`games`](DatasetBuilder::games) stops them sooner.
    pub fn positions(self, positions: u64) -> DatasetBuilder {
        DatasetBuilder { positions: Some(positions), ..self }
    }

    /// Sets the most games to take positions from.
    pub fn games(self, games: u64) -> DatasetBuilder {
        DatasetBuilder { games: Some(games), ..self }
    }

    /// Keeps only the positions that come after so many actions, counting any opening.
    pub fn plies(self, plies: RangeInclusive<u32>) -> DatasetBuilder {
        DatasetBuilder { plies, ..self }
    }

    /// Sets whether a row is dropped when an earlier one has the same observation.
    pub fn unique(self, unique: bool) -> DatasetBuilder {
        DatasetBuilder { unique, ..self }
    }

    /// Sets whether each row is followed by its [mirror image](Encode::mirror).
    pub fn mirror(self, mirror: bool) -> DatasetBuilder {
        DatasetBuilder { mirror, ..self }
    }

    /// Sets the seed of the players' games. Without one, the observer is told which was chosen.
    pub fn seed(self, seed: u64) -> DatasetBuilder {
        DatasetBuilder { seed: Some(seed), ..self }
    }

    /// Sets the time that an outside program has for a move, which is 10 seconds by default.
    pub fn move_time(self, move_time: Duration) -> DatasetBuilder {
        DatasetBuilder { move_time: Some(move_time), ..self }
    }

    /// The name of the game, which tells the type to [`build`](DatasetBuilder::build) for.
    ///
    /// # Errors
    /// If there is no such game, or the folder holds no run.
    pub fn game_name(&self, registry: &Registry) -> Result<String> {
        match (&self.run, &self.game) {
            (Some(folder), _) => Ok(Manifest::load(folder)?.plan.game.name),
            (None, spec) => registry.game_name(spec.as_deref().unwrap_or_default()).map(Into::into),
        }
    }

    /// Plays or reads the games, which must be of type `G`.
    ///
    /// # Errors
    /// If a setting is wrong, a player cannot play, the players cannot give so many positions, the
    /// folder is damaged, or it is cancelled.
    pub fn build<G: Encode<Number: NoUninit>>(
        &self,
        context: &Context<'_>,
    ) -> Result<Dataset<G::Number>> {
        Ok(self.gather::<G, ()>(context, |_| ())?.0)
    }

    /// The same, with what `keep` takes from the state of each row.
    #[expect(clippy::type_complexity, reason = "it is only a pair")]
    pub(crate) fn gather<G: Encode<Number: NoUninit>, Kept: Copy + Send>(
        &self,
        context: &Context<'_>,
        keep: impl Fn(&G::State) -> Kept + Sync,
    ) -> Result<(Dataset<G::Number>, Vec<Origin<Kept>>)> {
        self.check()?;
        let source = match &self.run {
            Some(folder) => Source::of_folder(folder, context)?,
            None => Source::of_players(&self.request(), context)?,
        };
        let info = &source.plan().game;
        self.check_is_of(info, context.registry)?;
        let game: G = context.registry.game(&info.spec, info.sides)?;
        let mirror = self.mirror.then(|| game.mirror().ok_or(&info.name)).transpose();
        let mirror = mirror.map_err(|name| Error::usage(format!("{name} has no mirror images")))?;
        let fitting =
            Self::MAX_BYTES / size_of::<G::Number>() / Dataset::<G::Number>::new(&game).size();
        let too_many = || {
            let most = counted(fitting as u64, "position");
            Error::usage(format!("a dataset of this game holds at most {most}"))
                .suggest("ask for fewer, and make several")
        };
        if self.positions > Some(fitting as u64) {
            return Err(too_many());
        }

        let most_rows = self.positions.map_or(fitting + 1, |rows| rows as usize);
        let mut gathering = Gathering::new(&game, most_rows, self.unique, mirror);
        let (is_endless, done) = (self.is_endless(), Cell::new(0));
        let total =
            self.positions.filter(|_| is_endless).unwrap_or(source.plan().games_per_pairing());
        source.each_game(
            context,
            |played| GameRows::new(&game, played, &self.plies, &keep),
            |rows| {
                let flow = gathering.add(rows);
                done.set(if is_endless { gathering.data.len() as u64 } else { gathering.games });
                if self.run.is_none() {
                    gathering.check_is_growing(is_endless)?;
                }
                Ok(if Some(gathering.games) == self.games { ControlFlow::Break(()) } else { flow })
            },
            || context.observer.progress(done.get(), total, ""),
        )?;
        context.observer.next_stage();

        let (rows, games) = (gathering.data.len(), counted(gathering.games, "game"));
        let varied_spec = info.remedies.varied_spec.as_deref().filter(|&spec| spec != info.spec);
        let mut warnings = source.warnings();
        warnings.extend(gathering.warnings(varied_spec));
        if rows > fitting {
            return Err(too_many());
        } else if rows == 0 {
            let error = Error::usage(format!("{games} gave no position that was asked for"));
            return Err(warnings.iter().fold(error, Error::elaborate));
        }
        if let Some(wanted) = self.positions.filter(|&wanted| (rows as u64) < wanted) {
            let (rows, wanted) = (grouped(rows as u64), counted(wanted, "position"));
            warnings.push(format!("{games} gave only {rows} of the {wanted} that were asked for"));
        }
        Ok((Dataset { warnings, ..gathering.data }, gathering.origins))
    }

    /// Whether there is no limit on games, so that play goes on until there are enough positions.
    fn is_endless(&self) -> bool {
        self.run.is_none() && self.positions.is_some() && self.games.is_none()
    }

    fn check(&self) -> Result<()> {
        let (first, last) = (self.plies.start(), self.plies.end());
        Err(Error::usage(match self {
            Self { positions: Some(0), .. } => "positions must be at least 1, not 0".to_owned(),
            Self { games: Some(0), .. } => "games must be at least 1, not 0".to_owned(),
            Self { run: Some(_), .. } if self.seed.is_some() || self.move_time.is_some() => {
                "a run's games have been played, so no seed and no move time applies".to_owned()
            }
            _ if first > last => format!("no ply lies from {first} to {last}"),
            _ => return Ok(()),
        }))
    }

    fn request(&self) -> RunRequest {
        let request = RunRequest::new(self.game.clone().unwrap_or_default(), self.players.clone());
        let games = if self.is_endless() { Self::MAX_GAMES } else { request.games };
        // With identical deterministic players, rotating the seats would only repeat each game.
        let seats = if self.players.iter().all_equal() { Seats::Fixed } else { Seats::Rotate };
        // Reading stops after `self.games`, so no note of rounding up to whole deals is wanted.
        let per_deal = if seats == Seats::Fixed { 1 } else { self.players.len() as u64 };
        let games =
            self.games.map_or(games, |it| it.checked_next_multiple_of(per_deal).unwrap_or(it));
        let (seed, move_time) = (self.seed, self.move_time);
        RunRequest { games, seats, seed, move_time, ..request }
    }

    /// Fails if the run folder is of another game. A spec without options matches any options.
    fn check_is_of(&self, run: &GameInfo, registry: &Registry) -> Result<()> {
        let Some((folder, spec)) = self.run.as_ref().zip(self.game.as_ref()) else { return Ok(()) };
        let game = registry.find(spec)?;
        let options =
            || game.contest(spec, run.sides, &[], &Default::default()).map(|it| it.game.options);
        if game.name() == run.name && (Spec::new(spec).rest.is_empty() || options()? == run.options)
        {
            return Ok(());
        }
        Err(Error::usage(format!("{} is a run of {}, not of {spec}", folder.display(), run.spec)))
    }
}
