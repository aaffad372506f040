//! The `opengeni-config` command: files in, text out.
//!
//! It exits 0 if all is well, 1 if it found a fault, and 2 if it was called wrongly or could not
//! read a file.

mod args;
mod codes;
mod commands;
mod files;
mod load;
mod options;
mod output;
mod report;
mod rows;
mod verdict;

use std::process::ExitCode;

use crate::output::Output;
use crate::verdict::{Fault, Verdict};

fn main() -> ExitCode {
    let (command, options) = args::read();
    let mut out = Output::new(options.format);
    let outcome = command.run(&options, args::grammar, &mut out);
    match outcome.and_then(|verdict| Ok(out.finish().map(|()| verdict)?)) {
        Ok(Verdict::Sound) => ExitCode::SUCCESS,
        Ok(Verdict::Faulty) => ExitCode::from(1),
        Err(error) => {
            output::complain(format_args!("{error:#}"));
            ExitCode::from(if error.is::<Fault>() { 1 } else { 2 })
        }
    }
}
