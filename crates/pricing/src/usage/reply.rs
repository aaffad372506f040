//! A provider's whole reply, as far as its charge depends on it.

use opengeni_contracts::Release;
use serde_json::Value;

use super::excerpt::{self, Excerpt};
use super::keys::{INPUT, OUTPUT, first_filled, first_present};
use super::{GatewayBill, MalformedUsage, TokenCounts, Tokens, Usage, checked};
use crate::release;

/// Where providers and their proxies put the text of an error. No reply has these at its top.
const ERROR_KEYS: [&str; 4] = ["error", "errors", "message", "detail"];

/// What OpenGeni's worker reads from a whole reply of the Responses API, Chat Completions or the
/// Agents SDK. For the events of a stream, see [`from_event`](Self::from_event).
///
/// ```
/// use opengeni_pricing::Reply;
///
/// let reply = Reply::from_json(r#"{"id": "r1", "usage": {"prompt_tokens": 90, "completion_tokens": 10}}"#)?;
/// assert_eq!((reply.id(), reply.tokens().input), (Some("r1"), 90));
/// assert!(!Reply::from_json(r#"{"id": "r2", "usage": null}"#)?.has_usage());
///
/// let error = Reply::from_json(r#"{"usage": {"prompt_tokens": 4294967295, "completion_tokens": 10}}"#);
/// assert_eq!(error.unwrap_err().key(), "prompt_tokens");
/// assert!(Reply::from_json(r#"{"error": {"message": "Try again later."}}"#).is_err());
/// # Ok::<(), opengeni_pricing::MalformedUsage>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    id: Option<Box<str>>,
    service_tier: Option<Box<str>>,
    has_usage: bool,
    counts: TokenCounts,
    /// As if it were one request.
    summed: Option<Usage>,
    /// Request by request, if the reply lists them and each has its counts.
    by_request: Option<Box<Usage>>,
}

impl Reply {
    /// Reads a reply from JSON text.
    pub fn from_json(text: &str) -> Result<Self, MalformedUsage> {
        let not_an_object = |_| MalformedUsage::NOT_AN_OBJECT;
        let Excerpt(excerpt) = serde_json::from_str(text).map_err(not_an_object)?;
        if is_reported(&excerpt["usage"]) {
            Self::from_value(&excerpt)
        } else {
            // Only its other keys can show whether it is a reply at all.
            Self::from_value(&serde_json::from_str(text).map_err(not_an_object)?)
        }
    }

    /// Reads a reply from parsed JSON.
    pub fn from_value(reply: &Value) -> Result<Self, MalformedUsage> {
        let usage = &reply["usage"];
        if is_reported(usage) {
            return Self::with_usage(reply, usage);
        }
        check_is_a_reply(reply)?;
        Ok(Self::without_usage(reply))
    }

    fn without_usage(reply: &Value) -> Self {
        let text = |value: &Value| value.as_str().filter(|it| !it.is_empty()).map(Box::from);
        let tier = |object| text(first_filled(object, &["service_tier", "serviceTier"])?);
        Self {
            id: text(&reply["id"]).or_else(|| text(&reply["responseId"])),
            service_tier: tier(reply).or_else(|| tier(&reply["providerData"])),
            has_usage: false,
            counts: TokenCounts::default(),
            summed: None,
            by_request: None,
        }
    }

    pub(super) fn with_usage(reply: &Value, usage: &Value) -> Result<Self, MalformedUsage> {
        let requests = checked::requests(usage);
        let counts = checked::counts(usage, requests)?;
        let summed = Usage {
            total_tokens: counts.total,
            gateway_bill: GatewayBill::read(reply).map(Box::new),
            ..Tokens::from(counts).into()
        };
        let by_request = checked::tokens_by_request(requests)
            .map(|requests| Box::new(Usage { requests: requests.into(), ..summed.clone() }));
        let has_usage = !reply["usage"].is_null();
        Ok(Self {
            has_usage,
            counts,
            summed: Some(summed),
            by_request,
            ..Self::without_usage(reply)
        })
    }

    /// The provider's id for it.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// Whether the provider said how many tokens it used.
    pub fn has_usage(&self) -> bool {
        self.has_usage
    }

    /// The usage as the worker of `release` has it priced.
    pub fn usage(&self, release: Release) -> Option<&Usage> {
        match &self.by_request {
            Some(by_request) if release::prices_each_request(release) => Some(by_request),
            _ => self.summed.as_ref(),
        }
    }

    /// The tokens that have a price, over all its requests.
    pub fn tokens(&self) -> Tokens {
        self.counts.into()
    }

    /// Every count that the worker records, reasoning and cache writes among them.
    pub fn counts(&self) -> TokenCounts {
        self.counts
    }

    /// The speed at which the provider says that it served the call.
    pub fn service_tier(&self) -> Option<&str> {
        self.service_tier.as_deref()
    }
}

/// Text or a list in place of usage says something, though not in counts. It is refused, not free.
pub(super) fn is_reported(usage: &Value) -> bool {
    match usage {
        Value::Object(entries) => !entries.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::String(text) => !text.is_empty(),
        Value::Null | Value::Bool(_) | Value::Number(_) => false,
    }
}

/// Refuses what has no usage only because it is something else, and would pass for a free call.
fn check_is_a_reply(json: &Value) -> Result<(), MalformedUsage> {
    let entries = json.as_object().ok_or(MalformedUsage::NOT_AN_OBJECT)?;
    let has_counts = first_filled(json, &INPUT.all()).or(first_filled(json, &OUTPUT.all()));
    let key_of_a_reply =
        first_present(json, &excerpt::KEYS).or(first_present(json, &["choices", "output"]));
    let predicate = if first_filled(json, &ERROR_KEYS).is_some() || json["object"] == "error" {
        "is missing, as this is an error and not a reply"
    } else if json["type"].is_string() || json["object"] == "chat.completion.chunk" {
        "is missing, as this is one event of a stream and not a reply"
    } else if has_counts.is_some() && !entries.contains_key("usage") {
        "is missing beside the counts: pass the whole reply, not its usage"
    } else if key_of_a_reply.is_none() && !entries.is_empty() {
        "is missing, and so is every other key of a reply"
    } else {
        return Ok(());
    };
    Err(MalformedUsage::new("usage", predicate))
}
