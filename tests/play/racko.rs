use parlour::racko::{Action, Racko};
use parlour::{Dealer, Game, Registry, Seat};

use crate::home::{Home, assert_has, assert_refused, nonsense, resumption};

const AGAINST_SLOTS: &str = "racko --vs slots --seed 1";

fn is_question(line: &str) -> bool {
    line.ends_with("):")
}

/// What to type to follow the hint that `line` gives, if it gives one.
fn answer_in_hint(line: &str) -> Option<String> {
    let words: Vec<&str> = line.strip_prefix("Hint: ")?.trim_end_matches('.').split(' ').collect();
    let is_first = matches!(words[0], "take" | "discard");
    Some(words[if is_first { 0 } else { words.len() - 1 }].to_owned())
}

/// Plays a whole game in which every person asks for a hint, and follows it.
fn follow_hints(words: &str) -> String {
    let mut hinted: Option<String> = None;
    Home::new().converse(words, |line| {
        hinted = answer_in_hint(line).or(hinted.take());
        if line.contains("press Enter") {
            return Some(String::new());
        }
        is_question(line).then(|| hinted.take().unwrap_or_else(|| "hint".to_owned()))
    })
}

/// Plays a whole game of 60 cards, in which every person keeps each card for the slot of its tenth
/// of the deck. They give the answers of `afterwards` once the game is over.
fn play_by_slots(words: &str, afterwards: &[&str]) -> String {
    let mut afterwards = afterwards.iter().map(|&answer| answer.to_owned());
    let (mut rack, mut card) = (Vec::new(), 1);
    let slot_of = |card: u32| (card as usize).div_ceil(6);
    Home::new().converse(words, |line| {
        if line.starts_with("Card ") {
            rack = numbers(line);
        } else if line.starts_with("The top discard") || line.starts_with("You drew") {
            card = numbers(&line.replace('.', ""))[0];
        }
        let helps = || slot_of(rack[slot_of(card) - 1]) != slot_of(card);
        match line {
            "Review, rematch or quit:" => afterwards.next(),
            _ if line.contains("press Enter") => Some(String::new()),
            _ if line.starts_with("Draw ") => Some(if helps() { "t" } else { "s" }.to_owned()),
            _ => is_question(line)
                .then(|| if helps() { slot_of(card).to_string() } else { "d".into() }),
        }
    })
}

fn numbers(line: &str) -> Vec<u32> {
    line.split([' ', ',']).filter_map(|word| word.parse().ok()).collect()
}

/// The first line of `out` that holds `marker`, and those after it.
fn lines_from<'a>(out: &'a str, marker: &str) -> Vec<&'a str> {
    out.lines().skip_while(|line| !line.contains(marker)).collect()
}

#[test]
fn a_turn_shows_the_rack_the_piles_and_the_card_drawn() {
    let game: Racko = Registry::builtin().game("racko", 2).unwrap();
    let mut state = game.deal(Dealer::new(1, 0));
    game.apply(&mut state, Action::DrawStock).unwrap();
    let view = game.view(&state, Seat::FIRST);
    let cards: String = view.rack().cards().iter().map(|card| format!("{card:>4}")).collect();
    let expected = format!(
        "Slot   1   2   3   4   5   6   7   8   9  10\nCard{cards}\n\
         Your rack ascends as far as slot {}.\n\
         The top discard is {}, and the stock has 39 cards.\n\
         Draw from the stock (s), or take the discard (t):\nYou drew the {}.",
        view.rack().ascent(),
        view.top_discard().unwrap(),
        view.drawn().unwrap()
    );
    assert_has(&Home::new().sit(AGAINST_SLOTS, "stock\n").out, &expected);
}

#[test]
fn an_opponents_turn_is_told_without_its_rack_or_the_card_that_it_kept() {
    let out = Home::new().sit("racko --vs random --seed 1", "s\nd\n".repeat(12)).out;
    let kept = lines_from(&out, "random drew a card for slot")[0];
    assert_eq!(numbers(&kept.replace('.', "")).len(), 2, "a slot and a discard: {kept}");
    let told = out.split("You left the game").next().unwrap();
    let mut racks =
        told.lines().filter(|line| numbers(line).len() >= 10 && !line.starts_with("Slot"));
    let own = racks.next().unwrap();
    assert!(own.starts_with("Card") && racks.all(|rack| rack == own), "{out}");
}

#[test]
fn going_out_is_announced_with_every_rack_at_any_size_of_table() {
    for (opponents, seats) in [("", 2), ("--vs slots --vs human", 3), (&"--vs slots ".repeat(3), 4)]
    {
        let out = play_by_slots(&format!("racko --seed 2 {opponents}"), &[]);
        let ending = lines_from(&out, "Rack-O! ");
        let winner = ending[0].trim_start_matches("Rack-O! ").trim_end_matches(" went out.");
        let racks = &ending[2..ending.len() - 1];
        assert_eq!(racks.len(), seats, "{ending:#?}");
        let winning = racks.iter().find(|rack| rack.ends_with(winner)).unwrap();
        assert!(numbers(winning)[..10].is_sorted());
        assert_eq!(ending[ending.len() - 1], format!("{winner} wins!"));
    }
}

#[test]
fn the_usual_opponent_is_heuristic_and_it_fills_a_table_of_partners() {
    assert_has(&Home::new().sit("racko", "").out, "Player 1 against heuristic.");
    let out = Home::new().sit("racko:rules=official,partners=true", "").out;
    assert_has(&out, "Player 1 and heuristic_2 against heuristic and heuristic_3.");
}

#[test]
fn an_official_match_shows_each_rounds_scoring_and_the_totals_of_each_side() {
    let rules = "racko:rules=official,partners=true,target=300 --seed 3";
    let out = play_by_slots(&format!("{rules} --vs B=slots --vs C=human --vs D=slots"), &[]);
    let mut totals = [0, 0];
    for round in out.split("Rack-O! ").skip(1) {
        let lines: Vec<&str> = round.lines().collect();
        for (seat, line) in lines[2..6].iter().enumerate() {
            let ascent =
                1 + numbers(line)[..10].windows(2).take_while(|two| two[0] < two[1]).count();
            let (points, reason) = match ascent {
                10 => (75, "going out".to_owned()),
                _ => (5 * ascent, format!("{ascent} in order")),
            };
            assert!(line.ends_with(&format!("scores {points} for {reason}")), "{line}");
            totals[seat % 2] += points;
        }
        let [ours, theirs] = totals;
        assert_eq!(lines[6], format!("Totals: {ours} for Player 1 and C, {theirs} for B and D"));
    }
    assert!(totals.iter().any(|&total| total >= 300));
    let winners = if totals[0] > totals[1] { "Player 1 and C" } else { "B and D" };
    assert!(out.ends_with(&format!("{winners} win!\n")), "{out}");
}

#[test]
fn under_bonus_a_person_chooses_when_to_go_out() {
    let out = follow_hints("racko:rules=official,bonus=true,run=3,target=75 --vs human --seed 1");
    assert_has(&out, "and it needs 3.\nGo out now (out), or play on for a longer run (on):");
    assert_has(&out, "for going out with a run of ");
}

#[test]
fn no_new_rack_is_shown_while_everyone_reads_the_end_of_a_round() {
    let out = play_by_slots("racko:rules=official,cards=60 --vs human --seed 1", &[]);
    let mut starts_by_whoever_went_out = 0;
    for after in out.split("Rack-O! ").skip(1) {
        let Some((between, _)) = after.split_once(" to play, in round") else { continue };
        assert_has(between, "press Enter when only you can see the screen");
        starts_by_whoever_went_out += u32::from(between.ends_with(&after[.."Player 1".len()]));
    }
    assert!(starts_by_whoever_went_out > 0);
}

#[test]
fn a_match_that_runs_out_of_rounds_is_unfinished() {
    let out = play_by_slots("racko:rules=official,cards=60,max_rounds=1 --seed 1", &[]);
    assert_has(&out, "The match is unfinished: nobody won within max_rounds=1");
}

#[test]
fn no_turn_limit_applies() {
    let out = Home::new().sit("racko:max_turns=1 --vs random --seed 1", "s\nd\n".repeat(250)).out;
    assert_eq!(out.matches("Player 1 to play").count(), 251);
}

#[test]
fn a_wrong_line_gets_one_complaint_and_the_same_question() {
    let with =
        |more: &[&str]| [nonsense(), more.iter().map(|&line| line.into()).collect()].concat();
    assert_refused(AGAINST_SLOTS, ["", "s\n1\n"], &with(&["3", "undo"]), "; type stock (s) or");
    assert_refused(AGAINST_SLOTS, ["s\n", "1\n"], &with(&["take", "out"]), "; type 1 to 10 or");
    assert_refused(AGAINST_SLOTS, ["t\n", "1\n"], &with(&["discard", "d"]), "; type 1 to 10, or");
    assert_refused("racko --vs human --seed 1", ["", "\ns\n"], &with(&["s"]), "; press Enter to");
}

#[test]
fn a_card_taken_from_the_discard_pile_cannot_be_discarded() {
    let out = Home::new().sit(AGAINST_SLOTS, "take\ndiscard\n").out;
    assert_has(&out, "A card that you took cannot be discarded; type 1 to 10");
}

#[test]
fn case_spaces_and_crlf_are_ignored() {
    let out = |typed| Home::new().sit(AGAINST_SLOTS, typed).out;
    assert_eq!(out(" STOCK \r\n\tDiscard\r\nT\r\n 10 \r\n"), out("s\nd\ntake\n10\n"));
}

#[test]
fn an_empty_line_asks_again_and_quit_or_the_end_of_input_leaves() {
    let question = "Draw from the stock (s), or take the discard (t):\n";
    for typed in ["\n", "\nQUIT\ns\n"] {
        let out = Home::new().sit(AGAINST_SLOTS, typed).out;
        assert_has(&out, &format!("{question}{question}You left the game unfinished.\nTo take"));
    }
}

#[test]
fn hints_do_not_change_the_game() {
    let told = |turn: &str| {
        let out = Home::new().sit("racko --vs random --seed 1", turn.repeat(8)).out;
        let is_about_hints = |line: &&str| {
            is_question(line) || line.starts_with("Hint: ") || line.contains("chance")
        };
        out.lines().filter(|line| !is_about_hints(line)).collect::<Vec<_>>().join("\n")
    };
    assert_eq!(told("hint\ns\nhint\nhint\n3\n"), told("s\n3\n"));
}

#[test]
fn a_hint_gives_a_chance_of_winning_that_ends_near_certainty() {
    let out = follow_hints("racko --level 1 --seed 1");
    let chances =
        lines_from(&out, "chance").into_iter().filter_map(|it| it.split_once(" is then "));
    let chances: Vec<_> = chances.map(|(_, chance)| chance).collect();
    assert!(out.ends_with("Player 1 wins!\n"));
    assert!(chances[0].starts_with("about ") && chances.ends_with(&["over 99%."]), "{chances:?}");
}

#[test]
fn undo_goes_back_to_before_the_last_draw() {
    let end = |typed| {
        let out = Home::new().sit(AGAINST_SLOTS, typed).out;
        out.rsplit("Player 1 to play").next().unwrap().to_owned()
    };
    assert_eq!(end("s\n1\nt\nundo\n"), end("s\n1\n"));
    assert_eq!(end("s\n1\nt\n2\nundo\n"), end("s\n1\n"));
    assert_eq!(end("s\n1\ns\nundo\nundo\nt\n5\n"), end("t\n5\n"));
}

#[test]
fn between_people_no_undo_shows_a_hidden_card() {
    let out =
        Home::new().sit("racko --vs human --seed 1", "\nt\nundo\ns\nundo\nd\n\ns\nd\n\nundo\n").out;
    assert_eq!(out.matches("goes back").count(), 1);
    assert_eq!(out.matches("Between people, only taking the discard can be undone;").count(), 2);
}

#[test]
fn the_command_that_is_printed_does_not_tell_who_played_on() {
    let rules = "racko:rules=official,bonus=true,cards=60 --vs slots --seed 1";
    // The person sorts their rack, plays on, and leaves at their next turn.
    let (mut hinted, mut has_played_on) = (None, false);
    let left = Home::new().converse(rules, |line| {
        hinted = answer_in_hint(line).or(hinted.take());
        let answer = match line {
            _ if !is_question(line) => return None,
            _ if has_played_on => "quit".to_owned(),
            _ if line.starts_with("Go out") => "on".to_owned(),
            _ => hinted.take().unwrap_or_else(|| "hint".to_owned()),
        };
        has_played_on |= answer == "on";
        Some(answer)
    });
    assert!(!resumption(&left).contains("on,"));
    let resumed = Home::new().sit(resumption(&left), "").out;
    assert_has(&resumed, "Your rack ascends as far as slot 10.");
    assert_eq!(resumed.rsplit(" to play").next(), left.rsplit(" to play").next());
}

#[test]
fn with_partners_the_review_names_the_person_in_their_own_seat() {
    let rules = "racko:rules=official,partners=true,target=75 --level 2 --name Ann --seat 3";
    let out = play_by_slots(&format!("{rules} --seed 1 --rematch"), &["review", "quit"]);
    assert_has(&out, "For seat 3, Ann, luck was worth");
    assert_eq!(out.contains("type level 3"), out.contains("and Ann win!"));
}

#[test]
fn seen_shows_the_discards_and_what_the_others_took() {
    let out = Home::new().sit("racko --seed 1", "s\n3\nseen\n").out;
    assert_has(&out, "heuristic took the 45 for slot 8 and discarded the 4.");
    assert_has(&out, "The discards, from the top: 4 40\nThe rack of heuristic:\n");
    assert_has(&out, "\nCard   .   .   .   .   .   .   .  45   .   .\n");
    let out = Home::new().sit("racko --vs human --seed 1", "\ns\n3\n\nseen\n").out;
    assert_has(&out, "\nCard   .   .   x   .   .   .   .   .   .   .\n");
}

#[test]
fn a_named_person_may_take_any_seat_and_keeps_their_partner() {
    let rules = "racko:rules=official,partners=true --name Ann --seat 2";
    let out = Home::new().sit(&format!("{rules} --vs B=slots --vs C=slots --vs D=slots"), "").out;
    assert_has(&out, "D and B against Ann and C.");
    assert_has(&out, "turned up. D starts.\nD ");
    assert_has(&out, "\nAnn to play");
}

#[test]
fn after_a_game_come_its_review_and_a_rematch_that_the_next_player_starts() {
    let words = "racko --level 1 --name Ann --seed 1 --rematch";
    let out = play_by_slots(words, &["review", "level 2", "rematch", "quit"]);
    let (first, second) = out.rsplit_once("Welcome to Rack-O").unwrap();
    assert_has(first, " wins!\nType review to see the mistakes, or rematch to play again.\n");
    assert_has(first, "For seat 1, Ann, luck was worth");
    assert!(!first.contains("For seat 2"));
    assert_has(second, "The computer is at level 2 of 5, easy.");
    assert_has(second, "Computer starts.");
}

#[test]
fn the_review_finds_no_fault_with_a_person_who_follows_every_hint() {
    let (mut hinted, mut afterwards) = (None, ["review", "quit"].into_iter());
    let out = Home::new().converse("racko --level hard --seed 5 --rematch", |line| {
        hinted = answer_in_hint(line).or(hinted.take());
        match line {
            "Review, rematch or quit:" => afterwards.next().map(str::to_owned),
            _ => is_question(line).then(|| hinted.take().unwrap_or_else(|| "hint".to_owned())),
        }
    });
    assert_has(&out, "No decision was costly.");
    assert_has(&out, "the decisions cost 0.0 in all.");
}

#[test]
fn the_review_finds_a_card_that_was_thrown_away() {
    let out = Home::new().converse(&format!("{AGAINST_SLOTS} --rematch"), {
        let mut afterwards = ["review", "quit"].into_iter();
        move |line| match line {
            "Review, rematch or quit:" => afterwards.next().map(str::to_owned),
            _ => is_question(line).then(|| if line.starts_with("Draw") { "s" } else { "d" }.into()),
        }
    });
    assert_has(&out, "Turn 1, Player 1: ");
    assert_has(&out, " points to discard the 35. ");
}

#[test]
fn a_game_that_is_left_is_taken_up_by_the_command_that_it_prints() {
    let last_turn = |out: &str| out.rsplit(" to play").next().unwrap().to_owned();
    let table = "racko:rules=official --vs random --vs hard --seat 3 --name 'Ann Lee'";
    for (words, typed) in [("racko", ""), (table, "s\n1\nt\n10\nlevel 2\ns\nd\n")] {
        let left = Home::new().sit(words, typed).out;
        assert_eq!(last_turn(&Home::new().sit(resumption(&left), "").out), last_turn(&left));
    }
    let in_mid_turn = Home::new().sit(AGAINST_SLOTS, "s\n").out;
    let resumed = Home::new().sit(resumption(&in_mid_turn), "").out;
    assert_has(&resumed, "\nCard  20  22  45");
    assert_has(&resumed, "You drew the 35.");
}

#[test]
fn help_explains_the_rules_in_force() {
    let help = |spec| Home::new().sit(spec, "help\n").out;
    let (simple, official) = (help("racko"), help("racko:rules=official,bonus=true,run=3"));
    assert_has(&simple, "Whoever goes out wins.");
    for rule in ["numbered 1 to 40", "hold 3 consecutive", "500 or more wins", "out, on"] {
        assert_has(&official, rule);
        assert!(!simple.contains(rule), "{rule}");
    }
}
