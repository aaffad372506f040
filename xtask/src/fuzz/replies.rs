//! Usage objects and whole replies.

use fastrand::Rng;
use serde_json::{Value, json};

use super::generate::{amount, pick, several, some_of};

/// In the one spelling that the package's cost function knows.
pub(super) fn usage(rng: &mut Rng, may_nest: bool) -> Value {
    let count = |rng: &mut Rng| match rng.u8(..12) {
        0 => pick(rng, &[json!(null), json!(-5), json!(0.9), json!(127_999.9)]),
        _ => json!(amount(rng) % 3_000_000),
    };
    let details = |rng: &mut Rng| {
        let counts = ["cached_tokens", "cachedInputTokens", "cached_input_tokens", "audio_tokens"]
            .map(|key| (key, count(rng)));
        some_of(rng, 0, counts.to_vec())
    };
    let entries = vec![
        ("inputTokens", count(rng)),
        ("outputTokens", count(rng)),
        ("totalTokens", count(rng)),
        (
            "inputTokensDetails",
            if rng.bool() { details(rng) } else { several(rng, 2, details).into() },
        ),
        (
            "requestUsageEntries",
            several(rng, if may_nest { 4 } else { 0 }, |rng| usage(rng, false)).into(),
        ),
    ];
    some_of(rng, 0, entries)
}

/// In any spelling, sound or not.
pub(super) fn reply(rng: &mut Rng) -> Value {
    let usage = match rng.u8(..30) {
        0 => pick(
            rng,
            &[
                json!(null),
                json!({}),
                json!([]),
                json!([1]),
                json!(""),
                json!("x"),
                json!(5),
                json!(true),
            ],
        ),
        _ => reported(rng, true),
    };
    let gateway = gateway_bill(rng);
    let metadata = pick(
        rng,
        &[
            ("provider_metadata", gateway.clone()),
            ("providerData", json!({ "providerMetadata": gateway })),
        ],
    );
    some_of(rng, 1, vec![("usage", usage), metadata, ("providerMetadata", Value::Null)])
}

/// A reply's `provider_metadata`.
pub(super) fn gateway_bill(rng: &mut Rng) -> Value {
    let routing = json!({ pick(rng, &["finalProvider", "final_provider"]): pick(rng, &["baseten", "baseten", "novita", "-x", "Fireworks"]) });
    json!({ "gateway": { pick(rng, &["inferenceCost", "inference_cost", "cost"]): dollars(rng), "routing": routing } })
}

pub(super) fn dollars(rng: &mut Rng) -> String {
    let plain = format!("{}.{:0width$}", amount(rng) % 20, amount(rng), width = rng.usize(1..=19));
    if rng.u8(..6) > 0 {
        plain
    } else {
        pick(rng, &["0", "01", "1.", "1e-6", "", "9007199254.740991"]).to_owned()
    }
}

fn reported(rng: &mut Rng, may_nest: bool) -> Value {
    let count = |rng: &mut Rng| match rng.u8(..16) {
        0 => pick(
            rng,
            &[
                json!(null),
                json!(-5),
                json!(0.5),
                json!("7"),
                json!(0),
                json!(1_000_000_000),
                json!(1_000_000_001),
            ],
        ),
        _ => json!(amount(rng) % 600_000),
    };
    let record = |rng: &mut Rng| {
        let counts = ["cached_tokens", "cachedInputTokens", "cached_input_tokens", "audio_tokens"]
            .map(|key| (key, count(rng)));
        if rng.u8(..12) == 0 {
            pick(rng, &[json!(null), json!(3), json!([])])
        } else {
            some_of(rng, 0, counts.to_vec())
        }
    };
    let keys: [&[&str]; 5] = [
        &[
            "inputTokens",
            "input_tokens",
            "inputTokens",
            "input_tokens",
            "promptTokens",
            "prompt_tokens",
            "Input_Tokens",
        ],
        &[
            "outputTokens",
            "output_tokens",
            "outputTokens",
            "output_tokens",
            "completionTokens",
            "completion_tokens",
            "outputtokens",
        ],
        &["totalTokens", "total_tokens"],
        &[
            "inputTokensDetails",
            "input_tokens_details",
            "promptTokensDetails",
            "prompt_tokens_details",
        ],
        &["requestUsageEntries", "request_usage_entries"],
    ];
    let mut usage = json!({});
    for (part, spellings) in keys.into_iter().enumerate() {
        let times: &[u8] = if part < 2 { &[1, 1, 1, 1, 1, 1, 2, 0] } else { &[0, 0, 1, 1, 2] };
        for _ in 0..pick(rng, times) {
            usage[pick(rng, spellings)] = match part {
                0..3 => count(rng),
                3 if rng.bool() => record(rng),
                3 => several(rng, 2, record).into(),
                _ if may_nest && rng.u8(..6) > 0 => {
                    several(rng, 3, |rng| reported(rng, false)).into()
                }
                _ => pick(rng, &[json!(null), json!(1), json!([null])]),
            };
        }
    }
    usage
}
