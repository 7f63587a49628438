//! Who beat whom, kept so that ratings can allow for shared deals.

use serde::{Deserialize, Serialize};

/// How one player fared against another that sat after it: wins, level games and losses.
pub(crate) type Results = [u64; 3];

/// The results of every ordered pair, summed apart over groups of deals.
///
/// Deals take the groups in turn. Groups are independent of each other however the games of a
/// deal are related, so their spread measures the error of anything computed from the sums.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pairs {
    players: usize,
    /// Each has the pair `(earlier, later)` at `earlier * players + later`, or is empty until a
    /// deal falls in it.
    groups: Vec<Vec<Results>>,
}

impl Pairs {
    pub(crate) fn new(players: usize) -> Pairs {
        Pairs { players, groups: Vec::new() }
    }

    pub(crate) fn players(&self) -> usize {
        self.players
    }

    /// Fewer for a large field, which keeps `run.json` small.
    fn most_groups(&self) -> usize {
        (32_768 / self.players.pow(2)).clamp(32, 1024)
    }

    /// The group of a deal, by `earlier * players + later`.
    #[inline]
    pub(crate) fn group_of(&mut self, deal: u64) -> &mut [Results] {
        let index = (deal % self.most_groups() as u64) as usize;
        if self.groups.get(index).is_none_or(Vec::is_empty) {
            self.groups.resize(self.groups.len().max(index + 1), Vec::new());
            self.groups[index] = vec![[0; 3]; self.players.pow(2)];
        }
        &mut self.groups[index]
    }

    /// The groups that hold a game.
    pub(super) fn groups(&self) -> impl Iterator<Item = &[Results]> {
        self.numbered_groups().map(|(_, group)| group)
    }

    fn numbered_groups(&self) -> impl Iterator<Item = (u64, &[Results])> {
        let groups = (0..).zip(self.groups.iter().map(Vec::as_slice));
        groups.filter(|(_, group)| group.iter().any(|it| *it != [0; 3]))
    }

    /// The results of `earlier` in all the games in which it sat before `later`.
    pub(super) fn seated(&self, earlier: usize, later: usize) -> Results {
        let cells =
            self.groups.iter().filter_map(|group| group.get(earlier * self.players + later));
        cells.copied().fold([0; 3], add)
    }

    /// The results of `player` against `opponent`, from any seat.
    pub(crate) fn between(&self, player: usize, opponent: usize) -> Results {
        let [losses, level, wins] = self.seated(opponent, player);
        add(self.seated(player, opponent), [wins, level, losses])
    }

    /// The games between `first` and `second` alone, as players 0 and 1.
    pub(super) fn of_two(&self, first: usize, second: usize) -> Pairs {
        let mut two = Pairs::new(2);
        for (index, group) in self.numbered_groups() {
            let cell = |earlier: usize, later: usize| group[earlier * self.players + later];
            two.group_of(index)[1..3].copy_from_slice(&[cell(first, second), cell(second, first)]);
        }
        two
    }

    pub(crate) fn merge(&mut self, other: &Pairs) {
        for (index, group) in other.numbered_groups() {
            self.group_of(index)
                .iter_mut()
                .zip(group)
                .for_each(|(sum, &more)| *sum = add(*sum, more));
        }
    }

    /// Whether this could be the count of `games` games between `players` players.
    pub(crate) fn fits(&self, players: usize, games: u64) -> bool {
        self.players == players
            && self.groups.len() <= self.most_groups()
            && self.groups.iter().all(|group| group.is_empty() || group.len() == players.pow(2))
            && self.groups.iter().flatten().flatten().all(|&count| count <= games)
    }
}

/// A group of zeros, as format 1 stores it, equals an empty one.
impl PartialEq for Pairs {
    fn eq(&self, other: &Pairs) -> bool {
        self.players == other.players && self.numbered_groups().eq(other.numbered_groups())
    }
}

fn add(sum: Results, more: Results) -> Results {
    std::array::from_fn(|index| sum[index] + more[index])
}
