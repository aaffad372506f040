//! The arithmetic of a bill. Where it rounds is part of the contract with the TypeScript services:
//! up, for each of a request's three parts, then once per tier used for the margin, and last for the
//! turn's speed.

use std::collections::BTreeMap;

use opengeni_input::js::MAX_SAFE_INTEGER;
use smallvec::SmallVec;

use crate::{Cost, CostError, Dollars, Micros, RequestCost, Schedule, Tokens, Usage};

const BASIS_POINTS: u64 = 10_000;

impl Schedule {
    /// Prices the tokens in `usage`, choosing a tier for each request. It applies neither a speed
    /// nor a gateway's bill. One request takes no allocation.
    #[inline]
    pub fn cost(&self, usage: &Usage) -> Result<Cost, CostError> {
        let cost = match usage.requests() {
            [only] => self.cost_of_one(only),
            several => self.cost_of_several(several),
        };
        cost.ok_or(CostError::Overflow)
    }

    /// Adds the margin to a cost that a gateway `reported`. The size of the input picks the margin's tier.
    pub fn reported_cost(&self, reported: Dollars, input_tokens: u64) -> Result<Cost, CostError> {
        let at = |bps| reported.micros_at(bps).and_then(exact).ok_or(CostError::Overflow);
        let provider = at(BASIS_POINTS)?;
        let total = at(BASIS_POINTS + self.rates_for(input_tokens).margin())?;
        let margin = Micros(total.0 - provider.0);
        Ok(Cost { requests: SmallVec::new(), reported: provider, margin, provider, total })
    }

    #[inline]
    fn cost_of_one(&self, tokens: &Tokens) -> Option<Cost> {
        let (request, margin_bps) = self.request_cost(tokens)?;
        let provider = request.subtotal();
        Cost::of_requests(
            SmallVec::from_buf([request]),
            provider,
            share::<BASIS_POINTS>(provider.0, margin_bps)?,
        )
    }

    fn cost_of_several(&self, several: &[Tokens]) -> Option<Cost> {
        let mut requests = SmallVec::with_capacity(several.len());
        let mut by_tier = BTreeMap::<_, Micros>::new();
        for tokens in several {
            let (request, margin_bps) = self.request_cost(tokens)?;
            *by_tier.entry((request.tier, margin_bps)).or_default() += request.subtotal();
            requests.push(request);
        }
        let margins =
            by_tier.iter().map(|(&(_, margin_bps), sum)| share::<BASIS_POINTS>(sum.0, margin_bps));
        Cost::of_requests(requests, by_tier.values().sum(), margins.sum::<Option<_>>()?)
    }

    /// A request's cost, and the margin of its tier.
    #[inline]
    fn request_cost(&self, tokens: &Tokens) -> Option<(RequestCost, u64)> {
        let tier = self.tier_for(tokens.input);
        let rates = tier.map_or(self.default_rates(), |tier| &tier.pricing);
        let cached = tokens.cached.min(tokens.input);
        let request = RequestCost {
            tier: tier.map(|tier| tier.minimum_input_tokens),
            uncached_input: share::<1_000_000>(tokens.input - cached, rates.input)?,
            cached_input: share::<1_000_000>(cached, rates.cached_or_input())?,
            output: share::<1_000_000>(tokens.output, rates.output)?,
        };
        Some((request, rates.margin()))
    }
}

impl Cost {
    #[inline]
    fn of_requests(
        requests: SmallVec<[RequestCost; 1]>,
        provider: Micros,
        margin: Micros,
    ) -> Option<Self> {
        Some(Self {
            requests,
            reported: Micros(0),
            margin,
            provider,
            total: provider.checked_add(margin)?,
        })
    }

    /// This cost at a speed whose price is `multiplier_bps` ten-thousandths of the standard one, if
    /// the speed has a multiplier.
    #[inline]
    pub fn at_multiplier(self, multiplier_bps: Option<u64>) -> Result<Self, CostError> {
        let Some(multiplier_bps) = multiplier_bps else { return Ok(self) };
        let scale = |amount: Micros| {
            share::<BASIS_POINTS>(amount.0, multiplier_bps).ok_or(CostError::Overflow)
        };
        Ok(Self { provider: scale(self.provider)?, total: scale(self.total)?, ..self })
    }
}

/// `amount * rate / PER`, rounded up.
#[inline]
fn share<const PER: u64>(amount: u64, rate: u64) -> Option<Micros> {
    let product = u128::from(amount) * u128::from(rate);
    // Real bills fit 64 bits, where dividing by a constant is a multiplication and not a call.
    exact(match u64::try_from(product) {
        Ok(product) => product.div_ceil(PER),
        Err(_) => product.div_ceil(PER.into()).try_into().ok()?,
    })
}

/// An amount that a TypeScript service can read exactly.
fn exact(micros: u64) -> Option<Micros> {
    (micros <= MAX_SAFE_INTEGER).then_some(Micros(micros))
}
