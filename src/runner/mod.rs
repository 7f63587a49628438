//! Playing many games on many threads, and adding them up in order.

mod arena;
mod batch;
mod batched;
mod executor;
mod fold;
mod interleaved;
mod ledger;
mod luck;
mod notation;
mod progress;
mod queue;
mod record;
pub(crate) mod referee;
mod reusing;
mod schedule;
mod seating;
mod streaks;
mod tally;
mod transcript;
mod worker;

pub(crate) use arena::{Arena, PlayedBefore, Worker, Workload};
pub(crate) use batch::{RowEncoder, Rows};
pub(crate) use batched::Batched;
pub(crate) use executor::{Executor, Spawner};
pub(crate) use fold::{Fold, fold};
pub(crate) use ledger::{Finish, Sink};
pub(crate) use progress::{OpenDeal, Progress};
pub(crate) use record::{Details, GameRecord, LUCK_SCALE, Thinking};
pub use schedule::Seats;
pub(crate) use schedule::{Fixture, Schedule, Shard};
pub(crate) use seating::{Factory, Guarded, Inlined, Outlined};
pub(crate) use streaks::{MOST_FORFEITS_IN_A_ROW, Streaks};
pub(crate) use tally::{OpeningTally, Repeats, Tally};
pub(crate) use transcript::{Detail, Rulebook, Rules, Step, Takeover, Transcript};
pub(crate) use worker::{ArenaMaker, arena};
