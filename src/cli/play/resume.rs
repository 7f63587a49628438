//! The command that takes up a game that was left.

use super::Args;
use super::history::History;
use super::host::{Contestant, Sitting};
use super::lineup::Lineup;
use crate::game::Game;
use crate::spec;
use crate::text::{printable, shell_word};

/// Prints the command for the game of `history`, whose actions are written as `moves`.
pub(super) fn tell<G: Game>(
    args: &Args,
    sitting: &Sitting<'_>,
    lineup: &Lineup<G>,
    history: &History<G>,
    moves: &str,
) {
    let word = |text: &str| printable(&shell_word(text));
    let mut parts = vec![format!("parlour play {}", word(&args.game))];
    let mut flag = |name: &str, value: String| {
        let separator = if value.starts_with('-') { '=' } else { ' ' };
        parts.push(format!("--{name}{separator}{}", word(&value)));
    };
    let user = &lineup.contestants[0];
    if user.is_named {
        flag("name", user.name.clone());
    }
    lineup.contestants[1..].iter().for_each(|opponent| flag("vs", labelled(opponent)));
    flag("seat", lineup.users_seat.to_string());
    flag("seed", sitting.seed.to_string());
    if history.deal > 0 {
        flag("deal", history.deal.to_string());
    }
    if !moves.is_empty() {
        flag("moves", moves.to_owned());
    }
    args.scores.as_ref().inspect(|path| flag("scores", path.display().to_string()));
    args.bots.move_time.inspect(|time| flag("move-time", format!("{}ms", time.as_millis())));
    parts.extend(args.bots.sealed.then(|| "--sealed".to_owned()));
    sitting.terminal.say_command("To take this game up again:", &parts);
}

/// An opponent as `--vs` takes it. A name that would not be read back as a label is left out.
fn labelled<G>(Contestant { name, is_named, spec, .. }: &Contestant<G>) -> String {
    let both = format!("{name}={spec}");
    let is_read_back = spec::split_label(&both).is_ok_and(|(label, _)| label == Some(name));
    if *is_named && is_read_back { both } else { spec.clone() }
}
