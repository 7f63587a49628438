//! Grades as CSV and as JSON.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::grades::{Grades, PlayerGrades};
use super::sample::Phase;
use super::totals::Totals;
use crate::games::connect4::{Score, notation, positions};
use crate::lab::mark::{Blunder, Mark, Reply};
use crate::store::{Cell, Sheet};

const TOTALS: &str = "positions,optimal,blunders,forfeits,\
    optimal_rate,optimal_rate_low,optimal_rate_high,blunder_rate,blunder_rate_low,blunder_rate_high,\
    player_spec,seed,decisive_positions,\
    decisive_blunder_rate,decisive_blunder_rate_low,decisive_blunder_rate_high";
const MARKS: &str = "moves,score,plies,phase,move,move_score,best_moves,optimal,blunder,\
    forfeit_reason,decisive,kind,player,game,deal";

impl Grades {
    /// For each player, a row for all the positions, then one for each phase that has any.
    pub(crate) fn summary(&self) -> Sheet {
        self.totals_sheet("phase", &self.players, PlayerGrades::by_phase)
    }

    /// A row for each position of each player.
    pub(super) fn positions_sheet(&self) -> Sheet {
        marks_sheet(&self.players, |player| player.marks.iter().collect())
    }

    pub(super) fn losing_moves_sheet(&self) -> Sheet {
        marks_sheet(&self.players, PlayerGrades::losing_moves)
    }

    /// One player's fields go at the top level. Several players go in a list.
    fn to_json(&self) -> Value {
        let mut json = match &self.players[..] {
            [only] => self.player_json(only),
            all => json!({"players": Value::from_iter(all.iter().map(|it| self.player_json(it)))}),
        };
        if let Some(test) = self.paired_test() {
            json["comparison"] = json!({
                "positions": test.pairs,
                "only_first_blunders": test.only[0],
                "only_second_blunders": test.only[1],
                "p_value": test.p_value(),
                "better": self.better().map(PlayerGrades::label),
            });
        }
        json["warnings"] = self.warnings().into();
        json
    }

    /// The row for all the positions, with the other rows and the notable moves inside it.
    fn player_json(&self, player: &PlayerGrades) -> Value {
        let alone = std::slice::from_ref(player);
        let by_phase = self.totals_sheet("phase", alone, PlayerGrades::by_phase).to_json();
        let Value::Array(mut rows) = by_phase else { return Value::Null };
        let mut json = rows.remove(0);
        json["phases"] = rows.into();
        json["worst"] = marks_sheet(alone, PlayerGrades::worst).to_json();
        if self.run.is_some() {
            json["plies"] = self.totals_sheet("ply", alone, |it| it.by_ply(1)).to_json();
            json["losing_moves"] = marks_sheet(alone, PlayerGrades::losing_moves).to_json();
        }
        json
    }

    fn totals_sheet(
        &self,
        heading: &str,
        players: &[PlayerGrades],
        rows_of: fn(&PlayerGrades) -> Vec<Totals<'_>>,
    ) -> Sheet {
        let row = |player: &PlayerGrades, totals: Totals<'_>| {
            let (name, decisive) = (totals.name.as_str(), totals.decisive());
            let name = name.parse().map_or(name.into(), Cell::Integer);
            let mut row = vec![player.label.as_str().into(), name, totals.positions().into()];
            let counted = [Mark::is_optimal, Mark::is_blunder, Mark::is_forfeit];
            row.extend(counted.map(|it| totals.count(it).into()));
            row.extend(Cell::interval(totals.rate(Mark::is_optimal)));
            row.extend(Cell::interval(totals.rate(Mark::is_blunder)));
            row.extend([
                player.spec.as_str().into(),
                self.seed.into(),
                decisive.positions().into(),
            ]);
            row.extend(Cell::interval(decisive.rate(Mark::is_blunder)));
            row.extend(Blunder::ALL.map(|kind| totals.blunders_of(kind).into()));
            row
        };
        let columns = ["player", heading].into_iter().chain(TOTALS.split(','));
        let rows =
            players.iter().flat_map(|it| rows_of(it).into_iter().map(move |one| row(it, one)));
        Sheet::new(columns.chain(Blunder::ALL.map(Blunder::name)), rows)
    }
}

impl Serialize for Grades {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}

fn marks_sheet(players: &[PlayerGrades], marks_of: fn(&PlayerGrades) -> Vec<&Mark>) -> Sheet {
    let rows =
        players.iter().flat_map(|it| marks_of(it).into_iter().map(|mark| mark_row(it, mark)));
    Sheet::new(MARKS.split(','), rows)
}

fn mark_row(player: &PlayerGrades, mark: &Mark) -> Vec<Cell> {
    let score = |score: Score| Cell::Integer(score.value().into());
    let (played, forfeit) = match &mark.reply {
        Reply::Move(column) => (Cell::Text(column.to_string()), Cell::Empty),
        Reply::Forfeit(reason, _) => (Cell::Empty, reason.name().into()),
    };
    let (game, deal) = mark.origin.unzip();
    vec![
        Cell::Text(positions::spelt(notation::letters(mark.position.moves()))),
        score(mark.score),
        (mark.position.moves().len() as u64).into(),
        Phase::of(&mark.position).name().into(),
        played,
        mark.achieved.map(score).into(),
        Cell::Text(notation::letters(&mark.best)),
        u64::from(mark.is_optimal()).into(),
        u64::from(mark.is_blunder()).into(),
        forfeit,
        u64::from(mark.is_decisive).into(),
        mark.blunder().map(Blunder::name).into(),
        player.label.as_str().into(),
        game.into(),
        deal.into(),
    ]
}
