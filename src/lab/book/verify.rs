//! Checking a book by solving some of it again.

use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_pcg::Pcg64Mcg;

use crate::error::Result;
use crate::games::connect4::book::Book;
use crate::games::connect4::{Score, State};
use crate::lab::observer::Observer;
use crate::lab::solver_pool::SolverPool;

/// A position on which a book and the solver disagree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mismatch {
    pub position: State,
    pub in_book: Score,
    pub solved: Score,
}

/// Solves `count` of the book's positions, chosen by `seed`, and gives those that it has wrong.
/// The `solvers` must have no book.
pub(crate) fn verify(
    book: &Book,
    count: usize,
    seed: u64,
    solvers: &SolverPool<'_>,
    observer: &dyn Observer,
) -> Result<Vec<Mismatch>> {
    let cancel = &solvers.executor.interrupt;
    let entries = book.entries(book.depth()).take_while(|_| !cancel.is_cancelled());
    let mut sample = entries.sample(&mut Pcg64Mcg::seed_from_u64(seed), count);
    cancel.check()?;
    // Openings that start alike share much of their search.
    sample.sort_by(|(a, _), (b, _)| a.moves().cmp(b.moves()));

    let (mut done, mut mismatches) = (0, Vec::new());
    solvers.map(
        sample.iter(),
        |mut query, &(position, in_book)| {
            let solved = query.solve(position.board())?;
            Ok((solved != in_book).then_some(Mismatch { position, in_book, solved }))
        },
        |checked| {
            done += checked.len() as u64;
            mismatches.extend(checked.into_iter().flatten());
            observer.progress(done, sample.len() as u64, "");
            Ok(())
        },
    )?;
    Ok(mismatches)
}
