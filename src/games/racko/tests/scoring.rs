//! The cases that other programs get wrong.

use itertools::Itertools;

use crate::games::racko::{Action, Card, Event, Rack, Racko, State};
use crate::{Dealer, Game, Outcome, Registry, Seat, Status};

const SECOND: Seat = Seat::from_index(1);
const SORTED: [usize; 10] = [2, 4, 6, 8, 10, 12, 14, 16, 18, 20];
/// Five cards ascend, for 25 points.
const HALF_SORTED: [usize; 10] = [21, 23, 25, 27, 29, 1, 31, 33, 35, 37];

fn rack(numbers: [usize; 10]) -> Rack {
    Rack::new(numbers.map(|number| Card::new(number).unwrap()))
}

fn dealt(options: &str, players: usize) -> (Racko, State) {
    let game: Racko = Registry::builtin().game(&format!("racko:{options}"), players).unwrap();
    let state = game.deal(Dealer::new(1, 0));
    (game, state)
}

/// Takes a turn that leaves the rack as it is, and gives the card drawn.
fn pass(game: &Racko, state: &mut State) -> Card {
    let card = state.stock.top();
    game.apply(state, Action::DrawStock).unwrap();
    game.apply(state, Action::Discard).unwrap();
    card
}

#[test]
fn a_run_that_ends_in_slot_10_counts() {
    let ending = rack([1, 3, 5, 7, 9, 11, 13, 38, 39, 40]);
    assert_eq!(dealt("rules=official,bonus=true", 2).0.points(&ending, true), 125);
    assert!(dealt("run=3", 2).0.can_go_out(&ending));
    assert!(!dealt("run=4", 2).0.can_go_out(&ending));
}

#[test]
fn only_the_longest_of_two_runs_counts() {
    let (game, _) = dealt("rules=official,bonus=true", 2);
    assert_eq!(game.points(&rack([1, 2, 3, 10, 20, 21, 22, 23, 30, 40]), true), 175);
    assert_eq!(game.points(&rack([1, 2, 3, 4, 5, 21, 22, 23, 30, 40]), true), 275);
    assert_eq!(game.points(&rack([1, 2, 3, 10, 20, 21, 22, 25, 30, 40]), true), 125);
    assert_eq!(game.points(&rack([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]), true), 475);
}

#[test]
fn those_who_did_not_go_out_score_up_to_the_first_break_and_no_bonus() {
    let (game, _) = dealt("rules=official,bonus=true", 2);
    assert_eq!(game.points(&rack([9, 1, 2, 3, 4, 5, 6, 7, 8, 10]), false), 5);
    assert_eq!(game.points(&rack([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]), false), 50);
}

#[test]
fn a_stock_that_runs_out_twice_comes_back_in_the_order_discarded() {
    let (game, mut state) = dealt("cards=30", 2);
    let mut pile = vec![state.discards.top()];
    pile.extend((0..9).map(|_| pass(&game, &mut state)));
    for _ in 0..2 {
        assert_eq!(state.discards.cards(), &pile[..1]);
        assert_eq!((0..9).map(|_| pass(&game, &mut state)).collect_vec(), pile[1..]);
    }
    let recycles = state.events.iter().filter(|event| matches!(event, Event::Recycle { .. }));
    assert_eq!(recycles.count(), 3);
}

#[test]
fn the_first_turn_passes_to_the_next_seat_whoever_went_out() {
    let (game, mut state) = dealt("rules=official", 3);
    for first in [0, 1, 2, 0].map(Seat::from_index) {
        assert_eq!(game.status(&state), Status::ToMove(first));
        let round = state.round;
        state.racks[2] = rack(SORTED);
        while state.round == round {
            pass(&game, &mut state);
        }
    }
}

#[test]
fn a_tie_above_500_plays_another_round() {
    let (game, mut state) = dealt("rules=official", 2);
    (state.totals[0], state.totals[1]) = (440, 490);
    (state.racks[0], state.racks[1]) = (rack(SORTED), rack(HALF_SORTED));
    pass(&game, &mut state);
    assert_eq!(
        (&state.totals[..2], game.status(&state)),
        (&[515, 515][..], Status::ToMove(SECOND))
    );
    (state.racks[0], state.racks[1]) = (rack(HALF_SORTED), rack(SORTED));
    pass(&game, &mut state);
    assert_eq!(game.status(&state), Status::Over(Outcome::win(SECOND)));
}

#[test]
fn a_rack_dealt_in_order_still_takes_its_own_turn() {
    let (game, mut state) = dealt("", 2);
    state.racks[1] = rack(SORTED);
    pass(&game, &mut state);
    assert_eq!(game.status(&state), Status::ToMove(SECOND));
    pass(&game, &mut state);
    assert_eq!((game.status(&state), state.turns), (Status::Over(Outcome::win(SECOND)), 2));
}

#[test]
fn a_rack_that_waits_for_a_bonus_too_long_scores_50() {
    let (game, mut state) = dealt("rules=official,bonus=true", 2);
    (state.racks[0], state.racks[1]) = (rack(SORTED), rack(SORTED));
    for declaration in [Action::PlayOn, Action::GoOut] {
        pass(&game, &mut state);
        game.apply(&mut state, declaration).unwrap();
    }
    assert_eq!((&state.totals[..2], state.turns), (&[50, 75][..], 2));
}
