//! Runs the commands that the README, the docs and `--help` show.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::sandbox::Sandbox;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Commands that take minutes or need more software. Only their flags are checked.
const TOO_HEAVY: [&str; 6] =
    ["book build", "book verify", "--also", "openspiel", "--wait", "millis="];

/// Its commands need bubblewrap and the tools of four languages.
const CLASS_GUIDE: &str = "docs/guides/run-a-class.md";

/// A hundredth of any large `--games` or `--positions`, so that the same command runs quickly.
fn scaled_down(line: &str) -> String {
    let scale = |(flag, word): (&str, &str)| {
        let count = word.replace('k', "e3").replace('M', "e6").parse::<f64>();
        match (flag, count) {
            ("--games" | "--positions", Ok(count)) => {
                (count / 100.0).clamp(10.0, 4000.0).round().to_string()
            }
            _ => word.to_owned(),
        }
    };
    let scaled = [""].into_iter().chain(line.split(' ')).tuple_windows().map(scale).join(" ");
    match line.split(' ').nth(1) {
        Some("tune") if !line.contains("--games") => scaled + " --games 4000",
        Some("tournament" | "simulate" | "train") if !line.contains("--games") => {
            scaled + " --games 10"
        }
        Some("rate") if !line.contains("--games") => scaled + " --games 100",
        Some("analyse" | "grade") if line.contains(" racko") => scaled + " --worlds 30",
        Some("grade" | "exploit") if !line.contains("--positions") && !line.contains("--file") => {
            scaled + " --positions 10"
        }
        _ => scaled,
    }
}

/// Runs the commands of `page` in order, and counts them.
fn follow(page: &Path, sandbox: &Sandbox) -> usize {
    let (source, text) = (page.display(), fs::read_to_string(page).unwrap());
    let text = text.replace("\\\n", " ").replace("; do\n", "; do").replace("\ndone\n", "; done\n");
    let blocks = text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    std::os::unix::fs::symlink(format!("{ROOT}/strategies"), sandbox.path("strategies")).unwrap();
    sandbox.write("class.txt", "ann=random\nbo=easy\n");
    sandbox.write("positions.txt", "4455\n");
    let run = |line: &&str| {
        let line = line.split(" #").next().unwrap().trim();
        let line = line.trim_start_matches("time ").replace("cargo run --release --", "parlour");
        let line = match TOO_HEAVY.iter().any(|heavy| line.contains(heavy)) {
            true => format!("{} --help", line.split(" -- ").next().unwrap().replace('$', "")),
            false => scaled_down(&line),
        };
        let ran = sandbox.shell(&format!("set -o pipefail; parlour() {{ \"$0\" \"$@\"; }}; export HOME=$PWD XDG_DATA_HOME=$PWD; {line}"));
        assert_eq!(ran.status, Some(0), "{source}: {line}\n{}", ran.err);
    };
    let is_ours = |line: &&str| {
        !["scripts/", "cargo install", "cargo bench", "--example", "python examples", "pip "]
            .iter()
            .any(|it| line.contains(it))
    };
    blocks.flat_map(str::lines).filter(is_ours).inspect(run).count()
}

fn pages() -> Vec<PathBuf> {
    let docs = walkdir::WalkDir::new(format!("{ROOT}/docs")).into_iter();
    let docs = docs.map(|entry| entry.unwrap().into_path());
    docs.filter(|path| path.extension().is_some_and(|it| it == "md"))
        .chain(["README.md", "results/reference/README.md"].map(|name| Path::new(ROOT).join(name)))
        .collect()
}

#[test]
fn the_commands_in_the_readme_and_the_docs_work() {
    let pages = pages().into_iter().filter(|page| !page.ends_with(CLASS_GUIDE));
    assert!(pages.map(|page| follow(&page, &Sandbox::new())).sum::<usize>() > 30);
}

#[test]
#[ignore = "needs bubblewrap, a C compiler, a JDK and Node.js"]
fn the_teacher_s_walkthrough_ends_with_marks_and_pages() {
    let sandbox = Sandbox::new();
    follow(&Path::new(ROOT).join(CLASS_GUIDE), &sandbox);
    let rated = |run: &str| {
        let rows = sandbox.rows(&format!("results/{run}/ratings.csv"));
        let rated = rows.iter().filter(|row| row["reason"].is_empty() && !row["elo"].is_empty());
        rated.map(|row| row["player"].clone()).sorted().collect_vec()
    };
    assert_eq!(rated("round-1"), ["Ana Núñez", "Ben", "Chen", "easy"]);
    assert_eq!(rated("round-2"), ["Ana Núñez", "Ben", "Chen", "Dara", "Eli", "easy"]);
    for entrant in rated("round-2") {
        let page = sandbox.read(&format!("results/round-2/players/{entrant}.html"));
        assert!(page.contains(&format!("{entrant} is ranked")), "{entrant}");
    }
}

#[test]
fn every_command_has_examples_in_its_help_whose_flags_are_known() {
    let help = |command: &str| Sandbox::new().ok(&format!("{command} --help")).out;
    let listed = help("");
    let lines = listed.split_once("Options:\n").unwrap().0.lines();
    let commands = lines.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let (mut examples, mut parsed) = (Vec::new(), 0);
    for command in commands {
        let text = help(command);
        let (_, own) =
            text.split_once("Examples:\n").unwrap_or_else(|| panic!("{command} has no examples"));
        examples.extend(own.lines().map(|line| line.trim().to_owned()));
    }
    for example in examples.iter().filter_map(|line| line.strip_prefix("parlour ")) {
        let flags = [" -- ", " > ", " | ", " #"]
            .iter()
            .fold(example, |rest, end| rest.split(end).next().unwrap());
        parsed += usize::from(Sandbox::new().ok(&format!("{flags} --help")).out.contains("Usage:"));
    }
    assert!(parsed >= 30, "{parsed}");
    // The completions have every command, with `help` as the only one that is in no group.
    let script = Sandbox::new().ok("completions fish").out;
    let offered = script.lines().filter(|line| line.contains("needs_command\" -f -a"));
    assert_eq!(
        offered.count(),
        listed.split_once("Options:").unwrap().0.matches("\n  ").count() + 1
    );
}

#[test]
fn every_link_in_the_docs_leads_somewhere() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for link in text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(link.starts_with("https:") || target.exists(), "{page:?} links to {link}");
            let slug = |line: &str| {
                line.trim_start_matches(['#', ' '])
                    .to_lowercase()
                    .replace([':', '`', ',', '.', '\''], "")
                    .replace(' ', "-")
            };
            assert!(
                anchor.is_empty()
                    || fs::read_to_string(&target).unwrap().lines().any(|it| slug(it) == anchor),
                "{page:?} links to {link}"
            );
        }
    }
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    let line = "source <($0 completions bash); COMP_WORDS=(parlour tournament --anc); COMP_CWORD=2; \
                _parlour parlour --anc tournament; echo ${COMPREPLY[@]}";
    assert_eq!(Sandbox::new().shell(line).out, "--anchor\n");
}
