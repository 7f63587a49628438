//! The rule options, and Connect 4 as a [`Game`].

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::column::Column;
use super::opening::Opening;
use super::solver::Solver;
use super::state::State;
use super::view::View;
use super::{notation, render, rollouts};
use crate::dice::{Dealer, Dice};
use crate::error::{Error, Result};
use crate::game::{Game, IllegalAction, Outcome, PerfectInformation, Seat, Status};
use crate::spec::{Param, Settings};

/// Connect 4 under one set of options. The default starts from the empty board.
///
/// [`Registry::game`](crate::Registry::game) makes one from a spec such as `connect4:opening=4`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Connect4 {
    opening: Opening,
}

impl Default for Connect4 {
    fn default() -> Connect4 {
        Connect4 { opening: Opening { from: State::EMPTY, discs: 0, balanced: false } }
    }
}

impl Connect4 {
    pub(crate) fn params() -> Vec<Param> {
        vec![
            Param::integer("opening", 0..=12, "Random discs dropped before the players take over")
                .default(0),
            Param::flag("balanced", "Deal only openings that are drawn or nearly so"),
            Param::text("from", "Start from this position, such as 4453 or ddec"),
        ]
    }

    pub(crate) fn from_settings(settings: &Settings) -> Result<Connect4> {
        let from = if settings.is_given("from") { settings.text("from") } else { "" };
        let from = notation::parse(from).map_err(|fault| Error::usage(format!("from: {fault}")))?;
        if from.board().is_over() {
            return Err(Error::usage("from: that game is already over; leave out its last move"));
        }
        let (discs, balanced) = (settings.integer("opening"), settings.flag("balanced"));
        if balanced && discs == 0 {
            return Err(Error::usage("balanced chooses among random openings; add opening=4"));
        }
        if balanced {
            Solver::prepare_to_lend().map_err(Error::failed)?;
        }
        let opening = Opening { from: from.into_dealt(), discs, balanced };
        if !opening.can_be_dealt() {
            let (kind, remedy) = match balanced {
                true => ("balanced", "change from or opening"),
                false => ("open", "lower opening"),
            };
            return Err(Error::usage(format!(
                "{discs} more discs leave no {kind} game after that position; {remedy}"
            )));
        }
        Ok(Connect4 { opening })
    }
}

impl Game for Connect4 {
    type State = State;
    type View<'a> = View<'a>;
    type Action = Column;

    const SINGLE_CHARACTER_ACTIONS: bool = true;

    #[inline]
    fn seats(&self) -> usize {
        2
    }

    #[inline]
    fn deal(&self, dealer: Dealer) -> State {
        match self.opening.discs {
            0 => self.opening.from,
            _ => self.opening.deal(&mut dealer.dice(0, 0)),
        }
    }

    #[inline]
    fn status(&self, state: &State) -> Status {
        let board = state.board();
        if board.is_over() {
            Status::Over(board.winner().map_or(Outcome::DRAW, Outcome::win))
        } else {
            Status::ToMove(board.to_move())
        }
    }

    #[inline]
    fn view<'a>(&'a self, state: &'a State, _seat: Seat) -> View<'a> {
        View(state)
    }

    #[inline(always)]
    fn apply(&self, state: &mut State, column: Column) -> Result<(), IllegalAction> {
        state.play(column).map_err(|_| IllegalAction)
    }

    #[inline]
    fn turns(&self, state: &State) -> u32 {
        state.board().plies() as u32
    }

    fn opening<'a>(&self, state: &'a State) -> &'a [Column] {
        state.dealt_moves()
    }

    #[inline]
    fn history<'a>(&self, state: &'a State) -> Option<&'a [Column]> {
        Some(state.moves())
    }

    #[inline(always)]
    fn write_action(column: Column, text: &mut String) {
        text.push(column.letter());
    }

    fn show(&self, state: &State) -> String {
        render::board(state, render::plain)
    }
}

impl PerfectInformation for Connect4 {
    fn state_from(&self, view: &View<'_>) -> State {
        *view.0
    }

    #[inline]
    fn rollouts(&self, state: &State, games: u32, dice: &mut Dice, points: &mut [u32]) {
        let board = state.board();
        let lead = match self.status(state) {
            Status::ToMove(_) => rollouts::lead(board, games, dice),
            Status::Over(Outcome::DRAW) => 0,
            Status::Over(_) => -i64::from(games),
        };

        points[board.to_move().index()] += (i64::from(games) + lead) as u32;
        points[board.to_move().next(2).index()] += (i64::from(games) - lead) as u32;
    }
}

impl Serialize for Connect4 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("opening", &self.opening.discs)?;
        map.serialize_entry("balanced", &self.opening.balanced)?;
        map.serialize_entry("from", &notation::digits(self.opening.from.moves()))?;
        map.end()
    }
}
