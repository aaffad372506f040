//! The tokens that a provider reports.

mod checked;
mod event;
mod excerpt;
mod gateway;
mod keys;
mod reply;
mod unchecked;

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value;
use smallvec::SmallVec;

pub use checked::TokenCounts;
pub use gateway::GatewayBill;
pub use reply::Reply;

/// The tokens of one request to a provider.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tokens {
    /// All input, cached or not.
    pub input: u64,
    /// The part of the input that was cached. More than `input` counts as all of it.
    pub cached: u64,
    /// All output, reasoning included.
    pub output: u64,
}

impl Tokens {
    /// The worker takes a larger count for a provider's mistake.
    pub const MAX_COUNT: u64 = 1_000_000_000;
}

/// The tokens of one or more requests, to be priced. [`Reply::usage`] gives one whose counts have
/// passed the worker's checks.
///
/// By itself it reads as the cost function of `@opengeni/config` does, without those checks: from
/// the `usage` object of a Responses or Chat Completions reply, or from the Agents SDK's, whose
/// `requestUsageEntries` stand in for its totals. A count is rounded down, and `null` or a negative
/// count is 0.
///
/// ```
/// use opengeni_pricing::{Tokens, Usage};
///
/// let usage = Usage::from_json(r#"{"prompt_tokens": 90, "completion_tokens": 10}"#)?;
/// assert_eq!(usage, Tokens { input: 90, cached: 0, output: 10 }.into());
/// assert!(Usage::from_json(r#"{"prompt_tokens": "90"}"#).is_err());
/// # Ok::<(), opengeni_pricing::MalformedUsage>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Usage {
    requests: SmallVec<[Tokens; 1]>,
    total_tokens: u64,
    gateway_bill: Option<Box<GatewayBill>>,
}

/// Usage that cannot be priced as it stands. Reading a count as zero would make the call cheaper or
/// free. The error names a key, and never quotes a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{key}` {predicate}")]
pub struct MalformedUsage {
    key: &'static str,
    predicate: &'static str,
}

impl MalformedUsage {
    const NO_COUNTS: Self = Self::new(
        "usage",
        "has no input or output count, such as `input_tokens`, `prompt_tokens` or `inputTokens`",
    );
    const NOT_AN_OBJECT: Self =
        Self::new("usage", "cannot be read, as the reply is not a JSON object");

    pub(crate) const fn new(key: &'static str, predicate: &'static str) -> Self {
        Self { key, predicate }
    }

    /// The key that is at fault, or that is lacking.
    pub fn key(&self) -> &'static str {
        self.key
    }
}

impl Usage {
    /// Reads a usage object from JSON text.
    pub fn from_json(text: &str) -> Result<Self, MalformedUsage> {
        let not_json = |_| MalformedUsage::new("usage", "is not valid JSON");
        Self::from_value(&serde_json::from_str(text).map_err(not_json)?)
    }

    /// Reads a usage object from parsed JSON.
    pub fn from_value(value: &Value) -> Result<Self, MalformedUsage> {
        unchecked::usage(value)
    }

    /// Each request.
    pub fn requests(&self) -> &[Tokens] {
        &self.requests
    }

    /// What counts towards a token cap: input and output, or the reported total where one of them
    /// was not reported.
    pub fn total_tokens(&self) -> u64 {
        self.total_tokens
    }

    /// What a gateway says that the call cost, if this is the usage of a [`Reply`] that says so.
    pub fn gateway_bill(&self) -> Option<&GatewayBill> {
        self.gateway_bill.as_deref()
    }
}

impl From<Tokens> for Usage {
    fn from(tokens: Tokens) -> Self {
        [tokens].into_iter().collect()
    }
}

impl FromIterator<Tokens> for Usage {
    fn from_iter<I: IntoIterator<Item = Tokens>>(requests: I) -> Self {
        let requests: SmallVec<_> = requests.into_iter().collect();
        let counts = requests.iter().flat_map(|tokens: &Tokens| [tokens.input, tokens.output]);
        Self { total_tokens: counts.fold(0, u64::saturating_add), requests, gateway_bill: None }
    }
}

impl<'de> Deserialize<'de> for Usage {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_value(&Value::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
