//! Counts the policies that verify, and the others by their cause.

use opengeni_config::input::{Code, Map};
use opengeni_config::{Release, Severity};
use opengeni_deploy::Finding;
use serde::Serialize;

use crate::output::{Output, count, say, thousands};
use crate::report;

const MAX_LISTED: usize = 1_000;

/// Why a row was refused.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub(super) struct BadRow {
    code: &'static str,
    message: String,
    #[serde(skip)]
    hint: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) fields: Vec<&'static str>,
}

impl BadRow {
    pub(super) fn new(code: &Code, message: impl std::fmt::Display) -> Self {
        Self { hint: Some(code.hint), ..Self::without_hint(code, message) }
    }

    /// For a message that names the fix itself.
    pub(super) fn without_hint(code: &Code, message: impl std::fmt::Display) -> Self {
        Self { code: code.name, message: message.to_string(), hint: None, fields: Vec::new() }
    }
}

#[derive(Serialize)]
struct Failure {
    line: usize,
    #[serde(flatten)]
    cause: BadRow,
}

#[derive(Default, Serialize)]
pub(super) struct Tally {
    pub(super) ok: bool,
    pub(super) passed: usize,
    pub(super) failed: usize,
    /// The first rows that fail.
    failures: Vec<Failure>,
    /// Why the rows that verify prove nothing, or that there are none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) diagnostics: Vec<Finding>,
    /// The first causes, each with its first line and how many rows have it.
    #[serde(skip)]
    causes: Map<BadRow, (usize, usize)>,
}

impl Tally {
    pub(super) fn add(&mut self, line: usize, outcome: Result<(), BadRow>) {
        let Err(cause) = outcome else {
            self.passed += 1;
            return;
        };
        self.failed += 1;
        if self.failures.len() < MAX_LISTED {
            self.failures.push(Failure { line, cause: cause.clone() });
        }
        if self.causes.len() < MAX_LISTED || self.causes.contains_key(&cause) {
            self.causes.entry(cause).or_insert((line, 0)).1 += 1;
        }
    }

    pub(super) fn print(&self, file: &str, release: Release, out: &mut Output) {
        let style = out.color(Severity::Error);
        for (BadRow { code, message, hint, .. }, (line, rows)) in &self.causes {
            out.wrapped(&format!("{style}error[{code}]{style:#}: "), 4, message);
            let rest = match rows - 1 {
                0 => String::new(),
                more => format!(" and {}", count(more, "more row")),
            };
            out.wrapped("  --> ", 6, &format!("{file}:{line}{rest}"));
            if let Some(hint) = hint {
                out.wrapped("   = help: ", 11, hint);
            }
            say!(out);
        }
        let listed: usize = self.causes.values().map(|(_, rows)| rows).sum();
        if self.failed > listed {
            say!(out, "and {} with other causes\n", count(self.failed - listed, "more row"));
        }
        for finding in &self.diagnostics {
            report::finding(finding, out);
        }
        let [passed, failed] = [self.passed, self.failed].map(|rows| thousands(rows as u64));
        out.heading(&format!(
            "Checked under release {release}: {passed} verified, {failed} failed."
        ));
    }
}
