//! An itemised cost.

use opengeni_input::text::quote;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use smallvec::SmallVec;

use crate::Micros;

/// Why something has no cost.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CostError {
    /// This model has no price. It is never taken to be free.
    #[error("the model {} has no price", quote(.0))]
    MissingPricing(String),
    /// The cost is too large for a TypeScript service to read exactly.
    #[error("the cost is above 2^53 − 1 micros")]
    Overflow,
    /// The managed gateway sent the call to this provider, which OpenGeni has not approved for the model.
    #[error("the gateway used the provider {}, which is not approved for the model", quote(.0))]
    UnapprovedRoute(String),
    /// The usage came with a gateway's bill, and a price list cannot tell whether that is the charge.
    #[error("the reply has a gateway's bill, which takes `opengeni-policy` to charge")]
    HasGatewayBill,
    /// A video has no length.
    #[error("a video must last at least one second")]
    EmptyVideo,
    /// A video would be free, or dearer than OpenGeni allows.
    #[error("a video must cost more than nothing and at most $1,000")]
    VideoOutOfRange,
}

/// What one request to a provider costs, before the margin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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
    pub(crate) fn subtotal(&self) -> Micros {
        self.uncached_input + self.cached_input + self.output
    }
}

/// An itemised cost. The three kinds of token, a gateway's reported cost, the margin and the latency
/// item add up to the total exactly.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    pub(crate) requests: SmallVec<[RequestCost; 1]>,
    pub(crate) reported: Micros,
    pub(crate) margin: Micros,
    pub(crate) provider: Micros,
    pub(crate) total: Micros,
}

impl Cost {
    /// What to charge.
    pub fn total(&self) -> Micros {
        self.total
    }

    /// What the provider bills for it: the cost without the margin, at the turn's speed.
    pub fn provider(&self) -> Micros {
        self.provider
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

    /// What a gateway reported, which then takes the place of the three kinds of token.
    pub fn reported(&self) -> Micros {
        self.reported
    }

    /// The margin, over all tiers.
    pub fn margin(&self) -> Micros {
        self.margin
    }

    /// What the turn's speed adds, in micros. It is negative for a multiplier below one.
    pub fn latency_micros(&self) -> i64 {
        let at_standard_speed = self.sum(RequestCost::subtotal) + self.reported + self.margin;
        self.total.0.wrapping_sub(at_standard_speed.0).cast_signed()
    }

    /// Each request, in the order of [`Usage::requests`](crate::Usage::requests).
    pub fn requests(&self) -> &[RequestCost] {
        &self.requests
    }

    fn sum(&self, part: impl Fn(&RequestCost) -> Micros) -> Micros {
        self.requests.iter().map(part).sum()
    }
}

/// The two rare items are left out when they are 0.
impl Serialize for Cost {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("uncachedInputMicros", &self.uncached_input())?;
        map.serialize_entry("cachedInputMicros", &self.cached_input())?;
        map.serialize_entry("outputMicros", &self.output())?;
        if self.reported != Micros(0) {
            map.serialize_entry("reportedMicros", &self.reported)?;
        }
        map.serialize_entry("marginMicros", &self.margin)?;
        if self.latency_micros() != 0 {
            map.serialize_entry("latencyMicros", &self.latency_micros())?;
        }
        map.serialize_entry("totalMicros", &self.total)?;
        map.serialize_entry("providerMicros", &self.provider)?;
        map.serialize_entry("requests", self.requests())?;
        map.end()
    }
}
