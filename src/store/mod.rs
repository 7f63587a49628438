//! The run folder, and the rows that go into it.

mod audit;
mod checksum;
mod csv_input;
mod estimates;
pub(crate) mod files;
mod folder;
mod games_encoder;
mod games_reader;
mod games_writer;
mod lock;
mod manifest;
mod merge;
mod open_deal;
mod openings;
mod plan;
mod recount;
mod repair;
mod shards;
mod sheet;
mod standings;
mod summary;
mod warnings;

pub(crate) use audit::{audit, check_rows, check_sheets};
pub(crate) use checksum::Checksums;
pub(crate) use csv_input::CsvInput;
pub(crate) use folder::{RunFolder, ensure_empty};
pub(crate) use games_encoder::GamesEncoder;
pub(crate) use games_writer::GamesWriter;
pub(crate) use lock::Lock;
pub(crate) use manifest::{Manifest, RunStatus};
pub(crate) use merge::merge;
pub use plan::Record;
pub(crate) use plan::{Disqualified, Kind, RunPlan, TournamentRules, player_difference};
pub(crate) use sheet::{Cell, Sheet};
pub use summary::{PlayerSummary, SeatSummary, Summary};
