//! `rounds.csv`, which is made from the moves of a finished run of Rack-O.

use std::io::{BufWriter, Write};
use std::path::Path;

use super::context::Context;
use super::replay::{Archive, Replayed};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::games::racko::rounds::SeatRound;
use crate::games::racko::{Racko, Slot};
use crate::registry::Registry;
use crate::store::{Cell, ROUNDS, Record, RunPlan, Sheet, files};

const BATCH: u64 = 64;
const COLUMNS: &str =
    "game,deal,round,seat,player,went_first,went_out,turns,from_stock,from_discards,points";

/// Checks, before any game is played, that the file can be made if `plan` asks for it.
pub(super) fn check_rounds(plan: &RunPlan, has_folder: bool, registry: &Registry) -> Result<()> {
    let is_repeatable = plan.players.iter().all(|player| player.repeatable);
    let (reason, remedy) = if !plan.rounds {
        return Ok(());
    } else if registry.kind::<Racko>(&plan.game.spec).is_err() {
        (format!("{} is not played in rounds of cards", plan.game.name), "leave out --rounds")
    } else if !has_folder {
        (format!("there is nowhere to write {ROUNDS}"), "add --out DIR")
    } else if !is_repeatable && plan.record != Record::Moves {
        (
            format!("{ROUNDS} needs the moves, which these players may not repeat"),
            "leave out --record",
        )
    } else {
        return Ok(());
    };
    Err(Error::usage(reason).suggest(remedy))
}

/// Writes the file into the `folder` of a finished run, if its `plan` asks for one and it has none.
pub(crate) fn write_rounds(folder: &Path, plan: &RunPlan, context: &Context<'_>) -> Result<()> {
    let path = folder.join(ROUNDS);
    if !plan.rounds || path.exists() {
        return Ok(());
    }
    let archive = Archive::open(folder, context.registry)?;
    let game: Racko = context.registry.game(&plan.game.spec, plan.game.sides)?;
    let racks =
        ["dealt", "final"].map(|rack| Slot::all().map(move |slot| format!("{rack}_{slot}")));
    let columns =
        Vec::from_iter(COLUMNS.split(',').map(str::to_owned).chain(racks.into_iter().flatten()));
    let rows = |played: &Replayed<'_>| {
        let transcript = archive.transcript(played.fixture.deal, played.record.moves());
        let mut takeover = transcript.read(&game).map_err(Error::failed)?;
        for action in takeover.chosen {
            game.apply(&mut takeover.state, action).map_err(Error::failed)?;
        }
        let rows = game.rounds(&takeover.state).into_iter().map(|it| row(&archive, played, it));
        Ok(Sheet::new([""; 0], rows).to_csv(false))
    };
    context.observer.next_stage();
    files::replace_with(&path, |file| {
        let (mut file, failed) =
            (BufWriter::new(file), |cause| Error::file("write", &path, &cause));
        file.write_all(&Sheet::new(columns, []).to_csv(true)).map_err(failed)?;
        let write = |_: &Replayed<'_>, rows: Vec<u8>| file.write_all(&rows).map_err(failed);
        archive.each_game(BATCH, context.executor()?, context.observer, rows, write)?;
        file.flush().map_err(failed)
    })
}

fn row(archive: &Archive<'_>, played: &Replayed<'_>, part: SeatRound) -> Vec<Cell> {
    let (fixture, SeatRound { from_stock, from_discards, .. }) = (played.fixture, part);
    let place = [fixture.game, fixture.deal, part.round, part.seat.number() as u64];
    let (first, out) = (part.went_first.into(), part.went_out.into());
    let counts =
        [first, out, from_stock + from_discards, from_stock, from_discards, part.points.into()];
    let cards = part.dealt.cards().iter().chain(part.last.cards()).map(|it| it.number() as u64);
    let mut cells = place.map(Cell::from).to_vec();
    cells.push(archive.label(fixture, part.seat).into());
    cells.extend(counts.into_iter().chain(cards).map(Cell::from));
    cells
}
