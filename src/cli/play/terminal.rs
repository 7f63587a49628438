//! Telling and asking, on a terminal or over a pipe.

use std::cell::{Cell, OnceCell};
use std::fmt::Display;
use std::io::{self, IsTerminal};

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use itertools::Itertools;
use textwrap::WordSplitter;
use unicode_width::UnicodeWidthStr;

use super::input::{Input, Line, Request};
use crate::cancel::Cancel;
use crate::cli::console::Console;
use crate::error::{Error, Result};
use crate::lab::Observer;

/// Lines are wrapped at this width even on a wider screen, where long ones are hard to read.
const MOST_COLUMNS: usize = 80;

pub(super) struct Terminal<'a> {
    pub(super) console: &'a Console,
    input: Input,
    /// Whether both the input and the output are a terminal, as they are for a person.
    pub(super) is_interactive: bool,
    pub(super) has_colour: bool,
    /// Whether the board stays in one place on the screen.
    pub(super) can_redraw: bool,
    /// Whether the screen has been cleared since the last question.
    was_cleared: Cell<bool>,
    /// The first failure to write. It waits for the next question, so that a game in progress
    /// can be told from places that cannot fail, and a win is saved even if it cannot be shown.
    failure: OnceCell<Error>,
}

pub(super) struct Question<'a> {
    pub(super) prompt: &'a str,
    /// What to type, as the second half of a complaint.
    pub(super) allowed: &'a str,
    pub(super) help: &'a str,
    /// An answer that the up arrow brings back.
    pub(super) suggestion: Option<&'a str>,
}

impl<'a> Question<'a> {
    pub(super) fn new(prompt: &'a str, allowed: &'a str, help: &'a str) -> Question<'a> {
        Question { prompt, allowed, help, suggestion: None }
    }
}

/// What a line that was typed comes to.
pub(super) enum Reply<T> {
    Accept(T),
    /// Says what is wrong, and asks again.
    Refuse(String),
    /// Says something, and asks again.
    Tell(String),
    AskAgain,
    Stop(Break),
}

impl<T> Reply<T> {
    /// Gives a `hint`, or says why there is none. Only Ctrl-C ends the game.
    pub(super) fn tell(hint: Result<String>) -> Reply<T> {
        match hint {
            Ok(hint) => Reply::Tell(hint),
            Err(error) if error.is_interrupted() => Reply::Stop(error.into()),
            Err(error) => Reply::Tell(format!("That did not work: {error}")),
        }
    }

    /// The same for `work` that has said all that it has to say.
    pub(super) fn after(work: Result<()>) -> Reply<T> {
        work.map_or_else(|error| Reply::tell(Err(error)), |()| Reply::AskAgain)
    }
}

/// Why a question was left unanswered, or a game unfinished.
pub(super) enum Break {
    /// The person wants to go.
    Leave,
    /// The person wants their last move back.
    Undo,
    /// The person wants the computer to play at this level.
    Level(usize),
    Failed(Error),
}

impl Break {
    /// Only a failure is an error: a person is free to leave.
    pub(super) fn into_result(self) -> Result<()> {
        if let Break::Failed(error) = self { Err(error) } else { Ok(()) }
    }
}

impl From<Error> for Break {
    fn from(error: Error) -> Break {
        Break::Failed(error)
    }
}

impl<'a> Terminal<'a> {
    pub(super) fn new(console: &'a Console, cancel: Cancel) -> Terminal<'a> {
        let is_interactive = io::stdin().is_terminal() && io::stdout().is_terminal();
        Terminal {
            console,
            input: Input::new(is_interactive, cancel),
            is_interactive,
            can_redraw: is_interactive && !is_dumb(),
            // Where `CI` is set, anstream would colour even a dumb terminal.
            has_colour: !is_dumb() && AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            was_cleared: Cell::new(false),
            failure: OnceCell::new(),
        }
    }

    /// Writes `text`, wrapped to the screen, and ends the line.
    pub(super) fn say(&self, text: impl Display) {
        self.write(&(wrap(&text.to_string(), 0) + "\n"));
    }

    /// Whether [`say`](Self::say) would break no line of `text`.
    pub(super) fn fits(&self, text: &str) -> bool {
        columns().is_none_or(|columns| text.lines().all(|line| line.width() <= columns))
    }

    /// The `help`, and at a terminal then the `position`, which it has pushed off the screen.
    pub(super) fn followed_by(&self, help: &str, position: &str) -> String {
        if self.is_interactive { format!("{help}\n\n{position}") } else { help.to_owned() }
    }

    /// Writes a command to be copied. It is broken only between its `parts`, as a shell allows.
    pub(super) fn say_command(&self, introduction: &str, parts: &[String]) {
        const CONTINUED: &str = " \\\n    ";
        const MARGINS: usize = "    ".len() + " \\".len();
        let room = columns().map_or(usize::MAX, |columns| columns.saturating_sub(MARGINS));
        let lines = parts.iter().cloned().coalesce(|line, part| {
            let fits = line.width() + 1 + part.width() <= room;
            if fits { Ok(format!("{line} {part}")) } else { Err((line, part)) }
        });
        self.say(introduction);
        self.write(&format!("  {}\n", lines.format(CONTINUED)));
    }

    /// Terms and their meanings, in two columns.
    pub(super) fn list(&self, rows: &[(impl AsRef<str>, impl AsRef<str>)]) -> String {
        let width = rows.iter().map(|(term, _)| term.as_ref().len()).max().unwrap_or(0);
        let indent = " ".repeat(width + 4);
        let rows = rows.iter().map(|(term, meaning)| {
            let meaning =
                wrap(meaning.as_ref(), indent.len()).replace('\n', &format!("\n{indent}"));
            format!("  {:width$}  {meaning}", term.as_ref())
        });
        rows.format("\n").to_string()
    }

    /// Scrolls what is on the screen into the terminal's history, where [`redraw`](Self::redraw)
    /// cannot overwrite it.
    pub(super) fn scroll_away(&self) {
        if self.can_redraw {
            let rows = terminal_size::terminal_size().map_or(0, |(_, height)| height.0);
            self.write(&"\n".repeat(usize::from(rows).saturating_sub(1)));
        }
    }

    /// Replaces what is on the screen with `text`.
    pub(super) fn redraw(&self, text: &str) {
        // Erasing line by line does not flicker, and adds no copy of the screen to tmux's history.
        const HOME: &str = "\x1b[H";
        const ERASE_LINE: &str = "\x1b[K";
        const ERASE_BELOW: &str = "\x1b[J";
        let lines = wrap(text, 0).lines().map(|line| format!("{ERASE_LINE}{line}\n")).join("");
        self.write(&format!("{HOME}{lines}{ERASE_BELOW}"));
    }

    /// Writes a note on standard error, unless the user asked for quiet.
    pub(super) fn note(&self, text: &str) {
        self.console.note(&wrap(text, "note: ".len()));
    }

    /// Tells of trouble that is no reason to end the sitting. It is shown even when quiet.
    pub(super) fn complain(&self, error: &Error) {
        self.console.error(&Error::failed(wrap(&error.to_string(), "error: ".len())));
    }

    /// Asks until `read` accepts a line. Every question understands `help` and `quit`.
    pub(super) fn ask<T>(
        &self,
        question: &Question<'_>,
        mut read: impl FnMut(&str) -> Reply<T>,
    ) -> Result<T, Break> {
        loop {
            let reply = match self.prompt(question)? {
                Line::End => Reply::Stop(Break::Leave),
                Line::TooLong => Reply::Refuse("That line is too long".to_owned()),
                Line::NotUtf8 => Reply::Refuse("That line is not UTF-8 text".to_owned()),
                Line::Text(text) => match text.to_lowercase().as_str() {
                    "help" => Reply::Tell(format!("\n{}\n", question.help)),
                    "quit" => Reply::Stop(Break::Leave),
                    _ => read(&text),
                },
            };
            match reply {
                Reply::Accept(answer) => return Ok(answer),
                Reply::Refuse(fault) => self.say(format!("{fault}; {}.", question.allowed)),
                Reply::Tell(text) => self.say(text),
                Reply::AskAgain => {}
                Reply::Stop(reason) => return Err(reason),
            }
        }
    }

    /// `text` in `style`, where colour is wanted.
    pub(super) fn paint(&self, style: Style, text: &str) -> String {
        if self.has_colour { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }

    /// Wipes the screen, what has scrolled off it, and the earlier answers. A pipe has no screen.
    pub(super) fn clear(&self) {
        const HOME_ERASE_SCREEN_AND_HISTORY: &str = "\x1b[H\x1b[2J\x1b[3J";
        const TALL_SCREEN: usize = 100;
        self.was_cleared.set(true);
        if !io::stdout().is_terminal() {
            self.say("");
        } else if is_dumb() {
            self.write(&"\n".repeat(TALL_SCREEN));
        } else {
            self.write(HOME_ERASE_SCREEN_AND_HISTORY);
        }
    }

    /// Fails if anything could not be written.
    pub(super) fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    fn prompt(&self, question: &Question<'_>) -> Result<Line> {
        const ROOM_TO_ANSWER: usize = 3;
        if !self.is_interactive {
            self.say(question.prompt);
        }
        self.check()?;
        let prompt = wrap(question.prompt, ROOM_TO_ANSWER) + " ";
        let suggestion = question.suggestion.map(str::to_owned);
        let line = self.input.next_line(Request {
            prompt,
            suggestion,
            clears_history: self.was_cleared.take(),
        });
        if self.is_interactive && line.is_err() {
            self.say("");
        }
        line
    }

    fn write(&self, text: &str) {
        if let Err(error) = self.console.print(text) {
            self.failure.get_or_init(|| error);
        }
    }
}

fn is_dumb() -> bool {
    std::env::var_os("TERM").is_some_and(|term| term == "dumb")
}

/// The width of a line, unless the output goes to a script, which gets whole lines.
fn columns() -> Option<usize> {
    let width = terminal_size::terminal_size().map_or(MOST_COLUMNS, |(width, _)| width.0.into());
    io::stdout().is_terminal().then_some(width.min(MOST_COLUMNS))
}

/// Breaks `text` between words to fit the screen, less a `margin`.
fn wrap(text: &str, margin: usize) -> String {
    let Some(columns) = columns() else { return text.to_owned() };
    let options = textwrap::Options::new(columns.saturating_sub(margin));
    textwrap::fill(text, options.word_splitter(WordSplitter::NoHyphenation).break_words(false))
}
