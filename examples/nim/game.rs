//! The rules of Nim, and their entry for a registry.

use parlour::{
    Dealer, Game, GameKind, GameView, IllegalAction, Outcome, Param, PerfectInformation, Seat,
    Status,
};
use serde::Serialize;

/// Players in turn take one, two or three sticks from a heap, and whoever takes the last wins.
#[derive(Clone, Serialize)]
pub struct Nim {
    sticks: usize,
}

/// Nothing is hidden, so this serves as the state and as the view.
#[derive(Clone, Copy, Serialize)]
pub struct Heap {
    pub sticks: usize,
    turns: u32,
}

impl GameView for Heap {
    type Action = usize;

    fn legal_actions(&self) -> &[usize] {
        &[1, 2, 3][..self.sticks.min(3)]
    }
}

impl Game for Nim {
    type State = Heap;
    type View<'a> = Heap;
    type Action = usize;

    fn seats(&self) -> usize {
        2
    }

    fn deal(&self, _dealer: Dealer) -> Heap {
        Heap { sticks: self.sticks, turns: 0 }
    }

    fn status(&self, heap: &Heap) -> Status {
        let mover = Seat::from_index(heap.turns as usize % 2);
        match heap.sticks {
            0 => Status::Over(Outcome::win(mover.next(2))),
            _ => Status::ToMove(mover),
        }
    }

    fn view(&self, heap: &Heap, _seat: Seat) -> Heap {
        *heap
    }

    fn apply(&self, heap: &mut Heap, taken: usize) -> Result<(), IllegalAction> {
        if !heap.legal_actions().contains(&taken) {
            return Err(IllegalAction);
        }
        *heap = Heap { sticks: heap.sticks - taken, turns: heap.turns + 1 };
        Ok(())
    }

    fn turns(&self, heap: &Heap) -> u32 {
        heap.turns
    }
}

impl PerfectInformation for Nim {
    fn state_from(&self, view: &Heap) -> Heap {
        *view
    }
}

pub fn kind() -> GameKind<Nim> {
    let nim = GameKind::new("nim", "Take the last stick", |settings, _players| {
        Ok(Nim { sticks: settings.integer("sticks") })
    });
    let sticks = Param::integer("sticks", 1..=1000, "The heap at the start").default(21);
    nim.params([sticks]).perfect_information()
}
