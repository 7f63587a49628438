//! Streams `games.csv`. Labels are escaped once, and rows are then put together from bytes.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use super::plan::{Plan, Record};
use super::sheet::{csv_line, defused};
use crate::error::{Error, Result};
use crate::game::Seat;
use crate::runner::{Deal, GameRecord, Lineup};

const BUFFER_BYTES: usize = 1 << 17;

/// The columns of `games.csv` under a plan.
pub(super) fn columns(plan: &Plan) -> Vec<String> {
    let named = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect::<Vec<_>>();
    let per_seat = |name| Seat::all(plan.game.seats).map(move |seat| format!("{name}_{seat}"));
    let mut columns = named(&["game", "deal", "outcome", "winner", "winner_seat", "turns"]);
    columns.extend(per_seat("player"));
    if plan.game.keeps_score {
        columns.push("rounds".to_owned());
        columns.extend(per_seat("score"));
    }
    columns.extend(named(&["forfeit_seat", "forfeit_reason"]));
    columns.extend((plan.record == Record::Moves).then(|| "moves".to_owned()));
    columns
}

pub(super) struct GamesWriter {
    path: PathBuf,
    file: File,
    /// The bytes that have reached the file.
    length: u64,
    buffer: Vec<u8>,
    /// Each player's label as a cell, with the comma before it.
    labels: Vec<Vec<u8>>,
    seats: usize,
    has_moves: bool,
}

impl GamesWriter {
    /// Writes on from the first `length` bytes of the file, or starts it if that is 0.
    pub(super) fn open(path: PathBuf, plan: &Plan, length: u64) -> Result<GamesWriter> {
        let file = File::options().create(true).append(true).open(&path);
        let file = file.and_then(|file| file.set_len(length).map(|()| file));
        Ok(GamesWriter {
            file: file.map_err(|cause| Error::file("write", &path, &cause))?,
            path,
            length,
            buffer: if length == 0 { csv_line(columns(plan)) } else { Vec::new() },
            labels: plan.players.iter().map(|player| trailing_cell(&player.label)).collect(),
            seats: plan.game.seats,
            has_moves: plan.record == Record::Moves,
        })
    }

    #[inline]
    pub(super) fn write_deal(&mut self, deal: Deal<'_>) -> Result<()> {
        let mut digits = itoa::Buffer::new();
        let deal_number = digits.format(deal.number);
        for (game, lineup, record) in deal.games() {
            self.write_row(game, deal_number, lineup, record);
        }
        if self.buffer.len() >= BUFFER_BYTES {
            self.flush()?;
        }
        Ok(())
    }

    #[inline]
    fn write_row(&mut self, game: u64, deal: &str, lineup: &Lineup, record: &GameRecord) {
        let (row, labels) = (&mut self.buffer, &self.labels);
        let mut digits = itoa::Buffer::new();
        row.extend_from_slice(digits.format(game).as_bytes());
        push_cell(row, deal);
        push_cell(row, record.outcome.ending().name());
        match record.outcome.winner() {
            Some(seat) => {
                row.extend_from_slice(&labels[lineup.player(seat)]);
                push_seat(row, seat);
            }
            None => row.extend_from_slice(b",,"),
        }
        push_cell(row, digits.format(record.turns));
        Seat::all(self.seats).for_each(|seat| row.extend_from_slice(&labels[lineup.player(seat)]));
        if let Some(scoreboard) = record.scoreboard() {
            push_cell(row, digits.format(scoreboard.rounds));
            for &points in &scoreboard.points[..self.seats] {
                push_cell(row, digits.format(points));
            }
        }
        match record.outcome.forfeit() {
            Some((seat, reason)) => {
                push_seat(row, seat);
                push_cell(row, reason.name());
            }
            None => row.extend_from_slice(b",,"),
        }
        if self.has_moves {
            match record.moves() {
                plain if plain.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b' ') => {
                    push_cell(row, plain);
                }
                other => row.extend(trailing_cell(other)),
            }
        }
        row.push(b'\n');
    }

    /// Writes out every row so far, and gives the file's length.
    pub(super) fn flush(&mut self) -> Result<u64> {
        self.file
            .write_all(&self.buffer)
            .map_err(|cause| Error::file("write", &self.path, &cause))?;
        self.length += self.buffer.len() as u64;
        self.buffer.clear();
        Ok(self.length)
    }

    /// Drops all but the first `length` bytes, so that no torn row is left after a failure.
    pub(super) fn abandon(self, length: u64) {
        // Resuming cuts the file to the same length, so a failure here does no harm.
        let _ = self.file.set_len(length);
    }
}

/// `text` escaped as a cell, with the comma before it.
fn trailing_cell(text: &str) -> Vec<u8> {
    let mut cell = csv_line(["".into(), defused(text)]);
    cell.pop();
    cell
}

#[inline]
fn push_cell(row: &mut Vec<u8>, text: &str) {
    row.push(b',');
    row.extend_from_slice(text.as_bytes());
}

#[inline]
fn push_seat(row: &mut Vec<u8>, seat: Seat) {
    row.extend_from_slice(&[b',', b'0' + seat.number() as u8]);
}
