//! What a model or provider takes from the deployment when it declares nothing itself.

use std::num::NonZeroU64;
use std::sync::{Arc, OnceLock};

use opengeni_contracts::{
    Capabilities, Capability, HostedTools, Id, Latency, LatencyMode, Modality, Reasoning,
    ReasoningEffort, Release, Support, Transports, WireApi,
};
use opengeni_input::Env;
use opengeni_settings::Settings;

use crate::client::EnvHeaders;
use crate::fields::Fields;
use crate::release::{self, Features};
use crate::{ContextLimits, DeclaredLimits, ExecutionLimits, Provider, ProviderKind};

#[derive(Debug)]
pub(crate) struct Defaults {
    pub(crate) release: Release,
    pub(crate) execution_limits: ExecutionLimits,
    reserved_output_tokens: u64,
    compaction_ratio: f64,
    default_effort: ReasoningEffort,
    efforts: Vec<ReasoningEffort>,
    env_headers: EnvHeaders,
    /// By whether a model reasons, then by whether it searches the web.
    switched: [[OnceLock<Arc<Capabilities>>; 2]; 2],
}

impl Defaults {
    pub(crate) fn new(Settings { release, context, models, .. }: &Settings, env: &Env) -> Self {
        Self {
            release: *release,
            execution_limits: ExecutionLimits {
                context_window_tokens: context.window_tokens.get(),
                effective_context_window_tokens: context
                    .effective_window_tokens
                    .map(NonZeroU64::get),
                auto_compact_token_limit: context
                    .auto_compact_threshold_tokens
                    .map(NonZeroU64::get),
                tool_output_truncation_tokens: context.tool_output_truncation_tokens.get(),
            },
            reserved_output_tokens: context.reserved_output_tokens,
            compaction_ratio: context.compaction_threshold_ratio,
            default_effort: models.default_effort,
            efforts: models.efforts(),
            env_headers: EnvHeaders::new(env),
            switched: Default::default(),
        }
    }

    pub(crate) fn features(&self) -> &'static Features {
        release::features(self.release)
    }

    /// A provider with nothing but these three and the deployment's OpenAI account.
    pub(crate) fn provider(&self, id: Id, kind: ProviderKind, api: WireApi) -> Provider {
        Provider {
            id,
            label: None,
            kind,
            api,
            is_built_in: false,
            base_url: None,
            api_key: None,
            headers: Fields::default(),
            query: Fields::default(),
            azure: None,
            env_headers: self.env_headers.clone(),
        }
    }

    /// These three limits, and the deployment's limit on a tool's output.
    pub(crate) fn limits(&self, window: u64, effective: u64, auto_compact: u64) -> DeclaredLimits {
        DeclaredLimits {
            context_window_tokens: Some(window),
            effective_context_window_tokens: Some(effective),
            auto_compact_token_limit: Some(auto_compact),
            tool_output_truncation_tokens: Some(
                self.execution_limits.tool_output_truncation_tokens,
            ),
        }
    }

    /// The limits that go into a digest.
    pub(crate) fn fill_in(&self, declared: DeclaredLimits) -> ExecutionLimits {
        let own = self.execution_limits;
        ExecutionLimits {
            context_window_tokens: declared
                .context_window_tokens
                .unwrap_or(own.context_window_tokens),
            effective_context_window_tokens: declared
                .effective_context_window_tokens
                .or(own.effective_context_window_tokens),
            auto_compact_token_limit: declared
                .auto_compact_token_limit
                .or(own.auto_compact_token_limit),
            tool_output_truncation_tokens: declared
                .tool_output_truncation_tokens
                .unwrap_or(own.tool_output_truncation_tokens),
        }
    }

    /// The limits that a turn runs with. Only a model's own effective window is cut to its window.
    pub(crate) fn context(&self, mut declared: DeclaredLimits) -> ContextLimits {
        let window = self.fill_in(declared).context_window_tokens;
        declared.effective_context_window_tokens =
            declared.effective_context_window_tokens.map(|own| own.min(window));
        ContextLimits::new(
            self.fill_in(declared),
            self.reserved_output_tokens,
            self.compaction_ratio,
        )
    }

    /// Readies capabilities for any number of models to share.
    pub(crate) fn share(&self, capabilities: Capabilities) -> Arc<Capabilities> {
        Arc::new(capabilities.normalised(self.release))
    }

    /// The capabilities of a model that has only the two switches.
    pub(crate) fn switched(&self, reasons: bool, searches_web: bool) -> Arc<Capabilities> {
        let shared = &self.switched[usize::from(reasons)][usize::from(searches_web)];
        Arc::clone(shared.get_or_init(|| self.share(self.assumed(reasons, searches_web))))
    }

    /// What any model is assumed to do, given the two switches.
    pub(crate) fn assumed(&self, reasons: bool, searches_web: bool) -> Capabilities {
        const ASSUMED: Capability = Capability { runnable: true, upstream: Support::Unknown };
        let switched = |is_on| if is_on { Capability::SUPPORTED } else { Capability::UNKNOWN };
        let standard = LatencyMode {
            billing_multiplier_bps: None,
            id: Latency::Standard,
            runnable: true,
            upstream: Support::Unknown,
        };
        let media_types = self.features().file_media_types;
        Capabilities {
            function_calling: ASSUMED,
            hosted_tools: HostedTools {
                code_execution: Capability::UNKNOWN,
                image_generation: None,
                web_search: switched(searches_web),
                x_search: Capability::UNKNOWN,
            },
            input_file_media_types: media_types
                .map(|types| types.iter().map(|&it| it.into()).collect()),
            input_modalities: vec![Modality::Text],
            latency_modes: vec![standard],
            output_modalities: vec![Modality::Text],
            prompt_caching: None,
            reasoning: Reasoning {
                default_effort: reasons.then_some(self.default_effort),
                efforts: if reasons { self.efforts.clone() } else { Vec::new() },
                required: false,
                runnable: reasons,
                upstream: switched(reasons).upstream,
            },
            structured_output: Capability::UNKNOWN,
            transports: Transports {
                realtime_audio: Capability::UNKNOWN,
                responses_web_socket: Capability::UNKNOWN,
                sse: ASSUMED,
            },
        }
    }
}
