//! Placing players on a game's fixed scale, by games against the anchors that tell most.

mod rated;

use std::time::Duration;

use itertools::Itertools;

pub use self::rated::{Rated, RatedPlayer};
use super::context::Context;
use crate::dice::{Dealer, fresh_seed, guessable};
use crate::error::{Error, Result};
use crate::registry::{Contest, LoadContext, Named, Scale};
use crate::runner::{Progress, Schedule, Seats, Shard, Sink, Tally, Workload, fold};
use crate::stats::{AnchorResults, Placement};
use crate::text::{grouped, quoted};

/// Without a set number of games, play stops once the interval is within this many Elo each way.
const MARGIN: f64 = 30.0;
const DEFAULT_GAMES: u64 = 2000;
/// The first round spreads one part in this many of the games evenly over all the anchors.
const SURVEY_SHARE: u64 = 16;
/// Each later round adds the deals played so far, divided by this.
const GROWTH: u64 = 4;

/// Players placed on a fixed scale: what `parlour rate` does. A player's rating does not depend on
/// who else is rated.
///
/// ```
/// use parlour::{Context, Rating, Registry};
///
/// let rating = Rating::new("racko", ["slots"]).games(200).seed(1);
/// let rated = rating.run_in(&Context::new(&Registry::builtin()))?;
/// assert_eq!(rated.scale(), "racko-1");
/// assert!(rated.players()[0].rating().low > Some(900.0));
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Rating {
    game: String,
    players: Vec<String>,
    games: Option<u64>,
    seed: Option<u64>,
    move_time: Option<Duration>,
}

impl Rating {
    pub(crate) const MIN_GAMES: u64 = 100;
    pub(crate) const MAX_GAMES: u64 = 10_000_000;

    /// Rates each of `players`, until its interval is within ±30 or it has had 2,000 games.
    pub fn new(
        game: impl Into<String>,
        players: impl IntoIterator<Item = impl Into<String>>,
    ) -> Rating {
        let players = players.into_iter().map(Into::into).collect();
        Rating { game: game.into(), players, games: None, seed: None, move_time: None }
    }

    /// Has each player play so many games, from 100 to 10 million, rounded down to whole deals.
    pub fn games(self, games: u64) -> Rating {
        Rating { games: Some(games), ..self }
    }

    /// Sets the seed. Without one, the result tells which was chosen.
    pub fn seed(self, seed: u64) -> Rating {
        Rating { seed: Some(seed), ..self }
    }

    /// Sets the time that an outside program has for a move, which is 10 seconds by default.
    pub fn move_time(self, move_time: Duration) -> Rating {
        Rating { move_time: Some(move_time), ..self }
    }

    /// Plays the games.
    ///
    /// # Errors
    /// If a spec or a number is wrong, the rules have no scale, a player cannot play, or it is cancelled.
    pub fn run_in(&self, context: &Context<'_>) -> Result<Rated> {
        let (rated, ending) = self.run_for_as_long_as_it_can(context)?;
        ending.map(|()| rated)
    }

    /// The players that were rated, and the error that stopped the next, if any did.
    pub(crate) fn run_for_as_long_as_it_can(
        &self,
        context: &Context<'_>,
    ) -> Result<(Rated, Result<()>)> {
        if let Some(games) =
            self.games.filter(|it| !(Rating::MIN_GAMES..=Rating::MAX_GAMES).contains(it))
        {
            let [least, most, games] = [Rating::MIN_GAMES, Rating::MAX_GAMES, games].map(grouped);
            return Err(Error::usage(format!("games must be {least} to {most}, not {games}")));
        }
        if self.players.is_empty() {
            return Err(Error::usage("there is no player to rate"));
        }
        let (game, scale) = (context.registry.find(&self.game)?, self.scale(context)?);
        let loading = context.loading(self.move_time)?;
        let anchors = scale
            .anchors
            .iter()
            .map(|it| Named { label: it.player.clone(), spec: it.player.clone() });
        let contest = |player: Named| {
            game.contest(
                &scale.game,
                2,
                &[player].into_iter().chain(anchors.clone()).collect_vec(),
                &loading,
            )
        };
        let contests: Vec<Contest> =
            Named::all(&self.players)?.into_iter().map(contest).try_collect()?;

        let (seed, mut players) = (self.seed.unwrap_or_else(fresh_seed), Vec::new());
        context.note_kinds(contests.iter().map(|contest| &contest.players[0]));
        guessable(seed).filter(|_| context.is_sealed).inspect(|it| context.observer.alert(it));
        let ending = contests.into_iter().try_for_each(|contest| {
            context.observer.next_stage();
            self.place(&contest, &scale, seed, context).map(|player| players.push(player))
        });
        Ok((Rated { scale, seed, players }, ending))
    }

    fn scale(&self, context: &Context<'_>) -> Result<Scale> {
        let game = context.registry.find(&self.game)?;
        let remedy = "'parlour tournament' rates players against each other under any rules";
        let scale = game.scale().ok_or_else(|| {
            Error::usage(format!("{} has no fixed scale here", game.name())).suggest(remedy)
        })?;
        let options = |spec: &str| {
            game.contest(spec, 2, &[], &LoadContext::default()).map(|it| it.game.options)
        };
        if options(&self.game)? != options(&scale.game)? {
            let (asked, Scale { name, game, .. }) = (quoted(&self.game), scale);
            let reason = format!(
                "{asked} has no fixed scale: {name} holds only for {game} with its default rules"
            );
            return Err(Error::usage(reason).suggest(remedy));
        }
        Ok(scale)
    }

    fn place(
        &self,
        contest: &Contest,
        scale: &Scale,
        seed: u64,
        context: &Context<'_>,
    ) -> Result<RatedPlayer> {
        let (most, count) = (self.games.unwrap_or(DEFAULT_GAMES) / 2, scale.anchors.len());
        let mut series = (0..count).map(|anchor| Series::new(contest, anchor, seed)).collect_vec();
        let (mut shares, mut played) =
            (vec![(most / SURVEY_SHARE / count as u64).max(1); count], 0);
        loop {
            for (series, deals) in series.iter_mut().zip(shares).filter(|&(_, deals)| deals > 0) {
                let label = &contest.players[0].label;
                series.play(deals, context, |games| {
                    context.observer.progress(2 * played + games, 2 * most, label)
                })?;
                played += deals;
            }
            let placement =
                Placement::new(scale.anchors.iter().zip(&series).map(|(anchor, series)| {
                    AnchorResults {
                        rating: anchor.rating,
                        half_points: &series.progress.tally.players[0].half_points,
                    }
                }));
            if played >= most || self.games.is_none() && placement.is_within(MARGIN) {
                let tallies = series.into_iter().map(|series| series.progress.tally).collect();
                return Ok(RatedPlayer::new(&contest.players[0], placement, tallies));
            }
            shares = placement.share_out(played.div_ceil(GROWTH).min(most - played));
        }
    }
}

/// The games against one anchor, which are those of a simulation with a seed of their own.
struct Series<'a> {
    contest: &'a Contest,
    schedule: Schedule,
    seed: u64,
    progress: Progress,
}

struct NoSink;

impl Sink for NoSink {}

impl<'a> Series<'a> {
    fn new(contest: &'a Contest, anchor: usize, seed: u64) -> Series<'a> {
        let schedule = Schedule::new(&[vec![0, 1 + anchor]], 2, Seats::Rotate, Shard::WHOLE);
        let seed = Dealer::new(seed, anchor as u64).dice(0, 0).bits();
        Series { contest, seed, progress: Progress::new(Tally::new(&schedule)), schedule }
    }

    /// Plays so many `more` deals, and now and then tells how many of their games are done.
    fn play(&mut self, more: u64, context: &Context<'_>, tell: impl Fn(u64)) -> Result<()> {
        let Series { contest, schedule, seed, progress } = self;
        let (before, deals) = (progress.tally.games(), progress.tally.deals + more);
        let workload = Workload::new(contest.arena.as_ref(), schedule, *seed, deals);
        let finish = fold(workload, context.executor()?, progress, (&mut NoSink, None), |fold| {
            tell(fold.games() - before);
            Ok(())
        });
        finish.into_result(|player| &contest.players[player].label).inspect(|()| tell(2 * more))
    }
}
