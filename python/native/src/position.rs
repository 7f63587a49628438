//! The chances in a position of Rack-O.

use parlour::RackoAnalysis;
use pyo3::prelude::*;

use crate::experiments::{Forms, plain};
use crate::session::Session;
use crate::set;

/// `_position.py` makes it.
#[derive(FromPyObject)]
pub(crate) struct Position {
    rack: Vec<usize>,
    top: Option<usize>,
    discards: Vec<usize>,
    drawn: Option<usize>,
    taken: Option<usize>,
    declare: bool,
    opponents: Vec<String>,
    stock: Vec<usize>,
    totals: Vec<u32>,
    table: Option<usize>,
    worlds: Option<u64>,
    seed: Option<u64>,
}

#[pyfunction]
pub(crate) fn analyse_racko(
    py: Python<'_>,
    session: Session,
    game: &str,
    position: Position,
) -> PyResult<Forms> {
    let mut analysis = RackoAnalysis::new(game, position.rack).discards(position.discards);
    analysis = analysis.stock(position.stock).totals(position.totals).declare(position.declare);
    analysis = position.opponents.into_iter().fold(analysis, RackoAnalysis::opponent);
    analysis = set(analysis, position.top, RackoAnalysis::top);
    analysis = set(analysis, position.drawn, RackoAnalysis::drawn);
    analysis = set(analysis, position.taken, RackoAnalysis::taken);
    analysis = set(analysis, position.table, RackoAnalysis::table);
    analysis = set(analysis, position.worlds, RackoAnalysis::worlds);
    analysis = set(analysis, position.seed, RackoAnalysis::seed);
    session.run(py, |context, _| analysis.run_in(context).map(plain))
}
