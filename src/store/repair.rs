//! Writes `games.csv` afresh: after something else has changed it, or without a player's games.

use std::fs;
use std::path::PathBuf;

use super::audit::{Damage, find_damage, is_as_written};
use super::checksum::Checksums;
use super::folder::{GAMES, MANIFEST, OPEN_DEAL, RunFolder};
use super::games_writer::GamesWriter;
use super::manifest::Manifest;
use super::plan::RunPlan;
use super::recount::{Recount, recount};
use super::{files, open_deal};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::runner::Progress;
use crate::text::counted;

impl RunFolder {
    /// Makes `games.csv` and `manifest` agree, and says what it did if they did not. Where rows
    /// are damaged, the manifest is wound back, so that those games are played again.
    pub(crate) fn repair(
        &self,
        manifest: &mut Manifest,
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        if !manifest.has_rows() {
            return Ok(None);
        }
        let mut told = None;
        if !is_as_written(self.path(), manifest, cancel)? {
            told = self.repair_whole_deals(manifest, cancel)?;
        }
        if let Some(checksums) = &manifest.games_csv_checksums
            && !open_deal::bring_back(self.path(), checksums, cancel)?
        {
            manifest.drop_open_deal();
            let lost = "the rows of a half-played deal are lost or damaged, so it is played again";
            told = told.or(Some(format!("{}: {lost}", self.path().display())));
        }
        Ok(told)
    }

    fn repair_whole_deals(
        &self,
        manifest: &mut Manifest,
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        let damage = find_damage(self.path(), manifest, cancel)?;
        let deals = damage.as_ref().map_or(manifest.tally.deals, |damage| damage.sound_deals);
        let games = deals * manifest.plan.schedule().games_per_deal() as u64;
        let (progress, checksums) = self.draft(manifest, &manifest.plan, games, cancel)?;

        let path = self.path().join(GAMES);
        let what = match damage {
            Some(Damage { fault, .. }) => {
                manifest.wind_back(progress, checksums);
                format!("{fault}. The run goes on after {}", counted(manifest.games_done, "game"))
            }
            None => {
                // A sound file of format 1 lacked only its checksums.
                manifest.games_csv_checksums.get_or_insert(checksums);
                if is_as_written(self.path(), manifest, cancel)? {
                    return files::remove(&files::draft_of(&path)).map(|()| None);
                }
                format!("{} was saved by another program, and is written afresh", path.display())
            }
        };
        Ok(Some(format!(
            "{what}; the files as they were are in {}",
            self.publish_draft()?.display()
        )))
    }

    /// The run of `manifest` under `plan`, which has fewer players, with all the games that still
    /// count. If any whole deal is changed, it also gives the folder that has the run as it was.
    pub(crate) fn narrow(
        &self,
        manifest: &mut Manifest,
        plan: RunPlan,
        cancel: &Cancel,
    ) -> Result<(Manifest, Option<PathBuf>)> {
        if !manifest.has_rows() {
            return Ok((manifest.narrowed(plan, None), None));
        }
        self.repair(manifest, cancel)?;

        let (is_left, schedule) = (manifest.plan.players_left_in(&plan), manifest.plan.schedule());
        let open_deal = schedule
            .fixtures(manifest.games_done)
            .take((manifest.games_played() - manifest.games_done) as usize);
        let games = manifest.tally.deals * plan.schedule().games_per_deal() as u64
            + open_deal.filter(|game| game.lineup.is_among(&is_left)).count() as u64;
        let counted = self.draft(manifest, &plan, games, cancel)?;
        self.set_open_deal_aside(manifest.games_csv_checksums.as_ref())?;
        let earlier = (manifest.games_done > 0).then(|| self.keep_as_it_is()).transpose()?;
        files::publish_draft(&self.path().join(GAMES))?;
        Ok((manifest.narrowed(plan, Some(counted)), earlier))
    }

    /// Copies the first `games` games that `plan` has to a draft of `games.csv`.
    fn draft(
        &self,
        manifest: &Manifest,
        plan: &RunPlan,
        games: u64,
        cancel: &Cancel,
    ) -> Result<(Progress, Checksums)> {
        let mut writer = GamesWriter::create(files::draft_of(&self.path().join(GAMES)), plan)?;
        let (mut reader, is_left) =
            (manifest.games_reader(self.path()), manifest.plan.players_left_in(plan));
        let schedule = plan.schedule();
        let read = |place| {
            let mut record =
                reader.as_mut().map_err(|error| error.clone())?.read_among(&is_left)?;
            manifest.faults.explain(plan, schedule.fixture(place), &mut record);
            Ok(record)
        };
        let Recount { progress, fault } =
            recount(plan, games, cancel, read, |rows, _| writer.write(rows))?;
        fault.map_or(Ok((progress, writer.checksums()?)), Err)
    }

    /// Puts the draft in the place of `games.csv`, and gives the folder that has the run as it was.
    fn publish_draft(&self) -> Result<PathBuf> {
        let earlier = self.keep_as_it_is()?;
        files::publish_draft(&self.path().join(GAMES)).map(|()| earlier)
    }

    /// Puts the run into a new folder inside this one, by links where it can.
    fn keep_as_it_is(&self) -> Result<PathBuf> {
        let mut folders = (1..).map(|number| self.path().join(format!("earlier-{number}")));
        let folder =
            folders.find(|folder| fs::symlink_metadata(folder).is_err()).unwrap_or_default();
        for name in
            [GAMES, OPEN_DEAL, MANIFEST].into_iter().filter(|name| self.path().join(name).exists())
        {
            let (file, kept) = (self.path().join(name), folder.join(name));
            let link =
                |()| fs::hard_link(&file, &kept).or_else(|_| fs::copy(&file, &kept).map(drop));
            let made = fs::create_dir_all(&folder);
            made.and_then(link).map_err(|cause| Error::file("keep a copy of", &file, &cause))?;
        }
        Ok(folder)
    }
}
