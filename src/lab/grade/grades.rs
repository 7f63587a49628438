//! The marks of a grading, and what they add up to.

use std::cmp::Reverse;
use std::path::PathBuf;

use itertools::Itertools;

use super::sample::Phase;
use super::totals::Totals;
use crate::games::connect4::{notation, positions};
use crate::games::connectx::Shape;
use crate::lab::mark::{Mark, Reply};
use crate::stats::{PairedTest, Rate};

const WORST_SHOWN: usize = 5;

/// How the players of a [`Grading`](crate::Grading) did. It displays as the tables that
/// `parlour grade` prints, and serialises as its JSON.
#[derive(Clone, Debug)]
pub struct Grades {
    /// Only a folder of the first release lacks it.
    pub(super) seed: Option<u64>,
    /// The run whose moves these are, unless positions were put to the players.
    pub(super) run: Option<PathBuf>,
    pub(super) players: Vec<PlayerGrades>,
    /// What is known to make the grades unfair or partial, each as a sentence.
    pub(crate) caveats: Vec<String>,
}

/// How one player did.
#[derive(Clone, Debug)]
pub struct PlayerGrades {
    pub(super) label: String,
    pub(super) spec: String,
    /// In the order of the positions.
    pub(super) marks: Vec<Mark>,
}

impl Grades {
    /// The seed, whether it was given or chosen. A folder of the first release does not have it.
    pub fn seed(&self) -> Option<u64> {
        self.seed
    }

    /// The players, as they were named.
    pub fn players(&self) -> &[PlayerGrades] {
        &self.players
    }

    /// Of two players that were put the same positions, the one that blunders less. There is none if
    /// that could be chance, or if the grades are known to be unfair or partial.
    pub fn better(&self) -> Option<&PlayerGrades> {
        let test =
            self.paired_test().filter(|it| it.is_significant() && self.caveats.is_empty())?;
        self.players.get(usize::from(test.only[0] > test.only[1]))
    }

    /// Whatever qualifies these figures, as sentences.
    pub fn warnings(&self) -> Vec<String> {
        self.caveats.iter().cloned().chain(self.forfeit_warnings()).collect()
    }

    /// What went wrong the first time that each player forfeited.
    pub(crate) fn forfeit_warnings(&self) -> impl Iterator<Item = String> {
        self.players.iter().filter_map(|player| {
            let (mark, fault) = player.first_fault()?;
            let by =
                if self.players.len() > 1 { format!(" by {}", player.label) } else { "".into() };
            let moves = digits(mark);
            Some(format!(
                "a forfeit counts as a losing move; the first{by} was on {moves}: {fault}"
            ))
        })
    }

    pub(super) fn shape(&self) -> Shape {
        self.players[0].marks[0].position.geometry()
    }

    /// The blunders of two players, position by position.
    pub(super) fn paired_test(&self) -> Option<PairedTest> {
        let ([first, second], None) = (&self.players[..], &self.run) else { return None };
        let pairs = first.marks.iter().zip(&second.marks);
        Some(pairs.map(|(a, b)| [a.is_blunder(), b.is_blunder()]).collect())
    }
}

impl PlayerGrades {
    /// What the results call it.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The number of positions that were graded, which is at least one.
    pub fn positions(&self) -> u64 {
        self.marks.len() as u64
    }

    /// The share of moves that win as quickly, or hold out as long, as any.
    pub fn optimal_rate(&self) -> Rate {
        self.all().rate(Mark::is_optimal).unwrap_or(Rate::UNKNOWN)
    }

    /// The share of moves that turn a win into a draw or a loss, or a draw into a loss.
    pub fn blunder_rate(&self) -> Rate {
        self.all().rate(Mark::is_blunder).unwrap_or(Rate::UNKNOWN)
    }

    /// The number of positions where some legal move is a blunder.
    pub fn decisive_positions(&self) -> u64 {
        self.all().decisive().positions()
    }

    /// The share of blunders among those, if there are any.
    pub fn decisive_blunder_rate(&self) -> Option<Rate> {
        self.all().decisive().rate(Mark::is_blunder)
    }

    pub(super) fn all(&self) -> Totals<'_> {
        Totals::new("all", &self.marks)
    }

    /// All the positions, then each phase that has any.
    pub(super) fn by_phase(&self) -> Vec<Totals<'_>> {
        let phases = self.grouped_by(|mark| Phase::of(&mark.position), |phase| phase.name());
        [self.all()].into_iter().chain(phases).collect()
    }

    /// Totals grouped by move number, with `span` consecutive plies in each row.
    pub(super) fn by_ply(&self, span: usize) -> Vec<Totals<'_>> {
        let name = |row: usize| [row * span + 1, (row + 1) * span].iter().dedup().join(" to ");
        self.grouped_by(|mark| (mark.ply() - 1) / span, name)
    }

    fn grouped_by<K: Ord, N: ToString>(
        &self,
        key: impl Fn(&Mark) -> K,
        name: impl Fn(K) -> N,
    ) -> Vec<Totals<'_>> {
        let groups = self.marks.iter().sorted_by_key(|it| key(it)).chunk_by(|it| key(it));
        groups.into_iter().map(|(key, marks)| Totals::new(name(key), marks)).collect()
    }

    pub(super) fn worst(&self) -> Vec<&Mark> {
        let flawed = self.marks.iter().filter(|mark| !mark.is_optimal());
        let by_loss = flawed.sorted_by_key(|mark| Reverse(mark.loss()));
        by_loss.unique_by(|mark| *mark.position.board()).take(WORST_SHOWN).collect()
    }

    /// In each game of a run that has one, the first move that turned a win or a draw into a loss.
    pub(super) fn losing_moves(&self) -> Vec<&Mark> {
        let losing = self.marks.iter().filter(|mark| mark.origin.is_some() && mark.is_losing());
        losing.sorted_by_key(|it| (it.origin, it.ply())).unique_by(|it| it.origin).collect()
    }

    pub(super) fn first_fault(&self) -> Option<(&Mark, &str)> {
        self.marks.iter().find_map(|mark| match &mark.reply {
            Reply::Forfeit(_, fault) => Some((mark, fault.as_str())),
            Reply::Move(_) => None,
        })
    }
}

pub(super) fn digits(mark: &Mark) -> String {
    positions::spelt(notation::digits(mark.position.moves()))
}
