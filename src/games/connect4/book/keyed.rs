//! The scores of format 1: a sorted record for each position, with its key.

use std::collections::BTreeMap;

use crate::games::connect4::{Classic, Score};

/// A big-endian number, with the key in its high bits and the score in the low `SCORE_BITS`.
type Record = [u8; 7];
const SCORE_BITS: u32 = 6;

pub(super) fn encode(scores: &BTreeMap<u64, Score>) -> impl Iterator<Item = u8> {
    scores.iter().flat_map(|(&key, &score)| {
        let number = key << SCORE_BITS | (score.value() + Score::highest(Classic)) as u64;
        let [_, record @ ..] = number.to_be_bytes();
        record
    })
}

/// The number of records, unless one is cut short.
pub(super) fn count(bytes: &[u8]) -> Option<usize> {
    bytes.len().is_multiple_of(size_of::<Record>()).then(|| records(bytes).len())
}

pub(super) fn is_sound(bytes: &[u8]) -> bool {
    let records = records(bytes);
    records.is_sorted_by(|a, b| key(a) < key(b)) && records.iter().all(|it| score(it).is_some())
}

pub(super) fn find(bytes: &[u8], wanted: u64) -> Option<Score> {
    let records = records(bytes);
    score(&records[records.binary_search_by_key(&wanted, key).ok()?])
}

fn records(bytes: &[u8]) -> &[Record] {
    bytes.as_chunks().0
}

fn key(&[a, b, c, d, e, f, g]: &Record) -> u64 {
    u64::from_be_bytes([0, a, b, c, d, e, f, g]) >> SCORE_BITS
}

fn score(&[.., last]: &Record) -> Option<Score> {
    Score::checked(Classic, i32::from(last % (1 << SCORE_BITS)) - Score::highest(Classic))
}
