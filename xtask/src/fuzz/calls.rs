//! Calls to make on a generated environment.

use fastrand::Rng;
use opengeni_config::catalog::{Catalog, Connection, Model};
use opengeni_config::contracts::{Id, ReasoningEffort, Source};
use opengeni_config::policy::{self, Request};
use opengeni_config::settings::{Kind, Variable};
use opengeni_config::{Config, Release, Report};
use serde_json::{Value, json};

use super::generate::{EFFORTS, LATENCIES, MODELS, TOOLS, Variables, amount, pick, several};
use super::{damage, replies, streams};
use crate::case::Call;

type Calls = Vec<(&'static str, Value)>;

const CONNECTIONS: [(&str, Connection); 3] = [
    ("codex", Connection::Codex),
    ("supergrok", Connection::SuperGrok),
    ("gateway", Connection::WorkspaceGateway),
];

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
    let (catalog, release) = (config.catalog(), config.release());
    let widest =
        CONNECTIONS.iter().fold(catalog, |catalog, (_, connection)| catalog.with(*connection));
    let names: Vec<_> = widest.models().iter().flat_map(Model::names).map(Id::as_str).collect();
    let any_name = |rng: &mut Rng| {
        if names.is_empty() || rng.u8(..5) == 0 { pick(rng, MODELS) } else { pick(rng, &names) }
    };
    let name = any_name(rng);
    let other = if rng.u8(..4) == 0 { any_name(rng) } else { name };

    let can_connect = !has_a_connections_name(catalog);
    let is_known =
        |connection| catalog.with(connection).providers().count() > catalog.providers().count();
    let mut view: Value = CONNECTIONS
        .iter()
        .map(|&(key, it)| (key, can_connect && is_known(it) && rng.bool()))
        .collect();
    view["id"] = name.into();
    let scalars = env.keys().filter_map(|name| Variable::named(name));
    let scalars = scalars.filter(|it| {
        it.is_in(release)
            && it.name != Release::VARIABLE
            && !matches!(it.kind, Kind::List | Kind::Json)
    });
    let usage = json!({ "model": catalog.canonical_id(name), "usage": replies::usage(rng, true), "latencyMode": pick(rng, LATENCIES) });

    let mut calls = vec![
        ("definitionVersions", view.clone()),
        (
            "settings",
            json!({ "variables": scalars.map(|variable| variable.name).collect::<Vec<_>>() }),
        ),
    ];
    let mut occasional = vec![
        ("models", view.clone()),
        ("clientModels", view.clone()),
        ("providers", view.clone()),
        ("resolveModel", view),
        ("context", json!({ "id": catalog.get(name).map(|_| name) })),
    ];
    if can_connect {
        calls.push(("cost", usage.clone()));
        occasional.extend(on_policies(rng, earlier.catalog(), name, other));
        occasional.extend(of_release(rng, release, name, &usage));
    }
    if can_connect && widest.get(name).is_some() {
        calls.push(("charge", json!({ "model": name, "reply": replies::reply(rng), "latencyMode": usage["latencyMode"] })));
        occasional.push(("compactionThreshold", json!({ "id": name })));
    }
    if let Some(model) = widest.get(name).filter(|_| can_connect) {
        calls.extend(streams::calls(rng, model));
    }
    if env.keys().any(|name| name.starts_with("OPENGENI_MCP_")) {
        calls.push(("mcpServerUrls", json!({ "workspaceId": "7d1f-a_B" })));
    }
    let settings = on_settings(rng);
    calls.extend(
        [&occasional, &occasional, &occasional, &settings, &settings]
            .map(|choices| pick(rng, choices)),
    );
    calls
        .into_iter()
        .map(|(op, args)| Call { op: op.to_owned(), args, ..Call::default() })
        .collect()
}

/// The reference throws on every use of a connection whose model's name the registry has taken.
fn has_a_connections_name(catalog: &Catalog) -> bool {
    let is_reserved =
        |name: &Id| CONNECTIONS.iter().any(|(_, it)| name.starts_with(it.model_prefix()));
    catalog
        .models()
        .iter()
        .filter(|it| !it.provider().is_built_in())
        .flat_map(Model::names)
        .any(is_reserved)
}

fn on_policies(rng: &mut Rng, earlier: &Catalog, name: &str, other: &str) -> Calls {
    let latency = earlier
        .for_turns()
        .get(name)
        .and_then(|model| rng.choice(model.latency_modes().collect::<Vec<_>>()));
    let request = Request::explicit(name, ReasoningEffort::High, Source::Session);
    let mut stored = json!(
        policy::resolve(
            earlier,
            request.with_latency(latency.unwrap_or_default(), Source::Session)
        )
        .ok()
    );
    if rng.u8(..3) == 0 {
        damage::value(rng, &mut stored);
    }
    let (effort, mode) = (pick(rng, EFFORTS), pick(rng, LATENCIES));
    let mut row = json!({ "policy": stored, "modelId": other, "reasoningEffort": pick(rng, &["high", "high", effort]) });
    let mut request = json!({
        "modelId": name,
        "requestedModelId": pick(rng, &[None, Some(other)]),
        "modelSource": pick(rng, &["explicit", "session"]),
        "reasoningEffort": effort,
        "reasoningSource": "continuation",
    });
    if rng.bool() {
        (row["latencyMode"], request["latencyMode"]) = (mode.into(), mode.into());
        request["latencyModeSource"] = pick(rng, &["explicit", "session", "other"]).into();
    }
    vec![
        ("readPolicy", json!({ "metadata": { "turnExecutionPolicyV1": stored } })),
        ("auditPolicy", json!({ "policy": stored, "turnId": "t" })),
        ("verifyPolicy", row),
        ("resolvePolicy", request),
    ]
}

fn on_settings(rng: &mut Rng) -> Calls {
    let environment = json!({ pick(rng, &["HOME", "PATH", "A"]): pick(rng, &["", "/a::/b"]) });
    let mut calls = vec![
        ("warmRate", json!({ "backend": pick(rng, &["modal", "e2b"]) })),
        ("mcpUrl", json!({ "workspaceId": pick(rng, &["7d1f-a_B", "7d1f-a_B", "", "a/b"]) })),
        (
            "sandboxEnvironment",
            json!({ "workspaceId": "w-1", "workspaceEnvironment": environment }),
        ),
        ("retry", json!({ "failures": rng.u8(..70) })),
    ];
    calls.extend(WITHOUT_ARGUMENTS.iter().map(|&op| (op, Value::Null)));
    calls
}

/// The operations that not every release has.
fn of_release(rng: &mut Rng, release: Release, name: &str, usage: &Value) -> Calls {
    match release {
        Release::V0_6_9 => Vec::new(),
        Release::V0_18_0 => vec![
            ("costBreakdown", usage.clone()),
            (
                "gatewayCost",
                json!({ "model": name, "dollars": replies::dollars(rng), "inputTokens": amount(rng) }),
            ),
            (
                "videoCost",
                json!({ "modelId": "bytedance/seedance-2.5", "resolution": pick(rng, &["480p", "720p"]), "durationSeconds": amount(rng) - 1 }),
            ),
            ("latencyModes", json!({ "id": name })),
            (
                "firstPartyTools",
                json!({ "selected": rng.bool().then(|| several(rng, 3, |rng| pick(rng, TOOLS))) }),
            ),
            ("mcpInternalUrl", json!({ "workspaceId": pick(rng, &["7d1f-a_B", ""]) })),
            ("codemodeUrl", json!({ "workspaceId": "7d1f-a_B" })),
            (
                "sandboxLifecycle",
                if rng.bool() {
                    Value::Null
                } else {
                    json!({ "backend": pick(rng, &["modal", "opensandbox", "docker"]) })
                },
            ),
            ("voiceInput", Value::Null),
            ("delegationSecret", Value::Null),
            ("callbackUrls", Value::Null),
            ("googleDrive", Value::Null),
            ("socialOauthClients", Value::Null),
        ],
    }
}
