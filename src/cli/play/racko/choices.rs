//! The questions of a Rack-O turn, and the words that answer them.

use crate::cli::play::terminal::Reply;
use crate::game::GameView;
use crate::games::racko::{Action, Card, View};
use crate::text::quoted;

const INITIALS: [(&str, Action); 3] =
    [("s", Action::DrawStock), ("t", Action::TakeDiscard), ("d", Action::Discard)];

/// What a person must decide.
#[derive(Clone, Copy)]
pub(super) enum Decision {
    Draw,
    /// Where a card from the stock goes.
    PlaceDrawn(Card),
    /// Where a card from the discard pile goes.
    PlaceTaken(Card),
    /// Whether to go out.
    Declare,
}

impl Decision {
    pub(super) fn of(view: &View<'_>) -> Decision {
        let may_discard = view.legal_actions().contains(&Action::Discard);
        match view.drawn() {
            Some(card) if may_discard => Decision::PlaceDrawn(card),
            Some(card) => Decision::PlaceTaken(card),
            None if view.may_go_out() => Decision::Declare,
            None => Decision::Draw,
        }
    }

    pub(super) fn prompt(self) -> String {
        match self {
            Decision::Draw => "Draw from the stock (s), or take the discard (t):".to_owned(),
            Decision::PlaceDrawn(card) => {
                format!("You drew the {card}. Choose a slot (1 to 10), or discard it (d):")
            }
            Decision::PlaceTaken(card) => format!("You took the {card}. Choose a slot (1 to 10):"),
            Decision::Declare => "Go out now (out), or play on for a longer run (on):".to_owned(),
        }
    }

    pub(super) fn allowed(self) -> &'static str {
        match self {
            Decision::Draw => "type stock (s) or take (t), or hint, seen, undo, help or quit",
            Decision::PlaceDrawn(_) => {
                "type 1 to 10 or discard (d), or hint, seen, undo, help or quit"
            }
            Decision::PlaceTaken(_) => "type 1 to 10, or hint, seen, undo, help or quit",
            Decision::Declare => "type out or on, or hint, seen, undo, help or quit",
        }
    }

    pub(super) fn read(self, text: &str, legal: &[Action]) -> Reply<Action> {
        let is_not = |what| Reply::Refuse(format!("{} is not {what}", quoted(text)));
        match (read_action(text), self) {
            (Some(action), _) if legal.contains(&action) => Reply::Accept(action),
            (Some(Action::Discard), Decision::PlaceTaken(_)) => {
                Reply::Refuse("A card that you took cannot be discarded".to_owned())
            }
            (_, Decision::Draw) => is_not("a way to draw"),
            (_, Decision::PlaceDrawn(_) | Decision::PlaceTaken(_)) => is_not("a slot"),
            (_, Decision::Declare) => is_not("one of the choices"),
        }
    }
}

pub(super) fn read_action(word: &str) -> Option<Action> {
    let by_initial = INITIALS.iter().find(|(initial, _)| initial.eq_ignore_ascii_case(word));
    by_initial.map(|&(_, action)| action).or_else(|| word.parse().ok())
}

/// The shortest word that [`read_action`] takes for `action`.
pub(super) fn shortest_word(action: Action) -> String {
    let initial = INITIALS.iter().find(|(_, it)| *it == action);
    initial.map_or_else(|| action.to_string(), |(initial, _)| (*initial).to_owned())
}
