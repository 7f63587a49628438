//! Each parser as a function of bytes, for `fuzz/run`. None may panic, whatever the bytes.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use sha2::{Digest, Sha256};

use crate::games::connect4::book::Book;
use crate::games::connect4::positions;
use crate::games::racko::Action;
use crate::lab::{Archive, RunRequest};
use crate::players::external::protocol;
use crate::registry::Registry;
use crate::report::html;
use crate::runner::Executor;
use crate::store::{Manifest, Summary, audit};
use crate::{Cancel, text};

static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::builtin);

/// Gives `bytes` to the parser called `name`, which may use the folder `scratch`.
pub fn parse(name: &str, bytes: &[u8], scratch: &Path) {
    let save = |file: &str, bytes: &[u8]| -> PathBuf {
        fs::write(scratch.join(file), bytes).expect("the scratch folder can be written");
        scratch.join(file)
    };
    match name {
        "specs" => specs(&text::decode(bytes)),
        "strategy" => specs(&format!("connect4\nrandom\n{}", save("a.toml", bytes).display())),
        "positions" => drop(positions::read_text(&text::decode(bytes), &Default::default())),
        "manifest" => manifest(&text::decode(bytes)),
        "games" => {
            save(
                "run.json",
                include_bytes!("../tests/data/runs/format-1/connect4-tournament/run.json"),
            );
            save("games.csv", bytes);
            save("summary.csv", bytes);
            games(scratch);
        }
        "replies" => drop(protocol::read_any(bytes, &[Action::DrawStock, Action::Discard])),
        // The right checksum is added, or no input would get past it.
        "book" => book([bytes, &crc32fast::hash(bytes).to_le_bytes()].concat()),
        "weights" => {
            let path = save("a.weights", &[bytes, &Sha256::digest(bytes)].concat());
            specs(&format!("racko\nslots\nexpert:weights={}", path.display()));
        }
        _ => panic!("there is no parser called {name}"),
    }
}

/// A game on the first line, and a player on each other.
fn specs(text: &str) {
    let mut lines = text.lines().map(str::to_owned);
    let request = RunRequest::new(lines.next().unwrap_or_default(), lines.collect());
    if let Ok(plan) = request.resolve(&crate::Context::new(&REGISTRY)) {
        let saved =
            serde_json::to_string(&Manifest::new(plan.clone())).expect("a manifest can be written");
        assert_eq!(Manifest::parse(&saved).map(|manifest| manifest.plan), Ok(plan));
    }
}

fn manifest(text: &str) {
    let Ok(manifest) = Manifest::parse(text) else { return };
    let summary = Summary::new(&manifest);
    assert!(html::page(&summary).to_html().ends_with("</html>\n"));
    assert!(!summary.to_string().contains('\x1b'));
    assert!(summary.sheets().iter().all(|(_, sheet)| sheet.to_json().is_array()));
    manifest.plan.empty_tally().merge(&manifest.tally);
}

fn games(folder: &Path) {
    static CREW: LazyLock<Executor> =
        LazyLock::new(|| Executor::new(Some(1), Cancel::default()).expect("one thread starts"));
    let archive = Archive::open(folder, &REGISTRY).expect("the manifest is sound");
    audit(folder, &Summary::new(&archive.manifest), &CREW.interrupt);
    let _ = archive.game(3, &CREW.interrupt);
    let _ = archive.export(&CREW, &(), &mut std::io::sink());
}

fn book(bytes: Vec<u8>) {
    if let Ok(book) = Book::from_bytes(bytes) {
        assert!(book.entries(book.depth()).count() <= book.positions());
    }
}

/// The fuzzer's first inputs, and every input that it has found a fault with.
#[test]
fn no_kept_input_upsets_its_parser() {
    let (scratch, mut inputs) = (tempfile::tempdir().unwrap(), 0);
    let entries = |folder: &Path| fs::read_dir(folder).unwrap().map(Result::unwrap);
    for parser in entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/fuzz")) {
        for input in entries(&parser.path()) {
            parse(
                parser.file_name().to_str().unwrap(),
                &fs::read(input.path()).unwrap(),
                scratch.path(),
            );
            inputs += 1;
        }
    }
    assert!(inputs >= 8);
}
