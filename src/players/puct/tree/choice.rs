//! What a finished search comes to: an action, a policy and a value.

use bytemuck::NoUninit;

use super::{ROOT, Tree};
use crate::dice::Dice;
use crate::game::{Encode, PerfectInformation};
use crate::players::puct::halving::Halving;
use crate::players::puct::node::Node;
use crate::players::puct::noise::{gumbel, normalise};

impl<G: PerfectInformation + Encode<Number: NoUninit>> Tree<G> {
    /// The action to play, once the search is over.
    pub(crate) fn choose(&mut self, dice: &mut Dice) -> G::Action {
        self.share_out();
        let (root, temperature) = (&self.nodes[ROOT], self.temperature());
        let children = &self.nodes[root.range()];
        if self.search.gumbel && root.proof().is_none() {
            return children[self.halving.best(root, children)].action;
        }
        // The Gumbel-max trick: the argmax of noisy logarithms samples in proportion to the shares.
        let scored = children.iter().zip(&self.shares).filter(|(_, share)| **share > 0.0).map(
            |(child, &share)| {
                let noise = if temperature > 0.0 { temperature * gumbel(dice) } else { 0.0 };
                ((libm::logf(share) + noise, child.value, child.prior), child.action)
            },
        );
        let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best });
        best.expect("some action has a share").1
    }

    /// After [`choose`](Tree::choose), each legal action with its share of the search's policy.
    pub(crate) fn policy(&self) -> impl Iterator<Item = (G::Action, f32)> {
        self.children(ROOT).iter().map(|child| child.action).zip(self.shares.iter().copied())
    }

    /// After [`choose`](Tree::choose), the search's value for the seat that is to move.
    pub(crate) fn value(&self) -> f32 {
        let root = &self.nodes[ROOT];
        if !self.search.gumbel || root.proof().is_some() {
            return root.value_after();
        }
        // Halving visits bad moves as often as good ones, so the root's mean would be too low.
        let tried = self.children(ROOT).iter().zip(&self.shares).filter(|(it, _)| it.visits > 0);
        let changes = tried.map(|(child, share)| share * (child.value - root.estimate_after()));
        (root.estimate_after() + changes.sum::<f32>()).clamp(-1.0, 1.0)
    }

    /// Works out the policy. A proof counts for more than any number of visits.
    fn share_out(&mut self) {
        let root = &self.nodes[ROOT];
        let children = &self.nodes[root.range()];
        if self.search.gumbel && root.proof().is_none() {
            return Halving::policy(root, children, &mut self.shares);
        }
        let best = root.proof().and(children.iter().filter_map(Node::proof).max());
        let is_any_tried = children.iter().any(|child| child.visits > 0 && !child.is_lost());
        self.shares.clear();
        self.shares.extend(children.iter().map(|child| match best {
            Some(_) => f32::from(child.proof() == best),
            None if child.is_lost() => 0.0,
            None if is_any_tried => child.visits as f32,
            None => child.prior.max(f32::MIN_POSITIVE),
        }));
        normalise(&mut self.shares);
    }
}
