//! A sitting of Rack-O: the table, and what follows a game.

mod advice;
mod choices;
mod help;
mod table;

use itertools::Itertools;

use self::table::CardTable;
use super::history::History;
use super::host::{Ending, Host, Sitting};
use super::levels::Levels;
use super::lineup::Lineup;
use super::terminal::{Break, Question, Reply};
use super::{Args, resume};
use crate::error::{Error, Result};
use crate::game::MAX_SEATS;
use crate::games::racko::{Action, Racko};
use crate::registry::GameKind;
use crate::text::quoted;

const USUAL_OPPONENT: &str = "heuristic";

/// Plays a game, which is a round or under the official rules a match, and then any rematches.
pub(super) fn play(args: &Args, kind: &GameKind<Racko>, sitting: &Sitting<'_>) -> Result<()> {
    let host = Host::new(rules(args, kind)?.without_turn_limit(), kind, sitting, args.deal);
    let mut lineup = Lineup::new(args, &host, Levels::RACKO, USUAL_OPPONENT)?;
    let mut history = host.deal();
    let words = args.moves.iter().flat_map(|moves| moves.split([',', ' ']));
    history.follow(
        words.filter(|word| !word.is_empty()),
        choices::read_action,
        Some(Action::PlayOn),
    )?;
    loop {
        let ending = CardTable::play(&host, &mut lineup, &mut history).inspect_err(|reason| {
            if matches!(reason, Break::Leave) {
                sitting.terminal.say("You left the game unfinished.");
            }
            // A choice to play on is secret, since it gives away a sorted rack.
            let open = history.actions().filter(|&action| action != Action::PlayOn);
            let moves = open.map(choices::shortest_word).join(",");
            resume::tell(args, sitting, &lineup, &history, &moves);
        });
        // A script that was written for one game must not be kept waiting for another answer.
        let offers_more = sitting.terminal.is_interactive || args.rematch;
        let rematch = ending.and_then(|ending| match offers_more {
            true => wait_for_rematch(&host, &mut lineup, &history, &ending),
            false => Err(Break::Leave),
        });
        if let Err(reason) = rematch {
            return reason.into_result();
        }
        lineup.rotate();
        history = host.deal();
    }
}

fn wait_for_rematch(
    host: &Host<'_, Racko>,
    lineup: &mut Lineup<Racko>,
    history: &History<Racko>,
    ending: &Ending,
) -> Result<(), Break> {
    let terminal = &host.sitting.terminal;
    terminal.say(lineup.offer(&ending.outcome));
    let help = terminal.list(&[
        ("review", "see your costly decisions, and what your cards were worth"),
        ("rematch", "play again, with the next player starting"),
        ("level", "see or change the computer's level"),
        ("quit", "leave, as an empty line or Ctrl-D does"),
    ]);
    let question =
        Question::new("Review, rematch or quit:", "type review, rematch, level or quit", &help);
    loop {
        let answer = terminal.ask(&question, |text| match text.to_lowercase().as_str() {
            "" => Reply::Stop(Break::Leave),
            "rematch" => Reply::Accept(()),
            "review" => Reply::after(advice::review(host.sitting, &host.game, lineup, history)),
            _ => lineup.read_level(text, terminal).unwrap_or_else(|| {
                Reply::Refuse(format!("{} is not one of the choices", quoted(text)))
            }),
        });
        let Err(Break::Level(level)) = answer else { return answer };
        lineup.set_level(level, host)?;
        terminal.say(lineup.level_line().trim_end());
    }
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
