use opengeni_contracts::Latency;
use opengeni_pricing::{CostError, MalformedUsage};

/// Why a turn does not go on after a call. It never quotes the provider, whose text may hold a prompt.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CallError {
    /// The provider sent an error, as an event or in place of a reply.
    #[error("the provider sent an error")]
    Provider,
    /// An event or a reply is not JSON.
    #[error("the provider's event or reply is not JSON; of an event, pass what follows `data: `")]
    NotJson,
    /// The stream ended or broke off before its response.
    #[error("the stream ended before its response")]
    CutShort,
    /// The response failed, or is incomplete.
    #[error("the response failed or is incomplete")]
    NotCompleted,
    /// Codex told of a failure that the Agents SDK passes over. The worker's connection to Codex does not.
    #[error("the response from Codex failed or is incomplete")]
    CodexFailed,
    /// A Chat Completions reply finished for the reason `unknown`, as after an interruption.
    #[error("the reply's finish reason is `unknown`")]
    UnknownFinish,
    /// The Agents SDK could not add the response's output to the turn's history.
    #[error("the response's `output` is missing, or has an item that is repeated or malformed")]
    UnreadableOutput,
    /// The provider did not serve the call at the turn's speed. It is charged at that speed all the same.
    #[error("the provider did not serve the call in the latency mode `{0}`")]
    SpeedNotKept(Latency),
    /// The reply's usage cannot be priced as it stands.
    #[error(transparent)]
    Usage(#[from] MalformedUsage),
    /// The call has no cost.
    #[error(transparent)]
    Cost(#[from] CostError),
}

impl CallError {
    /// A stable name for the kind of error, for logs and metrics.
    pub const fn code(&self) -> &'static str {
        match self {
            Self::Provider => "provider-error",
            Self::NotJson => "not-json",
            Self::CutShort => "cut-short",
            Self::NotCompleted => "not-completed",
            Self::CodexFailed => "codex-failed",
            Self::UnknownFinish => "unknown-finish",
            Self::UnreadableOutput => "unreadable-output",
            Self::SpeedNotKept(_) => "speed-not-kept",
            Self::Usage(_) => "malformed-usage",
            Self::Cost(_) => "no-cost",
        }
    }
}
