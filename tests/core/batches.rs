//! A batched player plays the very games that it would play one turn at a time.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parlour::connect4::{Column, Connect4};
use parlour::racko::Racko;
use parlour::{
    BatchPlayer, Comparison, Context, Game, GameView, PlayerKind, Record, Registry, RunBuilder,
    Simulation, Stop, Tournament, Turn,
};

/// Chooses as `random` does, and keeps the size of its largest batch.
struct Dicer(Arc<AtomicUsize>);

impl<G: Game> BatchPlayer<G> for Dicer {
    fn choose(&mut self, turns: &mut [Turn<'_, '_, G>]) -> Vec<Result<G::Action, Stop>> {
        self.0.fetch_max(turns.len(), Relaxed);
        turns.iter_mut().map(|turn| Ok(turn.dice.pick(turn.view.legal_actions()))).collect()
    }
}

fn dicer<G: Game>(batch: usize, largest: &Arc<AtomicUsize>) -> PlayerKind<G> {
    let largest = largest.clone();
    PlayerKind::batched("dicer", "", batch, move |_, _| {
        let largest = largest.clone();
        Ok(move || Dicer(largest.clone()))
    })
}

fn assert_plays_as_random<B: RunBuilder>(build: impl Fn(&str) -> B) {
    let games = |player: &str, context: &Context<'_>| {
        let folder = tempfile::tempdir().unwrap();
        let run = build(&format!("it={player}")).seed(5).record(Record::Moves).out(folder.path());
        run.run_in(context).unwrap();
        fs::read_to_string(folder.path().join("games.csv")).unwrap()
    };
    let expected = games("random", &Context::new(&Registry::builtin()));
    for (batch, threads) in [(1, 1), (7, 3), (16, 1), (4096, 2)] {
        let (mut registry, largest) = (Registry::builtin(), Arc::default());
        registry.add_player(dicer::<Connect4>(batch, &largest));
        registry.add_player(dicer::<Racko>(batch, &largest));
        let context = Context::new(&registry).threads(threads);
        assert!(games("dicer", &context) == expected, "batches of {batch} on {threads} threads");
        assert!((batch.min(4)..=batch).contains(&largest.load(Relaxed)), "{largest:?} of {batch}");
    }
}

#[test]
fn neither_the_batch_size_nor_the_threads_change_a_game() {
    assert_plays_as_random(|it| Simulation::new("connect4", [it, it]).games(3000));
    assert_plays_as_random(|it| Simulation::new("racko", [it, "slots", "heuristic"]).games(60));
    assert_plays_as_random(|it| Comparison::new("connect4", it, "tactical"));
    assert_plays_as_random(|it| Tournament::new("connect4", ["easy", it, "medium"]).games(200));
}

/// Gives whatever its function makes of the number of turns.
struct Faulty(fn(usize) -> Vec<Result<Column, Stop>>);

impl BatchPlayer<Connect4> for Faulty {
    fn choose(&mut self, turns: &mut [Turn<'_, '_, Connect4>]) -> Vec<Result<Column, Stop>> {
        self.0(turns.len())
    }
}

#[test]
fn a_faulty_batch_ends_the_run_with_its_cause() {
    let error_of = |batch, answer| {
        let mut registry = Registry::builtin();
        let kind = PlayerKind::batched("bad", "", batch, move |_, _| Ok(move || Faulty(answer)));
        let simulation = Simulation::new("connect4", ["bad", "random"]).seed(1);
        simulation.run(registry.add_player(kind)).unwrap_err().to_string()
    };
    assert!(error_of(8, |_| Vec::new()).contains("it gave 0 choices for 8 turns"));
    assert!(error_of(8, |_| panic!("no weights")).contains("panicked: no weights"));
    assert!(error_of(0, |_| Vec::new()).contains("batch must be 1 to 65536, not 0"));
}
