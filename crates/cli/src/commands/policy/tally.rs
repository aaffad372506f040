//! Counts the turns that verify, and the others by their cause.

use std::fmt::Display;

use opengeni_config::input::{Code, Map};
use opengeni_config::{Diagnostic, Release, Severity};
use opengeni_deploy::Finding;
use serde::Serialize;

use crate::output::{Output, count, say, thousands};
use crate::report;

const MAX_LISTED: usize = 1_000;
const MAX_IDS_OF_A_CAUSE: usize = 20;

/// Why a row was refused.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Refusal {
    code: &'static str,
    message: String,
    #[serde(skip)]
    hint: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) fields: Vec<&'static str>,
}

impl Refusal {
    pub(super) fn new(code: &Code, message: impl Display) -> Self {
        Self { hint: Some(code.hint.to_owned()), ..Self::without_hint(code, message) }
    }

    /// For a message that names the fix itself.
    pub(super) fn without_hint(code: &Code, message: impl Display) -> Self {
        Self { code: code.name, message: message.to_string(), hint: None, fields: Vec::new() }
    }
}

impl From<&Diagnostic> for Refusal {
    fn from(fault: &Diagnostic) -> Self {
        Self {
            hint: Some(fault.hint().to_owned()),
            ..Self::without_hint(fault.code(), fault.message())
        }
    }
}

#[derive(Serialize)]
struct Failure {
    line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    #[serde(flatten)]
    refusal: Refusal,
}

/// The rows that were refused for one cause.
struct Group {
    first_line: usize,
    rows: usize,
    first_ids: Vec<String>,
}

#[derive(Default, Serialize)]
pub(super) struct Tally {
    pub(super) ok: bool,
    pub(super) passed: usize,
    pub(super) failed: usize,
    /// The first rows that fail.
    failures: Vec<Failure>,
    /// That there are no rows.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) diagnostics: Vec<Finding>,
    /// The first causes.
    #[serde(skip)]
    groups: Map<Refusal, Group>,
}

impl Tally {
    pub(super) fn fail(&mut self, line: usize, id: Option<String>, refusal: Refusal) {
        self.failed += 1;
        if self.failures.len() < MAX_LISTED {
            self.failures.push(Failure { line, id: id.clone(), refusal: refusal.clone() });
        }
        if self.groups.len() < MAX_LISTED || self.groups.contains_key(&refusal) {
            let empty = Group { first_line: line, rows: 0, first_ids: Vec::new() };
            let group = self.groups.entry(refusal).or_insert(empty);
            group.rows += 1;
            if group.first_ids.len() < MAX_IDS_OF_A_CAUSE {
                group.first_ids.extend(id);
            }
        }
    }

    pub(super) fn print(&self, file: &str, release: Release, out: &mut Output) {
        let style = out.color(Severity::Error);
        for (Refusal { code, message, hint, .. }, group) in &self.groups {
            out.wrapped(&format!("{style}error[{code}]{style:#}: "), 4, message);
            let rest = match group.rows - 1 {
                0 => String::new(),
                more => format!(" and {}", count(more, "more row")),
            };
            out.wrapped("  --> ", 6, &format!("{file}:{}{rest}", group.first_line));
            for id in &group.first_ids {
                say!(out, "   = turn: {id}");
            }
            if let Some(hint) = hint {
                out.wrapped("   = help: ", 11, hint);
            }
            say!(out);
        }
        let listed: usize = self.groups.values().map(|group| group.rows).sum();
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
