use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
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

    fn is_empty(&self) -> bool {
        self.input.get() == 0 && self.output.get() == 0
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
#[serde(from = "Option<f64>")]
struct Count(Option<u64>);

impl From<Option<f64>> for Count {
    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_sign_loss,
        reason = "it should round down and saturate"
    )]
    fn from(number: Option<f64>) -> Self {
        Self(number.map(|number| number as u64))
    }
}

impl Count {
    fn get(self) -> u64 {
        self.0.unwrap_or_default()
    }

    /// Gateways send several spellings at once, and fill the unused ones with 0.
    fn raise_to(&mut self, other: Self) {
        self.0 = self.0.max(other.0);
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
        let mut provider = Self::default();
        let (mut has_counts, mut has_unknown_keys) = (false, false);
        while let Some(key) = object.next_key()? {
            has_counts |= !matches!(key, Key::TotalTokens | Key::Other);
            match key {
                Key::InputTokens => self.input = object.next_value()?,
                Key::InputTokensDetails => self.cached = object.next_value::<Cached>()?.sum,
                Key::OutputTokens => self.output = object.next_value()?,
                Key::ProviderInput => provider.input.raise_to(object.next_value()?),
                Key::ProviderDetails => {
                    provider.cached.raise_to(object.next_value::<Cached>()?.largest)
                }
                Key::ProviderOutput => provider.output.raise_to(object.next_value()?),
                Key::TotalTokens => self.total = object.next_value()?,
                Key::RequestUsageEntries => {
                    self.entries = object.next_value::<Option<_>>()?.unwrap_or_default();
                }
                Key::Other => {
                    object.next_value::<IgnoredAny>()?;
                    has_unknown_keys = true;
                }
            }
        }
        if has_unknown_keys && !has_counts {
            return Err(de::Error::custom(MalformedUsage));
        }
        // Whatever the TypeScript services would charge for must cost the same here.
        if self.is_empty() && !provider.is_empty() {
            (self.input, self.cached, self.output) =
                (provider.input, provider.cached, provider.output);
        }
        Ok(self)
    }
}

/// The cached tokens in a record of details about the input, or in a list of such records.
#[derive(Clone, Copy, Default)]
struct Cached {
    /// The TypeScript services add up every spelling in the SDK's details.
    sum: Count,
    /// A provider that gives two spellings means one count.
    largest: Count,
    is_in_list: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Details {
    cached_tokens: Count,
    cached_input_tokens: Count,
    #[serde(rename = "cachedInputTokens")]
    camel_case: Count,
}

// By hand, since an untagged enum buffers its input and takes a list for a struct.
impl<'de> Deserialize<'de> for Cached {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::default().deserialize(deserializer)
    }
}

impl<'de> DeserializeSeed<'de> for Cached {
    type Value = Self;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self, D::Error> {
        if self.is_in_list {
            deserializer.deserialize_map(self)
        } else {
            deserializer.deserialize_any(self)
        }
    }
}

impl<'de> Visitor<'de> for Cached {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object or a list of objects")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, record: A) -> Result<Self, A::Error> {
        let details = Details::deserialize(MapAccessDeserializer::new(record))?;
        for count in [details.cached_tokens, details.cached_input_tokens, details.camel_case] {
            self.sum.0 = Some(self.sum.get().saturating_add(count.get()));
            self.largest.raise_to(count);
        }
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut records: A) -> Result<Self, A::Error> {
        self.is_in_list = true;
        while let Some(so_far) = records.next_element_seed(self)? {
            self = so_far;
        }
        Ok(self)
    }
}
