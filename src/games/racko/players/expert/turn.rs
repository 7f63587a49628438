//! One turn's choices, each valued by the network's forecast for the position that it leaves.

use super::features::Features;
use super::network::{Forecast, Hidden, Network};
use super::rack_features::{RackAnalyser, RackAnalysis};
use super::sampling::sum_exceeds;
use super::stakes::{Stakes, going_out};
use super::trail::Trail;
use super::{Blind, Evaluator};
use crate::cpu;
use crate::game::{Game, MAX_SEATS};
use crate::games::racko::knowledge::Knowledge;
use crate::games::racko::pile::Pile;
use crate::games::racko::players::chain::{Chains, Cost};
use crate::games::racko::players::outlook::Outlook;
use crate::games::racko::players::prices::{Supply, UNIT};
use crate::games::racko::players::runs::RunOffsets;
use crate::games::racko::sets::{Cards, SlotSet};
use crate::games::racko::{Action, Card, Rack, Slot, View};

/// The turns within which a discard must come round again to count as available.
pub(super) const HORIZON: usize = 3;
/// The most that a placement may add to the chain cost and still be evaluated by the network.
const DETOUR: Cost = 3 * UNIT;
/// The same, for a card that brings a run nearer.
const DETOUR_FOR_RUN: Cost = 40 * UNIT;

/// A way to end a turn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub(super) card: Card,
    pub(super) from_stock: bool,
    /// Where the card goes, if not onto the discards.
    pub(super) slot: Option<Slot>,
}

impl Move {
    pub(super) fn action(self) -> Action {
        self.slot.map_or(Action::Discard, Action::Place)
    }
}

/// What a move leads to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prospect {
    pub(super) forecast: Forecast,
    pub(super) worth: f32,
    pub(super) goes_out: bool,
}

/// How many slots to try a card in.
#[derive(Clone, Copy, PartialEq)]
enum Breadth {
    /// Those that the chain cost favours.
    Likely,
    /// Also those that hold a spare card, which may be the safer one to discard.
    Plausible,
}

/// What all the choices of one turn share.
pub(super) struct Turn<'a> {
    view: &'a View<'a>,
    network: &'a Network,
    stakes: Stakes,
    known: Knowledge,
    trails: [Trail; MAX_SEATS],
    /// The trail of the seat that will be offered the discard.
    next_seat: Trail,
    analyser: RackAnalyser<'a>,
    chains: Chains<'a>,
    outlook: Outlook,
    lifts: RunOffsets<'a>,
    /// The number of available cards.
    pool: usize,
    /// The hidden layer for the table alone.
    table: Hidden,
    /// The hidden layer for the table and the rack as it stands.
    standing: Hidden,
    analysis: RackAnalysis,
}

impl<'a> Turn<'a> {
    pub(super) fn new(
        view: &'a View<'a>,
        evaluator: Evaluator<'a>,
        scratch: &mut Features,
    ) -> Turn<'a> {
        let Evaluator { network, prices, blind } = evaluator;
        let (game, rack) = (view.game(), view.rack());
        let recalls_order = !game.shuffles_discards() && blind != Blind::Order;
        let known = Knowledge::new(view, recalls_order);
        let mut trails = Trail::all(view, recalls_order);
        let next_seat = match blind {
            Blind::Feeding => Trail::default(),
            _ => trails[view.seat().next(game.seats()).index()],
        };
        if blind == Blind::Race {
            trails = [trails[view.seat().index()]; _];
        }

        let available = known.stock | known.returning_within(HORIZON * game.seats());
        let buried = known.discarded() - available;
        let supply = Supply { available, buried, lost: Cards::NONE };
        let with_top = Supply { available: available | known.discards.top(), ..supply };
        let arrivals = known.arrivals().take_while(|_| recalls_order);
        let analyser = RackAnalyser::new(game, prices, supply, arrivals);
        let chains = Chains::new(&prices.gaps, rack, available, game.cards());

        let pool = available.len();
        scratch.0.clear();
        scratch.of_table(game, &known, pool);
        scratch.of_others(game, view.seat(), &trails);
        let table = network.add([0.0; _], &scratch.0);
        scratch.0.clear();
        let analysis = analyser.analyse(rack, &chains, 1, scratch);
        Turn {
            standing: network.add(table, &scratch.0),
            outlook: Outlook::new(prices, rack, with_top),
            lifts: RunOffsets::new(rack, game.cards()),
            stakes: Stakes::new(view, blind),
            view,
            network,
            known,
            trails,
            next_seat,
            analyser,
            chains,
            pool,
            table,
            analysis,
        }
    }

    /// Whether the top discard is worth more than a card from the stock. The answer is given as
    /// soon as the cards tried so far put it `caution` standard errors from a tie.
    pub(super) fn takes_discard(&self, caution: f32, scratch: &mut Features) -> bool {
        let top = self.known.discards.top();
        if let Some(next) = self.known.next_card() {
            let taken = self.best_move(top, false, scratch).1;
            return taken.worth > self.best_move(next, true, scratch).1.worth;
        }
        let slots = self.slots(top, Breadth::Likely);
        if slots.is_empty() {
            return false;
        }
        let idle = self.idle_worth(scratch);
        let mut gain = |card, from_stock, slots: SlotSet| {
            let moves = slots.iter().map(|slot| Move { card, from_stock, slot: Some(slot) });
            moves.map(|play| self.prospect(play, scratch).worth - idle).fold(0.0, f32::max)
        };
        let taken = gain(top, false, slots);
        if taken <= 0.0 {
            return false;
        }
        let offers = self.known.stock.iter().map(|card| (card, self.slots(card, Breadth::Likely)));
        let mut useful = Pile::new((top, slots));
        offers.filter(|(_, slots)| !slots.is_empty()).for_each(|offer| useful.push(offer));
        let bar = taken * self.known.stock.len() as f32;
        !sum_exceeds(bar, useful.cards(), caution, |(card, slots)| gain(card, true, slots))
    }

    /// The worth of a legal `action`, if the rest of the turn is played as well as it can be.
    pub(super) fn worth(&self, action: Action, scratch: &mut Features) -> f32 {
        let top = self.known.discards.top();
        let placing = |slot| {
            let (card, from_stock) = (self.view.drawn().unwrap_or(top), self.view.may_discard());
            Move { card, from_stock, slot }
        };
        match action {
            Action::DrawStock => {
                let cards = self.known.next_card().map_or(self.known.stock, Cards::from);
                let worths = cards.iter().map(|card| self.best_move(card, true, scratch).1.worth);
                worths.sum::<f32>() / cards.len() as f32
            }
            Action::TakeDiscard => self.best_move(top, false, scratch).1.worth,
            Action::Place(slot) => self.prospect(placing(Some(slot)), scratch).worth,
            Action::Discard => self.prospect(placing(None), scratch).worth,
            Action::GoOut => self.stakes.worth(&going_out(self.view.rack())),
            Action::PlayOn => {
                self.stakes.worth(&self.forecast(self.standing, &self.analysis, top, scratch))
            }
        }
    }

    /// The value of going out, less that of being beaten to it.
    pub(super) fn stake(&self) -> f32 {
        self.stakes.of_round()
    }

    /// The worth of drawing a card and throwing it away, over a few that it might be.
    fn idle_worth(&self, scratch: &mut Features) -> f32 {
        let cards = self.known.stock.len();
        let few = self.known.stock.iter().skip(cards / 6).step_by(cards.div_ceil(3));
        let worth =
            |card| self.prospect(Move { card, from_stock: true, slot: None }, scratch).worth;
        let (sum, count) =
            few.map(worth).fold((0.0, 0.0), |(sum, count), worth| (sum + worth, count + 1.0));
        sum / count
    }

    /// The slots in which `card` is worth evaluating. Never empty for `Breadth::Plausible`.
    fn slots(&self, card: Card, breadth: Breadth) -> SlotSet {
        let (costs, now) = (self.outlook.costs_with(card), self.outlook.cost);
        let costing = |limit: Cost| SlotSet::such_that(|slot| costs[slot.index()] <= limit);
        let least = costs.into_iter().fold(Cost::MAX, Cost::min);
        let slots = match breadth {
            Breadth::Likely => costing((now - 1).min(least.saturating_add(DETOUR))),
            Breadth::Plausible => {
                costing(now.saturating_add(DETOUR).max(least)) | self.analysis.spare
            }
        };
        let game = self.view.game();
        let reach = if game.has_bonus() { game.run().max(3) } else { game.run() };
        if reach == 0 {
            return slots;
        }
        let has_mate = SlotSet::such_that(|slot| self.lifts.has_mate(slot, card, reach));
        slots | has_mate & costing(now.saturating_add(DETOUR_FOR_RUN))
    }

    /// The plausible moves with the `card` that has been drawn.
    pub(super) fn moves(&self, card: Card, from_stock: bool) -> impl Iterator<Item = Move> {
        let slots = self.slots(card, Breadth::Plausible).iter().map(Some);
        slots.chain(from_stock.then_some(None)).map(move |slot| Move { card, from_stock, slot })
    }

    /// The best move with the `card` that has been drawn.
    pub(super) fn best_move(
        &self,
        card: Card,
        from_stock: bool,
        scratch: &mut Features,
    ) -> (Move, Prospect) {
        let moves = self.moves(card, from_stock);
        let prospects = moves.map(|play| (play, self.prospect(play, scratch)));
        prospects.max_by(|(_, a), (_, b)| a.worth.total_cmp(&b.worth)).expect("a card has a move")
    }

    fn prospect(&self, play: Move, scratch: &mut Features) -> Prospect {
        let Some(slot) = play.slot else {
            return self.finish(
                self.view.rack(),
                self.standing,
                &self.analysis,
                play.card,
                scratch,
            );
        };
        let mut rack = *self.view.rack();
        let discard = rack.replace(slot, play.card);
        scratch.0.clear();
        let chains = self.chains.with(slot, play.card);
        let analysis = self.analyser.analyse(&rack, &chains, play.from_stock.into(), scratch);
        self.finish(&rack, self.network.add(self.table, &scratch.0), &analysis, discard, scratch)
    }

    /// Whether the rack, which may go out, should.
    pub(super) fn goes_out(&self, scratch: &mut Features) -> bool {
        self.finish(
            self.view.rack(),
            self.standing,
            &self.analysis,
            self.known.discards.top(),
            scratch,
        )
        .goes_out
    }

    /// Completes `hidden` with the discard, and goes out if that is allowed and is best.
    fn finish(
        &self,
        rack: &Rack,
        hidden: Hidden,
        analysis: &RackAnalysis,
        discard: Card,
        scratch: &mut Features,
    ) -> Prospect {
        let game = self.view.game();
        let prospect = |forecast, goes_out| Prospect {
            forecast,
            worth: self.stakes.worth(&forecast),
            goes_out,
        };
        let out = game.can_go_out(rack).then(|| prospect(going_out(rack), true));
        if let Some(out) = out.filter(|_| !game.has_bonus()) {
            return out;
        }
        let on = prospect(self.forecast(hidden, analysis, discard, scratch), false);
        out.filter(|out| out.worth >= on.worth).unwrap_or(on)
    }

    #[inline]
    fn forecast(
        &self,
        hidden: Hidden,
        analysis: &RackAnalysis,
        discard: Card,
        scratch: &mut Features,
    ) -> Forecast {
        scratch.0.clear();
        scratch.of_discard(discard, &self.next_seat, self.view.game().cards());
        cpu::with_best_instructions(
            #[inline(always)]
            || self.network.forecast(&self.network.add(hidden, &scratch.0), analysis.prior),
        )
    }

    /// All the features of the position that `play` leaves, and its prior.
    pub(super) fn describe(&self, play: Move) -> (Features, f32) {
        let (game, mut rack) = (self.view.game(), *self.view.rack());
        let discard = play.slot.map_or(play.card, |slot| rack.replace(slot, play.card));
        let chains =
            play.slot.map_or(self.chains.clone(), |slot| self.chains.with(slot, play.card));
        let mut features = Features(Vec::with_capacity(64));
        features.of_table(game, &self.known, self.pool);
        features.of_others(game, self.view.seat(), &self.trails);
        let analysis = self.analyser.analyse(&rack, &chains, play.from_stock.into(), &mut features);
        features.of_discard(discard, &self.next_seat, game.cards());
        (features, analysis.prior)
    }
}
