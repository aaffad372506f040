//! What is wrong with the rows of some files, by its cause.

use std::borrow::Cow;

use opengeni_config::input::{Code, Map};
use opengeni_config::{Diagnostic, Severity};
use serde::Serialize;

use crate::codes::SKIPPED_COUNTS;

const MAX_CAUSES: usize = 1_000;

/// One cause, with the rows that have it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LogFinding {
    /// The file of the first row that has it, unless it is about the whole log.
    pub file: Option<String>,
    /// That row's line.
    pub line: Option<usize>,
    /// How many rows have it.
    pub rows: u64,
    /// What is wrong.
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
}

impl LogFinding {
    /// Whether the totals cannot be relied on. Each warning but `skipped-counts` names a guess.
    pub fn is_failure(&self) -> bool {
        self.diagnostic.code() != &SKIPPED_COUNTS
    }
}

/// A finding about the whole log.
impl From<Diagnostic> for LogFinding {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, file: None, line: None, rows: 0 }
    }
}

/// Where a row stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    /// Its file's number, in the order of reading.
    pub(crate) file: usize,
    pub(crate) line: usize,
}

/// The rows that have one cause.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Affected {
    first: Option<Place>,
    pub(crate) rows: u64,
}

impl Affected {
    pub(crate) fn add(&mut self, place: Place, rows: u64) {
        self.first = Some(self.first.map_or(place, |first| first.min(place)));
        self.rows += rows;
    }
}

#[derive(Debug, Default)]
pub(crate) struct Causes(pub(crate) Map<Diagnostic, Affected>);

impl Causes {
    /// Returns how many rows have the cause now, unless it is an error for which there is no room.
    pub(crate) fn add(&mut self, cause: Diagnostic, place: Place, rows: u64) -> Option<u64> {
        let is_full = self.0.len() >= MAX_CAUSES && cause.severity() == Severity::Error;
        if is_full && !self.0.contains_key(&cause) {
            return None;
        }
        let affected = self.0.entry(cause).or_default();
        affected.add(place, rows);
        Some(affected.rows)
    }

    /// Errors come first. `files` has the name of each file.
    pub(crate) fn into_findings(mut self, files: &[String]) -> Vec<LogFinding> {
        self.0.sort_by_key(|cause, affected| (cause.severity(), affected.first));
        let finding = |(diagnostic, Affected { first, rows })| {
            let (file, line) = first.map(|it| (files[it.file].clone(), it.line)).unzip();
            LogFinding { file, line, rows, diagnostic }
        };
        self.0.into_iter().map(finding).collect()
    }
}

pub(crate) fn fault(code: &'static Code, message: impl Into<Cow<'static, str>>) -> Diagnostic {
    Diagnostic::new(code, [], message)
}
