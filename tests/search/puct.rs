//! The search through the Rust API. `python/tests/test_search.py` holds it to other searches.

use parlour::connect4::Connect4;
use parlour::{
    Cancel, Context, Grading, PlayerKind, PositionsFile, Registry, RunBuilder, Search, SelfPlay,
    Simulation, Stop,
};

use crate::again::{self, Again};
use crate::cases;

fn blind<N>(_: &[N], _: &mut [f32], _: &mut [f32]) -> Result<(), Stop> {
    Ok(())
}

#[test]
fn it_proves_the_only_winning_line_in_a_users_game_with_extra_turns() {
    let mut registry = again::registry();
    let search = |_: &Again, _: &_| Ok((Search::new(100_000), || blind));
    registry.add_player(PlayerKind::search("blind", "", search));
    let play = |game, players: &[&str]| {
        Simulation::new(game, players.iter().copied()).games(4).fixed_seats().run(&registry)
    };
    for game in ["again:sticks=6", "again:sticks=9", "again:sticks=12"] {
        assert_eq!(play(game, &["blind", "twos"]).unwrap().players()[0].wins, 4, "{game}");
    }
    let error = play("again:sticks=6", &["blind", "twos", "twos"]).unwrap_err();
    assert!(error.to_string().contains("needs a game of two sides, not 3"), "{error}");
}

#[test]
fn values_keep_their_sign_through_an_extra_turn() {
    // Whoever is to move wins, so only taking two is good. No proof is in reach.
    let knowing = |_: &[f32], _: &mut [f32], values: &mut [f32]| {
        values.fill(0.9);
        Ok(())
    };
    let registry = again::registry();
    let game: Again = registry.game("again:sticks=100", 2).unwrap();
    for search in [Search::new(12), Search::new(3).gumbel(true)] {
        let selfplay = SelfPlay::new(game.clone(), search).games(1).seed(1);
        let data = selfplay.run_in(knowing, &Context::new(&registry)).unwrap();
        assert_eq!(data.actions[0], 1, "{search:?}");
    }
}

#[test]
fn proofs_settle_an_endgame_whatever_its_evaluator_says() {
    let perverse = |observations: &[i8], logits: &mut [f32], values: &mut [f32]| {
        logits.iter_mut().step_by(7).for_each(|leftmost| *leftmost = 1.0);
        values.iter_mut().zip(observations.chunks(84)).for_each(|(value, cells)| {
            *value = f32::from(cells[14] - cells[21]) / 4.0;
        });
        Ok(())
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, cases::file(32..=41)).unwrap();
    for gumbel in [false, true] {
        let search = Search::new(200_000).gumbel(gumbel);
        let mut registry = Registry::builtin();
        let prepare = move |_: &Connect4, _: &_| Ok((search, move || perverse));
        registry.add_player(PlayerKind::search("perverse", "", prepare));
        let grading = Grading::new("perverse").file(PositionsFile::new(file.path())).seed(1);
        let grades = grading.run_in(&Context::new(&registry)).unwrap();
        let grades = &grades.players()[0];
        assert_eq!((grades.positions(), grades.blunder_rate().value), (200, 0.0));
    }
}

#[test]
fn a_search_stops_at_its_next_batch_when_it_is_cancelled() {
    let cancel = Cancel::default();
    let cancelling = {
        let cancel = cancel.clone();
        move |_: &[i8], _: &mut [f32], _: &mut [f32]| {
            assert!(!cancel.is_cancelled());
            cancel.cancel();
            Ok(())
        }
    };
    let (mut registry, evaluator) = (Registry::builtin(), cancelling.clone());
    registry.add_player(PlayerKind::search("slow", "", move |_: &Connect4, _| {
        let evaluator = evaluator.clone();
        Ok((Search::new(1_000_000), move || evaluator.clone()))
    }));
    let context = Context::new(&registry).threads(1).cancel(&cancel);
    let played = Simulation::new("connect4", ["slow", "random"]).run_in(&context);
    assert!(played.unwrap_err().is_interrupted());
    let played = SelfPlay::new(Connect4::default(), Search::new(9)).run_in(cancelling, &context);
    assert!(played.unwrap_err().is_interrupted());
}

#[test]
fn settings_out_of_range_are_refused() {
    let (registry, usual) = (Registry::builtin(), Search::new(10));
    for (search, fault) in [
        (Search::new(0), "simulations must be 1 to 1,000,000, not 0"),
        (usual.batch(0), "batch must be 1 to 65,536, not 0"),
        (usual.exploration(f32::NAN), "exploration must be 0 to 100, not NaN"),
        (usual.noise(1.5, 1.0), "noise must be 0 to 1, not 1.5"),
        (usual.noise(0.5, 0.0), "noise_alpha must be 0.01 to 100, not 0"),
        (usual.temperature(-1.0), "temperature must be 0 to 100, not -1"),
    ] {
        let selfplay = SelfPlay::new(Connect4::default(), search);
        let error = selfplay.run_in(blind, &Context::new(&registry)).unwrap_err();
        assert_eq!((error.is_usage(), error.reason()), (true, fault));
    }
}
