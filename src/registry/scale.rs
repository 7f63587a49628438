//! A game's fixed scale of ratings, as `scripts/calibrate.py` writes it in `scales/`.

use serde::Deserialize;

use crate::spec::{Spec, names};

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Scale {
    /// With its version. Nothing about a scale changes once it is released.
    pub(crate) name: String,
    /// The spec of the only rules that it holds for, at a table of two.
    pub(crate) game: String,
    /// From the weakest.
    pub(crate) anchors: Vec<Anchor>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Anchor {
    /// The spec of a built-in player whose moves never change.
    pub(crate) player: String,
    pub(crate) rating: f64,
}

impl Scale {
    pub(super) fn built_in(text: &str) -> Scale {
        toml::from_str(text).expect("a built-in scale is well formed")
    }

    pub(super) fn rests_on(&self, player: &str) -> bool {
        self.anchors.iter().any(|anchor| names::same(Spec::new(&anchor.player).name, player))
    }
}
