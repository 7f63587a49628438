use crate::cancel::Cancel;
use crate::games::racko::Racko;
use crate::games::racko::players::{Analyst, Erratic, Expert, Heuristic, Luck, Slots};
use crate::players::Random;
use crate::registry::{GameKind, PlayerKind, ladder, starters};
use crate::runner::{Factory, Guarded, Inlined, Outlined};
use crate::spec::Settings;

pub(super) fn kind() -> GameKind<Racko> {
    let about = "Race to get a rack of ten cards into order";
    let mut game = GameKind::new("racko", about, Racko::from_settings)
        .params(Racko::params())
        .table_sizes(2..=4)
        .unfinished_advice(Racko::unfinished_advice)
        .ladder(ladder!("racko"))
        .starters(starters!("racko"))
        .hiding_cards()
        .drawn_by(Racko::diagram)
        .luck_meter(|game| Box::new(Luck::new(game)))
        .seating::<Inlined<Slots, Outlined<Inlined<Random, Guarded<Racko>>>>>();

    let about = "Puts each card in the slot for its tenth of the deck";
    game.add_player(PlayerKind::cloned("slots", about, |game, _| Slots::new(game)));

    let about = "Keeps the ascending chain of cards whose gaps are easiest to fill";
    let first = |game: &Racko, settings: &Settings| Heuristic::new(game, settings).first_revision();
    game.add_player(
        PlayerKind::cloned("heuristic", about, Heuristic::new)
            .params(Heuristic::params())
            .revision(Heuristic::REVISION)
            .superseding(PlayerKind::cloned("heuristic", about, first)),
    );

    let about = "The strongest: reads the table, and chooses by a learnt forecast of the round";
    let expert = |revise: fn(Expert) -> Expert| {
        PlayerKind::from_factory("expert", about, move |game: &Racko, settings: &Settings| {
            let expert = revise(Expert::new(game, settings)?);
            Ok(match settings.integer("worlds") {
                0 => Factory::of_sendable(move || expert.clone()),
                worlds => {
                    let analyst = Analyst::new(game, expert, worlds, Cancel::default());
                    Factory::of_sendable(move || analyst.clone())
                }
            })
        })
    };
    game.add_player(
        expert(std::convert::identity)
            .params(Expert::params())
            .revision(Expert::REVISION)
            .superseding(expert(Expert::first_revision)),
    );

    let about = "A fixed player that makes a set share of its decisions at random";
    let erratic = PlayerKind::sendable("erratic", about, |game, settings| {
        let player = Erratic::new(game, settings)?;
        Ok(move || player.clone())
    });
    game.add_player(erratic.params(Erratic::params()));
    game.scale(include_str!("../../scales/racko-1.toml"))
}
