//! `prices`: between the registry and a local copy of models.dev's `api.json`.

mod audit;
mod convert;
mod import;
mod source;

use std::path::PathBuf;

use crate::load::with_workload;
use crate::options::Options;
use crate::output::Output;
use crate::verdict::Verdict;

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

pub(crate) fn run(
    command: &Command,
    options: &Options,
    out: &mut Output,
) -> anyhow::Result<Verdict> {
    match command {
        Command::Import(args) => import::run(args, out),
        Command::Audit { file } => {
            with_workload(options, out, |it, out| audit::run(file, it.config(), options, out))
        }
    }
}
