//! Which of two players is stronger.

use super::builder::HasRequest;
use super::request::RunRequest;
use crate::stats::Sprt;
use crate::store::Kind;

/// A sequential test of whether one player is stronger than another: what `parlour compare` does.
/// [`RunBuilder`](crate::RunBuilder) has its other settings.
///
/// ```
/// use parlour::{Comparison, Context, Decision, Registry, RunBuilder};
///
/// let comparison = Comparison::new("connect4", "heuristic", "tactical").elo(0.0, 50.0).seed(1);
/// let summary = comparison.run_in(&Context::new(&Registry::builtin()))?;
/// assert_eq!(summary.decision(), Some(Decision::Stronger));
/// assert_eq!(summary.preferred().unwrap().label, "heuristic");
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Comparison {
    request: RunRequest,
}

impl Comparison {
    pub(crate) const DEFAULT_TEST: Sprt = Sprt { elo0: 0.0, elo1: 10.0, alpha: 0.05, beta: 0.05 };
    pub(crate) const DEFAULT_GAMES: u64 = 200_000;

    /// A test of whether `new` is stronger than `base`, from the specs of all three.
    pub fn new(
        game: impl Into<String>,
        new: impl Into<String>,
        base: impl Into<String>,
    ) -> Comparison {
        let (kind, games) = (Kind::Compare(Comparison::DEFAULT_TEST), Comparison::DEFAULT_GAMES);
        let request = RunRequest::new(game.into(), vec![new.into(), base.into()]);
        Comparison { request: RunRequest { kind, games, ..request } }
    }

    /// A lead of `elo0` or less counts as not stronger, and one of `elo1` or more as stronger. They
    /// are 0 and 10 by default.
    pub fn elo(self, elo0: f64, elo1: f64) -> Comparison {
        self.with_test(|test| Sprt { elo0, elo1, ..test })
    }

    /// Sets the chance of saying stronger when the lead is `elo0`, and that of saying not stronger
    /// when it is `elo1`. Both are 0.05 by default.
    pub fn error_rates(self, alpha: f64, beta: f64) -> Comparison {
        self.with_test(|test| Sprt { alpha, beta, ..test })
    }

    /// Sets the games after which the test gives up as undecided, which are 200,000 by default.
    pub fn max_games(self, games: u64) -> Comparison {
        self.with(|request| request.games = games)
    }

    fn with_test(mut self, change: impl FnOnce(Sprt) -> Sprt) -> Comparison {
        if let Kind::Compare(test) = &mut self.request.kind {
            *test = change(*test);
        }
        self
    }
}

impl HasRequest for Comparison {
    fn request(&self) -> &RunRequest {
        &self.request
    }

    fn request_mut(&mut self) -> &mut RunRequest {
        &mut self.request
    }
}
