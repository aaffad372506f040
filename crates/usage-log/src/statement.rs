//! What a log comes to.

use std::ops::AddAssign;

use opengeni_config::Diagnostic;
use opengeni_config::input::Map;
use opengeni_config::pricing::{Cost, Micros, Tokens};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::Group;
use opengeni_deploy::{Findings, Place};

/// The totals of a log, and all that they leave out.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Statement {
    /// Every call that could be priced.
    pub total: Totals,
    /// Those calls by their model's id, in order.
    pub models: Map<String, Totals>,
    /// The fields that the log was grouped by, each once.
    pub fields: Vec<String>,
    /// Those calls by the values of the fields, in order.
    pub groups: Vec<Group>,
    /// Tokens that a provider reported and OpenGeni does not price, by the key that reported them.
    pub unpriced_tokens: Map<String, u64>,
    /// How many rows should be calls and could not be priced.
    pub failed: u64,
    /// How many lines are no calls.
    pub skipped: u64,
    /// How many rows are a second record of a call.
    pub duplicates: u64,
    /// One for each cause, errors first. Of the rows that failed, the first 1,000 causes are kept.
    pub findings: Vec<LogFinding>,
}

/// What some calls add up to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Totals {
    /// How many calls there are.
    pub rows: u64,
    /// All input, cached or not.
    pub input_tokens: u64,
    /// The part of the input that was cached.
    pub cached_tokens: u64,
    /// All output.
    pub output_tokens: u64,
    /// What the providers bill, at the configured rates.
    pub provider_micros: Micros,
    /// What OpenGeni debits.
    pub total_micros: Micros,
}

impl Totals {
    /// The totals of one call.
    pub fn of(tokens: Tokens, cost: &Cost) -> Self {
        Self {
            rows: 1,
            input_tokens: tokens.input,
            cached_tokens: tokens.cached.min(tokens.input),
            output_tokens: tokens.output,
            provider_micros: cost.provider(),
            total_micros: cost.total(),
        }
    }
}

impl AddAssign<&Self> for Totals {
    fn add_assign(&mut self, other: &Self) {
        self.rows += other.rows;
        self.input_tokens = self.input_tokens.saturating_add(other.input_tokens);
        self.cached_tokens = self.cached_tokens.saturating_add(other.cached_tokens);
        self.output_tokens = self.output_tokens.saturating_add(other.output_tokens);
        self.provider_micros += other.provider_micros;
        self.total_micros += other.total_micros;
    }
}

/// One cause, with the rows that have it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LogFinding {
    /// What is wrong.
    pub diagnostic: Diagnostic,
    /// The first line that has it, unless it is about the whole log.
    pub line: Option<usize>,
    /// How many rows have it.
    pub rows: u64,
}

impl LogFinding {
    /// `findings` with their places in the log that is called `file`. `label` puts a
    /// number of rows into words.
    pub fn placed<'a>(
        findings: impl IntoIterator<Item = &'a Self>,
        file: &str,
        label: impl Fn(u64) -> String,
    ) -> Findings {
        let mut placed = Findings::default();
        for Self { diagnostic, line, rows } in findings {
            let place = line.map(|line| (Place { file: file.into(), line }, label(*rows)));
            placed.add(diagnostic.clone(), place.into_iter().collect(), None);
        }
        placed
    }
}

/// A finding about the whole log.
impl From<Diagnostic> for LogFinding {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, line: None, rows: 0 }
    }
}

impl Serialize for LogFinding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut finding = serializer.serialize_struct("LogFinding", 5)?;
        finding.serialize_field("line", &self.line)?;
        finding.serialize_field("rows", &self.rows)?;
        finding.serialize_field("code", self.diagnostic.code().name)?;
        finding.serialize_field("message", &self.diagnostic.message())?;
        finding.serialize_field("hint", self.diagnostic.hint())?;
        finding.end()
    }
}
