//! Seats people and strategies at one table, and steps their game.

use std::cell::{Cell, RefCell};
use std::collections::hash_map::{Entry, HashMap};
use std::fmt::Display;
use std::thread;
use std::time::Duration;

use super::terminal::{Break, Terminal};
use crate::cancel::Cancel;
use crate::dice::{Dice, Seeds};
use crate::error::{Error, Result};
use crate::game::{Game, Outcome, Seat, Status};
use crate::game_match::Match;
use crate::player::{Player, Start, Stop, StopKind};
use crate::registry::{AnyGame, GameKind, LoadContext, Named};
use crate::runner::{Factory, Guarded};
use crate::spec::{self, names};
use crate::text::printable;

/// What one run of the command has, whichever game is played.
pub(super) struct Sitting<'a> {
    pub(super) terminal: Terminal<'a>,
    pub(super) context: LoadContext,
    pub(super) seed: u64,
    pub(super) cancel: Cancel,
}

/// Who makes a seat's decisions.
pub(super) enum Controller<G> {
    Human,
    Strategy(Factory<G>),
}

impl<G> Controller<G> {
    pub(super) fn is_human(&self) -> bool {
        matches!(self, Controller::Human)
    }
}

/// One game as the people at the keyboard meet it.
pub(super) trait Dialogue<G: Game> {
    /// Who plays `seat`.
    fn controller(&self, seat: Seat) -> &Controller<G>;

    /// What `seat` is called.
    fn name(&self, seat: Seat) -> String;

    /// Asks the person whose view this is for a legal action.
    fn decide(&self, view: &G::View<'_>) -> Result<G::Action, Break>;

    /// The `action` of `seat` has led to `state`.
    fn played(&self, _seat: Seat, _action: G::Action, _state: &G::State) {}
}

/// A game that was played to its end.
pub(super) struct Ending {
    pub(super) outcome: Outcome,
    /// A sentence that tells of the forfeit, if there was one.
    pub(super) forfeit: Option<String>,
}

/// Runs the games of a sitting, and gives hints.
pub(super) struct Host<'a, G> {
    pub(super) game: G,
    pub(super) sitting: &'a Sitting<'a>,
    kind: &'a GameKind<G>,
    /// The players that give hints. They may be costly, so each is loaded when first asked.
    advisers: RefCell<HashMap<&'static str, Factory<G>>>,
    /// How many times play has started, so that each start has a deal and dice of its own.
    starts: Cell<u64>,
}

impl<'a, G: Game> Host<'a, G> {
    pub(super) fn new(game: G, kind: &'a GameKind<G>, sitting: &'a Sitting<'a>) -> Host<'a, G> {
        Host { game, sitting, kind, advisers: RefCell::default(), starts: Cell::new(0) }
    }

    /// Resolves an opponent.
    pub(super) fn controller(&self, named: &Named) -> Result<Controller<G>> {
        if names::same(&named.spec, "human") {
            return Ok(Controller::Human);
        }
        if names::same(spec::Spec::new(&named.spec).name, "human") {
            return Err(Error::usage("human has no options; to name one, write --vs NAME=human"));
        }
        self.factory(named).map(Controller::Strategy)
    }

    pub(super) fn deal(&self) -> G::State {
        self.game.deal(Seeds::new(self.sitting.seed).dealer(self.starts.get()))
    }

    /// Plays `state` on, until the game ends or a person breaks off. The strategies are built
    /// anew each time, so that none remembers a game that was left or a move that was undone.
    pub(super) fn play(
        &self,
        state: &mut G::State,
        dialogue: &impl Dialogue<G>,
    ) -> Result<Ending, Break> {
        let Sitting { seed, cancel, .. } = self.sitting;
        let number = self.starts.replace(self.starts.get() + 1);
        let mut game =
            Match::from_state(self.game.clone(), state.clone(), *seed, number).with_cancel(cancel);
        let strategy = |seat| match dialogue.controller(seat) {
            Controller::Human => None,
            Controller::Strategy(factory) => Some((seat, Guarded::from(factory))),
        };
        let mut strategies: Vec<_> = Seat::all(self.game.seats()).filter_map(strategy).collect();
        let stopped = |seat| move |stop: Stop| stop.into_error(dialogue.name(seat));

        for (seat, player) in &mut strategies {
            game.begin(*seat, player).map_err(stopped(*seat))?;
        }
        let outcome = loop {
            let seat = match game.status() {
                Status::ToMove(seat) => seat,
                Status::Over(outcome) => break outcome,
            };
            let action = match strategies.iter_mut().find(|(taken, _)| *taken == seat) {
                Some((_, player)) => game.ask(player).map_err(stopped(seat))?,
                None => {
                    let action = dialogue.decide(&game.view(seat))?;
                    game.step(action).map_err(Error::failed)?;
                    Some(action)
                }
            };
            state.clone_from(game.state());
            action.inspect(|&action| dialogue.played(seat, action, state));
        };
        strategies.iter_mut().for_each(|(seat, player)| game.end(*seat, player));

        let forfeit = outcome.forfeit().zip(game.fault()).map(|((seat, reason), fault)| {
            let (name, fault) = (dialogue.name(seat), printable(fault.trim_end()));
            format!("{name} forfeits the game ({}): {fault}", reason.name())
        });
        Ok(Ending { outcome, forfeit })
    }

    pub(super) fn game_name(&self) -> &str {
        self.kind.name()
    }

    /// What the player called `adviser` would do in `seat`, put into words by `describe`.
    pub(super) fn hint<Words: Display>(
        &self,
        adviser: &'static str,
        seat: Seat,
        view: &G::View<'_>,
        describe: impl FnOnce(G::Action) -> Words,
    ) -> String {
        let hint = self.hint_within(None, adviser, seat, view, describe);
        hint.unwrap_or_else(|| "There is no hint.".to_owned())
    }

    /// The same, unless the adviser passes a `limit` on its time, or is interrupted.
    pub(super) fn hint_within<Words: Display>(
        &self,
        limit: Option<Duration>,
        adviser: &'static str,
        seat: Seat,
        view: &G::View<'_>,
        describe: impl FnOnce(G::Action) -> Words,
    ) -> Option<String> {
        let cancel = limit.map_or_else(|| self.sitting.cancel.clone(), set_after);
        Some(match self.consult(adviser, seat, view, &cancel).map_err(Stop::into_kind) {
            Ok(action) => format!("Hint: {}.", describe(action)),
            Err(StopKind::Forfeit(_, cause) | StopKind::Abort(cause)) => {
                format!("There is no hint: {}", printable(&cause))
            }
            Err(StopKind::Failed(error)) => format!("There is no hint: {error}"),
            Err(StopKind::Cancelled) => return None,
        })
    }

    fn consult(
        &self,
        adviser: &'static str,
        seat: Seat,
        view: &G::View<'_>,
        cancel: &Cancel,
    ) -> Result<G::Action, Stop> {
        let mut player = match self.advisers.borrow_mut().entry(adviser) {
            Entry::Occupied(loaded) => Guarded::from(loaded.get()),
            Entry::Vacant(slot) => {
                let factory = Named::new(adviser).and_then(|named| self.factory(&named));
                Guarded::from(&*slot.insert(factory.map_err(Stop::abort)?))
            }
        };
        // A new start and new dice: asking twice gives one answer, and disturbs no opponent.
        let mut dice = Dice::new(self.sitting.seed);
        player.begin(&Start { game: &self.game, seat, dice: &dice, cancel, id: None })?;
        player.choose(view, &mut dice)
    }

    fn factory(&self, named: &Named) -> Result<Factory<G>> {
        Ok(self.kind.entrant(&self.game, named, &self.sitting.context)?.factory)
    }
}

/// A flag that sets itself after a `limit`.
fn set_after(limit: Duration) -> Cancel {
    let flag = Cancel::default();
    let timed = flag.clone();
    thread::spawn(move || {
        thread::sleep(limit);
        timed.cancel();
    });
    flag
}

/// The label in `LABEL=PLAYER`, if the user wrote one.
pub(super) fn label(player: &str) -> Result<Option<&str>> {
    Ok(spec::split_label(player)?.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::console::Console;
    use crate::game::ForfeitReason;
    use crate::games::connect4::{Column, Connect4, View};
    use crate::registry::Registry;

    #[derive(Clone)]
    struct Faulty(Stop);

    impl Player<Connect4> for Faulty {
        fn choose(&mut self, _: &View<'_>, _: &mut Dice) -> Result<Column, Stop> {
            Err(self.0.clone())
        }
    }

    /// A person in the first seat, who plays the leftmost column, against this controller.
    struct Against(Controller<Connect4>);

    impl Dialogue<Connect4> for Against {
        fn controller(&self, seat: Seat) -> &Controller<Connect4> {
            if seat == Seat::FIRST { &Controller::Human } else { &self.0 }
        }

        fn name(&self, seat: Seat) -> String {
            format!("Seat {seat}")
        }

        fn decide(&self, view: &View<'_>) -> Result<Column, Break> {
            Ok(view.board().legal_moves()[0])
        }
    }

    fn play_against_one_that_gives(stop: Stop) -> Result<Ending, Break> {
        let (registry, console) = (Registry::builtin(), Console::new(true));
        let cancel = Cancel::default();
        let terminal = Terminal::new(&console, cancel.clone());
        let sitting = Sitting { terminal, context: LoadContext::default(), seed: 1, cancel };
        let host = Host::new(Connect4::default(), registry.kind("connect4")?, &sitting);
        let opponent = Controller::Strategy(Factory::new(move || Faulty(stop.clone())));
        host.play(&mut host.deal(), &Against(opponent))
    }

    #[test]
    fn a_forfeit_is_told_with_its_cause_as_plain_text() {
        let stop = Stop::forfeit(ForfeitReason::Protocol, "said \x1b[2J\n");
        let Ok(ending) = play_against_one_that_gives(stop) else { panic!("no ending") };
        assert_eq!(ending.outcome.winner(), Some(Seat::FIRST));
        let told = r"Seat 2 forfeits the game (protocol): said \u{1b}[2J";
        assert_eq!(ending.forfeit.as_deref(), Some(told));
    }

    #[test]
    fn an_opponent_that_cannot_play_fails_the_sitting() {
        let ending = play_against_one_that_gives(Stop::abort("no such program"));
        let Err(Break::Failed(error)) = ending else { panic!("no failure") };
        assert_eq!(error, Error::failed("Seat 2 cannot play: no such program"));
    }
}
