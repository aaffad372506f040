//! What OpenGeni knows of the GPT-5.6 family, whoever serves it.

use opengeni_contracts::{
    CachingMode, Capabilities, Latency, LatencyMode, Modality, PromptCaching, Support,
};

use crate::DeclaredLimits;

const FAST_MULTIPLIER_BPS: u64 = 20_000;

/// The limits under a Codex subscription, which later releases give these models everywhere.
pub(crate) const LIMITS: DeclaredLimits = DeclaredLimits {
    context_window_tokens: Some(272_000),
    effective_context_window_tokens: Some(258_400),
    auto_compact_token_limit: Some(244_800),
    tool_output_truncation_tokens: Some(10_000),
};

pub(crate) const IMPLICIT_CACHING: PromptCaching =
    PromptCaching { mode: CachingMode::Implicit, runnable: true, upstream: Support::Supported };

/// Whether a model is of the family.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Family {
    /// It is of another family.
    Other,
    /// Its id starts as the family's do.
    Unlisted,
    /// It is Sol, Terra or Luna.
    Listed,
}

impl Family {
    pub(crate) fn of(id: &str) -> Self {
        match id.strip_prefix("gpt-5.6-") {
            Some("sol" | "terra" | "luna") => Self::Listed,
            Some(_) => Self::Unlisted,
            None => Self::Other,
        }
    }

    pub(crate) fn describe(self, capabilities: &mut Capabilities) {
        if self != Self::Other {
            capabilities.input_modalities.push(Modality::Image);
            capabilities.prompt_caching = Some(IMPLICIT_CACHING);
        }
        if self == Self::Listed {
            let fast = LatencyMode {
                billing_multiplier_bps: Some(FAST_MULTIPLIER_BPS),
                ..offered(Latency::Fast)
            };
            capabilities.latency_modes = vec![offered(Latency::Standard), fast];
        }
    }
}

/// A speed that the provider offers at its standard price.
pub(crate) const fn offered(id: Latency) -> LatencyMode {
    LatencyMode { billing_multiplier_bps: None, id, runnable: true, upstream: Support::Supported }
}
