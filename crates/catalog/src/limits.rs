//! A model's token limits at three stages: as written, as hashed, and as a turn uses them.

use serde::Serialize;

/// The most of a window that the worker lets history fill.
const MAX_COMPACTION_RATIO: f64 = 0.9;

/// The limits that a model declares itself. It takes any other from the deployment.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DeclaredLimits {
    pub(crate) context_window_tokens: Option<u64>,
    pub(crate) effective_context_window_tokens: Option<u64>,
    pub(crate) auto_compact_token_limit: Option<u64>,
    pub(crate) tool_output_truncation_tokens: Option<u64>,
}

/// The limits in a model's digest: its own, else the deployment's, none cut to fit another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ExecutionLimits {
    /// The size at which history is to be compacted.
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
    /// The size at which the worker compacts history: the configured size, but at most 90% of the
    /// window, and without one the deployment's share of the window.
    pub compaction_threshold_tokens: u64,
    /// How much of one tool's output the model is shown.
    pub tool_output_truncation_tokens: u64,
    /// The most input to send: the effective window, else the window less the output reserve.
    pub input_budget_tokens: u64,
}

impl ContextLimits {
    pub(crate) fn new(
        limits: ExecutionLimits,
        reserved_output_tokens: u64,
        compaction_ratio: f64,
    ) -> Self {
        let window = limits.context_window_tokens;
        Self {
            window_tokens: window,
            effective_window_tokens: limits.effective_context_window_tokens,
            compaction_threshold_tokens: match limits.auto_compact_token_limit {
                Some(configured) => configured.min(share_of(window, MAX_COMPACTION_RATIO)),
                None => share_of(window, compaction_ratio),
            },
            tool_output_truncation_tokens: limits.tool_output_truncation_tokens,
            input_budget_tokens: match limits.effective_context_window_tokens {
                Some(effective) => effective.min(window),
                None => window.saturating_sub(reserved_output_tokens),
            },
        }
    }
}

#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_precision_loss,
    clippy::cast_sign_loss,
    reason = "the worker multiplies in floating point and rounds down"
)]
fn share_of(window: u64, ratio: f64) -> u64 {
    (window as f64 * ratio) as u64
}
