use opengeni_catalog::{Catalog, Connection, ContextLimits, Model, Provider, service_tier};
use opengeni_contracts::{Latency, ReasoningEffort};
use opengeni_pricing::Schedule;

use crate::release::Worker;

/// A turn whose policy has been verified. It borrows nothing, and a clone allocates nothing.
/// [`meter`](Self::meter) charges its calls.
#[derive(Clone, Debug)]
pub struct Turn {
    pub(crate) model: Model,
    pub(crate) reasoning_effort: ReasoningEffort,
    pub(crate) latency: Latency,
    pub(crate) debits_credits: bool,
    pub(crate) api_price: Option<ApiPrice>,
}

/// The price of a Codex subscription's model at OpenAI's API. It is never charged, and the worker
/// records it as the provider's cost.
#[derive(Clone, Debug)]
pub(crate) struct ApiPrice {
    pub(crate) schedule: Schedule,
    /// At the turn's speed.
    pub(crate) multiplier_bps: Option<u64>,
}

impl ApiPrice {
    #[inline]
    pub(crate) fn of(model: &Model, latency: Latency, catalog: &Catalog) -> Option<Self> {
        if model.pricing().is_some() || !Worker::of(model.release()).records_provider_cost {
            return None;
        }
        let id = model.id().strip_prefix(Connection::Codex.model_prefix())?;
        let schedule = catalog.prices().get(id)?.clone();
        let multiplier_bps = match latency {
            Latency::Standard => None,
            Latency::Priority | Latency::Fast => {
                catalog.get(id).and_then(|model| model.multiplier_bps(latency))
            }
        };
        Some(Self { schedule, multiplier_bps })
    }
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
