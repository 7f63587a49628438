//! The rows of `games.csv`. Labels are escaped once, and rows are then put together from bytes.

use super::plan::{Record, RunPlan};
use super::sheet::{csv_line, defused};
use crate::game::{Ending, Seat};
use crate::runner::{Fixture, GameRecord, LUCK_SCALE, RowEncoder, Rows, Schedule};

/// The columns of `games.csv` under a plan.
pub(super) fn columns(plan: &RunPlan) -> Vec<String> {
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
    columns.extend(per_seat("luck").take(lucks(plan)));
    columns
}

/// The number of columns of luck, which come last.
pub(super) fn lucks(plan: &RunPlan) -> usize {
    if plan.adjust_luck { plan.game.sides } else { 0 }
}

pub(super) fn header(plan: &RunPlan) -> Vec<u8> {
    csv_line(columns(plan))
}

pub(crate) struct GamesEncoder {
    /// Each player's label as a cell, with the comma before it.
    labels: Vec<Padded>,
    seats: usize,
    has_moves: bool,
    lucks: usize,
}

impl RowEncoder for GamesEncoder {
    fn encode(&self, schedule: &Schedule, skipped: u64, records: &[GameRecord], rows: &mut Rows) {
        for (record, fixture) in records.iter().zip(schedule.fixtures(skipped)) {
            rows.push(|row| self.write_row(row, fixture, record));
        }
    }
}

impl GamesEncoder {
    pub(crate) fn new(plan: &RunPlan) -> GamesEncoder {
        GamesEncoder {
            labels: plan.players.iter().map(|it| Padded::new(trailing_cell(&it.label))).collect(),
            seats: plan.game.seats,
            has_moves: plan.record == Record::Moves,
            lucks: lucks(plan),
        }
    }

    #[inline]
    fn write_row(&self, row: &mut Vec<u8>, fixture: Fixture<'_>, record: &GameRecord) {
        let (Fixture { game, deal, lineup }, labels) = (fixture, &self.labels);
        let mut digits = itoa::Buffer::new();
        row.extend_from_slice(digits.format(game).as_bytes());
        push_cell(row, digits.format(deal));
        match record.outcome.ending() {
            // A separate arm makes the commonest word a constant, which is copied without memcpy.
            Ending::Win => push_cell(row, Ending::Win.name()),
            other => push_cell(row, other.name()),
        }
        match record.outcome.winner() {
            Some(seat) => {
                labels[lineup.player(seat)].push_to(row);
                push_seat(row, seat);
            }
            None => row.extend_from_slice(b",,"),
        }
        push_cell(row, digits.format(record.turns));
        Seat::all(self.seats).for_each(|seat| labels[lineup.player(seat)].push_to(row));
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
                plain if is_plain(plain) => {
                    push_cell(row, plain);
                }
                other => row.extend(trailing_cell(other)),
            }
        }
        if self.lucks > 0 {
            for &luck in &record.luck()[..self.lucks] {
                push_cell(row, &format!("{:.4}", f64::from(luck) / LUCK_SCALE));
            }
        }
        row.push(b'\n');
    }
}

/// A few bytes, padded so that they are copied in whole blocks and with no call.
struct Padded {
    blocks: Vec<[u8; 16]>,
    length: usize,
}

impl Padded {
    fn new(mut bytes: Vec<u8>) -> Padded {
        let length = bytes.len();
        bytes.resize(length.next_multiple_of(16), 0);
        Padded { blocks: bytes.as_chunks().0.to_vec(), length }
    }

    #[inline]
    fn push_to(&self, row: &mut Vec<u8>) {
        let end = row.len() + self.length;
        self.blocks.iter().for_each(|block| row.extend_from_slice(block));
        row.truncate(end);
    }
}

/// Whether `text` needs no escaping. It has no early exit, so that the loop can be vectorised.
#[inline]
fn is_plain(text: &str) -> bool {
    let is_letter = |byte: u8| (byte | 0x20).wrapping_sub(b'a') < 26;
    text.bytes()
        .fold(true, |all, byte| all & (is_letter(byte) | byte.is_ascii_digit() | (byte == b' ')))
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
