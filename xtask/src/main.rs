//! The project's own tasks. They use the crates' public API only, and hold no product logic.

#![expect(clippy::print_stdout, reason = "tasks report on the terminal")]

mod case;
mod eval;
mod operations;
mod parity;

use std::path::{Path, PathBuf};

use clap::Parser;

/// The project's own tasks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Check every case in a folder of JSON Lines files
    Parity {
        /// The folder [default: fixtures/parity]
        dir: Option<PathBuf>,
    },
    /// Answer the cases on standard input, a line for a line
    Eval,
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Parity { dir } => parity::run(&dir.unwrap_or_else(|| root().join("fixtures/parity"))),
        Task::Eval => eval::run(),
    }
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}
