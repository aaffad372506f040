//! Prices as operators write them.
//!
//! These types are hashed into a model's digest as they serialise, so their fields stand in
//! alphabetical order, and a key that was left out stays out: it differs from `0` and from `[]`.

use opengeni_input::json::checks::{Check, ensure};
use opengeni_input::json::{Entry, Node};
use serde::{Deserialize, Serialize};
use validator::Validate;

use crate::codes;

/// A key of one pricing object is never just ignored in another: that would change a bill.
const PRICING_KEYS: &[&str] = &[
    "cachedInputMicrosPerMillionTokens",
    "default",
    "inputMicrosPerMillionTokens",
    "inputTokenTiers",
    "marginBps",
    "minimumInputTokens",
    "outputMicrosPerMillionTokens",
];

/// What a million tokens cost, in millionths of a dollar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Rates {
    /// Input that the provider had cached. Without it, such input costs the full input rate.
    #[serde(rename = "cachedInputMicrosPerMillionTokens", skip_serializing_if = "Option::is_none")]
    pub cached_input: Option<u64>,
    /// Input that was not cached.
    #[serde(rename = "inputMicrosPerMillionTokens")]
    pub input: u64,
    /// What is added on top, in basis points: 2500 is 25%.
    #[serde(rename = "marginBps", skip_serializing_if = "Option::is_none")]
    #[validate(range(max = 100_000))]
    pub margin_bps: Option<u64>,
    /// Output, reasoning included.
    #[serde(rename = "outputMicrosPerMillionTokens")]
    pub output: u64,
}

/// Rates for requests with a long input. They apply to the whole request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Tier {
    /// The smallest input, cached tokens included, that pays these rates.
    pub minimum_input_tokens: u64,
    /// The rates. They inherit nothing from the default ones.
    #[validate(nested)]
    pub pricing: Rates,
}

/// A model's rates, by the size of a request's input.
///
/// ```
/// use opengeni_pricing::{Rates, Schedule, Tier};
///
/// let short = Rates { input: 2_000_000, cached_input: None, output: 6_000_000, margin_bps: None };
/// let long = Rates { input: 4_000_000, ..short };
/// let tier = Tier { minimum_input_tokens: 200_000, pricing: long };
/// let schedule = Schedule::tiered(short, vec![tier]).unwrap();
/// assert_eq!(schedule.rates_for(199_999), &short);
/// assert_eq!(schedule.rates_for(200_000), &long);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Schedule(Written);

/// Rates that depend on the size of a request's input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Schedule"))]
#[serde(rename_all = "camelCase")]
struct Written {
    /// The rates below the first tier.
    #[validate(nested)]
    default: Rates,
    /// Tiers, from the smallest input to the largest.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[validate(custom(function = "ascending"), nested)]
    input_token_tiers: Option<Vec<Tier>>,
}

fn ascending(tiers: &[Tier]) -> Check {
    let holds = tiers.is_sorted_by(|a, b| a.minimum_input_tokens < b.minimum_input_tokens);
    ensure(holds, "must have a larger `minimumInputTokens` in each tier than in the one before")
}

impl From<Rates> for Schedule {
    fn from(default: Rates) -> Self {
        Self(Written { default, input_token_tiers: None })
    }
}

impl Schedule {
    /// `None` unless the tiers strictly ascend and no margin is above 100,000 basis points.
    pub fn tiered(default: Rates, tiers: Vec<Tier>) -> Option<Self> {
        let written = Written { default, input_token_tiers: Some(tiers) };
        written.validate().is_ok().then_some(Self(written))
    }

    /// Reads a model's `pricing`, which is either plain rates or a schedule.
    pub fn read(node: Node<'_>) -> Option<Self> {
        if node.get("default").is_none() {
            return Rates::read(node).map(Self::from);
        }
        let entry = node.reserving(PRICING_KEYS).read::<Written>()?;
        entry.default.warn_of_dollars(&entry, || "/default".to_owned());
        for (index, tier) in entry.input_token_tiers.iter().flatten().enumerate() {
            let pointer = || format!("/inputTokenTiers/{index}/pricing");
            tier.pricing.warn_of_dollars(&entry, pointer);
            if entry.default.margin() > 0 && tier.pricing.margin_bps.is_none() {
                entry.flag(
                    &pointer(),
                    &codes::TIER_WITHOUT_MARGIN,
                    "has no margin, unlike the default rates",
                );
            }
        }
        entry.into_sound().map(Self)
    }

    /// The rates below the first tier.
    pub fn default_rates(&self) -> &Rates {
        &self.0.default
    }

    /// The tiers, from the smallest input to the largest.
    pub fn tiers(&self) -> &[Tier] {
        self.0.input_token_tiers.as_deref().unwrap_or_default()
    }

    /// The rates for one request with this many input tokens.
    pub fn rates_for(&self, input_tokens: u64) -> &Rates {
        self.tier_for(input_tokens).map_or(self.default_rates(), |tier| &tier.pricing)
    }

    pub(crate) fn tier_for(&self, input_tokens: u64) -> Option<&Tier> {
        let reached =
            self.tiers().partition_point(|tier| tier.minimum_input_tokens <= input_tokens);
        self.tiers()[..reached].last()
    }
}

impl Rates {
    /// The rate that cached input pays.
    pub fn cached_or_input(&self) -> u64 {
        self.cached_input.unwrap_or(self.input)
    }

    /// The margin in basis points, or 0.
    pub fn margin(&self) -> u64 {
        self.margin_bps.unwrap_or_default()
    }

    pub(crate) fn read(node: Node<'_>) -> Option<Self> {
        let entry = node.reserving(PRICING_KEYS).read::<Self>()?;
        entry.warn_of_dollars(&entry, String::new);
        entry.into_sound()
    }

    fn warn_of_dollars<T>(&self, entry: &Entry<'_, T>, pointer: impl Fn() -> String) {
        if [self.input, self.output].iter().any(|rate| (1..1_000).contains(rate)) {
            entry.flag(
                &pointer(),
                &codes::PRICE_IN_DOLLARS,
                "has a rate that looks like dollars, not micros",
            );
        }
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Schedule {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Pricing".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let shapes = [generator.subschema_for::<Rates>(), generator.subschema_for::<Written>()];
        schemars::json_schema!({ "oneOf": shapes })
    }
}
