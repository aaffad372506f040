//! Environments: a fixture's or an empty one, with fresh settings and documents, and then damage.

use std::collections::BTreeMap;

use fastrand::Rng;
use opengeni_config::settings::names::*;
use opengeni_config::settings::{Kind, Release, Variable};
use serde_json::{Map, Value, json};

use super::{calls, damage};
use crate::case::{self, Case};

pub(super) type Variables = BTreeMap<String, String>;

pub(super) const EFFORTS: &[&str] = &["none", "minimal", "low", "medium", "high", "xhigh"];
pub(super) const MODELS: &[&str] = &[
    "gpt-5.6-sol",
    "gpt-5",
    "gpt-next",
    "north/m0",
    "m1",
    "alias0",
    "codex/gpt-5.6-luna",
    "codex/x",
];
const NAME_LETTERS: &[char] = &['a', 'b', 'B', 'z', '1', '9', '-', '_', '.', '~', '!', '+'];
const QUERY_LETTERS: &[char] =
    &['a', 'A', 'b', '1', '-', '_', ' ', 'é', 'É', 'ß', 'ø', 'α', 'Ж', 'あ', 'ア', '中', '😀'];
const URL_PARTS: [&[&str]; 4] = [
    &[
        "https://",
        "https://",
        "https://",
        "http://",
        "HTTPS://",
        "https:",
        "wss://",
        "x-y://",
        " https://",
    ],
    &[
        "a.example",
        "A.Example",
        "bücher.example",
        "127.0.0.1",
        "0x7f.1",
        "[::1]",
        "[0:0::FFFF:1.2.3.4]",
        "a.example.",
    ],
    &["", "", "", ":443", ":80", ":08443", ":"],
    &[
        "",
        "/",
        "/v1",
        "/v1/",
        "/a/../b",
        "/a b",
        "/é^|`{}",
        "/%2e/%zz",
        "\\v1",
        "/v1?",
        "/#",
        "//",
        "/{workspaceId}/mcp",
    ],
];

pub(super) struct Generator {
    corpus: Vec<Variables>,
    variables: Vec<&'static Variable>,
}

impl Generator {
    pub(super) fn new() -> anyhow::Result<Self> {
        let mut corpus = Vec::new();
        // The settings cases are one variable each, which `value` makes by itself.
        for path in
            case::files(&crate::fixtures())?.iter().filter(|path| !path.ends_with("settings.jsonl"))
        {
            corpus.extend(
                case::read(path)?
                    .into_iter()
                    .filter(|case| case.calls.is_some())
                    .map(|case| case.env),
            );
        }
        corpus.retain(|env| env.values().all(|value| value.len() < 8_000));
        Ok(Self { corpus, variables: Variable::all_in(Release::default()).collect() })
    }

    pub(super) fn case(&self, seed: u64) -> Case {
        let rng = &mut Rng::with_seed(seed);
        let mut env = Variables::new();
        for _ in 0..rng.usize(..3) {
            env.extend(self.corpus[rng.usize(..self.corpus.len())].clone());
        }
        for _ in 0..rng.usize(..5) {
            let variable = pick(rng, &self.variables);
            env.insert(
                pick(rng, &variable.names().collect::<Vec<_>>()).to_owned(),
                value(rng, variable),
            );
        }
        if rng.u8(..3) == 0 {
            env.insert(OPENGENI_MODEL_PROVIDERS_JSON.into(), registry(rng).to_string());
        }
        let before = env.clone();
        for _ in 0..pick(rng, &[0, 0, 1, 1, 2, 3]) {
            damage::environment(rng, &mut env);
        }
        // Policies from before the damage exercise drift.
        Case {
            name: format!("fuzz/{seed}"),
            calls: Some(calls::some(rng, &before, &env)),
            env,
            ..Case::default()
        }
    }
}

pub(super) fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

pub(super) fn several<T>(rng: &mut Rng, most: usize, mut one: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    (0..rng.usize(..=most)).map(|_| one(rng)).collect()
}

/// `entries` as an object, without about half of those after the first `required`.
pub(super) fn some_of(rng: &mut Rng, required: usize, entries: Vec<(&str, Value)>) -> Value {
    entries
        .into_iter()
        .enumerate()
        .filter(|(index, _)| *index < required || rng.bool())
        .map(|(_, entry)| entry)
        .collect()
}

pub(super) fn amount(rng: &mut Rng) -> u64 {
    let digits = rng.u32(1..=8);
    rng.u64(1..=10_u64.pow(digits))
}

fn url(rng: &mut Rng) -> String {
    URL_PARTS.map(|choices| pick(rng, choices)).concat()
}

fn value(rng: &mut Rng, variable: &Variable) -> String {
    let list = |rng: &mut Rng, entries: &[&str]| {
        several(rng, 3, |rng| pick(rng, entries)).join(pick(rng, &[",", " , ", ",,"]))
    };
    match (variable.kind, variable.name) {
        (Kind::Boolean, _) => pick(rng, &["true", "0", "YES", " off ", "y", "N", "On"]).to_owned(),
        (Kind::Integer, _) => {
            let number = amount(rng);
            pick(
                rng,
                &[
                    number.to_string(),
                    format!("{number:e}"),
                    format!("{number:#x}"),
                    format!(" +{number}.0"),
                ],
            )
        }
        (Kind::Port, _) => rng.u32(..70_000).to_string(),
        (Kind::Ratio, _) => (rng.f64() * 1.2).to_string(),
        (Kind::Keyword(words), _) => pick(rng, words).to_owned(),
        (_, OPENGENI_OPENAI_MODEL) => pick(rng, MODELS).to_owned(),
        (_, OPENGENI_OPENAI_ALLOWED_MODELS) => list(rng, MODELS),
        (_, OPENGENI_OPENAI_ALLOWED_REASONING_EFFORTS) => list(rng, EFFORTS),
        (_, OPENGENI_SANDBOX_PREPARATION_PROFILES) => list(rng, &["azure", "GitHub", "none"]),
        (_, OPENGENI_DOCKER_EXPOSED_PORTS) => list(rng, &["80", "8e3", "0x50", "65535"]),
        // No setting's name: the reference quotes a faulty entry, and the recorder would blame that setting.
        (Kind::List, _) => list(rng, &["HOME", "PATH", "GH_TOKEN", "TF_VAR_zone"]),
        (_, OPENGENI_MODEL_PRICING_JSON) => json!({ pick(rng, MODELS): rates(rng) }).to_string(),
        (Kind::Json, _) => variable.default(Release::default()).to_owned(),
        (_, name) if name.ends_with("_URL") || name.ends_with("_ENDPOINT") => url(rng),
        _ => pick(rng, &["text", " padded\n", "YWJj", "é\"\\"]).to_owned(),
    }
}

fn registry(rng: &mut Rng) -> Value {
    let mut models = 0..;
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
            ("kind", json!(pick(rng, &["api-key", "api-key", "codex-subscription"]))),
            ("label", json!("Label")),
        ];
        some_of(rng, 6, entries)
    };
    let providers: Vec<_> = ["north", "South_2"].iter().map(provider).collect();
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
            json!(if rng.bool() { format!("{provider}/m{number}") } else { format!("m{number}") }),
        ),
        ("upstreamModelId", json!("up\"stream é")),
        ("aliases", json!([format!("alias{number}")])),
        ("pricing", pick(rng, &shapes)),
        pick(rng, &[("reasoningEffort", json!(true)), ("hostedWebSearch", json!(true))]),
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

fn rates(rng: &mut Rng) -> Value {
    let keys = [
        "inputMicrosPerMillionTokens",
        "outputMicrosPerMillionTokens",
        "cachedInputMicrosPerMillionTokens",
    ];
    let mut entries = keys.map(|key| (key, json!(amount(rng) - 1))).to_vec();
    entries.push(("marginBps", json!(rng.u32(..=100_000))));
    some_of(rng, 2, entries)
}
