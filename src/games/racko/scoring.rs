//! Points and winners under the official rules.

use super::rack::Rack;
use super::rules::Racko;
use crate::game::{Game, MAX_SEATS, Seat};

const GOING_OUT: u16 = 75;
const PER_ASCENDING_CARD: u16 = 5;

impl Racko {
    /// What `rack` scores at the end of a round. The simple rules keep no score, and give 0.
    pub fn points(&self, rack: &Rack, went_out: bool) -> u16 {
        match self.official {
            None => 0,
            Some(official) if went_out && official.bonus => GOING_OUT + bonus(rack.longest_run()),
            Some(_) if went_out => GOING_OUT,
            Some(_) => PER_ASCENDING_CARD * rack.ascent() as u16,
        }
    }

    /// The total of the side that `seat` plays for.
    pub(crate) fn side_total(&self, totals: &[u32; MAX_SEATS], seat: Seat) -> u32 {
        let sides = self.sides();
        totals[..self.seats].iter().skip(seat.side(sides)).step_by(sides).sum()
    }

    /// The first seat of the side that has won the match: alone in the lead, and at the target.
    pub(super) fn match_winner(&self, totals: &[u32; MAX_SEATS]) -> Option<Seat> {
        let total = |&seat: &Seat| self.side_total(totals, seat);
        let leader = Seat::all(self.sides()).max_by_key(total)?;
        let level = Seat::all(self.sides()).filter(|seat| total(seat) == total(&leader)).count();
        (level == 1 && total(&leader) >= self.target()?).then_some(leader)
    }
}

/// The bonus for going out with a longest run of this length.
pub(crate) fn bonus(run: usize) -> u16 {
    match run {
        0..=2 => 0,
        3 => 50,
        4 => 100,
        5 => 200,
        _ => 400,
    }
}
