use std::collections::HashSet;
use std::process::Stdio;

use crate::home::{
    Home, MENU, TWO_PEOPLE, assert_has, assert_refused, game, nonsense, quick_win, resumption,
};

const DRAWN: &str = "547125662261271266215743771576315353334444";

/// Plays one game as Ann, always in the leftmost open column.
fn play_leftmost(home: &Home, words: &str) -> String {
    let (mut menu, mut column) = (["1", "3"].into_iter(), 1);
    home.converse(words, |line| {
        column += usize::from(line.contains("is full;"));
        match line {
            "Please enter your choice:" => menu.next().map(str::to_owned),
            "Please enter your name:" => Some("Ann".to_owned()),
            _ => line.ends_with("choose a column:").then(|| column.to_string()),
        }
    })
}

fn moves(out: &str) -> &str {
    out.lines().find_map(|line| line.strip_prefix("Moves: ")).expect(out)
}

#[test]
fn it_opens_on_exactly_the_menu_and_quits_on_3_or_at_the_end_of_input() {
    for typed in ["3\n1\n", "", "\u{feff} 3 \r\n"] {
        assert_eq!(Home::new().sit("connect4", typed).out, format!("{MENU}\n"));
    }
}

#[test]
fn an_empty_line_at_any_prompt_leads_to_the_menu() {
    for typed in ["\n", "1\n\n", "1\nAnn\n\n", "1\nAnn\nBob\n4\n \r\n", "1\nAnn\nBob\nQuit\n"] {
        let out = Home::new().sit(TWO_PEOPLE, format!("{typed}2\n3\n")).out;
        assert_has(&out, &format!("\n{MENU}\n\nPlayer               |Score\n"));
        assert_eq!(out.matches(MENU).count(), 3, "{out}");
    }
}

#[test]
fn the_end_of_input_in_a_game_passes_the_menu_once_and_quits() {
    for typed in ["1\n", "1\nAnn\nBob\n4"] {
        assert_eq!(Home::new().sit(TWO_PEOPLE, typed).out.matches(MENU).count(), 2);
    }
}

#[test]
fn a_win_shows_the_four_the_winner_and_the_moves_and_then_the_menu() {
    let out = Home::new().sit(TWO_PEOPLE, game("Ann", "Bob", "14152627")).out;
    assert_has(&out, "| W  .  . (R) .  .  . |");
    assert_eq!(out.matches("  1  2  3  4  5  6  7\n").count(), 9);
    let ending = "| W  W  . [R][R][R][R]|\n+---------------------+\nBob wins!\nMoves: 14152627\n";
    let offer = "Type review to see the mistakes, or rematch to play again.";
    let scored = "Bob scores 4: number 1 in the high scores.";
    assert_has(&out, &format!("{ending}{scored}\n{offer}\n\n{MENU}"));
    assert!(!out.contains('\x1b'));
}

#[test]
fn a_wide_board_takes_numbers_past_nine_and_scores_nothing() {
    let words = TWO_PEOPLE.replace("connect4", "connectx:columns=12,rows=2,inarow=3");
    let out = Home::new().sit(&words, "1\nAnn\nBob\n10\n13\n1\nk\n1\nhint\n12\n").out;
    assert_has(&out, "Welcome to connect 3\n");
    assert_has(&out, "'13' is not a column; type 1 to 12,");
    assert_has(&out, "[W][W][W]|\n");
    assert_has(&out, "Ann wins!\nMoves: j1k1l\n");
    assert!(out.contains("Hint: column 9.") || out.contains("Hint: column 12."), "{out}");
    let out = Home::new().sit(&words, game("Ann", "Bob", "11223")).out;
    assert_has(&out, "a board of another size does not enter the high scores");
}

#[test]
fn a_hint_falls_back_on_search_where_solving_is_out_of_reach() {
    let words = TWO_PEOPLE.replace("connect4", "connectx:columns=8,rows=7");
    assert_has(&Home::new().sit(&words, "1\nAnn\nBob\nhint\n").out, "by looking ahead");
}

#[test]
fn a_draw_is_told_and_scores_nothing() {
    let home = Home::new();
    let out = home.sit(TWO_PEOPLE, game("Ann", "Bob", DRAWN)).out;
    assert_has(&out, &format!("it is a draw.\nMoves: {DRAWN}\n"));
    assert!(home.table().is_empty());
}

#[test]
fn colours_are_drawn_for_each_game_unless_first_takes_white() {
    let whites = |flag| {
        let out =
            Home::new().sit(&format!("connect4 --seed 1 {flag}"), "1\nAnn\n\n".repeat(40)).out;
        assert_has(&out, "The computer is at level 1 of 7, beginner.");
        ["Ann", "Computer"].map(|name| out.matches(&format!("{name} is white")).count())
    };
    assert!(whites("").iter().all(|games| (10..=30).contains(games)));
    assert_eq!(whites("--first"), [40, 0]);
}

#[test]
fn a_seed_repeats_a_sitting_and_another_seed_does_not() {
    let sitting = |seed| play_leftmost(&Home::new(), &format!("connect4 --scores s --seed {seed}"));
    assert_eq!(sitting(1), sitting(1));
    assert!((1..=4).map(sitting).collect::<HashSet<_>>().len() > 1);
}

#[test]
fn the_seed_that_was_chosen_is_told() {
    let typed = "1\nAnn\n1\n2\n3\n\n".repeat(5);
    let first = Home::new().sit("connect4 --scores s", &typed);
    let seed = first.err.split_whitespace().find(|word| word.parse::<u64>().is_ok()).unwrap();
    assert_eq!(
        Home::new().sit(&format!("connect4 --scores s --seed {seed}"), &typed).out,
        first.out
    );
}

#[test]
fn the_computer_enters_the_high_scores_with_its_own_discs() {
    let home = Home::new();
    let out = play_leftmost(&home, "connect4 --vs heuristic --first --seed 1 --scores scores.json");
    assert_has(&out, "Computer wins!");
    assert_eq!(out.matches("  1  2  3  4  5  6  7\n").count(), moves(&out).len() + 1);
    assert_eq!(home.table(), [format!("Computer |{}", out.matches("Computer plays").count())]);
}

#[test]
fn a_label_names_the_opponent() {
    let out = Home::new().sit("connect4 --first --vs Bob=Human", "1\nAnn\n4\n").out;
    assert_has(&out, "Bob (red), choose a column:");
}

#[test]
fn undo_takes_back_a_move_and_its_reply_and_the_game_does_not_score() {
    let home = Home::new();
    let out = home.sit(TWO_PEOPLE, game("Ann", "Bob", "1277") + " UNDO \n1\n2\n1\n2\n1\n").out;
    assert_has(&out, "Ann wins!\nMoves: 1212121\nA game with an undo does not enter");
    assert!(home.table().is_empty());
}

#[test]
fn undo_against_the_computer_restores_the_board() {
    let out = Home::new().sit("connect4 --first --seed 1", "1\nAnn\n4\n4\nundo\nundo\n").out;
    let boards: Vec<_> =
        out.split("  1  2  3  4  5  6  7\n").map(|it| it.split('+').next()).collect();
    assert_eq!(boards.len(), 8);
    assert_eq!((boards[6], boards[7]), (boards[3], boards[1]));
}

#[test]
fn undo_stops_at_the_opening() {
    let out = Home::new().sit("connect4:from=445 --vs human", "1\nAnn\nBob\n1\nundo\n").out;
    assert_has(&out, "You have no move to take back;");
}

#[test]
fn a_hint_finds_the_only_move_and_only_that_game_does_not_score() {
    let home = Home::new();
    let hinted = game("Ann", "Bob", "121212") + "Hint\n1\n";
    let out = home.sit(TWO_PEOPLE, hinted + &quick_win("Cy")).out;
    assert_has(&out, "Hint: column 1.\nIt wins at once.\nAnn (white), choose a column:");
    assert_has(&out, "Ann wins!\nMoves: 1212121\nA game with a hint does not enter");
    assert_eq!(home.table(), ["Cy |4"]);
}

#[test]
fn a_hint_gives_its_reason() {
    for (moves, hint) in [
        (
            "4",
            "Every column loses to best play. This one holds out longest: 20 more of your moves.",
        ),
        ("3", "With best play the game is a draw."),
        ("4455", "column 3.\nWith best play you win in 2 of your own moves, counting this one."),
        ("17273", "column 4.\nIt blocks a winning move. With best play"),
        ("44556", "column 3.\nIt blocks a winning move. Every column loses to best play."),
    ] {
        assert_has(&Home::new().sit(TWO_PEOPLE, game("Ann", "Bob", moves) + "hint\n").out, hint);
    }
}

#[test]
fn the_review_names_the_moves_that_changed_the_outcome() {
    let out = Home::new()
        .sit(TWO_PEOPLE, "review\n".to_owned() + &game("Ann", "Bob", "4453") + "\nreview\n")
        .out;
    assert_has(&out, "Play a game first;");
    let blunder =
        "Turn 3, Ann: Column 5 turned a win into a loss. Column 4 would have kept the win.";
    assert_has(&out, &format!(":\n{blunder}\nTurns that changed the outcome: 3.\n"));
    assert_has(&out, "\n  parlour analyse connect4 4453\n");
}

#[test]
fn a_rematch_swaps_the_colours_and_asks_for_no_name() {
    let home = Home::new();
    let out =
        home.sit(TWO_PEOPLE, game("Ann", "Bob", "1212121") + "rematch\n1\n2\n1\n2\n1\n2\n1\n").out;
    assert_has(&out, "Bob is white (W) and Ann is red (R).");
    assert_eq!(home.table(), ["Ann |4", "Bob |4"]);
}

#[test]
fn a_game_that_never_began_changes_neither_the_review_nor_the_rematch() {
    let typed = game("Ann", "Bob", "1212121") + "rematch\n4\n\n1\n\nrematch\n\nreview\n";
    let out = Home::new().sit(TWO_PEOPLE, typed).out;
    assert_eq!(out.matches("Ann is white").count(), 2);
    assert_has(&out, "  parlour analyse connect4 4\n");
}

#[test]
fn the_last_names_are_offered_again() {
    let home = Home::new();
    let out = home.sit(TWO_PEOPLE, quick_win("Ann") + &game("=", "=", "31212121")).out;
    assert_has(&out, "Type = to play as Ann again.\nPlease enter your name:");
    assert_eq!(home.table(), ["Ann |4", "Loser |4"]);
}

#[test]
fn a_level_is_chosen_by_flag_at_the_menu_or_in_a_game() {
    let leftmost = "1\n1\n1\n1\n";
    let beginner = Home::new().sit("connect4 --first --seed 1", format!("1\nAnn\n{leftmost}")).out;
    assert_has(&beginner, "Ann wins!");
    assert_has(&beginner, "For a stronger opponent, type level 2.");
    for (flag, typed) in
        [("--level easy", "1\nAnn\n"), ("", "Level 2\n1\nAnn\n"), ("", "1\nAnn\nlevel easy\n")]
    {
        let words = format!("connect4 --first --seed 1 {flag}");
        let out = Home::new().sit(&words, format!("{typed}{leftmost}level\n")).out;
        assert_has(&out, "Computer plays column 1.");
        assert_has(&out, "  2 easy      wins or blocks when it can (now)\n");
    }
    let renamed = Home::new().sit("connect4 --vs Rex=easy --first", "level 5\n1\nAnn\n").out;
    assert_has(&renamed, "Rex is red (R). White moves first.\nThe computer is at level 5");
    assert_has(&Home::new().sit(TWO_PEOPLE, "level\n").out, "Only the computer has levels");
}

#[test]
fn a_game_that_is_left_is_taken_up_by_the_command_that_it_prints() {
    let last_board = |out: &str| {
        out.rsplit("  1  2  3  4").next().unwrap().split("To take").next().unwrap().to_owned()
    };
    for (words, typed) in [
        ("connect4 --level 4 --seat 2", "1\n-Zoë O'Hara $x\n4\n4\n"),
        ("connect4:opening=3 --vs human", "1\nAl\nBo\n\n1\nAnn\na=b c\n4\n"),
        ("connectx:columns=12 --vs Rex=tactical --first", "1\nAnn\n11\n10\n"),
    ] {
        let left = Home::new().sit(words, typed).out;
        let names = if resumption(&left).contains("--vs human") { "a=b c\n" } else { "" };
        let resumed = Home::new().sit(resumption(&left), names).out;
        assert_eq!(last_board(&resumed), last_board(&left), "{words}");
        assert_eq!(resumption(&resumed), resumption(&left));
    }
}

#[test]
fn a_game_that_was_taken_up_does_not_score() {
    let out = Home::new().sit(&format!("{TWO_PEOPLE} --moves 121212"), "Ann\nBob\n1\n").out;
    assert_has(&out, "Ann wins!\nMoves: 1212121\nA game with a set opening does not enter");
}

#[test]
fn a_set_opening_does_not_score() {
    let home = Home::new();
    let words = TWO_PEOPLE.replace("connect4", "connect4:from=121212");
    assert_has(&home.sit(&words, game("Ann", "Bob", "1")).out, "Ann wins!\nMoves: 1212121\n");
    assert!(home.table().is_empty());
}

#[test]
fn help_is_given_at_every_prompt_and_costs_nothing() {
    let home = Home::new();
    let out = home.sit(TWO_PEOPLE, "help\n1\nHELP\nAnn\nBob\nhelp\n1\n2\n1\n2\n1\n2\n1\n").out;
    assert_eq!(out.matches("undo    take back your last move").count(), 3);
    assert_eq!(home.table(), ["Ann |4"]);
}

#[test]
fn a_wrong_line_gets_one_complaint_and_the_same_question() {
    let mut lines = nonsense();
    lines.extend(["8", "a", "4"].map(Vec::from));
    let full_column = game("Ann", "Bob", "444444");
    assert_refused(TWO_PEOPLE, [&full_column, "1\n2\n"], &lines, "; type 1, 2, 3, 5, 6, 7, or");
    assert_refused(TWO_PEOPLE, ["", "2\n"], &lines, "; type 1 to play");
}

#[test]
fn a_name_is_refused_if_it_is_long_blank_or_holds_control_characters() {
    let names = ["x".repeat(21), "x".repeat(1 << 20)].map(Vec::from);
    let odd = ["A\x1b[2Jnn", "A\tnn", "\u{9b}31m", "\u{202e}nnA", "\u{200b}"].map(Vec::from);
    let lines = [&names[..], &odd, &[b"Zo\xeb".to_vec()]].concat();
    assert_refused(TWO_PEOPLE, ["1\n", "Ann\nBob\n4\n"], &lines, "; type 1 to 20 characters");
}

#[test]
fn a_name_of_twenty_characters_is_kept_in_any_script() {
    for name in ["é", "e\u{301}", "李", "👨‍👩‍👧"].map(|character| character.repeat(20))
    {
        let home = Home::new();
        home.sit(TWO_PEOPLE, quick_win(&name));
        assert_eq!(home.table(), [format!("{name} |4")]);
    }
}

#[test]
fn a_wrong_request_is_refused_before_anything_is_shown() {
    for (words, cause) in [
        ("conect4", "did you mean 'connect4'"),
        ("connect4 --vs heuristik", "did you mean 'heuristic'"),
        ("connect4 --vs random --vs random", "seats one opponent, not 2"),
        ("connect4 --vs human:name=Bob", "NAME=human"),
        ("connect4 --vs a_very_long_name_for_a_bot=random", "longer than 20"),
        ("connect4 --level 8", "they are 1 to 7, or beginner, easy,"),
        ("connectx:columns=9 --level perfect", "they are 1 to 6"),
        ("connect4 --seat 3", "--seat must be 1 to 2"),
        ("connect4 --moves 4444444", "move 7, '4', cannot be played"),
        ("connect4 --moves 1212121", "already over"),
        ("racko --moves s,t", "move 2, 't', cannot be played"),
        ("racko --seat 0", "--seat must be 1 to 2"),
        ("racko --vs slots --vs slots --vs slots --vs slots", "1 to 3 others, not 4"),
        ("racko:rules=official,partners=true --vs slots", "your partner second"),
    ] {
        let refused = Home::new().attempt(words, "1\n");
        assert_has(&refused.err, cause);
        assert_eq!((refused.status, refused.out.as_str()), (Some(2), ""), "{words}");
    }
}

#[test]
fn a_batch_refuses_a_human_and_points_to_play() {
    let mut parlour = std::process::Command::new(env!("CARGO_BIN_EXE_parlour"));
    let output = parlour.args(["simulate", "connect4", "human", "random"]).output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stderr), "parlour play connect4");
    assert_eq!(output.status.code(), Some(2));
}

#[test]
fn a_closed_pipe_ends_the_sitting_quietly() {
    let home = Home::new();
    home.write("typed", "\n".repeat(100_000));
    let typed = std::fs::File::open(home.path("typed")).unwrap();
    let mut command = home.command("connect4");
    command.stdin(typed).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
