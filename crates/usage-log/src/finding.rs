//! What is wrong with a log.

use std::borrow::Cow;

use opengeni_config::input::Code;
use opengeni_config::{Diagnostic, Severity};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::codes::{ASSUMED_LATENCY, ESTIMATED_COST};

/// One cause, with the rows that have it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LogFinding {
    /// What is wrong.
    pub diagnostic: Diagnostic,
    /// The file of the first row that has it, unless it is about the whole log.
    pub file: Option<String>,
    /// That row's line.
    pub line: Option<usize>,
    /// How many rows have it.
    pub rows: u64,
}

impl LogFinding {
    /// Whether the totals cannot be relied on: it is an error, or they rest on a guess.
    pub fn is_failure(&self) -> bool {
        self.diagnostic.severity() == Severity::Error
            || [&ASSUMED_LATENCY, &ESTIMATED_COST].contains(&self.diagnostic.code())
    }
}

/// A finding about the whole log.
impl From<Diagnostic> for LogFinding {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, file: None, line: None, rows: 0 }
    }
}

impl Serialize for LogFinding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut finding = serializer.serialize_struct("LogFinding", 6)?;
        finding.serialize_field("file", &self.file)?;
        finding.serialize_field("line", &self.line)?;
        finding.serialize_field("rows", &self.rows)?;
        finding.serialize_field("code", self.diagnostic.code().name)?;
        finding.serialize_field("message", &self.diagnostic.message())?;
        finding.serialize_field("hint", &self.diagnostic.hint())?;
        finding.end()
    }
}

pub(crate) fn fault(code: &'static Code, message: impl Into<Cow<'static, str>>) -> Diagnostic {
    Diagnostic::new(code, [], message)
}
