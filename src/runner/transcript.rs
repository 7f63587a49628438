//! Follows the recorded moves of a game through the rules.

use serde_json::{Value, json};

use crate::dice::Dealer;
use crate::game::{Game, GameView, MAX_SEATS, Scoreboard, Seat, Status};
use crate::text::quoted;

/// What to write down at each step, besides the action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    None,
    /// The position after each turn, with everything hidden laid open.
    Pictures,
    /// What the mover was told, as outside programs get it.
    Decisions,
}

pub(crate) struct Transcript {
    /// The position as dealt.
    pub(crate) picture: Option<String>,
    /// The players' actions, without those that the deal made.
    pub(crate) steps: Vec<Step>,
    pub(crate) status: Status,
    pub(crate) turns: u32,
    pub(crate) scoreboard: Option<Scoreboard>,
}

pub(crate) struct Step {
    pub(crate) seat: Seat,
    /// The turn that this action is part of, counting from 1.
    pub(crate) turn: u32,
    pub(crate) picture: Option<String>,
    pub(crate) decision: Option<Value>,
}

/// A [`Game`] of any type.
pub(crate) trait Rules: Send + Sync {
    /// Plays `moves` from the deal, or says which of them is wrong.
    fn follow(&self, dealer: Dealer, moves: &str, detail: Detail) -> Result<Transcript, String>;
}

impl<G: Game> Rules for G {
    fn follow(&self, dealer: Dealer, moves: &str, detail: Detail) -> Result<Transcript, String> {
        let mut state = self.deal(dealer);
        let actions = read_actions::<G>(moves)?;
        let dealt = self.opening(&state).len();
        if !actions.starts_with(self.opening(&state)) {
            return Err("its moves do not begin with the opening of its deal".to_owned());
        }
        let show = |state: &G::State| (detail == Detail::Pictures).then(|| self.show(state));
        let (picture, mut steps, mut events_told) = (show(&state), Vec::new(), [0; MAX_SEATS]);
        for (action, number) in actions.into_iter().zip(1..).skip(dealt) {
            let Status::ToMove(seat) = self.status(&state) else {
                return Err(format!("move {number} comes after the end of the game"));
            };
            let decision = (detail == Detail::Decisions).then(|| {
                let (view, told) = (self.view(&state, seat), &mut events_told[seat.index()]);
                let events: Vec<_> = view.public_events().skip(*told).collect();
                *told += events.len();
                json!({"view": view, "events": events, "legal": view.legal_actions(), "action": action})
            });
            let turn = self.turns(&state) + 1;
            self.apply(&mut state, action)
                .map_err(|_| format!("move {number}, '{action}', is illegal"))?;
            let picture = if self.turns(&state) >= turn { show(&state) } else { None };
            steps.push(Step { seat, turn, picture, decision });
        }
        let (status, turns) = (self.status(&state), self.turns(&state));
        Ok(Transcript { picture, steps, status, turns, scoreboard: self.scoreboard(&state) })
    }
}

fn read_actions<G: Game>(moves: &str) -> Result<Vec<G::Action>, String> {
    let read = |(word, number): (&str, usize)| {
        word.parse().map_err(|_| format!("move {number}, {}, is not an action", quoted(word)))
    };
    if G::SINGLE_CHARACTER_ACTIONS {
        moves.split_inclusive(|_| true).zip(1..).map(read).collect()
    } else {
        moves.split_whitespace().zip(1..).map(read).collect()
    }
}
