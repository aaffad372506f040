//! `prices`: between the registry and a local copy of models.dev's `api.json`.

mod audit;
mod import;

use std::path::PathBuf;

use anyhow::Context;
use opengeni_models_dev::PriceSource;

use crate::files;
use crate::load::{Scope, with_workload};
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
    let (Command::Import(import::Args { file, .. }) | Command::Audit { file }) = command;
    let text = files::read(file)?;
    let source = PriceSource::parse(&text).with_context(|| files::cannot_read(file))?;
    match command {
        Command::Import(args) => import::run(args, &source, options, out),
        Command::Audit { .. } => with_workload(Scope::Deployment, options, out, |it, out| {
            audit::run(&source, it, options, out)
        }),
    }
}
