//! Provider registries, with the keys and words of every release.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::generate::{EFFORTS, LATENCIES, MODELS, amount, pick, several, some_of, url};

const FIRST_IDS: &[&str] = &[
    "north",
    "north",
    "north",
    "north",
    "north",
    "north",
    "codex-subscription",
    "workspace-gateway",
    "opengeni-gateway",
];
const KINDS: &[&str] = &[
    "api-key",
    "api-key",
    "api-key",
    "api-key",
    "codex-subscription",
    "codex-subscription",
    "anonymous",
    "anonymous",
    "xai-subscription",
];
const NAME_LETTERS: &[char] = &['a', 'b', 'B', 'z', '1', '9', '-', '_', '.', '~', '!', '+'];
const QUERY_LETTERS: &[char] =
    &['a', 'A', 'b', '1', '-', '_', ' ', 'é', 'É', 'ß', 'ø', 'α', 'Ж', 'あ', 'ア', '中', '😀'];

pub(super) fn registry(rng: &mut Rng) -> Value {
    let mut models = 0..;
    let ids = [pick(rng, FIRST_IDS), "South_2"];
    let provider = |id: &&str| {
        let ((headers, public_headers), (query, public_query)) =
            (fields(rng, NAME_LETTERS), fields(rng, QUERY_LETTERS));
        let entries = vec![
            ("id", json!(id)),
            ("baseUrl", json!(url(rng))),
            ("apiKey", json!("key")),
            (
                "models",
                models
                    .by_ref()
                    .take(rng.usize(1..=3))
                    .map(|number| model(rng, id, number))
                    .collect(),
            ),
            ("defaultHeaders", headers),
            ("defaultQuery", query),
            ("publicDefaultHeaderNames", public_headers),
            ("publicDefaultQueryNames", public_query),
            ("api", json!(pick(rng, &["chat", "responses"]))),
            ("kind", json!(pick(rng, KINDS))),
            ("label", json!("Label")),
        ];
        let mut provider = some_of(rng, 6, entries);
        if let Some(keys) =
            provider.as_object_mut().filter(|keys| keys.get("kind") == Some(&json!("anonymous")))
        {
            keys.retain(|key, _| !key.contains("efault") && key != "apiKey");
        }
        provider
    };
    let providers: Vec<_> = ids.iter().map(provider).collect();
    providers[rng.usize(..2)..].into()
}

fn fields(rng: &mut Rng, letters: &[char]) -> (Value, Value) {
    let name = |rng: &mut Rng| (0..rng.usize(1..4)).map(|_| pick(rng, letters)).collect::<String>();
    let values: Map<_, _> = several(rng, 5, |rng| {
        (name(rng), json!(pick(rng, &["v", "", "é\"\\\u{7f}\u{1}\u{2028}"])))
    })
    .into_iter()
    .collect();
    let public = values.keys().filter(|_| rng.bool()).cloned().collect();
    (values.into(), public)
}

fn model(rng: &mut Rng, provider: &str, number: u32) -> Value {
    let mut minimum = 0;
    let tiers = several(rng, 3, |rng| {
        minimum += rng.u64(1..200_000);
        json!({ "minimumInputTokens": minimum, "pricing": rates(rng) })
    });
    let schedule = vec![("default", rates(rng)), ("inputTokenTiers", tiers.into())];
    let shapes = [rates(rng), some_of(rng, 1, schedule)];
    let mut entries = vec![
        (
            "id",
            json!(match rng.u8(..8) {
                0 => odd_id(rng),
                1..4 => format!("m{number}"),
                _ => format!("{provider}/m{number}"),
            }),
        ),
        ("upstreamModelId", json!("up\"stream é")),
        ("aliases", json!([format!("alias{number}")])),
        ("pricing", pick(rng, &shapes)),
        ("shortLabel", json!("Short")),
        if rng.u8(..3) == 0 {
            ("capabilities", capabilities(rng))
        } else {
            (pick(rng, &["reasoningEffort", "hostedWebSearch"]), json!(true))
        },
    ];
    let limits = [
        "contextWindowTokens",
        "effectiveContextWindowTokens",
        "autoCompactTokenLimit",
        "toolOutputTruncationTokens",
    ];
    entries.extend(limits.map(|key| (key, json!(amount(rng)))));
    some_of(rng, 1, entries)
}

pub(super) fn rates(rng: &mut Rng) -> Value {
    let keys = [
        "inputMicrosPerMillionTokens",
        "outputMicrosPerMillionTokens",
        "cachedInputMicrosPerMillionTokens",
    ];
    let mut entries = keys.map(|key| (key, json!(amount(rng) - 1))).to_vec();
    entries.push(("marginBps", json!(rng.u32(..=100_000))));
    some_of(rng, 2, entries)
}

/// An id that OpenGeni has a model of, or makes a label from.
fn odd_id(rng: &mut Rng) -> String {
    let parts: [&[&str]; 4] = [
        &["", "", "codex/"],
        &["gpt-", "GPT-", "grok-", "gpt"],
        &["5", "5.6", "4.6", "5.", "5.6.1", ""],
        &["", "-", "-sol", "-MINI--x", "-ßé-ΣΣ", "-𐐨a", "-a\nb", "x"],
    ];
    if rng.bool() {
        pick(rng, MODELS).to_owned()
    } else {
        parts.map(|choices| pick(rng, choices)).concat()
    }
}

fn capabilities(rng: &mut Rng) -> Value {
    let state = |rng: &mut Rng| {
        let runnable = rng.u8(..4) > 0;
        let upstream =
            pick(rng, &["supported", "unknown", if runnable { "unknown" } else { "unsupported" }]);
        json!({ "runnable": runnable, "upstream": upstream })
    };
    let states = |rng: &mut Rng, required, keys: &[&'static str]| {
        let entries = keys.iter().map(|&key| (key, state(rng))).collect();
        some_of(rng, required, entries)
    };
    let words = |rng: &mut Rng, all: &[&'static str]| {
        let mut words = all.to_vec();
        rng.shuffle(&mut words);
        words.truncate(rng.usize(1..=3));
        words
    };
    let (mut reasoning, mut caching, efforts) = (state(rng), state(rng), words(rng, EFFORTS));
    reasoning["defaultEffort"] = json!(rng.bool().then_some(efforts[0]));
    reasoning["efforts"] = efforts.into();
    reasoning["required"] = rng.bool().into();
    caching["mode"] = pick(rng, &["implicit", "automatic", "none"]).into();
    let modes = words(rng, LATENCIES).into_iter().map(|id| {
        let mut mode = state(rng);
        mode["id"] = id.into();
        if rng.bool() {
            mode["billingMultiplierBps"] = rng.u32(1..40_000).into();
        }
        mode
    });
    let entries = vec![
        ("latencyModes", modes.collect()),
        ("reasoning", reasoning),
        ("functionCalling", state(rng)),
        ("structuredOutput", state(rng)),
        (
            "hostedTools",
            states(rng, 3, &["webSearch", "xSearch", "codeExecution", "imageGeneration"]),
        ),
        ("transports", states(rng, 3, &["sse", "responsesWebSocket", "realtimeAudio"])),
        ("inputModalities", words(rng, &["text", "image", "audio"]).into()),
        ("outputModalities", words(rng, &["text", "image", "audio"]).into()),
        ("promptCaching", caching),
        (
            "inputFileMediaTypes",
            several(rng, 4, |rng| pick(rng, &["text/*", "", "Z", "\u{ff5e}", "😀"])).into(),
        ),
    ];
    some_of(rng, 8, entries)
}
