//! The judge's network: the expert's features of every rack, held against the true stock.

use crate::cpu;
use crate::game::{Game, MAX_SEATS, Seat};
use crate::games::racko::knowledge::Knowledge;
use crate::games::racko::players::chain::Chains;
use crate::games::racko::players::expert::features::{
    CAST_OFFS, CONTEST, Feature, Features, RIVAL_ROWS, TURN_ORDER,
};
use crate::games::racko::players::expert::network::{Forecast, HEADS, Hidden, Network, add_scaled};
use crate::games::racko::players::expert::prices;
use crate::games::racko::players::expert::rack_features::{RackAnalyser, RackAnalysis};
use crate::games::racko::players::expert::turn::HORIZON;
use crate::games::racko::players::prices::{Prices, Supply};
use crate::games::racko::sets::Cards;
use crate::games::racko::{Rack, Racko, State};

/// Describes positions in which a seat is about to draw from the stock.
#[derive(Clone, Debug)]
pub(in crate::games::racko::players::expert) struct OpenCards {
    pub(super) prices: Prices,
    /// Each seat in the latest position.
    seats: Vec<(Features, RackAnalysis)>,
}

impl OpenCards {
    pub(crate) fn new(game: &Racko) -> OpenCards {
        OpenCards { prices: prices(game), seats: vec![Default::default(); game.seats()] }
    }

    /// How the round will end for each seat.
    pub(crate) fn forecast(
        &mut self,
        network: &Network,
        game: &Racko,
        state: &State,
    ) -> [Forecast; MAX_SEATS] {
        self.describe(game, state);
        cpu::with_best_instructions(
            #[inline(always)]
            || self.forecast_described(network),
        )
    }

    #[inline(always)]
    fn forecast_described(&self, network: &Network) -> [Forecast; MAX_SEATS] {
        let mut as_rival: [Hidden; MAX_SEATS] = [[0.0; _]; _];
        for (hidden, (features, _)) in as_rival.iter_mut().zip(&self.seats) {
            *hidden = network.add_from(RIVAL_ROWS, *hidden, &features.0);
        }
        let mut forecasts = [[0.0; HEADS]; MAX_SEATS];
        for (own, (features, _)) in self.seats.iter().enumerate() {
            let mut hidden = network.add_from(0, [0.0; _], &features.0);
            self.rivals_of(own).for_each(|rival| add_scaled(&mut hidden, &as_rival[rival], 1.0));
            forecasts[own] = network.forecast(&hidden, self.prior(own));
        }
        forecasts
    }

    /// All the features behind the latest forecast for `seat`, and its prior.
    pub(crate) fn features_of(&self, seat: Seat) -> (Features, f32) {
        let rivals = self.rivals_of(seat.index()).flat_map(|rival| &self.seats[rival].0.0);
        let rivals = rivals.map(|it| Feature { row: RIVAL_ROWS + it.row, ..*it });
        let all = self.seats[seat.index()].0.0.iter().copied().chain(rivals);
        (Features(all.collect()), self.prior(seat.index()))
    }

    fn rivals_of(&self, own: usize) -> impl Iterator<Item = usize> {
        (0..self.seats.len()).filter(move |&other| other != own)
    }

    fn prior(&self, own: usize) -> f32 {
        let rivals: f32 = self.rivals_of(own).map(|rival| self.seats[rival].1.prior).sum();
        self.seats[own].1.prior - rivals / (self.seats.len() - 1) as f32
    }

    fn describe(&mut self, game: &Racko, state: &State) {
        let (seats, flips) = (game.seats(), !game.shuffles_discards());
        let known = Knowledge::new(&game.view(state, state.mover), flips);
        let returning = known.returning_within(HORIZON * seats);
        let available = returning | state.stock.cards().iter().collect::<Cards>();
        let supply = Supply { available, buried: known.discarded() - available, lost: Cards::NONE };
        let arrivals = known.arrivals().take_while(|_| flips);
        let arrivals = arrivals.map(|(card, wait)| (card, wait + seats - 1));
        let analyser = RackAnalyser::new(game, &self.prices, supply, arrivals);

        for (seat, (features, analysis)) in Seat::all(seats).zip(&mut self.seats) {
            let turns_before = (seat.index() + seats - state.mover.index()) % seats;
            features.0.clear();
            features.of_table(game, &known, available.len());
            features.add(TURN_ORDER, [seats - 2, turns_before]);
            // The plan uses the cards that the seat thinks possible, and its features the true
            // stock.
            let view = game.view(state, seat);
            let expected = view.possible_stock() | returning;
            let chains = Chains::new(&self.prices.gaps, view.rack(), expected, game.cards());
            // This makes a card's wait a multiple of the seats if it falls to this seat.
            let shift = (turns_before + seats - 1) % seats;
            *analysis = analyser.analyse(view.rack(), &chains, shift, features);
        }
        for own in 0..seats {
            let before = (own + seats - 1) % seats;
            let (rack, analysis) = (&state.racks[before], self.seats[before].1);
            let wanted = gaps(game, rack, analysis).fold(Cards::NONE, |all, (_, fit)| all | fit);
            let spare = analysis.spare.iter().fold(Cards::NONE, |all, slot| all | rack[slot]);
            let (features, analysis) = &mut self.seats[own];
            for (wider, fitting) in gaps(game, &state.racks[own], *analysis) {
                let outs = fitting & available;
                features.add(CONTEST, [wider, (outs - wanted).len(), (outs & wanted).len()]);
                features.add(CAST_OFFS, [wider, outs.len(), (fitting & spare).len()]);
            }
        }
    }
}

/// For each gap in the plan of `rack`, its slots less one, and the cards that fit it.
fn gaps(game: &Racko, rack: &Rack, analysis: RackAnalysis) -> impl Iterator<Item = (usize, Cards)> {
    let mut spare = analysis.spare.iter().peekable();
    std::iter::from_fn(move || {
        let first = spare.next()?.index();
        let mut end = first + 1;
        while spare.next_if(|slot| slot.index() == end).is_some() {
            end += 1;
        }
        let low = first.checked_sub(1).map_or(0, |index| rack.cards()[index].number());
        let high = rack.cards().get(end).map_or(game.cards() + 1, |card| card.number());
        Some((end - first - 1, Cards::between(low, high)))
    })
}
