//! The rule options, and Connect 4 on any board as a [`Game`].

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::column::Column;
use super::opening::Opening;
use super::shape::{Classic, Shape, Variant};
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
pub struct Connect4<G: Variant = Classic> {
    opening: Opening<G>,
    /// The rows, the columns and the two planes of an observation.
    pub(super) dimensions: [usize; 3],
}

impl Default for Connect4 {
    fn default() -> Connect4 {
        Connect4::on(Classic)
    }
}

impl Connect4<Shape> {
    /// The size of the board, and of a line that wins.
    pub fn shape(&self) -> Shape {
        self.geometry()
    }
}

impl<G: Variant> Connect4<G> {
    /// The game from the empty board.
    pub(crate) fn on(geometry: G) -> Connect4<G> {
        let opening = Opening { from: State::empty(geometry), discs: 0, balanced: false };
        Connect4 { opening, dimensions: [geometry.rows(), geometry.columns(), 2] }
    }

    #[inline(always)]
    pub(crate) fn geometry(&self) -> G {
        self.opening.from.geometry()
    }

    pub(crate) fn params() -> Vec<Param> {
        let (most, about_rows) =
            (Shape::MOST_BITS as i64 - 1, "Its height; columns × (rows + 1) may be at most 128");
        let size = [
            Param::integer("columns", 1..=Column::MOST as i64, "The width of the board").default(7),
            Param::integer("rows", 1..=most, about_rows).default(6),
            Param::integer("inarow", 2..=most, "The discs in a line that wins").default(4),
        ];
        let start = [
            Param::integer("opening", 0..=12, "Random discs dropped before the players take over")
                .default(0),
            Param::flag("balanced", "Deal only openings that are drawn or nearly so"),
            Param::text("from", "Start from this position, such as 4453 or ddec"),
        ];
        size.into_iter().filter(|_| G::IS_CHOSEN).chain(start).collect()
    }

    pub(crate) fn from_settings(settings: &Settings) -> Result<Connect4<G>> {
        let size = |name| settings.integer(name);
        let shape = match G::IS_CHOSEN {
            true => Shape::new(size("columns"), size("rows"), size("inarow"))?,
            false => Shape::CLASSIC,
        };
        let from = if settings.is_given("from") { settings.text("from") } else { "" };
        let from = notation::parse(G::of(shape), from)
            .map_err(|fault| Error::usage(format!("from: {fault}")))?;
        if from.board().is_over() {
            return Err(Error::usage("from: that game is already over; leave out its last move"));
        }
        let (discs, balanced) = (settings.integer("opening"), settings.flag("balanced"));
        if balanced && discs == 0 {
            return Err(Error::usage("balanced chooses among random openings; add opening=4"));
        }
        if balanced {
            if !Solver::is_quick(shape, from.board().plies() + discs) {
                let reason =
                    "balanced solves each opening, which would take too long on this board";
                return Err(Error::usage(reason).suggest("leave it out, or drop more discs"));
            }
            Solver::shared(shape).map_err(Error::failed)?;
        }
        let opening = Opening { from: from.into_dealt(), discs, balanced };
        if !opening.can_be_dealt() {
            let (kind, remedy) = match balanced {
                true => ("balanced", "change from or opening"),
                false => ("open", "lower opening"),
            };
            return Err(Error::usage(format!(
                "{discs} random discs leave no {kind} game to play; {remedy}"
            )));
        }
        Ok(Connect4 { opening, ..Connect4::on(G::of(shape)) })
    }
}

impl<G: Variant> Game for Connect4<G> {
    type State = State<G>;
    type View<'a> = View<'a, G>;
    type Action = Column;

    const SINGLE_CHARACTER_ACTIONS: bool = true;

    #[inline]
    fn seats(&self) -> usize {
        2
    }

    #[inline]
    fn deal(&self, dealer: Dealer) -> State<G> {
        match self.opening.discs {
            0 => self.opening.from,
            _ => self.opening.deal(&mut dealer.dice(0, 0)),
        }
    }

    #[inline]
    fn status(&self, state: &State<G>) -> Status {
        let board = state.board();
        if board.is_over() {
            Status::Over(board.winner().map_or(Outcome::DRAW, Outcome::win))
        } else {
            Status::ToMove(board.to_move())
        }
    }

    #[inline]
    fn view<'a>(&'a self, state: &'a State<G>, _seat: Seat) -> View<'a, G> {
        View(state)
    }

    #[inline(always)]
    fn apply(&self, state: &mut State<G>, column: Column) -> Result<(), IllegalAction> {
        state.play(column).map_err(|_| IllegalAction)
    }

    #[inline]
    fn turns(&self, state: &State<G>) -> u32 {
        state.board().plies() as u32
    }

    fn opening<'a>(&self, state: &'a State<G>) -> &'a [Column] {
        state.dealt_moves()
    }

    #[inline]
    fn history<'a>(&self, state: &'a State<G>) -> Option<&'a [Column]> {
        Some(state.moves())
    }

    #[inline(always)]
    fn write_action(column: Column, text: &mut String) {
        text.push(column.letter());
    }

    fn read_action(&self, text: &str) -> Option<Column> {
        Column::from_char(text.parse().ok()?, self.geometry().columns())
    }

    fn show(&self, state: &State<G>) -> String {
        render::board(state, render::plain)
    }
}

impl<G: Variant> PerfectInformation for Connect4<G> {
    fn state_from(&self, view: &View<'_, G>) -> State<G> {
        *view.0
    }

    #[inline(never)] // Inlined into the search, it would compete with it for registers.
    fn rollouts(&self, state: &State<G>, games: u32, dice: &mut Dice, points: &mut [u32]) {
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

impl<G: Variant> Serialize for Connect4<G> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        if G::IS_CHOSEN {
            map.serialize_entry("columns", &self.geometry().columns())?;
            map.serialize_entry("rows", &self.geometry().rows())?;
            map.serialize_entry("inarow", &self.geometry().inarow())?;
        }
        map.serialize_entry("opening", &self.opening.discs)?;
        map.serialize_entry("balanced", &self.opening.balanced)?;
        map.serialize_entry("from", &notation::digits(self.opening.from.moves()))?;
        map.end()
    }
}
