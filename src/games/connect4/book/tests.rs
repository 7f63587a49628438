use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use tempfile::TempDir;

use super::*;
use crate::games::connect4::solver::successors;
use crate::games::connect4::solver::testing::{Minimax, quiet_games};
use crate::games::connect4::{Solver, notation};

/// A build late in the game, where minimax can check it.
struct Workshop {
    folder: TempDir,
    root: Vec<Column>,
    depth: usize,
    threads: usize,
    cancel: AtomicBool,
}

impl Workshop {
    fn new() -> Workshop {
        let has_choices = |(_, board): &(_, Board)| board.legal_moves().len() >= 5;
        let (root, _) = quiet_games(28, 7).find(has_choices).unwrap();
        let folder = TempDir::new().unwrap();
        Workshop { folder, root, depth: 32, threads: 2, cancel: AtomicBool::new(false) }
    }

    fn journal(&self) -> PathBuf {
        self.folder.path().join("journal")
    }

    fn with_pool<T>(&self, work: impl FnOnce(&Pool) -> T) -> T {
        let threads = NonZeroUsize::new(self.threads).unwrap();
        work(&Pool { solver: &Solver::new(), threads, cancel: &self.cancel })
    }

    fn build(&self) -> Result<(Book, Vec<Progress>), BuildError> {
        let plan = Plan { root: &self.root, depth: self.depth, journal: &self.journal() };
        let mut reports = Vec::new();
        let book = self.with_pool(|pool| Book::build(&plan, pool, |at| reports.push(at)))?;
        Ok((book, reports))
    }
}

fn small_book() -> Book {
    Workshop::new().build().unwrap().0
}

#[test]
fn a_built_book_reads_back_and_agrees_with_minimax() {
    let workshop = Workshop::new();
    let path = workshop.folder.path().join("book");
    fs::write(&path, workshop.build().unwrap().0.as_bytes()).unwrap();
    let book = Book::read(&path).unwrap();

    let mut minimax = Minimax::default();
    assert_eq!(book.export().count(), book.positions());
    assert!(book.positions() > 100);
    for (moves, score) in book.export() {
        let board = notation::digits(&moves).parse().unwrap();
        assert_eq!(score.value(), minimax.score(&board));
        for (_, next) in successors(&board) {
            let is_covered = !next.is_over() && next.plies() <= book.depth();
            assert_eq!(book.score(&next).is_some(), is_covered);
        }
    }
}

#[test]
fn threads_do_not_change_a_book() {
    let (alone, _) = Workshop { threads: 1, ..Workshop::new() }.build().unwrap();
    assert_eq!(alone.as_bytes(), small_book().as_bytes());
}

#[test]
fn a_build_resumes_from_a_journal_cut_at_any_byte() {
    let workshop = Workshop::new();
    let (whole, _) = workshop.build().unwrap();
    let journal = fs::read_to_string(workshop.journal()).unwrap();
    for cut in (0..130).chain([journal.len() / 2]) {
        fs::write(workshop.journal(), &journal[..cut]).unwrap();
        let (resumed, reports) = workshop.build().unwrap();
        assert_eq!(resumed.as_bytes(), whole.as_bytes());
        let whole_lines = journal[..=cut].matches('\n').count();
        assert_eq!(reports[0].solved, whole_lines.saturating_sub(1));

        let (_, reports) = workshop.build().unwrap();
        assert_eq!(reports, [Progress { solved: reports[0].total, total: reports[0].total }]);
    }
}

#[test]
fn a_damaged_line_of_a_journal_is_solved_again() {
    let workshop = Workshop::new();
    let (whole, _) = workshop.build().unwrap();
    let journal = fs::read_to_string(workshop.journal()).unwrap();
    let line = journal.lines().last().unwrap();
    let [moves, score, checksum] = line.split(' ').collect::<Vec<_>>()[..] else {
        panic!("{line}")
    };
    let wrong = format!("{moves} {} {checksum}", score.parse::<i32>().unwrap() - 1);
    fs::write(workshop.journal(), journal.replace(line, &wrong)).unwrap();
    let (repaired, reports) = workshop.build().unwrap();
    assert_eq!(reports[0].solved, reports[0].total - 1);
    assert_eq!(repaired.as_bytes(), whole.as_bytes());
}

#[test]
fn a_file_that_is_not_a_journal_is_left_alone() {
    let workshop = Workshop::new();
    for text in ["my notes", "parlour connect4 book journal 2\n"] {
        fs::write(workshop.journal(), text).unwrap();
        assert!(matches!(workshop.build(), Err(BuildError::Journal { .. })));
        assert_eq!(fs::read_to_string(workshop.journal()).unwrap(), text);
    }
}

#[test]
fn a_build_can_be_cancelled() {
    let cancel = AtomicBool::new(true);
    let workshop = Workshop { root: Vec::new(), depth: 2, cancel, ..Workshop::new() };
    assert!(matches!(workshop.build(), Err(BuildError::Cancelled(_))));
}

#[test]
fn a_depth_out_of_reach_is_refused() {
    for depth in [27, 41, usize::MAX] {
        let built = Workshop { depth, ..Workshop::new() }.build();
        assert!(matches!(built, Err(BuildError::Depth { least: 28, most: 40 })));
    }
}

#[test]
fn a_book_with_any_bit_changed_or_cut_short_is_refused() {
    let bytes = small_book().as_bytes().to_vec();
    for index in 0..bytes.len() {
        assert!(Book::from_bytes(bytes[..index].to_vec()).is_err());
        for bit in 0..8 {
            let mut damaged = bytes.clone();
            damaged[index] ^= 1 << bit;
            assert!(Book::from_bytes(damaged).is_err());
        }
    }
}

#[test]
fn a_refusal_says_why() {
    let refusal = |bytes: &'static [u8]| Book::from_bytes(bytes).err().unwrap();
    assert!(matches!(refusal(b"4453 -2\n"), BookError::NotABook));
    assert!(matches!(refusal(b"PARLOUR4\x02"), BookError::OtherVersion(2)));
    assert!(matches!(refusal(b"PARLOUR4\x01"), BookError::Damaged));
}

#[test]
fn verifying_finds_a_wrong_score_behind_a_right_checksum() {
    let workshop = Workshop::new();
    let (book, _) = workshop.build().unwrap();
    let verify = |book: &Book| workshop.with_pool(|pool| book.verify(usize::MAX, 1, pool, |_| ()));
    assert_eq!(verify(&book), Ok(Vec::new()));

    let mut scores: BTreeMap<_, _> =
        book.entries().map(|(opening, score)| (key_of(&opening.board), score)).collect();
    let (root, in_book) = (book.0.root.clone(), Score::new(Score::MAX));
    let solved = scores.insert(key_of(&root.board), in_book).unwrap();
    let wrong = Book(Arc::new(Contents::encode(root.clone(), book.depth(), &scores)));
    assert_eq!(verify(&wrong), Ok(vec![Mismatch { moves: root.moves, in_book, solved }]));
}

#[test]
fn a_solver_answers_from_its_book_without_a_search() {
    let book = small_book();
    let mut solver = Solver::new().with_book(book.clone());
    for (opening, score) in book.entries() {
        assert_eq!(solver.solve(&opening.board), score);
    }
    assert_eq!(solver.nodes(), 0);
}

#[test]
fn the_embedded_book_is_whole() {
    let book = Book::embedded().unwrap();
    assert_eq!((book.depth(), book.positions()), (8, 129_498));
    assert!(book.as_bytes().len() < 1_000_000);
}
