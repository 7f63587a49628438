//! Runs `parlour play` for a user whose home is a temporary folder.

use std::fs;
use std::io::{BufRead, BufReader, Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub const MENU: &str = "\
Welcome to connect 4
--------------------
1. Play Game
2. Display High Scores
3. Quit
Please enter your choice:";

/// Two people at Connect 4, of whom the first named is white.
pub const TWO_PEOPLE: &str = "connect4 --vs human --first --seed 1 --scores scores.json";

/// What [`TWO_PEOPLE`] type from the menu to play `moves`.
pub fn game(white: &str, red: &str, moves: &str) -> String {
    let moves: String = moves.chars().flat_map(|column| [column, '\n']).collect();
    format!("1\n{white}\n{red}\n{moves}")
}

/// A game that `white` wins with four discs.
pub fn quick_win(white: &str) -> String {
    game(white, "Loser", "1212121")
}

/// The words after `parlour play` of the command that `out` gives for taking a game up again.
#[track_caller]
pub fn resumption(out: &str) -> &str {
    out.lines().find_map(|line| line.strip_prefix("  parlour play ")).expect(out)
}

pub struct Home(TempDir);

pub struct Transcript {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Home {
    pub fn new() -> Home {
        Home(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// `parlour play` with `words`, split as a shell would.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_parlour"));
        command.arg("play").args(shlex::split(words).unwrap()).current_dir(self.0.path());
        command.env("HOME", self.0.path()).env("XDG_DATA_HOME", self.path("data"));
        command.env("TERM", "xterm");
        for switch in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
            command.env_remove(switch);
        }
        command
    }

    /// A sitting at which `input` is all that is typed.
    pub fn attempt(&self, words: &str, input: impl AsRef<[u8]>) -> Transcript {
        let mut typed = tempfile::tempfile().unwrap();
        typed.write_all(input.as_ref()).and_then(|()| typed.rewind()).unwrap();
        let output = self.command(words).stdin(typed).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let status = output.status.code();
        Transcript { status, out: text(output.stdout), err: text(output.stderr) }
    }

    /// As [`Home::attempt`], and it must end well.
    #[track_caller]
    pub fn sit(&self, words: &str, input: impl AsRef<[u8]>) -> Transcript {
        let transcript = self.attempt(words, input);
        assert_eq!(transcript.status, Some(0), "{words}\n{}", transcript.err);
        transcript
    }

    /// A sitting over pipes, at which `answer` sees each line and may type one back.
    #[track_caller]
    pub fn converse(&self, words: &str, mut answer: impl FnMut(&str) -> Option<String>) -> String {
        const MOST_LINES: usize = 50_000;
        let mut command = self.command(words);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut keyboard = child.stdin.take().unwrap();
        let mut seen = String::new();
        for line in BufReader::new(child.stdout.take().unwrap()).lines().take(MOST_LINES) {
            let line = line.unwrap();
            if let Some(typed) = answer(&line) {
                writeln!(keyboard, "{typed}").unwrap();
            }
            seen.extend([&line, "\n"]);
        }
        drop(keyboard);
        assert!(child.wait().unwrap().success(), "{words}\n{seen}");
        seen
    }

    /// The rows of the table that `scores.json` gives, without their padding.
    pub fn table(&self) -> Vec<String> {
        let out = self.sit(TWO_PEOPLE, "2\n").out;
        let rows = out.lines().filter_map(|line| line.rsplit_once('|')).skip(1);
        rows.map(|(name, score)| format!("{} |{score}", name.trim_end())).collect()
    }
}

#[track_caller]
pub fn assert_has(text: &str, expected: &str) {
    assert!(text.contains(expected), "expected:\n{expected}\nin:\n{text}");
}

/// Lines that no question accepts.
pub fn nonsense() -> Vec<Vec<u8>> {
    let texts = ["x", "4x", "0", "11", "-1", "1 2", "99999999999999999999999", "\x1b[2J", "\0"];
    let mut lines = Vec::from(texts.map(Vec::from));
    lines.extend([b"\xff\xfe4".to_vec(), vec![b'1'; 1 << 20]]);
    lines
}

/// Asserts that each of `lines`, typed between `before` and `after`, adds one complaint that
/// holds `allowed`, and the question again, and changes nothing else.
#[track_caller]
pub fn assert_refused(words: &str, [before, after]: [&str; 2], lines: &[Vec<u8>], allowed: &str) {
    let smooth = Home::new().sit(words, [before, after].concat()).out;
    let typed = [before.as_bytes(), &lines.join(&b'\n'), b"\n", after.as_bytes()].concat();
    let bumpy = Home::new().sit(words, typed).out;
    let mut shown: Vec<&str> = bumpy.lines().collect();
    let first = shown.iter().position(|line| line.contains(allowed)).expect(&bumpy);
    let question = shown[first - 1];
    let added: Vec<&str> = shown.drain(first..first + 2 * lines.len()).collect();
    for pair in added.chunks(2) {
        assert!(pair[0].contains(allowed) && pair[0].len() < 200, "{pair:?}");
        assert!(!pair[0].contains(char::is_control), "{pair:?}");
        assert_eq!(pair[1], question);
    }
    assert_eq!(shown, smooth.lines().collect::<Vec<_>>());
}
