//! Ratings on a fixed scale: as text, as JSON and as CSV.

use std::fmt;

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::registry::{PlayerInfo, Scale};
use crate::report::figures::percent;
use crate::report::tables::Columns;
use crate::runner::Tally;
use crate::stats::{Elo, Misfit, Placement};
use crate::store::{Cell, Sheet};
use crate::text::{counted, grouped, printable};

/// A rating may lie this far beyond the outermost anchors without a warning, as theirs are inexact.
const SLACK: f64 = 35.0;
/// The share of unfinished games that draws a warning. Weak anchors cause a few against anyone.
const MOST_UNFINISHED: f64 = 0.05;

/// The result of a [`Rating`](crate::Rating). It displays as the table that `parlour rate` prints,
/// and serialises as its JSON.
#[derive(Clone, Debug)]
pub struct Rated {
    pub(super) scale: Scale,
    pub(super) seed: u64,
    pub(super) players: Vec<RatedPlayer>,
}

/// One player's place on the scale.
#[derive(Clone, Debug)]
pub struct RatedPlayer {
    label: String,
    spec: String,
    placement: Placement,
    /// Its games against each anchor, in which it is the first player.
    tallies: Vec<Tally>,
}

impl RatedPlayer {
    pub(super) fn new(info: &PlayerInfo, placement: Placement, tallies: Vec<Tally>) -> RatedPlayer {
        RatedPlayer { label: info.label.clone(), spec: info.spec.clone(), placement, tallies }
    }

    /// What the results call it.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Its rating. Far beyond the anchors, it has only one end of an interval.
    pub fn rating(&self) -> Elo {
        self.placement.rating
    }

    /// The games that it played.
    pub fn games(&self) -> u64 {
        self.tallies.iter().map(Tally::games).sum()
    }

    fn forfeits(&self) -> u64 {
        self.tallies.iter().map(|tally| tally.players[0].forfeit_count()).sum()
    }

    fn warnings(&self, scale: &Scale) -> Vec<String> {
        let (label, Elo { low, high, .. }) = (&self.label, self.rating());
        let (first, last) = (&scale.anchors[0], &scale.anchors[scale.anchors.len() - 1]);
        let below =
            high.filter(|&high| high < first.rating - SLACK).map(|_| ("below the weakest", first));
        let above =
            low.filter(|&low| low > last.rating + SLACK).map(|_| ("above the strongest", last));
        let beyond = below.or(above).map(|(place, anchor)| {
            format!(
                "{label} lies {place} anchor, {}, where the scale is not calibrated",
                anchor.player
            )
        });
        let misfit = self.placement.misfit().map(|Misfit { anchors, score, expected }| {
            let opponents = match anchors[..] {
                [only] => scale.anchors[only].player.clone(),
                _ if score < expected => "weaker anchors".to_owned(),
                _ => "stronger anchors".to_owned(),
            };
            format!(
                "{label}'s results do not fit one number: it scored {} against {opponents}, where its \
                 rating implies {}. The rating tells only where it breaks even",
                percent(score),
                percent(expected)
            )
        });
        let fault = self.tallies.iter().find_map(|tally| tally.players[0].first_fault.as_ref());
        let forfeits = fault.map(|(_, fault)| {
            let games = counted(self.forfeits(), "game");
            format!(
                "{label} forfeited {games}, and its rating counts them as lost. In one: {fault}"
            )
        });
        let unfinished: u64 = self.tallies.iter().map(|tally| tally.unfinished).sum();
        let unfinished = (unfinished as f64 > MOST_UNFINISHED * self.games() as f64).then(|| {
            format!(
                "{} of {label}'s games were unfinished, and count as drawn",
                grouped(unfinished)
            )
        });
        [forfeits, unfinished, misfit, beyond].into_iter().flatten().collect()
    }

    fn opponents(&self, scale: &Scale) -> Sheet {
        let rows =
            scale.anchors.iter().zip(&self.tallies).enumerate().map(|(at, (anchor, tally))| {
                let score = tally.players[0].half_points.sum() as f64 / (2 * tally.games()) as f64;
                let (score, expected) =
                    (Cell::rate(score), Cell::rate(self.placement.expected(at)));
                vec![
                    anchor.player.as_str().into(),
                    whole(Some(anchor.rating)),
                    tally.games().into(),
                    score,
                    expected,
                ]
            });
        Sheet::new("anchor,rating,games,score_rate,expected_score_rate".split(','), rows)
    }
}

impl Rated {
    /// The name of the scale, with its version.
    pub fn scale(&self) -> &str {
        &self.scale.name
    }

    /// The seed, whether it was given or chosen.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The players, as they were named.
    pub fn players(&self) -> &[RatedPlayer] {
        &self.players
    }

    /// Whatever qualifies these ratings, as sentences.
    pub fn warnings(&self) -> Vec<String> {
        self.players.iter().flat_map(|player| player.warnings(&self.scale)).collect()
    }

    /// A row for each player.
    pub(crate) fn sheet(&self) -> Sheet {
        let row = |player: &RatedPlayer| {
            let Elo { value, low, high } = player.rating();
            let mut row = vec![player.label.as_str().into()];
            row.extend([value, low, high].map(whole));
            row.extend([player.games(), player.forfeits()].map(Cell::from));
            row.push(Cell::Flag(player.placement.misfit().is_none()));
            row.extend([self.scale().into(), player.spec.as_str().into(), self.seed.into()]);
            row
        };
        let columns =
            "player,rating,rating_low,rating_high,games,forfeits,fits,scale,player_spec,seed";
        Sheet::new(columns.split(','), self.players.iter().map(row))
    }

    fn to_json(&self) -> Value {
        let mut players = self.sheet().to_json();
        for (at, player) in self.players.iter().enumerate() {
            players[at]["opponents"] = player.opponents(&self.scale).to_json();
        }
        let Scale { name, game, .. } = &self.scale;
        json!({"scale": name, "game": game, "seed": self.seed, "players": players, "warnings": self.warnings()})
    }
}

fn whole(rating: Option<f64>) -> Cell {
    rating.map(|rating| Cell::Integer(rating.round() as i128)).into()
}

impl Serialize for Rated {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}

impl fmt::Display for Rated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Scale { name, game, anchors } = &self.scale;
        let table = Columns::of(&self.players)
            .add("Player", |player| player.label.clone())
            .add("Rating", |player| player.rating().value.map_or("-".into(), |it| it.to_string()))
            .add("95% interval", |player| match player.rating() {
                Elo { low: Some(low), high: Some(high), .. } => format!("{low} to {high}"),
                Elo { low: Some(low), .. } => format!("above {low}"),
                Elo { high, .. } => high.map_or("-".into(), |high| format!("below {high}")),
            })
            .add("Games", |player| grouped(player.games()))
            .add_if_any("Forfeits", RatedPlayer::forfeits)
            .build();
        let ends = [&anchors[0], &anchors[anchors.len() - 1]];
        let ends = ends.iter().map(|it| format!("{} is {}", it.player, it.rating)).join(" and ");
        writeln!(
            f,
            "{game} on the scale {name}, seed {}\n\n{table}\nOn this scale, {ends}.",
            self.seed
        )?;
        self.warnings()
            .iter()
            .try_for_each(|warning| writeln!(f, "Warning: {}", printable(warning)))
    }
}
