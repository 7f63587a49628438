use std::{fs, thread};

use serde_json::{Value, json};

use crate::home::{Home, TWO_PEOPLE, assert_has, game, quick_win};

fn file_of(entries: &[(&str, u32)]) -> String {
    let entry = |&(player, score): &(&str, u32)| json!({ "player": player, "score": score });
    json!({ "format": 1, "scores": entries.iter().map(entry).collect::<Vec<_>>() }).to_string()
}

#[test]
fn the_table_is_highest_first_with_ties_below_and_rows_aligned() {
    let home = Home::new();
    home.sit(TWO_PEOPLE, quick_win("Ann"));
    home.sit(TWO_PEOPLE, game("李小龍さん", "Bob", "771212121") + &quick_win("Zoe\u{308}"));
    let table = "\
Player               |Score
---------------------------------------------
李小龍さん           |5
Ann                  |4
Zoe\u{308}                  |4
";
    assert_has(&home.sit(TWO_PEOPLE, "2\n").out, table);
}

#[test]
fn a_full_table_drops_its_lowest_and_turns_away_a_tie_with_it() {
    let home = Home::new();
    home.write("scores.json", file_of(&[&[("High", 9); 9][..], &[("Low", 4)]].concat()));
    assert_has(&home.sit(TWO_PEOPLE, quick_win("Tie")).out, "too few for the high scores");
    assert_eq!(home.table()[9..], ["Low |4"]);
    home.sit(TWO_PEOPLE, game("New", "Bob", "771212121"));
    assert_eq!(home.table()[8..], ["High |9", "New |5"]);
}

#[test]
fn the_file_is_versioned_json_in_which_a_name_stays_text() {
    let (home, name) = (Home::new(), r#"=1+1,"x"\|"#);
    home.sit(TWO_PEOPLE, quick_win(name));
    let saved: Value = serde_json::from_slice(&home.read("scores.json")).unwrap();
    assert_eq!(saved.to_string(), file_of(&[(name, 4)]));
}

#[test]
#[cfg(target_os = "linux")]
fn without_the_flag_scores_last_in_the_data_directory() {
    let home = Home::new();
    assert_has(&home.sit("connect4", "2\n").out, "-\nNo scores yet.");
    assert!(!home.path("data").exists());
    home.sit("connect4 --vs human --first", quick_win("Ann"));
    assert!(home.path("data/parlour/connect4-scores.json").exists());
    assert_has(&home.sit("connect4", "2\n").out, "\nAnn                  |4");
}

#[test]
fn sittings_at_once_lose_no_entry() {
    let home = Home::new();
    let names: Vec<String> = (0..10).map(|number| format!("Name {number}")).collect();
    thread::scope(|scope| {
        for name in &names {
            scope.spawn(|| home.sit(TWO_PEOPLE, quick_win(name)));
        }
    });
    let mut table = home.table();
    table.sort();
    assert_eq!(table, names.iter().map(|name| format!("{name} |4")).collect::<Vec<_>>());
}

#[test]
fn a_win_waits_for_a_sitting_that_is_writing() {
    let home = Home::new();
    let lock = fs::File::create(home.path("scores.json.lock")).unwrap();
    lock.lock().unwrap();
    let mut typed = Some(quick_win("Ann") + "3");
    home.converse(TWO_PEOPLE, |line| {
        if line.starts_with("Moves: ") {
            home.write("scores.json", file_of(&[("Other", 9)]));
            lock.unlock().unwrap();
        }
        typed.take()
    });
    assert_eq!(home.table(), ["Other |9", "Ann |4"]);
}

#[test]
fn a_kill_in_mid_write_loses_no_entry() {
    let (home, before) = (Home::new(), file_of(&[("Old", 9)]));
    home.write("scores.json", &before);
    // What the kill leaves behind.
    home.write("scores.json.lock", "");
    home.write("scores.json.draft", r#"{"format": 1, "sco"#);
    // Had the file been written in place, where a kill could cut it short, this link would change.
    fs::hard_link(home.path("scores.json"), home.path("before")).unwrap();
    home.sit(TWO_PEOPLE, quick_win("New"));
    assert_eq!(home.table(), ["Old |9", "New |4"]);
    assert_eq!(home.read("before"), before.as_bytes());
}

#[test]
fn each_damaged_file_is_set_aside_with_a_message() {
    let home = Home::new();
    let damaged = [
        file_of(&[("Ann", 9)])[..30].into(),
        vec![0xff; 100],
        file_of(&[("A\x1b[2Jnn", 9)]).into(),
        file_of(&[("Ann", 22)]).into(),
        vec![b'x'; 2 << 20],
    ];
    let aside = ["", "-2", "-3", "-4", "-5"].map(|number| format!("scores.json.damaged{number}"));
    for (bytes, aside) in damaged.iter().zip(&aside) {
        home.write("scores.json", bytes);
        let told = home.sit(&format!("{TWO_PEOPLE} --quiet"), quick_win("Bob")).err;
        assert_has(&told, &format!("set aside as {aside},"));
        assert!(!told.contains('\x1b'));
        assert_eq!(home.table(), ["Bob |4"]);
    }
    assert!(aside.map(|name| home.read(&name)) == damaged);
}

#[test]
fn a_newer_file_is_refused_and_left_as_it_is() {
    let (home, newer) = (Home::new(), r#"{"format": 2, "scores": {"connect4": []}}"#);
    home.write("scores.json", newer);
    let told = home.sit(TWO_PEOPLE, quick_win("Ann") + "2\n").err;
    assert_has(&told, "the score was not saved: scores.json has format 2");
    assert_has(&told, "the high scores cannot be shown: scores.json has format 2");
    assert_eq!(home.read("scores.json"), newer.as_bytes());
}

#[test]
fn a_file_is_read_as_an_editor_saves_it() {
    let text = format!("\u{feff}{}\r\n", file_of(&[("Zoë", 5), (" Ann ", 9)]));
    for bytes in [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), Vec::from(text)] {
        let home = Home::new();
        home.write("scores.json", bytes);
        assert_eq!(home.table(), ["Ann |9", "Zoë |5"]);
    }
}

#[test]
fn an_empty_file_is_an_empty_table() {
    let home = Home::new();
    home.write("scores.json", "");
    assert_eq!(home.sit(TWO_PEOPLE, quick_win("Ann")).err, "");
    assert_eq!(home.table(), ["Ann |4"]);
}

#[test]
fn a_folder_in_the_files_place_is_told_and_left_alone() {
    let home = Home::new();
    fs::create_dir(home.path("scores.json")).unwrap();
    assert_has(&home.sit(TWO_PEOPLE, quick_win("Ann")).err, "scores.json is not a plain file");
    assert!(home.path("scores.json").is_dir());
}

#[test]
#[cfg(unix)]
fn scores_are_written_through_a_link() {
    let home = Home::new();
    std::os::unix::fs::symlink("shared.json", home.path("scores.json")).unwrap();
    home.sit(TWO_PEOPLE, quick_win("Ann") + &quick_win("Bob"));
    assert!(home.path("scores.json").is_symlink());
    assert_eq!(home.table(), ["Ann |4", "Bob |4"]);
}

#[test]
#[cfg(unix)]
fn a_private_file_stays_private() {
    use std::os::unix::fs::PermissionsExt;

    let home = Home::new();
    home.write("scores.json", "");
    fs::set_permissions(home.path("scores.json"), fs::Permissions::from_mode(0o600)).unwrap();
    home.sit(TWO_PEOPLE, quick_win("Ann"));
    assert_eq!(home.table(), ["Ann |4"]);
    assert_eq!(fs::metadata(home.path("scores.json")).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn two_people_cannot_share_a_name() {
    let home = Home::new();
    let out = home.sit(TWO_PEOPLE, game("Ann", "Ann\nBob", "31212121")).out;
    assert_has(&out, "Sorry, the first player has that name");
    assert_eq!(home.table(), ["Bob |4"]);
}
