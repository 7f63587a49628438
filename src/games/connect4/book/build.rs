//! Computing a book: its deepest positions by search, and the rest from those by minimax.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::format::Contents;
use super::journal::Journal;
use super::openings::Opening;
use super::pool::{Pool, Progress};
use super::{Book, key_of};
use crate::games::connect4::bits::CELLS;
use crate::games::connect4::solver::{Cancelled, Score, evident_score, successors};
use crate::games::connect4::{Board, Column, IllegalMove};

/// Each ply triples the positions, and twelve from the empty board make ten million.
const MAX_PLIES_FROM_ROOT: usize = 12;

/// Which book to build.
pub(crate) struct Plan<'a> {
    /// The moves that all its positions start with: none, for a whole book.
    pub root: &'a [Column],
    /// The most discs in any of its positions, counting the root's.
    pub depth: usize,
    /// The file from which the build resumes, and to which it adds each score that it finds.
    pub journal: &'a Path,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum BuildError {
    #[error("the root is not a position: {0}")]
    Root(#[from] IllegalMove),
    #[error("the depth must be from {least} to {most}")]
    Depth { least: usize, most: usize },
    #[error("cannot use {} as a journal: {cause}", path.display())]
    Journal { path: PathBuf, cause: io::Error },
    #[error("the build was cancelled, and will resume from its journal")]
    Cancelled(#[from] Cancelled),
}

impl Book {
    /// Builds a book, and calls `report` at the start and after each search. The bytes of the book
    /// depend only on the root and the depth.
    pub fn build(
        plan: &Plan,
        pool: &Pool,
        report: impl FnMut(Progress),
    ) -> Result<Book, BuildError> {
        let root = Opening::new(plan.root.to_vec())?;
        let (least, most) = (plan.root.len(), CELLS.min(plan.root.len() + MAX_PLIES_FROM_ROOT));
        if !(least..=most).contains(&plan.depth) {
            return Err(BuildError::Depth { least, most });
        }
        let openings = root.continuations(|board| board.plies() <= plan.depth);
        let (deepest, mut shallower): (Vec<_>, Vec<_>) =
            openings.iter().partition(|opening| opening.board.plies() == plan.depth);

        let mut scores = solve_through_journal(&deepest, plan.journal, pool, report)?;
        shallower.sort_by_key(|opening| Reverse(opening.board.plies()));
        for Opening { board, .. } in shallower {
            scores.insert(key_of(board), minimax(board, &scores));
        }
        Ok(Book(Arc::new(Contents::encode(root, plan.depth, &scores))))
    }

    /// Whether it has every score in the journal at `path`, which another build may have begun.
    pub fn supersedes(&self, path: &Path) -> bool {
        let has = |key: &u64| self.0.find(*key).is_some();
        Journal::open(path).is_ok_and(|(_, recorded)| recorded.keys().all(has))
    }
}

fn solve_through_journal(
    openings: &[&Opening],
    path: &Path,
    pool: &Pool,
    mut report: impl FnMut(Progress),
) -> Result<BTreeMap<u64, Score>, BuildError> {
    let unusable = |cause| BuildError::Journal { path: path.to_owned(), cause };
    let (mut journal, recorded) = Journal::open(path).map_err(unusable)?;
    let (mut scores, mut unsolved) = (BTreeMap::new(), Vec::new());
    for &opening in openings {
        match recorded.get_key_value(&key_of(&opening.board)) {
            Some(entry) => scores.extend([entry]),
            None => unsolved.push(opening),
        }
    }
    report(Progress { solved: scores.len(), total: openings.len() });
    pool.solve::<BuildError>(&unsolved, |index, score| {
        journal.record(unsolved[index], score).map_err(unusable)?;
        scores.insert(key_of(&unsolved[index].board), score);
        report(Progress { solved: scores.len(), total: openings.len() });
        Ok(())
    })?;
    Ok(scores)
}

/// The score of an unfinished `board`, given those of the unfinished positions one ply deeper.
fn minimax(board: &Board, scores: &BTreeMap<u64, Score>) -> Score {
    successors(board)
        .map(|(_, next)| -evident_score(&next).unwrap_or_else(|| scores[&key_of(&next)]))
        .max()
        .expect("an unfinished game has a move")
}
