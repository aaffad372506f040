//! The kinds of finding about prices.

opengeni_input::codes! {
    /// A rate is above zero but below a tenth of a cent per million tokens. Rates are in millionths
    /// of a dollar, so one typed in dollars charges a millionth of what was meant.
    PRICE_IN_DOLLARS = Warning("price-in-dollars", "multiply by 1,000,000: $2.50 per million tokens is 2500000");

    /// A rate is $10,000 or more for a million tokens, or a cached rate is over 100 times the input
    /// rate. One that was in micros already and was multiplied again charges a million times what was meant.
    PRICE_TOO_HIGH = Warning("price-too-high", "write micros for a million tokens: $2.50 per million tokens is 2500000");

    /// A schedule's default rates have a margin and one of its tiers has none. A tier inherits
    /// nothing, so its requests are sold at cost.
    TIER_WITHOUT_MARGIN = Warning("tier-without-margin", "give the tier its own `marginBps`, which may be 0");

    /// A price override replaces a model's whole schedule, so tiers, a cached rate or a margin that
    /// it leaves out no longer apply.
    OVERRIDE_DROPS_DETAIL = Warning("override-drops-detail", "repeat the cached rate and margin in the override; to keep tiers, set the price in the provider registry instead");
}
