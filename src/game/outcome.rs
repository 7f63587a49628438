use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::seat::{MAX_SEATS, Seat};

/// How a game ended, with a result for each seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    ending: Ending,
    /// A bit for each seat that won.
    winners: u8,
    /// A bit for each seat that lost. Any other seat is level.
    losers: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ending {
    Win,
    Draw,
    Unfinished,
    Forfeit(Seat, ForfeitReason),
}

/// An [`Outcome`] as `run.json` holds it, so that its bits are no part of any format.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredOutcome {
    ending: Ending,
    winners: Vec<Seat>,
    losers: Vec<Seat>,
}

impl StoredOutcome {
    pub(crate) fn write<S: Serializer>(
        outcome: &Outcome,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let seats =
            |bits: u8| Seat::all(MAX_SEATS).filter(|seat| bits >> seat.index() & 1 == 1).collect();
        let Outcome { ending, winners, losers } = *outcome;
        StoredOutcome { ending, winners: seats(winners), losers: seats(losers) }
            .serialize(serializer)
    }

    pub(crate) fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Outcome, D::Error> {
        let bits = |seats: Vec<Seat>| seats.iter().fold(0, |bits, seat| bits | 1 << seat.index());
        let StoredOutcome { ending, winners, losers } = StoredOutcome::deserialize(deserializer)?;
        Ok(Outcome { ending, winners: bits(winners), losers: bits(losers) })
    }
}

/// How a game ended for one seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SeatResult {
    /// The seat won, alone or with its partner.
    Win,
    /// The seat ended level with another.
    Draw,
    /// The seat lost.
    Loss,
    /// A limit stopped the game before it was decided.
    Unfinished,
}

/// Why a player lost a game by its own fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ForfeitReason {
    /// It chose an action that the rules do not allow.
    Illegal,
    /// It ran out of time.
    Timeout,
    /// It panicked, or its program ended.
    Crash,
    /// It gave an answer that is not an action.
    Protocol,
}

impl Outcome {
    /// Every seat is level.
    pub const DRAW: Outcome = Outcome { ending: Ending::Draw, winners: 0, losers: 0 };

    /// A limit stopped the game. Nobody wins, and it is not a draw.
    pub const UNFINISHED: Outcome = Outcome { ending: Ending::Unfinished, winners: 0, losers: 0 };

    /// One seat wins, and the others lose.
    #[inline]
    pub const fn win(seat: Seat) -> Outcome {
        Outcome::won_by(1 << seat.index())
    }

    /// At a table of four, `seat` and its partner opposite win, and the others lose.
    #[inline]
    pub fn partners_win(seat: Seat) -> Outcome {
        Outcome::won_by(side_of(seat, 2))
    }

    #[inline]
    const fn won_by(winners: u8) -> Outcome {
        Outcome { ending: Ending::Win, winners, losers: winners ^ 0b1111 }
    }

    /// The side of `seat` loses. One opposing side wins; several share a draw.
    pub(crate) fn forfeited(seat: Seat, reason: ForfeitReason, sides: usize) -> Outcome {
        let losers = side_of(seat, sides);
        let winners = if sides == 2 { side_of(seat.next(4), sides) } else { 0 };
        Outcome { ending: Ending::Forfeit(seat, reason), winners, losers }
    }

    /// How the game ended for `seat`.
    #[inline]
    pub fn result(&self, seat: Seat) -> SeatResult {
        match (self.is_won_by(seat), self.is_lost_by(seat), self.ending) {
            (true, _, _) => SeatResult::Win,
            (_, true, _) => SeatResult::Loss,
            (_, _, Ending::Unfinished) => SeatResult::Unfinished,
            _ => SeatResult::Draw,
        }
    }

    /// The seat that won, or the lower of two partners.
    #[inline]
    pub fn winner(&self) -> Option<Seat> {
        (self.winners != 0).then(|| Seat::from_index(self.winners.trailing_zeros() as usize))
    }

    /// The seat that forfeited, and why.
    #[inline]
    pub fn forfeit(&self) -> Option<(Seat, ForfeitReason)> {
        match self.ending {
            Ending::Forfeit(seat, reason) => Some((seat, reason)),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn is_won_by(&self, seat: Seat) -> bool {
        self.winners >> seat.index() & 1 == 1
    }

    #[inline]
    pub(crate) fn is_lost_by(&self, seat: Seat) -> bool {
        self.losers >> seat.index() & 1 == 1
    }

    /// Whether a game at a table of `seats` could end so.
    pub(crate) fn fits(&self, seats: usize) -> bool {
        self.winners & self.losers == 0
            && self.winner().is_none_or(|seat| seat.index() < seats)
            && self.forfeit().is_none_or(|(seat, _)| seat.index() < seats)
    }

    #[inline]
    pub(crate) fn ending(&self) -> Ending {
        self.ending
    }
}

/// A bit for each seat on the side of `seat`.
fn side_of(seat: Seat, sides: usize) -> u8 {
    if sides == 2 { 0b0101 << (seat.index() % 2) } else { 1 << seat.index() }
}

impl Ending {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Ending::Win => "win",
            Ending::Draw => "draw",
            Ending::Unfinished => "unfinished",
            Ending::Forfeit(..) => "forfeit",
        }
    }
}

impl SeatResult {
    #[inline]
    pub(crate) fn half_points(self) -> u32 {
        match self {
            SeatResult::Win => 2,
            SeatResult::Draw | SeatResult::Unfinished => 1,
            SeatResult::Loss => 0,
        }
    }

    /// A win is 1, a loss is -1, and anything else is 0.
    #[inline]
    pub(crate) fn reward(self) -> i8 {
        self.half_points() as i8 - 1
    }
}

impl ForfeitReason {
    pub(crate) const ALL: [ForfeitReason; 4] = [
        ForfeitReason::Illegal,
        ForfeitReason::Timeout,
        ForfeitReason::Crash,
        ForfeitReason::Protocol,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            ForfeitReason::Illegal => "illegal",
            ForfeitReason::Timeout => "timeout",
            ForfeitReason::Crash => "crash",
            ForfeitReason::Protocol => "protocol",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::SeatResult::{Draw, Loss, Win};
    use super::*;

    fn results(outcome: Outcome, seats: usize) -> Vec<SeatResult> {
        Seat::all(seats).map(|seat| outcome.result(seat)).collect()
    }

    #[test]
    fn a_forfeit_gives_one_opposing_side_the_win_and_several_a_draw() {
        let by =
            |index, sides| Outcome::forfeited(Seat::from_index(index), ForfeitReason::Crash, sides);
        assert_eq!(results(by(0, 2), 2), [Loss, Win]);
        assert_eq!(results(by(1, 3), 3), [Draw, Loss, Draw]);
        assert_eq!(results(by(3, 2), 4), [Win, Loss, Win, Loss]);
        assert_eq!(by(2, 2).winner(), Some(Seat::from_index(1)));
        assert_eq!(by(2, 4).winner(), None);
    }

    #[test]
    fn partners_win_together_and_the_lower_seat_is_named() {
        let outcome = Outcome::partners_win(Seat::from_index(3));
        assert_eq!(results(outcome, 4), [Loss, Win, Loss, Win]);
        assert_eq!(outcome.winner(), Some(Seat::from_index(1)));
    }
}
