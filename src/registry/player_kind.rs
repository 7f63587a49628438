use super::entrant::Recipe;
use super::site::Site;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::player::{BatchPlayer, Player};
use crate::runner::Factory;
use crate::spec::{Param, Settings};

const MAX_BATCH: usize = 1 << 16;

type Prepare<G> = Box<dyn Fn(&G, &Settings) -> Result<Factory<G>> + Send + Sync>;

/// A player that specs can name.
///
/// ```
/// # use parlour::connect4::{Column, Connect4, View};
/// # use parlour::{Dice, Param, Player, PlayerKind, Registry, Stop};
/// # struct Deep(u32);
/// # impl Player<Connect4> for Deep {
/// #     fn choose(&mut self, view: &View<'_>, _: &mut Dice) -> Result<Column, Stop> {
/// #         Ok(view.board().legal_moves()[0])
/// #     }
/// # }
/// let deep = PlayerKind::new("deep", "Looks ahead", |_game: &Connect4, settings| {
///     let depth = settings.integer("depth");
///     Ok(move || Deep(depth))
/// });
/// let depth = Param::integer("depth", 1..=42, "Plies to look ahead").default(8);
/// Registry::builtin().add_player(deep.params([depth]));
/// ```
pub struct PlayerKind<G> {
    pub(super) name: String,
    pub(super) about: String,
    pub(super) params: Vec<Param>,
    pub(super) revision: u32,
    repeatable: bool,
    pub(super) is_stateful: bool,
    pub(super) prepare: Prepare<G>,
    /// The earlier revisions that stored runs may still ask for.
    earlier: Vec<(u32, Prepare<G>)>,
}

impl<G: Game> PlayerKind<G> {
    /// `prepare` runs once per spec: it checks the settings and loads whatever the instances
    /// share. The function that it gives then makes an instance for each seat of each thread.
    pub fn new<P, Make>(
        name: &str,
        about: &str,
        prepare: impl Fn(&G, &Settings) -> Result<Make> + Send + Sync + 'static,
    ) -> PlayerKind<G>
    where
        P: Player<G> + 'static,
        Make: Fn() -> P + Send + Sync + 'static,
    {
        PlayerKind::from_factory(name, about, move |game, settings| {
            prepare(game, settings).map(Factory::new)
        })
    }

    /// The same, for a player that may move between threads, as the opponent in
    /// [`Environments`](crate::Environments) must.
    pub fn sendable<P, Make>(
        name: &str,
        about: &str,
        prepare: impl Fn(&G, &Settings) -> Result<Make> + Send + Sync + 'static,
    ) -> PlayerKind<G>
    where
        P: Player<G> + Send + 'static,
        Make: Fn() -> P + Send + Sync + 'static,
    {
        PlayerKind::from_factory(name, about, move |game, settings| {
            prepare(game, settings).map(Factory::of_sendable)
        })
    }

    /// The same, for a player that is given up to `batch` turns at once. Each thread has one instance,
    /// and keeps that many games in flight. A `batch` of 0, or of more than 65,536, is refused
    /// when the player is named.
    pub fn batched<P, Make>(
        name: &str,
        about: &str,
        batch: usize,
        prepare: impl Fn(&G, &Settings) -> Result<Make> + Send + Sync + 'static,
    ) -> PlayerKind<G>
    where
        P: BatchPlayer<G> + 'static,
        Make: Fn() -> P + Send + Sync + 'static,
    {
        PlayerKind::from_factory(name, about, move |game, settings| match batch {
            1..=MAX_BATCH => Ok(Factory::of_batched(batch, prepare(game, settings)?)),
            _ => Err(Error::usage(format!("batch must be 1 to {MAX_BATCH}, not {batch}"))),
        })
    }

    pub(crate) fn from_factory(
        name: &str,
        about: &str,
        prepare: impl Fn(&G, &Settings) -> Result<Factory<G>> + Send + Sync + 'static,
    ) -> PlayerKind<G> {
        PlayerKind {
            name: name.into(),
            about: about.into(),
            params: Vec::new(),
            revision: 1,
            repeatable: true,
            is_stateful: false,
            prepare: Box::new(prepare),
            earlier: Vec::new(),
        }
    }

    /// A player whose instances are clones of the one that `build` gives.
    pub(crate) fn cloned<P: Player<G> + Clone + Send + Sync + 'static>(
        name: &str,
        about: &str,
        build: impl Fn(&G, &Settings) -> P + Send + Sync + 'static,
    ) -> PlayerKind<G> {
        PlayerKind::sendable(name, about, move |game, settings| {
            let player = build(game, settings);
            Ok(move || player.clone())
        })
    }

    /// Adds options.
    #[must_use]
    pub fn params(mut self, params: impl IntoIterator<Item = Param>) -> PlayerKind<G> {
        self.params.extend(params);
        self
    }

    /// Sets the revision, which is 1 by default. Raise it whenever the player's moves change, so
    /// that `resume` and `merge` do not mix the games of two versions.
    #[must_use]
    pub fn revision(self, revision: u32) -> PlayerKind<G> {
        PlayerKind { revision, ..self }
    }

    /// Sets whether the player's moves follow from the seed alone, as they do by default. Where they
    /// do not, as with a clock or a generator of its own, runs record their moves to be replayed.
    #[must_use]
    pub fn repeatable(self, repeatable: bool) -> PlayerKind<G> {
        PlayerKind { repeatable, ..self }
    }

    /// Sets whether the player may keep an account of its game outside its instance, as an agent
    /// with global variables does. A thread then plays its games one at a time, even against a batched
    /// player, and it is tried in games that it joins midway before it is dealt an opening.
    #[must_use]
    pub fn stateful(self, is_stateful: bool) -> PlayerKind<G> {
        PlayerKind { is_stateful, ..self }
    }

    /// Keeps an `earlier` revision, with the same options, for the runs that were begun with it.
    pub(crate) fn superseding(mut self, earlier: PlayerKind<G>) -> PlayerKind<G> {
        self.earlier.push((earlier.revision, earlier.prepare));
        self
    }

    /// Prepares the player. The two settings differ only in where their paths start: see [`Site`].
    pub(super) fn recipe(
        &self,
        game: &G,
        to_use: &Settings,
        to_record: &Settings,
        site: &Site,
    ) -> Result<Recipe<G>> {
        let outermost = Site::new(site.context, site.label);
        let paths = to_record.values().filter(|(param, _)| param.is_file());
        let files = paths.map(|(_, path)| outermost.fingerprint(path.to_string().as_ref()));
        let wanted = site.context.revisions.get(site.label);
        let earlier = self.earlier.iter().find(|(revision, _)| Some(revision) == wanted);
        let (revision, prepare) =
            earlier.map_or((self.revision, &self.prepare), |it| (it.0, &it.1));
        Ok(Recipe {
            name: self.name.clone(),
            revision,
            options: to_record.to_json(),
            repeatable: self.repeatable && !to_use.values().any(|(param, _)| param.is_clock()),
            files: files.collect::<Result<_>>()?,
            dependencies: Default::default(),
            strategy: None,
            submission: None,
            factory: prepare(game, to_use)?.stateful(self.is_stateful),
        })
    }
}
