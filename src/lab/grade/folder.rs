//! A grading's folder: `positions.csv` has the marks, and `grade.json` says whose they are.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::grades::{Grades, PlayerGrades};
use crate::error::{Error, Result};
use crate::game::ForfeitReason;
use crate::games::connect4::positions::Entry;
use crate::games::connectx::{Column, Score, Shape};
use crate::lab::context::Context;
use crate::lab::mark::{Mark, Reply, is_decisive};
use crate::lab::solvable::Solvable;
use crate::lab::solver_pool::SolverPool;
use crate::store::{CsvInput, Manifest, files};
use crate::text::{self, counted, grouped, quoted};

pub(super) const POSITIONS_FILE: &str = "positions.csv";
const LOSING_MOVES_FILE: &str = "losing_moves.csv";
const HEADER_FILE: &str = "grade.json";
const MAX_HEADER_BYTES: u64 = 1 << 24;

/// Format 1 is a `positions.csv` alone.
const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    /// The game's spec. If it is absent, the game is Connect 4.
    game: Option<String>,
    seed: Option<u64>,
    run: Option<String>,
    players: Vec<PlayerHeader>,
    caveats: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct PlayerHeader {
    label: String,
    spec: String,
    positions: u64,
    first_fault: Option<String>,
}

/// Makes `folder` ready before any work is done.
pub(super) fn claim(folder: &Path, file: &str, force: bool) -> Result<()> {
    if folder.as_os_str().is_empty() {
        return Err(Error::usage("the output path is empty").suggest("name a folder after --out"));
    }
    fs::create_dir_all(folder).map_err(|cause| Error::file("make the folder", folder, &cause))?;
    let mut contents = fs::read_dir(folder).map_err(|cause| Error::file("read", folder, &cause))?;
    if !force && contents.next().is_some() {
        let remedy = format!("choose another folder, or add --force to replace {file}");
        return Err(Error::failed(format!("{} is not empty", folder.display())).suggest(remedy));
    }
    tempfile::tempfile_in(folder).map(drop).map_err(|cause| Error::file("write in", folder, &cause))
}

impl Grades {
    pub(super) fn save(&self, folder: &Path) -> Result<()> {
        let player = |it: &PlayerGrades| PlayerHeader {
            label: it.label.clone(),
            spec: it.spec.clone(),
            positions: it.positions(),
            first_fault: it.first_fault().map(|(_, fault)| fault.to_owned()),
        };
        let header = Header {
            format: FORMAT,
            game: Some(self.shape().spec()),
            seed: self.seed,
            run: self.run.as_ref().map(|run| run.display().to_string()),
            players: self.players.iter().map(player).collect(),
            caveats: self.caveats.clone(),
        };
        // An earlier grading's files must never be taken for part of this one.
        files::remove(&folder.join(LOSING_MOVES_FILE))?;
        files::remove(&folder.join(HEADER_FILE))?;
        files::replace(&folder.join(POSITIONS_FILE), &self.positions_sheet().to_csv(true))?;
        if self.run.is_some() {
            files::replace(
                &folder.join(LOSING_MOVES_FILE),
                &self.losing_moves_sheet().to_csv(true),
            )?;
        }
        let json = serde_json::to_string_pretty(&header).map_err(Error::failed)? + "\n";
        files::replace(&folder.join(HEADER_FILE), json.as_bytes())
    }

    /// Whether `folder` is that of a grading, and not of a run.
    pub fn are_in(folder: impl AsRef<Path>) -> bool {
        let has = |name| folder.as_ref().join(name).exists();
        (has(POSITIONS_FILE) || has(HEADER_FILE)) && !Manifest::exists_in(folder.as_ref())
    }

    /// Reads the grades in a folder written by any release. Folders from the first release do not
    /// say which positions are decisive, so their positions are solved again.
    ///
    /// # Errors
    /// If its files are missing, damaged or of a later release, or if it is cancelled.
    pub fn open(folder: impl AsRef<Path>, context: &Context<'_>) -> Result<Grades> {
        let folder = folder.as_ref();
        let mut rows = Rows::open(&folder.join(POSITIONS_FILE))?;
        if !rows.columns.iter().any(|name| name == "player") && !folder.join(HEADER_FILE).exists() {
            return rows.of_format_1(context);
        }
        let Header { game, seed, run, players: headers, caveats, .. } =
            read_header(&folder.join(HEADER_FILE))?;
        rows.shape =
            Solvable::board("grade", game.as_deref().unwrap_or("connect4"), context.registry)
                .map_err(|error| error.into_failure().within(folder.join(HEADER_FILE).display()))?;
        let blank = |it: &PlayerHeader| PlayerGrades {
            label: it.label.clone(),
            spec: it.spec.clone(),
            marks: Vec::new(),
        };
        let mut players = headers.iter().map(blank).collect_vec();
        while rows.input.advance()? {
            let column = rows.column("player")?;
            let by = headers.iter().position(|it| rows.input.cell(column) == it.label);
            let by = by
                .or_else(|| headers.iter().position(|it| rows.input.has_label(column, &it.label)));
            let by = by.ok_or_else(|| rows.wrong("player"))?;
            let mut mark = rows.mark(headers[by].first_fault.as_deref().unwrap_or_default())?;
            mark.is_decisive = rows.number("decisive")? == 1;
            if run.is_some() {
                mark.origin = Some((rows.number("game")? as u64, rows.number("deal")? as u64));
            }
            players[by].marks.push(mark);
        }
        let changed =
            |how| Error::failed(format!("{} was changed: {how}", rows.input.path().display()));
        for (player, PlayerHeader { label, positions, .. }) in players.iter().zip(&headers) {
            if player.positions() != *positions || *positions == 0 {
                let (found, written) = (counted(player.positions(), "row"), grouped(*positions));
                return Err(changed(format!(
                    "it has {found} for {label}, of the {written} that were written"
                )));
            }
        }
        if let ([first, second], None) = (&players[..], &run)
            && first
                .marks
                .iter()
                .zip(&second.marks)
                .any(|(a, b)| a.position.board() != b.position.board())
        {
            return Err(changed(
                "the two players' rows are no longer in the same order".to_owned(),
            ));
        }
        Ok(Grades { seed, run: run.map(PathBuf::from), players, caveats })
    }
}

fn read_header(path: &Path) -> Result<Header> {
    let damaged = |cause| Error::failed(format!("{} is damaged: {cause}", path.display()));
    let json: serde_json::Value =
        serde_json::from_str(&text::read_file(path, MAX_HEADER_BYTES)?).map_err(damaged)?;
    if let Some(later) = json["format"].as_u64().filter(|&format| format > FORMAT.into()) {
        let reason =
            format!("{} is in format {later}, and this release reads {FORMAT}", path.display());
        return Err(Error::failed(reason).suggest("upgrade Parlour"));
    }
    serde_json::from_value(json).map_err(damaged)
}

/// `positions.csv`, read by the names of its columns.
struct Rows {
    input: CsvInput,
    columns: Vec<String>,
    shape: Shape,
}

impl Rows {
    fn open(path: &Path) -> Result<Rows> {
        let input = CsvInput::open(path)?;
        let columns = (0..input.width()).map(|column| input.cell(column).to_lowercase()).collect();
        Ok(Rows { input, columns, shape: Shape::CLASSIC })
    }

    fn of_format_1(mut self, context: &Context<'_>) -> Result<Grades> {
        let mut stored = Vec::new();
        while self.input.advance()? {
            stored.push(self.mark("the folder does not say why")?);
        }
        if stored.is_empty() {
            return Err(self.input.fault("there is no position"));
        }
        let mut marks = Vec::new();
        SolverPool::shared(self.shape, context)?.map(
            stored.iter(),
            |mut query, mark| {
                let is_decisive = is_decisive(&mut query, mark.position.board(), mark.score)?;
                Ok(Mark { is_decisive, ..mark.clone() })
            },
            |more| {
                marks.extend(more);
                context.observer.progress(marks.len() as u64, stored.len() as u64, "");
                Ok(())
            },
        )?;
        let player = PlayerGrades { label: "the player".to_owned(), spec: String::new(), marks };
        Ok(Grades { seed: None, run: None, players: vec![player], caveats: Vec::new() })
    }

    /// The mark in the columns that every format has.
    fn mark(&self, fault: &str) -> Result<Mark> {
        let moves = self.read::<String>("moves")?;
        let position = *Entry::new(self.shape, moves.trim_start_matches('\''))
            .map_err(|it| self.input.fault(it))?
            .state;
        let score = |name| {
            Score::checked(self.shape, self.number(name)? as i32).ok_or_else(|| self.wrong(name))
        };
        let legal = |letter| {
            Column::from_char(letter, self.shape.columns())
                .filter(|&it| position.board().can_play(it))
        };
        let best = self.read::<String>("best_moves")?.chars().map(legal).collect::<Option<_>>();
        let (reply, achieved) = match self.read::<String>("forfeit_reason")?.as_str() {
            "" => {
                let column = legal(self.read("move")?).ok_or_else(|| self.wrong("move"))?;
                (Reply::Move(column), Some(score("move_score")?))
            }
            name => {
                let reason = ForfeitReason::ALL.into_iter().find(|reason| reason.name() == name);
                (
                    Reply::Forfeit(
                        reason.ok_or_else(|| self.wrong("forfeit_reason"))?,
                        fault.into(),
                    ),
                    None,
                )
            }
        };
        let (score, best) = (score("score")?, best.ok_or_else(|| self.wrong("best_moves"))?);
        Ok(Mark { position, score, best, reply, achieved, is_decisive: false, origin: None })
    }

    fn read<T: std::str::FromStr>(&self, name: &str) -> Result<T> {
        self.input.cell(self.column(name)?).parse().map_err(|_| self.wrong(name))
    }

    /// pandas writes `4.0` in a column that has an empty cell.
    fn number(&self, name: &str) -> Result<i64> {
        let number = self.input.number(self.column(name)?).filter(|it| it.fract() == 0.0);
        number.map(|it| it as i64).ok_or_else(|| self.wrong(name))
    }

    fn column(&self, name: &str) -> Result<usize> {
        self.columns.iter().position(|it| it == name).ok_or_else(|| {
            let path = self.input.path().display();
            Error::failed(format!(
                "{path} has no column '{name}'; its first line must be as 'parlour grade' wrote it"
            ))
        })
    }

    fn wrong(&self, name: &str) -> Error {
        let cell = self.column(name).map(|column| self.input.cell(column)).unwrap_or_default();
        self.input.fault(format!("{} cannot stand in the column '{name}'", quoted(&cell)))
    }
}
