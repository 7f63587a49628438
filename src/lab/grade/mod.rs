//! Grading a Connect 4 player's moves against perfect play.

mod grader;
mod grading;
mod mark;
mod reply;
mod report;
mod sample;

pub use self::grading::Grading;
pub use self::report::Grades;
pub use self::sample::Phase;
