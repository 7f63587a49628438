//! Sittings at a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use nix::pty::openpty;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::home::{Home, MENU, assert_has};

const CTRL_D: &str = "\x04";
const CLEAR: &str = "\x1b[H\x1b[2J\x1b[3J";
/// Only so that a broken test ends.
const PATIENCE: Duration = Duration::from_secs(120);

struct Screen {
    child: Child,
    keyboard: File,
    output: Receiver<u8>,
}

impl Screen {
    fn new(command: &mut Command) -> Screen {
        let pty = openpty(None, None).unwrap();
        let end = || pty.slave.try_clone().unwrap();
        let child = command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
        let keyboard = File::from(pty.master);
        let bytes = std::io::BufReader::new(keyboard.try_clone().unwrap()).bytes();
        let (sender, output) = mpsc::channel();
        thread::spawn(move || bytes.map_while(Result::ok).try_for_each(|byte| sender.send(byte)));
        Screen { child, keyboard, output }
    }

    /// Types `keys`, and gives all that is shown up to and including `awaited`.
    #[track_caller]
    fn answer(&mut self, keys: &str, awaited: &str) -> String {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        let mut shown = Vec::new();
        while !shown.ends_with(awaited.as_bytes()) {
            match self.output.recv_timeout(PATIENCE) {
                Ok(b'\r') => {}
                Ok(byte) => shown.push(byte),
                Err(_) => panic!("no {awaited:?} in:\n{}", String::from_utf8_lossy(&shown)),
            }
        }
        String::from_utf8(shown).unwrap()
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

#[test]
fn ctrl_d_returns_to_a_menu_that_still_works_and_there_it_quits() {
    let home = Home::new();
    let mut screen = Screen::new(&mut home.command("connect4 --first"));
    assert_eq!(screen.answer("", "choice: "), format!("{MENU} "));
    screen.answer("1\n", "name: ");
    assert_has(&screen.answer(CTRL_D, "choice: "), &format!("\n\n{MENU}"));
    screen.answer("1\nAnn\n", "column: ");
    screen.answer(CTRL_D, "choice: ");
    assert_has(&screen.answer("2\n", "choice: "), "Player |Score");
    screen.answer(CTRL_D, "repeats this sitting");
    assert_eq!(screen.status(), Some(0));
}

#[test]
fn discs_are_coloured_unless_no_color_is_set() {
    let home = Home::new();
    let board = |no_color| {
        let mut command = home.command("connect4:from=44 --first");
        Screen::new(command.env("NO_COLOR", no_color)).answer("1\nAnn\n", "column: ")
    };
    assert_has(&board(""), "\x1b[41mR\x1b[0m)");
    let plain = board("1");
    assert!(plain.contains("(R)") && !plain.contains('\x1b'), "{plain}");
}

#[test]
fn a_rack_is_cleared_away_before_the_next_person_sits_down() {
    let home = Home::new();
    let mut command = home.command("racko --vs slots --vs Bob=human --seed 1");
    let mut screen = Screen::new(command.env("NO_COLOR", "1"));
    assert!(!screen.answer("", "screen: ").contains("\nCard "));
    assert_has(&screen.answer("\n", "(t): "), "\nCard ");
    screen.answer("s\n", "(d): ");
    assert_eq!(screen.answer("1\n", CLEAR), format!("1\n{CLEAR}"));

    let between = screen.answer("", "Bob, press Enter when only you can see the screen: ");
    assert!(between.starts_with("Player 1 drew a card for slot 1") && between.contains("\nslots "));
    assert!(!between.contains("\nCard "));
    assert_has(&screen.answer("\n", "(t): "), "Bob to play\nSlot ");

    screen.answer("s\nd\n", CLEAR);
    let missed = screen.answer("", "Player 1, press Enter");
    assert!(missed.starts_with("slots ") && missed.contains("\nBob drew the "), "{missed}");
}

#[test]
fn a_person_alone_keeps_their_screen() {
    let home = Home::new();
    let mut screen = Screen::new(&mut home.command("racko --vs slots --seed 1"));
    let shown = screen.answer("s\nd\nquit\n", "You left the game");
    assert!(!shown.contains(CLEAR) && !shown.contains("press Enter"), "{shown}");
}

#[test]
fn an_interrupt_at_a_prompt_ends_with_status_130() {
    let home = Home::new();
    let mut screen = Screen::new(&mut home.command("connect4 --first"));
    screen.answer("1\nAnn\n", "column: ");
    kill(Pid::from_raw(screen.child.id().cast_signed()), Signal::SIGINT).unwrap();
    screen.answer("", "interrupted");
    assert_eq!(screen.status(), Some(130));
}
