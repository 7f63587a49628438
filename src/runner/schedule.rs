//! Who sits where in each game of a run.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::game::{MAX_SEATS, Seat};

/// How players take their seats from game to game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Seats {
    /// Play each deal once with each player first
    #[default]
    Rotate,
    /// Seat the players as named, with a new deal each game
    Fixed,
}

/// One of `count` shares of a run's deals: those that leave `index - 1` when divided by `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Shard = Shard { index: 1, count: 1 };
    /// Slurm's default limit on an array is 1,001 tasks.
    pub(crate) const MAX_COUNT: u64 = 1000;

    /// How many of the first `deals` deals of a run are this shard's.
    pub(crate) fn share_of(self, deals: u64) -> u64 {
        deals.saturating_sub(self.index - 1).div_ceil(self.count)
    }

    /// The number in the whole run of this shard's deal `nth`, counting from 0.
    #[inline]
    pub(crate) fn deal(self, nth: u64) -> u64 {
        nth * self.count + (self.index - 1)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let numbers = text.split('/').map(|part| part.trim().parse().ok()).collect_tuple();
        match numbers {
            Some((Some(index @ 1..), Some(count @ ..=Shard::MAX_COUNT))) if index <= count => {
                Ok(Shard { index, count })
            }
            _ => Err(format!(
                "write a shard as I/N, with I from 1 to N, and N at most {}",
                Shard::MAX_COUNT
            )),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Shard, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        shard.to_string()
    }
}

/// For each seat of one game, the player that takes it, by its place in the run's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lineup {
    players: [u16; MAX_SEATS],
    rotation: u16,
}

impl Lineup {
    #[inline]
    pub(crate) fn player(&self, seat: Seat) -> usize {
        self.players[seat.index()].into()
    }

    /// Whether all its players are among those that `is_left` marks.
    pub(crate) fn is_among(&self, is_left: &[bool]) -> bool {
        self.players.iter().all(|&player| is_left[usize::from(player)])
    }

    /// How many games the same table has played before this one in its deal.
    pub(crate) fn rotation(&self) -> usize {
        self.rotation.into()
    }
}

/// The games of a run, ordered by deal, then pairing, then rotation.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    pub(crate) players: usize,
    pub(crate) seats: usize,
    pub(crate) sides: usize,
    pub(crate) shard: Shard,
    /// The games of one deal, for each seating order round the table. Deals cycle through these.
    orders: Arc<[Vec<Lineup>]>,
    /// The listed openings, which deals cycle through. If there are none, the game deals its own.
    openings: Arc<[String]>,
    rotations: u64,
    sampled_deals: u64,
}

impl Schedule {
    /// Each of the `pairings`, of which there is at least one, lists a player for each side.
    pub(crate) fn new(
        pairings: &[Vec<usize>],
        seats: usize,
        rule: Seats,
        shard: Shard,
    ) -> Schedule {
        let sides = pairings[0].len();
        let (orders, rotations) = match rule {
            Seats::Rotate => (usize::MAX, sides),
            Seats::Fixed => (1, 1),
        };
        let games_in = |followers: Vec<usize>| -> Vec<Lineup> {
            let order: Vec<usize> = [0].into_iter().chain(followers).collect();
            let lineup = |(pairing, rotation): (&Vec<usize>, usize)| {
                let player = |seat| pairing[order[(seat + rotation) % sides]] as u16;
                Lineup { players: std::array::from_fn(player), rotation: rotation as u16 }
            };
            pairings.iter().cartesian_product(0..rotations).map(lineup).collect()
        };
        Schedule {
            players: pairings.iter().flatten().max().map_or(0, |last| last + 1),
            seats,
            sides,
            shard,
            orders: (1..sides).permutations(sides - 1).take(orders).map(games_in).collect(),
            openings: Arc::default(),
            rotations: rotations as u64,
            sampled_deals: (1000 / (pairings.len() * rotations) as u64).max(4),
        }
    }

    pub(crate) fn with_openings(self, openings: &[String]) -> Schedule {
        Schedule { openings: openings.into(), ..self }
    }

    pub(crate) fn of_shard(&self, shard: Shard) -> Schedule {
        Schedule { shard, ..self.clone() }
    }

    pub(crate) fn openings(&self) -> &[String] {
        &self.openings
    }

    /// The place in the list of the opening that `deal` starts from, if there is a list.
    #[inline]
    pub(crate) fn opening_of(&self, deal: u64) -> Option<usize> {
        deal.checked_rem(self.openings.len() as u64).map(|index| index as usize)
    }

    /// The moves that the list makes at the start of `deal`.
    pub(crate) fn opening_moves(&self, deal: u64) -> &str {
        self.opening_of(deal).map_or("", |index| &self.openings[index])
    }

    #[inline]
    pub(crate) fn games_per_deal(&self) -> usize {
        self.orders[0].len()
    }

    /// The games that `player` has in each deal.
    pub(crate) fn games_per_deal_of(&self, player: usize) -> u64 {
        self.orders[0].iter().filter(|lineup| lineup.players.contains(&(player as u16))).count()
            as u64
    }

    /// The games in each deal that `player` has in `seat`.
    pub(crate) fn games_per_deal_in_seat(&self, player: usize, seat: Seat) -> u64 {
        self.orders[0].iter().filter(|lineup| lineup.player(seat) == player).count() as u64
    }

    /// The games of a deal.
    #[inline]
    pub(crate) fn lineups(&self, deal: u64) -> &[Lineup] {
        match &self.orders[..] {
            [only] => only,
            orders => &orders[(deal % orders.len() as u64) as usize],
        }
    }

    /// The number that a game would have if its pairing were the only one. Dice go by this, so
    /// that who else takes part changes none of a pairing's games.
    #[inline]
    pub(crate) fn number_in_pairing(&self, fixture: Fixture<'_>) -> u64 {
        fixture.deal * self.rotations + u64::from(fixture.lineup.rotation)
    }

    /// Whether a deal is among the first few, whose games are timed and compared for repeats.
    #[inline]
    pub(crate) fn is_sampled(&self, deal: u64) -> bool {
        deal < self.sampled_deals
    }

    /// The game that follows this shard's first `skipped`.
    pub(crate) fn fixture(&self, skipped: u64) -> Fixture<'_> {
        self.fixtures(skipped).next().expect("a schedule has no end")
    }

    /// How many of this shard's games come before `game`, if that is one of them.
    pub(crate) fn place_of(&self, game: u64) -> Option<u64> {
        let per_deal = self.games_per_deal() as u64;
        let (deal, position) = (game / per_deal, game % per_deal);
        (deal % self.shard.count == self.shard.index - 1)
            .then(|| deal / self.shard.count * per_deal + position)
    }

    /// This shard's games in order, from the one that follows its first `skipped`.
    #[inline]
    pub(crate) fn fixtures(&self, skipped: u64) -> impl Iterator<Item = Fixture<'_>> {
        let per_deal = self.games_per_deal();
        let mut deal = self.shard.deal(skipped / per_deal as u64);
        let mut position = (skipped % per_deal as u64) as usize;
        std::iter::repeat_with(move || {
            if position == per_deal {
                (deal, position) = (deal + self.shard.count, 0);
            }
            let game = deal * per_deal as u64 + position as u64;
            let lineup = &self.lineups(deal)[position];
            position += 1;
            Fixture { game, deal, lineup }
        })
    }
}

/// One game of a run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fixture<'a> {
    pub(crate) game: u64,
    pub(crate) deal: u64,
    pub(crate) lineup: &'a Lineup,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rotation_goes_through_every_seating_once() {
        for (sides, seatings) in [(2, 2), (3, 6), (4, 24)] {
            let schedule =
                Schedule::new(&[(0..sides).collect()], sides, Seats::Rotate, Shard::WHOLE);
            let seen = schedule.fixtures(0).take(seatings).map(|fixture| fixture.lineup.players);
            assert_eq!(seen.unique().count(), seatings);
        }
    }

    #[test]
    fn shards_share_out_whole_deals_and_leave_none() {
        let mut games = Vec::new();
        for index in 1..=3 {
            let shard = Shard { index, count: 3 };
            let schedule = Schedule::new(&[vec![0, 1]], 2, Seats::Rotate, shard);
            let own = schedule.fixtures(0).take(2 * shard.share_of(7) as usize);
            games.extend(own.inspect(|game| assert_eq!(game.deal % 3, index - 1)).map(|f| f.game));
        }
        assert_eq!(games.into_iter().sorted().collect_vec(), (0..14).collect_vec());
    }
}
