//! Playing many games on many threads, and adding them up in order.

mod arena;
mod cpu;
mod fold;
mod ledger;
mod pool;
mod queue;
mod record;
pub(crate) mod referee;
mod schedule;
mod seating;
mod streaks;
mod tally;
mod transcript;

pub(crate) use arena::{Arena, ArenaMaker, Job, arena};
pub(crate) use fold::{Assignment, fold};
pub(crate) use ledger::{Deal, Finish, Ledger, Progress, Sink};
pub(crate) use pool::Crew;
pub(crate) use record::{Details, GameRecord, Thinking};
pub(crate) use schedule::{Fixture, Lineup, Schedule, Seats, Shard};
pub(crate) use seating::{Factory, Guarded, Inlined};
pub(crate) use streaks::{MOST_FORFEITS_IN_A_ROW, Streaks};
pub(crate) use tally::{Repeats, Tally};
pub(crate) use transcript::{Detail, Rules, Transcript};
