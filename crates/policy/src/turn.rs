use opengeni_catalog::{ContextLimits, Model, Provider};
use opengeni_contracts::{Metering, ReasoningEffort};
use opengeni_pricing::{Cost, CostError, Micros, Usage};
use opengeni_settings::Billing;

/// A turn whose policy has been verified. It borrows nothing, and a clone is one reference count.
#[derive(Clone, Debug)]
pub struct Turn {
    model: Model,
    reasoning_effort: ReasoningEffort,
}

/// What to record for a model call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Charge {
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
            Self::External => 0,
            Self::Counted { tokens } | Self::Debited { tokens, .. } => *tokens,
        }
    }

    /// The credits to debit.
    pub fn debit(&self) -> Micros {
        if let Self::Debited { cost, .. } = self { cost.total() } else { Micros(0) }
    }
}

impl Turn {
    pub(crate) fn new(model: Model, reasoning_effort: ReasoningEffort) -> Self {
        Self { model, reasoning_effort }
    }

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

    /// What to record for `usage`. Where credits are debited, a missing price is an error.
    pub fn charge(&self, billing: &Billing, usage: &Usage) -> Result<Charge, CostError> {
        let tokens = usage.total_tokens();
        if self.provider().billing().metering == Metering::External {
            return Ok(Charge::External);
        }
        if !billing.debits_credits() {
            return Ok(Charge::Counted { tokens });
        }
        let missing = || CostError::MissingPricing(self.model.id().to_string());
        let cost = self.model.pricing().ok_or_else(missing)?.cost(usage)?;
        Ok(Charge::Debited { tokens, cost })
    }
}
