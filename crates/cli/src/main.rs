//! The `opengeni-config` command: files in, text out.
//!
//! It exits 0 if all is well, 1 if it found a fault, and 2 if it was called wrongly or could not
//! read a file.

mod args;
mod codes;
mod commands;
mod files;
mod findings;
mod loaded;
mod output;
mod prices;
mod rows;
mod sources;

use std::process::ExitCode;

use crate::output::Output;

fn main() -> ExitCode {
    let args = args::Args::read();
    let mut out = Output::new(args.format);
    let outcome = commands::run(args.command, &args.inputs, &mut out);
    match outcome.and_then(|verdict| Ok(out.finish().map(|()| verdict)?)) {
        Ok(Verdict::Sound) => ExitCode::SUCCESS,
        Ok(Verdict::Faulty) => ExitCode::from(1),
        Err(error) => {
            output::complain(format_args!("{error:#}"));
            ExitCode::from(if error.is::<Fault>() { 1 } else { 2 })
        }
    }
}

/// What a command that ran to its end made of its input.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Sound,
    Faulty,
}

impl Verdict {
    fn of(is_sound: bool) -> Self {
        if is_sound { Self::Sound } else { Self::Faulty }
    }
}

/// An error that lies in the configuration, rather than in the call or a file.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Fault(String);

impl Fault {
    fn of(error: impl std::fmt::Display) -> Self {
        Self(error.to_string())
    }
}
