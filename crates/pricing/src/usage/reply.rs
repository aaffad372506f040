//! A provider's whole reply, as far as its charge depends on it.

use opengeni_contracts::Release;
use serde::de::{self, IgnoredAny, MapAccess};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use super::field::{Field, Shape};
use super::worker::{self, Metered};
use super::written::{INPUT, OUTPUT, Written};
use super::{MalformedUsage, Tokens, Usage};
use crate::{Dollars, release};

/// What OpenGeni's worker reads from a reply of the Responses API, Chat Completions or the Agents
/// SDK. Of a stream, read the last chunk that has usage, or the `response` of the `response.completed` event.
///
/// ```
/// use opengeni_pricing::{Release, Reply};
///
/// let reply = Reply::from_json(r#"{"id": "r1", "usage": {"prompt_tokens": 90, "completion_tokens": 10}}"#)?;
/// assert_eq!(reply.usage(Release::default()).unwrap().total_tokens(), 100);
/// assert!(!Reply::from_json(r#"{"id": "r2", "usage": null}"#)?.has_usage());
///
/// let error = Reply::from_json(r#"{"usage": {"prompt_tokens": 4294967295, "completion_tokens": 10}}"#);
/// assert_eq!(error.unwrap_err().key(), "prompt_tokens");
/// # Ok::<(), opengeni_pricing::MalformedUsage>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reply {
    usage: Option<Metered>,
    gateway_bill: Option<GatewayBill>,
    service_tier: Option<Box<str>>,
}

/// What Vercel's AI Gateway says that a call cost.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GatewayBill {
    /// The provider that the gateway sent the call to: lower-case letters, digits and `-`.
    pub provider: String,
    /// What that provider charged.
    pub cost: Dollars,
}

impl Reply {
    /// Reads a reply from JSON text.
    pub fn from_json(text: &str) -> Result<Self, MalformedUsage> {
        Self::new(serde_json::from_str(text).map_err(|_| NOT_A_REPLY)?)
    }

    /// Reads a reply from parsed JSON.
    pub fn from_value(value: &Value) -> Result<Self, MalformedUsage> {
        Self::new(Field::deserialize(value).map_err(|_| NOT_A_REPLY)?)
    }

    fn new(parts: Field<Parts>) -> Result<Self, MalformedUsage> {
        let Field::Value(parts) = parts else { return Err(NOT_A_REPLY) };
        if parts.has_counts && !parts.usage.is_present() {
            return Err(MalformedUsage::new(
                "usage",
                "is missing beside the counts: pass the whole reply, not its usage",
            ));
        }
        Ok(Self::of(&parts, worker::meter(parts.usage.value())?))
    }

    pub(super) fn of(parts: &Parts, usage: Option<Metered>) -> Self {
        let nested = |keys| either(&parts.provider_data, keys);
        let metadata = parts.metadata.iter().find(|value| !value.is_null());
        let metadata =
            metadata.unwrap_or_else(|| nested(&["provider_metadata", "providerMetadata"]));
        let tier = parts.service_tier.iter().find(|tier| tier.is_filled());
        let tier =
            tier.and_then(Field::value).map(AsRef::as_ref).filter(|it: &&str| !it.is_empty());
        let tier = tier.or_else(|| {
            nested(&["service_tier", "serviceTier"]).as_str().filter(|it| !it.is_empty())
        });
        Self {
            usage,
            gateway_bill: GatewayBill::read(&metadata["gateway"]),
            service_tier: tier.map(Box::from),
        }
    }

    /// Whether the provider said how many tokens it used.
    pub fn has_usage(&self) -> bool {
        self.usage.is_some()
    }

    /// The tokens as the worker of `release` has them priced.
    pub fn usage(&self, release: Release) -> Option<&Usage> {
        let Metered { summed, by_request } = self.usage.as_ref()?;
        Some(
            by_request
                .as_deref()
                .filter(|_| release::prices_each_request(release))
                .unwrap_or(summed),
        )
    }

    /// The input tokens of all its requests.
    pub fn input_tokens(&self) -> u64 {
        self.usage.iter().flat_map(|usage| usage.summed.requests()).map(|tokens| tokens.input).sum()
    }

    /// What a gateway says that the call cost, if it says so in full.
    pub fn gateway_bill(&self) -> Option<&GatewayBill> {
        self.gateway_bill.as_ref()
    }

    /// The speed at which the provider says that it served the call.
    pub fn service_tier(&self) -> Option<&str> {
        self.service_tier.as_deref()
    }
}

/// A reply to one request with these tokens. It refuses the counts that the worker would.
impl TryFrom<Tokens> for Reply {
    type Error = MalformedUsage;

    fn try_from(tokens: Tokens) -> Result<Self, MalformedUsage> {
        let details = json!({ "cached_tokens": tokens.cached });
        let usage = json!({ "input_tokens": tokens.input, "input_tokens_details": details, "output_tokens": tokens.output });
        Self::from_value(&json!({ "usage": usage }))
    }
}

impl<'de> Deserialize<'de> for Reply {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(Field::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

const NOT_A_REPLY: MalformedUsage =
    MalformedUsage::new("usage", "cannot be read, as the reply is not a JSON object");

impl GatewayBill {
    fn read(gateway: &Value) -> Option<Self> {
        let provider =
            either(&gateway["routing"], &["finalProvider", "final_provider"]).as_str()?;
        let is_name = (1..=64).contains(&provider.len())
            && !provider.starts_with('-')
            && provider.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit() || b == b'-');
        let cost =
            either(gateway, &["inferenceCost", "inference_cost", "cost"]).as_str()?.parse().ok()?;
        is_name.then(|| Self { provider: provider.to_owned(), cost })
    }
}

/// The first of `keys` that is not `null`, as with JavaScript's `??`.
fn either<'a>(object: &'a Value, keys: &[&str]) -> &'a Value {
    keys.iter().map(|key| &object[key]).find(|value| !value.is_null()).unwrap_or(&Value::Null)
}

/// The keys of a reply that matter here. An array has the snake-case spelling first.
#[derive(Default)]
pub(super) struct Parts {
    pub(super) usage: Field<Written>,
    metadata: [Value; 2],
    provider_data: Value,
    service_tier: [Field<Box<str>>; 2],
    /// Whether token counts stand at its top level, as when a usage object is passed for a reply.
    has_counts: bool,
}

pub(super) enum Key {
    Usage,
    Metadata(usize),
    ProviderData,
    ServiceTier(usize),
    Count,
}

impl Shape for Key {
    fn from_text(key: &str) -> Option<Self> {
        Some(match key {
            "usage" => Self::Usage,
            "provider_metadata" => Self::Metadata(0),
            "providerMetadata" => Self::Metadata(1),
            "providerData" => Self::ProviderData,
            "service_tier" => Self::ServiceTier(0),
            "serviceTier" => Self::ServiceTier(1),
            _ if INPUT.contains(&key) || OUTPUT.contains(&key) => Self::Count,
            _ => return None,
        })
    }
}

impl Shape for Parts {
    fn from_object<'de, A: MapAccess<'de>>(mut object: A) -> Result<Option<Self>, A::Error> {
        let mut parts = Self::default();
        while let Some(key) = object.next_key::<Field<Key>>()? {
            match key {
                Field::Value(key) => parts.read(&key, &mut object)?,
                _ => _ = object.next_value::<IgnoredAny>()?,
            }
        }
        Ok(Some(parts))
    }
}

impl Parts {
    /// Reads the next value of `object`, which stands under `key`.
    pub(super) fn read<'de, A: MapAccess<'de>>(
        &mut self,
        key: &Key,
        object: &mut A,
    ) -> Result<(), A::Error> {
        match *key {
            Key::Usage => self.usage = object.next_value()?,
            Key::Metadata(at) => self.metadata[at] = object.next_value()?,
            Key::ProviderData => self.provider_data = object.next_value()?,
            Key::ServiceTier(at) => self.service_tier[at] = object.next_value()?,
            Key::Count => self.has_counts |= object.next_value::<Option<IgnoredAny>>()?.is_some(),
        }
        Ok(())
    }
}
