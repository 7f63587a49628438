//! A position as a person tells it, with little of how it came about.

mod facts;

pub(crate) use self::facts::Facts;
use super::card::{Card, SLOTS, Slot};
use super::event::Event;
use super::knowledge::Holding;
use super::rack::Rack;
use super::rules::Racko;
use super::sample::World;
use super::sets::Cards;
use super::state::{Phase, State};
use crate::dice::{Dealer, Dice};
use crate::game::{Game, MAX_SEATS, Seat};

/// The histories that are made up for one state, and the deals of the hidden cards for each.
const HISTORIES: usize = 100;
const DEALS: usize = 1000;

/// A decision of the first seat, whose cards have been checked.
#[derive(Clone, Debug)]
pub(crate) struct Position {
    game: Racko,
    rack: Rack,
    phase: Phase,
    /// Both from the bottom up. The stock is empty unless its order is known.
    discards: Vec<Card>,
    stock: Vec<Card>,
    /// What is known of the next seats' racks, in the order of play.
    opponents: Vec<[Holding; SLOTS]>,
    totals: [u32; MAX_SEATS],
    /// The cards that have no known place.
    unplaced: Cards,
}

impl Position {
    /// A state in which all that was told is so, after a round that might have led there. There is
    /// none if some seat would have gone out already.
    pub(crate) fn state(&self, dice: &mut Dice) -> Option<State> {
        (0..HISTORIES).find_map(|_| {
            let state = self.laid_out(dice);
            World::new(&self.game.view(&state, Seat::FIRST), DEALS, dice).map(|world| world.state)
        })
    }

    /// The fewest whole turns that can have made the piles.
    fn turns(&self) -> usize {
        let taken = usize::from(matches!(self.phase, Phase::PlaceDiscard(_)));
        let discarded = (self.stock.len() + self.discards.len() + taken).saturating_sub(1);
        discarded.saturating_sub(usize::from(self.phase == Phase::Declare))
    }

    /// The state with nothing yet in its hidden places.
    fn laid_out(&self, dice: &mut Dice) -> State {
        let (game, mut discards) = (&self.game, self.discards.clone());
        let mut hidden = self.unplaced | self.rack.cards().iter().collect::<Cards>();
        if discards.is_empty() && !matches!(self.phase, Phase::PlaceDiscard(_)) {
            discards.push(dice.pick(&Vec::from_iter(self.unplaced.iter())));
            hidden = hidden - discards[0];
        }
        let mut state = game.deal(Dealer::new(0, 0));
        (state.phase, state.totals, state.turns) = (self.phase, self.totals, self.turns() as u32);
        state.discards.refill(&discards);
        let (drawn, taken) = match self.phase {
            Phase::PlaceStockCard(card) => (Some(card), None),
            Phase::PlaceDiscard(card) => (None, Some(card)),
            _ => (None, None),
        };
        if self.stock.is_empty() {
            let outside = SLOTS * game.seats + discards.len() + drawn.iter().chain(&taken).count();
            state.stock.refill(&Card::DECK[..game.cards - outside]);
            hidden = drawn.map_or(hidden, |card| hidden | card);
            state.unseen = hidden;
        } else {
            state.stock.refill(&self.stock);
            state.unseen = self.stock.iter().chain(&drawn).collect();
        }
        state.traced = Cards::deck(game.cards) - hidden;

        // Fill hidden slots with the first seat's cards, as placeholders that no other seat has
        // seen.
        state.racks = [self.rack; MAX_SEATS];
        for (rack, holdings) in state.racks[1..].iter_mut().zip(&self.opponents) {
            for (slot, holding) in Slot::all().zip(holdings) {
                if let Holding::Known(card) = *holding {
                    rack.replace(slot, card);
                }
            }
        }
        let passed = self.stock.iter().rev().chain(&discards).chain(&taken).copied();
        state.events = self.history(&Vec::from_iter(passed), dice);
        state
    }

    /// Turns in which the seats discard the `passed` cards in order, and fill their slots.
    fn history(&self, passed: &[Card], dice: &mut Dice) -> Vec<Event> {
        let seats = self.game.seats;
        let first = (seats - self.turns() % seats) % seats;
        let turn = |(index, &discarded): (usize, &Card)| Event::Turn {
            seat: Seat::from_index((first + index) % seats),
            took: None,
            slot: None,
            discarded,
        };
        let mut turns = Vec::from_iter(passed[1..].iter().enumerate().map(turn));
        for own in Seat::all(seats).skip(1) {
            let is_own = |turn: &Event| matches!(turn, Event::Turn { seat, .. } if *seat == own);
            let mut fills = self.fills(own, dice);
            for turn in turns.iter_mut().filter(|it| is_own(it)) {
                if let (Event::Turn { took, slot, .. }, Some(fill)) = (turn, fills.pop()) {
                    (*slot, *took) = (Some(fill.0), fill.1);
                }
            }
            // Leftover fills become earlier turns, whose discards the first seat is assumed to
            // hold.
            let earlier = fills.into_iter().zip(*self.rack.cards());
            let earlier = earlier.map(|((slot, took), discarded)| Event::Turn {
                seat: own,
                took,
                slot: Some(slot),
                discarded,
            });
            turns.splice(..0, earlier);
        }
        let deal = Event::Deal { round: 1, first: Seat::from_index(first), top: passed[0] };
        [vec![deal], turns].concat()
    }

    /// The slots that `seat` has filled, in a random order, each with the discard that it took for it.
    fn fills(&self, seat: Seat, dice: &mut Dice) -> Vec<(Slot, Option<Card>)> {
        let told = self.opponents.get(seat.index() - 1);
        let fill = |slot: Slot| match told.map_or(Holding::Drawn, |it| it[slot.index()]) {
            Holding::Dealt => None,
            Holding::Drawn => Some((slot, None)),
            Holding::Known(card) => Some((slot, Some(card))),
        };
        let mut fills = Vec::from_iter(Slot::all().filter_map(fill));
        dice.shuffle(&mut fills);
        fills.truncate(if told.is_some() { SLOTS } else { self.usual_fills() });
        fills
    }

    /// The slots that a good player has filled when the piles are this large. The curve is fitted to
    /// the expert's games, in which many turns take a discard and so add nothing to the pile.
    fn usual_fills(&self) -> usize {
        let draws = self.turns() as f32 / self.game.seats as f32;
        (9.0 * draws / (draws + 1.5)).round() as usize
    }
}
