//! What would mislead a reader who saw only the figures.

use itertools::Itertools;

use super::sheet::misreading;
use super::summary::Summary;
use crate::dice::guessable;
use crate::runner::{Repeats, Seats};
use crate::text::{counted, grouped, printable, quoted};

impl Summary {
    /// What to beware of in these results, each with its remedy: repeated or unfinished games,
    /// forfeits, fixed seats and the like. Every form of output carries the same list.
    pub fn warnings(&self) -> Vec<String> {
        let plan = &self.manifest.plan;
        let has_sealed_bots = plan.sealed && plan.players.iter().any(|player| player.is_program());
        let seed = guessable(plan.seed).filter(|_| has_sealed_bots).map(str::to_owned);
        let remarks = seed.into_iter().chain(self.mirrored_games()).chain(self.misread_labels());
        self.qualifications().into_iter().chain(remarks).collect()
    }

    /// The share of the first games that repeat an earlier one, in either order of seats. Games
    /// that were forfeited are left out, and without any other there is no share.
    pub fn repeat_rate(&self) -> Option<f64> {
        let Repeats { sampled, different, .. } = self.manifest.tally.repeats();
        (sampled > 0).then(|| 1.0 - different as f64 / sampled as f64)
    }

    /// The warnings that put in question what the results say about strength.
    pub(crate) fn qualifications(&self) -> Vec<String> {
        let caveats = self.manifest.plan.caveats.iter().cloned();
        let all = caveats.chain(self.warnings_of_games());
        all.map(|warning| printable(&warning)).chain(self.forfeits()).collect()
    }

    /// The qualifications that are about the games as a whole, and name nobody.
    pub(crate) fn warnings_of_games(&self) -> impl Iterator<Item = String> + use<> {
        let repeats = self.reused_openings().or_else(|| self.repeated_games());
        [self.unfinished_games(), repeats, self.fixed_seats()].into_iter().flatten()
    }

    pub(crate) fn is_in_question(&self) -> bool {
        !self.qualifications().is_empty()
    }

    pub(crate) fn is_mostly_repeats(&self) -> bool {
        let repeats = self.manifest.tally.repeats();
        2 * repeats.unique < repeats.sampled
    }

    fn unfinished_games(&self) -> Option<String> {
        let remedy = self.manifest.plan.game.remedies.unfinished.as_deref();
        (2 * self.unfinished() > self.games()).then(|| {
            format!(
                "{} of {} were unfinished, and count as a half in scores and Elo: {}",
                grouped(self.unfinished()),
                counted(self.games(), "game"),
                remedy.unwrap_or("a limit of the game stopped them")
            )
        })
    }

    fn repeated_games(&self) -> Option<String> {
        let (plan, repeats) = (&self.manifest.plan, self.manifest.tally.repeats());
        let remedy = match &plan.game.remedies.varied_spec {
            _ if !plan.openings.is_empty() => "list more openings, or play fewer games".to_owned(),
            Some(spec) => format!("vary the deals, as with {spec}"),
            None => "vary the deals, or give the players some randomness".to_owned(),
        };
        self.is_mostly_repeats().then(|| {
            format!(
                "most games are the same game over again: only {1} of the first {0} are \
                 different. Deterministic players repeat the same game from one start, so {remedy}",
                grouped(repeats.sampled),
                grouped(repeats.different)
            )
        })
    }

    fn fixed_seats(&self) -> Option<String> {
        // Self-play with fixed seats is how to measure a seat, and misleads nobody.
        let plan = &self.manifest.plan;
        let is_self_play =
            plan.test().is_none() && plan.players.iter().map(|it| &it.spec).all_equal();
        (plan.seats == Seats::Fixed && !is_self_play).then(|| {
            "the seats were fixed, so any lead may be the seat's; rotate them to compare strength"
                .to_owned()
        })
    }

    pub(crate) fn forfeits(&self) -> impl Iterator<Item = String> {
        self.players().iter().zip(&self.manifest.tally.players).filter_map(|(player, tally)| {
            let (game, fault) = tally.first_fault.as_ref()?;
            let reasons = tally.forfeits.iter().map(|(reason, n)| format!("{n} {}", reason.name()));
            Some(printable(&format!(
                "{} forfeited {} ({}). The first was game {game}{}{fault}",
                player.label,
                counted(player.forfeits, "game"),
                reasons.format(", "),
                if fault.is_empty() { "" } else { ": " }
            )))
        })
    }

    /// A warning if swapping seats often repeats a game. The intervals count deals and stay valid,
    /// but `games.csv` has a row for every copy.
    fn mirrored_games(&self) -> Option<String> {
        let Repeats { sampled, different, different_by_seating, .. } =
            self.manifest.tally.repeats();
        let copies = different_by_seating - different;
        (4 * copies > sampled).then(|| {
            format!(
                "{} of the first {} repeat another of the same deal move for move, because the \
                 players play alike. The intervals count each deal once, but games.csv has a row \
                 for every copy. For self-play without copies, fix the seats",
                grouped(copies),
                counted(sampled, "game")
            )
        })
    }

    fn misread_labels(&self) -> impl Iterator<Item = String> {
        let labels = self.players().iter().map(|player| &player.label);
        let misread = labels.filter_map(|label| Some((misreading(label)?, quoted(label))));
        misread.into_group_map().into_iter().sorted().map(|(reading, labels)| {
            format!(
                "pandas or a spreadsheet may read {} in the CSV files as {reading}; read the \
                 columns of labels as text, or choose labels that are plainly words",
                labels.join(", ")
            )
        })
    }
}
