//! The rules, and what may be typed.

use crate::cli::play::terminal::Terminal;
use crate::games::connectx::Shape;

pub(super) fn text(shape: Shape, terminal: &Terminal<'_>) -> String {
    let in_game = terminal.list(&[
        (format!("1 to {}", shape.columns()).as_str(), "drop a disc into that column"),
        ("hint", "see the best move, and why"),
        ("undo", "take back your last move, and the reply to it"),
        ("level", "see or change the computer's level"),
        ("help", "show this again"),
        ("quit", "return to the menu, as an empty line or Ctrl-D does"),
    ]);
    let at_menu = terminal.list(&[
        ("level", "see or change the computer's level"),
        ("review", "see the mistakes of the last game"),
        ("rematch", "play again, with the colours swapped"),
    ]);
    format!(
        "Take turns to drop a disc into a column, where it falls to the lowest free cell. {} of \
         your discs in a row, a column or a diagonal win, and a full board is a draw. White moves \
         before red. The last disc is in round brackets, and a winning line in square ones.\n\n\
         The winner scores the number of discs that they played. A game with a hint, an undo, a \
         set opening or a board of another size scores nothing.\n\n\
         In a game, type:\n{in_game}\nAt the menu, type 1, 2 or 3, or:\n{at_menu}",
        shape.inarow()
    )
}
