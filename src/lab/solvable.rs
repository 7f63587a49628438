//! The games that have perfect play.

use crate::error::{Error, Result};
use crate::games::connect4::Connect4;
use crate::games::connectx::{ConnectX, Shape};
use crate::registry::{GameKind, Registry};

/// Each game has its own player type, but positions of both are stored as Connect X positions.
pub(crate) enum Solvable<'a> {
    Connect4(&'a GameKind<Connect4>),
    ConnectX(&'a GameKind<ConnectX>),
}

impl<'a> Solvable<'a> {
    /// The game that `spec` names, if it can be solved, as `command` needs.
    pub(crate) fn find(command: &str, spec: &str, registry: &'a Registry) -> Result<Solvable<'a>> {
        let name = registry.game_name(spec)?;
        let found = registry.kind(spec).map(Solvable::Connect4);
        found.or_else(|_| registry.kind(spec).map(Solvable::ConnectX)).map_err(|_| {
            Error::usage(format!(
                "{command} needs perfect play, which connect4 and connectx have and {name} has not"
            ))
        })
    }

    /// The board of `spec`, whatever it says of how games begin.
    pub(crate) fn shape(&self, spec: &str) -> Result<Shape> {
        match self {
            Solvable::Connect4(_) => Ok(Shape::CLASSIC),
            Solvable::ConnectX(kind) => {
                Ok(kind.build(&kind.on_same_board(spec, None), 2)?.0.shape())
            }
        }
    }

    /// The board of `spec`, for a `command` whose positions are given whole, and so take no opening.
    pub(crate) fn board(command: &str, spec: &str, registry: &Registry) -> Result<Shape> {
        let game = Solvable::find(command, spec, registry)?;
        let is_plain = match game {
            Solvable::Connect4(kind) => kind.build(spec, 2)?.0 == Connect4::default(),
            Solvable::ConnectX(kind) => kind.build(spec, 2)?.0 == ConnectX::on(game.shape(spec)?),
        };
        match is_plain {
            true => game.shape(spec),
            false => Err(Error::usage(format!(
                "{command} takes positions from the empty board; give their start among the moves"
            ))),
        }
    }
}

impl Shape {
    /// The board of the game that `spec` names, such as `connect4` or `connectx:columns=8`.
    ///
    /// # Errors
    /// If the spec is wrong, is of another game, or says how games begin.
    pub fn of_game(spec: &str, registry: &Registry) -> Result<Shape> {
        Solvable::board("solve", spec, registry)
    }
}
