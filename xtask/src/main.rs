//! The project's own tasks. They use the crates' public API only, and hold no product logic.

#![expect(clippy::print_stdout, clippy::print_stderr, reason = "tasks report on the terminal")]

mod bench;
mod case;
mod docs;
mod drift;
mod eval;
mod fuzz;
mod layers;
mod operations;
mod parity;
mod reference;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, ensure};
use clap::Parser;
use opengeni_config::Release;

use crate::reference::Reference;

/// The project's own tasks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Check every case in a folder of JSON Lines files
    Parity {
        /// The folder [default: the fixtures of every release]
        dir: Option<PathBuf>,
    },
    /// Answer the cases on standard input, a line for a line
    Eval,
    /// Write the references of variables and diagnostic codes
    Docs {
        /// Fail if they are stale, and write nothing
        #[arg(long)]
        check: bool,
    },
    /// Fail on a dependency that points up the layers, or that makes a library heavy
    Layers,
    /// Compare any installed release of the package with the nearest of ours
    Drift {
        /// A folder in which Bun resolves @opengeni/config
        #[arg(long, value_name = "DIR")]
        reference: PathBuf,
    },
    /// Record the answers of one release's fixtures again
    Record {
        /// A folder in which Bun resolves @opengeni/config
        #[arg(long, value_name = "DIR")]
        reference: PathBuf,
    },
    /// Send generated environments to both sides, and shrink any disagreement to a case
    Fuzz {
        /// A folder in which Bun resolves @opengeni/config
        #[arg(long, value_name = "DIR")]
        reference: PathBuf,
        /// How many environments
        #[arg(long, default_value_t = 100_000)]
        cases: u64,
        /// The seed of the first
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
    /// Time each library call and each command
    Bench {
        /// A folder in which Bun resolves @opengeni/config, to time that too. Give one for each release
        #[arg(long, value_name = "DIR")]
        reference: Vec<PathBuf>,
        /// Time only this part
        #[arg(long)]
        only: Option<bench::Part>,
    },
}

fn main() -> ExitCode {
    let outcome = run(Task::parse()).map_err(|error| eprintln!("error: {error:#}"));
    if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run(task: Task) -> anyhow::Result<()> {
    match task {
        Task::Parity { dir } => dir.map_or_else(parity::run_all, |dir| parity::run(&dir)),
        Task::Eval => eval::run(),
        Task::Docs { check } => docs::run(check),
        Task::Layers => layers::run(),
        Task::Drift { reference } => drift::run(&Reference::any(&reference)?),
        Task::Record { reference } => Reference::followed(&reference)?.record_fixtures(),
        Task::Fuzz { .. } | Task::Bench { .. } if cfg!(debug_assertions) => again_optimised(),
        Task::Fuzz { reference, cases, seed } => {
            fuzz::run(&Reference::followed(&reference)?, seed..seed + cases)
        }
        Task::Bench { reference, only } => {
            let references = reference.iter().map(|dir| Reference::followed(dir));
            bench::run(&references.collect::<anyhow::Result<Vec<_>>>()?, only)
        }
    }
}

fn again_optimised() -> anyhow::Result<()> {
    let status = cargo("run --release --package xtask")
        .arg("--")
        .args(std::env::args_os().skip(1))
        .status()?;
    ensure!(status.success(), "the task failed");
    Ok(())
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn fixtures(release: Release) -> PathBuf {
    root().join("fixtures").join(release.as_str())
}

fn cases(release: Release) -> PathBuf {
    fixtures(release).join("cases")
}

fn cargo(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command
        .args(words.split(' '))
        .arg("--quiet")
        .arg("--manifest-path")
        .arg(root().join("Cargo.toml"));
    command
}

/// What `command` prints, if it succeeds.
fn output(command: &mut Command) -> anyhow::Result<String> {
    let program = command.get_program().display().to_string();
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot run {program}"))?;
    ensure!(output.status.success(), "{program} failed");
    Ok(String::from_utf8(output.stdout)?)
}
