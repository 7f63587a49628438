//! Simulate, solve and rate strategies for Connect 4 and Rack-O.

mod cancel;
mod dice;
mod error;
mod game;
mod games;
mod player;
mod players;
mod spec;
mod text;

pub use cancel::Cancel;
pub use dice::{Dealer, Dice};
pub use error::Error;
pub use game::{
    ForfeitReason, Game, GameView, IllegalAction, Outcome, PerfectInformation, Scoreboard, Seat,
    SeatResult, Status,
};
pub use games::{connect4, racko};
pub use player::{Player, Start, Stop};
pub use spec::{Param, Settings};
