//! The `pricing` crate alone reads the prices that a catalog has.

use opengeni_catalog::{Catalog, Env, Keyword, PriceList, Release};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Map, Value, json};

/// Few enough to repeat. Some have a built-in price.
const IDS: &[&str] = &[
    "heron",
    "north/crane",
    "gpt-5.4",
    "kimi-k3",
    "accounts/fireworks/models/glm-5p2",
    "a",
    "b",
    "c",
];

fn rates() -> impl Strategy<Value = Value> {
    let rate = || 0..50_000_000_u64;
    let extra = select(&["cachedInputMicrosPerMillionTokens", "marginBps", "note"][..]);
    (rate(), rate(), option::of((extra, 0..102_000_u64))).prop_map(|(input, output, extra)| {
        let mut rates =
            json!({"inputMicrosPerMillionTokens": input, "outputMicrosPerMillionTokens": output});
        if let Some((key, number)) = extra {
            rates[key] = number.into();
        }
        rates
    })
}

fn model() -> impl Strategy<Value = Value> {
    let tiered = (rates(), rates()).prop_map(|(default, long)| {
        json!({"default": default, "inputTokenTiers": [{"minimumInputTokens": 200_000, "pricing": long}]})
    });
    let key = prop_oneof![20 => Just("pricing"), 1 => Just("prcing"), 1 => Just("marginBps")];
    (select(IDS), key, option::of(prop_oneof![rates(), tiered])).prop_map(|(id, key, pricing)| {
        let mut model = json!({"id": id});
        if let Some(pricing) = pricing {
            model[key] = pricing;
        }
        model
    })
}

proptest! {
    #[test]
    fn it_loads_the_same_prices_and_refuses_the_same_faults(
        release in select(Release::ALL),
        providers in vec(vec(model(), 1..3), 0..3),
        overrides in vec((select([IDS, &["gpt-5.6-sol"]].concat()), rates()), 0..3),
    ) {
        let provider = |(number, models)| {
            json!({"id": format!("p{number}"), "baseUrl": "https://p.example/v1", "apiKey": "k", "models": models})
        };
        let registry: Value = providers.into_iter().enumerate().map(provider).collect();
        let overrides: Map<_, _> = overrides.into_iter().map(|(id, rates)| (id.into(), rates)).collect();
        let env = Env::from_iter([
            (Release::VARIABLE, release.to_string()),
            ("OPENGENI_MODEL_PROVIDERS_JSON", registry.to_string()),
            ("OPENGENI_MODEL_PRICING_JSON", Value::from(overrides).to_string()),
        ]);
        let (alone, catalog) = (PriceList::load(&env).ok(), Catalog::load(&env).ok());
        prop_assert_eq!(alone.as_ref(), catalog.as_ref().map(Catalog::prices));
    }
}

#[test]
fn it_never_falls_back_to_the_default_release() {
    let report = PriceList::load(&Env::from_iter([(Release::VARIABLE, "0.18")])).unwrap_err();
    assert!(report.errors().map(|error| error.code().name).eq(["invalid-value"]));
}
