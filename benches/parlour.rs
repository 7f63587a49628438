//! The hot paths, each beside the textbook way to write it where there is one.

#![allow(missing_docs, reason = "criterion's macros write public functions")]

#[allow(dead_code, reason = "only part of the modules is measured")]
#[path = "../src/games/connect4"]
mod connect4 {
    pub mod bits;
    pub mod column;
    pub mod geometry;
    pub mod shape;
}
#[path = "../tests/support/grid.rs"]
mod grid;
#[allow(dead_code, reason = "only part of the module is measured")]
#[path = "../src/games/racko/pile.rs"]
mod pile;

// What those modules import from the library.
use parlour as dice;
mod error {
    pub use parlour::Error;
    pub type Result<T> = std::result::Result<T, Error>;
}

use std::hint::black_box;
use std::time::Duration;

use connect4::geometry::Geometry;
use connect4::shape::Classic;
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use grid::Grid;
use parlour::connect4::Board;
use parlour::racko::{Card, Rack, Racko};
use parlour::{Dice, Registry, Simulation};
use pile::Pile;

/// Enough different inputs that the branch predictor cannot learn them.
const SAMPLES: u64 = 10_000;

/// The textbook stack.
struct LinkedStack(Option<Box<(u8, LinkedStack)>>);

impl LinkedStack {
    fn push(&mut self, card: u8) {
        self.0 = Some(Box::new((card, LinkedStack(self.0.take()))));
    }

    fn pop(&mut self) -> u8 {
        let (card, rest) = *self.0.take().expect("the stack is not empty");
        *self = rest;
        card
    }
}

fn stack(criterion: &mut Criterion) {
    fn cycle<S>(stack: &mut S, push: impl Fn(&mut S, u8), pop: impl Fn(&mut S) -> u8) -> u32 {
        (1..=60).for_each(|card| push(stack, black_box(card)));
        let stack = black_box(stack);
        (0..60).map(|_| u32::from(black_box(pop(stack)))).sum()
    }
    let mut group = criterion.benchmark_group("push and pop 60 cards");
    let (mut pile, mut linked) = (Pile::new(0), LinkedStack(None));
    group.bench_function("array", |b| b.iter(|| cycle(&mut pile, Pile::push, Pile::pop)));
    group.bench_function("linked list", |b| {
        b.iter(|| cycle(&mut linked, LinkedStack::push, LinkedStack::pop));
    });
}

/// The first seat's discs part of the way through a random game, in both forms.
fn random_discs(dice: &mut Dice) -> (u64, Grid) {
    let (mut board, mut grid) = (Board::new(), Grid::default());
    for _ in 0..dice.below(42) {
        if !board.is_over() {
            let column = dice.pick(board.legal_moves());
            grid.drop_disc(column.number(), board.to_move().number() as u8);
            board.play(column).expect("the move is legal");
        }
    }
    let cells = (0..7).flat_map(|column| (0..6).map(move |row| (column, row)));
    let own = cells.filter(|&(column, row)| grid.0[column][row] == 1);
    (own.map(|(column, row)| Classic.cell(column, row)).sum(), grid)
}

fn win_detection(criterion: &mut Criterion) {
    let mut dice = Dice::new(1);
    let (bitboards, grids): (Vec<_>, Vec<_>) =
        (0..SAMPLES).map(|_| random_discs(&mut dice)).unzip();
    let mut group = criterion.benchmark_group("win detection");
    group.throughput(Throughput::Elements(SAMPLES));
    group.bench_function("bitboard", |b| {
        b.iter(|| bitboards.iter().filter(|&&discs| Classic.has_line(black_box(discs))).count());
    });
    group.bench_function("array scan", |b| {
        b.iter(|| grids.iter().filter(|grid| black_box(grid).has_four(1)).count());
    });
}

fn racks(criterion: &mut Criterion) {
    let game: Racko =
        Registry::builtin().game("racko:rules=official,bonus=true", 2).expect("it is valid");
    let mut dice = Dice::new(1);
    let mut deck: Vec<Card> = (1..=40).filter_map(Card::new).collect();
    let partly_sorted = |_| {
        dice.shuffle(&mut deck);
        deck[..=dice.below(10)].sort();
        Rack::new(std::array::from_fn(|slot| deck[slot]))
    };
    let racks: Vec<Rack> = (0..SAMPLES).map(partly_sorted).collect();
    let mut group = criterion.benchmark_group("rack");
    group.throughput(Throughput::Elements(SAMPLES));
    group.bench_function("is sorted", |b| {
        b.iter(|| racks.iter().filter(|rack| black_box(rack).is_sorted()).count());
    });
    let points = |rack: &Rack| u64::from(game.points(black_box(rack), rack.is_sorted()));
    group.bench_function("score", |b| b.iter(|| racks.iter().map(points).sum::<u64>()));
}

fn whole_games(criterion: &mut Criterion) {
    let registry = Registry::builtin();
    let mut group = criterion.benchmark_group("games");
    group.sample_size(10);
    for (game, player, games) in [
        ("connect4", "random", 500_000),
        ("connect4", "tactical", 100_000),
        ("connect4", "heuristic", 20_000),
        ("racko", "random", 10_000),
        ("racko", "slots", 100_000),
        ("racko", "heuristic", 5_000),
        ("racko:rules=official", "slots", 10_000),
    ] {
        let simulation = Simulation::new(game, [player, player]).games(games).seed(1).threads(1);
        group.throughput(Throughput::Elements(games));
        group.bench_function(format!("{game} {player}"), |b| {
            b.iter(|| simulation.run(&registry).expect("the specs are valid"));
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2));
    targets = stack, win_detection, racks, whole_games
}
criterion_main!(benches);
