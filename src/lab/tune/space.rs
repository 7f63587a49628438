//! A player's tunable parameters, as a point in the unit cube.

use std::ops::RangeInclusive;

use itertools::Itertools;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::registry::PlayerInfo;
use crate::spec::{Options, Param, names};

pub(super) struct Space {
    player: String,
    /// The options that are not tuned, and not at their defaults.
    fixed: Options,
    axes: Vec<Axis>,
}

struct Axis {
    name: &'static str,
    range: RangeInclusive<f64>,
    is_integer: bool,
    start: f64,
}

impl Space {
    /// Tunes the parameters named in `only`, or if there are none, all that can be tuned.
    pub(super) fn new(player: &PlayerInfo, params: &[Param], only: &[String]) -> Result<Space> {
        let axis = |param: &Param| {
            let start = player.options.get(param.name)?;
            let (range, is_integer) = (param.tunable_range()?, start.is_i64());
            Some(Axis { name: param.name, range, is_integer, start: start.as_f64()? })
        };
        let mut axes: Vec<Axis> = params.iter().filter_map(axis).collect();
        if axes.is_empty() {
            return Err(Error::usage(format!("{} has no parameter to tune", player.label))
                .suggest("'parlour list' shows the players that do"));
        }
        if let Some(name) =
            only.iter().find(|name| !axes.iter().any(|axis| names::same(axis.name, name)))
        {
            let mut tunable = axes.iter().map(|axis| axis.name);
            let fault = match params.iter().find(|param| names::same(param.name, name)) {
                Some(param) => format!(
                    "{} is not tuned; set it in the player's spec, and choose from: {}",
                    param.name,
                    tunable.join(", ")
                ),
                None => names::unknown("parameter to tune", name, tunable),
            };
            return Err(Error::usage(fault));
        }
        axes.retain(|axis| only.is_empty() || only.iter().any(|name| names::same(axis.name, name)));
        let is_fixed = |(name, value): &(String, Value)| {
            let is_default =
                |param: &Param| param.name == name && serde_json::json!(param.default) == *value;
            !params.iter().any(is_default) && axes.iter().all(|axis| axis.name != name)
        };
        let fixed = player.options.clone().into_iter().filter(is_fixed).collect();
        Ok(Space { player: player.name.clone(), fixed, axes })
    }

    pub(super) fn start(&self) -> Vec<f64> {
        let place = |axis: &Axis| {
            (axis.start - axis.range.start()) / (axis.range.end() - axis.range.start())
        };
        self.axes.iter().map(place).collect()
    }

    /// Every option that is not at its default, with those of `point` kept to a readable length.
    pub(super) fn options(&self, point: &[f64]) -> Options {
        let value = |(axis, place): (&Axis, &f64)| {
            let (low, high) = (*axis.range.start(), *axis.range.end());
            let exact = low + place * (high - low);
            let scale = libm::exp10(4.0 - libm::log10(high - low).ceil()).max(1.0).round();
            let value = match axis.is_integer {
                true => Value::from(exact.round().clamp(low, high) as i64),
                false => Value::from(((exact * scale).round() / scale).clamp(low, high)),
            };
            (axis.name.to_owned(), value)
        };
        self.axes.iter().zip(point).map(value).chain(self.fixed.clone()).collect()
    }

    pub(super) fn spec(&self, point: &[f64]) -> String {
        let pair = |(name, value): (String, Value)| match value {
            Value::String(text) => format!("{name}={text}"),
            other => format!("{name}={other}"),
        };
        format!("{}:{}", self.player, self.options(point).into_iter().map(pair).join(","))
    }
}
