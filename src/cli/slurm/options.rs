//! The user's own options for `sbatch`, of which a few change what Parlour must do.

use std::ffi::OsString;

use crate::error::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Known {
    Array,
    Clusters,
    ErrorFile,
    JobName,
    Output,
    Wrap,
    Quiet,
    TestOnly,
    Wait,
}

/// Each with its letter, its name, and the shortest start of that name that `sbatch` accepts.
const KNOWN: [(Known, Option<char>, &str, &str); 9] = [
    (Known::Array, Some('a'), "array", "ar"),
    (Known::Clusters, Some('M'), "clusters", "cluster"),
    (Known::ErrorFile, Some('e'), "error", "er"),
    (Known::JobName, Some('J'), "job-name", "j"),
    (Known::Output, Some('o'), "output", "ou"),
    (Known::Wrap, None, "wrap", "wr"),
    (Known::Quiet, Some('Q'), "quiet", "qu"),
    (Known::TestOnly, None, "test-only", "te"),
    (Known::Wait, Some('W'), "wait", "wait"),
];

/// The letters that take no value, and so may have another option follow in the same word.
const SWITCHES: [char; 6] = ['H', 'O', 'Q', 's', 'v', 'W'];

pub(super) struct SbatchOptions(Vec<Given>);

/// A known option with its value, or any other word.
struct Given {
    known: Option<Known>,
    value: Option<String>,
    words: Vec<String>,
}

impl SbatchOptions {
    pub(super) fn parse(words: &[String]) -> Result<SbatchOptions> {
        let (mut words, mut given) = (words.iter().flat_map(|word| unbundle(word)), Vec::new());
        while let Some(word) = words.next() {
            let (known, attached) = recognise(&word).unzip();
            let (mut value, mut own_words) = (attached.flatten(), vec![word]);
            match known {
                Some(Known::Array) => {
                    return Err(Error::usage(
                        "--shards sets the job array, and --max-running throttles it; leave --array out",
                    ));
                }
                Some(Known::Wrap) => {
                    return Err(Error::usage("the command after -- is the job; leave --wrap out"));
                }
                None | Some(Known::Quiet | Known::TestOnly | Known::Wait) => {}
                Some(_) if value.is_some() => {}
                Some(_) => {
                    let missing =
                        || Error::usage(format!("sbatch's {} needs a value", own_words[0]));
                    value = Some(words.next().ok_or_else(missing)?);
                    own_words.extend(value.clone());
                }
            }
            given.push(Given { known, value, words: own_words });
        }
        Ok(SbatchOptions(given))
    }

    pub(super) fn has(&self, option: Known) -> bool {
        self.0.iter().any(|given| given.known == Some(option))
    }

    /// The last one counts.
    pub(super) fn value(&self, option: Known) -> Option<&str> {
        self.0.iter().rfind(|given| given.known == Some(option))?.value.as_deref()
    }

    /// The options to pass to sbatch. Parlour handles `--quiet` and `--wait` itself, since it needs
    /// sbatch to print each job's id at once.
    pub(super) fn words(&self, with_clusters: bool) -> impl Iterator<Item = String> {
        let is_passed = move |given: &&Given| match given.known {
            Some(Known::Quiet | Known::Wait) => false,
            Some(Known::Clusters) => with_clusters,
            _ => true,
        };
        self.0.iter().filter(is_passed).flat_map(|given| given.words.clone())
    }
}

/// Splits `-HQMb` into `-H`, `-Q` and `-Mb`.
fn unbundle(word: &str) -> Vec<String> {
    match word.strip_prefix('-').and_then(|letters| letters.strip_prefix(SWITCHES)) {
        None | Some("") => vec![word.to_owned()],
        Some(rest) => [vec![word[..2].to_owned()], unbundle(&format!("-{rest}"))].concat(),
    }
}

/// The option that `word` names, and any value in the same word.
fn recognise(word: &str) -> Option<(Known, Option<String>)> {
    KNOWN.into_iter().find_map(|(known, letter, name, shortest)| {
        let value = match word.strip_prefix("--") {
            Some(long) => {
                let (start, value) = long.split_once('=').unzip();
                let start = start.unwrap_or(long);
                (start.starts_with(shortest) && name.starts_with(start)).then_some(value)?
            }
            None => {
                Some(word.strip_prefix('-')?.strip_prefix(letter?)?).filter(|it| !it.is_empty())
            }
        };
        Some((known, value.map(str::to_owned)))
    })
}

/// Marks each word of a `slurm` command that is meant for sbatch, as clap cannot pass unknown
/// options through.
pub(in crate::cli) fn mark_sbatch_options(mut words: Vec<OsString>) -> Vec<OsString> {
    let is_quiet = |word: &OsString| word == "-q" || word == "--quiet";
    let mut rest = words.iter_mut().skip(1).skip_while(|word| is_quiet(word));
    if rest.next().is_some_and(|command| command == "slurm") {
        while let Some(word) = rest.next().filter(|word| *word != "--") {
            match word.to_string_lossy().as_ref() {
                "--shards" | "--max-running" => drop(rest.next()),
                "--print" | "--wait" | "--quiet" | "--help" | "-h" => {}
                own if own.starts_with("--shards=") || own.starts_with("--max-running=") => {}
                other => *word = format!("--sbatch={other}").into(),
            }
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn parse(line: &str) -> SbatchOptions {
        SbatchOptions::parse(&line.split(' ').map(str::to_owned).collect_vec()).unwrap()
    }

    #[test]
    fn an_option_is_known_however_getopt_lets_it_be_written() {
        for line in ["-o x", "-ox", "--output=x", "--out x", "-vo x", "-o y -Hox"] {
            assert_eq!(parse(line).value(Known::Output), Some("x"), "{line}");
        }
        let others = parse("--open-mode=append --cluster-constraint=x --wait-all-nodes=1 -pQ -q Q");
        assert!(others.0.iter().all(|given| given.known.is_none()));
    }

    #[test]
    fn what_would_hide_or_delay_the_id_is_not_passed_on() {
        let options = parse("-HQ -W --qui -M a,b -c 4");
        assert_eq!(options.words(true).join(" "), "-H -M a,b -c 4");
        assert_eq!(options.words(false).join(" "), "-H -c 4");
    }
}
