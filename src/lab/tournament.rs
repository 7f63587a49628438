//! Ratings for several players.

use std::path::PathBuf;

use super::builder::HasRequest;
use super::request::RunRequest;
use crate::store::{Kind, TournamentRules};

/// A round robin or a gauntlet, with ratings: what `parlour tournament` does.
/// [`RunBuilder`](crate::RunBuilder) has its other settings.
///
/// ```
/// use parlour::{Context, Registry, RunBuilder, Tournament};
///
/// let ladder = Tournament::new("connect4", ["random", "tactical", "heuristic"]).anchor("random");
/// let summary = ladder.games(200).seed(1).run_in(&Context::new(&Registry::builtin()))?;
/// let best = summary.standings()[0];
/// assert_eq!(best.label, "heuristic");
/// assert!(best.elo.low > Some(0.0));
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Tournament {
    request: RunRequest,
}

impl Tournament {
    pub(crate) const DEFAULT_GAMES: u64 = 1000;

    /// A round robin of 1,000 games a pairing, from the specs of a game and the entrants.
    pub fn new(
        game: impl Into<String>,
        entrants: impl IntoIterator<Item = impl Into<String>>,
    ) -> Tournament {
        let (kind, games) = (Kind::Tournament(TournamentRules::default()), Self::DEFAULT_GAMES);
        let request = RunRequest::new(game.into(), entrants.into_iter().map(Into::into).collect());
        Tournament { request: RunRequest { kind, games, table: Some(2), ..request } }
    }

    /// Enters each file and folder in `folder`, labelled by its name.
    pub fn submissions(self, folder: impl Into<PathBuf>) -> Tournament {
        self.with(|request| request.submissions = Some(folder.into()))
    }

    /// Takes the seed of the tournament in `folder`, and its games between unchanged entrants.
    pub fn reuse(self, folder: impl Into<PathBuf>) -> Tournament {
        self.with(|request| request.reuse = Some(folder.into()))
    }

    /// Makes it a gauntlet: each entrant plays this opponent and any others, and no other entrant.
    pub fn against(mut self, opponent: impl Into<String>) -> Tournament {
        self.request.players.push(opponent.into());
        self.with_rules(|rules| *rules.against.get_or_insert(0) += 1)
    }

    /// Sets the games of each pairing, which are rounded up to whole deals.
    pub fn games(self, games: u64) -> Tournament {
        self.with(|request| request.games = games)
    }

    /// Sets the players at each table, which are 2 by default.
    pub fn table(self, players: usize) -> Tournament {
        self.with(|request| request.table = Some(players))
    }

    /// Rates this player 0. By default the mean rating is 0.
    pub fn anchor(self, player: impl Into<String>) -> Tournament {
        self.with_rules(|rules| rules.anchor = Some(player.into()))
    }

    /// Sets whether a broken entrant ends the run. By default it is only disqualified.
    pub fn strict(self, strict: bool) -> Tournament {
        self.with_rules(|rules| rules.strict = strict)
    }

    fn with_rules(mut self, change: impl FnOnce(&mut TournamentRules)) -> Tournament {
        if let Kind::Tournament(rules) = &mut self.request.kind {
            change(rules);
        }
        self
    }
}

impl HasRequest for Tournament {
    fn request(&self) -> &RunRequest {
        &self.request
    }

    fn request_mut(&mut self) -> &mut RunRequest {
        &mut self.request
    }
}
