//! One game of Connect 4, from the first board to the winner.

use std::cell::Cell;

use anstyle::AnsiColor::{Black, BrightWhite, Red};
use itertools::Itertools;

use super::{ADVISER, HELP};
use crate::cli::play::host::{Controller, Dialogue, Ending, Host};
use crate::cli::play::name::Name;
use crate::cli::play::scores::Entry;
use crate::cli::play::terminal::{Break, Question, Reply, Terminal};
use crate::game::Seat;
use crate::games::connect4::{Board, Column, Connect4, State, View, notation, render};
use crate::text::quoted;

/// A player's last move, and the reply to it.
const UNDONE_PLIES: usize = 2;

pub(super) struct Contestant<'a> {
    pub(super) name: Name,
    pub(super) controller: &'a Controller<Connect4>,
}

pub(super) struct BoardGame<'a> {
    host: &'a Host<'a, Connect4>,
    terminal: &'a Terminal<'a>,
    /// White, then red.
    contestants: [Contestant<'a>; 2],
    dealt: State,
    /// What keeps this game out of the high scores, if anything does.
    unscored_for: Cell<Option<&'static str>>,
}

impl<'a> BoardGame<'a> {
    pub(super) fn new(
        host: &'a Host<'a, Connect4>,
        contestants: [Contestant<'a>; 2],
    ) -> BoardGame<'a> {
        let dealt = host.deal();
        let unscored_for = Cell::new((!dealt.moves().is_empty()).then_some("a set opening"));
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

    fn undo(&self, state: &State) -> State {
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

    fn conclude(&self, state: &State, ending: &Ending) -> Option<Entry> {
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

    fn show(&self, state: &State) {
        self.terminal.say(format!("\n{}", render::board(state, |seat| self.disc(seat)).trim_end()));
    }

    fn disc(&self, seat: Seat) -> String {
        // With a ground of their own, the discs show on a light theme as on a dark one.
        let style = if seat == Seat::FIRST { Black.on(BrightWhite) } else { BrightWhite.on(Red) };
        self.terminal.paint(style, &render::plain(seat))
    }

    fn hint(&self, view: &View<'_>) -> String {
        self.host.hint(ADVISER, view.board().to_move(), view, |column| {
            self.unscored_for.set(Some("a hint"));
            format!("column {}", column.number())
        })
    }
}

impl Dialogue<Connect4> for BoardGame<'_> {
    fn controller(&self, seat: Seat) -> &Controller<Connect4> {
        self.contestants[seat.index()].controller
    }

    fn name(&self, seat: Seat) -> String {
        self.contestants[seat.index()].name.to_string()
    }

    fn decide(&self, view: &View<'_>) -> Result<Column, Break> {
        let (board, seat) = (view.board(), view.board().to_move());
        let prompt = &format!("{} ({}), choose a column:", self.name(seat), render::colour(seat));
        let allowed = &format!("type {}, or hint, undo, help or quit", open_columns(board));
        let can_undo = board.plies() >= self.dealt.moves().len() + UNDONE_PLIES;
        self.terminal.ask(&Question { prompt, allowed, help: HELP }, |text| {
            match text.to_lowercase().as_str() {
                "" => Reply::Stop(Break::Leave),
                "hint" => Reply::Tell(self.hint(view)),
                "undo" if can_undo => Reply::Stop(Break::Undo),
                "undo" => Reply::Refuse("You have no move to take back".to_owned()),
                _ => read_column(text, board),
            }
        })
    }

    fn played(&self, seat: Seat, column: Column, state: &State) {
        if !self.controller(seat).is_human() {
            self.terminal.say(format!("{} plays column {}.", self.name(seat), column.number()));
        }
        self.show(state);
    }
}

/// Only the numbers over the board will do: a letter is more likely a slip than a column.
fn read_column(text: &str, board: &Board) -> Reply<Column> {
    match Column::all().find(|column| column.number().to_string() == text) {
        Some(column) if board.can_play(column) => Reply::Accept(column),
        Some(_) => Reply::Refuse(format!("Column {text} is full")),
        None => Reply::Refuse(format!("{} is not a column", quoted(text))),
    }
}

fn open_columns(board: &Board) -> String {
    if Column::all().all(|column| board.can_play(column)) {
        return format!("1 to {}", board.legal_moves().len());
    }
    board.legal_moves().iter().map(|column| column.number()).join(", ")
}
