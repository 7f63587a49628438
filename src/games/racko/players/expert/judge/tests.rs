//! The judge, its worlds and its measure of luck.

use super::luck::SeatModel;
use super::worlds::Worlds;
use super::*;
use crate::cancel::Cancel;
use crate::game::Sample;
use crate::games::racko::Card;
use crate::games::racko::players::Expert;
use crate::games::racko::players::testing::{game, self_play};

const TABLES: [(&str, usize); 4] = [
    ("cards=40", 2),
    ("cards=40,recycle=shuffle", 3),
    ("rules=official,target=100,bonus=true,run=2", 2),
    ("rules=official,target=200,partners=true", 2),
];

/// Shows `watch` each position of a deal in which the expert draws from the stock.
fn each_draw(game: &Racko, deal: u64, mut watch: impl FnMut(&State)) -> crate::Outcome {
    self_play(game, deal, &mut Expert::built_in(game).unwrap(), |state, _, action| {
        if action == Action::DrawStock {
            watch(state);
        }
    })
}

#[test]
fn the_luck_of_all_the_cards_that_might_be_drawn_adds_up_to_nothing() {
    for (options, players) in TABLES {
        let (game, mut dice, mut greatest) = (game(options, players), Dice::new(1), 0.0_f64);
        let mut meter = Luck::new(&game);
        each_draw(&game, 0, |state| {
            if state.turns % 5 > 0 || game.view(state, state.mover).is_stock_known() {
                return;
            }
            let model = dice.pick(&[SeatModel::Unknown, SeatModel::Expert, SeatModel::Heuristic]);
            let luck_of = |&card: &Card| {
                let mut state = state.clone();
                dice.shuffle(state.stock.cards_mut());
                state.stock.bring_to_top(card);
                let before = state.clone();
                let luck = meter.of_draw(&mut state, model)[0];
                assert_eq!(state, before);
                greatest = greatest.max(luck);
                luck
            };
            assert!(state.stock.cards().iter().map(luck_of).sum::<f64>().abs() < 1e-9, "{options}");
        });
        assert!(greatest > 0.01, "{options}");
    }
}

#[test]
fn so_does_that_of_all_the_ways_to_deal_the_same_racks() {
    for (options, players) in TABLES {
        let (game, mut dice) = (game(options, players), Dice::new(1));
        let (mut meter, mut state) = (Luck::new(&game), game.deal(crate::Dealer::new(1, 0)));
        let mut lucks = Vec::new();
        for _ in 0..game.seats() {
            dice.shuffle(state.stock.cards_mut());
            lucks.push(meter.of_deal(&mut state)[0]);
            state.racks[..game.seats()].rotate_right(1);
        }
        assert!(lucks.iter().sum::<f64>().abs() < 1e-9 && lucks[0] != 0.0, "{options}");
    }
}

#[test]
fn its_chances_come_true_as_often_as_they_say() {
    let game = game("cards=40", 2);
    let (mut judge, mut thirds) = (Judge::new(&game), [(0.0, 0.0); 3]);
    let mut expert = Expert::built_in(&game).unwrap();
    for deal in 0..400 {
        let mut chances = Vec::new();
        let outcome = self_play(&game, deal, &mut expert, |state, _, action| {
            chances.extend((action == Action::DrawStock).then(|| judge.chance(state, Seat::FIRST)));
        });
        for chance in chances {
            let (count, excess) = &mut thirds[(chance * 2.999) as usize];
            *count += 1.0;
            *excess += chance - f32::from(outcome.winner() == Some(Seat::FIRST));
        }
    }
    assert!(
        thirds.iter().all(|(count, excess)| *count > 500.0 && (excess / count).abs() < 0.06),
        "{thirds:?}"
    );
}

#[test]
fn worlds_that_explain_the_play_are_nearer_the_truth_than_even_samples() {
    let (game, mut dice, mut misses) = (game("cards=40", 2), Dice::new(1), [0, 0]);
    let prices = super::super::prices(&game);
    for deal in 0..30 {
        each_draw(&game, deal, |state| {
            if state.turns % 4 > 0 || state.turns < 8 {
                return;
            }
            let (view, other) = (game.view(state, state.mover), state.mover.next(2).index());
            let even = game.sample(&view, &mut dice).unwrap().racks[other];
            let read = Worlds::new(&view, &prices, &mut dice).reshuffled(&mut dice).racks[other];
            for (sum, rack) in misses.iter_mut().zip([even, read]) {
                let pairs = rack.cards().iter().zip(state.racks[other].cards());
                *sum += pairs.map(|(a, b)| a.number().abs_diff(b.number())).sum::<usize>();
            }
        });
    }
    assert!(4 * misses[1] < 3 * misses[0], "{misses:?}");
}

#[test]
fn rollouts_owe_nothing_to_the_cards_that_are_really_hidden() {
    for (options, players) in TABLES {
        let (game, mut rolled_out) = (game(options, players), 0);
        let mut analyst =
            Analyst::new(&game, Expert::built_in(&game).unwrap(), 1, Cancel::default());
        each_draw(&game, 1, |state| {
            let other = game.sample(&game.view(state, state.mover), &mut Dice::new(2)).unwrap();
            let [real, imagined] = [state, &other].map(|state| {
                let (view, also) = (game.view(state, state.mover), Some(Action::TakeDiscard));
                analyst.weigh(&view, also, &mut Dice::new(1)).unwrap()
            });
            rolled_out += real.len() - 1;
            assert_eq!(real, imagined);
        });
        assert!(rolled_out > 3);
    }
}

#[test]
fn the_chances_of_at_least_each_run_become_those_of_each_bonus() {
    let mut forecast = [0.0; _];
    forecast[RUNS].copy_from_slice(&[0.5, 0.25, 0.375, 0.125]);
    let chances = |options| Vec::from_iter(bonuses(&game(options, 2), &forecast));
    assert_eq!(chances("rules=official"), [(0.0, 1.0)]);
    let expected = [(0.0, 0.5), (50.0, 0.25), (100.0, 0.0), (200.0, 0.125), (400.0, 0.125)];
    assert_eq!(chances("rules=official,bonus=true"), expected);
}
