//! Weighs a player's moves from the start against its moves after joining.
//!
//! A move that merely differs proves nothing, since the player may be random. What counts is
//! whether the move after joining is the worse of the two more often than chance allows.

use super::judge::Judge;
use super::sign_test::SignTest;
use crate::dice::Dice;
use crate::game::{GameView, PerfectInformation, Status};

/// From the coarsest to the finest.
const JUDGES: [Judge; 4] = [Judge::Legality, Judge::Tactics(2), Judge::Tactics(6), Judge::Playouts];
/// The likelihood ratio at which a player fails. A player whose move depends only on the position
/// and its dice fails at most once in 1,000, over all the judges together.
const DECISIVE_RATIO: f64 = 1000.0 * JUDGES.len() as f64;
/// The likelihood ratio at which a judge takes a player to be better than chance.
const SKILL_RATIO: f64 = 10.0;
/// The fewest positions needed to pass: this many if its moves never differ, else `POSITIONS`.
const POSITIONS_IF_ALIKE: f64 = 30.0;
const POSITIONS: f64 = 50.0;
/// The extra positions to test for each unit of log-likelihood ratio against the player.
const POSITIONS_PER_NAT: f64 = 60.0;

#[derive(Default)]
pub(super) struct Evidence {
    positions: u32,
    has_differed: bool,
    /// For each judge, the moves from the start against those after joining.
    against_joined: [SignTest; JUDGES.len()],
    /// For each judge, the moves from the start against random moves, where coarser judges tied.
    against_chance: [SignTest; JUDGES.len()],
    first_forfeit: Option<String>,
}

impl Evidence {
    pub(super) fn weigh<G: PerfectInformation>(
        &mut self,
        game: &G,
        state: &G::State,
        from_start: Option<G::Action>,
        joined: Option<G::Action>,
    ) {
        let Status::ToMove(seat) = game.status(state) else { return };
        self.positions += 1;
        self.has_differed |= from_start != joined;
        let by_chance =
            Dice::new(self.positions.into()).pick(game.view(state, seat).legal_actions());
        let mut is_tied = true;
        for (index, judge) in JUDGES.into_iter().enumerate() {
            let [from_start, joined, by_chance] =
                [from_start, joined, Some(by_chance)].map(|it| judge.value(game, state, it));
            self.against_joined[index].add(from_start.cmp(&joined));
            if is_tied {
                self.against_chance[index].add(from_start.cmp(&by_chance));
                is_tied = from_start == by_chance;
            }
        }
    }

    pub(super) fn weigh_forfeits(&mut self, from_start: bool, joined: bool) {
        self.against_joined[0].add(joined.cmp(&from_start));
    }

    /// Keeps what the player did wrong after joining, to quote the first.
    pub(super) fn note_forfeit(&mut self, fault: Option<&str>) {
        self.first_forfeit = self.first_forfeit.take().or(fault.map(str::to_owned));
    }

    /// A player with a fixed seed repeats one random sequence, whose first move may be poor by
    /// luck. So a judge of skill counts only if it finds the player better than random.
    fn has_failed(&self) -> bool {
        (0..JUDGES.len()).any(|index| {
            let is_heard = JUDGES[index] == Judge::Legality
                || self.against_chance[index].likelihood_ratio() >= SKILL_RATIO;
            is_heard && self.against_joined[index].likelihood_ratio() >= DECISIVE_RATIO
        })
    }

    pub(super) fn is_complete(&self) -> bool {
        let suspicion = self.against_joined.map(SignTest::likelihood_ratio);
        let suspicion = suspicion.into_iter().fold(1.0, f64::max).min(DECISIVE_RATIO);
        let least = if self.has_differed { POSITIONS } else { POSITIONS_IF_ALIKE };
        let needed = least + POSITIONS_PER_NAT * libm::log(suspicion);
        self.has_failed() || f64::from(self.positions) >= needed
    }

    pub(super) fn fault(&self) -> Option<String> {
        self.has_failed().then(|| match &self.first_forfeit {
            Some(fault) if self.against_joined[0].likelihood_ratio() > 1.0 => {
                format!("forfeits when it joins a game midway (it {fault})")
            }
            _ => "plays worse when it joins a game midway".to_owned(),
        })
    }
}
