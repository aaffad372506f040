//! Reads prices from JSON, and warns of those that are unlikely to be meant.

use opengeni_input::json::{Keys, Node, Read};

use super::{ASCENDING, MARGIN_RANGE, MAX_MARGIN_BPS, Rates, Schedule, Tier, ascends};
use crate::codes;

const CACHED_INPUT: &str = "cachedInputMicrosPerMillionTokens";
const INPUT: &str = "inputMicrosPerMillionTokens";
/// A cached rate can be so small that it stays below `IMPLAUSIBLE_RATE` when it is multiplied again.
const IMPLAUSIBLE_CACHE_FACTOR: u64 = 101;
const MARGIN: &str = "marginBps";
const OUTPUT: &str = "outputMicrosPerMillionTokens";
const DEFAULT: &str = "default";
const TIERS: &str = "inputTokenTiers";
const MINIMUM: &str = "minimumInputTokens";

/// $10,000 for a million tokens. No model has cost a tenth of that.
const IMPLAUSIBLE_RATE: u64 = 10_000_000_000;

/// A key of one pricing object is never just ignored in another: that would change a bill.
const fn keys(known: &'static [&'static str]) -> Keys {
    Keys::new(known).refusing(&[CACHED_INPUT, INPUT, MARGIN, OUTPUT, DEFAULT, TIERS, MINIMUM])
}

impl Schedule {
    /// Reads a model's `pricing`, which is either plain rates or a schedule.
    pub fn read(node: Node<'_>) -> Read<Self> {
        if node.get(DEFAULT).is_none() {
            return rates(node).map(Self::flat);
        }
        let object = node.object(keys(&[DEFAULT, TIERS]))?;
        let default = object.required(DEFAULT, rates);
        let has_margin = default.is_ok_and(|rates| rates.margin() > 0);
        let tiers = object.optional(TIERS, |list| {
            let tiers = list.list(|node| tier(node, has_margin))?;
            list.ensure(ascends(&tiers), ASCENDING).map(|()| tiers.into())
        });
        Ok(Self { default: default?, tiers: tiers? })
    }
}

fn tier(node: Node<'_>, default_has_margin: bool) -> Read<Tier> {
    let object = node.object(keys(&[MINIMUM, "pricing"]))?;
    let minimum = object.required(MINIMUM, Node::whole);
    let pricing = object.required("pricing", |node| {
        let rates = rates(node)?;
        if default_has_margin && rates.margin_bps.is_none() {
            node.flag(&codes::TIER_WITHOUT_MARGIN, "has no margin, unlike the default rates");
        }
        Ok(rates)
    });
    Ok(Tier { minimum_input_tokens: minimum?, pricing: pricing? })
}

pub(crate) fn rates(node: Node<'_>) -> Read<Rates> {
    let object = node.object(keys(&[CACHED_INPUT, INPUT, MARGIN, OUTPUT]))?;
    let input = object.required(INPUT, Node::whole);
    let cached_input = object.optional(CACHED_INPUT, Node::whole);
    let output = object.required(OUTPUT, Node::whole);
    let margin_bps = object.optional(MARGIN, |node| {
        let margin = node.whole()?;
        node.ensure(margin <= MAX_MARGIN_BPS, MARGIN_RANGE).map(|()| margin)
    });
    let rates = Rates {
        cached_input: cached_input?,
        input: input?,
        margin_bps: margin_bps?,
        output: output?,
    };

    if [rates.input, rates.output].iter().any(|rate| (1..1_000).contains(rate)) {
        node.flag(&codes::PRICE_IN_DOLLARS, "has a rate that looks like dollars, not micros");
    } else if rates.highest() >= IMPLAUSIBLE_RATE {
        node.flag(&codes::PRICE_TOO_HIGH, "has a rate of $10,000 or more for a million tokens");
    } else if rates.input > 0 && rates.cached_or_input() / rates.input >= IMPLAUSIBLE_CACHE_FACTOR {
        node.flag(&codes::PRICE_TOO_HIGH, "has a cached rate of over 100 times its input rate");
    }
    Ok(rates)
}

opengeni_input::deserialize_with_reader! {
    Rates => rates,
    Schedule => Schedule::read,
    Tier => |node| tier(node, false),
}
