//! A Kaggle submission, as a folder or an archive, runs unchanged.

use flate2::Compression;
use flate2::write::GzEncoder;
use tar::{EntryType, Header};

use crate::sandbox::{Ran, Sandbox};

/// Each way of reading a file gives a 1, and only if all do is the winning column chosen.
const SUBMISSION: [(&str, &str); 4] = [
    (
        "main.py",
        "import os, pathlib, subprocess, sys
HOME = os.path.join('/', 'kaggle_simulations', 'agent')
sys.path.insert(0, HOME + '/lib')
import brain
def agent(obs):
    import late
    ones = [brain.ONE, late.ONE, open(f'{HOME}/data/one').read(), len(os.listdir(HOME + '/data')),
        pathlib.Path(HOME, 'data', 'one').read_text(), os.path.isdir('/kaggle_simulations')]
    return sum(map(int, ones)) - 6",
    ),
    (
        "lib/brain.py",
        "import subprocess
ONE = subprocess.check_output(['cat', '/kaggle_simulations/agent/data/one'])",
    ),
    ("lib/late.py", "ONE = 1"),
    ("data/one", "1"),
];

/// A header with any name at all, which the library's own setters would refuse.
fn header(name: &str, kind: EntryType, size: u64, link: &str) -> Header {
    let mut header = Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.as_old_mut().linkname[..link.len()].copy_from_slice(link.as_bytes());
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_mode(0o644);
    header.set_cksum();
    header
}

fn archive(files: &[(&str, &str)], last: Option<Header>) -> Vec<u8> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (name, text) in files {
        let header = header(name, EntryType::Regular, text.len() as u64, "");
        archive.append(&header, text.as_bytes()).unwrap();
    }
    last.inspect(|header| archive.append(header, &[][..]).unwrap());
    archive.into_inner().unwrap().finish().unwrap()
}

/// Plays one move, with the sandbox's `tmp` for temporary files, which must be left empty.
fn play(sandbox: &Sandbox, agent: &str) -> Ran {
    std::fs::create_dir_all(sandbox.path("tmp")).unwrap();
    let words = "simulate connect4:from=121213 --games 1 --seats fixed --out run --force";
    let mut command = sandbox.command(words, &[agent, "random"]);
    let output = command.env("TMPDIR", sandbox.path("tmp")).output().unwrap();
    assert_eq!(sandbox.path("tmp").read_dir().unwrap().count(), 0);
    let stderr = String::from_utf8(output.stderr).unwrap();
    Ran { status: output.status.code(), stdout: String::new(), stderr }
}

#[test]
fn a_folder_and_an_archive_find_their_files_where_kaggle_puts_them() {
    let sandbox = Sandbox::new();
    for (name, text) in SUBMISSION {
        sandbox.write(&format!("my agent/{name}"), text);
    }
    let link = header("./lib/same.py", EntryType::Symlink, 0, "late.py");
    sandbox.write("submission.tar (1).gz", archive(&SUBMISSION, Some(link)));
    sandbox.write("a.toml", "kaggle = 'my agent/:agent'");
    for agent in ["kaggle:my agent", "kaggle:submission.tar (1).gz", "a.toml"] {
        play(&sandbox, agent).exits(0);
        assert_eq!(sandbox.column("moves"), ["ababaca"], "{agent}");
    }
}

#[test]
fn an_archive_that_is_unsafe_too_large_or_damaged_is_refused() {
    let sandbox = Sandbox::new();
    let main = [("main.py", "agent = lambda: 0")];
    let with = |name, kind, size, link| archive(&main, Some(header(name, kind, size, link)));
    let (whole, outside) = (archive(&main, None), sandbox.path("escaped"));
    for (bytes, complaint) in [
        (with("../escaped", EntryType::Regular, 0, ""), "'../escaped' has, or links to, a path"),
        (with(outside.to_str().unwrap(), EntryType::Directory, 0, ""), "outside its folder"),
        (with("up", EntryType::Symlink, 0, ".."), "outside its folder"),
        (with("twin", EntryType::Link, 0, "../../bot.py"), "outside its folder"),
        (with("big", EntryType::Regular, 2 << 30, ""), "more than 1 GiB"),
        (whole[..whole.len() - 4].to_vec(), "cannot unpack a.tar.gz"),
        (archive(&[("v2/main.py", "")], None), "has main.py in the folder v2"),
        (archive(&[("agent.py", "")], None), "a.tar.gz has no main.py"),
        (b"PK\x03\x04".to_vec(), "is not compressed with gzip"),
    ] {
        play(sandbox.write("a.tar.gz", bytes), "kaggle:a.tar.gz").exits(1).complains(complaint);
        assert!(!outside.exists());
    }
}
