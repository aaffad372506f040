//! `prices`: between the registry and a local copy of models.dev's `api.json`.

mod audit;
mod convert;
mod import;
mod source;

use std::path::PathBuf;

use crate::Verdict;
use crate::args::Inputs;
use crate::loaded::with_service;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Print one provider as a value for the registry variable
    Import(import::Args),
    /// Compare each configured model's rates, tiers and window with the source
    Audit {
        /// models.dev's api.json, or `-`
        file: PathBuf,
    },
}

pub(crate) fn run(command: &Command, inputs: &Inputs, out: &mut Output) -> anyhow::Result<Verdict> {
    match command {
        Command::Import(args) => import::run(args, out),
        Command::Audit { file } => {
            with_service(inputs, out, |it, out| audit::run(file, &it.config, out))
        }
    }
}
