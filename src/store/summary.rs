//! A run's tally as rates and intervals: the rows of its small CSV files.

use serde_json::{Value, json};

use super::estimates::Estimates;
use super::manifest::Manifest;
use super::plan::Disqualified;
use super::sheet::{Cell, Sheet};
use crate::game::Seat;
use crate::runner::{Schedule, Seats};
use crate::stats::{Bound, Decision, Elo, Rate, Ratings};

/// The results of a run. It displays as the tables that the command line prints.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub(crate) manifest: Manifest,
    players: Vec<PlayerSummary>,
    seats: Vec<SeatSummary>,
    pub(crate) ratings: Option<Ratings>,
}

/// One player's results: a row of `summary.csv`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayerSummary {
    /// What the player is called.
    pub label: String,
    /// The sum of its wins, draws, losses and unfinished games.
    pub games: u64,
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
    /// Games that a limit stopped.
    pub unfinished: u64,
    /// Those of its losses that were its own fault.
    pub forfeits: u64,
    /// Wins as a share of games.
    pub win_rate: Rate,
    /// The same, with a half for each draw or unfinished game.
    pub score_rate: f64,
    /// The mean length of its games.
    pub mean_turns: f64,
    /// Its rating in a tournament, and otherwise its lead over a single opponent.
    pub elo: Elo,
    /// Set where the games put only a bound on its rating.
    pub bound: Option<Bound>,
    /// The mean time that it took over a turn, in the first thousand games or so.
    pub seconds_per_turn: Option<f64>,
    /// Its `score_rate` with the luck of the cards taken out, in a run that measures luck. It has no
    /// bias, and so may stray a little past 0 or 1.
    pub adjusted_score: Option<Rate>,
    /// The interval of `score_rate`, from which that of `elo` comes outside a tournament.
    pub(crate) score: Rate,
    /// Its win rate in the first seat of each side, where it sat there.
    pub(crate) win_rate_by_seat: Vec<Option<f64>>,
}

impl PlayerSummary {
    /// The score that a verdict rests on.
    pub(crate) fn judged_score(&self) -> Rate {
        self.adjusted_score.unwrap_or(self.score)
    }
}

/// One seat's results: a row of `seats.csv`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SeatSummary {
    /// The seat.
    pub seat: Seat,
    /// Games won from it. Partners both count a win.
    pub wins: u64,
    /// Wins as a share of games.
    pub win_rate: Rate,
}

impl Summary {
    pub(crate) fn new(manifest: &Manifest) -> Summary {
        let schedule = manifest.plan.schedule();
        let mut players: Vec<_> =
            (0..schedule.players).map(|index| player(manifest, &schedule, index)).collect();
        let (anchor, seats_change) = (manifest.plan.anchor(), manifest.plan.seats == Seats::Rotate);
        let ratings = manifest
            .tally
            .pairs
            .as_ref()
            .and_then(|pairs| Ratings::fit(pairs, manifest.tally.deals, anchor, seats_change));
        for (player, rating) in players.iter_mut().zip(ratings.iter().flat_map(|it| &it.players)) {
            (player.elo, player.bound) = (rating.elo, rating.bound);
        }
        let seat = |seat: Seat| SeatSummary {
            seat,
            wins: manifest.tally.seat_wins[seat.index()].sum(),
            win_rate: Estimates::new(manifest, &schedule).seat_win_rate(seat),
        };
        let seats = Seat::all(schedule.seats).map(seat).collect();
        Summary { manifest: manifest.clone(), players, seats, ratings }
    }

    /// The players, in the order named.
    pub fn players(&self) -> &[PlayerSummary] {
        &self.players
    }

    /// The seats, from the first.
    pub fn seats(&self) -> &[SeatSummary] {
        &self.seats
    }

    /// The number of games played.
    pub fn games(&self) -> u64 {
        self.manifest.games_done
    }

    /// The number of games that a limit stopped.
    pub fn unfinished(&self) -> u64 {
        self.manifest.tally.unfinished
    }

    /// The mean length of a game.
    pub fn mean_turns(&self) -> f64 {
        share(self.manifest.tally.lengths.sum(), self.games()).unwrap_or(0.0)
    }

    /// The seed that repeats the run.
    pub fn seed(&self) -> u64 {
        self.manifest.plan.seed
    }

    /// The player that a comparison advises. There is none unless the test has ended, the interval
    /// agrees with it, and no warning puts the result in question.
    pub fn preferred(&self) -> Option<&PlayerSummary> {
        let (test, decision) = self.manifest.plan.test().zip(self.manifest.decision())?;
        (test.is_borne_out(decision, self.players[0].judged_score()) && !self.is_in_question())
            .then(|| &self.players[usize::from(decision != Decision::Stronger)])
    }

    pub(crate) fn games_per_second(&self) -> Option<f64> {
        Some(self.games() as f64 / self.manifest.timings.seconds).filter(|speed| speed.is_finite())
    }

    /// The small CSV files of the run folder, by name.
    pub(crate) fn sheets(&self) -> Vec<(&'static str, Sheet)> {
        let lengths = self.manifest.tally.lengths.iter();
        let lengths = lengths.map(|(turns, games)| vec![turns.into(), games.into()]);
        let mut sheets = vec![
            ("summary.csv", self.players_sheet()),
            ("seats.csv", self.seats_sheet()),
            ("lengths.csv", Sheet::new(["turns", "games"], lengths)),
        ];
        sheets.extend(
            self.manifest.plan.tournament().into_iter().flat_map(|_| self.tournament_sheets()),
        );
        sheets.extend(self.openings_sheet().map(|sheet| ("openings.csv", sheet)));
        sheets
    }

    pub(crate) fn players_sheet(&self) -> Sheet {
        const COLUMNS: &str = "player,games,wins,draws,losses,unfinished,forfeits,\
            win_rate,win_rate_low,win_rate_high,score_rate,elo,elo_low,elo_high,mean_turns,\
            player_spec,game_spec,seed,first_seat_win_rate,\
            adjusted_score_rate,adjusted_low,adjusted_high";
        let plan = &self.manifest.plan;
        let rows = self.players.iter().zip(&plan.players).map(|(row, info)| {
            let counts = [row.games, row.wins, row.draws, row.losses, row.unfinished, row.forfeits];
            let mut cells = vec![row.label.as_str().into()];
            cells.extend(counts.map(Cell::from));
            cells.extend(self.rate_cells(row.win_rate));
            cells.push(Cell::rate(self.if_played(row.score_rate)));
            cells.extend(row.elo.cells());
            cells.push(Cell::decimal(self.if_played(row.mean_turns), 4));
            cells.extend([
                info.spec.as_str().into(),
                plan.game.spec.as_str().into(),
                plan.seed.into(),
                Cell::rate(self.if_played(self.seats[0].win_rate.value)),
            ]);
            cells.extend(Cell::interval(row.adjusted_score));
            cells
        });
        Sheet::new(COLUMNS.split(','), rows)
    }

    fn seats_sheet(&self) -> Sheet {
        let rows = self.seats.iter().map(|row| {
            let counts = [row.seat.number() as u64, self.games(), row.wins].map(Cell::from);
            counts.into_iter().chain(self.rate_cells(row.win_rate)).collect()
        });
        Sheet::new("seat,games,wins,win_rate,win_rate_low,win_rate_high".split(','), rows)
    }

    fn rate_cells(&self, rate: Rate) -> [Cell; 3] {
        [rate.value, rate.low, rate.high].map(|value| Cell::rate(self.if_played(value)))
    }

    /// A mean has no value until a game has been played.
    fn if_played(&self, mean: f64) -> Option<f64> {
        (self.games() > 0).then_some(mean)
    }

    /// What `--format json` prints.
    pub(crate) fn to_json(&self) -> Value {
        let mut json = json!({
            "game_spec": self.manifest.plan.game.spec,
            "seed": self.seed(),
            "status": self.manifest.status,
            "games": self.games(),
            "unfinished": self.unfinished(),
            "mean_turns": Cell::decimal(self.if_played(self.mean_turns()), 4).to_json(),
            "seconds": self.manifest.timings.seconds,
            "games_per_second": self.games_per_second(),
            "players": self.players_sheet().to_json(),
            "seats": self.seats_sheet().to_json(),
        });
        for (index, player) in self.players.iter().enumerate() {
            json["players"][index]["seconds_per_turn"] = player.seconds_per_turn.into();
        }
        if let Some(llr) = self.manifest.llr(&self.manifest.tally) {
            let schedule = self.manifest.plan.schedule();
            json["verdict"] = json!(self.manifest.decision());
            json["llr"] = llr.into();
            json["superiority"] = Estimates::new(&self.manifest, &schedule).superiority().into();
            json["prefer"] = self.preferred().map(|player| player.label.as_str()).into();
        }
        if let Some(openings) = self.openings_sheet() {
            json["openings"] = openings.to_json();
        }
        if let Some(tournament) = self.manifest.plan.tournament() {
            let first_mover =
                self.ratings.as_ref().and_then(|it| it.first_mover).unwrap_or_default();
            let first_mover =
                Sheet::new(["elo", "elo_low", "elo_high"], [first_mover.cells().into()]);
            json["first_mover"] = first_mover.to_json()[0].take();
            json["ratings"] = self.ratings_sheet().to_json();
            json["pairings"] = self.pairings_sheet().to_json();
            let brief = |it: &Disqualified| json!({"player": it.player, "spec": it.spec, "reason": it.reason});
            json["disqualified"] = tournament.disqualified.iter().map(brief).collect();
        }
        json["repeat_rate"] = Cell::rate(self.repeat_rate()).to_json();
        json["warnings"] = self.warnings().into();
        json
    }
}

fn player(manifest: &Manifest, schedule: &Schedule, index: usize) -> PlayerSummary {
    let (tally, deals) = (&manifest.tally.players[index], manifest.tally.deals);
    let per_deal = schedule.games_per_deal_of(index);
    let (games, wins) = (deals * per_deal, tally.wins.sum());
    let estimates = Estimates::new(manifest, schedule);
    let score = estimates.score(index);
    let in_seat = |seat: Seat| {
        share(
            tally.wins_by_seat[seat.index()],
            deals * schedule.games_per_deal_in_seat(index, seat),
        )
    };
    PlayerSummary {
        label: manifest.plan.players[index].label.clone(),
        games,
        wins,
        draws: tally.draws,
        losses: games - wins - tally.draws - tally.unfinished,
        unfinished: tally.unfinished,
        forfeits: tally.forfeit_count(),
        win_rate: estimates.win_rate(index),
        score_rate: share(tally.half_points.sum(), 2 * games).unwrap_or(0.0),
        mean_turns: share(tally.turns, games).unwrap_or(0.0),
        elo: if schedule.sides == 2 { Elo::from_score(score) } else { Elo::default() },
        adjusted_score: estimates.adjusted_score(index),
        score,
        bound: None,
        seconds_per_turn: manifest.timings.thinking[index].seconds_per_turn(),
        win_rate_by_seat: Seat::all(schedule.sides).map(in_seat).collect(),
    }
}

fn share(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}
