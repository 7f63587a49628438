//! Playing many games on many threads, and adding them up in order.

mod arena;
mod fold;
mod ledger;
mod queue;
mod record;
pub(crate) mod referee;
mod schedule;
mod seating;
mod tally;

pub(crate) use arena::{Arena, ArenaMaker, arena};
pub(crate) use fold::{Assignment, Crew, fold};
pub(crate) use ledger::{Deal, Finish, Progress, Sink};
pub(crate) use record::{GameRecord, Thinking};
pub(crate) use schedule::{Lineup, Schedule, Seats, Shard};
pub(crate) use seating::{Factory, Guarded, Inlined};
pub(crate) use tally::{PlayerTally, Tally};
