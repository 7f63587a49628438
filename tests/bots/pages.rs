//! What each entrant's author is sent, and what is shown to all.

use std::sync::LazyLock;

use crate::sandbox::{FIRST, Sandbox, assert_has};

pub const MARKUP: &str = "<img src=x onerror=alert(1)>";

/// A tournament of sound bots, one that is sometimes at fault, and two that are disqualified.
pub fn class() -> Sandbox {
    let sandbox = Sandbox::new();
    let shaky = format!(
        "def choose(turn):
    if turn.seat == 2 and len(turn.view['moves']) == 5:
        raise ValueError('</pre>{MARKUP}')
    return turn.legal[-1]"
    );
    sandbox
        .write("class/Annabel.py", FIRST)
        .write("class/Bartholomew.py", shaky)
        .write("class/Cornelius.py", "def choose(turn):\n    return 0")
        .write("class/Desdemona.py", "def choose(turn)")
        .write(&format!("class/{MARKUP}.toml"), "player = 'heuristic'");
    let words = "tournament connect4 --submissions class easy --games 6 --seed 918273645 --out run";
    sandbox.run(words, &[]).exits(0);
    sandbox
}

static REPORTED: LazyLock<Sandbox> = LazyLock::new(|| {
    let sandbox = class();
    sandbox.run("report run --pages --title", &[MARKUP]).exits(0);
    sandbox
});

fn page(label: &str) -> String {
    REPORTED.read(&format!("run/players/{label}.html"))
}

#[test]
fn a_page_has_the_entrant_s_results_mistakes_and_games() {
    let rows = REPORTED.rows("run/ratings.csv");
    let rank = &rows.iter().find(|row| row["player"] == "Annabel").unwrap()["rank"];
    let page = page("Annabel");
    assert_has(&page, &format!("Annabel is ranked {rank} of 4"));
    for part in ["Of 18 games", "Bartholomew", " a turn", "Worst mistakes", "class=\"game\""] {
        assert_has(&page, part);
    }
    for others in ["ValueError", "Cornelius", "918273645"] {
        assert!(!page.contains(others), "{others}");
    }
}

#[test]
fn a_fault_comes_with_its_position_and_what_to_change() {
    for part in ["Crashes", "ValueError", "This was the position, in seat 2"] {
        assert_has(&page("Bartholomew"), part);
    }
    for part in ["Cornelius is disqualified", "count from 1, not from 0", "This was the position"] {
        assert_has(&page("Cornelius"), part);
    }
    assert_has(&page("Desdemona"), "Desdemona.py does not compile");
    assert_has(&REPORTED.reasons("run")["Cornelius"], "returned 0");
}

#[test]
fn a_log_gives_the_game_the_opponent_and_the_position() {
    let logs = REPORTED.files("run/logs");
    let log = logs.iter().find(|(name, _)| name.to_string_lossy().starts_with("bartholomew"));
    let log = String::from_utf8_lossy(log.unwrap().1);
    let games = REPORTED.rows("run/games.csv");
    let lost = games.iter().find(|row| row["forfeit_reason"] == "crash").unwrap();
    assert_has(&log, &format!("Game {}, in seat 2 against {}", lost["game"], lost["player_1"]));
    let digits: String = lost["moves"].bytes().map(|it| char::from(it - b'a' + b'1')).collect();
    assert_has(&log, &digits);
}

#[test]
fn users_text_stays_text_and_the_ratings_come_before_the_failures() {
    let pages = REPORTED.files("run/players");
    assert_eq!(pages.len(), 6);
    let report = REPORTED.read("run/report.html");
    for page in pages.into_values().map(|it| String::from_utf8(it).unwrap()).chain([report.clone()])
    {
        assert!(!page.contains("<img") && !page.contains("://"));
        assert_has(&html_escape::decode_html_entities(&page), &format!("<h1>{MARKUP}"));
    }
    assert!(report.find("<h2>Ratings").unwrap() < report.find("does not compile").unwrap());
}

#[test]
fn an_anonymous_page_names_nobody_but_its_reader() {
    let sandbox = class();
    sandbox.run("report run --pages --anonymous", &[]).exits(0);
    let names = ["Annabel", "Bartholomew", "Cornelius", "Desdemona"];
    let report = sandbox.read("run/report.html");
    assert_has(&report, "Entrant 1");
    assert_has(&report, "easy");
    for reader in names {
        let page = sandbox.read(&format!("run/players/{reader}.html"));
        assert_has(&page, "The report for everyone calls it Entrant");
        assert!(names.iter().all(|name| page.contains(name) == (*name == reader)), "{reader}");
        assert!(!report.contains(reader) && !page.contains("onerror=alert(1)&#62;.toml"));
    }
    assert!(!report.contains("onerror") && !report.contains("918273645"));
}
