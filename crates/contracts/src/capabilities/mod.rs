//! What a model can do.

mod read;

use opengeni_input::js;
use serde::Serialize;

use crate::ReasoningEffort;

/// What a model's provider offers, and which of that OpenGeni can use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Capabilities {
    /// Calling tools that OpenGeni runs.
    pub function_calling: Capability,
    /// Tools that the provider runs.
    pub hosted_tools: HostedTools,
    /// The media types of the files that it takes, such as `text/*`. `None` under release 0.6.9.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_file_media_types: Option<Vec<String>>,
    /// What the model takes in.
    pub input_modalities: Vec<Modality>,
    /// The speeds on offer.
    pub latency_modes: Vec<LatencyMode>,
    /// What the model gives back.
    pub output_modalities: Vec<Modality>,
    /// Reusing the start of an earlier prompt, where that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt_caching: Option<PromptCaching>,
    /// Thinking before answering.
    pub reasoning: Reasoning,
    /// Answering in a given JSON shape.
    pub structured_output: Capability,
    /// Ways to stream a reply.
    pub transports: Transports,
}

impl Capabilities {
    /// Sorts every list, so that the order in which they were written does not move a digest.
    fn sort(&mut self) {
        if let Some(types) = &mut self.input_file_media_types {
            types.sort_unstable_by(|left, right| js::compare(left, right));
            types.dedup();
        }
        self.input_modalities.sort_unstable();
        self.latency_modes.sort_unstable_by_key(|mode| mode.id);
        self.output_modalities.sort_unstable();
        self.reasoning.efforts.sort_unstable();
    }

    /// The mode `latency`, if OpenGeni may use it.
    pub fn runnable_mode(&self, latency: Latency) -> Option<&LatencyMode> {
        self.latency_modes.iter().find(|mode| mode.id == latency && mode.runnable)
    }
}

/// One thing that a model may be able to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Capability {
    /// Whether OpenGeni may use it.
    pub runnable: bool,
    /// Whether the provider offers it.
    pub upstream: Support,
}

impl Capability {
    /// The provider offers it, and OpenGeni uses it.
    pub const SUPPORTED: Self = Self { runnable: true, upstream: Support::Supported };
    /// Nobody has said that the provider offers it, so OpenGeni does not use it.
    pub const UNKNOWN: Self = Self { runnable: false, upstream: Support::Unknown };
}

/// Whether a provider reuses the start of an earlier prompt, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PromptCaching {
    /// How caching is asked for.
    pub mode: CachingMode,
    /// Whether OpenGeni may use it.
    pub runnable: bool,
    /// Whether the provider offers it.
    pub upstream: Support,
}

/// Whether a model reasons, and at which efforts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Reasoning {
    /// The effort to use when a turn names none.
    #[cfg_attr(
        feature = "schema",
        schemars(
            schema_with = "schemars::SchemaGenerator::subschema_for::<Option<ReasoningEffort>>"
        )
    )]
    pub default_effort: Option<ReasoningEffort>,
    /// The efforts that the model takes.
    pub efforts: Vec<ReasoningEffort>,
    /// Whether the model always reasons.
    pub required: bool,
    /// Whether OpenGeni may send an effort.
    pub runnable: bool,
    /// Whether the provider offers reasoning.
    pub upstream: Support,
}

/// Tools that a provider runs on its own side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct HostedTools {
    /// Running code.
    pub code_execution: Capability,
    /// Making images. `None` under release 0.6.9.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image_generation: Option<Capability>,
    /// Searching the web.
    pub web_search: Capability,
    /// Searching X.
    pub x_search: Capability,
}

/// Ways in which a provider can stream a reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Transports {
    /// Live audio.
    pub realtime_audio: Capability,
    /// The Responses API over a web socket.
    pub responses_web_socket: Capability,
    /// Server-sent events.
    pub sse: Capability,
}

/// One speed at which a provider serves a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct LatencyMode {
    /// The provider's price at this speed, in basis points of its standard price.
    #[serde(skip_serializing_if = "Option::is_none")]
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

    /// How prompt caching is asked for.
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    pub enum CachingMode {
        /// The provider caches without being asked.
        Implicit = "implicit",
        /// A gateway asks on the caller's behalf.
        Automatic = "automatic",
        /// Nothing is cached.
        None = "none",
    }

    /// A speed of service.
    #[derive(Default)]
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    #[expect(missing_docs, reason = "the names are the providers' own")]
    pub enum Latency {
        #[default]
        Standard = "standard",
        Priority = "priority",
        Fast = "fast",
    }
}

impl Latency {
    /// Whether a reply that names `service_tier` was served at this speed. Providers use `fast`
    /// and `priority` for each other.
    pub fn is_met_by(self, service_tier: Option<&str>) -> bool {
        self == Self::Standard || matches!(service_tier, Some("fast" | "priority"))
    }
}
