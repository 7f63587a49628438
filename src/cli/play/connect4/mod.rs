//! A sitting of Connect 4: the menu, and who plays whom.

mod advice;
mod game;
mod help;

use self::game::{BoardGame, GameResult};
use super::history::History;
use super::host::{Host, Sitting};
use super::levels::Levels;
use super::lineup::{COMPUTER, Lineup};
use super::name::Name;
use super::scores::{Entry, ScoreFile};
use super::terminal::{Break, Question, Reply, Terminal};
use super::{Args, resume};
use crate::dice::Dice;
use crate::error::{Error, Result};
use crate::game::{Game, Seat};
use crate::games::connect4::{Connect4, Solver, Variant, notation};
use crate::registry::GameKind;
use crate::text::quoted;

const USUAL_OPPONENT: &str = "random";

const MENU: &str = "\
1. Play Game
2. Display High Scores
3. Quit";

const NAME_PROMPTS: [&str; 2] =
    ["Please enter your name:", "Please enter the second player's name:"];

enum Choice {
    Play,
    Rematch,
    HighScores,
    Quit,
    ShowMenu,
}

struct Menu<'a, G: Variant> {
    args: &'a Args,
    host: &'a Host<'a, Connect4<G>>,
    terminal: &'a Terminal<'a>,
    scores: &'a ScoreFile<'a>,
    help: String,
    lineup: Lineup<Connect4<G>>,
    /// Whether each of the two is a person whom the command line does not name.
    asks_name: [bool; 2],
    coin: Dice,
    last_game: Option<LastGame<G>>,
}

struct LastGame<G: Variant> {
    /// White's, then red's.
    names: [String; 2],
    history: History<Connect4<G>>,
}

/// Offers the menu until the user quits.
pub(super) fn play<G: Variant>(
    args: &Args,
    kind: &GameKind<Connect4<G>>,
    sitting: &Sitting<'_>,
    scores: &ScoreFile<'_>,
) -> Result<()> {
    let host = &Host::new(kind.build(&args.game, 2)?.0, kind, sitting, args.deal);
    let (terminal, lineup) = (&sitting.terminal, lineup(args, host)?);
    let asks_name = [0, 1].map(|index| &lineup.contestants[index]);
    let asks_name = asks_name.map(|it| it.controller.is_human() && !it.is_named);
    let (help, coin) =
        (help::text(host.game.geometry().shape(), terminal), Dice::new(sitting.seed));
    let mut menu =
        Menu { args, host, terminal, scores, help, lineup, asks_name, coin, last_game: None };

    if let Some(moves) = &args.moves {
        let mut history = host.deal();
        history.follow(
            moves.trim().split_inclusive(|_| true),
            |it| host.game.read_action(it),
            None,
        )?;
        menu.ask_names().and_then(|()| menu.play_game(history)).or_else(Break::into_result)?;
        terminal.say("");
    }
    menu.run()
}

fn lineup<G: Variant>(args: &Args, host: &Host<'_, Connect4<G>>) -> Result<Lineup<Connect4<G>>> {
    if args.vs.len() > 1 {
        let fault = format!("{} seats one opponent, not {}", host.game_name(), args.vs.len());
        return Err(Error::usage(fault).suggest("give --vs once"));
    }
    let levels = match Solver::is_quick(host.game.geometry().shape(), 0) {
        true => Levels::CONNECT4,
        false => Levels::CONNECT4.without_top(),
    };
    let mut lineup = Lineup::new(args, host, levels, USUAL_OPPONENT)?;
    let opponent = &mut lineup.contestants[1];
    if opponent.is_named {
        // The name may enter the high scores.
        Name::new(&opponent.name).map_err(|fault| {
            Error::usage(format!("the label {} will not do: {fault}", quoted(&opponent.name)))
        })?;
    } else if !opponent.controller.is_human() {
        opponent.name = COMPUTER.to_owned();
    }
    Ok(lineup)
}

impl<G: Variant> Menu<'_, G> {
    fn run(mut self) -> Result<()> {
        loop {
            match self.choose() {
                Ok(Choice::Play) => {
                    let given = self.args.seat.or(self.args.first.then_some(1));
                    let index = given.map_or_else(|| self.coin.below(2), |seat| seat - 1);
                    let game = self.ask_names().and_then(|()| {
                        self.lineup.users_seat = Seat::from_index(index);
                        self.play_game(self.host.deal())
                    });
                    game.or_else(Break::into_result)?;
                }
                Ok(Choice::Rematch) => {
                    self.lineup.rotate();
                    self.play_game(self.host.deal()).or_else(Break::into_result)?;
                }
                Ok(Choice::HighScores) => match self.scores.load() {
                    Ok(table) => self.terminal.say(format!("\n{table}")),
                    Err(error) => {
                        self.terminal.complain(&error.within("the high scores cannot be shown"));
                    }
                },
                Ok(Choice::ShowMenu) => {}
                Err(Break::Level(level)) => {
                    self.lineup.set_level(level, self.host)?;
                    self.terminal.say(self.lineup.level_line().trim_end());
                }
                Ok(Choice::Quit) => return Ok(()),
                Err(reason) => return reason.into_result(),
            }
            self.terminal.say("");
        }
    }

    fn choose(&self) -> Result<Choice, Break> {
        let allowed = "type 1 to play, 2 for the high scores or 3 to quit";
        let welcome = format!("Welcome to connect {}", self.host.game.geometry().shape().inarow());
        self.terminal.say(format!("{welcome}\n{}\n{MENU}", "-".repeat(welcome.len())));
        self.terminal.ask(
            &Question::new("Please enter your choice:", allowed, &self.help),
            |text| match (text.to_lowercase().as_str(), &self.last_game) {
                ("1", _) => Reply::Accept(Choice::Play),
                ("2", _) => Reply::Accept(Choice::HighScores),
                ("3", _) => Reply::Accept(Choice::Quit),
                ("", _) => Reply::Accept(Choice::ShowMenu),
                ("review" | "rematch", None) => Reply::Refuse("Play a game first".to_owned()),
                ("rematch", Some(_)) => Reply::Accept(Choice::Rematch),
                ("review", Some(game)) => {
                    Reply::after(advice::review(self.host.sitting, &game.names, &game.history))
                }
                _ => self.lineup.read_level(text, self.terminal).unwrap_or_else(|| {
                    Reply::Refuse(format!("{} is not on the menu", quoted(text)))
                }),
            },
        )
    }

    fn play_game(&mut self, mut history: History<Connect4<G>>) -> Result<(), Break> {
        let ending = BoardGame::play(self.host, &mut self.lineup, &mut history);
        if history.steps().is_empty() && ending.is_err() {
            return ending.map(drop);
        }
        if ending.is_err() {
            let moves = notation::digits(&Vec::from_iter(history.actions()));
            resume::tell(self.args, self.host.sitting, &self.lineup, &history, &moves);
        }
        let names = [0, 1].map(|index| self.lineup.name(Seat::from_index(index)).to_owned());
        self.last_game = Some(LastGame { names, history });
        let GameResult { outcome, entry } = ending?;
        entry.into_iter().for_each(|win| self.enter(win));
        self.terminal.say(self.lineup.offer(&outcome));
        Ok(())
    }

    /// Asks for the names that the command line does not give. None changes unless all are given.
    fn ask_names(&mut self) -> Result<(), Break> {
        let mut names = [0, 1].map(|index| self.lineup.contestants[index].name.clone());
        for index in (0..2).filter(|&index| self.asks_name[index]) {
            let last = self.lineup.contestants[index].is_named.then_some(names[index].as_str());
            let taken = (index == 1).then_some(names[0].as_str());
            names[index] = self.ask_name(NAME_PROMPTS[index], last, taken)?.to_string();
        }
        for (contestant, name) in self.lineup.contestants.iter_mut().zip(names) {
            contestant.is_named |= contestant.controller.is_human();
            contestant.name = name;
        }
        Ok(())
    }

    fn ask_name(
        &self,
        prompt: &str,
        last: Option<&str>,
        taken: Option<&str>,
    ) -> Result<Name, Break> {
        let most = Name::MAX_CHARACTERS;
        let allowed = &format!("type 1 to {most} characters, or an empty line for the menu");
        if let Some(last) = last {
            let key = if self.terminal.can_redraw { "Press the up arrow or type" } else { "Type" };
            self.terminal.say(format!("{key} = to play as {last} again."));
        }
        let question = Question { suggestion: last, ..Question::new(prompt, allowed, &self.help) };
        self.terminal.ask(&question, |text| {
            match Name::new(last.filter(|_| text == "=").unwrap_or(text)) {
                Ok(name) if taken == Some(name.as_str()) => {
                    Reply::Refuse("Sorry, the first player has that name".to_owned())
                }
                Ok(name) => Reply::Accept(name),
                Err(_) if text.is_empty() => Reply::Stop(Break::Leave),
                Err(fault) => Reply::Refuse(format!("Sorry, {fault}")),
            }
        })
    }

    fn enter(&self, win: Entry) {
        let (terminal, scored) = (self.terminal, format!("{} scores {}", win.player, win.score));
        match self.scores.record(win) {
            Ok(Some(place)) => {
                terminal.say(format!("{scored}: number {place} in the high scores."))
            }
            Ok(None) => terminal.say(format!("{scored}: too few for the high scores.")),
            Err(error) => terminal.complain(&error.within("the score was not saved")),
        }
    }
}
