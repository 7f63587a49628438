//! The rows of a list that are refused or that the solver contradicts, told without a flood.

use std::mem::{self, Discriminant};
use std::path::Path;

use super::entry::{Entry, Fault, Item, Place};
use super::expected::{Difference, Solution};
use super::options::Options;
use super::source::Source;
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::games::connect4::NotationError;
use crate::text::{counted, grouped, quoted};

/// The most problems of a list that are told one by one.
const MOST_TOLD: usize = 20;

/// What the user hears while a list is worked through.
pub(crate) enum Message<'a> {
    Note(&'a str),
    /// One row is wrong, and the work goes on.
    Problem(&'a Error),
}

pub(crate) struct Problems<'a> {
    source: &'a Source,
    tell: &'a dyn Fn(Message<'_>),
    accepted: u64,
    checked: u64,
    kinds: Vec<Kind>,
    untold: Vec<Error>,
    told: usize,
    counts_from_zero: bool,
    has_unchecked_columns: bool,
    signs: Signs,
}

/// The rows that went wrong in one way.
struct Kind {
    cause: Cause,
    count: u64,
    first: Error,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    Moves(Discriminant<NotationError>),
    Other(Discriminant<Fault>),
    Contradiction,
}

/// The evidence on whether a list's 1 and -1 are exact scores, or mean any win and any loss.
#[derive(Default)]
struct Signs {
    /// Whether some score is beyond 1 or -1, which settles it.
    are_ruled_out: bool,
    are_called_values: bool,
    /// The rows whose 1 or -1 is exact, and those where it has only the right sign.
    exact: u64,
    inexact: u64,
    first_inexact: Vec<Error>,
}

impl<'a> Problems<'a> {
    pub(crate) fn new(source: &'a Source, tell: &'a dyn Fn(Message<'_>)) -> Problems<'a> {
        Problems {
            source,
            tell,
            accepted: 0,
            checked: 0,
            kinds: Vec::new(),
            untold: Vec::new(),
            told: 0,
            counts_from_zero: false,
            has_unchecked_columns: false,
            signs: Signs::default(),
        }
    }

    /// Reads the whole list, of at most `most` positions, and keeps those that are not refused.
    pub(crate) fn read_all(
        &mut self,
        options: &Options,
        most: usize,
        cancel: &Cancel,
    ) -> Result<Vec<(Place, Entry)>> {
        let (source, tell, mut entries) = (self.source, self.tell, Vec::new());
        source.read(options, cancel, &|text| tell(Message::Note(text)), |items| {
            entries.extend(items.into_iter().filter_map(|item| self.accept(item)));
            match entries.len() <= most {
                true => Ok(()),
                false => Err(Error::usage(format!(
                    "{} has more than the limit of {}; give fewer",
                    source.name(),
                    counted(most as u64, "position")
                ))),
            }
        })?;
        self.flush();
        Ok(entries)
    }

    /// Counts `item` in, and gives it back unless it is refused.
    pub(crate) fn accept(&mut self, Item { place, entry }: Item) -> Option<(Place, Entry)> {
        let fault = match entry {
            Ok(entry) => {
                self.accepted += 1;
                return Some((place, entry));
            }
            Err(fault) => fault,
        };
        self.counts_from_zero |= matches!(fault, Fault::CountsFromZero(_));
        let mut error = Error::failed(&fault).within(self.source.locate(place));
        if let (Place::Argument(_), Fault::Moves { moves, .. }) = (place, &fault)
            && Path::new(moves).is_file()
        {
            error = error.advise("To read positions from that file, put --file before it.");
        }
        let cause = match &fault {
            Fault::Moves { cause, .. } => Cause::Moves(mem::discriminant(cause)),
            other => Cause::Other(mem::discriminant(other)),
        };
        self.add(cause, error);
        None
    }

    /// Holds the answers that came with `entry` against its `solution`.
    pub(crate) fn check(&mut self, place: Place, entry: &Entry, solution: &Solution) {
        let (expected, signs) = (&entry.expected, &mut self.signs);
        self.checked += u64::from(!expected.is_empty());
        self.has_unchecked_columns |= expected.columns.is_some() && solution.columns.is_none();
        signs.are_ruled_out |= expected.scores().any(|score| score.value().abs() > 1);
        signs.are_called_values |= expected.is_value;
        let error = |words| {
            Error::failed(format!("{} {words}", quoted(&entry.moves)))
                .within(self.source.locate(place))
        };
        match expected.difference(solution) {
            None => signs.exact += u64::from(expected.scores().any(|score| score.value() != 0)),
            Some(Difference::InSize(words)) if !signs.are_ruled_out => {
                signs.inexact += 1;
                if signs.first_inexact.len() < MOST_TOLD {
                    signs.first_inexact.push(error(words));
                }
            }
            Some(Difference::InSize(words) | Difference::Wrong(words)) => {
                self.add(Cause::Contradiction, error(words))
            }
        }
    }

    /// The positions that were not refused.
    pub(crate) fn accepted(&self) -> u64 {
        self.accepted
    }

    /// The positions that came with an answer.
    pub(crate) fn checked(&self) -> u64 {
        self.checked
    }

    /// Reports the problems so far, unless they affect most of the list and are to be summarised.
    pub(crate) fn flush(&mut self) {
        let untold = mem::take(&mut self.untold);
        if self.throughout().is_none() {
            untold.iter().for_each(|error| (self.tell)(Message::Problem(error)));
            self.told += untold.len();
        }
    }

    /// Tells what is left to tell, and is an error unless all went well.
    pub(crate) fn finish(mut self) -> Result<()> {
        if self.has_unchecked_columns {
            let note = "of the scores of each position's moves only the best was checked; \
                        'solve --all-moves' checks them all";
            (self.tell)(Message::Note(note));
        }
        self.settle_signs();
        self.flush();
        let (refused, wrong) =
            (self.refused(), self.count(|kind| kind.cause == Cause::Contradiction));
        let total = counted(self.accepted + refused, "position");
        let mut summary = match (grouped(refused), grouped(wrong)) {
            _ if self.kinds.is_empty() && self.accepted > 0 => return Ok(()),
            _ if self.kinds.is_empty() => {
                format!("found no position in {}; write one a line", self.source.name())
            }
            (refused, _) if wrong == 0 => format!("{refused} of {total} refused"),
            (_, wrong) if refused == 0 => format!("{wrong} of {total} did not score as expected"),
            (refused, wrong) => {
                format!("{refused} of {total} refused, and {wrong} did not score as expected")
            }
        };
        let throughout = self.throughout();
        match throughout {
            Some(Kind { first, .. }) => summary += &format!(", such as {first}"),
            None if (self.told as u64) < refused + wrong => {
                summary += &format!("; {} of them are shown", self.told);
            }
            None => {}
        }
        let advice = match throughout {
            _ if self.counts_from_zero && self.accepted > 0 => {
                Some("If all the columns count from 0, the others were misread too.")
            }
            Some(Kind { cause: Cause::Contradiction, .. }) => Some(
                "A score is for the side to move: 0 for a draw, and otherwise 1 more than half the \
                 cells that are free at the end. If the columns of the moves count from 0, add --from-zero.",
            ),
            Some(_) if !self.counts_from_zero => {
                Some("If the positions are in another column, name it with --column.")
            }
            _ => None,
        };
        Err(advice.into_iter().fold(Error::failed(summary), Error::advise))
    }

    /// Decides whether a list's 1 and -1 mean just win and loss. One inexact 1 may be a mistake, so
    /// it takes several, or a column named `value`.
    fn settle_signs(&mut self) {
        let Signs { are_ruled_out, are_called_values, exact, inexact, first_inexact } =
            mem::take(&mut self.signs);
        if inexact == 0 {
            return;
        }
        if !are_ruled_out && (are_called_values || inexact > exact.max(1)) {
            let name = self.source.name();
            return (self.tell)(Message::Note(&format!(
                "{name}: its only scores are 1, 0 and -1, which are taken for win, draw and loss"
            )));
        }
        let unkept = inexact - first_inexact.len() as u64;
        first_inexact.into_iter().for_each(|error| self.add(Cause::Contradiction, error));
        self.kinds
            .iter_mut()
            .filter(|it| it.cause == Cause::Contradiction)
            .for_each(|it| it.count += unkept);
    }

    fn add(&mut self, cause: Cause, error: Error) {
        let index = self.kinds.iter().position(|kind| kind.cause == cause).unwrap_or_else(|| {
            self.kinds.push(Kind { cause, count: 0, first: error.clone() });
            self.kinds.len() - 1
        });
        self.kinds[index].count += 1;
        if self.told + self.untold.len() < MOST_TOLD || self.source.is_typed() {
            self.untold.push(error);
        }
    }

    /// The commonest kind of problem, if every row has it, or most of a long list is wrong.
    fn throughout(&self) -> Option<&Kind> {
        let kind = self.kinds.iter().max_by_key(|kind| kind.count)?;
        let (rows, wrong) = (self.accepted + self.refused(), self.count(|_| true));
        let is_everywhere = rows > 1 && kind.count == rows;
        let is_mostly_wrong = wrong > MOST_TOLD as u64 / 2 && 2 * wrong > rows;
        ((is_everywhere || is_mostly_wrong) && !self.source.is_typed()).then_some(kind)
    }

    fn refused(&self) -> u64 {
        self.count(|kind| kind.cause != Cause::Contradiction)
    }

    fn count(&self, wanted: impl Fn(&Kind) -> bool) -> u64 {
        self.kinds.iter().filter(|kind| wanted(kind)).map(|kind| kind.count).sum()
    }
}
