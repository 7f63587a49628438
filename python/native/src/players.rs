//! Python's functions and policies as players. `_adapters.py` has their other half.

use std::collections::BTreeSet;
use std::sync::Arc;

use numpy::PyReadonlyArray1;
use parlour::connect4::Connect4;
use parlour::connectx::ConnectX;
use parlour::racko::Racko;
use parlour::{
    BatchPlayer, Dice, ForfeitReason, GameView, Outcome, PerfectInformation, Player, PlayerKind,
    Registry, Search, Start, Stop, Turn,
};
use pyo3::prelude::*;

use crate::arrays::{Observable, stacked};
use crate::caller::Caller;
use crate::json;
use crate::search::{Network, SearchSettings};

/// A player that is written in Python.
#[derive(FromPyObject)]
pub(crate) struct Adapter {
    /// What specs call it.
    name: String,
    /// A policy's `choose`, a function's `begin`, or a search's `evaluate`.
    pub(crate) call: Py<PyAny>,
    /// A policy's batch size.
    batch: Option<usize>,
    is_stateful: bool,
    pub(crate) search: Option<SearchSettings>,
    /// Called on an invalid answer. The exception that it raises forfeits the game or ends the run.
    pub(crate) reject: Option<Py<PyAny>>,
}

/// The built-in games and players, with each of `adapters` as a player of every game that it can play.
pub(crate) fn registry(adapters: Vec<Adapter>, caller: &Arc<Caller>) -> Registry {
    let mut registry = Registry::builtin();
    for link in adapters.into_iter().map(|adapter| Link::new(adapter, caller)) {
        if let Some(search) = link.adapter.search.map(Search::from) {
            registry.add_player(link.searching::<Connect4>(search));
            registry.add_player(link.searching::<ConnectX>(search));
            continue;
        }
        registry.add_player(link.kind::<Connect4>()).add_player(link.kind::<ConnectX>());
        registry.add_player(link.kind::<Racko>());
    }
    registry
}

/// A Python player, with the [`Caller`] that runs its calls on the calling thread.
#[derive(Clone)]
pub(crate) struct Link {
    pub(crate) adapter: Arc<Adapter>,
    pub(crate) caller: Arc<Caller>,
}

impl Link {
    pub(crate) fn new(adapter: Adapter, caller: &Arc<Caller>) -> Link {
        Link { adapter: Arc::new(adapter), caller: caller.clone() }
    }

    fn searching<G: Observable + PerfectInformation>(&self, search: Search) -> PlayerKind<G> {
        let link = self.clone();
        let kind = PlayerKind::search(&self.adapter.name, "A search", move |game: &G, _| {
            let network = Network { link: link.clone(), game: game.clone() };
            Ok((search, move || network.clone()))
        });
        kind.repeatable(false)
    }

    fn kind<G: Observable>(&self) -> PlayerKind<G> {
        let (Adapter { name, batch, is_stateful, .. }, link) = (&*self.adapter, self.clone());
        let kind = match *batch {
            Some(batch) => PlayerKind::batched(name, "A policy", batch, move |game: &G, _| {
                let policy = Policy { link: link.clone(), game: game.clone() };
                Ok(move || policy.clone())
            }),
            None => PlayerKind::sendable(name, "A function", move |game: &G, _| {
                let function = Function::new(link.clone(), game.clone());
                Ok(move || function.clone())
            }),
        };
        kind.repeatable(false).stateful(*is_stateful)
    }
}

#[derive(Clone)]
struct Function<G> {
    link: Link,
    game: G,
    /// The rules and the list of all actions, as JSON.
    texts: Arc<(String, String)>,
    /// What answers the turns of the game in play.
    answer: Option<Arc<Py<PyAny>>>,
    events_told: usize,
}

impl<G: Observable> Function<G> {
    fn new(link: Link, game: G) -> Function<G> {
        let texts = Arc::new((json(&game), json(game.actions())));
        Function { link, game, texts, answer: None, events_told: 0 }
    }
}

impl<G: Observable> Player<G> for Function<G> {
    fn begin(&mut self, start: &Start<'_, G>) -> Result<(), Stop> {
        let (adapter, texts) = (self.link.adapter.clone(), self.texts.clone());
        let (seat, seed) = (start.seat().number(), start.seed());
        let begin = move |py: Python<'_>| adapter.call.call1(py, (seat, seed, &texts.0, &texts.1));
        (self.answer, self.events_told) = (Some(Arc::new(self.link.caller.ask(begin)?)), 0);
        Ok(())
    }

    fn choose(&mut self, view: &G::View<'_>, _dice: &mut Dice) -> Result<G::Action, Stop> {
        let answer = self.answer.clone().expect("a game begins before its turns");
        let events = Vec::from_iter(view.public_events().skip(self.events_told));
        self.events_told += events.len();
        let legal = view.legal_actions().iter().map(|&it| self.game.index_of(it) as u8);
        let turn = (json(view), json(&events), Vec::from_iter(legal));
        let index: usize = self.link.caller.ask(move |py| answer.call1(py, turn)?.extract(py))?;
        Ok(self.game.actions()[index])
    }

    fn end(&mut self, _view: &G::View<'_>, _outcome: &Outcome) {
        self.answer = None;
    }
}

#[derive(Clone)]
struct Policy<G> {
    link: Link,
    game: G,
}

impl<G: Observable> Policy<G> {
    fn ask(&self, turns: &[Turn<'_, '_, G>]) -> Result<Vec<i64>, Stop> {
        let (game, adapter) = (self.game.clone(), self.link.adapter.clone());
        let (rows, size, actions) = (turns.len(), game.size(), game.actions().len());
        let mut observations = vec![G::Number::default(); rows * size];
        let mut masks = vec![false; rows * actions];
        let cells = observations.chunks_exact_mut(size).zip(masks.chunks_exact_mut(actions));
        for (turn, (observation, mask)) in turns.iter().zip(cells) {
            game.encode(turn.view, turn.seat, observation);
            game.mask(turn.view, mask);
        }
        self.link.caller.ask(move |py| {
            let observations = stacked(py, observations, rows, game.shape())?;
            let masks = stacked(py, masks, rows, &[actions])?;
            let chosen = adapter.call.bind(py).call1((observations, masks))?;
            Ok(chosen.extract::<PyReadonlyArray1<'_, i64>>()?.as_array().to_vec())
        })
    }

    /// The action at `index`. An illegal one is reported by index, which is all that a policy
    /// knows.
    fn action(&self, index: i64, turn: &Turn<'_, '_, G>) -> Result<G::Action, Stop> {
        let legal = || turn.view.legal_actions().iter().map(|&it| self.game.index_of(it));
        if legal().any(|it| it == index as usize) {
            return Ok(self.game.actions()[index as usize]);
        }
        let allowed = BTreeSet::from_iter(legal());
        let fault = format!("returned action {index}, but its mask allowed only {allowed:?}");
        Err(Stop::forfeit(ForfeitReason::Illegal, fault))
    }
}

impl<G: Observable> BatchPlayer<G> for Policy<G> {
    fn choose(&mut self, turns: &mut [Turn<'_, '_, G>]) -> Vec<Result<G::Action, Stop>> {
        match self.ask(turns) {
            Ok(chosen) => {
                chosen.iter().zip(turns).map(|(&it, turn)| self.action(it, turn)).collect()
            }
            // Retry one game at a time, so that the batch size cannot change which are forfeited.
            Err(_) if turns.len() > 1 && !self.link.caller.has_raised() => {
                turns.chunks_mut(1).flat_map(|turn| self.choose(turn)).collect()
            }
            Err(stop) => vec![Err(stop); turns.len()],
        }
    }
}
