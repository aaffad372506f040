//! Environments: a fixture's or an empty one, with fresh settings and documents, and then damage.

use std::collections::BTreeMap;

use fastrand::Rng;
use opengeni_config::settings::names::*;
use opengeni_config::settings::{Bounds, Kind, Release, Variable};
use serde_json::{Value, json};

use super::registry::{rates, registry};
use super::{calls, damage};
use crate::case::{self, Case};

pub(super) type Variables = BTreeMap<String, String>;

pub(super) const EFFORTS: &[&str] = &["none", "minimal", "low", "medium", "high", "xhigh", "max"];
pub(super) const LATENCIES: &[&str] = &["standard", "priority", "fast"];
pub(super) const TOOLS: &[&str] = &["memory_save", "goal_wait", "set_session_title", "session_get"];
pub(super) const MODELS: &[&str] = &[
    "gpt-5.6-sol",
    "gpt-5",
    "gpt-next",
    "north/m0",
    "m1",
    "alias0",
    "codex/gpt-5.6-luna",
    "codex/x",
    "gpt-5.6-mini",
    "kimi-k3",
    "supergrok/grok-4.6",
    "workspace-gateway/kimi-k3",
];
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
    release: Release,
    corpus: Vec<Variables>,
    /// Environments with a model of each kind that the worker charges in its own way.
    for_streams: Vec<Variables>,
    variables: Vec<&'static Variable>,
}

impl Generator {
    pub(super) fn new(release: Release) -> anyhow::Result<Self> {
        let mut corpus = Vec::new();
        // The settings cases are one variable each, which `value` makes by itself.
        for path in case::files(&crate::cases(release))?
            .iter()
            .filter(|path| !path.ends_with("settings.jsonl"))
        {
            corpus.extend(
                case::read(path)?
                    .into_iter()
                    .filter(|case| case.calls.is_some())
                    .map(|case| case.env),
            );
        }
        corpus.retain(|env| env.values().all(|value| value.len() < 8_000));
        let streams = case::read(&crate::cases(release).join("streams.jsonl"))?;
        let for_streams = streams.into_iter().map(|case| case.env).collect();
        Ok(Self { release, corpus, for_streams, variables: Variable::all_in(release).collect() })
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
                value(rng, variable, self.release),
            );
        }
        if rng.u8(..3) == 0 {
            env.insert(OPENGENI_MODEL_PROVIDERS_JSON.into(), registry(rng).to_string());
        }
        if rng.u8(..4) == 0 {
            env.extend(
                [
                    (OPENGENI_USAGE_LIMITS_MODE, "managed"),
                    (OPENGENI_VERCEL_AI_GATEWAY_API_KEY, "key"),
                ]
                .map(|(name, value)| (name.into(), value.into())),
            );
        }
        if rng.u8(..12) == 0 {
            env.extend(own_mcp_server(rng));
        }
        if rng.u8(..6) == 0 {
            env = pick(rng, &self.for_streams);
        }
        let mut before = env.clone();
        for _ in 0..pick(rng, &[0, 0, 1, 1, 2, 3]) {
            damage::environment(rng, &mut env);
        }
        for env in [&mut before, &mut env] {
            env.insert(Release::VARIABLE.into(), self.release.to_string());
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

pub(super) fn url(rng: &mut Rng) -> String {
    URL_PARTS.map(|choices| pick(rng, choices)).concat()
}

/// A server that has one of OpenGeni's own ids, at or near one of its own addresses.
fn own_mcp_server(rng: &mut Rng) -> [(String, String); 2] {
    let base = url(rng);
    let path = pick(rng, &["", "/", "/docs", "/files/", "/docs#a", "/other", "/{workspaceId}"]);
    let id = pick(rng, &["opengeni", "files", "docs"]);
    let servers = json!([{ "id": id, "url": base.trim_end_matches('/').to_owned() + path }]);
    let variable = pick(rng, &[OPENGENI_MCP_URL, OPENGENI_MCP_URL, OPENGENI_MCP_INTERNAL_URL]);
    [(variable.into(), base), (OPENGENI_MCP_SERVERS.into(), servers.to_string())]
}

fn value(rng: &mut Rng, variable: &Variable, release: Release) -> String {
    let list = |rng: &mut Rng, entries: &[&str]| {
        several(rng, 3, |rng| pick(rng, entries)).join(pick(rng, &[",", " , ", ",,"]))
    };
    let bounds = variable.bounds(release);
    match bounds {
        Bounds::Pattern(pattern) if rng.u8(..4) > 0 => return pattern.example.to_owned(),
        Bounds::Length(most) if rng.bool() => return "é".repeat(most + rng.usize(..2)),
        Bounds::Fraction { maximum, .. } => return (rng.f64() * maximum * 1.1).to_string(),
        _ => {}
    }
    match (variable.kind, variable.name) {
        (Kind::Boolean, _) => pick(rng, &["true", "0", "YES", " off ", "y", "N", "On"]).to_owned(),
        (Kind::Integer, _) => {
            let number = match bounds {
                Bounds::Whole { minimum, maximum: Some(maximum) } => {
                    let inside = rng.u64(minimum..=maximum);
                    pick(
                        rng,
                        &[inside, inside, minimum, maximum, minimum.saturating_sub(1), maximum + 1],
                    )
                }
                _ => amount(rng),
            };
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
        (_, name) if name.ends_with("_FIRST_PARTY_MCP_TOOLS") => list(rng, TOOLS),
        // No setting's name: the reference quotes a faulty entry, and the recorder would blame that setting.
        (Kind::List, _) => list(rng, &["HOME", "PATH", "GH_TOKEN", "TF_VAR_zone"]),
        (_, OPENGENI_MODEL_PRICING_JSON) => json!({ pick(rng, MODELS): rates(rng) }).to_string(),
        (Kind::Json, _) => variable.default(release).to_owned(),
        (_, name) if name.ends_with("_URL") || name.ends_with("_ENDPOINT") => url(rng),
        _ => pick(rng, &["text", " padded\n", "YWJj", "é\"\\", "your-key", "changeme"]).to_owned(),
    }
}
