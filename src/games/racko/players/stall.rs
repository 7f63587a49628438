//! The way out of a round in which a seat's chain has stopped improving.
//!
//! The cost of a chain leaves out the cards in the seat's own rack, and only raises the price of a
//! gap that nothing can fill. So a seat may wait for ever for a card that another holds. Once
//! stalled, it counts the swaps to the nearest winning rack that needs no such card, and makes any
//! swap that lowers that count. One always exists, so the round ends.

use crate::dice::Dice;
use crate::game::Game;
use crate::games::racko::card::SLOTS;
use crate::games::racko::knowledge::Knowledge;
use crate::games::racko::sets::Cards;
use crate::games::racko::{Action, Card, Event, Rack, Slot, View};

/// The count of swaps to a rack that cannot be had.
const UNREACHABLE: u8 = u8::MAX;
/// The turns after which a seat has stalled even if it still swaps, for it may go in circles.
const MOST_TURNS: usize = 100;

/// The move of a seat that has stalled in this round. There is none for a seat that has not, or if
/// every winning rack needs another seat's card.
#[inline]
pub(super) fn escape(view: &View<'_>, seen: &Knowledge, dice: &mut Dice) -> Option<Action> {
    let game = view.game();
    let piled = game.cards() - SLOTS * game.seats();
    // Most rounds end before the piles have gone round twice.
    if view.turns_this_round() < 2 * piled { None } else { escape_late(view, seen, piled, dice) }
}

#[cold]
fn escape_late(view: &View<'_>, seen: &Knowledge, piled: usize, dice: &mut Dice) -> Option<Action> {
    let game = view.game();
    let turns_per_pass = piled.div_ceil(game.seats());
    let idle_turns = idle_turns_if_stalled(view, 2 * turns_per_pass)?;
    if view.may_go_out() {
        return Some(Action::GoOut);
    }
    let pool = Cards::deck(game.cards()) - seen.held_by_others(view);
    let swaps = |rack: &Rack| swaps_to_win(rack, pool, game.run());
    let now = Some(swaps(view.rack())).filter(|&now| now != UNREACHABLE)?;
    let card = view.drawn().or(view.top_discard())?;
    let (after, slot) = best_swap(view.rack(), card, swaps);
    Some(match view.drawn() {
        Some(_) if after < now || !view.may_discard() => Action::Place(slot),
        Some(_) => Action::Discard,
        None if after < now => Action::TakeDiscard,
        // A flipped pile can bring each seat the same cards for ever. One card taken shifts them.
        None if after == now && idle_turns > turns_per_pass && dice.below(game.seats()) == 0 => {
            Action::TakeDiscard
        }
        None => Action::DrawStock,
    })
}

/// The seat's turns since it last swapped, if it has ever gone more than `patience` without.
fn idle_turns_if_stalled(view: &View<'_>, patience: usize) -> Option<usize> {
    let turns = view.turns_this_round() / view.game().seats();
    if turns < patience {
        return None;
    }
    let (mut idle, mut longest) = (0, 0);
    for event in view.this_round() {
        if let Event::Turn { seat, slot, .. } = *event
            && seat == view.seat()
        {
            idle = if slot.is_some() { 0 } else { idle + 1 };
            longest = longest.max(idle);
        }
    }
    (longest > patience || turns > MOST_TURNS).then_some(idle)
}

fn best_swap(rack: &Rack, card: Card, swaps: impl Fn(&Rack) -> u8) -> (u8, Slot) {
    let swapped = |slot| {
        let mut rack = *rack;
        rack.replace(slot, card);
        (swaps(&rack), slot)
    };
    Slot::all().map(swapped).min_by_key(|&(swaps, _)| swaps).expect("a rack has slots")
}

/// The fewest swaps that sort `rack`, with a run of `run`, from the cards of `pool`. A card that
/// is in the wrong slot takes two: one to let it go, and one to take it back.
fn swaps_to_win(rack: &Rack, pool: Cards, run: usize) -> u8 {
    let own: Cards = rack.cards().iter().collect();
    // The cards are tried in ascending order. The index is the slots filled so far, and then the
    // length of the run that ends at the latest number, which stays at `run` once it gets there.
    let mut fewest = [[UNREACHABLE; SLOTS + 1]; SLOTS + 1];
    fewest[0][0] = 0;
    for card in Card::DECK {
        let mut next = [[UNREACHABLE; SLOTS + 1]; SLOTS + 1];
        let mut reach = |filled: usize, length: usize, swaps: u8| {
            next[filled][length] = next[filled][length].min(swaps);
        };
        for (filled, length) in itertools::iproduct!(0..=SLOTS, 0..=run) {
            let swaps = fewest[filled][length];
            reach(filled, if length == run { run } else { 0 }, swaps);
            if filled < SLOTS && pool.has(card.number()) {
                let is_in_place = rack.cards()[filled] == card;
                let more = if is_in_place { 0 } else { 1 + u8::from(own.has(card.number())) };
                reach(filled + 1, run.min(length + 1), swaps.saturating_add(more));
            }
        }
        fewest = next;
    }
    fewest[SLOTS][run]
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::dice::Dealer;
    use crate::game::{Seat, Status};
    use crate::games::racko::Racko;
    use crate::games::racko::players::testing::{game, settings};
    use crate::games::racko::players::{Expert, Heuristic};
    use crate::player::Player;

    #[test]
    fn the_count_of_swaps_agrees_with_trying_every_rack() {
        let mut dice = Dice::new(1);
        for run in [0, 2, 3, 5].repeat(10) {
            let mut deck = Card::DECK[..20].to_vec();
            dice.shuffle(&mut deck);
            let (rack, pool) = (Rack::new(deck[..SLOTS].try_into().unwrap()), &deck[..13]);
            let swaps = |target: &Rack| -> u8 {
                let wrong = target.cards().iter().zip(rack.cards()).filter(|(to, from)| to != from);
                wrong.map(|(card, _)| 1 + u8::from(rack.cards().contains(card))).sum()
            };
            let targets = pool.iter().copied().sorted().array_combinations().map(Rack::new);
            let fewest = targets.filter(|it| it.longest_run() >= run).map(|it| swaps(&it)).min();
            let counted = swaps_to_win(&rack, pool.iter().collect(), run);
            assert_eq!(counted, fewest.unwrap_or(UNREACHABLE));
        }
    }

    /// Of the first rounds that `player` could win against seats that never swap, how many end
    /// with nobody out.
    fn stalls(game: &Racko, player: &mut dyn Player<Racko>, deals: u64) -> usize {
        let stalls = |&deal: &u64| {
            let (mut state, mut dice) = (game.deal(Dealer::new(1, deal)), Dice::new(deal));
            let own = Seat::from_index(deal as usize % game.seats());
            let others = Seat::all(game.seats()).filter(|&seat| seat != own);
            let held: Cards = others.flat_map(|seat| state.racks[seat.index()].cards()).collect();
            let pool = Cards::deck(game.cards()) - held;
            if swaps_to_win(&state.racks[own.index()], pool, game.run()) == UNREACHABLE {
                return false;
            }
            while let (Status::ToMove(seat), 1) = (game.status(&state), state.round) {
                let view = game.view(&state, seat);
                let action = match view.drawn() {
                    _ if seat == own => player.choose(&view, &mut dice).unwrap(),
                    Some(_) => Action::Discard,
                    None if view.may_go_out() => Action::GoOut,
                    None => Action::DrawStock,
                };
                game.apply(&mut state, action).unwrap();
            }
            state.events.contains(&Event::RoundEnd { out: None })
        };
        (0..deals).filter(stalls).count()
    }

    const TABLES: [(&str, usize); 10] = [
        ("cards=30", 2),
        ("cards=30,recycle=shuffle", 2),
        ("cards=30,run=3", 2),
        ("cards=40", 3),
        ("cards=41", 3),
        ("cards=50", 4),
        ("cards=53,run=2", 4),
        ("cards=40,run=6", 2),
        ("rules=official,bonus=true", 4),
        ("rules=official,cards=30,bonus=true", 2),
    ];

    fn players(game: &Racko) -> (Heuristic, Expert) {
        let expert = Expert::built_in(game).unwrap();
        (Heuristic::new(game, &settings(&Heuristic::params(), "")), expert)
    }

    #[test]
    fn nobody_waits_for_ever_for_a_card_that_another_seat_holds() {
        for (options, seats) in TABLES {
            let game = game(options, seats);
            let (mut heuristic, mut expert) = players(&game);
            let stalls = [stalls(&game, &mut heuristic, 60), stalls(&game, &mut expert, 12)];
            assert_eq!(stalls, [0, 0], "{options} for {seats}");
        }
    }

    /// The score of the first of `players` against the second in every other seat.
    fn score(game: &Racko, players: [&mut dyn Player<Racko>; 2], deals: u64) -> f64 {
        let mut wins = [0_u32; 2];
        for (deal, own) in (0..deals).cartesian_product(Seat::all(game.seats()).collect_vec()) {
            let (mut state, mut dice) = (game.deal(Dealer::new(2, deal)), Dice::new(deal));
            while let (Status::ToMove(seat), 1) = (game.status(&state), state.round) {
                let action =
                    players[usize::from(seat != own)].choose(&game.view(&state, seat), &mut dice);
                game.apply(&mut state, action.unwrap()).unwrap();
            }
            for event in &state.events {
                if let Event::RoundEnd { out: Some(seat) } = *event {
                    wins[usize::from(seat != own)] += 1;
                }
            }
        }
        f64::from(wins[0]) / f64::from(wins[0] + wins[1])
    }

    #[test]
    #[ignore = "takes minutes, and gives the figures in docs/methods/expert.md"]
    fn revision_2_against_revision_1() {
        let hard = [("cards=30,run=5", 2), ("cards=30,run=8", 2), ("run=10,max_turns=400", 2)];
        for (options, seats) in TABLES.into_iter().chain(hard) {
            let game = game(options, seats);
            let (mut heuristic, mut expert) = players(&game);
            let (mut old_heuristic, mut old_expert) =
                (heuristic.clone().first_revision(), expert.clone().first_revision());
            let pairs: [(&str, &mut dyn Player<Racko>, &mut dyn Player<Racko>); 2] = [
                ("heuristic", &mut heuristic, &mut old_heuristic),
                ("expert", &mut expert, &mut old_expert),
            ];
            for (name, new, old) in pairs {
                let deals = if name == "expert" { 300 } else { 1000 };
                let (before, after) = (stalls(&game, old, deals), stalls(&game, new, deals));
                let share = score(&game, [new, old], deals) * seats as f64;
                println!(
                    "{options} for {seats}, {name}: {before} and {after} stalls, {share:.4} of an even share"
                );
                assert!(after == 0 && share > 0.97);
            }
        }
    }
}
