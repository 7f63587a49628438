//! Parlour's side of `solver.py`: solves a position per line of standard input without the book, and
//! prints each score and then the processor seconds that solving took.

use std::error::Error;
use std::io;

use cpu_time::ProcessTime;
use parlour::connect4::{Board, Solver};

fn main() -> Result<(), Box<dyn Error>> {
    let lines = io::read_to_string(io::stdin())?;
    let boards: Vec<Board> = lines.lines().map(str::parse).collect::<Result<_, _>>()?;
    let mut solver = Solver::new().without_book();

    let start = ProcessTime::now();
    let scores: Vec<_> = boards.iter().map(|board| solver.solve(board)).collect();
    let seconds = start.elapsed().as_secs_f64();

    for score in scores {
        println!("{score}");
    }
    println!("{seconds}");
    Ok(())
}
