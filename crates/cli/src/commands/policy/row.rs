//! Reads a row of `session_turns`, or only its metadata, or only its policy.
//!
//! A row holds a prompt, so no error here repeats any of its text.

use std::fmt::Display;

use opengeni_config::Release;
use opengeni_config::contracts::{Latency, ReasoningEffort, TurnExecutionPolicyV1 as Policy};
use opengeni_config::input::Keyword;
use opengeni_config::input::text::is_slug;
use opengeni_config::policy::TurnRow;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::tally::Refusal;
use crate::codes::MALFORMED_POLICY;

const MAX_ID_BYTES: usize = 64;

/// What is read of a JSON object. Each value stays text until it is asked for.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Columns<'a> {
    #[serde(skip)]
    text: &'a str,
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    source: Option<&'a RawValue>,
    model: Option<&'a RawValue>,
    #[serde(alias = "reasoningEffort")]
    reasoning_effort: Option<&'a RawValue>,
    #[serde(alias = "latencyMode")]
    latency_mode: Option<&'a RawValue>,
    #[serde(deserialize_with = "even_if_null")]
    metadata: Option<&'a RawValue>,
    /// The key of a turn's metadata.
    #[serde(rename = "turnExecutionPolicyV1", deserialize_with = "even_if_null")]
    policy: Option<&'a RawValue>,
    /// A key of a policy.
    #[serde(rename = "productModelId")]
    product_model_id: Option<&'a RawValue>,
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
    pub(super) fn of_policy(policy: Policy) -> Self {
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
        let fault = match serde_json::from_str(text) {
            _ if !text.trim_start().starts_with('{') => "is not a JSON object",
            Ok(columns) => return Ok(Self { text, ..columns }),
            Err(error) if error.is_eof() => "is cut short",
            // A join can give a row its session's `model` and `metadata` beside its own.
            Err(error) if error.is_data() => "has a column twice",
            Err(_) => "is not valid JSON",
        };
        Err(malformed(format_args!("{subject} {fault}")))
    }

    /// The turn's id, if it has the form of one.
    pub(super) fn id(&self) -> Option<String> {
        string(self.id).filter(|id| is_slug(id) && id.len() <= MAX_ID_BYTES)
    }

    pub(super) fn turn(&self, release: Release) -> Result<StoredTurn, Refusal> {
        if let Some(policy) = self.policy()? {
            return Ok(StoredTurn::of_policy(policy));
        }
        let policy = self.policy_in_metadata()?;
        let Some(model) = string(self.model) else {
            return policy.map(StoredTurn::of_policy).ok_or_else(|| lacks("model"));
        };
        let reasoning_effort = word(self.reasoning_effort, "reasoning_effort")?;
        let latency = if release.has_latency_modes() {
            // The migration that adds the column fills it from the policy.
            word(self.latency_mode, "latency_mode")?.or(policy.as_ref().map(Policy::latency_mode))
        } else {
            None
        };
        Ok(StoredTurn {
            policy,
            source: string(self.source).unwrap_or_default(),
            model,
            reasoning_effort: reasoning_effort.ok_or_else(|| lacks("reasoning_effort"))?,
            latency: latency.unwrap_or_default(),
        })
    }

    /// The policy that this object holds as metadata does, or that it is.
    fn policy(&self) -> Result<Option<Policy>, Refusal> {
        let text = match self.policy {
            Some(policy) => policy.get(),
            None if self.product_model_id.is_some() => self.text,
            None => return Ok(None),
        };
        Policy::from_json(text).map(Some).map_err(malformed)
    }

    fn policy_in_metadata(&self) -> Result<Option<Policy>, Refusal> {
        let Some(column) = self.metadata else {
            return Err(malformed("the row is no policy, and has no `metadata`"));
        };
        // Some database clients write a JSON column as a string.
        match string(self.metadata).as_deref().unwrap_or(column.get()) {
            "null" => Ok(None),
            json => Columns::parse(json, "the row's `metadata`")?.policy(),
        }
    }
}

fn even_if_null<'a, D: Deserializer<'a>>(value: D) -> Result<Option<&'a RawValue>, D::Error> {
    Deserialize::deserialize(value).map(Some)
}

fn string(value: Option<&RawValue>) -> Option<String> {
    serde_json::from_str(value?.get()).ok()
}

fn word<K: Keyword>(value: Option<&RawValue>, column: &str) -> Result<Option<K>, Refusal> {
    if value.is_none() {
        return Ok(None);
    }
    let word = K::from_word(&string(value).unwrap_or_default());
    word.map(Some).map_err(|error| malformed(format_args!("the row's `{column}` {error}")))
}

fn lacks(column: &str) -> Refusal {
    malformed(format_args!("the row has no `{column}`"))
}

fn malformed(message: impl Display) -> Refusal {
    Refusal::new(&MALFORMED_POLICY, message)
}
