//! A position of Rack-O, and how each action changes it.

use super::action::{Action, PLACEMENTS};
use super::card::{Card, SLOTS, Slot};
use super::event::Event;
use super::pile::Pile;
use super::rack::Rack;
use super::rules::Racko;
use super::sets::Cards;
use crate::dice::Dealer;
use crate::game::{MAX_SEATS, Outcome, Seat};

/// Room for the events of nearly every round, so that one allocation serves a simple game.
const USUAL_EVENTS: usize = 72;

/// A whole position, with the cards that are hidden from the players.
#[derive(Clone, Debug, PartialEq)]
#[repr(C)] // Keeps `phase` at an odd address.
pub struct State {
    pub(super) mover: Seat,
    /// Each action writes one or two bytes of this. Were it aligned, LLVM would read it back with a
    /// wider load, which has to wait for those writes, and simple games would take a quarter longer.
    pub(super) phase: Phase,
    pub(super) racks: [Rack; MAX_SEATS],
    pub(super) stock: Pile<Card>,
    pub(super) discards: Pile<Card>,
    pub(super) totals: [u32; MAX_SEATS],
    /// The round in play, counting from 1.
    pub(super) round: u32,
    pub(super) turns: u32,
    pub(super) events: Vec<Event>,
    /// The value of `turns` at which this round is cut off.
    pub(super) turn_limit: u32,
    /// The cards that have been face up, and not shuffled since, so that all know where they are.
    pub(super) traced: Cards,
    /// The cards that the stock was last made from, less those that have been face up since.
    pub(super) unseen: Cards,
    /// How often the discards have become the stock in this round.
    pub(super) recycles: u32,
    pub(super) dealer: Dealer,
}

/// The decision that the mover faces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Phase {
    Draw,
    PlaceStockCard(Card),
    PlaceDiscard(Card),
    Declare,
    Over(Outcome),
}

impl Phase {
    #[inline]
    pub(super) fn legal_actions(self) -> &'static [Action] {
        match self {
            Phase::Draw => &[Action::DrawStock, Action::TakeDiscard],
            Phase::PlaceStockCard(_) => &PLACEMENTS,
            Phase::PlaceDiscard(_) => &PLACEMENTS[..SLOTS],
            Phase::Declare => &[Action::GoOut, Action::PlayOn],
            Phase::Over(_) => &[],
        }
    }
}

impl State {
    #[inline]
    pub(super) fn dealt(game: &Racko, dealer: Dealer) -> State {
        let mut state = State {
            racks: [Rack::new([Card::LOWEST; SLOTS]); MAX_SEATS],
            stock: Pile::new(Card::LOWEST),
            discards: Pile::new(Card::LOWEST),
            phase: Phase::Draw,
            mover: Seat::FIRST,
            totals: [0; MAX_SEATS],
            round: 0,
            turns: 0,
            events: Vec::with_capacity(USUAL_EVENTS),
            turn_limit: 0,
            traced: Cards::NONE,
            unseen: Cards::NONE,
            recycles: 0,
            dealer,
        };
        state.deal_round(game);
        state
    }

    fn deal_round(&mut self, game: &Racko) {
        let deck = self.stock.refill(&Card::DECK[..game.cards]);
        self.dealer.dice(self.round, 0).shuffle(deck);
        self.mover = Seat::from_index(self.round as usize % game.seats);
        let mut seat = self.mover;
        for dealt in 0..SLOTS {
            let index = if game.official.is_some() { SLOTS - 1 - dealt } else { dealt };
            for _ in 0..game.seats {
                self.racks[seat.index()].replace(Slot::from_index(index), self.stock.pop());
                seat = seat.next(game.seats);
            }
        }
        (self.traced, self.unseen) = (Cards::NONE, Cards::deck(game.cards));
        let top = self.start_discards();
        self.round += 1;
        self.recycles = 0;
        self.turn_limit =
            self.turns.saturating_add(game.max_turns.saturating_mul(game.seats as u32));
        self.phase = Phase::Draw;
        self.events.push(Event::Deal { round: self.round as u16, first: self.mover, top });
    }

    fn start_discards(&mut self) -> Card {
        let top = self.stock.pop();
        self.discards.clear();
        self.discard(top);
        top
    }

    #[inline(always)]
    fn discard(&mut self, card: Card) {
        self.discards.push(card);
        self.traced |= card;
        self.unseen = self.unseen - card;
    }

    /// Lets `attempt` play on from here, and then takes back all that it did.
    pub(super) fn trying<T>(&mut self, attempt: impl FnOnce(&mut State) -> T) -> T {
        let (stock, discards) = (self.stock.clone(), self.discards.clone());
        let before = State { stock, discards, events: Vec::new(), ..*self };
        let events = self.events.len();
        let result = attempt(self);
        self.events.truncate(events);
        *self = State { events: std::mem::take(&mut self.events), ..before };
        result
    }

    /// Puts the drawn `card` into a slot or onto the discards.
    #[inline(always)]
    pub(super) fn lay(&mut self, game: &Racko, card: Card, took: Option<Card>, slot: Option<Slot>) {
        let rack = &mut self.racks[self.mover.index()];
        let discarded = slot.map_or(card, |slot| rack.replace(slot, card));
        self.discard(discarded);
        self.events.push(Event::Turn { seat: self.mover, took, slot, discarded });
        if !game.can_go_out(&self.racks[self.mover.index()]) {
            self.pass_turn(game);
        } else if game.has_bonus() {
            self.phase = Phase::Declare;
        } else {
            self.go_out(game);
        }
    }

    #[inline(always)]
    pub(super) fn pass_turn(&mut self, game: &Racko) {
        self.turns += 1;
        if self.turns == self.turn_limit {
            return self.end_round(game, None);
        }
        if self.stock.is_empty() {
            self.recycle(game);
        }
        self.mover = self.mover.next(game.seats);
        self.phase = Phase::Draw;
    }

    #[cold]
    fn recycle(&mut self, game: &Racko) {
        self.recycles += 1;
        let stock = self.stock.refill(self.discards.cards());
        self.unseen = stock.iter().collect();
        if game.shuffles_discards {
            self.traced = self.traced - self.unseen;
            self.dealer.dice(self.round - 1, self.recycles).shuffle(stock);
        } else {
            stock.reverse();
        }
        let top = self.start_discards();
        self.events.push(Event::Recycle { top });
    }

    pub(super) fn go_out(&mut self, game: &Racko) {
        self.turns += 1;
        self.end_round(game, Some(self.mover));
    }

    fn end_round(&mut self, game: &Racko, out: Option<Seat>) {
        self.events.push(Event::RoundEnd { out });
        for seat in Seat::all(game.seats) {
            let rack = self.racks[seat.index()];
            let points = game.points(&rack, out == Some(seat));
            self.totals[seat.index()] += u32::from(points);
            self.events.push(Event::Score { seat, rack, points });
        }
        let Some(official) = game.official else {
            self.phase = Phase::Over(out.map_or(Outcome::UNFINISHED, Outcome::win));
            return;
        };
        let win = if official.partners { Outcome::partners_win } else { Outcome::win };
        match game.match_winner(&self.totals) {
            Some(seat) => self.phase = Phase::Over(win(seat)),
            None if self.round >= official.max_rounds => {
                self.phase = Phase::Over(Outcome::UNFINISHED);
            }
            None => self.deal_round(game),
        }
    }
}
