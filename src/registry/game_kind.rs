use std::ops::RangeInclusive;
use std::path::Path;

use super::contest::{GameInfo, Remedies};
use super::player_kind::PlayerKind;
use super::positions_file::OpeningsReader;
use super::scale::Scale;
use super::starter::Starters;
use super::strategy_file::Rung;
use super::submission::Submissions;
use crate::cancel::Cancel;
use crate::dice::Dealer;
use crate::error::{Error, Result};
use crate::game::{Diagram, Draw, Game, MAX_SEATS, MakeLuckMeter};
use crate::player::Player;
use crate::players::Random;
use crate::players::adapter::{self, Adapter};
use crate::runner::{ArenaMaker, Factory, Guarded, Rulebook, Rules, arena};
use crate::spec::{Param, Settings, Spec, names};

type Build<G> = Box<dyn Fn(&Settings, usize) -> Result<G> + Send + Sync>;

type MakeRules<G> = Box<dyn Fn(G, Option<MakeLuckMeter<G>>) -> Box<dyn Rules> + Send + Sync>;

/// Tests whether a player can join a game midway. Any fault is text to follow the player's name.
pub(crate) type MidwayTrial<G> = fn(&G, &mut dyn Player<G>, &Cancel) -> Result<Option<String>>;

/// How to make a game's deals differ, where by default they do not.
#[derive(Clone, Copy)]
pub(crate) struct Variety {
    /// As `key=value`.
    pub(crate) option: &'static str,
    /// The options by which a spec says for itself how games begin.
    pub(crate) unless: &'static [&'static str],
}

/// Options that belong to another game, with the advice to give when they are tried on this one.
#[derive(Clone, Copy)]
pub(crate) struct MisplacedOptions {
    pub(crate) options: &'static [&'static str],
    pub(crate) advice: &'static str,
}

/// A player of some game in the same registry.
#[derive(Clone)]
pub(crate) struct Neighbour {
    pub(super) player: String,
    pub(super) game: String,
}

/// A game that specs can name, with its players. Every game has the player `random`.
pub struct GameKind<G> {
    pub(super) name: &'static str,
    pub(super) about: &'static str,
    pub(super) aliases: &'static [&'static str],
    pub(super) params: Vec<Param>,
    pub(super) table_sizes: RangeInclusive<usize>,
    pub(super) players: Vec<PlayerKind<G>>,
    pub(super) arena: ArenaMaker<G>,
    unfinished_advice: Option<fn(&G) -> String>,
    pub(super) variety: Option<Variety>,
    /// The options that choose the board, and that stay when a spec is changed for the user.
    board_options: &'static [&'static str],
    referral: Option<MisplacedOptions>,
    pub(super) openings_reader: Option<OpeningsReader<G>>,
    pub(super) ladder: &'static [Rung],
    /// The text of its [`Scale`].
    pub(super) scale: Option<&'static str>,
    pub(super) adapters: Vec<&'static Adapter>,
    pub(super) midway_trial: MidwayTrial<G>,
    pub(super) neighbours: Vec<Neighbour>,
    pub(super) starters: Option<Starters>,
    pub(super) submissions: Submissions,
    pub(super) hides_cards: bool,
    pub(super) luck_meter: Option<MakeLuckMeter<G>>,
    pub(super) rules: MakeRules<G>,
    build: Build<G>,
}

impl<G: Game> GameKind<G> {
    /// A game for two players. `build` gets the settings and the number of players named, which
    /// must be the number of sides of the game that it gives.
    pub fn new(
        name: &'static str,
        about: &'static str,
        build: impl Fn(&Settings, usize) -> Result<G> + Send + Sync + 'static,
    ) -> GameKind<G> {
        let random = PlayerKind::cloned("random", "Any legal action, at random", |_, _| Random);
        let as_text: Draw<G> =
            |game, state| Diagram { text: game.show(state), ..Diagram::default() };
        GameKind {
            name,
            about,
            aliases: &[],
            params: Vec::new(),
            table_sizes: 2..=2,
            players: vec![random],
            arena: arena::<G, Guarded<G>>,
            unfinished_advice: None,
            variety: None,
            board_options: &[],
            referral: None,
            openings_reader: None,
            ladder: &[],
            scale: None,
            adapters: vec![&adapter::FUNCTION],
            midway_trial: |_, _, _| Ok(None),
            neighbours: Vec::new(),
            starters: None,
            submissions: Submissions::default(),
            hides_cards: false,
            luck_meter: None,
            rules: rules_drawn_by(as_text),
            build: Box::new(build),
        }
    }

    /// Adds options.
    #[must_use]
    pub fn params(mut self, params: impl IntoIterator<Item = Param>) -> GameKind<G> {
        self.params.extend(params);
        self
    }

    /// Sets how many players may be named.
    ///
    /// # Panics
    /// If the range goes below 2 or above 4.
    #[must_use]
    pub fn table_sizes(self, table_sizes: RangeInclusive<usize>) -> GameKind<G> {
        assert!(
            *table_sizes.start() >= 2 && *table_sizes.end() <= MAX_SEATS,
            "a table seats 2 to 4"
        );
        GameKind { table_sizes, ..self }
    }

    pub(crate) fn aliases(self, aliases: &'static [&'static str]) -> GameKind<G> {
        GameKind { aliases, ..self }
    }

    pub(crate) fn unfinished_advice(self, unfinished_advice: fn(&G) -> String) -> GameKind<G> {
        GameKind { unfinished_advice: Some(unfinished_advice), ..self }
    }

    pub(crate) fn variety(
        self,
        option: &'static str,
        unless: &'static [&'static str],
    ) -> GameKind<G> {
        GameKind { variety: Some(Variety { option, unless }), ..self }
    }

    pub(crate) fn board_options(self, board_options: &'static [&'static str]) -> GameKind<G> {
        GameKind { board_options, ..self }
    }

    pub(crate) fn referring(self, referral: MisplacedOptions) -> GameKind<G> {
        GameKind { referral: Some(referral), ..self }
    }

    pub(crate) fn openings(self, reader: OpeningsReader<G>) -> GameKind<G> {
        GameKind { openings_reader: Some(reader), ..self }
    }

    /// Has workers hold each player as a `P`: see [`Inlined`](crate::runner::Inlined).
    pub(crate) fn seating<P>(self) -> GameKind<G>
    where
        P: Player<G> + for<'a> From<&'a Factory<G>> + 'static,
    {
        GameKind { arena: arena::<G, P>, ..self }
    }

    /// Says that a bot could gain by knowing a deal from an earlier game.
    pub(crate) fn hiding_cards(self) -> GameKind<G> {
        GameKind { hides_cards: true, ..self }
    }

    pub(crate) fn drawn_by(self, draw: Draw<G>) -> GameKind<G> {
        GameKind { rules: rules_drawn_by(draw), ..self }
    }

    pub(crate) fn luck_meter(self, make: MakeLuckMeter<G>) -> GameKind<G> {
        GameKind { luck_meter: Some(make), ..self }
    }

    pub(crate) fn scale(self, text: &'static str) -> GameKind<G> {
        GameKind { scale: Some(text), ..self }
    }

    pub(crate) fn add_player(&mut self, kind: PlayerKind<G>) {
        if self.player_kind(&kind.name).is_some() {
            // With another player in an anchor's place, the ratings would mean something else.
            self.scale.take_if(|text| Scale::built_in(text).rests_on(&kind.name));
        }
        self.players.retain(|player| !names::same(&player.name, &kind.name));
        self.players.push(kind);
    }

    /// The game that `spec` asks for, at a table of `players`.
    pub(crate) fn build(&self, spec: &str, players: usize) -> Result<(G, GameInfo)> {
        self.check_table_size(players)?;
        let within = |error: Error| error.within(self.name);
        self.refer(spec).map_err(within)?;
        let build = |spec: &str| -> Result<_> {
            let settings = Settings::from_spec(&self.params, Spec::new(spec), Path::new(""))?;
            Ok(((self.build)(&settings, players)?, settings))
        };
        let (game, settings) = build(spec).map_err(within)?;
        let (seats, sides) = (game.seats(), game.sides());
        if sides != players || (seats != sides && (seats, sides) != (4, 2)) {
            let fault = format!("it has {seats} seats and {sides} sides, for {players} players");
            return Err(within(Error::failed(fault)));
        }
        // The game has the last word on its options, since a default may depend on the table.
        let mut options = settings.to_json();
        if let Ok(serde_json::Value::Object(resolved)) = serde_json::to_value(&game) {
            options.extend(resolved);
        }
        let keeps_score = game.scoreboard(&game.deal(Dealer::new(0, 0))).is_some();
        let varied_spec = self.variety.map(|it| self.on_same_board(spec, Some(it.option)));
        let remedies = Remedies {
            unfinished: self.unfinished_advice.map(|advice| advice(&game)),
            // A small board may have no room for the opening.
            varied_spec: varied_spec.filter(|spec| build(spec).is_ok()),
        };
        let (spec, name) = (spec.trim().to_owned(), self.name.to_owned());
        Ok((game, GameInfo { spec, name, options, seats, sides, keeps_score, remedies }))
    }

    /// `spec` with only the options that choose its board, and perhaps `another`.
    pub(crate) fn on_same_board(&self, spec: &str, another: Option<&str>) -> String {
        let given = Spec::new(spec).options().unwrap_or_default();
        let kept = given.iter().filter(|(key, _)| is_among(key, self.board_options));
        let options =
            kept.map(|(key, value)| format!("{key}={value}")).chain(another.map(str::to_owned));
        match options.collect::<Vec<_>>() {
            none if none.is_empty() => self.name.to_owned(),
            options => format!("{}:{}", self.name, options.join(",")),
        }
    }

    fn refer(&self, spec: &str) -> Result<()> {
        let Some(MisplacedOptions { options, advice }) = self.referral else { return Ok(()) };
        match Spec::new(spec).options()?.iter().find(|(key, _)| is_among(key, options)) {
            Some((key, _)) => {
                Err(Error::usage(format!("there is no option '{key}'")).suggest(advice))
            }
            None => Ok(()),
        }
    }

    /// Says that `name` is a player of other games alone, if it is.
    pub(super) fn misplaced(&self, name: &str) -> Option<Error> {
        let here = self.name;
        let namesakes = || self.neighbours.iter().filter(|it| names::same(&it.player, name));
        let Neighbour { player, game } =
            namesakes().next().filter(|_| namesakes().all(|it| it.game != here))?;
        let error = Error::usage(format!("{player} is for {game}, not {here}"));
        Some(error.suggest(format!("'parlour list {here}' shows who plays it")))
    }

    fn check_table_size(&self, players: usize) -> Result<()> {
        if self.table_sizes.contains(&players) {
            return Ok(());
        }
        let (name, sizes) = (self.name, self.table_sizes_in_words());
        let remedy = if players < *self.table_sizes.start() {
            "add another, such as random".to_owned()
        } else {
            format!("seat fewer, as a tournament with --table {} does", self.table_sizes.end())
        };
        Err(Error::usage(format!("{name} takes {sizes} players, not {players}")).suggest(remedy))
    }

    pub(super) fn table_sizes_in_words(&self) -> String {
        match (self.table_sizes.start(), self.table_sizes.end()) {
            (fewest, most) if fewest == most => fewest.to_string(),
            (fewest, most) => format!("{fewest} to {most}"),
        }
    }
}

fn rules_drawn_by<G: Game>(draw: Draw<G>) -> MakeRules<G> {
    Box::new(move |game, luck_meter| Box::new(Rulebook { game, draw, luck_meter }))
}

fn is_among(option: &str, known: &[&str]) -> bool {
    known.iter().any(|it| names::same(it, option))
}
