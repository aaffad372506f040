//! Costs, against an independent computation in big integers.

#![expect(clippy::unwrap_used, reason = "a test's own set-up may panic")]

use std::collections::BTreeMap;

use num_bigint::BigUint;
use opengeni_pricing::{CostError, Micros, Rates, Schedule, Tier, Tokens, Usage};
use proptest::prelude::*;
use serde_json::json;

const MAX: u64 = (1 << 53) - 1;

fn amount() -> impl Strategy<Value = u64> {
    prop_oneof![4 => 0..10_u64, 12 => 0..50_000_000_u64, 1 => 0..=MAX]
}

fn rates() -> impl Strategy<Value = Rates> {
    (amount(), prop::option::of(amount()), amount(), prop::option::of(0..=100_000_u64)).prop_map(
        |(input, cached_input, output, margin_bps)| Rates {
            cached_input,
            input,
            margin_bps,
            output,
        },
    )
}

fn tokens() -> impl Strategy<Value = Tokens> {
    (amount(), amount(), amount()).prop_map(|(input, cached, output)| Tokens {
        input,
        cached,
        output,
    })
}

fn schedule(default: Rates, tiers: &BTreeMap<u64, Rates>) -> Schedule {
    let tiers = tiers
        .iter()
        .map(|(&minimum_input_tokens, &pricing)| Tier { minimum_input_tokens, pricing });
    Schedule::tiered(default, tiers.collect()).unwrap()
}

fn rounded_up(amount: BigUint, per: u32) -> BigUint {
    (amount + (per - 1)) / per
}

proptest! {
    #[test]
    fn the_items_match_big_integers(
        default in rates(),
        tiers in prop::collection::btree_map(amount(), rates(), 0..4),
        requests in prop::collection::vec(tokens(), 0..5),
    ) {
        let mut items = [0_u8; 3].map(BigUint::from);
        let mut by_tier = BTreeMap::<Option<u64>, BigUint>::new();
        let tier_of = |request: &Tokens| tiers.range(..=request.input).next_back().map(|(minimum, _)| *minimum);
        for request in &requests {
            let rates = tier_of(request).map_or(default, |tier| tiers[&tier]);
            let cached = request.cached.min(request.input);
            let parts = [
                (request.input - cached, rates.input),
                (cached, rates.cached_input.unwrap_or(rates.input)),
                (request.output, rates.output),
            ];
            for (item, (count, rate)) in items.iter_mut().zip(parts) {
                let micros = rounded_up(BigUint::from(count) * rate, 1_000_000);
                *by_tier.entry(tier_of(request)).or_default() += &micros;
                *item += micros;
            }
        }
        let margin = |tier: Option<u64>| tier.map_or(default, |tier| tiers[&tier]).margin_bps.unwrap_or(0);
        let total: BigUint = by_tier.into_iter().map(|(tier, sum)| rounded_up(sum * (10_000 + margin(tier)), 10_000)).sum();

        match schedule(default, &tiers).cost(&requests.iter().copied().collect()) {
            Ok(cost) => {
                let ours = [cost.uncached_input(), cost.cached_input(), cost.output()].map(|micros| micros.0);
                prop_assert_eq!(ours.map(BigUint::from), items);
                prop_assert_eq!(BigUint::from(cost.total().0), total);
                prop_assert_eq!(ours.iter().sum::<u64>() + cost.margin().0, cost.total().0);
                prop_assert_eq!(cost.provider() + cost.margin(), cost.total());
                prop_assert!(cost.total().0 <= MAX);
                prop_assert_eq!(&json!(cost)["totalMicros"], cost.total().0);
                prop_assert!(cost.requests().iter().map(|it| it.tier).eq(requests.iter().map(tier_of)));
            }
            Err(error) => prop_assert!(error == CostError::Overflow && total > MAX.into()),
        }
    }
}

const FREE: Rates = Rates { cached_input: None, input: 0, margin_bps: None, output: 0 };

#[test]
fn a_margin_or_a_sum_alone_can_overflow() {
    let million = Tokens { input: 1_000_000, ..Tokens::default() };
    let dear = Rates { input: MAX, ..FREE };
    assert_eq!(
        Schedule::try_from(dear).unwrap().cost(&million.into()).unwrap().total(),
        Micros(MAX)
    );
    assert_eq!(
        Schedule::try_from(Rates { margin_bps: Some(1), ..dear }).unwrap().cost(&million.into()),
        Err(CostError::Overflow)
    );
    assert_eq!(
        Schedule::try_from(dear).unwrap().cost(&std::iter::repeat_n(million, 5_000).collect()),
        Err(CostError::Overflow)
    );
}

#[test]
fn tiers_must_ascend() {
    let tier = Tier { minimum_input_tokens: 5, pricing: FREE };
    assert!(Schedule::tiered(FREE, vec![tier, tier]).is_err());
}

#[test]
fn a_cost_serialises_with_its_items() {
    let rates = Rates {
        cached_input: Some(1_000_000),
        input: 2_000_000,
        margin_bps: Some(1_000),
        output: 3_000_000,
    };
    let usage = Usage::from(Tokens { input: 10, cached: 4, output: 5 });
    let cost = schedule(FREE, &[(10, rates)].into()).cost(&usage).unwrap();
    assert_eq!(
        json!(cost),
        json!({
            "uncachedInputMicros": 12, "cachedInputMicros": 4, "outputMicros": 15, "marginMicros": 4, "totalMicros": 35,
            "providerMicros": 31,
            "requests": [{"tier": 10, "uncachedInputMicros": 12, "cachedInputMicros": 4, "outputMicros": 15}],
        })
    );
}

#[test]
fn micros_display_as_exact_dollars() {
    let shown = [0, 1, 2_500_000, 1_234_567_890].map(|micros| Micros(micros).to_string());
    assert_eq!(shown, ["$0.00", "$0.000001", "$2.50", "$1234.56789"]);
}

#[test]
fn a_multiplier_is_an_item_of_its_own_and_rounds_up_after_the_margin() {
    let rates = Rates { input: 1_000_000, margin_bps: Some(2_500), ..FREE };
    let cost = Schedule::try_from(rates)
        .unwrap()
        .cost(&Tokens { input: 7, ..Tokens::default() }.into())
        .unwrap();
    let at = |bps| {
        let cost = cost.clone().at_multiplier(Some(bps)).unwrap();
        assert_eq!(json!(cost)["latencyMicros"].as_i64().unwrap_or(0), cost.latency_micros());
        (cost.provider().0, cost.latency_micros(), cost.total().0)
    };
    assert_eq!([at(10_000), at(15_000), at(5_000)], [(7, 0, 9), (11, 5, 14), (4, -4, 5)]);
}

#[test]
fn no_way_of_making_a_price_goes_round_its_rules() {
    let steep = Rates { margin_bps: Some(100_001), ..FREE };
    assert!(Schedule::try_from(steep).is_err() && Schedule::tiered(steep, vec![]).is_err());
    assert!(Schedule::try_from(Rates { output: MAX + 1, ..FREE }).is_err());
    assert!(serde_json::from_value::<Rates>(json!(steep)).is_err());

    let mut misspelt = json!(FREE);
    misspelt["marginBPS"] = 2_500.into();
    let error = serde_json::from_value::<Rates>(misspelt.clone()).unwrap_err();
    assert_eq!(error.to_string(), "/marginBps is misspelt: write `marginBps`");
    assert!(serde_json::from_value::<Schedule>(json!({ "default": misspelt })).is_err());

    let mut unknown = json!(FREE);
    unknown["margin"] = 2_500.into();
    assert!(serde_json::from_value::<Rates>(unknown).is_err());

    let tiered = schedule(FREE, &[(10, FREE)].into());
    assert_eq!(serde_json::from_value::<Schedule>(json!(tiered)).unwrap(), tiered);
}
