//! Sittings at a real pseudo-terminal, whose screen a terminal emulator draws.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use nix::pty::{Winsize, openpty};
use nix::sys::signal::{Signal, kill};
use nix::sys::termios::{LocalFlags, tcgetattr};
use nix::unistd::Pid;

use crate::home::{Home, MENU, assert_has};

const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";
const UP: &str = "\x1b[A";
const LEFT: &str = "\x1b[D";
const ROWS: u16 = 50;
/// Only so that a broken test ends.
const PATIENCE: Duration = Duration::from_secs(120);

struct Screen {
    child: Child,
    keyboard: File,
    output: Receiver<u8>,
    emulator: vt100::Parser,
    written: Vec<u8>,
}

impl Screen {
    fn new(command: &mut Command, columns: u16) -> Screen {
        let size = Winsize { ws_row: ROWS, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 };
        let pty = openpty(&size, None).unwrap();
        let end = || pty.slave.try_clone().unwrap();
        let child = command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
        let keyboard = File::from(pty.master);
        let bytes = std::io::BufReader::new(keyboard.try_clone().unwrap()).bytes();
        let (sender, output) = mpsc::channel();
        thread::spawn(move || bytes.map_while(Result::ok).try_for_each(|byte| sender.send(byte)));
        let emulator = vt100::Parser::new(ROWS.try_into().unwrap(), columns.try_into().unwrap(), 0);
        Screen { child, keyboard, output, emulator, written: Vec::new() }
    }

    /// Types `keys`, and gives the screen once `awaited` has been written.
    #[track_caller]
    fn answer(&mut self, keys: &str, awaited: &str) -> String {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        let start = self.written.len();
        // The line editor writes its prompt again as it is answered, before it ends the line.
        let mut skips_line = keys.ends_with('\n');
        let mut new = Vec::new();
        while skips_line || !new.ends_with(awaited.as_bytes()) {
            let Ok(byte) = self.output.recv_timeout(PATIENCE) else {
                panic!("no {awaited:?} in:\n{}", String::from_utf8_lossy(&self.written[start..]));
            };
            self.emulator.process(&[byte]);
            self.written.push(byte);
            new.extend((!skips_line).then_some(byte));
            skips_line &= byte != b'\n';
        }
        let (_, columns) = self.emulator.screen().size();
        Vec::from_iter(self.emulator.screen().rows(0, columns.get())).join("\n")
    }

    fn status(&mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Starts a game of Connect 4 as Ann, who is white.
fn at_the_board(command: &mut Command, columns: u16) -> Screen {
    let mut screen = Screen::new(command.args(["--first", "--seed", "1"]), columns);
    screen.answer("", "choice: ");
    screen.answer("1\n", "name: ");
    screen.answer("Ann\n", "column: ");
    screen
}

#[test]
fn ctrl_d_returns_to_a_menu_that_still_works_and_there_it_quits() {
    let home = Home::new();
    let mut screen = Screen::new(&mut home.command("connect4 --first"), 80);
    assert_eq!(screen.answer("", "choice: ").trim_end(), MENU);
    screen.answer("1\n", "name: ");
    assert_eq!(screen.answer(CTRL_D, "choice: ").matches("3. Quit").count(), 2);
    assert_has(&screen.answer("2\n", "choice: "), "|Score");
    screen.answer(CTRL_D, "deals again");
    assert_eq!(screen.status(), Some(0));
}

#[test]
fn one_board_stays_in_its_place() {
    let home = Home::new();
    let mut screen = at_the_board(&mut home.command("connect4"), 80);
    for keys in ["4\n", "x\n", "help\n", "hint\n", "4\n"] {
        screen.answer(keys, "column: ");
    }
    let shown = screen.answer("undo\n", "column: ");
    let expected = "\
Ann is white (○) and Computer is red (●). White moves first.
The computer is at level 1 of 7, beginner. Type level to change it.
Type a column, or hint, undo or help. An empty line returns to the menu.

  1  2  3  4  5  6  7
| .  .  .  .  .  .  . |
| .  .  .  .  .  .  . |
| .  .  .  .  .  .  . |
| .  .  .  .  .  .  . |
| .  .  .  .  .  .  . |
| .  . (●) ○  .  .  . |
+---------------------+
Ann takes back a move, and the reply to it.
Ann (white), choose a column:";
    assert_eq!(shown.trim_end(), expected);
    assert_eq!(screen.emulator.screen().cell(10, 8).unwrap().fgcolor(), vt100::Color::Idx(9));
}

#[test]
fn without_colour_the_discs_are_letters() {
    let home = Home::new();
    let mut screen = at_the_board(home.command("connect4").env("NO_COLOR", "1"), 80);
    assert_has(&screen.answer("4\n", "column: "), "| .  . (R) W  .  .  . |");
    assert_eq!(screen.emulator.screen().cell(10, 8).unwrap().fgcolor(), vt100::Color::Default);
}

#[test]
fn a_dumb_terminal_gets_no_escape_codes() {
    let home = Home::new();
    let mut screen = at_the_board(home.command("connect4").env("TERM", "dumb"), 80);
    assert_eq!(screen.answer("4\n", "column: ").matches("1  2  3").count(), 3);
    assert!(!screen.written.contains(&0x1b));
}

#[test]
fn the_arrow_keys_edit_the_line_and_bring_back_the_last_name() {
    let home = Home::new();
    let mut screen = at_the_board(&mut home.command("connect4"), 80);
    screen.answer("quit\n", "choice: ");
    assert_has(
        &screen.answer("1\n", "name: "),
        "Press the up arrow or type = to play as Ann again.",
    );
    assert_has(&screen.answer(&format!("{UP}{LEFT}{LEFT}y\n"), "column: "), "Aynn is white");
}

#[test]
fn no_word_is_broken_on_a_narrow_screen() {
    let home = Home::new();
    for (words, typed) in [
        ("connect4 --first --name Ann", ["1", "help", "level", "x", "hint", "4", "quit"]),
        ("racko:rules=official,bonus=true --seed 1", ["help", "x", "hint", "seen", "s", "x", "d"]),
    ] {
        for columns in [46, 60, 80] {
            let mut screen = Screen::new(&mut home.command(words), columns);
            screen.answer("", if words.starts_with("racko") { "): " } else { "choice: " });
            for line in typed {
                let prompt = match line {
                    "quit" => "choice: ",
                    _ if words.starts_with("racko") => "): ",
                    _ => "column: ",
                };
                let shown = screen.answer(&format!("{line}\n"), prompt);
                assert!(!(0..ROWS).any(|row| screen.emulator.screen().row_wrapped(row)), "{shown}");
            }
        }
    }
}

#[test]
fn in_a_narrow_window_each_final_rack_stands_under_its_owners_name() {
    let home = Home::new();
    let mut screen = Screen::new(&mut home.command("racko --vs expert --seed 1"), 46);
    screen.answer("", "(t): ");
    let shown = screen.answer(&"s\nd\n".repeat(40), "expert wins!");
    assert_has(&shown, "went out.\nPlayer 1:\nSlot   1   2");
    assert_has(&shown, "\nexpert:\nSlot   1   2");
    screen.child.kill().unwrap();
}

#[test]
fn the_position_is_shown_again_below_the_help() {
    let home = Home::new();
    let mut screen = at_the_board(&mut home.command("connect4"), 80);
    assert_has(&screen.answer("help\n", "choose a column: "), "---+\n\nAnn (white), choose");
}

#[test]
fn a_rack_is_cleared_away_before_the_next_person_sits_down() {
    let home = Home::new();
    let mut screen = Screen::new(&mut home.command("racko --vs slots --vs Bob=human --seed 1"), 80);
    assert!(!screen.answer("", "screen: ").contains("\nCard "));
    assert_has(&screen.answer("\n", "(t): "), "\nCard ");
    screen.answer("s\n", "(d): ");

    let between = screen.answer("1\n", "Bob, press Enter when only you can see the screen: ");
    assert!(between.starts_with("Player 1 drew a card for slot 1") && between.contains("\nslots "));
    assert!(!between.contains("\nCard "));
    assert!(String::from_utf8_lossy(&screen.written).contains("\x1b[3J"), "the history is kept");
    // Were the last person's answer brought back, this would not be an empty line.
    assert_has(&screen.answer(&format!("{UP}\n"), "(t): "), "Bob to play\nSlot ");

    screen.answer("s\n", "(d): ");
    let missed = screen.answer("d\n", "Player 1, press Enter");
    assert!(missed.starts_with("slots ") && missed.contains("\nBob drew the "), "{missed}");
}

#[test]
fn a_person_alone_keeps_their_screen_and_may_type_ahead() {
    let home = Home::new();
    let mut screen = Screen::new(&mut home.command("racko --vs slots --seed 1"), 80);
    screen.answer("", "(t): ");
    let shown = screen.answer("s\nd\nquit\n", "You left the game");
    assert!(shown.starts_with("Welcome") && !shown.contains("press Enter"), "{shown}");
}

#[test]
fn an_interrupt_tells_how_to_go_on_and_leaves_the_terminal_as_it_was() {
    let home = Home::new();
    for signal in [None, Some(Signal::SIGINT), Some(Signal::SIGTERM)] {
        let mut screen = at_the_board(&mut home.command("connect4"), 80);
        screen.answer("4\n", "column: ");
        let pid = Pid::from_raw(screen.child.id().cast_signed());
        signal.inspect(|&signal| kill(pid, signal).unwrap());
        let shown = screen.answer(if signal.is_some() { "" } else { CTRL_C }, "interrupted");
        assert_has(&shown, "--moves 43");
        assert_eq!(screen.status(), Some(130));
        let flags = tcgetattr(&screen.keyboard).unwrap().local_flags;
        assert!(flags.contains(LocalFlags::ECHO | LocalFlags::ICANON), "{signal:?}");
    }
}
