//! Grading a Connect 4 player's moves against perfect play.

mod grader;
mod grading;
mod mark;
mod reply;
mod report;
mod sample;

pub(crate) use self::grading::Grading;
pub(crate) use self::report::Grades;
pub(crate) use self::sample::Phase;
