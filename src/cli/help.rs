//! The front page of `--help`, whose commands clap would list under one heading.

use clap::Command;

const GROUPS: [(&str, &[&str]); 6] = [
    ("Play games", &["play", "simulate"]),
    ("Measure strength", &["compare", "tournament", "rate"]),
    ("Find mistakes", &["analyse", "grade", "exploit", "solve", "book"]),
    ("Make a player", &["list", "new", "check", "tune", "train"]),
    ("Work with runs", &["report", "replay", "resume", "merge", "slurm"]),
    ("Set up", &["completions"]),
];

/// `command`, with its subcommands grouped by what a user wants to do.
pub(super) fn grouped(command: Command) -> Command {
    let (heading, literal) =
        (command.get_styles().get_header(), command.get_styles().get_literal());
    let mut template = "{about-with-newline}\n{usage-heading} {usage}\n".to_owned();
    for (title, names) in GROUPS {
        template += &format!("\n{heading}{title}:{heading:#}\n");
        for name in names {
            let about = command.find_subcommand(name).and_then(Command::get_about);
            let about = about.expect("a command in a group exists, and says what it does");
            template += &format!("  {literal}{name:11}{literal:#}  {about}\n");
        }
    }
    template += &format!("\n{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    command.help_template(template)
}
