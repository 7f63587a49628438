//! The expert as a whole, at tables of every kind.

use super::stakes::{Stakes, going_out};
use super::*;
use crate::dice::Dealer;
use crate::game::{Seat, Status};
use crate::games::racko::players::testing::{game, self_play};
use crate::games::racko::{Card, Rack, State};

const TABLES: [(&str, usize); 9] = [
    ("", 2),
    ("cards=30,recycle=shuffle", 2),
    ("cards=40", 3),
    ("cards=50,run=2", 4),
    ("run=3", 2),
    ("run=10", 2),
    ("rules=official,target=100", 3),
    ("rules=official,target=200,bonus=true,run=3", 2),
    ("rules=official,target=200,bonus=true,partners=true", 2),
];

fn expert(game: &Racko) -> Expert {
    Expert::built_in(game).unwrap()
}

fn rack(numbers: [usize; 10]) -> Rack {
    Rack::new(numbers.map(|number| Card::new(number).unwrap()))
}

#[test]
fn experts_finish_their_games_under_every_kind_of_rules() {
    for (options, players) in TABLES {
        let game = game(options, players);
        let mut expert = expert(&game);
        for deal in 0..3 {
            let outcome = self_play(&game, deal, &mut expert, |_, _, _| {});
            assert!(outcome.winner().is_some(), "{options} for {players}, deal {deal}");
        }
    }
}

#[test]
fn a_new_expert_asked_in_mid_game_makes_the_same_move() {
    let game = game("rules=official,bonus=true,target=200", 3);
    let fresh = expert(&game);
    self_play(&game, 0, &mut fresh.clone(), |state, seat, action| {
        assert_eq!(fresh.clone().choose(&game.view(state, seat), &mut Dice::new(0)), Ok(action));
    });
}

#[test]
fn training_describes_the_very_position_that_play_judges() {
    for (options, players) in TABLES {
        let game = game(options, players);
        let (judge, mut scratch) = (expert(&game), Features::default());
        let evaluator =
            Evaluator { network: &judge.network, prices: &judge.prices, blind: Blind::Nothing };
        self_play(&game, 0, &mut judge.clone(), |state, seat, _| {
            let view = game.view(state, seat);
            let Some(card) = view.drawn() else { return };
            let turn = Turn::new(&view, evaluator, &mut scratch);
            let (play, prospect) = turn.best_move(card, view.may_discard(), &mut scratch);
            let (features, prior) = turn.describe(play);
            let forecast =
                evaluator.network.forecast(&evaluator.network.add([0.0; _], &features.0), prior);
            assert!(prospect.goes_out || forecast == prospect.forecast, "{options}");
        });
    }
}

#[test]
fn forecasts_of_going_out_come_true_as_often_as_they_say() {
    let game = game("cards=40", 2);
    let (judge, mut scratch) = (expert(&game), Features::default());
    let evaluator =
        Evaluator { network: &judge.network, prices: &judge.prices, blind: Blind::Nothing };
    let mut thirds = [(0.0, 0.0, 0.0); 3];
    for deal in 0..400 {
        let mut forecasts = Vec::new();
        let outcome = self_play(&game, deal, &mut judge.clone(), |state, seat, _| {
            let view = game.view(state, seat);
            let Some(card) = view.drawn() else { return };
            let turn = Turn::new(&view, evaluator, &mut scratch);
            let (_, prospect) = turn.best_move(card, view.may_discard(), &mut scratch);
            forecasts.push((seat, prospect.forecast[network::OUT]));
        });
        for (seat, chance) in forecasts {
            let (count, expected, wins) = &mut thirds[(chance * 2.999) as usize];
            *count += 1.0;
            *expected += chance;
            *wins += f32::from(outcome.winner() == Some(seat));
        }
    }
    for (count, expected, wins) in thirds {
        assert!(((expected - wins) / count).abs() < 0.06, "{thirds:?}");
    }
}

/// The first seat, about to say whether it goes out with a run of two, at these totals.
fn declaring(game: &Racko, totals: [u32; 2]) -> State {
    let sorted = rack([2, 6, 10, 14, 15, 20, 25, 30, 35, 39]);
    let mut state = game.deal(Dealer::new(1, 0));
    state.racks[0] = sorted;
    state.totals[..2].copy_from_slice(&totals);
    game.apply(&mut state, Action::DrawStock).unwrap();
    game.apply(&mut state, Action::Discard).unwrap();
    assert_eq!(game.status(&state), Status::ToMove(Seat::FIRST));
    state
}

#[test]
fn it_goes_out_to_win_the_match_and_plays_on_when_going_out_would_lose_it() {
    let game = game("rules=official,bonus=true", 2);
    let choice = |totals| {
        let state = declaring(&game, totals);
        expert(&game).choose(&game.view(&state, Seat::FIRST), &mut Dice::new(0)).unwrap()
    };
    assert_eq!([[450, 300], [400, 495]].map(choice), [Action::GoOut, Action::PlayOn]);
}

#[test]
fn a_longer_run_is_worth_more_only_with_a_bonus() {
    let racks = [[1, 3, 5, 7, 9], [1, 2, 3, 7, 9], [1, 2, 3, 4, 9]]
        .map(|[a, b, c, d, e]| rack([a, b, c, d, e, 20, 22, 24, 26, 28]));
    let worths = |options| {
        let game = game(options, 2);
        let state = game.deal(Dealer::new(1, 0));
        let stakes = Stakes::new(&game.view(&state, Seat::FIRST), Blind::Nothing);
        racks.map(|rack| stakes.worth(&going_out(&rack)))
    };
    let [none, three, four] = worths("rules=official,bonus=true");
    assert!(0.5 < none && none < three && three < four);
    let [none, three, four] = worths("rules=official");
    assert_eq!([three, four], [none; 2]);
}
