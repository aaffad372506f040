//! Prices as operators write them.

mod difference;
pub(crate) mod read;

use std::sync::Arc;

use opengeni_contracts::InvalidValue;
use opengeni_input::js::MAX_SAFE_INTEGER;
use serde::Serialize;

pub use difference::{Rate, RateDifference};

const MAX_MARGIN_BPS: u64 = 100_000;
const MARGIN_RANGE: &str = "must be at most 100000";
const ASCENDING: &str =
    "must have a larger `minimumInputTokens` in each tier than in the one before";

/// What a million tokens cost, in millionths of a dollar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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
    #[cfg_attr(feature = "schema", schemars(range(max = 100_000)))]
    pub margin_bps: Option<u64>,
    /// Output, reasoning included.
    #[serde(rename = "outputMicrosPerMillionTokens")]
    pub output: u64,
}

/// Rates for requests with a long input. They apply to the whole request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Tier {
    /// The smallest input, cached tokens included, that pays these rates.
    pub minimum_input_tokens: u64,
    /// The rates. They inherit nothing from the default ones.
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
pub struct Schedule {
    pub(crate) default: Rates,
    /// A digest tells a list that was left out from an empty one.
    #[serde(rename = "inputTokenTiers", skip_serializing_if = "Option::is_none")]
    pub(crate) tiers: Option<Arc<[Tier]>>,
}

fn ascends(tiers: &[Tier]) -> bool {
    tiers.is_sorted_by(|a, b| a.minimum_input_tokens < b.minimum_input_tokens)
}

/// A schedule without tiers. It refuses the rates that [`Schedule::tiered`] refuses.
impl TryFrom<Rates> for Schedule {
    type Error = InvalidValue;

    fn try_from(rates: Rates) -> Result<Self, InvalidValue> {
        rates.check().map(|()| Self::flat(rates))
    }
}

impl Schedule {
    /// It refuses what the registry does: tiers that do not strictly ascend, a margin above 100,000
    /// basis points and a number above 2^53 − 1.
    pub fn tiered(default: Rates, tiers: Vec<Tier>) -> Result<Self, InvalidValue> {
        default.check()?;
        tiers.iter().try_for_each(|tier| {
            tier.pricing.check().and(check_exact(tier.minimum_input_tokens))
        })?;
        if !ascends(&tiers) {
            return Err(InvalidValue::new(ASCENDING));
        }
        Ok(Self { default, tiers: Some(tiers.into()) })
    }

    pub(crate) const fn flat(default: Rates) -> Self {
        Self { default, tiers: None }
    }

    /// The rates below the first tier.
    pub fn default_rates(&self) -> &Rates {
        &self.default
    }

    /// The tiers, from the smallest input to the largest.
    pub fn tiers(&self) -> &[Tier] {
        self.written_tiers().unwrap_or_default()
    }

    /// The tiers, or `None` if the list was left out. A digest tells that from an empty list.
    pub fn written_tiers(&self) -> Option<&[Tier]> {
        self.tiers.as_deref()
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

    fn highest(&self) -> u64 {
        self.input.max(self.cached_or_input()).max(self.output)
    }

    fn check(&self) -> Result<(), InvalidValue> {
        if self.margin() > MAX_MARGIN_BPS {
            return Err(InvalidValue::new("must have a margin of at most 100,000 basis points"));
        }
        check_exact(self.highest())
    }
}

fn check_exact(number: u64) -> Result<(), InvalidValue> {
    (number <= MAX_SAFE_INTEGER)
        .then_some(())
        .ok_or(InvalidValue::new("must have no number above 2^53 − 1"))
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Schedule {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Pricing".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        /// Rates that depend on the size of a request's input.
        #[derive(schemars::JsonSchema)]
        #[schemars(rename = "Schedule", rename_all = "camelCase")]
        #[expect(dead_code, reason = "it is only described")]
        struct Tiered {
            /// The rates below the first tier.
            default: Rates,
            /// Tiers, from the smallest input to the largest.
            input_token_tiers: Option<Vec<Tier>>,
        }

        let shapes = [generator.subschema_for::<Rates>(), generator.subschema_for::<Tiered>()];
        schemars::json_schema!({ "oneOf": shapes })
    }
}
