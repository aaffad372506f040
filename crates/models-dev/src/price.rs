//! From dollars and context sizes to micros and tiers.

use opengeni_config::input::js;
use opengeni_config::input::text::quote;
use opengeni_config::pricing::{Rates, Schedule, Tier};
use rust_decimal::{Decimal, RoundingStrategy};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::source::{Cost, Model};

opengeni_config::input::keywords! {
    /// Which side of a tier's size belongs to the tier. The source does not say.
    #[derive(Default)]
    pub enum Boundary {
        /// A tier starts one token above its size, as in "more than 200K".
        #[default]
        Exclusive = "exclusive",
        /// A tier starts at its size.
        Inclusive = "inclusive",
    }
}

#[derive(Default)]
pub(crate) struct Converter<'a> {
    pub boundary: Boundary,
    pub margin_bps: Option<u64>,
    /// The price that is being replaced. Its margins stay, unless one is given.
    pub previous: Option<&'a Schedule>,
    /// What did not carry over exactly.
    pub remarks: Vec<String>,
}

impl Converter<'_> {
    /// `None` if any part is unusable: a price without one of its tiers would be a wrong price.
    pub(crate) fn price(&mut self, model: &Model<'_>) -> Option<Schedule> {
        let cost = model.cost.as_ref()?;
        let default = self.rates(cost, 0)?;
        let mut tiers = Vec::new();
        if let Some(list) = cost.get("tiers") {
            for tier in serde_json::from_str::<Vec<Cost<'_>>>(list.get()).ok()? {
                tiers.push(self.tier(&tier)?);
            }
        }
        tiers.sort_by_key(|tier| tier.minimum_input_tokens);
        if tiers.is_empty() {
            default.try_into().ok()
        } else {
            Schedule::tiered(default, tiers).ok()
        }
    }

    fn tier(&mut self, cost: &Cost<'_>) -> Option<Tier> {
        #[derive(Deserialize)]
        struct Threshold {
            r#type: String,
            size: f64,
        }

        let threshold = serde_json::from_str::<Threshold>(cost.get("tier")?.get()).ok();
        let size = js::to_whole(threshold.filter(|it| it.r#type == "context")?.size)?;
        let minimum_input_tokens = match self.boundary {
            Boundary::Exclusive => size + 1,
            Boundary::Inclusive => size,
        };
        Some(Tier { minimum_input_tokens, pricing: self.rates(cost, size + 1)? })
    }

    fn rates(&mut self, cost: &Cost<'_>, input_tokens: u64) -> Option<Rates> {
        for key in cost.keys() {
            match key.as_str() {
                "input" | "output" | "cache_read" | "tiers" | "tier" => {}
                // It repeats a tier, at the wrong size.
                "context_over_200k" if cost.contains_key("tiers") => {}
                _ => self.remarks.push(format!("the registry cannot hold the rate {}", quote(key))),
            }
        }
        let previous_margin = self.previous.and_then(|it| it.rates_for(input_tokens).margin_bps);
        Some(Rates {
            cached_input: match cost.get("cache_read") {
                Some(dollars) if dollars.get() != "null" => Some(self.micros(dollars)?),
                _ => None,
            },
            input: self.micros(cost.get("input")?)?,
            output: self.micros(cost.get("output")?)?,
            margin_bps: self.margin_bps.or(previous_margin),
        })
    }

    /// To the nearest micro, except that a price never becomes free.
    fn micros(&mut self, dollars: &RawValue) -> Option<u64> {
        let text = dollars.get();
        let dollars = text.parse().or_else(|_| Decimal::from_scientific(text)).ok()?;
        let exact = dollars.checked_mul(1_000_000.into()).filter(|it| *it >= Decimal::ZERO)?;
        let mut whole = exact.round_dp_with_strategy(0, RoundingStrategy::MidpointAwayFromZero);
        if whole != exact {
            whole = whole.max(Decimal::ONE);
            self.remarks.push("a rate is rounded to a whole number of micros".to_owned());
        }
        whole.try_into().ok()
    }
}
