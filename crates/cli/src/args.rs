//! The command line. Each command's own arguments stand beside its code.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand, ValueEnum};

use crate::commands::{check, cost, diff, explain, models, policy, reference, show, temporal};
use crate::prices;

/// Finds the mistake in an OpenGeni configuration before a deploy does.
#[derive(Parser)]
#[command(
    name = "opengeni-config",
    version,
    max_term_width = 100,
    after_help = "Exit status: 0 if all is well, 1 for a fault in the configuration, 2 for a wrong call or an unreadable file."
)]
pub(crate) struct Args {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// How to report
    #[arg(long, global = true, value_enum, default_value_t, display_order = 100)]
    pub(crate) format: Format,
    #[command(flatten)]
    pub(crate) inputs: Inputs,
}

#[derive(Subcommand)]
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
    /// Compare two env files or two manifests, and name the accepted turns that would fail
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

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Inputs (the process environment, unless a file is named)")]
pub(crate) struct Inputs {
    /// Read a .env file; a later one wins. With a manifest, it stands in for a Secret that is not in it
    #[arg(long = "env-file", global = true, value_name = "FILE")]
    pub(crate) env_files: Vec<PathBuf>,
    /// Read rendered Kubernetes manifests, or standard input for `-`
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) manifest: Option<PathBuf>,
    /// Use only this workload of the manifest
    #[arg(long, global = true, value_name = "NAME")]
    pub(crate) workload: Option<String>,
    /// How many of the env files were named before the manifest.
    #[arg(skip)]
    pub(crate) files_before_manifest: usize,
}

impl Args {
    pub(crate) fn read() -> Self {
        let mut args = Self::parse();
        // clap keeps a global option's values and positions from one side of a subcommand only.
        let words: Vec<_> =
            std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
        let options = || words.iter().filter_map(|word| word.split('=').next());
        if options().filter(|word| *word == "--env-file").count() != args.inputs.env_files.len() {
            Self::command()
                .error(ErrorKind::ArgumentConflict, "put every --env-file after the command")
                .exit();
        }
        let before_manifest = options().take_while(|word| *word != "--manifest");
        args.inputs.files_before_manifest =
            before_manifest.filter(|word| *word == "--env-file").count();
        args
    }
}
