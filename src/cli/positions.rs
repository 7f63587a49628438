//! What the commands that read a list of positions share.

use super::console::Console;
use crate::games::connect4::positions::Message;
use crate::lab::Monitor;

#[derive(Clone, clap::Args)]
pub(super) struct ListFlags {
    /// The column or JSON key that holds the positions, by its name or its number from 1
    #[arg(long, value_name = "NAME")]
    pub(super) column: Option<String>,

    /// The positions' moves count the columns from 0
    #[arg(long)]
    pub(super) from_zero: bool,
}

pub(super) fn teller(console: &Console) -> impl Fn(Message<'_>) {
    |message| match message {
        Message::Note(text) => console.note(text),
        Message::Problem(error) => console.error(error),
    }
}
