//! A list of positions for games to start from.

use std::cell::RefCell;
use std::path::PathBuf;

use super::options::{Options, Purpose};
use super::problems::{Message, Problems};
use super::source::Source;
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::games::connect4::notation;

/// The moves of each position in a file. Leaving a line out would give later deals other openings,
/// so any refused line is an error.
pub(crate) fn read_openings(
    path: PathBuf,
    options: Options,
    most: usize,
    note: &dyn Fn(&str),
) -> Result<Vec<String>> {
    let source @ Source::File(_) = Source::file(path) else {
        return Err(Error::usage("openings are not read from standard input; name a file"));
    };
    let refusals = RefCell::new(Vec::new());
    let tell = |message: Message<'_>| match message {
        Message::Note(text) => note(text),
        Message::Problem(error) => refusals.borrow_mut().push(error.clone()),
    };
    let options = Options { purpose: Purpose::Openings, ..options };
    let mut problems = Problems::new(&source, &tell);
    let entries = problems.read_all(&options, most, &Cancel::default())?;
    problems.finish().map_err(|error| refusals.take().into_iter().fold(error, Error::elaborate))?;
    Ok(entries.iter().map(|(_, entry)| notation::letters(entry.state.moves())).collect())
}
