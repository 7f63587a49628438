//! One game of Connect 4, from the first board to the winner.

use anstyle::AnsiColor::BrightRed;
use anstyle::Style;
use itertools::Itertools;

use super::{advice, help};
use crate::cli::play::history::History;
use crate::cli::play::host::{Contestant, Dialogue, Ending, Host};
use crate::cli::play::lineup::Lineup;
use crate::cli::play::name::Name;
use crate::cli::play::scores::Entry;
use crate::cli::play::terminal::{Break, Question, Reply, Terminal};
use crate::game::{Outcome, Seat};
use crate::games::connect4::{Board, Column, Connect4, State, Variant, View, notation, render};
use crate::games::connectx::Shape;
use crate::text::quoted;

/// A player's last move, and the reply to it.
const UNDONE_PLIES: usize = 2;

pub(super) struct BoardGame<'a, G: Variant> {
    host: &'a Host<'a, Connect4<G>>,
    terminal: &'a Terminal<'a>,
    lineup: &'a mut Lineup<Connect4<G>>,
    /// The discs of the opening, which cannot be taken back.
    dealt_plies: usize,
    /// What keeps this game out of the high scores, if anything does.
    unscored_for: Option<&'static str>,
}

/// How a game that was played to its end came out.
pub(super) struct GameResult {
    pub(super) outcome: Outcome,
    /// The win, if it enters the high scores.
    pub(super) entry: Option<Entry>,
}

impl<'a, G: Variant> BoardGame<'a, G> {
    pub(super) fn play(
        host: &'a Host<'a, Connect4<G>>,
        lineup: &'a mut Lineup<Connect4<G>>,
        history: &mut History<Connect4<G>>,
    ) -> Result<GameResult, Break> {
        let (terminal, start) = (&host.sitting.terminal, history.state());
        let size =
            (start.geometry().shape() != Shape::CLASSIC).then_some("a board of another size");
        let unscored_for = size.or((!start.moves().is_empty()).then_some("a set opening"));
        let dealt_plies = history.dealt.moves().len();
        let mut game = BoardGame { host, terminal, lineup, dealt_plies, unscored_for };

        match terminal.can_redraw {
            true => terminal.scroll_away(),
            false => terminal.say(format!("\n{}", game.heading())),
        }
        let mut news = String::new();
        loop {
            game.show(history.state(), &news);
            news = match host.play(history, &mut game) {
                Ok(ending) => return Ok(game.conclude(history.state(), &ending)),
                Err(Break::Undo) => {
                    game.unscored_for = Some("an undo");
                    history.truncate(history.steps().len() - UNDONE_PLIES);
                    let mover = game.lineup.name(history.state().board().to_move());
                    format!("{mover} takes back a move, and the reply to it.")
                }
                Err(Break::Level(level)) => {
                    game.lineup.set_level(level, host)?;
                    format!("The computer now plays at level {}.", level + 1)
                }
                Err(reason) => return Err(reason),
            };
        }
    }

    fn conclude(&self, state: &State<G>, ending: &Ending) -> GameResult {
        if let Some(forfeit) = &ending.forfeit {
            self.terminal.say(forfeit);
        }
        let winner = ending.outcome.winner();
        self.terminal.say(match winner {
            Some(seat) => format!("{} wins!", self.lineup.name(seat)),
            None => "The board is full: it is a draw.".to_owned(),
        });
        if !state.moves().is_empty() {
            self.terminal.say(format!("Moves: {}", notation::digits(state.moves())));
        }
        let entry = winner.and_then(|seat| {
            if let Some(reason) = ending.forfeit.as_ref().map(|_| "a forfeit").or(self.unscored_for)
            {
                self.terminal.say(format!("A game with {reason} does not enter the high scores."));
                return None;
            }
            // The winner dropped the last disc, and so the odd one if there is one.
            let score = state.moves().len().div_ceil(2);
            Some(Entry { player: Name::new(self.lineup.name(seat)).ok()?, score })
        });
        GameResult { outcome: ending.outcome, entry }
    }

    fn heading(&self) -> String {
        let [white, red] = [0, 1].map(Seat::from_index).map(|seat| {
            format!("{} is {} ({})", self.lineup.name(seat), render::colour(seat), self.disc(seat))
        });
        format!(
            "{white} and {red}. White moves first.\n{}\
             Type a column, or hint, undo or help. An empty line returns to the menu.",
            self.lineup.level_line()
        )
    }

    /// Shows the board, with the `news` of what has just happened, which may be empty.
    fn show(&self, state: &State<G>, news: &str) {
        let board = render::board(state, |seat| self.disc(seat));
        if self.terminal.can_redraw {
            return self.terminal.redraw(&format!("{}\n\n{board}{news}\n", self.heading()));
        }
        if !news.is_empty() {
            self.terminal.say(news);
        }
        self.terminal.say(format!("\n{}", board.trim_end()));
    }

    /// The discs differ in shape too, for people who cannot tell the colours apart.
    fn disc(&self, seat: Seat) -> String {
        match (self.terminal.has_colour, seat == Seat::FIRST) {
            (false, _) => render::plain(seat),
            // The terminal's own colour for text, since white would vanish on a light theme.
            (true, true) => self.terminal.paint(Style::new().bold(), "○"),
            (true, false) => self.terminal.paint(BrightRed.on_default(), "●"),
        }
    }
}

impl<G: Variant> Dialogue<Connect4<G>> for BoardGame<'_, G> {
    fn contestant(&self, seat: Seat) -> &Contestant<Connect4<G>> {
        self.lineup.at(seat)
    }

    fn decide(&mut self, view: &View<'_, G>, _step: usize) -> Result<Column, Break> {
        let (board, seat, terminal) = (view.board(), view.board().to_move(), self.terminal);
        let (name, colour) = (self.lineup.name(seat), render::colour(seat));
        let prompt = &format!("{name} ({colour}), choose a column:");
        let allowed = &format!("type {}, or hint, undo, help or quit", open_columns(board));
        let can_undo = board.plies() >= self.dealt_plies + UNDONE_PLIES;
        let help = help::text(board.geometry().shape(), terminal);
        let position = render::board(view.state(), |seat| self.disc(seat));
        let help = &terminal.followed_by(&help, position.trim_end());
        terminal.ask(&Question::new(prompt, allowed, help), |text| {
            match text.to_lowercase().as_str() {
                "" => Reply::Stop(Break::Leave),
                "hint" => {
                    self.unscored_for = Some("a hint");
                    Reply::tell(advice::hint(self.host, view))
                }
                "review" | "rematch" => {
                    Reply::Refuse("That is for the menu, after a game".to_owned())
                }
                "undo" if can_undo => Reply::Stop(Break::Undo),
                "undo" => Reply::Refuse("You have no move to take back".to_owned()),
                _ => self
                    .lineup
                    .read_level(text, terminal)
                    .unwrap_or_else(|| read_column(text, board)),
            }
        })
    }

    fn played(&self, seat: Seat, column: Column, state: &State<G>) {
        let news = match self.lineup.is_human(seat) {
            true => String::new(),
            false => format!("{} plays column {}.", self.lineup.name(seat), column.number()),
        };
        self.show(state, &news);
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
