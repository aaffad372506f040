use opengeni_catalog::{ContextLimits, Model, Provider, Tariff, service_tier};
use opengeni_contracts::{Latency, ReasoningEffort};
use opengeni_pricing::{Cost, CostError, Micros, Reply};
use serde::{Deserialize, Serialize};

/// A turn whose policy has been verified. It borrows nothing, and a clone is one reference count.
#[derive(Clone, Debug)]
pub struct Turn {
    pub(crate) model: Model,
    pub(crate) reasoning_effort: ReasoningEffort,
    pub(crate) latency: Latency,
    pub(crate) debits_credits: bool,
}

/// What to record for one reply.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", deny_unknown_fields)]
#[must_use]
pub enum Charge {
    /// The reply does not say what it used, so there is nothing to record. The worker completes the
    /// turn all the same. A Chat Completions stream has usage only with `stream_options.include_usage`.
    NoUsage,
    /// It was paid for outside OpenGeni. It costs nothing and counts towards no cap.
    External,
    /// Its tokens count towards caps, but the deployment debits no credits.
    Counted {
        /// Input and output.
        tokens: u64,
    },
    /// Its tokens count, and its cost is debited.
    Debited {
        /// Input and output.
        tokens: u64,
        /// What to debit, itemised.
        cost: Cost,
    },
}

impl Charge {
    /// The tokens to count towards caps.
    pub fn tokens(&self) -> u64 {
        match self {
            Self::NoUsage | Self::External => 0,
            Self::Counted { tokens } | Self::Debited { tokens, .. } => *tokens,
        }
    }

    /// The credits to debit.
    pub fn debit(&self) -> Micros {
        if let Self::Debited { cost, .. } = self { cost.total() } else { Micros(0) }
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

    /// The `service_tier` to send for that speed, if any. [`Latency::is_met_by`] says whether a
    /// reply was served at it.
    pub fn service_tier(&self) -> Option<&'static str> {
        service_tier(self.provider().id(), self.latency)
    }

    /// What the worker records for one whole `reply`. Charge each reply once.
    #[inline]
    pub fn charge(&self, reply: &Reply) -> Result<Charge, CostError> {
        let Self { ref model, latency, debits_credits, .. } = *self;
        let Some(usage) = reply.usage(model.release()) else { return Ok(Charge::NoUsage) };
        let tokens = usage.total_tokens();
        if matches!(model.tariff(), Tariff::External) {
            return Ok(Charge::External);
        }
        // The worker checks a gateway's bill even where it debits nothing.
        if !debits_credits && model.gateway_bill(reply)?.is_none() {
            return Ok(Charge::Counted { tokens });
        }
        Ok(match model.cost(reply, latency)? {
            Some(cost) if debits_credits => Charge::Debited { tokens, cost },
            _ => Charge::Counted { tokens },
        })
    }
}
