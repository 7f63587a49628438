//! Takes over the games of an earlier tournament between entrants that have not changed since.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use itertools::Itertools;

use super::context::Context;
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::registry::{Contest, PlayerInfo};
use crate::runner::{Fixture, GameRecord, PlayedBefore, Schedule, Streaks};
use crate::spec::is_python_object;
use crate::store::{
    GamesReader, Manifest, Record, Renumbering, RunPlan, check_rows, pages, player_difference,
};
use crate::text::{counted, grouped};

/// An earlier run, which is only ever read.
pub(super) struct Earlier {
    folder: PathBuf,
    manifest: Manifest,
    /// The labels of the entrants that are as they were.
    unchanged: HashSet<String>,
}

impl Earlier {
    pub(super) fn open(folder: &Path, cancel: &Cancel) -> Result<Earlier> {
        let manifest = Manifest::load(folder)?;
        let earlier = Earlier { folder: folder.to_owned(), manifest, unchanged: HashSet::new() };
        let fault = match &earlier.manifest.plan {
            plan if plan.tournament().is_none() => "it is not a tournament",
            RunPlan { shard: Some(_), .. } => "it is one shard; merge the shards first",
            RunPlan { record: Record::None, .. } => "it has no games.csv",
            _ => return check_rows(folder, &earlier.manifest, cancel).map(|()| earlier),
        };
        Err(earlier.refusal(fault))
    }

    /// The run that `plan` was reusing when it stopped, if that is still to be had.
    pub(super) fn reopen(
        plan: &RunPlan,
        players: &[PlayerInfo],
        context: &Context<'_>,
    ) -> Result<Option<Earlier>> {
        let Some(folder) = &plan.reuse else { return Ok(None) };
        let reopened = Earlier::open(folder, &context.cancel).and_then(|mut earlier| {
            earlier.check_suits(plan)?;
            earlier.find_unchanged(players);
            Ok(earlier)
        });
        context.cancel.check()?;
        let tell = |error: &Error| {
            context.observer.note(&format!("every game is played, since {}", error.reason()))
        };
        Ok(reopened.inspect_err(tell).ok())
    }

    pub(super) fn plan(&self) -> &RunPlan {
        &self.manifest.plan
    }

    /// Checks that a pairing plays the same games under `plan`, and that its rows hold enough.
    pub(super) fn check_suits(&self, plan: &RunPlan) -> Result<()> {
        let then = self.plan();
        let fault = if then.seed != plan.seed {
            format!("its seed was {}, not {}", then.seed, plan.seed)
        } else if then.game_difference(&plan.game).is_some() && !is_same_game(then, plan) {
            format!("it played {} at tables of {}", then.game.spec, then.game.sides)
        } else if then.seats != plan.seats || then.openings != plan.openings {
            "its seats or its list of openings were not those of this run".to_owned()
        } else if then.sealed != plan.sealed {
            format!("its bots were {}", if then.sealed { "sealed" } else { "not sealed" })
        } else if plan.adjust_luck && !then.adjust_luck {
            "it did not measure the luck of its games".to_owned()
        } else {
            return Ok(());
        };
        Err(self.refusal(fault).suggest("give the options that it had, or leave --reuse out"))
    }

    fn refusal(&self, fault: impl std::fmt::Display) -> Error {
        Error::usage(format!("{} cannot be reused: {fault}", self.folder.display()))
    }

    fn find_unchanged(&mut self, players: &[PlayerInfo]) {
        let is_unchanged = |now: &&PlayerInfo| {
            self.entrant(&now.label).is_some_and(|then| {
                player_difference(now, then).is_none()
                    && !now.dependencies.has_more_than(&then.dependencies)
                    && !is_python_object(&now.spec)
            })
        };
        self.unchanged = players.iter().filter(is_unchanged).map(|it| it.label.clone()).collect();
    }

    fn entrant(&self, label: &str) -> Option<&PlayerInfo> {
        let disqualified = self.plan().disqualified().iter().filter_map(|it| it.info.as_ref());
        self.plan().players.iter().chain(disqualified).find(|player| player.label == label)
    }

    /// The first manifest for `plan`, with what the earlier run knows of its unchanged entrants.
    /// Also returns the earlier run, unless none of its games can be reused.
    pub(super) fn begin(
        mut self,
        mut plan: RunPlan,
        (contest, out): (&mut Contest, Option<&Path>),
        context: &Context<'_>,
    ) -> (Manifest, Option<Earlier>) {
        let observer = context.observer;
        if let Err(error) = self.check_suits(&plan) {
            // Only one of the two runs dropped the default opening.
            observer.alert(&format!("every game is played, since {}", error.reason()));
            return (Manifest::new(plan), None);
        }
        self.find_unchanged(&plan.players);
        for it in self.plan().disqualified() {
            // A bot that could not start is tried again, since what it lacked may be there by now.
            let stays = self.unchanged.contains(&it.player) && Streaks::gave(&it.reason);
            let smaller = plan.clone().without(std::slice::from_ref(it));
            if let Some(index) =
                plan.position_of(&it.player).filter(|_| stays && smaller.check_tables().is_ok())
            {
                observer.alert(&format!(
                    "{} is unchanged, and stays disqualified: it {}",
                    it.player,
                    it.brief_reason()
                ));
                contest.arena.remove_player(index);
                plan = smaller;
            }
        }
        self.pass_on_what_is_known(&mut plan);
        let mut manifest = Manifest::new(plan);
        let plan = &manifest.plan;
        for it in plan.disqualified().iter().filter(|it| self.unchanged.contains(&it.player)) {
            manifest.faults.extend(self.manifest.faults.of(&it.player));
        }
        for (player, thinking) in plan.players.iter().zip(&mut manifest.timings.thinking) {
            if let Some(index) = self
                .plan()
                .position_of(&player.label)
                .filter(|_| self.unchanged.contains(&player.label))
            {
                *thinking = self.manifest.timings.thinking[index];
            }
        }
        let renumbering = self.renumbering(self.plan(), plan);
        if let Some(out) = out {
            renumbering.carry_logs(self.unchanged.iter().map(String::as_str), &self.folder, out);
        }
        observer.note(&self.savings(plan, renumbering.pairings_in_both()));
        (manifest, Some(self))
    }

    fn pass_on_what_is_known(&self, plan: &mut RunPlan) {
        let saved = Manifest::saved_at(&self.folder);
        for player in &mut plan.players {
            if let Some(then) =
                self.entrant(&player.label).filter(|it| self.unchanged.contains(&it.label))
            {
                player.dependencies.absorb(&then.dependencies);
                saved.inspect(|&saved| player.dependencies.resume_from(saved));
            }
        }
        for caveat in &self.plan().caveats {
            let still_holds =
                self.plan().subject_of(caveat).is_some_and(|it| self.unchanged.contains(it));
            if still_holds && !plan.caveats.contains(caveat) {
                plan.caveats.push(caveat.clone());
            }
        }
        plan.reuse = std::path::absolute(&self.folder).ok();
    }

    /// Whether its entrants may have been shown their games, and with them the deals.
    pub(super) fn has_pages(&self) -> bool {
        pages::folder_in(&self.folder).read_dir().is_ok_and(|mut pages| pages.next().is_some())
    }

    fn savings(&self, plan: &RunPlan, reused: u64) -> String {
        let (all, folder) = (plan.pairings().count() as u64, self.folder.display());
        let (played, reused) = (counted(all - reused, "pairing"), grouped(reused));
        let aside = if self.lacks_moves_for(plan) {
            ", which did not record the moves that this run keeps".to_owned()
        } else if self.manifest.tally.deals < plan.deals {
            let games = self.manifest.tally.deals * plan.games_per_pairing() / plan.deals;
            format!(", which has only the first {} of each", counted(games, "game"))
        } else {
            String::new()
        };
        let is_reused = |label: &&String| {
            self.unchanged.contains(*label) && self.plan().position_of(label).is_some()
        };
        let labels = plan.players.iter().map(|player| &player.label);
        let others = labels.filter(|label| !is_reused(label)).join(", ");
        let others = if others.is_empty() {
            others
        } else {
            format!(". New, changed or tried again: {others}")
        };
        format!("playing {played}, and reusing {reused} from {folder}{aside}{others}")
    }

    fn lacks_moves_for(&self, plan: &RunPlan) -> bool {
        plan.record == Record::Moves && self.plan().record != Record::Moves
    }

    fn renumbering(&self, from: &RunPlan, to: &RunPlan) -> Renumbering {
        let has_enough = !self.lacks_moves_for(from) && !self.lacks_moves_for(to);
        Renumbering::new(from, to, |label| has_enough && self.unchanged.contains(label))
    }

    /// Its games for the run of `plan`, which has `played` so many already.
    pub(super) fn games_for(&self, plan: &RunPlan, played: u64) -> Result<EarlierGames<'_>> {
        let reader = self.manifest.has_rows().then(|| self.manifest.games_reader(&self.folder));
        Ok(EarlierGames {
            manifest: &self.manifest,
            schedules: (self.plan().schedule(), plan.schedule()),
            to_earlier: self.renumbering(plan, self.plan()),
            from_earlier: self.renumbering(self.plan(), plan),
            played,
            rows: Mutex::new(Rows {
                reader: reader.transpose()?,
                read: 0,
                waiting: HashMap::new(),
            }),
        })
    }
}

/// Two specs may spell the same rules differently.
fn is_same_game(one: &RunPlan, other: &RunPlan) -> bool {
    let [one, other] = [one, other].map(|it| (&it.game.name, &it.game.options, it.game.sides));
    one == other
}

pub(super) struct EarlierGames<'a> {
    manifest: &'a Manifest,
    /// The earlier run's, and the new one's.
    schedules: (Schedule, Schedule),
    to_earlier: Renumbering,
    from_earlier: Renumbering,
    played: u64,
    rows: Mutex<Rows<'a>>,
}

/// The file is read once, in order. Workers ask in another order, but are never far apart.
struct Rows<'a> {
    reader: Option<GamesReader<'a>>,
    read: u64,
    /// By their numbers in the new run.
    waiting: HashMap<u64, GameRecord>,
}

impl PlayedBefore for EarlierGames<'_> {
    fn has(&self, fixture: Fixture<'_>) -> bool {
        fixture.deal < self.manifest.tally.deals && self.to_earlier.of(fixture.game).is_some()
    }

    fn take(&self, fixture: Fixture<'_>) -> Result<GameRecord> {
        let mut rows = self.rows.lock().unwrap_or_else(PoisonError::into_inner);
        let (Rows { reader, read, waiting }, (then, now)) = (&mut *rows, &self.schedules);
        let reader = reader.as_mut().expect("a run with whole deals has rows");
        loop {
            if let Some(record) = waiting.remove(&fixture.game) {
                return Ok(record);
            }
            let (mut record, game) = (reader.read()?, self.from_earlier.of(*read));
            if let Some(game) = game.filter(|&game| now.place_of(game) >= Some(self.played)) {
                self.manifest.faults.explain(&self.manifest.plan, then.fixture(*read), &mut record);
                waiting.insert(game, record);
            }
            *read += 1;
        }
    }
}
