//! One game of Connect 4, from the first board to the winner.

use std::cell::Cell;
use std::time::Duration;

use anstyle::AnsiColor::{Black, BrightWhite, Red};
use itertools::Itertools;

use super::help;
use crate::cli::play::host::{Controller, Dialogue, Ending, Host};
use crate::cli::play::name::Name;
use crate::cli::play::scores::Entry;
use crate::cli::play::terminal::{Break, Question, Reply, Terminal};
use crate::game::Seat;
use crate::games::connect4::{Board, Column, Connect4, State, Variant, View, notation, render};
use crate::games::connectx::Shape;
use crate::text::quoted;

/// A player's last move, and the reply to it.
const UNDONE_PLIES: usize = 2;

/// How long a hint waits for perfect play, on a board where that may be out of reach.
const TIME_TO_SOLVE: Duration = Duration::from_secs(2);
const FALLBACK_ADVISER: &str = "alphabeta:nodes=5M";

pub(super) struct Contestant<'a, G: Variant> {
    pub(super) name: Name,
    pub(super) controller: &'a Controller<Connect4<G>>,
}

pub(super) struct BoardGame<'a, G: Variant> {
    host: &'a Host<'a, Connect4<G>>,
    terminal: &'a Terminal<'a>,
    /// White, then red.
    contestants: [Contestant<'a, G>; 2],
    dealt: State<G>,
    /// What keeps this game out of the high scores, if anything does.
    unscored_for: Cell<Option<&'static str>>,
}

impl<'a, G: Variant> BoardGame<'a, G> {
    pub(super) fn new(
        host: &'a Host<'a, Connect4<G>>,
        contestants: [Contestant<'a, G>; 2],
    ) -> BoardGame<'a, G> {
        let dealt = host.deal();
        let size =
            (dealt.geometry().shape() != Shape::CLASSIC).then_some("a board of another size");
        let unscored_for =
            Cell::new(size.or((!dealt.moves().is_empty()).then_some("a set opening")));
        BoardGame { host, terminal: &host.sitting.terminal, contestants, dealt, unscored_for }
    }

    /// Plays the game, and gives the win that it adds to the high scores, if any.
    pub(super) fn play(&self) -> Result<Option<Entry>, Break> {
        let [white, red] = self.contestants.each_ref().map(|contestant| &contestant.name);
        let [white_disc, red_disc] = [0, 1].map(|index| self.disc(Seat::from_index(index)));
        self.terminal.say(format!(
            "\n{white} is white ({white_disc}) and {red} is red ({red_disc}). White moves first.\n\
             Type a column, or hint, undo or help. An empty line returns to the menu."
        ));
        let mut state = self.dealt;
        loop {
            self.show(&state);
            match self.host.play(&mut state, self) {
                Ok(ending) => return Ok(self.conclude(&state, &ending)),
                Err(Break::Undo) => state = self.undo(&state),
                Err(reason) => return Err(reason),
            }
        }
    }

    fn undo(&self, state: &State<G>) -> State<G> {
        self.unscored_for.set(Some("an undo"));
        let mover = self.name(state.board().to_move());
        self.terminal.say(format!("{mover} takes back a move, and the reply to it."));
        let kept = &state.moves()[self.dealt.moves().len()..state.moves().len() - UNDONE_PLIES];
        let mut earlier = self.dealt;
        for &column in kept {
            earlier.play(column).expect("these moves have been played once already");
        }
        earlier
    }

    fn conclude(&self, state: &State<G>, ending: &Ending) -> Option<Entry> {
        if let Some(forfeit) = &ending.forfeit {
            self.unscored_for.set(Some("a forfeit"));
            self.terminal.say(forfeit);
        }
        let winner = ending.outcome.winner();
        self.terminal.say(match winner {
            Some(seat) => format!("{} wins!", self.name(seat)),
            None => "The board is full: it is a draw.".to_owned(),
        });
        if !state.moves().is_empty() {
            self.terminal.say(format!("Moves: {}", notation::digits(state.moves())));
        }
        let player = self.contestants[winner?.index()].name.clone();
        if let Some(reason) = self.unscored_for.get() {
            self.terminal.say(format!("A game with {reason} does not enter the high scores."));
            return None;
        }
        // The winner dropped the last disc, and so the odd one if there is one.
        Some(Entry { player, score: state.moves().len().div_ceil(2) })
    }

    fn show(&self, state: &State<G>) {
        self.terminal.say(format!("\n{}", render::board(state, |seat| self.disc(seat)).trim_end()));
    }

    fn disc(&self, seat: Seat) -> String {
        // With a ground of their own, the discs show on a light theme as on a dark one.
        let style = if seat == Seat::FIRST { Black.on(BrightWhite) } else { BrightWhite.on(Red) };
        self.terminal.paint(style, &render::plain(seat))
    }

    fn hint(&self, view: &View<'_, G>) -> String {
        let (host, board) = (self.host, view.board());
        let limit = (board.geometry().shape() != Shape::CLASSIC).then_some(TIME_TO_SOLVE);
        let describe = |caveat| {
            move |column: Column| {
                self.unscored_for.set(Some("a hint"));
                format!("column {}{caveat}", column.number())
            }
        };
        host.hint_within(limit, "perfect", board.to_move(), view, describe("")).unwrap_or_else(
            || {
                let caveat = ", by looking ahead, since this position takes too long to solve";
                host.hint(FALLBACK_ADVISER, board.to_move(), view, describe(caveat))
            },
        )
    }
}

impl<G: Variant> Dialogue<Connect4<G>> for BoardGame<'_, G> {
    fn controller(&self, seat: Seat) -> &Controller<Connect4<G>> {
        self.contestants[seat.index()].controller
    }

    fn name(&self, seat: Seat) -> String {
        self.contestants[seat.index()].name.to_string()
    }

    fn decide(&self, view: &View<'_, G>) -> Result<Column, Break> {
        let (board, seat) = (view.board(), view.board().to_move());
        let prompt = &format!("{} ({}), choose a column:", self.name(seat), render::colour(seat));
        let allowed = &format!("type {}, or hint, undo, help or quit", open_columns(board));
        let can_undo = board.plies() >= self.dealt.moves().len() + UNDONE_PLIES;
        let help = &help(board.geometry().shape());
        self.terminal.ask(&Question { prompt, allowed, help }, |text| {
            match text.to_lowercase().as_str() {
                "" => Reply::Stop(Break::Leave),
                "hint" => Reply::Tell(self.hint(view)),
                "undo" if can_undo => Reply::Stop(Break::Undo),
                "undo" => Reply::Refuse("You have no move to take back".to_owned()),
                _ => read_column(text, board),
            }
        })
    }

    fn played(&self, seat: Seat, column: Column, state: &State<G>) {
        if !self.controller(seat).is_human() {
            self.terminal.say(format!("{} plays column {}.", self.name(seat), column.number()));
        }
        self.show(state);
    }
}

/// Only the numbers over the board will do: a letter is more likely a slip than a column.
fn read_column(text: &str, board: &Board<impl Variant>) -> Reply<Column> {
    // Past the ninth column, moves are written as letters too.
    let is_named =
        |it: &Column| [it.number().to_string(), it.symbol().into()].contains(&text.to_lowercase());
    match board.geometry().all_columns().find(is_named) {
        Some(column) if board.can_play(column) => Reply::Accept(column),
        Some(_) => Reply::Refuse(format!("Column {text} is full")),
        None => Reply::Refuse(format!("{} is not a column", quoted(text))),
    }
}

fn open_columns(board: &Board<impl Variant>) -> String {
    if board.legal_moves().len() == board.geometry().columns() {
        return format!("1 to {}", board.legal_moves().len());
    }
    board.legal_moves().iter().map(|column| column.number()).join(", ")
}
