//! The tokens that a provider reports.

mod field;
mod logged;
mod package;
mod reply;
mod unpriced;
mod worker;
mod written;

use serde::{Deserialize, Deserializer, Serialize, de};
use smallvec::SmallVec;

use field::Field;
pub use logged::LoggedUsage;
pub use reply::{GatewayBill, Reply};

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

/// The tokens of one or more requests, as the cost function of `@opengeni/config` takes them. To
/// charge a turn, read a [`Reply`] instead: the worker checks the counts first.
///
/// It reads from the `usage` object of a Responses or Chat Completions reply, and from the Agents
/// SDK's, whose `requestUsageEntries` stand in for its totals. As in the TypeScript services, a
/// count is rounded down, and `null` or a negative count is 0.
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
        package::usage(&serde_json::from_str(text).map_err(not_json)?)
    }

    /// Reads a usage object from parsed JSON.
    pub fn from_value(value: &serde_json::Value) -> Result<Self, MalformedUsage> {
        package::usage(&Field::deserialize(value).map_err(|_| MalformedUsage::NO_COUNTS)?)
    }

    fn of(requests: impl Iterator<Item = Tokens>, total_tokens: u64) -> Self {
        Self { requests: requests.collect(), total_tokens }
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
        Self { total_tokens: counts.fold(0, u64::saturating_add), requests }
    }
}

impl<'de> Deserialize<'de> for Usage {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        package::usage(&Field::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
