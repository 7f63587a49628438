//! A scratch folder in which to run the real binary.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

pub const STRATEGIES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/strategies");

/// The interpreter's own folder comes first, as a version manager's shim is slow to start.
static PATH: LazyLock<String> = LazyLock::new(|| {
    let script =
        "import os, sys; print(os.path.dirname(sys.executable), os.environ['PATH'], sep=':')";
    let output =
        Command::new("python3").args(["-c", script]).output().expect("python3 is installed");
    String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
});

pub struct Sandbox(TempDir);

/// What a command left behind.
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// The player `bot`, which is `bot.py` with these hooks.
pub fn bot(hooks: &[&str]) -> String {
    format!("bot=cmd:python3 bot.py {}", shlex::try_join(hooks.iter().copied()).unwrap())
}

/// A Python function that plays the first legal action.
pub const FIRST: &str = "def choose(turn):\n    return turn.legal[0]\n";

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

impl Sandbox {
    /// It starts with `bot.py` in it.
    pub fn new() -> Sandbox {
        let sandbox = Sandbox(tempfile::tempdir().unwrap());
        sandbox.write("bot.py", include_str!("bot.py"));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Sandbox {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// `parlour` with `words`, which are split at spaces, and then `players`.
    pub fn command(&self, words: &str, players: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_parlour"));
        command.current_dir(self.0.path()).env("PATH", &*PATH).env_remove("PYTHONUNBUFFERED");
        command.args(words.split_whitespace()).args(players);
        command
    }

    pub fn run(&self, words: &str, players: &[&str]) -> Ran {
        let output = self.command(words, players).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// A seeded run into the folder `run`, on one thread unless `words` say otherwise.
    pub fn simulate(&self, words: &str, players: &[&str]) -> Ran {
        let threads = if words.contains("--threads") { "" } else { "--threads 1" };
        self.run(&format!("simulate {words} --seed 1 --out run --force {threads}"), players)
    }

    /// A column of the run's `games.csv`.
    pub fn column(&self, name: &str) -> Vec<String> {
        self.rows("run/games.csv").iter().map(|row| row[name].clone()).collect()
    }

    pub fn rows(&self, file: &str) -> Vec<HashMap<String, String>> {
        csv::Reader::from_path(self.path(file)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    /// Each entrant of the tournament in `folder`, with the reason if it is disqualified.
    pub fn reasons(&self, folder: &str) -> BTreeMap<String, String> {
        let rows = self.rows(&format!("{folder}/ratings.csv"));
        rows.iter().map(|row| (row["player"].clone(), row["reason"].clone())).collect()
    }

    /// The bytes of every file under `folder`, by its path from there.
    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let root = self.path(folder);
        let entries = walkdir::WalkDir::new(&root).into_iter().map(|it| it.unwrap().into_path());
        let files = entries.filter(|path| path.is_file());
        files.map(|it| (it.strip_prefix(&root).unwrap().into(), fs::read(&it).unwrap())).collect()
    }

    /// What the run's `run.json` records of its first player.
    pub fn first_player(&self) -> Value {
        serde_json::from_str::<Value>(&self.read("run/run.json")).unwrap()["players"][0].take()
    }

    /// What a bot has printed into its log, without the lines that say in which game.
    pub fn printed(&self, label: &str) -> String {
        let log = self.read(&format!("run/logs/{label}.log"));
        log.split_inclusive('\n').filter(|line| !line.starts_with("[parlour]")).collect()
    }

    pub fn json_lines(&self, name: &str) -> Vec<Value> {
        self.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Ran {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, part: &str) -> Ran {
        assert_has(&self.stdout, part);
        self
    }

    #[track_caller]
    pub fn complains(self, part: &str) -> Ran {
        assert_has(&self.stderr, part);
        self
    }
}
