use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use smallvec::{SmallVec, smallvec};

/// The tokens of one request to a provider.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tokens {
    /// All input, cached or not.
    pub input: u64,
    /// The part of the input that was cached. More than `input` counts as all of it.
    pub cached: u64,
    /// All output, reasoning included.
    pub output: u64,
}

/// The tokens of one or more requests.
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

/// JSON that is not a usage object. Reading it as zero tokens would make the call free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "usage must be an object of numeric token counts, such as `input_tokens`, `prompt_tokens` or `inputTokens`"
)]
pub struct MalformedUsage;

impl Usage {
    /// Reads a usage object from JSON text.
    pub fn from_json(text: &str) -> Result<Self, MalformedUsage> {
        serde_json::from_str(text).map_err(|_| MalformedUsage)
    }

    /// Reads a usage object from parsed JSON, such as `&reply["usage"]`.
    pub fn from_value(value: &serde_json::Value) -> Result<Self, MalformedUsage> {
        Self::deserialize(value).map_err(|_| MalformedUsage)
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
        Self {
            requests: smallvec![tokens],
            total_tokens: tokens.input.saturating_add(tokens.output),
        }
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
        // serde's own errors would quote the input.
        let reported =
            Reported::deserialize(deserializer).map_err(|_| de::Error::custom(MalformedUsage))?;
        let requests = match reported.entries.as_slice() {
            [] => std::slice::from_ref(&reported),
            entries => entries,
        };
        Ok(Self {
            requests: requests.iter().map(Reported::tokens).collect(),
            total_tokens: requests.iter().map(Reported::total).fold(0, u64::saturating_add),
        })
    }
}

/// One usage object, as written.
#[derive(Default)]
struct Reported {
    input: Count,
    cached: Count,
    output: Count,
    total: Count,
    entries: Vec<Self>,
}

impl Reported {
    fn tokens(&self) -> Tokens {
        Tokens { input: self.input.get(), cached: self.cached.get(), output: self.output.get() }
    }

    fn total(&self) -> u64 {
        let sum = self.input.get().saturating_add(self.output.get());
        if self.input.0.is_some() && self.output.0.is_some() {
            sum
        } else {
            sum.max(self.total.get())
        }
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
struct Count(Option<f64>);

impl Count {
    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_sign_loss,
        reason = "it should round down and saturate"
    )]
    fn get(self) -> u64 {
        self.0.unwrap_or_default() as u64
    }
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "camelCase")]
enum Key {
    InputTokens,
    InputTokensDetails,
    OutputTokens,
    #[serde(rename = "input_tokens", alias = "prompt_tokens")]
    ProviderInput,
    #[serde(rename = "input_tokens_details", alias = "prompt_tokens_details")]
    ProviderDetails,
    #[serde(rename = "output_tokens", alias = "completion_tokens")]
    ProviderOutput,
    #[serde(alias = "total_tokens")]
    TotalTokens,
    RequestUsageEntries,
    #[serde(other)]
    Other,
}

impl<'de> Deserialize<'de> for Reported {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Reported {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<Self, A::Error> {
        // Gateways send several spellings at once, some as 0. The SDK's wins, else the largest.
        let mut provider = Self::default();
        let larger = |a: Count, b: Count| if b.0 > a.0 { b } else { a };
        let (mut keys, mut unknown_keys) = (0, 0);
        while let Some(key) = object.next_key()? {
            keys += 1;
            match key {
                Key::InputTokens => self.input = object.next_value()?,
                Key::InputTokensDetails => self.cached = cached(object.next_value()?),
                Key::OutputTokens => self.output = object.next_value()?,
                Key::ProviderInput => provider.input = larger(provider.input, object.next_value()?),
                Key::ProviderDetails => {
                    provider.cached = larger(provider.cached, cached(object.next_value()?))
                }
                Key::ProviderOutput => {
                    provider.output = larger(provider.output, object.next_value()?)
                }
                Key::TotalTokens => self.total = object.next_value()?,
                Key::RequestUsageEntries => {
                    self.entries = object.next_value::<Option<_>>()?.unwrap_or_default()
                }
                Key::Other => {
                    object.next_value::<IgnoredAny>()?;
                    unknown_keys += 1;
                }
            }
        }
        if keys > 0 && keys == unknown_keys {
            return Err(de::Error::custom(MalformedUsage));
        }
        self.input.0 = self.input.0.or(provider.input.0);
        self.cached.0 = self.cached.0.or(provider.cached.0);
        self.output.0 = self.output.0.or(provider.output.0);
        Ok(self)
    }
}

/// One record of details about the input. Its three spellings of the cached count add up.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Details {
    cached_tokens: Count,
    cached_input_tokens: Count,
    #[serde(rename = "cachedInputTokens")]
    camel_case: Count,
}

#[expect(clippy::cast_precision_loss, reason = "JavaScript adds them in floating point too")]
fn cached(details: Option<OneOrMany<Details>>) -> Count {
    let counts =
        |details: Details| [details.cached_tokens, details.cached_input_tokens, details.camel_case];
    Count(
        details
            .map(|list| list.0.into_iter().flat_map(counts).map(|count| count.get() as f64).sum()),
    )
}

/// An object or a list of them. An untagged enum would buffer the input, and is several times slower.
struct OneOrMany<T>(SmallVec<[T; 1]>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = SmallVec<[T; 1]>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object or a list")
            }

            fn visit_map<A: MapAccess<'de>>(self, one: A) -> Result<Self::Value, A::Error> {
                T::deserialize(MapAccessDeserializer::new(one)).map(|one| smallvec![one])
            }

            fn visit_seq<A: SeqAccess<'de>>(self, many: A) -> Result<Self::Value, A::Error> {
                SmallVec::deserialize(SeqAccessDeserializer::new(many))
            }
        }

        deserializer.deserialize_any(Either(PhantomData)).map(Self)
    }
}
