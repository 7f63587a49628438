use crate::error::{Error, Result};
use crate::games::connect4::players::{AlphaBeta, Heuristic, Perfect, Tactical};
use crate::games::connect4::{
    Classic, Connect4, Geometry, Solver, Variant, kaggle, positions, render, rollouts,
};
use crate::games::connectx::{ConnectX, Shape};
use crate::lab::try_joining;
use crate::players::Random;
use crate::registry::{GameKind, MisplacedOptions, PlayerKind, PositionsFile, ladder, starters};
use crate::runner::{Guarded, Inlined, Outlined};

pub(super) fn classic() -> GameKind<Connect4> {
    kind("connect4", "Four in a line, on seven columns of six", Classic.cells())
        .aliases(&["connect_four"])
        .referring(MisplacedOptions {
            options: &["columns", "rows", "inarow", "cols", "width", "height", "size"],
            advice: "other boards are connectx, as in connectx:columns=8,rows=7,inarow=4",
        })
        .seating::<Inlined<Random, Inlined<Tactical, Outlined<Inlined<Heuristic, Guarded<Connect4>>>>>>()
        .scale(include_str!("../../scales/connect4-1.toml"))
}

pub(super) fn any_shape() -> GameKind<ConnectX> {
    kind("connectx", "Connect 4 on any board, with any length of line", Shape::MOST_BITS - 1)
        .board_options(&["columns", "rows", "inarow"])
        .seating::<Inlined<Random, Outlined<Guarded<ConnectX>>>>()
}

fn kind<G: Variant>(
    name: &'static str,
    about: &'static str,
    most_plies: usize,
) -> GameKind<Connect4<G>> {
    let mut game = GameKind::new(name, about, |settings, _| Connect4::from_settings(settings))
        .params(Connect4::<G>::params())
        .variety("opening=4", &["opening", "from"])
        .openings(read_openings)
        .ladder(ladder!("connect4"))
        .starters(starters!("connect4"))
        .drawn_by(|_, state| render::diagram(state))
        .adapter_for(&kaggle::ADAPTER, try_joining);

    let about = "Wins if it can, else blocks, else moves at random";
    game.add_player(PlayerKind::cloned("tactical", about, |_, _| Tactical));

    let about = "Wins, blocks, makes forks and threats, and prefers the centre";
    game.add_player(
        PlayerKind::cloned("heuristic", about, |_, settings| Heuristic::new(settings))
            .params(Heuristic::params())
            .revision(Heuristic::REVISION),
    );

    let about = "Looks ahead, and weighs the threats and the centre at its horizon";
    game.add_player(
        PlayerKind::cloned("alphabeta", about, AlphaBeta::new)
            .params(AlphaBeta::params(most_plies))
            .revision(AlphaBeta::REVISION),
    );

    let about = "Plays the quickest win or the slowest loss";
    let perfect = PlayerKind::sendable("perfect", about, |game: &Connect4<G>, settings| {
        Solver::shared(game.geometry().shape()).map_err(Error::failed)?;
        let player = Perfect::new(settings);
        Ok(move || player.clone())
    });
    game.add_player(perfect.params(Perfect::params()));
    game.with_mcts(rollouts::BEST_BATCH)
}

fn read_openings(
    game: &Connect4<impl Variant>,
    file: &PositionsFile,
    most: usize,
    note: &dyn Fn(&str),
) -> Result<Vec<String>> {
    let PositionsFile { path, column, from_zero } = file.clone();
    let spelling = positions::Spelling { shape: game.geometry().shape(), from_zero };
    let options = positions::Options { column, spelling, ..Default::default() };
    positions::read_openings(path, options, most, note)
}
