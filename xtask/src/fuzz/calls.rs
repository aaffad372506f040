//! Calls to make on a generated environment.

use fastrand::Rng;
use opengeni_config::catalog::Model;
use opengeni_config::contracts::{Id, ReasoningEffort, Source};
use opengeni_config::policy::{self, Request};
use opengeni_config::settings::{Kind, Variable};
use opengeni_config::{Config, Report};
use serde_json::{Value, json};

use super::damage;
use super::generate::{EFFORTS, MODELS, Variables, amount, pick, several, some_of};
use crate::case::Call;

const WITHOUT_ARGUMENTS: &[&str] = &[
    "dbSearchPath",
    "encryptionKeyHex",
    "entitlements",
    "mcpServers",
    "nats",
    "oauthClients",
    "reasoningEfforts",
    "sandbox",
    "schedules",
    "signingSecrets",
    "temporal",
    "usageLimits",
];

pub(super) fn some(rng: &mut Rng, before: &Variables, env: &Variables) -> Vec<Call> {
    let [earlier, config] =
        [before, env].map(|env| Config::read(&env.iter().collect(), &mut Report::default()));
    let catalog = config.catalog();
    let names: Vec<_> =
        catalog.with_codex().models().iter().flat_map(Model::names).map(Id::as_str).collect();
    let any_name = |rng: &mut Rng| {
        if names.is_empty() || rng.u8(..5) == 0 { pick(rng, MODELS) } else { pick(rng, &names) }
    };
    let name = any_name(rng);
    // With subscriptions off, the reference throws if the overlay would repeat a registry's name.
    let is_overlay_whole = catalog.with_codex().models().len() == catalog.models().len() + 3;
    let codex = is_overlay_whole && rng.bool();

    let mut stored = json!(
        policy::resolve(
            earlier.catalog(),
            Request::explicit(name, ReasoningEffort::High, Source::Session)
        )
        .ok()
    );
    if rng.u8(..3) == 0 {
        damage::value(rng, &mut stored);
    }
    let scalars = env
        .keys()
        .filter_map(|name| Variable::named(name))
        .filter(|it| !matches!(it.kind, Kind::List | Kind::Json));
    let workspace = pick(rng, &["7d1f-a_B", "7d1f-a_B", "", "a/b"]);
    let (other, effort) = (if rng.u8(..4) == 0 { any_name(rng) } else { name }, pick(rng, EFFORTS));
    let occasional = [
        ("models", json!({ "codex": codex })),
        ("providers", json!({ "codex": codex })),
        ("resolveModel", json!({ "id": name, "codex": codex })),
        ("context", json!({ "id": catalog.get(name).map(|_| name) })),
        ("warmRate", json!({ "backend": pick(rng, &["modal", "e2b"]) })),
        ("mcpUrl", json!({ "workspaceId": workspace })),
        (
            "sandboxEnvironment",
            json!({ "workspaceId": "w-1", "workspaceEnvironment": { pick(rng, &["HOME", "PATH", "A"]): pick(rng, &["", "/a::/b"]) } }),
        ),
        ("retry", json!({ "failures": rng.u8(..70) })),
        ("readPolicy", json!({ "metadata": { "turnExecutionPolicyV1": stored } })),
        ("auditPolicy", json!({ "policy": stored, "turnId": "t" })),
        (
            "verifyPolicy",
            json!({ "policy": stored, "modelId": other, "reasoningEffort": pick(rng, &["high", "high", effort]) }),
        ),
        (
            "resolvePolicy",
            json!({
                "modelId": name,
                "requestedModelId": pick(rng, &[None, Some(other)]),
                "modelSource": pick(rng, &["explicit", "session"]),
                "reasoningEffort": effort,
                "reasoningSource": "continuation",
            }),
        ),
    ];
    let calls = [
        ("definitionVersions", json!({ "codex": codex })),
        (
            "settings",
            json!({ "variables": scalars.map(|variable| variable.name).collect::<Vec<_>>() }),
        ),
        ("cost", json!({ "model": catalog.canonical_id(name), "usage": usage(rng, true) })),
        (pick(rng, WITHOUT_ARGUMENTS), Value::Null),
        (pick(rng, WITHOUT_ARGUMENTS), Value::Null),
        pick(rng, &occasional),
        pick(rng, &occasional),
    ];
    calls
        .into_iter()
        .map(|(op, args)| Call { op: op.to_owned(), args, ..Call::default() })
        .collect()
}

fn usage(rng: &mut Rng, may_nest: bool) -> Value {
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
