use opengeni_catalog::{ContextLimits, Model, Provider, service_tier};
use opengeni_contracts::{Latency, ReasoningEffort};

/// A turn whose policy has been verified. It borrows nothing, and a clone is one reference count.
/// [`meter`](Self::meter) charges its calls.
#[derive(Clone, Debug)]
pub struct Turn {
    pub(crate) model: Model,
    pub(crate) reasoning_effort: ReasoningEffort,
    pub(crate) latency: Latency,
    pub(crate) debits_credits: bool,
    /// What the turn's speed multiplies the model's `provider_pricing` by.
    pub(crate) provider_multiplier_bps: Option<u64>,
}

impl Turn {
    /// The model to call.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Who serves it. [`Provider::request`] gives the URL and headers.
    pub fn provider(&self) -> &Provider {
        self.model.provider()
    }

    /// The effort to run at.
    pub fn reasoning_effort(&self) -> ReasoningEffort {
        self.reasoning_effort
    }

    /// The limits to run with.
    pub fn context(&self) -> ContextLimits {
        self.model.context()
    }

    /// The speed to run at.
    pub fn latency(&self) -> Latency {
        self.latency
    }

    /// The `service_tier` to send for that speed, if any.
    pub fn service_tier(&self) -> Option<&'static str> {
        service_tier(self.provider().id(), self.latency)
    }
}
