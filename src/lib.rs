//! Simulate, solve and rate strategies for Connect 4 and Rack-O.
//!
//! ```
//! use parlour::{Registry, Simulation};
//!
//! let summary = Simulation::new("racko", ["slots", "slots"]).seed(1).run(&Registry::builtin())?;
//! println!("{summary}");
//! # Ok::<(), parlour::Error>(())
//! ```
//!
//! To add a strategy, implement [`Player`] and give the [`Registry`] a [`PlayerKind`]. To add a
//! game, implement [`Game`] and give it a [`GameKind`]. With the default feature `cli`,
//! `cli::run` then offers the whole command line over them.

// Much of the crate serves only the command line. The default build finds what is truly unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Each module imports only those above it, which `tests/core/layering.rs` checks.

mod error;
mod text;

mod cancel;
mod cpu;
mod system;

mod parallel;

mod seat;

mod dice;
mod game;
mod player;
mod spec;

mod game_match;

mod stats;

mod players;

mod games;

mod runner;

mod registry;

mod env;

mod store;

mod report;

mod lab;

mod builtin;

#[cfg(feature = "cli")]
pub mod cli;

#[cfg(any(test, fuzzing))]
pub mod fuzz;

pub use cancel::Cancel;
pub use dice::{Dealer, Dice};
pub use env::{Environment, Environments};
pub use error::Error;
pub use game::{
    Encode, ForfeitReason, Game, GameView, IllegalAction, Outcome, PerfectInformation, Sample,
    Scoreboard, Seat, SeatResult, Status,
};
pub use game_match::Match;
pub use games::{connect4, connectx, racko};
pub use lab::advice::{Advice, RackoAnalysis};
pub use lab::grade::{Grades, Grading, Phase, PlayerGrades, RackoGrades};
pub use lab::{
    Analysis, Comparison, Context, Dataset, DatasetBuilder, Exploit, Exploitation, Exploits,
    IfTaken, Observer, Rated, RatedPlayer, Rating, Run, RunBuilder, SelfPlay, Simulation,
    Tournament, Trial, Tuned, Tuning,
};
pub use player::{BatchPlayer, Player, Start, Stop, Turn};
pub use players::puct::{Evaluator, Search};
pub use registry::{GameKind, PlayerKind, PositionsFile, Registry};
pub use runner::Seats;
pub use spec::{Param, Settings};
pub use stats::{Bound, Decision, Elo, Rate};
pub use store::{PlayerSummary, Record, SeatSummary, Summary};
