use serde::ser::{Serialize, SerializeMap, Serializer};

use super::action::Action;
use super::card::{Card, MAX_CARDS, SLOTS};
use super::event::Event;
use super::rack::Rack;
use super::rules::Racko;
use super::sets::Cards;
use super::state::{Phase, State};
use crate::dice::Dealer;
use crate::game::{GameView, MAX_SEATS, Seat};

/// What one seat may know: its own cards, and all that has happened in the open.
#[derive(Clone, Copy)]
pub struct View<'a> {
    game: &'a Racko,
    state: &'a State,
    seat: Seat,
}

impl<'a> View<'a> {
    #[inline]
    pub(super) fn new(game: &'a Racko, state: &'a State, seat: Seat) -> View<'a> {
        View { game, state, seat }
    }

    /// The rules.
    #[inline]
    pub fn game(&self) -> &'a Racko {
        self.game
    }

    /// Whose view this is.
    #[inline]
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// This seat's rack.
    #[inline]
    pub fn rack(&self) -> &'a Rack {
        &self.state.racks[self.seat.index()]
    }

    /// The card that this seat has drawn and must now place or discard.
    #[inline]
    pub fn drawn(&self) -> Option<Card> {
        match self.own_phase()? {
            Phase::PlaceStockCard(card) | Phase::PlaceDiscard(card) => Some(card),
            _ => None,
        }
    }

    /// Whether this seat must now choose between going out and playing on.
    #[inline]
    pub fn may_go_out(&self) -> bool {
        matches!(self.own_phase(), Some(Phase::Declare))
    }

    /// The top discard. There is always one when a seat is about to draw.
    #[inline]
    pub fn top_discard(&self) -> Option<Card> {
        let discards = &self.state.discards;
        (!discards.is_empty()).then(|| discards.top())
    }

    /// The discard pile from the bottom up. Each of its cards has been face up.
    #[inline]
    pub fn discards(&self) -> &'a [Card] {
        self.state.discards.cards()
    }

    /// The number of cards in the stock.
    #[inline]
    pub fn stock_size(&self) -> usize {
        self.state.stock.cards().len()
    }

    /// The round in play, counting from 1.
    pub fn round(&self) -> u32 {
        self.state.round
    }

    /// The points that each seat has scored so far. A side's total is the sum for its partners.
    pub fn totals(&self) -> &'a [u32] {
        &self.state.totals[..self.game.seats]
    }

    /// All that has happened in the open since the game began, oldest first.
    #[inline]
    pub fn events(&self) -> &'a [Event] {
        &self.state.events
    }

    /// The events of the round in play, from its deal.
    #[inline]
    pub(crate) fn this_round(&self) -> &'a [Event] {
        let (events, is_deal) = (self.events(), |it: &Event| matches!(it, Event::Deal { .. }));
        let deal = if self.round() == 1 { None } else { events.iter().rposition(is_deal) };
        &events[deal.unwrap_or(0)..]
    }

    /// The turns in which a card has been discarded, in the round in play.
    #[inline]
    pub(super) fn turns_this_round(&self) -> usize {
        self.this_round().len() - 1 - self.state.recycles as usize
    }

    /// Whether the card in hand came from the stock, and so may be thrown away.
    #[inline]
    pub(super) fn may_discard(&self) -> bool {
        matches!(self.own_phase(), Some(Phase::PlaceStockCard(_)))
    }

    /// The cards that have been face up, and not shuffled since.
    #[inline]
    pub(super) fn traced(&self) -> Cards {
        self.state.traced
    }

    /// The cards that the stock was last made from, less those that have been face up since.
    #[inline]
    pub(super) fn unseen(&self) -> Cards {
        self.state.unseen
    }

    /// The cards in this seat's rack and hand.
    #[inline]
    pub(super) fn own_cards(&self) -> Cards {
        self.rack().cards().iter().chain(&self.drawn()).collect()
    }

    /// The numbers in the rack of `owner`, with 0 for a card that this seat has not seen go there.
    #[inline]
    pub(super) fn known_rack(&self, owner: Seat) -> [u8; SLOTS] {
        let known = if owner == self.seat { Cards::deck(MAX_CARDS) } else { self.traced() };
        let cards = self.state.racks[owner.index()].cards();
        cards.map(|card| card.number() as u8 * u8::from(known.has(card.number())))
    }

    /// The stock from the bottom up, once it is the discards turned over. Otherwise it is empty.
    #[inline]
    pub(super) fn known_stock(&self) -> &'a [Card] {
        if self.is_stock_known() { self.state.stock.cards() } else { &[] }
    }

    /// The cards that may be in the stock, for all that this seat has seen.
    #[inline]
    pub(super) fn possible_stock(&self) -> Cards {
        match self.is_stock_known() {
            true => self.state.stock.cards().iter().collect(),
            false => self.unseen() - self.traced() - self.own_cards(),
        }
    }

    /// The position with the lowest card in the place of each that this seat cannot know, and with
    /// another `dealer`. There is none unless this seat is to move.
    pub(super) fn without_secrets(&self, dealer: Dealer) -> Option<State> {
        let phase = self.own_phase().filter(|phase| !phase.legal_actions().is_empty())?;
        let mut racks = [Rack::new([Card::LOWEST; SLOTS]); MAX_SEATS];
        for owner in Seat::all(self.game.seats) {
            let card = |number: u8| Card::new(number.into()).unwrap_or(Card::LOWEST);
            racks[owner.index()] = Rack::new(self.known_rack(owner).map(card));
        }
        let mut stock = self.state.stock.clone();
        if !self.is_stock_known() {
            stock.cards_mut().fill(Card::LOWEST);
        }
        // Every field is named, so that a new one cannot leak unnoticed.
        let State { mover, totals, round, turns, turn_limit, traced, unseen, recycles, .. } =
            *self.state;
        let (discards, events) = (self.state.discards.clone(), self.events().to_vec());
        Some(State {
            racks,
            stock,
            discards,
            phase,
            mover,
            totals,
            round,
            turns,
            events,
            turn_limit,
            traced,
            unseen,
            recycles,
            dealer,
        })
    }

    /// The turns until the round is cut off.
    #[inline]
    pub(super) fn turns_left(&self) -> u32 {
        // To the others, a turn is over once its discard is down.
        self.state.turn_limit - self.state.turns - u32::from(self.state.phase == Phase::Declare)
    }

    #[inline]
    pub(super) fn is_stock_known(&self) -> bool {
        self.unseen() - self.traced() == Cards::NONE
    }

    /// Another seat's phase is hidden: it holds their draw, or betrays their sorted rack.
    #[inline]
    fn own_phase(&self) -> Option<Phase> {
        (self.seat == self.state.mover).then_some(self.state.phase)
    }
}

impl GameView for View<'_> {
    type Action = Action;

    #[inline]
    fn legal_actions(&self) -> &[Action] {
        self.own_phase().map_or(&[], Phase::legal_actions)
    }

    fn public_events(&self) -> impl Iterator<Item = impl Serialize> {
        self.events().iter()
    }
}

impl Serialize for View<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let decision = match self.own_phase() {
            Some(Phase::Draw) => Some("draw"),
            Some(Phase::PlaceStockCard(_) | Phase::PlaceDiscard(_)) => Some("place"),
            Some(Phase::Declare) => Some("declare"),
            Some(Phase::Over(_)) | None => None,
        };
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("decision", &decision)?;
        map.serialize_entry("rack", self.rack())?;
        map.serialize_entry("drawn", &self.drawn())?;
        map.serialize_entry("top_discard", &self.top_discard())?;
        map.serialize_entry("discards", self.discards())?;
        map.serialize_entry("stock_size", &self.stock_size())?;
        map.serialize_entry("round", &self.round())?;
        map.serialize_entry("totals", self.totals())?;
        map.end()
    }
}
