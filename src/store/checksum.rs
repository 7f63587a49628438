//! The checksums of `games.csv`, by which damaged rows are found and told from sound ones.

use std::io::{self, Read};

use crc32fast::Hasher;
use serde::{Deserialize, Serialize};

use crate::cancel::Cancel;
use crate::runner::Rows;

/// At this many checksums, every other one is dropped. At least 128 then remain, so the intact rows
/// that a repair discards before the damage are at most 1/128 of the run.
const MOST_MARKS: usize = 256;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Checksums {
    /// Up to the end of the last whole deal.
    pub(super) whole: Prefix,
    /// Up to the last row, which may be of the open deal.
    pub(super) open: Prefix,
    /// The CRC-32 after every `spacing` deals.
    marks: Vec<u32>,
    spacing: u64,
}

/// The first bytes of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Prefix {
    pub(super) bytes: u64,
    crc32: u32,
}

impl Prefix {
    fn extend(&mut self, bytes: &[u8]) {
        let mut hasher = Hasher::new_with_initial(self.crc32);
        hasher.update(bytes);
        *self = Prefix { bytes: self.bytes + bytes.len() as u64, crc32: hasher.finalize() };
    }

    /// Whether appending the next bytes of `file` gives the length and checksum of `longer`.
    pub(super) fn leads_to(
        mut self,
        longer: Prefix,
        file: impl Read,
        cancel: &Cancel,
    ) -> io::Result<bool> {
        let (mut rest, mut buffer) = (file.take(longer.bytes - self.bytes), vec![0; 1 << 16]);
        while let length @ 1.. = rest.read(&mut buffer)? {
            if cancel.is_cancelled() {
                return Err(io::ErrorKind::Interrupted.into());
            }
            self.extend(&buffer[..length]);
        }
        Ok(self == longer)
    }
}

impl Checksums {
    /// Those of a file that has only its `header`.
    pub(super) fn new(header: &[u8]) -> Checksums {
        let mut whole = Prefix::default();
        whole.extend(header);
        Checksums { whole, open: whole, marks: Vec::new(), spacing: 1 }
    }

    /// Adds the `rows` that follow the first `skipped`.
    pub(super) fn add(&mut self, rows: &Rows, skipped: u64, per_deal: u64) {
        let (mut done, end) = (skipped, skipped + rows.len() as u64);
        let last_whole = end - end % per_deal;
        while done < end {
            let mark = (self.marks.len() as u64 + 1) * self.spacing * per_deal;
            let stop = if done < last_whole { last_whole.min(mark) } else { end };
            self.open.extend(rows.bytes((done - skipped) as usize..(stop - skipped) as usize));
            done = stop;
            if stop.is_multiple_of(per_deal) {
                self.whole = self.open;
            }
            if stop == mark {
                self.mark();
            }
        }
    }

    fn mark(&mut self) {
        self.marks.push(self.whole.crc32);
        if self.marks.len() == MOST_MARKS {
            self.marks = self.marks.iter().copied().skip(1).step_by(2).collect();
            self.spacing *= 2;
        }
    }

    /// How many leading deals the checksums show to match `longer`, which covers at least as many.
    pub(super) fn deals_in_common(&self, longer: &Checksums) -> u64 {
        let step = (longer.spacing / self.spacing).max(1) as usize;
        let ours = self.marks.iter().skip(step - 1).step_by(step);
        ours.zip(&longer.marks).take_while(|(ours, theirs)| ours == theirs).count() as u64
            * longer.spacing
    }

    /// Whether these could be the checksums of `deals` whole deals.
    pub(super) fn fit(&self, deals: u64) -> bool {
        self.spacing.is_power_of_two()
            && self.spacing <= deals.max(1)
            && self.marks.len() < MOST_MARKS
            && self.marks.len() as u64 == deals / self.spacing
            && self.whole.bytes <= self.open.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;

    /// The checksums of `deals` deals of three rows, added in batches of random sizes.
    fn of_deals(deals: u64, damaged_row: u64, seed: u64) -> Checksums {
        let (mut sums, mut dice, mut done) = (Checksums::new(b"header\n"), Dice::new(seed), 0);
        while done < 3 * deals {
            let (mut rows, end) =
                (Rows::default(), (3 * deals).min(done + 1 + dice.below(50) as u64));
            for row in done..end {
                rows.push(|bytes| bytes.extend(format!("{row},{}\n", row == damaged_row).bytes()));
            }
            sums.add(&rows, done, 3);
            done = end;
        }
        sums
    }

    #[test]
    fn the_checksum_is_the_crc32_of_the_file_however_it_was_written() {
        let rows: String = (0..3000).map(|row| format!("{row},false\n")).collect();
        let sums = of_deals(1000, u64::MAX, 1);
        assert_eq!(sums.whole.crc32, crc32fast::hash(format!("header\n{rows}").as_bytes()));
        assert_eq!(sums, of_deals(1000, u64::MAX, 2));
        assert!(sums.fit(1000));
    }

    #[test]
    fn the_deals_in_common_end_shortly_before_the_first_damage() {
        let sound = of_deals(1000, u64::MAX, 1);
        for (read, damaged_row, common) in [(1000, 0, 0), (1000, 1805, 600), (103, u64::MAX, 100)] {
            assert_eq!(of_deals(read, damaged_row, 2).deals_in_common(&sound), common);
        }
    }
}
