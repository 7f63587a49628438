//! Sequential halving with Gumbel noise at the root, from "Policy improvement by planning with
//! Gumbel" (Danihelka, Guez, Schrittwieser and Silver, 2022). The constants are those of their `mctx`.

use itertools::Itertools;

use super::node::Node;
use super::noise::{gumbel, softmax};
use crate::dice::Dice;

const MOST_CANDIDATES: usize = 16;
/// Values are normalised to 0..1, then scaled to logits by `(VISITS_OFFSET + the most visits) *
/// VALUE_SCALE`.
const VISITS_OFFSET: f32 = 50.0;
const VALUE_SCALE: f32 = 0.1;

#[derive(Default)]
pub(super) struct Halving {
    /// One for each of the root's children.
    noise: Vec<f32>,
    logits: Vec<f32>,
    /// The places of the children that are still in the running, and their visits in this phase.
    candidates: Vec<(usize, u32)>,
    /// The simulations of one phase, which the candidates share evenly.
    phase: u32,
    visits_each: u32,
}

impl Halving {
    pub(super) fn start(&mut self, children: usize, simulations: u32, scale: f32, dice: &mut Dice) {
        self.noise.clear();
        self.noise.extend((0..children).map(|_| scale * gumbel(dice)));
        self.candidates.clear();
        self.phase = simulations / children.clamp(2, MOST_CANDIDATES).next_power_of_two().ilog2();
    }

    /// The place of the child to visit next.
    pub(super) fn select<A>(&mut self, root: &Node<A>, children: &[Node<A>]) -> usize {
        self.drop_lost(root, children);
        if self.candidates.iter().all(|&(_, visits)| visits >= self.visits_each) {
            self.keep_best((self.candidates.len() / 2).max(2), root, children);
        }
        let next = self.candidates.iter_mut().min_by_key(|(_, visits)| *visits);
        let (place, visits) = next.expect("an unproven root has a move that is not lost");
        *visits += 1;
        *place
    }

    /// The place of the child to play, which is one that has been tried if any has.
    pub(super) fn best<A>(&mut self, root: &Node<A>, children: &[Node<A>]) -> usize {
        self.drop_lost(root, children);
        self.keep_best(MOST_CANDIDATES, root, children);
        let places = || self.candidates.iter().map(|&(place, _)| place);
        places().find(|&place| children[place].visits > 0).unwrap_or(self.candidates[0].0)
    }

    /// The priors, improved by the values that the search has found.
    pub(super) fn policy<A>(root: &Node<A>, children: &[Node<A>], shares: &mut Vec<f32>) {
        improved_logits(root, children, shares);
        softmax(shares);
    }

    /// Drops the candidates that are proven to lose. If none is left, picks anew from the rest.
    fn drop_lost<A>(&mut self, root: &Node<A>, children: &[Node<A>]) {
        self.candidates.retain(|&(place, _)| !children[place].is_lost());
        if self.candidates.is_empty() {
            let open = children.iter().positions(|child| !child.is_lost());
            self.candidates.extend(open.map(|place| (place, 0)));
            self.keep_best(MOST_CANDIDATES, root, children);
        }
    }

    /// Begins a phase with so many candidates, best first.
    fn keep_best<A>(&mut self, count: usize, root: &Node<A>, children: &[Node<A>]) {
        improved_logits(root, children, &mut self.logits);
        let score = |&(place, _): &(usize, u32)| self.noise[place] + self.logits[place];
        self.candidates.sort_by(|a, b| score(b).total_cmp(&score(a)));
        self.candidates.truncate(count);
        self.candidates.iter_mut().for_each(|(_, visits)| *visits = 0);
        self.visits_each = (self.phase / self.candidates.len() as u32).max(1);
    }
}

fn improved_logits<A>(root: &Node<A>, children: &[Node<A>], logits: &mut Vec<f32>) {
    let open = || children.iter().filter(|child| !child.is_lost());
    let prior = |child: &Node<A>| child.prior.max(f32::MIN_POSITIVE);

    // An untried child has a blend of the evaluator's value and of those that were tried.
    let (mut visits, mut most_visits, mut weight, mut sum) = (0, 0, 0.0, 0.0);
    for child in open().filter(|child| child.visits > 0) {
        (visits, most_visits) = (visits + child.visits, child.visits.max(most_visits));
        (weight, sum) = (weight + prior(child), sum + prior(child) * child.value);
    }
    let tried = if visits > 0 { visits as f32 * sum / weight } else { 0.0 };
    let untried = (root.estimate_after() + tried) / (visits + 1) as f32;
    let value = |child: &Node<A>| if child.visits > 0 { child.value } else { untried };

    let (least, most) = open().map(value).minmax().into_option().unwrap_or_default();
    // The floor on the range keeps normalisation from amplifying rounding errors.
    let scale = (VISITS_OFFSET + most_visits as f32) * VALUE_SCALE / (most - least).max(1e-4);
    logits.clear();
    logits.extend(children.iter().map(|child| match child.is_lost() {
        true => f32::NEG_INFINITY,
        false => libm::logf(prior(child)) + scale * (value(child) - least),
    }));
}
