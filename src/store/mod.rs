//! The run folder, and the rows that go into it.

mod audit;
mod csv_input;
pub(crate) mod files;
mod folder;
mod games_ends;
mod games_reader;
mod games_writer;
mod manifest;
mod merge;
mod plan;
mod recount;
mod repair;
mod sheet;
mod standings;
mod summary;

pub(crate) use audit::{audit, audit_games, audit_sheets};
pub(crate) use folder::{RunFolder, ensure_empty};
pub(crate) use games_reader::GamesReader;
pub(crate) use manifest::{Manifest, RunStatus};
pub(crate) use merge::merge;
pub(crate) use plan::{Disqualified, Kind, Plan, Record, Tournament, player_difference};
pub(crate) use sheet::{Cell, Sheet};
pub use summary::{PlayerSummary, SeatSummary, Summary};
