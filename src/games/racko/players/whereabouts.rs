use super::sets::Cards;
use crate::game::GameView;
use crate::games::racko::{Action, Event, View};

/// Where the cards outside a seat's rack are, as far as the open play of the round shows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Whereabouts {
    /// The cards that may be in the stock: those in it, and those that others hold unseen.
    pub(super) stock: Cards,
    pub(super) discards: Cards,
    /// The cards that other seats are known to hold.
    pub(super) held_by_others: Cards,
    pub(super) turns: usize,
    /// The turns since anyone last changed their rack.
    pub(super) idle_turns: usize,
}

impl Whereabouts {
    pub(super) fn new(view: &View<'_>) -> Whereabouts {
        let deck = Cards::deck(view.game().cards());
        let mut stock = deck;
        let mut discards = Cards::NONE;
        let (mut turns, mut idle_turns) = (0, 0);
        for event in this_round(view) {
            match *event {
                Event::Deal { top, .. } => discards = top.into(),
                Event::Recycle { top } => (stock, discards) = (discards, top.into()),
                Event::Turn { took, slot, discarded, .. } => {
                    discards = took.map_or(discards, |card| discards - card) | discarded;
                    turns += 1;
                    idle_turns = if slot.is_some() { 0 } else { idle_turns + 1 };
                }
                Event::RoundEnd { .. } | Event::Score { .. } => {}
            }
            stock = stock - discards;
        }
        let rack: Cards = view.rack().cards().iter().collect();
        let held_by_others = deck - stock - discards - rack;
        Whereabouts { stock: stock - rack, discards, held_by_others, turns, idle_turns }
    }
}

/// Whether the card in hand came from the stock, and so may be thrown away.
pub(super) fn may_discard(view: &View<'_>) -> bool {
    view.legal_actions().contains(&Action::Discard)
}

/// The events of the round in play, from its deal.
pub(super) fn this_round<'a>(view: &View<'a>) -> &'a [Event] {
    let events = view.events();
    let is_deal = |event: &Event| matches!(event, Event::Deal { .. });
    let deal = if view.round() == 1 { None } else { events.iter().rposition(is_deal) };
    &events[deal.unwrap_or(0)..]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;
    use crate::games::racko::Rack;
    use crate::games::racko::players::testing::{game, self_play};
    use crate::players::Random;

    #[test]
    fn the_open_play_gives_the_discards_and_bounds_the_stock() {
        for options in ["max_turns=40", "rules=official,recycle=shuffle,max_turns=20,target=60"] {
            let game = game(options, 3);
            self_play(&game, 0, &mut Random, |state, seat, _| {
                let view = game.view(state, seat);
                if view.drawn().is_some() {
                    return;
                }
                let seen = Whereabouts::new(&view);
                let stock: Cards = state.stock.cards().iter().collect();
                let racks: Cards = state.racks.iter().flat_map(Rack::cards).collect();
                let recycled = matches!(view.events().last(), Some(Event::Recycle { .. }));
                assert_eq!(seen.discards, state.discards.cards().iter().collect());
                assert_eq!(seen.held_by_others - racks, Cards::NONE);
                assert_eq!(seen.stock & stock, stock);
                assert_eq!(if recycled { seen.stock } else { seen.stock - (racks - stock) }, stock);
            });
        }
    }
}
