//! Rollouts, `mcts` iterations and the leaves of self-play, per second of CPU time.

use std::hint::black_box;

use cpu_time::ProcessTime;
use parlour::connect4::{Column, Connect4, View};
use parlour::{
    Context, Dealer, Dice, Error, ForfeitReason, Game, PerfectInformation, Player, PlayerKind,
    Registry, Search, SelfPlay, Simulation, Stop,
};

const WORK: u32 = 2_000_000;

/// Makes each game one search long.
struct Resigns;

impl Player<Connect4> for Resigns {
    fn choose(&mut self, _: &View<'_>, _: &mut Dice) -> Result<Column, Stop> {
        Err(Stop::forfeit(ForfeitReason::Timeout, "resigns"))
    }
}

fn millions_a_second(start: ProcessTime) -> f64 {
    f64::from(WORK) / start.elapsed().as_secs_f64() / 1e6
}

fn main() -> Result<(), Error> {
    let (game, mut dice) = (Connect4::default(), Dice::new(1));
    let state = game.deal(Dealer::new(0, 0));
    for batch in [1, 4, 8, 16, 64, 1000] {
        let start = ProcessTime::now();
        for _ in 0..WORK / batch {
            game.rollouts(&state, batch, &mut dice, black_box(&mut [0; 2]));
        }
        println!("{:5.1}M rollouts a second, in batches of {batch}", millions_a_second(start));
    }

    let mut registry = Registry::builtin();
    registry.add_player(PlayerKind::new("resigns", "", |_: &Connect4, _| Ok(|| Resigns)));
    for iterations in [1000, 10_000, 100_000] {
        let mcts = format!("mcts:iterations={iterations},rollouts=1");
        let start = ProcessTime::now();
        for seed in 0..WORK / iterations / 10 {
            let ten_searches = Simulation::new("connect4", [&*mcts, "resigns"]).games(10);
            ten_searches.fixed_seats().seed(seed.into()).threads(1).run(&registry)?;
        }
        println!("{:5.2}M iterations a second, as {mcts}", millions_a_second(start));
    }

    let (start, mut leaves) = (ProcessTime::now(), 0);
    let count = |_: &[i8], _: &mut [f32], values: &mut [f32]| {
        leaves += values.len();
        Ok(())
    };
    let selfplay = SelfPlay::new(game, Search::new(200).noise(0.25, 1.0).temperature(1.0));
    selfplay.seed(1).run_in(count, &Context::new(&registry).threads(1))?;
    let speed = leaves as f64 / start.elapsed().as_secs_f64() / 1e6;
    println!("{speed:5.2}M leaves a second, in self-play with an evaluator that costs nothing");
    Ok(())
}
