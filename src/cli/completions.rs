use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use super::console::Console;
use crate::error::Result;

/// Print a script that completes commands and flags in your shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(parlour completions bash)
  parlour completions fish > ~/.config/fish/completions/parlour.fish")]
pub(super) struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Args {
    pub(super) fn run(self, console: &Console) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "parlour", &mut script);
        console.print(script)
    }
}
