//! The rules in force, and what may be typed.

use itertools::Itertools;

use crate::cli::play::terminal::Terminal;
use crate::games::racko::Racko;

const TURN: &str = "\
On your turn, draw from the stock or take the top discard. Put the card into a slot, and the card \
that was there is discarded. A card from the stock may be discarded at once; one from the discard \
pile must go into your rack.";

const SCORING: &str = "\
Going out scores 75. Everyone else scores 5 for each card that ascends from slot 1 up to the first \
break.";

const BONUS: &str = "\
Going out with a run of 3, 4, 5, or 6 and more consecutive numbers adds 50, 100, 200 or 400. You \
may play on in the hope of a longer run, but a rack that is still waiting when the round ends \
scores 50.";

const PARTNERS: &str = "Seats 1 and 3 play against seats 2 and 4, and partners add their scores.";

const DECLARATIONS: &str = "out, on";

const COMMANDS: [(&str, &str); 11] = [
    ("stock, s", "draw from the stock"),
    ("take, t", "take the top discard"),
    ("1 to 10", "put the card into that slot"),
    ("discard, d", "discard a card from the stock"),
    (DECLARATIONS, "go out, or play on"),
    ("hint", "see a strong move, and your chance of winning"),
    ("seen", "see the discards, and the cards that others took"),
    ("undo", "take back your draw, or your last turn"),
    ("level", "see or change the computer's level"),
    ("help", "show this again"),
    ("quit", "leave the game, as Ctrl-D does"),
];

pub(super) fn text(game: &Racko, terminal: &Terminal<'_>) -> String {
    let mut aim = format!(
        "The cards are numbered 1 to {}. You go out, and end the round, when your rack ascends \
         from slot 1 to slot 10 at the end of your turn.",
        game.cards()
    );
    if game.run() > 0 {
        aim += &format!(" It must also hold {} consecutive numbers in adjacent slots.", game.run());
    }
    let winning = match game.target() {
        Some(target) => format!("{SCORING} The highest total of {target} or more wins."),
        None => "Whoever goes out wins.".to_owned(),
    };
    let commands = COMMANDS.into_iter().filter(|it| it.0 != DECLARATIONS || game.has_bonus());
    let paragraphs = [
        Some(aim.as_str()),
        Some(TURN),
        Some(&winning),
        game.has_bonus().then_some(BONUS),
        game.has_partners().then_some(PARTNERS),
        Some(&terminal.list(&commands.collect_vec())),
    ];
    paragraphs.into_iter().flatten().join("\n\n")
}
