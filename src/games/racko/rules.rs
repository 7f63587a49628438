//! The rule options, and how a spec sets them.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::card::{MAX_CARDS, SLOTS};
use super::rack::Rack;
use crate::error::{Error, Result};
use crate::spec::{Param, Settings};

/// Rack-O under one set of rule options, for one size of table.
///
/// [`Registry::game`](crate::Registry::game) makes one from a spec such as
/// `racko:rules=official,bonus=true`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Racko {
    pub(super) seats: usize,
    pub(super) cards: usize,
    pub(super) shuffles_discards: bool,
    pub(super) run: usize,
    pub(super) max_turns: u32,
    pub(super) official: Option<Official>,
}

/// The options that only the official rules have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Official {
    pub(super) target: u32,
    pub(super) max_rounds: u32,
    pub(super) bonus: bool,
    pub(super) partners: bool,
}

/// The most turns of a match, for each seat. A state keeps every event, so this bounds its memory.
const MOST_MATCH_TURNS: u32 = 1_000_000;
const OFFICIAL_ONLY: [&str; 4] = ["target", "max_rounds", "bonus", "partners"];

impl Racko {
    pub(crate) fn params() -> Vec<Param> {
        vec![
            Param::choice("rules", &["simple", "official"], "One round, or a match for points"),
            Param::integer(
                "cards",
                30..=MAX_CARDS as i64,
                "Deck size. Without it: 60, or under official rules 40, 50 or 60 by seats",
            ),
            Param::choice("recycle", &["flip", "shuffle"], "How the discards become the stock"),
            Param::integer(
                "run",
                0..=10,
                "Consecutive numbers needed to go out: 2 or more, or 0 for none",
            )
            .default(0),
            Param::integer("max_turns", 1..=10_000, "Turns per seat in one round").default(200),
            Param::integer("target", 1..=100_000, "Official: the total that wins").default(500),
            Param::integer(
                "max_rounds",
                1..=10_000,
                "Official: rounds before a match is unfinished",
            )
            .default(200),
            Param::flag("bonus", "Official: whoever goes out scores extra for a run"),
            Param::flag("partners", "Official: two players, each on both seats of a side"),
        ]
    }

    /// The game for a table of `players` named players.
    pub(crate) fn from_settings(settings: &Settings, players: usize) -> Result<Racko> {
        let given = Official {
            target: settings.integer("target"),
            max_rounds: settings.integer("max_rounds"),
            bonus: settings.flag("bonus"),
            partners: settings.flag("partners"),
        };
        let official = (settings.text("rules") == "official").then_some(given);
        let is_switched_off = |name| match name {
            "bonus" => !given.bonus,
            "partners" => !given.partners,
            _ => !settings.is_given(name),
        };
        if official.is_none()
            && let Some(name) = OFFICIAL_ONLY.into_iter().find(|name| !is_switched_off(name))
        {
            return Err(Error::usage(format!(
                "{name} needs the official rules; add rules=official"
            )));
        }
        if given.partners && players != 2 {
            return Err(Error::usage(format!(
                "partners has two sides, so name 2 players, not {players}; each plays both seats \
                 of a side"
            )));
        }
        let run = settings.integer("run");
        if run == 1 {
            return Err(Error::usage("run must be 2 to 10, or 0 for none, not '1'"));
        }
        let max_turns: u32 = settings.integer("max_turns");
        if official.is_some() && max_turns * given.max_rounds > MOST_MATCH_TURNS {
            return Err(Error::usage(format!(
                "max_turns times max_rounds must be at most {MOST_MATCH_TURNS}; lower one of them"
            )));
        }
        let seats = if given.partners { 4 } else { players };
        Ok(Racko {
            seats,
            cards: deck_size(settings, seats, official.is_some())?,
            shuffles_discards: settings.text("recycle") == "shuffle",
            run,
            max_turns,
            official,
        })
    }

    /// The same rules for a table with a person at it, whose rounds take as long as they take.
    pub(crate) fn without_turn_limit(self) -> Racko {
        Racko { max_turns: u32::MAX, ..self }
    }

    /// The number of cards in the deck.
    #[inline]
    pub fn cards(&self) -> usize {
        self.cards
    }

    /// Whether the discards are shuffled when they become the stock, and not just turned over.
    pub fn shuffles_discards(&self) -> bool {
        self.shuffles_discards
    }

    /// The consecutive numbers in adjacent slots that going out needs, or 0.
    pub fn run(&self) -> usize {
        self.run
    }

    /// The total that wins a match, or `None` under the simple rules.
    pub fn target(&self) -> Option<u32> {
        self.official.map(|official| official.target)
    }

    /// Whether runs earn a bonus, so that a player may choose to play on.
    #[inline]
    pub fn has_bonus(&self) -> bool {
        self.official.is_some_and(|official| official.bonus)
    }

    /// Whether seats 1 and 3 play against seats 2 and 4.
    #[inline]
    pub fn has_partners(&self) -> bool {
        self.official.is_some_and(|official| official.partners)
    }

    /// Whether `rack` may go out.
    #[inline]
    pub fn can_go_out(&self, rack: &Rack) -> bool {
        rack.is_sorted() && (self.run == 0 || rack.longest_run() >= self.run)
    }

    /// A warning for chances that are worked out as if every game were played to its end.
    pub(crate) fn warning_of_limits(&self) -> Option<String> {
        // A good player needs some ten turns a round, and scores over 25 points in each.
        let is_short =
            self.max_turns < 30 || self.official.is_some_and(|it| 25 * it.max_rounds < it.target);
        is_short.then(|| {
            "max_turns or max_rounds may cut these games short, which the judge does not foresee, and \
             an unfinished game counts as half a win"
                .to_owned()
        })
    }

    /// Why rounds are left unfinished under these options, and what to do about it.
    pub(crate) fn unfinished_advice(&self) -> String {
        match self.official {
            Some(Official { max_rounds, target, .. }) => format!(
                "nobody won within max_rounds={max_rounds}; raise it, or lower target={target}"
            ),
            None => {
                let cycles = if self.shuffles_discards {
                    ""
                } else {
                    " A flipped pile can also cycle for ever, which recycle=shuffle prevents."
                };
                format!(
                    "nobody went out within max_turns={} turns each, which is the usual end of \
                     random play; seat a stronger player, or raise max_turns.{cycles}",
                    self.max_turns
                )
            }
        }
    }
}

fn deck_size(settings: &Settings, seats: usize, official: bool) -> Result<usize> {
    let fewest = SLOTS * seats + 10;
    if !settings.is_given("cards") {
        return Ok(if official { fewest + 10 } else { MAX_CARDS });
    }
    match settings.integer("cards") {
        cards if cards >= fewest => Ok(cards),
        cards => Err(Error::usage(format!(
            "{seats} seats need {fewest} to {MAX_CARDS} cards, not {cards}; raise cards"
        ))),
    }
}

impl Serialize for Racko {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("rules", if self.official.is_some() { "official" } else { "simple" })?;
        map.serialize_entry("cards", &self.cards)?;
        map.serialize_entry("recycle", if self.shuffles_discards { "shuffle" } else { "flip" })?;
        map.serialize_entry("run", &self.run)?;
        map.serialize_entry("max_turns", &self.max_turns)?;
        if let Some(official) = &self.official {
            map.serialize_entry("target", &official.target)?;
            map.serialize_entry("max_rounds", &official.max_rounds)?;
        }
        map.serialize_entry("bonus", &self.has_bonus())?;
        map.serialize_entry("partners", &self.has_partners())?;
        map.end()
    }
}
