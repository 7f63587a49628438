use std::path::PathBuf;

use super::console::Console;
use crate::error::{Error, Result};
use crate::lab::Observer;
use crate::registry::{Language, Registry};
use crate::store::files;
use crate::text::{printable, shell_word};

/// Write a starter bot, in which you edit one function
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour new connect4 mybot
  parlour new racko mybot --language java")]
pub(super) struct Args {
    /// The game that it is to play
    game: String,

    /// The folder to put it in, which is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// The language to write it in
    #[arg(long, value_enum, default_value = "python", ignore_case = true, value_name = "L")]
    language: Language,

    /// Replace a file of the same name
    #[arg(long)]
    force: bool,
}

impl Args {
    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        let game = registry.find(&self.game)?;
        let source = game.starter(self.language).ok_or_else(|| {
            Error::usage(format!("{} has no starter; its bots speak the bot protocol", game.name()))
        })?;
        let path = self.folder.join(self.language.file_name());
        files::check_writable(&path, self.force)?;
        files::replace(&path, source.as_bytes())?;
        console.print(printable(&format!("{}\n", path.display())))?;
        let [game, path] = [&self.game, &*path.to_string_lossy()].map(shell_word);
        console.note(&format!(
            "edit its function choose, and then try it: parlour check {game} {path}"
        ));
        Ok(())
    }
}
