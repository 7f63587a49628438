use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::OnceLock;

use tempfile::TempDir;

use super::journal::Journal;
use super::{BookBuild, Mismatch, verify};
use crate::cancel::Cancel;
use crate::error::{ErrorKind, Result};
use crate::games::connect4::book::{Book, BookError, key_of};
use crate::games::connect4::solver::successors;
use crate::games::connect4::solver::testing::{Minimax, quiet_games};
use crate::games::connect4::{Board, Classic, Column, Score, Solver, State, notation};
use crate::lab::{Observer, SolverPool};
use crate::runner::Executor;

/// A build late in the game, where minimax can check it.
struct Fixture {
    folder: TempDir,
    root: State,
    depth: usize,
    threads: usize,
    cancel: Cancel,
}

/// Records a build's first progress report: the positions already solved, and the total.
#[derive(Default)]
struct FirstProgress(OnceLock<(u64, u64)>);

impl Observer for FirstProgress {
    fn progress(&self, done: u64, total: u64, _: &str) {
        self.0.get_or_init(|| (done, total));
    }
}

impl Fixture {
    fn new() -> Fixture {
        let has_choices = |(_, board): &(_, Board)| board.legal_moves().len() >= 5;
        let (moves, _) = quiet_games(Classic, 28, 7).find(has_choices).unwrap();
        let root = notation::parse(Classic, &notation::digits(&moves)).unwrap();
        let folder = TempDir::new().unwrap();
        Fixture { folder, root, depth: 32, threads: 2, cancel: Cancel::default() }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn journal(&self) -> PathBuf {
        self.path("book.journal")
    }

    fn with_solvers<T>(&self, work: impl FnOnce(&SolverPool<'_>) -> T) -> T {
        let executor = Executor::new(Some(self.threads), self.cancel.clone()).unwrap();
        work(&SolverPool::new(&Solver::new().without_book(), &executor))
    }

    fn with_build<T>(&self, work: impl FnOnce(BookBuild<'_>, &SolverPool<'_>) -> T) -> T {
        let (&Fixture { root, depth, .. }, out) = (self, &self.path("book"));
        self.with_solvers(|solvers| work(BookBuild { root, depth, out, force: true }, solvers))
    }

    fn run(&self) -> Result<Book> {
        self.with_build(|build, solvers| build.run(solvers, &()))
    }

    /// Computes the book, and leaves its journal.
    fn compute(&self) -> (Book, (u64, u64)) {
        let (mut journal, recorded) = Journal::open(&self.journal()).unwrap();
        let first = FirstProgress::default();
        let book = self.with_build(|it, pool| it.compute(&mut journal, &recorded, pool, &first));
        (book.unwrap(), first.0.into_inner().unwrap())
    }
}

fn small_book() -> Book {
    Fixture::new().run().unwrap()
}

/// The built-in book to this `depth`.
fn shallow_copy(depth: usize) -> Book {
    let whole = Book::embedded();
    let scores = whole.entries(depth).map(|(state, score)| (key_of(state.board()), score));
    Book::new(State::empty(Classic), depth, &scores.collect())
}

#[test]
fn a_book_without_keys_reads_back() {
    let (whole, copy) = (Book::embedded(), shallow_copy(7).as_bytes().to_vec());
    let copy = Book::from_bytes(copy).unwrap();
    assert!(copy.entries(usize::MAX).eq(whole.entries(7)));
    assert_eq!(copy.positions(), whole.entries(7).count());
    assert!(copy.as_bytes().len() < copy.positions() * 2);
}

#[test]
fn a_built_book_reads_back_and_agrees_with_minimax() {
    let fixture = Fixture::new();
    fixture.run().unwrap();
    let book = Book::open(Some(&fixture.path("book"))).unwrap();

    let mut minimax = Minimax::default();
    assert_eq!(book.entries(book.depth()).count(), book.positions());
    assert!(book.positions() > 100);
    for (state, score) in book.entries(book.depth()) {
        let board = *state.board();
        assert_eq!(score.value(), minimax.score(&board));
        for (_, next) in successors(&board) {
            let is_covered = !next.is_over() && next.plies() <= book.depth();
            assert_eq!(book.score(&next).is_some(), is_covered);
        }
    }
}

#[test]
fn threads_do_not_change_a_book() {
    let alone = Fixture { threads: 1, ..Fixture::new() }.run().unwrap();
    assert_eq!(alone.as_bytes(), small_book().as_bytes());
}

#[test]
fn a_build_resumes_from_a_journal_cut_at_any_byte() {
    let fixture = Fixture::new();
    let (whole, _) = fixture.compute();
    let journal = fs::read_to_string(fixture.journal()).unwrap();
    for cut in (0..130).chain([journal.len() / 2]) {
        fs::write(fixture.journal(), &journal[..cut]).unwrap();
        let (resumed, (solved, total)) = fixture.compute();
        assert_eq!(resumed.as_bytes(), whole.as_bytes());
        let whole_lines = journal[..=cut].matches('\n').count();
        assert_eq!(solved as usize, whole_lines.saturating_sub(1));
        assert_eq!(fixture.compute().1, (total, total));
    }
}

#[test]
fn a_damaged_line_of_a_journal_is_solved_again() {
    let fixture = Fixture::new();
    let (whole, _) = fixture.compute();
    let journal = fs::read_to_string(fixture.journal()).unwrap();
    let line = journal.lines().last().unwrap();
    let [moves, score, checksum] = line.split(' ').collect::<Vec<_>>()[..] else {
        panic!("{line}")
    };
    let wrong = format!("{moves} {} {checksum}", score.parse::<i32>().unwrap() - 1);
    fs::write(fixture.journal(), journal.replace(line, &wrong)).unwrap();
    let (repaired, (solved, total)) = fixture.compute();
    assert_eq!(solved, total - 1);
    assert_eq!(repaired.as_bytes(), whole.as_bytes());
}

#[test]
fn a_file_that_is_not_a_journal_is_left_alone() {
    let fixture = Fixture::new();
    for text in ["my notes", "parlour connect4 book journal 2\n"] {
        fs::write(fixture.journal(), text).unwrap();
        assert!(fixture.run().is_err_and(|error| error.to_string().contains("as a journal")));
        assert_eq!(fs::read_to_string(fixture.journal()).unwrap(), text);
    }
}

#[test]
fn a_build_can_be_cancelled() {
    let fixture = Fixture { root: State::empty(Classic), depth: 2, ..Fixture::new() };
    fixture.cancel.cancel();
    assert!(fixture.run().is_err_and(|error| error.kind() == ErrorKind::Interrupted));
}

#[test]
fn a_depth_out_of_reach_is_refused() {
    for depth in [27, 41, usize::MAX] {
        let built = Fixture { depth, ..Fixture::new() }.run();
        assert!(built.is_err_and(|error| error.to_string().contains("from 28 to 40")));
    }
}

#[test]
fn a_book_with_any_bit_changed_or_cut_short_is_refused() {
    for bytes in [small_book(), shallow_copy(3)].map(|book| book.as_bytes().to_vec()) {
        for index in 0..bytes.len() {
            assert!(Book::from_bytes(bytes[..index].to_vec()).is_err());
            for bit in 0..8 {
                let mut damaged = bytes.clone();
                damaged[index] ^= 1 << bit;
                assert!(Book::from_bytes(damaged).is_err());
            }
        }
    }
}

#[test]
fn a_refusal_says_why() {
    let refusal = |bytes: &'static [u8]| Book::from_bytes(bytes).err().unwrap();
    assert!(matches!(refusal(b"4453 -2\n"), BookError::NotABook));
    assert!(matches!(refusal(b"PARLOUR4\x03"), BookError::OtherVersion(3)));
    assert!(matches!(refusal(b"PARLOUR4\x01"), BookError::Damaged));
}

#[test]
fn verifying_finds_a_wrong_score_behind_a_right_checksum() {
    let fixture = Fixture::new();
    let (book, _) = fixture.compute();
    let verify =
        |book: &Book| fixture.with_solvers(|pool| verify(book, book.positions(), 1, pool, &()));
    assert_eq!(verify(&book), Ok(Vec::new()));

    let mut scores: BTreeMap<_, _> =
        book.entries(book.depth()).map(|(state, score)| (key_of(state.board()), score)).collect();
    let (root, in_book) = (fixture.root, Score::new(Score::highest(Classic)));
    let solved = scores.insert(key_of(root.board()), in_book).unwrap();
    let wrong = Book::new(root, book.depth(), &scores);
    assert_eq!(verify(&wrong), Ok(vec![Mismatch { position: root, in_book, solved }]));
}

#[test]
fn a_solver_answers_from_its_book_without_a_search() {
    let book = small_book();
    let mut solver = Solver::new().with_book(book.clone());
    for (state, score) in book.entries(book.depth()) {
        assert_eq!(solver.solve(state.board()), score);
    }
    assert_eq!(solver.nodes(), 0);
}

#[test]
fn the_embedded_book_has_the_published_numbers_of_wins_draws_and_losses() {
    // For the first seat, from markus7800/Connect4-Strong-Solver, less the games that are over.
    let expected = [[124_624, 14_676, 44_975 - 1892], [197_749 - 19_412, 42_896, 317_541]];
    let mut found = [[0; 3]; 2];
    for (state, score) in Book::embedded().entries(9).filter(|it| it.0.moves().len() >= 8) {
        let mirror = |state: State, column: &Column| state.after(Column::new(8 - column.number())?);
        let mirrored = state.moves().iter().try_fold(State::empty(Classic), mirror).unwrap();
        let row = state.moves().len() - 8;
        let result = (1 + [-1, 1][row] * score.value().signum()) as usize;
        found[row][result] += if mirrored.board() == state.board() { 1 } else { 2 };
    }
    assert_eq!(found, expected);
}

#[test]
fn the_embedded_book_is_whole() {
    let book = Book::from_bytes(Book::embedded().as_bytes().to_vec()).unwrap();
    assert_eq!((book.depth(), book.positions()), (12, 9_188_816));
    assert!(book.as_bytes().len() < 8_000_000);
}
