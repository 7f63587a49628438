//! Each action's chance of winning in a position of Rack-O.

use std::fmt;

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::context::Context;
use super::decisions::{cell_of, check_worlds};
use crate::dice::Dealer;
use crate::error::{Error, Result};
use crate::game::{Game, GameView, Seat};
use crate::games::racko::players::{Analyst, Expert};
use crate::games::racko::position::Facts;
use crate::games::racko::{Action, Racko, render};
use crate::parallel::map_in_order;
use crate::report::figures::{interval, percent};
use crate::report::tables::Columns;
use crate::stats::{Moments, Rate};
use crate::store::{Cell, Sheet};
use crate::text::counted;

/// Chances are added up as whole parts of this.
const SCALE: f64 = 1e6;
/// One world gives no interval, and a few give one that cannot be trusted.
const FEWEST_WORLDS: u64 = 30;

/// The chances in a position of Rack-O, from whatever its player knows: what `parlour analyse racko`
/// does. Cards are given by their numbers.
///
/// ```
/// use parlour::racko::{Action, Slot};
/// use parlour::{Context, RackoAnalysis, Registry};
///
/// let analysis = RackoAnalysis::new("racko", [2, 8, 15, 21, 57, 33, 40, 46, 52, 59]).drawn(27);
/// let advice = analysis.worlds(50).run_in(&Context::new(&Registry::builtin()))?;
/// let (best, chance) = advice.actions()[0];
/// assert_eq!((best, chance.value), (Action::Place(Slot::new(5).unwrap()), 1.0));
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct RackoAnalysis {
    game: String,
    table: usize,
    facts: Facts,
    worlds: u64,
    seed: u64,
}

impl RackoAnalysis {
    /// The position of a player with this `rack`, from slot 1, under the rules of the spec `game`.
    pub fn new(game: impl Into<String>, rack: impl IntoIterator<Item = usize>) -> RackoAnalysis {
        let facts = Facts { rack: rack.into_iter().collect(), ..Facts::default() };
        RackoAnalysis { game: game.into(), table: 2, facts, worlds: 2000, seed: 1 }
    }

    /// Sets the top discard.
    pub fn top(mut self, card: usize) -> RackoAnalysis {
        self.facts.top = Some(card);
        self
    }

    /// Sets the whole discard pile, from the bottom up. It shows how far the round has come.
    pub fn discards(mut self, cards: impl IntoIterator<Item = usize>) -> RackoAnalysis {
        self.facts.discards = cards.into_iter().collect();
        self
    }

    /// Asks where to put this card, which has been drawn from the stock.
    pub fn drawn(mut self, card: usize) -> RackoAnalysis {
        self.facts.drawn = Some(card);
        self
    }

    /// Asks where to put this card, which has been taken from the discards.
    pub fn taken(mut self, card: usize) -> RackoAnalysis {
        self.facts.taken = Some(card);
        self
    }

    /// Sets whether the question is, under `bonus`, to go out or to play on.
    pub fn declare(mut self, declares: bool) -> RackoAnalysis {
        self.facts.declares = declares;
        self
    }

    /// Sets the whole stock from the top, once it is the discards turned over.
    pub fn stock(mut self, cards: impl IntoIterator<Item = usize>) -> RackoAnalysis {
        self.facts.stock = cards.into_iter().collect();
        self
    }

    /// Adds what is known of the next seat's rack, such as `". 9 . x . . . . x 38"`. Each slot is
    /// its card, or `x` if it was filled from the stock, or a full stop if it is as dealt.
    pub fn opponent(mut self, rack: impl Into<String>) -> RackoAnalysis {
        self.facts.opponents.push(rack.into());
        self
    }

    /// Sets each seat's total in a match, from the player's own in the order of play.
    pub fn totals(mut self, totals: impl IntoIterator<Item = u32>) -> RackoAnalysis {
        self.facts.totals = totals.into_iter().collect();
        self
    }

    /// Sets the number of players, which is 2 by default.
    pub fn table(self, table: usize) -> RackoAnalysis {
        RackoAnalysis { table, ..self }
    }

    /// Sets the ways that the hidden cards are dealt out, which are 2,000 by default.
    pub fn worlds(self, worlds: u64) -> RackoAnalysis {
        RackoAnalysis { worlds, ..self }
    }

    /// Sets the seed of those worlds, which is 1 by default.
    pub fn seed(self, seed: u64) -> RackoAnalysis {
        RackoAnalysis { seed, ..self }
    }

    /// Rolls out every legal action in the same worlds.
    ///
    /// # Errors
    /// If the spec is wrong, the position cannot arise, or it is cancelled.
    pub fn run_in(&self, context: &Context<'_>) -> Result<Advice> {
        let game: Racko = context.registry.game(&self.game, self.table)?;
        let (position, executor) = (self.facts.checked(&game)?, context.executor()?);
        check_worlds(self.worlds, FEWEST_WORLDS)?;
        let world = |number| {
            let mut dice = Dealer::new(self.seed, number).dice(0, 0);
            let ended =
                || Error::usage("one of these racks would have gone out on an earlier turn");
            position.state(&mut dice).map(|state| (state, dice)).ok_or_else(ended)
        };
        let (first, _) = world(0)?;
        let view = game.view(&first, Seat::FIRST);

        let (stop, actions, mut scores) =
            (executor.interrupt.child(), view.legal_actions(), Vec::new());
        let analyst = Analyst::new(&game, Expert::built_in(&game)?, 1, stop.clone());
        let roll_out = |analyst: &mut Analyst, number| {
            let (state, mut dice) = world(number)?;
            analyst.roll_out(&game.view(&state, Seat::FIRST), actions, &mut dice)
        };
        map_in_order(
            &executor.pool,
            &stop,
            (0..self.worlds, 4096),
            || analyst.clone(),
            roll_out,
            |more| {
                scores.extend(more);
                context.observer.progress(scores.len() as u64, self.worlds, "");
                Ok(())
            },
        )?;

        let mean = |of: &dyn Fn(&[f32]) -> f32| {
            let values = scores.iter().map(|world| (f64::from(of(world)) * SCALE).round() as i64);
            values.collect::<Moments>().mean(SCALE).expect("there are worlds").rate()
        };
        let chances = (0..actions.len()).map(|index| (index, mean(&|world| world[index])));
        let chances = chances.sorted_by(|a, b| b.1.value.total_cmp(&a.1.value)).collect_vec();
        let row = |&(index, chance): &(usize, Rate)| Row {
            action: actions[index],
            words: render::advice(&view, actions[index]),
            chance: chance.clipped(),
            loss: mean(&|world| world[chances[0].0] - world[index]),
        };
        Ok(Advice {
            request: self.clone(),
            rack: render::own_rack(&game, view.rack(), str::to_owned),
            rows: chances.iter().map(row).collect(),
            warnings: self.facts.assumptions(&position),
        })
    }
}

/// What a [`RackoAnalysis`] finds. It displays as the text of `parlour analyse racko`, and serialises
/// as its JSON.
#[derive(Clone, Debug)]
pub struct Advice {
    request: RackoAnalysis,
    rack: String,
    /// The best first.
    rows: Vec<Row>,
    warnings: Vec<String>,
}

#[derive(Clone, Debug)]
struct Row {
    action: Action,
    words: String,
    chance: Rate,
    /// How far it is behind the best, in the same worlds.
    loss: Rate,
}

impl Advice {
    /// Each legal action with its chance of winning, the best first. An interval allows for the
    /// sampling of worlds, and not for the judge's own errors.
    pub fn actions(&self) -> Vec<(Action, Rate)> {
        self.rows.iter().map(|row| (row.action, row.chance)).collect()
    }

    /// What was assumed for lack of being told, as sentences.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(crate) fn sheet(&self) -> Sheet {
        let row = |row: &Row| {
            let rates = [row.chance, row.loss].map(|rate| Cell::interval(Some(rate)));
            [cell_of(row.action)].into_iter().chain(rates.into_iter().flatten()).collect()
        };
        let columns = "action,value,value_low,value_high,loss,loss_low,loss_high";
        Sheet::new(columns.split(','), self.rows.iter().map(row))
    }
}

impl Serialize for Advice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let RackoAnalysis { game, worlds, seed, .. } = &self.request;
        let (actions, warnings) = (self.sheet().to_json(), &self.warnings);
        json!({"game": game, "seed": seed, "worlds": worlds, "moves": [], "actions": actions, "warnings": warnings})
            .serialize(serializer)
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let best = &self.rows[0];
        let behind = |row: &Row| match row.action == best.action {
            true => String::new(),
            false => format!(
                "{:.2} ± {}",
                100.0 * row.loss.value,
                percent(row.loss.high - row.loss.value)
            ),
        };
        let table = Columns::of(&self.rows)
            .add("Action", |row| row.words.clone())
            .add("Wins", |row| percent(row.chance.value))
            .add("95% interval", |row| interval(row.chance))
            .add("Behind by", behind)
            .build();
        writeln!(
            f,
            "{}

{table}",
            self.rack
        )?;
        let rivals = self.rows[1..].iter().filter(|row| row.loss.low <= 0.0);
        match rivals.map(|row| &row.words).join(", or to ") {
            rivals if rivals.is_empty() => writeln!(f, "It is best to {}.", best.words),
            rivals => {
                writeln!(f, "It looks best to {}, but it may be as good to {rivals}.", best.words)
            }
        }?;
        writeln!(
            f,
            "The chances are against good players, from {}. The judge is not perfect, and\n\
             is too hopeful late in a round. The intervals do not allow for its errors.",
            counted(self.request.worlds, "world")
        )?;
        self.warnings.iter().try_for_each(|warning| writeln!(f, "Warning: {warning}"))
    }
}
