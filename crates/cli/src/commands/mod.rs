//! One module for each command.

mod check;
mod cost;
mod diff;
mod explain;
mod models;
mod policy;
mod prices;
mod reference;
mod show;
mod temporal;

use anyhow::ensure;

use crate::load::{self, Scope, with_workload};
use crate::options::Options;
use crate::output::{Format, Output};
use crate::verdict::Verdict;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Report every error and likely mistake
    Check(check::Args),
    /// Print each effective value and where it came from, with secrets masked
    Show(show::Args),
    /// Describe a variable or a diagnostic code
    Explain(explain::Args),
    /// List the models with their prices and digests, or describe one
    Models(models::Args),
    /// Price one call, or a log of calls
    Cost(cost::Args),
    /// Make or verify the policy that is stored with a turn
    #[command(subcommand)]
    Policy(policy::Command),
    /// Say whether a change to an env file or a manifest is safe, breaks turns, or cannot be told
    Diff(diff::Args),
    /// Import or audit prices, from a local copy of models.dev's api.json
    #[command(subcommand)]
    Prices(prices::Command),
    /// Try the connection to Temporal
    #[command(subcommand)]
    Temporal(temporal::Command),
    /// Print the JSON Schema of the variables that hold JSON
    Schema(reference::SchemaArgs),
    /// Print an env file with every variable, commented out
    Template,
    /// Print a completion script
    Completions {
        /// The shell that it is for
        shell: clap_complete::Shell,
    },
}

impl Command {
    /// `grammar` gives the whole command line, for a completion script.
    pub(crate) fn run(
        self,
        options: &Options,
        grammar: fn() -> clap::Command,
        out: &mut Output,
    ) -> anyhow::Result<Verdict> {
        self.accept(options.format)?;
        match self {
            Self::Check(args) => check::run(&args, options, out),
            Self::Show(args) => show::run(&args, options, out),
            Self::Explain(args) => explain::run(&args, load::release(options)?, out),
            Self::Models(args) => {
                with_workload(Scope::Workload, options, out, |it, out| models::run(&args, it, out))
            }
            Self::Cost(args) => with_workload(Scope::Prices, options, out, |it, out| {
                cost::run(&args, it, options, out)
            }),
            Self::Policy(command) => with_workload(Scope::Deployment, options, out, |it, out| {
                policy::run(&command, it, options, out)
            }),
            Self::Diff(args) => diff::run(&args, options, out),
            Self::Prices(command) => prices::run(&command, options, out),
            Self::Temporal(temporal::Command::Ping) => temporal::ping(options, out),
            Self::Schema(args) => reference::schema(&args, load::release(options)?, out),
            Self::Template => Ok(reference::template(load::release(options)?, out)),
            Self::Completions { shell } => Ok(reference::completions(shell, grammar(), out)),
        }
    }

    /// Refuses a format that this command lacks.
    fn accept(&self, format: Format) -> anyhow::Result<()> {
        match format {
            Format::Text | Format::Json => {}
            Format::Github => {
                ensure!(matches!(self, Self::Check(_)), "only `check` has --format github");
            }
            Format::Csv => ensure!(matches!(self, Self::Cost(_)), "only `cost` has --format csv"),
        }
        Ok(())
    }
}
