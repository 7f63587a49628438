//! Hints and reviews, from the solver.

use std::time::Duration;

use crate::cli::play::history::History;
use crate::cli::play::host::{Host, Sitting};
use crate::dice::Dice;
use crate::error::{Error, Result};
use crate::games::connect4::{
    Bits, Board, Column, Connect4, Score, Solver, Variant, View, notation,
};
use crate::games::connectx::Shape;
use crate::lab::Review;
use crate::player::Player;
use crate::registry::Named;
use crate::runner::Guarded;

/// How long to wait for the solver, on a board where solving may be out of reach.
const TIME_FOR_HINT: Duration = Duration::from_secs(2);
const TIME_FOR_REVIEW: Duration = Duration::from_secs(10);
const FALLBACK_ADVISER: &str = "alphabeta:nodes=5M";

/// The best move, and on a second line the reason for it.
pub(super) fn hint<G: Variant>(host: &Host<'_, Connect4<G>>, view: &View<'_, G>) -> Result<String> {
    let (board, shape) = (view.board(), view.board().geometry().shape());
    let solved = host.sitting.think(limit(shape, TIME_FOR_HINT), |context| {
        let mut solver = Solver::shared(shape).map_err(Error::failed)?;
        let solved = solver.until(context.cancel.flag()).best_moves(board);
        solved.map_err(|_| Error::interrupted("interrupted"))
    })?;
    let Some((score, best)) = solved else {
        let mut adviser = Guarded::from(&host.factory(&Named::new(FALLBACK_ADVISER)?)?);
        let column = adviser.choose(view, &mut Dice::new(host.sitting.seed));
        let column = column.map_err(|stop| stop.into_error(FALLBACK_ADVISER))?.number();
        return Ok(format!(
            "Hint: column {column}, by looking ahead, since this position takes too long to solve."
        ));
    };
    // Where every move loses as soon, a block still looks the most sensible.
    let best = board.geometry().centre_first().filter(|column| best.contains(column));
    let column = best.min_by_key(|&it| !is_urgent(board, it)).expect("the game is not over");
    Ok(format!("Hint: column {}.\n{}", column.number(), reason(board, column, score)))
}

fn reason(board: &Board<impl Variant>, column: Column, score: Score) -> String {
    let moves = score.plies_left_on(board).div_ceil(2);
    let outlook = match score.value() {
        1.. if moves == 1 => return "It wins at once.".to_owned(),
        1.. => format!("With best play you win in {moves} of your own moves, counting this one."),
        0 => "With best play the game is a draw.".to_owned(),
        _ => format!(
            "Every column loses to best play. This one holds out longest: {moves} more of your moves."
        ),
    };
    if is_urgent(board, column) { format!("It blocks a winning move. {outlook}") } else { outlook }
}

/// Whether `column` wins at once, or else blocks a move that would.
fn is_urgent(board: &Board<impl Variant>, column: Column) -> bool {
    board.urgent_moves().is_some_and(|cells| (cells & board.geometry().cells_of(column)).any())
}

/// Tells which moves of a game changed its outcome.
pub(super) fn review<G: Variant>(
    sitting: &Sitting<'_>,
    names: &[String; 2],
    history: &History<Connect4<G>>,
) -> Result<()> {
    let (state, steps, terminal) = (history.state(), history.steps(), &sitting.terminal);
    let shape = state.geometry().shape();
    let review = sitting.think(limit(shape, TIME_FOR_REVIEW), |context| {
        Review::of_board(state.cast(), steps.len(), context)
    })?;
    match review {
        Some(Review { remarks, conclusion }) => {
            let turns = steps.iter().zip(history.dealt.moves().len() + 1..);
            for (remark, (&(seat, _), turn)) in remarks.iter().zip(turns) {
                let tell = |it| terminal.say(format!("Turn {turn}, {}: {it}", names[seat.index()]));
                remark.iter().for_each(tell);
            }
            terminal.say(conclusion.join("\n"));
        }
        None => terminal.say("This game takes too long to solve here."),
    }
    let command = [format!("parlour analyse {}", shape.spec()), notation::digits(state.moves())];
    terminal.say_command("For the score of every move:", &command);
    Ok(())
}

fn limit(shape: Shape, time: Duration) -> Option<Duration> {
    (!Solver::is_quick(shape, 0)).then_some(time)
}
