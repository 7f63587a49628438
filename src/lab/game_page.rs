//! One game of a run, as something to step through on a page.

use itertools::Itertools;

use super::replay::{Archive, Replayed};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::game::Seat;
use crate::report::html::{Figure, Page, Section};
use crate::runner::{Detail, Step};
use crate::text::grouped;

/// Limits the page's size: it stores each position in full, and a match may have millions of turns.
const MOST_TURNS: usize = 3000;

impl Archive<'_> {
    /// The page that `replay --html` writes. `remarks` has an entry for each of the first turns.
    pub(crate) fn game_page(
        &self,
        game: &Replayed<'_>,
        remarks: Vec<Option<String>>,
        cancel: &Cancel,
    ) -> Result<Page> {
        let (plan, fixture) = (&self.manifest.plan, game.fixture);
        let name = |seat| self.label(fixture, seat).to_owned();
        Ok(Page {
            title: Seat::all(plan.game.sides).map(name).join(" against "),
            headline: format!("{}: game {}, deal {}", plan.game.spec, fixture.game, fixture.deal),
            verdict: Vec::new(),
            warnings: Vec::new(),
            sections: vec![self.game_section(game, name, remarks, cancel)?],
            command: None,
        })
    }

    /// The same as a part of a page, with each seat's player called by `name`.
    pub(super) fn game_section(
        &self,
        game: &Replayed<'_>,
        name: impl Fn(Seat) -> String,
        remarks: Vec<Option<String>>,
        cancel: &Cancel,
    ) -> Result<Section> {
        let (mut frames, mut remarks, mut is_cut) = (Vec::new(), remarks.into_iter(), false);
        self.tell(game, Detail::Diagrams, cancel, |step| {
            is_cut = frames.len() > MOST_TURNS;
            if let (Step::Diagram { mover, turn, diagram }, false) = (step, is_cut) {
                let caption = mover.map_or("The start".to_owned(), |seat| {
                    let remark = remarks.next().flatten().map(|it| format!(". {it}"));
                    format!("Turn {turn}: {}{}", name(seat), remark.unwrap_or_default())
                });
                frames.push((caption, diagram));
            }
            Ok(())
        })?;
        let seats = Seat::all(self.manifest.plan.game.seats);
        let seats = seats.map(|seat| format!("Seat {seat} is {}.", name(seat))).join(" ");
        let cut = is_cut
            .then(|| format!(" Only the first {} turns are shown.", grouped(MOST_TURNS as u64)));
        Ok(Section {
            title: format!("Game {}", game.fixture.game),
            caption: format!(
                "{seats} The game is {}.{}",
                game.record.describe(),
                cut.unwrap_or_default()
            ),
            figures: vec![Figure::Game(frames)],
        })
    }
}
