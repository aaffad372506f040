//! This project's answer to a case.

use std::io::Write;

use anyhow::Context;
use opengeni_config::{Config, Diagnostic, Env};
use serde::Serialize;

use crate::case::Case;
use crate::operations::{self, Outcome};

#[derive(Serialize)]
pub(crate) struct Answer<'a> {
    name: &'a str,
    pub(crate) errors: Vec<Diagnostic>,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) results: Vec<Outcome>,
}

pub(crate) fn answer(case: &Case) -> Answer<'_> {
    let env: Env = case.env.iter().collect();
    let (errors, warnings, results) = match Config::load(&env) {
        Ok(config) => {
            let results =
                case.calls.iter().flatten().map(|call| operations::run(&config, &env, call));
            (Vec::new(), config.warnings().to_vec(), results.collect())
        }
        Err(report) => {
            (report.errors().cloned().collect(), report.warnings().cloned().collect(), Vec::new())
        }
    };
    Answer { name: &case.name, errors, warnings, results }
}

pub(crate) fn run() -> anyhow::Result<()> {
    let mut out = std::io::stdout().lock();
    for (number, line) in (1..).zip(std::io::stdin().lines()) {
        let line = line?;
        if !line.trim().is_empty() {
            let case = serde_json::from_str(&line)
                .with_context(|| format!("line {number} is not a case"))?;
            writeln!(out, "{}", serde_json::to_string(&answer(&case))?)?;
        }
    }
    Ok(())
}
