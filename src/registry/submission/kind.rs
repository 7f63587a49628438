//! Works out which of a submission's files is the bot, and of what kind.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Deserialize;

use super::workshop::{Workshop, as_argument, has_extension};
use crate::error::{Error, Result};
use crate::players::adapter::{Adapter, Function};
use crate::spec::names;

/// If a submission holds several bots, one with a name from this list is preferred.
const USUAL_NAMES: [&str; 4] = ["main", "bot", "agent", "index"];
pub(super) const SOURCES: [&str; 8] = ["py", "java", "c", "js", "mjs", "cjs", "toml", "gz"];
const JAVASCRIPT: [&str; 3] = ["js", "mjs", "cjs"];

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Strategy,
    Agent(&'static Adapter),
    Python,
    Java,
    JavaScript,
    C,
    Executable,
}

impl Kind {
    pub(super) fn in_words(self) -> &'static str {
        match self {
            Kind::Strategy => "a strategy file",
            Kind::Agent(adapter) => adapter.subject,
            Kind::Python => "a Python program",
            Kind::Java => "a Java program",
            Kind::JavaScript => "a JavaScript program",
            Kind::C => "a C program",
            Kind::Executable => "an executable",
        }
    }
}

/// What `outline.py` tells of a file.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Outline {
    error: Option<String>,
    is_program: bool,
    functions: Vec<Function>,
    imports: Vec<PathBuf>,
}

/// A file that may be the bot. One that does not compile has no kind.
type Candidate<'a> = (&'a PathBuf, Result<Kind>);

impl Workshop<'_> {
    /// The bot's file and kind. A strategy file says what to run, so it goes before any source, and
    /// source goes before an executable, which may be a stale build of it.
    pub(super) fn find_bot(&self, adapters: &[&'static Adapter]) -> Result<(PathBuf, Kind)> {
        let is_strategy = |text: &str| {
            let keys = ["player", "command"].into_iter().chain(adapters.iter().map(|it| it.name));
            let lines = text.lines().take_while(|line| !line.starts_with('['));
            let given = lines.filter_map(|line| Some(line.split_once('=')?.0.trim()));
            self.files.len() == 1 || given.cartesian_product(keys).any(|(a, b)| names::same(a, b))
        };
        let mut candidates = self.candidates(&["toml"], Kind::Strategy, is_strategy);
        if candidates.is_empty() {
            candidates = self.python_candidates(adapters)?;
            candidates.extend(self.candidates(&["java"], Kind::Java, defines_main));
            candidates.extend(self.candidates(&["c"], Kind::C, defines_main));
            let is_alone = candidates.is_empty() && self.files_of(&JAVASCRIPT).len() == 1;
            let is_program = |text: &str| is_alone || text.contains("stdin");
            candidates.extend(self.candidates(&JAVASCRIPT, Kind::JavaScript, is_program));
        }
        if candidates.is_empty() {
            let files = self.files.iter().filter(|file| self.is_executable(file));
            candidates.extend(files.map(|file| (file, Ok(Kind::Executable))));
        }
        let (file, kind) = choose(candidates)?.ok_or_else(|| self.why_no_bot(adapters))?;
        Ok((file.clone(), kind?))
    }

    fn candidates(
        &self,
        extensions: &[&str],
        kind: Kind,
        is_bot: impl Fn(&str) -> bool,
    ) -> Vec<Candidate<'_>> {
        let files = self.files_of(extensions).into_iter();
        files.filter(|file| is_bot(&self.text(file))).map(|file| (file, Ok(kind))).collect()
    }

    fn python_candidates(&self, adapters: &[&'static Adapter]) -> Result<Vec<Candidate<'_>>> {
        let files = self.files_of(&["py"]);
        if files.is_empty() {
            return Ok(Vec::new());
        }
        let script = ["-I", "-S", "-X", "utf8", "-c", include_str!("outline.py")].map(Into::into);
        let arguments = script.into_iter().chain(files.iter().map(|file| as_argument(file)));
        let lines = self.run(self.launch("python3", arguments, &self.folder)?, None)?;
        let outlines = lines.iter().map(|line| serde_json::from_slice(line).unwrap_or_default());

        let kind = |file: &Path, outline: &Outline| {
            let suits = |adapter: &&Adapter| outline.functions.iter().any(adapter.recognises);
            match &outline.error {
                Some(error) => Some(Err(does_not_compile(file, Error::failed(error)))),
                None if outline.is_program => Some(Ok(Kind::Python)),
                None => adapters.iter().copied().find(suits).map(|it| Ok(Kind::Agent(it))),
            }
        };
        let (mut candidates, mut helpers) = (Vec::new(), Vec::new());
        for (file, outline) in files.into_iter().zip(outlines) {
            if let Some(kind) = kind(file, &outline) {
                candidates.push((file, kind));
                helpers.extend(outline.imports);
            }
        }
        // A file that does not compile matters only if it may be the bot.
        let has_sound_bot = candidates.iter().any(|(_, kind)| kind.is_ok());
        candidates.retain(|(file, kind)| match kind {
            _ if has_usual_name(file) => true,
            Ok(Kind::Python) => true,
            Ok(_) => !helpers.contains(file),
            Err(_) => !has_sound_bot,
        });
        Ok(candidates)
    }

    /// Goes by the magic number, since copying or archiving may lose or add the execute permission.
    fn is_executable(&self, file: &Path) -> bool {
        const MAGIC: [&[u8]; 4] = [b"\x7fELF", b"#!", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
        let mut start = [0; 4];
        let read = File::open(self.folder.join(file)).and_then(|mut it| it.read_exact(&mut start));
        read.is_ok()
            && MAGIC.iter().any(|magic| start.starts_with(magic))
            && !has_extension(file, &["py", "so", "dylib", "o", "class"])
    }

    fn why_no_bot(&self, adapters: &[&'static Adapter]) -> Error {
        let first = |extensions: &[&str]| self.files_of(extensions).first().map(|it| it.display());
        let agents = adapters.iter().map(|adapter| adapter.subject).join(", ");
        Error::failed(if let Some(file) = first(&["py"]) {
            format!("{file} is none of these: {agents}, or a program that answers \"ready\"")
        } else if let Some(file) = first(&["java", "c"]) {
            format!("{file} has no main function")
        } else if let Some(file) = first(&JAVASCRIPT) {
            format!("{file} does not read process.stdin")
        } else if let Some(file) = first(&["zip", "7z", "rar", "tar", "gz"]) {
            format!("{file} is an archive, and must be unpacked into a folder")
        } else if let Some(file) = self.files.first() {
            format!(
                "{} is not a strategy file, an executable, or Python, Java, JavaScript or C",
                file.display()
            )
        } else {
            "it is empty".to_owned()
        })
    }
}

/// The only candidate, or else the only one of those nearest the top that has a usual name.
fn choose(mut candidates: Vec<Candidate<'_>>) -> Result<Option<Candidate<'_>>> {
    let depth = |file: &Path| file.strip_prefix("src").unwrap_or(file).components().count();
    let folders = candidates.iter().map(|(file, _)| file.parent()).unique().count();
    let least = candidates.iter().map(|(file, _)| depth(file)).min();
    // A usual name does not settle it when the candidates lie in several subfolders.
    let is_usual = |(file, _): &Candidate<'_>| {
        has_usual_name(file) && Some(depth(file)) == least && (least == Some(1) || folders == 1)
    };
    if let Ok(usual) = candidates.iter().positions(is_usual).exactly_one() {
        return Ok(Some(candidates.swap_remove(usual)));
    }
    if candidates.len() <= 1 {
        return Ok(candidates.pop());
    }
    let files = candidates.iter().take(4).map(|(file, _)| file.display()).join(", ");
    let more = if candidates.len() > 4 { " and more" } else { "" };
    Err(Error::failed(format!(
        "it is unclear which is the bot, of {files}{more}; keep one, or call just one of them main"
    )))
}

pub(super) fn has_usual_name(file: &Path) -> bool {
    file.file_stem().is_some_and(|it| USUAL_NAMES.iter().any(|name| it.eq_ignore_ascii_case(name)))
}

/// Whether Java or C source has a `main(` outside its comments.
pub(super) fn defines_main(source: &str) -> bool {
    let is_main = |line: &str| {
        let head = line.split('(').rev().skip(1);
        head.filter_map(|it| it.split_whitespace().next_back()).any(|word| word == "main")
    };
    code_lines(source).any(is_main)
}

/// The lines of Java or C source, without those that are plainly comments.
pub(super) fn code_lines(source: &str) -> impl Iterator<Item = &str> {
    let lines = source.lines().map(|line| line.split("//").next().unwrap_or_default().trim());
    lines.filter(|line| !line.starts_with('*') && !line.starts_with("/*"))
}

pub(super) fn does_not_compile(file: &Path, error: Error) -> Error {
    match error.is_interrupted() {
        true => error,
        false => error.within(format!("{} does not compile", file.display())),
    }
}
