//! What a digest hashes. These structs are private, so that the public types can change.
//!
//! Their fields stand in alphabetical order, which sorts the keys without a map, so no feature of
//! serde_json can reorder them. A key that a release lacks is left out under that release.

use opengeni_contracts::{
    self as contracts, CachingMode, CredentialSource, Latency, Metering, Modality, ReasoningEffort,
    Support, UpstreamPayer, WireApi,
};
use opengeni_input::UrlText;
use opengeni_pricing as pricing;
use serde::Serialize;

use crate::declaration::Declaration;
use crate::fields::PublicField;
use crate::{ExecutionLimits, Provider, ProviderKind};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Definition<'a> {
    billing: Billing,
    capabilities: Capabilities<'a>,
    credential_source: CredentialSource,
    deployment: Deployment<'a>,
    execution_limits: Limits,
    id: &'a str,
    pricing: Option<Schedule>,
    provider: Adapter<'a>,
    provider_id: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    request_policy: Option<RequestPolicy>,
    schema_version: u8,
}

impl<'a> Definition<'a> {
    pub(super) fn new(
        model: &'a Declaration,
        limits: ExecutionLimits,
        pricing: Option<&pricing::Schedule>,
    ) -> Self {
        let contracts::BillingAttribution { upstream_payer, metering } = model.provider.billing();
        let route = model.route.map(|route| Route { caching: route.caching, only: route.only });
        Self {
            billing: Billing { metering, upstream_payer },
            capabilities: model.capabilities.as_ref().into(),
            credential_source: model.provider.credential_source(),
            deployment: Deployment {
                upstream_model_id: &model.upstream_id,
                wire_api: model.provider.api,
            },
            execution_limits: Limits {
                auto_compact_token_limit: limits.auto_compact_token_limit,
                context_window_tokens: limits.context_window_tokens,
                effective_context_window_tokens: limits.effective_context_window_tokens,
                tool_output_truncation_tokens: limits.tool_output_truncation_tokens,
            },
            id: &model.id,
            pricing: pricing.map(Schedule::from),
            provider: model.provider.as_ref().into(),
            provider_id: &model.provider.id,
            request_policy: route.map(|gateway| RequestPolicy { gateway }),
            schema_version: 1,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Billing {
    metering: Metering,
    upstream_payer: UpstreamPayer,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Deployment<'a> {
    upstream_model_id: &'a str,
    wire_api: WireApi,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Limits {
    auto_compact_token_limit: Option<u64>,
    context_window_tokens: u64,
    effective_context_window_tokens: Option<u64>,
    tool_output_truncation_tokens: u64,
}

#[derive(Serialize)]
struct RequestPolicy {
    gateway: Route,
}

#[derive(Serialize)]
struct Route {
    caching: &'static str,
    only: &'static [&'static str],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Adapter<'a> {
    adapter_kind: ProviderKind,
    base_url: Option<&'a str>,
    default_headers: Vec<Field<'a>>,
    default_query: Vec<Field<'a>>,
    wire_api: WireApi,
}

impl<'a> From<&'a Provider> for Adapter<'a> {
    fn from(provider: &'a Provider) -> Self {
        Self {
            adapter_kind: provider.kind,
            base_url: provider.base_url().map(UrlText::expose),
            default_headers: provider.headers.sorted().map(Field::from).collect(),
            default_query: provider.query.sorted().map(Field::from).collect(),
            wire_api: provider.api,
        }
    }
}

/// A header or query parameter.
#[derive(Serialize)]
struct Field<'a> {
    classification: &'static str,
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<&'a str>,
}

impl<'a> From<PublicField<'a>> for Field<'a> {
    fn from(PublicField { name, value }: PublicField<'a>) -> Self {
        Self { classification: if value.is_some() { "public" } else { "secret" }, name, value }
    }
}

/// A key that was left out of a price stays out: it differs from `0` and from `[]`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Schedule {
    default: Rates,
    #[serde(skip_serializing_if = "Option::is_none")]
    input_token_tiers: Option<Vec<Tier>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Tier {
    minimum_input_tokens: u64,
    pricing: Rates,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Rates {
    #[serde(skip_serializing_if = "Option::is_none")]
    cached_input_micros_per_million_tokens: Option<u64>,
    input_micros_per_million_tokens: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    margin_bps: Option<u64>,
    output_micros_per_million_tokens: u64,
}

impl From<&pricing::Schedule> for Schedule {
    fn from(schedule: &pricing::Schedule) -> Self {
        let rates = |rates: &pricing::Rates| Rates {
            cached_input_micros_per_million_tokens: rates.cached_input,
            input_micros_per_million_tokens: rates.input,
            margin_bps: rates.margin_bps,
            output_micros_per_million_tokens: rates.output,
        };
        let tier = |tier: &pricing::Tier| Tier {
            minimum_input_tokens: tier.minimum_input_tokens,
            pricing: rates(&tier.pricing),
        };
        Self {
            default: rates(schedule.default_rates()),
            input_token_tiers: schedule
                .written_tiers()
                .map(|tiers| tiers.iter().map(tier).collect()),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Capabilities<'a> {
    function_calling: State,
    hosted_tools: HostedTools,
    #[serde(skip_serializing_if = "Option::is_none")]
    input_file_media_types: Option<&'a [String]>,
    input_modalities: &'a [Modality],
    latency_modes: Vec<LatencyMode>,
    output_modalities: &'a [Modality],
    #[serde(skip_serializing_if = "Option::is_none")]
    prompt_caching: Option<PromptCaching>,
    reasoning: Reasoning<'a>,
    structured_output: State,
    transports: Transports,
}

#[derive(Serialize)]
struct State {
    runnable: bool,
    upstream: Support,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct HostedTools {
    code_execution: State,
    #[serde(skip_serializing_if = "Option::is_none")]
    image_generation: Option<State>,
    web_search: State,
    x_search: State,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct LatencyMode {
    #[serde(skip_serializing_if = "Option::is_none")]
    billing_multiplier_bps: Option<u64>,
    id: Latency,
    runnable: bool,
    upstream: Support,
}

#[derive(Serialize)]
struct PromptCaching {
    mode: CachingMode,
    runnable: bool,
    upstream: Support,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Reasoning<'a> {
    default_effort: Option<ReasoningEffort>,
    efforts: &'a [ReasoningEffort],
    required: bool,
    runnable: bool,
    upstream: Support,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Transports {
    realtime_audio: State,
    responses_web_socket: State,
    sse: State,
}

impl<'a> From<&'a contracts::Capabilities> for Capabilities<'a> {
    fn from(all: &'a contracts::Capabilities) -> Self {
        let state = |contracts::Capability { runnable, upstream }| State { runnable, upstream };
        let mode = |&contracts::LatencyMode { billing_multiplier_bps, id, runnable, upstream }| {
            LatencyMode { billing_multiplier_bps, id, runnable, upstream }
        };
        let caching = |contracts::PromptCaching { mode, runnable, upstream }| PromptCaching {
            mode,
            runnable,
            upstream,
        };
        let contracts::Reasoning { default_effort, ref efforts, required, runnable, upstream } =
            all.reasoning;
        Self {
            function_calling: state(all.function_calling),
            hosted_tools: HostedTools {
                code_execution: state(all.hosted_tools.code_execution),
                image_generation: all.hosted_tools.image_generation.map(state),
                web_search: state(all.hosted_tools.web_search),
                x_search: state(all.hosted_tools.x_search),
            },
            input_file_media_types: all.input_file_media_types.as_deref(),
            input_modalities: &all.input_modalities,
            latency_modes: all.latency_modes.iter().map(mode).collect(),
            output_modalities: &all.output_modalities,
            prompt_caching: all.prompt_caching.map(caching),
            reasoning: Reasoning { default_effort, efforts, required, runnable, upstream },
            structured_output: state(all.structured_output),
            transports: Transports {
                realtime_audio: state(all.transports.realtime_audio),
                responses_web_socket: state(all.transports.responses_web_socket),
                sse: state(all.transports.sse),
            },
        }
    }
}
