//! Training data, as dictionaries of arrays. `_datasets.py` has checked the arguments' types.

use std::path::PathBuf;
use std::time::Duration;

use numpy::Element;
use parlour::connect4::Connect4;
use parlour::connectx::ConnectX;
use parlour::racko::Racko;
use parlour::{Context, Dataset, DatasetBuilder, Error, PerfectInformation, Registry, SelfPlay};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{Observable, stacked};
use crate::errors::blame_arguments;
use crate::players::{Adapter, Link};
use crate::search::Network;
use crate::session::Session;
use crate::set;

/// The arrays, and the warnings.
type Arrays<'py> = (Bound<'py, PyDict>, Vec<String>);

#[derive(FromPyObject)]
pub(crate) struct Request {
    game: Option<String>,
    players: Vec<String>,
    run: Option<PathBuf>,
    positions: Option<u64>,
    games: Option<u64>,
    plies: (u32, u32),
    unique: bool,
    mirror: bool,
    is_solved: bool,
    seed: Option<u64>,
    move_time: Option<Duration>,
}

/// A dataset of either number type: integers for Connect 4's observations, floats for Rack-O's.
enum Built {
    Boards(Dataset<i8>),
    Cards(Dataset<f32>),
}

#[pyfunction]
pub(crate) fn dataset(py: Python<'_>, session: Session, request: Request) -> PyResult<Arrays<'_>> {
    let Request { game, players, run, plies: (first, last), is_solved, .. } = request;
    let mut builder = run.map_or_else(|| DatasetBuilder::new("", players), DatasetBuilder::of_run);
    builder = set(builder, game, DatasetBuilder::game);
    builder = set(builder, request.positions, DatasetBuilder::positions);
    builder = set(builder, request.games, DatasetBuilder::games);
    builder = set(builder, request.seed, DatasetBuilder::seed);
    builder = set(builder, request.move_time, DatasetBuilder::move_time);
    builder = builder.plies(first..=last).unique(request.unique).mirror(request.mirror);
    let built = session.run(py, |context, _| {
        let name = builder.game_name(&Registry::builtin()).map_err(blame_arguments)?;
        match &*name {
            _ if is_solved => builder.build_solved(context).map(Built::Boards),
            "connect4" => builder.build::<Connect4>(context).map(Built::Boards),
            "connectx" => builder.build::<ConnectX>(context).map(Built::Boards),
            _ => builder.build::<Racko>(context).map(Built::Cards),
        }
    })?;
    match built {
        Built::Boards(data) => arrays(py, data),
        Built::Cards(data) => arrays(py, data),
    }
}

#[pyfunction]
pub(crate) fn selfplay<'py>(
    py: Python<'py>,
    session: Session,
    spec: &str,
    evaluator: Adapter,
    games: u64,
    seed: Option<u64>,
) -> PyResult<Arrays<'py>> {
    fn play<G: Observable<Number = i8> + PerfectInformation>(
        game: G,
        link: Link,
        (games, seed): (u64, Option<u64>),
        context: &Context<'_>,
    ) -> Result<Dataset<i8>, Error> {
        let search = link.adapter.search.ok_or_else(|| Error::usage("self-play needs a search"))?;
        let selfplay = SelfPlay::new(game.clone(), search.into()).games(games);
        set(selfplay, seed, SelfPlay::seed).run_in(Network { link, game }, context)
    }
    let data = session.run(py, |context, caller| {
        let (registry, link) = (Registry::builtin(), Link::new(evaluator, caller));
        match registry.game_name(spec)? {
            "connect4" => play::<Connect4>(registry.game(spec, 2)?, link, (games, seed), context),
            _ => play::<ConnectX>(registry.game(spec, 2)?, link, (games, seed), context),
        }
    })?;
    arrays(py, data)
}

fn arrays<N: Element + Copy + Default>(py: Python<'_>, data: Dataset<N>) -> PyResult<Arrays<'_>> {
    struct Columns<'py>(Bound<'py, PyDict>, usize);

    impl Columns<'_> {
        fn add<T: Element>(&self, name: &str, numbers: Vec<T>, shape: &[usize]) -> PyResult<()> {
            match numbers.is_empty() {
                true => Ok(()),
                false => self.0.set_item(name, stacked(self.0.py(), numbers, self.1, shape)?),
            }
        }
    }

    // PyTorch takes indices only as 64-bit integers, and targets of a loss only as floats.
    let indices = |numbers: Vec<u32>| Vec::from_iter(numbers.into_iter().map(i64::from));
    let (columns, per_action) = (Columns(PyDict::new(py), data.len()), &[data.action_count]);
    columns.add("observations", data.observations, &data.shape)?;
    columns.add("masks", data.masks, per_action)?;
    columns.add("actions", indices(data.actions), &[])?;
    columns.add("outcomes", data.outcomes.into_iter().map(f32::from).collect(), &[])?;
    columns.add("scores", data.scores, per_action)?;
    columns.add("policies", data.policies, per_action)?;
    columns.add("values", data.values, &[])?;
    columns.add("games", data.games.into_iter().map(u64::cast_signed).collect(), &[])?;
    columns.add("deals", data.deals.into_iter().map(u64::cast_signed).collect(), &[])?;
    columns.add("plies", indices(data.plies), &[])?;
    columns.add("seats", data.seats.iter().map(|seat| seat.number() as i8).collect(), &[])?;
    columns.add("players", indices(data.players), &[])?;
    Ok((columns.0, data.warnings))
}
