//! Steps a game between people and strategies.

use std::cell::Cell;
use std::thread;
use std::time::{Duration, Instant};

use super::history::History;
use super::terminal::{Break, Terminal};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::game::{Game, Outcome, Seat, Status};
use crate::game_match::Match;
use crate::lab::Context;
use crate::player::Stop;
use crate::registry::{AnyGame, GameKind, LoadContext, Named, Registry};
use crate::runner::{Factory, Guarded};
use crate::spec::{self, names};
use crate::text::printable;

/// What one run of the command has, whichever game is played.
pub(super) struct Sitting<'a> {
    pub(super) terminal: Terminal<'a>,
    pub(super) registry: &'a Registry,
    pub(super) loading: LoadContext,
    pub(super) seed: u64,
    pub(super) cancel: Cancel,
}

impl Sitting<'_> {
    /// Does `work` behind a progress bar. There is no result if it passes the time `limit`.
    pub(super) fn think<T>(
        &self,
        limit: Option<Duration>,
        work: impl FnOnce(&Context<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        let cancel = limit.map_or_else(|| self.cancel.clone(), |limit| self.cancel_after(limit));
        let console = self.terminal.console;
        let result = work(&Context::new(self.registry).cancel(&cancel).observer(console));
        console.end_progress();
        match result {
            Err(error) if error.is_interrupted() => self.cancel.check().map(|()| None),
            result => result.map(Some),
        }
    }

    /// A flag that is set by Ctrl-C, or else once `limit` has passed.
    fn cancel_after(&self, limit: Duration) -> Cancel {
        let (flag, start) = (Cancel::default(), Instant::now());
        let (timed, interrupt) = (flag.clone(), self.cancel.clone());
        thread::spawn(move || {
            while start.elapsed() < limit && !interrupt.is_cancelled() {
                thread::sleep(Duration::from_millis(50));
            }
            timed.cancel();
        });
        flag
    }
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

pub(super) struct Contestant<G> {
    pub(super) name: String,
    /// Whether someone chose the name, so that it is kept when the game is taken up again.
    pub(super) is_named: bool,
    pub(super) spec: String,
    pub(super) controller: Controller<G>,
}

/// One game as the people at the keyboard see it.
pub(super) trait Dialogue<G: Game> {
    fn contestant(&self, seat: Seat) -> &Contestant<G>;

    /// Asks the person whose view this is for a legal action, after `step` actions of the game.
    fn decide(&mut self, view: &G::View<'_>, step: usize) -> Result<G::Action, Break>;

    /// The `action` of `seat` has led to `state`.
    fn played(&self, _seat: Seat, _action: G::Action, _state: &G::State) {}
}

/// A game that was played to its end.
pub(super) struct Ending {
    pub(super) outcome: Outcome,
    /// A sentence that tells of the forfeit, if there was one.
    pub(super) forfeit: Option<String>,
}

/// Runs the games of a sitting.
pub(super) struct Host<'a, G> {
    pub(super) game: G,
    pub(super) sitting: &'a Sitting<'a>,
    kind: &'a GameKind<G>,
    /// Goes up each time that play starts, so that each start has its own deal and random numbers.
    starts: Cell<u64>,
}

impl<'a, G: Game> Host<'a, G> {
    pub(super) fn new(
        game: G,
        kind: &'a GameKind<G>,
        sitting: &'a Sitting<'a>,
        first_deal: u64,
    ) -> Host<'a, G> {
        Host { game, sitting, kind, starts: Cell::new(first_deal) }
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

    pub(super) fn deal(&self) -> History<G> {
        History::new(&self.game, self.sitting.seed, self.starts.get())
    }

    /// Plays on from `history`, until the game ends or a person breaks off. The strategies are built
    /// anew each time, so that none remembers a game that was left or a move that was undone.
    pub(super) fn play(
        &self,
        history: &mut History<G>,
        dialogue: &mut impl Dialogue<G>,
    ) -> Result<Ending, Break> {
        let number = self.starts.replace(self.starts.get().wrapping_add(1));
        let (Sitting { seed, cancel, .. }, state) = (self.sitting, history.state().clone());
        let mut game =
            Match::from_state(self.game.clone(), state, *seed, number).with_cancel(cancel);
        let strategy = |seat| match &dialogue.contestant(seat).controller {
            Controller::Human => None,
            Controller::Strategy(factory) => Some((seat, Guarded::from(factory))),
        };
        let mut strategies: Vec<_> = Seat::all(self.game.seats()).filter_map(strategy).collect();

        for (seat, player) in &mut strategies {
            game.begin(*seat, player)
                .map_err(|stop| stop.into_error(&dialogue.contestant(*seat).name))?;
        }
        let outcome = loop {
            let seat = match game.status() {
                Status::ToMove(seat) => seat,
                Status::Over(outcome) => break outcome,
            };
            let stopped = |stop: Stop| stop.into_error(&dialogue.contestant(seat).name);
            let action = match strategies.iter_mut().find(|(taken, _)| *taken == seat) {
                Some((_, player)) => game.ask(player).map_err(stopped)?,
                None => {
                    let action = dialogue.decide(&game.view(seat), history.steps().len())?;
                    game.step(action).map_err(Error::failed)?;
                    Some(action)
                }
            };
            if let Some(action) = action {
                history.push(action).map_err(Error::failed)?;
                dialogue.played(seat, action, history.state());
            }
        };
        strategies.iter_mut().for_each(|(seat, player)| game.end(*seat, player));

        let forfeit = outcome.forfeit().zip(game.fault()).map(|((seat, reason), fault)| {
            let (name, fault) = (&dialogue.contestant(seat).name, printable(fault.trim_end()));
            format!("{name} forfeits the game ({}): {fault}", reason.name())
        });
        Ok(Ending { outcome, forfeit })
    }

    pub(super) fn game_name(&self) -> &str {
        self.kind.name()
    }

    pub(super) fn factory(&self, named: &Named) -> Result<Factory<G>> {
        Ok(self.kind.entrant(&self.game, named, &self.sitting.loading)?.factory)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::console::Console;
    use crate::dice::Dice;
    use crate::game::ForfeitReason;
    use crate::games::connect4::{Column, Connect4, View};
    use crate::player::Player;

    #[derive(Clone)]
    struct Faulty(Stop);

    impl Player<Connect4> for Faulty {
        fn choose(&mut self, _: &View<'_>, _: &mut Dice) -> Result<Column, Stop> {
            Err(self.0.clone())
        }
    }

    /// A person who plays the leftmost column.
    struct Leftmost([Contestant<Connect4>; 2]);

    impl Dialogue<Connect4> for Leftmost {
        fn contestant(&self, seat: Seat) -> &Contestant<Connect4> {
            &self.0[seat.index()]
        }

        fn decide(&mut self, view: &View<'_>, _step: usize) -> Result<Column, Break> {
            Ok(view.board().legal_moves()[0])
        }
    }

    fn play_against_one_that_gives(stop: Stop) -> Result<Ending, Break> {
        let (registry, console) = (&Registry::builtin(), Console::new(true));
        let (cancel, loading) = (Cancel::default(), LoadContext::default());
        let terminal = Terminal::new(&console, cancel.clone());
        let sitting = Sitting { terminal, registry, loading, seed: 1, cancel };
        let host = Host::new(Connect4::default(), registry.kind("connect4")?, &sitting, 0);
        let faulty = Controller::Strategy(Factory::new(move || Faulty(stop.clone())));
        let contestants =
            [("Seat 1", Controller::Human), ("Seat 2", faulty)].map(|(name, controller)| {
                Contestant {
                    name: name.to_owned(),
                    is_named: true,
                    spec: String::new(),
                    controller,
                }
            });
        host.play(&mut host.deal(), &mut Leftmost(contestants))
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
