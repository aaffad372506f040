//! The command line. Each command's own arguments stand beside its code.

use std::iter::successors;

use clap::{Args as _, CommandFactory, FromArgMatches, Parser};

use crate::commands::Command;
use crate::options::{Flags, Options};

/// Finds the mistake in an OpenGeni configuration before a deploy does.
#[derive(Parser)]
#[command(
    name = "opengeni-config",
    version,
    max_term_width = 80,
    after_help = "Exit status: 0 if all is well, 1 for a fault in the configuration, 2 for a wrong call or an unreadable file."
)]
struct Args {
    #[command(subcommand)]
    command: Command,
}

/// Every command and option.
pub(crate) fn grammar() -> clap::Command {
    // Of a `global` option that stands on both sides of a subcommand, clap keeps one side's values.
    fn with_flags(command: clap::Command) -> clap::Command {
        Flags::augment_args(command).mut_subcommands(with_flags)
    }
    with_flags(Args::command())
}

/// Reads the command line, or exits with a message.
pub(crate) fn read() -> (Command, Options) {
    let matches = grammar().get_matches();
    let levels = successors(Some(&matches), |level| level.subcommand().map(|(_, below)| below));
    let read = || Ok((Args::from_arg_matches(&matches)?.command, Options::gather(levels)?));
    read().unwrap_or_else(|error: clap::Error| error.exit())
}
