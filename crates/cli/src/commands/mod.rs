//! One module for each command.

pub(crate) mod check;
pub(crate) mod cost;
pub(crate) mod diff;
pub(crate) mod explain;
pub(crate) mod models;
pub(crate) mod policy;
pub(crate) mod reference;
pub(crate) mod show;
pub(crate) mod temporal;
mod usage_log;

use crate::args::{Command, Inputs};
use crate::loaded::with_service;
use crate::output::Output;
use crate::{Verdict, prices};

pub(crate) fn run(command: Command, inputs: &Inputs, out: &mut Output) -> anyhow::Result<Verdict> {
    match command {
        Command::Check(args) => check::run(&args, inputs, out),
        Command::Show(args) => show::run(&args, inputs, out),
        Command::Explain(args) => explain::run(&args, out),
        Command::Models(args) => with_service(inputs, out, |it, out| models::run(&args, it, out)),
        Command::Cost(args) => {
            with_service(inputs, out, |it, out| cost::run(&args, &it.config, out))
        }
        Command::Policy(command) => {
            with_service(inputs, out, |it, out| policy::run(&command, &it.config, out))
        }
        Command::Diff(args) => diff::run(&args, inputs, out),
        Command::Prices(command) => prices::run(&command, inputs, out),
        Command::Temporal(temporal::Command::Ping) => temporal::ping(inputs, out),
        Command::Schema(args) => reference::schema(&args, out),
        Command::Template => Ok(reference::template(out)),
        Command::Completions { shell } => Ok(reference::completions(shell, out)),
    }
}
