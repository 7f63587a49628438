//! Follows the recorded moves of a game through the rules.

use std::ops::ControlFlow;

use serde_json::{Value, json};

use super::notation;
use super::schedule::Schedule;
use crate::cancel::Cancel;
use crate::dice::Dealer;
use crate::game::{
    Diagram, Draw, Game, GameView, MAX_SEATS, MakeLuckMeter, Scoreboard, Seat, Status,
};

/// What to tell of a game as it is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    None,
    /// The position as dealt and after each turn, with everything hidden laid open.
    Pictures,
    /// The same for a page, and also where the game ends in the middle of a turn.
    Diagrams,
    /// What the mover was told at each decision, as outside programs get it.
    Decisions,
}

/// One thing that is told. Turns count from 1, and those of an opening are not told.
pub(crate) enum Step {
    Dealt {
        picture: String,
    },
    Turn {
        seat: Seat,
        turn: u32,
        picture: String,
    },
    /// The seat that has just moved, unless this is the deal.
    Diagram {
        mover: Option<Seat>,
        turn: u32,
        diagram: Diagram,
    },
    Decision {
        seat: Seat,
        turn: u32,
        decision: Value,
    },
}

/// A game as it was recorded.
#[derive(Clone, Copy)]
pub(crate) struct Transcript<'a> {
    pub(crate) dealer: Dealer,
    /// The moves of a listed opening, which follow any that the deal makes.
    pub(crate) opening: &'a str,
    /// Every move, with those of the deal and of the opening.
    pub(crate) moves: &'a str,
}

impl<'a> Transcript<'a> {
    pub(crate) fn new(schedule: &'a Schedule, seed: u64, deal: u64, moves: &'a str) -> Self {
        Transcript { dealer: Dealer::new(seed, deal), opening: schedule.opening_moves(deal), moves }
    }

    /// Reads the moves, and plays those that no player chose.
    pub(crate) fn read<G: Game>(self, game: &G) -> Result<Takeover<G>, String> {
        let mut state = game.deal(self.dealer);
        let mut given = game.opening(&state).to_vec();
        given.extend(notation::play(game, &mut state, self.opening)?);
        let mut actions: Vec<_> = notation::read(game, self.moves).collect::<Result<_, _>>()?;
        if !actions.starts_with(&given) {
            return Err("its moves do not begin with the opening of its deal".to_owned());
        }
        actions.drain(..given.len());
        Ok(Takeover { state, given: given.len(), chosen: actions })
    }
}

/// A game at the point where the players take over.
pub(crate) struct Takeover<G: Game> {
    pub(crate) state: G::State,
    /// How many actions the deal and the opening made.
    pub(crate) given: usize,
    /// The actions that follow, which have not been checked against the rules.
    pub(crate) chosen: Vec<G::Action>,
}

/// Where the moves of a game lead.
pub(crate) struct FinalPosition {
    pub(crate) status: Status,
    pub(crate) turns: u32,
    pub(crate) scoreboard: Option<Scoreboard>,
    /// The actions that the players chose.
    pub(crate) decisions: usize,
}

/// Gives each side's luck in a game that has just been played, unless the work is cancelled.
pub(crate) type MeasureLuck<'a> =
    Box<dyn FnMut(Transcript<'_>, &Cancel) -> Option<[f64; MAX_SEATS]> + 'a>;

/// A [`Game`] of any type.
pub(crate) trait Rules: Send + Sync {
    /// Plays the moves from the deal, or says which of them is wrong. Each step goes to `tell` as it
    /// comes, since a long game's would fill the memory; `tell` may break off.
    fn follow(
        &self,
        transcript: Transcript<'_>,
        detail: Detail,
        tell: &mut dyn FnMut(Step) -> ControlFlow<()>,
    ) -> Result<FinalPosition, String>;

    /// Whether the deal makes the first moves of a game for the players.
    fn deals_openings(&self) -> bool;

    /// A meter for the calling thread, if the game has one.
    fn luck_meter(&self) -> Option<MeasureLuck<'_>>;
}

/// A game, with the ways to draw it and to measure its luck.
pub(crate) struct Rulebook<G: Game> {
    pub(crate) game: G,
    pub(crate) draw: Draw<G>,
    pub(crate) luck_meter: Option<MakeLuckMeter<G>>,
}

impl<G: Game> Rules for Rulebook<G> {
    fn follow(
        &self,
        transcript: Transcript<'_>,
        detail: Detail,
        tell: &mut dyn FnMut(Step) -> ControlFlow<()>,
    ) -> Result<FinalPosition, String> {
        let game = &self.game;
        let Takeover { mut state, given, chosen } = transcript.read(game)?;

        let mut flow = ControlFlow::Continue(());
        let drawn = |mover, turn, state: &_| Step::Diagram {
            mover,
            turn,
            diagram: (self.draw)(game, state),
        };
        match detail {
            Detail::Pictures => flow = tell(Step::Dealt { picture: game.show(&state) }),
            Detail::Diagrams => flow = tell(drawn(None, game.turns(&state), &state)),
            _ => {}
        }
        let mut events_told = [0; MAX_SEATS];
        for (&action, number) in chosen.iter().zip(given + 1..) {
            if flow.is_break() {
                break;
            }
            let Status::ToMove(seat) = game.status(&state) else {
                return Err(format!("move {number} comes after the end of the game"));
            };
            let turn = game.turns(&state) + 1;
            if detail == Detail::Decisions {
                let (view, told) = (game.view(&state, seat), &mut events_told[seat.index()]);
                let events: Vec<_> = view.public_events().skip(*told).collect();
                *told += events.len();
                let legal = view.legal_actions();
                let decision =
                    json!({"view": view, "events": events, "legal": legal, "action": action});
                flow = tell(Step::Decision { seat, turn, decision });
            }
            game.apply(&mut state, action)
                .map_err(|_| format!("move {number}, '{action}', is illegal"))?;
            let ends_turn = game.turns(&state) >= turn;
            if detail == Detail::Pictures && ends_turn {
                flow = tell(Step::Turn { seat, turn, picture: game.show(&state) });
            } else if detail == Detail::Diagrams && (ends_turn || number == given + chosen.len()) {
                flow = tell(drawn(Some(seat), turn, &state));
            }
        }
        Ok(FinalPosition {
            status: game.status(&state),
            turns: game.turns(&state),
            scoreboard: game.scoreboard(&state),
            decisions: chosen.len(),
        })
    }

    fn deals_openings(&self) -> bool {
        !self.game.opening(&self.game.deal(Dealer::new(0, 0))).is_empty()
    }

    fn luck_meter(&self) -> Option<MeasureLuck<'_>> {
        let mut meter = self.luck_meter?(&self.game);
        Some(Box::new(move |transcript, cancel| {
            let played = transcript.read(&self.game).expect("a game's own moves read back");
            meter.luck(played.state, &played.chosen, cancel)
        }))
    }
}
