//! Reads a row of `session_turns`, or only its metadata, or only its policy.
//!
//! A row holds a prompt, so no error here repeats any of its text.

use std::fmt::Display;

use opengeni_config::Release;
use opengeni_config::contracts::{Latency, ReasoningEffort, TurnExecutionPolicyV1 as Policy};
use opengeni_config::input::text::is_slug;
use opengeni_config::input::{Keyword, Map};
use opengeni_config::policy::{TurnRow, metadata};
use serde_json::value::RawValue;

use super::tally::Refusal;
use crate::codes::MALFORMED_POLICY;

const MAX_ID_BYTES: usize = 64;

/// A JSON object whose values are read only when they are asked for.
pub(super) struct Columns<'a> {
    text: &'a str,
    values: Map<String, &'a RawValue>,
}

/// What a worker reads of a turn when it claims it.
pub(super) struct StoredTurn {
    /// A turn from before there were policies has none.
    pub(super) policy: Option<Policy>,
    pub(super) source: String,
    model: String,
    reasoning_effort: ReasoningEffort,
    latency: Latency,
}

impl StoredTurn {
    pub(super) fn row(&self) -> TurnRow<'_> {
        TurnRow {
            model: &self.model,
            reasoning_effort: self.reasoning_effort,
            latency: self.latency,
        }
    }

    /// A policy without its row is taken to be that row's.
    fn of_policy(policy: Policy) -> Self {
        Self {
            source: String::new(),
            model: policy.product_model_id.to_string(),
            reasoning_effort: policy.reasoning_effort,
            latency: policy.latency_mode(),
            policy: Some(policy),
        }
    }
}

impl<'a> Columns<'a> {
    /// `subject` is what an error calls the text.
    pub(super) fn parse(text: &'a str, subject: &str) -> Result<Self, Refusal> {
        match serde_json::from_str(text) {
            Ok(values) => Ok(Self { text, values }),
            Err(error) if error.is_eof() => Err(malformed(format_args!("{subject} is cut short"))),
            Err(_) => Err(malformed(format_args!("{subject} is not a JSON object"))),
        }
    }

    /// The turn's id, if it has the form of one.
    pub(super) fn id(&self) -> Option<String> {
        self.text("id").filter(|id| is_slug(id) && id.len() <= MAX_ID_BYTES)
    }

    pub(super) fn turn(&self, release: Release) -> Result<StoredTurn, Refusal> {
        if let Some(policy) = self.policy()? {
            return Ok(StoredTurn::of_policy(policy));
        }
        let policy = self.policy_in_metadata()?;
        let Some(model) = self.text("model") else {
            return policy.map(StoredTurn::of_policy).ok_or_else(|| lacks("model"));
        };
        let reasoning_effort = self.word("reasoning_effort", "reasoningEffort")?;
        let latency = if release.has_latency_modes() {
            // The migration that adds the column fills it from the policy.
            self.word("latency_mode", "latencyMode")?.or(policy.as_ref().map(Policy::latency_mode))
        } else {
            None
        };
        Ok(StoredTurn {
            policy,
            source: self.text("source").unwrap_or_default(),
            model,
            reasoning_effort: reasoning_effort.ok_or_else(|| lacks("reasoning_effort"))?,
            latency: latency.unwrap_or_default(),
        })
    }

    /// The policy that this object holds as metadata does, or that it is.
    fn policy(&self) -> Result<Option<Policy>, Refusal> {
        let text = match self.values.get(metadata::KEY) {
            Some(policy) => policy.get(),
            None if self.values.contains_key("productModelId") => self.text,
            None => return Ok(None),
        };
        Policy::from_json(text).map(Some).map_err(malformed)
    }

    fn policy_in_metadata(&self) -> Result<Option<Policy>, Refusal> {
        let Some(column) = self.values.get("metadata") else {
            return Err(malformed("the row is no policy, and has no `metadata`"));
        };
        // Some database clients write a JSON column as a string.
        match self.text("metadata").as_deref().unwrap_or(column.get()) {
            "null" => Ok(None),
            json => Columns::parse(json, "the row's `metadata`")?.policy(),
        }
    }

    fn text(&self, name: &str) -> Option<String> {
        serde_json::from_str(self.values.get(name)?.get()).ok()
    }

    /// A column by its name in the database, or else by the one in OpenGeni's API.
    fn word<K: Keyword>(&self, column: &str, in_api: &str) -> Result<Option<K>, Refusal> {
        let value = self.values.get(column).or(self.values.get(in_api));
        let Some(value) = value.filter(|value| value.get() != "null") else { return Ok(None) };
        let word = serde_json::from_str(value.get()).unwrap_or_default();
        let refuse = |error| malformed(format_args!("the row's `{column}` {error}"));
        K::from_word(word).map(Some).map_err(refuse)
    }
}

fn lacks(column: &str) -> Refusal {
    malformed(format_args!("the row has no `{column}`"))
}

fn malformed(message: impl Display) -> Refusal {
    Refusal::new(&MALFORMED_POLICY, message)
}
