//! The properties that every game has, under every rule set.

use std::fmt::Debug;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::connect4::Connect4;
use super::connectx::ConnectX;
use super::racko::Racko;
use crate::dice::Seeds;
use crate::runner::referee::{Referee, Seating};
use crate::{
    Cancel, Dealer, Dice, Encode, ForfeitReason, Game, GameView, Match, Outcome, Player, Registry,
    Sample, Seat, SeatResult, Start, Status, Stop,
};

/// What the suite needs to know of a game beyond its rules.
pub(super) trait Conforms: Encode<State: PartialEq + Debug> + Sample {
    /// Every action that can be named, legal or not.
    fn all_actions(&self) -> Vec<Self::Action>;

    /// Panics if a card or a disc has been lost or made.
    fn assert_conserved(&self, state: &Self::State);

    /// Changes what `seat` may not know.
    fn disguise(&self, state: &mut Self::State, seat: Seat, dice: &mut Dice);

    /// No game has more actions than this.
    fn most_actions(&self) -> usize;

    /// An action that moves the game towards a win, which random play seldom reaches.
    fn purposeful_action(&self, view: &Self::View<'_>, dice: &mut Dice) -> Self::Action;
}

fn known_to<G: Game>(game: &G, state: &G::State, seat: Seat) -> Value {
    let view = game.view(state, seat);
    let events: Vec<_> = view.public_events().collect();
    json!([view, view.legal_actions(), events.len(), events[events.len().saturating_sub(8)..]])
}

fn check_position<G: Conforms>(game: &G, state: &G::State, dice: &mut Dice) {
    let legal = match game.status(state) {
        Status::ToMove(seat) => game.view(state, seat).legal_actions().to_vec(),
        Status::Over(_) => Vec::new(),
    };
    let mut mask = vec![true; game.actions().len()];
    if let Status::ToMove(seat) = game.status(state) {
        game.mask(&game.view(state, seat), &mut mask);
        assert_eq!(mask, Vec::from_iter(game.actions().iter().map(|it| legal.contains(it))));
        check_sample(game, state, seat, dice);
    }
    for action in game.all_actions() {
        assert_eq!(game.actions()[game.index_of(action)], action);
        let mut after = state.clone();
        assert_eq!(game.apply(&mut after, action).is_ok(), legal.contains(&action), "{action}");
        assert_eq!(after == *state, !legal.contains(&action), "{action}");
        assert_eq!(game.read_action(&action.to_string()), Some(action));
    }
    let seat = Seat::from_index(dice.below(game.seats()));
    let mut disguised = state.clone();
    game.disguise(&mut disguised, seat, dice);
    assert_eq!(known_to(game, &disguised, seat), known_to(game, state, seat));
}

/// A sample looks the same to its seat, and owes nothing to what that seat cannot see.
fn check_sample<G: Conforms>(game: &G, state: &G::State, seat: Seat, dice: &mut Dice) {
    let sample = |state: &_, dice: &mut Dice| game.sample(&game.view(state, seat), dice).unwrap();
    let world = sample(state, dice);
    game.assert_conserved(&world);
    assert_eq!(known_to(game, &world, seat), known_to(game, state, seat));
    assert_eq!(sample(&world, &mut dice.clone()), sample(state, dice));
}

fn check_game<G: Conforms>(game: &G, seed: u64) {
    check_match(game, seed);
    let (mut state, mut dice) = (game.deal(Dealer::new(seed, 0)), Dice::new(seed));
    assert_eq!(state, game.deal(Dealer::new(seed, 0)));
    let carelessness = dice.pick(&[0.05, 0.3, 1.0]);
    let mut played = game.opening(&state).to_vec();
    for actions in 0..=game.most_actions() {
        game.assert_conserved(&state);
        let status = game.status(&state);
        if actions < 42 || dice.below(16) == 0 || matches!(status, Status::Over(_)) {
            check_position(game, &state, &mut dice);
        }
        let seat = match status {
            Status::ToMove(seat) => seat,
            Status::Over(outcome) => {
                let winners =
                    Seat::all(game.seats()).filter(|&it| outcome.result(it) == SeatResult::Win);
                let one_side = outcome.winner().map_or(0, |_| game.seats() / game.sides());
                return assert_eq!(winners.count(), one_side);
            }
        };
        let action = match game.view(&state, seat) {
            view if dice.fraction() < carelessness => dice.pick(view.legal_actions()),
            view => game.purposeful_action(&view, &mut dice),
        };
        let turns = game.turns(&state);
        game.apply(&mut state, action).unwrap();
        assert!(game.turns(&state) - turns <= 1);
        played.push(action);
        assert!(game.history(&state).is_none_or(|history| history == played));
    }
    panic!("the game did not end");
}

/// Plays at random, and now and then forfeits, by choice or by an action that may be illegal.
#[derive(Clone, PartialEq, Debug)]
struct Erratic<A> {
    all_actions: Vec<A>,
    heard: Vec<String>,
}

impl<G: Conforms> Player<G> for Erratic<G::Action> {
    fn begin(&mut self, start: &Start<'_, G>) -> Result<(), Stop> {
        self.heard.push(format!("seat {}, seed {}", start.seat(), start.seed()));
        Ok(())
    }

    fn choose(&mut self, view: &G::View<'_>, dice: &mut Dice) -> Result<G::Action, Stop> {
        match dice.below(200) {
            0 => Err(Stop::forfeit(ForfeitReason::Timeout, "dozed off")),
            1 => Ok(dice.pick(&self.all_actions)),
            _ => Ok(dice.pick(view.legal_actions())),
        }
    }

    fn end(&mut self, view: &G::View<'_>, outcome: &Outcome) {
        self.heard.push(format!("{} {outcome:?}", json!(view)));
    }
}

/// A `Match` plays the very game that the referee does, and tells its players the same.
fn check_match<G: Conforms>(game: &G, seed: u64) {
    let (deal, number, seats) = (seed % 7, seed % 11, || Seat::all(game.seats()));
    let mut refereed =
        vec![Erratic { all_actions: game.all_actions(), heard: Vec::new() }; game.seats()];
    let mut stepped = refereed.clone();

    let mut state = game.deal(Dealer::new(seed, deal));
    let referee = Referee { game, seeds: Seeds::new(seed), cancel: &Cancel::default() };
    let table = Seating { players: &mut refereed, seated: [0, 1, 2, 3], id: None };
    let ruling = referee.play(number, &mut state, table, &mut ()).unwrap();

    let mut played = Match::deal(game.clone(), seed, deal, number);
    seats().for_each(|seat| played.begin(seat, &mut stepped[seat.index()]).unwrap());
    while let Status::ToMove(seat) = played.status() {
        played.ask(&mut stepped[seat.index()]).unwrap();
    }
    seats().for_each(|seat| played.end(seat, &mut stepped[seat.index()]));

    assert_eq!((played.state(), stepped), (&state, refereed));
    assert_eq!((played.outcome(), played.fault()), (Some(ruling.outcome), ruling.fault.as_deref()));
    assert!(game.all_actions().into_iter().all(|action| played.step(action).is_err()));
}

/// A Rack-O spec with any mix of options, and the number of players for it.
pub(super) fn racko_rules() -> impl Strategy<Value = (String, usize)> {
    let official = proptest::option::of((any::<bool>(), any::<bool>(), 50..300, 1..6));
    let common =
        (2..=4usize, 0..=30usize, any::<bool>(), prop::sample::select(&[0, 0, 2, 3, 10]), 1..80);
    (common, official).prop_map(|((seats, spare, shuffle, run, turns), official)| {
        let partners = official.is_some_and(|(_, partners, ..)| partners);
        let cards = (10 * if partners { 4 } else { seats } + 10 + spare).min(60);
        let recycle = if shuffle { "shuffle" } else { "flip" };
        let mut spec = format!("racko:cards={cards},recycle={recycle},run={run},max_turns={turns}");
        if let Some((bonus, partners, target, rounds)) = official {
            spec += &format!(",rules=official,bonus={bonus},partners={partners}");
            spec += &format!(",target={target},max_rounds={rounds}");
        }
        (spec, if partners { 2 } else { seats })
    })
}

pub(super) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn connect4_conforms(opening in 0..=12, from in prop::sample::select(&["", "4453", "111111"]), seed: u64) {
        let spec = format!("connect4:opening={opening},from={from}");
        check_game(&Registry::builtin().game::<Connect4>(&spec, 2).unwrap(), seed);
    }

    #[test]
    fn connectx_conforms(columns in 1..=16, height in 0..127, inarow in 2..=7, seed: u64) {
        let rows = 1 + height % (128 / columns - 1);
        let spec = format!("connectx:columns={columns},rows={rows},inarow={inarow}");
        check_game(&Registry::builtin().game::<ConnectX>(&spec, 2).unwrap(), seed);
    }

    #[test]
    fn racko_conforms((spec, players) in racko_rules(), seed: u64) {
        check_game(&Registry::builtin().game::<Racko>(&spec, players).unwrap(), seed);
    }
}
