//! From dollars and context sizes to micros and tiers.

use opengeni_config::input::js::MAX_SAFE_INTEGER;
use opengeni_config::pricing::{Rates, Schedule, Tier};
use rust_decimal::{Decimal, RoundingStrategy};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::source::{Cost, Count};

/// The keys of a cost that are converted. `context_over_200k` repeats a tier, at the wrong size.
const CONVERTED: [&str; 5] = ["input", "output", "cache_read", "tiers", "tier"];

/// Which side of a tier's size belongs to the tier. The source does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Boundary {
    /// A tier starts one token above its size, as in "more than 200K".
    #[default]
    Exclusive,
    /// A tier starts at its size.
    Inclusive,
}

/// What did not carry over exactly.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Loss {
    Rounded,
    /// A rate of this name has no place in the registry.
    Dropped(String),
}

#[derive(Default)]
pub(crate) struct Converter<'a> {
    pub(crate) boundary: Boundary,
    pub(crate) margin_bps: Option<u64>,
    /// The price that is being replaced. Its margins stay, unless one is given.
    pub(crate) previous: Option<&'a Schedule>,
    pub(crate) losses: Vec<Loss>,
}

#[derive(Deserialize)]
struct Threshold {
    r#type: String,
    size: Count,
}

impl Converter<'_> {
    /// `None` if any part is unusable: a price without one of its tiers would be a wrong price.
    pub(crate) fn schedule(&mut self, cost: &Cost<'_>) -> Option<Schedule> {
        let default = self.rates(cost, 0)?;
        let written: Vec<Cost<'_>> = cost
            .get("tiers")
            .map_or(Some(Vec::new()), |raw| serde_json::from_str(raw.get()).ok())?;
        if written.is_empty() {
            return default.try_into().ok();
        }
        let mut tiers = written.iter().map(|tier| self.tier(tier)).collect::<Option<Vec<_>>>()?;
        tiers.sort_by_key(|tier| tier.minimum_input_tokens);
        Schedule::tiered(default, tiers).ok()
    }

    fn tier(&mut self, cost: &Cost<'_>) -> Option<Tier> {
        let threshold = serde_json::from_str::<Threshold>(cost.get("tier")?.get()).ok();
        let size =
            threshold.filter(|it| it.r#type == "context" && it.size.0 < MAX_SAFE_INTEGER)?.size.0;
        Some(Tier {
            minimum_input_tokens: size + u64::from(self.boundary == Boundary::Exclusive),
            pricing: self.rates(cost, size + 1)?,
        })
    }

    fn rates(&mut self, cost: &Cost<'_>, input_tokens: u64) -> Option<Rates> {
        let is_kept = |key: &str| {
            CONVERTED.contains(&key) || (key == "context_over_200k" && cost.contains_key("tiers"))
        };
        self.losses.extend(cost.keys().filter(|key| !is_kept(key)).cloned().map(Loss::Dropped));
        let cached_input = match cost.get("cache_read").filter(|dollars| dollars.get() != "null") {
            Some(dollars) => Some(self.micros(dollars)?),
            None => None,
        };
        let (input, output) = (self.micros(cost.get("input")?)?, self.micros(cost.get("output")?)?);
        let margin_bps =
            self.margin_bps.or_else(|| self.previous?.rates_for(input_tokens).margin_bps);
        Some(Rates { cached_input, input, margin_bps, output })
    }

    /// To the nearest micro, except that a price never becomes free.
    fn micros(&mut self, dollars: &RawValue) -> Option<u64> {
        let dollars =
            dollars.get().parse().or_else(|_| Decimal::from_scientific(dollars.get())).ok();
        let exact =
            dollars.filter(|dollars| *dollars >= Decimal::ZERO)?.checked_mul(1_000_000.into())?;
        let whole = exact
            .round_dp_with_strategy(0, RoundingStrategy::MidpointAwayFromZero)
            .max(exact.ceil().min(Decimal::ONE));
        if whole != exact {
            self.losses.push(Loss::Rounded);
        }
        u64::try_from(whole).ok().filter(|&micros| micros <= MAX_SAFE_INTEGER)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn micros(dollars: &str) -> Option<(u64, bool)> {
        let mut converter = Converter::default();
        let micros = converter.micros(serde_json::from_str(dollars).unwrap())?;
        Some((micros, converter.losses.is_empty()))
    }

    #[test]
    fn dollars_convert_in_decimal() {
        // In floating point, the first two come to 1004999.99… and 2009999.99….
        for (dollars, expected) in [
            ("1.005", 1_005_000),
            ("2.01", 2_010_000),
            ("0", 0),
            ("15", 15_000_000),
            ("2.5e-3", 2_500),
            ("1E2", 100_000_000),
        ] {
            assert_eq!(micros(dollars), Some((expected, true)), "{dollars}");
        }
    }

    #[test]
    fn rounding_is_to_the_nearest_and_never_to_free() {
        for (dollars, expected) in
            [("0.049999999999999996", 50_000), ("0.0000025", 3), ("0.0000024", 2), ("1e-9", 1)]
        {
            assert_eq!(micros(dollars), Some((expected, false)), "{dollars}");
        }
    }

    #[test]
    fn what_is_no_price_converts_to_none() {
        assert_eq!(["-1", "null", "\"2\"", "1e30", "1e10"].map(micros), [None; 5]);
    }
}
