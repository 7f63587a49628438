//! The run folder, and the rows that go into it.

pub(crate) mod files;
mod folder;
mod games_writer;
mod manifest;
mod plan;
mod sheet;
mod summary;

pub(crate) use folder::RunFolder;
pub(crate) use manifest::{Manifest, RunStatus};
pub(crate) use plan::{Kind, Plan, Record};
pub(crate) use sheet::{Cell, Sheet};
pub use summary::{PlayerSummary, SeatSummary, Summary};
