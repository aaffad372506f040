//! What a log comes to.

use std::ops::AddAssign;

use opengeni_config::input::Map;
use opengeni_config::pricing::{Micros, Tokens};
use serde::Serialize;

use crate::finding::LogFinding;

/// The totals of a log, and all that they leave out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Statement {
    /// Every call that could be priced.
    #[serde(flatten)]
    pub total: Totals,
    /// Those calls by their model's id, in order.
    pub models: Map<String, Totals>,
    /// The fields that the log was grouped by, each once. It is `model` if none was asked for.
    #[serde(skip)]
    pub fields: Vec<String>,
    /// Those calls by their values in the fields, in order. A value that they lack is empty.
    #[serde(skip)]
    pub groups: Map<Vec<String>, Totals>,
    /// Tokens that a provider reported and OpenGeni does not price, by the key that reported them.
    pub unpriced_tokens: Map<String, u64>,
    /// How many of those calls have a recorded price that was held against the configuration's.
    pub compared: u64,
    /// How many rows should be calls and could not be priced.
    pub failed: u64,
    /// How many lines are no calls.
    pub skipped: u64,
    /// How many rows are a further copy of a call, or an earlier chunk of its stream.
    pub duplicates: u64,
    /// One for each cause, errors first. Of the rows that failed, the first 1,000 causes are kept.
    #[serde(skip)]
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
    /// Their price under the configuration, with the margin.
    pub total_micros: Micros,
    /// What OpenGeni priced them at, as far as their rows say. `None` if no row does.
    pub recorded_micros: Option<Micros>,
    /// What OpenGeni took from the balances, which is less where one ran out. Only the ledger says.
    pub debited_micros: Option<Micros>,
}

impl Totals {
    /// The totals of one call.
    pub fn of(tokens: Tokens, provider_micros: Micros, total_micros: Micros) -> Self {
        Self {
            rows: 1,
            input_tokens: tokens.input,
            cached_tokens: tokens.cached.min(tokens.input),
            output_tokens: tokens.output,
            provider_micros,
            total_micros,
            ..Self::default()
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
        if let Some(recorded) = other.recorded_micros {
            *self.recorded_micros.get_or_insert_default() += recorded;
        }
        if let Some(debited) = other.debited_micros {
            *self.debited_micros.get_or_insert_default() += debited;
        }
    }
}
