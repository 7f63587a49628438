//! A tournament's ratings and head-to-head results, as the rows of their CSV files.

use itertools::Itertools;

use super::folder::CROSS_TABLE;
use super::sheet::{Cell, Sheet};
use super::summary::Summary;

/// The games that set one player against another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HeadToHead {
    pub(crate) games: u64,
    pub(crate) wins: u64,
    pub(crate) draws: u64,
    pub(crate) losses: u64,
    pub(crate) unfinished: u64,
}

impl HeadToHead {
    pub(crate) fn score_rate(&self) -> f64 {
        (2 * self.wins + self.draws + self.unfinished) as f64 / (2 * self.games) as f64
    }
}

impl Summary {
    /// The players by their places in the run's list, best first.
    pub(crate) fn ranking(&self) -> Vec<usize> {
        let merit = |&index: &usize| {
            let player = &self.players()[index];
            let score = player.adjusted_score.map_or(player.score_rate, |score| score.value);
            player.elo.value.filter(|_| self.ratings.is_some()).unwrap_or(score)
        };
        (0..self.players().len()).sorted_by(|a, b| merit(b).total_cmp(&merit(a))).collect()
    }

    /// How `player` did against `opponent`, if they met in a tournament.
    pub(crate) fn head_to_head(&self, player: usize, opponent: usize) -> Option<HeadToHead> {
        let tally = &self.manifest.tally;
        let [wins, level, losses] = tally.pairs.as_ref()?.between(player, opponent);
        let unfinished =
            tally.players[player].unfinished_with.get(&opponent).map_or(0, |&it| it.min(level));
        let games = wins + level + losses;
        (games > 0).then_some(HeadToHead {
            games,
            wins,
            draws: level - unfinished,
            losses,
            unfinished,
        })
    }

    pub(super) fn tournament_sheets(&self) -> [(&'static str, Sheet); 3] {
        [
            ("pairings.csv", self.pairings_sheet()),
            ("ratings.csv", self.ratings_sheet()),
            (CROSS_TABLE, self.cross_sheet()),
        ]
    }

    fn label(&self, player: usize) -> Cell {
        self.players()[player].label.as_str().into()
    }

    pub(super) fn pairings_sheet(&self) -> Sheet {
        let players = 0..self.players().len();
        let rows = players.clone().cartesian_product(players).filter_map(|(player, opponent)| {
            let met = self.head_to_head(player, opponent)?;
            let mut cells = vec![self.label(player), self.label(opponent)];
            cells.extend(
                [met.games, met.wins, met.draws, met.losses, met.unfinished].map(Cell::from),
            );
            cells.push(Cell::rate(met.score_rate()));
            Some(cells)
        });
        Sheet::new("player,opponent,games,wins,draws,losses,unfinished,score_rate".split(','), rows)
    }

    pub(super) fn ratings_sheet(&self) -> Sheet {
        let rated = self.ranking().into_iter().zip(1..).map(|(index, rank)| {
            let player = &self.players()[index];
            let mut cells = vec![Cell::from(rank), self.label(index)];
            cells.extend(player.elo.cells());
            cells.extend([
                player.bound.map_or(Cell::Empty, |bound| bound.name().into()),
                Cell::Flag(false),
                Cell::Empty,
                Cell::rate(self.ratings.as_ref().and_then(|it| it.players[index].superiority)),
            ]);
            cells
        });
        let disqualified =
            self.manifest.plan.disqualified().iter().sorted_by_key(|it| &it.player).map(|it| {
                let mut cells = vec![Cell::Empty; 9];
                (cells[1], cells[6]) = (it.player.as_str().into(), Cell::Flag(true));
                cells[7] = it.brief_reason().into();
                cells
            });
        Sheet::new(
            "rank,player,elo,elo_low,elo_high,bound,disqualified,reason,superiority".split(','),
            rated.chain(disqualified),
        )
    }

    fn cross_sheet(&self) -> Sheet {
        let ranking = self.ranking();
        let row = |&player: &usize| {
            let score = |&opponent: &usize| {
                Cell::rate(self.head_to_head(player, opponent).map(|met| met.score_rate()))
            };
            [self.label(player)].into_iter().chain(ranking.iter().map(score)).collect()
        };
        let opponents = ranking.iter().map(|&opponent| self.players()[opponent].label.as_str());
        Sheet::new(["player"].into_iter().chain(opponents), ranking.iter().map(row))
    }
}

impl crate::stats::Elo {
    pub(super) fn cells(self) -> [Cell; 3] {
        [self.value, self.low, self.high].map(|elo| Cell::decimal(elo, 2))
    }
}
