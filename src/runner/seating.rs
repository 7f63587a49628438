//! How a worker holds its players: behind a guard, or inline where a call would cost too much.

use std::any::Any;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::batched::Batched;
use crate::cancel::Cancel;
use crate::dice::Dice;
use crate::game::{Game, Outcome};
use crate::player::{BatchPlayer, Player, Start, Stop};

type Maker<P> = Arc<dyn Fn() -> P + Send + Sync>;

/// Makes instances of one player, which share whatever it has loaded.
pub(crate) struct Factory<G> {
    boxed: Maker<Box<dyn Player<G>>>,
    /// The `Maker` of the player's own type.
    typed: Arc<dyn Any + Send + Sync>,
    sendable: Option<Maker<Box<dyn Player<G> + Send>>>,
    batched: Option<Maker<Batched<G>>>,
    /// Whether a thread must finish one of its games before it begins another.
    pub(crate) is_stateful: bool,
    /// Whether it is an outside program, whose log names its games and their players.
    pub(crate) is_program: bool,
    pub(crate) label: Arc<str>,
}

impl<G> Clone for Factory<G> {
    fn clone(&self) -> Factory<G> {
        Factory {
            boxed: self.boxed.clone(),
            typed: self.typed.clone(),
            sendable: self.sendable.clone(),
            batched: self.batched.clone(),
            label: self.label.clone(),
            ..*self
        }
    }
}

impl<G: Game> Factory<G> {
    pub(crate) fn new<P: Player<G> + 'static>(
        make: impl Fn() -> P + Send + Sync + 'static,
    ) -> Factory<G> {
        let make: Maker<P> = Arc::new(make);
        let (typed, boxed) = (Arc::new(make.clone()), Arc::new(move || Box::new(make()) as _));
        let (sendable, batched, is_stateful, is_program, label) = Default::default();
        Factory { boxed, typed, sendable, batched, is_stateful, is_program, label }
    }

    pub(crate) fn of_sendable<P: Player<G> + Send + 'static>(
        make: impl Fn() -> P + Send + Sync + 'static,
    ) -> Factory<G> {
        let make = Arc::new(make);
        let same = make.clone();
        Factory {
            sendable: Some(Arc::new(move || Box::new(same()))),
            ..Factory::new(move || make())
        }
    }

    pub(crate) fn of_batched<P: BatchPlayer<G> + 'static>(
        size: usize,
        make: impl Fn() -> P + Send + Sync + 'static,
    ) -> Factory<G> {
        let make = Arc::new(make);
        let make = move || Batched::new(size, make.clone());
        Factory { batched: Some(Arc::new(make.clone())), ..Factory::of_sendable(make) }
    }

    pub(crate) fn stateful(self, is_stateful: bool) -> Factory<G> {
        Factory { is_stateful, ..self }
    }

    /// An instance that may move to another thread, if the player allows that.
    pub(crate) fn sendable(&self) -> Option<Guarded<G, dyn Player<G> + Send>> {
        self.sendable.clone().map(Guarded::new)
    }

    /// An instance that chooses for many games at once, if the player does.
    pub(crate) fn batched(&self) -> Option<Batched<G>> {
        self.batched.as_ref().map(|make| make())
    }
}

/// Any player. One that panics forfeits the game, and is built anew for the next.
pub(crate) struct Guarded<G, P: ?Sized = dyn Player<G>> {
    make: Maker<Box<P>>,
    player: Option<Box<P>>,
    cancel: Option<Cancel>,
    /// Whether the player has begun a game that has not yet ended.
    is_playing: bool,
    game: PhantomData<G>,
}

impl<G: Game> From<&Factory<G>> for Guarded<G> {
    fn from(factory: &Factory<G>) -> Guarded<G> {
        Guarded::new(factory.boxed.clone())
    }
}

impl<G: Game, P: Player<G> + ?Sized> Guarded<G, P> {
    fn new(make: Maker<Box<P>>) -> Guarded<G, P> {
        Guarded { make, player: None, cancel: None, is_playing: false, game: PhantomData }
    }

    #[inline]
    fn guard<T>(&mut self, call: impl FnOnce(&mut P) -> Result<T, Stop>) -> Result<T, Stop> {
        let attempt = || call(self.player.get_or_insert_with(|| (self.make)()).as_mut());
        catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|panic| Err(self.dismiss(&*panic)))
    }

    #[cold]
    fn dismiss(&mut self, panic: &(dyn Any + Send)) -> Stop {
        (self.player, self.is_playing) = (None, false);
        Stop::panicked(panic)
    }
}

impl<G: Game, P: Player<G> + ?Sized> Player<G> for Guarded<G, P> {
    fn begin(&mut self, start: &Start<'_, G>) -> Result<(), Stop> {
        self.cancel.get_or_insert_with(|| start.cancel().clone());
        self.is_playing = true;
        self.guard(|player| player.begin(start))
    }

    #[inline]
    fn choose(&mut self, view: &G::View<'_>, dice: &mut Dice) -> Result<G::Action, Stop> {
        if self.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
            return Err(Stop::cancelled());
        }
        self.guard(|player| player.choose(view, dice))
    }

    fn end(&mut self, view: &G::View<'_>, outcome: &Outcome) {
        if std::mem::take(&mut self.is_playing) {
            // The game is already decided, so a panic here costs only the instance.
            let _ = self.guard(|player| {
                player.end(view, outcome);
                Ok(())
            });
        }
    }
}

/// A player of type `P`, compiled into the referee's loop, or else one that `Rest` can hold.
/// This is for built-in players whose move takes less time than a dynamic call.
#[repr(u8)] // A tag of its own is quicker to test than one shared with those inside.
pub(crate) enum Inlined<P, Rest> {
    Inline(P),
    Rest(Rest),
}

impl<'a, G, P: 'static, Rest: From<&'a Factory<G>>> From<&'a Factory<G>> for Inlined<P, Rest> {
    fn from(factory: &'a Factory<G>) -> Inlined<P, Rest> {
        match factory.typed.downcast_ref::<Maker<P>>() {
            Some(make) => Inlined::Inline(make()),
            None => Inlined::Rest(factory.into()),
        }
    }
}

impl<G: Game, P: Player<G>, Rest: Player<G>> Player<G> for Inlined<P, Rest> {
    #[inline(always)]
    fn begin(&mut self, start: &Start<'_, G>) -> Result<(), Stop> {
        match self {
            Inlined::Inline(player) => player.begin(start),
            Inlined::Rest(player) => player.begin(start),
        }
    }

    #[inline(always)]
    fn choose(&mut self, view: &G::View<'_>, dice: &mut Dice) -> Result<G::Action, Stop> {
        match self {
            Inlined::Inline(player) => player.choose(view, dice),
            Inlined::Rest(player) => player.choose(view, dice),
        }
    }

    #[inline(always)]
    fn end(&mut self, view: &G::View<'_>, outcome: &Outcome) {
        match self {
            Inlined::Inline(player) => player.end(view, outcome),
            Inlined::Rest(player) => player.end(view, outcome),
        }
    }
}

/// A player whose moves are made outside the referee's loop, so that they do not slow those inside.
pub(crate) struct Outlined<P>(P);

impl<'a, G, P: From<&'a Factory<G>>> From<&'a Factory<G>> for Outlined<P> {
    fn from(factory: &'a Factory<G>) -> Outlined<P> {
        Outlined(factory.into())
    }
}

impl<G: Game, P: Player<G>> Player<G> for Outlined<P> {
    #[inline(always)]
    fn begin(&mut self, start: &Start<'_, G>) -> Result<(), Stop> {
        self.0.begin(start)
    }

    #[inline(always)]
    fn choose(&mut self, view: &G::View<'_>, dice: &mut Dice) -> Result<G::Action, Stop> {
        std::hint::cold_path();
        // Lending a copy lets the dice of inlined players stay in registers.
        let mut lent = dice.clone();
        let action = self.0.choose(view, &mut lent)?;
        *dice = lent;
        Ok(action)
    }

    #[inline(always)]
    fn end(&mut self, view: &G::View<'_>, outcome: &Outcome) {
        self.0.end(view, outcome);
    }
}
