use crate::error::{Error, Result};
use crate::games::connect4::players::{AlphaBeta, Heuristic, Perfect, Tactical};
use crate::games::connect4::{Connect4, Solver, kaggle, positions, render, rollouts};
use crate::lab::try_joining;
use crate::players::Random;
use crate::registry::{GameKind, PlayerKind, PositionsFile, ladder, starters};
use crate::runner::{Guarded, Inlined, Outlined};

pub(super) fn kind() -> GameKind<Connect4> {
    let about = "Four in a line, on seven columns of six";
    let mut game = GameKind::new("connect4", about, |settings, _| {
        Connect4::from_settings(settings)
    })
    .aliases(&["connect_four"])
    .params(Connect4::params())
    .variety("opening=4", &["opening", "from"])
    .openings(read_openings)
    .ladder(ladder!("connect4"))
    .starters(starters!("connect4"))
    .drawn_by(|_, state| render::diagram(state))
    .adapter_for(&kaggle::ADAPTER, try_joining)
    .seating::<Inlined<Random, Inlined<Tactical, Outlined<Inlined<Heuristic, Guarded<Connect4>>>>>>(
    );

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
        PlayerKind::cloned("alphabeta", about, |_, settings| AlphaBeta::new(settings))
            .params(AlphaBeta::params())
            .revision(AlphaBeta::REVISION),
    );

    let about = "Plays the quickest win or the longest resistance";
    let perfect = PlayerKind::sendable("perfect", about, |_, settings| {
        Solver::prepare_to_lend().map_err(Error::failed)?;
        let player = Perfect::new(settings);
        Ok(move || player.clone())
    });
    game.add_player(perfect.params(Perfect::params()));
    game.with_mcts(rollouts::BEST_BATCH).scale(include_str!("../../scales/connect4-1.toml"))
}

fn read_openings(file: &PositionsFile, most: usize, note: &dyn Fn(&str)) -> Result<Vec<String>> {
    let PositionsFile { path, column, from_zero } = file.clone();
    positions::read_openings(
        path,
        positions::Options { column, from_zero, ..Default::default() },
        most,
        note,
    )
}
