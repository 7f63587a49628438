//! What Rack-O players threw away, as text, CSV and JSON.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::games::racko::Card;
use crate::lab::decisions::{Decision, cell_of};
use crate::registry::PlayerInfo;
use crate::report::figures::{interval, percent};
use crate::report::tables::Columns;
use crate::stats::{Moments, Rate};
use crate::store::{Cell, Sheet};
use crate::text::{counted, grouped, printable};

pub(super) const DECISIONS_FILE: &str = "decisions.csv";
const WORST_SHOWN: usize = 5;
/// Losses are summed as integers, in millionths of a win.
const SCALE: f64 = 1e6;

/// How the players of a Rack-O [`Grading`](crate::Grading) did. It displays as the tables that
/// `parlour grade` prints, and serialises as its JSON.
#[derive(Clone, Debug)]
pub struct RackoGrades {
    pub(super) game: String,
    pub(super) seed: u64,
    pub(super) worlds: u64,
    pub(super) players: Vec<PlayerLosses>,
    pub(super) warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) struct PlayerLosses {
    pub(super) label: String,
    spec: String,
    /// For each deal, the player's games and their whole loss.
    deals: BTreeMap<u64, (u64, f64)>,
    decisions: Vec<Decision>,
}

impl PlayerLosses {
    pub(super) fn new(PlayerInfo { label, spec, .. }: &PlayerInfo) -> PlayerLosses {
        let (deals, decisions) = Default::default();
        PlayerLosses { label: label.clone(), spec: spec.clone(), deals, decisions }
    }

    pub(super) fn add_game(&mut self, deal: u64, decisions: impl Iterator<Item = Decision>) {
        let (games, loss) = self.deals.entry(deal).or_default();
        *games += 1;
        self.decisions.extend(decisions.inspect(|decision| *loss += decision.loss));
    }

    pub(super) fn games(&self) -> u64 {
        self.deals.values().map(|(games, _)| games).sum()
    }

    /// The mean loss, with each deal as one sample. One deal alone gives no variance.
    fn loss_per_game(&self) -> Rate {
        let losses = self.deals.values().map(|&(games, loss)| (SCALE * loss / games as f64) as i64);
        let losses: Moments = losses.collect();
        match losses.mean(SCALE).map_or(Rate::UNKNOWN, |mean| mean.rate()) {
            rate if losses.count > 1 => Rate { low: rate.low.max(0.0), ..rate },
            Rate { value, .. } => Rate { value, low: 0.0, high: value.max(1.0) },
        }
    }

    fn worst(&self) -> Vec<&Decision> {
        let costly = self.decisions.iter().filter(|decision| decision.words.is_some());
        costly.k_smallest_by(WORST_SHOWN, |a, b| b.loss.total_cmp(&a.loss)).collect()
    }

    fn sheet_row(&self, decision: &Decision) -> Vec<Cell> {
        let card = |card: Option<Card>| card.map(|card| card.number() as u64).into();
        let place = [decision.game, decision.turn.into(), decision.seat.number() as u64];
        let mut cells = vec![self.label.as_str().into()];
        cells.extend(place.map(Cell::from));
        cells.extend([
            Cell::Text(decision.rack.cards().iter().join(" ")),
            card(decision.top),
            card(decision.drawn),
        ]);
        cells
            .extend(decision.actions.map_or(["forfeit".into(), Cell::Empty], |it| it.map(cell_of)));
        cells.push(Cell::rate(decision.loss));
        cells
    }
}

impl RackoGrades {
    /// Each player's label, with the chance of winning that it throws away in a game. The interval
    /// allows for the deals, and not for the judge's own errors.
    pub fn losses(&self) -> Vec<(&str, Rate)> {
        self.players.iter().map(|player| (player.label.as_str(), player.loss_per_game())).collect()
    }

    /// Whatever qualifies these figures, as sentences.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// A row for each player.
    pub(crate) fn summary(&self) -> Sheet {
        const COLUMNS: &str = "player,games,decisions,loss_per_game,loss_per_game_low,\
                               loss_per_game_high,player_spec,game_spec,seed,worlds";
        let row = |player: &PlayerLosses| {
            let counts = [player.games(), player.decisions.len() as u64];
            let mut cells = vec![player.label.as_str().into()];
            cells.extend(counts.map(Cell::from));
            cells.extend(Cell::interval(Some(player.loss_per_game())));
            cells.extend([&player.spec, &self.game].map(|spec| spec.as_str().into()));
            cells.extend([self.seed, self.worlds].map(Cell::from));
            cells
        };
        Sheet::new(COLUMNS.split(','), self.players.iter().map(row))
    }

    pub(super) fn decisions_sheet(&self) -> Sheet {
        let rows =
            self.players.iter().flat_map(|it| it.decisions.iter().map(|one| it.sheet_row(one)));
        decisions_sheet(rows)
    }
}

fn decisions_sheet(rows: impl Iterator<Item = Vec<Cell>>) -> Sheet {
    Sheet::new("player,game,turn,seat,rack,top,drawn,action,best,loss".split(','), rows)
}

/// One player's fields go at the top level. Several players go in a list under `players`.
impl Serialize for RackoGrades {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut rows = self.summary().to_json();
        for (index, player) in self.players.iter().enumerate() {
            let worst = player.worst().into_iter().map(|decision| player.sheet_row(decision));
            rows[index]["worst"] = decisions_sheet(worst).to_json();
        }
        let mut json: Value =
            if self.players.len() == 1 { rows[0].take() } else { json!({"players": rows}) };
        json["warnings"] = self.warnings.clone().into();
        json.serialize(serializer)
    }
}

impl fmt::Display for RackoGrades {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (game, worlds) = (printable(&self.game), counted(self.worlds, "world"));
        writeln!(f, "{game}: decisions against rollouts in {worlds}, seed {}\n", self.seed)?;
        let table = Columns::of(&self.players)
            .add("Player", |player| player.label.clone())
            .add("Games", |player| grouped(player.games()))
            .add("Decisions", |player| grouped(player.decisions.len() as u64))
            .add("Loss a game", |player| percent(player.loss_per_game().value))
            .add("95% interval", |player| interval(player.loss_per_game()))
            .build();
        writeln!(f, "{table}")?;
        for player in self.players.iter().filter(|player| !player.worst().is_empty()) {
            writeln!(f, "The worst decisions of {}:", printable(&player.label))?;
            for Decision { game, turn, rack, loss, words, .. } in player.worst() {
                let Some([played, best]) = words.as_deref() else { continue };
                let (loss, rack) = (percent(*loss), rack.cards().iter().format(" "));
                writeln!(f, "{loss:>8}  game {game}, turn {turn}, with {rack}")?;
                writeln!(f, "{:8}  chose to {played}; better to {best}", "")?;
            }
            writeln!(f)?;
        }
        writeln!(
            f,
            "A loss is the chance of winning that was thrown away. These figures are estimates."
        )?;
        self.warnings.iter().try_for_each(|warning| writeln!(f, "Warning: {}", printable(warning)))
    }
}
