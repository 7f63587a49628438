use itertools::Itertools;

use super::{Bound, Ratings};
use crate::dice::Dice;
use crate::stats::{Elo, Pairs};

/// A round robin of synthetic players. In a share `luck` of its games, the roll that decides is
/// the deal's own, so that whoever sits first tends to fare alike all through a deal.
fn round_robin(elos: &[f64], first_mover: f64, luck: f64, deals: u64, dice: &mut Dice) -> Pairs {
    let mut pairs = Pairs::new(elos.len());
    for deal in 0..deals {
        let shared = dice.fraction();
        for [a, b] in (0..elos.len()).permutations(2).map(|pair| [pair[0], pair[1]]) {
            let chance = 1.0 / (1.0 + 10f64.powf((elos[b] - elos[a] - first_mover) / 400.0));
            let roll = if dice.fraction() < luck { shared } else { dice.fraction() };
            pairs.group_of(deal)[a * elos.len() + b][if roll < chance { 0 } else { 2 }] += 1;
        }
    }
    pairs
}

fn from_results(players: usize, results: &[(usize, usize, [u64; 3])]) -> Pairs {
    let mut pairs = Pairs::new(players);
    results.iter().for_each(|&(a, b, results)| pairs.group_of(0)[a * players + b] = results);
    pairs
}

/// How often, of 400 round robins, the intervals cover a strength, and the first mover's edge.
fn coverage(elos: &[f64], first_mover: f64, luck: f64, deals: u64) -> [f64; 2] {
    let covers = |elo: Elo, truth| {
        f64::from(elo.low.is_none_or(|it| it < truth) && elo.high.is_none_or(|it| truth < it))
    };
    let (mut dice, mut covered) = (Dice::new(1), [0.0; 2]);
    for _ in 0..400 {
        let pairs = round_robin(elos, first_mover, luck, deals, &mut dice);
        let fit = Ratings::fit(&pairs, None, true).unwrap();
        let players = fit.players.iter().zip(elos).map(|(it, &truth)| covers(it.elo, truth));
        covered[0] += players.sum::<f64>() / elos.len() as f64;
        covered[1] += covers(fit.first_mover.unwrap(), first_mover);
    }
    covered.map(|count| count / 400.0)
}

#[test]
fn intervals_cover_known_strengths_although_the_deals_are_shared() {
    let [strengths, first_mover] = coverage(&[-150.0, -20.0, 50.0, 120.0], 40.0, 0.8, 100);
    assert!((0.931..0.969).contains(&strengths), "{strengths}");
    assert!((0.92..=0.98).contains(&first_mover), "{first_mover}");
}

#[test]
fn intervals_cover_known_strengths_when_upsets_are_few() {
    for (elos, deals) in [(&[-430.0, 430.0][..], 500), (&[-450.0, 0.0, 450.0], 50)] {
        let covered = coverage(elos, 160.0, 0.0, deals);
        assert!(covered.iter().all(|&share| share > 0.93), "{covered:?} for {elos:?}");
    }
}

#[test]
fn one_upset_does_not_show_that_moving_first_hurts() {
    let mut pairs = Pairs::new(2);
    for deal in 0..500 {
        pairs.group_of(deal)[1][if deal == 0 { 2 } else { 0 }] += 1;
        pairs.group_of(deal)[2][2] += 1;
    }
    let first_mover = Ratings::fit(&pairs, None, true).unwrap().first_mover.unwrap();
    assert!(first_mover.high > Some(160.0), "{first_mover:?}");
}

#[test]
fn ratings_agree_with_choix() {
    // choix.ilsr_pairwise(3, data, alpha=0) gives these, once turned into Elo.
    let pairs = from_results(3, &[(0, 1, [70, 0, 30]), (1, 2, [55, 0, 45]), (0, 2, [20, 0, 5])]);
    let fit = Ratings::fit(&pairs, None, false).unwrap();
    let elos = fit.players.iter().map(|it| format!("{:.3}", it.elo.value.unwrap()));
    assert_eq!(elos.format(" ").to_string(), "118.079 -37.908 -80.171");
}

#[test]
fn an_anchor_is_at_zero_and_moves_everyone_alike() {
    let pairs = round_robin(&[0.0, 100.0, 300.0], 0.0, 0.0, 200, &mut Dice::new(2));
    let [free, pinned] = [None, Some(1)].map(|it| Ratings::fit(&pairs, it, true).unwrap().players);
    assert_eq!([pinned[1].elo.low, pinned[1].elo.value, pinned[1].elo.high], [Some(0.0); 3]);
    let shifts = free.iter().zip(&pinned).map(|(a, b)| a.elo.value.unwrap() - b.elo.value.unwrap());
    assert!(shifts.tuple_windows().all(|(a, b)| (a - b).abs() < 1e-6));
}

#[test]
fn winning_or_losing_everything_gives_a_finite_bound() {
    let elos = [9000.0, 30.0, -30.0, -9000.0];
    let fit =
        Ratings::fit(&round_robin(&elos, 0.0, 0.0, 500, &mut Dice::new(3)), Some(2), true).unwrap();
    let [best, good, _, worst] = fit.players[..] else { panic!() };
    assert_eq!(
        [best.bound, good.bound, worst.bound],
        [Some(Bound::Lower), None, Some(Bound::Upper)]
    );
    assert!((1000.0..2000.0).contains(&best.elo.value.unwrap()), "{best:?}");
    assert!(best.elo.low > good.elo.high && best.elo.high.is_none() && worst.elo.low.is_none());
    assert!(good.elo.low < Some(60.0) && Some(60.0) < good.elo.high && good.elo.high < Some(120.0));
}

#[test]
fn a_first_mover_that_always_wins_leaves_the_players_level() {
    let fit =
        Ratings::fit(&from_results(2, &[(0, 1, [500, 0, 0]), (1, 0, [500, 0, 0])]), None, true)
            .unwrap();
    assert!(fit.players.iter().all(|it| it.elo.value.unwrap().abs() < 1e-6 && it.bound.is_none()));
    assert!((800.0..1500.0).contains(&fit.first_mover.unwrap().value.unwrap()));
}
