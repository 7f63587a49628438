//! Grading a player's moves: against perfect play, or in Rack-O against rollouts.

mod folder;
mod grader;
mod grades;
mod grading;
mod page;
mod racko;
mod recorded;
mod reply;
mod sample;
mod sheets;
mod tables;
mod totals;

pub use self::grades::{Grades, PlayerGrades};
pub use self::grading::Grading;
pub use self::racko::RackoGrades;
pub use self::sample::Phase;
