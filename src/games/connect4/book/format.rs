//! A book as bytes, which are searched where they lie. `docs/methods/solver.md` gives the layouts.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use super::keyed;
use super::ranked::Ranks;
use crate::games::connect4::{Classic, Column, Score, State};

const MAGIC: &[u8] = b"PARLOUR4";
const KEYED: u8 = 1;
const RANKED: u8 = 2;

/// Why a book is refused.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BookError {
    #[error("this is not an opening book")]
    NotABook,
    #[error("the book is in format {0}, and this release reads formats {KEYED} and {RANKED}")]
    OtherVersion(u8),
    #[error("the book is damaged; copy or build it again")]
    Damaged,
}

/// The bytes of a book, and where its scores are among them.
pub(super) struct Contents {
    bytes: Cow<'static, [u8]>,
    scores: Range<usize>,
    /// Where each score is, in a book that has no keys.
    ranks: Option<Ranks>,
    pub root: State,
    pub depth: usize,
    pub positions: usize,
}

impl Contents {
    /// A book from the empty board holds every position, and so needs no keys.
    pub fn encode(root: State, depth: usize, scores: &BTreeMap<u64, Score>) -> Contents {
        let mut bytes = MAGIC.to_vec();
        match Ranks::new(depth).filter(|_| root.moves().is_empty()) {
            Some(ranks) => {
                bytes.extend([RANKED, depth as u8]);
                bytes.extend((scores.len() as u32).to_le_bytes());
                bytes.extend(ranks.encode(scores));
            }
            None => {
                bytes.extend([KEYED, depth as u8, root.moves().len() as u8]);
                bytes.extend(root.moves().iter().map(|column| column.number() as u8));
                bytes.extend(keyed::encode(scores));
            }
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Contents::locate(bytes.into()).expect("a book reads as it was written")
    }

    pub fn decode(bytes: Cow<'static, [u8]>) -> Result<Contents, BookError> {
        match bytes.strip_prefix(MAGIC) {
            None => Err(BookError::NotABook),
            Some(&[version, ..]) if ![KEYED, RANKED].contains(&version) => {
                Err(BookError::OtherVersion(version))
            }
            Some(_) => Contents::locate(bytes).filter(Contents::is_sound).ok_or(BookError::Damaged),
        }
    }

    /// Reads the header alone, and takes the scores on trust.
    pub fn locate(bytes: Cow<'static, [u8]>) -> Option<Contents> {
        let (body, _checksum) = bytes.split_last_chunk::<4>()?;
        let (&[version, depth], rest) = body.strip_prefix(MAGIC)?.split_first_chunk()?;
        let (root, positions, ranks, scores) = if version == RANKED {
            let (&positions, scores) = rest.split_first_chunk()?;
            let ranks = Ranks::new(depth.into()).filter(|it| it.bytes() == scores.len())?;
            (State::empty(Classic), u32::from_le_bytes(positions) as usize, Some(ranks), scores)
        } else {
            let (&root_plies, rest) = rest.split_first()?;
            let (root, scores) = rest.split_at_checked(root_plies.into())?;
            let play = |state: State, &number: &u8| state.after(Column::new(number.into())?);
            (
                root.iter().try_fold(State::empty(Classic), play)?,
                keyed::count(scores)?,
                None,
                scores,
            )
        };
        let scores = body.len() - scores.len()..body.len();
        Some(Contents { bytes, scores, ranks, root, depth: depth.into(), positions })
    }

    fn is_sound(&self) -> bool {
        let (body, checksum) = self.bytes.split_at(self.scores.end);
        crc32fast::hash(body).to_le_bytes() == checksum
            && (self.ranks.is_some() || keyed::is_sound(self.scores()))
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The score of the unfinished position with this `key`.
    pub fn find(&self, key: u64) -> Option<Score> {
        match &self.ranks {
            Some(ranks) => ranks.find(self.scores(), key),
            None => keyed::find(self.scores(), key),
        }
    }

    fn scores(&self) -> &[u8] {
        &self.bytes[self.scores.clone()]
    }
}
