//! What a person says of a position, and whether it can be so.

use super::Position;
use crate::error::{Error, Result};
use crate::game::MAX_SEATS;
use crate::games::racko::card::{Card, MAX_CARDS, SLOTS};
use crate::games::racko::knowledge::Holding;
use crate::games::racko::rack::Rack;
use crate::games::racko::rules::Racko;
use crate::games::racko::sets::Cards;
use crate::games::racko::state::Phase;
use crate::text::{counted, quoted};

/// [`RackoAnalysis`](crate::RackoAnalysis) describes each.
#[derive(Clone, Debug, Default)]
pub(crate) struct Facts {
    pub(crate) rack: Vec<usize>,
    pub(crate) top: Option<usize>,
    pub(crate) discards: Vec<usize>,
    pub(crate) drawn: Option<usize>,
    pub(crate) taken: Option<usize>,
    pub(crate) declares: bool,
    pub(crate) stock: Vec<usize>,
    pub(crate) opponents: Vec<String>,
    pub(crate) totals: Vec<u32>,
}

/// Gives each card one place.
struct Deck {
    size: usize,
    places: [Option<&'static str>; MAX_CARDS + 1],
    unplaced: Cards,
}

impl Deck {
    fn place(&mut self, number: usize, place: &'static str) -> Result<Card> {
        let Some(card) = Card::new(number).filter(|_| number <= self.size) else {
            let size = self.size;
            return Err(Error::usage(format!(
                "{number} cannot be {place}, since this game has the cards 1 to {size}"
            )));
        };
        self.unplaced = self.unplaced - card;
        match self.places[number].replace(place) {
            None => Ok(card),
            Some(first) if first == place => {
                Err(Error::usage(format!("the {card} is {place} twice")))
            }
            Some(first) => {
                Err(Error::usage(format!("the {card} cannot be both {first} and {place}")))
            }
        }
    }

    fn place_all(&mut self, numbers: &[usize], place: &'static str) -> Result<Vec<Card>> {
        numbers.iter().map(|&number| self.place(number, place)).collect()
    }

    fn opponent(&mut self, text: &str) -> Result<[Holding; SLOTS]> {
        let words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|it| !it.is_empty());
        let holding = |word: &str| match (word, word.parse()) {
            (_, Ok(number)) => self.place(number, "in another seat's rack").map(Holding::Known),
            (".", _) => Ok(Holding::Dealt),
            ("x" | "X", _) => Ok(Holding::Drawn),
            _ => Err(Error::usage(format!(
                "a slot of another seat's rack is its card, x if it was filled from the stock, or a \
                 full stop if it is as dealt, not {}",
                quoted(word)
            ))),
        };
        let slots: Vec<Holding> = words.map(holding).collect::<Result<_>>()?;
        slots.try_into().map_err(|slots: Vec<_>| {
            Error::usage(format!("another seat's rack has {SLOTS} slots, not {}", slots.len()))
        })
    }
}

impl Facts {
    pub(crate) fn checked(&self, game: &Racko) -> Result<Position> {
        let mut deck =
            Deck { size: game.cards, places: [None; _], unplaced: Cards::deck(game.cards) };
        let rack = deck.place_all(&self.rack, "in your rack")?.try_into().map(Rack::new);
        let rack = rack.map_err(|_| {
            Error::usage(format!("a rack has {SLOTS} cards, not {}", self.rack.len()))
        })?;
        let discards = deck.place_all(&self.pile()?, "among the discards")?;
        let phase = self.phase(game, &rack, &mut deck)?;
        if discards.is_empty() && phase == Phase::Draw {
            return Err(Error::usage("the choice of pile depends on the top discard")
                .suggest("give --top, or --drawn for a card that you have drawn"));
        }
        let mut stock = deck.place_all(&self.stock, "in the stock")?;
        stock.reverse();
        self.check_stock(game, phase, discards.len())?;
        if self.opponents.len() >= game.seats {
            let (others, told) =
                (counted(game.seats as u64 - 1, "other seat"), self.opponents.len());
            return Err(Error::usage(format!("the table has {others}, not {told}"))
                .suggest("set --table to the number of players"));
        }
        let opponents = self.opponents.iter().map(|it| deck.opponent(it)).collect::<Result<_>>()?;
        let (game, totals, unplaced) = (game.clone(), self.totals(game)?, deck.unplaced);
        let position = Position { game, rack, phase, discards, stock, opponents, totals, unplaced };
        let Racko { max_turns, seats, .. } = position.game;
        match position.turns() < max_turns as usize * seats {
            true => Ok(position),
            false => Err(Error::usage(format!(
                "with max_turns={max_turns}, the round would have ended before so many discards"
            ))),
        }
    }

    /// What the analysis has to assume, each as a sentence.
    pub(crate) fn assumptions(&self, position: &Position) -> Vec<String> {
        let game = &position.game;
        let drawn = position.opponents.as_flattened().iter().filter(|&&it| it == Holding::Drawn);
        let has_history = !self.discards.is_empty() || !self.stock.is_empty();
        let of_play = match (has_history, self.opponents.is_empty()) {
            (false, true) => Some(
                "this is taken for the first turn of the round, with every other rack as dealt; if \
                 it is later, give --discards",
            ),
            (false, false) => Some(
                "no card is taken to be buried among the discards; if some are, give --discards",
            ),
            (true, _) => (self.stock.is_empty() && drawn.count() > position.turns()).then_some(
                "more slots were filled from the stock than the discards show, but no card is taken \
                 to have come round again; if the pile has been turned over, give --stock",
            ),
        };
        let untold = has_history && position.opponents.len() + 1 < game.seats;
        let of_racks = untold.then_some(
            "how far on the other racks are is guessed from the pile, so the chances are rougher than \
             the order of the actions; if you know more, give --opponent",
        );
        let of_totals = (game.official.is_some() && self.totals.is_empty())
            .then_some("nobody is taken to have scored yet; if anyone has, give --totals");
        of_play
            .into_iter()
            .chain(of_racks)
            .chain(of_totals)
            .map(str::to_owned)
            .chain(game.warning_of_limits())
            .collect()
    }

    /// The discards from the bottom up. They may be listed with or without the top one.
    fn pile(&self) -> Result<Vec<usize>> {
        match self.top.filter(|top| self.discards.last() != Some(top)) {
            Some(top) if self.discards.contains(&top) => Err(Error::usage(format!(
                "the discards are listed from the bottom up, so the top one, {top}, comes last"
            ))),
            Some(top) if self.taken == Some(top) => Err(Error::usage(format!(
                "once the {top} has been taken, it is no longer the top discard; give the one below, or none"
            ))),
            top => Ok(self.discards.iter().copied().chain(top).collect()),
        }
    }

    fn phase(&self, game: &Racko, rack: &Rack, deck: &mut Deck) -> Result<Phase> {
        match (self.drawn, self.taken, self.declares) {
            (None, None, false) => Ok(Phase::Draw),
            (Some(card), None, false) => {
                deck.place(card, "in your hand").map(Phase::PlaceStockCard)
            }
            (None, Some(card), false) => deck.place(card, "in your hand").map(Phase::PlaceDiscard),
            (None, None, true) if !game.has_bonus() => Err(Error::usage(
                "going out is a choice only with bonus=true; otherwise a rack goes out by itself",
            )),
            (None, None, true) if !game.can_go_out(rack) => {
                Err(Error::usage("this rack cannot go out"))
            }
            (None, None, true) => Ok(Phase::Declare),
            _ => Err(Error::usage(
                "you have drawn a card, taken one, or may go out, but only one of these",
            )),
        }
    }

    fn check_stock(&self, game: &Racko, phase: Phase, discards: usize) -> Result<()> {
        let in_hand = usize::from(self.drawn.or(self.taken).is_some());
        let discards = discards.max(usize::from(self.taken.is_none()));
        let room = game.cards - SLOTS * game.seats - in_hand;
        // Only the mover's own draw can have emptied the stock.
        let most = room - usize::from(matches!(phase, Phase::Draw | Phase::PlaceDiscard(_)));
        let fault = if discards > most {
            let (cards, seats) = (game.cards, game.seats);
            format!("{cards} cards for {seats} seats leave at most {most} discards, not {discards}")
        } else if self.stock.is_empty() {
            return Ok(());
        } else if game.shuffles_discards {
            "with recycle=shuffle, nobody knows the order of the stock".to_owned()
        } else if self.stock.len() != room - discards {
            let (size, told) = (counted((room - discards) as u64, "card"), self.stock.len());
            format!("with these discards the stock has {size}, not {told}")
        } else {
            return Ok(());
        };
        Err(Error::usage(fault))
    }

    fn totals(&self, game: &Racko) -> Result<[u32; MAX_SEATS]> {
        const MOST: u32 = 10_000_000;
        let totals = std::array::from_fn(|index| self.totals.get(index).copied().unwrap_or(0));
        let fault = if self.totals.is_empty() {
            return Ok(totals);
        } else if game.official.is_none() {
            "only rules=official keeps totals".to_owned()
        } else if self.totals.len() != game.seats {
            format!("there is a total for each of {} seats, not {}", game.seats, self.totals.len())
        } else if let Some(total) = self.totals.iter().find(|&&it| it % 5 != 0 || it > MOST) {
            format!("no match has a total of {total}; every score is a multiple of 5")
        } else if game.match_winner(&totals).is_some() {
            "with these totals the match is over".to_owned()
        } else {
            return Ok(totals);
        };
        Err(Error::usage(fault))
    }
}
