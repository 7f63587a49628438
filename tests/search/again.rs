//! A user's own game, in which a seat may move twice running.

use parlour::{
    Dealer, Dice, Encode, Game, GameKind, GameView, IllegalAction, Outcome, Param,
    PerfectInformation, Player, PlayerKind, Registry, Seat, Status, Stop,
};
use serde::Serialize;

/// Take one to three sticks, and win with the last. Whoever takes two goes again.
#[derive(Clone, Serialize)]
pub struct Again {
    seats: usize,
    sticks: usize,
}

#[derive(Clone, Copy, Serialize)]
pub struct Heap {
    sticks: usize,
    mover: Seat,
    turns: u32,
}

impl GameView for Heap {
    type Action = usize;

    fn legal_actions(&self) -> &[usize] {
        &[1, 2, 3][..self.sticks.min(3)]
    }
}

impl Game for Again {
    type State = Heap;
    type View<'a> = Heap;
    type Action = usize;

    fn seats(&self) -> usize {
        self.seats
    }

    fn deal(&self, _: Dealer) -> Heap {
        Heap { sticks: self.sticks, mover: Seat::FIRST, turns: 0 }
    }

    fn status(&self, heap: &Heap) -> Status {
        match heap.sticks {
            0 => Status::Over(Outcome::win(heap.mover)),
            _ => Status::ToMove(heap.mover),
        }
    }

    fn view(&self, heap: &Heap, _: Seat) -> Heap {
        *heap
    }

    fn apply(&self, heap: &mut Heap, taken: usize) -> Result<(), IllegalAction> {
        heap.sticks = heap.sticks.checked_sub(taken).ok_or(IllegalAction)?;
        if taken != 2 && heap.sticks > 0 {
            (heap.mover, heap.turns) = (heap.mover.next(self.seats), heap.turns + 1);
        }
        Ok(())
    }

    fn turns(&self, heap: &Heap) -> u32 {
        heap.turns
    }
}

impl PerfectInformation for Again {
    fn state_from(&self, view: &Heap) -> Heap {
        *view
    }
}

impl Encode for Again {
    type Number = f32;

    const ENCODING: u32 = 1;

    fn shape(&self) -> &[usize] {
        &[1]
    }

    fn actions(&self) -> &[usize] {
        &[1, 2, 3]
    }

    fn index_of(&self, taken: usize) -> usize {
        taken - 1
    }

    fn encode(&self, heap: &Heap, _: Seat, observation: &mut [f32]) {
        observation[0] = heap.sticks as f32 / 100.0;
    }
}

/// Wins whenever it gets a turn, by taking twos down to three sticks or fewer.
struct Twos;

impl Player<Again> for Twos {
    fn choose(&mut self, heap: &Heap, _: &mut Dice) -> Result<usize, Stop> {
        Ok(if heap.sticks > 3 { 2 } else { heap.sticks })
    }
}

pub fn registry() -> Registry {
    let again = GameKind::new("again", "Nim with extra turns", |settings, seats| {
        Ok(Again { seats, sticks: settings.integer("sticks") })
    });
    let sticks = Param::integer("sticks", 1..=100, "The heap");
    let mut registry = Registry::builtin();
    registry.add_game(again.params([sticks]).table_sizes(2..=4).perfect_information());
    registry.add_player(PlayerKind::new("twos", "Perfect", |_: &Again, _| Ok(|| Twos)));
    registry
}
