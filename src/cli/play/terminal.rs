//! Telling and asking, on a terminal or over a pipe.

use std::cell::OnceCell;
use std::fmt::Display;
use std::io::{self, IsTerminal};

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;

use super::input::{Input, Line};
use crate::cancel::Cancel;
use crate::cli::console::Console;
use crate::error::{Error, Result};

pub(super) struct Terminal<'a> {
    console: &'a Console,
    input: Input,
    /// Whether what is typed shows up in the output, and so ends the prompt's line.
    echoes: bool,
    has_colour: bool,
    /// The first failure to write. It waits for the next question, so that a game in progress
    /// can be told from places that cannot fail, and a win is saved even if it cannot be shown.
    failure: OnceCell<Error>,
}

pub(super) struct Question<'a> {
    pub(super) prompt: &'a str,
    /// What to type, as the second half of a complaint.
    pub(super) allowed: &'a str,
    pub(super) help: &'a str,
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

/// Why a question was left unanswered, or a game unfinished.
pub(super) enum Break {
    /// The person wants to go.
    Leave,
    /// The person wants their last move back.
    Undo,
    Failed(Error),
}

impl From<Error> for Break {
    fn from(error: Error) -> Break {
        Break::Failed(error)
    }
}

impl<'a> Terminal<'a> {
    pub(super) fn new(console: &'a Console, cancel: Cancel) -> Terminal<'a> {
        Terminal {
            console,
            input: Input::new(cancel),
            echoes: io::stdin().is_terminal() && io::stdout().is_terminal(),
            has_colour: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            failure: OnceCell::new(),
        }
    }

    /// Writes `text` and ends the line.
    pub(super) fn say(&self, text: impl Display) {
        self.write(&format!("{text}\n"));
    }

    /// Tells of trouble that is no reason to end the sitting. It is shown even when quiet.
    pub(super) fn complain(&self, error: &Error) {
        self.console.error(error);
    }

    /// Asks until `read` accepts a line. Every question understands `help` and `quit`.
    pub(super) fn ask<T>(
        &self,
        question: &Question<'_>,
        mut read: impl FnMut(&str) -> Reply<T>,
    ) -> Result<T, Break> {
        loop {
            let reply = match self.prompt(question.prompt)? {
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

    /// Wipes the screen, and what has scrolled off it. A pipe has no screen.
    pub(super) fn clear(&self) {
        const HOME_ERASE_SCREEN_AND_HISTORY: &str = "\x1b[H\x1b[2J\x1b[3J";
        const TALL_SCREEN: usize = 100;
        if !io::stdout().is_terminal() {
            self.say("");
        } else if std::env::var_os("TERM").is_some_and(|term| term == "dumb") {
            self.write(&"\n".repeat(TALL_SCREEN));
        } else {
            self.write(HOME_ERASE_SCREEN_AND_HISTORY);
        }
    }

    /// Fails if anything could not be written.
    pub(super) fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    fn prompt(&self, prompt: &str) -> Result<Line> {
        self.write(&format!("{prompt}{}", if self.echoes { ' ' } else { '\n' }));
        self.check()?;
        let line = self.input.next_line();
        if self.echoes && matches!(line, Ok(Line::End) | Err(_)) {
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
