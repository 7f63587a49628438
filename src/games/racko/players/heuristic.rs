use super::outlook::Outlook;
use super::prices::{Prices, Style, Supply, UNIT};
use super::stall;
use crate::dice::Dice;
use crate::game::Game;
use crate::games::racko::knowledge::Knowledge;
use crate::games::racko::sets::Cards;
use crate::games::racko::{Action, Card, Event, Rack, Racko, Slot, View};
use crate::player::{Player, Stop};
use crate::spec::{Param, Settings};

/// Keeps the cheapest ascending chain of cards, and takes the discard when it lowers the cost
/// by more than the average card of the stock would.
#[derive(Clone, Debug)]
pub(crate) struct Heuristic {
    prices: Prices,
    horizon: f64,
    reluctance: f64,
    patience: f64,
    escapes_stalls: bool,
    latest: Option<Outlook>,
}

impl Heuristic {
    pub(crate) const REVISION: u32 = 2;

    pub(crate) fn params() -> Vec<Param> {
        let number =
            |name, range, default: f64, about| Param::number(name, range, about).default(default);
        vec![
            number("scarcity", 0.0..=16.0, 6.5, "Extra cost of a gap that few cards fit"),
            number("steepness", 0.1..=2.0, 0.83, "How fast that cost grows as the cards dwindle"),
            number("crowding", 0.0..=2.5, 1.66, "How fast it grows with the slots of the gap"),
            number("slack", 0.05..=3.0, 0.42, "Cards added to those that a gap has to spare"),
            number("drought", 0.0..=128.0, 110.0, "Cost of each slot that no available card fits"),
            number("horizon", 0.0..=60.0, 8.0, "Draws within which a discard counts as available"),
            number("reluctance", -4.0..=4.0, 0.2, "Margin by which a discard must beat the stock"),
            number("wait", 0.0..=64.0, 31.0, "Cost of an available card that a run lacks"),
            number("buried", 1.0..=4.0, 1.7, "Multiple of that cost for a buried discard"),
            number("held", 1.0..=6.0, 2.9, "Multiple of that cost for a card in a rack"),
            number("patience", 0.0..=200.0, 50.0, "Turns before it gives up on a card in a rack"),
            number("greed", 0.0..=40.0, 7.0, "Cost worth paying for each step up in bonus"),
        ]
    }

    pub(crate) fn new(game: &Racko, settings: &Settings) -> Heuristic {
        let number = |name| settings.number(name);
        let style = Style {
            scarcity: number("scarcity"),
            steepness: number("steepness"),
            crowding: number("crowding"),
            slack: number("slack"),
            drought: number("drought"),
            horizon: number("horizon"),
            reluctance: number("reluctance"),
            wait: number("wait"),
            buried: number("buried"),
            held: number("held"),
            patience: number("patience"),
            greed: number("greed"),
        };
        Heuristic::in_style(game, &style)
    }

    pub(super) fn in_style(game: &Racko, style: &Style) -> Heuristic {
        Heuristic {
            prices: Prices::new(game, style),
            horizon: style.horizon,
            reluctance: style.reluctance * f64::from(UNIT),
            patience: style.patience,
            escapes_stalls: true,
            latest: None,
        }
    }

    /// The player that stored runs of revision 1 need.
    pub(crate) fn first_revision(self) -> Heuristic {
        Heuristic { escapes_stalls: false, ..self }
    }

    /// The cards to count on, with the one on `offer` among them.
    fn supply(&self, view: &View<'_>, seen: &Knowledge, offer: Option<Card>) -> Supply {
        // A flipped pile comes back from the bottom up.
        let returning = (self.horizon as usize).saturating_sub(view.stock_size());
        let soon: Cards = view.discards().iter().take(returning).chain(&offer).collect();
        let patience = self.patience * view.game().seats() as f64;
        let is_patient = view.turns_this_round() as f64 <= patience;
        let lost = if is_patient { Cards::NONE } else { seen.held_by_others(view) };
        Supply { available: seen.stock | soon, buried: seen.discarded() - soon, lost }
    }

    /// A turn's two decisions ask for the same outlook, so the latest is kept.
    fn outlook(&mut self, rack: &Rack, supply: Supply) -> &Outlook {
        self.latest.take_if(|latest| !latest.is_of(rack, supply));
        self.latest.get_or_insert_with(|| Outlook::new(&self.prices, rack, supply))
    }

    fn wants(&mut self, view: &View<'_>, seen: &Knowledge, top: Card) -> bool {
        let reluctance = self.reluctance;
        let outlook = self.outlook(view.rack(), self.supply(view, seen, Some(top)));
        let (_, cost) = outlook.best_slot(top);
        cost < outlook.cost && f64::from(cost) + reluctance < outlook.mean_after_drawing(seen.stock)
    }

    fn place(&mut self, view: &View<'_>, seen: &Knowledge, card: Card) -> Action {
        let may_discard = view.may_discard();
        let offer = if may_discard { view.top_discard() } else { Some(card) };
        let supply = self.supply(view, seen, offer);
        let outlook = self.outlook(view.rack(), supply);
        match outlook.best_slot(card) {
            (slot, cost) if cost < outlook.cost => Action::Place(slot),
            _ if may_discard => Action::Discard,
            _ => Action::Place(self.least_harm(view.rack(), supply, card)),
        }
    }

    /// The slot in which a useless `card` costs least.
    fn least_harm(&self, rack: &Rack, supply: Supply, card: Card) -> Slot {
        let supply = Supply { available: supply.available - card, ..supply };
        let cost = |&slot: &Slot| {
            let mut rack = *rack;
            rack.replace(slot, card);
            Outlook::new(&self.prices, &rack, supply).cost
        };
        Slot::all().min_by_key(cost).expect("a rack has slots")
    }

    /// Plays on while a longer run is worth the wait.
    fn declare(&self, view: &View<'_>, seen: &Knowledge) -> Action {
        let (game, rack) = (view.game(), view.rack());
        let plan = Outlook::new(&self.prices, rack, self.supply(view, seen, None)).cost;
        let runs = self.prices.runs.iter().filter(|&&(length, _)| length <= rack.longest_run());
        let settled = runs.map(|&(_, forgone)| forgone).chain(self.prices.no_run).min();
        let total = view.totals()[view.seat().index()] + u32::from(game.points(rack, true));
        let reaches_target = game.target().is_some_and(|target| total >= target);
        if Some(plan) < settled && !reaches_target { Action::PlayOn } else { Action::GoOut }
    }
}

impl Player<Racko> for Heuristic {
    fn choose(&mut self, view: &View<'_>, dice: &mut Dice) -> Result<Action, Stop> {
        let seen = Knowledge::new(view, false);
        if self.escapes_stalls
            && let Some(action) = stall::escape(view, &seen, dice)
        {
            return Ok(action);
        }
        Ok(match (view.drawn(), view.top_discard()) {
            (Some(card), _) => self.place(view, &seen, card),
            _ if view.may_go_out() => self.declare(view, &seen),
            (None, Some(top)) if self.wants(view, &seen, top) => Action::TakeDiscard,
            _ if breaks_deadlock(view, dice) => Action::TakeDiscard,
            _ => Action::DrawStock,
        })
    }
}

/// Whether to take an unwanted discard. When the whole stock has gone by and no rack has changed,
/// it may do so for ever; one card taken changes who draws which.
fn breaks_deadlock(view: &View<'_>, dice: &mut Dice) -> bool {
    let circulating = view.stock_size() + view.discards().len();
    let swaps = view.this_round().iter().rev().filter_map(|event| match event {
        Event::Turn { slot, .. } => Some(slot.is_some()),
        _ => None,
    });
    view.turns_this_round() > 2 * circulating
        && swaps.take(2 * circulating + 1).all(|swaps| !swaps)
        && dice.below(view.game().seats()) == 0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::racko::players::testing::{game, self_play, settings};

    fn heuristic(game: &Racko, options: &str) -> Heuristic {
        Heuristic::new(game, &settings(&Heuristic::params(), options))
    }

    fn unfinished(options: &str, players: usize, deals: u64) -> usize {
        let game = game(options, players);
        let mut player = heuristic(&game, "");
        let outcomes = (0..deals).map(|deal| self_play(&game, deal, &mut player, |_, _, _| {}));
        outcomes.filter(|outcome| outcome.winner().is_none()).count()
    }

    #[test]
    fn rounds_finish_at_every_table_and_where_the_pile_cycles() {
        for (options, players) in [("", 2), ("", 3), ("", 4), ("cards=40", 3), ("run=3", 4)] {
            assert_eq!(unfinished(options, players, 200), 0, "{options} for {players}");
        }
    }

    #[test]
    fn it_builds_runs_of_every_length() {
        for run in 2..=10 {
            assert_eq!(unfinished(&format!("run={run}"), 2, 30), 0, "run={run}");
        }
    }

    #[test]
    fn a_new_player_asked_in_mid_game_makes_the_same_move() {
        let game = game("rules=official,bonus=true,partners=true,target=200", 2);
        let fresh = heuristic(&game, "");
        self_play(&game, 0, &mut fresh.clone(), |state, seat, action| {
            assert_eq!(
                fresh.clone().choose(&game.view(state, seat), &mut Dice::new(0)),
                Ok(action)
            );
        });
    }

    #[test]
    fn only_greed_makes_it_play_on() {
        let game = game("rules=official,bonus=true,target=2000", 2);
        let plays_on = |options| {
            let mut count = 0;
            for deal in 0..5 {
                self_play(&game, deal, &mut heuristic(&game, options), |_, _, action| {
                    count += usize::from(action == Action::PlayOn);
                });
            }
            count > 0
        };
        assert_eq!([plays_on("greed=0"), plays_on("greed=30,wait=20")], [false, true]);
    }
}
