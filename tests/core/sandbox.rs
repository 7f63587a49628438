//! Runs the real binary in a folder of its own.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub struct Sandbox(TempDir);

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

pub type Edit<'a> = &'a dyn Fn(&str) -> String;

pub type Row = HashMap<String, String>;

impl Sandbox {
    pub fn new() -> Sandbox {
        Sandbox(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `parlour` with `words`, split as a shell would.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_parlour"));
        command.args(shlex::split(words).unwrap()).current_dir(self.0.path());
        command
    }

    pub fn run(&self, words: &str) -> Ran {
        Ran::from(self.command(words).output().unwrap())
    }

    /// Runs a line of shell, in which `$0` is the binary.
    pub fn shell(&self, line: &str) -> Ran {
        let mut shell = Command::new("bash");
        shell.args(["-c", line, env!("CARGO_BIN_EXE_parlour")]).current_dir(self.0.path());
        Ran::from(shell.output().unwrap())
    }

    #[track_caller]
    pub fn ok(&self, words: &str) -> Ran {
        let ran = self.run(words);
        assert_eq!(ran.status, Some(0), "{words}\n{}", ran.err);
        ran
    }

    #[track_caller]
    pub fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{words} --format json")).out).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, words: &str, status: i32, message: &str) {
        let ran = self.run(words);
        assert!(ran.err.contains(message), "{words}\nexpected: {message}\nfound: {}", ran.err);
        assert_eq!(ran.status, Some(status), "{words}\n{}", ran.err);
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Replaces the text of a file by what `change` makes of it.
    pub fn edit(&self, name: &str, change: impl FnOnce(&str) -> String) {
        let text = self.read(name);
        let changed = change(&text);
        assert_ne!(changed, text, "the edit of {name} changes nothing");
        self.write(name, changed);
    }

    /// Saves each CSV file of a run again as a continental spreadsheet would.
    pub fn resave(&self, folder: &str) {
        for name in ["games", "summary", "seats", "lengths"] {
            let resaved =
                |text: &str| text.replace(',', ";").replace('.', ",").replace('\n', "\r\n");
            self.edit(&format!("{folder}/{name}.csv"), |text| format!("\u{feff}{}", resaved(text)));
        }
    }

    pub fn rows(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    pub fn manifest(&self, folder: &str) -> Value {
        serde_json::from_str(&self.read(&format!("{folder}/run.json"))).unwrap()
    }

    /// Asserts that two run folders hold the same CSV files, byte for byte.
    #[track_caller]
    pub fn assert_same_csv(&self, folder: &str, other: &str) {
        let files = |folder| -> BTreeMap<_, _> {
            let paths = fs::read_dir(self.path(folder)).unwrap().map(|entry| entry.unwrap().path());
            let csv = paths.filter(|path| path.extension().is_some_and(|it| it == "csv"));
            csv.map(|path| (path.file_name().unwrap().to_owned(), fs::read(&path).unwrap()))
                .collect()
        };
        let (ours, theirs) = (files(folder), files(other));
        assert!(
            ours.len() >= 3 && ours.keys().eq(theirs.keys()),
            "{:?}",
            (ours.keys(), theirs.keys())
        );
        for (name, bytes) in ours {
            assert!(bytes == theirs[&name], "{name:?} differs between {folder} and {other}");
        }
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Ran {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

#[track_caller]
pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}
