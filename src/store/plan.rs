//! What a run is to play. With the same plan, the same games come out.

use std::path::PathBuf;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::game::MAX_SEATS;
use crate::registry::{GameInfo, PlayerInfo};
use crate::runner::{Finish, LUCK_SCALE, Schedule, Seats, Shard, Tally};
use crate::stats::{Mean, Sprt};
use crate::text::{grouped, quoted};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RunPlan {
    #[serde(flatten)]
    pub(crate) kind: Kind,
    pub(crate) game: GameInfo,
    pub(crate) players: Vec<PlayerInfo>,
    pub(crate) seed: u64,
    pub(crate) seats: Seats,
    pub(crate) record: Record,
    /// The deals of the whole run, over all its shards.
    pub(crate) deals: u64,
    pub(crate) shard: Option<Shard>,
    /// The moves that deals take in turn as their start.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) openings: Vec<String>,
    pub(crate) move_time_ms: Option<u64>,
    #[serde(default)]
    pub(crate) sealed: bool,
    #[serde(default)]
    pub(crate) adjust_luck: bool,
    /// Whether the finished run's folder gets `rounds.csv`.
    #[serde(default)]
    pub(crate) rounds: bool,
    /// The run whose games this one takes over, where it would only play them again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) reuse: Option<PathBuf>,
    /// Where the run was started, if a player's files or program depend on that.
    pub(crate) directory: Option<PathBuf>,
    /// What was known before the first game to make the results unfair, each as a sentence.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) caveats: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Kind {
    Simulate,
    Compare(Sprt),
    Tournament(TournamentRules),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TournamentRules {
    /// In a gauntlet, how many of the last players are the opponents of the rest.
    pub(crate) against: Option<usize>,
    /// The label of the player that is rated 0.
    pub(crate) anchor: Option<String>,
    pub(crate) strict: bool,
    pub(crate) disqualified: Vec<Disqualified>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Disqualified {
    pub(crate) player: String,
    pub(crate) spec: String,
    /// What follows the player's name in a sentence.
    pub(crate) reason: String,
    /// What it was, unless it could not be loaded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) info: Option<PlayerInfo>,
}

impl Disqualified {
    /// The reason, without the lines that explain it.
    pub(crate) fn brief_reason(&self) -> &str {
        self.reason.lines().next().unwrap_or_default()
    }
}

/// How much of each game a run folder keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Record {
    /// Only the totals, with no games.csv
    None,
    /// A row for each game
    Games,
    /// A row for each game, with its moves
    Moves,
}

impl RunPlan {
    pub(crate) const MAX_GAMES: u64 = 1_000_000_000_000;
    pub(crate) const MAX_PLAYERS: usize = 128;
    pub(crate) const MAX_OPENINGS: usize = 100_000;
    const MAX_PAIRINGS: usize = 50_000;

    pub(crate) fn tournament(&self) -> Option<&TournamentRules> {
        if let Kind::Tournament(tournament) = &self.kind { Some(tournament) } else { None }
    }

    pub(crate) fn test(&self) -> Option<&Sprt> {
        if let Kind::Compare(test) = &self.kind { Some(test) } else { None }
    }

    /// The log-likelihood ratio that `tally` gives, if this run is a comparison.
    pub(crate) fn llr(&self, tally: &Tally) -> Option<f64> {
        let (test, scores) = (self.test()?, &tally.players.first()?.half_points);
        let games = self.games_per_table();
        if self.adjust_luck {
            return Some(self.adjusted(tally, 0, games).map_or(0.0, |it| test.normal_llr(&it)));
        }
        Some(test.llr((0..2 * games as u32 + 1).map(|score| scores.count(score.into()))))
    }

    /// The mean score of `player` with its luck taken out, where it has so many `games` in a deal.
    pub(super) fn adjusted(&self, tally: &Tally, player: usize, games: u64) -> Option<Mean> {
        let mean = tally.adjusted.get(player)?.mean(games as f64 * LUCK_SCALE)?;
        Some(mean.allowing_for(0.5 * self.games_per_table() as f64 / games as f64))
    }

    /// The games that one table plays in a deal.
    pub(super) fn games_per_table(&self) -> u64 {
        if self.seats == Seats::Rotate { self.game.sides as u64 } else { 1 }
    }

    /// The player that is rated 0, unless it has been disqualified.
    pub(crate) fn anchor(&self) -> Option<usize> {
        self.position_of(self.tournament()?.anchor.as_ref()?)
    }

    pub(crate) fn disqualified(&self) -> &[Disqualified] {
        self.tournament().map_or(&[], |tournament| &tournament.disqualified)
    }

    /// The plan must have passed [`check_tables`](RunPlan::check_tables).
    pub(crate) fn schedule(&self) -> Schedule {
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        Schedule::new(&self.pairings().collect_vec(), self.game.seats, self.seats, shard)
            .with_openings(&self.openings)
    }

    pub(crate) fn empty_tally(&self) -> Tally {
        let tally = Tally::new(&self.schedule());
        let tally = if self.adjust_luck { tally.with_luck() } else { tally };
        if self.tournament().is_some() { tally.with_pairs() } else { tally }
    }

    /// The players that meet, a list for each table.
    pub(crate) fn pairings(&self) -> Box<dyn Iterator<Item = Vec<usize>>> {
        let (players, sides) = (self.players.len(), self.game.sides);
        let Some(against) = self.tournament().and_then(|tournament| tournament.against) else {
            return Box::new((0..players).combinations(sides));
        };
        let entrants = players.saturating_sub(against);
        let tables = (0..entrants).cartesian_product((entrants..players).combinations(sides - 1));
        Box::new(tables.map(|(entrant, opponents)| [vec![entrant], opponents].concat()))
    }

    /// Checks that the players can be seated, at no more tables than the limit.
    pub(crate) fn check_tables(&self) -> Result<()> {
        let (players, GameInfo { seats, sides, .. }) = (self.players.len(), &self.game);
        let is_table =
            (2..=MAX_SEATS).contains(sides) && (seats == sides || (*seats, *sides) == (4, 2));
        let fits_kind = match self.kind {
            Kind::Simulate => players == *sides,
            Kind::Compare(_) => (players, *sides) == (2, 2),
            Kind::Tournament(_) => players <= RunPlan::MAX_PLAYERS,
        };
        if !is_table || !fits_kind {
            return Err(Error::usage(format!(
                "{players} players cannot play this at tables of {sides}"
            )));
        }
        let is_gauntlet = self.tournament().is_some_and(|tournament| tournament.against.is_some());
        Err(match self.pairings().take(RunPlan::MAX_PAIRINGS + 1).count() {
            0 if is_gauntlet => Error::usage(format!(
                "a gauntlet at tables of {sides} needs an entrant, and {}",
                crate::text::counted(*sides as u64 - 1, "opponent")
            ))
            .suggest("name each opponent with --against"),
            0 => Error::usage(format!(
                "a tournament at tables of {sides} needs at least {sides} players, not {players}"
            )),
            1..=RunPlan::MAX_PAIRINGS => return Ok(()),
            _ => Error::usage(format!(
                "{players} players make more than {} tables of {sides}",
                grouped(RunPlan::MAX_PAIRINGS as u64)
            ))
            .suggest("enter fewer, or use --against"),
        })
    }

    /// Takes a player out of a tournament.
    pub(crate) fn disqualify(&mut self, player: usize, reason: String) {
        let Kind::Tournament(tournament) = &mut self.kind else { return };
        if let Some(against) = &mut tournament.against {
            *against -= usize::from(player + *against >= self.players.len());
        }
        let info = self.players.remove(player);
        let (player, spec) = (info.label.clone(), info.spec.clone());
        tournament.disqualified.push(Disqualified { player, spec, reason, info: Some(info) });
    }

    /// The plan with those of its players taken out that are among the `disqualified`.
    pub(crate) fn without(mut self, disqualified: &[Disqualified]) -> RunPlan {
        for Disqualified { player, reason, .. } in disqualified {
            if let Some(index) = self.position_of(player) {
                self.disqualify(index, reason.clone());
            }
        }
        self
    }

    /// Gives the players the revisions and numbered labels that an earlier release gave them in
    /// `stored`, so that the command which began that run still finds it.
    pub(crate) fn backdate_to(&mut self, stored: &RunPlan) {
        for (player, then) in self.players.iter_mut().zip(&stored.players) {
            player.revision = player.revision.min(then.revision);
            if player.label.replace('#', "_") == then.label {
                player.label.clone_from(&then.label);
            }
        }
    }

    /// Adds what is known of the same `players` elsewhere: in another shard, or as they are now.
    pub(crate) fn absorb_dependencies(&mut self, players: &[PlayerInfo]) {
        for other in players {
            if let Some(index) = self.position_of(&other.label) {
                self.players[index].dependencies.absorb(&other.dependencies);
            }
        }
    }

    /// Records the files that the players have loaded by now, and any that changed under them.
    pub(crate) fn update_dependencies(&mut self) {
        for PlayerInfo { label, dependencies, .. } in &mut self.players {
            for file in dependencies.update() {
                let caveat = format!(
                    "{label} may have played as two versions, since its file {file} was changed \
                     during the run"
                );
                if !self.caveats.contains(&caveat) {
                    self.caveats.push(caveat);
                }
            }
        }
    }

    /// The labels of the players, and then of those that were disqualified.
    pub(crate) fn entrants(&self) -> impl Iterator<Item = &str> {
        let players = self.players.iter().map(|player| player.label.as_str());
        players.chain(self.disqualified().iter().map(|it| it.player.as_str()))
    }

    /// The entrant that a caveat is about, if any: the one whose label begins the caveat.
    pub(crate) fn subject_of(&self, caveat: &str) -> Option<&str> {
        let begins =
            |label: &&str| caveat.strip_prefix(label).is_some_and(|it| it.starts_with(' '));
        self.entrants().filter(begins).max_by_key(|label| label.len())
    }

    /// The error, if any, that a fold over these players ended with.
    pub(crate) fn conclude(&self, finish: Finish) -> Result<()> {
        finish.into_result(|player| &self.players[player].label)
    }

    pub(crate) fn position_of(&self, label: &str) -> Option<usize> {
        self.players.iter().position(|player| player.label == label)
    }

    /// For each player, whether `later` still has it.
    pub(super) fn players_left_in(&self, later: &RunPlan) -> Vec<bool> {
        self.players.iter().map(|player| later.position_of(&player.label).is_some()).collect()
    }

    /// What `--games` was, in whole deals.
    pub(crate) fn games_per_pairing(&self) -> u64 {
        self.deals * self.games_per_table()
    }

    /// How the game, resolved again as `now`, differs from the one that was played.
    pub(crate) fn game_difference(&self, now: &GameInfo) -> Option<String> {
        let now = GameInfo { remedies: self.game.remedies.clone(), ..now.clone() };
        difference("the game's", &json!(now), &json!(self.game))
    }

    /// Whether the longer of the two plans is an extension of the other.
    pub(crate) fn is_same_but_for_games(&self, other: &RunPlan) -> bool {
        RunPlan { deals: other.deals, ..self.clone() }.difference_from(other).is_none()
    }

    /// The first thing that makes this another run than `other`, in words.
    pub(crate) fn difference_from(&self, other: &RunPlan) -> Option<String> {
        let labels = |plan: &RunPlan| plan.players.iter().map(|player| &player.label).join(", ");
        if labels(self) != labels(other) {
            return Some(format!("the players are {}, not {}", labels(self), labels(other)));
        }
        if self.openings != other.openings {
            return Some("the list of openings differs".to_owned());
        }
        let mut players = self.players.iter().zip(&other.players);
        let of_player = players.find_map(|(ours, theirs)| player_difference(ours, theirs));
        // Where a run was started, and the wording of a fault, do not change its games.
        let comparable = |plan: &RunPlan| {
            let mut json = json!(plan);
            json["game"]["spec"].take();
            json["game"]["remedies"].take();
            json["games"] = plan.games_per_pairing().into();
            for key in
                ["players", "deals", "directory", "disqualified", "caveats", "openings", "reuse"]
            {
                json[key].take();
            }
            json
        };
        of_player.or_else(|| difference("", &comparable(self), &comparable(other)))
    }
}

/// How the player `now` differs from the same player `before`.
pub(crate) fn player_difference(now: &PlayerInfo, before: &PlayerInfo) -> Option<String> {
    let file_name = |path: &String| std::path::Path::new(path).file_name().map(ToOwned::to_owned);
    let is_new = |(path, hash): &(&String, &String)| {
        !before
            .files
            .iter()
            .any(|(old, old_hash)| file_name(old) == file_name(path) && old_hash == *hash)
    };
    let change = if now.strategy != before.strategy {
        format!("the strategy file {} has changed", now.spec)
    } else if let Some((path, _)) = now.files.iter().find(is_new) {
        format!("the file {path} has changed")
    } else if now.files.len() != before.files.len() {
        format!("one of its files is missing: {}", before.files.keys().join(", "))
    } else if let Some(change) = now.dependencies.difference_from(&before.dependencies) {
        change
    } else if (&now.name, now.revision) != (&before.name, before.revision) {
        format!(
            "it is {} revision {}, not {} revision {}",
            now.name, now.revision, before.name, before.revision
        )
    } else {
        // Where a bot's program was found may differ from one machine to the next.
        let mut options = now.options.clone();
        options.retain(|key, _| key != "program" || now.repeatable);
        difference("option", &json!(options), &json!(before.options))?
    };
    Some(format!("for {}, {change}", quoted(&now.label)))
}

/// The first value that differs. A key on only one side is ignored, as a later release's option.
fn difference(name: &str, ours: &Value, theirs: &Value) -> Option<String> {
    let (Value::Object(ours), Value::Object(theirs)) = (ours, theirs) else {
        return (ours != theirs).then(|| format!("{} is {ours}, not {theirs}", name.trim()));
    };
    ours.iter()
        .find_map(|(key, value)| difference(&format!("{name} {key}"), value, theirs.get(key)?))
}
