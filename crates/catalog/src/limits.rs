//! A model's token limits at three stages: as written, as hashed, and as a turn uses them.

use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct DeclaredLimits {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) context_window_tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) effective_context_window_tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) auto_compact_token_limit: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) tool_output_truncation_tokens: Option<u64>,
}

/// The limits in a model's digest: its own, else the deployment's, none cut to fit another.
// Hashed as it serialises, so the fields stand in alphabetical order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ExecutionLimits {
    /// The size at which history is compacted.
    pub auto_compact_token_limit: Option<u64>,
    /// The whole context window.
    pub context_window_tokens: u64,
    /// The part that input may fill.
    pub effective_context_window_tokens: Option<u64>,
    /// How much of one tool's output the model is shown.
    pub tool_output_truncation_tokens: u64,
}

/// The limits that a turn runs with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ContextLimits {
    /// The whole context window.
    pub window_tokens: u64,
    /// The part that input may fill, if one is configured.
    pub effective_window_tokens: Option<u64>,
    /// The size at which history is compacted, if one is configured.
    pub auto_compact_threshold_tokens: Option<u64>,
    /// How much of one tool's output the model is shown.
    pub tool_output_truncation_tokens: u64,
    /// The most input to send: the effective window, else the window less the output reserve.
    pub input_budget_tokens: u64,
}

impl ContextLimits {
    pub(crate) fn new(limits: ExecutionLimits, reserved_output_tokens: u64) -> Self {
        let window = limits.context_window_tokens;
        Self {
            window_tokens: window,
            effective_window_tokens: limits.effective_context_window_tokens,
            auto_compact_threshold_tokens: limits.auto_compact_token_limit,
            tool_output_truncation_tokens: limits.tool_output_truncation_tokens,
            input_budget_tokens: match limits.effective_context_window_tokens {
                Some(effective) => effective.min(window),
                None => window.saturating_sub(reserved_output_tokens),
            },
        }
    }
}
