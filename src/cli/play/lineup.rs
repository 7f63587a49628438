//! Who plays: the user and the opponents, their seats, and the computer's level.

use super::Args;
use super::host::{Contestant, Host};
use super::levels::Levels;
use super::terminal::{Break, Reply, Terminal};
use crate::error::{Error, Result};
use crate::game::{Game, Outcome, Seat, SeatResult};
use crate::registry::Named;
use crate::spec;

pub(super) const COMPUTER: &str = "Computer";
const HOW_TO_CHOOSE: &str = "To choose one, type level and its number.";

pub(super) struct Lineup<G> {
    /// The user, and then the opponents in the order of play.
    pub(super) contestants: Vec<Contestant<G>>,
    pub(super) users_seat: Seat,
    levels: Levels,
}

impl<G: Game> Lineup<G> {
    /// The players that `args` names. The `usual` one, or that of `--level`, fills the other seats.
    pub(super) fn new(
        args: &Args,
        host: &Host<'_, G>,
        levels: Levels,
        usual: &str,
    ) -> Result<Lineup<G>> {
        let seats = host.game.seats();
        let mut specs = [&["human".to_owned()], &args.vs[..]].concat();
        specs.resize(seats, usual.to_owned());
        let mut contestants = Vec::new();
        for ((named, spec), number) in Named::all(&specs)?.into_iter().zip(&specs).zip(1..) {
            let controller = host.controller(&named)?;
            let is_named = spec::split_label(spec)?.0.is_some();
            let is_numbered = controller.is_human() && !is_named;
            let name = if is_numbered { format!("Player {number}") } else { named.label };
            contestants.push(Contestant { name, is_named, spec: named.spec, controller });
        }
        if let Some(name) = &args.name {
            (contestants[0].name, contestants[0].is_named) = (name.to_string(), true);
        }

        let seat = args.seat.unwrap_or(1);
        let users_seat = Seat::all(seats).find(|it| it.number() == seat).ok_or_else(|| {
            Error::usage(format!("--seat must be 1 to {seats} at this table, not {seat}"))
        })?;
        let mut lineup = Lineup { contestants, users_seat, levels };
        if let Some(level) = &args.level {
            lineup.set_level(levels.find(level).map_err(Error::usage)?, host)?;
        }
        Ok(lineup)
    }

    pub(super) fn at(&self, seat: Seat) -> &Contestant<G> {
        let seats = self.contestants.len();
        &self.contestants[(seat.index() + seats - self.users_seat.index()) % seats]
    }

    pub(super) fn name(&self, seat: Seat) -> &str {
        &self.at(seat).name
    }

    pub(super) fn is_human(&self, seat: Seat) -> bool {
        self.at(seat).controller.is_human()
    }

    /// Moves everyone up a seat, so that the next player starts.
    pub(super) fn rotate(&mut self) {
        let seats = self.contestants.len();
        self.users_seat = Seat::from_index((self.users_seat.index() + seats - 1) % seats);
    }

    /// Has every computer player play at `level`.
    pub(super) fn set_level(&mut self, level: usize, host: &Host<'_, G>) -> Result<()> {
        let computers = self.contestants.iter_mut().filter(|it| !it.controller.is_human());
        for (contestant, number) in computers.zip(1..) {
            // A name that was made from the old spec would now mislead.
            let name = match (contestant.is_named, number) {
                (true, _) => contestant.name.clone(),
                (false, 1) => COMPUTER.to_owned(),
                (false, _) => format!("{COMPUTER} {number}"),
            };
            let named = Named { label: name.clone(), spec: self.levels.0[level].spec.to_owned() };
            let controller = host.controller(&named)?;
            *contestant = Contestant { name, is_named: true, spec: named.spec, controller };
        }
        Ok(())
    }

    /// The answer to `text`, if it is the command `level`, with or without a level after it.
    pub(super) fn read_level<T>(&self, text: &str, terminal: &Terminal<'_>) -> Option<Reply<T>> {
        let text = text.to_lowercase();
        let wanted = text.strip_prefix("levels").or(text.strip_prefix("level"))?.trim();
        Some(if self.computers().next().is_none() {
            Reply::Refuse("Only the computer has levels, and it is not playing".to_owned())
        } else if wanted.is_empty() {
            let list = terminal.list(&self.levels.rows(self.level()));
            Reply::Tell(format!("{list}\n{HOW_TO_CHOOSE}"))
        } else {
            match self.levels.find(wanted) {
                Ok(level) => Reply::Stop(Break::Level(level)),
                Err(fault) => Reply::Tell(format!("{fault}. {HOW_TO_CHOOSE}")),
            }
        })
    }

    /// A line that gives the computer's level. It is empty if the computer plays at none of them.
    pub(super) fn level_line(&self) -> String {
        let line = |level: usize| {
            let (number, count, name) = (level + 1, self.levels.0.len(), self.levels.0[level].name);
            format!(
                "The computer is at level {number} of {count}, {name}. Type level to change it.\n"
            )
        };
        self.level().map(line).unwrap_or_default()
    }

    /// What may be typed once a game is over.
    pub(super) fn offer(&self, outcome: &Outcome) -> String {
        let offer = "Type review to see the mistakes, or rematch to play again.";
        let has_won = |seat| self.is_human(seat) && outcome.result(seat) == SeatResult::Win;
        let beaten = self.level().filter(|_| Seat::all(self.contestants.len()).any(has_won));
        match beaten.filter(|level| level + 1 < self.levels.0.len()) {
            Some(level) => format!("{offer}\nFor a stronger opponent, type level {}.", level + 2),
            None => offer.to_owned(),
        }
    }

    /// The level at which all the computer players play, if there is one.
    fn level(&self) -> Option<usize> {
        let mut levels = self.computers().map(|it| self.levels.of(&it.spec));
        levels.next()?.filter(|&first| levels.all(|level| level == Some(first)))
    }

    fn computers(&self) -> impl Iterator<Item = &Contestant<G>> {
        self.contestants.iter().filter(|it| !it.controller.is_human())
    }
}
