//! A book as bytes, which are searched where they lie. `docs/solver.md` gives the layout.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use crate::games::connect4::{Column, Score, State};

const MAGIC: &[u8] = b"PARLOUR4";
const VERSION: u8 = 1;

/// A key above a score, big-endian.
type Record = [u8; 7];
const SCORE_BITS: u32 = 6;

/// Why a book is refused.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BookError {
    #[error("this is not an opening book")]
    NotABook,
    #[error("the book is in format {0}, and this release reads format {VERSION}")]
    OtherVersion(u8),
    #[error("the book is damaged; copy or build it again")]
    Damaged,
}

/// The bytes of a book, known to be sound.
pub(super) struct Contents {
    bytes: Cow<'static, [u8]>,
    records: Range<usize>,
    pub root: State,
    pub depth: usize,
}

impl Contents {
    pub fn encode(root: State, depth: usize, scores: &BTreeMap<u64, Score>) -> Contents {
        let mut bytes = MAGIC.to_vec();
        bytes.extend([VERSION, depth as u8, root.moves().len() as u8]);
        bytes.extend(root.moves().iter().map(|column| column.number() as u8));
        let start = bytes.len();
        bytes.extend(scores.iter().flat_map(|(&key, &score)| pack(key, score)));
        let records = start..bytes.len();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Contents { bytes: bytes.into(), records, root, depth }
    }

    pub fn decode(bytes: Cow<'static, [u8]>) -> Result<Contents, BookError> {
        match bytes.strip_prefix(MAGIC) {
            None => Err(BookError::NotABook),
            Some(&[version, ..]) if version != VERSION => Err(BookError::OtherVersion(version)),
            Some(_) => Contents::decode_sound(bytes).ok_or(BookError::Damaged),
        }
    }

    fn decode_sound(bytes: Cow<'static, [u8]>) -> Option<Contents> {
        let (body, &checksum) = bytes.split_last_chunk()?;
        if crc32fast::hash(body) != u32::from_le_bytes(checksum) {
            return None;
        }
        let (&[_version, depth, root_plies], rest) =
            body.strip_prefix(MAGIC)?.split_first_chunk()?;
        let (root, rest) = rest.split_at_checked(root_plies.into())?;
        let play = |state: State, &number: &u8| state.after(Column::new(number.into())?);
        let root = root.iter().try_fold(State::EMPTY, play)?;
        let (records, []) = rest.as_chunks() else { return None };
        let is_sound = records.is_sorted_by(|a, b| key(a) < key(b))
            && records.iter().all(|record| score(record).is_some());
        let records = body.len() - rest.len()..body.len();
        is_sound.then_some(Contents { bytes, records, root, depth: depth.into() })
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn records(&self) -> &[Record] {
        self.bytes[self.records.clone()].as_chunks().0
    }

    pub fn find(&self, wanted: u64) -> Option<Score> {
        let records = self.records();
        score(&records[records.binary_search_by_key(&wanted, key).ok()?])
    }
}

fn pack(key: u64, score: Score) -> Record {
    let [_, record @ ..] = (key << SCORE_BITS | (score.value() + Score::MAX) as u64).to_be_bytes();
    record
}

fn key(&[a, b, c, d, e, f, g]: &Record) -> u64 {
    u64::from_be_bytes([0, a, b, c, d, e, f, g]) >> SCORE_BITS
}

fn score(&[.., last]: &Record) -> Option<Score> {
    Score::checked(i32::from(last % (1 << SCORE_BITS)) - Score::MAX)
}
