use std::collections::HashSet;

use itertools::Itertools;
use proptest::prelude::*;

use super::grid::{self, Unreachable};
use super::options::Purpose;
use super::{Options, Spelling, read_text};
use crate::dice::Dice;
use crate::game::Seat;
use crate::games::connect4::solver::successors;
use crate::games::connect4::{Bits, Board, Classic, Column, Geometry, Solver, State, Variant};
use crate::games::connectx::Shape;

/// The moves of each position of `text` or its fault, or else why the whole is refused.
fn read_with(text: &str, column: Option<&str>, from_zero: bool) -> String {
    read_on(text, column, Spelling { shape: Shape::CLASSIC, from_zero })
}

fn read_on(text: &str, column: Option<&str>, spelling: Spelling) -> String {
    let options = Options { column: column.map(str::to_owned), spelling, ..Options::default() };
    match read_text(text, &options) {
        Ok((items, _)) => items
            .into_iter()
            .map(|it| it.entry.map_or_else(|fault| fault.to_string(), |it| it.moves))
            .join(" "),
        Err(error) => format!("refused: {error}"),
    }
}

fn read(text: &str) -> String {
    read_with(text, None, false)
}

fn kaggle_cells(board: &Board) -> Vec<usize> {
    let cells = (1..=6).rev().cartesian_product(Classic.all_columns());
    cells.map(|(row, column)| board.disc(column, row).map_or(0, Seat::number)).collect()
}

fn kaggle(moves: &str) -> String {
    kaggle_cells(&moves.parse().unwrap()).iter().join(",")
}

fn uci(board: &Board) -> String {
    let cells = Classic.all_columns().cartesian_product(1..=6);
    cells
        .map(|(column, row)| ["b", "x", "o"][board.disc(column, row).map_or(0, Seat::number)])
        .join(",")
}

fn discs(board: &Board<impl Variant>) -> grid::Discs {
    match board.to_move() {
        Seat::FIRST => [board.mover().into(), board.opponent().into()],
        _ => [board.opponent().into(), board.mover().into()],
    }
}

#[test]
fn each_layout_gives_the_same_positions() {
    // These two have only one order of moves.
    let (a, b) = (kaggle("445"), kaggle("1112"));
    let names = |name: fn(usize) -> String| (0..42).map(name).join(",");
    let nested = |cells: &str| {
        cells
            .split(',')
            .chunks(7)
            .into_iter()
            .map(|mut row| format!("[{}]", row.join(",")))
            .join(",")
    };
    let [x, y] = ["445", "1112"].map(|moves| uci(&moves.parse().unwrap()));
    let squares = ('a'..='g').cartesian_product(1..=6).map(|(a, b)| format!("{a}{b}")).join(",");
    let backwards = |row: &str| row.split(',').rev().join(",");
    let cell_names = names(|it| format!("c{it}"));
    let texts = [
        "4 4 5\n1 1 1 2".to_owned(),
        "4,4,5,\n1,1,1,2".to_owned(),
        "4-4-5\n\"1 1 1 2\"".to_owned(),
        "move_1,move_2,move_3,move_4,winner\n4,4,5,,1\n1,1,1,2.0,2".to_owned(),
        "```\nmoves\n445.0\n1112.0\n```".to_owned(),
        "position,move\n445,3\n1112,4".to_owned(),
        "position move\n445 3\n1112 4".to_owned(),
        "move,score\n445,2\n1112,4".to_owned(),
        "opening,moves\nCentre,445\nEdge,1112".to_owned(),
        "position,moves\n1,445\n2,1112".to_owned(),
        "Stellung;Notiz\n445;gut\n1112;schlecht".to_owned(),
        "note,moves\nTeam #3,445\n\"two\nlines\",1112".to_owned(),
        "moves,note\n445,a;b\nnote,moves\nc|d,1112".to_owned(),
        "https://example.org/?pos=445\nexample.org/en/?a=1&pos=1112#top".to_owned(),
        format!("{a}\n{b}"),
        format!("{}e+00\n{}e+00", a.replace(',', ".00e+00 "), b.replace(',', ".00e+00 ")),
        format!("{a},5\n{b},6"),
        format!("{}\n{}", a.replace(',', ""), b.replace(',', "").replace('0', ".")),
        format!("{},move\n{a},2\n{b},1", names(|it| format!("cell_{it}"))),
        format!("{}\n{}\n{}", backwards(&cell_names), backwards(&a), backwards(&b)),
        format!("{}\n{a}\n{b}", names(|it| format!("r{}c{}", it / 7, it % 7))),
        format!(",{}\n0,{a}\n1,{b}", names(|it| it.to_string())),
        format!(
            "{},winner\n{},1\n{},-1",
            names(|it| format!("pos_{:02}", it + 1)),
            a.replace('2', "-1"),
            b.replace('2', "-1.0")
        ),
        format!("id,board\n1,\"[{a}]\"\n2,\"[{}]\"", nested(&b)),
        format!("{x},win\n{y},loss"),
        format!("{squares},class\n{x},win\n{y},draw"),
        format!("{{\"board\": [{a}], \"mark\": 2}}\n{{\"mark\": 1, \"board\": [{b}]}}"),
        format!("[{a}]\n[{}]", nested(&b)),
        format!("[\n[{a}],\n[{b}]\n]"),
        format!(
            "{{\"view\": {{\"board\": [{}], \"moves\": \"445\"}}}}\n{{\"view\": {{\"moves\": \"1112\"}}}}",
            nested(&a)
        ),
        "[\n  {\"moves\": [4, 4, 5]},\n  {\"moves\": 1112}\n]".to_owned(),
        "{\n\"positions\": 2, \"worst\": [{\"moves\": \"445\"}, {\"moves\": \"1112\"}]}".to_owned(),
        "[\"445\", 1112]".to_owned(),
    ];
    for text in texts {
        assert_eq!(read(&text), "445 1112", "{text}");
    }
}

#[test]
fn an_ambiguous_list_is_refused_until_its_column_is_named() {
    let cases = [
        ("game,ply,player,move\n1,1,1,4\n1,2,2,5", "move", "4 5"),
        ("game,ply,position\n1,1,4\n1,2,5", "position", "4 5"),
        ("game,ply,player,col\n1,1,1,4\n1,2,2,5", "4", "4 5"),
        ("game ply player col\n1 1 1 4\n1 2 2 5", "col", "4 5"),
        ("position,moves\n4455,4\n445,3", "Position", "4455 445"),
        ("id,line\n1,4455\n2,445", "line", "4455 445"),
        ("1,4455\n2,445", "2", "4455 445"),
        ("1234,4455\n1235,445", "2", "4455 445"),
        ("1,won,4455\n2,lost,445", "3", "4455 445"),
        ("opening,line\n1,4455\n2,445", "line", "4455 445"),
        ("game_id,col\n1234,4\n1234,5", "col", "4 5"),
        ("match,turn,column\n1234,1,4\n1234,2,5", "column", "4 5"),
        ("before,after\n445,4455", "after", "4455"),
        ("{\"x\": \"445\", \"y\": \"4455\"}", "y", "4455"),
        (&format!("{},0", kaggle("445")), "1", "445"),
    ];
    for (text, column, positions) in cases {
        let refusal = read(text);
        assert!(
            refusal.starts_with("refused") && refusal.contains("--column"),
            "{text}\n{refusal}"
        );
        assert_eq!(read_with(text, Some(column), false), positions, "{text}");
    }
    assert!(read("4 4 5 5 18\n4 4 5 2").starts_with("refused"));
    assert!(read_with("moves\n445", Some("board"), false).contains("no column 'board'"));
}

#[test]
fn short_cells_side_by_side_are_not_openings_with_their_scores() {
    let options = Options { purpose: Purpose::Openings, ..Options::default() };
    for text in ["4 4\n4 5", "d,d\nd,e", "44 45 33 34"] {
        let refusal = read_text(text, &options).unwrap_err().to_string();
        assert!(refusal.contains("--column"), "{text}\n{refusal}");
    }
    for text in ["4453 2\n44 1", "4 -1\n3 0\n44 1"] {
        assert!(read_text(text, &options).is_ok(), "{text}");
    }
}

#[test]
fn squares_are_not_moves_and_a_link_may_have_none() {
    assert!(read("move,player\nd1,1").contains("'d1' seems to name squares"));
    assert!(read("D1D2E1").contains("seems to name squares"));
    assert_eq!(read("https://example.org/?pos=\n=\"445\""), "- 445");
}

#[test]
fn columns_count_from_zero_only_when_told() {
    assert!(read("334\n0001").contains("refused: '0001' on line 2 has a 0"));
    for text in ["334\n0001", "3 3 4\n0 0 0 1", "[3,3,4]\n[0,0,0,1]", "x?pos=445\n0001"] {
        assert_eq!(read_with(text, None, true), "445 1112", "{text}");
    }
    assert!(read_with("337", None, true).contains("has a 7"));
    assert_eq!(read_with(&kaggle("445"), None, true), "445");
}

#[test]
fn a_board_of_another_shape_or_turn_is_refused() {
    let cells = kaggle("445");
    let columns = cells
        .split(',')
        .chunks(6)
        .into_iter()
        .map(|mut it| format!("[{}]", it.join(",")))
        .join(",");
    for (text, cause) in [
        (format!("{{\"board\": [{cells},0]}}"), "this has 43 cells"),
        (format!("{{\"board\": [{columns}]}}"), "this has a row of 6"),
        (format!("{{\"board\": [{cells}], \"mark\": 1}}"), "player 2 is to move"),
        (format!("{{\"board\": [{cells}], \"columns\": 6}}"), "'columns' is 6"),
        (format!("{cells}\n{}", cells.replacen('0', "9", 1)), "'9' is not a cell"),
        (format!("{cells}\n{}", &cells[2..]), "this has 41 cells"),
    ] {
        assert!(read(&text).contains(cause), "{text}\n{}", read(&text));
    }
}

#[test]
fn an_episode_gives_the_moves_that_were_played() {
    let step = |moves| format!("[{{\"observation\": {{\"board\": [{}]}}}}, {{}}]", kaggle(moves));
    let episode = |steps: &[&'static str]| {
        format!("{{\"steps\": [{}]}}", steps.iter().copied().map(step).join(","))
    };
    assert_eq!(read(&episode(&["", "7", "71", "712", "712"])), "- 7 71 712");
    assert!(read(&episode(&["", "71"])).contains("step 1 of the episode: no move leads"));
}

/// Every way to stack up to six discs, against the boards that play reaches.
#[test]
fn a_board_is_reached_exactly_if_some_game_reaches_it() {
    let (mut played, mut stacked) = (HashSet::from([Board::new()]), HashSet::from([[0, 0]]));
    for _ in 0..6 {
        played = played.iter().flat_map(successors).map(|(_, next)| next).collect();
        let stack = |[a, b]: [u128; 2]| {
            Shape::CLASSIC
                .playable(a | b)
                .each()
                .flat_map(move |cell| [[a | cell, b], [a, b | cell]])
        };
        stacked = stacked.into_iter().flat_map(stack).collect();
        let reached = stacked.iter().filter_map(|&wanted| {
            let board = grid::reach(Shape::CLASSIC, wanted).ok()?.board().cast::<Classic>();
            assert_eq!(discs(&board), wanted);
            Some(board)
        });
        assert_eq!(reached.collect::<HashSet<_>>(), played);
    }
    assert_eq!(played.len(), 16_422);
}

#[test]
fn every_board_of_random_games_reads_back_in_both_orders() {
    let mut dice = Dice::new(1);
    for _ in 0..60 {
        let mut state = State::empty(Classic);
        while !state.board().is_over() {
            // Putting off the win makes long games.
            let (board, moves) = (*state.board(), state.board().legal_moves());
            let tries = std::iter::repeat_with(|| dice.pick(moves)).take(3);
            state = state.after(tries.find_or_last(|&it| !board.wins_with(it)).unwrap()).unwrap();
            let kaggle = kaggle_cells(state.board()).iter().join(",");
            let has_blank = state.board().plies() < 42;
            for text in [Some(kaggle), has_blank.then(|| uci(state.board()))].into_iter().flatten()
            {
                assert_eq!(read(&text).parse().as_ref(), Ok(state.board()), "{text}");
            }
        }
    }
}

#[test]
fn an_unreachable_board_is_refused_with_the_reason() {
    let reach = |columns: &[&str]| {
        let cells = columns.iter().map(|column| format!("{column:b<6}")).join("");
        grid::reach(
            Shape::CLASSIC,
            grid::discs(Shape::CLASSIC, cells.split_inclusive(|_| true), grid::Order::Uci).unwrap(),
        )
    };
    let cases = [
        (&["x", "bo"][..], Unreachable::Floating(Column::from_index(1))),
        (&["xx"], Unreachable::Counts(2, 0)),
        (&["o"], Unreachable::Counts(0, 1)),
        (&["xxxx", "oooo"], Unreachable::TwoWinners),
        (&["xxxx", "ooo", "o"], Unreachable::PlayedOn),
        (&["xxxxo", "ooo", "x"], Unreachable::PlayedOn),
        (&["ox"], Unreachable::NoOrder),
    ];
    for (columns, reason) in cases {
        assert_eq!(reach(columns), Err(reason), "{columns:?}");
    }
}

/// This is why eight digits in a row can be read as moves.
#[test]
fn seven_scores_after_one_move_never_look_like_columns() {
    let mut solver = Solver::new();
    for (_, board) in successors(&Board::new()) {
        let scores = solver.solve_moves(&board);
        assert!(scores[..6].iter().any(|(_, score)| score.value() < 0), "{scores:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 1000, ..ProptestConfig::default() })]

    /// A line may be refused, or skipped with a note, but a position never vanishes.
    #[test]
    fn the_last_position_of_any_list_is_accounted_for(
        text in r#"((moves|move|score|board|4455|4|0|-1|win|é|\[|\]|\{|\}|"|:|#|-)[ ,;\t\n]{0,2}){0,14}"#,
    ) {
        if let Ok((items, _)) = read_text(&format!("{text}\n1234567"), &Options::default()) {
            let last = items.last().unwrap().entry.as_ref();
            prop_assert!(last.is_err() || last.is_ok_and(|entry| entry.moves == "1234567"));
        }
    }
}

#[test]
fn a_wide_board_s_columns_are_letters_or_numbers_set_apart() {
    let shape = Shape::new(12, 2, 4).unwrap();
    let read = |text, from_zero| read_on(text, None, Spelling { shape, from_zero });
    for text in [
        "k4j",
        "11 4 10",
        "[11, 4, 10]",
        "11,4,10",
        "id,moves\n7,11-4-10",
        "m1,m2,m3,url\n11,4,10,",
    ] {
        assert_eq!(read(text, false), "k4j", "{text}");
    }
    assert_eq!(read("10 3 9", true), "k4j");
    assert_eq!(read("11", false), "11");
    let board = format!("{}1,2", "0,".repeat(22));
    assert_eq!(read(&board, false), "kl");
    for (text, fault) in
        [("44a", "a could be column 1 or column 10"), ("410", "1 to 9, or a to l"), ("m", "a to l")]
    {
        assert!(read(text, false).contains(fault), "{text}: {}", read(text, false));
    }
}

#[test]
fn a_narrow_board_s_whole_game_is_not_guessed_to_be_its_cells() {
    let spelling = Spelling::from_one(Shape::new(2, 2, 3).unwrap());
    assert!(read_on("1221", None, spelling).contains("could be a game's moves or a board's cells"));
    assert_eq!(read_on("0010 0\n12 0 0 0", None, spelling), "1 12");
}

#[test]
fn what_another_board_leaves_in_doubt_is_refused_and_the_rest_is_read() {
    for (columns, rows, from_zero, text, expected) in [
        (12, 2, false, "4 5 6\n12", "456 '12' could be one move, as on the other lines, or two"),
        (12, 2, false, "move_1,move_2\n12,\n13,", "l '13' is not one move"),
        (12, 2, false, "moves,best_move\n4,4 13", "'4 13' is not a list of best moves"),
        (6, 4, false, "1 0 0 1 1 0 0\n2 0 1 0 1 0 0\n3 0 0 0 0 0 -1", "1 2 3"),
        (6, 4, false, "1 0 0 1 1 0 0", "1"),
        (
            6,
            4,
            true,
            "1 0 0 1 1 0 0",
            "refused: each row could be the moves of a position, or a move and",
        ),
        (
            3,
            2,
            true,
            "0 1 0 2 1 2",
            "refused: each row could be the moves of a position, or the cells",
        ),
        (2, 1, false, "b 0", "b"),
    ] {
        let spelling = Spelling { shape: Shape::new(columns, rows, 4).unwrap(), from_zero };
        let read = read_on(text, None, spelling);
        assert!(
            read == expected || expected.len() > 9 && read.starts_with(expected),
            "{text}: {read}"
        );
    }
}
