//! Which modules may import which, read from the source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use itertools::Itertools;
use regex::Regex;
use walkdir::WalkDir;

/// A path from the crate's root, such as `games`, `racko`, `state`.
type Module = Vec<String>;

/// The code of each module, without its comments and tests.
struct Sources(BTreeMap<Module, String>);

impl Sources {
    fn read() -> Sources {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let files = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
        let source = |file: std::path::PathBuf| {
            let path = file.strip_prefix(&root).unwrap().with_extension("");
            let names = path.iter().map(|name| name.display().to_string());
            let module = names.filter(|name| name != "mod" && name != "lib").collect_vec();
            let text = fs::read_to_string(file).unwrap();
            let lines = text.lines().take_while(|line| *line != "mod tests {");
            (module, lines.map(|line| line.split("//").next().unwrap()).join("\n"))
        };
        let is_test =
            |name: &String| ["tests", "testing", "conformance", "main"].contains(&&**name);
        let sources = files.filter(|file| file.extension() == Some("rs".as_ref())).map(source);
        Sources(sources.filter(|(module, _)| !module.iter().any(is_test)).collect())
    }

    /// Every path into this crate that `module` spells, made absolute.
    fn paths(&self, module: &Module, pattern: &Regex) -> Vec<Module> {
        let mut paths = Vec::new();
        for (_, [stem, leaves]) in pattern.captures_iter(&self.0[module]).map(|it| it.extract()) {
            for leaf in leaves.split(['{', '}', ',', ' ', '\n']).filter(|it| !it.is_empty()) {
                let mut path = module.clone();
                for name in stem.split_terminator("::").chain(leaf.split("::")) {
                    match name {
                        "crate" => path.clear(),
                        "super" => drop(path.pop()),
                        "self" => {}
                        name => path.push(name.to_owned()),
                    }
                }
                paths.push(path);
            }
        }
        paths
    }

    /// Each pair of sibling modules of which the first imports the second.
    fn imports(&self) -> BTreeSet<(Module, Module)> {
        let pattern = Regex::new(r"((?:\w+::)+)(\{[^}]*\}|\w+)").unwrap();
        let paths: BTreeMap<_, _> =
            self.0.keys().map(|it| (it, self.paths(it, &pattern))).collect();
        // An item that a module passes on belongs to the child that defines it.
        let home = |path: &Module| {
            let module =
                |path: &Module| (0..=path.len()).rev().find(|&n| self.0.contains_key(&path[..n]));
            let mut path = path.clone();
            loop {
                let depth = module(&path).unwrap();
                let (parent, item) = (path[..depth].to_vec(), path.get(depth));
                let defines = |it: &&Module| {
                    it.last() == item && it.starts_with(&parent) && module(it) > Some(depth)
                };
                match paths[&parent].iter().find(defines) {
                    Some(original) => path.clone_from(original),
                    None => return parent,
                }
            }
        };
        let siblings = |from: &Module, to: Module| {
            let fork = from.iter().zip(&to).position(|(a, b)| a != b)?;
            Some((from[..=fork].to_vec(), to[..=fork].to_vec()))
        };
        let pairs = paths.iter().flat_map(|(from, all)| all.iter().map(move |to| (*from, to)));
        pairs.filter_map(|(from, to)| siblings(from, home(to))).collect()
    }
}

#[test]
fn a_module_imports_only_those_above_it() {
    let sources = Sources::read();
    let place = |module: &Module| sources.0[&vec![]].find(&format!("mod {};", module[0])).unwrap();
    let imports = sources.imports().into_iter().filter(|(from, _)| from.len() == 1).collect_vec();
    assert!(imports.contains(&(vec!["cli".into()], vec!["lab".into()])));
    let upward = imports.iter().filter(|(from, to)| place(to) > place(from)).collect_vec();
    assert!(upward.is_empty(), "{upward:?}");
}

#[test]
fn sibling_modules_import_each_other_only_where_they_share_a_type() {
    // Here several files add to one type.
    let shared = ["registry", "store", "games/connect4/solver"];
    let mut imports = Sources::read().imports();
    imports.retain(|(from, _)| !shared.iter().any(|it| from.join("/").starts_with(it)));
    // Whatever imports a module that imports nothing is no part of a circle.
    loop {
        let (count, importers) =
            (imports.len(), imports.iter().map(|it| it.0.clone()).collect_vec());
        imports.retain(|(_, to)| importers.contains(to));
        if imports.len() == count {
            break;
        }
    }
    assert!(imports.is_empty(), "{imports:?}");
}

#[test]
fn the_generic_modules_name_no_game() {
    let generic = ["stats", "players", "runner", "registry", "env", "store", "report", "lab"];
    let particular = [
        "advice",
        "analysis",
        "book",
        "decisions",
        "exploit",
        "grade",
        "labels",
        "mark",
        "mistakes",
        "review",
        "rounds",
        "solvable",
        "solve",
        "solver_pool",
        "train",
    ];
    let names_a_game = Regex::new(r"(?i)connect ?4|rack-?o|kaggle").unwrap();
    for (module, code) in Sources::read().0 {
        let names = module.iter().map(String::as_str).collect_vec();
        let is_generic = match names[..] {
            ["lab", part, ..] => !particular.contains(&part),
            [top, ..] => generic.contains(&top),
            [] => false,
        };
        assert!(!is_generic || !names_a_game.is_match(&code), "{module:?}");
    }
}
