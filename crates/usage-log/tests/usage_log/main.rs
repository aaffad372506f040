//! Prices rows in the shapes that OpenGeni's worker, its database and the providers write.

#![expect(clippy::unwrap_used, reason = "a test's own set-up may panic")]

mod copies;
mod exports;
mod logs;
mod rows;
mod tables;

use opengeni_usage_log::{Config, Env, Log, Statement, Terms};
use serde_json::{Value, json};

/// What [`call`] costs at the built-in price, under either release.
const DEBIT: u64 = 156_250;

fn config(release: &str) -> Config {
    let model = |id: &str, upstream_id: &str, rate: u64| {
        let pricing =
            json!({"inputMicrosPerMillionTokens": rate, "outputMicrosPerMillionTokens": 0});
        json!({"id": id, "upstreamModelId": upstream_id, "pricing": pricing})
    };
    let models = [
        model("north/heron", "heron-3", 2_000_000),
        model("north/tern", "tern-1", 1_000_000),
        model("north/tern-2027", "tern-1", 3_000_000),
        model("north/mini", "gpt-5-mini", 7_000_000),
        json!({"id": "north/dodo"}),
    ];
    let registry = json!([{"id": "north", "baseUrl": "https://north.example/v1", "apiKey": "k", "models": models}]);
    Config::load(&Env::from_iter([
        ("OPENGENI_CONFIG_RELEASE", release),
        ("OPENGENI_MODEL_PROVIDERS_JSON", &registry.to_string()),
        ("OPENGENI_OPENAI_ALLOWED_MODELS", "gpt-5.6-sol"),
        ("OPENGENI_CODEX_SUBSCRIPTION_ENABLED", "true"),
        ("OPENGENI_VERCEL_AI_GATEWAY_API_KEY", "k"),
    ]))
    .unwrap()
}

fn price_with(config: &Config, terms: &Terms<'_>, rows: &[impl ToString]) -> Statement {
    let text: Vec<_> = rows.iter().map(ToString::to_string).collect();
    let mut log = Log::new(config.catalog(), terms);
    log.read("log", text.join("\n").as_bytes()).unwrap();
    log.finish().unwrap()
}

fn price(rows: &[impl ToString]) -> Statement {
    price_with(&config("0.6.9"), &Terms::default(), rows)
}

fn with(mut row: Value, more: &Value) -> Value {
    row.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    row
}

fn call(key: &str) -> Value {
    json!({
        "workspaceId": "w-1", "turnId": "t-1", "sourceKey": key, "model": "gpt-5.6-sol", "inputTokens": 100_000,
        "outputTokens": 1_000, "cachedTokens": 90_000, "cacheWriteTokens": null, "reasoningTokens": 200,
    })
}

fn line(key: &str) -> Value {
    with(
        call(key),
        &json!({"timestamp": "2026-12-01T10:00:00.000Z", "message": "model call usage"}),
    )
}

fn event(key: &str) -> Value {
    json!({"type": "agent.model.usage", "occurredAt": "2026-11-30T20:00:00-05:00", "payload": call(key)})
}

fn reply(model: &str, more: &Value) -> Value {
    json!({"model": model, "usage": with(json!({"prompt_tokens": 10_000, "completion_tokens": 100}), more)})
}

fn causes(statement: &Statement) -> Vec<(&str, u64)> {
    statement.findings.iter().map(|it| (it.diagnostic.code().name, it.rows)).collect()
}

fn debit(key: &str, requested: u64, taken: u64) -> Value {
    let metadata = json!({
        "turnId": "t-1", "sourceKey": key, "model": "gpt-5.6-sol", "inputTokens": 100_000, "outputTokens": 1_000,
        "totalTokens": 101_000, "cachedTokens": 90_000, "requestedAmountMicros": requested, "debitedMicros": taken,
    });
    json!({
        "id": "e-1", "type": "model_usage_debit", "amount_micros": -i128::from(taken), "workspace_id": "w-1",
        "metadata": metadata, "occurred_at": "2026-12-01T10:00:00.1+00:00",
    })
}

fn fact(key: &str, price: u64) -> Value {
    json!({
        "id": "f-1", "workspace_id": "w-1", "turn_id": "t-1", "source_key": key, "model": "gpt-5.6-sol",
        "billing_path": "opengeni_credits", "input_tokens": 100_000, "output_tokens": 1_000, "cached_tokens": 90_000,
        "cache_write_tokens": null, "total_tokens": 101_000, "priced_cost_micros": price,
        "occurred_at": "2026-12-01 10:00:00.2+00",
    })
}

/// `row` with `more` in the object under `name`.
fn with_in(mut row: Value, name: &str, more: &Value) -> Value {
    row[name] = with(row[name].take(), more);
    row
}

/// Prices `rows` under release 0.18.0.
fn reconcile(rows: &[Value]) -> Statement {
    price_with(&config("0.18.0"), &Terms::default(), rows)
}
