//! Rack-O's strong players, and what is built on them: advice, grades and the measure of luck.

mod analyse;
mod expert;
mod grade;
mod luck;
mod rounds;
#[allow(dead_code, reason = "these tests need only a part of it")]
#[path = "../core/sandbox.rs"]
mod sandbox;
