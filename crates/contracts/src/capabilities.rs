//! What a model can do.
//!
//! These types are hashed into a model's digest as they serialise, so their fields stand in
//! alphabetical order.

use std::hash::Hash;

use opengeni_input::json::checks::{Check, distinct, ensure};
use opengeni_input::json::nullable;
use serde::{Deserialize, Serialize};
use validator::Validate;

use crate::ReasoningEffort;

/// What a model's provider offers, and which of that OpenGeni can use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Capabilities {
    /// Calling tools that OpenGeni runs.
    #[validate(nested)]
    pub function_calling: Capability,
    /// Tools that the provider runs.
    #[validate(nested)]
    pub hosted_tools: HostedTools,
    /// What the model takes in.
    #[validate(length(min = 1), custom(function = "no_repeats"))]
    pub input_modalities: Vec<Modality>,
    /// The speeds on offer.
    #[validate(length(min = 1), custom(function = "one_mode_per_latency"), nested)]
    pub latency_modes: Vec<LatencyMode>,
    /// What the model gives back.
    #[validate(length(min = 1), custom(function = "no_repeats"))]
    pub output_modalities: Vec<Modality>,
    /// Thinking before answering.
    #[validate(nested)]
    pub reasoning: Reasoning,
    /// Answering in a given JSON shape.
    #[validate(nested)]
    pub structured_output: Capability,
    /// Ways to stream a reply.
    #[validate(nested)]
    pub transports: Transports,
}

impl Capabilities {
    /// Sorts every list, so that the order in which they were written does not move a digest.
    pub fn sort(&mut self) {
        self.input_modalities.sort_unstable();
        self.latency_modes.sort_unstable_by_key(|mode| mode.id);
        self.output_modalities.sort_unstable();
        self.reasoning.efforts.sort_unstable();
    }
}

/// One thing that a model may be able to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[validate(schema(function = "offered_if_runnable", skip_on_field_errors = false))]
pub struct Capability {
    /// Whether OpenGeni may use it.
    pub runnable: bool,
    /// Whether the provider offers it.
    pub upstream: Support,
}

/// Whether a model reasons, and at which efforts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[validate(schema(function = "reasoning_is_consistent", skip_on_field_errors = false))]
pub struct Reasoning {
    /// The effort to use when a turn names none.
    #[serde(deserialize_with = "nullable")]
    #[cfg_attr(
        feature = "schema",
        schemars(
            schema_with = "schemars::SchemaGenerator::subschema_for::<Option<ReasoningEffort>>"
        )
    )]
    pub default_effort: Option<ReasoningEffort>,
    /// The efforts that the model takes.
    #[validate(custom(function = "no_repeats"))]
    pub efforts: Vec<ReasoningEffort>,
    /// Whether the model always reasons.
    pub required: bool,
    /// Whether OpenGeni may send an effort.
    pub runnable: bool,
    /// Whether the provider offers reasoning.
    pub upstream: Support,
}

/// Tools that a provider runs on its own side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct HostedTools {
    /// Running code.
    #[validate(nested)]
    pub code_execution: Capability,
    /// Searching the web.
    #[validate(nested)]
    pub web_search: Capability,
    /// Searching X.
    #[validate(nested)]
    pub x_search: Capability,
}

/// Ways in which a provider can stream a reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Transports {
    /// Live audio.
    #[validate(nested)]
    pub realtime_audio: Capability,
    /// The Responses API over a web socket.
    #[validate(nested)]
    pub responses_web_socket: Capability,
    /// Server-sent events.
    #[validate(nested)]
    pub sse: Capability,
}

/// One speed at which a provider serves a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[validate(schema(function = "mode_is_offered", skip_on_field_errors = false))]
pub struct LatencyMode {
    /// The provider's price at this speed, in basis points of its standard price.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[validate(range(min = 1))]
    pub billing_multiplier_bps: Option<u64>,
    /// Which speed.
    pub id: Latency,
    /// Whether OpenGeni may use it.
    pub runnable: bool,
    /// Whether the provider offers it.
    pub upstream: Support,
}

opengeni_input::keywords! {
    /// What is known of a provider's offer.
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    pub enum Support {
        /// It is offered.
        Supported = "supported",
        /// It is not.
        Unsupported = "unsupported",
        /// Nobody has said.
        Unknown = "unknown",
    }

    /// A kind of input or output.
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    #[expect(missing_docs, reason = "the names say it all")]
    pub enum Modality {
        Text = "text",
        Image = "image",
        Audio = "audio",
    }

    /// A speed of service.
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    #[expect(missing_docs, reason = "the names are the providers' own")]
    pub enum Latency {
        Standard = "standard",
        Priority = "priority",
        Fast = "fast",
    }
}

#[expect(clippy::trivially_copy_pass_by_ref, reason = "`validator` passes a reference")]
fn offered_if_runnable(state: &Capability) -> Check {
    let holds = !state.runnable || state.upstream != Support::Unsupported;
    ensure(holds, "is runnable, yet unsupported upstream")
}

fn mode_is_offered(&LatencyMode { runnable, upstream, .. }: &LatencyMode) -> Check {
    offered_if_runnable(&Capability { runnable, upstream })
}

fn reasoning_is_consistent(reasoning: &Reasoning) -> Check {
    let Reasoning { default_effort, ref efforts, runnable, upstream, .. } = *reasoning;
    offered_if_runnable(&Capability { runnable, upstream })?;
    ensure(!runnable || !efforts.is_empty(), "is runnable, so it needs an effort")?;
    let lists_default = default_effort.is_none_or(|effort| efforts.contains(&effort));
    ensure(lists_default, "must list its `defaultEffort` in `efforts`")
}

fn no_repeats<T: Hash + Eq>(entries: &[T]) -> Check {
    distinct(entries)
}

fn one_mode_per_latency(modes: &[LatencyMode]) -> Check {
    distinct(modes.iter().map(|mode| mode.id))
}
