//! `parlour._native`: what the Python package needs of the library.
//!
//! The package checks arguments and documents everything. `_native.pyi` has this module's types.

mod arrays;
mod caller;
mod datasets;
mod environments;
mod errors;
mod experiments;
mod observer;
mod players;
mod position;
mod search;
mod session;
mod solver;

use std::ffi::OsString;
use std::path::PathBuf;

use parlour::Registry;
use pyo3::prelude::*;
use serde::Serialize;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        datasets::{dataset, selfplay},
        environments::Games,
        experiments::{Experiment, analyse, load},
        game_name, main,
        position::analyse_racko,
        session::Cancel,
        solver::Solver,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

/// Runs the command line, and gives its exit status.
#[pyfunction]
fn main(py: Python<'_>, program: PathBuf, arguments: Vec<OsString>) -> u8 {
    py.detach(|| parlour::cli::run_as(&Registry::builtin(), program, arguments))
}

/// The name of the game that `spec` names, which may spell it otherwise.
#[pyfunction]
fn game_name(spec: &str) -> PyResult<String> {
    Registry::builtin().game_name(spec).map(str::to_owned).map_err(errors::exception)
}

/// The builder with a setting, if there is a `value` for it.
fn set<B, T>(builder: B, value: Option<T>, setter: impl FnOnce(B, T) -> B) -> B {
    match value {
        Some(value) => setter(builder, value),
        None => builder,
    }
}

fn json(value: &(impl Serialize + ?Sized)) -> String {
    serde_json::to_string(value).expect("rules, views and results serialise as JSON")
}
