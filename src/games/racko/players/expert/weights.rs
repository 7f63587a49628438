//! A trained network as a file.
//!
//! In order: [`MAGIC`]; the version, in two bytes; the number of rule sets, in one; six bytes for
//! each rule set; two for each weight; and the SHA-256 of all that. Numbers are little-endian.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use sha2::{Digest, Sha256};

use super::features::{JUDGE_ROWS, ROWS};
use super::network::{HEADS, Network, WIDTH};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::games::racko::Racko;

const MAGIC: &[u8; 14] = b"parlour expert";
const VERSION: u16 = 1;
/// Weights are stored as whole multiples of this.
const STEP: f32 = 1.0 / 2048.0;
/// More than any weights file holds.
const MOST_BYTES: u64 = 1 << 20;

/// The rule options that a network is trained for. It does not mind about the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct RuleSet([u8; 6]);

impl RuleSet {
    fn of(game: &Racko) -> RuleSet {
        let [seats, cards, run] = [game.seats(), game.cards(), game.run()].map(|count| count as u8);
        let [official, bonus, partners] =
            [game.target().is_some(), game.has_bonus(), game.has_partners()].map(u8::from);
        RuleSet([seats, cards, run, official, bonus, partners])
    }
}

impl fmt::Display for RuleSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [seats, cards, run, official, bonus, partners] = self.0;
        write!(f, "racko:cards={cards}")?;
        if run > 0 {
            write!(f, ",run={run}")?;
        }
        let flags =
            [(official, "rules=official"), (bonus, "bonus=true"), (partners, "partners=true")];
        flags
            .iter()
            .filter(|(on, _)| *on > 0)
            .try_for_each(|(_, option)| write!(f, ",{option}"))?;
        write!(f, " with {seats} seats")
    }
}

/// A network, and the rules that it was trained for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Weights {
    pub(super) network: Network,
    rule_sets: Vec<RuleSet>,
}

impl Weights {
    /// The most rule sets that a file can name.
    pub(crate) const MOST_RULE_SETS: usize = u8::MAX as usize;

    /// Rounds `network` as a file would, so that what is measured is what is saved.
    pub(super) fn new(network: &Network, games: &[Racko]) -> Weights {
        let mut rule_sets: Vec<RuleSet> = games.iter().map(RuleSet::of).collect();
        rule_sets.sort();
        rule_sets.dedup();
        Weights {
            network: from_steps(network.rows.len(), network.weights().map(to_steps)),
            rule_sets,
        }
    }

    /// The weights that ship for games of this kind.
    pub(super) fn built_in(game: &Racko) -> Result<Weights> {
        let bytes: &[u8] = match (game.has_bonus(), game.run(), game.target()) {
            (true, ..) => include_bytes!("trained/bonus.weights"),
            (false, 1.., _) => include_bytes!("trained/run.weights"),
            (false, 0, Some(_)) => include_bytes!("trained/official.weights"),
            (false, 0, None) if game.seats() > 2 => include_bytes!("trained/crowd.weights"),
            (false, 0, None) => include_bytes!("trained/simple.weights"),
        };
        Weights::from_bytes(bytes, ROWS)
            .map_err(|fault| Error::failed(format!("the built-in file {fault}")))
    }

    pub(crate) fn read(path: &Path) -> Result<Weights> {
        Weights::read_rows(path, ROWS)
    }

    /// Reads weights of the judge, which has more rows than the expert.
    pub(crate) fn read_judge(path: &Path) -> Result<Weights> {
        Weights::read_rows(path, JUDGE_ROWS)
    }

    fn read_rows(path: &Path, rows: usize) -> Result<Weights> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes))
            .map_err(|cause| Error::file("read", path, &cause))?;
        Weights::from_bytes(&bytes, rows)
            .map_err(|fault| Error::failed(format!("{} {fault}", path.display())))
    }

    /// Reads weights that must have been trained for `game`.
    pub(super) fn read_for(path: &Path, game: &Racko) -> Result<Weights> {
        let (weights, wanted) = (Weights::read(path)?, RuleSet::of(game));
        if weights.rule_sets.contains(&wanted) {
            return Ok(weights);
        }
        let trained: Vec<String> = weights.rule_sets.iter().map(RuleSet::to_string).collect();
        Err(Error::usage(format!(
            "{} was trained for other rules: {}, and not {wanted}; play those, or make weights for \
             these with 'parlour train'",
            path.display(),
            trained.join(" or ")
        )))
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes =
            [&MAGIC[..], &VERSION.to_le_bytes(), &[self.rule_sets.len() as u8]].concat();
        bytes.extend(self.rule_sets.iter().flat_map(|rules| rules.0));
        bytes.extend(self.network.weights().map(to_steps).flat_map(i16::to_le_bytes));
        bytes.extend(Sha256::digest(&bytes));
        bytes
    }

    /// A fault is worded to follow the file's name.
    pub(super) fn from_bytes(bytes: &[u8], rows: usize) -> Result<Weights, String> {
        let damaged = || "is damaged or cut short; copy it again, or train anew".to_owned();
        let foreign = "is not a weights file; name the .weights file that 'parlour train' wrote";
        let rest = bytes.strip_prefix(MAGIC).ok_or(foreign)?;
        let (&version, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
        let (body, checksum) = rest.split_last_chunk::<32>().ok_or_else(damaged)?;
        if Sha256::digest(&bytes[..bytes.len() - checksum.len()])[..] != checksum[..] {
            return Err(damaged());
        }
        let version = u16::from_le_bytes(version);
        if version != VERSION {
            return Err(format!(
                "has weights of version {version}, and this program reads version {VERSION}; \
                 train anew, or use the program that wrote it"
            ));
        }
        let (&count, body) = body.split_first().ok_or_else(damaged)?;
        let (rule_sets, weights) = body
            .split_at_checked(usize::from(count) * size_of::<RuleSet>())
            .filter(|(_, weights)| weights.len() == (rows + HEADS) * WIDTH * size_of::<i16>())
            .ok_or_else(damaged)?;
        Ok(Weights {
            network: from_steps(
                rows,
                weights.as_chunks().0.iter().copied().map(i16::from_le_bytes),
            ),
            rule_sets: rule_sets.as_chunks().0.iter().copied().map(RuleSet).collect(),
        })
    }
}

fn to_steps(weight: f32) -> i16 {
    (weight / STEP).round() as i16
}

fn from_steps(rows: usize, mut steps: impl Iterator<Item = i16>) -> Network {
    Network::from_weights(rows, || steps.next().map_or(0.0, |steps| f32::from(steps) * STEP))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::racko::players::testing::game;

    fn sample() -> Weights {
        let mut dice = crate::dice::Dice::new(1);
        let network = Network::from_weights(ROWS, || dice.fraction() as f32 * 8.0 - 4.0);
        Weights::new(&network, &[game("run=3", 4), game("rules=official", 2)])
    }

    #[test]
    fn weights_read_back_exactly() {
        assert!(Weights::from_bytes(&sample().to_bytes(), ROWS) == Ok(sample()));
    }

    #[test]
    fn a_changed_bit_or_a_missing_end_is_noticed() {
        let bytes = sample().to_bytes();
        for at in [MAGIC.len(), 16, 17, 30, bytes.len() / 2, bytes.len() - 1] {
            let mut changed = bytes.clone();
            changed[at] ^= 1;
            for bad in [&changed, &bytes[..at]] {
                assert!(
                    Weights::from_bytes(bad, ROWS).is_err_and(|fault| fault.contains("damaged"))
                );
            }
        }
    }

    #[test]
    fn a_sound_file_of_another_version_is_named_as_such() {
        let mut bytes = [&MAGIC[..], &[7, 0], b"whatever follows"].concat();
        bytes.extend(Sha256::digest(&bytes));
        assert!(Weights::from_bytes(&bytes, ROWS).is_err_and(|fault| fault.contains("version 7")));
    }
}
