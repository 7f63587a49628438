use super::entrant::Recipe;
use super::site::Site;
use crate::error::Result;
use crate::game::Game;
use crate::player::Player;
use crate::runner::Factory;
use crate::spec::{Param, Settings};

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
        let prepare: Prepare<G> =
            Box::new(move |game, settings| prepare(game, settings).map(Factory::new));
        let (name, about, params, earlier) = (name.into(), about.into(), Vec::new(), Vec::new());
        PlayerKind { name, about, params, revision: 1, repeatable: true, prepare, earlier }
    }

    /// A player whose instances are clones of the one that `build` gives.
    pub(crate) fn cloned<P: Player<G> + Clone + Send + Sync + 'static>(
        name: &str,
        about: &str,
        build: impl Fn(&G, &Settings) -> P + Send + Sync + 'static,
    ) -> PlayerKind<G> {
        PlayerKind::new(name, about, move |game, settings| {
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
            factory: prepare(game, to_use)?,
        })
    }
}
