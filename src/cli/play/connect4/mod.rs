//! A sitting of Connect 4: the menu, and who plays whom.

mod game;

use self::game::{BoardGame, Contestant};
use super::Args;
use super::host::{self, Controller, Host, Sitting};
use super::name::Name;
use super::scores::{Entry, ScoreFile};
use super::terminal::{Break, Question, Reply, Terminal};
use crate::dice::Dice;
use crate::error::{Error, Result};
use crate::games::connect4::{Connect4, Variant};
use crate::games::connectx::Shape;
use crate::registry::{GameKind, Named};
use crate::text::quoted;

const USUAL_OPPONENT: &str = "random";

const MENU: &str = "\
1. Play Game
2. Display High Scores
3. Quit";

fn help(shape: Shape) -> String {
    let (inarow, columns) = (shape.inarow(), format!("1 to {}", shape.columns()));
    format!(
        "\
Take turns to drop a disc into a column, where it falls to the lowest free
cell. {inarow} of your discs in a row, a column or a diagonal win, and a full board
is a draw. White (W) moves before red (R). The last disc is marked (W), and a
winning line [W].

The winner scores the number of discs that they played. A game with a hint, an
undo, a set opening or a board of another size scores nothing.

At the menu, type 1, 2 or 3. In a game:
  {columns:<9}drop a disc into that column
  hint     see what a strong player would do
  undo     take back your last move, and the reply to it
  help     show this again
  quit     return to the menu, as an empty line or Ctrl-D does"
    )
}

enum Choice {
    Play,
    HighScores,
    Quit,
    ShowMenu,
}

/// Offers the menu until the user quits.
pub(super) fn play<G: Variant>(
    args: &Args,
    kind: &GameKind<Connect4<G>>,
    sitting: &Sitting<'_>,
    scores: &ScoreFile<'_>,
) -> Result<()> {
    let host = Host::new(kind.build(&args.game, 2)?.0, kind, sitting);
    let opponent = Opponent::new(&args.vs, &host)?;
    let terminal = &sitting.terminal;
    let mut coin = Dice::new(sitting.seed);
    loop {
        match choose(terminal, host.game.geometry().shape()) {
            Ok(Choice::Play) => {
                let takes_white = args.first || coin.below(2) == 0;
                match play_game(&host, &opponent, takes_white) {
                    Ok(Some(win)) => enter(win, scores, terminal),
                    Err(Break::Failed(error)) => return Err(error),
                    Ok(None) | Err(_) => {}
                }
            }
            Ok(Choice::HighScores) => match scores.load() {
                Ok(table) => terminal.say(format!("\n{table}")),
                Err(error) => terminal.complain(&error.within("the high scores cannot be shown")),
            },
            Ok(Choice::ShowMenu) => {}
            Err(Break::Failed(error)) => return Err(error),
            Ok(Choice::Quit) | Err(_) => return Ok(()),
        }
        terminal.say("");
    }
}

fn choose(terminal: &Terminal<'_>, shape: Shape) -> Result<Choice, Break> {
    let allowed = "type 1 to play, 2 for the high scores or 3 to quit";
    let welcome = format!("Welcome to connect {}", shape.inarow());
    terminal.say(format!("{welcome}\n{}\n{MENU}", "-".repeat(welcome.len())));
    terminal.ask(
        &Question { prompt: "Please enter your choice:", allowed, help: &help(shape) },
        |text| match text {
            "1" => Reply::Accept(Choice::Play),
            "2" => Reply::Accept(Choice::HighScores),
            "3" => Reply::Accept(Choice::Quit),
            "" => Reply::Accept(Choice::ShowMenu),
            _ => Reply::Refuse(format!("{} is not on the menu", quoted(text))),
        },
    )
}

/// Plays one game, and gives the win that it adds to the high scores, if any.
fn play_game<G: Variant>(
    host: &Host<'_, Connect4<G>>,
    opponent: &Opponent<G>,
    takes_white: bool,
) -> Result<Option<Entry>, Break> {
    let (terminal, help) = (&host.sitting.terminal, &help(host.game.geometry().shape()));
    let name = ask_name(terminal, help, "Please enter your name:", None)?;
    let you = Contestant { name, controller: &Controller::Human };
    let name = match &opponent.name {
        Some(name) => name.clone(),
        None => {
            ask_name(terminal, help, "Please enter the second player's name:", Some(&you.name))?
        }
    };
    if opponent.is_usual {
        terminal.say(format!(
            "{name} plays at random. For a stronger opponent, start with --vs easy, medium,\n\
             hard or perfect; 'parlour list {}' shows them all.",
            host.game_name()
        ));
    }
    let other = Contestant { name, controller: &opponent.controller };
    BoardGame::new(host, if takes_white { [you, other] } else { [other, you] }).play()
}

fn ask_name(
    terminal: &Terminal<'_>,
    help: &str,
    prompt: &str,
    taken: Option<&Name>,
) -> Result<Name, Break> {
    let allowed =
        &format!("type 1 to {} characters, or an empty line for the menu", Name::MAX_CHARACTERS);
    terminal.ask(&Question { prompt, allowed, help }, |text| match Name::new(text) {
        Ok(name) if taken.is_some_and(|taken| taken.as_str() == name.as_str()) => {
            Reply::Refuse("Sorry, the first player has that name".to_owned())
        }
        Ok(name) => Reply::Accept(name),
        Err(_) if text.is_empty() => Reply::Stop(Break::Leave),
        Err(fault) => Reply::Refuse(format!("Sorry, {fault}")),
    })
}

fn enter(win: Entry, scores: &ScoreFile<'_>, terminal: &Terminal<'_>) {
    let scored = format!("{} scores {}", win.player, win.score);
    match scores.record(win) {
        Ok(Some(place)) => terminal.say(format!("{scored}: number {place} in the high scores.")),
        Ok(None) => terminal.say(format!("{scored}: too few for the high scores.")),
        Err(error) => terminal.complain(&error.within("the score was not saved")),
    }
}

/// The other player, in every game of the sitting.
struct Opponent<G: Variant> {
    /// `None` for a person who is to be asked.
    name: Option<Name>,
    controller: Controller<Connect4<G>>,
    /// Whether the user left the choice to us.
    is_usual: bool,
}

impl<G: Variant> Opponent<G> {
    fn new(specs: &[String], host: &Host<'_, Connect4<G>>) -> Result<Opponent<G>> {
        let spec = match specs {
            [] => USUAL_OPPONENT,
            [spec] => spec,
            _ => {
                let fault = format!("{} seats one opponent, not {}", host.game_name(), specs.len());
                return Err(Error::usage(format!("{fault}; give --vs once")));
            }
        };
        let controller = host.controller(&Named::new(spec)?)?;
        let name = match host::label(spec)? {
            Some(label) => Some(Name::new(label).map_err(|fault| {
                Error::usage(format!("the label {} will not do: {fault}", quoted(label)))
            })?),
            None => (!controller.is_human()).then(Name::computer),
        };
        Ok(Opponent { name, controller, is_usual: specs.is_empty() })
    }
}
