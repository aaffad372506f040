use std::collections::BTreeMap;

use opengeni_config::Release;
use serde::Serialize;
use serde_json::{Value, json};

/// The inputs that both sides are timed on.
#[derive(Serialize)]
pub(super) struct Workload {
    pub(super) env: BTreeMap<&'static str, String>,
    /// The last in the catalog.
    pub(super) model: String,
    pub(super) usage: Value,
}

impl Workload {
    /// The three built-in models and `extra` more, ten to a provider.
    pub(super) fn new(release: Release, extra: usize) -> Self {
        let models: Vec<_> = (0..extra).map(model).collect();
        let registry: Value = models.chunks(10).enumerate().map(provider).collect();
        let mut env = BTreeMap::from([
            (Release::VARIABLE, release.to_string()),
            ("OPENGENI_OPENAI_API_KEY", "key".to_owned()),
        ]);
        if extra > 0 {
            env.extend([
                ("OPENGENI_MODEL_PROVIDERS_JSON", registry.to_string()),
                ("VENDOR_API_KEY", "key".to_owned()),
            ]);
        }
        Self {
            env,
            model: models
                .last()
                .and_then(|model| model["id"].as_str())
                .unwrap_or("gpt-5.6-luna")
                .to_owned(),
            usage: json!({ "inputTokens": 250_000, "outputTokens": 1_500, "inputTokensDetails": { "cached_tokens": 180_000 } }),
        }
    }

    pub(super) fn env_file(&self) -> String {
        self.env
            .iter()
            .map(|(name, value)| format!("{name}='{value}'"))
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// A ConfigMap, and `workloads` deployments that all read it.
    pub(super) fn manifest(&self, workloads: usize) -> String {
        let config =
            json!({ "kind": "ConfigMap", "metadata": { "name": "config" }, "data": self.env });
        let deployment = |number: usize| {
            let role = if number == 0 { "api" } else { "worker" };
            let container =
                json!({ "name": role, "envFrom": [{ "configMapRef": { "name": "config" } }] });
            let spec = json!({ "template": { "spec": { "containers": [container] } } });
            json!({ "kind": "Deployment", "metadata": { "name": format!("{role}-{number}") }, "spec": spec })
        };
        let documents = [config].into_iter().chain((0..workloads).map(deployment));
        documents.map(|document| format!("{document:#}\n")).collect::<Vec<_>>().join("---\n")
    }
}

/// A million calls as `psql --csv` exports them from `model_call_facts`, less the columns not read.
pub(super) fn facts(model: &str) -> String {
    let header = "workspace_id,turn_id,source_key,model,input_tokens,output_tokens,occurred_at\n";
    let row = |number: usize| {
        let (workspace, turn) = (number % 50, number / 10);
        format!("w-{workspace},t-{turn},resp_{number},{model},9000,100,2026-12-01 10:00:00+00\n")
    };
    header.to_owned() + &(0..1_000_000).map(row).collect::<String>()
}

/// The worker's lines for so many calls, each with its turn and source key.
pub(super) fn worker_log(model: &str, calls: usize) -> String {
    let line = |number: usize| {
        let line = json!({
            "timestamp": "2026-12-01T10:00:00.000Z", "message": "model call usage", "model": model,
            "turnId": format!("t-{}", number / 10), "sourceKey": format!("resp_{number}"),
            "inputTokens": 9_000, "outputTokens": 100, "cachedTokens": 0,
        });
        format!("{line}\n")
    };
    (0..calls).map(line).collect()
}

/// A file in the shape of models.dev's, with one provider.
pub(super) fn price_source(models: usize) -> Value {
    let model = json!({ "name": "Model", "tool_call": true, "modalities": { "input": ["text"], "output": ["text"] }, "limit": { "context": 400_000, "output": 32_000 }, "cost": { "input": 1.3, "output": 7, "cache_read": 0.13 } });
    let models: Value =
        (0..models).map(|number| (format!("model-{number}"), model.clone())).collect();
    json!({ "vendor0": { "api": "https://llm.vendor.example/v1", "env": ["VENDOR_API_KEY"], "models": models } })
}

pub(super) fn provider((number, models): (usize, &[Value])) -> Value {
    json!({
        "id": format!("vendor{number}"),
        "baseUrl": format!("https://llm.vendor{number}.example/v1"),
        "apiKeyEnv": "VENDOR_API_KEY",
        "defaultHeaders": { "X-Team": "agents", "X-Route": "eu" },
        "publicDefaultHeaderNames": ["X-Route"],
        "models": models,
    })
}

/// Every other model has a tier.
pub(super) fn model(number: usize) -> Value {
    let rates = |scale: usize| {
        json!({
            "inputMicrosPerMillionTokens": scale * 1_300_000 + number,
            "cachedInputMicrosPerMillionTokens": scale * 130_000,
            "outputMicrosPerMillionTokens": scale * 7_000_000,
            "marginBps": 2_500,
        })
    };
    let tiered = json!({ "default": rates(1), "inputTokenTiers": [{ "minimumInputTokens": 200_000, "pricing": rates(2) }] });
    json!({
        "id": format!("vendor{}/model-{number}", number / 10),
        "upstreamModelId": format!("model-{number}"),
        "aliases": [format!("m{number}")],
        "contextWindowTokens": 400_000,
        "reasoningEffort": number.is_multiple_of(3),
        "pricing": if number.is_multiple_of(2) { tiered } else { rates(1) },
    })
}
