//! The pages as headless Chromium shows them, on a phone and on a desk.

use std::process::Command;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::pages::class;
use crate::sandbox::Sandbox;

/// What `inspect.js` finds on each of `pages`, in a frame of each width.
fn inspect(sandbox: &Sandbox, pages: &[&str]) -> Vec<Value> {
    let frame = |(page, width): (&&str, u32)| {
        let html = sandbox.read(page);
        let html = html_escape::encode_double_quoted_attribute(&html);
        format!("<iframe width={width} height=800 srcdoc=\"{html}\"></iframe>")
    };
    let frames = pages.iter().cartesian_product([390, 1100]).map(frame).join("");
    let script = include_str!("inspect.js");
    sandbox.write("frames.html", format!("<meta charset=utf-8>{frames}<script>{script}</script>"));

    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-gpu", "--disable-background-networking"]);
    chromium.args(["--disable-component-update", "--no-first-run", "--dump-dom"]);
    // Chromium refuses to start its own sandbox as root.
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", sandbox.path("profile").display()));
    let output = chromium.arg(sandbox.path("frames.html")).output().unwrap();
    let dom = String::from_utf8(output.stdout).unwrap();
    let found = dom.split(['⟦', '⟧']).nth(1).unwrap_or_else(|| panic!("{dom}"));
    let found: Vec<Value> =
        serde_json::from_str(&html_escape::decode_html_entities(found)).unwrap();
    assert_eq!(found.len(), 2 * pages.len());
    for (page, found) in pages.iter().flat_map(|page| [page; 2]).zip(&found) {
        assert_eq!(found["cut"], json!([]), "{page}");
        assert_eq!(found["overlapping"], json!([]), "{page}");
    }
    found
}

#[test]
#[ignore = "needs Chromium"]
fn a_game_is_stepped_through_by_buttons_keys_and_slider() {
    let sandbox = Sandbox::new();
    for game in ["connect4", "racko"] {
        sandbox.simulate(&format!("{game} --games 2"), &["medium", "easy"]).exits(0);
        sandbox.run("replay run --game 0 --html game.html", &[]).exits(0);
        let last = &sandbox.column("turns")[0];
        let turns = ["The start", "Turn 1", "Turn 2", "Turn 1", &format!("Turn {last}")];
        let turns = [&turns[..], &[turns[4], "The start", "Turn 1", "Turn 3"]].concat();
        for found in inspect(&sandbox, &["game.html"]) {
            assert_eq!(found["steps"], json!(turns), "{game}");
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn no_table_is_cut_and_no_label_hides_another() {
    let sandbox = class();
    // Players that are alike crowd one spot of the scatter.
    let alike =
        (1..=14).map(|number| format!("a rather long name {number}=tactical")).collect_vec();
    let alike = alike.iter().map(String::as_str).collect_vec();
    sandbox.run("tournament connect4 random --games 200 --seed 1 --out crowd", &alike).exits(0);
    sandbox.run("report crowd", &[]).exits(0);
    sandbox.run("report run --pages", &[]).exits(0);
    let pages = ["Annabel", "Bartholomew", "Cornelius"].map(|it| format!("run/players/{it}.html"));
    let pages = ["crowd/report.html", "run/report.html", &pages[0], &pages[1], &pages[2]];
    assert_eq!(inspect(&sandbox, &pages)[0]["labels"], 15);
}
