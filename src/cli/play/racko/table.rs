//! What the people at a Rack-O table are shown, and when. It all comes from their views.

use anstyle::{AnsiColor, Style};
use itertools::Itertools;

use super::choices::Decision;
use super::{advice, help};
use crate::cli::play::history::History;
use crate::cli::play::host::{Contestant, Dialogue, Ending, Host};
use crate::cli::play::lineup::Lineup;
use crate::cli::play::terminal::{Break, Question, Reply, Terminal};
use crate::game::{Game, GameView, Seat, SeatResult, Status};
use crate::games::racko::{Action, Event, Racko, State, View, render};
use crate::text::counted;

/// The style of the cards that ascend from slot 1.
const IN_ORDER: Style = AnsiColor::Green.on_default().bold();

pub(super) struct CardTable<'a> {
    host: &'a Host<'a, Racko>,
    terminal: &'a Terminal<'a>,
    lineup: &'a mut Lineup<Racko>,
    help: String,
    deal: u64,
    /// How many of the game's events have been told.
    told: usize,
    /// The seat whose rack is on the screen.
    showing: Option<Seat>,
}

impl<'a> CardTable<'a> {
    pub(super) fn play(
        host: &'a Host<'a, Racko>,
        lineup: &'a mut Lineup<Racko>,
        history: &mut History<Racko>,
    ) -> Result<Ending, Break> {
        let (game, terminal) = (&host.game, &host.sitting.terminal);
        // A game that is taken up again is told from the deal of its current round.
        let view = game.view(history.state(), Seat::FIRST);
        let told = view.events().len() - view.this_round().len();
        let help = help::text(game, terminal);
        let deal = history.deal;
        let mut table = CardTable { host, terminal, lineup, help, deal, told, showing: None };

        let sides = Seat::all(game.sides()).map(|seat| table.side(seat)).join(" against ");
        terminal.say(format!(
            "Welcome to Rack-O\n-----------------\n{sides}.\n{}\
             Get your ten cards into ascending order. You may type hint, seen, undo, help or quit.\n",
            table.lineup.level_line()
        ));
        loop {
            match host.play(history, &mut table) {
                Ok(ending) => {
                    table.tell(events(game, history.state()));
                    table.conclude(&ending);
                    return Ok(ending);
                }
                Err(Break::Undo) => table.undo(history),
                Err(Break::Level(level)) => {
                    table.lineup.set_level(level, host)?;
                    terminal.say(table.lineup.level_line().trim_end());
                }
                Err(reason) => return Err(reason),
            }
        }
    }

    fn is_shared(&self) -> bool {
        self.lineup.contestants.iter().filter(|it| it.controller.is_human()).count() > 1
    }

    fn ask_to_undo(&self, view: &View<'_>) -> Reply<Action> {
        let is_own = |it: &Event| matches!(*it, Event::Turn { seat, .. } if seat == view.seat());
        let fault = match Decision::of(view) {
            Decision::PlaceTaken(_) => return Reply::Stop(Break::Undo),
            // It would show one person the card that another will draw.
            _ if self.is_shared() => "Between people, only taking the discard can be undone",
            // Every rack was laid open at the end of the round before.
            Decision::Draw if !view.this_round().iter().any(is_own) => {
                "You have had no turn in this round"
            }
            _ => return Reply::Stop(Break::Undo),
        };
        Reply::Refuse(fault.to_owned())
    }

    /// Goes back to the mover's last draw, which may be in this turn.
    fn undo(&mut self, history: &mut History<Racko>) {
        let Status::ToMove(mover) = self.host.game.status(history.state()) else { return };
        let is_own_draw = |&(seat, action): &(Seat, Action)| {
            seat == mover && matches!(action, Action::DrawStock | Action::TakeDiscard)
        };
        history.truncate(history.steps().iter().rposition(is_own_draw).unwrap_or(0));
        self.told = events(&self.host.game, history.state()).len();
        self.terminal.say(format!("{} goes back to before their last draw.", self.name(mover)));
    }

    fn name(&self, seat: Seat) -> String {
        self.lineup.name(seat).to_owned()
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
    fn start_turn(&mut self, view: &View<'_>) -> Result<(), Break> {
        let (seat, events) = (view.seat(), view.events());
        let (previous, is_shared) = (self.showing.replace(seat), self.is_shared());
        let changes_hands = is_shared && previous != Some(seat);
        // Everyone gathers to read the end of a round, even if the same person starts the next.
        let ends_round = events[self.told..].iter().any(|it| matches!(it, Event::RoundEnd { .. }));
        if changes_hands && previous.is_some() {
            self.terminal.clear();
            // The turns that this person missed went with the screen, so they are told again.
            self.told = self.told.min(first_missed(events, seat));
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
        self.terminal.ask(&Question::new(prompt, allowed, &self.help), |text| match text {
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
        self.terminal.say(self.own_rack(view));
        if let Some(top) = view.top_discard() {
            let stock = counted(view.stock_size() as u64, "card");
            self.terminal.say(format!("The top discard is {top}, and the stock has {stock}."));
        }
    }

    fn own_rack(&self, view: &View<'_>) -> String {
        render::own_rack(view.game(), view.rack(), |cards| self.terminal.paint(IN_ORDER, cards))
    }

    /// Tells those of `events` that have not yet been told.
    fn tell(&mut self, events: &[Event]) {
        let game = &self.host.game;
        for index in std::mem::replace(&mut self.told, events.len())..events.len() {
            let line = render::narrate(game, &events[index], |seat| self.name(seat));
            match events[index] {
                Event::RoundEnd { .. } => {
                    let through_scores = &events[..=index + game.seats()];
                    self.terminal.say(format!("\n{line}"));
                    self.lay_open(&through_scores[index + 1..]);
                    if game.target().is_some() {
                        self.terminal.say(format!("{}\n", self.totals(through_scores)));
                    }
                }
                Event::Score { .. } => {}
                _ => self.terminal.say(line),
            }
        }
    }

    /// Shows the rack of each of the `scores` that end a round. Its owner stands beside it, or in a
    /// narrow window above it.
    fn lay_open(&self, scores: &[Event]) {
        let game = &self.host.game;
        let rack_and_caption = |event: &Event| {
            let Event::Score { seat, rack, points } = *event else { return None };
            let score = game
                .target()
                .map(|_| format!(" scores {points} {}", render::reckoning(game, &rack, points)));
            Some((render::rack_row(&rack), self.name(seat) + &score.unwrap_or_default()))
        };
        let (slots, racks) = (render::slot_row(), scores.iter().filter_map(rack_and_caption));
        let beside = racks.clone().map(|(cards, caption)| format!("{cards}   {caption}"));
        let beside = format!("{slots}   (slot)\n{}", beside.format("\n"));
        let above = racks.map(|(cards, caption)| format!("{caption}:\nSlot{slots}\nCard{cards}"));
        match self.terminal.fits(&beside) {
            true => self.terminal.say(beside),
            false => self.terminal.say(above.format("\n")),
        }
    }

    /// What each side has scored in the course of `events`.
    fn totals(&self, events: &[Event]) -> String {
        let sides = self.host.game.sides();
        let mut totals = vec![0; sides];
        for event in events {
            if let Event::Score { seat, points, .. } = *event {
                totals[seat.side(sides)] += u32::from(points);
            }
        }
        let entry = |(seat, total)| format!("{total} for {}", self.side(seat));
        format!("Totals: {}", Seat::all(sides).zip(totals).map(entry).join(", "))
    }

    /// The name of `seat`, with that of any partner.
    fn side(&self, seat: Seat) -> String {
        let (seats, sides) = (self.host.game.seats(), self.host.game.sides());
        let members = Seat::all(seats).skip(seat.side(sides)).step_by(sides);
        members.map(|member| self.lineup.name(member)).join(" and ")
    }
}

impl Dialogue<Racko> for CardTable<'_> {
    fn contestant(&self, seat: Seat) -> &Contestant<Racko> {
        self.lineup.at(seat)
    }

    fn decide(&mut self, view: &View<'_>, step: usize) -> Result<Action, Break> {
        let decision = Decision::of(view);
        let starts_turn = matches!(decision, Decision::Draw);
        // A game may be taken up again in the middle of a turn.
        if starts_turn || self.showing.is_none() {
            self.start_turn(view)?;
        } else if matches!(decision, Decision::Declare) {
            self.terminal.say(self.own_rack(view));
        }

        let (prompt, allowed) = (&decision.prompt(), decision.allowed());
        let help = &self.terminal.followed_by(&self.help, &self.own_rack(view));
        self.terminal.ask(&Question::new(prompt, allowed, help), |text| {
            match text.to_lowercase().as_str() {
                "" => Reply::AskAgain,
                "hint" => Reply::tell(advice::hint(self.host.sitting, view, self.deal, step)),
                "seen" | "discards" => Reply::Tell(render::seen(view, |seat| self.name(seat))),
                "undo" => self.ask_to_undo(view),
                _ => self
                    .lineup
                    .read_level(text, self.terminal)
                    .unwrap_or_else(|| decision.read(text, view.legal_actions())),
            }
        })
    }
}

fn events<'a>(game: &'a Racko, state: &'a State) -> &'a [Event] {
    game.view(state, Seat::FIRST).events()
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
