//! Checking a book by solving some of it again.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

use super::Book;
use super::pool::{Pool, Progress};
use crate::games::connect4::Column;
use crate::games::connect4::solver::{Cancelled, Score};

/// A position on which a book and the solver disagree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mismatch {
    pub moves: Vec<Column>,
    pub in_book: Score,
    pub solved: Score,
}

impl Book {
    /// Solves `count` positions chosen by `seed`, or all if the book has no more, and gives those
    /// that it has wrong. Calls `report` at the start and after each search.
    pub fn verify(
        &self,
        count: usize,
        seed: u64,
        pool: &Pool,
        mut report: impl FnMut(Progress),
    ) -> Result<Vec<Mismatch>, Cancelled> {
        let mut entries: Vec<_> = self.entries().collect();
        let (sample, _) = entries.partial_shuffle(&mut Pcg64Mcg::seed_from_u64(seed), count);
        // Openings that start alike share much of their search.
        sample.sort_by(|(a, _), (b, _)| a.moves.cmp(&b.moves));
        let openings: Vec<_> = sample.iter().map(|(opening, _)| opening).collect();

        let mut progress = Progress { solved: 0, total: sample.len() };
        let mut mismatches = Vec::new();
        report(progress);
        pool.solve(&openings, |index, solved| {
            let (ref opening, in_book) = sample[index];
            if solved != in_book {
                mismatches.push(Mismatch { moves: opening.moves.clone(), in_book, solved });
            }
            progress.solved += 1;
            report(progress);
            Ok(())
        })?;
        mismatches.sort_by(|a, b| a.moves.cmp(&b.moves));
        Ok(mismatches)
    }
}
