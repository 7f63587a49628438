//! Grading a Connect 4 player's moves against perfect play.

mod folder;
mod grader;
mod grades;
mod grading;
mod page;
mod recorded;
mod reply;
mod sample;
mod sheets;
mod tables;
mod totals;

pub use self::grades::{Grades, PlayerGrades};
pub use self::grading::Grading;
pub use self::sample::Phase;
