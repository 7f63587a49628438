//! A Connect 4 game reviewed move by move against perfect play.

use std::cmp::Reverse;
use std::fmt;

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::context::Context;
use super::mark::{Blunder, Mark, Reply, result_of, with_result};
use super::solvable::Solvable;
use super::solver_pool::SolverPool;
use crate::error::{Error, Result};
use crate::games::connect4::positions::{Entry, Spelling, spelt};
use crate::games::connect4::solver::{Cancelled, Query};
use crate::games::connect4::{Geometry, notation, render};
use crate::games::connectx::{Board, Column, Score, State};
use crate::report::tables::Columns;
use crate::store::{Cell, Sheet};
use crate::text::{counted, either};

/// A game reviewed against perfect play: what `parlour analyse` gives. It displays as that command's
/// text, and serialises as its JSON.
///
/// ```
/// use parlour::{Analysis, Context, Registry};
///
/// let analysis = Analysis::new("connect4", "4453", &Context::new(&Registry::builtin()))?;
/// assert_eq!(analysis.blunders(), [3]);
/// assert_eq!(analysis.actions()[0].1.value(), -2);
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Analysis {
    /// Each position in which a move was played, and then the last.
    steps: Vec<Step>,
    best_line: Vec<Column>,
}

#[derive(Clone, Debug)]
struct Step {
    position: State,
    score: Score,
    /// Each legal move with its score, the best first.
    actions: Vec<(Column, Score)>,
    played: Option<Mark>,
}

impl Analysis {
    /// Reviews a `game` of Connect 4 or Connect X with these `moves`, which are columns from 1 or letters. It need
    /// not be over.
    ///
    /// # Errors
    /// If the spec or the moves are wrong, or it is cancelled.
    pub fn new(game: &str, moves: &str, context: &Context<'_>) -> Result<Analysis> {
        Analysis::as_typed(game, moves, false, context)
    }

    pub(crate) fn as_typed(
        game: &str,
        moves: &str,
        from_zero: bool,
        context: &Context<'_>,
    ) -> Result<Analysis> {
        let spelling =
            Spelling { shape: Solvable::board("analyse", game, context.registry)?, from_zero };
        Analysis::of(*Entry::from_game(moves, spelling).map_err(Error::usage)?.state, context)
    }

    pub(super) fn of(game: State, context: &Context<'_>) -> Result<Analysis> {
        let solvers = SolverPool::shared(game.geometry(), context)?;
        let (mut steps, mut best_line) = (Vec::new(), Vec::new());
        // The later positions go first, since the earlier ones' searches pass through them.
        let positions = game.history().collect_vec();
        solvers.map(
            positions.iter().rev(),
            |mut query, &position| Step::new(&mut query, position, game.moves()),
            |more| {
                steps.extend(more);
                context.observer.progress(steps.len() as u64, positions.len() as u64, "");
                Ok(())
            },
        )?;
        steps.reverse();
        solvers.map([game.board()].into_iter(), best_line_from, |lines| {
            best_line.extend(lines.concat());
            Ok(())
        })?;
        Ok(Analysis { steps, best_line })
    }

    /// The numbers, from 1, of the moves that turned a win into a draw or a loss, or a draw into a loss.
    pub fn blunders(&self) -> Vec<usize> {
        self.played().filter(|(_, mark)| mark.is_blunder()).map(|(_, mark)| mark.ply()).collect()
    }

    /// Each move that may be played now, with what it scores, the best first.
    pub fn actions(&self) -> &[(Column, Score)] {
        &self.last().actions
    }

    /// The rest of the game under perfect play.
    pub fn best_line(&self) -> &[Column] {
        &self.best_line
    }

    /// For each move, what it threw away, if it was a blunder.
    pub(crate) fn remarks(&self) -> impl Iterator<Item = Option<String>> {
        self.played().map(|(step, mark)| {
            let (played, achieved) =
                mark.column().zip(mark.achieved).filter(|_| mark.is_blunder())?;
            let (before, after) = (result_of(mark.score), result_of(achieved));
            let keeping = step.actions.iter().filter(|(_, score)| result_of(*score) == before);
            let keeping = either(keeping.map(|(column, _)| column.number()).sorted());
            let played = played.number();
            Some(format!(
                "Column {played} turned a {before} into a {after}. \
                 Column {keeping} would have kept the {before}."
            ))
        })
    }

    /// A row for each legal move in each position.
    pub(crate) fn sheet(&self) -> Sheet {
        let row = |step: &Step, &(column, score): &(Column, Score)| {
            let mark = step.played.as_ref().filter(|mark| mark.column() == Some(column));
            vec![
                (step.position.moves().len() as u64 + 1).into(),
                (step.position.board().to_move().number() as u64).into(),
                (column.number() as u64).into(),
                Cell::Integer(score.value().into()),
                u64::from(mark.is_some()).into(),
                mark.map(Mark::name).into(),
                mark.and_then(Mark::blunder).map(Blunder::name).into(),
            ]
        };
        let rows = self.steps.iter().flat_map(|step| step.actions.iter().map(|it| row(step, it)));
        Sheet::new("ply,seat,action,value,played,mark,kind".split(','), rows)
    }

    fn to_json(&self) -> Value {
        let played = self.played().map(|(step, mark)| {
            json!({
                "ply": mark.ply(),
                "seat": step.position.board().to_move(),
                "action": mark.column(),
                "value": mark.achieved.map(Score::value),
                "best_value": mark.score.value(),
                "mark": mark.name(),
                "kind": mark.blunder().map(Blunder::name),
                "better": Vec::from_iter(step.better().map(|(column, _)| column)),
            })
        });
        let action =
            |(column, score): &(Column, Score)| json!({"action": column, "value": score.value()});
        let Step { position, score, actions, .. } = self.last();
        json!({
            "game": position.geometry().spec(),
            "position": spelt(notation::digits(position.moves())),
            "moves": Value::from_iter(played),
            "seat": (!position.board().is_over()).then(|| position.board().to_move()),
            "winner": position.board().winner(),
            "value": score.value(),
            "actions": Value::from_iter(actions.iter().map(action)),
            "best_line": notation::digits(&self.best_line),
        })
    }

    fn played(&self) -> impl Iterator<Item = (&Step, &Mark)> {
        self.steps.iter().filter_map(|step| Some((step, step.played.as_ref()?)))
    }

    fn last(&self) -> &Step {
        self.steps.last().expect("a game has a position")
    }

    /// How the game stands, or how it has ended.
    fn outlook(&self) -> String {
        let Step { position, score, .. } = self.last();
        let (board, moves) = (position.board(), counted(self.best_line.len() as u64, "move"));
        let (mover, line) = (board.to_move(), notation::digits(&self.best_line));
        let ending = match (board.winner(), score.value()) {
            (Some(winner), _) => return format!("Seat {winner} has won."),
            _ if board.is_over() => return "The game is drawn.".to_owned(),
            (_, 0) => "draws".to_owned(),
            (_, 1..) => format!("wins in {moves}"),
            _ => format!("loses in {moves}"),
        };
        format!(
            "Seat {mover}, {}, is to move, and with perfect play {ending}: {line}",
            render::colour(mover)
        )
    }
}

impl Step {
    fn new(query: &mut Query<'_>, position: State, game: &[Column]) -> Result<Step, Cancelled> {
        let mut actions = query.solve_moves(position.board())?;
        actions.sort_by_key(|&(column, score)| {
            (Reverse(score), position.geometry().centre_first().position(|it| it == column))
        });
        let mark = |&column: &Column| Mark::new(query, position, Reply::Move(column));
        let played = game.get(position.moves().len()).map(mark).transpose()?;
        Ok(Step { position, score: query.solve(position.board())?, actions, played })
    }

    /// The moves that score more than the one that was played, the best first.
    fn better(&self) -> impl Iterator<Item = (Column, Score)> {
        let achieved = self.played.as_ref().and_then(|mark| mark.achieved);
        self.actions.iter().copied().take_while(move |&(_, score)| Some(score) > achieved)
    }
}

fn best_line_from(mut query: Query<'_>, board: &Board) -> Result<Vec<Column>, Cancelled> {
    let (mut board, mut line) = (*board, Vec::new());
    while let Some(column) = query.best_move(&board)? {
        board.play(column).expect("a best move is legal");
        line.push(column);
    }
    Ok(line)
}

impl Serialize for Analysis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let played = self.played().collect_vec();
        if !played.is_empty() {
            let table = Columns::of(&played)
                .add("Move", |(_, mark)| mark.ply().to_string())
                .add("Seat", |(step, _)| step.position.board().to_move().to_string())
                .add("Column", |(_, mark)| mark.column().map(Column::number).iter().join(""))
                .add("Score", |(_, mark)| mark.achieved.map(with_result).unwrap_or_default())
                .add("Mark", |(_, mark)| match mark.blunder() {
                    None | Some(Blunder::Deeper) => mark.name().to_owned(),
                    Some(kind) => format!("{}, {}", mark.name(), kind.in_words()),
                })
                .add("Best", |(_, mark)| {
                    mark.best.iter().filter(|_| !mark.is_optimal()).map(|it| it.number()).join(" ")
                })
                .add("Best score", |(_, mark)| {
                    if mark.is_optimal() { "".into() } else { with_result(mark.score) }
                })
                .build();
            writeln!(f, "{table}")?;
        }
        writeln!(f, "{}\n{}", render::board(&self.last().position, render::plain), self.outlook())?;
        if self.actions().is_empty() {
            return Ok(());
        }
        let table = Columns::of(self.actions())
            .add("Column", |(column, _)| column.number().to_string())
            .add("Score", |&(_, score)| with_result(score))
            .build();
        write!(f, "\n{table}")
    }
}
