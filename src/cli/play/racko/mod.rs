//! A game of Rack-O: who sits where, and how it ends.

mod choices;
mod help;
mod table;

use self::table::{CardTable, Contestant};
use super::Args;
use super::host::{self, Controller, Host, Sitting};
use super::terminal::Break;
use crate::error::{Error, Result};
use crate::game::{Game, MAX_SEATS};
use crate::games::racko::Racko;
use crate::registry::{GameKind, Named};

const USUAL_OPPONENT: &str = "heuristic";
/// The player that gives hints.
const ADVISER: &str = "expert";

/// Plays one game: a round, or under the official rules a match.
pub(super) fn play(args: &Args, kind: &GameKind<Racko>, sitting: &Sitting<'_>) -> Result<()> {
    let host = Host::new(rules(args, kind)?.without_turn_limit(), kind, sitting);
    match CardTable::new(&host, contestants(&args.vs, &host)?).play() {
        Ok(()) => {}
        Err(Break::Failed(error)) => return Err(error),
        Err(_) => sitting.terminal.say("You left the game unfinished."),
    }
    Ok(())
}

/// The rules for the table that the opponents make.
fn rules(args: &Args, kind: &GameKind<Racko>) -> Result<Racko> {
    const MOST_OPPONENTS: usize = MAX_SEATS - 1;
    let (for_two_sides, _) = kind.build(&args.game, 2)?;
    match (for_two_sides.has_partners(), args.vs.len()) {
        (true, 0 | MOST_OPPONENTS) | (false, 0) => Ok(for_two_sides),
        (true, given) => Err(Error::usage(format!(
            "partners seats you and {MOST_OPPONENTS} others, not {given}; give --vs \
             {MOST_OPPONENTS} times, with your partner second"
        ))),
        (false, given @ ..=MOST_OPPONENTS) => Ok(kind.build(&args.game, 1 + given)?.0),
        (false, given) => Err(Error::usage(format!(
            "racko seats you and 1 to {MOST_OPPONENTS} others, not {given}; give --vs less often"
        ))),
    }
}

/// The user in the first seat, and then the opponents as they were named.
fn contestants(opponents: &[String], host: &Host<'_, Racko>) -> Result<Vec<Contestant>> {
    let mut specs = vec!["human"];
    specs.extend(opponents.iter().map(String::as_str));
    specs.resize(host.game.seats(), USUAL_OPPONENT);
    let mut contestants = Vec::new();
    for ((named, spec), seat) in Named::all(&specs)?.into_iter().zip(&specs).zip(1..) {
        let controller = host.controller(&named)?;
        let name = match (&controller, host::label(spec)?) {
            (Controller::Human, None) => format!("Player {seat}"),
            _ => named.label,
        };
        contestants.push(Contestant { name, controller });
    }
    Ok(contestants)
}
