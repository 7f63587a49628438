use itertools::Itertools;

use super::{Bound, Ratings};
use crate::dice::Dice;
use crate::stats::testing::{Outcomes, distributions};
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

fn covers(elo: Elo, truth: f64) -> bool {
    elo.low.is_none_or(|low| low <= truth) && elo.high.is_none_or(|high| truth <= high)
}

/// Over `runs` round robins: how often the intervals cover the strengths and the first mover's
/// edge, and how often a lead is claimed.
fn coverage(elos: &[f64], first_mover: f64, luck: f64, deals: u64, runs: u32) -> (f64, f64) {
    let (mut dice, mut covered, mut leads) = (Dice::new(1), 0, 0);
    for _ in 0..runs {
        let pairs = round_robin(elos, first_mover, luck, deals, &mut dice);
        let fit = Ratings::fit(&pairs, deals, None, true).unwrap();
        let estimates = fit.players.iter().map(|it| it.elo).chain(fit.first_mover);
        let truths = elos.iter().chain([&first_mover]);
        covered +=
            estimates.zip(truths).filter(|&(estimate, &truth)| covers(estimate, truth)).count();
        leads += u32::from(fit.lead.low > Some(0.0));
    }
    let runs = f64::from(runs);
    (covered as f64 / (elos.len() + 1) as f64 / runs, f64::from(leads) / runs)
}

#[test]
fn intervals_cover_known_strengths_although_the_deals_are_shared() {
    let (covered, _) = coverage(&[-150.0, -20.0, 50.0, 120.0], 40.0, 0.8, 100, 400);
    assert!((0.94..0.98).contains(&covered), "{covered}");
}

#[test]
fn intervals_cover_known_strengths_when_upsets_are_few() {
    for (elos, deals) in [(&[-430.0, 430.0][..], 500), (&[-450.0, 0.0, 450.0], 50)] {
        let (covered, _) = coverage(elos, 160.0, 0.0, deals, 400);
        assert!(covered >= 0.94, "{covered} for {elos:?}");
    }
}

#[test]
fn short_tournaments_cover_and_seldom_claim_a_false_lead() {
    let fields = [&[0.0; 3][..], &[-800.0, 400.0, 400.0], &[-300.0, -100.0, 0.0, 200.0, 200.0]];
    for (elos, luck, deals) in itertools::iproduct!(fields, [0.0, 1.0], [2, 4, 7, 15]) {
        let (covered, leads) = coverage(elos, 60.0, luck, deals, 150);
        assert!(covered >= 0.94 && leads <= 0.05, "{covered} {leads}: {elos:?} {luck} {deals}");
    }
}

#[test]
#[ignore = "takes minutes, and gives the figures in docs/methods/statistics.md"]
fn coverage_over_many_fields() {
    let even = (-4..=4).map(|rank| 40.0 * f64::from(rank)).collect_vec();
    let fields = [&[0.0; 4][..], &[-800.0, 400.0, 400.0], &[-450.0, 0.0, 450.0], &even];
    for (elos, luck, deals) in itertools::iproduct!(fields, [0.0, 1.0], [2, 5, 12, 40, 150]) {
        let (covered, leads) = coverage(elos, 60.0, luck, deals, 1000);
        println!("{elos:?}, luck {luck}, {deals} deals: coverage {covered}, leads {leads}");
        assert!(covered >= 0.94);
    }
}

#[test]
fn by_enumeration_two_players_are_covered_and_false_leads_are_rare() {
    // The kinds of deal: whether player 0 wins in the first seat, and whether in the second.
    let fit = |counts: &[u64]| {
        let mut pairs = Pairs::new(2);
        let kinds = (0..4).flat_map(|kind| std::iter::repeat_n(kind, counts[kind] as usize));
        for (deal, kind) in (0..).zip(kinds) {
            pairs.group_of(deal)[1][if kind & 1 == 1 { 0 } else { 2 }] += 1;
            pairs.group_of(deal)[2][if kind & 2 == 2 { 2 } else { 0 }] += 1;
        }
        Ratings::fit(&pairs, counts.iter().sum(), Some(1), true).unwrap()
    };
    let elo = |score: f64| -400.0 * (1.0 / score - 1.0).log10();
    let (mut least_coverage, mut most_false_leads) = (1.0_f64, 0.0_f64);
    for deals in [2, 3, 4, 5, 6, 7, 8, 10, 14] {
        let fits = Outcomes::new(4, deals, fit);
        for (chances, _) in distributions(4) {
            let [first, second] = [1, 2].map(|kind| elo(chances[kind] + chances[3]));
            let (strength, edge) = ((first + second) / 2.0, (first - second) / 2.0);
            if !strength.is_finite() {
                continue;
            }
            least_coverage = least_coverage
                .min(fits.chance(&chances, |it| covers(it.players[0].elo, strength)))
                .min(fits.chance(&chances, |it| covers(it.first_mover.unwrap(), edge)));
            if strength.abs() < 1e-6 {
                let leads = fits.chance(&chances, |it| it.lead.low > Some(0.0));
                most_false_leads = most_false_leads.max(leads);
            }
        }
    }
    println!("coverage {least_coverage:.4} at least, false leads {most_false_leads:.4} at most");
    assert!(least_coverage >= 0.94 && most_false_leads <= 0.05);
}

#[test]
fn a_large_field_gets_the_intervals_that_its_games_are_worth() {
    let (players, deals) = (24, 100);
    let pairs = round_robin(&vec![0.0; players], 0.0, 0.0, deals, &mut Dice::new(4));
    let fit = Ratings::fit(&pairs, deals, None, true).unwrap();
    let widths = fit.players.iter().map(|it| it.elo.high.unwrap() - it.elo.low.unwrap());
    // The inverse of the Fisher information, for equal players and independent games.
    let (players, games) = (players as f64, 2.0 * deals as f64);
    let error = 400.0 / 10f64.ln() * (4.0 * (players - 1.0) / games).sqrt() / players;
    let ratio = widths.sum::<f64>() / players / (2.0 * 1.96 * error);
    assert!((0.97..1.09).contains(&ratio), "{ratio}");
}

#[test]
fn one_upset_does_not_show_that_moving_first_hurts() {
    let mut pairs = Pairs::new(2);
    for deal in 0..500 {
        pairs.group_of(deal)[1][if deal == 0 { 2 } else { 0 }] += 1;
        pairs.group_of(deal)[2][2] += 1;
    }
    let first_mover = Ratings::fit(&pairs, 500, None, true).unwrap().first_mover.unwrap();
    assert!(first_mover.high > Some(160.0), "{first_mover:?}");
}

#[test]
fn ratings_agree_with_choix() {
    // choix.ilsr_pairwise(3, data, alpha=0) gives these, once turned into Elo.
    let pairs = from_results(3, &[(0, 1, [70, 0, 30]), (1, 2, [55, 0, 45]), (0, 2, [20, 0, 5])]);
    let fit = Ratings::fit(&pairs, 1, None, false).unwrap();
    let elos = fit.players.iter().map(|it| format!("{:.3}", it.elo.value.unwrap()));
    assert_eq!(elos.format(" ").to_string(), "118.079 -37.908 -80.171");
}

#[test]
fn an_anchor_is_at_zero_and_moves_everyone_alike() {
    let pairs = round_robin(&[0.0, 100.0, 300.0], 0.0, 0.0, 200, &mut Dice::new(2));
    let [free, pinned] =
        [None, Some(1)].map(|it| Ratings::fit(&pairs, 200, it, true).unwrap().players);
    assert_eq!([pinned[1].elo.low, pinned[1].elo.value, pinned[1].elo.high], [Some(0.0); 3]);
    let shifts = free.iter().zip(&pinned).map(|(a, b)| a.elo.value.unwrap() - b.elo.value.unwrap());
    assert!(shifts.tuple_windows().all(|(a, b)| (a - b).abs() < 1e-6));
}

#[test]
fn winning_or_losing_everything_gives_a_finite_bound() {
    let elos = [9000.0, 30.0, -30.0, -9000.0];
    let fit =
        Ratings::fit(&round_robin(&elos, 0.0, 0.0, 500, &mut Dice::new(3)), 500, Some(2), true)
            .unwrap();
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
        Ratings::fit(&from_results(2, &[(0, 1, [500, 0, 0]), (1, 0, [500, 0, 0])]), 1, None, true)
            .unwrap();
    assert!(fit.players.iter().all(|it| it.elo.value.unwrap().abs() < 1e-6 && it.bound.is_none()));
    assert!((800.0..1500.0).contains(&fit.first_mover.unwrap().value.unwrap()));
}

#[test]
fn a_player_that_loses_everything_leaves_the_others_their_two_ends() {
    let pairs = round_robin(&[150.0, -150.0, -9000.0], 0.0, 0.0, 500, &mut Dice::new(5));
    for rating in &Ratings::fit(&pairs, 500, None, true).unwrap().players[..2] {
        assert!(rating.elo.high.unwrap() - rating.elo.low.unwrap() < 350.0, "{rating:?}");
    }
}

#[test]
fn twenty_wins_in_twenty_are_a_lead_in_any_field() {
    for weaker in [&[0.0][..], &[0.0, -9000.0], &[0.0, -9000.0, -9000.0], &[0.0; 12]] {
        let elos = [&[9000.0], weaker].concat();
        let pairs = round_robin(&elos, 0.0, 0.0, 10, &mut Dice::new(1));
        let fit = Ratings::fit(&pairs, 10, Some(1), true).unwrap();
        // The weakest player that would win ten deals outright 1 time in 40 is 140 Elo ahead.
        for gap in [fit.lead, fit.players[0].elo] {
            assert!(gap.low > Some(140.0) && gap.high.is_none(), "{gap:?} in {elos:?}");
        }
    }
}
