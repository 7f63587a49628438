//! Many games stepped from outside.

use parlour::connect4::Connect4;
use parlour::racko::Racko;
use parlour::{Dice, Encode, Environments, Registry, Seat};

/// What each environment showed at each of `steps` steps of random legal actions: its observation,
/// its seat, and the reward of the step.
type Trace<G> = Vec<Vec<(Vec<<G as Encode>::Number>, Seat, f32)>>;

fn trace<G: Encode>(mut games: Environments<G>, steps: usize) -> Trace<G> {
    let (length, known) = (games.game().shape().iter().product(), games.game().actions().len());
    let mut dice = Vec::from_iter((0..games.iter().len() as u64).map(Dice::new));
    let mut traces = vec![Vec::new(); dice.len()];
    games.reset(Some(3)).unwrap();
    for _ in 0..steps {
        let mut actions = Vec::new();
        for ((game, dice), trace) in games.iter().zip(&mut dice).zip(&mut traces) {
            let (mut observation, mut mask) =
                (vec![Default::default(); length], vec![false; known]);
            game.observe(game.seat(), &mut observation, &mut mask);
            actions.push(dice.pick(&Vec::from_iter((0..known).filter(|&index| mask[index]))));
            trace.push((observation, game.seat(), 0.0));
        }
        games.step(&actions).unwrap();
        for (game, trace) in games.iter().zip(&mut traces) {
            assert!(!game.was_illegal() && !game.has_opponent_forfeited());
            trace.last_mut().unwrap().2 = game.reward(game.actor());
        }
        games.redeal().unwrap();
    }
    traces
}

fn against<G: Encode>(game: &G, count: usize, spec: &str, threads: usize) -> Environments<G> {
    let games = Environments::new(game.clone(), count).unwrap();
    games.against(&Registry::builtin(), spec, Some(threads)).unwrap()
}

#[test]
fn an_environment_depends_on_neither_the_threads_nor_the_others() {
    let game = Connect4::default();
    let few = trace(against(&game, 3, "mcts:iterations=20", 1), 60);
    assert!(few == trace(against(&game, 9, "mcts:iterations=20", 3), 60)[..3]);
    assert!(few[0] != few[1]);

    let game: Racko = Registry::builtin().game("racko", 3).unwrap();
    let few = trace(against(&game, 2, "heuristic", 1), 300);
    assert!(few == trace(against(&game, 5, "heuristic", 2), 300)[..2]);
}

#[test]
fn the_learner_meets_every_seat_unless_one_is_fixed() {
    let game: Racko = Registry::builtin().game("racko", 3).unwrap();
    let seats = |games| {
        let mut seats = Vec::from_iter(trace(games, 400).remove(0).iter().map(|it| it.1.number()));
        seats.dedup();
        seats
    };
    let changing = seats(against(&game, 1, "heuristic", 1));
    assert!(changing.len() > 3 && changing.windows(2).all(|pair| pair[1] == pair[0] % 3 + 1));
    assert_eq!(seats(against(&game, 1, "heuristic", 1).seat(Seat::from_index(2)).unwrap()), [3]);
}

#[test]
fn random_actions_never_beat_perfect_play() {
    let games = against(&Connect4::default(), 4, "perfect", 2).seat(Seat::from_index(1)).unwrap();
    let rewards = Vec::from_iter(trace(games, 12).concat().iter().map(|step| step.2));
    assert!(rewards.contains(&-1.0) && !rewards.contains(&1.0));
}

#[test]
fn an_illegal_action_loses_and_a_wrong_call_changes_nothing() {
    let mut games = Environments::new(Connect4::default(), 2).unwrap();
    assert!(games.step(&[0, 0]).unwrap_err().reason().contains("call reset first"));
    games.reset(Some(1)).unwrap();
    for column in 0..6 {
        assert_eq!(games.step(&[0]).unwrap_err().reason(), "there are 2 games, but 1 actions");
        let fault = "an action is an integer from 0 to 6, not 7, which actions[1] is";
        assert_eq!(games.step(&[0, 7]).unwrap_err().reason(), fault);
        games.step(&[0, column]).unwrap();
    }
    games.step(&[0, 6]).unwrap();
    let [full, open] = games.iter().as_slice() else { panic!("there are two games") };
    assert!(full.is_over() && full.was_illegal() && !open.is_over());
    assert_eq!([full.reward(full.actor()), full.reward(full.actor().next(2))], [-1.0, 1.0]);
    assert!(games.step(&[1, 1]).is_err());
    games.redeal().unwrap();
    let plies = games.iter().map(|game| game.current().state().moves().len());
    assert_eq!(Vec::from_iter(plies), [0, 7]);
}
