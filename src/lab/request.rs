//! From what a user asks for to a run that is ready to play.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::admission::admit;
use super::context::Context;
use super::midway::MidwayFailures;
use super::observer::Observer;
use super::reuse::Earlier;
use super::rounds::check_rounds;
use super::run::Run;
use crate::dice::fresh_seed;
use crate::error::{Error, Result};
use crate::registry::{
    AnyGame, Contest, LoadContext, Named, PlayerInfo, PositionsFile, submissions_in,
};
use crate::runner::{Seats, Shard};
use crate::spec::{Spec, is_file, names};
use crate::store::{Kind, Manifest, Record, RunFolder, RunPlan};
use crate::text::{counted, grouped, quoted};

/// A run as it is asked for, with its specs still as text.
#[derive(Clone, Debug)]
pub struct RunRequest {
    pub(crate) kind: Kind,
    pub(crate) game: String,
    pub(crate) players: Vec<String>,
    /// A folder of further entrants.
    pub(crate) submissions: Option<PathBuf>,
    /// An earlier run to take the seed and games from.
    pub(crate) reuse: Option<PathBuf>,
    /// The players at each table, where that is not all of them.
    pub(crate) table: Option<usize>,
    /// The games of each pairing.
    pub(crate) games: u64,
    pub(crate) seed: Option<u64>,
    /// The positions that deals take in turn as their start.
    pub(crate) openings: Option<PositionsFile>,
    pub(crate) seats: Seats,
    pub(crate) shard: Option<Shard>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) out: Option<PathBuf>,
    pub(crate) if_taken: IfTaken,
    pub(crate) record: Option<Record>,
    pub(crate) adjust_luck: bool,
    pub(crate) rounds: bool,
}

/// What to do when the run folder already holds a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum IfTaken {
    /// Fail, and touch nothing.
    Refuse,
    /// Remove that run's files, and no others.
    Replace,
    /// Go on with it, if it is this very run.
    Resume,
}

impl RunRequest {
    pub(crate) const DEFAULT_GAMES: u64 = 10_000;

    /// A simulation with every default.
    pub(crate) fn new(game: String, players: Vec<String>) -> RunRequest {
        RunRequest {
            kind: Kind::Simulate,
            game,
            players,
            submissions: None,
            reuse: None,
            table: None,
            games: RunRequest::DEFAULT_GAMES,
            seed: None,
            openings: None,
            seats: Seats::Rotate,
            shard: None,
            move_time: None,
            out: None,
            if_taken: IfTaken::Refuse,
            record: None,
            adjust_luck: false,
            rounds: false,
        }
    }

    /// Checks everything, and only then touches the run folder.
    pub(super) fn prepare(&self, context: &Context<'_>) -> Result<Run> {
        let (cancel, observer) = (&context.executor()?.interrupt, context.observer);
        let (loading, earlier) = (self.loading(context)?, self.earlier(context)?);
        let (mut contest, mut plan) = self.resolve_with(&loading, earlier.as_ref(), context)?;
        let folder = match &self.out {
            Some(out) if self.if_taken == IfTaken::Resume && Manifest::exists_in(out) => {
                self.check_is_in(out, &plan)?;
                return Run::resume(out, None, context);
            }
            Some(out) => Some(RunFolder::create(out, self.if_taken == IfTaken::Replace, cancel)?),
            None => None,
        };
        self.settle_start(&mut contest, &mut plan, &loading, context)?;
        let (manifest, earlier) = match earlier {
            Some(earlier) => earlier.begin(plan, (&mut contest, self.out.as_deref()), context),
            None => (Manifest::new(plan), None),
        };
        if self.seed.is_none() && self.reuse.is_none() {
            let seed = manifest.plan.seed;
            observer.note(&format!("no seed was given; --seed {seed} repeats this run"));
        }
        Ok(Run::new(contest, manifest, folder).reusing(earlier))
    }

    fn earlier(&self, context: &Context<'_>) -> Result<Option<Earlier>> {
        let Some(folder) = &self.reuse else { return Ok(None) };
        let earlier = Earlier::open(folder, &context.cancel)?;
        if self.out.as_ref().and_then(|out| out.canonicalize().ok()) == folder.canonicalize().ok() {
            let reason = format!("{} is being reused, and must stay as it is", folder.display());
            return Err(Error::usage(reason).suggest("give --out another folder"));
        }
        Ok(Some(earlier))
    }

    /// If an agent cannot join a game midway, drops the default opening. An opening that the user
    /// chose is kept, with a caveat.
    fn settle_start(
        &self,
        contest: &mut Contest,
        plan: &mut RunPlan,
        loading: &LoadContext,
        context: &Context<'_>,
    ) -> Result<()> {
        let (game, observer) = (context.registry.find(&self.game)?, context.observer);
        if plan.openings.iter().all(String::is_empty) && !contest.rules.deals_openings() {
            return Ok(());
        }
        let failures = MidwayFailures::among(
            &plan.players,
            (game, &self.game),
            loading,
            context.executor()?,
            observer,
        )?;
        let is_default = plan.game.spec != self.game.trim();
        let named: Vec<Named> = plan.players.iter().map(PlayerInfo::named).collect();
        // This fails for a spec that only makes sense with an opening.
        let as_typed = || game.contest(&self.game, plan.game.sides, &named, loading).ok();
        if let Some(as_typed) = (is_default && !failures.is_empty()).then(as_typed).flatten() {
            *contest = as_typed;
            (plan.game, plan.players) = (contest.game.clone(), contest.players.clone());
            plan.game.remedies.varied_spec = None;
            let notes = failures.sentences("every game starts from the beginning, with no opening");
            notes.iter().for_each(|note| observer.note(note));
        } else {
            if is_default {
                note_variety(&plan.game.spec, game, observer);
            }
            plan.caveats.extend(failures.caveats());
        }
        Ok(())
    }

    fn loading(&self, context: &Context<'_>) -> Result<LoadContext> {
        let logs = self.out.as_deref().map(RunFolder::logs_in);
        Ok(LoadContext { logs, ..context.loading(self.move_time)? })
    }

    /// The run in `folder`, if it is the one that this request resolved to as `plan`.
    pub(crate) fn check_is_in(&self, folder: &Path, plan: &RunPlan) -> Result<Manifest> {
        let manifest = Manifest::load(folder)?;
        let mut plan = plan.clone().without(manifest.plan.disqualified());
        plan.seed = self.seed.unwrap_or(manifest.plan.seed);
        plan.backdate_to(&manifest.plan);
        if manifest.plan.game.spec == self.game.trim() && plan.game.spec != self.game.trim() {
            // That run dropped the default opening: see `settle_start`.
            plan.game.clone_from(&manifest.plan.game);
        }
        let Some(difference) = plan.difference_from(&manifest.plan) else { return Ok(manifest) };
        let (resume, folder) = (RunFolder::resume_command(folder), folder.display());
        let can_extend =
            plan.deals > manifest.plan.deals && plan.is_same_but_for_games(&manifest.plan);
        let remedy = match can_extend {
            true => format!("extend it with '{resume} --games {}'", self.games),
            false => "choose another folder".to_owned(),
        };
        let reason = format!("{folder} holds another run: in this command {difference}");
        Err(Error::failed(reason).suggest(remedy))
    }

    /// Checks everything, and touches nothing.
    pub(crate) fn resolve(&self, context: &Context<'_>) -> Result<RunPlan> {
        let (loading, earlier) = (self.loading(context)?, self.earlier(context)?);
        Ok(self.resolve_with(&loading, earlier.as_ref(), context)?.1)
    }

    fn resolve_with(
        &self,
        loading: &LoadContext,
        earlier: Option<&Earlier>,
        context: &Context<'_>,
    ) -> Result<(Contest, RunPlan)> {
        let Context { registry, observer, .. } = *context;
        if self.out.is_none() && self.record.is_some_and(|record| record != Record::None) {
            return Err(
                Error::usage("there is nowhere to record the games").suggest("add --out DIR")
            );
        }
        if self.shard.is_some() && self.seed.is_none() {
            return Err(Error::usage(
                "--shard needs --seed, so that all the shards are of one run",
            ));
        }
        let game = registry.find(&self.game)?;
        let spec = match self.kind {
            Kind::Simulate => self.game.clone(),
            _ if self.openings.is_some() => self.game.clone(),
            _ => varied(&self.game, game)?.unwrap_or_else(|| self.game.clone()),
        };
        let (mut kind, mut named) = (self.kind.clone(), self.entrants()?);
        let sides = self.table.unwrap_or(named.len());
        let resolve = |players: &[Named]| game.contest(&spec, sides, players, loading);
        match &mut kind {
            Kind::Simulate => {}
            Kind::Compare(test) => test.check()?,
            Kind::Tournament(tournament) => admit(tournament, &mut named, game, resolve, observer)?,
        }
        let contest = resolve(&named)?;
        if self.adjust_luck && contest.rules.luck_meter().is_none() {
            let reason = format!("{} has no luck that can be taken out", game.name());
            return Err(Error::usage(reason).suggest("leave out --adjust-luck"));
        }
        let openings = self.read_openings(game, &contest, observer)?;
        context.note_kinds(&contest.players);
        let mut plan = self.plan(kind, &contest, openings, observer)?;
        plan.sealed = context.is_sealed;
        check_rounds(&plan, self.out.is_some(), registry)?;
        if let Some(earlier) = earlier {
            plan.seed = self.seed.unwrap_or(earlier.plan().seed);
            // The earlier run may have dropped the default opening, and this one may do so too.
            let gave_way = earlier.plan().game.spec == self.game.trim();
            let game = if gave_way && earlier.plan().game.sides == sides {
                &earlier.plan().game
            } else {
                &plan.game
            };
            earlier.check_suits(&RunPlan { game: game.clone(), ..plan.clone() })?;
        }
        if game.hides_cards() && plan.tournament().is_some() {
            plan.caveats.extend(ways_to_know_the_deals(&plan, earlier));
        }
        Ok((contest, plan))
    }

    /// The players that are named, with any submissions after the entrants among them.
    fn entrants(&self) -> Result<Vec<Named>> {
        let mut players = Named::all(&self.players)?;
        if let (Some(folder), Kind::Tournament(rules)) = (&self.submissions, &self.kind) {
            let first_opponent = players.len() - rules.against.unwrap_or(0);
            players.splice(first_opponent..first_opponent, submissions_in(folder, &players)?);
        }
        match (RunPlan::MAX_PLAYERS, players.len()) {
            (most, named) if named > most => Err(Error::usage(format!(
                "a run takes at most {most} players, not {named}; enter fewer"
            ))),
            _ => Ok(Named::distinct(players)),
        }
    }

    fn plan(
        &self,
        kind: Kind,
        contest: &Contest,
        openings: Vec<String>,
        observer: &dyn Observer,
    ) -> Result<RunPlan> {
        let players = &contest.players;
        let is_repeatable = players.iter().all(|player| player.repeatable);
        let uses_paths =
            !is_repeatable || players.iter().any(|it| !it.files.is_empty() || is_file(&it.spec));
        let usual_record =
            if is_repeatable && !self.rounds { Record::Games } else { Record::Moves };
        let mut plan = RunPlan {
            kind,
            game: contest.game.clone(),
            players: players.clone(),
            seed: self.seed.unwrap_or_else(fresh_seed),
            seats: self.seats,
            record: self.out.as_ref().map_or(Record::None, |_| self.record.unwrap_or(usual_record)),
            deals: 0,
            caveats: Vec::new(),
            sealed: false,
            adjust_luck: self.adjust_luck,
            rounds: self.rounds,
            reuse: None,
            openings,
            shard: self.shard,
            move_time_ms: self.move_time.map(|time| time.as_millis() as u64),
            directory: std::env::current_dir()
                .ok()
                .filter(|path| uses_paths && path.to_str().is_some()),
        };
        plan.check_tables()?;
        plan.deals = deals_for(self.games, &plan, observer)?;
        let openings = plan.openings.len() as u64;
        if plan.deals < openings {
            let all = grouped(plan.games_per_pairing() / plan.deals * openings);
            observer.note(&format!(
                "these games reach only the first {} of {}; it takes {all} to play them all",
                grouped(plan.deals),
                counted(openings, "opening")
            ));
        }
        Ok(plan)
    }

    fn read_openings(
        &self,
        game: &dyn AnyGame,
        contest: &Contest,
        observer: &dyn Observer,
    ) -> Result<Vec<String>> {
        let Some(file) = &self.openings else { return Ok(Vec::new()) };
        if contest.rules.deals_openings() {
            return Err(Error::usage(format!(
                "the options of {} already say how games begin; leave out those or the list of openings",
                quoted(&self.game)
            )));
        }
        let read =
            game.read_openings(&self.game, file, RunPlan::MAX_OPENINGS, &|it| observer.note(it));
        read.ok_or_else(|| {
            Error::usage(format!("{} deals its own games, and takes no openings", game.name()))
        })?
    }
}

/// How the programs in a tournament of a game with hidden cards could come to know them.
fn ways_to_know_the_deals(plan: &RunPlan, earlier: Option<&Earlier>) -> Vec<String> {
    let unsealed = (!plan.sealed).then_some(
        "the programs were not sealed, so one could have remembered a deal from an earlier game, or \
         read the seed, and known the hidden cards; --sealed prevents that",
    );
    let shown = earlier.filter(|earlier| earlier.has_pages()).map(|_| {
        "the pages of the reused run show some of these deals with their cards open, so an author who \
         has had one could build them into a bot; a new run, with a new seed, prevents that"
    });
    let has_programs = plan.players.iter().any(PlayerInfo::is_program);
    unsealed.into_iter().chain(shown).filter(|_| has_programs).map(str::to_owned).collect()
}

/// `spec` with the option that makes its deals differ, unless it already sets how games begin.
pub(super) fn varied(spec: &str, game: &dyn AnyGame) -> Result<Option<String>> {
    let (Spec { name, rest }, options) = (Spec::new(spec), Spec::new(spec).options()?);
    let is_set = |key: &&str| options.iter().any(|(given, _)| names::same(given, key));
    let variety = game.variety().filter(|variety| !variety.unless.iter().any(is_set));
    let comma = if rest.is_empty() { "" } else { "," };
    let varied = variety.map(|variety| format!("{name}:{}{comma}{rest}", variety.option));
    // A small board or a short line may leave no room for an opening.
    Ok(varied.filter(|varied| game.allows(varied) || !game.allows(spec)))
}

pub(super) fn note_variety(varied: &str, game: &dyn AnyGame, observer: &dyn Observer) {
    if let Some(variety) = game.variety() {
        let option = variety.unless[0];
        observer.note(&format!(
            "playing {varied}, so that the deals differ; set {option} to choose otherwise"
        ));
    }
}

/// The whole deals that give each pairing at least `games` games.
pub(super) fn deals_for(games: u64, plan: &RunPlan, observer: &dyn Observer) -> Result<u64> {
    let pairings = plan.pairings().count() as u64;
    let most = RunPlan::MAX_GAMES / pairings;
    if !(1..=most).contains(&games) {
        return Err(Error::usage(format!(
            "games must be 1 to {}, not {}",
            grouped(most),
            grouped(games)
        )));
    }
    let per_deal = plan.schedule().games_per_deal() as u64 / pairings;
    let deals = games.div_ceil(per_deal);
    if deals * per_deal != games {
        observer.note(&format!(
            "{} rounded up to {}, so that each deal is played once with each player first",
            counted(games, "game"),
            grouped(deals * per_deal)
        ));
    }
    Ok(deals)
}
