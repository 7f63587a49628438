//! Who may take part in a tournament.

use std::path::Path;

use super::observer::Observer;
use crate::error::{Error, Result};
use crate::registry::{AnyGame, Contest, Named};
use crate::spec::{Spec, is_file, is_like_path, names};
use crate::store::{Disqualified, TournamentRules};

/// Disqualifies the entrants whose own file or program cannot be loaded. A mistake in a
/// built-in player with no label is the organiser's, and stays an error.
pub(super) fn admit(
    tournament: &mut TournamentRules,
    players: &mut Vec<Named>,
    game: &dyn AnyGame,
    resolve: impl Fn(&[Named]) -> Result<Contest>,
    observer: &dyn Observer,
) -> Result<()> {
    if let Some(anchor) = &tournament.anchor {
        let by_label = players.iter().find(|player| player.label == *anchor);
        let found =
            by_label.or_else(|| players.iter().find(|player| names::same(&player.spec, anchor)));
        let labels = players.iter().map(|player| player.label.as_str());
        let found = found.ok_or_else(|| Error::usage(names::unknown("anchor", anchor, labels)))?;
        tournament.anchor = Some(found.label.clone());
    }
    resolve(&[])?;
    let first_opponent = players.len() - tournament.against.unwrap_or(0);
    let entrants = std::mem::take(players);
    let count = entrants.len() as u64;
    for (index, player) in entrants.into_iter().enumerate() {
        observer.progress(index as u64, count, "entrants loaded");
        match resolve(std::slice::from_ref(&player)) {
            Ok(_) => players.push(player),
            Err(error) if error.is_interrupted() || !is_brought(&player, game) => {
                return Err(error);
            }
            Err(error) if tournament.strict && player.label == player.spec => return Err(error),
            Err(error) if tournament.strict => return Err(error.within(&player.label)),
            Err(error) => {
                let reason = format!("cannot be loaded: {error}");
                observer.alert(&format!("{} is disqualified: it {reason}", player.label));
                tournament.against =
                    tournament.against.map(|it| it - usize::from(index >= first_opponent));
                tournament.disqualified.push(Disqualified {
                    player: player.label,
                    spec: player.spec,
                    reason,
                    info: None,
                });
            }
        }
    }
    observer.next_stage();
    Ok(())
}

fn is_brought(player: &Named, game: &dyn AnyGame) -> bool {
    player.label != player.spec
        || is_file(&player.spec)
        || is_like_path(&player.spec)
        || Path::new(&player.spec).exists()
        || game.is_program(Spec::new(&player.spec).name)
}
