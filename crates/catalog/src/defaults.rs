//! What a model takes from the deployment when it declares nothing itself.

use std::num::NonZeroU64;
use std::sync::{Arc, OnceLock};

use opengeni_contracts::{
    Capabilities, Capability, HostedTools, Latency, LatencyMode, Modality, Reasoning,
    ReasoningEffort, Support, Transports,
};
use opengeni_settings::Settings;

use crate::limits::DeclaredLimits;
use crate::{ContextLimits, ExecutionLimits};

#[derive(Debug)]
pub(crate) struct Defaults {
    pub(crate) context: ContextLimits,
    reserved_output_tokens: u64,
    default_effort: ReasoningEffort,
    efforts: Vec<ReasoningEffort>,
    /// By whether a model reasons, then by whether it searches the web.
    capabilities: [[OnceLock<Arc<Capabilities>>; 2]; 2],
}

impl Defaults {
    pub(crate) fn new(Settings { context, models, .. }: &Settings) -> Self {
        let limits = ExecutionLimits {
            context_window_tokens: context.window_tokens.get(),
            effective_context_window_tokens: context.effective_window_tokens.map(NonZeroU64::get),
            auto_compact_token_limit: context.auto_compact_threshold_tokens.map(NonZeroU64::get),
            tool_output_truncation_tokens: context.tool_output_truncation_tokens.get(),
        };
        Self {
            context: ContextLimits::new(limits, context.reserved_output_tokens),
            reserved_output_tokens: context.reserved_output_tokens,
            default_effort: models.default_effort,
            efforts: models.efforts(),
            capabilities: Default::default(),
        }
    }

    /// The limits that go into a digest.
    pub(crate) fn fill_in(&self, declared: DeclaredLimits) -> ExecutionLimits {
        let own = self.context;
        ExecutionLimits {
            context_window_tokens: declared.context_window_tokens.unwrap_or(own.window_tokens),
            effective_context_window_tokens: declared
                .effective_context_window_tokens
                .or(own.effective_window_tokens),
            auto_compact_token_limit: declared
                .auto_compact_token_limit
                .or(own.auto_compact_threshold_tokens),
            tool_output_truncation_tokens: declared
                .tool_output_truncation_tokens
                .unwrap_or(own.tool_output_truncation_tokens),
        }
    }

    /// The limits that a turn runs with. Only a model's own effective window is cut to its window.
    pub(crate) fn resolve(&self, mut declared: DeclaredLimits) -> ContextLimits {
        let window = self.fill_in(declared).context_window_tokens;
        declared.effective_context_window_tokens =
            declared.effective_context_window_tokens.map(|own| own.min(window));
        ContextLimits::new(self.fill_in(declared), self.reserved_output_tokens)
    }

    /// The capabilities of a model that has only the two switches. Such models share them.
    pub(crate) fn capabilities(&self, reasons: bool, searches_web: bool) -> Arc<Capabilities> {
        let shared = &self.capabilities[usize::from(reasons)][usize::from(searches_web)];
        Arc::clone(shared.get_or_init(|| Arc::new(self.spell_out(reasons, searches_web))))
    }

    fn spell_out(&self, reasons: bool, searches_web: bool) -> Capabilities {
        let assumed = |runnable| Capability { runnable, upstream: Support::Unknown };
        let switched = |is_on| {
            if is_on {
                Capability { runnable: true, upstream: Support::Supported }
            } else {
                assumed(false)
            }
        };
        let standard = LatencyMode {
            billing_multiplier_bps: None,
            id: Latency::Standard,
            runnable: true,
            upstream: Support::Unknown,
        };
        let mut capabilities = Capabilities {
            function_calling: assumed(true),
            hosted_tools: HostedTools {
                code_execution: assumed(false),
                web_search: switched(searches_web),
                x_search: assumed(false),
            },
            input_modalities: vec![Modality::Text],
            latency_modes: vec![standard],
            output_modalities: vec![Modality::Text],
            reasoning: Reasoning {
                default_effort: reasons.then_some(self.default_effort),
                efforts: if reasons { self.efforts.clone() } else { Vec::new() },
                required: false,
                runnable: reasons,
                upstream: switched(reasons).upstream,
            },
            structured_output: assumed(false),
            transports: Transports {
                realtime_audio: assumed(false),
                responses_web_socket: assumed(false),
                sse: assumed(true),
            },
        };
        capabilities.sort();
        capabilities
    }
}
