//! What the people at a Rack-O table are shown, and when. It all comes from their views.

use std::cell::Cell;

use anstyle::{AnsiColor, Style};
use itertools::Itertools;

use super::choices::{self, Decision};
use super::{ADVISER, help};
use crate::cli::play::host::{Controller, Dialogue, Ending, Host};
use crate::cli::play::terminal::{Break, Question, Reply, Terminal};
use crate::game::{Game, GameView, Seat, SeatResult};
use crate::games::racko::{Action, Event, Racko, View, render};
use crate::text::counted;

/// The style of the cards that ascend from slot 1.
const IN_ORDER: Style = AnsiColor::Green.on_default().bold();

pub(super) struct Contestant {
    pub(super) name: String,
    pub(super) controller: Controller<Racko>,
}

pub(super) struct CardTable<'a> {
    host: &'a Host<'a, Racko>,
    terminal: &'a Terminal<'a>,
    contestants: Vec<Contestant>,
    help: String,
    /// How many of the game's events have been told.
    told: Cell<usize>,
    /// The seat whose rack is on the screen.
    showing: Cell<Option<Seat>>,
}

impl<'a> CardTable<'a> {
    pub(super) fn new(host: &'a Host<'a, Racko>, contestants: Vec<Contestant>) -> CardTable<'a> {
        let (terminal, help) = (&host.sitting.terminal, help::text(&host.game));
        CardTable {
            host,
            terminal,
            contestants,
            help,
            told: Cell::new(0),
            showing: Cell::new(None),
        }
    }

    pub(super) fn play(&self) -> Result<(), Break> {
        let game = &self.host.game;
        let sides = Seat::all(game.sides()).map(|seat| self.side(seat)).join(" against ");
        self.terminal.say(format!(
            "Welcome to Rack-O\n-----------------\n{sides}.\n\
             Get your ten cards into ascending order. You may type hint, help or quit.\n"
        ));
        let mut state = self.host.deal();
        let ending = self.host.play(&mut state, self)?;
        self.tell(game.view(&state, Seat::FIRST).events());
        self.conclude(&ending);
        Ok(())
    }

    fn conclude(&self, Ending { outcome, forfeit }: &Ending) {
        if let Some(forfeit) = forfeit {
            self.terminal.say(forfeit);
        }
        let game = &self.host.game;
        let level =
            Seat::all(game.seats()).filter(|&seat| outcome.result(seat) == SeatResult::Draw);
        self.terminal.say(match outcome.winner() {
            Some(seat) if game.has_partners() => format!("{} win!", self.side(seat)),
            Some(seat) => format!("{} wins!", self.name(seat)),
            None if forfeit.is_some() => {
                format!("It is a draw between {}.", level.map(|seat| self.name(seat)).join(" and "))
            }
            None => format!("The match is unfinished: {}.", game.unfinished_advice()),
        });
    }

    /// Brings the person whose view this is up to date, and shows them their rack.
    fn start_turn(&self, view: &View<'_>) -> Result<(), Break> {
        let (seat, events) = (view.seat(), view.events());
        let people = self.contestants.iter().filter(|contestant| contestant.controller.is_human());
        let previous = self.showing.replace(Some(seat));
        let is_shared = people.count() > 1;
        let changes_hands = is_shared && previous != Some(seat);
        // Everyone gathers to read the end of a round, even if the same person starts the next.
        let ends_round =
            events[self.told.get()..].iter().any(|it| matches!(it, Event::RoundEnd { .. }));
        if changes_hands && previous.is_some() {
            self.terminal.clear();
            // The turns that this person missed went with the screen, so they are told again.
            self.told.set(self.told.get().min(first_missed(events, seat)));
        }
        self.tell(events);
        if changes_hands || is_shared && ends_round {
            self.wait_for(seat)?;
        }
        self.show_turn(view);
        Ok(())
    }

    fn wait_for(&self, seat: Seat) -> Result<(), Break> {
        let prompt = &format!("{}, press Enter when only you can see the screen:", self.name(seat));
        let allowed = "press Enter to see it, or type help or quit";
        self.terminal.ask(&Question { prompt, allowed, help: &self.help }, |text| match text {
            "" => Reply::Accept(()),
            _ => Reply::Refuse("Your rack is still hidden".to_owned()),
        })
    }

    fn show_turn(&self, view: &View<'_>) {
        let mut heading = format!("\n{} to play", self.name(view.seat()));
        if let Some(target) = view.game().target() {
            let totals = self.totals(view.events());
            heading += &format!(", in round {} of a match to {target}\n{totals}", view.round());
        }
        self.terminal.say(heading);
        self.show_rack(view);
        if let Some(top) = view.top_discard() {
            let stock = counted(view.stock_size() as u64, "card");
            self.terminal.say(format!("The top discard is {top}, and the stock has {stock}."));
        }
    }

    fn show_rack(&self, view: &View<'_>) {
        let in_order = |cards: &str| self.terminal.paint(IN_ORDER, cards);
        self.terminal.say(render::own_rack(view.game(), view.rack(), in_order));
    }

    /// Tells those of `events` that have not yet been told.
    fn tell(&self, events: &[Event]) {
        let game = &self.host.game;
        for index in self.told.replace(events.len())..events.len() {
            let line = render::narrate(game, &events[index], |seat| self.name(seat));
            match events[index] {
                Event::RoundEnd { .. } => {
                    self.terminal.say(format!("\n{line}\n{}   (slot)", render::slot_row()));
                }
                Event::Score { seat, rack, points } if game.target().is_some() => {
                    self.terminal.say(format!("{line} {}", render::reckoning(game, &rack, points)));
                    if seat.number() == game.seats() {
                        self.terminal.say(format!("{}\n", self.totals(&events[..=index])));
                    }
                }
                _ => self.terminal.say(line),
            }
        }
    }

    /// What each side has scored in the course of `events`.
    fn totals(&self, events: &[Event]) -> String {
        let sides = self.host.game.sides();
        let mut totals = vec![0; sides];
        for event in events {
            if let Event::Score { seat, points, .. } = *event {
                totals[seat.index() % sides] += u32::from(points);
            }
        }
        let entry = |(seat, total)| format!("{total} for {}", self.side(seat));
        format!("Totals: {}", Seat::all(sides).zip(totals).map(entry).join(", "))
    }

    /// The name of `seat`, with that of any partner.
    fn side(&self, seat: Seat) -> String {
        let sides = self.host.game.sides();
        let members = self.contestants.iter().skip(seat.index() % sides).step_by(sides);
        members.map(|contestant| &contestant.name).join(" and ")
    }
}

impl Dialogue<Racko> for CardTable<'_> {
    fn controller(&self, seat: Seat) -> &Controller<Racko> {
        &self.contestants[seat.index()].controller
    }

    fn name(&self, seat: Seat) -> String {
        self.contestants[seat.index()].name.clone()
    }

    fn decide(&self, view: &View<'_>) -> Result<Action, Break> {
        let decision = Decision::of(view);
        match decision {
            Decision::Draw => self.start_turn(view)?,
            Decision::PlaceDrawn(_) | Decision::PlaceTaken(_) => {}
            Decision::Declare => self.show_rack(view),
        }
        let (prompt, allowed) = (&decision.prompt(), decision.allowed());
        self.terminal.ask(&Question { prompt, allowed, help: &self.help }, |text| {
            match text.to_lowercase().as_str() {
                "" => Reply::AskAgain,
                "hint" => Reply::Tell(self.host.hint(ADVISER, view.seat(), view, choices::advice)),
                _ => decision.read(text, view.legal_actions()),
            }
        })
    }
}

/// The index of the first event of this round since the last turn of `seat`.
fn first_missed(events: &[Event], seat: Seat) -> usize {
    let last_seen = events.iter().rposition(|event| match *event {
        Event::Turn { seat: mover, .. } => mover == seat,
        Event::Deal { .. } => true,
        _ => false,
    });
    last_seen.map_or(0, |index| index + 1)
}
