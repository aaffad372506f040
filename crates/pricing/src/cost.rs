//! The arithmetic of a bill. Where it rounds is part of the contract with the TypeScript services:
//! up, for each of a request's three parts, and then once per tier used for the margin.

use opengeni_input::js::MAX_SAFE_INTEGER;
use opengeni_input::text::quote;
use serde::Serialize;
use smallvec::SmallVec;

use crate::{Micros, Rates, Schedule, Tokens, Usage};

/// Why usage has no cost.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CostError {
    /// This model has no price. It is never taken to be free.
    #[error("the model {} has no price", quote(.0))]
    MissingPricing(String),
    /// The cost is too large for a TypeScript service to read exactly.
    #[error("the cost is above 2^53 − 1 micros")]
    Overflow,
}

/// What one request to a provider costs, before the margin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RequestCost {
    /// The `minimumInputTokens` of the tier that applied, or `None` for the default rates.
    pub tier: Option<u64>,
    /// Input that was not cached.
    #[serde(rename = "uncachedInputMicros")]
    pub uncached_input: Micros,
    /// Input that was cached.
    #[serde(rename = "cachedInputMicros")]
    pub cached_input: Micros,
    /// Output.
    #[serde(rename = "outputMicros")]
    pub output: Micros,
}

impl RequestCost {
    fn subtotal(&self) -> u64 {
        self.uncached_input.0 + self.cached_input.0 + self.output.0
    }
}

/// An itemised cost. The three kinds of token and the margin add up to the total exactly.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cost {
    requests: SmallVec<[RequestCost; 1]>,
    margin: Micros,
    total: Micros,
}

impl Cost {
    /// What to charge.
    pub fn total(&self) -> Micros {
        self.total
    }

    /// Input that was not cached, over all requests.
    pub fn uncached_input(&self) -> Micros {
        self.sum(|request| request.uncached_input)
    }

    /// Input that was cached, over all requests.
    pub fn cached_input(&self) -> Micros {
        self.sum(|request| request.cached_input)
    }

    /// Output, over all requests.
    pub fn output(&self) -> Micros {
        self.sum(|request| request.output)
    }

    /// The margin, over all tiers.
    pub fn margin(&self) -> Micros {
        self.margin
    }

    /// Each request, in the order of [`Usage::requests`].
    pub fn requests(&self) -> &[RequestCost] {
        &self.requests
    }

    fn sum(&self, part: impl Fn(&RequestCost) -> Micros) -> Micros {
        Micros(self.requests.iter().map(|request| part(request).0).sum())
    }
}

impl Serialize for Cost {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;

        let mut object = serializer.serialize_struct("Cost", 6)?;
        object.serialize_field("uncachedInputMicros", &self.uncached_input())?;
        object.serialize_field("cachedInputMicros", &self.cached_input())?;
        object.serialize_field("outputMicros", &self.output())?;
        object.serialize_field("marginMicros", &self.margin)?;
        object.serialize_field("totalMicros", &self.total)?;
        object.serialize_field("requests", self.requests())?;
        object.end()
    }
}

impl Schedule {
    /// Prices `usage`, choosing a tier for each request. One request takes no allocation.
    pub fn cost(&self, usage: &Usage) -> Result<Cost, CostError> {
        self.checked_cost(usage).ok_or(CostError::Overflow)
    }

    fn checked_cost(&self, usage: &Usage) -> Option<Cost> {
        let requests = match usage.requests() {
            [only] => SmallVec::from_buf([self.request_cost(only)?]),
            several => several.iter().map(|it| self.request_cost(it)).collect::<Option<_>>()?,
        };
        let subtotal = requests.iter().try_fold(0, |sum, it| safe(sum + it.subtotal()))?;

        let margin_in = |tier: Option<u64>, rates: &Rates| {
            let in_tier = requests.iter().filter(|request| request.tier == tier);
            share::<10_000>(in_tier.map(RequestCost::subtotal).sum(), rates.margin())
        };
        let mut total = safe(subtotal + margin_in(None, self.default_rates())?)?;
        for tier in self.tiers() {
            total = safe(total + margin_in(Some(tier.minimum_input_tokens), &tier.pricing)?)?;
        }
        Some(Cost { requests, margin: Micros(total - subtotal), total: Micros(total) })
    }

    fn request_cost(&self, tokens: &Tokens) -> Option<RequestCost> {
        let tier = self.tier_for(tokens.input);
        let rates = tier.map_or(self.default_rates(), |tier| &tier.pricing);
        let cached = tokens.cached.min(tokens.input);
        let price = |tokens, rate| share::<1_000_000>(tokens, rate).map(Micros);
        Some(RequestCost {
            tier: tier.map(|tier| tier.minimum_input_tokens),
            uncached_input: price(tokens.input - cached, rates.input)?,
            cached_input: price(cached, rates.cached_or_input())?,
            output: price(tokens.output, rates.output)?,
        })
    }
}

/// `amount * rate / PER`, rounded up.
fn share<const PER: u64>(amount: u64, rate: u64) -> Option<u64> {
    let product = u128::from(amount) * u128::from(rate);
    // Real bills fit 64 bits, where dividing by a constant is a multiplication and not a call.
    safe(match u64::try_from(product) {
        Ok(product) => product.div_ceil(PER),
        Err(_) => product.div_ceil(PER.into()).try_into().ok()?,
    })
}

/// Keeping every amount below 2^53 also keeps the sum of a few of them inside `u64`.
fn safe(micros: u64) -> Option<u64> {
    (micros <= MAX_SAFE_INTEGER).then_some(micros)
}
